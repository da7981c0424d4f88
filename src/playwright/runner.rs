//! What the plans of Othello's runners have in common.

use serde::Serialize;

use crate::evidence::ids::TestId;
use crate::evidence::run::Run;
use crate::suite::execution::Execution;
use crate::text::pattern;
use crate::words::{SECRET_STEM, SECRET_URL_VARIABLE};

/// What a runner's plan is called in its folder.
pub const PLAN_FILE: &str = "plan.json";

/// What a runner needs in order to find a test again.
#[derive(Serialize)]
pub struct RunnableTest {
    pub id: TestId,
    /// `None` if no report names one.
    config: Option<RecordedConfig>,
    /// `None` if no report names it.
    project: Option<String>,
    file: String,
    line: Option<u32>,
    titles: Vec<String>,
}

/// The config with which Playwright ran a test, so that a runner can start it with the same one.
#[derive(Serialize)]
struct RecordedConfig {
    path: String,
    test_dir: String,
}

impl RunnableTest {
    pub fn new(execution: &Execution, id: &TestId) -> Self {
        let test = &execution.test;
        let names_projects = |run: &&Run| !run.projects.is_empty() || !test.project.is_empty();
        Self {
            id: id.clone(),
            config: execution.run.and_then(RecordedConfig::of_run),
            project: execution
                .run
                .filter(names_projects)
                .map(|_| test.project.clone()),
            file: test.file.clone(),
            line: test.line,
            titles: test.titles.clone(),
        }
    }
}

impl RecordedConfig {
    fn of_run(run: &Run) -> Option<Self> {
        // A run without a config has its test folder in that field.
        pattern!(CONFIG_FILE, r"\.[cm]?[jt]s$");
        CONFIG_FILE.is_match(&run.config).then(|| Self {
            path: run.config.clone(),
            test_dir: run.test_dir.clone(),
        })
    }
}

/// A pattern for the names of the variables whose values a runner keeps out of its log.
pub fn secret_names() -> String {
    format!("{}|{}", SECRET_STEM.any(), SECRET_URL_VARIABLE.any())
}
