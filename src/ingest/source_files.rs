//! What a test's code was when its trace was collected. A pass after a failure is a repair only if that has changed.

use std::path::Path;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::archive::read_file;
use crate::sync::lock;
use crate::text::hash;

/// The hash of each file that has been asked for. Most tests share theirs with others.
#[derive(Default)]
pub struct SourceFiles(Mutex<FxHashMap<String, String>>);

impl SourceFiles {
    /// One hash for each path, or none at all if the tests ran elsewhere. That of a file that is not here is empty.
    pub fn hashes(&self, paths: &[String]) -> Vec<String> {
        let mut known = lock(&self.0);
        let mut hashes = Vec::new();
        for path in paths {
            let entry = known.entry(path.clone());
            let hash = entry.or_insert_with(|| hash_of(Path::new(path)).unwrap_or_default());
            hashes.push(hash.clone());
        }
        if hashes.iter().all(String::is_empty) {
            hashes.clear();
        }
        hashes
    }
}

/// A trace can name any path, so only a file below the working folder is read.
fn hash_of(path: &Path) -> Option<String> {
    let (path, here) = (
        path.canonicalize().ok()?,
        Path::new(".").canonicalize().ok()?,
    );
    if !path.starts_with(here) || !path.is_file() {
        return None;
    }
    Some(hash(read_file(&path).ok()?))
}
