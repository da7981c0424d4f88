//! The elements that one query finds, and ways to tell them apart.

use aho_corasick::AhoCorasick;

use super::indexes::{Found, Holders};
use crate::dom::Page;
use crate::dom::text::fold;
use crate::dom::tree::{Document, NodeId, NodeKind};
use crate::judge::volatile::{Content, holds, undated_parts, unique_suffix};

/// How many of an element's first texts are tried for `hasText`.
const TEXTS_TRIED: usize = 8;
/// The longest text that a locator quotes in full, in characters.
pub const LONGEST_QUOTE: usize = 80;

/// An index costs about as much as this many searches without one.
const SEARCHES_BEFORE_INDEX: usize = 32;

impl Found {
    pub fn new(nodes: Vec<NodeId>) -> Self {
        Self {
            nodes,
            ..Self::default()
        }
    }

    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.binary_search(&id).is_ok()
    }

    pub fn count_below(&self, doc: &Document, ancestor: NodeId) -> usize {
        let later = &self.nodes[self.nodes.partition_point(|&node| node <= ancestor)..];
        later.partition_point(|&node| doc.contains(ancestor, node))
    }

    /// How many of the elements lie below `ancestor` and before `id`.
    pub fn count_before(&self, ancestor: NodeId, id: NodeId) -> usize {
        self.nodes.partition_point(|&node| node < id)
            - self.nodes.partition_point(|&node| node <= ancestor)
    }

    /// The argument to `nth()`.
    pub fn position(&self, doc: &Document, id: NodeId) -> usize {
        let by_tree = self.by_tree.get_or_init(|| {
            let mut by_tree: Vec<_> = self
                .nodes
                .iter()
                .map(|&node| (doc.scope(node), node))
                .collect();
            by_tree.sort_unstable();
            by_tree
        });
        by_tree.partition_point(|&other| other < (doc.scope(id), id))
    }

    /// A text that `hasText` finds in this element and in none of the others.
    pub fn telling_text(&self, page: &Page, id: NodeId) -> Option<String> {
        let wholes = self.wholes.get_or_init(|| {
            self.nodes
                .iter()
                .map(|&node| page.source_text(node).to_lowercase())
                .collect()
        });
        self.searches.set(self.searches.get() + 1);
        let index = (self.searches.get() > SEARCHES_BEFORE_INDEX)
            .then(|| self.holders.get_or_init(|| self.index(page, wholes)));
        candidates(page, id).into_iter().find(|text| {
            let text = text.to_lowercase();
            match index.and_then(Option::as_ref) {
                Some(holders) => holders.get(&text) == Some(&Some((id, id))),
                None => self
                    .nodes
                    .iter()
                    .zip(wholes)
                    .all(|(&node, whole)| whole.contains(&text) == (node == id)),
            }
        })
    }

    /// Searches for every element's candidates at once, to stay linear in a long table.
    fn index(&self, page: &Page, wholes: &[String]) -> Option<Holders> {
        let texts = self.nodes.iter().flat_map(|&node| candidates(page, node));
        let mut patterns: Vec<_> = texts.map(|text| text.to_lowercase()).collect();
        patterns.sort_unstable();
        patterns.dedup();
        let searcher = AhoCorasick::new(&patterns).ok()?;
        let mut holders = vec![None; patterns.len()];
        for (&node, whole) in self.nodes.iter().zip(wholes) {
            for hit in searcher.find_overlapping_iter(whole) {
                holders[hit.pattern()].get_or_insert((node, node)).1 = node;
            }
        }
        Some(patterns.into_iter().zip(holders).collect())
    }
}

/// The element's first texts, words before bare numbers, and then all of its text together.
fn candidates(page: &Page, id: NodeId) -> Vec<String> {
    let shown = page
        .doc
        .descendants(id)
        .filter_map(|node| match page.doc.kind(node) {
            NodeKind::Text(text) => {
                Some(fold(text)).filter(|text| !text.is_empty() && page.is_rendered(node))
            }
            _ => None,
        });
    let mut texts: Vec<_> = shown
        .take(TEXTS_TRIED)
        .map(|text| opening(&text).to_owned())
        .collect();
    // A name that a test made unique is the surest text of its row, and the least sure of anything larger.
    let is_record = matches!(page.role(id), Some("row" | "listitem" | "article"));
    texts.sort_by_key(|text| {
        (
            unique_suffix(text).is_some() != is_record,
            !text.contains(char::is_alphabetic),
        )
    });
    if texts.len() > 1 {
        texts.extend(Some(page.source_text(id)).filter(|whole| opening(whole) == whole));
    }
    texts.retain(|text| !holds(text, Content::Id) && undated_parts(text).len() == 1);
    texts
}

/// A short text whole, or the first words of a long one.
pub fn opening(text: &str) -> &str {
    if text.chars().nth(LONGEST_QUOTE).is_none() {
        return text;
    }
    let half = text
        .char_indices()
        .nth(LONGEST_QUOTE / 2)
        .map_or(text, |(end, _)| &text[..end]);
    half.rsplit_once(' ').map_or(half, |(words, _)| words)
}
