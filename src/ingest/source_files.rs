//! What the tests' own files tell, if `collect` runs where they are.

use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::archive::read_file;
use super::paths::on_this_machine;
use crate::evidence::run::Run;
use crate::sync::lock;
use crate::text::{hash, pattern};

/// The hash of each file that has been asked for. A pass after a failure is a repair only if one has changed.
#[derive(Default)]
pub struct SourceFiles(Mutex<FxHashMap<String, String>>);

impl SourceFiles {
    /// One hash for each path, or none at all if the tests ran elsewhere. That of a file that is not here is empty.
    pub fn hashes(&self, paths: &[String]) -> Vec<String> {
        let mut known = lock(&self.0);
        let mut hashes = Vec::new();
        for path in paths {
            let entry = known.entry(path.clone());
            let hash = entry.or_insert_with(|| read(Path::new(path)).map(hash).unwrap_or_default());
            hashes.push(hash.clone());
        }
        if hashes.iter().all(String::is_empty) {
            hashes.clear();
        }
        hashes
    }
}

/// Whether a spec of a run marks a test or a group with `only`, for which Playwright leaves all others out.
pub fn has_only(run: &Run) -> bool {
    pattern!(ONLY, r"(?m)^\s*(test|it)(\.\w+)*\.only\s*\(");
    pattern!(COMMENT, r"(?ms)^\s*/\*.*?\*/");
    let config = on_this_machine(&run.config);
    let folder = config.parent().unwrap_or(&config).join(&run.test_dir);
    let specs = run.tests.iter().map(|test| &test.file).unique();
    specs
        .filter_map(|spec| read(&folder.join(spec)))
        .any(|source| ONLY.is_match(&COMMENT.replace_all(&String::from_utf8_lossy(&source), "")))
}

/// A trace or a report can name any path, so only a file below the working folder is read.
pub fn read(path: &Path) -> Option<Vec<u8>> {
    let (path, here) = (
        path.canonicalize().ok()?,
        Path::new(".").canonicalize().ok()?,
    );
    if !path.starts_with(here) || !path.is_file() {
        return None;
    }
    read_file(&path).ok()
}
