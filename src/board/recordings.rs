//! Each recording with its test, and what is worked out once about it.

use super::places::Places;
use super::settled::{Settled, Sighting};
use super::writes;
use crate::evidence::recording::{Call, Recording, Step, View};
use crate::judge::request::sign_in;

use crate::suite::execution::Execution;
use crate::suite::{self, Outcome, Suite};

/// The name of a login whose file is not known, as it is not before Playwright 1.66, or where a spec or a fixture chooses it.
pub const SAVED_LOGIN: &str = "(saved)";

/// One recording, and the test that it belongs to.
#[derive(Clone, Copy)]
pub struct TestRecording<'e> {
    /// The test's index in the suite.
    pub test: usize,
    pub execution: &'e Execution<'e>,
    pub recording: &'e Recording,
    pub outcome: Outcome,
}

impl<'e> TestRecording<'e> {
    /// Whether the explorer made it, in a browser context without the test's login.
    pub fn is_signed_out(&self) -> bool {
        let walk = self.recording.walk.as_ref();
        walk.is_some_and(|walk| walk.signed_out)
    }

    pub fn storage_state(&self) -> Option<&'e str> {
        let file = self.execution.storage_state();
        file.filter(|_| !self.is_signed_out())
    }

    /// The login file that the test used or saved, or else the account that it signed in with.
    pub fn user(&self) -> Option<&'e str> {
        let recording = self.recording;
        if let Some(walk) = &recording.walk {
            return walk.login.as_deref();
        }
        let saved = || self.execution.saved_login()?.storage_state.as_deref();
        let last_page = recording.pages().last();
        let got_in = last_page.is_some_and(|view| !recording.asks_for_password(view));
        // Whoever is signed in already and types a new password makes an account for someone else.
        let has_signed_in = !recording.sign_ins.is_empty()
            || recording.steps.iter().any(|step| step.account.is_some());
        let is_its_own = got_in && (has_signed_in || !recording.has_a_saved_login);
        let account = sign_in::account(recording).filter(|_| is_its_own);
        let unnamed = recording.has_a_saved_login.then_some(SAVED_LOGIN);
        self.storage_state().or_else(saved).or(account).or(unnamed)
    }
}

/// Each walk with the test that it went on from. If that has been renamed or moved, another with the same login stands in for it.
pub fn of_walks<'a>(
    walks: &'a [Recording],
    of_tests: &[TestRecording<'a>],
    suite: &Suite,
) -> Vec<TestRecording<'a>> {
    let with_its_test = |recording: &'a Recording| {
        let walk = recording.walk.as_ref()?;
        let its_own = of_tests
            .iter()
            .find(|own| suite.tests[own.test].id == walk.test);
        let alike = || {
            let all = of_tests.iter().filter(|own| !own.execution.is_othellos());
            let alike = all.filter(|own| own.user() == walk.login.as_deref());
            alike.min_by_key(|own| {
                let title = own.execution.test.titles.last();
                !title.is_some_and(|title| walk.test.ends_with(title))
            })
        };
        Some(TestRecording {
            recording,
            outcome: Outcome::None,
            ..*its_own.or_else(alike).or(of_tests.first())?
        })
    };
    walks.iter().filter_map(with_its_test).collect()
}

pub fn of_suite<'a>(suite: &'a Suite<'a>) -> Vec<TestRecording<'a>> {
    let of_test = |(test, known): (usize, &'a suite::Test<'a>)| {
        known
            .recordings()
            .into_iter()
            .map(move |(execution, recording, outcome)| TestRecording {
                test,
                execution,
                recording,
                outcome,
            })
    };
    suite.tests.iter().enumerate().flat_map(of_test).collect()
}

/// A recording, with what is worked out once about it.
pub struct Examined<'e> {
    pub recorded: TestRecording<'e>,
    pub settled: Settled<'e>,
    /// The index of each step that changed data, with the method and the path of its request.
    pub writes: Vec<(usize, String)>,
    /// What the test entered as its name to sign in.
    pub account: Option<&'e str>,
}

pub fn examine<'e>(all: &[TestRecording<'e>], places: &Places) -> Vec<Examined<'e>> {
    let examine = |&recorded: &TestRecording<'e>| {
        let recording = recorded.recording;
        Examined {
            recorded,
            settled: Settled::new(recording),
            writes: writes::in_recording(recording, places),
            account: sign_in::account(recording),
        }
    };
    all.iter().map(examine).collect()
}

impl<'e> Examined<'e> {
    pub fn recording(&self) -> &'e Recording {
        self.recorded.recording
    }

    /// The controls that a step operated. A hidden file input gives way to the button that a user presses for it.
    pub fn operated(&self, step: &Step) -> impl Iterator<Item = Sighting<'e>> {
        let is_hidden = self
            .recording()
            .control(step.control)
            .is_some_and(|control| control.traits.hidden);
        let controls = [
            step.control.filter(|_| !is_hidden || step.also.is_none()),
            step.also,
        ];
        controls
            .into_iter()
            .filter_map(|control| self.settled.sighting(step.view?, control?))
    }

    /// The keys of the fields that the page had before a step, and not after it.
    pub fn fields_hidden_by(&self, index: usize) -> Vec<&'e str> {
        let (recording, step) = (self.recording(), &self.recording().steps[index]);
        let fields = |view: &'e View| {
            recording
                .controls_in(view)
                .filter(|control| control.field.is_some())
                .map(|control| control.key.as_str())
        };
        let next = self
            .settled
            .views()
            .find(|(_, view)| view.after as usize > index && view.tab == step.tab);
        let next = next.filter(|(_, view)| view.after as usize <= index + 2 && view.same_document);
        let Some((before, (_, after))) = recording.view(step.view).zip(next) else {
            return Vec::new();
        };
        fields(before)
            .filter(|key| !fields(after).any(|kept| kept == *key))
            .collect()
    }

    /// Whether a step chose a radio button, and another of its group was chosen before anything came of it.
    pub fn is_overruled(&self, index: usize) -> bool {
        let recording = self.recording();
        let field = |step: &Step| recording.control(step.control)?.field.as_ref();
        let group = |step: &Step| {
            field(step)
                .filter(|field| field.kind == "radio")?
                .constraint("name")
        };
        let own = &recording.steps[index];
        let later = recording.steps[index + 1..].iter();
        let mut entries = later.take_while(|step| {
            step.call != Call::Press && field(step).is_some() && step.call.is_operation()
        });
        let writes = self.writes.iter().any(|(cause, _)| *cause == index);
        group(own).is_some()
            && !writes
            && entries.any(|step| group(step) == group(own) && step.control != own.control)
    }

    pub fn first_write(&self) -> usize {
        self.writes.first().map_or(usize::MAX, |(step, _)| *step)
    }
}
