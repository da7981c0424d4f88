//! ARIA roles, as Playwright's `getByRole` assigns them.

use super::Page;
use super::tree::{Element, NodeId, NodeKind};

#[rustfmt::skip]
const ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption",
    "cell", "checkbox", "code", "columnheader", "combobox", "complementary", "contentinfo",
    "definition", "deletion", "dialog", "directory", "document", "emphasis", "feed", "figure",
    "form", "generic", "grid", "gridcell", "group", "heading", "img", "insertion", "link", "list",
    "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar", "menuitem",
    "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option",
    "paragraph", "presentation", "progressbar", "radio", "radiogroup", "region", "row", "rowgroup",
    "rowheader", "scrollbar", "search", "searchbox", "separator", "slider", "spinbutton", "status",
    "strong", "subscript", "superscript", "switch", "tab", "table", "tablist", "tabpanel", "term",
    "textbox", "time", "timer", "toolbar", "tooltip", "tree", "treegrid", "treeitem",
];

pub(super) fn is_presentational(role: &str) -> bool {
    matches!(role, "none" | "presentation")
}

/// The roles that ARIA does not allow to have a name.
pub(super) fn is_nameless(role: &str) -> bool {
    matches!(
        role,
        "caption"
            | "code"
            | "definition"
            | "deletion"
            | "emphasis"
            | "generic"
            | "insertion"
            | "mark"
            | "paragraph"
            | "presentation"
            | "strong"
            | "subscript"
            | "superscript"
            | "term"
            | "time"
    )
}

impl Element {
    /// The first known role in the `role` attribute.
    pub(super) fn explicit_role(&self) -> Option<&'static str> {
        let known = |word: &str| {
            ROLES
                .iter()
                .copied()
                .find(|role| role.eq_ignore_ascii_case(word))
        };
        self.attr("role")?.split_ascii_whitespace().find_map(known)
    }

    fn has_aria_name(&self) -> bool {
        self.has_attr("aria-label") || self.has_attr("aria-labelledby")
    }

    /// Whether it has an ARIA attribute that any element may have, which makes it matter.
    fn has_global_aria(&self, role: Option<&str>) -> bool {
        let mut names = self
            .attributes
            .iter()
            .filter_map(|(name, _)| name.strip_prefix("aria-"));
        names.any(|name| match name {
            "label" | "labelledby" => !role.is_some_and(is_nameless),
            "atomic" | "busy" | "controls" | "current" | "describedby" | "details"
            | "dropeffect" | "flowto" | "grabbed" | "hidden" | "keyshortcuts" | "live" | "owns"
            | "relevant" | "roledescription" => true,
            _ => false,
        })
    }
}

/// The role of the tags that have one whatever their attributes and place.
fn fixed_role(tag: &str) -> Option<&'static str> {
    Some(match tag {
        "article" => "article",
        "aside" => "complementary",
        "blockquote" => "blockquote",
        "button" => "button",
        "caption" => "caption",
        "code" => "code",
        "datalist" => "listbox",
        "dd" => "definition",
        "del" => "deletion",
        "details" | "fieldset" | "optgroup" => "group",
        "dfn" | "dt" => "term",
        "dialog" => "dialog",
        "em" => "emphasis",
        "figure" => "figure",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "hr" => "separator",
        "html" => "document",
        "ins" => "insertion",
        "li" => "listitem",
        "main" => "main",
        "mark" => "mark",
        "math" => "math",
        "menu" | "ol" | "ul" => "list",
        "meter" => "meter",
        "nav" => "navigation",
        "option" => "option",
        "output" => "status",
        "p" => "paragraph",
        "progress" => "progressbar",
        "search" => "search",
        "strong" => "strong",
        "sub" => "subscript",
        "sup" => "superscript",
        "svg" => "img",
        "table" => "table",
        "tbody" | "tfoot" | "thead" => "rowgroup",
        "textarea" => "textbox",
        "time" => "time",
        "tr" => "row",
        _ => return None,
    })
}

/// Whether the child is part of its parent's structure, and so loses its role along with it.
fn is_structural_child(child: &str, parent: &str) -> bool {
    matches!(
        (child, parent),
        ("li", "ul" | "ol")
            | ("td" | "th", "tr")
            | ("tr", "thead" | "tbody" | "tfoot")
            | ("tr" | "thead" | "tbody" | "tfoot", "table")
            | ("dd" | "dt", "div")
            | ("dd" | "dt" | "div", "dl")
    )
}

