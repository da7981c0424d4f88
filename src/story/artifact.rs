//! The summary artifact, for a program that called `plan --story`. Its keys and fixed values are that caller's contract.

use serde::Serialize;
use serde_json::{Value, json};

use super::entry::{Entry, Layer};
use super::issue::Issue;
use super::plan::Plan;
use super::replan::{Action, Operation};
use crate::risk::Level;

const PRODUCER: &str = "ln-523";

#[derive(Serialize)]
pub struct Artifact {
    schema_version: &'static str,
    summary_kind: &'static str,
    run_id: String,
    identifier: String,
    producer_skill: &'static str,
    pub produced_at: String,
    payload: Payload,
}

#[derive(Default, Serialize)]
pub struct Payload {
    worker: &'static str,
    status: &'static str,
    warnings: Vec<String>,
    test_task_id: Option<String>,
    test_task_url: Option<String>,
    coverage_summary: String,
    planned_scenarios: Vec<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    metadata: Value,
}

impl Artifact {
    pub fn new(run_id: Option<&str>, story: &str, payload: Payload) -> Self {
        Self {
            schema_version: "1.0.0",
            summary_kind: "test-planning-worker",
            run_id: run_id.map_or_else(|| format!("othello-{story}"), str::to_owned),
            identifier: story.to_owned(),
            producer_skill: PRODUCER,
            produced_at: String::new(),
            payload: Payload {
                worker: PRODUCER,
                ..payload
            },
        }
    }
}

impl Payload {
    /// `task` is the test task that now holds the plan, if the tracker has one.
    pub fn new(
        plan: &Plan,
        operations: &[Operation],
        task: Option<&Issue>,
        is_applied: bool,
    ) -> Self {
        let is_held_up = operations
            .iter()
            .all(|operation| operation.action == Action::Keep)
            && plan.tests().any(Entry::is_to_write)
            && task.is_some_and(|task| task.status.is_under_way());
        let [end_to_end, integration, unit] =
            [Layer::E2e, Layer::Integration, Layer::Unit].map(|layer| plan.tests_in(layer).count());
        let must = || {
            plan.entries
                .iter()
                .filter(|entry| entry.score.level() == Level::High)
        };
        let tested = must().filter(|entry| entry.has_test()).count();
        let operation = |own: &Operation| json!({ "action": own.action, "task": own.task.map(|task| &task.id), "reason": own.reason });
        let row = |entry: &Entry| {
            let mut row = json!(entry);
            row["priority"] = entry.score.priority().into();
            row
        };
        let planned = plan.tests().filter(|entry| entry.covered_by.is_empty());
        Self {
            status: if is_held_up { "skipped" } else { "completed" },
            warnings: plan.warnings.clone(),
            test_task_id: task.map(|task| task.id.clone()),
            test_task_url: task.map(|task| task.url.clone()),
            coverage_summary: format!(
                "{end_to_end} E2E, {integration} integration, {unit} unit; {tested} of {} must-test scenarios have a test",
                must().count()
            ),
            planned_scenarios: planned
                .map(|entry| format!("{} {}", entry.tag, entry.title))
                .collect(),
            metadata: json!({
                "applied": is_applied,
                "operations": operations.iter().map(operation).collect::<Vec<_>>(),
                "scenarios": plan.entries.iter().map(row).collect::<Vec<_>>(),
            }),
            ..Self::default()
        }
    }

    /// Whatever was done before the error stays on record.
    pub fn failed(mut self, cause: String) -> Self {
        self.warnings.push(cause);
        Self {
            status: "error",
            ..self
        }
    }
}
