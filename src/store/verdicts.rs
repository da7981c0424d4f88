//! The verdicts of faulted runs. They are kept apart from the evidence, and belong to no iteration.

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

/// Returns how many faults have a verdict that they did not have.
pub fn add(
    workspace: &Workspace,
    new: impl IntoIterator<Item = (String, Verdict)>,
) -> Result<usize> {
    let before = read(workspace)?;
    let mut verdicts = before.clone();
    for (key, verdict) in new {
        if verdicts.get(&key).is_none_or(|known| known.at < verdict.at) {
            verdicts.insert(key, verdict);
        }
    }
    let changed = verdicts
        .iter()
        .filter(|(key, verdict)| before.get(*key) != Some(verdict))
        .count();
    if changed > 0 {
        json::write(
            &workspace.verdicts(),
            &File {
                format_version: FORMAT_VERSION,
                verdicts,
            },
        )?;
    }
    Ok(changed)
}
