//! Native form controls: their types, values, states and forms.

use rustc_hash::FxHashMap;

use super::Page;
use super::tree::{Element, NodeId};

const INPUT_TYPES: [&str; 21] = [
    "hidden",
    "checkbox",
    "submit",
    "radio",
    "password",
    "email",
    "search",
    "number",
    "button",
    "tel",
    "url",
    "date",
    "month",
    "week",
    "time",
    "datetime-local",
    "range",
    "color",
    "file",
    "image",
    "reset",
];

impl Element {
    /// The type of an `input` as the browser reads it; empty for any other element.
    pub fn input_type(&self) -> &'static str {
        if !self.is("input") {
            return "";
        }
        let written = self.attr("type").unwrap_or("");
        INPUT_TYPES
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(written))
            .unwrap_or("text")
    }

    pub(super) fn current_value(&self) -> &str {
        self.live
            .value
            .as_deref()
            .or_else(|| self.attr("value"))
            .unwrap_or("")
    }

    /// The text on an `input` that is a button.
    pub(super) fn button_text(&self) -> Option<&str> {
        matches!(self.input_type(), "button" | "reset" | "submit").then(|| self.current_value())
    }

    /// Whether a box or radio button is checked, or an option selected.
    pub(super) fn is_chosen(&self) -> bool {
        match self.input_type() {
            "checkbox" | "radio" => self
                .live
                .checked
                .unwrap_or_else(|| self.has_attr("checked")),
            _ => {
                self.is("option")
                    && self
                        .live
                        .selected
                        .unwrap_or_else(|| self.has_attr("selected"))
            }
        }
    }

    /// Whether this is a field for typed text, which can show a placeholder.
    pub(super) fn takes_text(&self) -> bool {
        self.is("textarea")
            || matches!(
                self.input_type(),
                "text" | "password" | "number" | "search" | "tel" | "email" | "url"
            )
    }

    /// Whether a `select` shows its options in place rather than in a drop-down.
    pub(super) fn is_list_box(&self) -> bool {
        self.has_attr("multiple") || self.integer("size").is_some_and(|size| size > 1)
    }

    pub(super) fn is_field(&self) -> bool {
        matches!(&*self.tag, "input" | "select" | "textarea")
    }

    pub(super) fn can_be_disabled(&self) -> bool {
        matches!(
            &*self.tag,
            "button" | "input" | "select" | "textarea" | "option" | "optgroup"
        )
    }

    pub(super) fn integer(&self, attribute: &str) -> Option<i64> {
        self.attr(attribute)?.trim().parse().ok()
    }

    pub(super) fn submits(&self) -> bool {
        if self.is("button") {
            !self.attr_is("type", "button") && !self.attr_is("type", "reset")
        } else {
            matches!(self.input_type(), "submit" | "image")
        }
    }
}

impl Page<'_> {
    /// The form that a control belongs to, by its `form` attribute or else by its place.
    pub fn form_owner(&self, id: NodeId) -> Option<NodeId> {
        match self.doc.attr(id, "form") {
            Some(name) => self
                .by_id(id, name)
                .filter(|&form| self.doc.tag(form) == "form"),
            None => self.doc.enclosing(id, "form"),
        }
    }

    /// The button that Enter in one of the form's fields presses, even if it is hidden.
    pub fn default_button(&self, form: NodeId) -> Option<NodeId> {
        let buttons = self.relations().default_buttons.get_or_init(|| {
            let mut buttons = FxHashMap::default();
            for (id, _) in self.doc.elements().filter(|(_, element)| element.submits()) {
                if let Some(owner) = self.form_owner(id) {
                    buttons.entry(owner).or_insert(id);
                }
            }
            buttons
        });
        buttons.get(&form).copied()
    }

    /// Whether a `disabled` attribute, the control's own or its group's, is in force.
    pub(super) fn is_natively_disabled(&self, id: NodeId) -> bool {
        let doc = self.doc;
        let disables = |group: NodeId| match doc.tag(group) {
            "optgroup" => doc.attr(group, "disabled").is_some(),
            "fieldset" => {
                doc.attr(group, "disabled").is_some()
                    && !doc.ancestors(id).any(|legend| {
                        doc.tag(legend) == "legend"
                            && doc.parent(legend) == Some(group)
                            && doc.child(group, "legend") == Some(legend)
                    })
            }
            _ => false,
        };
        doc.element(id).is_some_and(|element| {
            (element.can_be_disabled() || element.is("fieldset"))
                && (element.has_attr("disabled")
                    || doc
                        .ancestors(id)
                        .take_while(|&group| group != doc.scope(id))
                        .any(disables))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{find, with_page};

    #[test]
    fn the_default_button_is_the_first_that_submits_the_form() {
        let markup = "<form id=f><input id=field><button type=button></button><button form=g id=other></button>
            <input type=IMAGE id=first><button></button></form><form id=g><button></button></form>";
        with_page(markup, |page| {
            assert_eq!(page.form_owner(find(page, "field")), Some(find(page, "f")));
            assert_eq!(
                page.default_button(find(page, "f")),
                Some(find(page, "first"))
            );
            assert_eq!(
                page.default_button(find(page, "g")),
                Some(find(page, "other"))
            );
        });
    }
}
