//! Limits, interruptions and hostile inputs.

#[cfg(target_os = "linux")]
mod interruptions;
#[cfg(target_os = "linux")]
mod limits;
mod order;
#[cfg(unix)]
mod outside_files;
