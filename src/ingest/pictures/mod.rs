//! Keeps pictures of the pages. Once all traces are read, and so all secrets known, the few
//! snapshots that show everything are chosen, and only their traces are opened again.

mod choice;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::choice::Candidate;
pub use self::choice::Shortlist;
use super::archive::Archive;
use super::bad_input::contained;
use super::emulation::Emulation;
use super::trace::PageCache;
use super::trace::picture::{self, Drawing, SheetParts};
use crate::evidence::mask::Masker;
use crate::evidence::picture::{Part, Picture};
use crate::store::FORMAT_VERSION;
use crate::store::pictures::File;
use crate::text::hash;
use crate::workspace::Workspace;

/// The report chooses by risk, which is not known yet, so more is stored than it may show.
const STORED_PER_SHOWN: usize = 3;
/// How many pictures are drawn before their size is known.
const FIRST_ROUND: usize = 64;

pub struct PictureWriter<'a> {
    pub workspace: &'a Workspace,
    pub cache: &'a PageCache,
    pub sheets: SheetParts,
    pub masker: &'a Masker,
    pub budget_bytes: usize,
    /// Opens one of the call's traces again.
    pub open: &'a (dyn Fn(usize) -> Result<Archive> + Sync),
    /// What the report of one of those traces says of its browser.
    pub emulation: &'a (dyn Fn(usize) -> Emulation + Sync),
}

impl PictureWriter<'_> {
    pub fn add(&self, shortlist: Shortlist) -> Result<()> {
        let candidates = shortlist.into_candidates();
        let chosen = choice::choose(&candidates);
        let (mut stored_parts, mut stored_bytes) = (BTreeSet::new(), 0);
        let budget = self.budget_bytes * STORED_PER_SHOWN;
        let mut done = 0;
        while done < chosen.len() && stored_bytes < budget {
            // A trace is read once in each round, so the rounds grow, as far as the budget seems to reach.
            let affordable = done * budget / stored_bytes.max(1);
            let end = chosen
                .len()
                .min(affordable.clamp(done + FIRST_ROUND, done * 16 + FIRST_ROUND));
            stored_bytes += self.add_round(&chosen[done..end], &mut stored_parts)?;
            done = end;
        }
        self.drop_outdated()
    }

    /// Returns how many bytes it stored.
    fn add_round(
        &self,
        chosen: &[&Candidate],
        stored_parts: &mut BTreeSet<String>,
    ) -> Result<usize> {
        let (workspace, masker) = (self.workspace, self.masker);
        let by_trace = chosen
            .iter()
            .copied()
            .into_group_map_by(|candidate| candidate.trace);
        // A trace that has gone since it was read costs only its pictures.
        let drawn: Vec<_> = by_trace
            .par_iter()
            .filter_map(|(&trace, candidates)| contained(|| self.draw(trace, candidates)).ok())
            .flatten_iter()
            .collect();
        let parts = drawn.iter().flat_map(|(_, drawing)| &drawing.parts);
        let new_parts = parts
            .filter(|part| stored_parts.insert(part.hash.clone()))
            .collect_vec();
        let of_parts = new_parts.par_iter().map(|part| {
            let stored = Part {
                format_version: FORMAT_VERSION,
                text: part.text.to_string(),
            };
            File::Sheet.write(workspace, &part.hash, &stored, masker)
        });
        let of_pages = drawn
            .par_iter()
            .map(|(name, drawing)| File::Page.write(workspace, name, &drawing.picture, masker));
        of_parts.chain(of_pages).sum()
    }

    fn draw(&self, trace: usize, candidates: &[&Candidate]) -> Result<Vec<(String, Drawing)>> {
        let snapshots: Vec<_> = candidates
            .iter()
            .map(|candidate| candidate.snapshot)
            .collect();
        let drawings = picture::draw(
            &mut (self.open)(trace)?,
            (self.emulation)(trace),
            &snapshots,
            self.cache,
            &self.sheets,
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
