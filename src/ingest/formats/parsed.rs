//! What each format is read into.

use crate::evidence::run::{Attempt, Run};
use crate::ingest::emulation::Emulation;

/// A report, and the traces that it refers to.
#[derive(Default)]
pub struct Parsed {
    pub run: Run,
    pub traces: Vec<AttachedTrace>,
}

pub struct AttachedTrace {
    /// As the recording machine knew it.
    pub path: String,
    pub attempt: Attempt,
    pub emulation: Emulation,
}

/// Whether the start of a file shows that Othello wrote it.
pub fn is_own_output(head: &str) -> bool {
    head.contains("\"format_version\"") || head.contains("<testsuites name=\"othello\"")
}
