//! A story and its manual results into scored scenarios, and a small set of tests.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::entry::{Entry, ExistingTest, Layer};
use super::issue::{Comment, Issue, Status, TrackedStory};
use super::phrase::Terms;
use super::reading::{self, Note, Research};
use super::scenario::Scenario;
use super::scoring::{self, Model};
use super::verdict::Verdict;
use super::{existing, gathering, manual, markdown, selection};
use crate::config::RiskRule;
use crate::evidence::criterion::Criterion;
use crate::lang::{Lang, tr};
use crate::risk::Level;

/// Every scenario is compared with every other.
const MAX_SCENARIOS: usize = 500;

#[derive(Debug)]
pub struct Plan {
    pub story: Issue,
    pub statement: String,
    pub finished_tasks: Vec<Issue>,
    pub notes: Vec<Note>,
    /// Where the manual results are, if there are any.
    pub manual_results: Option<String>,
    pub research: Option<Research>,
    /// After `select`, the highest priority first.
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

impl Plan {
    /// Reads and scores.
    pub fn read(tracked_story: &TrackedStory, rules: &[RiskRule], lang: Lang) -> Result<Self> {
        let story = markdown::read(&tracked_story.story.body);
        let (criteria, results) = (
            super::criteria::read(&story),
            manual::read(&tracked_story.comments),
        );
        check(&tracked_story.story, &criteria, results.as_ref())?;
        let research = reading::research(&tracked_story.comments);
        let problems = research.iter().flat_map(|research| &research.problems);
        let model = Model {
            rules,
            problems: problems.map(|problem| Terms::in_text(problem)).collect(),
            lang,
        };
        let mut warnings = Vec::new();
        let comments = tracked_story.comments.iter();
        let texts = comments.map(|comment| (&comment.place, &comment.body));
        warnings.extend(
            std::iter::once((&tracked_story.story.url, &tracked_story.story.body))
                .chain(texts)
                .filter(|(_, body)| body.trim().is_empty())
                .map(|(place, _)| tr!(lang, "{place} is empty", "{place} は空です")),
        );
        if results.is_none() {
            warnings.extend(manual::without_heading(&tracked_story.comments).map(|Comment { place, .. }| {
                tr!(lang, "{place} looks like manual results, but is not read; start it with `## Manual Testing Results`", "{place} は手動テストの結果のようですが、読み取れません。先頭に `## 手動テスト結果` を付けてください")
            }));
        }
        let mut entries = Vec::new();
        for gathering::Gathered { scenario, row } in
            gathering::gather(criteria, results.as_ref(), lang, &mut warnings)
        {
            let mut score = model.score(&scenario);
            if let Some((row, results)) = row.zip(results.as_ref()) {
                score = scoring::overrule(score, row, &results.place, lang, &mut warnings);
            }
            entries.push(Entry::new(
                scenario,
                score,
                row.and_then(|row| Layer::named(&row.kind)),
            ));
        }
        let work = tracked_story
            .tasks
            .iter()
            .filter(|task| !task.is_test_task() && task.status != Status::Canceled);
        let (finished_tasks, unfinished): (Vec<_>, Vec<_>) =
            work.cloned().partition(|task| task.status == Status::Done);
        warnings.extend(unfinished.iter().map(|Issue { id, status, .. }| {
            tr!(
                lang,
                "the task {id} is not Done ({status}), so the plan leaves it out",
                "タスク {id} は未完了（{status}）のため、計画には含めません"
            )
        }));
        Ok(Self {
            story: tracked_story.story.clone(),
            statement: reading::statement(&story),
            notes: finished_tasks.iter().flat_map(reading::notes).collect(),
            finished_tasks,
            manual_results: results.map(|results| results.place),
            research,
            entries,
            warnings,
        })
    }

