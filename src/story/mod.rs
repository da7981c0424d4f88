//! Everything about user stories: reading one, choosing its tests, and keeping its test task.

pub mod artifact;
mod conventions;
mod criteria;
pub mod entry;
pub mod existing;
pub mod filing;
mod gathering;
mod gherkin;
pub mod issue;
mod manual;
mod markdown;
pub mod phrase;
pub mod plan;
mod reading;
pub mod refinement;
pub mod replan;
mod scenario;
mod scoring;
mod selection;
pub mod sources;
pub mod task;
#[cfg(test)]
mod tests;
pub mod tracker;
mod verdict;
