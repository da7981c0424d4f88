//! Gathers the clues by which `judge/sameness` tells which of a page's controls are the same.

mod fold;
mod item;
mod palette;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use self::fold::{NUMBER, fold_label, fold_token, without_data};
pub use self::item::Items;
use super::Page;
use super::label::Labels;
use super::tree::{Document, NodeId};
use crate::judge::volatile::looks_generated;
use crate::text::shorten;

/// No title quotes a longer text.
const LONGEST_QUOTED_BYTES: usize = 400;

/// One page, with its records, its labels and its sets of controls.
pub struct Clues<'a> {
    pub page: &'a Page<'a>,
    pub items: &'a Items<'a>,
    pub labels: &'a Labels<'a>,
    /// The choices of emoji and icon pickers.
    pub palettes: FxHashSet<NodeId>,
    /// The title of a page that shows one record, which its controls may quote.
    pub subject: Vec<String>,
    /// The markup of the buttons that serve as the labels of fields.
    caption_buttons: OnceCell<FxHashSet<String>>,
    /// The texts of the page's records, longest first, and a search for all of them at once.
    data: OnceCell<(Vec<String>, Option<AhoCorasick>)>,
}

impl<'a> Clues<'a> {
    pub fn new(
        page: &'a Page<'a>,
        items: &'a Items<'a>,
        labels: &'a Labels<'a>,
        shows_one_record: bool,
    ) -> Self {
        let mut subject = Vec::new();
        if shows_one_record {
            let headings = page.doc.elements().filter(|(_, element)| element.is("h1"));
            subject.extend(
                headings
                    .map(|(id, _)| page.text(id))
                    .filter(|text| !text.is_empty()),
            );
        }
        Self {
            page,
            items,
            labels,
            palettes: palette::choices(page, labels),
            subject,
            caption_buttons: OnceCell::new(),
            data: OnceCell::new(),
        }
    }

    /// Whether all that an element shows is one child with a `datetime`.
    pub fn shows_a_time(&self, id: NodeId) -> bool {
        let (page, doc) = (self.page, self.page.doc);
        doc.child_elements(id).exactly_one().is_ok_and(|time| {
            doc.attr(time, "datetime").is_some() && page.text(time) == page.text(id)
        })
    }

    pub fn is_field(&self, id: NodeId) -> bool {
        matches!(self.page.doc.tag(id), "input" | "select" | "textarea")
            && self.page.role(id) != Some("button")
    }

    /// Whether it has the markup of two or more buttons that are the labels of fields.
    pub fn is_caption_button(&self, id: NodeId) -> bool {
        let page = self.page;
        let markups = self.caption_buttons.get_or_init(|| {
            let captions = page
                .operables()
                .iter()
                .filter(|&&field| page.labels(field).is_empty())
                .filter_map(|&field| self.labels.caption(field));
            let button = |(text, _)| {
                page.doc
                    .ancestors(text)
                    .take(5)
                    .find(|&up| page.role(up) == Some("button"))
            };
            let counts = captions
                .filter_map(button)
                .counts_by(|button| page.markup(button));
            counts
                .into_iter()
                .filter(|(_, count)| *count > 1)
                .map(|(markup, _)| markup)
                .collect()
        });
        !markups.is_empty() && markups.contains(&page.markup(id))
    }

    /// The text of the page's records that the title of a dialog or a menu quotes, longest first.
    /// Every row of a long table may have a menu, so all the texts are searched for at once.
    pub fn data_quoted_in(&self, title: &str) -> Vec<String> {
        let (texts, searcher) = self.data.get_or_init(|| {
            let doc = self.page.doc;
            let items = doc.element_ids().filter(|&id| self.items.is_item(id));
            let is_control = |text| {
                doc.ancestors(text)
                    .take(3)
                    .any(|up| self.page.role(up) == Some("button"))
            };
            let mut texts = Vec::new();
            for item in items.filter(|&id| self.items.item_of(id).is_none()) {
                let data = self.items.texts_in(item);
                texts.extend(
                    data.iter()
                        .filter(|(node, _)| !is_control(*node))
                        .map(|(_, text)| text.clone()),
                );
            }
            let mut seen = FxHashSet::default();
            texts.retain(|text| text.len() <= LONGEST_QUOTED_BYTES && seen.insert(text.clone()));
            texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
            let searcher = AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .build(&texts);
            (texts, searcher.ok())
        });
        let hits = searcher
            .iter()
            .flat_map(|searcher| searcher.find_overlapping_iter(title));
        let quoted: BTreeSet<_> = hits.map(|hit| hit.pattern().as_usize()).collect();
        quoted.into_iter().map(|at| texts[at].clone()).collect()
    }
}

/// An attribute that will be the same on the next load.
pub fn stable_attr<'d>(page: &Page<'d>, id: NodeId, name: &str) -> Option<&'d str> {
    let doc: &'d Document = page.doc;
    doc.attr(id, name)
        .filter(|value| value.chars().any(char::is_alphabetic) && !looks_generated(value))
}

/// Tells unnamed forms apart, and the steps of a wizard.
pub fn first_field(page: &Page, form: NodeId) -> Option<String> {
    let doc = page.doc;
    let mut fields = doc
        .descendants(form)
        .filter(|&id| matches!(doc.tag(id), "input" | "select" | "textarea"));
    let field = fields.find(|&id| page.is_visible(id))?;
    stable_attr(page, field, "name").map(fold_token)
}

/// The accessible name; for an element that takes none from its content, its text.
pub fn name_or_text(page: &Page, id: NodeId) -> String {
    let name = page.name(id);
    let shows_a_label = page.doc.tag(id) == "summary" || !page.is_operable(id);
    if name.is_empty() && shows_a_label {
        return shorten(&page.text(id), 80);
    }
    name.to_string()
}
