//! Keeps the workspace out of git. Only Othello's own files are named, since a user may keep others in the same folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::{Workspace, files};

const FILE_NAME: &str = ".gitignore";
/// The first line of a `.gitignore` that Othello made, and keeps up to date.
const HEADING: &str = "# Othello's own files. It adds to this list, and takes nothing away.";
/// What Othello calls a file while it writes it.
const TEMPORARY: &str = ".othello-*.tmp";

impl Workspace {
    /// `others` are the reports and the runners, whose names the workspace does not know.
    ///
    /// One `.gitignore` at the root names everything. If the user has one there, each folder gets its own instead.
    /// Lines are added to a user's file only where there is no other place for them.
    pub fn ignore_in_git(&self, others: &[PathBuf]) -> Result<()> {
        let root = self.folder(Path::new(""));
        let root_is_free = match std::fs::read(root.join(FILE_NAME)) {
            Ok(content) => content.starts_with(HEADING.as_bytes()),
            Err(_) => !root.join(FILE_NAME).is_symlink(),
        };
        let mut patterns: BTreeMap<PathBuf, Vec<String>> = BTreeMap::new();
        for (folder, name) in self.own_files(others) {
            let (home, way) = match way_down(&root, &folder) {
                Some(way) if root_is_free => (root.clone(), way),
                _ => (folder, String::new()),
            };
            let lines = patterns.entry(home).or_default();
            lines.extend([format!("/{way}{name}"), format!("/{way}{TEMPORARY}")]);
        }
        for (folder, lines) in patterns {
            add_lines(&folder.join(FILE_NAME), &lines)?;
        }
        Ok(())
    }

    /// Each kind of file that Othello writes, as its folder and a pattern of git's for its name.
    fn own_files(&self, others: &[PathBuf]) -> Vec<(PathBuf, String)> {
        let hash = "[0-9a-f]".repeat(16);
        let pictures = ["page", "sheet", "failure", "last"].map(|kind| format!("{kind}-{hash}.*"));
        let paths = &self.paths;
        let kinds: [(&Path, &[&str]); 6] = [
            (
                &paths.logs,
                &[
                    "iteration-[0-9]*/",
                    "result_iteration-[0-9]*.json",
                    "othello-inventory.json",
                    "othello-verdicts.json",
                    "othello-fingerprints.json",
                    "othello-run-began",
                    "walk-[0-9]*.json.gz",
                    ".lock",
                ],
            ),
            (
                &paths.results,
                &[
                    "coverage.json",
                    "coverage_iteration-[0-9]*.json",
                    "execution_iteration-[0-9]*.json",
                    "story-summary.json",
                ],
            ),
            (
                &paths.test_instructions,
                &[
                    "instruction_iteration-[0-9]*",
                    "story-*[0-9].md",
                    "story-*[0-9].claude.json",
                ],
            ),
            (&paths.screenshots, &pictures.each_ref().map(String::as_str)),
            (Path::new("faults"), &["results-[0-9]*-of-[0-9]*.jsonl"]),
            (Path::new("explore"), &["walk-[0-9]*.zip"]),
        ];
        let mut own = Vec::new();
        for (folder, names) in kinds {
            own.extend(names.iter().map(|&name| (self.folder(folder), name.into())));
        }
        for path in others {
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                own.push((folder.to_owned(), name.to_string_lossy().into_owned()));
            }
        }
        own
    }
}

/// The start of a pattern for what is in `folder`, such as `logs/`. `None` if the folder is not below the root.
fn way_down(root: &Path, folder: &Path) -> Option<String> {
    let mut way = String::new();
    for part in folder.strip_prefix(root).ok()? {
        if part == ".." {
            return None;
        }
        for letter in part.to_string_lossy().chars() {
            if matches!(letter, '*' | '?' | '[' | '\\') {
                way.push('\\');
            }
            way.push(letter);
        }
        way.push('/');
    }
    Some(way)
}

/// Adds the patterns that a `.gitignore` lacks, and changes nothing that it has.
fn add_lines(path: &Path, patterns: &[String]) -> Result<()> {
    // Git does not follow a link here, and what it leads to is not Othello's to change.
    if path.is_symlink() {
        return Ok(());
    }
    let mut content = if path.exists() {
        std::fs::read(path)?
    } else {
        // A killed `--fresh` leaves the second of these at the root, and earlier releases left the third.
        format!("{HEADING}\n/{FILE_NAME}\n/othello-was-clearing\n/.lock\n").into_bytes()
    };
    let text = String::from_utf8_lossy(&content).into_owned();
    let has_line = |wanted: &str| text.lines().any(|line| line.trim() == wanted);
    let lacking = patterns.iter().unique().filter(|line| !has_line(line));
    let lacking = lacking.collect_vec();
    if lacking.is_empty() || has_line("*") {
        return Ok(());
    }
    if !text.is_empty() && !text.ends_with('\n') {
        content.push(b'\n');
    }
    for line in lacking {
        content.extend(format!("{line}\n").bytes());
    }
    files::write(path, content)
}
