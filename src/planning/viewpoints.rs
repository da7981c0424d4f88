//! Instructions for the missing viewpoints: one for each form or page, the most urgent first.

use std::collections::HashMap;

use itertools::Itertools;

use super::instructions::{Case, CaseStep, Instruction, Kind};
use super::request::Request;
use super::spec_files::free_file;
use crate::analysis::output::Coverage;
use crate::board::square::{Square, State};
use crate::config::Priority;
use crate::lang::{Lang, text, tr};
use crate::risk::Risk;
use crate::text::markdown::code_span;
use crate::viewpoints::TAG;
use crate::viewpoints::record::{self, Target, Viewpoint};

const MAX_CASES: usize = 8;

struct Missing<'c> {
    viewpoint: &'c Viewpoint,
    target: &'c Target,
    square: Option<Square<'c>>,
}

/// `planned` are the instructions so far, whose files are taken.
pub fn add(request: &Request, coverage: &Coverage, planned: &mut Vec<Instruction>) {
    let squares: HashMap<_, _> = coverage
        .squares()
        .map(|square| (square.id(), square))
        .collect();
    let all =
        record::missing(&coverage.viewpoints, Priority::P3).map(|(viewpoint, target)| Missing {
            viewpoint,
            target,
            square: target
                .square
                .as_ref()
                .and_then(|id| squares.get(id).copied()),
        });
    // The instruction for a gap already asks for its first test.
    let is_a_first_test = |missing: &Missing| {
        let is_a_gap = missing
            .square
            .is_some_and(|square| square.state() != State::Tested);
        is_a_gap
            && matches!(
                &*missing.target.rule,
                "initial_display" | "navigation" | "valid_input" | "download" | "confirm"
            )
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
            .map_or(&*missing.viewpoint.id, Square::feature);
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
        let mut instruction =
            instruction(&group[..group.len().min(MAX_CASES)], coverage, request.lang);
        instruction.file = match group[0].square {
            Some(square) => free_file(request, planned, square, instruction.access.as_ref()),
            None => format!(
                "{}viewpoint-{}.spec.ts",
                request.spec_folder(None),
                crate::text::words(&group[0].viewpoint.id).replace(' ', "-")
            ),
        };
        planned.push(instruction);
    }
}

fn instruction(group: &[Missing], coverage: &Coverage, lang: Lang) -> Instruction {
    let first = &group[0];
    let is_a_button =
        |square: &Square| matches!(square, Square::Control(control) if control.field.is_none());
    let lead = group
        .iter()
        .filter_map(|missing| missing.square)
        .find(is_a_button)
        .or(first.square);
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
    let reason = text!(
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
        cases: group.iter().map(|missing| case(missing, lang)).collect(),
        viewpoints: keys.clone(),
        ..Instruction::new(
            &keys[0],
            Kind::Viewpoint,
            subject,
            advice,
            Risk::new(impact, 3, vec![reason]),
            lang,
        )
    }
}

fn case(
    Missing {
        viewpoint, target, ..
    }: &Missing,
    lang: Lang,
) -> Case {
    let (action, expect) = viewpoint.advice(target, &|text| code_span(text), lang);
    let title = [viewpoint.name_in(lang), &target.name]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join(": ");
    Case {
        title,
        steps: vec![CaseStep {
            action,
            expect: Some(expect),
        }],
    }
}
