//! What ran in one iteration, in the nested form of an agent's result.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::context::Context;
use super::output::{
    AgentResults, Assertion, Coverage, ExecutionRecord, TestCounts, TestDetail, Verdict,
};
use super::procedure::Procedure;
use super::records::{self, date, seconds};
use crate::evidence::recording::Call;
use crate::evidence::run::{AgentReport, Status};
use crate::judge::request::sign_in;
use crate::store::FORMAT_VERSION;
use crate::suite::Test;
use crate::suite::execution::Execution;
use crate::text::hash;

/// The record, and the counts of the tests that it lists.
pub fn record(context: &Context, coverage: &Coverage) -> (ExecutionRecord, TestCounts) {
    let iteration = context.iteration;
    let executions = context
        .suite
        .tests
        .iter()
        .filter_map(|test| Some((test, test.in_iteration(iteration.number)?)));
    let mut executions: Vec<_> = executions
        .filter(|(_, execution)| !execution.is_probe())
        .collect();
    executions.sort_by_key(|(_, execution)| {
        (
            &execution.test.file,
            execution.test.line,
            execution.position,
        )
    });
    let counts = TestCounts::from_statuses(
        executions
            .iter()
            .map(|(_, execution)| execution.test.status),
    );
    let healings: BTreeMap<_, _> = coverage
        .test_records
        .iter()
        .filter_map(|test| Some((&test.id, test.healed.as_ref()?)))
        .collect();
    let mut details: Vec<_> = executions
        .iter()
        .map(|(test, execution)| detail(test, execution, healings.contains_key(&test.id)))
        .collect();
    let accounts = saved_accounts(context);
    for TestDetail { procedure, .. } in &mut details {
        let file = procedure.storage_state.as_deref();
        procedure.account = file.and_then(|file| Some((*accounts.get(file)?).to_owned()));
    }
    let reports: Vec<&AgentReport> = iteration
        .runs
        .iter()
        .filter_map(|run| run.agent.as_ref())
        .collect();
    let said = |list: fn(&AgentReport) -> &Vec<Value>| {
        reports
            .iter()
            .flat_map(|report| list(report))
            .cloned()
            .collect::<Vec<_>>()
    };

    // Without an agent's report, what a planned iteration added was generated.
    let earlier = context.earlier.iter().flat_map(|own| &own.test_records);
    let known: BTreeSet<_> = earlier.map(|record| &record.id).collect();
    let is_new = |(test, _): &&(&Test, &Execution)| {
        let is_first = !known.contains(&test.id) && test.history.len() == 1;
        is_first && iteration.plan.is_some() && reports.is_empty()
    };
    let new = || executions.iter().filter(is_new).map(|(_, run)| run);
    let new_files =
        BTreeSet::from_iter(new().map(|run| run.path()).filter(|path| !path.is_empty()));
    let mut generated_tests = said(|report| &report.generated_tests);
    generated_tests.extend(new_files.into_iter().map(Value::from));
    let reported_titles = reports.iter().flat_map(|own| own.tests_generated.clone());
    let generated_titles = reported_titles
        .chain(new().map(|run| run.test.title()))
        .collect();
    let timed_runs = iteration
        .runs
        .iter()
        .map(|run| (run.started_at, run.duration_ms));
    let timed_traces = iteration
        .recordings
        .iter()
        .map(|own| (own.started_at, own.duration_ms));
    let spans: Vec<_> = timed_runs.chain(timed_traces).collect();
    let start = spans.iter().filter_map(|(start, _)| *start).min();
    let end_of =
        |&(start, length): &(Option<i64>, u64)| Some(start?.saturating_add_unsigned(length));
    let end = spans.iter().filter_map(end_of).max();
    let longest = spans.iter().map(|(_, length)| *length).fold(0, u64::max);
    let duration_ms = start
        .zip(end)
        .map_or(longest, |(start, end)| end.abs_diff(start));
    let id = hash(format!("{start:?} {}", counts.total));
    let record = ExecutionRecord {
        format_version: FORMAT_VERSION,
        execution_id: format!(
            "iteration-{}-{}",
            iteration.number,
            &id[..8]
        ),
        iteration: iteration.number,
        target_url: coverage.target_url.clone(),
        browser: coverage.browser.clone(),
        start_time: start.and_then(date),
        end_time: end.and_then(date),
        duration_seconds: seconds(duration_ms),
        status: if counts.failed == 0 && coverage.evidence.is_sound() {
            "success"
        } else {
            "failure"
        }
        .into(),
        tests_generated_by_planner: generated_titles,
        tests_executed: counts.ran(),
        tests_passed: counts.passed + counts.flaky,
        tests_failed: counts.failed,
        healer_actions: details.iter().filter(|detail| detail.healed).count(),
        playwright_agent_results: AgentResults {
            planner_suggestions: said(|report| &report.planner_suggestions),
            generated_tests,
            healer_details: said(|report| &report.healer_details).into_iter().chain(healings.iter().map(|(test, healing)| serde_json::json!({ "test": test, "before": healing.before, "after": healing.after }))).collect(),
            test_details: details,
        },
    };
    (record, counts)
}

