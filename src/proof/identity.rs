//! A fault's key, which holds for as long as its test takes the same steps on whatever data.

use itertools::Itertools;

use crate::config::FaultKind;
use crate::evidence::ids::TestId;
use crate::evidence::recording::{Call, Recording, Step};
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
            of_test: hash(format!("{test}\n{}", signatures.join("\n"))),
            numbers,
        }
    }

    pub fn key(&self, kind: FaultKind, steps: &[usize], is_of_a_page: bool) -> String {
        let numbers = steps
            .iter()
            .map(|&step| self.numbers[step])
            .dedup()
            .join(" ");
        hash(format!("{} {kind} {is_of_a_page} {numbers}", self.of_test))
    }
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
