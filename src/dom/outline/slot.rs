//! A hash of an element's place in the markup.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::dom::tree::{Document, NodeId};

/// How many earlier siblings are looked at for a position.
const MAX_SIBLINGS: usize = 200;

#[derive(Default)]
pub struct Slots(RefCell<FxHashMap<(NodeId, bool), u64>>);

impl Slots {
    /// A control's slot counts positions. A link's does not, so that the links of one list share it.
    pub fn slot_of(&self, doc: &Document, id: NodeId, with_positions: bool) -> String {
        format!("{:08x}", self.path(doc, id, with_positions) >> 32)
    }

    fn path(&self, doc: &Document, id: NodeId, with_positions: bool) -> u64 {
        if let Some(&known) = self.0.borrow().get(&(id, with_positions)) {
            return known;
        }
        let above = doc
            .parent(id)
            .map_or(0, |parent| self.path(doc, parent, with_positions));
        let position =
            std::iter::successors(doc.previous_sibling(id), |&id| doc.previous_sibling(id))
                .take(if with_positions { MAX_SIBLINGS } else { 0 })
                .filter(|&other| doc.tag(other) == doc.tag(id))
                .count();
        let path = xxh3_64_with_seed(doc.tag(id).as_bytes(), above.wrapping_add(position as u64));
        self.0.borrow_mut().insert((id, with_positions), path);
        path
    }
}
