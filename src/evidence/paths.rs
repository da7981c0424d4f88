//! Paths of the machine that ran the tests.

use std::path::PathBuf;

/// The absolute path on this machine of a run's config, which is stored as its parts with slashes between them.
pub fn on_this_machine(stored: &str) -> PathBuf {
    PathBuf::from("/").join(stored)
}

/// The parts of a path from any system.
pub fn parts_of(path: &str) -> Vec<&str> {
    path.split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .collect()
}

/// What a trace is called wherever its run folder is moved: its test's folder, or else its own name.
pub fn trace_name(path: &str) -> String {
    crate::text::pattern!(STOCK_NAME, r"^trace(-\d{1,2})?\.(zip|trace)$");
    match parts_of(path).as_slice() {
        [.., folder, file] if STOCK_NAME.is_match(file) => (*folder).to_owned(),
        [.., file] => file
            .trim_end_matches(".zip")
            .trim_end_matches(".trace")
            .to_owned(),
        [] => String::new(),
    }
}
