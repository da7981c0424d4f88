//! Folds the translations of a control or a readout, which share nothing but their place in the markup.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Place, Places};
use super::wording::Wording;
use crate::dom::outline::{Control, Readout};
use crate::evidence::recording::{Recording, View};

/// A page's pattern, a place in its markup, and a role.
type Slot<'e> = (Rc<str>, &'e str, &'e str);

#[derive(Default)]
pub struct Translations<'e> {
    /// By the language in the URL, which may be empty, and the translation's key.
    controls: FxHashMap<(Rc<str>, &'e str), &'e str>,
    readouts: FxHashMap<&'e str, &'e Readout>,
}

impl<'e> Translations<'e> {
    pub fn find(places: &Places, recordings: &[&'e Recording]) -> Self {
        let mut found = Self::default();
        found.fold_by_address(places, recordings);
        let wording = Wording::of(recordings);
        let is_translated =
            |recording: &&Recording| wording.translated_views(recording).contains(&true);
        if recordings.iter().any(is_translated) {
            found.fold_by_wording(places, recordings, &wording);
        }
        found
    }

    /// The key that a control has in the first language.
    pub fn key_of(&self, control: &'e Control, place: &Place) -> &'e str {
        let original = self.controls.get(&(place.locale.clone(), &*control.key));
        original.copied().unwrap_or(&control.key)
    }

    /// `None` if the readout is no translation.
    pub fn original_of(&self, readout: &Readout) -> Option<&'e Readout> {
        self.readouts.get(&*readout.key).copied()
    }

    /// Where the config finds the language in the URL, English comes first.
    fn fold_by_address(&mut self, places: &Places, recordings: &[&'e Recording]) {
        type ByLanguage<'e> = BTreeMap<(bool, Rc<str>), &'e str>;
        let mut slots: BTreeMap<Slot, ByLanguage> = BTreeMap::new();
        for recording in recordings {
            for view in recording.pages() {
                let Some(place) = places.of(&view.url).filter(|own| !own.locale.is_empty()) else {
                    continue;
                };
                for control in without_links(recording, view) {
                    let slot = (place.pattern.clone(), &*control.slot, &*control.role);
                    let language = (!place.locale.starts_with("en"), place.locale.clone());
                    let key = slots
                        .entry(slot)
                        .or_default()
                        .entry(language)
                        .or_insert(&control.key);
                    *key = (*key).min(&control.key);
                }
            }
        }
        for by_language in slots.into_values() {
            let mut all = by_language.into_iter();
            let Some((_, first)) = all.next() else {
                continue;
            };
            for ((_, locale), key) in all {
                self.controls.entry((locale, key)).or_insert(first);
            }
        }
    }

    /// Where a cookie or an account holds the language, the one that most tests see comes first.
    fn fold_by_wording(
        &mut self,
        places: &Places,
        recordings: &[&'e Recording],
        wording: &Wording,
    ) {
        let (mut controls, mut readouts) = (Pairs::new(), Pairs::new());
        let mut by_key = FxHashMap::default();
        for recording in recordings {
            let views = recording
                .views
                .iter()
                .zip(wording.translated_views(recording));
            for (number, (view, is_translated)) in views.enumerate() {
                let Some(place) = places.of(&view.url).filter(|own| own.locale.is_empty()) else {
                    continue;
                };
                if !view.shows_a_page() {
                    continue;
                }
                let shown = without_links(recording, view)
                    .map(|own| ((&*own.role, &*own.markup), &*own.key));
                controls.add(&place.pattern, shown, is_translated);
                let seen = recording
                    .readouts
                    .iter()
                    .filter(|own| own.view as usize == number);
                let shown = seen
                    .map(|own| &own.readout)
                    .map(|own| ((&*own.role, own.headers.len()), &*own.key));
                readouts.add(&place.pattern, shown, is_translated);
            }
            for seen in &recording.readouts {
                by_key.entry(&*seen.readout.key).or_insert(&seen.readout);
            }
        }
        for (key, original) in controls.originals() {
            self.controls
                .entry((Rc::default(), key))
                .or_insert(original);
        }
        for (key, original) in readouts.originals() {
            self.readouts.entry(key).or_insert(by_key[original]);
        }
    }
}

fn without_links<'e>(
    recording: &'e Recording,
    view: &'e View,
) -> impl Iterator<Item = &'e Control> {
    recording.controls_in(view).filter(|own| own.href.is_none())
}

/// A page's pattern, a shape `S`, and how many things of that shape come before.
/// Unlike a slot, it stays the same under a message such as "Language changed".
type Position<S> = (Rc<str>, S, usize);

/// The keys that stood in each position, in the usual language and in any other.
struct Pairs<'e, S> {
    /// With the number of views that showed each key.
    usual: BTreeMap<Position<S>, BTreeMap<&'e str, usize>>,
    translated: BTreeSet<(Position<S>, &'e str)>,
}

impl<'e, S: Ord + Copy> Pairs<'e, S> {
    fn new() -> Self {
        Self {
            usual: BTreeMap::new(),
            translated: BTreeSet::new(),
        }
    }

    /// Adds the shapes and keys of one view, in their order.
    fn add(
        &mut self,
        page: &Rc<str>,
        shown: impl Iterator<Item = (S, &'e str)>,
        is_translated: bool,
    ) {
        let mut counts: BTreeMap<S, usize> = BTreeMap::new();
        for (shape, key) in shown {
            let before = counts.entry(shape).or_default();
            let position = (page.clone(), shape, *before);
            *before += 1;
            if is_translated {
                self.translated.insert((position, key));
            } else {
                *self
                    .usual
                    .entry(position)
                    .or_default()
                    .entry(key)
                    .or_default() += 1;
            }
        }
    }

    /// Each key that only a translation has, with the key that its position has most often.
    fn originals(&self) -> impl Iterator<Item = (&'e str, &'e str)> {
        let usual: FxHashSet<&str> = self
            .usual
            .values()
            .flat_map(BTreeMap::keys)
            .copied()
            .collect();
        let only_translated = self
            .translated
            .iter()
            .filter(move |(_, key)| !usual.contains(key));
        only_translated.filter_map(|(position, key)| {
            let (original, _) = self
                .usual
                .get(position)?
                .iter()
                .max_by_key(|(_, views)| **views)?;
            Some((*key, *original))
        })
    }
}
