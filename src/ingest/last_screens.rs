//! Keeps the last screenshot of each test, for the workbook. One that shows a secret is left out.

use anyhow::Result;

use super::archive::Archive;
use crate::evidence::mask::Masker;
use crate::store::json;
use crate::workspace::{Workspace, files};

/// Where a trace has the picture, and what it shows. It waits until every secret of the call is known.
pub struct LastScreen {
    /// The number of its trace in the call.
    pub trace: usize,
    pub entry: String,
    pub file: String,
    pub has_failed: bool,
    /// The page's text and values, packed.
    pub words: Vec<u8>,
}

/// Failed tests come first, as far as the budget goes.
pub fn store(
    mut screens: Vec<LastScreen>,
    mut budget_bytes: usize,
    workspace: &Workspace,
    masker: &Masker,
    open: &dyn Fn(usize) -> Result<Archive>,
) -> Result<()> {
    screens.sort_by_key(|screen| !screen.has_failed);
    for screen in screens {
        let words = json::unpack(&screen.words)?;
        if masker.mask(&words) != words {
            continue;
        }
        // A trace that has gone since it was read costs only its picture.
        let Ok(Some(bytes)) = open(screen.trace).and_then(|mut trace| trace.read(&screen.entry))
        else {
            continue;
        };
        let Some(left) = budget_bytes.checked_sub(bytes.len()) else {
            break;
        };
        budget_bytes = left;
        files::write(&workspace.screenshot(&screen.file), bytes)?;
    }
    Ok(())
}
