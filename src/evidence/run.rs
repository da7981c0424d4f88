//! One run of a suite as a report or an agent told it: which tests there were, and how each ended.

use serde::{Deserialize, Serialize};

use super::ids::TestId;
use super::listing::Listing;
use crate::lang::{Lang, tr};
use crate::text::{hash, is_default, pattern};
use crate::words::SET_UP_SPEC;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub format_version: u32,
    /// The name of the file that it came from.
    pub source: String,
    /// Only some of the suite's tests were run.
    pub partial: bool,
    /// What `collect --label` called it.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// The path of Playwright's config on the machine that ran it.
    #[serde(skip_serializing_if = "is_default")]
    pub config: String,
    /// The build or the commit that the config's `metadata` names.
    #[serde(skip_serializing_if = "is_default")]
    pub build: String,
    /// The start of the hash of the commit that it ran on, if that is known.
    #[serde(skip_serializing_if = "is_default")]
    pub commit: String,
    /// The config's `tag`.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub selection: Selection,
    /// The config's projects that `--project` left out.
    #[serde(skip_serializing_if = "is_default")]
    pub unrun_projects: Vec<String>,
    /// One of its specs has `test.only`, which no report tells.
    #[serde(skip_serializing_if = "is_default")]
    pub has_only: bool,
    /// Othello's own reporter handed it over.
    #[serde(skip_serializing_if = "is_default")]
    pub from_reporter: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub listing: Option<Listing>,
    /// The configs of earlier runs that the project still has. A run from the reporter says nothing of their tests.
    #[serde(skip_serializing_if = "is_default")]
    pub other_configs: Vec<String>,
    /// For a run that came in another workspace, a hash of that workspace and its iteration there.
    #[serde(skip_serializing_if = "is_default")]
    pub joined: Option<(String, u32)>,
    /// Counts the `collect` calls up to the one that brought it. The workspace's inventory knows it.
    #[serde(skip)]
    pub collection: usize,
    /// Milliseconds since 1970.
    pub started_at: Option<i64>,
    pub duration_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub shard: Option<Shard>,
    /// Errors outside any test. Any of them means that the run was aborted.
    #[serde(skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
    /// The folder that `file` paths are relative to, itself relative to Playwright's config.
    #[serde(skip_serializing_if = "is_default")]
    pub test_dir: String,
    /// Its first project's `outputDir`, from the folder of its config.
    #[serde(skip_serializing_if = "is_default")]
    pub output_dir: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub projects: Vec<Project>,
    /// Present if the run is an agent's own report.
    #[serde(skip_serializing_if = "is_default")]
    pub agent: Option<AgentReport>,
    pub tests: Vec<TestRun>,
}

/// Which tests the command line chose, if the report says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    #[default]
    All,
    Filtered,
    LastFailed,
}

impl Run {
    /// Takes the user's word that its tests are all that are to be measured. A rerun stays one.
    pub fn declare_whole(&mut self) {
        self.unrun_projects.clear();
        if self.selection == Selection::Filtered {
            self.selection = Selection::All;
        }
    }

    /// Its place among the runs of its iteration. Clocks decide only between the runs of one `collect`.
    pub fn order(&self) -> (usize, Option<u32>, Option<i64>) {
        let joined = self.joined.as_ref().map(|(_, iteration)| *iteration);
        (self.collection, joined, self.started_at)
    }

