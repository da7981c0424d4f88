//! What all the traces of one call share: the config's selectors, compiled sheets and recent outlines.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::viewer::Outline;
use crate::dom::{SheetCache, UserSelector};
use crate::sync::lock;

/// How many controls one generation of outlines holds; some megabytes.
const CONTROLS_IN_A_GENERATION: usize = 8000;

#[derive(Default)]
pub struct PageMemory {
    pub(super) selectors: Vec<(String, UserSelector)>,
    pub(super) sheets: SheetCache,
    outlines: Mutex<Generations>,
}

/// An outline is forgotten once a whole generation has passed without its being used.
#[derive(Default)]
struct Generations {
    old: FxHashMap<u64, Arc<Outline>>,
    young: FxHashMap<u64, Arc<Outline>>,
    young_controls: usize,
}

impl PageMemory {
    pub fn new(selectors: Vec<(String, UserSelector)>) -> Self {
        Self {
            selectors,
            ..Self::default()
        }
    }

    pub(super) fn recall(&self, look: u64) -> Option<Arc<Outline>> {
        let mut outlines = lock(&self.outlines);
        if let Some(outline) = outlines.young.get(&look) {
            return Some(outline.clone());
        }
        let outline = outlines.old.remove(&look)?;
        outlines.add(look, outline.clone());
        Some(outline)
    }

    pub(super) fn remember(&self, look: u64, outline: Arc<Outline>) {
        lock(&self.outlines).add(look, outline);
    }
}

impl Generations {
    fn add(&mut self, look: u64, outline: Arc<Outline>) {
        if self.young_controls > CONTROLS_IN_A_GENERATION {
            self.old = std::mem::take(&mut self.young);
            self.young_controls = 0;
        }
        // A huge page must not be driven out by the one that another thread is reading.
        self.young_controls += (outline.controls.len() + 1).min(CONTROLS_IN_A_GENERATION / 16);
        self.young.insert(look, outline);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_that_is_in_use_outlives_the_others() {
        let memory = PageMemory::default();
        for look in 0..3 * CONTROLS_IN_A_GENERATION as u64 {
            memory.remember(look, Arc::default());
            assert!(memory.recall(0).is_some());
        }
        assert!(memory.recall(1).is_none());
    }
}
