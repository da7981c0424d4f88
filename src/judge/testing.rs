//! Runs the table of tests that stands beside each table of rules.

use super::table::{Rule, decide};

/// One row of a table's tests: a name, what the judge is given, and the answer with the name of its rule.
pub type Case<Question, Answer> = (&'static str, Question, Option<(Answer, &'static str)>);

/// Checks that the rules stand in the order of their ranks, that each case gets its answer from its
/// rule, and that without any one of the rules some case would get another answer.
pub fn check_table<Ask, Question, Answer: PartialEq + std::fmt::Debug>(
    rules: &[Rule<Ask>],
    cases: &[Case<Question, Answer>],
    ask: impl Fn(&Ask, &Question) -> Option<Answer>,
) {
    let mut wrong = Vec::new();
    if !rules.is_sorted_by_key(|rule| rule.rank) {
        wrong.push("the rules are not in the order of their ranks".to_owned());
    }
    for (name, question, expected) in cases {
        let ruling = decide(rules, |rule| ask(rule, question));
        let given = ruling.map(|ruling| (ruling.answer, ruling.rule));
        if given != *expected {
            wrong.push(format!("{name}: expected {expected:?}, got {given:?}"));
        }
    }
    for removed in rules {
        let is_missed = cases.iter().any(|(_, question, expected)| {
            let others = rules.iter().filter(|rule| rule.name != removed.name);
            let ruling = decide(others, |rule| ask(rule, question));
            ruling.map(|ruling| ruling.answer).as_ref() != expected.as_ref().map(|pair| &pair.0)
        });
        if !is_missed {
            wrong.push(format!("no case needs the rule {}", removed.name));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::table::rule;

    type Ask = fn(u8) -> Option<&'static str>;
    const RULES: &[Rule<Ask>] = &[rule!(Seen, is_zero), rule!(Words, is_even)];

    fn is_zero(number: u8) -> Option<&'static str> {
        (number == 0).then_some("zero")
    }

    fn is_even(number: u8) -> Option<&'static str> {
        (number & 1 == 0).then_some("even")
    }

    #[test]
    fn the_first_rule_that_answers_decides() {
        let cases = [
            ("both apply", 0, Some(("zero", "is_zero"))),
            ("one applies", 2, Some(("even", "is_even"))),
            ("none applies", 3, None),
        ];
        check_table(RULES, &cases, |ask, &number| ask(number));
    }

    #[test]
    #[should_panic(expected = "no case needs the rule is_even")]
    fn a_rule_that_no_case_needs_fails_the_check() {
        let cases = [("both apply", 0, Some(("zero", "is_zero")))];
        check_table(RULES, &cases, |ask, &number| ask(number));
    }
}
