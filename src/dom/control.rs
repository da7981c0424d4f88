//! Which elements a user can operate.

use super::Page;
use super::role::is_value_role;
use super::tree::{Element, NodeId};

/// Composite roles such as `menu` and `listbox` are left out: their items are the controls.
fn is_widget_role(role: &str) -> bool {
    matches!(
        role,
        "button"
            | "checkbox"
            | "combobox"
            | "link"
            | "menuitem"
            | "menuitemcheckbox"
            | "menuitemradio"
            | "option"
            | "radio"
            | "searchbox"
            | "slider"
            | "spinbutton"
            | "switch"
            | "tab"
            | "textbox"
            | "treeitem"
    )
}

fn is_container_role(role: &str) -> bool {
    matches!(
        role,
        "alertdialog"
            | "dialog"
            | "grid"
            | "group"
            | "list"
            | "listbox"
            | "main"
            | "menu"
            | "menubar"
            | "radiogroup"
            | "region"
            | "table"
            | "tablist"
            | "tabpanel"
            | "toolbar"
            | "tree"
            | "treegrid"
    )
}

/// What the element's own `contenteditable` says, if anything.
fn declared_editable(element: &Element) -> Option<bool> {
    match element
        .attr("contenteditable")?
        .to_ascii_lowercase()
        .as_str()
    {
        "" | "true" | "plaintext-only" => Some(true),
        "false" => Some(false),
        _ => None,
    }
}

/// By HTML, or by the attributes of htmx, LiveView, Livewire, Alpine and AngularJS.
fn has_a_click_handler(element: &Element) -> bool {
    let is_sent_by_a_click = || {
        let trigger = element.attr("hx-trigger");
        trigger.is_none_or(|trigger| trigger.starts_with("click") && !trigger.contains("from:"))
    };
    element.attributes.iter().any(|(name, _)| match &**name {
        "onclick" | "phx-click" | "ng-click" | "wire:click" | "@click" | "x-on:click" => true,
        "hx-get" | "hx-post" | "hx-put" | "hx-patch" | "hx-delete" => is_sent_by_a_click(),
        _ => false,
    })
}

/// Whether it says that it opens a menu or unfolds something.
pub(super) fn opens_something(element: &Element) -> bool {
    let has_popup = element
        .attr("aria-haspopup")
        .is_some_and(|kind| kind != "false");
    has_popup || element.has_attr("aria-expanded") || element.is("summary")
}

