//! Which later steps of a test would fail if one of its actions did nothing, as far as the trace tells.

use itertools::Itertools;

use crate::config::FaultKind;
use crate::dom::changes::{Aspect, Change};
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Fact, Recording, Step};
use crate::judge::volatile::has_a_number;

/// How many steps after an action are looked at. Beyond that, nothing is known.
const HORIZON: usize = 200;

#[derive(Default)]
pub struct Forecast {
    /// The steps that cannot pass without it.
    pub expected: Vec<usize>,
    /// The steps that may rely on it in ways that the page does not show.
    pub possible: Vec<usize>,
    /// The trace lacks what it takes to tell.
    is_blind: bool,
}

impl Forecast {
    /// For a dead control.
    pub fn for_steps(recording: &Recording, steps: &[usize]) -> Self {
        let mut forecast = Self::default();
        for &index in steps {
            Action { recording, index }.add_to(&mut forecast);
        }
        forecast
    }

    pub fn under(
        kind: FaultKind,
        recording: &Recording,
        steps: &[usize],
        is_of_a_page: bool,
    ) -> Self {
        let mut forecast = Self::for_steps(recording, steps);
        let action = Action {
            recording,
            index: steps[0],
        };
        if kind == FaultKind::LostWrite {
            // The page that got the reply sees nothing wrong. Only one that is loaded later can.
            let is_redirected = action
                .step()
                .requests()
                .iter()
                .any(|request| request.is_page && request.submits());
            forecast.expected.retain(|_| is_redirected);
            let later = action
                .later()
                .filter(|(_, step)| step.reliance.needs > Some(steps[0] as u32));
            forecast.expected.extend(
                later
                    .filter(|(_, step)| action.mentions_an_entry(step))
                    .map(|(at, _)| at),
            );
        }
        if kind != FaultKind::DeadControl {
            forecast.possible.extend(
                action
                    .later()
                    .filter(|(_, step)| {
                        is_of_a_page || step.reliance.needs >= Some(steps[0] as u32)
                    })
                    .map(|(at, _)| at),
            );
        }
        forecast
    }

    /// Whether the test is likely to pass all the same.
    pub fn is_silent(&self) -> bool {
        self.expected.is_empty() && self.possible.is_empty() && !self.is_blind
    }
}

#[derive(Clone, Copy)]
struct Action<'r> {
    recording: &'r Recording,
    index: usize,
}

