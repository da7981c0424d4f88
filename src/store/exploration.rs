//! The recordings of the latest exploration. They belong to no iteration, and stay until a later one replaces them.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::value::RawValue;

use super::writer::PackedRecording;
use super::{json, migration};
use crate::evidence::mask::Masker;
use crate::evidence::recording::Recording;
use crate::text::hash;
use crate::workspace::{Workspace, files};

pub fn read(workspace: &Workspace) -> Result<Vec<Recording>> {
    let read =
        |(_, path): &(i64, PathBuf)| json::read_migrated(path, migration::recording::migrate);
    workspace.walks().par_iter().map(read).collect()
}

/// The recordings as they are stored, for coverage.json to carry them to another workspace.
pub fn export(workspace: &Workspace) -> Result<Vec<Box<RawValue>>> {
    let read = |(_, path): &(i64, PathBuf)| json::read(path);
    workspace.walks().par_iter().map(read).collect()
}

/// A recording that [`export`] gave, with the exploration that it is part of.
pub fn import(stored: &RawValue) -> Result<(i64, PackedRecording)> {
    let recording: Recording = serde_json::from_str(&migration::recording::migrate(stored.get())?)?;
    let walk = recording.walk.as_ref();
    let exploration = walk.map_or(0, |walk| walk.exploration);
    let name = hash(&recording.name);
    Ok((exploration, PackedRecording::new(name, &recording)?))
}

/// Keeps the recordings of the latest exploration, whether they are stored or new. Returns how many were added.
pub fn add(
    workspace: &Workspace,
    new: &[(i64, PackedRecording)],
    masker: &Masker,
) -> Result<usize> {
    let stored = workspace.walks();
    let explorations = stored.iter().map(|(exploration, _)| *exploration);
    let latest = explorations.chain(new.iter().map(|own| own.0)).max();
    let mut added = 0;
    for (exploration, recording) in new.iter().filter(|own| Some(own.0) == latest) {
        let path = workspace.walk(*exploration, &hash(&recording.name));
        if !path.exists() {
            recording.write(&path, masker)?;
            added += 1;
        }
    }
    for (_, path) in stored.iter().filter(|own| Some(own.0) != latest) {
        files::remove(path)?;
    }
    Ok(added)
}
