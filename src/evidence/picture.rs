//! A page as a test saw it, kept for the report after the traces are gone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::dom::outline::{Control, Readout};

/// One snapshot as inert markup. `data-othello-mark` on an element is an index into `controls` and then `readouts`;
/// `data-othello-part` on a `style` or an `img` is an index into `parts`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Picture {
    pub format_version: u32,
    pub url: String,
    /// The URL of the tab, if this is an iframe.
    pub host_url: Option<String>,
    /// When its test started, in milliseconds since 1970.
    pub taken_at: Option<i64>,
    pub width: u32,
    pub height: u32,
    pub dark: bool,
    pub controls: Vec<Control>,
    pub readouts: Vec<Readout>,
    /// The hashes of its stylesheets and images.
    pub parts: Vec<String>,
    pub html: String,
}

/// What pictures share: a stylesheet's text, or an image as a `data:` URL.
#[derive(Debug, Serialize, Deserialize)]
pub struct Part {
    pub format_version: u32,
    pub text: String,
}

/// For each of a snapshot's controls, whether an open dialog may be in front of it.
pub fn behind_a_dialog<'c>(
    controls: impl Iterator<Item = &'c Control> + Clone,
) -> impl Iterator<Item = bool> {
    let has_dialog = controls.clone().any(|control| control.dialog.is_some());
    controls.map(move |control| has_dialog && control.dialog.is_none())
}

/// The indexes of a few sets that hold all there is beyond `covered`, most useful first.
/// Of equally useful sets, the earlier is taken.
pub fn cover<T: Copy + Eq + Hash>(sets: &[&[T]], covered: &mut FxHashSet<T>) -> Vec<usize> {
    let mut waiting: BinaryHeap<_> = (0..sets.len())
        .map(|at| (sets[at].len(), Reverse(at)))
        .collect();
    let mut chosen = Vec::new();
    while let Some((promised, Reverse(at))) = waiting.pop() {
        let adds = sets[at].iter().filter(|item| !covered.contains(item));
        match adds.count() {
            0 => {}
            gain if gain < promised => waiting.push((gain, Reverse(at))),
            _ => {
                covered.extend(sets[at]);
                chosen.push(at);
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cover_takes_the_largest_set_and_then_only_what_adds_something() {
        let sets: [&[u8]; 5] = [&[1, 2], &[1, 2, 3, 4], &[3, 4, 5], &[5], &[9]];
        assert_eq!(cover(&sets, &mut FxHashSet::default()), [1, 2, 4]);
        assert_eq!(cover(&sets, &mut FxHashSet::from_iter([5, 9])), [1]);
    }
}
