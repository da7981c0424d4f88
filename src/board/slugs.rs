//! Finds the segments of paths that name a record, like `/article/some-title`, beside those that name a page, like `/article/create`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::places::Places;
use super::recordings::Examined;
use super::test_data::TestData;
use crate::text::{fingerprint, words};
use crate::urls::pattern::as_slug;

/// How many pages must fit a pattern for it to be worth suggesting.
const SUGGEST_FROM: usize = 4;
/// With so many pages below it that a known record has too, a name is a record's.
const SHARED_SUBPAGES: usize = 3;
/// With so many, and the same labels on their links, two names are records' on no other evidence.
const SHARED_LINKS: usize = 5;

#[derive(Default)]
struct Facts<'e> {
    /// Each set of its own controls that the page was seen with.
    control_sets: BTreeSet<u64>,
    is_visited: bool,
    /// Where the links to it stand in their pages' content.
    link_slots: BTreeSet<&'e str>,
    link_names: BTreeSet<&'e str>,
    /// The app's navigation lists it, as it does pages and not records.
    in_navigation: bool,
    /// A row or a card links to it.
    in_record: bool,
}

/// A page, by the segments of its path that are still to be judged.
type Page<'f, 'e> = (&'f [&'f str], &'f Facts<'e>);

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
    let mut slugs = Slugs::default();
    // The paths of a further origin begin with three segments that are the origin.
    let pages = paths.iter().zip(facts.values()).map(|(path, facts)| {
        let start = if path[0].is_empty() {
            1
        } else {
            3.min(path.len())
        };
        (path[..start].join("/"), (&path[start..], facts))
    });
    for (origin, pages) in pages
        .into_group_map()
        .into_iter()
        .sorted_by_key(|(origin, _)| origin.clone())
    {
        slugs.judge(&origin, true, pages, data);
    }
    slugs
}

impl Slugs {
    /// Judges the segments that follow `prefix`, and then goes on below each.
    fn judge(&mut self, prefix: &str, is_root: bool, pages: Vec<Page>, data: &TestData) {
        let mut level = Level::default();
        for (path, facts) in pages {
            if let Some((name, rest)) = path.split_first() {
                level.0.entry(*name).or_default().push((rest, facts));
            }
        }
        let mut records: BTreeSet<_> = level.names().filter(|name| data.is_slug(name)).collect();
        // `/about` and `/terms` are never one page, and what follows a record is what is done to it: `edit`, `history`.
        let may_list_records = !is_root
            && !prefix.ends_with('#')
            && !prefix
                .rsplit('/')
                .next()
                .is_some_and(|last| last.starts_with(':'));
        if may_list_records {
            records.extend(level.with_the_same_controls());
        }
        if !is_root {
            records.extend(level.with_the_same_links());
        }
        records.extend(level.like(&records));
        let unopened = level.names().filter(|name| {
            !records.contains(name)
                && level.own(name).any(|facts| facts.in_record)
                && level
                    .own(name)
                    .all(|facts| facts.control_sets.is_empty() && !facts.in_navigation)
        });
        let unopened: Vec<_> = unopened.map(|name| format!("{prefix}/{name}")).collect();
        if may_list_records && unopened.len() >= SUGGEST_FROM {
            self.suggestions.push((format!("{prefix}/:slug"), unopened));
        }
        self.records
            .extend(records.iter().map(|name| format!("{prefix}/{name}")));
        let mut below: BTreeMap<String, Vec<Page>> = BTreeMap::new();
        for (name, pages) in level.0 {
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
            self.judge(&prefix, false, pages, data);
        }
    }
}

/// The segments that follow one prefix, each with the pages at and below it.
#[derive(Default)]
struct Level<'f, 'e>(BTreeMap<&'f str, Vec<Page<'f, 'e>>>);

impl<'f, 'e> Level<'f, 'e> {
    fn names(&self) -> impl Iterator<Item = &'f str> {
        let is_a_name = |name: &&str| {
            name.contains(char::is_alphanumeric) && !name.starts_with(':') && !name.ends_with('#')
        };
        self.0.keys().copied().filter(is_a_name)
    }

    /// The facts of the page that ends in this segment.
    fn own(&self, name: &str) -> impl Iterator<Item = &'f Facts<'e>> {
        self.0[name]
            .iter()
            .filter(|(rest, _)| rest.is_empty())
            .map(|(_, facts)| *facts)
    }

    fn outside_navigation(&self) -> impl Iterator<Item = &'f str> {
        self.names()
            .filter(|name| !self.own(name).any(|facts| facts.in_navigation))
    }

    /// The most names whose pages were seen with the same controls.
    fn with_the_same_controls(&self) -> BTreeSet<&'f str> {
        let mut alike: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for name in self.outside_navigation() {
            for (rest, facts) in self.0[name]
                .iter()
                .filter(|(_, facts)| !facts.in_navigation)
            {
                facts.control_sets.iter().for_each(|set| {
                    alike.entry((*rest, set)).or_default().insert(name);
                });
            }
        }
        alike
            .into_values()
            .max_by_key(BTreeSet::len)
            .filter(|names| names.len() > 1)
            .unwrap_or_default()
    }

    /// Projects, say, each have the same row of tabs.
    fn with_the_same_links(&self) -> Vec<&'f str> {
        let links = |name| {
            self.0[name]
                .iter()
                .filter(|(rest, _)| rest.len() == 1)
                .flat_map(|&(rest, facts)| facts.link_names.iter().map(move |label| (rest, *label)))
                .unique()
        };
        let counts = self.names().flat_map(links).counts();
        self.names()
            .filter(|&name| {
                links(name)
                    .filter(|link| counts[link] > 1)
                    .unique_by(|(rest, _)| *rest)
                    .count()
                    >= SHARED_LINKS
            })
            .collect()
    }

    /// The names that have the same pages below them as the records, or are listed with them and with no other kind of page.
    fn like(&self, records: &BTreeSet<&str>) -> Vec<&'f str> {
        let below = |name: &str| -> BTreeSet<_> {
            self.0[name]
                .iter()
                .map(|(rest, _)| *rest)
                .filter(|rest| !rest.is_empty())
                .collect()
        };
        let subpages: BTreeSet<_> = records.iter().flat_map(|name| below(name)).collect();
        let has_their_subpages = |name: &&str| {
            let own = below(name);
            own.intersection(&subpages).count() >= own.len().clamp(2, SHARED_SUBPAGES)
        };
        let with_subpages: Vec<_> = self.names().filter(has_their_subpages).collect();
        let is_record = |name: &str| records.contains(name) || with_subpages.contains(&name);
        let slots = |names: Vec<&str>| -> BTreeSet<&str> {
            names
                .into_iter()
                .flat_map(|name| self.own(name))
                .flat_map(|facts| facts.link_slots.iter().copied())
                .collect()
        };
        let others = self
            .outside_navigation()
            .filter(|name| !is_record(name) && self.own(name).any(|facts| facts.is_visited));
        let lists = &slots(self.names().filter(|name| is_record(name)).collect())
            - &slots(others.collect());
        let listed = self.outside_navigation().filter(|name| {
            self.own(name)
                .any(|facts| !facts.link_slots.is_disjoint(&lists))
        });
        listed.chain(with_subpages.iter().copied()).collect()
    }
}

fn gather<'e>(places: &Places, recordings: &[Examined<'e>]) -> BTreeMap<Rc<str>, Facts<'e>> {
    let mut facts: BTreeMap<Rc<str>, Facts> = BTreeMap::new();
    let place = |url: &str| places.of(url).filter(|place| !place.is_configured);
    for examined in recordings {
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
