//! What the stages add under GitHub Actions: outputs, the step summary, annotations and a comment.

pub mod comment;
pub mod outputs;
pub mod runner;
