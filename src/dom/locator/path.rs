//! CSS selectors that match one element each, in Playwright's CSS, which pierces shadow roots.

use rustc_hash::FxHashMap;

use super::indexes::Siblings;
use super::parts::Part;
use super::query::Query;
use crate::dom::Page;
use crate::dom::css::{escape_identifier, name_hash};
use crate::dom::tree::{Document, NodeId};

impl Siblings {
    fn new(doc: &Document) -> Self {
        let mut siblings = Self {
            positions: vec![0; doc.len()],
            totals: FxHashMap::default(),
        };
        for (id, element) in doc.elements() {
            let total = siblings
                .totals
                .entry((doc.parent(id), name_hash(&element.tag)))
                .or_default();
            *total += 1;
            siblings.positions[id.index()] = *total;
        }
        siblings
    }

    fn total(&self, parent: Option<NodeId>, tag: &str) -> u32 {
        self.totals
            .get(&(parent, name_hash(tag)))
            .copied()
            .unwrap_or(0)
    }
}

impl Page<'_> {
    /// A short selector that matches only this element, and rests on no generated name.
    pub fn css_path(&self, id: NodeId) -> String {
        let own = self
            .attribute_query(id, self.test_id_attribute(id))
            .into_iter()
            .chain(self.attribute_queries(id))
            .chain(std::iter::once_with(|| self.class_query(id)).flatten())
            .chain(std::iter::once_with(|| self.tag_query(id)).flatten())
            .find(Query::is_unique);
        match (own.map(|query| query.part), self.parent_element(id)) {
            (Some(Part::Css(css)), _) => css,
            (_, Some(parent)) => self.child_path(parent, id),
            (_, None) => ":root".into(),
        }
    }

    fn child_path(&self, parent: NodeId, id: NodeId) -> String {
        let (doc, tag) = (self.doc, self.doc.tag(id));
        let siblings = self.locators.siblings.get_or_init(|| Siblings::new(doc));
        let position = siblings.positions[id.index()];
        let in_shadow = doc.parent(id) != Some(parent);
        // To Playwright, the top of a shadow tree and the host's own children are all its children.
        let other_side = if in_shadow {
            Some(parent)
        } else {
            doc.shadow_root(parent)
        };
        let rivals = other_side.map_or(0, |other| siblings.total(Some(other), tag));

        let mut path = format!("{} > {}", self.css_path(parent), escape_identifier(tag));
        if siblings.total(doc.parent(id), tag) + rivals > 1 {
            path.push_str(&format!(":nth-of-type({position})"));
        }
        if rivals >= position {
            format!(":nth-match({path}, {})", if in_shadow { 2 } else { 1 })
        } else {
            path
        }
    }
}
