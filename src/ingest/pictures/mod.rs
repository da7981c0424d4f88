//! Keeps pictures of the pages. Once all traces are read, and so all secrets known, the few
//! snapshots that show everything are chosen, and only their traces are opened again.

mod choice;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::choice::Candidate;
pub use self::choice::Shortlist;
use super::archive::Archive;
use super::bad_input::contained;
use super::trace::PageCache;
use super::trace::picture::{self, Drawing};
use crate::evidence::mask::Masker;
use crate::evidence::picture::{Part, Picture};
use crate::store::FORMAT_VERSION;
use crate::store::pictures::File;
use crate::text::hash;
use crate::workspace::Workspace;

/// The report chooses by risk, which is not known yet, so more is stored than it may show.
const STORED_PER_SHOWN: usize = 3;
/// How many pictures are in memory at once.
const PICTURES_AT_ONCE: usize = 64;

pub struct PictureWriter<'a> {
    pub workspace: &'a Workspace,
    pub cache: &'a PageCache,
    pub masker: &'a Masker,
    pub budget_bytes: usize,
    /// Opens one of the call's traces again.
    pub open: &'a (dyn Fn(usize) -> Result<Archive> + Sync),
}

impl PictureWriter<'_> {
    pub fn add(&self, shortlist: Shortlist) -> Result<()> {
        let (workspace, masker) = (self.workspace, self.masker);
        let candidates = shortlist.into_candidates();
        let chosen = choice::choose(&candidates);
        let (mut stored_parts, mut stored_bytes) = (BTreeSet::new(), 0);
        for some in chosen.chunks(PICTURES_AT_ONCE) {
            if stored_bytes >= self.budget_bytes * STORED_PER_SHOWN {
                break;
            }
            let mut by_trace: BTreeMap<usize, Vec<&Candidate>> = BTreeMap::new();
            for &candidate in some {
                by_trace.entry(candidate.trace).or_default().push(candidate);
            }
            // A trace that has gone since it was read costs only its pictures.
            let drawn: Vec<_> = by_trace
                .par_iter()
                .filter_map(|(&trace, candidates)| contained(|| self.draw(trace, candidates)).ok())
                .collect();
            for (name, Drawing { picture, parts }) in drawn.into_iter().flatten() {
                for (hash, text) in picture.parts.iter().zip(parts) {
                    if stored_parts.insert(hash.clone()) {
                        let format_version = FORMAT_VERSION;
                        let part = Part {
                            format_version,
                            text,
                        };
                        stored_bytes += File::Sheet.write(workspace, hash, &part, masker)?;
                    }
                }
                stored_bytes += File::Page.write(workspace, &name, &picture, masker)?;
            }
        }
        self.drop_outdated()
    }

    fn draw(&self, trace: usize, candidates: &[&Candidate]) -> Result<Vec<(String, Drawing)>> {
        let snapshots: Vec<_> = candidates
            .iter()
            .map(|candidate| candidate.snapshot)
            .collect();
        let drawings = picture::draw(
            &mut (self.open)(trace)?,
            &snapshots,
            self.cache,
            self.masker,
        )?;
        let named = candidates
            .iter()
            .zip(drawings)
            .map(|(candidate, mut drawing)| {
                drawing.picture.format_version = FORMAT_VERSION;
                drawing.picture.host_url.clone_from(&candidate.host_url);
                (
                    hash(format!("{} {}", candidate.hash, candidate.snapshot)),
                    drawing,
                )
            });
        Ok(named.collect())
    }

    /// Removes each picture that shows nothing beyond newer ones, and the parts that only it had.
    fn drop_outdated(&self) -> Result<()> {
        let mut stored = Vec::new();
        for hash in File::Page.stored(self.workspace) {
            // One that cannot be read is not ours to judge, and the report names it.
            if let Ok(picture) = File::Page.read::<Picture>(self.workspace, &hash) {
                let shows = choice::contents(&picture.url, picture.controls.iter());
                let rank = Reverse((picture.taken_at, shows.len()));
                stored.push((rank, hash, shows, picture.parts));
            }
        }
        stored.sort();
        let (mut shown, mut used) = (FxHashSet::default(), FxHashSet::default());
        for (_, hash, shows, parts) in stored {
            if shows.iter().all(|square| shown.contains(square)) {
                File::Page.remove(self.workspace, &hash)?;
            } else {
                shown.extend(shows);
                used.extend(parts);
            }
        }
        let parts = File::Sheet.stored(self.workspace);
        let mut unused = parts.iter().filter(|hash| !used.contains(*hash));
        unused.try_for_each(|hash| File::Sheet.remove(self.workspace, hash))
    }
}
