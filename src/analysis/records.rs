//! What coverage.json says of each test.

use itertools::Itertools;

use super::diagnosis;
use super::output::{Assertion, Failure, Healing, TestRecord, Weakness};
use crate::board::places::Places;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::run::{Outcome, Status};
use crate::suite::Test;
use crate::suite::execution::Execution;
use crate::text::{hash, join_non_empty};

/// A check that has only moved is the same check.
impl PartialEq for Assertion {
    fn eq(&self, other: &Self) -> bool {
        (&self.matcher, &self.target, &self.expected)
            == (&other.matcher, &other.target, &other.expected)
    }
}

impl Assertion {
    pub fn from_step(step: &Step) -> Self {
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
        parts.into_iter().flatten().map(String::as_str).join(" ")
    }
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

    pub fn environment_and_project(&self) -> String {
        join_non_empty(&[&self.environment, &self.project], " ")
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// `last` is its record in the analysis before.
    pub fn from_test(test: &Test, last: Option<&Self>, places: &Places) -> Self {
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
                    step.is_passed_assertion() || (step.call == Call::Assertion && !run.succeeded())
                })
                .map(|(_, step)| Assertion::from_step(step))
                .collect(),
            steps_digest: steps_hash(latest),
            project: run.project.clone(),
            environment: run.environment.clone(),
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
            trace: failed_recording.map(|recording| latest.trace_path(recording)),
            screenshot: failed_recording.and_then(|recording| recording.screenshot.clone()),
        }
    }
}

fn weaknesses(execution: &Execution) -> Vec<Weakness> {
    let has = |wanted: &dyn Fn(&Step) -> bool| execution.steps().any(|(_, step)| wanted(step));
    let acts = has(&|step| step.operates() || step.call.navigates());
    // A wait that may time out is how a test asks whether something is there.
    let is_failed_assertion = |step: &Step| {
        matches!(step.call, Call::Assertion | Call::EmptyAssertion)
            && step.failure.is_some()
            && !step
                .matcher
                .as_ref()
                .is_some_and(|name| name.starts_with("waitFor"))
    };
    let found = [
        (Weakness::NoCheck, acts && !has(&Step::is_passed_assertion)),
        (Weakness::WeakCheck, execution.checks_prove_nothing()),
        (Weakness::SwallowedFailure, has(&is_failed_assertion)),
    ];
    found
        .into_iter()
        .filter(|(_, holds)| *holds && execution.passing_attempt().is_some())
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
        .all(|old| steps.iter().any(|step| Assertion::from_step(step) == *old));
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
        Call::Check => "Tick",
        Call::Uncheck => "Untick",
        Call::Select => "Select",
        Call::Upload => "Upload",
        Call::Drag => "Drag",
        Call::Dispatch => "Dispatch",
        Call::BlindClick => "BlindClick",
        Call::Hover => "Hover",
        Call::Focus => "Focus",
        Call::Request => "Request",
        Call::Assertion => "Check",
        Call::EmptyAssertion => "EmptyCheck",
        Call::Other => "Other",
    }
}

pub fn steps_hash(execution: &Execution) -> String {
    if let Some(claim) = &execution.test.claim {
        return hash(format!(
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
        hash(signatures.join("\n"))
    } else {
        String::new()
    }
}
