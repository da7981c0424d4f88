//! Instructions for the missing viewpoints: one for each form or page, the most urgent first.

use std::collections::HashMap;

use itertools::Itertools;

use super::features::way_there;
use super::instructions::{Case, CaseStep, Instruction, InstructionKind};
use super::request::Request;
use super::spec_files::free_file;
use crate::analysis::output::Coverage;
use crate::board::square::{Square, State};
use crate::config::Priority;
use crate::lang::{Lang, tr};
use crate::playwright::spec_names::file_stem_of;
use crate::risk::Risk;
use crate::text::markdown::code_span;
use crate::viewpoints::record::{self, TAG, Viewpoint, ViewpointTarget};

/// Of one instruction, and the pages or fields of one of them.
const MAX_CASES: usize = 8;
const MAX_STEPS: usize = 10;

#[derive(Clone, Copy)]
struct Missing<'c> {
    viewpoint: &'c Viewpoint,
    target: &'c ViewpointTarget,
    square: Option<Square<'c>>,
}

/// `planned` are the instructions so far, whose files are taken.
pub fn add(request: &Request, coverage: &Coverage, planned: &mut Vec<Instruction>) {
    let squares: HashMap<_, _> = coverage
        .squares()
        .map(|square| (square.id(), square))
        .collect();
    // Unless a team asks for more, those of a low priority fit few apps.
    let config = &request.config.viewpoints;
    let is_asked_for = config.file.is_some() || config.target.is_some();
    let lowest = if config.file.is_some() {
        Priority::P3
    } else {
        config.target.unwrap_or(Priority::P1)
    };
    let all = record::missing(&coverage.viewpoints, lowest).map(|(viewpoint, target)| Missing {
        viewpoint,
        target,
        square: target
            .square
            .as_ref()
            .and_then(|id| squares.get(id).copied()),
    });
    // The instruction for a gap already asks for its first test, and for a refusal.
    let is_a_first_test = |missing: &Missing| {
        let is_a_gap = missing
            .square
            .is_some_and(|square| square.state() != State::Tested);
        let feature = missing.square.map(Square::feature);
        let has_its_own = planned.iter().any(|own| own.feature.as_deref() == feature);
        is_a_gap && record::is_a_first_test(&missing.target.rule)
            || !is_asked_for && (is_a_gap || has_its_own)
    };
    let is_drafted = |missing: &Missing| {
        missing
            .square
            .is_some_and(|square| request.drafting.squares.contains(square.id()))
    };
    let mut groups: Vec<Vec<Missing>> = Vec::new();
    let mut numbers = HashMap::new();
    // What two plans have asked for in vain gives way to all others.
    let open = all
        .filter(|missing| !is_a_first_test(missing) && !is_drafted(missing))
        .sorted_by_key(|missing| missing.target.times_planned >= 2);
    for missing in open.unique_by(|missing| missing.viewpoint.key_of(missing.target)) {
        let group = missing
            .square
            .map_or(&*missing.viewpoint.id, Square::form_or_id);
        let number = *numbers.entry(group).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(missing);
    }
    // Among equally urgent ones, the form that lacks most comes first.
    groups.sort_by_key(|group| {
        (
            group[0].target.times_planned >= 2,
            group[0].viewpoint.priority,
            usize::MAX - group.len(),
        )
    });
    for group in groups.iter().take(request.config.plan.viewpoints) {
        let cases = group
            .chunk_by(|a, b| a.viewpoint.id == b.viewpoint.id)
            .take(MAX_CASES);
        let cases = cases
            .map(|alike| &alike[..alike.len().min(MAX_STEPS)])
            .collect_vec();
        let mut instruction = instruction(&cases, coverage, request.lang);
        instruction.file = match lead(group) {
            Some(square) => free_file(request, planned, square, instruction.access.as_ref()),
            None => {
                let stem = file_stem_of("viewpoint", &group[0].viewpoint.name);
                format!("{}{stem}.spec.ts", request.spec_folder(None))
            }
        };
        planned.push(instruction);
    }
}

/// A form is known by its button.
fn lead<'c>(group: &[Missing<'c>]) -> Option<Square<'c>> {
    let is_a_button =
        |square: &Square| matches!(square, Square::Control(control) if control.field.is_none());
    group
        .iter()
        .filter_map(|missing| missing.square)
        .find(is_a_button)
        .or(group[0].square)
}

/// Each of `cases` holds the targets of one viewpoint.
fn instruction(cases: &[&[Missing]], coverage: &Coverage, lang: Lang) -> Instruction {
    let group = cases.concat();
    let (first, lead) = (&group[0], lead(&group));
    let subject = lead.map_or_else(
        || first.viewpoint.title(lang),
        |square| square.describe(lang),
    );
    let (named, priority) = (code_span(&subject), first.viewpoint.priority);
    let advice = tr!(
        lang,
        "No test covers these viewpoints of {named}. Write a test for each, and give every other field a valid value.",
        "{named} には、未実施のテスト観点があります。観点ごとにテストを書いてください。ほかの項目には正しい値を入力します。"
    );
    let impact = match priority {
        Priority::P0 => 5,
        Priority::P1 => 4,
        Priority::P2 => 3,
        _ => 2,
    };
    let reason = tr!(
        both,
        "a viewpoint of priority {priority} is missing",
        "優先度 {priority} の観点が未実施です"
    );
    let of_gap =
        lead.and_then(|square| Some((square.gap().route.clone()?, square.gap().access.clone())));
    let known = lead
        .and_then(|square| coverage.routes.get(square.id()))
        .map(|route| (route.steps.clone(), Some(route.access.clone())));
    let (route, access) = known.or(of_gap).unwrap_or_default();
    let keys = group
        .iter()
        .map(|missing| missing.viewpoint.key_of(missing.target))
        .collect_vec();
    let mut steps = group
        .iter()
        .map(|missing| step(missing, lang))
        .collect_vec();
    if let Some(square) = lead {
        let action = way_there(square, &route, lang);
        steps.insert(
            0,
            CaseStep {
                action,
                expect: None,
            },
        );
    }
    Instruction {
        tag: lead
            .is_none()
            .then(|| format!("{TAG}{}", first.viewpoint.id)),
        focus_areas: group
            .iter()
            .map(|missing| missing.viewpoint.title(lang))
            .unique()
            .collect(),
        locator: lead
            .map(|square| square.locator().clone())
            .unwrap_or_default(),
        route,
        access,
        cases: vec![Case {
            title: subject.clone(),
            steps,
        }],
        viewpoints: keys.clone(),
        ..Instruction::new(
            &keys[0],
            InstructionKind::Viewpoint,
            tr!(lang, "viewpoints of {subject}", "{subject}のテスト観点"),
            advice,
            Risk::new(impact, 3, vec![reason]),
            lang,
        )
    }
}

fn step(missing: &Missing, lang: Lang) -> CaseStep {
    let (action, expect) = missing
        .viewpoint
        .advice(missing.target, &|text| code_span(text), lang);
    CaseStep {
        action,
        expect: Some(expect),
    }
}
