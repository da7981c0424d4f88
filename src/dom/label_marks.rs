//! The marks on a label which say whether its field is required.

use itertools::Itertools;

use crate::text::pattern;
use crate::words::{OPTIONAL_MARK, REQUIRED_MARK};

/// A label without those marks: "Name (required) *" is "Name".
pub fn bare_label(label: &str) -> &str {
    pattern!(BARE, &{
        // An English word is a mark only in brackets, since "Signature required" is a whole label.
        let english = REQUIRED_MARK.english() + "|" + &OPTIONAL_MARK.english();
        let required = REQUIRED_MARK.japanese();
        let japanese = format!("(?:{required}|{})", OPTIONAL_MARK.japanese());
        // With its capital after another word, it is a badge.
        let badge = OPTIONAL_MARK
            .list()
            .filter(|word| word.is_ascii())
            .map(|word| word[..1].to_uppercase() + &word[1..])
            .join("|");
        format!(
            r"(?is)^[\s*＊※]*(?:{required}\s*)?(.*?)(?:[\s*＊※:：]|[(（\[【]?{japanese}[)）\]】]?|\((?:{english})\)|\s(?-i:{badge}))*$"
        )
    });
    BARE.captures(label)
        .and_then(|found| found.get(1))
        .map_or(label, |bare| bare.as_str())
}
