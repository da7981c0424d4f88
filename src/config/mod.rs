//! Settings from `othello.yml`. None is needed.

mod coverage;
mod discovery;
mod drafts;
pub mod environment;
mod lenient;
mod load;
mod report;
mod syntax;
mod tracker;
mod tree;
pub mod typed;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

pub use coverage::{CoverageConfig, Credit, Group, Matcher, Wildcard};
pub use discovery::DiscoveryConfig;
pub use drafts::{DraftsConfig, Hazard};
pub use load::load;
use report::ReportConfig;
pub use tracker::{TrackerConfig, TrackerKind};
pub use tree::Tree;

use crate::exit::Exit;
use crate::lang::Lang;

pub const BROWSERS: [&str; 5] = ["chromium", "firefox", "webkit", "chrome", "msedge"];
const DEFAULT_MODEL: &str = "claude-sonnet-5-5";
const RETIRED_MODEL: &str = "claude-sonnet-4-20250514";

/// Parses a URL that a person typed.
pub fn web_url(text: &str) -> Result<url::Url, String> {
    url::Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| "give a whole URL, starting with http:// or https://".to_owned())
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub lang: Lang,
    pub default_browser: String,
    pub timeout_seconds: u64,
    pub max_iterations: u32,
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
    pub console: ConsoleConfig,
    pub drafts: DraftsConfig,
    pub report: ReportConfig,
    pub tracker: TrackerConfig,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            lang: Lang::En,
            default_browser: "chromium".into(),
            timeout_seconds: 60,
            max_iterations: 10,
            screenshot_on_error: true,
            use_claude_for_instructions: false,
            paths: Paths::default(),
            target_systems: Vec::new(),
            playwright_agent: PlaywrightAgent::default(),
            claude_api: ClaudeApi::default(),
            coverage_threshold: CoverageThreshold::default(),
            coverage: CoverageConfig::default(),
            discovery: DiscoveryConfig::default(),
            plan: PlanConfig::default(),
            risk: Vec::new(),
            console: ConsoleConfig::default(),
            drafts: DraftsConfig::default(),
            report: ReportConfig::default(),
            tracker: TrackerConfig::default(),
        }
    }
}

impl Config {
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
            Exit::Usage.because(format!(
                "--target {name} is not in the config, whose target_systems are {names:?}"
            ))
        })
    }

    /// Every rule, as its place in the file, its conditions and its reason.
    pub fn rules(&self) -> impl Iterator<Item = (String, Matcher<'_>, &str)> {
        let ignores = self
            .coverage
            .ignore
            .iter()
            .enumerate()
            .map(|(index, rule)| {
                (
                    format!("coverage.ignore[{index}]"),
                    rule.matcher(),
                    rule.reason.as_str(),
                )
            });
        let groups = self
            .coverage
            .groups
            .iter()
            .enumerate()
            .map(|(index, rule)| {
                (
                    format!("coverage.groups[{index}]"),
                    rule.matcher(),
                    rule.reason.as_str(),
                )
            });
        let risks = self.risk.iter().enumerate();
        let risks = risks.map(|(index, rule)| {
            (
                format!("risk[{index}]"),
                rule.matcher(),
                rule.reason.as_str(),
            )
        });
        ignores.chain(groups).chain(risks)
    }

    /// The CSS selectors of all rules. Only `collect` can apply these, since they need the DOM.
    pub fn selectors(&self) -> std::collections::BTreeSet<&str> {
        self.rules()
            .filter_map(|(_, matcher, _)| matcher.selector)
            .collect()
    }

    /// What evidence records of the rules that it was read under.
    pub fn selectors_digest(&self) -> String {
        crate::text::digest(self.selectors().into_iter().collect::<Vec<_>>().join("\n"))
    }

    /// The environment variables that hold a credential or a key.
    pub fn secret_variables(&self) -> impl Iterator<Item = &str> {
        self.target_systems
            .iter()
            .flat_map(|system| system.credentials.variables())
            .chain(["ANTHROPIC_API_KEY", "LINEAR_API_KEY", "GITHUB_TOKEN"])
    }
}

/// The workspace's folders, relative to it.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Paths {
    pub logs: PathBuf,
    pub results: PathBuf,
    pub test_instructions: PathBuf,
    pub reports: PathBuf,
    pub screenshots: PathBuf,
}

impl Default for Paths {
    fn default() -> Self {
        Self {
            logs: "logs".into(),
            results: "results".into(),
            test_instructions: "test-instructions".into(),
            reports: "reports".into(),
            screenshots: "screenshots".into(),
        }
    }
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

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlaywrightAgent {
    /// The Playwright project's folder.
    pub vscode_workspace: Option<PathBuf>,
    pub api_endpoint: Option<String>,
    /// How long the agent may take, for `plan --send` and `collect --wait`.
    pub timeout_seconds: u64,
    pub planner_settings: Map<String, Value>,
    pub healer_settings: Map<String, Value>,
}

impl Default for PlaywrightAgent {
    fn default() -> Self {
        Self {
            vscode_workspace: None,
            api_endpoint: None,
            timeout_seconds: 30 * 60,
            planner_settings: Map::new(),
            healer_settings: Map::new(),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClaudeApi {
    pub model: Option<String>,
    pub max_tokens: Option<u32>,
    /// Accepted for older configs; the API refuses it.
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

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CoverageThreshold {
    pub target_percentage: f64,
    pub stop_if_no_improvement: bool,
}

impl Default for CoverageThreshold {
    fn default() -> Self {
        Self {
            target_percentage: 80.0,
            stop_if_no_improvement: true,
        }
    }
}

/// How many gaps one plan takes on.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlanConfig {
    pub pages: usize,
    pub controls: usize,
}

impl Default for PlanConfig {
    fn default() -> Self {
        Self {
            pages: 5,
            controls: 5,
        }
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

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConsoleConfig {
    pub levels: Vec<ConsoleLevel>,
    /// If not empty, only messages that match one of these are kept.
    pub include: Vec<Expression>,
    pub exclude: Vec<Expression>,
    pub remove_duplicates: bool,
    pub max_messages: usize,
}

impl Default for ConsoleConfig {
    fn default() -> Self {
        Self {
            levels: vec![
                ConsoleLevel::Exception,
                ConsoleLevel::Error,
                ConsoleLevel::Warning,
            ],
            include: Vec::new(),
            exclude: Vec::new(),
            remove_duplicates: true,
            max_messages: 200,
        }
    }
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
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, serde::Serialize,
)]
#[serde(rename_all = "lowercase")]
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
