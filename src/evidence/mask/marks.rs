//! What stands in a text in place of a secret: `***`, `***LOGIN_TOKEN***` or `***0427***`.
//! A mark needs no escaping in a URL, JSON or markup. templates/faults/secrets.cjs reads marks too.

use ring::digest::{SHA256, digest};

pub use crate::text::MARK;
use crate::text::pattern;

/// The plain mark, with which the others begin and end.
pub const MASK: &str = "***";

/// The mark for the value of an environment variable.
pub fn of_variable(name: &str) -> String {
    format!("{MASK}{name}{MASK}")
}

/// A mark that keeps two tests or two addresses apart, although they differ only in their secrets.
pub fn numbered(secret: &str) -> String {
    let hash = digest(&SHA256, secret.as_bytes());
    let start = hash.as_ref().first_chunk().copied().unwrap_or_default();
    format!("{MASK}{:04}{MASK}", u32::from_be_bytes(start) % 10_000)
}

/// Whether a text has a mark. A longer row of asterisks, as in `Visa **** 4242`, is the app's own.
pub fn is_in(text: &str) -> bool {
    text.split(|sign| sign != '*').any(|row| row == MASK)
}

/// A text of the same length and format as a value, with none of its letters or digits.
pub fn stand_in(value: &str) -> String {
    pattern!(SCHEME, r"^https?://");
    let scheme = SCHEME.find(value).map_or("", |found| found.as_str());
    let hidden = value[scheme.len()..].chars().map(|letter| match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => '0',
        'ｦ'..='ﾟ' => 'ｱ',
        'À'..='ɏ' => 'é',
        _ if letter.is_alphanumeric() => 'あ',
        _ => letter,
    });
    scheme.chars().chain(hidden).collect()
}
