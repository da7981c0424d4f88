//! What all the traces of one call share: the config's selectors, compiled sheets and what recent pages were found to show.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::condition::Finding;
use crate::cache::Recent;
use crate::dom::changes::Change;
use crate::dom::description::Description;
use crate::dom::outline::{Control, ShownReadout};
use crate::dom::tree::CssText;
use crate::dom::{Part, SheetCache, UserSelector};
use crate::text::js_syntax::Script;

/// Each of the recent results takes some megabytes at most.
pub struct PageCache {
    pub(super) selectors: Vec<(String, UserSelector)>,
    pub(super) sheets: SheetCache,
    /// By entry, which is named for its content.
    pub(super) sheet_texts: Recent<CssText>,
    pub(super) outlines: Recent<Arc<Outline>>,
    pub(super) findings: Recent<Finding>,
    pub(super) changes: Recent<Vec<Arc<Change>>>,
    /// The entries that have been searched for tokens.
    pub(super) searched_bodies: Recent<()>,
    /// The specs and helpers, by their text. The tests of one spec each bring a copy of it.
    pub(super) scripts: Recent<Option<Arc<Script>>>,
}

impl PageCache {
    pub fn new(selectors: Vec<(String, UserSelector)>) -> Self {
        Self {
            selectors,
            sheets: SheetCache::default(),
            sheet_texts: Recent::new(16 << 20, |css| css.text.len()),
            outlines: Recent::new(16_000, |outline| outline.controls.len()),
            findings: Recent::new(8000, |_| 0),
            changes: Recent::new(8000, Vec::len),
            scripts: Recent::new(512 << 10, |script| {
                script
                    .as_ref()
                    .map_or(0, |script| script.root().text().len())
            }),
            searched_bodies: Recent::new(40_000, |_| 0),
        }
    }
}

#[derive(Default)]
pub struct Outline {
    pub controls: Vec<Arc<Control>>,
    pub readouts: Vec<ShownReadout>,
    /// Each iframe's frame id, and the start of a locator into it if it is visible.
    pub frames: Vec<(String, Option<Part>)>,
    pub heading: String,
    pub missing_sheets: Vec<String>,
    /// The sheets that it depends on: each URL, and the entry that held it.
    pub sheets: Vec<(String, Option<String>)>,
    pub targets: Mutex<FxHashMap<usize, Option<Arc<OperatedControl>>>>,
}

/// The control that a call landed on.
pub struct OperatedControl {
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
