//! The indexes that locators are looked up in, each built when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::parts::Locator;
use crate::dom::tree::NodeId;

#[derive(Default)]
pub struct Locators {
    pub roles: OnceCell<FxHashMap<&'static str, RoleGroup>>,
    pub catalogs: RefCell<FxHashMap<Facet, Rc<Catalog>>>,
    pub containers: RefCell<Containers>,
    pub siblings: OnceCell<Siblings>,
}

/// The locator of each ancestor tried so far, if it has one.
pub type Containers = FxHashMap<(NodeId, Container), Option<Locator>>;

/// How an ancestor is picked out, to narrow a query down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Container {
    /// As a dialog, form, landmark, row or list item, or by its test id.
    Meaning,
    /// By its id, its class, or its tag if it is a custom element.
    Markup,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Facet {
    /// The accessible names of the elements with this role.
    Name(&'static str),
    Label,
    Text,
    Attribute(Box<str>),
    Class,
    Tag,
    /// The selector of a control by its icon.
    Icon,
}

/// The elements that have one role.
#[derive(Default)]
pub struct RoleGroup {
    pub members: Vec<NodeId>,
    pub exposed: OnceCell<Rc<Found>>,
}

pub struct Catalog {
    pub by_text: FxHashMap<Rc<str>, Rc<Found>>,
    /// Every text in lower case, one to a line.
    pub lines: OnceCell<String>,
}

/// Positions among siblings of the same tag. Snapshots leave out scripts, so `:nth-child` would be off.
pub struct Siblings {
    pub positions: Vec<u32>,
    /// By parent and tag.
    pub totals: FxHashMap<(Option<NodeId>, u32), u32>,
}

#[derive(Default)]
pub struct Found {
    /// In document order.
    pub nodes: Vec<NodeId>,
    /// Each with its tree, in Playwright's order: a whole tree, then the shadow trees inside it.
    pub by_tree: OnceCell<Vec<(NodeId, NodeId)>>,
    /// The text of each, in lower case.
    pub wholes: OnceCell<Vec<String>>,
    pub searches: Cell<usize>,
    pub holders: OnceCell<Option<Holders>>,
}

/// For each text, the first and the last element that holds it.
pub type Holders = FxHashMap<String, Option<(NodeId, NodeId)>>;
