//! Each outside format into evidence.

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
mod last_screens;
mod output_places;
pub mod paths;
mod pictures;
mod source_files;
pub mod trace;
