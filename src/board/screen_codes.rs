//! Gathers the codes in paths, such as `SCR001`, so that `judge/sameness` can tell which name screens.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::places::Places;
use super::recordings::Examined;
use crate::judge::sameness::codes::Series;
use crate::text::pattern;
use crate::urls::pattern::tidy;

/// A code's letters, if it is one.
fn letters(segment: &str) -> Option<&str> {
    pattern!(CODE, r"^([A-Z]{1,5})-?\d{3,5}(-\d+)*(\.\w+)?$");
    Some(CODE.captures(segment)?.get(1)?.as_str())
}

/// The codes that name screens.
pub fn find(places: &Places, recordings: &[Examined]) -> FxHashSet<String> {
    let mut all: BTreeMap<(String, String), Series> = BTreeMap::new();
    let mut note = |url: &str, keys: &mut dyn Iterator<Item = _>| {
        let path = tidy(&places.of(url)?.address);
        let (before, code) = path.rsplit_once('/')?;
        let series = all
            .entry((before.to_owned(), letters(code)?.to_owned()))
            .or_default();
        series.is_at_the_root = matches!(before, "" | "/#");
        series
            .controls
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
    let screens = all.into_values().filter(Series::names_screens);
    screens
        .flat_map(|series| series.controls.into_keys())
        .collect()
}
