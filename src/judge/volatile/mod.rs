//! Is this text a date, an id, or made up by the test? Such a text will differ on the next run.
//!
//! This file judges running text. `names` judges one whole name, and `typed` a word that a test typed.

mod dates;
mod names;
mod spelling;
#[cfg(test)]
mod tests;
mod typed;

use std::ops::Range;
use std::rc::Rc;

use regex::Regex;

pub use self::dates::{read_date, without_calendar_words};
pub use self::names::{UNIQUE, has_a_made_up_name, is_id, is_one_off, looks_generated};
pub use self::spelling::{UUID, made_up_word, switches, unique_suffix};
pub use self::typed::TypedWord;
use super::table::{Rule, rule};
use crate::cache::memoized;
use crate::text::{MARK, pattern};

/// What a part of a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The mark that stands for a masked secret.
    Secret,
    /// A word with [`UNIQUE`] in it, which the test that is written from it works out as it runs.
    Placeholder,
    /// A UUID, a hash or a random string.
    Id,
    /// A day or a time of day.
    Date,
    /// How long ago something happened. Its unit changes as well as its number.
    Age,
    /// An amount of money, which stays the same however long it is.
    Amount,
    /// The word by which a test made a name unique.
    MadeUp,
    /// A length of time, which may be an age or a setting.
    Period,
    /// A number or a code, which the app may have given out.
    Serial,
    /// The name of a month or a day, which may be part of a date or the label of a choice.
    CalendarName,
}

/// A range of a text's bytes, and what it is.
type Part = (Range<usize>, Content);

/// Finds all the parts of one sort in a text.
type Find = fn(&str) -> Vec<Part>;

/// Where the parts that two rules find overlap, the earlier rule decides.
const RULES: &[Rule<Find>] = &[
    rule!(Markup, is_the_mark_of_a_secret),
    rule!(Markup, holds_a_placeholder),
    rule!(Markup, has_the_form_of_a_uuid),
    rule!(Words, is_a_date_in_numbers),
    rule!(Words, is_a_time_of_day),
    rule!(Words, is_a_number_beside_a_month),
    rule!(Words, says_how_long_ago),
    rule!(Words, has_a_currency_sign),
    rule!(Words, is_a_long_random_word),
    rule!(Words, makes_a_name_unique),
    rule!(Words, counts_units_of_time),
    rule!(Words, is_a_long_number_or_a_code),
    rule!(Words, names_a_month_or_a_day),
];

fn is_the_mark_of_a_secret(text: &str) -> Vec<Part> {
    matches_of(&MARK, text, Content::Secret)
}

fn holds_a_placeholder(text: &str) -> Vec<Part> {
    pattern!(WORD, &format!("[A-Za-z0-9]*{UNIQUE}[A-Za-z0-9]*"));
    matches_of(&WORD, text, Content::Placeholder)
}

fn has_the_form_of_a_uuid(text: &str) -> Vec<Part> {
    matches_of(&UUID, text, Content::Id)
}

/// `2027-05-01`, `1/5/27` or `2027年5月`.
fn is_a_date_in_numbers(text: &str) -> Vec<Part> {
    matches_of(&dates::IN_NUMBERS, text, Content::Date)
}

/// `9:30 pm` or `9時30分`.
fn is_a_time_of_day(text: &str) -> Vec<Part> {
    matches_of(&dates::TIME_OF_DAY, text, Content::Date)
}

/// `Sat, May 1st, 2027` or `5 Dec`. The capital tells the month from the verb in "5 may fail".
fn is_a_number_beside_a_month(text: &str) -> Vec<Part> {
    let mut parts = matches_of(&dates::WITH_A_MONTH, text, Content::Date);
    parts.retain(|(range, _)| text[range.clone()].contains(char::is_uppercase));
    parts
}

/// `3 days ago`, `just now` or `5分前`.
fn says_how_long_ago(text: &str) -> Vec<Part> {
    matches_of(&dates::TIME_AGO, text, Content::Age)
}

/// `$1490.00` or `12800円`, which the later rules would take for a serial number.
fn has_a_currency_sign(text: &str) -> Vec<Part> {
    pattern!(
        AMOUNT,
        &dates::with_usual_digits(r"[$€£¥￥]\s?[\d,.]*\d|[\d,.]*\d\s?[円€]")
    );
    matches_of(&AMOUNT, text, Content::Amount)
}