    pub fn covers(&self, moment: Option<i64>) -> bool {
        let span = self
            .started_at
            .map(|start| start..=start.saturating_add_unsigned(self.duration_ms));
        span.zip(moment)
            .is_some_and(|(span, moment)| span.contains(&moment))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shard {
    pub total: u32,
    pub current: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub name: String,
    /// The file that holds its login state.
    pub storage_state: Option<String>,
    pub dependencies: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentReport {
    pub target_url: Option<String>,
    pub browser: Option<String>,
    pub tests_executed: Option<u64>,
    pub tests_passed: Option<u64>,
    pub tests_failed: Option<u64>,
    pub tests_generated: Vec<String>,
    pub planner_suggestions: Vec<serde_json::Value>,
    pub generated_tests: Vec<serde_json::Value>,
    pub healer_details: Vec<serde_json::Value>,
    pub healer_actions: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestRun {
    /// What tells it from a test of the same name: a label, a config's tag or a package.
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    #[serde(skip_serializing_if = "is_default")]
    pub project: String,
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// The titles of its `describe` blocks, then its own.
    pub titles: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    pub status: Status,
    /// Marked `test.fail()`: it passes by failing, and earns no credit.
    #[serde(skip_serializing_if = "is_default")]
    pub expected_to_fail: bool,
    /// `skip` or `fixme`, and the reason given.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: Option<String>,
    pub attempts: Vec<Attempt>,
    #[serde(skip_serializing_if = "is_default")]
    pub claim: Option<Claim>,
}

impl TestRun {
    pub fn id(&self) -> TestId {
        TestId::new(&self.project, &self.file, &self.titles).within(&self.environment)
    }

    /// What a [`Listing`] knows it by. Unlike its id, that is the same in every environment.
    pub fn listing_key(&self) -> String {
        hash([&*self.project, &self.file, &self.title()].join("\n"))
    }

    /// Whether its file is the one with this path, from whichever folder.
    pub fn is_in(&self, path: &str) -> bool {
        self.file
            .strip_suffix(path)
            .is_some_and(|start| start.is_empty() || start.ends_with('/'))
    }

    /// Whether a run of the failed tests would include it.
    pub fn needs_a_rerun(&self) -> bool {
        matches!(self.status, Status::Failed | Status::NotRun)
    }

    /// Setup and teardown tests run again with every shard and every rerun.
    pub fn is_setup(&self, projects: &[Project]) -> bool {
        pattern!(
            NAMES_SETUP,
            &format!("(?i)(^|[^a-z]){}([^a-z]|$)", SET_UP_SPEC.any())
        );
        let file = self.file.rsplit('/').next().unwrap_or_default();
        projects
            .iter()
            .any(|project| project.dependencies.contains(&self.project))
            || NAMES_SETUP.is_match(&self.project)
            || NAMES_SETUP.is_match(file) && !file.contains(".spec.")
    }

    /// Adds a run that stands beside this one. The test passes only if it always does.
    pub fn add_repeat(&mut self, other: Self) {
        let worst = [
            Status::Failed,
            Status::NotRun,
            Status::Flaky,
            Status::Passed,
        ];
        let own = worst
            .into_iter()
            .find(|status| [self.status, other.status].contains(status));
        self.status = own.unwrap_or(Status::Skipped);
        self.skip.take_if(|_| self.status != Status::Skipped);
        self.attempts.extend(other.attempts);
    }

    /// Adds a run that followed this one, as a retry does.
    pub fn add_rerun(&mut self, later: Self) {
        self.status = match (self.status, later.status) {
            (Status::Failed | Status::Flaky, Status::Passed) => Status::Flaky,
            (_, status) if status.ran() => status,
            (status, _) => status,
        };
        self.skip.take_if(|_| self.status != Status::Skipped);
        self.attempts.extend(later.attempts);
    }

    pub fn title(&self) -> String {
        self.titles.join(" › ")
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether its last attempt ran to the end and can earn credit.
    pub fn succeeded(&self) -> bool {
        matches!(self.status, Status::Passed | Status::Flaky) && !self.expected_to_fail
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    Flaky,
    Skipped,
    #[default]
    NotRun,
}

impl Status {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Passed => tr!(lang, "passed", "成功"),
            Self::Failed => tr!(lang, "failed", "失敗"),
            Self::Flaky => tr!(lang, "flaky", "不安定"),
            Self::Skipped => tr!(lang, "skipped", "スキップ"),
            Self::NotRun => tr!(lang, "not run", "未実行"),
        }
    }

    /// A flaky test has failed too, at first.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Failed | Self::Flaky)
    }

    pub fn ran(self) -> bool {
        !matches!(self, Self::Skipped | Self::NotRun)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub outcome: Outcome,
    /// Milliseconds since 1970.
    pub started_at: Option<i64>,
    pub duration_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
    /// The [`super::recording::Recording::name`] of its trace.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Option<String>,
}

/// How far the runner's clock readings for one moment may lie apart.
const SLACK_MS: i64 = 1000;

impl Attempt {
    /// Whether a trace began during this attempt, as far as the times are known.
    pub fn was_running_at(&self, trace_started_at: Option<i64>) -> bool {
        let is_early = self
            .started_at
            .zip(trace_started_at)
            .is_some_and(|(own, trace)| trace < own.saturating_sub(SLACK_MS));
        !is_early && self.distance_to(trace_started_at).is_some()
    }

    /// How far a trace's start lies from this attempt's, or `None` if it began after the attempt
    /// had ended: it then belongs to a later run that reused the folder.
    pub fn distance_to(&self, trace_started_at: Option<i64>) -> Option<u64> {
        let (Some(own), Some(trace)) = (self.started_at, trace_started_at) else {
            return Some(u64::MAX);
        };
        let end = own
            .saturating_add_unsigned(self.duration_ms)
            .saturating_add(SLACK_MS);
        (trace <= end).then_some(own.abs_diff(trace))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// It timed out, or broke outside its assertions.
    Error,
    #[default]
    Skipped,
    Interrupted,
}

/// What an agent says of one of its tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    pub description: Option<String>,
    pub inputs: Vec<String>,
    pub expected_result: Option<String>,
    pub actual_result: Option<String>,
    pub healed: bool,
    pub visited_urls: Vec<String>,
    pub feature: Option<String>,
}
