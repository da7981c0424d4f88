//! Each outside format into evidence.

mod agent_secrets;
pub mod archive;
pub mod bad_input;
pub mod batch;
mod cut_short;
pub mod discover;
mod emulation;
pub mod fault_results;
pub mod formats;
mod job;
pub mod json;
mod output_places;
mod pictures;
mod screenshots;
mod source_files;
mod statements;
mod step_code;
pub mod trace;
