//! How runs relate to each other: no gate may pass on a failure or on missing evidence.

mod jobs;
mod lost_evidence;
mod random;
mod related_runs;
mod repairs;
mod reporter;
mod whole_runs;

use serde_json::Value;

use crate::support::{Output, Project, items};

fn gate(project: &Project) -> Output {
    project.run(&["report", "--fail-on", "failed"])
}

/// Each test's id with its status.
fn statuses(coverage: &Value) -> Vec<String> {
    let line = |test: &Value| {
        [&test["id"], &test["status"]]
            .map(|part| part.as_str().unwrap())
            .join(": ")
    };
    items(&coverage["test_records"]).iter().map(line).collect()
}
