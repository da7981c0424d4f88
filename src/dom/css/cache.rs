//! Parsed sheets and merged rule sets, shared by every page and thread.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::media::Device;
use super::rule_set::{RuleSet, Source};
use super::sheet::Sheet;
use crate::dom::tree::CssText;

/// The rules that each store holds before it is emptied; some tens of megabytes in all.
const CAPACITY: usize = 60_000;

#[derive(Default)]
pub struct SheetCache {
    sheets: Store<(u64, Device), Sheet>,
    rule_sets: Store<u64, RuleSet>,
}

impl SheetCache {
    pub(super) fn sheet(&self, css: &CssText, device: Device) -> Arc<Sheet> {
        self.sheets.get((css.hash, device), || {
            let sheet = Sheet::parse(&css.text, device);
            (
                sheet.rules.len() + sheet.layers.len() + sheet.registrations.len(),
                sheet,
            )
        })
    }

    pub(super) fn rule_set(&self, sources: &[Source], device: Device) -> Arc<RuleSet> {
        let mut key = Xxh3Default::new();
        device.hash(&mut key);
        for source in sources {
            (source.hash, &source.layer, source.preamble, source.place).hash(&mut key);
        }
        self.rule_sets.get(key.finish(), || {
            let rule_set = RuleSet::new(sources);
            (rule_set.len(), rule_set)
        })
    }
}

/// A map with the total weight of its values.
pub struct Store<K, V>(RwLock<(FxHashMap<K, Arc<V>>, usize)>);

impl<K, V> Default for Store<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V> Store<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> (usize, V)) -> Arc<V> {
        if let Some(value) = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .get(&key)
        {
            return value.clone();
        }
        let (weight, value) = make();
        let (values, total) = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        if *total > CAPACITY {
            values.clear();
            *total = 0;
        }
        // A few huge sheets that are used together must not keep driving each other out.
        *total += weight.clamp(1, CAPACITY / 8);
        values.entry(key).or_insert_with(|| Arc::new(value)).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_and_the_store_stays_bounded() {
        let store = Store::default();
        assert_eq!(*store.get(0, || (1, "first")), "first");
        assert_eq!(*store.get(0, || (1, "second")), "first");
        for key in 1..100 {
            store.get(key, || (CAPACITY, "heavy"));
        }
        assert!(store.0.read().expect("nothing panicked").0.len() < 12);
    }
}