/// For each login file, the account with which its setup test signed in.
fn saved_accounts<'c>(context: &'c Context) -> BTreeMap<&'c str, &'c str> {
    let recordings = context.board.current_recordings(context.suite);
    let saved = recordings.filter_map(|recorded| {
        let file = recorded.execution.saved_login()?.storage_state.as_deref()?;
        Some((file, sign_in::account(recorded.recording)?))
    });
    saved.collect()
}

fn detail(test: &Test, execution: &Execution, is_healed: bool) -> TestDetail {
    let run = &execution.test;
    let failure = records::failures(execution).pop();
    let claim = execution.claim.cloned().unwrap_or_default();
    let entered = execution.steps().filter(|(_, step)| {
        matches!(
            step.call,
            Call::Fill | Call::Type | Call::Select | Call::Upload
        )
    });
    let checks = || {
        execution
            .steps()
            .map(|(_, step)| step)
            .filter(|step| step.call == Call::Assertion)
    };
    let telling_check = checks()
        .find(|step| step.failure.is_some() && run.status == Status::Failed)
        .or_else(|| checks().last());
    let mut visited: Vec<_> = execution
        .deciding_recordings()
        .iter()
        .flat_map(|recording| recording.pages())
        .filter(|view| view.host_url.is_none() && view.url != "about:blank")
        .map(|view| view.url.clone())
        .collect();
    visited.dedup();
    let is_measured = execution.is_traced();
    TestDetail {
        name: run.title(),
        id: test.id.clone(),
        description: claim.description,
        status: match run.status {
            Status::Passed | Status::Flaky => Verdict::Passed,
            Status::Failed if failure.as_ref().is_some_and(|failure| failure.is_error) => {
                Verdict::Error
            }
            Status::Failed => Verdict::Failed,
            Status::Skipped | Status::NotRun => Verdict::Skipped,
        },
        duration_seconds: seconds(execution.duration_ms()),
        inputs: if is_measured {
            entered.filter_map(|(_, step)| step.value.clone()).collect()
        } else {
            claim.inputs
        },
        expected_result: claim
            .expected_result
            .or_else(|| telling_check.map(|step| Assertion::from_step(step).describe())),
        actual_result: claim.actual_result,
        error_message: failure
            .map(|failure| failure.message)
            .filter(|message| !message.is_empty()),
        healed: claim.healed || is_healed,
        flaky: run.status == Status::Flaky,
        expected_to_fail: run.expected_to_fail,
        not_run: run.status == Status::NotRun,
        skip: run.skip.clone(),
        visited_urls: if is_measured {
            visited
        } else {
            claim.visited_urls
        },
        feature: claim.feature,
        procedure: Procedure::from_execution(execution, execution.started_at.and_then(date)),
    }
}
