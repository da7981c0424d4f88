//! Rows of buttons. Any of them may stand above a text area, so its place alone does not make it an editor's toolbar.

use itertools::Itertools;

use crate::dom::Page;
use crate::dom::label::Labels;
use crate::dom::tree::NodeId;
use crate::words;

const MIN_BUTTONS: usize = 3;
const MAX_BUTTONS: usize = 60;
/// How many levels above a button its toolbar and its editor may meet.
const MAX_HEIGHT: usize = 6;

/// Whether it is in a toolbar, or in a row of so many buttons.
pub fn is_in_row_of(page: &Page, id: NodeId, buttons: usize) -> bool {
    let (doc, operables) = (page.doc, page.operables());
    let at = operables.partition_point(|&other| other < id);
    let near = &operables[at.saturating_sub(buttons)..operables.len().min(at + buttons)];
    let is_alike = |row: NodeId, other: NodeId| {
        page.role(other) == page.role(id) && doc.ancestors(other).take(2).contains(&row)
    };
    let is_a_row = |row| near.iter().filter(|&&other| is_alike(row, other)).count() >= buttons;
    let is_toolbar = |up| page.role(up) == Some("toolbar") || doc.tag(up).ends_with("-toolbar");
    page.lineage(id).take(4).any(is_toolbar)
        || page.role(id) == Some("button") && doc.ancestors(id).take(2).any(is_a_row)
}

/// Whether a control is in a bar that names the editor below it as its own, or has a button such as "Bold".
pub fn is_in_an_editors_toolbar(page: &Page, labels: &Labels, id: NodeId) -> bool {
    if !is_in_a_bar(page, id) {
        return false;
    }
    let Some(editor) = editor_below(page, id) else {
        return false;
    };
    let (doc, operables) = (page.doc, page.operables());
    let blocks = || doc.ancestors(id).take(MAX_HEIGHT);
    let names_the_editor = |block| {
        let named = doc.attr(block, "aria-controls").or(doc.attr(block, "for"));
        named.is_some() && named == doc.attr(editor, "id")
    };
    // The bar is the largest block around the control that leaves the editor out.
    let bar = blocks().take_while(|&block| !doc.contains(block, editor));
    let Some(bar) = bar.last().or(doc.parent(id)) else {
        return false;
    };
    let mut buttons = operables[operables.partition_point(|&other| other < bar)..]
        .iter()
        .take_while(|&&other| doc.contains(bar, other) && other < editor)
        .take(MAX_BUTTONS);
    blocks().any(names_the_editor) || buttons.any(|&button| styles_text(page, labels, button))
}

/// The bar may begin with tabs, such as "Write" and "Preview".
fn is_in_a_bar(page: &Page, id: NodeId) -> bool {
    let (doc, operables) = (page.doc, page.operables());
    let is_beside = |other: NodeId| {
        let mut rows = doc.ancestors(id).take(2);
        rows.any(|row| doc.contains(row, other) && (other == id || page.role(row) == Some("list")))
    };
    let mut next = operables[operables.partition_point(|&other| other < id)..]
        .iter()
        .take(3);
    next.any(|&other| is_beside(other) && is_in_row_of(page, other, MIN_BUTTONS))
}

/// The next field for text, if it takes several lines and is near.
fn editor_below(page: &Page, id: NodeId) -> Option<NodeId> {
    let (doc, operables) = (page.doc, page.operables());
    let &field = operables[operables.partition_point(|&other| other <= id)..]
        .iter()
        .take(MAX_BUTTONS)
        .find(|&&other| page.role(other) == Some("textbox") || page.is_editable(other))?;
    let mut blocks = doc.ancestors(id).take(MAX_HEIGHT);
    (doc.tag(field) != "input" && blocks.any(|block| doc.contains(block, field))).then_some(field)
}

/// By its label or its icon. Its class counts only if it has no name, since `font-bold` may style the name.
fn styles_text(page: &Page, labels: &Labels, button: NodeId) -> bool {
    let is_a_style = |text: &str| words::TEXT_STYLE.is_in(text);
    is_a_style(&labels.label(button))
        || page.icon(button).is_some_and(|icon| is_a_style(&icon.name))
        || labels.spoken_name(button).is_empty()
            && page.meaningful_class(button).is_some_and(is_a_style)
}
