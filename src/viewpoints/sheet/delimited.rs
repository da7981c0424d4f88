//! CSV as a grid, whichever encoding and delimiter Excel has saved it with.

use anyhow::{Result, anyhow, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::grid::Grid;
use super::header::Header;
use crate::lang::tr;

/// A text as one delimiter splits it.
struct Reading {
    grid: Grid,
    /// The first row with a quotation mark that is not closed.
    unclosed_row: Option<usize>,
}

/// Excel's Japanese CSV is Shift_JIS, and says so nowhere. Other settings of Excel write tabs or semicolons.
pub fn read(bytes: &[u8]) -> Result<Grid> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(Some(b"jp"), Utf8Detection::Allow);
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    ensure!(
        !is_malformed,
        tr!(
            "a part of it is not {} text, as the rest is; save it again as UTF-8",
            "{} ではない文字が混ざっています。UTF-8 で保存し直してください",
            encoding.name()
        )
    );
    let has_a_header = |reading: &Reading| Header::find(&reading.grid).is_some();
    let mut reading = split(&text, b',')?;
    if !has_a_header(&reading) {
        let others = [b'\t', b';'].into_iter();
        let mut others = others.filter_map(|delimiter| split(&text, delimiter).ok());
        reading = others.find(has_a_header).unwrap_or(reading);
    }
    match reading.unclosed_row {
        None => Ok(reading.grid),
        Some(row) => Err(anyhow!(tr!(
            "a cell opens a quotation mark (\") and does not close it, so it would swallow what follows; close the mark or remove it",
            "セルの先頭の引用符（\"）が閉じられていないため、後続の内容がそのセルに取り込まれてしまいます。引用符を閉じるか削除してください"
        ))
        .context(reading.grid.place(row))),
    }
}

fn split(text: &str, delimiter: u8) -> Result<Reading> {
    let (mut grid, mut unclosed_row) = (Grid::default(), None);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut record, mut row) = (csv::StringRecord::new(), 0);
    while reader.read_record(&mut record)? {
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let source = &text[start..reader.position().byte() as usize];
        let cells = source.trim_start_matches(['\r', '\n']);
        // The reader skips empty lines, which are rows to a spreadsheet.
        let skipped = source[..source.len() - cells.len()].matches('\n').count();
        row += skipped - usize::from(skipped > 0 && text[..start].ends_with('\r'));
        if has_an_unclosed_quote(cells, char::from(delimiter)) {
            unclosed_row.get_or_insert(row);
        }
        for (column, cell) in record.iter().enumerate() {
            grid.set(row, column, cell)?;
        }
        row += 1;
    }
    Ok(Reading { grid, unclosed_row })
}

/// The CSV reader accepts such a record, and takes all up to the next quotation mark in the file for one cell.
/// That mark was then meant to open another cell, so text follows it where a delimiter should.
fn has_an_unclosed_quote(record: &str, delimiter: char) -> bool {
    let mut rest = record;
    loop {
        if let Some(quoted) = rest.strip_prefix('"') {
            let Some(end) = closing_quote(quoted) else {
                return true;
            };
            rest = quoted[end + 1..].trim_start_matches(' ');
            let ends_its_cell = rest.is_empty() || rest.starts_with([delimiter, '\r', '\n']);
            if !ends_its_cell && quoted[..end].contains([delimiter, '\r', '\n']) {
                return true;
            }
        }
        match rest.split_once(delimiter) {
            Some((_, next_cells)) => rest = next_cells,
            None => return false,
        }
    }
}

/// The place of the first quotation mark that is not doubled.
fn closing_quote(quoted: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let mark = from + quoted[from..].find('"')?;
        if !quoted[mark + 1..].starts_with('"') {
            return Some(mark);
        }
        from = mark + 2;
    }
}
