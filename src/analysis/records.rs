//! What coverage.json says of each test.

use serde::{Deserialize, Serialize};

use super::diagnosis::{self, Diagnosis};
use crate::board::pairing::Execution;
use crate::board::places::Places;
use crate::board::suite::Test;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::run::{Outcome, Status};
use crate::text::{digest, is_default};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestRecord {
    pub id: String,
    pub status: Status,
    pub tags: Vec<String>,
    /// The checks of the attempt that decided its status. In a test that passed, those that passed.
    pub checks: Vec<Check>,
    /// Changes when the test's steps change. Empty if it has no trace.
    pub steps_digest: String,
    pub project: String,
    /// From the folder of Playwright's config.
    pub file: String,
    pub line: Option<u32>,
    pub title: String,
    /// The iteration of its latest run.
    pub iteration: u32,
    pub started_at: Option<String>,
    pub duration_seconds: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub expected_to_fail: bool,
    /// `skip` or `fixme`, and the reason given.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: Option<String>,
    /// Each attempt that did not go as expected, the earliest first.
    #[serde(skip_serializing_if = "is_default")]
    pub failures: Vec<Failure>,
    #[serde(skip_serializing_if = "is_default")]
    pub diagnosis: Option<Diagnosis>,
    /// A file in the workspace's screenshots folder.
    #[serde(skip_serializing_if = "is_default")]
    pub screenshot: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub weaknesses: Vec<Weakness>,
    /// It failed in the analysis before, and now passes with changed steps.
    #[serde(skip_serializing_if = "is_default")]
    pub healed: Option<Healing>,
    /// Only an agent's result file tells of it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_reported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weakness {
    NoCheck,
    WeakCheck,
    SwallowedFailure,
}

/// The locator of the step that failed, and of the step in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Healing {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    pub matcher: String,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
}

/// A check that has only moved is the same check.
impl PartialEq for Check {
    fn eq(&self, other: &Self) -> bool {
        (&self.matcher, &self.target, &self.expected)
            == (&other.matcher, &other.target, &other.expected)
    }
}

impl Check {
    pub fn of(step: &Step) -> Self {
        Self {
            matcher: step.matcher.clone().unwrap_or_default(),
            target: step.target.clone(),
            expected: step.value.clone(),
            line: step.line,
        }
    }

    /// Such as `getByRole('alert') toHaveText "Saved"`.
    pub fn describe(&self) -> String {
        let expected = self
            .expected
            .as_ref()
            .map(|expected| format!("\"{expected}\""));
        let parts = [self.target.as_ref(), Some(&self.matcher), expected.as_ref()];
        parts
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// A timeout or a broken set-up, as opposed to a failed assertion or action.
    pub is_error: bool,
    pub message: String,
}

pub fn seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}

pub fn date(milliseconds: i64) -> Option<String> {
    jiff::Timestamp::from_millisecond(milliseconds)
        .ok()
        .map(|time| time.to_string())
}

