//! Where a project has its results, if not in Playwright's default places.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive::read_file;
use super::cut_short::LAST_RUN;
use crate::text::pattern;
use crate::workspace::{Workspace, files};

/// How many folders deep an output folder is looked for.
const MAX_DEPTH: usize = 4;

/// The paths that the Playwright config in a folder spells out as an `outputDir` or as a JSON `outputFile`.
pub fn named_by_config(folder: &Path) -> Vec<PathBuf> {
    pattern!(CONFIG, r"^playwright\.config\.[cm]?[jt]s$");
    pattern!(
        PLACE,
        r#"\boutput(Dir|File)["']?\s*:\s*["'`]([^"'`$\n]+)["'`]\s*([,}]|$)"#
    );
    let names = files::names_in(&folder.join("."));
    let Some(config) = names.iter().find(|name| CONFIG.is_match(name)) else {
        return Vec::new();
    };
    let source = read_file(&folder.join(config)).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let code = source
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//") && !line.starts_with('*'));
    code.flat_map(|line| PLACE.captures_iter(line))
        .filter(|place| &place[1] == "Dir" || place[2].ends_with(".json"))
        .map(|place| folder.join(place[2].trim_start_matches("./")))
        .collect()
}

/// What a search below the working folder has found.
#[derive(Default)]
pub struct Searched {
    /// The folders that hold Playwright's note on its last run, or tests' folders with a trace in them.
    pub output_folders: BTreeSet<PathBuf>,
    /// The JSON files that may be reports, to judge by their names.
    pub possible_reports: Vec<PathBuf>,
}

/// For a config that computes its paths, or that is in another folder.
pub fn search(workspace: &Workspace) -> Searched {
    pattern!(REPORT_NAME, r"(?i)(report|result).*\.json$");
    let may_hold_results = |entry: &DirEntry| {
        let is_clutter = ["node_modules", ".git"]
            .map(Some)
            .contains(&entry.file_name().to_str());
        let is_workspace =
            entry.depth() > 0 && entry.file_type().is_dir() && workspace.is_at(entry.path());
        !is_clutter && !is_workspace
    };
    // A trace lies two levels below its output folder.
    let entries = WalkDir::new(".")
        .max_depth(MAX_DEPTH + 2)
        .sort_by_file_name();
    let mut searched = Searched::default();
    for entry in entries.into_iter().filter_entry(may_hold_results).flatten() {
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
        let name = entry.file_name().to_string_lossy();
        let output_folder = match &*name {
            LAST_RUN => path.parent(),
            "trace.zip" => path.ancestors().nth(2),
            _ => None,
        };
        if let Some(folder) = output_folder.filter(|folder| *folder != Path::new("")) {
            searched.output_folders.insert(folder.to_owned());
        } else if entry.file_type().is_file() && REPORT_NAME.is_match(&name) {
            searched.possible_reports.push(path.to_owned());
        }
    }
    searched
}
