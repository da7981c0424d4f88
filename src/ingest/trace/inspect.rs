//! Every visible link and control of every snapshot, before any grouping.

use anyhow::Result;
use serde_json::{Value, json};

use super::PageMemory;
use super::streams::Trace;
use super::viewer::Viewer;
use crate::dom::Page;
use crate::evidence::mask::Secrets;
use crate::ingest::archive::Archive;

pub fn inspect(archive: &mut Archive, secrets: &mut Secrets) -> Result<Value> {
    let trace = Trace::read(archive, secrets)?;
    let memory = PageMemory::default();
    let viewer = Viewer::new(&memory, &trace, archive);
    let snapshots = trace.snapshots.iter().map(|snapshot| {
        json!({
            "call_id": snapshot.call_id,
            "phase": snapshot.phase,
            "page_id": snapshot.page_id,
            "frame_id": snapshot.frame_id,
            "main_frame": snapshot.is_main,
            "url": snapshot.url,
            "controls": viewer.with_page(snapshot, controls),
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
            "locator": locator.expression,
            "positional": locator.positional,
        })
    });
    controls.collect()
}
