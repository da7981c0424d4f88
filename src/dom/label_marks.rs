//! The marks on a label which say whether its field is required.

use crate::text::pattern;
use crate::words::{OPTIONAL_MARK, REQUIRED_MARK};

/// A label without those marks: "Name (required) *" is "Name".
pub fn bare_label(label: &str) -> &str {
    pattern!(BARE, &{
        // An English word is a mark only in brackets, since "Signature required" is a whole label.
        let english = REQUIRED_MARK.english() + "|" + &OPTIONAL_MARK.english();
        let required = REQUIRED_MARK.japanese();
        let japanese = format!("(?:{required}|{})", OPTIONAL_MARK.japanese());
        format!(
            r"(?is)^[\s*＊※]*(?:{required}\s*)?(.*?)(?:[\s*＊※:：]|[(（\[【]?{japanese}[)）\]】]?|\((?:{english})\))*$"
        )
    });
    BARE.captures(label)
        .and_then(|found| found.get(1))
        .map_or(label, |bare| bare.as_str())
}

/// Whether a text says only that its field is required or optional.
pub fn is_a_mark(text: &str) -> bool {
    let word = text.trim_matches(|letter: char| !letter.is_alphabetic());
    OPTIONAL_MARK.is_all_of(word) || REQUIRED_MARK.is_all_of(word)
}
