//! One judge for each question about the app. docs/design.md lists their rules.

pub mod assertion;
pub mod notice;
pub mod outcome;
pub mod purpose;
pub mod request;
pub mod sameness;
pub mod table;
#[cfg(test)]
pub mod testing;
pub mod volatile;
