//! Accessible names, as Playwright computes them.

mod embedded;
mod native;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use super::Page;
use super::css::{Display, StyledPart};
use super::role::{is_nameless, is_presentational};
use super::text::{fold, is_blank};
use super::tree::{Element, NodeId, NodeKind};

/// Deeper than any recorded DOM; only a chain of `aria-owns` or labels gets this far.
const MAX_DEPTH: u32 = 320;

/// How the walk came to an element.
#[derive(Clone, Copy, PartialEq)]
enum Via {
    /// It is the element being named.
    Start,
    /// It lies inside the element being named.
    Content,
    /// It is, or lies inside, a label, legend or caption.
    Label,
    /// It is, or lies inside, a target of `aria-labelledby`, which is not followed twice.
    Reference,
}

#[derive(Clone, Copy)]
struct Route {
    via: Via,
    /// A label that is itself hidden gives all of its text.
    with_hidden: bool,
    depth: u32,
}

/// One computation of a name. Each element adds its text at most once.
struct Naming<'p, 'a> {
    page: &'p Page<'a>,
    number: u32,
    out: String,
}

impl Page<'_> {
    /// The accessible name. A hidden element gets the one that `includeHidden` would give it.
    pub fn name(&self, id: NodeId) -> Rc<str> {
        if let Some(name) = self.names.borrow().get(&id) {
            return name.clone();
        }
        let number = self.names_computed.get() + 1;
        self.names_computed.set(number);
        let mut naming = Naming {
            page: self,
            number,
            out: String::new(),
        };
        if self.doc.element(id).is_some() && !self.role(id).is_some_and(is_nameless) {
            naming.element(
                id,
                Route {
                    via: Via::Start,
                    with_hidden: !self.is_exposed(id),
                    depth: 0,
                },
            );
        }
        let name: Rc<str> = fold(&naming.out).into();
        self.names.borrow_mut().insert(id, name.clone());
        name
    }
}

fn takes_name_from_content(role: &str, via: Via) -> bool {
    match role {
        "button" | "cell" | "checkbox" | "columnheader" | "gridcell" | "heading" | "link"
        | "menuitem" | "menuitemcheckbox" | "menuitemradio" | "option" | "radio" | "row"
        | "rowheader" | "switch" | "tab" | "tooltip" | "treeitem" => true,
        "generic" => matches!(via, Via::Label | Via::Reference),
        "" | "contentinfo" | "list" | "listitem" | "none" | "region" | "rowgroup" | "table" => {
            via != Via::Start
        }
        _ if is_nameless(role) => via != Via::Start,
        _ => matches!(via, Via::Label | Via::Reference),
    }
}

impl Naming<'_, '_> {
    fn element(&mut self, id: NodeId, route: Route) {
        let page = self.page;
        let Some(element) = page.doc.element(id) else {
            return;
        };
        let used = &page.memo(id).named_in;
        if used.get() == self.number || route.depth > MAX_DEPTH {
            return;
        }
        if !route.with_hidden && !page.is_exposed(id) || element.is("noscript") {
            return used.set(self.number);
        }
        let route = Route {
            depth: route.depth + 1,
            ..route
        };
        let references = page.references(id, "aria-labelledby");
        // An element may list itself, so it is not marked as used until these are done.
        if route.via != Via::Reference && self.referenced(&references, route) {
            return;
        }
        used.set(self.number);

        let role = page.role(id).unwrap_or("");
        let semantic = !is_presentational(role);
        let by_content =
            takes_name_from_content(role, route.via) || semantic && element.is("summary");
        let _named = route.via != Via::Start
            && !references.contains(&id)
            && self.embedded_value(id, element, role, route)
            || self.attribute(element, "aria-label")
            || semantic && self.native(id, element, references.is_empty(), route)
            || by_content && self.content(id, element, route)
            || semantic && self.attribute(element, "title");
    }

    fn referenced(&mut self, references: &[NodeId], route: Route) -> bool {
        let start = self.out.len();
        for (index, &target) in references.iter().enumerate() {
            if index > 0 {
                self.out.push(' ');
            }
            self.label(target, Via::Reference, route);
        }
        self.out.len() > start
    }

    /// Adds the text of an element that names another.
    fn label(&mut self, id: NodeId, via: Via, route: Route) {
        let with_hidden = !self.page.is_exposed(id);
        self.element(
            id,
            Route {
                via,
                with_hidden,
                ..route
            },
        );
    }

    fn attribute(&mut self, element: &Element, name: &str) -> bool {
        element.attr(name).is_some_and(|value| self.text(value))
    }

    fn text(&mut self, text: &str) -> bool {
        let says_something = !is_blank(text);
        if says_something {
            self.out.push_str(text);
        }
        says_something
    }

    fn content(&mut self, id: NodeId, element: &Element, route: Route) -> bool {
        let page = self.page;
        let start = self.out.len();
        self.generated(id, StyledPart::Before);
        if !self.generated(id, StyledPart::Element) {
            let inner = route.inward();
            // The text of a closed `details` is not shown, though it has no style of its own.
            let shows_text =
                route.with_hidden || !element.is("details") || element.has_attr("open");
            for child in page
                .flat_children(id)
                .chain(page.references(id, "aria-owns"))
            {
                match page.doc.kind(child) {
                    NodeKind::Text(text) if shows_text => self.out.push_str(text),
                    NodeKind::Element(inside) => {
                        let joins =
                            page.style(child).display == Display::Inline && !inside.is("br");
                        let gap = if joins { "" } else { " " };
                        self.out.push_str(gap);
                        self.element(child, inner);
                        self.out.push_str(gap);
                    }
                    _ => {}
                }
            }
        }
        self.generated(id, StyledPart::After);
        match route.via {
            Via::Start => !is_blank(&self.out[start..]),
            _ => self.out.len() > start,
        }
    }

    fn generated(&mut self, id: NodeId, target: StyledPart) -> bool {
        let text = self.page.generated_text(id, target);
        text.map(|text| self.out.push_str(&text)).is_some()
    }
}

impl Route {
    fn inward(self) -> Self {
        match self.via {
            Via::Start => Self {
                via: Via::Content,
                ..self
            },
            _ => self,
        }
    }
}