/// `k3j9x0qzpl`, but not a word with a number, such as `INV20417`.
fn is_a_long_random_word(text: &str) -> Vec<Part> {
    let words = spelling::long_random_words(text);
    words.map(|range| (range, Content::Id)).collect()
}

/// The end of `notes-3f9a1c` or of `user1798517699`.
fn makes_a_name_unique(text: &str) -> Vec<Part> {
    let suffixes = spelling::unique_suffixes(text);
    suffixes.map(|range| (range, Content::MadeUp)).collect()
}

/// `3 days`.
fn counts_units_of_time(text: &str) -> Vec<Part> {
    matches_of(&dates::PERIOD, text, Content::Period)
}

/// `#12`, `2041`, or a word in which digits and letters take turns.
fn is_a_long_number_or_a_code(text: &str) -> Vec<Part> {
    pattern!(
        SERIAL,
        r"(?-u:\b[A-Za-z0-9]*[0-9][A-Za-z]+[0-9]+[A-Za-z0-9]{4,}\b)|#[0-9]+|[0-9０-９]{4,}"
    );
    matches_of(&SERIAL, text, Content::Serial)
}

/// `December`, `Monday` or `yesterday`, but not the verb "may".
fn names_a_month_or_a_day(text: &str) -> Vec<Part> {
    let mut parts = matches_of(&dates::CALENDAR_NAME, text, Content::CalendarName);
    parts.retain(|(range, _)| !dates::is_a_month_in_small_letters(&text[range.clone()]));
    parts
}

fn matches_of(regex: &Regex, text: &str, content: Content) -> Vec<Part> {
    let matches = regex.find_iter(text);
    matches.map(|found| (found.range(), content)).collect()
}

/// The parts that the rules find, in the order of the text. None overlaps another.
fn find_parts(text: &str) -> Vec<Part> {
    let found = Vec::from_iter(RULES.iter().flat_map(|rule| (rule.ask)(text)));
    if found.len() < 2 {
        return found;
    }
    // For each byte, the first of the parts that it lies in.
    let mut owners = vec![None; text.len()];
    for (number, (range, _)) in found.iter().enumerate().rev() {
        owners[range.clone()].fill(Some(number));
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(PartialEq::eq) {
        if let Some(number) = run[0] {
            parts.push((start..start + run.len(), found[number].1));
        }
        start += run.len();
    }
    parts
}

fn parts(text: &str) -> Rc<[Part]> {
    memoized!(Rc<[Part]>, text, || find_parts(text).into())
}

/// Whether some part of the text is of this sort.
pub fn holds(text: &str, wanted: Content) -> bool {
    parts(text).iter().any(|(_, content)| *content == wanted)
}

// A number with its separators, or the word that a test works out as it runs.
pattern!(pub NUMBER, r"unique0[0-9]*|[0-9]([0-9.,]*[0-9])?");

/// Whether the text has a number that is the app's, and that other data might change.
pub fn has_a_number(text: &str) -> bool {
    let mut numbers = NUMBER.find_iter(text);
    numbers.any(|found| !found.as_str().starts_with(UNIQUE))
}

pub fn is_an_amount(text: &str) -> bool {
    holds(text, Content::Amount)
}

/// The pieces that are left when some sorts of parts are cut out. There is one more piece than there are cuts.
fn split(text: &str, is_cut: impl Fn(Content) -> bool) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (range, _) in parts(text).iter().filter(|(_, content)| is_cut(*content)) {
        let goes_on_from_the_last = start > 0 && range.start == start;
        if !goes_on_from_the_last {
            pieces.push(&text[start..range.start]);
        }
        start = range.end;
    }
    pieces.push(&text[start..]);
    pieces
}

/// What an assertion or the key of a verdict may rest on: the pieces between all that might differ on the next run.
pub fn lasting_parts(text: &str) -> Vec<&str> {
    split(text, |content| {
        !matches!(content, Content::Amount | Content::Placeholder)
    })
}

pub fn is_lasting(text: &str) -> bool {
    lasting_parts(text).len() == 1
}

/// What a locator may quote: the pieces between dates and times. "Monday" stays, since it may be all that a box is called.
pub fn undated_parts(text: &str) -> Vec<&str> {
    split(text, |content| {
        matches!(content, Content::Date | Content::Age | Content::Period)
    })
}

/// The label of a control with a zero for each age and id, since more than their digits changes.
pub fn with_ages_and_ids_as_numbers(label: &str) -> String {
    split(label, |content| {
        matches!(content, Content::Age | Content::Id)
    })
    .join("0")
}