impl Page<'_> {
    pub fn role(&self, id: NodeId) -> Option<&'static str> {
        let memo = &self.memo(id).role;
        if let Some(role) = memo.get() {
            return role;
        }
        let element = self.doc.element(id)?;
        let role = match element.explicit_role() {
            Some(role) if !is_presentational(role) => Some(role),
            declared => {
                let native = self
                    .native_role(id, element)
                    .map(|role| self.inherited_presentation(id).unwrap_or(role));
                declared
                    .filter(|_| !self.must_keep_role(id, element, native))
                    .or(native)
            }
        };
        memo.set(Some(role));
        role
    }

    fn native_role(&self, id: NodeId, element: &Element) -> Option<&'static str> {
        match &*element.tag {
            "a" | "area" => element.has_attr("href").then_some("link"),
            "input" => self.input_role(id, element),
            "select" if element.is_list_box() => Some("listbox"),
            "select" => Some("combobox"),
            "form" => element.has_aria_name().then_some("form"),
            "section" => element.has_aria_name().then_some("region"),
            "header" => (!self.is_in_section(id)).then_some("banner"),
            "footer" => (!self.is_in_section(id)).then_some("contentinfo"),
            "img" => {
                let decorative = element.attr("alt") == Some("")
                    && element.attr("title").is_none_or(str::is_empty)
                    && !element.has_global_aria(None)
                    && element.integer("tabindex").is_none();
                Some(if decorative { "presentation" } else { "img" })
            }
            "td" => {
                let table = self.table_of(id).and_then(|table| self.doc.element(table));
                Some(match table.and_then(Element::explicit_role) {
                    Some("grid" | "treegrid") => "gridcell",
                    _ => "cell",
                })
            }
            "th" => self.header_role(id, element),
            tag => fixed_role(tag),
        }
    }

    fn input_role(&self, id: NodeId, input: &Element) -> Option<&'static str> {
        let suggests = || {
            self.references(id, "list")
                .first()
                .is_some_and(|&list| self.doc.tag(list) == "datalist")
        };
        Some(match input.input_type() {
            "hidden" => return None,
            "text" | "search" | "email" | "tel" | "url" if suggests() => "combobox",
            "search" => "searchbox",
            "button" | "file" | "image" | "reset" | "submit" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "number" => "spinbutton",
            "range" => "slider",
            _ => "textbox",
        })
    }

    fn header_role(&self, id: NodeId, header: &Element) -> Option<&'static str> {
        let doc = self.doc;
        let holds_data = |&cell: &NodeId| {
            doc.tag(cell) == "td"
                && doc.children(cell).any(|child| match doc.kind(child) {
                    NodeKind::Text(text) => !text.trim().is_empty(),
                    _ => true,
                })
        };
        let is_only_row = |table| {
            doc.descendants(table)
                .filter(|&row| doc.tag(row) == "tr")
                .nth(1)
                .is_none()
        };
        let neighbours = [doc.previous_element(id), doc.next_element(id)];
        match header.attr("scope") {
            Some("col" | "colgroup") => Some("columnheader"),
            Some("row" | "rowgroup") => Some("rowheader"),
            _ if neighbours.iter().flatten().any(holds_data) => Some("rowheader"),
            _ if neighbours == [None, None] && self.table_of(id).is_some_and(is_only_row) => None,
            _ => Some("columnheader"),
        }
    }

    fn table_of(&self, id: NodeId) -> Option<NodeId> {
        self.doc
            .ancestors(id)
            .find(|&ancestor| self.doc.tag(ancestor) == "table")
    }

    /// A header or footer is a landmark only when it belongs to the whole page.
    pub fn is_in_section(&self, id: NodeId) -> bool {
        let mut ancestors = self
            .doc
            .ancestors(id)
            .filter_map(|ancestor| self.doc.element(ancestor));
        ancestors.any(|ancestor| match ancestor.attr("role") {
            Some(role) => matches!(
                role,
                "article" | "complementary" | "main" | "navigation" | "region"
            ),
            None => matches!(
                &*ancestor.tag,
                "article" | "aside" | "main" | "nav" | "section"
            ),
        })
    }

    fn inherited_presentation(&self, id: NodeId) -> Option<&'static str> {
        let parent = self.parent_element(id)?;
        let element = self.doc.element(parent)?;
        if !is_structural_child(self.doc.tag(id), &element.tag) {
            return None;
        }
        element
            .explicit_role()
            .filter(|role| {
                is_presentational(role) && !self.must_keep_role(parent, element, Some(role))
            })
            .or_else(|| self.inherited_presentation(parent))
    }

    /// Whether `role="none"` is ignored, as it is on whatever is focusable or described by ARIA.
    fn must_keep_role(&self, id: NodeId, element: &Element, role: Option<&str>) -> bool {
        let focusable = element.integer("tabindex").is_some()
            || match &*element.tag {
                "a" | "area" => element.has_attr("href"),
                "button" | "details" | "input" | "select" | "textarea" => true,
                _ => false,
            };
        element.has_global_aria(role) || focusable && !self.is_natively_disabled(id)
    }
}

pub fn is_value_role(role: &str) -> bool {
    matches!(
        role,
        "checkbox"
            | "combobox"
            | "radio"
            | "searchbox"
            | "slider"
            | "spinbutton"
            | "switch"
            | "textbox"
    )
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{find, with_page};

    #[test]
    fn a_role_depends_on_attributes_and_place() {
        for (markup, role) in [
            ("<a id=x></a>", None),
            ("<div id=x role='bogus TAB button'></div>", Some("tab")),
            ("<input id=x type=date>", Some("textbox")),
            ("<input id=x type=file>", Some("button")),
            (
                "<input id=x list=l><datalist id=l></datalist>",
                Some("combobox"),
            ),
            ("<select id=x size=3></select>", Some("listbox")),
            ("<button id=x role=none></button>", Some("button")),
            ("<button id=x role=none disabled></button>", Some("none")),
            (
                "<ul role=presentation><li id=x></li></ul>",
                Some("presentation"),
            ),
            ("<main><header id=x></header></main>", None),
            (
                "<table role=grid><tr><td id=x></td></tr></table>",
                Some("gridcell"),
            ),
            (
                "<table><tr><th id=x></th><td>1</td></tr></table>",
                Some("rowheader"),
            ),
        ] {
            assert_eq!(
                with_page(markup, |page| page.role(find(page, "x"))),
                role,
                "{markup}"
            );
        }
    }
}
