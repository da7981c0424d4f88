//! Input that an app may refuse, by its markup or by rules of its own. A draft is written only for what it does refuse.

use itertools::Itertools;

use super::case::{self, Case};
use super::input::Input;
use super::part::Part;
use super::probe::{Flaw, Probe, Variation};
use super::run::Run;
use super::setting::Setting;
use super::variations;
use crate::board::route::UNIQUE;
use crate::evidence::mask::MASK;
use crate::judge::outcome::Outcome;
use crate::playwright::assertion::Assertion;

const MAX_FLAWS: usize = 8;
/// How many required fields are each left empty, if it is the app that checks them.
const MAX_EMPTY_CASES: usize = 3;
const TOO_LONG: usize = 300;

fn of_input(at: usize, input: &Input, is_the_name: bool, setting: &Setting) -> Vec<Variation> {
    let (field, blank) = (&input.field, input.blank(setting.known.today));
    let wrong = |text: &str, flaw| Variation::Flawed(at, text.to_owned(), flaw);
    let value = input.text().unwrap_or(&input.held);
    let mut all = Vec::new();
    if blank.has_a_format() {
        // The browser lets an address of any scheme through.
        all.extend(
            value
                .starts_with("http")
                .then(|| wrong("file:///notes.txt", Flaw::Scheme)),
        );
        let is_checked_by_the_browser =
            field.kind != "text" || field.constraint("pattern").is_some();
        all.extend((!is_checked_by_the_browser).then_some(Variation::Malformed(at)));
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
    // What the markup rules out never gets to the app's own rules.
    all.retain(|own| !matches!(own, Variation::Flawed(_, text, _) if !blank.allows(text)));
    all
}

/// The inputs that hold a text when the valid case is sent, each with its number.
fn typed(probe: &Probe) -> Vec<(usize, &Input)> {
    let is_typed = |(_, input): &(usize, &Input)| {
        let has_a_text = input.is_set() || !input.held.is_empty();
        let is_open = input.field.is_typed_into() && !input.field.is_read_only();
        has_a_text && is_open && !input.held.contains(MASK)
    };
    probe.inputs.iter().enumerate().filter(is_typed).collect()
}

/// The refusals that the form's markup promises: of an empty field, and of a malformed one.
pub fn usual(probe: &Probe, run: &Run, setting: &Setting) -> Vec<Variation> {
    let typed = typed(probe);
    let required = typed.iter().filter(|(_, input)| input.is_required);
    let (by_browser, by_app): (Vec<_>, Vec<_>) = required.partition(|own| own.1.is_validated);
    let adds = !probe.is_edit && !run.only_reads();
    let has_no_marks = by_browser.is_empty() && by_app.is_empty();
    let unmarked = typed.first().filter(|_| has_no_marks && adds);
    let empty = by_app.into_iter().take(MAX_EMPTY_CASES);
    let empty = empty.chain(by_browser.first().copied()).chain(unmarked);
    let formatted = typed.iter().filter(|(_, input)| {
        adds && input.is_set() && input.blank(setting.known.today).has_a_format()
    });
    let malformed = formatted.min_by_key(|(_, input)| input.field.secret.is_none());
    let empty = empty.map(|(at, _)| Variation::Empty(*at));
    empty
        .chain(malformed.map(|(at, _)| Variation::Malformed(*at)))
        .collect()
}

/// The probe that tries them on a form whose `valid` case has gone through. `run` is that case's.
pub fn probe(form: &Probe, valid: &Case, run: &Run, setting: &Setting) -> Option<Probe> {
    let first_time = first_time(valid).filter(|_| !form.is_edit && !form.reopen.is_empty());
    let mut viewpoints = usual(form, run, setting);
    if run.report.own_writes().next().is_some() {
        let others = by_its_own_rules(form, run, first_time.is_some(), setting);
        viewpoints.extend(others.take(MAX_FLAWS));
    }
    if !run.only_reads() {
        viewpoints.extend(variations::wanted(form, &typed(form), setting));
    }
    (!viewpoints.is_empty()).then(|| Probe {
        viewpoints: viewpoints.into_iter().unique().collect(),
        first_time,
        tries_flaws: true,
        ..form.clone()
    })
}

fn by_its_own_rules(
    form: &Probe,
    run: &Run,
    can_be_sent_twice: bool,
    setting: &Setting,
) -> impl Iterator<Item = Variation> {
    let mut typed = typed(form);
    typed.retain(|(at, input)| {
        let is_done = run.input(*at).is_some_and(|report| report.done);
        (is_done || !input.held.is_empty()) && input.field.secret.is_none()
    });
    let is_a_text = |input: &Input| input.field.kind == "text" && input.text().is_some();
    let name = typed
        .iter()
        .find(|(_, input)| is_a_text(input))
        .map(|own| own.0);
    let is_unique = |input: &Input| input.text().is_some_and(|text| text.contains(UNIQUE));
    let taken = typed.iter().find(|(_, input)| is_unique(input));
    let taken = taken
        .filter(|_| can_be_sent_twice)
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
    taken.into_iter().chain(ends_first).chain(of_inputs)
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

/// A draft for each value that the app refused, and for each that it was right to take.
pub fn cases(probe: &Probe, runs: &[Run], setting: &Setting) -> Vec<Case> {
    let is_sound = |run: &&Run| {
        run.report.failure.is_none() && run.fault().is_none() && !run.report.has_held_back()
    };
    let sound = || runs.iter().filter(is_sound);
    let spoilt = sound().filter(|run| run.viewpoint.spoilt().is_some());
    let spoilt = spoilt.collect_vec();
    let is_good = |run: &&Run| {
        let is_an_edge = match &run.viewpoint {
            Variation::Flawed(_, text, Flaw::Number) => text == "0",
            other => matches!(other, Variation::AtLimit(..) | Variation::Characters(..)),
        };
        is_an_edge && run.compared_with(&spoilt).outcome() == Some(Outcome::Accepted)
    };
    let taken = sound().filter(is_good);
    let taken = taken.filter_map(|run| case::valid(probe, run, None, setting));
    // The refusal of a value at the limit is a bug, or the limit was misread.
    let refused =
        sound().filter(|run| run.is_refused() && !matches!(run.viewpoint, Variation::AtLimit(..)));
    let refusals = refused.filter_map(|run| case::refusal(probe, run, setting));
    // Values that are refused in the same words show the same rule, unless each is for a viewpoint.
    let said = |case: &Case| {
        let checks = case.parts.iter().flat_map(|part| &part.checks);
        (
            case.viewpoint.input(),
            matches!(
                case.viewpoint,
                Variation::PastLimit(..) | Variation::Characters(..)
            )
            .then(|| case.viewpoint.clone()),
            checks.map(|check| check.assertion.code("")).collect_vec(),
        )
    };
    refusals.unique_by(said).chain(taken).collect()
}
