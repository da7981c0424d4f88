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
/// A record with so many pages of its own is one that the app is about.
const PAGES_OF_A_MAIN_RECORD: usize = 4;
/// Fewer pages than this are too few to tell what is usual in the app.
const FEWEST_PAGES: usize = 8;

/// The pages that many tests open or that show a main record, and those just below one, such as its form for editing.
pub fn central_pages(pages: &BTreeMap<Rc<str>, PageTally>) -> Vec<Rc<str>> {
    let tests = pages.values().flat_map(|page| &page.credits.tests);
    let needed = tests.unique().count().div_ceil(4).max(FEWEST_TESTS);
    let is_busy = |pattern: &str| {
        pages
            .get(pattern)
            .is_some_and(|page| page.credits.tests.len() >= needed)
    };
    let above = pages.keys().flat_map(|pattern| urls::paths_above(pattern));
    let below = above.counts();
    // A record that has most of the app below it is a tenant, such as a project or an event.
    let is_a_main_record = |pattern: &str| {
        let number = below.get(pattern).copied().unwrap_or_default();
        urls::names_a_record(pattern) && (PAGES_OF_A_MAIN_RECORD..pages.len() / 4).contains(&number)
    };
    let is_a_hub = |pattern: &str| is_busy(pattern) || is_a_main_record(pattern);
    let central = pages
        .keys()
        .filter(|pattern| is_a_hub(pattern) || urls::paths_above(pattern).take(1).any(is_a_hub));
    central.cloned().collect()
}

/// Errors that most of the tests' pages log say nothing about any one of them.
pub fn drop_errors_of_the_whole_app(
    signs: &mut BTreeMap<Rc<str>, Signs>,
    pages: &BTreeMap<Rc<str>, PageTally>,
) {
    let opened = pages.values().filter(|page| !page.credits.tests.is_empty());
    let with_errors = signs.values().filter(|own| own.script_errors).count();
    if with_errors >= FEWEST_PAGES && with_errors * 2 > opened.count() {
        signs.values_mut().for_each(|own| own.script_errors = false);
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_with_many_pages_is_central_unless_it_is_the_tenant() {
        let of_a_flag = ["", "/edit", "/logs", "/metrics", "/copy"];
        let of_a_flag = of_a_flag.map(|end| format!("/:slug/flags/:id{end}"));
        let others = (0..20).map(|number| format!("/:slug/page{number}"));
        let all = others.chain(of_a_flag.clone()).chain(["/:slug".to_owned()]);
        let pages = all.map(|pattern| (pattern.into(), PageTally::default()));
        let central = central_pages(&pages.collect());
        assert!(
            central
                .iter()
                .map(|own| &**own)
                .eq(of_a_flag.iter().sorted())
        );
    }
}
