//! An instruction for each of a story's criteria that has no test yet.

use super::instructions::{Case, CaseStep, Instruction, InstructionKind};
use super::request::Request;
use crate::analysis::criteria::tests_of;
use crate::analysis::output::CriterionState;
use crate::evidence::criterion::Criterion;
use crate::lang::{Text, tr};
use crate::risk::Risk;
use crate::story::existing::describe_candidate;
use crate::story::phrase::{key, quotations};
use crate::text::markdown::code_span;

const MAX_LOCATORS: usize = 8;

/// A failing one is among the repairs instead.
pub fn plan(request: &Request) -> Vec<Instruction> {
    let tests = request
        .coverage
        .map_or(&[][..], |coverage| &coverage.test_records);
    let missing = request.criteria.iter().filter(|criterion| {
        CriterionState::among_tests(criterion, tests) == CriterionState::Missing
    });
    missing
        .map(|criterion| instruction(request, criterion))
        .collect()
}

fn instruction(request: &Request, criterion: &Criterion) -> Instruction {
    let (tag, story, title, reason) = (
        &criterion.tag,
        &criterion.story,
        &criterion.title,
        &criterion.reason,
    );
    let (lang, id, quoted) = (request.lang, tag.trim_start_matches('@'), code_span(tag));
    let mut sentences = vec![tr!(
        lang,
        "Write an end-to-end test for this scenario of the story {story}. Keep the tag {quoted} at the end of its title: the test is found by it.",
        "ストーリー {story} のこのシナリオの E2E テストを書いてください。テストはタグで照合されるため、テスト名の末尾に {quoted} を残してください。"
    )];
    let idle = request
        .coverage
        .and_then(|coverage| tests_of(criterion, &coverage.test_records).next());
    sentences.extend(idle.map(|test| code_span(&test.id)).map(|test| {
        tr!(lang, "The test {test} is meant for it, but was skipped or checked nothing: complete that one.", "該当するテスト {test} はスキップされたか、何も検証していません。そのテストを完成させてください。")
    }));
    if let Some(coverage) = request
        .coverage
        .filter(|_| !criterion.untagged_tests.is_empty())
    {
        let pages = coverage.pages_by_test();
        sentences.extend(criterion.untagged_tests.iter().map(|test| {
            describe_candidate(test, pages.get(test).map_or(&[], Vec::as_slice), tag, lang)
        }));
    }
    let locators = locators(request, criterion).join(", ");
    sentences.extend((!locators.is_empty()).then(|| {
        tr!(
            lang,
            "Controls that it names: {locators}.",
            "シナリオに出てくるコントロール: {locators}"
        )
    }));
    // The reason comes from the tracker, so it is data like the rest.
    let reason = if reason.is_empty() {
        quoted
    } else {
        code_span(reason)
    };
    let risk = Risk::new(
        criterion.impact.min(5),
        criterion.probability.min(5),
        vec![Text {
            en: reason.clone(),
            ja: reason,
        }],
    );
    Instruction {
        tag: Some(tag.clone()),
        focus_areas: vec![tr!(
            lang,
            "the acceptance criteria of {story}",
            "{story} の受け入れ基準"
        )],
        file: idle.map_or_else(
            || format!("{}{}.spec.ts", request.spec_folder(None), id.to_lowercase()),
            |test| test.file.clone(),
        ),
        cases: vec![Case {
            title: title.clone(),
            steps: steps(request, criterion),
        }],
        ..Instruction::new(
            id,
            InstructionKind::Criterion,
            title.clone(),
            sentences.join(" "),
            risk,
            lang,
        )
    }
}

fn steps(Request { lang, .. }: &Request, criterion: &Criterion) -> Vec<CaseStep> {
    let (title, given) = (&criterion.title, &criterion.given);
    let or_title = |clause: &String| code_span(if clause.is_empty() { title } else { clause });
    let (start, action) = (code_span(given), or_title(&criterion.when));
    let set_up = (!given.is_empty()).then(|| CaseStep {
        action: tr!(lang, "Start from: {start}", "前提を整える: {start}"),
        expect: None,
    });
    let act = CaseStep {
        action: tr!(lang, "Do: {action}", "操作する: {action}"),
        expect: Some(or_title(&criterion.then)),
    };
    set_up.into_iter().chain([act]).collect()
}

/// The board's controls whose names the scenario quotes.
fn locators(request: &Request, criterion: &Criterion) -> Vec<String> {
    let named: Vec<_> = [&criterion.given, &criterion.when]
        .into_iter()
        .flat_map(|clause| quotations(clause))
        .map(key)
        .collect();
    let controls = request
        .coverage
        .iter()
        .flat_map(|coverage| &coverage.controls);
    let meant = controls.filter(|control| {
        !control.name.is_empty()
            && !control.locator.is_empty()
            && named.contains(&key(&control.name))
    });
    meant
        .take(MAX_LOCATORS)
        .map(|control| code_span(&control.locator))
        .collect()
}
