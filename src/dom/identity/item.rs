//! Rows, cards and list items: the things that a page repeats once for each record.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::dom::Page;
use crate::dom::tree::{NodeId, NodeKind};
use crate::text::fold_space;

/// Anything larger is a part of the layout, not one record.
const MAX_ITEM_NODES: usize = 400;
/// How far above a control a card without semantic markup is looked for.
const MAX_CARD_HEIGHT: usize = 6;

/// The visible text of an item, longest first.
pub type Data = Rc<[(NodeId, String)]>;

/// Finds the items of one page, and remembers their texts.
pub struct Items<'a> {
    page: &'a Page<'a>,
    texts: RefCell<FxHashMap<NodeId, Data>>,
}

impl<'a> Items<'a> {
    pub fn new(page: &'a Page<'a>) -> Self {
        Self {
            page,
            texts: RefCell::default(),
        }
    }

    /// Whether the markup itself says that the element is one of many.
    pub fn is_item(&self, id: NodeId) -> bool {
        matches!(self.page.doc.tag(id), "tr" | "li" | "article")
            || matches!(
                self.page.doc.attr(id, "role"),
                Some("row" | "listitem" | "article")
            )
    }

    fn is_small(&self, id: NodeId) -> bool {
        self.page.doc.descendants(id).nth(MAX_ITEM_NODES).is_none()
    }

    /// The nearest row, list item or article around a control.
    pub fn item_of(&self, id: NodeId) -> Option<NodeId> {
        let small = self
            .page
            .doc
            .ancestors(id)
            .take_while(|&up| self.is_small(up));
        small.into_iter().find(|&up| self.is_item(up))
    }

    /// Whether the control belongs to an item that shows data, as opposed to an item of a menu or of a form's layout.
    pub fn is_in_record(&self, id: NodeId) -> bool {
        let (page, doc) = (self.page, self.page.doc);
        let is_data = |(text, _): &(NodeId, String)| {
            !page.is_in_a_control(*text)
                && !doc
                    .ancestors(*text)
                    .take(3)
                    .any(|up| doc.tag(up) == "label")
        };
        let item = Some(id)
            .filter(|&id| self.is_item(id))
            .or_else(|| self.item_of(id));
        item.is_some_and(|item| {
            self.is_data_row(item)
                || doc.tag(item) != "tr" && self.texts_in(item).iter().any(is_data)
        })
    }

    pub fn is_in_table(&self, id: NodeId) -> bool {
        self.item_of(id)
            .is_some_and(|item| self.page.role(item) == Some("row"))
    }

    /// A row of a table that has column headers, as opposed to a table that lays out a form.
    pub fn is_data_row(&self, row: NodeId) -> bool {
        let doc = self.page.doc;
        if doc.attr(row, "role") == Some("row") {
            return true;
        }
        let ("tr", Some(body)) = (doc.tag(row), doc.parent(row)) else {
            return false;
        };
        let is_header_row = |first: NodeId| {
            first != row
                && doc
                    .children(first)
                    .all(|cell| matches!(doc.tag(cell), "th" | ""))
        };
        let mut earlier =
            std::iter::successors(doc.previous_sibling(body), |&id| doc.previous_sibling(id));
        earlier.any(|part| doc.tag(part) == "thead")
            || doc
                .children(body)
                .find(|&first| doc.tag(first) == "tr")
                .is_some_and(is_header_row)
    }

    /// The text around a control that its label or id may quote, without its own text and labels.
    pub fn data_around(&self, id: NodeId) -> Vec<String> {
        let doc = self.page.doc;
        let Some(around) = self.record_around(id) else {
            return Vec::new();
        };
        let own = [vec![id], self.page.labels(id)].concat();
        let texts = self.texts_in(around);
        let others = texts
            .iter()
            .filter(|(node, _)| !own.iter().any(|&mine| doc.contains(mine, *node)));
        others.map(|(_, text)| text.clone()).collect()
    }

