//! Where `plan --story` finds stories and keeps test tasks.

use std::path::PathBuf;

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct TrackerConfig {
    #[default(TrackerKind::Files)]
    pub kind: TrackerKind,
    /// Holds `kanban_board.md` and the epics.
    #[default("docs/tasks")]
    pub folder: PathBuf,
    /// A Linear team's key or UUID. It wins over the Team ID in `kanban_board.md`.
    pub team: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrackerKind {
    Files,
    Linear,
}
