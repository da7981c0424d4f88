//! Settings from `othello.yml`. None is needed.

pub mod coverage;
mod discovery;
mod drafts;
pub mod environment;
mod hazards;
mod lenient;
pub mod load;
mod proof;
mod report;
mod syntax;
mod tracker;
pub mod typed;
mod unique_keys;
pub mod viewpoints;

use std::path::PathBuf;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use smart_default::SmartDefault;

pub use self::coverage::{CoverageConfig, Credit, Group, Matcher, Wildcard};
pub use self::discovery::DiscoveryConfig;
pub use self::drafts::{DraftsConfig, ValueRule};
pub use self::hazards::{Hazard, HazardRule};
pub use self::proof::{FaultKind, ProofConfig};
use self::report::ReportConfig;
pub use self::tracker::{TrackerConfig, TrackerKind};
pub use self::unique_keys::UniqueKeys;
pub use self::viewpoints::Priority;
use self::viewpoints::ViewpointsConfig;
use crate::exit::Exit;
use crate::lang::{Lang, tr};

pub const BROWSERS: [&str; 5] = ["chromium", "firefox", "webkit", "chrome", "msedge"];
const DEFAULT_MODEL: &str = "claude-sonnet-5-5";
const RETIRED_MODEL: &str = "claude-sonnet-4-20250514";

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub lang: Lang,
    #[default("chromium")]
    pub default_browser: String,
    pub timeout_seconds: Option<u64>,
    pub max_iterations: Option<u32>,
    #[default(true)]
    pub screenshot_on_error: bool,
    pub use_claude_for_instructions: bool,
    pub paths: Paths,
    pub target_systems: Vec<TargetSystem>,
    pub playwright_agent: PlaywrightAgent,
    pub claude_api: ClaudeApi,
    pub coverage_threshold: CoverageThreshold,
    pub coverage: CoverageConfig,
    pub discovery: DiscoveryConfig,
    pub plan: PlanConfig,
    pub risk: Vec<RiskRule>,
    pub hazards: Vec<HazardRule>,
    pub console: ConsoleConfig,
    pub drafts: DraftsConfig,
    pub proof: ProofConfig,
    pub viewpoints: ViewpointsConfig,
    pub report: ReportConfig,
    pub tracker: TrackerConfig,
}

impl Config {
    /// The time limit for an ordinary HTTP request.
    pub fn request_seconds(&self) -> u64 {
        self.timeout_seconds.unwrap_or(60)
    }

    /// A draft of a form takes three iterations, where an agent takes one.
    pub fn iteration_limit(&self, has_drafts: bool) -> u32 {
        self.max_iterations
            .unwrap_or(if has_drafts { 30 } else { 10 })
    }

    pub fn keeps_screenshots(&self) -> bool {
        self.screenshot_on_error && self.report.pictures
    }

    /// The named target system, or else the first.
    pub fn target(&self, name: Option<&str>) -> anyhow::Result<Option<&TargetSystem>> {
        let Some(name) = name else {
            return Ok(self.target_systems.first());
        };
        let found = self
            .target_systems
            .iter()
            .find(|system| typed::composed(&system.name) == typed::composed(name));
        found.map(Some).ok_or_else(|| {
            let names: Vec<_> = self
                .target_systems
                .iter()
                .map(|system| &system.name)
                .collect();
            Exit::Usage.because(tr!(
                "--target {name} is not in the config, whose target_systems are {names:?}",
                "--target {name} は設定にありません。target_systems にあるのは {names:?} です"
            ))
        })
    }

    /// Every rule, as its place in the file, its conditions and its reason.
    pub fn rules(&self) -> impl Iterator<Item = (String, Matcher<'_>, &str)> {
        let (ignores, groups) = (self.coverage.ignore.iter(), self.coverage.groups.iter());
        let lists: [(_, Vec<_>); 3] = [
            (
                "coverage.ignore",
                ignores
                    .map(|rule| (rule.matcher(), &*rule.reason))
                    .collect(),
            ),
            (
                "coverage.groups",
                groups.map(|rule| (rule.matcher(), &*rule.reason)).collect(),
            ),
            (
                "risk",
                self.risk
                    .iter()
                    .map(|rule| (rule.matcher(), &*rule.reason))
                    .collect(),
            ),
        ];
        lists.into_iter().flat_map(|(key, rules)| {
            let rules = rules.into_iter().enumerate();
            rules.map(move |(at, (matcher, reason))| (format!("{key}[{at}]"), matcher, reason))
        })
    }

    /// The CSS selectors of all rules. Only `collect` can apply these, since they need the DOM.
    pub fn selectors(&self) -> std::collections::BTreeSet<&str> {
        let of_hazards = self.hazards.iter().map(|rule| rule.selector.as_deref());
        let of_values = self
            .drafts
            .values
            .iter()
            .map(|rule| rule.selector.as_deref());
        let of_rules = self.rules().map(|(_, matcher, _)| matcher.selector);
        of_rules
            .chain(of_hazards)
            .chain(of_values)
            .flatten()
            .collect()
    }

