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
    let json = snapshots
        .with_context(|| trace.display().to_string())?
        .to_string();
    Ok(serde_json::from_str(
        &Masker::new(secrets).mask_json(&json)?,
    )?)
}
