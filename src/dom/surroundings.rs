//! The words near an element that tell a person which one is meant.

use serde::{Deserialize, Serialize};

use super::Page;
use super::tree::NodeId;
use crate::text::shorten;

const MAX_LENGTH: usize = 60;
/// How many levels above a text its caption may be, and above a control its card.
const MAX_CAPTION_HEIGHT: usize = 3;
const MAX_CARD_HEIGHT: usize = 6;

/// What a text on a page is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The text is a message about the field with this label.
    Field(String),
    /// The heading, term or header that stands right before the text, or above its column.
    Caption(String),
}

impl Page<'_> {
    pub(super) fn caption_of_text(&self, id: NodeId) -> Option<String> {
        let doc = self.doc;
        let is_a_caption = |&node: &NodeId| {
            matches!(doc.tag(node), "dt" | "th" | "label") || self.role(node) == Some("heading")
        };
        if is_a_caption(&id) {
            return None;
        }
        let mut line = self.lineage(id).take(MAX_CAPTION_HEIGHT);
        let caption = line.find_map(|up| {
            let before = doc.previous_element(up).filter(is_a_caption);
            before.or_else(|| self.header_above(up))
        });
        let text = self.text(caption?);
        (!text.is_empty()).then(|| shorten(&text, MAX_LENGTH))
    }

    fn header_above(&self, cell: NodeId) -> Option<NodeId> {
        let doc = self.doc;
        if doc.tag(cell) != "td" {
            return None;
        }
        let row = doc.parent(cell)?;
        let column = doc.child_elements(row).position(|own| own == cell)?;
        let mut parts = doc.descendants(doc.enclosing(row, "table")?);
        let first_row = parts.find(|&part| doc.tag(part) == "tr")?;
        let header = doc.child_elements(first_row).nth(column)?;
        (doc.tag(header) == "th").then_some(header)
    }

    /// The heading of the box that a control is in, if other boxes have the same control. Empty otherwise.
    pub fn card_title(&self, id: NodeId) -> String {
        let doc = self.doc;
        let is_a_twin = |&other: &NodeId| {
            other != id && doc.tag(other) == doc.tag(id) && self.name(other) == self.name(id)
        };
        let has_a_twin = |&up: &NodeId| self.operables_in(up).any(|other| is_a_twin(&other));
        let around = || doc.ancestors(id).take(MAX_CARD_HEIGHT);
        if !self.operables().iter().any(is_a_twin) {
            return String::new();
        }
        let mut boxes = around().take_while(|up| !has_a_twin(up));
        let heading = boxes.find_map(|up| {
            let mut earlier = doc.descendants(up).take_while(|&node| node < id);
            earlier.find(|&node| self.role(node) == Some("heading") && !doc.contains(node, id))
        });
        shorten(
            &heading.map(|own| self.text(own)).unwrap_or_default(),
            MAX_LENGTH,
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{find, with_page};

    #[test]
    #[rustfmt::skip]
    fn a_text_is_about_what_stands_before_it_or_above_it() {
        for (markup, caption) in [
            ("<div><h5>Name</h5><p id=x>Ann</p></div>", Some("Name")),
            ("<dl><dt>Notes</dt><dd><pre id=x>None</pre></dd></dl>", Some("Notes")),
            ("<table><tr><th>No</th><th>Total</th></tr><tr><td>1</td><td id=x>9</td></tr></table>", Some("Total")),
            ("<h1>Shop</h1><p>Open</p><p id=x>Closed</p>", None),
            ("<h1>Shop</h1><h2 id=x>Tea</h2>", None),
        ] {
            let found = with_page(markup, |page| page.caption_of_text(find(page, "x")));
            assert_eq!(found.as_deref(), caption, "{markup}");
        }
    }

    #[test]
    fn a_row_is_called_by_words_that_no_other_row_has() {
        let row = |what, id| {
            format!("<tr><td>Bob</td><td>{what}</td><td><button id={id}>Delete</button></td></tr>")
        };
        let title = |rows: String| {
            with_page(&format!("<table>{rows}</table>"), |page| {
                page.telling_title(find(page, "x"))
            })
        };
        assert_eq!(title(row("Rent", "a") + &row("Paint", "x")), "Paint");
        assert_eq!(title(row("Rent", "a") + &row("Rent", "x")), "Bob");
    }

    #[test]
    fn a_control_has_a_card_only_if_another_card_has_it_too() {
        let card = |title, id| format!("<div><h5>{title}</h5><a href=/{id} id={id}>Book</a></div>");
        let title = |markup: String| with_page(&markup, |page| page.card_title(find(page, "x")));
        assert_eq!(title(card("Single", "a") + &card("Twin", "x")), "Twin");
        assert_eq!(title(card("Twin", "x")), "");
    }
}
