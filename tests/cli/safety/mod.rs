//! Limits, interruptions and hostile inputs.
