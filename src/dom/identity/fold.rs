//! Reduces a label or an id to the part that stays the same from one load, row or day to the next.

use crate::cache::memoized;
use crate::judge::volatile::{unique_suffix, with_ages_and_ids_as_numbers, without_calendar_words};
use crate::text::{pattern, words};
use crate::words::NUMBER_WITH_ENDING;

/// What is left of a label that is only a number or a date.
pub const NUMBER: &str = "#";

/// Drops counts, amounts, dates, quoted text, punctuation and letter case.
pub fn fold_label(label: &str) -> String {
    memoized!(String, label, || {
        pattern!(
            QUOTED,
            r#""[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|[\w.+-]+@[\w-]+\.[\w.]+"#
        );
        pattern!(
            AMOUNT,
            &format!(r"(\d[\d,.:]*)?{}|\d[\d,.:]*", NUMBER_WITH_ENDING.any())
        );
        pattern!(PLURAL, r"(\d \pL+?)s\b");
        let mut text = match unique_suffix(label) {
            Some(suffix) => label.replace(suffix, " "),
            None => label.to_owned(),
        };
        let unquoted = QUOTED.replace_all(&text, " ");
        if unquoted.chars().any(char::is_alphabetic) {
            text = unquoted.into_owned();
        }
        text = with_ages_and_ids_as_numbers(&text).to_lowercase();
        let has_number = text.chars().any(char::is_numeric);
        if has_number {
            let undated = without_calendar_words(&text);
            let singular = PLURAL.replace_all(&undated, "$1");
            text = AMOUNT.replace_all(&singular, " ").into_owned();
        }
        match words(&text) {
            folded if !folded.is_empty() => folded,
            _ if has_number => NUMBER.to_owned(),
            // A symbol such as "+" or "×" is all the label has.
            _ => text.trim().to_owned(),
        }
    })
}

/// An id as words, without its numbers: `row-12-qty` and `row-13-qty` are one.
pub fn fold_token(token: &str) -> String {
    memoized!(String, token, || {
        let token = token.replace(unique_suffix(token).unwrap_or(" "), " ");
        words(&token.replace(|letter: char| letter.is_ascii_digit(), " "))
    })
}

/// Takes the data of a row or card out of a label: "Delete Blue Mug" becomes "Delete".
/// `data` is longest first. A label that is nothing but data is left whole.
pub fn without_data(label: &str, data: &[String]) -> String {
    let mut rest = label.to_owned();
    for datum in data.iter().filter(|datum| datum.len() <= label.len()) {
        let Some(start) = find_whole(&rest, datum) else {
            continue;
        };
        let shorter = format!("{} {}", &rest[..start], &rest[start + datum.len()..]);
        if shorter.chars().any(char::is_alphabetic) {
            rest = shorter;
        }
    }
    rest
}

/// Finds `part` where it does not cut through a word. Japanese has no word breaks to respect.
fn find_whole(text: &str, part: &str) -> Option<usize> {
    let breaks =
        |letter: Option<char>| !letter.is_some_and(|letter| letter.is_ascii_alphanumeric());
    let mut starts = text.match_indices(part).map(|(start, _)| start);
    starts.find(|&start| {
        breaks(text[..start].chars().next_back())
            && breaks(text[start + part.len()..].chars().next())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_amounts_do_not_change_a_label() {
        for (a, b) in [
            ("Cart (0)", "Cart (12)"),
            ("Cart", "Cart 3"),
            ("1 item left", "2 items left"),
            ("Pay $1,200.50", "Pay $3"),
            ("カート（0件）", "カート（１２件）"),
            ("Delete \"Tea\"", "Delete \"Coffee\""),
            ("「緑茶」を削除", "「珈琲」を削除"),
        ] {
            assert_eq!(fold_label(a), fold_label(b));
        }
    }

    #[test]
    fn any_date_folds_to_a_number() {
        for date in [
            "17",
            "Monday, December 1st, 2026",
            "Today, 3 May 2027, selected",
            "2026年12月1日(火)",
        ] {
            assert_eq!(fold_label(date), NUMBER, "{date}");
        }
    }

    #[test]
    fn different_labels_stay_different() {
        for (a, b) in [
            ("+", "−"),
            ("Mon", "Tue"),
            ("Save", "Save all"),
            ("\"Yes\"", "\"No\""),
        ] {
            assert_ne!(fold_label(a), fold_label(b));
        }
    }

    #[test]
    fn data_is_taken_out_only_as_whole_words() {
        let data = ["Tea".to_owned()];
        assert_eq!(without_data("Remove Tea", &data).trim(), "Remove");
        assert_eq!(without_data("Remove Team", &data), "Remove Team");
        assert_eq!(without_data("Tea", &data), "Tea");
    }
}
