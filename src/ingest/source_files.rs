//! What the tests' own files tell, if `collect` runs where they are.

use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::archive::read_file;
use super::statements;
use super::step_code::{self, Line};
use crate::evidence::paths::on_this_machine;
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::sync::lock;
use crate::text::hash;
use crate::text::js_syntax::Script;

/// The files that have been asked for, by their paths. One that is not here is `None`.
#[derive(Default)]
pub struct SourceFiles(Mutex<FxHashMap<String, Option<SourceFile>>>);

struct SourceFile {
    /// A pass after a failure is a repair only if this has changed.
    hash: String,
    script: Option<Script>,
    lines: FxHashMap<u32, Option<Line>>,
}

impl SourceFile {
    fn read(path: &str) -> Option<Self> {
        let bytes = read(Path::new(path))?;
        Some(Self {
            script: Script::parse(&String::from_utf8_lossy(&bytes), path),
            hash: hash(bytes),
            lines: FxHashMap::default(),
        })
    }

    fn line(&mut self, number: u32) -> Option<Line> {
        let read = || Line::read(self.script.as_ref()?, number);
        self.lines.entry(number).or_insert_with(read).clone()
    }
}

impl SourceFiles {
    /// Adds what a recording's files say, unless the tests ran elsewhere. The hash of a file that is not here is empty.
    pub fn describe(&self, recording: &mut Recording) {
        let mut known = lock(&self.0);
        let mut hashes = Vec::new();
        for path in &recording.files {
            let file = known
                .entry(path.clone())
                .or_insert_with(|| SourceFile::read(path));
            hashes.push(
                file.as_ref()
                    .map(|file| file.hash.clone())
                    .unwrap_or_default(),
            );
        }
        if !hashes.iter().all(String::is_empty) {
            recording.file_hashes = hashes;
            step_code::describe(recording, |path, line| {
                known.get_mut(path)?.as_mut()?.line(line)
            });
        }
        if let Some((spec, line)) = statements::place_of_test(recording)
            && let Some(file) = &known[&recording.files[spec]]
            && let Some(script) = &file.script
        {
            recording.statements = statements::read(recording, script, spec as u32, line);
        }
    }
}

/// Whether a spec of a run marks a test or a group with `only`, for which Playwright leaves all others out.
pub fn has_only(run: &Run) -> bool {
    let config = on_this_machine(&run.config);
    let folder = config.parent().unwrap_or(&config).join(&run.test_dir);
    let mut specs = run.tests.iter().map(|test| &test.file).unique();
    specs.any(|spec| {
        let source = read(&folder.join(spec)).unwrap_or_default();
        marks_only(&String::from_utf8_lossy(&source), spec)
    })
}

fn marks_only(source: &str, file: &str) -> bool {
    // Few specs have the word at all, and the others need not be parsed.
    if !source.contains(".only") {
        return false;
    }
    let Some(script) = Script::parse(source, file) else {
        return false;
    };
    let mut holders = script
        .mentions("only")
        .filter_map(|only| only.parent()?.parent());
    holders.any(|holder| {
        let path = holder.as_call().map(|call| call.function.path());
        matches!(path.as_deref(), Some(["test" | "it", .., "only"]))
    })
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

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_call_marks_a_test_with_only() {
        for (source, expected) in [
            ("test.describe.only('cart', () => {});", true),
            ("for (const n of all) test.only(n, () => {});", true),
            ("f(); /* for now:\ntest.only('a', () => {}); */", false),
            ("const help = `\ntest.only('a')`; filter.only('a');", false),
        ] {
            assert_eq!(super::marks_only(source, "a.spec.ts"), expected, "{source}");
        }
    }
}
