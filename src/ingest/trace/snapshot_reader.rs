//! Reads snapshots as pages. Most repeat an earlier one, so the result is cached.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::cache::{OperatedControl, Outline, PageCache};
use super::events::Phase;
use super::model::{Snapshot, Trace};
use super::network::Network;
use crate::cache::Recent;
use crate::dom::css::computed::KnownStyles;
use crate::dom::description::Description;
use crate::dom::outline::{Outliner, ShownReadout, target};
use crate::dom::tree::CssText;
use crate::dom::{Environment, Page, Part};
use crate::ingest::archive::Archive;
use crate::sync::lock;
use crate::text::fingerprint;

/// For about how many nodes the styles are kept.
const STYLES_KEPT: usize = 100_000;

pub struct SnapshotReader<'a> {
    pub cache: &'a PageCache,
    network: &'a Network,
    /// A snapshot is read for its outline, for its checks and for its changes.
    styles: Recent<KnownStyles>,
    archive: RefCell<&'a mut Archive>,
    /// For each state of a page that has been outlined, a fingerprint of its sheets.
    styled_by: RefCell<FxHashMap<u64, Option<u64>>>,
    /// For each state of a page, the elements that actions will land on. Finding their controls along with
    /// its outline saves working the page out twice.
    hits: FxHashMap<u64, Vec<usize>>,
    /// The sheets asked for since this was last emptied.
    asked: RefCell<Vec<(String, Option<String>)>>,
}

impl<'a> SnapshotReader<'a> {
    pub fn new(cache: &'a PageCache, trace: &'a Trace, archive: &'a mut Archive) -> Self {
        let mut hits: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for snapshot in trace
            .snapshots
            .iter()
            .filter(|snapshot| snapshot.phase == Phase::Action)
        {
            let marked = snapshot.root.targets_of(&snapshot.call_id);
            hits.entry(state_of(snapshot))
                .or_default()
                .extend(marked.last());
        }
        Self {
            cache,
            network: &trace.network,
            hits,
            styles: Recent::new(STYLES_KEPT, KnownStyles::nodes),
            archive: RefCell::new(archive),
            styled_by: RefCell::default(),
            asked: RefCell::default(),
        }
    }

    pub fn sheet_entry<'s>(&'s self, snapshot: &'s Snapshot, url: &str) -> Option<&'s str> {
        snapshot
            .edited_sheets
            .get(url)
            .map(String::as_str)
            .or_else(|| self.network.sheet_entry(url))
    }

    pub fn entry(&self, name: &str) -> Option<Vec<u8>> {
        self.archive.borrow_mut().read(name).ok()?
    }

    pub fn sheet(&self, snapshot: &Snapshot, url: &str) -> Option<CssText> {
        let entry = self.sheet_entry(snapshot, url);
        self.asked
            .borrow_mut()
            .push((url.to_owned(), entry.map(str::to_owned)));
        let entry = entry?;
        let (key, known) = (fingerprint(entry), &self.cache.sheet_texts);
        known.get(key).or_else(|| {
            let bytes = if entry.is_empty() {
                Vec::new()
            } else {
                self.entry(entry)?
            };
            let css = CssText::new(encoding_rs::UTF_8.decode(&bytes).0.into());
            known.insert(key, css.clone());
            Some(css)
        })
    }

    /// Equal for snapshots, of any trace, that answer every question alike. `None` if that is not known.
    pub fn identity(&self, snapshot: &Snapshot) -> Option<u64> {
        let state = state_of(snapshot);
        let sheets = (*self.styled_by.borrow().get(&state)?)?;
        Some(fingerprint((state, snapshot.root.values, sheets)))
    }

    pub fn with_page<T>(&self, snapshot: &Snapshot, work: impl FnOnce(&Page) -> T) -> T {
        self.with_garbled_page(snapshot, None, work)
    }

    /// As [`Self::with_page`], with other letters and digits in the data of a readout.
    pub fn with_garbled_page<T>(
        &self,
        snapshot: &Snapshot,
        readout: Option<&ShownReadout>,
        work: impl FnOnce(&Page) -> T,
    ) -> T {
        let mut document = snapshot.root.document();
        if let Some(shown) = readout {
            for &text in &shown.data {
                document.garble(text, shown.readout.is_a_figure());
            }
        }
        let environment = Environment {
            url: &snapshot.url,
            width: snapshot.size.0,
            height: snapshot.size.1,
            dark: snapshot.display.dark,
            touch: snapshot.display.touch,
            hover_focus: snapshot.hover_focus,
            test_id_attribute: &snapshot.display.test_id_attribute,
            sheet_at: &|url| self.sheet(snapshot, url),
            cache: &self.cache.sheets,
        };
        let mut page = Page::new(&document, &environment);
        let key = fingerprint((
            state_of(snapshot),
            snapshot.root.values,
            Rc::as_ptr(&snapshot.edited_sheets),
        ));
        if let Some(known) = self.styles.get(key) {
            page.start_from(known);
        }
        let result = work(&page);
        if document.len() <= STYLES_KEPT {
            self.styles.insert(key, page.into_styles());
        }
        result
    }

