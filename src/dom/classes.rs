//! Which classes say what an element is, and which only style it.

use super::Page;
use super::css::escape_identifier;
use super::tree::NodeId;
use crate::cache::memoized;
use crate::judge::volatile::looks_generated;
use crate::text::pattern;
use crate::words::UTILITY_CLASS;

/// A class that spells out a declaration: a step on a scale, a variant, or a keyword of CSS.
fn is_utility(class: &str) -> bool {
    pattern!(UTILITY, &UTILITY_CLASS.any());
    class.contains([':', '[', '/']) || UTILITY.is_match(class)
}

impl Page<'_> {
    /// The tags and classes of an element and the two around it, which a component has wherever it is used.
    pub fn markup(&self, id: NodeId) -> String {
        let part = |node| {
            let class = self.meaningful_class(node).unwrap_or_default();
            [
                if node == id { "" } else { "<" },
                self.doc.tag(node),
                ".",
                class,
            ]
        };
        self.lineage(id).take(3).flat_map(part).collect()
    }

    /// The first class, which tends to say what the element is; later ones give its state.
    /// An element that is styled with utilities has none, since those that are not recognised are utilities too.
    pub(super) fn meaningful_class(&self, id: NodeId) -> Option<&str> {
        let list = self.doc.attr(id, "class")?;
        let classes = list.split_ascii_whitespace();
        let first = classes.clone().next()?;
        let is_meaningful = || {
            let utilities = classes.clone().filter(|class| is_utility(class)).count();
            let is_styled = is_utility(first) || utilities * 3 > classes.count();
            !is_styled && !looks_generated(first) && escape_identifier(first) == first
        };
        memoized!(bool, list, is_meaningful).then_some(first)
    }
}
