//! Whether the evidence is complete enough to believe the figure.

use std::collections::BTreeSet;

use super::doubts;
use super::output::EvidenceStatus;
use crate::board::Board;
use crate::config::CoverageConfig;
use crate::evidence::Iteration;
use crate::evidence::recording::Recording;
use crate::evidence::run::Status;
use crate::lang::{Lang, Text, count, tr};
use crate::suite::wholeness::Doubt;
use crate::suite::{Suite, Test};
use crate::text::excerpt;
use crate::urls;

/// What to put in playwright.config.ts.
pub const TRACE_SETTING: &str =
    "use: { trace: { mode: 'on', screenshots: false, sources: false } }";

impl EvidenceStatus {
    /// Whether it is complete for the tests that were chosen. That is enough for a loop, and not for a gate.
    pub fn is_sound(&self) -> bool {
        self.complete || self.only_partial
    }

    /// Notes that a run has begun since the analysis, and has left no results.
    pub fn add_unfinished_run(&mut self) {
        let problem = tr!(
            both,
            "a later test run has begun and has not finished, so these results are of the run before it",
            "この後に開始されたテスト実行が終了していないため、これはその前の実行の結果です"
        );
        (self.complete, self.only_partial) = (false, false);
        self.problems.push(problem.en);
        self.problems_ja.push(problem.ja);
    }

    pub fn problems_in(&self, lang: Lang) -> &[String] {
        lang.pick(&self.problems, &self.problems_ja)
    }

    pub fn describe(&self, lang: Lang) -> String {
        let traces = self.describe_traces(lang);
        match self.complete {
            true => tr!(lang, "complete; {traces}", "完全（{traces}）"),
            false => tr!(lang, "INCOMPLETE; {traces}", "不完全（{traces}）"),
        }
    }

    /// Tests that did not run, or that use no browser, need no trace. So no total is given that could disagree with theirs.
    pub fn describe_traces(&self, lang: Lang) -> String {
        match (self.traced_tests, self.browser_tests - self.traced_tests) {
            (0, _) => tr!(lang, "there are no traces", "トレースはありません"),
            (_, 0) => tr!(
                lang,
                "every test that ran has a trace",
                "実行されたテストにはすべてトレースがあります"
            ),
            (_, number) => {
                let tests = count(number, "test");
                tr!(
                    lang,
                    "{tests} ran without a trace",
                    "{number} 件のテストにトレースがありません"
                )
            }
        }
    }
}

