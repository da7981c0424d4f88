//! What the fault runner found out about each fault.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::is_default;

/// By the fault's key, which changes with the steps of its test.
pub type Verdicts = BTreeMap<String, Verdict>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: FaultOutcome,
    /// The file's name and the line at which the test failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failed_at: Option<String>,
    /// Milliseconds since 1970. A later verdict replaces an earlier one.
    #[serde(default)]
    pub at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FaultOutcome {
    Noticed,
    Unnoticed,
    /// The test never came to the step, or the request got past the runner.
    NotApplied,
    /// The test both passed and failed under the same conditions.
    Flaky,
    FailsWithoutFault,
}

impl FaultOutcome {
    pub fn is_conclusive(self) -> bool {
        matches!(self, Self::Noticed | Self::Unnoticed)
    }
}
