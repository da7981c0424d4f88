//! Exploring: the plan that the runner follows, and the answers to its questions.

pub mod judge;
pub mod plan;
mod starts;
