//! Finds the element that a call landed on.

use super::events::Phase;
use super::model::{RawCall, Snapshot, Trace};
use crate::dom::tree::{Document, NodeId};
use crate::text::{fold_space, pattern};

/// An element of one of the trace's snapshots.
#[derive(Clone, Copy)]
pub struct Hit {
    pub snapshot: usize,
    /// Its index in the snapshot's document.
    pub node: usize,
}

fn snapshots<'t>(
    trace: &'t Trace,
    call: &'t RawCall,
    phase: Phase,
) -> impl DoubleEndedIterator<Item = (usize, &'t Snapshot)> {
    let all = call
        .snapshots
        .iter()
        .map(|&index| (index, &trace.snapshots[index]));
    all.filter(move |(_, snapshot)| snapshot.phase == phase)
}

fn marks<'t>(
    trace: &'t Trace,
    call: &'t RawCall,
    phase: Phase,
) -> impl DoubleEndedIterator<Item = Hit> {
    snapshots(trace, call, phase).flat_map(|(snapshot, found)| {
        found
            .root
            .targets_of(&call.id)
            .into_iter()
            .map(move |node| Hit { snapshot, node })
    })
}

/// The target of a call that has a selector or a handle. A click that was retried ends on its last.
pub fn of_action(trace: &Trace, call: &RawCall) -> Option<Hit> {
    // The page as it was comes first, since the action may have changed or removed its target.
    marks(trace, call, Phase::Action)
        .next_back()
        .or_else(|| by_preview(trace, call, Phase::Action))
        .or_else(|| by_preview(trace, call, Phase::Before))
        .or_else(|| of_assertion(trace, call))
}

pub fn of_assertion(trace: &Trace, call: &RawCall) -> Option<Hit> {
    marks(trace, call, Phase::After).next()
}

/// Where a drag began and where it ended.
pub fn of_drag(trace: &Trace, call: &RawCall) -> (Option<Hit>, Option<Hit>) {
    let source = marks(trace, call, Phase::Action).next();
    let end = marks(trace, call, Phase::Action)
        .rfind(|hit| source.is_some_and(|source| source.node != hit.node));
    (source, end)
}

/// The one field whose value a keyboard call changed.
pub fn of_typing(trace: &Trace, call: &RawCall) -> Option<Hit> {
    let values = |snapshot: &Snapshot| -> Vec<(NodeId, Box<str>)> {
        let document = snapshot.root.document();
        document
            .elements()
            .filter_map(|(id, element)| Some((id, element.live.value.clone()?)))
            .collect()
    };
    let earlier =
        snapshots(trace, call, Phase::Action).chain(snapshots(trace, call, Phase::Before));
    earlier.into_iter().find_map(|(snapshot, before)| {
        let (_, after) = snapshots(trace, call, Phase::After)
            .find(|(_, after)| after.frame_id == before.frame_id && after.url == before.url)?;
        let (old, new) = (values(before), values(after));
        let mut changed = old
            .iter()
            .zip(&new)
            .filter(|(old, new)| old.1 != new.1 && !new.1.is_empty());
        let ((node, _), _) = changed.next().filter(|_| old.len() == new.len())?;
        changed.next().is_none().then_some(Hit {
            snapshot,
            node: node.index(),
        })
    })
}

/// Format 6 does not record `setInputFiles`. A file field that gains a file gives it away:
/// each such field as it was before, and the file's name.
pub fn of_unrecorded_uploads(trace: &Trace) -> Vec<(Hit, String)> {
    let mut uploads = Vec::new();
    let mut last_snapshot: rustc_hash::FxHashMap<&str, usize> = Default::default();
    for (index, now) in trace
        .snapshots
        .iter()
        .enumerate()
        .filter(|_| trace.version == Some(6))
    {
        let Some(snapshot) = last_snapshot.insert(&now.frame_id, index) else {
            continue;
        };
        let then = &trace.snapshots[snapshot];
        if then.root.shape == now.root.shape || then.url != now.url {
            continue;
        }
        let files = |shown: &Snapshot| -> Vec<(usize, Box<str>)> {
            let document = shown.root.document();
            let fields = document
                .elements()
                .filter(|(_, element)| element.attr_is("type", "file"));
            fields
                .map(|(id, element)| (id.index(), element.live.value.clone().unwrap_or_default()))
                .collect()
        };
        let filled = files(then)
            .into_iter()
            .zip(files(now))
            .filter(|((_, old), (_, new))| old.is_empty() && !new.is_empty());
        let recorded =
            |call: &RawCall| call.method.starts_with("setInputFile") && call.id == now.call_id;
        for ((node, _), (_, path)) in filled.filter(|_| !trace.calls.iter().any(recorded)) {
            uploads.push((
                Hit { snapshot, node },
                path.rsplit('\\').next().unwrap_or_default().to_owned(),
            ));
        }
    }
    uploads
}

/// Some popups have no marks. The log's `<button id="a">Text</button>` may still fit just one element.
fn by_preview(trace: &Trace, call: &RawCall, phase: Phase) -> Option<Hit> {
    pattern!(
        ELEMENT,
        r#"<([\w-]+)((?:[^>"]|"[^"]*")*)(?:"[^>]*)?>([^<]*)"#
    );
    pattern!(ATTRIBUTE, r#"([\w:-]+)="([^"…]*)""#);
    let preview = ELEMENT.captures(call.resolved_to.as_deref()?)?;
    let text = fold_space(&preview[3].replace(['↵', '⇆'], " "));
    let attributes: Vec<_> = ATTRIBUTE
        .captures_iter(&preview[2])
        .filter(|pair| !pair[1].starts_with("on"))
        .collect();
    snapshots(trace, call, phase)
        .rev()
        .find_map(|(snapshot, found)| {
            let document = found.root.document();
            let mut fitting = document.elements().filter(|(id, element)| {
                element.is(&preview[1])
                    && attributes
                        .iter()
                        .all(|pair| element.attr(&pair[1]) == Some(&pair[2]))
                    && match text.strip_suffix('…') {
                        Some(start) => raw_text(&document, *id).starts_with(start.trim_end()),
                        None => raw_text(&document, *id) == text,
                    }
            });
            let (node, _) = fitting.next()?;
            fitting.next().is_none().then_some(Hit {
                snapshot,
                node: node.index(),
            })
        })
}

pub fn raw_text(document: &Document, id: NodeId) -> String {
    fold_space(&document.text_content(id))
}
