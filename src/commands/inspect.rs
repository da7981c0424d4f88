//! `othello inspect`, which the accuracy benchmark compares with the browser.

use std::path::Path;

use anyhow::{Context as _, Result};
use serde_json::Value;

use super::context::Context;
use crate::evidence::mask::Masker;
use crate::ingest::archive::Archive;
use crate::ingest::trace::inspect::inspect;

pub fn run(context: &Context, trace: &Path) -> Result<Value> {
    let mut secrets = context.variables.secrets();
    let snapshots =
        Archive::open_zip(trace).and_then(|mut archive| inspect(&mut archive, &mut secrets));
    let plain = snapshots.with_context(|| trace.display().to_string())?;
    let json = plain.to_string();
    let masked = Masker::new(secrets).mask_json(&json)?;
    let mut masked: Value = serde_json::from_str(&masked)?;
    // Playwright's id of a tab is random, like a token, and the benchmark pairs snapshots by it.
    let masked_snapshots = masked["snapshots"].as_array_mut().into_iter().flatten();
    for (index, snapshot) in masked_snapshots.enumerate() {
        snapshot["page_id"] = plain["snapshots"][index]["page_id"].clone();
    }
    Ok(masked)
}
