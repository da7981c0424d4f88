//! Finds many fixed texts at once. A large suite has tens of thousands of tokens, for which an
//! automaton would need hundreds of megabytes; this needs little more than the texts themselves.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

/// No text may be shorter.
const HEAD_BYTES: usize = 6;

pub struct TextSet<T> {
    sorted: Vec<(String, T)>,
    heads: FxHashSet<u64>,
    /// A Bloom filter of the heads, which is quicker to ask at each byte. Its length is a power of two.
    filter: Vec<u64>,
}

/// A head's word in a filter of this length, and its bit there.
fn place_in_filter(head: u64, length: usize) -> (usize, u64) {
    let hash = head.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize & (length - 1), 1 << (hash >> 58))
}

fn head(bytes: &[u8]) -> Option<u64> {
    let [a, b, c, d, e, f] = *bytes.first_chunk::<HEAD_BYTES>()?;
    Some(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
}

impl<T> FromIterator<(String, T)> for TextSet<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(texts: I) -> Self {
        let mut sorted = Vec::from_iter(texts);
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        sorted.dedup_by(|a, b| a.0 == b.0);
        let heads = sorted.iter().filter_map(|(text, _)| head(text.as_bytes()));
        let heads: FxHashSet<_> = heads.collect();
        let mut filter = vec![0; (heads.len() + 256).next_power_of_two()];
        for &head in &heads {
            let (word, bit) = place_in_filter(head, filter.len());
            filter[word] |= bit;
        }
        Self {
            sorted,
            heads,
            filter,
        }
    }
}

impl<T> TextSet<T> {
    /// The longest text that `text` starts with.
    fn at_start(&self, mut text: &[u8]) -> Option<&(String, T)> {
        loop {
            let later = self
                .sorted
                .partition_point(|(wanted, _)| wanted.as_bytes() <= text);
            let found = self.sorted[..later].last()?;
            let pairs = found.0.bytes().zip(text);
            let shared = pairs.take_while(|(own, other)| own == *other).count();
            if shared == found.0.len() {
                return Some(found);
            }
            // Any text that fits sorts before this one, so it is a start of both.
            text = &text[..shared];
        }
    }

    /// The first text in `text`, and where it starts.
    pub fn find(&self, text: &str) -> Option<(usize, &(String, T))> {
        let bytes = text.as_bytes();
        let is_a_head = |head: u64| {
            let (word, bit) = place_in_filter(head, self.filter.len());
            self.filter[word] & bit != 0 && self.heads.contains(&head)
        };
        if self.heads.is_empty() {
            return None;
        }
        bytes
            .windows(HEAD_BYTES)
            .positions(|window| head(window).is_some_and(is_a_head))
            .find_map(|at| Some((at, self.at_start(&bytes[at..])?)))
    }
}

impl<T: AsRef<str>> TextSet<T> {
    /// Puts each text's value in its place.
    pub fn replace_all<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let (mut done, mut rest) = (String::new(), text);
        while let Some((at, (wanted, replacement))) = self.find(rest) {
            done.extend([&rest[..at], replacement.as_ref()]);
            rest = &rest[at + wanted.len()..];
        }
        if rest.len() == text.len() {
            text.into()
        } else {
            (done + rest).into()
        }
    }
}

#[cfg(test)]
mod tests {
    use aho_corasick::{AhoCorasick, MatchKind};
    use proptest::collection::btree_set;

    use super::TextSet;

    #[test]
    fn it_replaces_what_an_automaton_would() {
        let cases = (btree_set("aaaa[aé]{2,6}", 0..12), "(a|a|a|é){0,60}");
        crate::testing::check(300, cases, |(texts, text)| {
            let numbers: Vec<_> = (0..texts.len()).map(|at| format!("<{at}>")).collect();
            let automaton = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(&texts)
                .unwrap();
            let texts: TextSet<_> = texts.into_iter().zip(&numbers).collect();
            assert_eq!(
                texts.replace_all(&text),
                automaton.replace_all(&text, &numbers)
            );
        });
    }
}
