//! Lets the `selectors` crate match against a page.

use std::fmt;

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::matching::{
    CompoundSelectorMatchingResult, ElementSelectorFlags, matches_compound_selector_from,
    matches_selector,
};
use selectors::parser::{Combinator, ParseRelative};

use super::dialect::{Dialect, Name, PseudoClass, PseudoElement, Selector, SelectorList};
use super::selector::Grammar;
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId, NodeKind};
use crate::lang::tr;

/// Steps up the tree allowed to one match. Nested `:is(a b)` can need exponentially many.
const MAX_STEPS: u32 = 200_000;

/// A CSS selector from the config.
#[derive(Clone, Debug)]
pub struct UserSelector(SelectorList);

impl UserSelector {
    pub fn parse(css: &str) -> Result<Self, String> {
        match (Grammar { forgiving: false }).parse(css, ParseRelative::No) {
            Some(list) if list.slice().iter().any(Selector::has_pseudo_element) => Err(tr!(
                "`{css}` selects a pseudo-element; select the element itself",
                "`{css}` は疑似要素を指しています。要素そのものを指定してください"
            )),
            Some(list) => Ok(Self(list)),
            None => Err(tr!(
                "`{css}` is not a CSS selector; Playwright's additions, such as `text=` and `:has-text()`, do not work here",
                "`{css}` は CSS セレクターではありません。`text=` や `:has-text()` など Playwright 独自の書き方は使えません"
            )),
        }
    }
}

/// Where a selector was written.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The host of the shadow tree that holds its sheet.
    pub host: Option<NodeId>,
    /// The root of the `@scope` that holds it.
    pub scope: Option<NodeId>,
}

impl Page<'_> {
    /// As in Playwright's CSS, a shadow host counts as the parent of its shadow tree.
    pub fn matches(&self, id: NodeId, selector: &UserSelector) -> bool {
        // The caches are keyed by a selector's address, and this one may not outlive the page.
        let caches = &mut SelectorCaches::default();
        Subject::new(self, id, true).is_some_and(|subject| {
            selector
                .0
                .slice()
                .iter()
                .any(|selector| subject.matches(selector, Origin::default(), caches))
        })
    }

    pub(super) fn matching_context<'c>(
        &self,
        has_pseudo_element: bool,
        origin: Origin,
        caches: &'c mut SelectorCaches,
    ) -> MatchingContext<'c, Dialect> {
        let mode = if has_pseudo_element {
            MatchingMode::ForStatelessPseudoElement
        } else {
            MatchingMode::Normal
        };
        let mut context = MatchingContext::new(
            mode,
            None,
            caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let opaque = |id| OpaqueElement::new(self.doc.kind(id));
        context.current_host = origin.host.map(opaque);
        context.scope_element = origin.scope.map(opaque);
        context
    }

    /// A selector that ends in a pseudo-element is matched against the element that has it.
    pub(super) fn matches_rule(&self, id: NodeId, selector: &Selector, origin: Origin) -> bool {
        let caches = &mut self.styles.matcher.caches.borrow_mut();
        Subject::new(self, id, false)
            .is_some_and(|subject| subject.matches(selector, origin, caches))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Subject<'p> {
    page: &'p Page<'p>,
    id: NodeId,
    element: &'p Element,
    pierces: bool,
}

impl<'p> Subject<'p> {
    pub fn new(page: &'p Page<'p>, id: NodeId, pierces: bool) -> Option<Self> {
        Some(Self {
            page,
            id,
            element: page.doc.element(id)?,
            pierces,
        })
    }

    fn at(&self, id: Option<NodeId>) -> Option<Self> {
        Self::new(self.page, id?, self.pierces)
    }

    fn matches(self, selector: &Selector, origin: Origin, caches: &mut SelectorCaches) -> bool {
        let mut context = self
            .page
            .matching_context(selector.has_pseudo_element(), origin, caches);
        self.page.styles.matcher.steps.set(0);
        let mut parts = selector.iter_raw_match_order().enumerate();
        match parts.find_map(|(index, part)| Some((index, part.as_combinator()?))) {
            Some((index, Combinator::LaterSibling)) if !self.pierces && origin.scope.is_none() => {
                self.follows(selector, index, &mut context)
            }
            _ => matches_selector(selector, 0, None, self, &mut context),
        }
    }

