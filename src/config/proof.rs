//! The `proof` section.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ProofConfig {
    /// The kinds of fault that a square's tests must notice.
    #[default(vec![FaultKind::DeadControl, FaultKind::LostWrite, FaultKind::LostField, FaultKind::FailedRequest, FaultKind::WrongData])]
    pub faults: Vec<FaultKind>,
}

/// In the order in which a square's faults are tried.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FaultKind {
    DeadControl,
    LostWrite,
    LostField,
    FailedRequest,
    WrongData,
}
