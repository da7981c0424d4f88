//! What a readout shows, cell by cell, as an assertion would read it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::ShownReadout;
use crate::dom::tree::{NodeId, NodeKind};
use crate::dom::{Locator, Page, Part};
use crate::text::{fold_space, is_default};

const MAX_ROWS: usize = 12;
const MAX_COLUMNS: usize = 12;
const MAX_PIECES: usize = 4;
const MAX_TEXTS: usize = 100;
const MAX_TEXT_LENGTH: usize = 200;
/// Stands for a text that is longer.
pub const LONG_TEXT: &str = "…";

/// The data of one readout at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    pub key: String,
    pub label: String,
    pub readout: Locator,
    /// Finds the cells of a table, the items of a list, or a figure itself.
    pub cells: Locator,
    /// An item of a list is a row of one cell.
    pub rows: Vec<Vec<Cell>>,
    /// How many elements `cells` finds. It is more than `rows` hold if the readout is a large one.
    pub count: usize,
    /// The page did not show the same before the action.
    #[serde(skip_serializing_if = "is_default")]
    pub is_new: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    /// All of its text, with that of its buttons and of what is hidden in it.
    pub text: String,
    /// Its first pieces of data.
    #[serde(skip_serializing_if = "is_default")]
    pub pieces: Vec<String>,
    /// The markup has line breaks or other kinds of space where a piece has one space.
    #[serde(skip_serializing_if = "is_default")]
    pub is_spread: bool,
}

impl Content {
    pub fn is_a_figure(&self) -> bool {
        self.cells == self.readout
    }

    /// The text of a button in a cell is no data.
    pub fn has_the_data_of(&self, other: &Self) -> bool {
        let (own, others) = (self.rows.iter().flatten(), other.rows.iter().flatten());
        self.count == other.count
            && own
                .map(|cell| &cell.pieces)
                .eq(others.map(|cell| &cell.pieces))
    }

    pub fn is_whole(&self) -> bool {
        self.rows.iter().map(Vec::len).sum::<usize>() == self.count
    }
}

impl ShownReadout {
    pub fn content(&self, page: &Page) -> Content {
        let (part, cells) = self.cells(page);
        let row_of = |&&cell: &&NodeId| {
            let row = page
                .doc
                .ancestors(cell)
                .find(|&up| page.role(up) == Some("row"));
            row.filter(|_| self.readout.role == "table").unwrap_or(cell)
        };
        let rows = cells.iter().chunk_by(row_of);
        let rows = rows.into_iter().take(MAX_ROWS).map(|(_, row)| {
            let row = row.take(MAX_COLUMNS);
            row.map(|&cell| self.cell(page, cell)).collect()
        });
        let readout = self.readout.locator.clone();
        Content {
            key: self.readout.key.clone(),
            label: self.readout.label.clone(),
            cells: part.into_iter().fold(readout.clone(), Locator::then),
            readout,
            rows: rows.collect(),
            count: cells.len(),
            is_new: false,
        }
    }

    /// What finds its cells within it, and all that this finds.
    fn cells(&self, page: &Page) -> (Option<Part>, Vec<NodeId>) {
        let doc = page.doc;
        if self.readout.is_a_figure() {
            return (None, vec![self.node]);
        }
        if doc.tag(self.node) == "dl" {
            let all = doc.descendants(self.node).filter(|&id| doc.tag(id) == "dd");
            return (Some(Part::Css("dd".into())), all.collect());
        }
        let roles = match &*self.readout.role {
            "table" => ["cell", "gridcell"],
            _ => ["listitem", "article"],
        };
        for role in roles {
            let has_it = |&id: &NodeId| page.role(id) == Some(role) && page.is_exposed(id);
            let all = doc.descendants(self.node).filter(has_it).collect_vec();
            let holds = |&data: &NodeId| all.iter().any(|&cell| doc.contains(cell, data));
            if self.data.last().is_some_and(holds) {
                return (Some(Part::Role(role.into())), all);
            }
        }
        let children = doc.child_elements(self.node).collect();
        (Some(Part::Css(":scope > *".into())), children)
    }

    fn cell(&self, page: &Page, cell: NodeId) -> Cell {
        let own = self
            .data
            .iter()
            .filter(|&&data| page.doc.contains(cell, data));
        let texts = own.filter_map(|&data| match page.doc.kind(data) {
            NodeKind::Text(text) => Some(text.trim()),
            _ => None,
        });
        let texts = texts.take(MAX_TEXTS).collect_vec();
        let text = page.source_text(cell);
        // A secret is masked only as a whole, so no text is cut, and the parts of one word stay together.
        let folded = texts.iter().map(|own| fold_space(own));
        let pieces = folded.coalesce(|one, next| match text.contains(&format!("{one}{next}")) {
            true => Ok(one + &next),
            false => Err((one, next)),
        });
        let is_short = |own: &String| own.chars().count() <= MAX_TEXT_LENGTH;
        Cell {
            pieces: pieces.filter(is_short).take(MAX_PIECES).collect(),
            is_spread: texts.iter().any(|own| fold_space(own) != *own),
            text: Some(text.clone())
                .filter(is_short)
                .unwrap_or_else(|| LONG_TEXT.to_owned()),
        }
    }
}
