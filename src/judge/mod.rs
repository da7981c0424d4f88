//! One judge for each question about the app. docs/design.md lists their rules.

pub mod sameness;
pub mod outcome;
pub mod table;
#[cfg(test)]
pub mod testing;
pub mod volatile;
