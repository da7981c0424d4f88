//! How a Playwright test ended, from its attempts. JSON and blob reports share this.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::parsed::AttachedTrace;
use crate::evidence::paths::trace_name;
use crate::evidence::run::{Attempt, Outcome, Project, Status, TestRun};
use crate::ingest::emulation::Emulation;
use crate::ingest::json::timestamp;
use crate::ingest::trace::clean_error;
use crate::lang::tr;
use crate::text::pattern;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RawAttempt {
    pub status: String,
    pub duration: f64,
    /// Text in a JSON report, milliseconds in a blob.
    pub start_time: Value,
    pub error: Option<RawError>,
    pub errors: Vec<RawError>,
    pub attachments: Vec<RawAttachment>,
    pub annotations: Vec<Annotation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RawError {
    message: Option<String>,
    value: Option<String>,
}

impl RawError {
    /// Without the source code that a reporter appends, in which a password may be written out.
    pub fn message(&self) -> String {
        pattern!(SOURCE, r"(?m)^(>? *\d+ \|| +at \S)");
        let text = clean_error(
            self.message
                .as_deref()
                .or(self.value.as_deref())
                .unwrap_or(&tr!("unknown error", "不明なエラー")),
        );
        SOURCE
            .split(&text)
            .next()
            .unwrap_or_default()
            .trim_end()
            .to_owned()
    }
}

impl From<String> for RawError {
    fn from(message: String) -> Self {
        Self {
            message: Some(message),
            value: None,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RawAttachment {
    name: String,
    path: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Annotation {
    #[serde(rename = "type")]
    kind: Value,
    description: Value,
}

/// Completes a test that has its name and place. `expected` is the status that counts as a pass.
pub fn judge(
    mut test: TestRun,
    expected: &str,
    annotations: &[Annotation],
    raw: Vec<RawAttempt>,
    traces: &mut Vec<AttachedTrace>,
) -> TestRun {
    pattern!(TAG, r"@\S+");
    let count = |wanted: &dyn Fn(&str) -> bool| {
        raw.iter().filter(|attempt| wanted(&attempt.status)).count()
    };
    let ended = count(&|status| !matches!(status, "skipped" | "interrupted" | ""));
    let as_expected = count(&|status| status == expected && status != "skipped");
    test.status = match (ended, as_expected) {
        (0, _) if expected == "skipped" => Status::Skipped,
        (0, _) => Status::NotRun,
        // Playwright takes a retry that skips itself for the result that was expected.
        (_, 0)
            if expected == "skipped" && raw.last().is_some_and(|last| last.status == "skipped") =>
        {
            Status::Flaky
        }
        (_, 0) => Status::Failed,
        _ if as_expected == ended => Status::Passed,
        _ => Status::Flaky,
    };
    test.expected_to_fail = expected == "failed";
    let mut notes = annotations
        .iter()
        .chain(raw.iter().flat_map(|attempt| &attempt.annotations));
    let skip = notes.find_map(|note| {
        Some((
            note.kind
                .as_str()
                .filter(|kind| matches!(*kind, "skip" | "fixme"))?,
            note.description.as_str(),
        ))
    });
    test.skip = skip
        .filter(|_| test.status == Status::Skipped)
        .map(|(kind, reason)| {
            reason.map_or_else(|| kind.to_owned(), |reason| format!("{kind}: {reason}"))
        });
    // Before 1.42 a tag was only ever a word of a title.
    let in_titles = test
        .titles
        .iter()
        .flat_map(|title| TAG.find_iter(title))
        .map(|tag| tag.as_str());
    let tags = test.tags.iter().map(String::as_str).chain(in_titles);
    let tags: std::collections::BTreeSet<_> = tags
        .map(|tag| format!("@{}", tag.trim_start_matches('@')))
        .collect();
    test.tags = tags.into_iter().collect();
    test.attempts = raw
        .into_iter()
        .map(|raw| attempt(raw, expected, traces))
        .collect();
    test
}

fn attempt(raw: RawAttempt, expected: &str, traces: &mut Vec<AttachedTrace>) -> Attempt {
    let path = raw
        .attachments
        .into_iter()
        .rfind(|file| file.name == "trace")
        .and_then(|file| file.path);
    let surprise = (raw.status == "passed" && expected == "failed")
        .then(|| "Expected to fail, but passed.".to_owned());
    let attempt = Attempt {
        outcome: match raw.status.as_str() {
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            "timedOut" => Outcome::Error,
            "interrupted" => Outcome::Interrupted,
            _ => Outcome::Skipped,
        },
        started_at: raw
            .start_time
            .as_f64()
            .map(|time| time as i64)
            .or_else(|| timestamp(raw.start_time.as_str()?)),
        duration_ms: raw.duration as u64,
        error: raw
            .error
            .as_ref()
            .or(raw.errors.first())
            .map(RawError::message)
            .or(surprise),
        trace: path.as_deref().map(trace_name),
    };
    traces.extend(path.map(|path| AttachedTrace {
        path,
        attempt: attempt.clone(),
        emulation: Emulation::default(),
    }));
    attempt
}

/// `--repeat-each` lists a test several times. It is one test, and passes only if it always does.
pub fn merge_repeats(all: Vec<TestRun>) -> Vec<TestRun> {
    by_id(all)
        .into_iter()
        .filter_map(|same| merged(same, TestRun::add_repeat))
        .collect()
}

/// So does `merge-reports`, for the setup tests of shards, for environments, and for a run of the failed tests.
pub fn merge_runs(all: Vec<TestRun>, projects: &[Project], has_repeats: bool) -> Vec<TestRun> {
    let mut groups = by_id(all).into_iter().flat_map(by_tags).collect_vec();
    for same in &mut groups {
        same.sort_by_key(|test| test.attempts.first().and_then(|attempt| attempt.started_at));
    }
    let ordinary = || groups.iter().filter(|same| !same[0].is_setup(projects));
    let is_a_rerun = !has_repeats
        && ordinary().any(|same| same.len() == 1 && same[0].status == Status::Passed)
        && ordinary().all(|same| same.len() == 1 || same[0].needs_a_rerun());
    let merge = |same: Vec<TestRun>| {
        let add = if is_a_rerun && same[0].needs_a_rerun() {
            TestRun::add_rerun
        } else {
            TestRun::add_repeat
        };
        merged(same, add)
    };
    groups.into_iter().filter_map(merge).collect()
}

/// In the order in which each was first listed.
fn by_id(all: Vec<TestRun>) -> Vec<Vec<TestRun>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for test in all {
        let at = *places.entry(test.id()).or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(test);
    }
    groups
}

/// A config's `tag` is on every test of its run.
fn by_tags(mut same: Vec<TestRun>) -> Vec<Vec<TestRun>> {
    let common = same[0]
        .tags
        .iter()
        .filter(|tag| same.iter().all(|test| test.has_tag(tag)))
        .cloned()
        .collect_vec();
    for test in &mut same {
        test.environment = test
            .tags
            .iter()
            .filter(|tag| !common.contains(tag))
            .join(" ");
    }
    by_id(same)
}

fn merged(same: Vec<TestRun>, add: fn(&mut TestRun, TestRun)) -> Option<TestRun> {
    same.into_iter().reduce(|mut first, next| {
        add(&mut first, next);
        first
    })
}
