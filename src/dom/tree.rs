//! One frame's DOM at one moment, as an arena in document order.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::text::{garble, words};
use crate::words::Concept;

/// A node's place in document order, in which a shadow root comes before its host's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the browser knew of an element beyond its markup. `None` means "as the attributes say".
#[derive(Debug, Default)]
pub struct LiveState {
    pub value: Option<Box<str>>,
    pub checked: Option<bool>,
    pub selected: Option<bool>,
    pub popover_open: bool,
    /// A `dialog` that was opened with `showModal()`. Any open dialog has the `open` attribute.
    pub modal: bool,
    /// A custom element whose class has been registered.
    pub defined: bool,
}

/// An element without its children. Snapshots of one frame share these.
#[derive(Debug, Default)]
pub struct Element {
    /// In lower case.
    pub tag: Box<str>,
    pub attributes: Vec<(Box<str>, Box<str>)>,
    pub live: LiveState,
    /// The words of its classes and its id, each after a space.
    pub called: OnceCell<String>,
}

impl Element {
    pub fn attr(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| **key == *name)?;
        Some(value)
    }

    pub fn has_attr(&self, name: &str) -> bool {
        self.attr(name).is_some()
    }

    pub fn is(&self, tag: &str) -> bool {
        *self.tag == *tag
    }

    /// Whether a keyword attribute has this value, in any case.
    pub fn attr_is(&self, name: &str, keyword: &str) -> bool {
        self.attr(name)
            .is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    /// Whether its class or its id has one of these words, as `btn-danger` has `danger`.
    pub fn is_called(&self, wanted: &Concept) -> bool {
        let called = self.called.get_or_init(|| {
            let tokens = self.words("class").chain(self.attr("id"));
            // A variant such as `invalid:text-red` says what the element may become.
            let plain = tokens.filter(|token| !token.contains(':'));
            plain.fold(String::new(), |all, token| all + " " + &words(token))
        });
        called
            .split_ascii_whitespace()
            .any(|word| wanted.has_word(word))
    }

    /// The words of an attribute that holds a list, such as `class`.
    pub fn words(&self, name: &str) -> std::str::SplitAsciiWhitespace<'_> {
        self.attr(name).unwrap_or("").split_ascii_whitespace()
    }
}

/// CSS text, with a hash so that it is compiled once however many snapshots use it.
#[derive(Clone, Debug)]
pub struct CssText {
    pub text: Arc<str>,
    pub hash: u64,
}

impl CssText {
    pub fn new(text: Arc<str>) -> Self {
        let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
        Self { text, hash }
    }
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Document,
    /// The first child of its host.
    ShadowRoot,
    Element(Rc<Element>),
    Text(Rc<str>),
    /// The only child of a `style` element, or else a sheet that a document or shadow root adopted.
    Sheet(CssText),
}

#[derive(Debug)]
struct Node {
    kind: NodeKind,
    parent: Option<NodeId>,
    previous: Option<NodeId>,
    scope: NodeId,
    /// One past the last descendant.
    end: u32,
}

#[derive(Debug)]
pub struct Document {
    nodes: Vec<Node>,
}

