//! The forms that a test sent, how the app answered, and which values were thereby tried.

use itertools::Itertools;

use super::forms::{Form, has_handle};
use super::steps::Steps;
use crate::board::square::ControlSquare;
use crate::dom::description::Held;
use crate::dom::label_marks::bare_label;
use crate::dom::outline::Field;
use crate::evidence::recording::{Call, Step};
use crate::judge::outcome::{self, Outcome, expects_an_error};
use crate::judge::purpose::Purpose;

/// A form that a test sent.
pub struct Submission<'a> {
    pub step: usize,
    pub form: &'a Form<'a>,
    /// The last step on each of its fields.
    pub entries: Vec<(usize, &'a ControlSquare)>,
    /// `None` if the trace does not show what became of it.
    pub outcome: Option<Outcome>,
    /// A check followed that bears on it.
    pub is_checked: bool,
    /// The fields that the checked error messages are about.
    pub blamed: Vec<&'a ControlSquare>,
}

/// A value whose fate a test checked.
pub struct Trial<'a> {
    pub step: usize,
    pub square: &'a ControlSquare,
    /// As it was at that moment, since the limits of a date may move.
    pub field: &'a Field,
    /// Nothing ties the refusal to this value, so it counts only if it is wrong in itself.
    pub is_one_of_several: bool,
}

impl Held {
    pub(super) fn is_of(&self, square: &ControlSquare) -> bool {
        has_handle(square, &self.handle)
            || !self.name.is_empty() && square.names.contains(&self.name)
    }
}

impl<'a> Submission<'a> {
    pub fn is(&self, outcome: Outcome) -> bool {
        self.is_checked && self.outcome == Some(outcome)
    }
}

pub fn find<'a>(steps: &Steps<'a>) -> Vec<Submission<'a>> {
    let (mut entries, mut found): (Vec<(usize, &ControlSquare)>, _) = (Vec::new(), Vec::new());
    for (index, step) in steps.actions() {
        if matches!(step.call, Call::Goto | Call::Reload) {
            entries.clear();
        }
        let operated = steps.operated(index);
        for &field in operated
            .iter()
            .filter(|field| field.purpose == Purpose::TakesValue && step.call != Call::Press)
        {
            // Clicking into a field leaves its text as it is.
            let has_a_text = |&(at, other): &(usize, &ControlSquare)| {
                other.id == field.id && steps.step(at).call.is_typing()
            };
            if step.call != Call::Click || !entries.iter().any(has_a_text) {
                entries.retain(|(_, other)| other.id != field.id);
                entries.push((index, field));
            }
        }
        let sent = |member: &&ControlSquare| {
            steps
                .app
                .form_of(member)
                .filter(|form| form.buttons.iter().any(|button| button.id == member.id))
        };
        if let Some(form) = operated.iter().find_map(sent) {
            let is_own = |(_, field): &(usize, &ControlSquare)| {
                form.fields.iter().any(|own| own.id == field.id)
            };
            let submission = judge(
                steps,
                index,
                form,
                entries.iter().copied().filter(is_own).collect(),
            );
            if submission.outcome == Some(Outcome::Accepted) {
                entries.retain(|entry| !is_own(entry));
            }
            found.push(submission);
        }
    }
    found
}

