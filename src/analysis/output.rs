//! coverage.json and execution_iteration-N.json. Later releases may add fields, and never take one away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::cause::Cause;
use super::idiom::Idiom;
use super::procedure::Procedure;
use crate::board::features::{FeatureCounts, FeatureRecord};
use crate::board::square::{ControlSquare, Login, PageSquare, Proof, Route, State};
use crate::board::{Ignored, Unattributed};
use crate::config::{ConsoleLevel, Credit};
use crate::dom::locator::parts::Locator;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::recording::FailureKind;
use crate::evidence::run::Status;
use crate::evidence::set_aside::SetAside;
use crate::proof::record::{FaultRecord, ProofCounts};
use crate::text::is_default;
use crate::viewpoints::record::{Counts, Viewpoint};

#[derive(Debug, Serialize, Deserialize)]
pub struct Coverage {
    pub format_version: u32,
    pub id_scheme: u32,
    pub analysis_date: String,
    pub iteration: u32,
    /// How many iterations have evidence.
    pub total_scenarios_executed: usize,
    pub target_url: Option<String>,
    pub browser: String,
    pub coverage_summary: Summary,
    pub tests: TestCounts,
    pub evidence: EvidenceStatus,
    pub decision: Decision,
    /// The workspace has a plan.
    #[serde(default = "yes")]
    pub in_loop: bool,
    /// Each iteration so far, this one last.
    pub trend: Vec<TrendPoint>,
    /// The ids of the squares that gained credit in this iteration.
    pub flipped: Vec<SquareId>,
    pub baseline: Option<Changes>,
    pub findings: Vec<Finding>,
    /// The end-to-end scenarios of the stories that were planned.
    #[serde(default)]
    pub criteria: Vec<CriterionStatus>,
    /// Those with gaps come first, the riskiest at the top. Othello itself goes by each square's `feature`.
    #[serde(default, skip_deserializing)]
    pub features: Vec<FeatureRecord>,
    pub pages: Vec<PageSquare>,
    pub controls: Vec<ControlSquare>,
    pub readouts: Vec<ControlSquare>,
    /// Some of its traces were read by a release for which any later assertion made a square tested.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_loose_credit: bool,
    /// Those that have been tried, the riskiest first.
    #[serde(default)]
    pub faults: Vec<FaultRecord>,
    /// Empty if the evidence is too old to tell.
    #[serde(default)]
    pub viewpoints: Vec<Viewpoint>,
    /// The way to each square that has credit and lacks a viewpoint.
    #[serde(default)]
    pub routes: BTreeMap<SquareId, Route>,
    #[serde(default)]
    pub logins: Vec<Login>,
    #[serde(default)]
    pub idiom: Idiom,
    #[serde(default)]
    pub set_aside: Vec<SetAside>,
    pub uncovered: Uncovered,
    pub test_records: Vec<TestRecord>,
    pub unattributed: Vec<Unattributed>,
    pub ignored: Vec<Ignored>,
    pub console: Vec<ConsoleEntry>,
    /// The explorer's recordings, for a workspace that has this file as its baseline. Their form is Othello's own.
    #[serde(default, skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub exploration: Vec<Box<RawValue>>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// `None` when there is nothing to hold the credited squares against.
    pub percentage: Option<f64>,
    pub visited_pages: usize,
    pub unvisited_pages: usize,
    pub tested_elements: usize,
    pub untested_elements: usize,
    /// The controls that are in neither count.
    #[serde(default)]
    pub minor_elements: usize,
    #[serde(default)]
    pub features: FeatureCounts,
    #[serde(default)]
    pub tested_readouts: usize,
    #[serde(default)]
    pub untested_readouts: usize,
    pub credit: Credit,
    /// False if the figure rests on an agent's report alone.
    pub measured: bool,
    pub target_percentage: f64,
    /// The squares include what the explorer found.
    #[serde(default)]
    pub explored: bool,
    /// The pages that no trace shows, so that their controls are not counted.
    #[serde(default)]
    pub unopened_pages: usize,
    /// The credited squares that only drafts test. Drafts record today's behaviour, and need review.
    #[serde(default)]
    pub owed_to_drafts: usize,
    /// The untested ones that are not on the board: the baseline has them, and the tests that found them no longer run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_in_baseline: usize,
    /// The skipped tests whose pages nothing tells: they have no earlier result, and there is no baseline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never_run: usize,
    #[serde(default)]
    pub proof: ProofCounts,
    #[serde(default)]
    pub viewpoints: Counts,
}

