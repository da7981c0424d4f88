//! A walk is one part of an exploration: what the explorer saw with one login, after the body of one test.

use serde::{Deserialize, Serialize};

use super::ids::TestId;
use crate::text::is_default;

/// What templates/explore/walk.cjs puts into the title of each of its traces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walk {
    /// When its exploration was planned, in milliseconds since 1970.
    pub exploration: i64,
    /// The test that it went on from.
    pub test: TestId,
    /// Whom that test signed in as, if that is known.
    #[serde(skip_serializing_if = "is_default")]
    pub login: Option<String>,
    /// It left the test's browser context for one without a login.
    #[serde(skip_serializing_if = "is_default")]
    pub signed_out: bool,
    /// The patterns of the app's own router.
    #[serde(skip_serializing_if = "is_default")]
    pub routes: Vec<String>,
}

impl Walk {
    /// `None` for the title of any other trace.
    pub fn from_title(title: &str) -> Option<Self> {
        serde_json::from_str(title.strip_prefix("othello-walk ")?).ok()
    }
}
