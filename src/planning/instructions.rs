//! A plan, as its JSON file has it.

use serde::{Deserialize, Serialize};

use crate::analysis::output::Diagnosis;
use crate::board::advice::Suggestion;
use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::dom::locator::parts::Locator;
use crate::evidence::ids::SquareId;
use crate::lang::{Lang, tr};
use crate::risk::{Level, Risk};
use crate::store::Dated;
use crate::text::is_default;

/// instruction_iteration-N.json
#[derive(Debug, Serialize, Deserialize)]
pub struct Instructions {
    pub format_version: u32,
    pub iteration: u32,
    pub generated_at: String,
    pub target_url: Option<String>,
    pub browser: String,
    /// The overall brief, a paragraph to a line.
    pub instruction: String,
    pub test_instructions: Vec<Instruction>,
    /// With `--drafts`, the arguments that make Playwright run only the probes and drafts that need to run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drafts_to_run: Vec<String>,
    /// What Claude added to the instructions. A repeated `plan` takes it from here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub claude: Option<ModelWording>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Instruction {
    /// The id of the square, of the test to repair, of an unnoticed fault, or of a story's criterion.
    pub id: String,
    pub kind: InstructionKind,
    /// The tag by which the test for a criterion, or for a viewpoint without a rule, is found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: Option<String>,
    /// The id of the feature that it is to test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feature: Option<String>,
    pub priority: Level,
    pub target: String,
    pub instruction: String,
    /// What a model has added to `instruction`, for the Markdown.
    #[serde(skip)]
    pub advice: Option<String>,
    pub focus_areas: Vec<String>,
    pub risk: Risk,
    pub locator: Locator,
    pub route: Vec<RouteStep>,
    /// The ids of all the squares that it is to test.
    pub squares: Vec<SquareId>,
    /// Each missing viewpoint that it is to cover, as its rule and its square.
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewpoints: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: Option<Access>,
    /// The spec to write or to repair, from the folder of Playwright's config.
    pub file: String,
    /// The tests to write.
    pub cases: Vec<Case>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagnosis: Option<Diagnosis>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggestion: Option<Suggestion>,
    /// The arguments of `browser_batch_execute` that follow the route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mcp: Option<serde_json::Value>,
}

/// What an instruction asks an agent to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum InstructionKind {
    #[default]
    Explore,
    Repair,
    Assertion,
    Criterion,
    Page,
    Control,
    Form,
    Viewpoint,
}

impl InstructionKind {
    pub fn label(self, lang: Lang) -> String {
        let ja = match self {
            Self::Explore => "探索",
            Self::Repair => "修正",
            Self::Assertion => "検証の追加",
            Self::Criterion => "受け入れ基準",
            Self::Page => "ページ",
            Self::Control => "コントロール",
            Self::Form => "フォーム",
            Self::Viewpoint => "観点",
        };
        lang.pick(self.to_string(), ja.to_owned())
    }
}

/// One scenario.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub title: String,
    pub steps: Vec<CaseStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseStep {
    /// Page text and code stand between backticks.
    pub action: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Option<String>,
}

impl Case {
    /// The only test of an instruction, with one step.
    pub fn single(title: String, action: String, expect: String) -> Vec<Self> {
        let expect = Some(expect);
        let steps = vec![CaseStep { action, expect }];
        vec![Self { title, steps }]
    }

    pub fn opens(page: &str, action: String, expect: String, lang: Lang) -> Vec<Self> {
        let title = tr!(lang, "The page {page} opens", "ページ {page} を表示できる");
        Self::single(title, action, expect)
    }
}

impl Instruction {
    pub fn says_more_than_its_steps(&self) -> bool {
        self.feature.is_none() && self.kind != InstructionKind::Viewpoint
    }

    pub fn new(
        id: &str,
        kind: InstructionKind,
        target: String,
        instruction: String,
        mut risk: Risk,
        lang: Lang,
    ) -> Self {
        let reasons_ja = std::mem::take(&mut risk.reasons_ja);
        if lang == Lang::Ja {
            risk.reasons = reasons_ja;
        }
        Self {
            id: id.to_owned(),
            kind,

            priority: risk.level(),
            target,
            instruction,
            risk,
            ..Self::default()
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelWording {
    pub model: String,
    /// A hash of what was asked.
    pub question: String,
    pub scenarios: Vec<Advice>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The instruction's place in the plan, from 1.
    pub number: usize,
    pub wording: String,
    pub edge_cases: Vec<String>,
}

impl Dated for Instructions {
    const DATE_FIELD: &str = "generated_at";

    fn date_mut(&mut self) -> &mut String {
        &mut self.generated_at
    }
}
