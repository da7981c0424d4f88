//! All the sheets of one tree, merged in cascade order.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::declaration::Property;
use super::index::{Index, Placed};
use super::prelude::LayerPath;
use super::sheet::{Registration, Sheet};
use crate::dom::tree::NodeId;

/// One use of a sheet.
pub struct Source {
    pub sheet: Arc<Sheet>,
    pub hash: u64,
    /// The layer that it was imported into.
    pub layer: LayerPath,
    /// Set on the use that stands before the sheet's imports, and only orders its first layers.
    pub preamble: bool,
    /// The root for a bare `@scope`, if the sheet has one.
    pub place: Option<NodeId>,
}

pub struct RuleSet {
    /// The rules that set anything but custom properties.
    pub index: Index,
    pub registrations: FxHashMap<Box<str>, Registration>,
    rules: Vec<Placed>,
    custom: Mutex<FxHashMap<Box<str>, Arc<Index>>>,
}

impl RuleSet {
    pub fn new(sources: &[Source]) -> Self {
        let mut layers = Layers::default();
        let mut rules = Vec::new();
        let mut registrations = FxHashMap::default();
        for (position, source) in sources.iter().enumerate() {
            let sheet = &source.sheet;
            let base = layers.declare(Layers::UNLAYERED, &source.layer, 0);
            let count = if source.preamble {
                sheet.layers_before_imports
            } else {
                sheet.layers.len()
            };
            let own: Vec<_> = sheet.layers[..count]
                .iter()
                .map(|path| layers.declare(base, path, position + 1))
                .collect();
            if source.preamble {
                continue;
            }
            for rule in &sheet.rules {
                let layer = rule.layer.map_or(base, |layer| own[layer]) as u32;
                rules.push(Placed {
                    rule: rule.clone(),
                    layer,
                    order: rules.len() as u32,
                    place: source.place,
                });
            }
            registrations.extend(sheet.registrations.iter().cloned());
        }
        let ranks = layers.ranks();
        for placed in &mut rules {
            placed.layer = ranks[placed.layer as usize];
        }
        let standard = rules.iter().filter(|placed| {
            placed
                .rule
                .declarations
                .iter()
                .any(|each| !each.property.is_custom())
        });
        Self {
            index: Index::new(standard),
            registrations,
            rules,
            custom: Mutex::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// The rules that set one custom property. Few are ever asked for.
    pub fn custom(&self, name: &str) -> Arc<Index> {
        let mut indexes = self.custom.lock().unwrap_or_else(PoisonError::into_inner);
        let index = indexes.entry(name.into()).or_insert_with(|| {
            let property = Property::Custom(name.into());
            let sets_it = |placed: &&Placed| {
                placed
                    .rule
                    .declarations
                    .iter()
                    .any(|each| each.property == property)
            };
            Arc::new(Index::new(self.rules.iter().filter(sets_it)))
        });
        index.clone()
    }
}

/// The tree of cascade layers. Each has a number, and its children are in order of first mention.
struct Layers {
    children: Vec<Vec<usize>>,
    numbers: FxHashMap<(usize, Box<str>, usize), usize>,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            children: vec![Vec::new()],
            numbers: FxHashMap::default(),
        }
    }
}

impl Layers {
    const UNLAYERED: usize = 0;

    /// `owner` keeps the anonymous layers of different sheets apart.
    fn declare(&mut self, outer: usize, path: &LayerPath, owner: usize) -> usize {
        path.iter().fold(outer, |outer, name| {
            let owner = if name.starts_with('\0') { owner } else { 0 };
            *self
                .numbers
                .entry((outer, name.clone(), owner))
                .or_insert_with(|| {
                    let number = self.children.len();
                    self.children.push(Vec::new());
                    self.children[outer].push(number);
                    number
                })
        })
    }

    /// Each layer's strength: above its own children, and above earlier siblings.
    fn ranks(&self) -> Vec<u32> {
        let mut ranks = vec![0; self.children.len()];
        let mut strongest_last = vec![Self::UNLAYERED];
        let mut rank = ranks.len() as u32;
        while let Some(layer) = strongest_last.pop() {
            ranks[layer] = rank;
            rank -= 1;
            strongest_last.extend(&self.children[layer]);
        }
        ranks
    }
}
