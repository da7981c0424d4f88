//! A fault's key, which holds for as long as its test takes the same steps on whatever data.

use itertools::Itertools;

use super::forecast::Forecast;
use super::ways::Way;
use crate::evidence::ids::TestId;
use crate::evidence::recording::{Call, Fact, Recording, Step};
use crate::judge::volatile::lasting_parts;
use crate::playwright::expected::any_record;
use crate::text::{fingerprint, hash, pattern};

/// How many of the texts that were typed last are looked for in a step.
const RECENT_TEXTS: usize = 20;

pub struct Identity {
    /// The same for tests that take the same steps.
    pub digest: u64,
    of_test: String,
    /// Each step's number, with the tries of a retried step counted as one.
    numbers: Vec<usize>,
}

impl Identity {
    pub fn new(test: &TestId, recording: &Recording) -> Self {
        let (mut typed, mut signatures, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for step in &recording.steps {
            let own = signature(step, &typed);
            if signatures.last() != Some(&own) {
                signatures.push(own);
            }
            numbers.push(signatures.len());
            let text = step.value.as_deref().filter(|text| text.len() > 2);
            typed.extend(text.filter(|_| step.call.is_typing()));
        }
        Self {
            digest: fingerprint(&signatures),
            of_test: hash(format!(
                "{test}\n{}{}",
                signatures.join("\n"),
                code_of(recording)
            )),
            numbers,
        }
    }

    /// The app may change so that the test's checks pass before its actions, and then the trace expects no failure.
    pub fn key(&self, way: &Way, is_of_a_page: bool, forecast: &Forecast) -> String {
        let numbers = way
            .steps
            .iter()
            .map(|&step| self.numbers[step])
            .dedup()
            .join(" ");
        let readout = way.readout.map_or("", |(_, readout)| &readout.key);
        let silence = if forecast.is_silent() { " silent" } else { "" };
        hash(format!(
            "{} {} {is_of_a_page} {numbers}{readout}{silence}",
            self.of_test, way.kind
        ))
    }
}

/// A trace does not tell a number that the code expects from one of this run's data. Without the code, any may be the first.
fn code_of(recording: &Recording) -> String {
    let is_exact = |step: &&Step| {
        let counts = step
            .matcher
            .as_ref()
            .is_some_and(|name| name.ends_with("Count"));
        let is_a_pattern = step
            .value
            .as_ref()
            .is_some_and(|value| value.starts_with('/'));
        step.call == Call::Assertion && (counts || is_a_pattern) && recording.has(Fact::Sights)
    };
    let expected = || {
        recording
            .steps
            .iter()
            .filter(is_exact)
            .flat_map(|step| &step.value)
            .join(" ")
    };
    recording.code_digest.clone().unwrap_or_else(expected)
}

/// What the test's code says at a step, without the data of this run.
fn signature(step: &Step, typed: &[&str]) -> String {
    pattern!(NUMBERED, r"[A-Za-z]*[0-9][A-Za-z0-9]*");
    let value = match (step.call, step.value.as_deref()) {
        (Call::Goto, Some(url)) => url::Url::parse(url)
            .map(|url| any_record(url.path()).join("/"))
            .ok(),
        (Call::Assertion | Call::Press, value)
            if step.matcher.as_deref() != Some("toHaveURL")
                || value.is_some_and(|value| value.starts_with('/')) =>
        {
            value.map(str::to_owned)
        }
        _ => None,
    };
    let said = [&step.matcher, &step.target, &value]
        .into_iter()
        .flatten()
        .join(" ");
    let recent = typed.iter().rev().take(RECENT_TEXTS);
    let said = recent.fold(said, |said, text| said.replace(text, ""));
    let said = lasting_parts(&said).concat();
    format!("{} {}", step.call, NUMBERED.replace_all(&said, ""))
}
