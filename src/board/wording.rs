//! Tells which pages were shown in another language than usual, where no address says so.
//! A link keeps its address and its place in every language, so its words are the evidence.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::dom::outline::Control;
use crate::evidence::recording::{Recording, View};

/// Fewer links than this can change their words together for another reason, such as a renamed record.
const MIN_TRANSLATED_LINKS: usize = 3;

/// A link's address, and its place in the markup.
type Link<'e> = (&'e str, &'e str);

pub struct Wording<'e> {
    /// The words of each link in most tests. A link that was seen only once has none.
    usual: FxHashMap<Link<'e>, &'e str>,
}

impl<'e> Wording<'e> {
    pub fn of(recordings: &[&'e Recording]) -> Self {
        // The number of tests that saw each name, and its place in the order of all, which settles a tie.
        let mut seen: FxHashMap<Link, FxHashMap<&str, (usize, Reverse<usize>)>> =
            FxHashMap::default();
        let named = recordings.iter().flat_map(|own| {
            own.controls
                .iter()
                .filter_map(|control| named_link(control))
                .unique()
        });
        for (order, (link, name)) in named.enumerate() {
            seen.entry(link)
                .or_default()
                .entry(name)
                .or_insert((0, Reverse(order)))
                .0 += 1;
        }
        seen.retain(|_, names| names.values().map(|(tests, _)| tests).sum::<usize>() > 1);
        let usual = seen.into_iter().filter_map(|(link, names)| {
            let (name, _) = names.into_iter().max_by_key(|(_, rank)| *rank)?;
            Some((link, name))
        });
        Self {
            usual: usual.collect(),
        }
    }

    /// For each view of a recording, whether most of its links have other words than usual.
    pub fn translated_views(&self, recording: &Recording) -> Vec<bool> {
        let differs = Vec::from_iter(recording.controls.iter().map(|control| {
            let (link, name) = named_link(control)?;
            Some(!is_alike(self.usual.get(&link)?, name))
        }));
        // A language stays once it is chosen, so a later page needs fewer links to show it.
        let mut has_switched = false;
        let is_translated = |view: &View| {
            let known = view
                .controls
                .iter()
                .filter_map(|&index| *differs.get(index as usize)?);
            let changed = known.clone().filter(|&differs| differs).count();
            let most_changed = changed * 2 > known.count();
            has_switched |= most_changed && changed >= MIN_TRANSLATED_LINKS;
            has_switched && most_changed
        };
        recording.views.iter().map(is_translated).collect()
    }
}

fn named_link(control: &Control) -> Option<(Link<'_>, &str)> {
    let has_words = control.name.contains(char::is_alphabetic) && !control.traits.in_record;
    has_words.then_some(((control.href.as_deref()?, &control.slot), &control.name))
}

/// "Inbox (3)" and "Inbox (4)" are in one language.
fn is_alike(one: &str, other: &str) -> bool {
    let letters = |name: &str| String::from_iter(name.chars().filter(|own| own.is_alphabetic()));
    one == other || letters(one) == letters(other)
}
