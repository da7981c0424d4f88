//! Which declarations apply to an element, and which of them win.

use std::cmp::Reverse;

use cssparser::Parser;

use super::declaration::{Declaration, Property, Value};
use super::index::{Entry, Index, Lineage, StyledPart};
use super::matching::Origin;
use super::sheet::each_declaration;
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId};

/// The standing of a group of declarations that `revert-layer` passes over as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tier {
    /// Outer trees are stronger: `::part` rules are positive, `::slotted` and `:host` negative.
    tree: i32,
    inline: bool,
    layer: i64,
}

/// Fields are compared in order, and the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    tier: Tier,
    specificity: u32,
    scope_distance: Reverse<usize>,
    order: u32,
}

impl Strength {
    const INLINE: Self = Self {
        tier: Tier {
            tree: 0,
            inline: true,
            layer: 0,
        },
        specificity: 0,
        scope_distance: Reverse(0),
        order: 0,
    };

    /// `!important` turns the order of trees and of layers around.
    fn for_declaration(mut self, declaration: &Declaration) -> (bool, Self) {
        if declaration.important {
            self.tier.tree = -self.tier.tree;
            self.tier.layer = -self.tier.layer;
        }
        (declaration.important, self)
    }
}

/// An element or one of its pseudo-elements, as the cascade needs it.
#[derive(Clone, Copy)]
pub struct Styled<'e> {
    pub id: NodeId,
    pub element: &'e Element,
    pub target: StyledPart,
    pub lineage: Lineage,
}

/// The authors' declarations that apply to something.
#[derive(Default)]
pub struct Matched<'r> {
    blocks: Vec<(Strength, &'r [Declaration])>,
    inline: Vec<Declaration>,
}

impl Matched<'_> {
    /// `None` leaves the property to the browser's own styles.
    pub fn winner(&self, property: &Property) -> Option<&Value> {
        let mut ceiling = None;
        loop {
            let mut best = None;
            for &(strength, block) in self
                .blocks
                .iter()
                .chain(&[(Strength::INLINE, &self.inline[..])])
            {
                if ceiling.is_some_and(|ceiling| strength.tier >= ceiling) {
                    continue;
                }
                for declaration in block
                    .iter()
                    .filter(|declaration| declaration.sets(property))
                {
                    let rank = strength.for_declaration(declaration);
                    if best.is_none_or(|(best, _, _)| rank >= best) {
                        best = Some((rank, strength, declaration));
                    }
                }
            }
            let (_, strength, declaration) = best?;
            match &declaration.value {
                Value::RevertLayer => ceiling = Some(strength.tier),
                value => return Some(value),
            }
        }
    }
}

impl Page<'_> {
    /// Gathers from the index that `index_of` gives for each tree that can style the element.
    pub(super) fn matched<'r>(
        &self,
        styled: Styled,
        index_of: impl Fn(NodeId) -> Option<&'r Index>,
    ) -> Matched<'r> {
        let (doc, id) = (self.doc, styled.id);
        let mut matched = Matched::default();
        let buckets = |root| index_of(root).map(|index| index.buckets_for(styled.target));
        let mut gather = |entries: &'r [Entry], root: NodeId, tree: i32| {
            for entry in entries
                .iter()
                .filter(|entry| entry.needs & !styled.lineage == 0)
            {
                if let Some(distance) = self.match_entry(id, entry, doc.parent(root)) {
                    let strength = Strength {
                        tier: Tier {
                            tree,
                            inline: false,
                            layer: entry.placed.layer.into(),
                        },
                        specificity: entry.selector.specificity(),
                        scope_distance: Reverse(distance),
                        order: entry.placed.order,
                    };
                    matched
                        .blocks
                        .push((strength, &entry.placed.rule.declarations));
                }
            }
        };

        if let Some(own) = buckets(doc.scope(id)) {
            own.each_candidate(styled.element, |entries| gather(entries, doc.scope(id), 0));
        }
        if doc.host(id).is_some() && styled.element.has_attr("part") {
            for (inner, tree) in std::iter::successors(Some(id), |&inner| doc.host(inner)).zip(0..)
            {
                gather(
                    buckets(doc.scope(inner)).map_or(&[], |outer| &outer.parts),
                    doc.scope(inner),
                    tree,
                );
            }
        }
        for (slot, depth) in
            std::iter::successors(self.assigned_slot(id), |&slot| self.assigned_slot(slot)).zip(1..)
        {
            gather(
                buckets(doc.scope(slot)).map_or(&[], |inner| &inner.slotted),
                doc.scope(slot),
                -depth,
            );
        }
        if let Some(root) = doc.shadow_root(id) {
            gather(
                buckets(root).map_or(&[], |inner| &inner.host),
                root,
                -i32::MAX,
            );
        }

        if let (StyledPart::Element, Some(style)) = (styled.target, styled.element.attr("style")) {
            each_declaration(&mut Parser::new(style), |name, input| {
                matched.inline.extend(Declaration::parse(name, input)?);
                Ok(())
            });
        }
        matched
    }

    /// If the selector matches: the element's distance from its `@scope` root, or the greatest.
    fn match_entry(&self, id: NodeId, entry: &Entry, host: Option<NodeId>) -> Option<usize> {
        let containers = &entry.placed.rule.containers;
        let matches = |scope| {
            if entry.looks_ahead {
                self.answer_look_aheads(&entry.selector, Origin { host, scope });
            }
            self.matches_rule(id, &entry.selector, Origin { host, scope })
                && containers
                    .iter()
                    .all(|queries| self.container_matches(id, queries))
        };
        let Some(scope) = &entry.placed.rule.scope else {
            return matches(None).then_some(usize::MAX);
        };
        let roots = self.scope_roots(id, scope, host, entry.placed.place);
        let root = roots.into_iter().find(|&root| matches(Some(root)))?;
        Some(
            self.doc
                .ancestors(id)
                .take_while(|&ancestor| ancestor >= root)
                .count(),
        )
    }
}