impl<'r> Action<'r> {
    fn step(self) -> &'r Step {
        &self.recording.steps[self.index]
    }

    fn control(self) -> Option<&'r Control> {
        self.recording.control(self.step().control)
    }

    fn changes(self) -> impl Iterator<Item = &'r Change> {
        self.step().changes()
    }

    fn later(self) -> impl Iterator<Item = (usize, &'r Step)> + Clone {
        let all = self.recording.steps.iter().enumerate().skip(self.index + 1);
        all.take(HORIZON).filter(|(_, step)| step.failure.is_none())
    }

    /// The action without which a step would fail.
    fn cause_of(self, step: &Step) -> Option<Self> {
        Some(Self {
            index: step.reliance.needs? as usize,
            ..self
        })
    }

    fn writes(self) -> bool {
        self.step()
            .requests()
            .iter()
            .any(|request| request.submits())
    }

    /// Whether it puts a value into a form, for a later action to use.
    fn is_an_entry(self) -> bool {
        let is_a_choice = |control: &Control| {
            control.takes_a_value()
                || matches!(
                    &*control.role,
                    "option" | "menuitemradio" | "menuitemcheckbox"
                )
        };
        self.step().also.is_none() && self.control().is_some_and(is_a_choice)
    }

    fn add_to(self, forecast: &mut Forecast) {
        let step = self.step();
        let is_in_a_frame = self
            .recording
            .view(step.view)
            .is_some_and(|view| view.host_url.is_some());
        forecast.is_blind |= step.observation.is_none()
            || self.recording.lacks.contains(&Fact::Requests)
            || is_in_a_frame
            || self.recording.steps.len() > self.index + HORIZON;
        let submit = self
            .later()
            .take_while(|(_, step)| !step.call.navigates())
            .map(|(index, _)| Self { index, ..self });
        let submit = submit
            .filter(|action| action.step().operates() && !action.is_an_entry())
            .find(|action| action.submits() || action.writes());
        for (at, later) in self.later() {
            let cause = self
                .cause_of(later)
                .filter(|cause| cause.index >= self.index);
            let follows_the_submit = cause
                .zip(submit)
                .is_some_and(|(cause, submit)| cause.index == submit.index);
            let is_expected = cause.is_some_and(|cause| {
                cause.index == self.index
                    || self.is_an_entry()
                        && (self.is_mentioned_by(later) || follows_the_submit && self.is_required())
            });
            if is_expected {
                forecast.expected.push(at);
            } else if later.reliance.is_unknown
                || later.reliance.shaped_by.contains(&(self.index as u32))
                || later.call.is_operation() && self.uncovers_the_page()
                || cause.is_some_and(|cause| self.may_feed(cause, later))
            {
                forecast.possible.push(at);
            }
        }
    }

    fn submits(self) -> bool {
        self.step().also.is_some() || self.control().is_some_and(Control::submits)
    }

    fn is_required(self) -> bool {
        let field = self.control().and_then(|control| control.field.as_ref());
        self.step().secret.is_some() || field.is_some_and(|field| field.required)
    }

    /// A trace has no layout, so whatever it closed may have covered the next control.
    fn uncovers_the_page(self) -> bool {
        let is_own = |change: &Change| {
            self.control()
                .is_some_and(|control| control.locator == change.locator)
        };
        let is_in_a_dialog = self
            .control()
            .is_some_and(|control| control.dialog.is_some());
        let closes =
            |change: &Change| change.kind == Aspect::Gone && (is_own(change) || is_in_a_dialog);
        self.changes().any(closes) || self.step().value.as_deref() == Some("Escape")
    }

    /// Whether a step that a later action made possible may also rest on what this one left in the app.
    fn may_feed(self, cause: Self, step: &Step) -> bool {
        let only_opens_a_page = cause.step().call.navigates()
            || cause
                .control()
                .is_some_and(|control| control.href.is_some());
        let names_its_page = matches!(
            step.matcher.as_deref(),
            Some("toHaveURL" | "toHaveTitle" | "waitForURL")
        ) || step
            .target
            .as_deref()
            .is_some_and(|target| target.contains("heading"))
            || self
                .recording
                .control(step.control)
                .is_some_and(|control| control.shared);
        let is_numeric = step
            .value
            .iter()
            .chain(&step.target)
            .any(|text| has_a_number(text));
        match () {
            () if self.is_mentioned_by(step) => true,
            () if self.writes() => !(only_opens_a_page && names_its_page) || self.leads_elsewhere(),
            () if self.is_an_entry() => {
                !only_opens_a_page
                    && (!self.is_optional()
                        || !cause.writes()
                        || is_numeric && step.matcher.as_deref() != Some("toHaveURL"))
            }
            () if self.only_shows() => false,
            () => !(only_opens_a_page && names_its_page),
        }
    }

    fn leads_elsewhere(self) -> bool {
        self.step().observed().url.is_some()
    }

    /// Whether it unfolds something or shows a tab, which leaves nothing behind.
    fn only_shows(self) -> bool {
        let is_a_view = |change: &Change| {
            matches!(
                change.kind,
                Aspect::Expanded | Aspect::Selected | Aspect::Dialog
            )
        };
        let opens = self.control().is_some_and(|control| control.traits.opens);
        self.changes().next().is_some() && (opens || self.changes().any(is_a_view))
    }

    /// Whether its form would go through without it.
    fn is_optional(self) -> bool {
        let Some((control, field)) = self
            .control()
            .and_then(|control| Some((control, control.field.as_ref()?)))
        else {
            return false;
        };
        let view = self.recording.view(self.step().view).into_iter();
        let mut others = view
            .flat_map(|view| self.recording.controls_in(view))
            .filter(|other| {
                other.form.is_some()
                    && other.form.as_ref().map(|form| &form.key)
                        == control.form.as_ref().map(|form| &form.key)
            });
        let marks_what_it_requires =
            others.any(|other| other.field.as_ref().is_some_and(|field| field.required));
        let had_a_value = self.changes().any(|change| {
            change.locator == control.locator
                && change
                    .earlier
                    .as_ref()
                    .is_some_and(|earlier| !earlier.is_empty())
        });
        !self.is_required()
            && !control.label().contains(['*', '＊'])
            && field.kind != "file"
            && (marks_what_it_requires || had_a_value)
    }

    fn is_mentioned_by(self, step: &Step) -> bool {
        let choice = self.control().filter(|_| {
            self.is_an_entry()
                && !matches!(self.step().call, Call::Fill | Call::Type | Call::Select)
        });
        let own = self.step().value.as_deref().or(choice.map(Control::label));
        let said = step
            .value
            .iter()
            .filter(|_| step.call == Call::Assertion)
            .chain(&step.target)
            .join(" ")
            .to_lowercase();
        own.is_some_and(|own| own.len() > 1 && said.contains(own.trim().to_lowercase().as_str()))
    }

    /// Whether a step looks for anything that was entered before this action.
    fn mentions_an_entry(self, step: &Step) -> bool {
        let earlier = (0..self.index)
            .rev()
            .take(20)
            .map(|index| Self { index, ..self });
        earlier
            .filter(|action| action.is_an_entry())
            .any(|entry| entry.is_mentioned_by(step))
    }
}
