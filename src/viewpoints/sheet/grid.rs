//! The cells of one worksheet or CSV file, as the text that a spreadsheet shows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::lang::tr;

/// Stands for a cell that Excel holds as a date.
pub const DATE: &str = "#DATE";
pub const MAX_CELLS: usize = 500_000;

/// Rows and columns count from 0.
#[derive(Default)]
pub struct Grid {
    /// Empty for CSV.
    pub name: String,
    /// The cells that are not empty, by row and column.
    pub rows: BTreeMap<usize, BTreeMap<usize, String>>,
    /// The last row of each block of merged cells, by its first column and row. `None` for CSV, which records no merges.
    pub merges: Option<BTreeMap<(usize, usize), usize>>,
    /// The rows that were hidden by hand.
    pub hidden_rows: BTreeSet<usize>,
    /// The row and the column of each cell whose whole text is struck through.
    pub struck_cells: BTreeSet<(usize, usize)>,
    cells: usize,
}

impl Grid {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn place(&self, row: usize) -> String {
        let (name, row) = (&self.name, row + 1);
        if name.is_empty() {
            tr!("row {row}", "{row} 行目")
        } else {
            tr!("sheet {name}, row {row}", "シート {name} の {row} 行目")
        }
    }

    pub fn set(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        if !text.trim().is_empty() {
            self.cells += 1;
            self.rows
                .entry(row)
                .or_default()
                .insert(column, text.trim().to_owned());
        }
        ensure!(
            self.cells <= MAX_CELLS,
            tr!(
                "it has more than the limit of {MAX_CELLS} cells",
                "セルの数が上限の {MAX_CELLS} 個を超えています"
            )
        );
        Ok(())
    }

    /// The cell's own text, struck through or not. It is empty if the cell has none.
    pub fn text(&self, row: usize, column: usize) -> &str {
        let cell = self.rows.get(&row).and_then(|cells| cells.get(&column));
        cell.map_or("", String::as_str)
    }

    pub fn is_struck(&self, row: usize, column: usize) -> bool {
        self.struck_cells.contains(&(row, column))
    }

    /// The row in which the text of a cell stands: its own, or the first of those that it is merged with.
    pub fn first_row_of(&self, row: usize, column: usize) -> usize {
        let Some(merges) = &self.merges else {
            return row;
        };
        match merges.range((column, 0)..=(column, row)).next_back() {
            Some((&(_, first), &last)) if row <= last => first,
            _ => row,
        }
    }
}
