//! What all the traces of one call share: the config's selectors, compiled sheets and recent outlines.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::dom::description::Description;
use crate::dom::outline::Control;
use crate::dom::{Part, SheetCache, UserSelector};
use crate::sync::lock;

/// How many controls one generation of outlines holds; some megabytes.
const CONTROLS_IN_A_GENERATION: usize = 8000;

#[derive(Default)]
pub struct PageCache {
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

impl PageCache {
    pub fn new(selectors: Vec<(String, UserSelector)>) -> Self {
        Self {
            selectors,
            ..Self::default()
        }
    }

    pub(super) fn get(&self, state: u64) -> Option<Arc<Outline>> {
        let mut outlines = lock(&self.outlines);
        if let Some(outline) = outlines.young.get(&state) {
            return Some(outline.clone());
        }
        let outline = outlines.old.remove(&state)?;
        outlines.add(state, outline.clone());
        Some(outline)
    }

    pub(super) fn insert(&self, state: u64, outline: Arc<Outline>) {
        lock(&self.outlines).add(state, outline);
    }
}

impl Generations {
    fn add(&mut self, state: u64, outline: Arc<Outline>) {
        if self.young_controls > CONTROLS_IN_A_GENERATION {
            self.old = std::mem::take(&mut self.young);
            self.young_controls = 0;
        }
        // A huge page must not be driven out by the one that another thread is reading.
        self.young_controls += (outline.controls.len() + 1).min(CONTROLS_IN_A_GENERATION / 16);
        self.young.insert(state, outline);
    }
}

#[derive(Default)]
pub struct Outline {
    pub controls: Vec<Arc<Control>>,
    /// Each iframe's frame id, and the start of a locator into it if it is visible.
    pub frames: Vec<(String, Option<Part>)>,
    pub heading: String,
    pub missing_sheets: Vec<String>,
    /// The sheets that it depends on: each URL, and the entry that held it.
    pub sheets: Vec<(String, Option<String>)>,
    pub targets: Mutex<FxHashMap<usize, Option<Arc<Target>>>>,
}

/// The control that a call landed on.
pub struct Target {
    pub control: Arc<Control>,
    pub css: String,
    /// The title of its row, and what its form held.
    pub surroundings: Description,
    /// The value and the label of each option.
    pub options: Vec<(String, String)>,
    /// The button that Enter would press.
    pub submit: Option<Arc<Control>>,
    /// The button that a user presses in place of a hidden file input.
    pub stand_in: Option<Arc<Control>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_that_is_in_use_outlives_the_others() {
        let cache = PageCache::default();
        for state in 0..3 * CONTROLS_IN_A_GENERATION as u64 {
            cache.insert(state, Arc::default());
            assert!(cache.get(0).is_some());
        }
        assert!(cache.get(1).is_none());
    }
}
