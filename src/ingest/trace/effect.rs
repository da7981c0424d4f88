//! What a probe's action changed. A probe looks at its tab before the action, and at every tab after it.

use super::assertions::Timed;
use super::model::{Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use crate::dom::changes;
use crate::evidence::PROBE_TAG;
use crate::evidence::recording::{Call, Effect};
use crate::urls;

pub fn of_probe(trace: &Trace, reader: &SnapshotReader, steps: &[Timed]) -> Option<Effect> {
    trace
        .title
        .as_ref()
        .filter(|title| title.contains(PROBE_TAG))?;
    let shown = |timed: &Timed| -> Option<&Snapshot> {
        let call = timed
            .call
            .filter(|call| timed.step.call == Call::Assertion && call.selector() == Some("html"))?;
        trace.snapshots_of(call).rfind(|snapshot| snapshot.is_main)
    };
    let mut snapshots = steps
        .iter()
        .enumerate()
        .filter_map(|(index, timed)| Some((index, shown(timed)?)));
    let (first_step, before) = snapshots.next()?;
    let later: Vec<_> = snapshots.map(|(_, snapshot)| snapshot).collect();
    let own = later.iter().find(|after| after.page_id == before.page_id);
    let is_new = |after: &&&Snapshot| {
        trace
            .pages
            .iter()
            .any(|(opened, id)| *id == after.page_id && *opened > before.time)
    };
    let popup = later.iter().find(is_new);
    let after = popup.or(own);
    let path = |url| urls::document_and_route(url).0;
    let changes = after.map(|after| {
        reader.with_page(after, |new| match popup {
            Some(_) => changes::between(None, new, false),
            None => reader.with_page(before, |old| {
                changes::between(Some(old), new, path(&before.url) == path(&after.url))
            }),
        })
    });
    Some(Effect {
        first_step: first_step as u32,
        url_before: before.url.clone(),
        url_after: after.map(|after| after.url.clone()),
        opens_popup: popup.is_some(),
        download: trace
            .downloads
            .iter()
            .find(|(time, _)| *time > before.time)
            .map(|(_, name)| name.clone()),
        changes: changes.unwrap_or_default(),
    })
}
