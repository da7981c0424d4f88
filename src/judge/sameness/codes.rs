//! Do the codes at one place in a path name screens, like `/SCR001`, or records of one page, like `/orders/ORD1042`?

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::judge::table::{Rule, decide, rule};

/// Codes that begin with the same letters, and follow the same path.
#[derive(Default)]
pub struct Series<'e> {
    /// Nothing stands before them in the path.
    pub is_at_the_root: bool,
    /// For each code, the keys of the controls that its page was seen with.
    pub controls: BTreeMap<String, BTreeSet<&'e str>>,
}

/// Answers whether the codes name screens.
type Ask = fn(&Series) -> Option<bool>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, two_pages_have_the_same_controls),
    rule!(Seen, two_pages_share_no_control),
    rule!(Markup, nothing_says_whose_codes_they_are),
];

impl Series<'_> {
    pub fn names_screens(&self) -> bool {
        decide(RULES, |ask| ask(self)).is_some_and(|ruling| ruling.answer)
    }

    /// The controls of each page that a test opened, beside those of the next.
    fn neighbours(&self) -> impl Iterator<Item = (&BTreeSet<&str>, &BTreeSet<&str>)> {
        let opened = self.controls.values().filter(|keys| !keys.is_empty());
        opened.tuple_windows()
    }
}

fn two_pages_have_the_same_controls(series: &Series) -> Option<bool> {
    series
        .neighbours()
        .any(|(one, other)| one == other)
        .then_some(false)
}

fn two_pages_share_no_control(series: &Series) -> Option<bool> {
    series
        .neighbours()
        .any(|(one, other)| one.is_disjoint(other))
        .then_some(true)
}

fn nothing_says_whose_codes_they_are(series: &Series) -> Option<bool> {
    series.is_at_the_root.then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::check_table;

    #[test]
    fn each_series_is_judged_by_its_rule() {
        let series = |is_at_the_root, first: &'static str, second: &'static str| Series {
            is_at_the_root,
            controls: BTreeMap::from([
                ("A001".to_owned(), first.split_whitespace().collect()),
                ("A002".to_owned(), second.split_whitespace().collect()),
            ]),
        };
        let cases = [
            (
                "tickets at the root",
                series(true, "close", "close"),
                Some((false, "two_pages_have_the_same_controls")),
            ),
            (
                "screens of one module",
                series(false, "search", "save"),
                Some((true, "two_pages_share_no_control")),
            ),
            (
                "a screen that no test opened",
                series(true, "search", ""),
                Some((true, "nothing_says_whose_codes_they_are")),
            ),
            (
                "an open and a closed order",
                series(false, "print cancel", "print"),
                None,
            ),
        ];
        check_table(RULES, &cases, |ask, series| ask(series));
    }
}
