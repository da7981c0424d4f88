//! Decodes a DOM snapshot's nested arrays, sharing the nodes that it refers to in earlier ones.

use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxBuildHasher;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::secrets::on_pages::TextWatcher;
use crate::dom::outline::SecretKind;
use crate::dom::tree::{Builder, CssText, Document, Element, NodeKind};
use crate::evidence::mask::Secrets;
use crate::lang::tr;

pub const MAX_DEPTH: u32 = 1000;
pub const MAX_NODES: u64 = 1_000_000;
const MAX_ATTRIBUTES: usize = 10_000;
/// Text and attributes, once references are expanded. A shared stylesheet is not counted.
const MAX_TEXT_BYTES: u64 = 128 << 20;

pub struct Node {
    kind: NodeKind,
    children: Vec<Rc<Node>>,
    /// The call that this element was the target of. Formats from 1.61 on leave it empty.
    mark: Option<Box<str>>,
    holds_a_mark: bool,
    size: u64,
    text_bytes: u64,
    height: u32,
    /// Equal for subtrees that have the same links and controls.
    pub shape: u64,
    /// Equal for subtrees of one shape whose fields hold the same values.
    pub values: u64,
}

/// A CSRF token or a nonce differs on each load, and must not make the same page look new.
fn is_token(element: &Element, name: &str, value: &str) -> bool {
    value.len() >= 20
        && match name {
            "value" => element.is("input") && element.attr_is("type", "hidden"),
            "content" => element.is("meta"),
            name => name == "nonce",
        }
}

impl Node {
    fn new(kind: NodeKind, mark: Option<Box<str>>, children: Vec<Rc<Self>>) -> Rc<Self> {
        let own = match &kind {
            NodeKind::Element(element) => {
                let live = &element.live;
                let is_blank = live.value.as_deref().map(str::is_empty);
                let state = (
                    is_blank,
                    live.checked,
                    live.selected,
                    live.popover_open,
                    live.modal,
                    live.defined,
                );
                let attributes = element.attributes.iter();
                let telling = attributes.filter(|(name, value)| !is_token(element, name, value));
                let mix = |seed, text: &str| xxh3_64_with_seed(text.as_bytes(), seed);
                let seed = mix(FxBuildHasher.hash_one(state), &element.tag);
                telling.fold(seed, |seed, (name, value)| mix(mix(seed, name), value))
            }
            NodeKind::Text(text) => xxh3_64(text.as_bytes()),
            NodeKind::Sheet(sheet) => !sheet.hash,
            NodeKind::Document | NodeKind::ShadowRoot => 1,
        };
        let own_bytes = match &kind {
            NodeKind::Element(element) => {
                let attributes = element.attributes.iter();
                let values = attributes.map(|(name, value)| name.len() + value.len());
                values.sum::<usize>()
                    + element.tag.len()
                    + element.live.value.as_deref().map_or(0, str::len)
            }
            NodeKind::Text(text) => text.len(),
            _ => 0,
        };
        let own_value = match &kind {
            NodeKind::Element(element) => {
                let value = element.live.value.as_deref();
                let entered = value.filter(|value| !is_token(element, "value", value));
                entered.map_or(0, |value| xxh3_64(value.as_bytes()))
            }
            _ => 0,
        };
        let mix = |seed: u64, hash: u64| xxh3_64_with_seed(&hash.to_le_bytes(), seed);
        let values = children.iter().map(|child| child.values);
        Rc::new(Self {
            holds_a_mark: mark.is_some() || children.iter().any(|child| child.holds_a_mark),
            size: 1 + children.iter().map(|child| child.size).sum::<u64>(),
            text_bytes: children
                .iter()
                .map(|child| child.text_bytes)
                .fold(own_bytes as u64, u64::saturating_add),
            height: 1 + children.iter().map(|child| child.height).max().unwrap_or(0),
            shape: children.iter().map(|child| child.shape).fold(own, mix),
            values: values.filter(|&hash| hash != 0).fold(own_value, mix),
            kind,
            children,
            mark,
        })
    }

    pub fn document(&self) -> Document {
        let mut builder = Builder::with_capacity(self.size as usize + 1);
        // The document's adopted sheets are recorded as the last children of its root element.
        let own = self
            .children
            .iter()
            .take_while(|child| !matches!(child.kind, NodeKind::Sheet(_)))
            .count();
        builder.open(self.kind.clone());
        self.children[..own]
            .iter()
            .for_each(|child| child.build(&mut builder));
        builder.close();
        self.children[own..]
            .iter()
            .for_each(|child| child.build(&mut builder));
        builder.finish()
    }

    fn build(&self, builder: &mut Builder) {
        builder.open(self.kind.clone());
        self.children.iter().for_each(|child| child.build(builder));
        builder.close();
    }

