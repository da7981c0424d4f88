//! What the markup says that a control does, and which component it is part of.

use itertools::Itertools;

use super::control::Traits;
use super::toolbar::{is_in_an_editors_toolbar, is_in_row_of};
use super::widget;
use crate::cache::memoized;
use crate::dom::Page;
use crate::dom::control::opens_something;
use crate::dom::label::Labels;
use crate::dom::tree::{Element, NodeId};
use crate::text::{hash, words};
use crate::words::{ACCORDION_CLASS, DANGER_CLASS, SKELETON_CLASS};

/// A row of fewer buttons is a form's or a dialog's choice of actions.
const TOOLBAR_FROM: usize = 5;
/// How many levels up a control and its neighbour may meet.
const MAX_NEIGHBOUR_HEIGHT: usize = 5;

/// Scripts send a link's request with the method that an attribute names: `data-method="delete"` or `hx-delete`.
pub fn declared_method(element: &Element) -> Option<String> {
    element.attributes.iter().find_map(|(name, value)| {
        let method = match name.rsplit_once('-') {
            Some((_, "method")) => value,
            Some((_, method)) if value.contains('/') => method,
            None if &**name == "formmethod" => value,
            _ => return None,
        };
        let method = method.to_ascii_uppercase();
        matches!(&*method, "POST" | "PUT" | "PATCH" | "DELETE").then_some(method)
    })
}

pub fn asks_first(element: &Element) -> bool {
    element
        .attributes
        .iter()
        .any(|(name, _)| name.ends_with("-confirm"))
}

pub fn read(page: &Page, labels: &Labels, id: NodeId, in_record: bool) -> Traits {
    let Some(element) = page.doc.element(id) else {
        return Traits::default();
    };
    let form = page.form_owner(id).filter(|_| element.submits());
    let overridden = || {
        let mut fields = page
            .doc
            .descendants(form?)
            .filter_map(|node| page.doc.element(node));
        let field = fields.find(|field| field.attr("name") == Some("_method"))?;
        Some(field.attr("value")?.to_ascii_uppercase())
    };
    let form = form.and_then(|form| page.doc.element(form));
    let wrapper = page
        .doc
        .parent(id)
        .filter(|&parent| page.doc.child_elements(parent).nth(1).is_none());
    let styled = [Some(id), wrapper]
        .into_iter()
        .flatten()
        .filter_map(|node| page.doc.element(node));
    let danger = !page.takes_a_value(id) && styled.into_iter().any(looks_dangerous);
    let is_busy =
        |own: &Element| own.attr("aria-busy") == Some("true") || own.is_called(&SKELETON_CLASS);
    let near = page
        .lineage(id)
        .take(3)
        .chain(page.doc.descendants(id).take(3));
    Traits {
        method: declared_method(element).or_else(overridden),
        confirms: asks_first(element)
            || form.is_some_and(asks_first)
            || danger && opens_a_dialog(element),
        danger,
        opens: opens_something(element) || page.role(id) == Some("tab"),
        unfolds: unfolds(page, id, element),
        opens_menu: opens_a_menu(element),
        in_toolbar: form.is_none() && is_in_row_of(page, id, TOOLBAR_FROM),
        edits_text: form.is_none() && is_in_an_editors_toolbar(page, labels, id),
        widget_part: widget::part_of(page, id),
        in_record,
        in_message: page
            .doc
            .ancestors(id)
            .take(MAX_NEIGHBOUR_HEIGHT)
            .any(|up| page.is_for_messages(up)),
        icon_only: labels.is_icon_only(id),
        busy: near.filter_map(|own| page.doc.element(own)).any(is_busy),
        unnamed: labels.spoken_name(id).is_empty() && page.role(id).is_some(),
        implied: page.is_scripted(id)
            || matches!(page.role(id), Some("menu" | "listbox" | "group")),
        hidden: element.input_type() == "file" && !page.is_visible(id),
        ..Traits::default()
    }
}

fn looks_dangerous(element: &Element) -> bool {
    let is_variant = |(name, value): &(Box<str>, Box<str>)| {
        &**name != "class" && DANGER_CLASS.has_word(&words(value))
    };
    element.is_called(&DANGER_CLASS) || element.attributes.iter().any(is_variant)
}

/// By ARIA, by Bootstrap's `data-toggle`, or by the class of an accordion's header.
fn unfolds(page: &Page, id: NodeId, element: &Element) -> bool {
    let classes = element.attr("class").unwrap_or_default();
    let says_so = opens_something(element)
        || page.role(id) == Some("tab")
        || matches!(toggled(element), Some("collapse" | "pill" | "tab"))
        || memoized!(bool, classes, || classes
            .split_ascii_whitespace()
            .any(|class| ACCORDION_CLASS.is_in(class)));
    says_so && !opens_a_menu(element) && !opens_a_dialog(element)
}

fn opens_a_menu(element: &Element) -> bool {
    let popup = element.attr("aria-haspopup");
    popup.is_some_and(|popup| !matches!(popup, "false" | "dialog"))
        || toggled(element) == Some("dropdown")
}

/// What Bootstrap is to show or hide.
fn toggled(element: &Element) -> Option<&str> {
    element
        .attr("data-bs-toggle")
        .or(element.attr("data-toggle"))
}

/// `label_of` gives a control's label without its data.
pub fn component(
    page: &Page,
    id: NodeId,
    traits: &Traits,
    label_of: impl Fn(NodeId) -> String,
) -> Vec<String> {
    let operables = page.operables();
    let Ok(at) = operables.binary_search(&id) else {
        return Vec::new();
    };
    let own = format!("{:?}|{}|{}", page.role(id), label_of(id), page.markup(id));
    let is_near = |other: NodeId| {
        page.doc
            .ancestors(id)
            .take(MAX_NEIGHBOUR_HEIGHT)
            .take_while(|&up| !matches!(page.doc.tag(up), "main" | "body"))
            .any(|up| page.doc.contains(up, other))
    };
    let neighbours = [("after", at.checked_sub(1)), ("before", Some(at + 1))];
    let mut places: Vec<_> = neighbours
        .into_iter()
        .filter_map(|(side, at)| {
            let other = operables.get(at?).filter(|&&other| is_near(other))?;
            Some(format!("{side} {}", label_of(*other)))
        })
        .collect();
    // A part of a widget, such as a stepper's arrow, has other neighbours in each place. Its classes give it away.
    let classes = page
        .lineage(id)
        .take(3)
        .filter_map(|up| page.meaningful_class(up));
    if (traits.unnamed || page.role(id) == Some("separator")) && classes.count() >= 2 {
        places.push(String::new());
    }
    let mut signs = places
        .iter()
        .map(|place| format!("{own}|{place}"))
        .collect_vec();
    // A name and an icon together are a component's, in whatever markup it stands.
    let icon = page
        .icon(id)
        .filter(|_| traits.icon_only && !traits.unnamed);
    signs.extend(icon.map(|icon| format!("{}|{}", label_of(id), icon.name)));
    signs
        .iter()
        .map(|sign| hash(sign)[..10].to_owned())
        .collect()
}

/// `data-dismiss="modal"` names a dialog too, but closes it.
fn opens_a_dialog(element: &Element) -> bool {
    element.attributes.iter().any(|(name, value)| {
        let may_open =
            name.starts_with("data-") && !name.ends_with("-dismiss") || &**name == "aria-haspopup";
        may_open && (name.ends_with("-modal") || matches!(&**value, "modal" | "dialog"))
    })
}
