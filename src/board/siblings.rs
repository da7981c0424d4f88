//! Finds the URLs that are one page with a slug, like `/article/some-title`, beside those that are not, like `/article/create`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::places::Places;
use crate::evidence::recording::Recording;
use crate::text::{fingerprint, words};

/// How many unmerged siblings make a pattern worth suggesting.
const SUGGEST_FROM: usize = 4;

#[derive(Default)]
struct Facts<'e> {
    /// Each set of its own controls that the page was seen with.
    control_sets: BTreeSet<u64>,
    is_visited: bool,
    /// Where the links to it stand in their pages' content.
    link_slots: BTreeSet<&'e str>,
    /// The app's navigation lists it, as it does pages and not records.
    in_navigation: bool,
}

#[derive(Default)]
pub struct Siblings {
    pub merged: FxHashMap<Rc<str>, Rc<str>>,
    /// Each pattern that might be one, with the pages that it would fold.
    pub suggestions: Vec<(String, Vec<Rc<str>>)>,
}

pub fn find<'e>(places: &Places, recordings: impl Iterator<Item = &'e Recording>) -> Siblings {
    let facts = gather(places, recordings);
    let mut families: BTreeMap<String, Vec<&Rc<str>>> = BTreeMap::new();
    for pattern in facts.keys() {
        let segments: Vec<_> = pattern.split('/').collect();
        // `/about` and `/terms` are never one page, so the first segment is no slug.
        let first = if pattern.starts_with('/') { 2 } else { 4 };
        for at in (first..segments.len()).filter(|&at| {
            !segments[at].starts_with(':')
                && !segments[at].ends_with('#')
                && !segments[at - 1].ends_with('#')
        }) {
            let mut family = segments.clone();
            family[at] = ":slug";
            // What follows a record's id or slug is what is done to it: `edit`, `history`.
            if !segments[at - 1].starts_with(':') {
                families.entry(family.join("/")).or_default().push(pattern);
            }
        }
    }
    let mut siblings = Siblings::default();
    for (family, mut members) in families {
        members.retain(|member| {
            !siblings.merged.contains_key(*member) && !facts[*member].in_navigation
        });
        let mut by_controls: BTreeMap<u64, Vec<&Rc<str>>> = BTreeMap::new();
        for &member in &members {
            facts[member]
                .control_sets
                .iter()
                .for_each(|&set| by_controls.entry(set).or_default().push(member));
        }
        let alike = by_controls
            .into_values()
            .max_by_key(Vec::len)
            .filter(|alike| alike.len() > 1)
            .unwrap_or_default();
        // A page that nobody opened joins them if it is listed with them, and with no other kind of page.
        let slots_of = |is_alike: bool| -> BTreeSet<&str> {
            let visited = members
                .iter()
                .filter(|member| facts[**member].is_visited && alike.contains(member) == is_alike);
            visited
                .flat_map(|member| facts[*member].link_slots.iter().copied())
                .collect()
        };
        let slots = &slots_of(true) - &slots_of(false);
        let is_listed_with_them = |member: &Rc<str>| !facts[member].link_slots.is_disjoint(&slots);
        let (same, mut rest): (Vec<_>, Vec<_>) = members
            .into_iter()
            .partition(|member| alike.contains(member) || is_listed_with_them(member));
        let pattern: Rc<str> = family.as_str().into();
        siblings.merged.extend(
            same.into_iter()
                .map(|member| (member.clone(), pattern.clone())),
        );
        // Pages that were seen to have controls of their own are known to differ.
        rest.retain(|member| facts[*member].control_sets.is_empty());
        if rest.len() >= SUGGEST_FROM {
            siblings
                .suggestions
                .push((family, rest.into_iter().cloned().collect()));
        }
    }
    siblings
}

fn gather<'e>(
    places: &Places,
    recordings: impl Iterator<Item = &'e Recording>,
) -> BTreeMap<Rc<str>, Facts<'e>> {
    let mut facts: BTreeMap<Rc<str>, Facts> = BTreeMap::new();
    let place = |url: &str| places.of(url).filter(|place| !place.is_configured);
    for recording in recordings {
        for view in recording.pages() {
            let own = recording
                .controls_in(view)
                .filter(|control| !control.shared && control.href.is_none());
            let own: Vec<_> = own.collect();
            let Some(place) = place(&view.url) else {
                continue;
            };
            let facts = facts.entry(place.pattern).or_default();
            facts.is_visited = true;
            // Having no controls is nothing in common, and having one is little: its label must agree too.
            facts.control_sets.extend(match own.as_slice() {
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
            });
        }
        for link in &recording.controls {
            let Some(place) = link.href.as_deref().and_then(place) else {
                continue;
            };
            let facts = facts.entry(place.pattern).or_default();
            facts.in_navigation |= link.shared;
            facts.link_slots.insert(&link.slot);
        }
    }
    facts
}