    /// The places in [`Self::document`] of the elements that a call marked as its target.
    pub fn targets_of(&self, call_id: &str) -> Vec<usize> {
        let mut found = Vec::new();
        let mut pending = vec![(self, 1)];
        while let Some((node, index)) = pending.pop() {
            if node
                .mark
                .as_deref()
                .is_some_and(|mark| mark.is_empty() || mark == call_id)
            {
                found.push(index as usize);
            }
            let mut next = index + 1;
            for child in &node.children {
                if child.holds_a_mark {
                    pending.push((child, next));
                }
                next += child.size;
            }
        }
        found.sort_unstable();
        found
    }
}

/// The nodes of one frame's snapshots so far, each snapshot's in post-order.
#[derive(Default)]
pub struct FrameHistory {
    snapshots: Vec<Vec<Rc<Node>>>,
    watcher: TextWatcher,
}

pub struct Decoded {
    /// `None` if all of it is in a snapshot that the trace does not have.
    pub root: Option<Rc<Node>>,
    /// Whether it shares nothing with earlier snapshots, as after a new page has loaded.
    pub is_new_document: bool,
    /// Through WebDriver BiDi, Playwright gets `{}` and `[]` for all that lies more than ten levels deep.
    pub is_cut: bool,
}

impl FrameHistory {
    pub fn decode(&mut self, html: &str, secrets: &mut Secrets) -> Result<Decoded> {
        let mut decoder = Decoder {
            earlier: &self.snapshots,
            nodes: Vec::new(),
            depth: 0,
            custom_elements: String::new(),
            has_references: false,
            is_cut: false,
            secrets,
            watcher: &mut self.watcher,
        };
        let mut json = serde_json::Deserializer::from_str(html);
        json.disable_recursion_limit();
        let root = match (&mut decoder).deserialize(&mut json)? {
            Part::Node(root) => Some(root),
            _ => None,
        };
        let (is_new_document, is_cut) = (!decoder.has_references, decoder.is_cut);
        let nodes = decoder.nodes;
        self.snapshots.push(nodes);
        self.watcher.end_snapshot(secrets);
        Ok(Decoded {
            root,
            is_new_document,
            is_cut,
        })
    }
}

struct Decoder<'a> {
    earlier: &'a [Vec<Rc<Node>>],
    nodes: Vec<Rc<Node>>,
    depth: u32,
    /// The registered custom elements, between commas.
    custom_elements: String,
    has_references: bool,
    is_cut: bool,
    secrets: &'a mut Secrets,
    watcher: &'a mut TextWatcher,
}

/// What can stand after the tag in an element's array.
enum Part {
    Node(Rc<Node>),
    Attributes(Vec<(Box<str>, Box<str>)>),
    Missing,
}

/// The first item of a node's array.
enum Head {
    Tag(Box<str>),
    Reference(usize, usize),
}

