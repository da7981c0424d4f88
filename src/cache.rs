//! Bounded caches for results that are asked for again and again.

use std::cell::RefCell;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::sync::lock;

/// Values by fingerprint, shared among threads. One is forgotten once a whole generation has passed without its use.
pub struct Recent<T> {
    /// The total weight of one generation.
    capacity: usize,
    weigh: fn(&T) -> usize,
    generations: Mutex<Generations<T>>,
}

struct Generations<T> {
    old: FxHashMap<u64, T>,
    young: FxHashMap<u64, T>,
    young_weight: usize,
}

impl<T: Clone> Recent<T> {
    pub fn new(capacity: usize, weigh: fn(&T) -> usize) -> Self {
        Self {
            capacity,
            weigh,
            generations: Mutex::new(Generations {
                old: FxHashMap::default(),
                young: FxHashMap::default(),
                young_weight: 0,
            }),
        }
    }

    pub fn get(&self, key: u64) -> Option<T> {
        let mut generations = lock(&self.generations);
        if let Some(value) = generations.young.get(&key) {
            return Some(value.clone());
        }
        let value = generations.old.remove(&key)?;
        self.add(&mut generations, key, value.clone());
        Some(value)
    }

    pub fn insert(&self, key: u64, value: T) {
        self.add(&mut lock(&self.generations), key, value);
    }

    fn add(&self, generations: &mut Generations<T>, key: u64, value: T) {
        if generations.young_weight > self.capacity {
            generations.old = std::mem::take(&mut generations.young);
            generations.young_weight = 0;
        }
        // A huge value must not be driven out by the one that another thread is using.
        generations.young_weight += ((self.weigh)(&value) + 1).min(self.capacity / 16);
        generations.young.insert(key, value);
    }
}

/// What one function gave for the short texts that one thread asked it about.
#[derive(Default)]
pub struct Memo<T>(RefCell<FxHashMap<Box<str>, T>>);

impl<T: Clone> Memo<T> {
    const MAX_TEXTS: usize = 4000;
    const MAX_TEXT_BYTES: usize = 200;

    pub fn get(&self, text: &str, work_out: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(text) {
            return known.clone();
        }
        let value = work_out();
        let mut known = self.0.borrow_mut();
        if known.len() == Self::MAX_TEXTS {
            known.clear();
        }
        if text.len() <= Self::MAX_TEXT_BYTES {
            known.insert(text.into(), value.clone());
        }
        value
    }
}

/// `memoized!(Type, text, || …)` works a result out once for each text. The same labels and paths come up on every page.
macro_rules! memoized {
    ($result:ty, $text:expr, $work_out:expr) => {{
        thread_local!(static MEMO: $crate::cache::Memo<$result> = Default::default());
        MEMO.with(|memo| memo.get($text, $work_out))
    }};
}
pub(crate) use memoized;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_in_use_outlives_the_others() {
        let recent = Recent::new(100, |_| 0);
        for key in 0..300 {
            recent.insert(key, key);
            assert_eq!(recent.get(0), Some(0));
        }
        assert_eq!(recent.get(1), None);
    }

    #[test]
    fn a_memo_works_a_text_out_once_and_stays_bounded() {
        let memo = Memo::default();
        assert_eq!([memo.get("a", || 1), memo.get("a", || 2)], [1, 1]);
        for number in 0..2 * Memo::<usize>::MAX_TEXTS {
            assert_eq!(memo.get(&number.to_string(), || number), number);
        }
        assert!(memo.0.borrow().len() <= Memo::<usize>::MAX_TEXTS);
    }
}
