//! The tests that exist already, as the last analysis knows them.

use itertools::Itertools;

use super::entry::{Entry, ExistingTest};
use super::issue::Issue;
use super::markdown;
use super::phrase::{Terms, key, quotations};
use crate::lang::{Lang, tr};
use crate::text::markdown::code_span;

/// A shorter message, such as "Saved", could come from any feature.
const TELLING_MESSAGE: usize = 8;
/// How alike two titles must be, from 0 to 1.
const LIKE_TITLE: f64 = 0.6;
const MAX_CANDIDATES: usize = 3;

/// Only a tag shows that a test covers a scenario, since two forms may show the same message.
/// A test with a similar title, or one that checks a message that the scenario quotes, is a candidate.
pub fn find_covering(entries: &mut [Entry], tests: &[ExistingTest]) {
    let own_title = |test: &ExistingTest| {
        let words = test
            .title
            .rsplit(" › ")
            .next()
            .unwrap_or_default()
            .split(' ');
        Terms::in_text(&words.filter(|word| !word.starts_with('@')).join(" "))
    };
    // A test that was written for one scenario does not stand in for another.
    let is_free = |test: &&ExistingTest| !entries.iter().any(|entry| test.has_tag(&entry.tag));
    let free = tests
        .iter()
        .filter(is_free)
        .map(|test| {
            (
                test,
                own_title(test),
                test.expected.iter().map(|value| key(value)).join(" "),
            )
        })
        .collect_vec();
    for entry in entries {
        entry.covered_by = tests
            .iter()
            .filter(|test| test.has_tag(&entry.tag))
            .cloned()
            .collect();
        let title = Terms::in_text(&entry.scenario.title());
        let messages = quotations(&entry.scenario.then)
            .into_iter()
            .map(key)
            .filter(|message| message.len() >= TELLING_MESSAGE)
            .collect_vec();
        let scores = free.iter().filter(|_| entry.covered_by.is_empty()).map(
            |(test, their_title, expected)| {
                let checked = messages
                    .iter()
                    .filter(|message| expected.contains(*message))
                    .count();
                (checked as f64 + title.likeness(their_title), *test)
            },
        );
        let likely = scores
            .filter(|(score, _)| *score >= LIKE_TITLE)
            .sorted_by(|(a, _), (b, _)| b.total_cmp(a));
        entry.candidates = likely
            .map(|(_, test)| test.clone())
            .take(MAX_CANDIDATES)
            .collect();
    }
}

/// Marks the tests that a task in progress or done has taken on: it has a section with the tag and the same outcome.
pub fn find_assigned(entries: &mut [Entry], tasks: &[Issue]) {
    for task in tasks
        .iter()
        .filter(|task| task.is_test_task() && task.is_settled())
    {
        let lines = markdown::read(&task.body);
        for (heading, body) in markdown::sections(&lines) {
            let words: Vec<_> = heading.split([' ', '`']).collect();
            for entry in entries
                .iter_mut()
                .filter(|entry| words.contains(&entry.tag.as_str()))
            {
                let said: String = body.iter().map(|line| key(&line.text)).collect();
                if said.contains(&key(&entry.scenario.then)) {
                    entry.assigned_to = Some(task.id.clone());
                }
            }
        }
    }
}

/// Asks for a look at a candidate, before a second test is written.
pub fn describe_candidate(test: &str, pages: &[String], tag: &str, lang: Lang) -> String {
    let (test, pages, tag) = (
        code_span(test),
        pages.iter().map(code_span).join(", "),
        code_span(tag),
    );
    let opens = if pages.is_empty() {
        String::new()
    } else {
        tr!(lang, ", which opens {pages},", "（{pages} を開きます）")
    };
    tr!(
        lang,
        "The test {test}{opens} may cover this already. If it does, add the tag {tag} to it instead of writing another.",
        "既存のテスト {test}{opens}がすでに検証している可能性があります。その場合は新しく書かず、そのテストにタグ {tag} を付けてください。"
    )
}
