//! From the element that a call landed on to the control that it operated.

use itertools::Itertools;

use super::link;
use crate::dom::Page;
use crate::dom::tree::NodeId;

/// The control that an action on `hit` operates. A click on plain markup makes it a control.
pub fn operated(page: &Page, hit: NodeId) -> Option<NodeId> {
    let doc = page.doc;
    if matches!(doc.tag(hit), "html" | "body") {
        return None;
    }
    if !page.is_operable(hit)
        && let Some(wrapped) = only_control_in(page, hit)
    {
        return Some(wrapped);
    }
    let mut line = page.lineage(hit);
    let control = line.find_map(|id| {
        let labelled = (doc.tag(id) == "label")
            .then(|| page.labelled_control(id))
            .flatten();
        labelled.or(page.is_operable(id).then_some(id))
    });
    Some(control.map_or(hit, |control| {
        link::around(page, control).unwrap_or(control)
    }))
}

/// A wrapper that shows nothing but one control: a custom element, or a cell that holds a check box.
fn only_control_in(page: &Page, wrapper: NodeId) -> Option<NodeId> {
    let doc = page.doc;
    let operables = page.operables();
    let first = operables.partition_point(|&id| id <= wrapper);
    let inside: Vec<_> = operables[first..]
        .iter()
        .copied()
        .take_while(|&id| doc.contains(wrapper, id))
        .take(8)
        .collect();
    let is_component = doc.tag(wrapper).contains('-');
    // A field's component may also have buttons, to clear it for one.
    let fields: Vec<_> = inside
        .iter()
        .copied()
        .filter(|&id| {
            is_component && page.role(id) != Some("button") && page.role(id) != Some("option")
        })
        .collect();
    let ((&[control], _) | (_, &[control])) = (inside.as_slice(), fields.as_slice()) else {
        return None;
    };
    let (around, own) = (page.text(wrapper), page.text(control));
    (is_component || around == own || *around == *page.name(control)).then_some(control)
}

/// The button that Enter in `field` presses.
pub fn implicit_submit(page: &Page, field: NodeId) -> Option<NodeId> {
    let element = page
        .doc
        .element(field)
        .filter(|element| element.is("input"))?;
    let is_button = ["button", "submit", "reset", "image", "file"]
        .contains(&element.attr("type").unwrap_or_default());
    let button = page.default_button(page.form_owner(field).filter(|_| !is_button)?)?;
    (!page.is_disabled(button) && page.is_visible(button)).then_some(button)
}

/// The button beside a hidden file input, which a user presses in its place.
pub fn stand_in(page: &Page, input: NodeId) -> Option<NodeId> {
    let (doc, operables) = (page.doc, page.operables());
    doc.element(input).filter(|element| {
        element.input_type() == "file" && !page.is_visible(input) && page.labels(input).is_empty()
    })?;
    let at = operables.partition_point(|&id| id < input);
    let near = &operables[at.saturating_sub(2)..operables.len().min(at + 2)];
    let inside = |block| Vec::from_iter(near.iter().copied().filter(|&id| doc.contains(block, id)));
    let beside = doc
        .ancestors(input)
        .take(2)
        .map(inside)
        .find(|found| !found.is_empty())?;
    beside
        .into_iter()
        .filter(|&id| !doc.element(id).is_some_and(|element| element.is_field()))
        .exactly_one()
        .ok()
}
