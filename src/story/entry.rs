//! A scenario with its score and the test that it gets.

use serde::Serialize;

use super::phrase::key;
use super::scenario::Scenario;
use super::scoring::Score;
use crate::evidence::ids::TestId;
use crate::lang::{Lang, tr};

/// A row of the matrix.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// Such as `@US001-AC1`.
    pub tag: String,
    pub title: String,
    #[serde(flatten)]
    pub scenario: Scenario,
    #[serde(flatten)]
    pub score: Score,
    #[serde(skip)]
    pub asked_layer: Option<Layer>,
    #[serde(flatten)]
    pub choice: Choice,
    /// The tests that have its tag.
    pub covered_by: Vec<ExistingTest>,
    /// The tests whose wording suggests that they cover it, the likeliest first.
    pub candidates: Vec<ExistingTest>,
    /// The task, in progress or done, that has this test.
    pub assigned_to: Option<String>,
}

impl Entry {
    pub fn new(scenario: Scenario, score: Score, asked_layer: Option<Layer>) -> Self {
        Self {
            tag: String::new(),
            title: scenario.title(),
            scenario,
            score,
            asked_layer,
            choice: Choice::default(),
            covered_by: Vec::new(),
            candidates: Vec::new(),
            assigned_to: None,
        }
    }

    pub fn has_test(&self) -> bool {
        self.choice.layer.is_some() || !self.covered_by.is_empty()
    }

    pub fn is_to_write(&self) -> bool {
        self.choice.layer.is_some() && self.covered_by.is_empty() && self.assigned_to.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    E2e,
    Integration,
    Unit,
}

impl Layer {
    /// The layer that the risk table's Type column asks for.
    pub fn named(cell: &str) -> Option<Self> {
        let names = [
            ("e2e", Self::E2e),
            ("endtoend", Self::E2e),
            ("unit", Self::Unit),
            ("単体", Self::Unit),
            ("ユニット", Self::Unit),
            ("integration", Self::Integration),
            ("結合", Self::Integration),
        ];
        let cell = key(cell);
        names
            .into_iter()
            .find_map(|(name, layer)| cell.starts_with(name).then_some(layer))
    }

    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::E2e => "E2E".to_owned(),
            Self::Integration => tr!(lang, "Integration", "結合"),
            Self::Unit => tr!(lang, "Unit", "単体"),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Choice {
    /// `None` if it gets no test.
    #[serde(rename = "test")]
    pub layer: Option<Layer>,
    pub reason: String,
    /// How a test past the first two meets each of the six criteria.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub justification: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ExistingTest {
    pub id: TestId,
    #[serde(skip)]
    pub title: String,
    /// Its file. The line would make a task out of date with every edit above it.
    pub place: String,
    /// The pages that it opened.
    pub pages: Vec<String>,
    #[serde(skip)]
    pub tags: Vec<String>,
    /// The values that its checks expected, and the locators that they looked for.
    #[serde(skip)]
    pub expected: Vec<String>,
    /// Its error, if it does not pass.
    #[serde(skip)]
    pub failure: Option<String>,
}

impl ExistingTest {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
    }
}
