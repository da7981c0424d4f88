//! JUnit XML into a run. It gives their outcomes to traces that have no runner's record.

use anyhow::{Context, Result, ensure};
use quick_xml::events::Event;
use serde::Deserialize;

use super::outcome::{self, RawError};
use super::parsed::{AttachedTrace, Parsed, is_own_output};
use crate::evidence::paths::trace_name;
use crate::evidence::run::{Attempt, Outcome, Run, Status, TestRun};
use crate::ingest::emulation::Emulation;
use crate::ingest::json::timestamp;
use crate::lang::tr;
use crate::text::{decode, pattern};

const MAX_DEPTH: usize = 128;
pattern!(SPEC_FILE, r"\.[cm]?[jt]sx?$");

/// A `testsuites` or a `testsuite` element.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@hostname")]
    hostname: String,
    #[serde(rename = "@timestamp")]
    timestamp: String,
    #[serde(rename = "@time")]
    time: String,
    testsuite: Vec<Suite>,
    testcase: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Case {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@classname")]
    classname: String,
    #[serde(rename = "@time")]
    time: String,
    failure: Vec<Reason>,
    error: Vec<Reason>,
    skipped: Vec<Reason>,
    flaky_failure: Vec<Reason>,
    flaky_error: Vec<Reason>,
    rerun_failure: Vec<Reason>,
    rerun_error: Vec<Reason>,
    properties: Properties,
    #[serde(rename = "system-out")]
    output: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reason {
    #[serde(rename = "@message")]
    message: String,
    #[serde(rename = "@type")]
    kind: String,
    #[serde(rename = "$text")]
    text: String,
    /// That of a retry.
    #[serde(rename = "system-out")]
    output: Vec<String>,
}

/// Playwright lists a test's annotations here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    property: Vec<Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Property {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@value")]
    value: String,
}

impl Reason {
    fn message(&self) -> String {
        RawError::from(
            if self.message.is_empty() {
                &self.text
            } else {
                &self.message
            }
            .clone(),
        )
        .message()
    }
}

/// The deserializer recurses for each level, and has no limit of its own.
fn check_depth(xml: &str) -> Result<()> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0);
    loop {
        match reader.read_event()? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return Ok(()),
            _ => {}
        }
        ensure!(
            depth <= MAX_DEPTH,
            tr!(
                "it is nested deeper than the limit of {MAX_DEPTH} levels",
                "入れ子が上限の {MAX_DEPTH} 段を超えています"
            )
        );
    }
}

pub fn recognises(head: &str) -> bool {
    pattern!(JUNIT, r"^\s*(<[?!][^>]*>\s*)*<testsuites?\b");
    JUNIT.is_match(head) && !is_own_output(head)
}

pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let xml = decode(bytes)?;
    let root: Suite = check_depth(&xml)
        .and_then(|()| Ok(quick_xml::de::from_str(&xml)?))
        .context(tr!(
            "it is not a whole JUnit XML file",
            "完全な JUnit XML ファイルではありません"
        ))?;
    let (mut parsed, mut tests) = (Parsed::default(), Vec::new());
    let mut pending = vec![&root];
    while let Some(suite) = pending.pop() {
        let started_at = timestamp(&suite.timestamp);
        parsed.run.started_at = [parsed.run.started_at, started_at]
            .into_iter()
            .flatten()
            .min();
        tests.extend(
            suite
                .testcase
                .iter()
                .map(|case| test(suite, case, &mut parsed.traces)),
        );
        pending.extend(suite.testsuite.iter().rev());
    }
    // The order in which the tests ran is kept: it may be all that pairs them with their traces.
    let tests = outcome::merge_repeats(tests);
    let duration_ms = tests
        .iter()
        .flat_map(|test| &test.attempts)
        .map(|attempt| attempt.duration_ms)
        .fold(0, u64::saturating_add);
    parsed.run = Run {
        // The tests' own times leave out set-up, and skipped tests that had begun.
        duration_ms: duration_ms.max(milliseconds(&root.time)),
        tests,
        ..parsed.run
    };
    Ok(parsed)
}

fn milliseconds(seconds: &str) -> u64 {
    (seconds.parse::<f64>().unwrap_or_default() * 1000.0) as u64
}

