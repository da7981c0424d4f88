//! What is known so far of one page's styles.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use selectors::context::SelectorCaches;

use super::declaration::Display;
use super::index::{Lineage, StyledPart};
use super::rule_set::RuleSet;
use crate::dom::tree::{Document, NodeId};

/// Which of an element's children are laid out, if it is itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Shows {
    All,
    Summary,
    /// A slot that has nodes assigned, in place of its own children.
    Assigned,
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub display: Display,
    /// By the `visibility` property alone.
    pub visible: bool,
    /// Whether it has a box, or would have but for `display: contents`.
    pub laid_out: bool,
    pub inert: bool,
    pub svg: bool,
    pub(super) has_content: bool,
    pub(super) shows: Shows,
    pub(super) blockifies_children: bool,
    pub(super) lineage: Lineage,
}

pub struct Styles {
    pub(super) matcher: Matcher,
    pub(super) sheets: OnceCell<PageSheets>,
    pub(super) variables: RefCell<CustomProperties>,
    pub(super) sizings: RefCell<FxHashMap<NodeId, Rc<Sizing>>>,
    pub(super) invalid_fields: OnceCell<Vec<NodeId>>,
    pub(super) computed: Vec<Cell<Option<Style>>>,
}

impl Styles {
    pub fn new(doc: &Document) -> Self {
        Self {
            matcher: Matcher::default(),
            sheets: OnceCell::new(),
            variables: RefCell::default(),
            invalid_fields: OnceCell::new(),
            sizings: RefCell::default(),
            computed: vec![Cell::new(None); doc.len()],
        }
    }
}

/// The styles that one reading of a page worked out, for the next reading of the same page.
#[derive(Clone)]
pub struct KnownStyles(pub(super) Vec<Cell<Option<Style>>>);

impl KnownStyles {
    pub fn nodes(&self) -> usize {
        self.0.len()
    }
}

/// What matching remembers about one page.
#[derive(Default)]
pub struct Matcher {
    pub(super) caches: RefCell<SelectorCaches>,
    pub(super) steps: Cell<u32>,
    /// By selector and parent: the first child that matches what stands before a last `~`.
    pub(super) leaders: RefCell<FxHashMap<(usize, NodeId), Option<NodeId>>>,
    /// The selectors whose `:has(~ …)` have been answered, each with the host of its tree.
    pub(super) looked_ahead: RefCell<FxHashSet<(usize, Option<NodeId>)>>,
    pub(super) long_runs: OnceCell<Vec<Vec<NodeId>>>,
}

pub struct PageSheets {
    /// By document or shadow root.
    pub rule_sets: FxHashMap<NodeId, Arc<RuleSet>>,
    pub(super) missing: Vec<String>,
}

/// `None` is no value; so is a property that is still being worked out, which ends a cycle.
pub type CustomProperties = rustc_hash::FxHashMap<(NodeId, StyledPart, Rc<str>), Option<Rc<str>>>;

pub struct Sizing {
    pub(super) width: f32,
    /// The widths of its columns, if it is a grid.
    pub(super) columns: Vec<f32>,
    pub(super) items: OnceCell<Vec<NodeId>>,
    /// Its names, if it is a container.
    pub(super) names: Option<String>,
}
