//! Tells words that a person wrote from those that a program drew by chance, by their letters alone.

use std::ops::Range;

use crate::text::pattern;
use crate::words::{FAMILIAR_NUMBER, ODD_LETTER_PAIR};

pattern!(pub UUID, r"(?i-u)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
pattern!(WORD, r"[0-9A-Za-z]{5,}");

pub(super) fn is_arbitrary_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) && !FAMILIAR_NUMBER.has_word(word)
}

/// Whether one word has a long number in it, is a hash, or has too many letters that seldom stand together.
pub(super) fn is_random(word: &str) -> bool {
    if !word.is_ascii() {
        return false;
    }
    let mut numbers = word.split(|letter: char| !letter.is_ascii_digit());
    let has_a_long_number = numbers.any(|number| number.len() >= 3 && is_arbitrary_number(number));
    has_a_long_number || is_hex(word) && switches(word) >= 2 || is_oddly_spelt(word.as_bytes())
}

/// Whether a word is long enough for a short hash, and has only the digits of one.
pub(super) fn is_hex(word: &str) -> bool {
    word.len() >= 6 && word.bytes().all(|letter| letter.is_ascii_hexdigit())
}

fn is_oddly_spelt(word: &[u8]) -> bool {
    if word.len() < 5 {
        return false;
    }
    let stray_capitals = word.windows(3).filter(|three| is_stray_capital(three));
    let of_pairs = word.windows(2).map(|pair| oddity(pair[0], pair[1]));
    let oddities = stray_capitals.count() * 2 + of_pairs.sum::<usize>();
    let is_vowel = |letter: &&u8| b"aeiou".contains(&letter.to_ascii_lowercase());
    // Words, even run together, have about one vowel in three letters.
    let lacks_vowels = word.len() >= 8 && word.iter().filter(is_vowel).count() * 4 <= word.len();
    let (fewest, weight) = if lacks_vowels { (3, 4) } else { (4, 2) };
    oddities >= fewest && (oddities * weight >= word.len() || oddities >= 8)
}

/// How seldom people write these two side by side. A digit before a capital, as in `step2Title`, is usual.
fn oddity(left: u8, right: u8) -> usize {
    if left.is_ascii_digit() && right.is_ascii_lowercase() || is_odd_pair(left, right) {
        2
    } else {
        usize::from(left.is_ascii_alphabetic() && right.is_ascii_digit())
    }
}

fn is_odd_pair(left: u8, right: u8) -> bool {
    let starts_word = left.is_ascii_lowercase() && right.is_ascii_uppercase();
    // Each entry is a letter, and then the letters that seldom follow it in brackets.
    let mut entries = ODD_LETTER_PAIR.list().map(str::as_bytes);
    let entry = entries.find(|entry| entry[0] == left.to_ascii_lowercase());
    let followers = entry.map_or(&[][..], |entry| &entry[2..entry.len() - 1]);
    !starts_word && followers.contains(&right.to_ascii_lowercase())
}

/// A capital that starts no word, or a word of one letter between capitals.
fn is_stray_capital(three: &[u8]) -> bool {
    match (three[0], three[1], three[2]) {
        (b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z', next) => !next.is_ascii_lowercase(),
        (b'A'..=b'Z', b'a'..=b'z', next) => !next.is_ascii_lowercase(),
        _ => false,
    }
}

/// How often digits give way to letters, or letters to digits.
pub fn switches(word: &str) -> usize {
    changes(word, u8::is_ascii_digit)
}

/// How often a letter of one sort stands beside one that is not of it.
pub(super) fn changes(word: &str, is_of_the_sort: fn(&u8) -> bool) -> usize {
    let pairs = word.as_bytes().windows(2);
    pairs
        .filter(|pair| is_of_the_sort(&pair[0]) != is_of_the_sort(&pair[1]))
        .count()
}

/// A word that ends in a number, such as `INV20417`, is ordinary in running text.
fn mixes_digits_in_by_chance(word: &str) -> bool {
    switches(word) >= 2 && is_random(word)
}

/// The hashes and random ids in running text.
pub(super) fn long_random_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    WORD.find_iter(text)
        .filter(|word| word.len() >= 8 && mixes_digits_in_by_chance(word.as_str()))
        .map(|word| word.range())
}

/// The words that make names unique: a long number at the end of a word, or a random word after a name.
pub(super) fn unique_suffixes(text: &str) -> impl Iterator<Item = Range<usize>> {
    WORD.find_iter(text).filter_map(|found| {
        let word = found.as_str();
        let rest = word.trim_start_matches(char::is_alphabetic);
        if rest.is_empty() {
            return None;
        }
        let is_a_long_number = rest.len() >= 6 && !rest.contains(char::is_alphabetic);
        if is_a_long_number && !is_hex(word) {
            return Some(found.end() - rest.len()..found.end());
        }
        let follows_a_name = text[..found.start()]
            .trim_end_matches(['-', '_', '+', '.', ' ', '#'])
            .ends_with(char::is_alphabetic);
        (follows_a_name && (is_hex(word) || is_random(word))).then(|| found.range())
    })
}

/// The first word that makes a name unique, such as `3f9a1c` in `notes-3f9a1c`, or a timestamp.
pub fn unique_suffix(name: &str) -> Option<&str> {
    if !name.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    unique_suffixes(name).next().map(|range| &name[range])
}

/// The word by which a test may have made a value unique. In what a test typed, it need not follow a name:
/// it can be a timestamp anywhere, or the end of an address.
pub fn made_up_word(typed: &str) -> Option<&str> {
    // Seconds or milliseconds since 1970, for the years 2017 to 2065.
    pattern!(
        TIMESTAMP,
        r"(?:^|[^0-9])((?:1[5-9]|2[0-9])[0-9]{8}(?:[0-9]{3})?)(?:$|[^0-9])"
    );
    pattern!(LAST_WORD, r"[/=:]([0-9A-Za-z]{6,})/?$");
    let word = |pattern: &regex::Regex| Some(pattern.captures(typed)?.get(1)?.as_str());
    unique_suffix(typed)
        .or_else(|| word(&TIMESTAMP))
        .or_else(|| word(&LAST_WORD).filter(|word| mixes_digits_in_by_chance(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_made_unique_by_a_random_word_or_a_timestamp() {
        for (name, expected) in [
            ("notes-3f9a1c", Some("3f9a1c")),
            ("Slow gallery a5455f", Some("a5455f")),
            ("user1798517699@example.com", Some("1798517699")),
            ("会議 1798517699", Some("1798517699")),
            ("1798517699", None),
            ("Room 101", None),
            ("sha256 digest", None),
            ("A decade", None),
        ] {
            assert_eq!(unique_suffix(name), expected, "{name}");
        }
    }

    #[test]
    fn a_typed_value_is_made_unique_by_a_timestamp_anywhere_or_a_random_end() {
        for (typed, expected) in [
            ("http://127.0.0.1/p/1798517699123", Some("1798517699123")),
            ("1798517699@example.com", Some("1798517699")),
            ("https://example.com/?id=k3j9x0qz", Some("k3j9x0qz")),
            ("https://example.com/oauth2", None),
            ("09012345678", None),
            ("4242424242424242", None),
        ] {
            assert_eq!(made_up_word(typed), expected, "{typed}");
        }
    }
}
