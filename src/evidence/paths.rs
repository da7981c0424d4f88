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

/// Whether `named` is a file's path or that of a folder above it. The two may start at different folders.
pub fn names(named: &str, file: &str) -> bool {
    let without_dots = |path| {
        Vec::from_iter(
            parts_of(path)
                .into_iter()
                .filter(|part| !matches!(*part, "" | "." | "..")),
        )
    };
    let (named, file) = (without_dots(named), without_dots(file));
    let is_within = file.windows(named.len().max(1)).any(|own| own == named);
    is_within || (1..named.len()).any(|start| file.starts_with(&named[start..]))
}
