//! An agent's result file, flat or nested, into a run. Agents write loosely, so types are not held against them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::json::{parse_after_banner, timestamp};
use super::trace::clean_error;
use super::{Parsed, outcome};
use crate::evidence::run::{AgentWord, Attempt, Claim, Outcome, Run, Status, TestRun};

/// A file with none of these is not a result file.
pub const KEYS: [&str; 6] = [
    "test_details",
    "playwright_agent_results",
    "tests_executed",
    "tests_generated",
    "tests_passed",
    "execution_id",
];

pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let top: Value = parse_after_banner(bytes).context("it is not whole JSON")?;
    ensure!(
        KEYS.iter()
            .chain(&["iteration", "status"])
            .any(|key| top.get(key).is_some()),
        "it is JSON, but neither a Playwright report nor an agent's result"
    );
    let nested = &top["playwright_agent_results"];
    let either = |key: &str| {
        if nested[key].is_null() {
            &top[key]
        } else {
            &nested[key]
        }
    };
    let healer = [
        either("healer_details"),
        &nested["healer_actions"],
        &top["healer_actions"],
    ];
    let healer_details = healer
        .into_iter()
        .find_map(Value::as_array)
        .cloned()
        .unwrap_or_default();
    let details = either("test_details");
    ensure!(
        details.is_array() || details.is_null(),
        "its `test_details` is not a list"
    );

    let started_at = text(&top["start_time"]).as_deref().and_then(timestamp);
    let ended_at = text(&top["end_time"]).as_deref().and_then(timestamp);
    let mut tests = BTreeMap::new();
    let mut order = Vec::new();
    for (index, detail) in list(details).iter().enumerate() {
        let test = test(detail, index, started_at, &healer_details)
            .with_context(|| format!("`test_details[{index}]`"))?;
        order.push(test.id());
        outcome::add(&mut tests, test);
    }
    let count = |key: &str| number(&top[key]).map(|count| count as u64);
    let run = Run {
        partial: true,
        started_at,
        duration_ms: milliseconds(&top["duration_seconds"])
            .or(ended_at
                .zip(started_at)
                .map(|(end, start)| end.abs_diff(start)))
            .unwrap_or_default(),
        tests: order.iter().filter_map(|id| tests.remove(id)).collect(),
        agent: Some(AgentWord {
            target_url: text(&top["target_url"]),
            browser: text(&top["browser"]),
            tests_executed: count("tests_executed"),
            tests_passed: count("tests_passed"),
            tests_failed: count("tests_failed"),
            tests_generated: [&top["tests_generated"], &top["tests_generated_by_planner"]]
                .into_iter()
                .filter(|names| names.is_array())
                .flat_map(texts)
                .collect(),
            planner_suggestions: list(either("planner_suggestions")),
            generated_tests: list(either("generated_tests")),
            healer_actions: count("healer_actions"),
            healer_details,
        }),
        ..Run::default()
    };
    Ok(Parsed {
        run,
        traces: Vec::new(),
    })
}

fn test(
    detail: &Value,
    index: usize,
    started_at: Option<i64>,
    healer_details: &[Value],
) -> Result<TestRun> {
    ensure!(detail.is_object(), "it is not an object");
    let name = text(&detail["name"])
        .or_else(|| text(&detail["description"]))
        .unwrap_or_else(|| format!("test {}", index + 1));
    let (status, outcome) = match text(&detail["status"])
        .map(|status| status.trim().to_lowercase())
        .as_deref()
    {
        Some("passed" | "pass" | "success" | "成功") => (Status::Passed, Outcome::Passed),
        Some("failed" | "fail" | "failure" | "失敗") => (Status::Failed, Outcome::Failed),
        Some("error" | "エラー") => (Status::Failed, Outcome::Error),
        Some("skipped" | "skip" | "スキップ") => (Status::Skipped, Outcome::Skipped),
        None => (Status::NotRun, Outcome::Skipped),
        Some(other) => bail!("its status is `{other}`; write passed, failed or error"),
    };
    let says_healed = text(&detail["healed"])
        .is_some_and(|flag| matches!(flag.to_lowercase().as_str(), "true" | "yes" | "1"));
    Ok(TestRun {
        status,
        attempts: vec![Attempt {
            outcome,
            started_at,
            duration_ms: milliseconds(&detail["duration_seconds"]).unwrap_or_default(),
            error: text(&detail["error_message"]).map(|message| clean_error(&message)),
            trace: None,
        }],
        claim: Some(Claim {
            description: text(&detail["description"]),
            inputs: texts(&detail["inputs"]),
            expected_result: text(&detail["expected_result"]),
            actual_result: text(&detail["actual_result"]),
            healed: says_healed || healer_details.iter().any(|fix| fix["test"] == name),
            visited_urls: texts(&detail["visited_urls"]),
            feature: text(&detail["feature"]),
        }),
        titles: vec![name],
        ..TestRun::default()
    })
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        other => Some(other.to_string()),
    }
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
}

fn milliseconds(seconds: &Value) -> Option<u64> {
    number(seconds).map(|seconds| (seconds * 1000.0) as u64)
}

fn list(value: &Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.clone(),
        Value::Object(fields) => fields.values().cloned().collect(),
        single => vec![single.clone()],
    }
}

fn texts(value: &Value) -> Vec<String> {
    list(value)
        .iter()
        .map(|item| text(item).unwrap_or_default())
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixture, mutated_document};

    #[test]
    fn a_damaged_result_file_never_panics() {
        let result = fixture("inputs/result-flat.json");
        check(500, mutated_document(result), |result| {
            drop(super::parse(&result.bytes));
        });
    }
}
