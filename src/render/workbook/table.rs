//! A worksheet that is one table: a frozen header, filters, rows as high as their text, and a print layout.

use anyhow::Result;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Worksheet};

use crate::render::cell::fit_into_cell;
use crate::text::printable;

/// Excel's own limits.
const MAX_ROW_POINTS: f64 = 409.0;
const MAX_ROWS: u32 = 1_048_575;

const LINE_POINTS: f64 = 13.5;
const PAPER_A4: u8 = 9;

#[derive(Clone, Copy, Default)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Doubtful,
    Bad,
}

pub enum Cell {
    Text(String, Tone),
    Number(f64),
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text, Tone::Plain)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

pub struct Table {
    pub sheet: Worksheet,
    widths: Vec<u16>,
    /// The index of the last row that was written.
    pub row: u32,
    /// One for each [`Tone`].
    formats: [Format; 4],
}

pub fn plain() -> Format {
    let framed = Format::new()
        .set_border(FormatBorder::Thin)
        .set_border_color("#BFBFBF");
    framed
        .set_font_name("Yu Gothic")
        .set_font_size(9)
        .set_align(FormatAlign::Top)
        .set_text_wrap()
}

pub fn heading() -> Format {
    plain()
        .set_bold()
        .set_background_color("#116444")
        .set_font_color("#FFFFFF")
}

impl Table {
    /// Each column has a title, and a width in characters.
    pub fn new(name: &str, columns: &[(String, u16)], header: &Format) -> Result<Self> {
        let mut sheet = Worksheet::new();
        sheet
            .set_name(name)?
            .set_freeze_panes(1, 1)?
            .set_repeat_rows(0, 0)?;
        sheet
            .set_landscape()
            .set_paper_size(PAPER_A4)
            .set_print_fit_to_pages(1, 0);
        sheet
            .set_margins(0.4, 0.4, 0.6, 0.6, 0.3, 0.3)
            .set_header("&L&A")
            .set_footer("&C&P / &N");
        for ((title, width), column) in columns.iter().zip(0..) {
            sheet
                .set_column_width(column, *width)?
                .write_string_with_format(0, column, printable(title), header)?;
        }
        // A cell that is formatted as text stays text when someone edits it, too.
        let text = plain().set_num_format("@");
        let tinted = |color| text.clone().set_background_color(color);
        Ok(Self {
            sheet,
            widths: columns.iter().map(|(_, width)| *width).collect(),
            row: 0,
            formats: [
                text.clone(),
                tinted("#DDF2E4"),
                tinted("#FFF2CC"),
                tinted("#FBE0DF"),
            ],
        })
    }

    pub fn add(&mut self, cells: Vec<Cell>, least_points: f64) -> Result<()> {
        if self.row == MAX_ROWS {
            return Ok(());
        }
        self.row += 1;
        let mut most_lines = 1;
        for ((cell, &width), column) in cells.into_iter().zip(&self.widths).zip(0..) {
            match cell {
                Cell::Number(number) => self.sheet.write_number_with_format(
                    self.row,
                    column,
                    number,
                    &plain().set_align(FormatAlign::Left),
                )?,
                Cell::Text(text, tone) => {
                    let text = fit_into_cell(&printable(&text));
                    most_lines = most_lines.max(lines(&text, width));
                    // Old versions of Excel show a long cell of that format as ###.
                    let format = if text.len() > 255 {
                        &plain()
                    } else {
                        &self.formats[tone as usize]
                    };
                    self.sheet
                        .write_string_with_format(self.row, column, text, format)?
                }
            };
        }
        let points = (most_lines as f64 * LINE_POINTS + 4.0).clamp(least_points, MAX_ROW_POINTS);
        self.sheet.set_row_height(self.row, points)?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Worksheet> {
        self.sheet
            .autofilter(0, 0, self.row, self.widths.len() as u16 - 1)?;
        Ok(self.sheet)
    }
}

/// Excel does not fit a row to its text when it opens a file. A Japanese character is twice as wide as a digit.
fn lines(text: &str, width: u16) -> usize {
    let length = |line: &str| {
        line.chars()
            .map(|letter| if letter.is_ascii() { 1 } else { 2 })
            .sum::<usize>()
    };
    text.lines()
        .map(|line| length(line).div_ceil(width.into()).max(1))
        .sum()
}
