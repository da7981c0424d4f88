//! The cells of an Excel file or of CSV, as text.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use itertools::Itertools;

use crate::config::typed::keyword;
use crate::lang::message;

/// Stands for a cell that Excel holds as a date.
pub const DATE: &str = "#DATE";
const MAX_CELLS: usize = 500_000;
const MAX_UNPACKED_BYTES: u128 = 200 << 20;

#[derive(Default)]
pub struct Grid {
    /// Empty for CSV.
    pub name: String,
    /// The cells that are not empty, by row and column from 0.
    pub rows: BTreeMap<usize, BTreeMap<usize, String>>,
    cells: usize,
}

impl Grid {
    pub fn place(&self, row: usize) -> String {
        let (name, row) = (&self.name, row + 1);
        match name.is_empty() {
            true => message!("row {row}", "{row} 行目"),
            false => message!("sheet {name}, row {row}", "シート {name} の {row} 行目"),
        }
    }

    fn set(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        if !text.trim().is_empty() {
            self.cells += 1;
            self.rows
                .entry(row)
                .or_default()
                .insert(column, text.trim().to_owned());
        }
        ensure!(
            self.cells <= MAX_CELLS,
            message!(
                "it has more than the limit of {MAX_CELLS} cells",
                "セルの数が上限の {MAX_CELLS} 個を超えています"
            )
        );
        Ok(())
    }
}

pub fn read(
    bytes: &[u8],
    only: Option<&str>,
    has_a_header: fn(&Grid) -> bool,
) -> Result<Vec<Grid>> {
    ensure!(
        !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        message!(
            "it is an old .xls file, or has a password; save it as .xlsx without one",
            "古い .xls 形式か、パスワード付きのファイルです。パスワードなしの .xlsx で保存してください"
        )
    );
    match bytes.starts_with(b"PK\x03\x04") {
        true => of_workbook(bytes, only),
        false => Ok(vec![of_csv(bytes, has_a_header)?]),
    }
}

fn of_workbook(bytes: &[u8], only: Option<&str>) -> Result<Vec<Grid>> {
    let unreadable = || {
        message!(
            "it is not a whole .xlsx file",
            ".xlsx ファイルとして読み込めません"
        )
    };
    let size = zip::ZipArchive::new(Cursor::new(bytes))
        .with_context(unreadable)?
        .decompressed_size();
    ensure!(
        size <= Some(MAX_UNPACKED_BYTES),
        message!(
            "it unpacks to more than the limit of 200 MiB",
            "展開後のサイズが上限の 200 MiB を超えています"
        )
    );
    let mut workbook = Xlsx::new(Cursor::new(bytes)).with_context(unreadable)?;
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect_vec();
    let mut grids = Vec::new();
    for sheet in &sheets {
        if only.map_or(sheet.visible != SheetVisible::Visible, |only| {
            keyword(only) != keyword(&sheet.name)
        }) {
            continue;
        }
        let mut grid = Grid {
            name: sheet.name.clone(),
            ..Grid::default()
        };
        // Cell by cell, since one stray cell far away would make a range of billions.
        let mut cells = workbook
            .worksheet_cells_reader(&sheet.name)
            .with_context(unreadable)?;
        while let Some(cell) = cells.next_cell().with_context(unreadable)? {
            let text = match cell.get_value() {
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) => DATE.to_owned(),
                value => calamine::Data::from(value.clone()).to_string(),
            };
            let (row, column) = cell.get_position();
            grid.set(row as usize, column as usize, &text)?;
        }
        grids.push(grid);
    }
    let (wanted, names) = (
        only.unwrap_or_default(),
        sheets.iter().map(|sheet| &sheet.name).join(", "),
    );
    ensure!(
        only.is_none() || !grids.is_empty(),
        message!(
            "it has no sheet {wanted}, only {names}",
            "シート {wanted} がありません（あるのは {names}）"
        )
    );
    Ok(grids)
}

/// Excel's Japanese CSV is Shift_JIS, and says so nowhere. Other settings of Excel write tabs or semicolons.
fn of_csv(bytes: &[u8], has_a_header: fn(&Grid) -> bool) -> Result<Grid> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector
        .guess(Some(b"jp"), Utf8Detection::Allow)
        .decode(bytes);
    let with = |delimiter| {
        let mut grid = Grid::default();
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        // The reader skips empty lines, which are rows to a spreadsheet.
        let (mut record, mut row) = (csv::StringRecord::new(), 0);
        while reader.read_record(&mut record)? {
            let start = record
                .position()
                .map_or(0, |position| position.byte() as usize);
            let skipped = text[start..]
                .bytes()
                .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                .filter(|&byte| byte == b'\n')
                .count();
            row += skipped - usize::from(skipped > 0 && text[..start].ends_with('\r'));
            record
                .iter()
                .enumerate()
                .try_for_each(|(column, cell)| grid.set(row, column, cell))?;
            row += 1;
        }
        anyhow::Ok(grid)
    };
    let commas = with(b',')?;
    let mut others = [b'\t', b';']
        .into_iter()
        .filter(|_| !has_a_header(&commas))
        .filter_map(|delimiter| with(delimiter).ok());
    Ok(others.find(has_a_header).unwrap_or(commas))
}