impl Page<'_> {
    /// Whether the element is a control, visible or not.
    pub fn is_operable(&self, id: NodeId) -> bool {
        let Some(element) = self.doc.element(id) else {
            return false;
        };
        match &*element.tag {
            "button" | "select" | "textarea" => true,
            "input" => element.input_type() != "hidden",
            "option" | "optgroup" if self.doc.enclosing(id, "select").is_some() => false,
            "a" | "area" if element.has_attr("href") => true,
            "summary" if self.is_details_summary(id) => true,
            _ => {
                element.explicit_role().is_some_and(is_widget_role)
                    || self.is_scripted(id)
                    || element.integer("tabindex").is_some_and(|index| index >= 0)
                        && !self.only_passes_focus(id, element)
                    || declared_editable(element) == Some(true)
                        && !self
                            .doc
                            .parent(id)
                            .is_some_and(|parent| self.is_editable(parent))
            }
        }
    }

    /// A container takes the focus on behalf of its items, and a bare, empty element guards the
    /// edge of a focus trap. No test could operate either.
    fn only_passes_focus(&self, id: NodeId, element: &Element) -> bool {
        match self.role(id) {
            // A message, alone or in a region of notifications, takes the focus only so that it can be read.
            Some("status" | "alert" | "log") => true,
            Some("listitem") => self.doc.ancestors(id).take(2).any(|up| {
                self.role(up) == Some("region") && self.doc.attr(up, "tabindex") == Some("-1")
            }),
            Some(role) => is_container_role(role) && !opens_something(element),
            None => {
                matches!(&*element.tag, "div" | "span")
                    && self.doc.children(id).next().is_none()
                    && !["aria-label", "aria-labelledby", "title"]
                        .iter()
                        .any(|name| element.has_attr(name))
            }
        }
    }

    /// Whether only a script makes it a control, and its markup gives that away.
    pub(super) fn is_scripted(&self, id: NodeId) -> bool {
        let Some(element) = self
            .doc
            .element(id)
            .filter(|element| element.is("a") || has_a_click_handler(element))
        else {
            return false;
        };
        // An `a` with no address may also be an anchor, or the current item of a list of links.
        let is_wired = |(name, value): &(Box<str>, Box<str>)| {
            matches!(&**name, "title" | "aria-label")
                || name.starts_with("data-") && !value.is_empty()
        };
        let is_a_symbol = || {
            let text = self.source_text(id);
            self.doc.children(id).next().is_some() && !text.contains(char::is_alphanumeric)
        };
        let is_only_a_face = || {
            self.doc
                .parent(id)
                .and_then(|parent| self.doc.element(parent))
                .is_some_and(|parent| {
                    opens_something(parent) && parent.has_attr("tabindex") || parent.is("button")
                })
        };
        let holds_a_control = || {
            self.doc
                .descendants(id)
                .any(|inner| self.is_operable(inner))
        };
        !matches!(&*element.tag, "body" | "label" | "option" | "form")
            && !element.has_attr("href")
            && !element.has_attr("tabindex")
            && element.explicit_role().is_none()
            && !element.can_be_disabled()
            && (has_a_click_handler(element)
                || element.attributes.iter().any(is_wired)
                || is_a_symbol())
            && !is_only_a_face()
            && !holds_a_control()
    }

    pub(super) fn is_in_a_control(&self, id: NodeId) -> bool {
        self.doc
            .ancestors(id)
            .take(5)
            .any(|up| self.is_operable(up))
    }

    /// Whether a user enters or chooses a value with it.
    pub fn takes_a_value(&self, id: NodeId) -> bool {
        self.doc
            .element(id)
            .is_some_and(|element| match self.role(id) {
                Some("button") => element.input_type() == "file",
                Some(role) if is_value_role(role) => true,
                _ => element.is("select") || declared_editable(element) == Some(true),
            })
    }

    /// The controls that are visible, in document order. Those of a framework's development server are not the app's.
    pub fn operables(&self) -> &[NodeId] {
        self.operables.get_or_init(|| {
            let is_a_dev_tool = |id| {
                let mut hosts =
                    std::iter::successors(self.doc.host(id), |&host| self.doc.host(host));
                hosts
                    .any(|host| matches!(self.doc.tag(host), "nextjs-portal" | "astro-dev-toolbar"))
            };
            let ids = self.doc.element_ids();
            ids.filter(|&id| self.is_operable(id) && self.is_visible(id) && !is_a_dev_tool(id))
                .collect()
        })
    }

    /// Whether the control is disabled natively or by the nearest `aria-disabled`.
    pub fn is_disabled(&self, id: NodeId) -> bool {
        let declared = |node| {
            let element = self.doc.element(node)?;
            let disabled = element.attr_is("aria-disabled", "true");
            (disabled || element.attr_is("aria-disabled", "false")).then_some(disabled)
        };
        let can_be_aria_disabled = |role| {
            is_widget_role(role)
                || matches!(
                    role,
                    "application"
                        | "columnheader"
                        | "grid"
                        | "gridcell"
                        | "group"
                        | "listbox"
                        | "menu"
                        | "menubar"
                        | "radiogroup"
                        | "row"
                        | "rowheader"
                        | "scrollbar"
                        | "separator"
                        | "tablist"
                        | "toolbar"
                        | "tree"
                        | "treegrid"
                )
        };
        self.doc.tag(id) != "fieldset" && self.is_natively_disabled(id)
            || self.role(id).is_some_and(can_be_aria_disabled)
                && std::iter::once(id)
                    .chain(self.doc.ancestors(id))
                    .find_map(declared)
                    == Some(true)
    }

    pub(super) fn is_editable(&self, id: NodeId) -> bool {
        let lineage = std::iter::once(id).chain(self.doc.ancestors(id));
        lineage
            .map_while(|node| self.doc.element(node))
            .find_map(declared_editable)
            == Some(true)
    }

    /// Whether this is the `summary` that opens and closes its parent.
    pub(super) fn is_details_summary(&self, id: NodeId) -> bool {
        let doc = self.doc;
        doc.tag(id) == "summary"
            && doc.parent(id).is_some_and(|parent| {
                doc.tag(parent) == "details" && doc.child(parent, "summary") == Some(id)
            })
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{ids_where, with_page};

    #[test]
    fn controls_are_native_or_declared_or_focusable() {
        let markup = "<a id=no1>x</a><a id=link href=''>x</a><input id=no2 type=hidden>
            <select id=select><option id=no3 role=option>x</option></select>
            <ul id=no4 role=listbox><li id=option role=option>x</li></ul>
            <div id=focusable tabindex=0>x</div><div id=no5 tabindex=-1></div>
            <div id=editor contenteditable><p id=no6 contenteditable=true></p></div>
            <details open><summary id=summary></summary><summary id=no7></summary></details>
            <button id=no8 hidden></button>";
        let found = with_page(markup, |page| {
            ids_where(page, |id| page.operables().contains(&id))
        });
        assert_eq!(found, "link select option focusable editor summary");
    }

    #[test]
    fn a_frameworks_click_handler_makes_a_control_but_its_dev_tools_have_none() {
        let markup = "<span id=a hx-delete=/notes/1>x</span><div id=b hx-get=/more>x</div><div id=c phx-click=inc>x</div>
            <div id=no1 hx-get=/count hx-trigger='every 2s'>x</div><div id=no2 hx-get=/x><b role=button id=d>x</b></div>
            <nextjs-portal><template shadowrootmode=open><button id=no3>x</button></template></nextjs-portal>";
        let found = with_page(markup, |page| {
            ids_where(page, |id| page.operables().contains(&id))
        });
        assert_eq!(found, "a b c d");
    }

    #[test]
    fn containers_and_focus_guards_are_not_controls() {
        let markup = "<span id=no1 tabindex=0></span><div id=no2 role=tablist tabindex=0><b id=a role=tab>x</b></div>
            <div id=b tabindex=0 aria-label=Map></div><canvas id=c tabindex=0></canvas>";
        assert_eq!(
            with_page(markup, |page| ids_where(page, |id| page.is_operable(id))),
            "a b c"
        );
    }

    #[test]
    fn groups_disable_their_controls_except_in_the_legend() {
        let markup = "<fieldset disabled><legend><input id=no1></legend><input id=a></fieldset>
            <div aria-disabled=true><button id=b></button><button id=no2 aria-disabled=false></button>
            <p id=no3></p></div><a id=no4 href=x disabled></a>";
        assert_eq!(
            with_page(markup, |page| ids_where(page, |id| page.is_disabled(id))),
            "a b"
        );
    }
}
