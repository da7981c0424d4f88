//! Why a test failed, as far as its trace tells.

use super::cause::Cause;
use super::output::{Assertion, Candidate, Diagnosis};
use crate::board::places::Places;
use crate::dom::outline::Control;
use crate::evidence::paths::parts_of;
use crate::evidence::recording::{Call, Recording, Step};
use crate::proof::source::place_of;
use crate::suite::Test;
use crate::text::{pattern, words};

const MAX_PRESENT: usize = 40;
const MAX_NEAREST: usize = 3;
/// How like the wanted name, from 0 to 1, that of a control of the wanted kind must be, and that of any other.
const LIKENESS_OF_ITS_KIND: f64 = 0.4;
const LIKENESS_OF_ANOTHER_KIND: f64 = 0.75;

impl From<&Control> for Candidate {
    fn from(control: &Control) -> Self {
        Self {
            role: control.role.clone(),
            name: control.name.clone(),
            locator: control.locator.clone(),
        }
    }
}

pub fn diagnose(test: &Test, recording: &Recording, places: &Places) -> Option<Diagnosis> {
    // An earlier failure may have been caught, and a later one may be the clean-up's.
    let failed = || {
        recording
            .steps
            .iter()
            .enumerate()
            .filter_map(|(index, step)| Some((index, step, step.failure.as_ref()?)))
    };
    let (index, step, failure) = failed()
        .find(|(_, _, failure)| Some(&failure.message) == recording.error.as_ref())
        .or_else(|| {
            failed()
                .next_back()
                .filter(|&(index, ..)| may_have_ended(recording, index))
        })?;
    let earlier_views = || {
        recording
            .views
            .iter()
            .filter(|view| view.after as usize <= index && view.tab == step.tab)
    };
    let view = recording
        .view(step.view)
        .or_else(|| earlier_views().rfind(|view| view.host_url.is_none()));
    let mut diagnosis = Diagnosis {
        step: index + 1,
        call: describe(step),
        kind: failure.kind,
        line: step.line,
        file: (recording.files.get(step.file as usize))
            .and_then(|file| Some((*parts_of(file).last()?).to_owned())),
        cause: Cause::of(recording, index, places),
        also_failed: Vec::from_iter(
            failed()
                .filter(|own| own.0 != index)
                .filter_map(|(_, other, _)| soft_failure(recording, other)),
        ),
        page: view
            .and_then(|view| places.of(&view.url))
            .map(|place| place.pattern.to_string()),
        matched_nothing: failure.matched_nothing,
        nearest: Vec::new(),
        present: Vec::new(),
    };
    if let Some(view) = view.filter(|_| failure.matched_nothing) {
        let framed = earlier_views().rfind(|frame| frame.host_url.as_ref() == Some(&view.url));
        let mut present: Vec<_> = [Some(view), framed]
            .into_iter()
            .flatten()
            .flat_map(|view| recording.controls_in(view))
            .collect();
        present.sort_by_key(|control| (control.href.is_some(), control.shared));
        diagnosis.present = present
            .iter()
            .take(MAX_PRESENT)
            .map(|&control| control.into())
            .collect();
        if diagnosis.cause.is_none() {
            diagnosis.nearest = nearest(step, &present, formerly_found(test, step));
        }
    }
    Some(diagnosis)
}

/// Whether a failed step may be what the test's own error is about. Otherwise the test caught that failure.
fn may_have_ended(recording: &Recording, index: usize) -> bool {
    let (step, error) = (&recording.steps[index], recording.error.as_deref());
    let later = &recording.steps[index + 1..];
    let is_named = |error: &str| step.target.as_ref().is_some_and(|own| error.contains(own));
    // A test that runs out of time has an error of its own, which names no step.
    let is_cut_off = |error: &str| later.is_empty() && error.contains("timeout of");
    is_uncaught(step) || error.is_none_or(|error| is_named(error) || is_cut_off(error))
}

fn is_uncaught(step: &Step) -> bool {
    step.failure.as_ref().is_some_and(|own| own.is_uncaught)
}

/// A test goes on after a soft assertion, so it can have several errors.
fn soft_failure(recording: &Recording, step: &Step) -> Option<String> {
    let place = place_of(recording, step).map(|place| format!(" ({place})"));
    let is_soft = step.call == Call::Assertion && is_uncaught(step);
    is_soft.then(|| Assertion::from_step(step).describe() + &place.unwrap_or_default())
}

pub fn describe(step: &Step) -> String {
    let verb = step
        .matcher
        .clone()
        .unwrap_or_else(|| step.call.to_string());
    let object = step
        .target
        .as_deref()
        .or(step.value.as_deref().filter(|_| step.call == Call::Goto));
    object.map_or(verb.clone(), |object| format!("{verb} {object}"))
}

/// What the same locator found in an earlier run of the test.
fn formerly_found<'e>(test: &Test<'e>, step: &Step) -> Option<&'e Control> {
    let mut steps = test
        .history
        .iter()
        .rev()
        .flat_map(|execution| execution.steps());
    steps.find_map(|(recording, earlier)| {
        recording
            .control(earlier.control)
            .filter(|_| earlier.target == step.target)
    })
}

fn nearest<'c>(step: &Step, present: &[&'c Control], former: Option<&Control>) -> Vec<Candidate> {
    pattern!(ROLE, r"(?:getByRole\('|role=)(\w+)");
    pattern!(
        WANTED,
        r#""((?:[^"\\]|\\.)+)"|(?:name: |getBy[^R]\w+\()['/]((?:[^'/\\]|\\.)+)|[#.]([\w-]+)'\)"#
    );
    let target = step.target.as_deref().unwrap_or_default();
    let role = ROLE
        .captures_iter(target)
        .last()
        .map(|found| found[1].to_owned());
    let wanted = WANTED
        .captures_iter(target)
        .last()
        .and_then(|found| Some(words(found.iter().skip(1).flatten().next()?.as_str())));
    let wanted = wanted.unwrap_or_default();
    let needs_field = matches!(
        step.call,
        Call::Fill | Call::Type | Call::Select | Call::Check | Call::Uncheck | Call::Upload
    );
    let score = |control: &'c Control| {
        let name = words(&control.name);
        let likeness = if wanted.is_empty() {
            0.0
        } else {
            strsim::sorensen_dice(&wanted, &name)
                .max(strsim::normalized_levenshtein(&wanted, &name))
        };
        let same_place =
            former.is_some_and(|former| former.slot == control.slot || former.key == control.key);
        let same_kind = role
            .as_ref()
            .map_or(needs_field == control.field.is_some(), |role| {
                *role == control.role
            });
        let needed = if same_kind {
            LIKENESS_OF_ITS_KIND
        } else {
            LIKENESS_OF_ANOTHER_KIND
        };
        let score =
            likeness + if same_place { 1.0 } else { 0.0 } + if same_kind { 0.3 } else { 0.0 };
        (same_place || likeness >= needed).then_some((score, control))
    };
    let mut scored: Vec<_> = present
        .iter()
        .filter_map(|&control| score(control))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
        .into_iter()
        .take(MAX_NEAREST)
        .map(|(_, control)| control.into())
        .collect()
}
