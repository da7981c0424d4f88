//! What is on screen, and what `getByRole` can find.

use super::Page;
use super::css::Display;
use super::text::is_blank;
use super::tree::{NodeId, NodeKind};

impl Page<'_> {
    /// Whether an element or text is drawn. Size, position and opacity play no part.
    pub fn is_rendered(&self, id: NodeId) -> bool {
        match self.doc.kind(id) {
            NodeKind::Element(element) => {
                let style = self.style(id);
                match self
                    .doc
                    .enclosing(id, "select")
                    .filter(|_| element.is("option"))
                {
                    Some(select) => style.display != Display::None && self.is_rendered(select),
                    None => style.laid_out && style.visible,
                }
            }
            NodeKind::Text(_) => self.flat_parent(id).is_some_and(|parent| {
                let style = self.style(parent);
                style.visible && self.lays_out(&style, id)
            }),
            _ => false,
        }
    }

    /// Whether `getByRole` finds the element, and it is not inert.
    pub fn is_visible(&self, id: NodeId) -> bool {
        let exposed = match self.doc.kind(id) {
            NodeKind::Element(_) => self.is_exposed(id),
            _ => {
                self.is_rendered(id)
                    && self
                        .parent_element(id)
                        .is_some_and(|parent| !self.is_cut_off(parent))
            }
        };
        let element = self
            .doc
            .element(id)
            .map(|_| id)
            .or_else(|| self.flat_parent(id));
        exposed && element.is_some_and(|element| !self.style(element).inert)
    }

    /// Whether `getByRole` finds the element. It finds inert ones, and those behind a modal dialog.
    pub(in crate::dom) fn is_exposed(&self, id: NodeId) -> bool {
        let style = self.style(id);
        match self.doc.tag(id) {
            "noscript" | "script" | "style" | "template" => false,
            "slot" => !self.is_cut_off(id),
            // With no box of its own, it is as visible as its children.
            _ if style.display == Display::Contents => {
                self.doc
                    .children(id)
                    .any(|child| match self.doc.kind(child) {
                        NodeKind::Element(_) => self.is_exposed(child),
                        NodeKind::Text(text) => {
                            !is_blank(text)
                                && self
                                    .flat_parent(child)
                                    .is_some_and(|parent| self.lays_out(&self.style(parent), child))
                        }
                        _ => false,
                    })
            }
            "option" if self.doc.enclosing(id, "select").is_some() => !self.is_cut_off(id),
            _ => style.laid_out && style.visible && !self.is_cut_off(id),
        }
    }

    /// Whether the element or an ancestor is `aria-hidden`, `display: none` or unslotted.
    /// Playwright looks up the DOM for this, not through slots.
    fn is_cut_off(&self, id: NodeId) -> bool {
        let memo = &self.memo(id).cut_off;
        if let Some(known) = memo.get() {
            return known;
        }
        let cut_off = self
            .doc
            .element(id)
            .is_some_and(|element| element.attr_is("aria-hidden", "true"))
            || self
                .parent_element(id)
                .is_some_and(|parent| self.is_cut_off(parent))
            || self.is_unslotted(id)
            || self.style(id).display == Display::None;
        memo.set(Some(cut_off));
        cut_off
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{ids_where, visible_ids, with_page};

    #[test]
    fn closed_containers_hide_their_content() {
        let markup = "<details><summary id=a></summary><p id=no1></p></details>
            <details open><p id=b></p></details>
            <dialog><p id=no2></p></dialog><dialog open><p id=c></p></dialog>
            <p popover id=no3></p><p popover :popover-open id=d></p>
            <div hidden=until-found id=e><p id=no4></p></div><video><a id=no5></a></video>";
        assert_eq!(visible_ids(markup), "a b c d e");
    }

    #[test]
    fn aria_hidden_and_inert_content_is_rendered_but_not_visible() {
        let markup = "<div aria-hidden=true><p id=a></p></div><div inert><p id=b></p>
            <dialog open :modal><p id=c></p></dialog></div><p id=d></p>";
        assert_eq!(visible_ids(markup), "c d");
        assert_eq!(
            with_page(markup, |page| ids_where(page, |id| page.is_rendered(id))),
            "a b c d"
        );
    }

    #[test]
    fn a_host_shows_its_children_only_through_visible_slots() {
        let markup = "<x-a><template shadowrootmode=open><slot><p id=no1></p></slot><slot name=empty><p id=a></p></slot>
            <div hidden><slot name=shut></slot></div></template>
            <p id=b></p><p id=no2 slot=shut></p><p id=no3 slot=nowhere></p></x-a>";
        assert_eq!(visible_ids(markup), "a b");
    }
}