    /// Matches `a ~ b` without going back over a long run of siblings for each of them.
    fn follows(
        self,
        selector: &Selector,
        combinator: usize,
        context: &mut MatchingContext<Dialect>,
    ) -> bool {
        let doc = self.page.doc;
        let own =
            matches_compound_selector_from(selector, selector.len() - combinator, context, self);
        let (CompoundSelectorMatchingResult::FullyMatched, Some(parent)) =
            (own, doc.parent(self.id))
        else {
            return false;
        };
        let mut leaders = self.page.styles.matcher.leaders.borrow_mut();
        let leader = leaders
            .entry((selector.thin_arc_heap_ptr().addr(), parent))
            .or_insert_with(|| {
                let mut siblings = doc
                    .children(parent)
                    .filter_map(|sibling| self.at(Some(sibling)));
                siblings
                    .find(|&sibling| {
                        matches_selector(selector, combinator + 1, None, sibling, context)
                    })
                    .map(|sibling| sibling.id)
            });
        leader.is_some_and(|leader| leader < self.id)
    }
}

impl fmt::Debug for Subject<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(out)
    }
}

impl selectors::Element for Subject<'_> {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.page.doc.kind(self.id))
    }

    fn parent_element(&self) -> Option<Self> {
        let steps = &self.page.styles.matcher.steps;
        steps.set(steps.get().saturating_add(1));
        let parent = if self.pierces {
            self.page.parent_element(self.id)
        } else {
            self.page.doc.parent(self.id)
        };
        self.at(parent.filter(|_| steps.get() <= MAX_STEPS))
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        let doc = self.page.doc;
        doc.parent(self.id)
            .is_some_and(|parent| matches!(doc.kind(parent), NodeKind::ShadowRoot))
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.at(self.page.doc.host(self.id))
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.at(self.page.doc.previous_element(self.id))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.at(self.page.doc.next_element(self.id))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.at(self.page.doc.child_elements(self.id).next())
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.element.is(&name.0)
    }

    fn has_namespace(&self, _: &Name) -> bool {
        false
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.tag == other.element.tag
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Name>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.element
            .attr(&name.0)
            .is_some_and(|value| operation.eval_str(value))
    }

    fn match_non_ts_pseudo_class(
        &self,
        state: &PseudoClass,
        context: &mut MatchingContext<Dialect>,
    ) -> bool {
        if let PseudoClass::HostContext(selector) = state {
            let mut lineage = std::iter::successors(Some(*self), |inner| {
                self.at(self.page.flat_parent(inner.id))
            });
            return lineage.any(|outer| matches_selector(selector, 0, None, outer, context));
        }
        self.page.is_in_state(self.id, self.element, state)
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Dialect>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    // Only `:visited` depends on this.
    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        self.element.is("slot")
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.at(self.page.assigned_slot(self.id))
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.element.attr("id") == Some(&id.0)
    }

    fn has_class(&self, name: &Name, _: CaseSensitivity) -> bool {
        self.element.words("class").any(|class| *class == *name.0)
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, outer: &Name) -> Option<Name> {
        self.element
            .attr("exportparts")?
            .split(',')
            .find_map(|mapping| {
                let (inside, outside) = mapping.split_once(':').unwrap_or((mapping, mapping));
                (*outside.trim() == *outer.0).then(|| inside.trim().into())
            })
    }

    fn is_part(&self, name: &Name) -> bool {
        self.element.words("part").any(|part| *part == *name.0)
    }

    fn is_empty(&self) -> bool {
        let doc = self.page.doc;
        doc.children(self.id).all(|child| match doc.kind(child) {
            NodeKind::Text(text) => text.is_empty(),
            NodeKind::Element(_) => false,
            _ => true,
        })
    }

    fn is_root(&self) -> bool {
        self.page.parent_element(self.id).is_none()
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::UserSelector;
    use crate::dom::testing::{ids_where, with_page};

    #[test]
    fn a_users_selector_reaches_into_shadow_trees() {
        let markup = "<x-a class=ad><template shadowrootmode=open><a id=a></a></template><a id=b></a></x-a><a id=c></a>";
        let selector = UserSelector::parse(".ad a").expect("it is valid");
        assert_eq!(
            with_page(markup, |page| ids_where(page, |id| page
                .matches(id, &selector))),
            "a b"
        );
    }

    #[test]
    fn a_selector_that_could_never_match_an_element_is_refused() {
        for css in [
            "",
            "a >",
            "text=Save",
            "a:has-text('x')",
            ":is(a:visible)",
            "a::before",
        ] {
            assert!(UserSelector::parse(css).is_err(), "{css}");
        }
    }
}
