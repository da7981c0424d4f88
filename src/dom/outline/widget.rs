//! The kinds of control that are one part of a larger widget, and no action of their own.

use serde::{Deserialize, Serialize};

use crate::dom::Page;
use crate::dom::tree::NodeId;
use crate::words::DATE_PICKER_CLASS;

/// How many elements a widget's library may put between a part and its whole.
const MAX_WRAPPERS: usize = 4;
const MAX_POPUP_DEPTH: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WidgetPart {
    /// A button in the header of a table's column.
    ColumnButton,
    /// An option in a list, or an entry of a menu that has a box to tick.
    Choice,
    /// An arrow or a day of a date picker.
    OfADatePicker,
    /// What a field has for the mouse alone, such as its arrow, its cross, the chip of a chosen value or a password's eye.
    OfAField,
}

pub fn part_of(page: &Page, id: NodeId) -> Option<WidgetPart> {
    if is_in_a_date_picker(page, id) {
        Some(WidgetPart::OfADatePicker)
    } else if is_a_chip(page, id) {
        Some(WidgetPart::OfAField)
    } else if is_a_choice(page, id) {
        Some(WidgetPart::Choice)
    } else if page.takes_a_value(id) {
        None
    } else if near(page, id).any(|up| page.role(up) == Some("columnheader")) {
        Some(WidgetPart::ColumnButton)
    } else if serves_a_field(page, id) || is_a_passwords_eye(page, id) {
        Some(WidgetPart::OfAField)
    } else {
        None
    }
}

fn near<'p>(page: &'p Page, id: NodeId) -> impl Iterator<Item = NodeId> + use<'p> {
    page.lineage(id).take(MAX_WRAPPERS + 1)
}

/// The field itself may be inside such an element too.
fn is_in_a_date_picker(page: &Page, id: NodeId) -> bool {
    let around = page.doc.ancestors(id).take(MAX_POPUP_DEPTH);
    let mut around = around.filter_map(|up| page.doc.element(up));
    !matches!(page.role(id), Some("textbox" | "combobox" | "spinbutton"))
        && page.doc.attr(id, "type") != Some("submit")
        && around.any(|up| !matches!(&*up.tag, "form" | "body") && up.is_called(&DATE_PICKER_CLASS))
}

/// A value that has been chosen, or its cross. It stands in the field itself, and not in the list that the field opens.
fn is_a_chip(page: &Page, id: NodeId) -> bool {
    let is_in_a_field = || (near(page, id).skip(1)).any(|up| page.role(up) == Some("combobox"));
    let is_chosen = |up| page.doc.attr(up, "aria-selected") == Some("true");
    matches!(page.role(id), Some("option" | "button"))
        && is_in_a_field()
        && page.lineage(id).take(2).any(is_chosen)
}

fn is_a_choice(page: &Page, id: NodeId) -> bool {
    let is_a_box = |own| matches!(page.role(own), Some("checkbox" | "radio"));
    let is_an_entry = |&up: &NodeId| match page.role(up) {
        Some("option" | "menuitemcheckbox" | "menuitemradio") => true,
        Some("menuitem" | "listitem") => {
            page.is_operable(up) && page.doc.descendants(up).any(is_a_box)
        }
        _ => false,
    };
    is_an_entry(&id) || is_a_box(id) && near(page, id).any(|up| is_an_entry(&up))
}

fn serves_a_field(page: &Page, id: NodeId) -> bool {
    let is_a_field = |own| matches!(page.role(own), Some("textbox" | "combobox"));
    page.doc.attr(id, "tabindex") == Some("-1")
        && page.role(id) == Some("button")
        && !page.is_disabled(id)
        && (page.doc.ancestors(id).take(2)).any(|up| page.doc.child_elements(up).any(is_a_field))
}

/// An icon that stands right beside a password, and sends no form.
fn is_a_passwords_eye(page: &Page, id: NodeId) -> bool {
    let is_a_password = |own| page.doc.attr(own, "type") == Some("password");
    page.doc.attr(id, "type") == Some("button")
        && page.doc.previous_element(id).is_some_and(is_a_password)
        && page.text(id).is_empty()
}

#[cfg(test)]
mod tests {
    use super::WidgetPart::*;
    use crate::dom::testing::controls;

    #[test]
    #[rustfmt::skip]
    fn markup_tells_the_parts_of_widgets() {
        for (markup, expected) in [
            ("<table><tr><th scope=col><button>Name</button><th scope=col><input type=checkbox></table>", &[Some(ColumnButton), None][..]),
            ("<ul role=listbox><li role=option>Red</ul>", &[Some(Choice)]),
            ("<ul><li tabindex=0><input type=checkbox> Red</ul>", &[Some(Choice), Some(Choice)]),
            ("<div role=combobox tabindex=0><p role=option aria-selected=true>Red<button>×</button></div>", &[None, Some(OfAField), Some(OfAField)]),
            ("<ul><li><input type=checkbox> Buy milk</ul>", &[None]),
            ("<div class=react-datepicker><input><button>Next month</button></div>", &[None, Some(OfADatePicker)]),
            ("<input type=password><button type=button aria-label=Show></button><input type=password><button type=button>Generate</button>", &[None, Some(OfAField), None, None]),
            ("<div><input role=combobox><p><button tabindex=-1>Clear</button><button>Add</button></div>", &[None, Some(OfAField), None]),
        ] {
            let parts = controls(markup).into_iter().map(|own| own.traits.widget_part);
            assert_eq!(Vec::from_iter(parts), expected, "{markup}");
        }
    }
}
