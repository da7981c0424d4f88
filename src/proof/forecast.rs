//! Where a test will fail under a fault, as far as its trace tells.

use super::ways::Way;
use crate::config::FaultKind;
use crate::dom::changes::Aspect;
use crate::evidence::recording::{Call, Fact, Recording};
use crate::judge::notice::{Action, Notice, WhyNot};

#[derive(Default)]
pub struct Forecast {
    /// The steps that cannot pass under it.
    pub expected: Vec<usize>,
    /// The steps that may fail.
    pub possible: Vec<usize>,
    /// The checks that fail only because of the way in which the runner applies it, and would pass with the real bug.
    pub excused: Vec<usize>,
    /// The trace lacks what it takes to tell.
    is_blind: bool,
}

impl Forecast {
    pub fn under(way: &Way, recording: &Recording, is_of_a_page: bool) -> Self {
        let mut forecast = Self {
            is_blind: !recording.has(Fact::Sights),
            ..Self::default()
        };
        for &index in &way.steps {
            let action = Action::new(recording, index);
            match way.kind {
                FaultKind::DeadControl => forecast.add_dead_control(action),
                FaultKind::LostField => forecast.add_lost_field(action),
                FaultKind::LostWrite => forecast.add_lost_write(action),
                FaultKind::FailedRequest | FaultKind::WrongData => {
                    forecast.add_dead_control(action)
                }
            }
        }
        if let Some((check, _)) = way.readout {
            (forecast.expected, forecast.possible) = (vec![check], Vec::new());
        } else if is_of_a_page
            || matches!(way.kind, FaultKind::FailedRequest | FaultKind::WrongData)
        {
            let later = way.steps[0] + 1..recording.steps.len();
            forecast.possible.extend(later.take(200));
        }
        forecast
    }

    /// Whether the test is likely to pass all the same.
    pub fn is_silent(&self) -> bool {
        self.expected.is_empty() && self.possible.is_empty() && !self.is_blind
    }

    /// A test may wait for the result in the action's own statement, as in `Promise.all([page.waitForEvent('load'), link.click()])`.
    pub fn where_it_may_fail(&self, recording: &Recording) -> Vec<usize> {
        let steps = self.expected.iter().chain(&self.possible);
        let causes = steps.filter_map(|&at| Action::new(recording, at).cause());
        let causes = causes.map(|cause| cause.index);
        self.possible.iter().copied().chain(causes).collect()
    }

    fn add_dead_control(&mut self, action: Action) {
        for (later, notice) in action.notices() {
            match notice {
                Notice::Fails => self.expected.push(later),
                Notice::MayFail => self.possible.push(later),
                Notice::Passes(WhyNot::OnlyReadBack) => self.excused.push(later),
                Notice::Passes(_) => {}
            }
        }
    }

    /// The form goes through, so only a step that looks for the value, or for a figure made of it, can tell.
    fn add_lost_field(&mut self, entry: Action) {
        let sender = entry.sender().unwrap_or(entry);
        for (at, notice) in entry.notices() {
            let later = Action::new(entry.recording, at);
            if at <= sender.index {
                self.excused
                    .extend(Some(at).filter(|_| later.step().call == Call::Assertion));
            } else if later.mentions(entry) {
                self.expected.push(at);
            } else if sender.noticed_by(at) != Some(notice) || later.step().reliance.is_unknown {
                self.possible.push(at);
            }
        }
    }

    /// The page that got the reply sees nothing wrong. Only what it loads afterwards can.
    fn add_lost_write(&mut self, action: Action) {
        let requests = action.step().requests();
        let is_redirected = requests
            .iter()
            .any(|request| request.writes() && request.status >= 300);
        let loads_again = is_redirected || requests.last().is_some_and(|last| !last.may_write());
        for (at, _) in action.notices() {
            let later = Action::new(action.recording, at);
            let is_an_answer = later
                .cause()
                .is_some_and(|cause| cause.index == action.index);
            if is_an_answer && is_redirected && checks_a_message(later, action) {
                // The server keeps that message for the next page when it takes the write, whether or not it stores it.
                self.excused.push(at);
            } else if is_an_answer && !loads_again {
                continue;
            } else if action.earlier_entries().any(|entry| later.mentions(entry)) {
                self.expected.push(at);
            } else {
                self.possible.push(at);
            }
        }
    }
}

fn checks_a_message(check: Action, action: Action) -> bool {
    let Some(element) = check
        .step()
        .element
        .as_ref()
        .filter(|_| check.step().call == Call::Assertion)
    else {
        return false;
    };
    let mut messages = action
        .step()
        .changes()
        .filter(|change| change.kind == Aspect::Message);
    let expected = check.step().value.as_ref().unwrap_or(&element.name);
    element.tone.is_some()
        || !expected.is_empty() && messages.any(|message| message.value.contains(expected))
}
