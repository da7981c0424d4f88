//! Gathers what tests showed of each path, so that `judge/sameness` can tell which segments name records.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::places::Places;
use super::recordings::Examined;
use super::test_data::TestData;
use crate::judge::sameness::slugs::{KnownRecords, Level, Page, PageFacts};
use crate::text::{fingerprint, words};
use crate::urls::pattern::as_slug;

/// How many pages must fit a pattern for it to be worth suggesting.
const SUGGEST_FROM: usize = 4;

/// The names of records in paths.
#[derive(Default)]
pub struct Slugs {
    /// Paths that end in a record's name, with the earlier names in them folded.
    pub records: FxHashSet<String>,
    /// Each pattern that might be one, with the pages that it would fold.
    pub suggestions: Vec<(String, Vec<String>)>,
}

pub fn find(places: &Places, recordings: &[Examined], data: &TestData) -> Slugs {
    let facts = gather(places, recordings);
    let paths: Vec<Vec<_>> = facts
        .keys()
        .map(|pattern| pattern.split('/').collect())
        .collect();
    // The paths of a further origin begin with three segments that are the origin.
    let pages = paths.iter().zip(facts.values()).map(|(path, facts)| {
        let start = if path[0].is_empty() {
            1
        } else {
            3.min(path.len())
        };
        (path[..start].join("/"), (&path[start..], facts))
    });
    let origins = BTreeMap::from_iter(pages.into_group_map());
    let judge_all = |known_records: &KnownRecords| {
        let mut slugs = Slugs::default();
        for (origin, pages) in &origins {
            slugs.judge(origin, true, pages.clone(), data, known_records);
        }
        slugs
    };
    // The records of one path are evidence for the others.
    let first = judge_all(&KnownRecords::new());
    let names = first
        .records
        .iter()
        .filter_map(|path| path.rsplit_once('/'));
    judge_all(&names.map(|(prefix, name)| (name, prefix)).into_group_map())
}

impl Slugs {
    /// Judges the segments that follow `prefix`, and then goes on below each.
    fn judge(
        &mut self,
        prefix: &str,
        is_root: bool,
        pages: Vec<Page>,
        data: &TestData,
        known_records: &KnownRecords,
    ) {
        let mut level = Level {
            prefix,
            is_root,
            pages: BTreeMap::new(),
            is_made_by_a_test: &|name| data.is_slug(name),
            known_records,
        };
        for (path, facts) in pages {
            if let Some((name, rest)) = path.split_first() {
                level.pages.entry(*name).or_default().push((rest, facts));
            }
        }
        let records = level.records();
        let unopened = level.names().filter(|name| {
            !records.contains(name)
                && level.own(name).any(|facts| facts.in_record)
                && level
                    .own(name)
                    .all(|facts| facts.control_sets.is_empty() && !facts.in_navigation)
        });
        let unopened: Vec<_> = unopened.map(|name| format!("{prefix}/{name}")).collect();
        if level.may_list_records() && unopened.len() >= SUGGEST_FROM {
            self.suggestions.push((format!("{prefix}/:slug"), unopened));
        }
        self.records
            .extend(records.iter().map(|name| format!("{prefix}/{name}")));
        let mut below: BTreeMap<String, Vec<Page>> = BTreeMap::new();
        for (name, pages) in level.pages {
            let name = if records.contains(name) {
                as_slug(name)
            } else {
                name.to_owned()
            };
            below
                .entry(format!("{prefix}/{name}"))
                .or_default()
                .extend(pages);
        }
        for (prefix, pages) in below {
            self.judge(&prefix, false, pages, data, known_records);
        }
    }
}

fn gather<'e>(places: &Places, recordings: &[Examined<'e>]) -> BTreeMap<Rc<str>, PageFacts<'e>> {
    let mut facts: BTreeMap<Rc<str>, PageFacts> = BTreeMap::new();
    let place = |url: &str| places.of(url).filter(|place| !place.is_configured);
    for (number, examined) in recordings.iter().enumerate() {
        for (at, view) in examined.settled.views() {
            let Some(here) = place(&view.url) else {
                continue;
            };
            let links = examined
                .settled
                .controls(at)
                .filter(|link| !link.traits.in_record);
            let links =
                links.filter_map(|link| Some((&link.slot, place(link.href.as_deref()?)?.pattern)));
            for tab in tabs(&here.pattern, links.into_group_map().into_values()) {
                facts.entry(tab).or_default().in_navigation = true;
            }
            let facts = facts.entry(here.pattern).or_default();
            facts.is_visited = true;
            // Having no controls is nothing in common, and having one is little: its label must agree too.
            facts.control_sets.extend(
                match examined.settled.content(at).collect_vec().as_slice() {
                    [] => None,
                    [only] => Some(fingerprint((
                        &only.key,
                        words(&only.name.replace(char::is_numeric, "")),
                    ))),
                    all => Some(fingerprint(
                        all.iter()
                            .map(|control| &control.key)
                            .collect::<BTreeSet<_>>(),
                    )),
                },
            );
        }
        for link in &examined.recording().controls {
            let Some(place) = link.href.as_deref().and_then(place) else {
                continue;
            };
            let facts = facts.entry(place.pattern).or_default();
            facts.linked_in.insert(number);
            facts.in_navigation |= link.shared;
            facts.in_record |= link.traits.in_record;
            facts.link_slots.insert(&link.slot);
            facts.link_names.insert(&link.name);
        }
    }
    facts
}

/// A row of links that leads to the page itself and to its siblings is a row of tabs.
fn tabs(here: &Rc<str>, rows: impl Iterator<Item = Vec<Rc<str>>>) -> Vec<Rc<str>> {
    let parent = |pattern: &str| {
        pattern
            .rsplit_once('/')
            .map(|(parent, _)| parent.to_owned())
    };
    let siblings = rows.filter(|row| row.contains(here)).map(|row| {
        row.into_iter()
            .filter(|other| parent(other) == parent(here))
            .unique()
            .collect_vec()
    });
    siblings.filter(|row| row.len() > 1).flatten().collect()
}
