//! Judges a word that a test typed and that looks random: did the test make it up, or does the app expect it?
//! A route that replaced a coupon's code or an order's number would fail, so it must be clearly made up.

use crate::judge::table::{Rule, decide, rule};

/// A word that [`super::made_up_word`] found, and what its test was seen to do with it.
pub struct TypedWord<'t> {
    pub word: &'t str,
    /// All that was typed.
    pub value: &'t str,
    /// When the test began, in milliseconds since 1970.
    pub started_at: Option<i64>,
    /// The name of a control had the word before the test typed it.
    pub was_shown: bool,
    /// A write followed, and the value is not the account that the test signed in with.
    pub was_sent: bool,
}

/// Answers whether the test made the word up.
type Ask = fn(&TypedWord) -> Option<bool>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, is_the_time_of_the_run),
    rule!(Seen, the_app_showed_it_first),
    rule!(Seen, was_stored_as_part_of_a_name),
];

impl TypedWord<'_> {
    pub fn is_made_up(&self) -> bool {
        decide(RULES, |ask| ask(self)).is_some_and(|ruling| ruling.answer)
    }
}

/// The first five digits of a timestamp stay the same for about a day.
fn is_the_time_of_the_run(typed: &TypedWord) -> Option<bool> {
    let start = typed.started_at?.to_string();
    (typed.word.len() >= 10 && typed.word.get(..5) == start.get(..5)).then_some(true)
}

fn the_app_showed_it_first(typed: &TypedWord) -> Option<bool> {
    typed.was_shown.then_some(false)
}

/// A value that has only capitals and digits is a code, and no name.
fn was_stored_as_part_of_a_name(typed: &TypedWord) -> Option<bool> {
    let is_a_name = typed
        .value
        .contains(|letter: char| letter.is_alphabetic() && !letter.is_uppercase());
    (typed.was_sent && is_a_name).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::check_table;
    use crate::judge::volatile::made_up_word;

    #[test]
    fn each_typed_word_is_judged_by_its_rule() {
        let typed = |value, was_shown, was_sent| TypedWord {
            word: made_up_word(value).unwrap(),
            value,
            started_at: Some(1_798_517_000_000),
            was_shown,
            was_sent,
        };
        let cases = [
            (
                "a timestamp",
                typed("会議 1798517699", false, false),
                Some((true, "is_the_time_of_the_run")),
            ),
            (
                "an order's number",
                typed("Order 482913", true, true),
                Some((false, "the_app_showed_it_first")),
            ),
            (
                "a new record",
                typed("notes-3f9a1c", false, true),
                Some((true, "was_stored_as_part_of_a_name")),
            ),
            ("a search", typed("notes-3f9a1c", false, false), None),
            ("a coupon", typed("SAVE-482913", false, true), None),
        ];
        check_table(RULES, &cases, |ask, typed| ask(typed));
    }
}
