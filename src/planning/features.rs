//! An instruction for each feature that lacks tests. It says what would go unnoticed, and leaves the design of the tests open.

use itertools::Itertools;

use super::instructions::{Case, CaseStep, Instruction, InstructionKind};
use super::request::Request;
use super::spec_files::free_file;
use super::unnoticed::Unnoticed;
use crate::analysis::output::Coverage;
use crate::board::features::Feature;
use crate::board::route::RouteStep;
use crate::board::square::{Proof, Square, State};
use crate::dom::label_marks::bare_label;
use crate::evidence::NoteKind;
use crate::evidence::recording::Call;
use crate::lang::{Lang, tr};
use crate::risk::Risk;
use crate::text::markdown::code_span;
use crate::text::shorten;

/// More than this never fit into a plan's words.
const MOST_THAT_FIT: usize = 60;
const CLICKS_NAMED: usize = 2;

/// The features with gaps that need a new test, the riskiest first. Those that plans have asked for in vain give way.
pub fn open<'c>(request: &Request, coverage: &'c Coverage) -> Vec<Feature<'c>> {
    let mut features = coverage.board().features_to_test();
    for feature in &mut features {
        // An unnoticed fault has an instruction of its own.
        feature.gaps.retain(|&gap| {
            let is_taken =
                request.drafting.squares.contains(gap.id()) || coverage.is_set_aside(gap);
            gap.state() != State::Tested && gap.proof() != Proof::Unnoticed && !is_taken
        });
    }
    features.retain(|feature| !feature.gaps.is_empty());
    features.sort_by_key(|feature| {
        let lead = feature.gaps[0].gap();
        (
            lead.is_stuck(),
            lead.times_planned.max(1),
            u8::MAX - lead.priority(),
        )
    });
    features
}

pub fn plan(request: &Request, coverage: &Coverage, features: &[Feature]) -> Vec<Instruction> {
    let limits = &request.config.plan;
    let mut left =
        [limits.pages, limits.controls, limits.readouts].map(|limit| limit.unwrap_or(usize::MAX));
    let most = if limits.counts_features() {
        usize::MAX
    } else {
        MOST_THAT_FIT
    };
    let unnoticed = Unnoticed::new(coverage, request.lang);
    let mut instructions = Vec::new();
    for feature in features {
        let left = match feature.gaps[0] {
            Square::Page(_) => &mut left[0],
            Square::Control(_) => &mut left[1],
            Square::Readout(_) => &mut left[2],
        };
        if *left > 0 && instructions.len() < most {
            *left -= 1;
            let mut own = instruction(feature, &unnoticed, request);
            own.file = free_file(request, &instructions, feature.gaps[0], own.access.as_ref());
            instructions.push(own);
        }
    }
    instructions
}

fn instruction(feature: &Feature, unnoticed: &Unnoticed, request: &Request) -> Instruction {
    let (lead, lang) = (feature.gaps[0], request.lang);
    let is_a_field = |part: &Square| part.as_control().is_some_and(|own| own.field.is_some());
    let kind = match lead {
        Square::Page(_) => InstructionKind::Page,
        Square::Control(own) if !own.form_id.is_empty() && feature.parts.iter().any(is_a_field) => {
            InstructionKind::Form
        }
        _ => InstructionKind::Control,
    };
    let route = lead.gap().route.clone().unwrap_or_default();
    let (focus_areas, expected): (Vec<_>, Vec<_>) = unnoticed.of(feature).into_iter().unzip();
    let mut action = way_there(lead, &route, lang);
    if lead.as_control().is_some_and(|own| own.role == "feature") {
        let name = code_span(&feature.name);
        action = tr!(
            lang,
            "Test it, and give {name} as the test's `feature` in the result file",
            "テストし、結果ファイルの `feature` に {name} を記録する"
        );
    }
    let expected = expected.join(&tr!(lang, "; ", "。"));
    let named = code_span(feature.describe(lang));
    let mut text = tr!(
        lang,
        "Test {named}. No test would notice unless this holds: {expected}.",
        "{named} をテストしてください。次の点は、どのテストも検証していません: {expected}。"
    );
    let notes = feature
        .gaps
        .iter()
        .filter_map(|gap| Some((gap, request.drafting.notes.get(gap.id())?)));
    let notes = notes.unique_by(|(_, note)| &note.message).collect_vec();
    for (gap, note) in &notes {
        let (gap, note) = (
            code_span(gap.describe(lang)),
            code_span(note.describe(lang)),
        );
        text += &tr!(
            lang,
            " Othello wrote no draft for {gap}: {note}.",
            "{gap} のドラフトはありません: {note}。"
        );
    }
    // What a probe met in the app may save the agent from meeting it too.
    let is_of_the_app = |kind| {
        matches!(
            kind,
            NoteKind::NeedsValue | NoteKind::ProbeError | NoteKind::NoEffect
        )
    };
    if let Some((_, note)) = notes.iter().find(|(_, note)| is_of_the_app(note.kind)) {
        let note = code_span(shorten(lang.pick(&note.message, &note.message_ja), 100));
        action += &tr!(lang, " (no draft: {note})", "（ドラフトなし: {note}）");
    }
    let risk = lead
        .gap()
        .risk
        .clone()
        .unwrap_or_else(|| Risk::new(1, 1, Vec::new()));
    Instruction {
        feature: Some(feature.id.to_owned()),
        focus_areas,
        locator: lead.locator().to_owned(),
        route,
        squares: feature.gaps.iter().map(|gap| gap.id().clone()).collect(),
        access: lead.gap().access.clone(),
        cases: vec![Case {
            title: feature.name.clone(),
            steps: vec![CaseStep {
                action,
                expect: Some(expected),
            }],
        }],
        ..Instruction::new(lead.id(), kind, lead.describe(lang), text, risk, lang)
    }
}

/// Where a feature is, in a few words. `othello show` has each step as code.
pub fn way_there(lead: Square, route: &[RouteStep], lang: Lang) -> String {
    let start = route.iter().rposition(|step| step.action == Call::Goto);
    let (before, rest) = route.split_at(start.unwrap_or(route.len()));
    let is_set_up =
        |step: &RouteStep| step.in_opening || step.fixture.is_some() || step.writes.is_empty();
    let is_short = rest.len() <= 1 + CLICKS_NAMED && before.iter().all(is_set_up);
    let name = |step: &RouteStep| {
        let name = step
            .name
            .as_deref()
            .filter(|name| step.action == Call::Click && !name.is_empty());
        name.map(|name| code_span(shorten(bare_label(name), 40)))
    };
    let clicks: Option<Vec<_>> = rest.iter().skip(1).map(name).collect();
    let address = rest
        .first()
        .and_then(|step| step.url.as_ref())
        .filter(|_| is_short);
    match (
        address.map(code_span),
        clicks.map(|all| all.iter().join(" > ")),
    ) {
        (Some(address), Some(clicks)) if clicks.is_empty() => {
            tr!(lang, "Open {address}", "{address} を開く")
        }
        (Some(address), Some(clicks)) => tr!(
            lang,
            "Open {address}, and click {clicks}",
            "{address} を開き、{clicks} をクリックする"
        ),
        _ if lead.page().is_empty() => tr!(lang, "Find it in the app", "アプリ内で探す"),
        _ => tr!(lang, "Get to {}", "{} まで進む", code_span(lead.page())),
    }
}
