//! What went wrong on each page while the tests ran, and which pages matter most.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::gathered::PageTally;
use super::places::Places;
use super::recordings::TestRecording;
use crate::config::{Config, ConsoleLevel};
use crate::evidence::run::Status;
use crate::risk::Signs;
use crate::urls;

/// A page is central from so many tests on, if they are a quarter of all.
const FEWEST_TESTS: usize = 3;

/// The pages that many tests open, and those that lie just below one, such as its form for editing.
pub fn central_pages(pages: &BTreeMap<Rc<str>, PageTally>) -> Vec<Rc<str>> {
    let tests = pages.values().flat_map(|page| &page.credits.tests);
    let needed = tests.unique().count().div_ceil(4).max(FEWEST_TESTS);
    let is_busy = |pattern: &str| {
        pages
            .get(pattern)
            .is_some_and(|page| page.credits.tests.len() >= needed)
    };
    let central = pages
        .keys()
        .filter(|pattern| is_busy(pattern) || urls::paths_above(pattern).take(1).any(is_busy));
    central.cloned().collect()
}

pub fn find<'e>(
    config: &Config,
    places: &Places,
    recordings: impl Iterator<Item = &'e TestRecording<'e>>,
) -> BTreeMap<Rc<str>, Signs> {
    let mut signs: BTreeMap<Rc<str>, Signs> = BTreeMap::new();
    let mut note = |url: &str, sign: fn(&mut Signs)| {
        places
            .of(url)
            .map(|place| sign(signs.entry(place.pattern).or_default()))
    };
    for &TestRecording {
        execution,
        recording,
        ..
    } in recordings
    {
        let errors = recording.console.iter().filter(|message| {
            message.level <= ConsoleLevel::Error
                && config.console.keeps(message.level, &message.text)
        });
        for message in errors.filter(|message| !message.is_about_a_response()) {
            note(&message.page_url, |signs| signs.script_errors = true);
        }
        for response in recording.responses.iter().filter(|response| {
            response.status >= 500
                && (places.of(&response.url).is_some()
                    || urls::is_same_site(&response.url, &response.page_url))
        }) {
            let is_own_page = response.is_page && response.method == "GET";
            let url = if is_own_page {
                &response.url
            } else {
                &response.page_url
            };
            note(url, |signs| signs.server_errors = true);
        }
        let last_page = recording.views.iter().rfind(|view| view.host_url.is_none());
        let is_unsteady = matches!(execution.test.status, Status::Failed | Status::Flaky)
            && recording.error.is_some();
        if let Some(view) = last_page.filter(|_| is_unsteady) {
            note(&view.url, |signs| signs.unsteady_tests = true);
        }
    }
    signs
}
