//! Bounded caches for results that are asked for again and again.

use std::cell::RefCell;

use quick_cache::{OptionsBuilder, Weighter, sync, unsync};
use rustc_hash::FxBuildHasher;

/// Values by fingerprint, shared among threads. Those that have not been used of late are forgotten.
pub struct Recent<T>(sync::Cache<u64, T, Scales<T>, FxBuildHasher>);

/// Tells the cache what a value weighs.
#[derive(Clone)]
struct Scales<T> {
    weigh: fn(&T) -> usize,
    /// The cache would refuse a huge value, which is the one that costs most to make again.
    heaviest: usize,
}

impl<T> Weighter<u64, T> for Scales<T> {
    fn weight(&self, _: &u64, value: &T) -> u64 {
        ((self.weigh)(value) + 1).min(self.heaviest) as u64
    }
}

impl<T: Clone> Recent<T> {
    /// `capacity` is the total weight, and is at least 16.
    pub fn new(capacity: usize, weigh: fn(&T) -> usize) -> Self {
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(1000)
            .weight_capacity(capacity as u64)
            // A page is mostly asked for again soon after its first use, so new values get half of the room.
            .hot_allocation(0.5)
            .build()
            .expect("both capacities are given");
        let heaviest = capacity / 16;
        let scales = Scales { weigh, heaviest };
        let cache = sync::Cache::with_options(options, scales, FxBuildHasher, Default::default());
        Self(cache)
    }

    pub fn get(&self, key: u64) -> Option<T> {
        self.0.get(&key)
    }

    pub fn insert(&self, key: u64, value: T) {
        self.0.insert(key, value);
    }

    /// Two threads that ask at once may both make the value. Neither waits for the other.
    pub fn get_or_make(&self, key: u64, make: impl FnOnce() -> T) -> T {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            self.insert(key, value.clone());
            value
        })
    }
}

/// What one function gave for the short texts that one thread asked it about.
pub struct Memo<T>(RefCell<unsync::Cache<Box<str>, T>>);

impl<T: Clone> Memo<T> {
    const MAX_TEXTS: usize = 4000;
    const MAX_TEXT_BYTES: usize = 200;

    pub fn new() -> Self {
        Self(RefCell::new(unsync::Cache::new(Self::MAX_TEXTS)))
    }

    pub fn get(&self, text: &str, work_out: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(text) {
            return known.clone();
        }
        let value = work_out();
        if text.len() <= Self::MAX_TEXT_BYTES {
            self.0.borrow_mut().insert(text.into(), value.clone());
        }
        value
    }
}

/// `memoized!(Type, text, || …)` works a result out once for each text. The same labels and paths come up on every page.
macro_rules! memoized {
    ($result:ty, $text:expr, $work_out:expr) => {{
        thread_local!(static MEMO: $crate::cache::Memo<$result> = $crate::cache::Memo::new());
        MEMO.with(|memo| memo.get($text, $work_out))
    }};
}
pub(crate) use memoized;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_in_use_outlives_the_others_however_heavy_it_is() {
        let recent = Recent::new(100, |_| 1_000_000);
        for key in 0..300 {
            recent.insert(key, key);
            assert_eq!(recent.get(0), Some(0));
        }
        assert_eq!(recent.get(150), None);
    }

    #[test]
    fn a_memo_works_a_short_text_out_once() {
        let (memo, long) = (Memo::new(), "a".repeat(1000));
        assert_eq!([memo.get("a", || 1), memo.get("a", || 2)], [1, 1]);
        assert_eq!([memo.get(&long, || 1), memo.get(&long, || 2)], [1, 2]);
    }
}