impl<'de> de::Deserialize<'de> for Head {
    fn deserialize<D: de::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        struct HeadVisitor;
        impl<'de> Visitor<'de> for HeadVisitor {
            type Value = Head;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&tr!("a tag or a reference", "タグまたは参照"))
            }

            fn visit_str<E>(self, tag: &str) -> Result<Head, E> {
                Ok(Head::Tag(tag.to_ascii_lowercase().into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, pair: A) -> Result<Head, A::Error> {
                let (back, index) =
                    de::Deserialize::deserialize(de::value::SeqAccessDeserializer::new(pair))?;
                Ok(Head::Reference(back, index))
            }
        }
        json.deserialize_any(HeadVisitor)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Decoder<'_> {
    type Value = Part;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Part, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Decoder<'_> {
    type Value = Part;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a DOM node")
    }

    fn visit_str<E>(self, text: &str) -> Result<Part, E> {
        self.watcher.read(text, self.secrets);
        Ok(self.number(Node::new(NodeKind::Text(text.into()), None, Vec::new())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Part, A::Error> {
        let mut attributes = Vec::new();
        while let Some(pair) = map.next_entry()? {
            attributes.push(pair);
            if attributes.len() > MAX_ATTRIBUTES {
                return Err(de::Error::custom(tr!(
                    "an element has more than the limit of {MAX_ATTRIBUTES} attributes",
                    "要素の属性が上限の {MAX_ATTRIBUTES} 個を超えています"
                )));
            }
        }
        Ok(Part::Attributes(attributes))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Part, A::Error> {
        let too_deep = || {
            de::Error::custom(tr!(
                "its DOM is deeper than the limit of {MAX_DEPTH} levels",
                "DOM の深さが上限の {MAX_DEPTH} 段を超えています"
            ))
        };
        let too_large = || {
            de::Error::custom(tr!(
                "its DOM has more than the limit of {MAX_NODES} nodes",
                "DOM のノードが上限の {MAX_NODES} 個を超えています"
            ))
        };
        let tag = match items.next_element()? {
            Some(Head::Tag(tag)) => tag,
            Some(Head::Reference(back, index)) => return Ok(self.look_up(back, index)),
            None => {
                self.is_cut = true;
                return Ok(Part::Missing);
            }
        };
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let (mut attributes, mut children) = (Vec::new(), Vec::new());
        let mut parts = 0;
        while let Some(part) = items.next_element_seed(&mut *self)? {
            parts += 1;
            match part {
                Part::Node(child) => children.push(child),
                Part::Attributes(found) => {
                    if let Some((_, names)) = found
                        .iter()
                        .find(|(name, _)| &**name == "__playwright_custom_elements__")
                    {
                        self.custom_elements = format!(",{names},");
                    }
                    attributes = found;
                }
                Part::Missing => {}
            }
            if self.nodes.len().max(children.len()) as u64 > MAX_NODES {
                return Err(too_large());
            }
        }
        self.depth -= 1;
        // Playwright itself leaves out the empty attributes of an element with no children.
        self.is_cut |= parts == 1 && attributes.is_empty() && children.is_empty();
        let node = self.element(tag, attributes, children);
        if node.height > MAX_DEPTH {
            return Err(too_deep());
        }
        if node.size > MAX_NODES {
            return Err(too_large());
        }
        if node.text_bytes > MAX_TEXT_BYTES {
            return Err(de::Error::custom(tr!(
                "its DOM has more than the limit of {} MiB of text",
                "DOM のテキストが上限の {} MiB を超えています",
                MAX_TEXT_BYTES >> 20
            )));
        }
        Ok(self.number(node))
    }
}

impl Decoder<'_> {
    fn number(&mut self, node: Rc<Node>) -> Part {
        self.nodes.push(node.clone());
        Part::Node(node)
    }

    fn look_up(&mut self, back: usize, index: usize) -> Part {
        self.has_references = true;
        // A sheet that several shadow roots adopt is a reference into the same snapshot.
        let nodes = match back {
            0 => Some(&self.nodes),
            _ => self
                .earlier
                .len()
                .checked_sub(back)
                .map(|at| &self.earlier[at]),
        };
        let found = nodes.and_then(|nodes| nodes.get(index));
        // A page that tests share may refer to a sheet in an earlier test's trace. The rest is still good.
        found.cloned().map_or(Part::Missing, Part::Node)
    }

    fn element(
        &mut self,
        tag: Box<str>,
        attributes: Vec<(Box<str>, Box<str>)>,
        mut children: Vec<Rc<Node>>,
    ) -> Rc<Node> {
        let mut element = Element {
            tag,
            attributes: Vec::with_capacity(attributes.len()),
            ..Element::default()
        };
        let (mut mark, mut special) = (None, None);
        for (name, value) in attributes {
            let live = &mut element.live;
            match name.strip_prefix("__playwright_") {
                None => element.attributes.push((name, value)),
                Some("target__") => mark = Some(value),
                Some("value_") => live.value = Some(value),
                Some("checked_") => live.checked = Some(&*value == "true"),
                Some("selected_") => live.selected = Some(&*value == "true"),
                Some("popover_open_") => live.popover_open = true,
                Some("dialog_open_") => {
                    live.modal = &*value == "modal";
                    element.attributes.push(("open".into(), "".into()));
                }
                Some("shadow_root_") => special = Some(NodeKind::ShadowRoot),
                Some("style_sheet_") => special = Some(NodeKind::Sheet(CssText::new(value.into()))),
                Some(_) => {}
            }
        }
        element.live.defined = element.tag.contains('-')
            && self.custom_elements.contains(&format!(",{},", element.tag));
        if let Some(value) = element
            .live
            .value
            .as_deref()
            .filter(|value| !value.is_empty())
            && SecretKind::in_markup(&element).is_some()
        {
            self.secrets.add_token(value);
        }
        if element.is("style") {
            for child in &mut children {
                if let NodeKind::Text(css) = &child.kind {
                    *child = Node::new(
                        NodeKind::Sheet(CssText::new((**css).into())),
                        None,
                        Vec::new(),
                    );
                }
            }
        }
        Node::new(
            special.unwrap_or_else(|| NodeKind::Element(Rc::new(element))),
            mark,
            children,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_leaves_the_shape_alone_and_any_other_value_changes_it() {
        let shape = |kind: &str, value: &str| {
            let html = format!(r#"["INPUT",{{"type":"{kind}","value":"{value}"}}]"#);
            let decoded = FrameHistory::default().decode(&html, &mut Secrets::default());
            decoded.unwrap().root.unwrap().shape
        };
        let (one, other) = ("a".repeat(32), "b".repeat(32));
        assert_eq!(shape("hidden", &one), shape("hidden", &other));
        assert_ne!(shape("hidden", "on"), shape("hidden", "off"));
        assert_ne!(shape("submit", &one), shape("submit", &other));
    }

    #[test]
    fn what_a_field_holds_changes_its_values_and_not_its_shape() {
        let hashes = |value: &str| {
            let html = format!(r#"["FORM",{{}},["INPUT",{{"__playwright_value_":"{value}"}}]]"#);
            let decoded = FrameHistory::default().decode(&html, &mut Secrets::default());
            let root = decoded.unwrap().root.unwrap();
            (root.shape, root.values)
        };
        assert_eq!(hashes("tea").0, hashes("cake").0);
        assert_ne!(hashes("tea").1, hashes("cake").1);
    }
}