    /// Applies the selection rules to the scores as they now stand.
    pub fn select(&mut self, tests: &[ExistingTest], tasks: &[Issue], lang: Lang) {
        selection::select(&mut self.entries, lang);
        for entry in &mut self.entries {
            entry.tag = format!("@{}-{}", self.story.id, entry.scenario.id);
        }
        self.entries
            .sort_by_key(|entry| std::cmp::Reverse(entry.score.priority()));
        existing::find_covering(&mut self.entries, tests);
        existing::find_assigned(&mut self.entries, tasks);
        for entry in &self.entries {
            let (tag, priority, reason) =
                (&entry.tag, entry.score.priority(), &entry.choice.reason);
            let is_left = !entry.has_test() && entry.score.level() == Level::High;
            if is_left || entry.scenario.verdict == Verdict::Failed {
                self.warnings.push(tr!(
                    lang,
                    "{tag} (priority {priority}) gets no test: {reason}",
                    "{tag}（優先度 {priority}）にはテストがありません: {reason}"
                ));
            }
        }
    }

    /// The scenarios that get a test.
    pub fn tests(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.choice.layer.is_some())
    }

    pub fn tests_in(&self, layer: Layer) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |entry| entry.choice.layer == Some(layer))
    }

    /// The end-to-end tests, for the loop to track.
    pub fn criteria(&self) -> Vec<Criterion> {
        let criterion = |entry: &Entry| Criterion {
            tag: entry.tag.clone(),
            story: self.story.id.clone(),
            title: entry.title.clone(),
            given: entry.scenario.given.clone(),
            when: entry.scenario.when.clone(),
            then: entry.scenario.then.clone(),
            impact: entry.score.impact,
            probability: entry.score.probability,
            reason: entry.score.reason.clone(),
            untagged_tests: entry
                .candidates
                .iter()
                .map(|test| test.id.clone())
                .collect(),
        };
        self.tests_in(Layer::E2e).map(criterion).collect()
    }
}

fn check(story: &Issue, criteria: &[Scenario], results: Option<&manual::Results>) -> Result<()> {
    let url = &story.url;
    let in_comment = results.map_or(0, |results| {
        results.criteria.len() + results.others.len().max(results.scores.len())
    });
    ensure!(
        criteria.len().max(in_comment) <= MAX_SCENARIOS,
        tr!(
            "{url} has more scenarios than the limit of {MAX_SCENARIOS}; split the story",
            "{url} のシナリオが上限の {MAX_SCENARIOS} 件を超えています。ストーリーを分割してください"
        )
    );
    let mut ids = BTreeSet::new();
    if let Some(Scenario { id, .. }) = criteria.iter().find(|criterion| !ids.insert(&criterion.id))
    {
        bail!(tr!(
            "{url} has two acceptance criteria numbered {id}; give each its own number",
            "{url} に番号 {id} の受け入れ基準が 2 つあります。別々の番号にしてください"
        ));
    }
    let Some(manual::Results {
        place,
        criteria: tested,
        ..
    }) = results
    else {
        ensure!(
            !criteria.is_empty(),
            tr!(
                "{url} has no acceptance criteria; write them under `## Acceptance Criteria`, as bullets, as Gherkin or as a table with the columns Given, When and Then",
                "{url} に受け入れ基準がありません。`## 受け入れ基準` の下に、箇条書き、Gherkin、または「前提」「操作」「期待結果」の列を持つ表で書いてください"
            )
        );
        return Ok(());
    };
    ensure!(
        tested
            .values()
            .any(|criterion| criterion.verdict != Verdict::Untested),
        tr!(
            "{place} gives no result for any acceptance criterion; write `**AC1:** ...` and `- Result: PASS` under `### Main Scenarios`",
            "{place} に受け入れ基準の結果がありません。`### Main Scenarios` の下に `**AC1:** ...` と `- Result: PASS` を書いてください"
        )
    );
    ensure!(
        tested
            .values()
            .any(|criterion| criterion.verdict == Verdict::Passed),
        tr!(
            "{place}: no acceptance criterion passed; fix the implementation and test it by hand again before planning tests",
            "{place}: 合格した受け入れ基準がありません。テストを計画する前に、実装を直して手動テストをやり直してください"
        )
    );
    Ok(())
}
