//! Small operations on text that every layer needs.

pub mod ci_log;
pub mod js;
pub mod js_regex;
pub mod js_syntax;
pub mod js_values;
pub mod local_fixtures;
pub mod markdown;

use std::borrow::Cow;
use std::hash::Hash;

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::lang::tr;

/// Declares a lazily compiled regular expression.
macro_rules! pattern {
    ($visibility:vis $name:ident, $source:expr) => {
        $visibility static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
    };
}
pub(crate) use pattern;

// What stands in place of a secret. `evidence::mask::marks` makes these.
pattern!(pub MARK, r"\*\*\*(?:[A-Za-z0-9_]+\*\*\*)?");

/// UTF-8, or whatever a byte order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !malformed,
        tr!(
            "it is not UTF-8 text; save it as UTF-8",
            "UTF-8 のテキストではありません。UTF-8 で保存してください"
        )
    );
    Ok(text)
}

/// A hash that is the same on every machine and in every release, for ids and file names.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:016x}", xxh3_64(bytes.as_ref()))
}

/// A hash for use within one process.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest()
}

/// The text as one argument of a POSIX shell's command.
pub fn shell_word(text: &str) -> String {
    match text
        .chars()
        .all(|letter| letter.is_alphanumeric() || "/._-:".contains(letter))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// At most `limit` characters, with an ellipsis if some were dropped.
pub fn shorten(text: &str, limit: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else {
        return text.to_owned();
    };
    // Half of a secret could no longer be recognised and masked, so no word is cut through.
    let whole_words = text[..end].trim_end_matches(|letter: char| letter.is_ascii_graphic());
    format!(
        "{}…",
        if whole_words.is_empty() {
            &text[..end]
        } else {
            whole_words
        }
    )
}

pub fn fold_space(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Drops colour codes, and the control characters that XML forbids and terminals obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    pattern!(
        UNPRINTABLE,
        r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u{fffe}\u{ffff}]"
    );
    UNPRINTABLE.replace_all(text, "")
}

/// Untrusted text made fit for one line of a log or a document.
pub fn one_line(text: &str) -> String {
    fold_space(&printable(text))
}

/// A text of the same shape, with other letters and digits.
pub fn garble(text: &str) -> String {
    let other = |letter: char| match letter {
        '9' => '0',
        '0'..='8' => (letter as u8 + 1) as char,
        'x' => 'y',
        _ if letter.is_alphanumeric() => 'x',
        _ => letter,
    };
    text.chars().map(other).collect()
}

pub fn join_non_empty(parts: &[&str], separator: &str) -> String {
    let present: Vec<_> = parts
        .iter()
        .copied()
        .filter(|part| !part.is_empty())
        .collect();
    present.join(separator)
}

/// Splits `cardNumber`, `card_number` and `Card number` alike into lower-case words.
pub fn words(text: &str) -> String {
    // The name of a variable in a mark is no word of the app's.
    if text.contains("***") {
        return words(&MARK.replace_all(text, " "));
    }
    let mut spaced = String::with_capacity(text.len() + 4);
    let mut previous = ' ';
    for letter in text.chars() {
        if letter.is_alphanumeric() {
            let starts_a_word =
                !previous.is_alphanumeric() || letter.is_uppercase() && previous.is_lowercase();
            if starts_a_word && !spaced.is_empty() {
                spaced.push(' ');
            }
            if letter.is_ascii() {
                spaced.push(letter.to_ascii_lowercase());
            } else {
                spaced.extend(letter.to_lowercase());
            }
        }
        previous = letter;
    }
    spaced
}

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The start of untrusted text, on one line.
pub fn excerpt(text: &str, limit: usize) -> String {
    shorten(&one_line(text), limit)
}