    pub fn outline(&self, snapshot: &Snapshot) -> Arc<Outline> {
        let state = state_of(snapshot);
        let outline = self.outline_in_state(snapshot, state);
        let sheets = Some(fingerprint(&outline.sheets));
        let mut styled_by = self.styled_by.borrow_mut();
        // A script may edit a sheet, and leave the page as it is.
        styled_by
            .entry(state)
            .and_modify(|known| *known = known.filter(|_| *known == sheets))
            .or_insert(sheets);
        outline
    }

    fn outline_in_state(&self, snapshot: &Snapshot, state: u64) -> Arc<Outline> {
        let known = self.cache.outlines.get(state);
        let has_same_sheets = |outline: &Arc<Outline>| {
            outline
                .sheets
                .iter()
                .all(|(url, entry)| self.sheet_entry(snapshot, url) == entry.as_deref())
        };
        if let Some(outline) = known.filter(has_same_sheets) {
            return outline;
        }
        self.asked.take();
        let outline = Arc::new(self.with_outliner(snapshot, |page, outliner| {
            let hits = self.hits.get(&state).into_iter().flatten();
            let targets = hits.map(|&hit| (hit, target_at(page, outliner, hit)));
            Outline {
                controls: outliner.controls().into_iter().map(Arc::new).collect(),
                readouts: outliner.readouts(),
                targets: Mutex::new(targets.collect()),
                frames: frames_of(page),
                heading: outliner.heading(),
                missing_sheets: page.missing_sheets(),
                sheets: self.asked.take(),
            }
        }));
        self.cache.outlines.insert(state, outline.clone());
        outline
    }

    pub fn target(&self, snapshot: &Snapshot, hit: usize) -> Option<Arc<OperatedControl>> {
        let outline = self.outline(snapshot);
        if let Some(known) = lock(&outline.targets).get(&hit) {
            return known.clone();
        }
        let found = self.with_outliner(snapshot, |page, outliner| target_at(page, outliner, hit));
        lock(&outline.targets).insert(hit, found.clone());
        found
    }

    pub fn with_outliner<T>(
        &self,
        snapshot: &Snapshot,
        work: impl FnOnce(&Page, &Outliner) -> T,
    ) -> T {
        self.with_page(snapshot, |page| {
            Outliner::with(page, &self.cache.selectors, |outliner| work(page, outliner))
        })
    }
}

/// Equal for snapshots that have the same outline under the same sheets.
fn state_of(snapshot: &Snapshot) -> u64 {
    fingerprint((
        snapshot.root.shape,
        &snapshot.url,
        snapshot.size,
        snapshot.hover_focus,
        &snapshot.display,
    ))
}

fn target_at(page: &Page, outliner: &Outliner, hit: usize) -> Option<Arc<OperatedControl>> {
    let id = target::operated(page, page.doc.node(hit)?)?;
    let control = outliner.control(id);
    let may_send = control.submits()
        || control.field.is_some()
        || control.role == "button" && !control.traits.edits_text;
    Some(Arc::new(OperatedControl {
        surroundings: Description {
            record: if control.traits.in_record {
                page.telling_title(id)
            } else {
                String::new()
            },
            card: page.card_title(id),
            form: if may_send {
                page.held_values(id)
            } else {
                Vec::new()
            },
            ..Description::default()
        },
        options: page.option_labels(id),
        control: Arc::new(control),
        css: page.css_path(id),
        stand_in: target::stand_in(page, id).map(|button| Arc::new(outliner.control(button))),
        submit: target::implicit_submit(page, id).map(|button| Arc::new(outliner.control(button))),
    }))
}

fn frames_of(page: &Page) -> Vec<(String, Option<Part>)> {
    let frames = page
        .doc
        .elements()
        .filter(|(_, element)| element.is("iframe") || element.is("frame"));
    frames
        .filter_map(|(id, element)| {
            let frame_id = element.attr("src")?.strip_prefix("/snapshot/")?;
            let way_in = page.is_visible(id).then(|| Part::Frame(page.css_path(id)));
            Some((frame_id.to_owned(), way_in))
        })
        .collect()
}