fn judge<'a>(
    steps: &Steps<'a>,
    index: usize,
    form: &'a Form<'a>,
    entries: Vec<(usize, &'a ControlSquare)>,
) -> Submission<'a> {
    let step = steps.step(index);
    let errors = steps
        .checks_after(index)
        .filter(|check| expects_an_error(check))
        .collect_vec();
    let is_blamed = |field: &&ControlSquare| {
        let label = bare_label(field.label()).to_lowercase();
        errors.iter().any(|check| {
            match check.shown().and_then(|element| element.field.as_deref()) {
                Some(handle) if form.fields.iter().any(|own| has_handle(own, handle)) => {
                    has_handle(field, handle)
                }
                _ => {
                    !label.is_empty()
                        && check
                            .value
                            .as_ref()
                            .or(check.shown().map(|element| &element.name))
                            .is_some_and(|text| text.to_lowercase().contains(&label))
                }
            }
        })
    };
    let is_relied_on = steps.writes(step) && steps.is_relied_on(index);
    let texts = || {
        entries
            .iter()
            .filter_map(|&(at, _)| entered_text(steps.step(at)))
    };
    let is_seen_later = steps
        .later_checks(index)
        .any(|(_, check)| texts().any(|text| shows(check, text)));
    Submission {
        step: index,
        form,
        outcome: outcome::Submission::by_step(steps.recording, index).outcome(),
        is_checked: steps.is_checked(index)
            || is_relied_on
            || is_seen_later
            || step.observed().dialog.is_some() && !steps.writes(step),
        blamed: form.fields.iter().copied().filter(is_blamed).collect(),
        entries,
    }
}

/// The fields that were empty when a step sent their form, or checked its button.
pub fn empty_fields<'a>(step: &Step, form: &Form<'a>) -> Vec<&'a ControlSquare> {
    let empty = step
        .element
        .iter()
        .flat_map(|element| &element.form)
        .filter(|held| held.choice.is_none());
    empty
        .filter_map(|held| form.fields.iter().copied().find(|field| held.is_of(field)))
        .collect()
}

pub fn is_required(square: &ControlSquare) -> bool {
    square.field.as_ref().is_some_and(Field::is_required)
}

/// What a step typed in the open.
pub fn entered_text(step: &Step) -> Option<&str> {
    let text = step
        .value
        .as_deref()
        .filter(|_| step.call.is_typing() && step.secret.is_none())?;
    Some(text.trim_end_matches('\n')).filter(|text| !text.is_empty())
}

/// The same, or a text of its length and format if masking has changed it.
pub fn entered_format(step: &Step) -> Option<&str> {
    let stand_in = step.stand_in.as_deref();
    stand_in
        .map(|text| text.trim_end_matches('\n'))
        .or(entered_text(step))
}

/// Whether a check expects an entered text to be shown.
pub fn shows(check: &Step, text: &str) -> bool {
    let text = text.trim();
    let is_long_enough = text.chars().count() >= 3 || !text.is_ascii();
    let names_it = check.value.as_deref() == Some(text)
        || is_long_enough && check.words().any(|words| words.contains(text));
    check.shown().is_some() && names_it && !expects_an_error(check)
}

pub fn trials<'a>(steps: &Steps<'a>, submissions: &[Submission<'a>]) -> Vec<Trial<'a>> {
    let trial = |step: usize, square, is_one_of_several| {
        let field = steps.control(steps.step(step))?.field.as_ref()?;
        Some(Trial {
            step,
            square,
            field,
            is_one_of_several,
        })
    };
    let mut trials = Vec::new();
    for sent in submissions.iter().filter(|sent| sent.is_checked) {
        for &(step, square) in &sent.entries {
            let is_blamed = sent.blamed.iter().any(|field| field.id == square.id);
            trials.extend(match sent.outcome {
                Some(Outcome::Accepted) => trial(step, square, false),
                Some(Outcome::Refused) if is_blamed => trial(step, square, false),
                Some(Outcome::Refused) if sent.blamed.is_empty() => trial(step, square, true),
                _ => None,
            });
        }
    }
    // A field may also answer at once, with a message, a cut-off value or a disabled button.
    for (index, _) in steps.actions() {
        for &square in steps
            .operated(index)
            .iter()
            .filter(|square| square.field.is_some())
        {
            let stands_alone = steps.app.form_of(square).is_none();
            let is_about_it = |check: &Step| {
                let of_field = check.shown().and_then(|element| element.field.as_deref());
                stands_alone
                    || of_field.map_or(
                        expects_an_error(check) || check.matches_by("toBeDisabled"),
                        |handle| has_handle(square, handle),
                    )
            };
            let mut later = steps.checks_of_its_message(index, square);
            if steps.checks_after(index).any(is_about_it) || later.next().is_some() {
                trials.extend(trial(index, square, false));
            }
        }
    }
    trials
}
