//! Keeps the screenshot of each failure, and the last one of each test for the workbook. One that shows a secret is left out.

use anyhow::Result;

use super::archive::Archive;
use super::trace::screenshots::ScreenText;
use crate::evidence::mask::Masker;
use crate::store::{json, pictures};
use crate::workspace::Workspace;

/// Where a trace has a screenshot, and what that shows. It waits until every secret of the call is known.
pub struct PendingScreenshot {
    /// The number of its trace in the call.
    pub trace: usize,
    pub entry: String,
    pub file: String,
    pub has_failed: bool,
    /// Only the workbook's screenshots count against its budget.
    pub is_for_the_workbook: bool,
    /// A [`ScreenText`] as packed JSON.
    pub text: Vec<u8>,
}

/// Failed tests come first, as far as the workbook's budget goes.
pub fn store(
    mut screenshots: Vec<PendingScreenshot>,
    budget_bytes: usize,
    workspace: &Workspace,
    masker: &Masker,
    open: &dyn Fn(usize) -> Result<Archive>,
) -> Result<()> {
    screenshots.sort_by_key(|screenshot| !screenshot.has_failed);
    let mut room = Some(budget_bytes);
    for screenshot in screenshots {
        if screenshot.is_for_the_workbook && room.is_none() {
            continue;
        }
        let text: ScreenText = serde_json::from_str(&json::unpack(&screenshot.text)?)?;
        if text.shows_a_secret(masker) {
            continue;
        }
        // A trace that has gone since it was read costs only its picture.
        let read = open(screenshot.trace).and_then(|mut trace| trace.read(&screenshot.entry));
        let Ok(Some(bytes)) = read else {
            continue;
        };
        if !bytes.starts_with(b"\xff\xd8") && !bytes.starts_with(b"\x89PNG") {
            continue;
        }
        if screenshot.is_for_the_workbook {
            room = room.and_then(|room| room.checked_sub(bytes.len()));
            if room.is_none() {
                continue;
            }
        }
        pictures::write_screenshot(workspace, &screenshot.file, &bytes, text.all())?;
    }
    Ok(())
}
