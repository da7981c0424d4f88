//! The task's Context section: what the plan was made from.

use itertools::Itertools;

use super::sections::{Inputs, labelled_list};
use crate::lang::tr;
use crate::story::markdown::escape;
use crate::story::phrase::Terms;
use crate::story::verdict::Verdict;
use crate::text::markdown::code_span;

const MAX_AREAS: usize = 5;
const MAX_VIEWPOINTS: usize = 10;
/// Tools that read the task look for this very sentence.
const NO_MANUAL_TESTING: &str = "Manual testing: skipped by policy (simplified mode).";

pub fn context(inputs: &Inputs) -> String {
    let Inputs { plan, lang, .. } = *inputs;
    let tasks = plan
        .finished_tasks
        .iter()
        .map(|task| escape(&format!("{}: {}", task.id, task.title)));
    let problems = plan
        .research
        .iter()
        .flat_map(|research| &research.problems)
        .map(|problem| escape(problem));
    let blocks = [
        Some(escape(&format!("{}: {}", plan.story.id, plan.story.title))),
        Some(escape(&plan.statement)).filter(|statement| !statement.is_empty()),
        Some(manual_testing(inputs)),
        labelled_list(&tr!(lang, "Finished tasks", "完了したタスク"), tasks),
        labelled_list(
            &tr!(
                lang,
                "Problems that the research found",
                "調査で見つかった問題"
            ),
            problems,
        ),
        recommended_areas(inputs).or_else(|| derived_areas(inputs)),
        missing_viewpoints(inputs),
        Some(conventions(inputs)),
    ];
    blocks.into_iter().flatten().join("\n\n")
}

fn manual_testing(&Inputs { plan, lang, .. }: &Inputs) -> String {
    if plan.manual_results.is_none() {
        return tr!(
            lang,
            "{NO_MANUAL_TESTING}",
            "{NO_MANUAL_TESTING}（手動テストは省略されています）"
        );
    }
    let count = |verdict| {
        plan.entries
            .iter()
            .filter(|entry| entry.scenario.verdict == verdict)
            .count()
    };
    let [passed, warned, failed, untested] = [
        Verdict::Passed,
        Verdict::Warned,
        Verdict::Failed,
        Verdict::Untested,
    ]
    .map(count);
    tr!(
        lang,
        "Manual testing: {passed} passed, {warned} with a warning, {failed} failed, {untested} not tested.",
        "手動テスト: 合格 {passed}、警告 {warned}、不合格 {failed}、未実施 {untested}"
    )
}

/// Each with the scenario that speaks of the same thing.
fn recommended_areas(&Inputs { plan, lang, .. }: &Inputs) -> Option<String> {
    let known: Vec<_> = plan
        .entries
        .iter()
        .map(|entry| (&entry.scenario.id, entry.scenario.terms()))
        .collect();
    let area = |area: &String| {
        let terms = Terms::in_text(area);
        let shares = known
            .iter()
            .rev()
            .map(|(id, own)| (id.as_str(), terms.share_in(own)));
        let nearest = shares
            .filter(|(_, share)| *share >= 0.6)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        format!(
            "{} ({})",
            escape(area),
            nearest.map_or(
                tr!(lang, "no scenario matches it", "該当するシナリオなし"),
                |(id, _)| id.to_owned()
            )
        )
    };
    labelled_list(
        &tr!(
            lang,
            "Test areas, from the research",
            "テスト観点（調査より）"
        ),
        plan.research.as_ref()?.recommended.iter().map(area),
    )
}

/// The riskiest scenario of each kind, then the finished tasks, then further scenarios.
fn derived_areas(&Inputs { plan, lang, .. }: &Inputs) -> Option<String> {
    let is_first = |at: usize| {
        plan.entries[..at]
            .iter()
            .all(|earlier| earlier.scenario.kind != plan.entries[at].scenario.kind)
    };
    let scenarios = |first| {
        (0..plan.entries.len())
            .filter(move |&at| is_first(at) == first)
            .map(|at| (&plan.entries[at].title, &plan.entries[at].scenario.id))
    };
    let tasks = plan
        .finished_tasks
        .iter()
        .map(|task| (&task.title, &task.id));
    let areas = scenarios(true)
        .chain(tasks)
        .chain(scenarios(false))
        .take(MAX_AREAS);
    let label = tr!(
        lang,
        "Test areas, from the criteria and tasks",
        "テスト観点（受け入れ基準とタスクより）"
    );
    labelled_list(
        &label,
        areas.map(|(title, id)| escape(&format!("{title} ({id})"))),
    )
}

/// On the pages of the tests that cover a scenario, or may.
fn missing_viewpoints(
    &Inputs {
        plan,
        viewpoints,
        lang,
        ..
    }: &Inputs,
) -> Option<String> {
    let tests = plan
        .entries
        .iter()
        .flat_map(|entry| entry.covered_by.iter().chain(&entry.candidates));
    let pages = tests.flat_map(|test| &test.pages).collect_vec();
    let own = viewpoints
        .iter()
        .filter(|missing| pages.contains(&&missing.page));
    let lines = own
        .take(MAX_VIEWPOINTS)
        .map(|missing| format!("{} {}", code_span(&missing.page), escape(&missing.advice)));
    labelled_list(
        &tr!(
            lang,
            "Viewpoints that these pages lack",
            "関連ページで未実施のテスト観点"
        ),
        lines,
    )
}

fn conventions(inputs: &Inputs) -> String {
    let (conventions, lang) = (inputs.conventions, inputs.lang);
    let sources = conventions.sources.iter().map(code_span).join(", ");
    let folder = conventions.test_folder.as_deref().map(code_span);
    let end_to_end = conventions.has_playwright.then(|| match folder {
        Some(folder) => tr!(
            lang,
            "End-to-end tests: Playwright, in {folder}",
            "E2E テスト: Playwright（{folder}）"
        ),
        None => tr!(
            lang,
            "End-to-end tests: Playwright",
            "E2E テスト: Playwright"
        ),
    });
    let unit = conventions
        .unit_framework
        .map(|name| tr!(lang, "Unit tests: {name}", "単体テスト: {name}"));
    let facts = end_to_end
        .into_iter()
        .chain(unit)
        .chain(conventions.rules.iter().map(|rule| escape(rule)));
    labelled_list(
        &tr!(
            lang,
            "Conventions, from {sources}",
            "規約（{sources} より）"
        ),
        facts,
    )
    .unwrap_or_else(|| {
        tr!(
            lang,
            "The project's configs name no test framework.",
            "プロジェクトの設定にテストフレームワークが見つかりません。"
        )
    })
}
