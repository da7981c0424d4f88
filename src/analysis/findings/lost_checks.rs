//! A passing test whose assertions are fewer or looser than they were.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::analysis::context::Context;
use crate::analysis::output::{Assertion, Coverage, Finding, FindingKind};
use crate::lang::{Lang, Text, tr};

const NAMED: usize = 3;

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let judged = coverage.traced_passing_tests();
    let weakened = judged.filter_map(|test| {
        let loss = context
            .history
            .past_of(test)
            .iter()
            .find_map(|former| loss(&former.record.checks, &test.checks))?;
        Some(
            Finding::new(FindingKind::LostChecks, loss)
                .in_test(&test.id)
                .weakening(),
        )
    });
    weakened.collect()
}

fn loss(before: &[Assertion], now: &[Assertion]) -> Option<Text> {
    // A retry or a loop over the day's data repeats a line any number of times.
    let distinct = |checks: &[Assertion]| -> Vec<Assertion> {
        let mut lines = BTreeSet::new();
        checks
            .iter()
            .filter(|check| check.line.is_none() || lines.insert((check.line, &check.matcher)))
            .cloned()
            .collect()
    };
    let (mut before, mut now) = (distinct(before), distinct(now));
    let (had, has) = (before.len(), now.len());
    if has < had {
        // Its line moves with any edit above it.
        let is_kept = |old: &Assertion| {
            now.iter().any(|new| {
                (&new.matcher, &new.target) == (&old.matcher, &old.target)
                    && new.expected == old.expected
            })
        };
        let gone = before
            .iter()
            .filter(|old| !is_kept(old))
            .take(NAMED)
            .collect_vec();
        let (gone_en, gone_ja) = (list_of_lost(&gone, Lang::En), list_of_lost(&gone, Lang::Ja));
        return Some(tr!(
            both,
            "the number of the test's assertions fell from {had} to {has}{gone_en}",
            "テストの検証が {had} 件から {has} 件に減りました{gone_ja}"
        ));
    }
    // Each old check needs a new one that is at least as strict. Its locator may have been repaired.
    before.sort_by_key(|check| std::cmp::Reverse(strictness(check)));
    let unmatched: Vec<_> = before
        .into_iter()
        .filter(|old| {
            now.iter()
                .position(|new| new == old)
                .map(|same| now.remove(same))
                .is_none()
        })
        .collect();
    for old in unmatched {
        let is_cut_short = |new: &Assertion| {
            new.target == old.target
                && strictness(new) < EXACT
                && old
                    .expected
                    .as_ref()
                    .zip(new.expected.as_ref())
                    .is_some_and(|(old, new)| old != new && old.contains(new.as_str()))
        };
        let stand_ins = now
            .iter()
            .enumerate()
            .filter(|(_, new)| strictness(new) >= strictness(&old) && !is_cut_short(new));
        let Some((at, _)) = stand_ins.min_by_key(|(_, new)| strictness(new)) else {
            let old = old.describe();
            return Some(tr!(
                both,
                "the assertion {old} has been replaced by a looser one",
                "検証 {old} が、より緩いものに置き換えられています"
            ));
        };
        now.remove(at);
    }
    None
}

/// The end of a sentence. It is empty if only repeats of a check have gone.
fn list_of_lost(gone: &[&Assertion], lang: Lang) -> String {
    let describe = |check: &&Assertion| {
        let place = check
            .line
            .map(|line| tr!(lang, " (was on line {line})", "（元は {line} 行目）"));
        check.describe() + &place.unwrap_or_default()
    };
    match gone.iter().map(describe).join("; ") {
        all if all.is_empty() => all,
        all => tr!(lang, ". Gone: {all}", "。削除: {all}"),
    }
}

const EXACT: u8 = 3;

fn strictness(check: &Assertion) -> u8 {
    let expected = check.expected.as_deref().unwrap_or_default();
    let is_pattern = expected.len() > 1 && expected.starts_with('/') && expected.ends_with('/');
    let says_something = expected
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .nth(usize::from(is_pattern))
        .is_some();
    let matcher = check
        .matcher
        .trim_start_matches("soft.")
        .trim_start_matches("poll.");
    match matcher {
        "toBeAttached" | "toBeTruthy" | "toBeDefined" | "not.toBeEmpty" | "not.toBeNull" => 0,
        "toHaveText" | "toContainText" | "toHaveValue" | "toHaveURL" | "toHaveTitle"
            if is_pattern =>
        {
            if says_something {
                2
            } else {
                0
            }
        }
        "toContainText" | "toContain" => {
            if says_something {
                2
            } else {
                0
            }
        }
        "toHaveText" | "toHaveValue" | "toHaveURL" | "toHaveTitle" | "toHaveCount" | "toBe"
        | "toEqual" | "toStrictEqual" => EXACT,
        _ if matcher.starts_with("toHave")
            || matcher.starts_with("toMatch")
            || matcher == "toBeChecked" =>
        {
            2
        }
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::{Assertion, loss};

    fn check(target: &str, matcher: &str, expected: &str) -> Assertion {
        Assertion {
            matcher: matcher.into(),
            target: Some(target.into()),
            expected: Some(expected.into()),
            line: None,
        }
    }

    #[test]
    fn a_looser_check_is_a_loss_and_a_repaired_one_is_not() {
        let before = [
            check("total", "toHaveText", "$54.00"),
            check("note", "toContainText", "Order placed"),
        ];
        let with = |at: usize, new: Assertion| {
            let mut now = before.clone();
            now[at] = new;
            loss(&before, &now).is_some()
        };
        assert!(with(0, check("total", "toBeVisible", "")));
        assert!(with(0, check("total", "toHaveText", "/.*/")));
        assert!(with(0, check("total", "not.toHaveText", "x")));
        assert!(with(1, check("note", "toContainText", "Order")));
        assert!(!with(0, check("sum", "toHaveText", "$54.00")));
        assert!(!with(1, check("note", "toHaveText", "Order placed.")));
        assert!(loss(&before, &before[..1]).is_some());
    }
}
