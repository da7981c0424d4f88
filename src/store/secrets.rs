//! Carries secrets from one `collect` call to the others: forward as fingerprints, and back by masking what is stored.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::json::{self, FORMAT_VERSION};
use super::pictures;
use crate::evidence::mask::{Fingerprint, Masker, Secrets};
use crate::lang::tr;
use crate::text::hash;
use crate::workspace::{Item, Workspace, files};

/// Tests that make up a password on each run would add to the list for ever.
const MAX_FINGERPRINTS: usize = 20_000;

/// The secrets that a workspace's files have been masked against.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    format_version: u32,
    /// Those of the environment, by their names.
    variables: BTreeSet<String>,
    /// The others. Among those that can be guessed and among the rest, the oldest come first.
    pub fingerprints: Vec<Fingerprint>,
}

impl Remembered {
    /// A damaged list is no reason to refuse new evidence. The next call writes it anew.
    pub fn read(workspace: &Workspace) -> Self {
        let Ok(mut remembered) = json::read::<Self>(&workspace.fingerprints()) else {
            return Self::default();
        };
        let private = private_file(workspace).and_then(|path| json::read::<Self>(&path));
        let guessable = private.unwrap_or_default().fingerprints;
        remembered.fingerprints.extend(guessable);
        remembered
    }

    /// Only the fingerprints that can be guessed, or only the others.
    fn part(&self, is_guessable: bool) -> Self {
        let mut part = self.clone();
        part.fingerprints
            .retain(|own| own.is_guessable == is_guessable);
        part
    }

    /// A workspace gets uploaded and shared, so the fingerprints by which a password could be guessed stay on this machine.
    fn write_private(&self, workspace: &Workspace) -> Result<()> {
        let (guessable, path) = (self.part(true), private_file(workspace)?);
        if guessable.fingerprints.is_empty() {
            return files::remove(&path);
        }
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(&serde_json::to_vec(&guessable)?)?;
        file.persist(path)?;
        Ok(())
    }

    fn with(&self, secrets: &Secrets) -> Self {
        let new = secrets
            .remembered
            .iter()
            .cloned()
            .chain(secrets.fingerprints());
        let all = self
            .fingerprints
            .iter()
            .cloned()
            .chain(new)
            .unique()
            .collect_vec();
        Self {
            format_version: FORMAT_VERSION,
            variables: self
                .variables
                .iter()
                .chain(secrets.variable_names())
                .cloned()
                .collect(),
            fingerprints: all[all.len().saturating_sub(MAX_FINGERPRINTS)..].to_vec(),
        }
    }
}

/// Where this machine keeps a workspace's guessable fingerprints. It is named for the workspace and its user.
fn private_file(workspace: &Workspace) -> Result<PathBuf> {
    let public = workspace.fingerprints();
    let folder = public.parent().unwrap_or(&public).canonicalize()?;
    let name = hash(format!("{folder:?} {:?}", std::env::home_dir()));
    Ok(std::env::temp_dir().join(format!("othello-fingerprints-{name}.json")))
}

/// Masks what the workspace holds against the secrets that are new to it, and remembers them.
/// It is called before the call's own evidence is stored. `reports` are the files that other stages have written.
pub fn catch_up(
    workspace: &Workspace,
    secrets: Secrets,
    reports: Vec<PathBuf>,
    has_joined_pictures: bool,
    warn: impl Fn(String),
) -> Result<()> {
    let before = Remembered::read(workspace);
    let after = before.with(&secrets);
    let has_news = after.variables != before.variables || after.fingerprints != before.fingerprints;
    let mut iterations = workspace.iterations().into_iter();
    let has_evidence = iterations.any(|iteration| workspace.has_evidence(iteration));
    if has_joined_pictures || has_news && has_evidence {
        mask_stored_files(workspace, &Masker::new(secrets), reports)?;
    }
    if !has_news {
        return Ok(());
    }
    json::write(&workspace.fingerprints(), &after.part(false))?;
    // A container may have no folder for temporary files. This call's own evidence is masked all the same.
    if let Err(cause) = after.write_private(workspace) {
        warn(tr!(
            "cannot remember this run's passwords, so a later `collect` may not mask them: {cause}. Set TMPDIR (TMP on Windows) to a folder that can be written, and collect this run again",
            "この実行のパスワードを記憶できないため、以降の `collect` ではマスクされないことがあります（{cause}）。TMPDIR（Windows では TMP）に書き込めるフォルダーを指定し、この実行結果をもう一度 collect してください"
        ));
    }
    Ok(())
}

fn mask_stored_files(workspace: &Workspace, masker: &Masker, reports: Vec<PathBuf>) -> Result<()> {
    let mut evidence = BTreeSet::from_iter(workspace.walks().into_iter().map(|(_, path)| path));
    for (iteration, item) in workspace
        .iterations()
        .into_iter()
        .cartesian_product([Item::Run, Item::Recording])
    {
        let hashes = workspace.items(iteration, item).into_iter();
        evidence.extend(hashes.map(|hash| workspace.item(iteration, item, &hash)));
    }
    let all = workspace.stored_files(reports);
    let mask = |path: &PathBuf| mask_file(path, evidence.contains(path), masker);
    let changes: Vec<bool> = all.par_iter().map(mask).collect::<Result<_>>()?;
    // These two reports hold screenshots, and `report` writes them again.
    let holds_screenshots = |path: &&PathBuf| has_ending(path, "html") || has_ending(path, "xlsx");
    if changes.contains(&true) {
        all.iter()
            .filter(holds_screenshots)
            .try_for_each(|path| files::remove(path))?;
    }
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

/// Whether the file held a secret. One that is no text, or is damaged, is left for the stage that reads it.
fn mask_file(path: &Path, is_evidence: bool, masker: &Masker) -> Result<bool> {
    let is_packed = has_ending(path, "gz");
    let read = || match is_packed {
        true => json::unpack(&std::fs::read(path).ok()?).ok(),
        false => std::fs::read_to_string(path).ok(),
    };
    if path.is_symlink() || has_ending(path, "cjs") {
        return Ok(false);
    }
    let Some(text) = read() else {
        return Ok(false);
    };
    let masked = if is_evidence {
        masker.mask_json(&text).unwrap_or(Cow::Borrowed(&text))
    } else {
        masker.mask_file(&text)
    };
    if masked == text {
        return Ok(false);
    }
    if let Some(screenshots) = pictures::screenshots_described_by(path) {
        screenshots
            .iter()
            .try_for_each(|path| files::remove(path))?;
        files::remove(path)?;
    } else if is_packed {
        files::write(path, json::pack(&masked)?)?;
    } else {
        files::write(path, &*masked)?;
    }
    Ok(true)
}
