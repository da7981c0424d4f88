//! Console messages and uncaught exceptions, by page and test.

use std::collections::BTreeMap;

use super::output::ConsoleEntry;
use crate::board::Board;
use crate::config::ConsoleConfig;
use crate::suite::Suite;

/// The gravest first, so that the limit drops chatter.
pub fn gather(board: &Board, suite: &Suite, config: &ConsoleConfig) -> Vec<ConsoleEntry> {
    let mut entries = BTreeMap::new();
    for recorded in board.recordings_and_walks(suite) {
        let test = &suite.tests[recorded.test].id;
        for message in recorded
            .recording
            .console
            .iter()
            .filter(|message| config.keeps(message.level, &message.text))
        {
            let Some(place) = board.places.of(&message.page_url) else {
                continue;
            };
            let key = (
                message.level,
                place.pattern.clone(),
                &message.text,
                (!config.remove_duplicates).then_some(test),
            );
            let entry = entries.entry(key).or_insert_with(|| ConsoleEntry {
                level: message.level,
                page: place.pattern.to_string(),
                text: message.text.clone(),
                count: 0,
                tests: Vec::new(),
                is_about_a_response: message.is_about_a_response(),
            });
            entry.count = entry.count.saturating_add(message.count);
            if entry.tests.last() != Some(test) && recorded.recording.walk.is_none() {
                entry.tests.push(test.clone());
            }
        }
    }
    entries.into_values().collect()
}
