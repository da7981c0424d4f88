//! A page's elements, filed by one thing that a locator can ask about.

use std::cell::OnceCell;
use std::rc::Rc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::found::LONGEST_QUOTE;
use super::indexes::{Catalog, Facet, Found, RoleGroup};
use crate::dom::Page;
use crate::dom::text::{fold, is_blank, is_ink};
use crate::dom::tree::{Document, Element, NodeId, NodeKind};

/// Past this many bytes of texts, a locator says `exact` without searching them for a reason to.
const LONGEST_SEARCH: usize = 32_000;

impl Catalog {
    pub fn get(&self, text: &str) -> Option<Rc<Found>> {
        self.by_text.get(text).cloned()
    }

    /// Whether just one of the texts contains this part, in any case.
    pub fn is_unambiguous(&self, part: &str) -> bool {
        let lines = self.lines.get_or_init(|| {
            self.by_text
                .keys()
                .flat_map(|text| [text, "\n"])
                .collect::<String>()
                .to_lowercase()
        });
        lines.len() <= LONGEST_SEARCH
            && memmem::find_iter(lines.as_bytes(), &part.to_lowercase())
                .take(2)
                .count()
                == 1
    }
}

impl Page<'_> {
    /// What `getByRole` finds with no options.
    pub(super) fn with_role(&self, role: &'static str) -> Rc<Found> {
        let groups = self.locators.roles.get_or_init(|| {
            let mut groups = FxHashMap::<_, RoleGroup>::default();
            for (id, role) in self
                .doc
                .elements()
                .filter_map(|(id, _)| Some((id, self.role(id)?)))
            {
                groups.entry(role).or_default().members.push(id);
            }
            groups
        });
        let Some(group) = groups.get(role) else {
            return Rc::default();
        };
        let exposed = || {
            group
                .members
                .iter()
                .copied()
                .filter(|&id| self.is_exposed(id))
                .collect()
        };
        group
            .exposed
            .get_or_init(|| Rc::new(Found::new(exposed())))
            .clone()
    }

    pub(super) fn catalog(&self, facet: Facet) -> Rc<Catalog> {
        self.locators
            .catalogs
            .borrow_mut()
            .entry(facet)
            .or_insert_with_key(|facet| Rc::new(self.compile(facet)))
            .clone()
    }

    fn compile(&self, facet: &Facet) -> Catalog {
        let mut by_text = FxHashMap::<Rc<str>, Vec<NodeId>>::default();
        let mut file = |id, text: &str| match by_text.get_mut(text) {
            Some(nodes) if nodes.last() == Some(&id) => {}
            Some(nodes) => nodes.push(id),
            None => drop(by_text.insert(text.into(), vec![id])),
        };
        let elements = self.doc.elements();
        match facet {
            Facet::Name(role) => self
                .with_role(role)
                .nodes()
                .iter()
                .for_each(|&id| file(id, &self.name(id))),
            Facet::Label => elements.for_each(|(id, element)| {
                self.label_texts(id, element)
                    .iter()
                    .for_each(|text| file(id, text))
            }),
            Facet::Text => self
                .text_holders()
                .into_iter()
                .for_each(|id| file(id, &self.source_text(id))),
            Facet::Attribute(name) => elements.for_each(|(id, element)| {
                element
                    .attr(name)
                    .into_iter()
                    .for_each(|value| file(id, value))
            }),
            Facet::Class => elements
                .for_each(|(id, element)| element.words("class").for_each(|class| file(id, class))),
            Facet::Icon => elements
                .for_each(|(id, _)| self.icon_selector(id).iter().for_each(|css| file(id, css))),
            Facet::Tag => elements.for_each(|(id, element)| file(id, &element.tag)),
        }
        let by_text = by_text
            .into_iter()
            .map(|(text, nodes)| (text, Rc::new(Found::new(nodes))))
            .collect();
        Catalog {
            by_text,
            lines: OnceCell::new(),
        }
    }

    /// The texts under which `getByLabel` finds the element.
    pub(super) fn label_texts(&self, id: NodeId, element: &Element) -> Vec<String> {
        let mut labels = self.references(id, "aria-labelledby");
        if labels.is_empty() {
            if let Some(label) = element.attr("aria-label").filter(|label| !is_blank(label)) {
                return vec![fold(label)];
            }
            labels = self.labels(id);
        }
        labels
            .into_iter()
            .map(|label| self.source_text(label))
            .collect()
    }

    /// The elements that an exact `getByText` of a short text can find: those whose text is not
    /// all in one child.
    fn text_holders(&self) -> Vec<NodeId> {
        let doc = self.doc;
        let length = |text: &str| {
            text.chars()
                .filter(|&character| is_ink(character))
                .take(LONGEST_QUOTE + 1)
                .count()
        };
        // The length of each node's text, and that of its longest child other than a text node.
        let mut lengths = vec![(0, 0); doc.len()];
        let mut holders = Vec::new();
        for id in doc.descendants(Document::ROOT).rev() {
            let (mut total, longest_child) = lengths[id.index()];
            let is_text = matches!(doc.kind(id), NodeKind::Text(_));
            match doc.kind(id) {
                NodeKind::Text(text) => total = length(text),
                NodeKind::Element(element) if element.is("head") => {
                    holders.retain(|&holder| !doc.contains(id, holder))
                }
                NodeKind::Element(element) => {
                    total += element.button_text().map_or(0, length);
                    if total > longest_child && total <= LONGEST_QUOTE {
                        holders.push(id);
                    }
                }
                _ => {}
            }
            if let Some(parent) = doc.parent(id) {
                let (sum, longest) = &mut lengths[parent.index()];
                *sum += total;
                *longest = (*longest).max(if is_text { 0 } else { total });
            }
        }
        holders.reverse();
        holders
    }
}