pub fn judge(
    iteration: &Iteration,
    iterations: &[Iteration],
    suite: &Suite,
    board: &Board,
    config: &CoverageConfig,
) -> EvidenceStatus {
    let mut problems = Vec::new();
    for problem in &iteration.problems {
        let (input, cause) = (&problem.input, &problem.cause);
        problems.push(tr!(
            both,
            "{input}: {cause}",
            "{input} を利用できません: {cause}"
        ));
    }
    let errors: BTreeSet<_> = iteration
        .runs
        .iter()
        .flat_map(|run| &run.errors)
        .map(|error| excerpt(error, 300))
        .collect();
    problems.extend(errors.iter().map(|error| {
        tr!(
            both,
            "the run was aborted: {error}",
            "実行が中断されました: {error}"
        )
    }));
    problems.extend(unlisted_failures(iteration));

    let ran_now = suite
        .tests
        .iter()
        .filter_map(|test| test.in_iteration(iteration.number))
        .any(|execution| execution.test.status.ran());
    // A filter such as `--only-changed` may rightly choose no test. Those that it left out then need earlier results.
    let mut listings = iteration.runs.iter().flat_map(|run| &run.listing);
    let chose_none = listings.any(|listing| !listing.left_out.is_empty());
    if !ran_now && !chose_none && iteration.problems.is_empty() {
        problems.push(tr!(
            both,
            "no test ran",
            "テストが 1 件も実行されていません"
        ));
    }
    let counted = || suite.current().filter(|test| !test.latest().is_probe());
    let not_run: Vec<_> = counted()
        .filter(|test| test.latest().test.status == Status::NotRun)
        .collect();
    if let Some((tests, number, examples)) = sample(&not_run) {
        problems.push(tr!(
            both,
            "{tests} did not run: {examples}",
            "{number} 件のテストが実行されていません: {examples}"
        ));
    }
    let needs_trace = |test: &&Test| {
        let latest = test.latest();
        latest.is_measured()
            && latest.test.status.ran()
            && !config.untraced_projects.contains(&latest.test.project)
    };
    let (traced, untraced): (Vec<_>, Vec<_>) = counted()
        .filter(needs_trace)
        .partition(|test| test.latest().is_traced());
    if let Some((tests, number, examples)) = sample(&untraced) {
        let lost = untraced.iter().all(|test| {
            test.latest()
                .test
                .attempts
                .iter()
                .all(|attempt| attempt.trace.is_some() && attempt.started_at.is_some())
        });
        problems.push(if lost && iteration.problems.iter().any(|own| own.input.ends_with(".zip")) {
            tr!(both,
                "no trace could be read for {tests}: {examples}",
                "{number} 件のテストで、トレースを読み取れません: {examples}"
            )
        } else if lost {
            tr!(both,
                "the report names traces that were not found, for {tests}: {examples}. Give `collect` the test-results folder of the same run",
                "{number} 件のテストで、レポートに記載されたトレースが見つかりません: {examples}。同じ実行の test-results フォルダーを `collect` に渡してください"
            )
        } else {
            tr!(both,
                "no trace for {tests}: {examples}. Turn traces on in playwright.config.ts: {TRACE_SETTING}",
                "{number} 件のテストにトレースがありません: {examples}。playwright.config.ts でトレースを有効にしてください: {TRACE_SETTING}"
            )
        });
    }
    let whose_trace = |has_flaw: fn(&Recording) -> bool| {
        let is_flawed = |test: &&Test| {
            test.latest()
                .deciding_recordings()
                .iter()
                .any(|trace| has_flaw(trace))
        };
        sample(&Vec::from_iter(traced.iter().copied().filter(is_flawed)))
    };
    if let Some((tests, number, examples)) = whose_trace(|trace| trace.has_cut_snapshots) {
        problems.push(tr!(both,
            "Playwright left the deep parts of the page out of the traces of {tests}: {examples}. It does so in browsers that it drives through WebDriver BiDi, such as the channel moz-firefox; use one of Playwright's own browsers",
            "{number} 件のテストのトレースで、ページの深い部分が記録されていません: {examples}。moz-firefox チャンネルなど WebDriver BiDi で操作するブラウザーで起こります。Playwright 付属のブラウザーを使ってください"
        ));
    }
    if let Some((tests, number, examples)) = whose_trace(|trace| trace.lacks_snapshots) {
        problems.push(tr!(both,
            "no DOM snapshots could be read for {tests}: {examples}. Snapshots may be switched off, the DOM too deep for Playwright, or the trace format too new",
            "{number} 件のテストで DOM スナップショットを読み取れません: {examples}。スナップショットが無効、DOM が深すぎる、またはトレース形式が新しすぎる可能性があります"
        ));
    }
    problems.extend(off_site(board));
    let (choices, losses): (Vec<_>, Vec<_>) = suite
        .doubts(iterations)
        .into_iter()
        .partition(Doubt::comes_of_a_choice);
    problems.extend(losses.iter().map(doubts::describe));
    let only_partial = problems.is_empty() && !choices.is_empty();
    problems.extend(choices.iter().map(doubts::describe));
    let (problems, problems_ja) = Text::unzip(problems);
    EvidenceStatus {
        complete: problems.is_empty(),
        only_partial,
        problems,
        problems_ja,
        browser_tests: traced.len() + untraced.len(),
        traced_tests: traced.len(),
    }
}

/// How many tests there are, in words and as a number, and the first few.
fn sample(tests: &[&Test]) -> Option<(String, usize, String)> {
    let ids: Vec<_> = tests
        .iter()
        .take(3)
        .map(|test| excerpt(&test.id, 120))
        .collect();
    let more = if tests.len() > ids.len() { "; …" } else { "" };
    (!tests.is_empty()).then(|| {
        (
            count(tests.len(), "test"),
            tests.len(),
            ids.join("; ") + more,
        )
    })
}

/// With no report beside it, an agent's word is all there is of its failures.
fn unlisted_failures(iteration: &Iteration) -> Vec<Text> {
    if iteration.runs.iter().any(|run| run.agent.is_none()) {
        return Vec::new();
    }
    iteration
        .runs
        .iter()
        .filter_map(|run| {
            let failed = run
                .tests
                .iter()
                .filter(|test| test.status == Status::Failed);
            let listed = failed.map(|test| test.attempts.len() as u64).sum();
            let (source, said) = (
                &run.source,
                run.agent
                    .as_ref()?
                    .tests_failed
                    .filter(|&said| said > listed)?,
            );
            Some(tr!(
                both,
                "{source} says that {said} tests failed, but names {listed}",
                "{source} では失敗が {said} 件ですが、明細には {listed} 件しかありません"
            ))
        })
        .collect()
}

/// An empty board must never pass in silence.
fn off_site(board: &Board) -> Option<Text> {
    let recordings = board.test_recordings.iter();
    let mut pages = recordings.flat_map(|recorded| recorded.recording.pages());
    let elsewhere = pages.find_map(|view| urls::origin_of(&view.url));
    let origin = elsewhere.filter(|_| board.pages.is_empty() && board.ignored.is_empty())?;
    Some(tr!(
        both,
        "no snapshot shows a page of the app, but some show {origin}. If that is the app, list it under `coverage.origins`",
        "アプリのページを含むスナップショットがありません。{origin} がアプリであれば `coverage.origins` に追加してください"
    ))
}
