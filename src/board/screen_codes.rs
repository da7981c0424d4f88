//! Finds the codes in paths that name screens, like `/SCR001`, beside those that name records, like `/orders/ORD1042`.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::places::Places;
use super::recordings::Examined;
use crate::text::pattern;
use crate::urls::pattern::tidy;

/// A code's letters, if it is one.
fn letters(segment: &str) -> Option<&str> {
    pattern!(CODE, r"^([A-Z]{1,5})-?\d{3,5}(-\d+)*(\.\w+)?$");
    Some(CODE.captures(segment)?.get(1)?.as_str())
}

/// Codes are screens if nothing before them says whose they would be, or if two of their pages have no control in common.
pub fn find(places: &Places, recordings: &[Examined]) -> FxHashSet<String> {
    type Codes<'e> = BTreeMap<String, BTreeSet<&'e str>>;
    let mut series: BTreeMap<(String, String), Codes> = BTreeMap::new();
    let mut note = |url: &str, keys: &mut dyn Iterator<Item = _>| {
        let path = tidy(&places.of(url)?.address);
        let (before, code) = path.rsplit_once('/')?;
        let codes = series
            .entry((before.to_owned(), letters(code)?.to_owned()))
            .or_default();
        codes
            .entry(code.split('.').next()?.to_owned())
            .or_default()
            .extend(keys);
        Some(())
    };
    for examined in recordings {
        for (at, view) in examined.settled.views() {
            let mut keys = examined
                .settled
                .content(at)
                .map(|control| control.key.as_str());
            note(&view.url, &mut keys);
        }
    }
    let controls = recordings
        .iter()
        .flat_map(|examined| &examined.recording().controls);
    for href in FxHashSet::from_iter(controls.flat_map(|link| &link.href)) {
        note(href, &mut std::iter::empty());
    }
    let are_screens = |((before, _), codes): &((String, String), Codes)| {
        let opened = codes.values().filter(|keys| !keys.is_empty()).collect_vec();
        let pairs = || opened.iter().tuple_windows();
        let is_at_the_root = matches!(&**before, "" | "/#");
        pairs().all(|(one, other)| one != other)
            && (is_at_the_root || pairs().any(|(one, other)| one.is_disjoint(other)))
    };
    series
        .into_iter()
        .filter(are_screens)
        .flat_map(|(_, codes)| codes.into_keys())
        .collect()
}
