//! `@scope`: which roots an element lies under.

use super::matching::Origin;
use super::prelude::{Scope, Selectors};
use crate::dom::Page;
use crate::dom::tree::NodeId;

impl Page<'_> {
    /// The roots whose scope holds the element, nearest first. `place` is the default root.
    pub(super) fn scope_roots(
        &self,
        id: NodeId,
        scope: &Scope,
        host: Option<NodeId>,
        place: Option<NodeId>,
    ) -> Vec<NodeId> {
        let selects = |selectors: &Selectors, node, root| {
            let list = selectors.list().map_or(&[][..], |list| list.slice());
            list.iter()
                .any(|selector| self.matches_rule(node, selector, Origin { host, scope: root }))
        };
        let outer_roots: Vec<_> = match &scope.outer {
            Some(outer) => self
                .scope_roots(id, outer, host, place)
                .into_iter()
                .map(Some)
                .collect(),
            None => vec![None],
        };
        let lineage = || {
            std::iter::successors(Some(id), |&node| {
                self.parent_element(node).filter(|_| Some(node) != host)
            })
        };
        let starts = |node| match &scope.start {
            Some(start) => outer_roots.iter().any(|&outer| selects(start, node, outer)),
            None => place == Some(node) && !outer_roots.is_empty(),
        };
        let ends_above = |root| {
            let mut below = lineage().take_while(|&node| node != root);
            scope
                .end
                .as_ref()
                .is_some_and(|end| below.any(|node| selects(end, node, Some(root))))
        };
        lineage()
            .filter(|&node| starts(node) && !ends_above(node))
            .collect()
    }
}
