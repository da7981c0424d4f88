//! One function to a stage. Each reads the workspace, calls the pure code, writes, and returns a value.

pub mod analyze;
mod claude;
pub mod collect;
pub mod context;
pub mod discover;
mod drafts;
pub mod explore;
pub mod faults;
mod history;
pub mod inspect;
pub mod plan;
pub mod report;
pub mod reporter;
mod retention;
pub mod send;
pub mod show;
pub mod story;
pub mod wait;
