//! A team's own sheet of viewpoints, as an Excel file or as CSV.

mod delimited;
mod grid;
mod header;
mod markup;
mod priority;
mod rows;
mod rule_names;
mod workbook;

use anyhow::{Result, ensure};
use itertools::Itertools;

use self::grid::Grid;
use self::header::Header;
use self::rows::MAX_VIEWPOINTS;
pub use self::rows::Row;
use crate::config::typed::fold;
use crate::lang::tr;

pub const MAX_BYTES: u64 = 20 << 20;

/// The rows of every visible worksheet that has a header, or of the one that is named.
/// What was left out or not understood is added to `warnings`.
pub fn read(bytes: &[u8], only: Option<&str>, warnings: &mut Vec<String>) -> Result<Vec<Row>> {
    let grids = grids(bytes, only)?;
    let mut sheets = Vec::new();
    for grid in &grids {
        if let Some(mut header) = Header::find(grid) {
            if header.priority.is_none() {
                header.priority = priority::find_column(grid, &header, warnings)?;
            }
            sheets.push((&grid.name, rows::read(grid, &header, warnings)?));
        }
    }
    let names = grids
        .iter()
        .map(|grid| &grid.name)
        .filter(|name| !name.is_empty())
        .join(", ");
    let searched = if names.is_empty() {
        names
    } else {
        tr!(" (sheets: {names})", "（シート: {names}）")
    };
    let rows = header::DEEPEST_ROW;
    ensure!(
        !sheets.is_empty(),
        tr!(
            "no header was found in the first {rows} rows{searched}; one column must be headed テスト観点 or Viewpoint, and a CSV file must be in UTF-8, Shift_JIS, or UTF-16 with a byte order mark",
            "先頭 {rows} 行に見出し行がありません{searched}。「テスト観点」または「Viewpoint」という列が必要です。CSV は UTF-8、Shift_JIS、または BOM 付きの UTF-16 で保存してください"
        )
    );
    // Each sheet may count from 1.
    let overlap = !sheets
        .iter()
        .flat_map(|(_, rows)| rows)
        .map(|row| fold(&row.id))
        .all_unique();
    let mut all = Vec::new();
    for (name, rows) in sheets {
        let id = |id: String| {
            if overlap {
                format!("{}-{id}", name.split_whitespace().join("_"))
            } else {
                id
            }
        };
        all.extend(rows.into_iter().map(|row| Row {
            id: id(row.id),
            ..row
        }));
    }
    ensure!(
        !all.is_empty(),
        tr!(
            "it has a header, and no viewpoint under it",
            "見出し行の下に観点がありません"
        )
    );
    ensure!(
        all.len() <= MAX_VIEWPOINTS,
        tr!(
            "it has more than the limit of {MAX_VIEWPOINTS} viewpoints",
            "観点の数が上限の {MAX_VIEWPOINTS} 件を超えています"
        )
    );
    Ok(all)
}

fn grids(bytes: &[u8], only: Option<&str>) -> Result<Vec<Grid>> {
    ensure!(
        !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        tr!(
            "it is an old .xls file, or has a password; save it as .xlsx without one",
            "古い .xls 形式か、パスワード付きのファイルです。パスワードなしの .xlsx で保存してください"
        )
    );
    if bytes.starts_with(b"PK\x03\x04") {
        workbook::read(bytes, only)
    } else {
        Ok(vec![delimited::read(bytes)?])
    }
}
