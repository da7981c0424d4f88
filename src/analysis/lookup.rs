//! Finds what someone means by a few words, a page, an id or a spec file.

use itertools::Itertools;

use super::output::{Coverage, TestRecord};
use crate::board::features::Feature;
use crate::board::square::Square;
use crate::evidence::paths;
use crate::text::words;
use crate::urls;

pub enum Found<'c> {
    Tests(Vec<&'c TestRecord>),
    /// The best match comes first. None matched if it is empty.
    Features(Vec<Feature<'c>>),
    /// One page, control or readout, named by its id.
    Square(Square<'c>),
}

/// Whether an address is one of a page's. A pattern stands for itself too.
fn is_of_page(address: &str, pattern: &str) -> bool {
    let parts = |path| {
        Vec::from_iter(
            urls::without_query(path)
                .split('/')
                .filter(|part| !part.is_empty()),
        )
    };
    let (own, wanted) = (parts(address), parts(pattern));
    own.len() == wanted.len()
        && own
            .iter()
            .zip(wanted)
            .all(|(own, wanted)| *own == wanted || wanted.starts_with([':', '*']))
}

impl Coverage {
    pub fn look_up(&self, query: &str) -> Found<'_> {
        if let Some(square) = self.squares().find(|square| **square.id() == *query) {
            return Found::Square(square);
        }
        let mut features = self.board().features();
        if let Some(at) = features.iter().position(|own| own.id == query) {
            return Found::Features(vec![features.swap_remove(at)]);
        }
        let is_a_path = query.contains(['/', '\\', '.']);
        let tests = self.test_records.iter();
        let tests = tests
            .filter(|test| is_a_path && paths::names(query, &test.file))
            .collect_vec();
        let address = url::Url::parse(query).ok().filter(url::Url::has_host);
        let address = address.as_ref().map_or(query, url::Url::path);
        let pages = self
            .pages
            .iter()
            .filter(|page| address.starts_with('/') && is_of_page(address, &page.pattern));
        // `/orders/new` is also of the pattern `/orders/:id`.
        if let Some(page) = pages.min_by_key(|page| page.pattern.matches([':', '*']).count()) {
            let is_on_it = |part: &Square| {
                part.pages().contains(&page.pattern)
                    && part.as_control().is_none_or(|own| !own.shared)
            };
            features.retain(|feature| feature.parts.iter().any(is_on_it));
            return Found::Features(features);
        }
        if !tests.is_empty() {
            return Found::Tests(tests);
        }
        Found::Features(by_words(features, query))
    }
}

/// Those of just that name, or else those with all the words in their names, their parts or their pages.
fn by_words<'c>(features: Vec<Feature<'c>>, query: &str) -> Vec<Feature<'c>> {
    let wanted = words(query);
    let has_all = |text: &str| {
        let text = words(text);
        !wanted.is_empty() && wanted.split(' ').all(|word| text.contains(word))
    };
    let rank = |feature: &Feature| {
        let labels = feature.parts.iter().filter_map(|part| part.as_control());
        let labels = labels.map(|own| own.label());
        let pages = feature.parts.iter().map(|part| part.page());
        let everything = labels.chain(pages).chain([&*feature.name]).join(" ");
        let tests = [
            words(&feature.name) == wanted,
            has_all(&feature.name),
            has_all(&everything),
        ];
        tests.iter().position(|&holds| holds)
    };
    let best = features.iter().filter_map(rank).min();
    let is_wanted = |own: &Feature| rank(own).is_some_and(|rank| rank == 0 || best != Some(0));
    features
        .into_iter()
        .filter(is_wanted)
        .sorted_by_key(rank)
        .collect()
}
