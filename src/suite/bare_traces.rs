//! Tests that only their traces tell of.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::execution::Execution;
use crate::evidence::mask::marks::MARK;
use crate::evidence::recording::Recording;
use crate::evidence::run::{Attempt, Outcome, Status, TestRun};
use crate::text::pattern;

pattern!(RETRY, r"(-retry\d+)?(-repeat\d+)?$");

/// The test that a trace says it belongs to.
pub fn title_of(recording: &Recording) -> TestRun {
    pattern!(TITLE, r"(?s)^(.+?):(\d+) › (.+?)( \(retry #\d+\))?$");
    pattern!(UNSAFE, r"[\x00-\x2c\x2e\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+");
    let folder = RETRY.replace(&recording.name, "");
    let Some(parts) = recording
        .title
        .as_deref()
        .and_then(|title| TITLE.captures(title))
    else {
        return TestRun {
            titles: vec![folder.into_owned()],
            ..TestRun::default()
        };
    };
    // Only the folder tells the project: its name is the end of the title, then the project's.
    // A secret was masked in both after the folder was named.
    let [title, folder] = [&parts[3], &*folder].map(|text| MARK.replace_all(text, "secret"));
    let in_folder: Vec<char> = UNSAFE
        .replace_all(&title.replace(" › ", " "), "-")
        .chars()
        .collect();
    let ending = String::from_iter(&in_folder[in_folder.len().saturating_sub(12)..]);
    let project = folder
        .rsplit_once(&format!("{ending}-"))
        .filter(|_| !folder.ends_with(&ending))
        .map(|(_, project)| project);
    TestRun {
        project: project.unwrap_or_default().to_owned(),
        file: parts[1].replace('\\', "/"),
        line: parts[2].parse().ok(),
        titles: parts[3].split(" › ").map(str::to_owned).collect(),
        ..TestRun::default()
    }
}

/// Makes tests of traces that no report names. A test's retries are its attempts, and each repeat or other run is a run of its own.
pub fn as_tests(
    iteration: u32,
    recordings: Vec<&Recording>,
) -> impl Iterator<Item = Execution<'_>> {
    let mut runs: BTreeMap<_, Vec<(TestRun, Vec<&Recording>)>> = BTreeMap::new();
    for recording in recordings {
        let test = title_of(recording);
        let repeat = RETRY
            .captures(&recording.name)
            .and_then(|ending| ending.get(2))
            .map(|ending| ending.as_str());
        let same = runs
            .entry((test.id(), &recording.label, repeat))
            .or_default();
        match same.last_mut() {
            Some((_, attempts)) if !recording.from_runner || recording.name.contains("-retry") => {
                attempts.push(recording)
            }
            _ => same.push((test, vec![recording])),
        }
    }
    runs.into_values()
        .flatten()
        .map(move |(mut test, recordings)| {
            let attempt = |recording: &&Recording| Attempt {
                outcome: match recording.error {
                    _ if recording.skipped => Outcome::Skipped,
                    Some(_) => Outcome::Failed,
                    None => Outcome::Passed,
                },
                started_at: recording.started_at,
                duration_ms: recording.duration_ms,
                error: recording.error.clone(),
                trace: Some(recording.name.clone()),
            };
            test.attempts = recordings.iter().map(attempt).collect();
            test.tags = test
                .titles
                .iter()
                .flat_map(|title| title.split_whitespace())
                .filter(|word| word.starts_with('@'))
                .map(str::to_owned)
                .collect();
            test.status = match test.attempts.last().map(|attempt| attempt.outcome) {
                Some(Outcome::Passed)
                    if recordings
                        .iter()
                        .any(|recording| recording.name.contains("-retry")) =>
                {
                    Status::Flaky
                }
                Some(Outcome::Passed) => Status::Passed,
                Some(Outcome::Failed) => Status::Failed,
                _ if test
                    .attempts
                    .iter()
                    .any(|attempt| attempt.outcome == Outcome::Failed) =>
                {
                    Status::Flaky
                }
                _ => Status::Skipped,
            };
            Execution {
                iteration,
                run: None,
                position: 0,
                started_at: recordings
                    .iter()
                    .filter_map(|recording| recording.started_at)
                    .max(),
                // A library's or an MCP server's trace says nothing of the rest of the suite.
                partial: recordings
                    .iter()
                    .any(|recording| recording.partial || !recording.from_runner),
                recordings: recordings
                    .into_iter()
                    .map(|recording| vec![recording])
                    .collect(),
                test: Cow::Owned(test),
                claim: None,
            }
        })
}
