//! Words, numbers and flags as people and agents type them.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::words::{NO, YES};

/// NFC. Text that came through a Mac's file names or a PDF spells `ガ` as `カ` and a mark.
pub fn composed(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// Lower case, and each letter, digit, sign and space in its usual width.
pub fn fold(text: &str) -> String {
    let usual = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
    usual.chars().flat_map(char::to_lowercase).collect()
}

/// One of a fixed set of words, ready to be compared.
pub fn keyword(text: &str) -> String {
    fold(text).trim().to_owned()
}

/// A number, which one of `units` may follow. `1,234` means different things to different people, and is none.
pub fn number(text: &str, units: &[&str]) -> Option<f64> {
    let text = keyword(text);
    let mut readings = units.iter().filter_map(|unit| text.strip_suffix(unit));
    let number = text
        .parse()
        .ok()
        .or_else(|| readings.find_map(|bare| bare.trim().parse().ok()));
    number.filter(|number: &f64| number.is_finite())
}

pub fn flag(text: &str) -> Option<bool> {
    let word = keyword(text);
    if YES.has_word(&word) {
        return Some(true);
    }
    NO.has_word(&word).then_some(false)
}
