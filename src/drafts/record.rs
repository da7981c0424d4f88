//! What a draft does with the record that it has made: it opens it again to check each field, and it removes it.

use std::ops::Range;

use itertools::Itertools;

use super::check::Check;
use super::input::Input;
use super::part::{Part, Stage};
use super::probe::Probe;
use super::run::Run;
use crate::board::route::{RouteStep, UNIQUE};
use crate::dom::locator::parts::Wording;
use crate::dom::outline::Control;
use crate::dom::outline::form_field::FormField;
use crate::dom::{self, Locator};
use crate::evidence::recording::Call;
use crate::judge::volatile::{is_lasting, is_one_off};
use crate::lang::{Lang, tr};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::change::will_last;

/// The text by which the probe found its record.
fn name_of(probe: &Probe) -> Option<&str> {
    let mut texts = probe.inputs.iter().filter_map(Input::text);
    texts.find(|text| text.contains(UNIQUE))
}

fn row(role: &str, name: &str) -> Locator {
    Locator::from(dom::Part::Role(role.to_owned())).then(dom::Part::HasText(name.to_owned()))
}

/// The role of the row in which templates/probe/record.cjs looked for a step's control.
fn row_role(target: &str) -> Option<&'static str> {
    let roles = ["row", "listitem"].into_iter();
    roles
        .into_iter()
        .find(|role| target.starts_with(&format!("getByRole('{role}')")))
}

/// The probe's own steps in a range, each with a locator that finds the record of another run.
fn steps(range: &Range<u32>, probe: &Probe, run: &Run) -> Option<Vec<RouteStep>> {
    let (recording, name) = (run.recording, name_of(probe)?);
    let taken = recording
        .steps
        .get(range.start as usize..range.end as usize)?;
    let origin = probe.access.origin.as_deref().unwrap_or_default();
    let repeat = |step: &crate::evidence::recording::Step| {
        let Some(control) = recording.control(step.control) else {
            let url = step
                .value
                .as_deref()
                .and_then(|url| url::Url::parse(url).ok());
            let path = url.as_ref().map(|url| &url[url::Position::BeforePath..]);
            return match path {
                Some(path) if path.split('/').any(is_one_off) => None,
                Some(path) => Some(RouteStep::goto(&format!("{origin}{path}"))),
                None => (step.call == Call::Reload).then(|| RouteStep {
                    action: Call::Reload,
                    ..RouteStep::default()
                }),
            };
        };
        let label = control.name.replace(&run.unique, UNIQUE);
        // "Edit" would find the link to a record called "Edition 2" as well.
        let has_a_longer_name = |other: &Control| {
            other.role == control.role
                && other.name != control.name
                && other
                    .name
                    .to_lowercase()
                    .contains(&control.name.to_lowercase())
        };
        let is_ambiguous = recording
            .controls
            .iter()
            .any(|other| has_a_longer_name(other));
        let named = |text: &str| {
            let wording = Wording {
                text: text.to_owned(),
                exact: is_ambiguous && text == label,
            };
            dom::Part::Named(control.role.clone(), wording)
        };
        let locator = match row_role(step.target.as_deref().unwrap_or_default()) {
            Some(role) => row(role, name).then(named(&label)),
            None if label.contains(UNIQUE) => Locator::from(named(name)).nth(0),
            None => control.locator.clone(),
        };
        will_last(&locator, true).then(|| RouteStep {
            locator: Some(locator),
            unique: true,
            loads: step.requests().iter().any(|request| request.is_page),
            accepts_dialog: step.observed().accepts_dialog(),
            ..RouteStep::on(control, Call::Click, 0)
        })
    };
    taken
        .iter()
        .filter(|step| step.is_a_users())
        .map(repeat)
        .collect()
}

/// That a field of the reopened form holds what was entered. An app may write a number in its own way.
fn holds(input: &Input, entered: &str, fields: &[FormField]) -> Option<(Locator, Matcher)> {
    let kind = &*input.field.kind;
    let is_it = |field: &&FormField| {
        let has_its_label = dom::label_marks::bare_label(field.control.label()) == input.label;
        match kind {
            "checkbox" | "radio" => has_its_label,
            _ => field.handle == input.handle || has_its_label,
        }
    };
    let field = fields
        .iter()
        .filter(is_it)
        .min_by_key(|own| own.handle != input.handle)?;
    let number = |text: &str| text.parse::<f64>().ok();
    let is_the_same_number = number(entered).is_some() && number(entered) == number(&field.value);
    let text = match input.text() {
        Some(text) if field.value == entered => text,
        _ if field.value == entered || is_the_same_number => &field.value,
        _ => "",
    };
    let matcher = match kind {
        "checkbox" | "radio" if field.value.is_empty() == (entered == "true") => return None,
        "checkbox" | "radio" => Matcher::Checked(entered == "true"),
        "file" => return None,
        _ if text.is_empty() || kind == "select" && !is_lasting(text) => return None,
        "editable" => Matcher::Text(Expected::Text(text.to_owned())),
        _ => Matcher::Value(Expected::Text(text.to_owned())),
    };
    let locator = &field.control.locator;
    will_last(locator, true).then(|| (locator.clone(), matcher))
}

pub fn second_look(probe: &Probe, run: &Run, lang: Lang) -> Option<Part> {
    let reopened = run.probed.reopened.as_ref()?;
    let check = |(at, input): (usize, &Input)| {
        let entered = run
            .input(at)
            .filter(|report| report.done)?
            .entered
            .as_deref()?;
        let (locator, matcher) = holds(input, entered, &reopened.fields)?;
        let proves = tr!(lang, "keeps what was entered", "入力した値が保存される");
        Some(Check::new(
            Assertion::Element(Tab::First, locator, matcher),
            proves,
        ))
    };
    let checks = probe
        .inputs
        .iter()
        .enumerate()
        .filter_map(check)
        .collect_vec();
    let steps = steps(&reopened.steps, probe, run)?;
    (!checks.is_empty() && !steps.is_empty()).then(|| Part {
        stage: Stage::SecondLook,
        steps,
        checks,
        ..Part::default()
    })
}

pub fn removal(probe: &Probe, run: &Run) -> Option<Part> {
    let range = run.probed.removal.as_ref()?;
    let mut taken = run.recording.steps.get(range.start as usize..)?.iter();
    let role = taken.find_map(|step| row_role(step.target.as_deref()?))?;
    let is_gone = Assertion::Element(Tab::First, row(role, name_of(probe)?), Matcher::Hidden);
    Some(Part {
        stage: Stage::Removal,
        steps: steps(range, probe, run)?,
        checks: vec![Check::new(is_gone, String::new())],
        ..Part::default()
    })
}