    /// The outermost row or item, else the nearest box that has a title of its own.
    fn record_around(&self, id: NodeId) -> Option<NodeId> {
        let doc = self.page.doc;
        let small = || doc.ancestors(id).take_while(|&up| self.is_small(up));
        let row = small().find(|&up| doc.tag(up) == "tr" || doc.attr(up, "role") == Some("row"));
        row.or_else(|| self.item_of(id)).or_else(|| {
            let boxes = small()
                .take(MAX_CARD_HEIGHT)
                .take_while(|&up| !matches!(doc.tag(up), "body" | "main"));
            let name = self.page.name(id);
            boxes.into_iter().find(|&up| {
                let texts = self.texts_in(up);
                let mut outside = texts.iter().filter(|(node, _)| !doc.contains(id, *node));
                outside.any(|(node, text)| {
                    self.is_title(*node, up) || (text.len() < name.len() && name.contains(text))
                })
            })
        })
    }

    fn is_title(&self, text: NodeId, within: NodeId) -> bool {
        let mut between = self.page.doc.ancestors(text).take_while(|&up| up != within);
        between.any(|up| matches!(self.page.role(up), Some("heading" | "link")))
    }

    pub fn texts_in(&self, id: NodeId) -> Data {
        let gather = || {
            let doc = self.page.doc;
            let mut texts: Vec<_> = doc
                .descendants(id)
                .filter_map(|node| match doc.kind(node) {
                    NodeKind::Text(text) if text.chars().any(char::is_alphanumeric) => {
                        Some((node, fold_space(text)))
                    }
                    _ => None,
                })
                .filter(|(node, text)| {
                    text.chars().nth(1).is_some() && self.page.is_rendered(*node)
                })
                .collect();
            texts.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
            Data::from(texts)
        };
        self.texts
            .borrow_mut()
            .entry(id)
            .or_insert_with(gather)
            .clone()
    }

    /// The two children of the nearest common ancestor that hold `a` and the later `b`.
    pub fn branches(&self, a: NodeId, b: NodeId) -> Option<(NodeId, NodeId)> {
        let doc = self.page.doc;
        let below_fork = |from: NodeId, other: NodeId| {
            let line = std::iter::once(from).chain(doc.ancestors(from));
            line.take_while(|&up| !doc.contains(up, other)).last()
        };
        Some((below_fork(a, b)?, below_fork(b, a)?))
    }

    /// Whether two siblings are rows or cards of one list, and not two parts of a layout.
    pub fn are_records(&self, a: NodeId, b: NodeId) -> bool {
        let doc = self.page.doc;
        if doc.tag(a) != doc.tag(b) || matches!(doc.tag(a), "td" | "th") {
            return false;
        }
        if self.is_item(a) || doc.tag(a) == "tbody" {
            return true;
        }
        let class = |id| {
            doc.attr(id, "class")
                .and_then(|list| list.split_whitespace().next())
        };
        let is_alike = |id| doc.tag(id) == doc.tag(a) && class(id) == class(a);
        let has_third = || {
            let siblings = doc
                .parent(a)
                .into_iter()
                .flat_map(|parent| doc.children(parent));
            siblings.filter(|&id| is_alike(id)).nth(2).is_some()
        };
        is_alike(b) && ((self.looks_like_card(a) && self.looks_like_card(b)) || has_third())
    }

    /// A picture, a link or a figure: what a card has and a settings panel mostly has not.
    pub fn looks_like_card(&self, id: NodeId) -> bool {
        let doc = self.page.doc;
        doc.descendants(id)
            .take(MAX_ITEM_NODES)
            .any(|node| match doc.kind(node) {
                NodeKind::Element(element) => {
                    element.is("img") || element.is("a") || self.is_item(node)
                }
                NodeKind::Text(text) => text.chars().any(char::is_numeric),
                _ => false,
            })
    }
}
