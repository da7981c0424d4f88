//! A document in its surroundings, with everything worked out about it so far.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::css::Styles;
use super::environment::Environment;
use super::locator::indexes::Locators;
use super::tree::{Document, Element, NodeId, NodeKind};

/// Answers about one node, each filled in when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct Memo {
    pub role: Cell<Option<Option<&'static str>>>,
    pub cut_off: Cell<Option<bool>>,
    pub floats_as_a_dialog: OnceCell<bool>,
    /// The number of the last name computation that used the node.
    pub named_in: Cell<u32>,
}

/// Answers questions about a document as the browser and Playwright would, lazily.
pub struct Page<'a> {
    pub doc: &'a Document,
    pub(super) env: &'a Environment<'a>,
    pub(super) styles: Styles,
    pub(super) locators: Locators,
    pub(super) names: RefCell<FxHashMap<NodeId, Rc<str>>>,
    pub(super) names_computed: Cell<u32>,
    pub(super) operables: OnceCell<Vec<NodeId>>,
    relations: OnceCell<Relations>,
    base: OnceCell<Option<Url>>,
    memos: Vec<Memo>,
}

impl<'a> Page<'a> {
    pub fn new(doc: &'a Document, env: &'a Environment<'a>) -> Self {
        Self {
            doc,
            env,
            styles: Styles::new(doc),
            locators: Locators::default(),
            names: RefCell::default(),
            names_computed: Cell::new(0),
            operables: OnceCell::new(),
            relations: OnceCell::new(),
            base: OnceCell::new(),
            memos: vec![Memo::default(); doc.len()],
        }
    }

    /// Resolves a reference against the page's `base` element, or else its URL.
    pub fn resolve_url(&self, href: &str) -> Option<Url> {
        Url::options().base_url(self.base_url()).parse(href).ok()
    }

    pub(super) fn base_url(&self) -> Option<&Url> {
        let find = || {
            let own = Url::parse(self.env.url).ok();
            let mut bases = self
                .doc
                .elements()
                .filter(|(_, element)| element.is("base"));
            let declared = bases.find_map(|(_, element)| element.attr("href"));
            declared
                .and_then(|href| Url::options().base_url(own.as_ref()).parse(href).ok())
                .or(own)
        };
        self.base.get_or_init(find).as_ref()
    }

    pub(super) fn relations(&self) -> &Relations {
        self.relations.get_or_init(|| Relations::new(self.doc))
    }

    pub(super) fn memo(&self, id: NodeId) -> &Memo {
        &self.memos[id.index()]
    }
}

/// A name within one tree scope.
type ScopedName = (NodeId, u64);

pub(super) fn scoped(scope: NodeId, name: &str) -> ScopedName {
    (scope, xxh3_64(name.as_bytes()))
}

#[derive(Default)]
pub(super) struct Relations {
    pub ids: FxHashMap<ScopedName, NodeId>,
    pub slots: FxHashMap<ScopedName, NodeId>,
    pub label_elements: Vec<NodeId>,
    pub labels_by_control: OnceCell<FxHashMap<NodeId, Vec<NodeId>>>,
    /// `style` and `link` elements and adopted sheets, in document order.
    pub sheet_owners: Vec<NodeId>,
    pub default_buttons: OnceCell<FxHashMap<NodeId, NodeId>>,
}

impl Relations {
    pub fn new(doc: &Document) -> Self {
        let mut relations = Self::default();
        for id in doc.descendants(Document::ROOT) {
            match doc.kind(id) {
                NodeKind::Element(element) => relations.add(id, doc.scope(id), element),
                NodeKind::Sheet(_) if doc.parent(id).is_some_and(|p| doc.tag(p) != "style") => {
                    relations.sheet_owners.push(id);
                }
                _ => {}
            }
        }
        relations
    }

    fn add(&mut self, id: NodeId, scope: NodeId, element: &Element) {
        if let Some(name) = element.attr("id").filter(|name| !name.is_empty()) {
            self.ids.entry(scoped(scope, name)).or_insert(id);
        }
        match &*element.tag {
            "label" => self.label_elements.push(id),
            "style" | "link" => self.sheet_owners.push(id),
            "slot" => {
                let name = element.attr("name").unwrap_or("");
                self.slots.entry(scoped(scope, name)).or_insert(id);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::with_page;

    #[test]
    fn the_first_base_element_decides_where_links_lead() {
        let resolve = |markup| with_page(markup, |page| page.resolve_url("cart").map(String::from));
        assert_eq!(resolve("").as_deref(), Some("http://app.test/cart"));
        assert_eq!(
            resolve("<base target=_top><base href='/shop/'><base href='/other/'>").as_deref(),
            Some("http://app.test/shop/cart")
        );
    }
}
