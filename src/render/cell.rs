//! The longest text that a spreadsheet's cell takes, in the workbook and in CSV.

use crate::text::shorten;

/// Excel's limit is 32,767, and it counts a character outside the basic plane, such as an emoji, twice.
/// In a CSV file the rest of a longer cell spills into new rows, where it could run as a formula.
const MAX_LENGTH: usize = 32_000;

/// The text, or its start and an ellipsis.
pub fn fit_into_cell(text: &str) -> String {
    let mut length = 0;
    let fitting = text.chars().take_while(|letter| {
        length += letter.len_utf16();
        length <= MAX_LENGTH
    });
    shorten(text, fitting.count())
}
