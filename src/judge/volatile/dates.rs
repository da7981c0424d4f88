//! How dates and times are written. Their words are in `data/words`.

use jiff::civil::Date;

use crate::text::pattern;
use crate::words::{self, Concept};

/// `2027-05-01` or `2027年5月1日`. The groups are its numbers, and the sign after each.
const YEAR_FIRST: &str = r"(\d{4})(\s?[-/.年]\s?)(\d\d?)(\s?[-/.月]\s?)(\d\d?)(日?)";
/// `5/1/2027` or `1.5.2027`. The groups are its numbers, and the first sign.
const YEAR_LAST: &str = r"(\d\d?)([/.])(\d\d?)[/.](\d{4})";
/// A date that lacks its century, its year or its day. `1.2.30` is more likely a version.
const SHORTENED: &str = r"\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d\d?月\d\d?日|\d{4}年\s?\d\d?月";

/// A regular expression for a word of any of the concepts, in any letter case.
/// An English word may stand in the middle of a Japanese sentence, so any letter outside ASCII ends it.
fn any_word(concepts: &[&Concept]) -> String {
    let words = Vec::from_iter(concepts.iter().map(|concept| concept.bounded()));
    with_usual_digits(&format!(
        "(?i){}",
        words.join("|").replace(r"\b", r"(?-u:\b)")
    ))
}

/// `\d` knows the digits of every script, and compiling that takes longer than judging all of a suite's texts.
pub(super) fn with_usual_digits(source: &str) -> String {
    source.replace(r"\d", "[0-9０-９]")
}

pattern!(pub(super) IN_NUMBERS, &{
    with_usual_digits(&format!(r"{YEAR_FIRST}(T[\d:.]+Z?)?|{YEAR_LAST}|{SHORTENED}"))
});
pattern!(pub(super) TIME_OF_DAY, &{
    let (time, half) = (words::TIME_OF_DAY.any(), words::HALF_OF_DAY.english());
    with_usual_digits(&format!(r"{time}(\s?(?i-u:{half}\b)\.?)?"))
});
pattern!(pub(super) WITH_A_MONTH, &{
    let either = |long: &Concept, short: &Concept| format!(r"(?i-u:\b({}|{})\b)", long.english(), short.english());
    let weekday = either(&words::WEEKDAY, &words::SHORT_WEEKDAY);
    let month = either(&words::MONTH, &words::SHORT_MONTH);
    let day = format!(r"(?-u:\b\d?({}|\d)\b)", words::NUMBER_WITH_ENDING.english());
    let year = r"(?-u:\d{4}\b)";
    format!(r"({weekday},?\s)?(({day}\s)?{month}[.,]?\s({year}|{day}(,?\s{year})?)|{day}\s{month})")
});
pattern!(pub(super) TIME_AGO, &any_word(&[&words::TIME_AGO]));
pattern!(pub(super) PERIOD, &any_word(&[&words::PERIOD]));
pattern!(
    pub(super) CALENDAR_NAME,
    &any_word(&[&words::MONTH, &words::WEEKDAY, &words::PAST_DAY])
);

/// Such a word is a verb, as "may" and "march" are.
pub(super) fn is_a_month_in_small_letters(word: &str) -> bool {
    words::MONTH.list().any(|month| month == word)
}

/// A label in lower case that has a number, without the words that would make that number a date.
pub fn without_calendar_words(label: &str) -> String {
    pattern!(CALENDAR_WORD, &{
        let concepts = [
            &words::MONTH,
            &words::SHORT_MONTH,
            &words::WEEKDAY,
            &words::SHORT_WEEKDAY,
            &words::HALF_OF_DAY,
            &words::NOTE_ON_A_DAY,
        ];
        with_usual_digits(&concepts.map(Concept::bounded).join("|"))
    });
    CALENDAR_WORD.replace_all(label, " ").into_owned()
}

/// The first whole date that a text has in numbers, and its format, such as `YYYY/MM/DD`.
pub fn read_date(text: &str) -> Option<(Date, String)> {
    pattern!(BEGINS_WITH_THE_YEAR, &with_usual_digits(YEAR_FIRST));
    pattern!(ENDS_IN_THE_YEAR, &with_usual_digits(YEAR_LAST));
    let date = |year: &str, month: &str, day: &str| {
        Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let letters = |one: &str, other: &str| {
        if one.len() == 1 || other.len() == 1 {
            ("M", "D")
        } else {
            ("MM", "DD")
        }
    };
    if let Some(found) = BEGINS_WITH_THE_YEAR.captures(text) {
        let (_, [year, first, month, second, day, end]) = found.extract();
        let (m, d) = letters(month, day);
        let format = format!("YYYY{first}{m}{second}{d}{end}");
        return Some((date(year, month, day)?, format));
    }
    let (_, [one, sign, other, year]) = ENDS_IN_THE_YEAR.captures(text)?.extract();
    let (m, d) = letters(one, other);
    if sign == "/"
        && let Some(month_first) = date(year, one, other)
    {
        return Some((month_first, format!("{m}/{d}/YYYY")));
    }
    Some((date(year, other, one)?, format!("{d}{sign}{m}{sign}YYYY")))
}
