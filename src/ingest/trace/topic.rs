//! What a passing check says something about, judged on the snapshot in which it passed.

use super::condition::Condition;
use super::model::Snapshot;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::tree::NodeId;
use crate::evidence::sight::{ReadReadout, Sight, Topic};
use crate::judge::sameness::on_a_page::frame::frame;

/// How many readouts are tried for one check. One on the whole body lies around all of them.
const MAX_READOUTS_TRIED: usize = 8;

pub fn sight(
    condition: &Condition,
    page: &Page,
    snapshot: &Snapshot,
    reader: &SnapshotReader,
) -> Sight {
    let found = condition.find(page);
    let topic = topic(condition, page, &found);
    let (doc, outline) = (page.doc, reader.outline(snapshot));
    let mut readouts = Vec::new();
    let near = outline.readouts.iter().filter(|shown| {
        let meets = |&id: &NodeId| {
            id == shown.node || doc.contains(id, shown.node) || doc.contains(shown.node, id)
        };
        topic >= Topic::Presence && found.iter().any(meets)
    });
    for shown in near.take(MAX_READOUTS_TRIED) {
        let counts_its_parts = condition.counts() && doc.contains(shown.node, found[0]);
        let fails_on_other_data = || {
            let answer = |page: &Page| condition.ask(page).map(|own| (own.holds, own.reading));
            // What cannot be asked of a snapshot, such as a screenshot, may see any data.
            answer(page).is_none_or(|own| {
                reader.with_garbled_page(snapshot, Some(shown), answer) != Some(own)
            })
        };
        if counts_its_parts || fails_on_other_data() {
            readouts.push(ReadReadout {
                key: shown.readout.key.clone(),
                css: page.css_path(shown.node),
                is_a_figure: shown.readout.is_a_figure(),
            });
        }
    }
    Sight {
        topic,
        view: None,
        readouts,
    }
}

fn topic(condition: &Condition, page: &Page, found: &[NodeId]) -> Topic {
    let Some(&first) = found.first().filter(|_| !condition.expects_an_absence()) else {
        return Topic::Absence;
    };
    let reads_content = condition.reads_content(page, first);
    if !reads_content && (!condition.names_a_part() || is_layout(page, first)) {
        return Topic::AnyPage;
    }
    let is_in_the_frame = page.lineage(first).any(|up| frame(page, up).is_some());
    if is_in_the_frame {
        Topic::Frame
    } else if reads_content {
        Topic::Content
    } else {
        Topic::Presence
    }
}

/// Whether an element is a box around the whole content, which every page has.
fn is_layout(page: &Page, id: NodeId) -> bool {
    let doc = page.doc;
    let is_a_landmark = |own| matches!(page.role(own), Some("main" | "banner" | "contentinfo"));
    let is_outermost = doc.ancestors(id).nth(3).is_none() && doc.child_elements(id).count() > 0;
    let holds_most_of_the_page = doc.descendants(id).nth(doc.len() / 3).is_some();
    is_outermost && holds_most_of_the_page && page.dialog_around(id).is_none()
        || is_a_landmark(id)
        || doc.descendants(id).any(is_a_landmark)
}
