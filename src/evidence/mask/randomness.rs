//! Tells a token from a word, a slug or the name of a function.

use itertools::Itertools;

use crate::cache::memoized;
use crate::judge::volatile::{UUID, switches};
use crate::text::pattern;

/// A shorter text cannot be told from an abbreviation.
pub const MIN_RANDOM_LENGTH: usize = 16;
/// The start of a long text says enough about it.
const JUDGED_BYTES: usize = 100;

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a text looks drawn by chance from hex, base 32, base 62 or base 64. A UUID does not count.
pub fn is_random(text: &str) -> bool {
    pattern!(ALPHABET, r"^[A-Za-z0-9+/_-]+=*$");
    if text.len() < MIN_RANDOM_LENGTH || !ALPHABET.is_match(text) {
        return false;
    }
    let text = &text[..text.len().min(JUDGED_BYTES)];
    memoized!(bool, text, || {
        let parts = text.split(['-', '_', '+', '/', '=']).collect_vec();
        let has_a_long_part = parts.iter().any(|part| part.len() >= 12);
        let mixes_digits_in = parts.iter().any(|part| switches(part) >= 6);
        has_a_long_part
            && !UUID.is_match(text)
            && !is_slug(&parts)
            && is_varied(text)
            && (mixes_digits_in || is_hash(text) || letters_in_words(text) * 2 < text.len())
    })
}

fn is_hash(text: &str) -> bool {
    is_hex(text) && switches(text) >= 2
}

/// A title that is followed by an id, as in `Plans-for-May-3f9a…`.
fn is_slug(parts: &[&str]) -> bool {
    let begins_with_a_title = parts.len() > 1
        && parts[0].len() > 3
        && is_word(parts[0])
        && parts[0].starts_with(char::is_uppercase);
    begins_with_a_title || parts.iter().filter(|part| is_word(part)).count() >= 2
}

/// Whether a text could be one word of a language, in lower case or with a capital.
pub fn is_word(text: &str) -> bool {
    pattern!(WORD, r"^[A-Za-z][a-z]{2,}$");
    WORD.is_match(text) && can_be_spoken(text)
}

fn can_be_spoken(letters: &str) -> bool {
    let is_vowel = |letter: char| "aeiouy".contains(letter.to_ascii_lowercase());
    let vowels = letters.chars().filter(|&letter| is_vowel(letter)).count();
    vowels * 5 >= letters.len() && letters.split(is_vowel).all(|run| run.len() < 5)
}

/// How many characters of a text belong to words or to long numbers.
fn letters_in_words(text: &str) -> usize {
    pattern!(PIECE, r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|[0-9]{4,}");
    // A name is written in capitals, or else its words are in small letters.
    let is_in_capitals = !text.contains(char::is_lowercase);
    let is_a_word = |piece: &&str| {
        let has_the_case = is_in_capitals || piece.ends_with(char::is_lowercase);
        piece.starts_with(char::is_numeric) || has_the_case && can_be_spoken(piece)
    };
    let pieces = PIECE.find_iter(text).map(|piece| piece.as_str());
    pieces.filter(is_a_word).map(str::len).sum()
}

/// A test that fills a field to its limit repeats itself, or runs through the alphabet.
pub(super) fn is_varied(text: &str) -> bool {
    let pairs = text.as_bytes().windows(2).take(JUDGED_BYTES).collect_vec();
    let in_order = pairs
        .iter()
        .filter(|pair| pair[0].wrapping_add(1) == pair[1]);
    pairs.iter().unique().count() * 3 >= pairs.len() * 2 && in_order.count() * 3 < pairs.len() * 2
}

#[cfg(test)]
mod tests {
    use ring::digest::{SHA512, digest};

    use super::*;

    #[test]
    fn tokens_of_every_usual_alphabet_are_random() {
        let base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
        for alphabet in [
            "0123456789abcdef",
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
            &base62[26..],
            &base62[..52],
            base62,
            &format!("{base62}-_"),
            &format!("{base62}+/"),
        ] {
            let token = |seed: u32| -> String {
                let bytes = digest(&SHA512, &seed.to_le_bytes());
                let letter = |byte: &u8| alphabet.as_bytes()[usize::from(*byte) % alphabet.len()];
                bytes.as_ref()[..40]
                    .iter()
                    .map(letter)
                    .map(char::from)
                    .collect()
            };
            let missed = (0..500).map(token).filter(|token| !is_random(token));
            let missed = missed.collect_vec();
            assert!(missed.len() <= 10, "{missed:#?}");
        }
    }

    #[test]
    fn ids_slugs_names_and_fillers_are_not() {
        for text in [
            "550e8400-e29b-41d4-a716-446655440000",
            "how-to-train-your-dragon-2-a1b2c3d4e5f6",
            "Roadmap-9f86d081884c7d659a2feaa0c55ad015",
            "AbstractSingletonProxyFactoryBean2Impl",
            "ERR_HTTP2_INADEQUATE_TRANSPORT_SECURITY",
            "getElementsByTagNameNSForHTMLDocument",
            "MuiButtonBase-root-MuiIconButton-sizeSmall",
            "ctl00_ContentPlaceHolder1_GridView1_ctl02_btnEdit",
            "kaigishitsuyoyakukanrishisutemunosettei",
            "31415926535897932384626433832795028841",
            "abcdefghijklmnopqrstuvwxyz0123456789",
            &"x".repeat(255),
            &"a1B2c3".repeat(20),
        ] {
            assert!(!is_random(text), "{text}");
        }
    }
}
