//! The tests that exist already, as the last analysis knows them.

use itertools::Itertools;

use super::entry::{Entry, ExistingTest};
use super::issue::Issue;
use super::markdown;
use super::phrase::{Terms, key, quotations};

/// A shorter message, such as "Saved", could come from any feature.
const TELLING_MESSAGE: usize = 12;

/// A test covers a scenario if it has its tag; or else its title; or else checks all that the scenario alone quotes.
pub fn find_covering(entries: &mut [Entry], tests: &[ExistingTest]) {
    let own_title = |test: &ExistingTest| {
        let words = test
            .title
            .rsplit(" › ")
            .next()
            .unwrap_or_default()
            .split(' ');
        Terms::of(&words.filter(|word| !word.starts_with('@')).join(" "))
    };
    // A test that was written for one scenario does not stand in for another.
    let is_free = |test: &&ExistingTest| !entries.iter().any(|entry| test.has_tag(&entry.tag));
    let free: Vec<_> = tests
        .iter()
        .filter(is_free)
        .map(|test| {
            (
                test,
                own_title(test),
                test.expected
                    .iter()
                    .map(|value| key(value))
                    .collect::<Vec<_>>(),
            )
        })
        .collect();
    let quoted: Vec<Vec<_>> = entries
        .iter()
        .map(|entry| {
            quotations(&entry.scenario.then)
                .into_iter()
                .map(key)
                .collect()
        })
        .collect();
    for (entry, own) in entries.iter_mut().zip(&quoted) {
        let is_telling = |message: &String| {
            message.len() >= TELLING_MESSAGE
                && quoted
                    .iter()
                    .filter(|other| other.contains(message))
                    .count()
                    == 1
        };
        let title = Terms::of(&entry.scenario.title());
        let has_telling_message = own.iter().any(is_telling);
        entry.covered_by = tests
            .iter()
            .filter(|test| test.has_tag(&entry.tag))
            .cloned()
            .collect();
        if entry.covered_by.is_empty() {
            let covers = |(_, their_title, expected): &&(_, Terms, Vec<String>)| {
                (title.len() > 1 && title.repeats(their_title))
                    || (has_telling_message && own.iter().all(|message| expected.contains(message)))
            };
            entry.covered_by = free
                .iter()
                .filter(covers)
                .map(|(test, ..)| (*test).clone())
                .collect();
        }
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
