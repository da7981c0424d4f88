//! An agent's result file, flat or nested, into a run. Agents write loosely, so types are not held against them.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::outcome;
use super::parsed::{Parsed, is_own_output};
use crate::config::{UniqueKeys, typed};
use crate::evidence::run::{AgentReport, Attempt, Claim, Outcome, Run, Status, TestRun};
use crate::ingest::json::{may_hold_an_object, parse_after_banner, timestamp};
use crate::ingest::trace::clean_error;
use crate::lang::tr;
use crate::text::{pattern, shorten};
use crate::words::{
    COUNT_UNIT, ERROR_STATUS, FAILED_STATUS, PASSED_STATUS, SECONDS, SKIPPED_STATUS,
};

/// A file with none of these is not a result file.
pub const KEYS: [&str; 6] = [
    "test_details",
    "playwright_agent_results",
    "tests_executed",
    "tests_generated",
    "tests_passed",
    "execution_id",
];

pub fn recognises(head: &str) -> bool {
    let has_key = |key| head.contains(&format!("\"{key}\""));
    may_hold_an_object(head) && !is_own_output(head) && KEYS.iter().any(has_key)
}

pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let UniqueKeys(top) = parse_after_banner(bytes).context(tr!(
        "it is not one whole JSON object",
        "完全な JSON オブジェクトではありません"
    ))?;
    ensure!(
        KEYS.iter()
            .chain(&["iteration", "status"])
            .any(|key| top.get(key).is_some()),
        tr!(
            "it is JSON, but neither a Playwright report nor an agent's result",
            "JSON ですが、Playwright のレポートでもエージェントの結果でもありません"
        )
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
        tr!(
            "its `test_details` is not a list",
            "`test_details` がリストではありません"
        )
    );

    let started_at = field(&top, "start_time", moment)?;
    let ended_at = field(&top, "end_time", moment)?;
    let mut tests = Vec::new();
    for (index, detail) in list(details).iter().enumerate() {
        let test = test(detail, index, started_at, &healer_details)
            .with_context(|| format!("`test_details[{index}]`"))?;
        tests.push(test);
    }
    let count = |key: &str| field(&top, key, count);
    let run = Run {
        partial: true,
        started_at,
        duration_ms: field(&top, "duration_seconds", milliseconds)?
            .or(ended_at
                .zip(started_at)
                .map(|(end, start)| end.abs_diff(start)))
            .unwrap_or_default(),
        tests: outcome::merge_repeats(tests),
        agent: Some(AgentReport {
            target_url: text(&top["target_url"]),
            browser: text(&top["browser"]),
            tests_executed: count("tests_executed")?,
            tests_passed: count("tests_passed")?,
            tests_failed: count("tests_failed")?,
            tests_generated: [&top["tests_generated"], &top["tests_generated_by_planner"]]
                .into_iter()
                .filter(|names| names.is_array())
                .flat_map(texts)
                .collect(),
            planner_suggestions: list(either("planner_suggestions")),
            generated_tests: list(either("generated_tests")),
            // It may be the list of them instead.
            healer_actions: count("healer_actions").unwrap_or_default(),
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
    ensure!(
        detail.is_object(),
        tr!("it is not an object", "オブジェクトではありません")
    );
    let name = label(&detail["name"])
        .or_else(|| label(&detail["description"]))
        .unwrap_or_else(|| format!("test {}", index + 1));
    let (status, outcome) = match text(&detail["status"])
        .map(|status| typed::keyword(&status))
        .as_deref()
    {
        Some(word) if PASSED_STATUS.has_word(word) => (Status::Passed, Outcome::Passed),
        Some(word) if FAILED_STATUS.has_word(word) => (Status::Failed, Outcome::Failed),
        Some(word) if ERROR_STATUS.has_word(word) => (Status::Failed, Outcome::Error),
        Some(word) if SKIPPED_STATUS.has_word(word) => (Status::Skipped, Outcome::Skipped),
        None => (Status::NotRun, Outcome::Skipped),
        Some(other) => bail!(tr!(
            "its status is `{other}`; write passed, failed or error",
            "status が `{other}` です。passed、failed、error のいずれかにしてください"
        )),
    };
    let says_healed = text(&detail["healed"]).and_then(|flag| typed::flag(&flag)) == Some(true);
    let is_own = |fix: &Value| label(&fix["test"]).as_ref() == Some(&name);
    Ok(TestRun {
        status,
        attempts: vec![Attempt {
            outcome,
            started_at,
            duration_ms: field(detail, "duration_seconds", milliseconds)?.unwrap_or_default(),
            error: text(&detail["error_message"]).map(|message| clean_error(&message)),
            trace: None,
        }],
        claim: Some(Claim {
            description: text(&detail["description"]),
            inputs: texts(&detail["inputs"]),
            expected_result: text(&detail["expected_result"]),
            actual_result: text(&detail["actual_result"]),
            healed: says_healed || healer_details.iter().any(is_own),
            visited_urls: list(&detail["visited_urls"])
                .iter()
                .filter_map(label)
                .collect(),
            feature: label(&detail["feature"]),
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

/// Text that is compared with the config's or a report's.
fn label(value: &Value) -> Option<String> {
    text(value).map(|text| typed::composed(&text).into_owned())
}

/// A number or a time. One without a digit, such as `n/a`, is missing; any other has to be readable.
fn field<T>(object: &Value, key: &str, read: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let given = text(&object[key]).filter(|text| text.contains(char::is_numeric));
    let read = |text: String| {
        read(&text).map_err(|form| {
            anyhow!(tr!(
                "its `{key}` is `{}`; write {form}",
                "`{key}` が `{}` です。{form}にしてください",
                shorten(&text, 40)
            ))
        })
    };
    given.map(read).transpose()
}

fn count(text: &str) -> Result<u64, String> {
    let count = typed::number(text, &Vec::from_iter(COUNT_UNIT.list()))
        .and_then(|count| count.to_string().parse().ok());
    count.ok_or(tr!("a whole number, such as 12", "12 のような整数"))
}

fn milliseconds(seconds: &str) -> Result<u64, String> {
    let seconds = typed::number(seconds, &Vec::from_iter(SECONDS.list()));
    Ok((seconds.ok_or(tr!("seconds, such as 1.5", "1.5 のような秒数"))? * 1000.0) as u64)
}

/// A date that starts with its year, or a Unix time in seconds or milliseconds.
fn moment(text: &str) -> Result<i64, String> {
    pattern!(SLASHES, r"^(\d{4})/(\d\d?)/(\d\d?)");
    let text = typed::keyword(text);
    let moment = match typed::number(&text, &[]) {
        Some(seconds @ 1e9..1e10) => Some((seconds * 1000.0) as i64),
        Some(milliseconds @ 1e12..1e13) => Some(milliseconds as i64),
        _ => timestamp(&SLASHES.replace(&text, |date: &regex::Captures| {
            format!("{}-{:0>2}-{:0>2}", &date[1], &date[2], &date[3])
        })),
    };
    moment.ok_or(tr!(
        "a time such as 2026-01-31T09:00:00Z",
        "2026-01-31T09:00:00Z のような日時"
    ))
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
