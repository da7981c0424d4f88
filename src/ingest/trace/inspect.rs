//! Every visible link and control of every snapshot, before any grouping.

use anyhow::Result;
use serde_json::{Value, json};

use super::PageCache;
use super::model::Trace;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::evidence::mask::Secrets;
use crate::ingest::archive::Archive;
use crate::ingest::emulation::Emulation;

pub fn inspect(archive: &mut Archive, secrets: &mut Secrets) -> Result<Value> {
    let trace = Trace::read(archive, Emulation::default(), secrets)?;
    let cache = PageCache::new(Vec::new());
    let reader = SnapshotReader::new(&cache, &trace, archive);
    let snapshots = trace.snapshots.iter().map(|snapshot| {
        json!({
            "call_id": snapshot.call_id,
            "phase": snapshot.phase,
            "page_id": snapshot.page_id,
            "main_frame": snapshot.is_main,
            "url": snapshot.url,
            "controls": reader.with_page(snapshot, controls),
        })
    });
    Ok(json!({ "snapshots": snapshots.collect::<Value>() }))
}

fn controls(page: &Page) -> Value {
    let controls = page.operables().iter().map(|&id| {
        let locator = page.locator(id);
        json!({
            "role": page.role(id).unwrap_or_default(),
            "name": page.name(id),
            "tag": page.doc.tag(id),
            "locator": locator,
            "positional": locator.is_positional(),
        })
    });
    controls.collect()
}