fn test<'c>(suite: &Suite, case: &'c Case, traces: &mut Vec<AttachedTrace>) -> TestRun {
    pattern!(TRACE, r"\[\[ATTACHMENT\|([^\]]+\.zip)\]\]");
    let skip = case.skipped.first();
    let is_playwrights = SPEC_FILE.is_match(&case.classname);
    let marked = |kinds: &[&str]| {
        case.properties
            .property
            .iter()
            .find(|mark| is_playwrights && kinds.contains(&&*mark.name))
    };
    let skip_mark = marked(&["skip", "fixme"]);
    let expected_to_fail = skip.is_some_and(|reason| reason.kind == "pytest.xfail")
        || skip.is_none() && marked(&["fail"]).is_some();
    let (status, outcome, reason) = match (case.failure.first(), case.error.first()) {
        (Some(reason), _) => (Status::Failed, Outcome::Failed, Some(reason)),
        (_, Some(reason)) => (Status::Failed, Outcome::Error, Some(reason)),
        _ if expected_to_fail => (Status::Passed, Outcome::Failed, skip),
        // Playwright says "skipped" also of a test that it never got to.
        _ if skip.is_some() && is_playwrights && skip_mark.is_none() => {
            (Status::NotRun, Outcome::Skipped, None)
        }
        _ if skip.is_some() => (Status::Skipped, Outcome::Skipped, None),
        _ if case.flaky_failure.is_empty() && case.flaky_error.is_empty() => {
            (Status::Passed, Outcome::Passed, None)
        }
        _ => (Status::Flaky, Outcome::Passed, None),
    };
    let mut test = TestRun {
        status,
        expected_to_fail,
        skip: skip.filter(|_| status == Status::Skipped).map(|reason| {
            skip_mark
                .map_or_else(
                    || format!("skip: {}", reason.message()),
                    |mark| format!("{}: {}", mark.name, mark.value),
                )
                .trim_end_matches([':', ' '])
                .to_owned()
        }),
        ..named(suite, case)
    };
    let last = Attempt {
        outcome,
        duration_ms: milliseconds(&case.time),
        error: reason.map(Reason::message),
        trace: status.ran().then(|| {
            format!(
                "{} {}",
                test.file,
                without_parameters(&test.titles.join(" "))
            )
        }),
        started_at: None,
    };
    // Playwright's own reporter lists the trace of each attempt, and nothing else of its retries.
    let retries = |failures: &'c [Reason], errors: &'c [Reason]| {
        failures
            .iter()
            .chain(errors)
            .flat_map(|retry| &retry.output)
    };
    let outputs = retries(&case.flaky_failure, &case.flaky_error)
        .chain(&case.output)
        .chain(retries(&case.rerun_failure, &case.rerun_error));
    let paths: Vec<_> = outputs
        .flat_map(|text| TRACE.captures_iter(text))
        .map(|found| found[1].to_owned())
        .collect();
    for (index, path) in paths.iter().enumerate() {
        let outcome = if index + 1 == paths.len() {
            outcome
        } else {
            Outcome::Failed
        };
        let attempt = Attempt {
            outcome,
            trace: Some(trace_name(path)),
            ..last.clone()
        };
        traces.push(AttachedTrace {
            path: path.clone(),
            attempt: attempt.clone(),
            emulation: Emulation::default(),
        });
        test.attempts.push(attempt);
    }
    if paths.is_empty() {
        test.attempts.push(last);
    } else if status == Status::Passed && paths.iter().any(|path| path.contains("-retry")) {
        test.status = Status::Flaky;
    }
    test
}

fn named(suite: &Suite, case: &Case) -> TestRun {
    pattern!(PYTEST_CLASS, r"^(.+?)((\.[A-Z]\w*)*)$");
    let mut test = TestRun {
        file: case.classname.replace('\\', "/"),
        titles: vec![case.name.clone()],
        ..TestRun::default()
    };
    if SPEC_FILE.is_match(&case.classname) {
        // Playwright's reporter puts the project in `hostname`, and may repeat it before the name.
        let name = case
            .name
            .strip_prefix(&format!("[{}] ", suite.hostname))
            .unwrap_or(&case.name);
        test.project.clone_from(&suite.hostname);
        test.titles = name.split(" › ").map(str::to_owned).collect();
    } else if let Some(parts) = PYTEST_CLASS
        .captures(&case.classname)
        .filter(|_| suite.name == "pytest")
    {
        test.file = format!("{}.py", parts[1].replace('.', "/"));
        test.titles
            .splice(..0, parts[2].split('.').skip(1).map(str::to_owned));
    }
    test
}

/// JUnit 5 may name a test for its method and that method's parameters: `signsIn(Page)`.
fn without_parameters(name: &str) -> &str {
    pattern!(METHOD, r"^(\w+)[({][\w, ]*[)}]$");
    METHOD
        .captures(name)
        .map_or(name, |parts| parts.extract::<1>().1[0])
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixture, mutated_bytes};

    #[test]
    fn damaged_xml_never_panics() {
        let xml = fixture("lab/recorded/pytest/junit.xml");
        check(500, mutated_bytes(xml), |xml| {
            drop(super::parse(&xml.bytes));
        });
    }
}
