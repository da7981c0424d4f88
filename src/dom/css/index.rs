//! Selectors filed by what an element must have to match them.

use std::sync::Arc;

use precomputed_hash::PrecomputedHash;
use rustc_hash::FxHashMap;
use selectors::bloom::BLOOM_HASH_MASK;
use selectors::context::QuirksMode;
use selectors::parser::{
    AncestorHashes, Combinator, Component, MatchesFeaturelessHost, RelativeSelector,
};

use super::dialect::{Dialect, PseudoClass, PseudoElement, Selector, name_hash};
use super::sheet::Rule;
use crate::dom::tree::{Element, NodeId};

/// An element, or one of its pseudo-elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StyledPart {
    Element,
    Before,
    After,
    DetailsContent,
}

/// A bloom filter of the tags, ids and classes on an element and its ancestors.
pub type Lineage = u128;

fn lineage_bit(hash: u32) -> Lineage {
    1 << (hash % Lineage::BITS)
}

pub fn lineage_of(element: &Element, parent: Lineage) -> Lineage {
    names(element).fold(parent, |lineage, name| {
        lineage | lineage_bit(name_hash(name))
    })
}

fn names(element: &Element) -> impl Iterator<Item = &str> {
    std::iter::once(&*element.tag)
        .chain(element.attr("id"))
        .chain(element.words("class"))
}

/// A rule with its place in the cascade of one tree.
#[derive(Clone)]
pub struct Placed {
    pub rule: Arc<Rule>,
    pub layer: u32,
    pub order: u32,
    /// The root for a bare `@scope`.
    pub place: Option<NodeId>,
}

#[derive(Clone)]
pub struct Entry {
    pub selector: Selector,
    /// What the selector needs among the element's ancestors.
    pub needs: Lineage,
    /// It has a `:has(~ …)`.
    pub looks_ahead: bool,
    pub placed: Placed,
}

#[derive(Default)]
pub struct Buckets {
    keyed: FxHashMap<u32, Vec<Entry>>,
    unkeyed: Vec<Entry>,
    pub host: Vec<Entry>,
    pub slotted: Vec<Entry>,
    pub parts: Vec<Entry>,
}

impl Buckets {
    /// Visits the entries that might match an element of the sheet's own tree.
    pub fn each_candidate<'b>(&'b self, element: &Element, mut visit: impl FnMut(&'b [Entry])) {
        visit(&self.unkeyed);
        if self.keyed.is_empty() {
            return;
        }
        for name in names(element).chain(element.attributes.iter().map(|(name, _)| &**name)) {
            if let Some(entries) = self.keyed.get(&name_hash(name)) {
                visit(entries);
            }
        }
    }

    fn add(&mut self, entry: Entry) {
        let selector = &entry.selector;
        if selector.is_part() {
            return self.parts.push(entry);
        }
        if selector.is_slotted() {
            return self.slotted.push(entry);
        }
        let on_host = selector.matches_featureless_host(entry.placed.rule.scope.is_some());
        if on_host.may_match() {
            self.host.push(entry.clone());
        }
        if on_host == MatchesFeaturelessHost::Only && entry.placed.rule.scope.is_none() {
            return;
        }
        match keys(selector) {
            Some(keys) => keys
                .into_iter()
                .for_each(|key| self.keyed.entry(key).or_default().push(entry.clone())),
            None => self.unkeyed.push(entry),
        }
    }
}

#[derive(Default)]
pub struct Index([Buckets; 4]);

impl Index {
    pub fn new<'r>(rules: impl Iterator<Item = &'r Placed>) -> Self {
        let mut index = Self::default();
        for placed in rules {
            for selector in placed
                .rule
                .selectors
                .list()
                .map_or(&[][..], |list| list.slice())
            {
                if let Some(target) = target(selector) {
                    let entry = Entry {
                        selector: selector.clone(),
                        needs: needs(selector),
                        looks_ahead: !look_aheads(selector).is_empty(),
                        placed: placed.clone(),
                    };
                    index.0[target as usize].add(entry);
                }
            }
        }
        index
    }

    pub fn buckets_for(&self, target: StyledPart) -> &Buckets {
        &self.0[target as usize]
    }
}

/// `None` for a selector that can style nothing that matters.
fn target(selector: &Selector) -> Option<StyledPart> {
    let never = |part: &Component<Dialect>| {
        matches!(part, Component::NonTSPseudoClass(PseudoClass::Unrecorded))
    };
    if selector.iter_raw_match_order().any(never) {
        return None;
    }
    match (selector.pseudo_element(), selector.iter().next()) {
        (None, _) => Some(StyledPart::Element),
        (_, Some(Component::PseudoElement(PseudoElement::Before))) => Some(StyledPart::Before),
        (_, Some(Component::PseudoElement(PseudoElement::After))) => Some(StyledPart::After),
        (_, Some(Component::PseudoElement(PseudoElement::DetailsContent))) => {
            Some(StyledPart::DetailsContent)
        }
        _ => None,
    }
}

fn needs(selector: &Selector) -> Lineage {
    let hashes = AncestorHashes::new(selector, QuirksMode::NoQuirks).packed_hashes;
    let used = hashes
        .into_iter()
        .map(|hash| hash & BLOOM_HASH_MASK)
        .filter(|&hash| hash != 0);
    used.fold(0, |needs, hash| needs | lineage_bit(hash))
}

/// Names of which a matching element has at least one, chosen to be rare.
fn keys(selector: &Selector) -> Option<Vec<u32>> {
    let subject = selector.iter_raw_match_order().take_while(|part| {
        part.as_combinator()
            .is_none_or(|combinator| combinator == Combinator::PseudoElement)
    });
    let options = subject.filter_map(|part| {
        let (rarity, name) = match part {
            Component::ID(name) => (4, name),
            Component::Class(name) => (3, name),
            Component::AttributeInNoNamespace { local_name, .. } => (1, local_name),
            Component::AttributeInNoNamespaceExists {
                local_name_lower, ..
            } => (1, local_name_lower),
            Component::LocalName(name) => (0, &name.lower_name),
            Component::Root => return Some((4, vec![name_hash("html"), name_hash("svg")])),
            Component::Is(list) | Component::Where(list) => {
                let each: Option<Vec<_>> = list.slice().iter().map(keys).collect();
                return Some((2, each?.concat()));
            }
            _ => return None,
        };
        Some((rarity, vec![name.precomputed_hash()]))
    });
    let (_, mut keys) = options.max_by_key(|(rarity, _)| *rarity)?;
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

/// The arguments of a selector's `:has()` that begin with `~`.
pub fn look_aheads(selector: &Selector) -> Vec<&RelativeSelector<Dialect>> {
    let begins_with_it = |relative: &&RelativeSelector<Dialect>| {
        relative.selector.combinator_at_parse_order(1) == Combinator::LaterSibling
    };
    let parts = selector.iter_raw_match_order();
    parts
        .flat_map(|part| match part {
            Component::Has(list) => list.iter().filter(begins_with_it).collect(),
            Component::Is(list) | Component::Where(list) | Component::Negation(list) => {
                list.slice().iter().flat_map(look_aheads).collect()
            }
            _ => Vec::new(),
        })
        .collect()
}
