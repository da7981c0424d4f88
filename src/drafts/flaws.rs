//! Input that an app may refuse by rules of its own, which no markup tells. A draft is written only for what it does refuse.

use itertools::Itertools;

use super::case::{self, Case};
use super::input::Input;
use super::part::Part;
use super::probe::{Flaw, Probe, Variation};
use super::run::Run;
use super::setting::Setting;
use crate::board::route::UNIQUE;
use crate::evidence::mask::MASK;
use crate::playwright::assertion::Assertion;

const MAX_FLAWS: usize = 8;
const TOO_LONG: usize = 300;

fn of_input(at: usize, input: &Input, is_the_name: bool, setting: &Setting) -> Vec<Variation> {
    let (field, blank) = (&input.field, input.blank(setting.known.today));
    let wrong = |text: &str, flaw| Variation::Flawed(at, text.to_owned(), flaw);
    let value = input.text().unwrap_or(&input.held);
    let mut all = Vec::new();
    if input.is_required && !input.is_validated {
        all.push(Variation::Empty(at));
    }
    if blank.has_a_format() {
        // The browser lets an address of any scheme through.
        all.extend(
            value
                .starts_with("http")
                .then(|| wrong("file:///notes.txt", Flaw::Scheme)),
        );
        all.push(Variation::Malformed(at));
    } else if value.parse::<f64>().is_ok() {
        all.extend(["-1", "0"].map(|number| wrong(number, Flaw::Number)));
        all.extend((field.kind != "number").then_some(Variation::Malformed(at)));
    } else if is_the_name {
        all.push(wrong("   ", Flaw::Blank));
        all.push(wrong("a b/?#", Flaw::Symbols));
        if field.constraint("maxlength").is_none() {
            all.push(wrong(&"x".repeat(TOO_LONG), Flaw::Length));
        }
    }
    all
}

/// The probe that tries them on a form whose `valid` case has gone through. `run` is that case's.
pub fn probe(form: &Probe, valid: &Case, run: &Run, setting: &Setting) -> Option<Probe> {
    run.report.own_writes().next()?;
    let typed = form.inputs.iter().enumerate().filter(|(at, input)| {
        let is_done = run.input(*at).is_some_and(|report| report.done);
        let is_at_hand = is_done || !input.held.is_empty() && !input.held.contains(MASK);
        is_at_hand && input.field.is_typed_into() && !input.field.is_read_only()
    });
    let typed = typed
        .filter(|(_, input)| input.field.secret.is_none())
        .collect_vec();
    let is_a_text = |input: &Input| input.field.kind == "text" && input.text().is_some();
    let name = typed
        .iter()
        .find(|(_, input)| is_a_text(input))
        .map(|own| own.0);
    let is_unique = |input: &Input| input.text().is_some_and(|text| text.contains(UNIQUE));
    let taken = typed.iter().find(|(_, input)| is_unique(input));
    let first_time = first_time(valid).filter(|_| !form.is_edit && !form.reopen.is_empty());
    let taken = taken
        .filter(|_| first_time.is_some())
        .map(|own| Variation::Taken(own.0));
    let dates = typed
        .iter()
        .filter(|(_, input)| input.field.kind.starts_with("date"));
    let ends_first = dates.skip(1).last().map(|(at, input)| {
        let time = if input.field.kind == "date" {
            ""
        } else {
            "T10:30"
        };
        Variation::Flawed(*at, format!("2001-01-01{time}"), Flaw::EndsFirst)
    });
    // Each field gets its likeliest flaw before any gets a second.
    let of_inputs = typed.iter().flat_map(|&(at, input)| {
        of_input(at, input, name == Some(at), setting)
            .into_iter()
            .enumerate()
    });
    let of_inputs = of_inputs
        .sorted_by_key(|(rank, _)| *rank)
        .map(|(_, own)| own);
    let all = taken.into_iter().chain(ends_first).chain(of_inputs);
    let viewpoints = all
        .filter(|own| !form.viewpoints.contains(own))
        .take(MAX_FLAWS)
        .collect_vec();
    (!viewpoints.is_empty()).then(|| Probe {
        viewpoints,
        first_time,
        tries_flaws: true,
        ..form.clone()
    })
}

/// The valid case, with the one check that best shows that its record is there.
fn first_time(valid: &Case) -> Option<Part> {
    let part = valid.parts.first()?;
    let shows_it = |check: &&super::check::Check| {
        matches!(
            check.assertion,
            Assertion::Element(..) | Assertion::Response(..)
        ) && !check.needs_same_data
    };
    let mut check = part.checks.iter().find(shows_it)?.clone();
    check.proves.clear();
    Some(Part {
        checks: vec![check],
        ..part.clone()
    })
}

/// A draft for each run that the app refused.
pub fn cases(probe: &Probe, runs: &[Run], setting: &Setting) -> Vec<Case> {
    let is_refused = |run: &&Run| {
        run.report.failure.is_none()
            && run.fault().is_none()
            && !run.report.has_held_back()
            && run.is_refused()
    };
    let refusals = runs.iter().filter(is_refused);
    let refusals = refusals.filter_map(|run| case::refusal(probe, run, setting));
    // Values that are refused in the same words show the same rule.
    let said = |case: &Case| {
        let checks = case.parts.iter().flat_map(|part| &part.checks);
        (
            case.viewpoint.input(),
            checks.map(|check| check.assertion.code("")).collect_vec(),
        )
    };
    refusals.unique_by(said).collect()
}
