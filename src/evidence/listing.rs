//! What Playwright's list of a config's tests says about one run of them.

use serde::{Deserialize, Serialize};

use crate::text::is_default;

/// The tests that exist beside those that a run has. Only the reporter can ask Playwright for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    #[serde(skip_serializing_if = "is_default")]
    pub left_out: Vec<ListedTest>,
    /// The projects that run only when they are named, and that the run has no test of.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted_projects: Vec<String>,
    /// Why Playwright gave no list.
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
}

/// A test that did not run. Its title is not kept: it may hold a secret that only its own trace would give away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedTest {
    /// A hash of its project, file and titles.
    pub key: String,
    /// Its project, file and line, for people.
    pub place: String,
    #[serde(skip_serializing_if = "is_default")]
    pub is_probe: bool,
}
