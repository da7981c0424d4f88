//! Output folders of runs that were killed or stopped. With no report to say so, the traces of
//! the tests that finished would pass for a whole run.

use std::path::{Path, PathBuf};

use super::archive::read_file;

/// Playwright writes it when a run ends, however that is.
pub const LAST_RUN: &str = ".last-run.json";
/// A worker removes this folder when it stops.
pub const WORKER_FOLDER: &str = ".playwright-artifacts";

/// The run's folder, if this entry of it shows that the run did not get to its end.
pub fn shown_by(entry: &Path) -> Option<PathBuf> {
    let (folder, name) = (entry.parent()?, entry.file_name()?.to_str()?);
    let is_cut_short = if name == LAST_RUN {
        let last_run: serde_json::Value = serde_json::from_slice(&read_file(entry).ok()?).ok()?;
        matches!(
            last_run["status"].as_str(),
            Some("interrupted" | "timedout")
        )
    } else {
        name.starts_with(WORKER_FOLDER) && !folder.join(LAST_RUN).exists()
    };
    is_cut_short.then(|| folder.to_owned())
}

/// Whether a report is of the run in a folder. It then tells which tests are missing.
pub fn is_told_by(report: &Path, folder: &Path) -> bool {
    let (Ok(report), Ok(folder)) = (report.canonicalize(), folder.canonicalize()) else {
        return false;
    };
    if report.starts_with(&folder) {
        return true;
    }
    // Playwright empties only the folder. A killed run writes no report, so one above it may be of the run before.
    let changed_at = |path: &Path| path.metadata().and_then(|facts| facts.modified()).ok();
    let is_above = report
        .parent()
        .is_some_and(|above| folder.starts_with(above));
    is_above && (folder.join(LAST_RUN).exists() || changed_at(&report) >= changed_at(&folder))
}
