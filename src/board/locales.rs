//! Folds the translations of a control, which share nothing but their place in the markup.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::places::Places;
use crate::evidence::recording::Recording;

/// For the key of a translated control, its key in the first language. English comes first.
pub fn fold<'e>(
    places: &Places,
    recordings: impl Iterator<Item = &'e Recording>,
) -> FxHashMap<(Rc<str>, &'e str), &'e str> {
    type Translations<'e> = BTreeMap<(bool, Rc<str>), &'e str>;
    let mut slots: BTreeMap<(Rc<str>, &str, &str), Translations> = BTreeMap::new();
    for recording in recordings {
        for view in recording.pages() {
            let Some(place) = places
                .of(&view.url)
                .filter(|place| !place.locale.is_empty())
            else {
                continue;
            };
            for control in recording
                .controls_in(view)
                .filter(|control| control.href.is_none())
            {
                let translations = slots
                    .entry((place.pattern.clone(), &control.slot, &control.role))
                    .or_default();
                let key = translations
                    .entry((!place.locale.starts_with("en"), place.locale.clone()))
                    .or_insert(&control.key);
                *key = (*key).min(&control.key);
            }
        }
    }
    let mut folded = FxHashMap::default();
    for translations in slots.into_values() {
        let mut all = translations.into_iter();
        let Some((_, first)) = all.next() else {
            continue;
        };
        for ((_, locale), key) in all {
            folded.entry((locale, key)).or_insert(first);
        }
    }
    folded
}
