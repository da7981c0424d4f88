//! Keeps pictures of the pages. Once all traces are read, and so all secrets known, the few
//! snapshots that show everything are chosen, and only their traces are opened again.

mod choice;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::choice::Look;
pub use self::choice::Shortlist;
use super::archive::Archive;
use super::contained;
use super::trace::PageMemory;
use super::trace::picture::{self, Drawing};
use crate::evidence::mask::Masker;
use crate::evidence::picture::{Part, Picture, part_file, picture_file};
use crate::text::digest;
use crate::workspace::Workspace;
use crate::workspace::files::{self, FORMAT_VERSION};

/// The report chooses by risk, which is not known yet, so more is stored than it may show.
const STORED_PER_SHOWN: usize = 3;
/// How many pictures are in memory at once.
const PICTURES_AT_ONCE: usize = 64;

pub struct Album<'a> {
    pub workspace: &'a Workspace,
    pub memory: &'a PageMemory,
    pub masker: &'a Masker,
    pub budget_bytes: usize,
    /// Opens one of the call's traces again.
    pub open: &'a (dyn Fn(usize) -> Result<Archive> + Sync),
}

impl Album<'_> {
    pub fn add(&self, shortlist: Shortlist) -> Result<()> {
        let looks = shortlist.into_looks();
        let chosen = choice::choose(&looks);
        let (mut stored_parts, mut stored_bytes) = (BTreeSet::new(), 0);
        for some in chosen.chunks(PICTURES_AT_ONCE) {
            if stored_bytes >= self.budget_bytes * STORED_PER_SHOWN {
                break;
            }
            let mut by_trace: BTreeMap<usize, Vec<&Look>> = BTreeMap::new();
            for &look in some {
                by_trace.entry(look.trace).or_default().push(look);
            }
            // A trace that has gone since it was read costs only its pictures.
            let drawn: Vec<_> = by_trace
                .par_iter()
                .filter_map(|(&trace, looks)| contained(|| self.draw(trace, looks)).ok())
                .collect();
            for (name, Drawing { picture, parts }) in drawn.into_iter().flatten() {
                for (digest, text) in picture.parts.iter().zip(parts) {
                    if stored_parts.insert(digest.clone()) {
                        let format_version = FORMAT_VERSION;
                        stored_bytes += self.write(
                            &part_file(digest),
                            &Part {
                                format_version,
                                text,
                            },
                        )?;
                    }
                }
                stored_bytes += self.write(&picture_file(&name), &picture)?;
            }
        }
        self.drop_outdated()
    }

    fn draw(&self, trace: usize, looks: &[&Look]) -> Result<Vec<(String, Drawing)>> {
        let snapshots: Vec<_> = looks.iter().map(|look| look.snapshot).collect();
        let drawings = picture::draw(
            &mut (self.open)(trace)?,
            &snapshots,
            self.memory,
            self.masker,
        )?;
        let named = looks.iter().zip(drawings).map(|(look, mut drawing)| {
            drawing.picture.format_version = FORMAT_VERSION;
            drawing.picture.host_url.clone_from(&look.host_url);
            (
                digest(format!("{} {}", look.digest, look.snapshot)),
                drawing,
            )
        });
        Ok(named.collect())
    }

    fn write(&self, name: &str, document: &impl serde::Serialize) -> Result<usize> {
        let json = serde_json::to_string(document)?;
        let path = self.workspace.screenshot(name);
        files::write(&path, self.masker.mask_json(&json)?.as_bytes())?;
        Ok(json.len())
    }

    /// Removes each picture that shows nothing beyond newer ones, and the parts that only it had.
    fn drop_outdated(&self) -> Result<()> {
        let mut stored = Vec::new();
        for digest in self.workspace.pictures("page") {
            let path = self.workspace.screenshot(&picture_file(&digest));
            // One that cannot be read is not ours to judge, and the report names it.
            if let Ok(picture) = files::read_json::<Picture>(&path) {
                let shows = choice::contents(&picture.url, picture.controls.iter());
                stored.push((
                    Reverse((picture.taken_at, shows.len())),
                    path,
                    shows,
                    picture.parts,
                ));
            }
        }
        stored.sort();
        let (mut shown, mut used) = (FxHashSet::default(), FxHashSet::default());
        for (_, path, shows, parts) in stored {
            if shows.iter().all(|square| shown.contains(square)) {
                files::remove(&path)?;
            } else {
                shown.extend(shows);
                used.extend(parts);
            }
        }
        let parts = self.workspace.pictures("sheet");
        let mut unused = parts.iter().filter(|digest| !used.contains(*digest));
        unused.try_for_each(|digest| files::remove(&self.workspace.screenshot(&part_file(digest))))
    }
}
