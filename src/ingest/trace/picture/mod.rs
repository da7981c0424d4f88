//! Snapshots into pictures: markup that runs nothing, requests nothing and holds no input.

mod css;
mod markup;
mod parts;
mod resources;
mod secrets;

use anyhow::Result;

use self::parts::Part;
pub use self::parts::SheetParts;
use self::resources::{Index, Resources};
use super::PageCache;
use super::model::Trace;
use super::snapshot_reader::SnapshotReader;
use crate::evidence::mask::{Masker, Secrets};
use crate::evidence::picture::Picture;
use crate::ingest::archive::Archive;
use crate::ingest::emulation::Emulation;

pub struct Drawing {
    pub picture: Picture,
    pub parts: Vec<Part>,
}

/// Draws the snapshots with these numbers.
pub fn draw(
    archive: &mut Archive,
    emulation: Emulation,
    snapshots: &[usize],
    cache: &PageCache,
    sheets: &SheetParts,
    masker: &Masker,
) -> Result<Vec<Drawing>> {
    let trace = Trace::read(archive, emulation, &mut Secrets::default())?;
    let index = Index::read(archive)?;
    let reader = SnapshotReader::new(cache, &trace, archive);
    let snapshots = snapshots.iter().filter_map(|&at| trace.snapshots.get(at));
    let drawings = snapshots.map(|snapshot| {
        let resources = Resources {
            index: &index,
            reader: &reader,
            snapshot,
            masker,
        };
        reader.with_outliner(snapshot, |page, outliner| {
            let (mut controls, mut marks) = outliner.marks();
            let readouts = outliner.mark_readouts(&mut marks, controls.len());
            for control in controls.iter_mut().filter(|_| !snapshot.is_main) {
                super::views::put_in_frame(control, snapshot);
            }
            let (html, parts) = markup::write(page, &marks, &resources, sheets);
            let picture = Picture {
                url: snapshot.url.clone(),
                taken_at: trace.started_at.map(|time| time as i64),
                width: snapshot.size.0,
                height: snapshot.size.1,
                dark: snapshot.display.dark,
                controls,
                readouts,
                parts: parts.iter().map(|part| part.hash.clone()).collect(),
                html,
                ..Picture::default()
            };
            Drawing { picture, parts }
        })
    });
    Ok(drawings.collect())
}