/// Tests, never attempts. The five add up to the total.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TestCounts {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub flaky: usize,
    pub skipped: usize,
    pub not_run: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrendPoint {
    pub iteration: u32,
    pub percentage: Option<f64>,
    pub credited: usize,
    pub squares: usize,
    pub flipped: usize,
    /// The tests that this iteration itself ran.
    pub tests: TestCounts,
    pub healed: usize,
    /// The targets of viewpoints that are not missing.
    #[serde(default)]
    pub viewpoints: usize,
    pub duration_seconds: f64,
}

/// The gaps once more, in the short form that simple consumers read.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Uncovered {
    pub pages: Vec<UncoveredPage>,
    pub elements: Vec<UncoveredElement>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "page")]
pub struct UncoveredPage {
    pub name: String,
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "element")]
pub struct UncoveredElement {
    pub page: String,
    pub element: String,
    pub selector: Locator,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EvidenceStatus {
    pub complete: bool,
    /// It is incomplete only because some tests were not chosen to run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_partial: bool,
    pub problems: Vec<String>,
    pub problems_ja: Vec<String>,
    /// The tests that ran and should have a trace, and those of them that have one.
    pub browser_tests: usize,
    pub traced_tests: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Decision {
    #[serde(rename = "continue")]
    pub goes_on: bool,
    pub reason: Reason,
    /// Why the loop will stop, once its drafts are sound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Option<Reason>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Complete,
    AllSetAside,
    TargetReached,
    MaxIterations,
    AgentIdle,
    NoImprovement,
    #[default]
    Continue,
}

/// Lists of square ids.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    /// The baseline's figure.
    pub percentage: Option<f64>,
    /// The baseline rests on incomplete evidence, so it may lack squares and credit.
    #[serde(default)]
    pub incomplete: bool,
    /// Credited now, and not in the baseline.
    pub gained: Vec<SquareId>,
    /// Credited in the baseline, and a gap now.
    pub lost: Vec<SquareId>,
    /// Gaps that the baseline did not have as squares.
    pub new_gaps: Vec<SquareId>,
    /// In the baseline, and no longer on the board.
    pub vanished: Vec<Vanished>,
    /// The rules under `coverage.ignore` that the baseline did not have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub new_rules: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Vanished {
    pub id: SquareId,
    pub name: String,
    #[serde(default)]
    pub name_ja: String,
    /// Its state in the baseline.
    pub state: State,
    #[serde(default)]
    pub proof: Proof,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub test: Option<TestId>,
    pub message: String,
    pub message_ja: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub page: Option<String>,
    /// It trips `--fail-on weakened`, and keeps the loop from reaching its target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weakens: bool,
    /// The baseline had it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_old: bool,
}

/// In the order in which findings are listed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FindingKind {
    NewlySkipped,
    Removed,
    LostChecks,
    LostCoverage,
    SwallowedFailure,
    NoCheck,
    WeakCheck,
    UncheckedSteps,
    SetAside,
    IdleStep,
    StaleLocator,
    ProbeError,
    PageError,
    ServerError,
    BrokenLink,
    CountMismatch,
    UnconfirmedResult,
    NoVisibleEffect,
    Stuck,
    NewerFormat,
    OlderEvidence,
    MissingStylesheet,
    AssumedOutcome,
    UnlabelledRuns,
    Unattributed,
    UnusedRule,
    OtherOrigin,
    UnknownViewpoint,
    PatternSuggestion,
    UnnamedControl,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CriterionStatus {
    /// The tag without its `@`.
    pub id: String,
    pub tag: String,
    pub story: String,
    pub title: String,
    pub priority: u8,
    /// Its priority is 15 or more.
    pub must: bool,
    pub state: CriterionState,
    pub tests: Vec<TestId>,
}

/// Of several tests, the latest state here decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CriterionState {
    Missing,
    Passing,
    Failing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConsoleEntry {
    pub level: ConsoleLevel,
    pub page: String,
    pub text: String,
    pub count: u32,
    pub tests: Vec<TestId>,
    /// The browser's note of an error response.
    #[serde(skip)]
    pub is_about_a_response: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestRecord {
    pub id: TestId,
    pub status: Status,
    pub tags: Vec<String>,
    /// The checks of the attempt that decided its status. In a test that passed, those that passed.
    pub checks: Vec<Assertion>,
    /// Changes when the test's steps change. Empty if it has no trace.
    pub steps_digest: String,
    pub project: String,
    /// The label, tag or package that tells it from a test of the same name.
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    /// From the folder of Playwright's config.
    pub file: String,
    pub line: Option<u32>,
    pub title: String,
    /// The iteration of its latest run.
    pub iteration: u32,
    pub started_at: Option<String>,
    pub duration_seconds: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub expected_to_fail: bool,
    /// `skip` or `fixme`, and the reason given.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: Option<String>,
    /// Each attempt that did not go as expected, the earliest first.
    #[serde(skip_serializing_if = "is_default")]
    pub failures: Vec<Failure>,
    #[serde(skip_serializing_if = "is_default")]
    pub diagnosis: Option<Diagnosis>,
    /// A file in the workspace's screenshots folder.
    #[serde(skip_serializing_if = "is_default")]
    pub screenshot: Option<String>,
    /// Where Playwright put the trace of the attempt that failed, from the folder of its config.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub weaknesses: Vec<Weakness>,
    /// It failed in the analysis before, and now passes with changed steps.
    #[serde(skip_serializing_if = "is_default")]
    pub healed: Option<Healing>,
    /// Only an agent's result file tells of it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_reported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weakness {
    NoCheck,
    WeakCheck,
    SwallowedFailure,
}

/// The locator of the step that failed, and of the step in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Healing {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Assertion {
    pub matcher: String,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// A timeout or a broken set-up, as opposed to a failed assertion or action.
    pub is_error: bool,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The failed step's place among the test's actions and checks, from 1.
    pub step: usize,
    /// Such as `click getByRole('button', { name: 'Pay' })`.
    pub call: String,
    pub kind: FailureKind,
    pub line: Option<u32>,
    /// The name of the spec or helper that has this line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
    pub page: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    /// The test's other soft assertions that failed, each with its place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also_failed: Vec<String>,
    /// The locator or ref matched no element.
    pub matched_nothing: bool,
    /// In that case, the controls most like the one wanted, the likeliest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nearest: Vec<Candidate>,
    /// And the controls that were there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub present: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub role: String,
    pub name: String,
    pub locator: Locator,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ExecutionRecord {
    pub format_version: u32,
    pub execution_id: String,
    pub iteration: u32,
    pub target_url: Option<String>,
    pub browser: String,
    pub start_time: Option<String>,
    pub end_time: Option<String>,
    pub duration_seconds: f64,
    /// `success`, or `failure` if a test failed or the evidence is incomplete.
    pub status: String,
    pub tests_generated_by_planner: Vec<String>,
    pub tests_executed: usize,
    pub tests_passed: usize,
    pub tests_failed: usize,
    pub healer_actions: usize,
    pub playwright_agent_results: AgentResults,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AgentResults {
    pub planner_suggestions: Vec<Value>,
    pub generated_tests: Vec<Value>,
    pub healer_details: Vec<Value>,
    pub test_details: Vec<TestDetail>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestDetail {
    pub name: String,
    pub id: TestId,
    #[serde(skip_serializing_if = "is_default")]
    pub description: Option<String>,
    pub status: Verdict,
    pub duration_seconds: f64,
    pub inputs: Vec<String>,
    pub expected_result: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub actual_result: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub error_message: Option<String>,
    pub healed: bool,
    pub flaky: bool,
    /// Marked `test.fail()`.
    #[serde(skip_serializing_if = "is_default")]
    pub expected_to_fail: bool,
    /// It was meant to run, and did not.
    #[serde(skip_serializing_if = "is_default")]
    pub not_run: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub skip: Option<String>,
    pub visited_urls: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub feature: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub procedure: Procedure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Error,
    #[default]
    Skipped,
}
