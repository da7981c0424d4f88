//! The worksheets of an .xlsx file as grids.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};
use itertools::Itertools;

use super::grid::{DATE, Grid};
use super::markup::{Markup, SheetMarkup};
use crate::config::typed::keyword;
use crate::lang::tr;
use crate::text::pattern;

const MAX_UNPACKED_BYTES: u128 = 200 << 20;

fn unreadable() -> String {
    tr!(
        "it is not a whole .xlsx file",
        ".xlsx ファイルとして読み込めません"
    )
}

/// Every visible worksheet, or only the one that is named.
pub fn read(bytes: &[u8], only: Option<&str>) -> Result<Vec<Grid>> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).with_context(unreadable)?;
    ensure!(
        archive.decompressed_size() <= Some(MAX_UNPACKED_BYTES),
        tr!(
            "it unpacks to more than the limit of 200 MiB",
            "展開後のサイズが上限の 200 MiB を超えています"
        )
    );
    let mut workbook = Xlsx::new(Cursor::new(bytes)).with_context(unreadable)?;
    let mut markup = Markup::new(archive).with_context(unreadable)?;
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect_vec();
    let wanted = sheets.iter().filter(|sheet| match only {
        Some(name) => keyword(name) == keyword(&sheet.name),
        None => sheet.visible == SheetVisible::Visible,
    });
    let mut grids = Vec::new();
    for sheet in wanted {
        let own = markup.of_sheet(&sheet.name).with_context(unreadable)?;
        grids.push(grid_of(&mut workbook, &sheet.name, own)?);
    }
    let (wanted, names) = (
        only.unwrap_or_default(),
        sheets.iter().map(|sheet| &sheet.name).join(", "),
    );
    ensure!(
        only.is_none() || !grids.is_empty(),
        tr!(
            "it has no sheet {wanted}, only {names}",
            "シート {wanted} がありません（あるのは {names}）"
        )
    );
    Ok(grids)
}

fn grid_of(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, markup: SheetMarkup) -> Result<Grid> {
    let mut grid = Grid::named(name);
    let merges = workbook.merge_cells_by_sheet_name(name);
    let blocks = merges.with_context(unreadable)?.into_iter().map(|block| {
        let ((first_row, column), (last_row, _)) = (block.start, block.end);
        ((column as usize, first_row as usize), last_row as usize)
    });
    grid.merges = Some(blocks.collect());
    grid.hidden_rows = markup.hidden_rows;
    // Cell by cell, since one stray cell far away would make a range of billions.
    let mut cells = workbook
        .worksheet_cells_reader(name)
        .with_context(unreadable)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().with_context(unreadable)? {
        let (row, column) = cell.get_position();
        let place = (row as usize, column as usize);
        let style = cells.styles().get(style);
        let font = style.and_then(|style| style.font.as_ref());
        let is_struck = font.is_some_and(|font| font.has_strikethrough());
        let whole = shown_text(cell.get_value(), style);
        let standing = match markup.rich_texts.get(&place) {
            Some(rich) => rich.without_struck_parts(is_struck),
            None if is_struck => String::new(),
            None => whole.clone(),
        };
        if standing.trim().is_empty() && !whole.trim().is_empty() {
            grid.struck_cells.insert(place);
            grid.set(place.0, place.1, &whole)?;
        } else {
            grid.set(place.0, place.1, &standing)?;
        }
    }
    Ok(grid)
}

/// What Excel shows. The number 1 may be shown as `TC-001`, and 1.1 + 0.1 is shown as `1.2`.
fn shown_text(value: &DataRef, style: Option<&Style>) -> String {
    let stored = || calamine::Data::from(value.clone()).to_string();
    let format = style.and_then(|style| style.number_format.as_ref());
    let code = format.map_or("General", |format| &format.format_code);
    let number = match *value {
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => return DATE.to_owned(),
        DataRef::Float(number) => number,
        DataRef::Int(number) => number as f64,
        _ => return stored(),
    };
    shown_number(number, code).unwrap_or_else(|_| stored())
}

/// ssfmt knows `General` and `@` only as a whole format, so within one, as in `"TC-"General`, they are filled in first.
fn shown_number(number: f64, code: &str) -> Result<String, ssfmt::ParseError> {
    pattern!(LITERAL_OR_PLAIN_NUMBER, r#"(?i)"[^"]*"|\\.|(General|@)"#);
    let plain = ssfmt::format_default(number, "General")?;
    let code = LITERAL_OR_PLAIN_NUMBER.replace_all(code, |found: &regex::Captures| {
        if found.get(1).is_some() {
            format!("\"{plain}\"")
        } else {
            found[0].to_owned()
        }
    });
    if code == format!("\"{plain}\"") {
        return Ok(plain);
    }
    ssfmt::format_default(number, &code)
}