    /// What evidence records of the rules that it was read under.
    pub fn selectors_hash(&self) -> String {
        crate::text::hash(self.selectors().into_iter().join("\n"))
    }

    /// The environment variables that hold a credential or a key.
    pub fn secret_variables(&self) -> impl Iterator<Item = &str> {
        self.target_systems
            .iter()
            .flat_map(|system| system.credentials.variables())
            .chain(
                self.drafts
                    .values
                    .iter()
                    .filter_map(|rule| rule.env.as_deref()),
            )
            .chain(["ANTHROPIC_API_KEY", "LINEAR_API_KEY", "GITHUB_TOKEN"])
    }
}

/// The workspace's folders, relative to it.
#[derive(Clone, Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Paths {
    #[default("logs")]
    pub logs: PathBuf,
    #[default("results")]
    pub results: PathBuf,
    #[default("test-instructions")]
    pub test_instructions: PathBuf,
    #[default("reports")]
    pub reports: PathBuf,
    #[default("screenshots")]
    pub screenshots: PathBuf,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TargetSystem {
    #[serde(default)]
    pub name: String,
    pub url: String,
    #[serde(default)]
    pub login_required: bool,
    #[serde(default)]
    pub credentials: Credentials,
}

/// The names of environment variables, never their values.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Credentials {
    pub username_env: Option<String>,
    pub password_env: Option<String>,
}

impl Credentials {
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        [&self.username_env, &self.password_env]
            .into_iter()
            .filter_map(Option::as_deref)
    }
}

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct PlaywrightAgent {
    /// The Playwright project's folder.
    pub vscode_workspace: Option<PathBuf>,
    pub api_endpoint: Option<String>,
    /// How long the agent may take, for `plan --send` and `collect --wait`.
    #[default(30 * 60)]
    pub timeout_seconds: u64,
    pub planner_settings: Map<String, Value>,
    pub healer_settings: Map<String, Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClaudeApi {
    pub model: Option<String>,
    pub max_tokens: Option<u32>,
    /// A config may set it, but it is never sent, since the API refuses it.
    pub temperature: Option<f64>,
}

impl ClaudeApi {
    pub fn model(&self) -> &str {
        self.model
            .as_deref()
            .filter(|model| *model != RETIRED_MODEL)
            .unwrap_or(DEFAULT_MODEL)
    }
}

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct CoverageThreshold {
    #[default(80.0)]
    pub target_percentage: f64,
    #[default(true)]
    pub stop_if_no_improvement: bool,
    /// The target does not end the loop while a high-risk gap is open.
    pub continue_if_high_risk: bool,
}

/// How many gaps one plan takes on.
#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct PlanConfig {
    /// The most features whose riskiest gap is of each kind.
    pub pages: Option<usize>,
    pub controls: Option<usize>,
    pub readouts: Option<usize>,
    /// The forms and pages whose missing viewpoints it asks for.
    #[default(3)]
    pub viewpoints: usize,
}

impl PlanConfig {
    /// A config that says how many features it wants lifts the limit on a plan's words.
    pub fn counts_features(&self) -> bool {
        self.pages.or(self.controls).or(self.readouts).is_some()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RiskRule {
    pub url: Option<Wildcard>,
    pub name: Option<Wildcard>,
    pub selector: Option<String>,
    pub impact: Option<u8>,
    pub probability: Option<u8>,
    pub reason: String,
}

impl RiskRule {
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.url, &self.name, &self.selector)
    }
}

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ConsoleConfig {
    #[default(vec![ConsoleLevel::Exception, ConsoleLevel::Error, ConsoleLevel::Warning])]
    pub levels: Vec<ConsoleLevel>,
    /// If not empty, only messages that match one of these are kept.
    pub include: Vec<Expression>,
    pub exclude: Vec<Expression>,
    #[default(true)]
    pub remove_duplicates: bool,
    #[default(200)]
    pub max_messages: usize,
}

impl ConsoleConfig {
    pub fn keeps(&self, level: ConsoleLevel, text: &str) -> bool {
        // Whoever asks for errors wants uncaught exceptions too.
        let is_asked_for = self.levels.contains(&level)
            || (level == ConsoleLevel::Exception && self.levels.contains(&ConsoleLevel::Error));
        let matches = |expressions: &[Expression]| {
            expressions
                .iter()
                .any(|expression| expression.0.is_match(text))
        };
        is_asked_for
            && (self.include.is_empty() || matches(&self.include))
            && !matches(&self.exclude)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    serde::Serialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum ConsoleLevel {
    Exception,
    Error,
    #[serde(alias = "warn")]
    Warning,
    Info,
    Log,
    Debug,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub regex::Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        regex::Regex::new(&source).map(Self)
    }
}
