//! The verdicts of faulted runs. They are kept apart from the evidence, and belong to no iteration.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::json::{self, FORMAT_VERSION};
use crate::evidence::verdict::{Verdict, Verdicts};
use crate::workspace::Workspace;

#[derive(Serialize, Deserialize)]
struct File {
    format_version: u32,
    verdicts: Verdicts,
}

pub fn read(workspace: &Workspace) -> Result<Verdicts> {
    let file: Option<File> = json::read_if_present(&workspace.verdicts())?;
    Ok(file.map(|file| file.verdicts).unwrap_or_default())
}

/// Whether a verdict is later than the one that is known for its fault.
pub fn is_news(known: &Verdicts, key: &str, verdict: &Verdict) -> bool {
    known.get(key).is_none_or(|known| known.at < verdict.at)
}

/// Returns all the verdicts, and how many faults have one that they did not have.
pub fn add(
    workspace: &Workspace,
    new: impl IntoIterator<Item = (String, Verdict)>,
) -> Result<(Verdicts, usize)> {
    let mut file = File {
        format_version: FORMAT_VERSION,
        verdicts: read(workspace)?,
    };
    let mut changed = BTreeSet::new();
    for (key, verdict) in new {
        if is_news(&file.verdicts, &key, &verdict) {
            file.verdicts.insert(key.clone(), verdict);
            changed.insert(key);
        }
    }
    if !changed.is_empty() {
        json::write(&workspace.verdicts(), &file)?;
    }
    Ok((file.verdicts, changed.len()))
}