impl TestRecord {
    pub fn passes(&self) -> bool {
        matches!(self.status, Status::Passed | Status::Flaky) && !self.expected_to_fail
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// `last` is its record in the analysis before.
    pub fn of(test: &Test, last: Option<&Self>, places: &Places) -> Self {
        let latest = test.latest();
        let run = &*latest.test;
        let went_wrong = matches!(run.status, Status::Failed | Status::Flaky);
        let failed_recording = latest
            .all_recordings()
            .rfind(|recording| went_wrong && recording.error.is_some());
        Self {
            id: test.id.clone(),
            status: run.status,
            tags: run.tags.clone(),
            checks: latest
                .steps()
                .filter(|(_, step)| {
                    step.is_passed_check() || (step.call == Call::Check && !run.succeeded())
                })
                .map(|(_, step)| Check::of(step))
                .collect(),
            steps_digest: steps_digest(latest),
            project: run.project.clone(),
            file: latest.path(),
            line: run.line,
            title: run.title(),
            iteration: latest.iteration,
            started_at: run
                .attempts
                .first()
                .and_then(|attempt| date(attempt.started_at?)),
            duration_seconds: seconds(latest.duration_ms()),
            expected_to_fail: run.expected_to_fail,
            skip: run.skip.clone(),
            failures: failures(latest),
            weaknesses: weaknesses(latest),
            healed: last
                .filter(|last| last.status == Status::Failed && run.succeeded())
                .and_then(|last| healing(last, latest)),
            is_reported: !latest.is_measured(),
            diagnosis: failed_recording
                .and_then(|recording| diagnosis::diagnose(test, recording, places)),
            screenshot: failed_recording.and_then(|recording| recording.screenshot.clone()),
        }
    }
}

fn weaknesses(execution: &Execution) -> Vec<Weakness> {
    let has = |wanted: &dyn Fn(&Step) -> bool| execution.steps().any(|(_, step)| wanted(step));
    let acts = has(&|step| step.operates() || step.call.navigates());
    // A wait that may time out is how a test asks whether something is there.
    let is_failed_assertion = |step: &Step| {
        matches!(step.call, Call::Check | Call::EmptyCheck)
            && step.failure.is_some()
            && !step
                .matcher
                .as_ref()
                .is_some_and(|name| name.starts_with("waitFor"))
    };
    let found = [
        (Weakness::NoCheck, acts && !has(&Step::is_passed_check)),
        (
            Weakness::WeakCheck,
            execution.is_traced()
                && execution
                    .deciding_recordings()
                    .iter()
                    .all(|recording| recording.checks_prove_nothing),
        ),
        (Weakness::SwallowedFailure, has(&is_failed_assertion)),
    ];
    found
        .into_iter()
        .filter(|(_, holds)| *holds && execution.test.succeeded())
        .map(|(weakness, _)| weakness)
        .collect()
}

/// `None` if the step that failed is still the same: then it was the app that was mended.
fn healing(last: &TestRecord, execution: &Execution) -> Option<Healing> {
    let failed = last.diagnosis.as_ref()?;
    let steps: Vec<_> = execution.steps().map(|(_, step)| step).collect();
    let step = steps.get(failed.step.checked_sub(1)?).or(steps.last())?;
    let call = diagnosis::describe(step);
    let keeps_its_checks = last
        .checks
        .iter()
        .all(|old| steps.iter().any(|step| Check::of(step) == *old));
    let object = |call: &str| {
        call.split_once(' ')
            .map_or(call, |(_, object)| object)
            .to_owned()
    };
    (call != failed.call || !keeps_its_checks).then(|| Healing {
        before: object(&failed.call),
        after: object(&call),
    })
}

pub fn failures(execution: &Execution) -> Vec<Failure> {
    let run = &execution.test;
    let expected = if run.expected_to_fail {
        Outcome::Failed
    } else {
        Outcome::Passed
    };
    let unexpected = run.attempts.iter().filter(|attempt| {
        run.status.ran() && ![expected, Outcome::Skipped].contains(&attempt.outcome)
    });
    let failure = |attempt: &crate::evidence::run::Attempt| Failure {
        is_error: matches!(attempt.outcome, Outcome::Error | Outcome::Interrupted),
        message: attempt.error.clone().unwrap_or_default(),
    };
    unexpected.map(failure).collect()
}

/// What a step does, without what may differ from one run to the next: typed text, ids and counts.
pub fn step_signature(recording: &Recording, step: &Step) -> String {
    let control = recording
        .control(step.control)
        .map(|control| control.key.as_str());
    let opened = step
        .value
        .as_deref()
        .filter(|_| step.call == Call::Goto)
        .and_then(|url| url::Url::parse(url).ok());
    let target = step
        .target
        .as_deref()
        .or(opened.as_ref().map(url::Url::path))
        .unwrap_or_default()
        .replace(|letter: char| letter.is_ascii_digit(), "");
    format!(
        "{} {} {}",
        hashed_name(step.call),
        step.matcher.as_deref().unwrap_or_default(),
        control.unwrap_or(&target)
    )
}

/// Stored hashes were made with these names, so none may ever change.
fn hashed_name(call: Call) -> &'static str {
    match call {
        Call::Goto => "Goto",
        Call::Reload => "Reload",
        Call::GoBack => "GoBack",
        Call::GoForward => "GoForward",
        Call::Click => "Click",
        Call::Dblclick => "Dblclick",
        Call::RightClick => "RightClick",
        Call::Fill => "Fill",
        Call::Type => "Type",
        Call::Press => "Press",
        Call::Tick => "Tick",
        Call::Untick => "Untick",
        Call::Select => "Select",
        Call::Upload => "Upload",
        Call::Drag => "Drag",
        Call::Dispatch => "Dispatch",
        Call::BlindClick => "BlindClick",
        Call::Hover => "Hover",
        Call::Focus => "Focus",
        Call::Request => "Request",
        Call::Check => "Check",
        Call::EmptyCheck => "EmptyCheck",
        Call::Other => "Other",
    }
}

pub fn steps_digest(execution: &Execution) -> String {
    if let Some(claim) = &execution.test.claim {
        return digest(format!(
            "{:?}",
            (&claim.inputs, &claim.expected_result, &claim.feature)
        ));
    }
    let mut signatures: Vec<_> = execution
        .steps()
        .map(|(recording, step)| step_signature(recording, step))
        .collect();
    // How often a step is retried depends on timing.
    signatures.dedup();
    if execution.is_traced() {
        digest(signatures.join("\n"))
    } else {
        String::new()
    }
}