impl Document {
    pub const ROOT: NodeId = NodeId(0);

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The node with this index.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        (index < self.len()).then_some(NodeId(index as u32))
    }

    /// Gives a text node other digits, and other letters unless it is to keep its words.
    pub fn garble(&mut self, id: NodeId, keeps_words: bool) {
        if let NodeKind::Text(text) = &mut self.nodes[id.index()].kind {
            let pairs = text.chars().zip(garble(text).chars().collect::<Vec<_>>());
            let letters = pairs.map(|(own, other)| {
                if keeps_words && !own.is_ascii_digit() {
                    own
                } else {
                    other
                }
            });
            *text = letters.collect::<String>().into();
        }
    }

    pub fn kind(&self, id: NodeId) -> &NodeKind {
        &self.nodes[id.index()].kind
    }

    pub fn element(&self, id: NodeId) -> Option<&Element> {
        match self.kind(id) {
            NodeKind::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn attr(&self, id: NodeId, name: &str) -> Option<&str> {
        self.element(id)?.attr(name)
    }

    /// The tag of an element; empty for any other node.
    pub fn tag(&self, id: NodeId) -> &str {
        self.element(id).map_or("", |element| &element.tag)
    }

    /// The parent of a shadow root is its host.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id.index()].parent
    }

    /// From the parent upwards, through shadow roots to their hosts.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.parent(id), |&id| self.parent(id))
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id.index()].previous
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        let next = NodeId(self.nodes[id.index()].end);
        self.contains(self.parent(id)?, next).then_some(next)
    }

    /// The node's shadow root, if it has one, then its children.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.descendants(id).next(), |&id| self.next_sibling(id))
    }

    /// The document or shadow root whose tree holds the node. A root is its own scope.
    pub fn scope(&self, id: NodeId) -> NodeId {
        self.nodes[id.index()].scope
    }

    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        let first = self.descendants(host).next()?;
        (self.scope(first) == first).then_some(first)
    }

    /// The host of the shadow tree that holds the node.
    pub fn host(&self, id: NodeId) -> Option<NodeId> {
        self.parent(self.scope(id))
    }

    pub fn child_elements(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.children(id)
            .filter(|&child| self.element(child).is_some())
    }

    /// The first child element with this tag.
    pub fn child(&self, id: NodeId, tag: &str) -> Option<NodeId> {
        self.children(id).find(|&child| self.tag(child) == tag)
    }

    pub fn previous_element(&self, id: NodeId) -> Option<NodeId> {
        std::iter::successors(self.previous_sibling(id), |&id| self.previous_sibling(id))
            .find(|&id| self.element(id).is_some())
    }

    pub fn next_element(&self, id: NodeId) -> Option<NodeId> {
        std::iter::successors(self.next_sibling(id), |&id| self.next_sibling(id))
            .find(|&id| self.element(id).is_some())
    }

    /// The nearest ancestor with this tag in the node's own tree.
    pub fn enclosing(&self, id: NodeId, tag: &str) -> Option<NodeId> {
        self.ancestors(id)
            .take_while(|&ancestor| self.element(ancestor).is_some())
            .find(|&ancestor| self.tag(ancestor) == tag)
    }

    /// Everything below a node in its own tree, in document order.
    pub fn light_descendants(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.descendants(id)
            .filter(move |&node| self.scope(node) == self.scope(id))
    }

    /// Everything below a node, shadow trees included, in document order.
    pub fn descendants(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (id.0 + 1..self.nodes[id.index()].end).map(NodeId)
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer.0..self.nodes[outer.index()].end).contains(&inner.0)
    }

    /// All the text in an element, as the markup has it.
    pub fn text_content(&self, id: NodeId) -> String {
        let texts = self
            .descendants(id)
            .filter_map(|node| match self.kind(node) {
                NodeKind::Text(text) => Some(&**text),
                _ => None,
            });
        texts.collect()
    }

    pub fn element_ids(&self) -> impl Iterator<Item = NodeId> {
        self.elements().map(|(id, _)| id)
    }

    pub fn elements(&self) -> impl Iterator<Item = (NodeId, &Element)> {
        self.descendants(Self::ROOT)
            .filter_map(|id| Some((id, self.element(id)?)))
    }
}

/// Builds a [`Document`] from nodes given in document order.
pub struct Builder {
    nodes: Vec<Node>,
    /// Each open node, with its last child so far.
    open: Vec<(NodeId, Option<NodeId>)>,
}

impl Builder {
    pub fn with_capacity(nodes: usize) -> Self {
        let mut builder = Self {
            nodes: Vec::with_capacity(nodes),
            open: Vec::new(),
        };
        builder.open(NodeKind::Document);
        builder
    }

    /// Adds a node. Further nodes become its children until [`Self::close`].
    pub fn open(&mut self, kind: NodeKind) {
        let id = NodeId(self.nodes.len() as u32);
        let (parent, previous) = match self.open.last_mut() {
            Some((parent, last_child)) => (Some(*parent), last_child.replace(id)),
            None => (None, None),
        };
        let scope = match parent {
            Some(parent) if !matches!(kind, NodeKind::ShadowRoot) => {
                self.nodes[parent.index()].scope
            }
            _ => id,
        };
        self.nodes.push(Node {
            scope,
            kind,
            parent,
            previous,
            end: id.0 + 1,
        });
        self.open.push((id, None));
    }

    pub fn close(&mut self) {
        if let Some((id, _)) = self.open.pop() {
            self.nodes[id.index()].end = self.nodes.len() as u32;
        }
    }

    #[cfg(test)]
    pub fn leaf(&mut self, kind: NodeKind) {
        self.open(kind);
        self.close();
    }

    pub fn finish(mut self) -> Document {
        while !self.open.is_empty() {
            self.close();
        }
        Document { nodes: self.nodes }
    }
}
