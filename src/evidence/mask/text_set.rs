//! Finds many fixed texts at once. A large suite has tens of thousands of tokens, for which an
//! automaton would need hundreds of megabytes; this needs little more than the texts themselves.

use itertools::Itertools;
use rustc_hash::FxHashSet;

/// No text may be shorter.
const HEAD_BYTES: usize = 6;
/// Playwright and Othello cut texts off after no more than this many bytes.
const LONGEST_CUT: usize = 2000;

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

    /// The longest text at each place where one starts, with that place. They may overlap.
    pub fn find_all(&self, text: &str) -> Vec<(usize, &(String, T))> {
        let (mut all, mut from) = (Vec::new(), 0);
        while let Some((at, found)) = self.find(&text[from..]) {
            all.push((from + at, found));
            from += at + found.0.chars().next().map_or(1, char::len_utf8);
        }
        all
    }

    /// Where the longest beginning of a text starts that reaches up to `end`.
    pub fn start_of_one_cut_at(&self, text: &str, end: usize) -> Option<usize> {
        let bytes = &text.as_bytes()[..end];
        (end.saturating_sub(LONGEST_CUT)..end).find(|&start| {
            let beginning = &bytes[start..];
            if !head(beginning).is_some_and(|head| self.heads.contains(&head)) {
                return false;
            }
            let next = self
                .sorted
                .partition_point(|(wanted, _)| wanted.as_bytes() < beginning);
            let next = self.sorted.get(next);
            next.is_some_and(|(wanted, _)| wanted.as_bytes().starts_with(beginning))
        })
    }
}

#[cfg(test)]
mod tests {
    use aho_corasick::{AhoCorasick, Input, MatchKind};
    use itertools::Itertools;
    use proptest::collection::btree_set;

    use super::TextSet;

    #[test]
    fn it_finds_what_an_automaton_would() {
        let cases = (btree_set("aaaa[aé]{2,6}", 0..12), "(a|a|a|é){0,60}");
        crate::testing::check(300, cases, |(texts, text)| {
            let automaton = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(&texts)
                .unwrap();
            let first_from = |(at, _)| automaton.find(Input::new(&text).range(at..));
            let expected = text.char_indices().filter_map(first_from);
            let expected = expected.map(|found| (found.start(), found.len())).dedup();
            let texts: TextSet<_> = texts.into_iter().map(|text| (text, ())).collect();
            let found = texts.find_all(&text).into_iter();
            itertools::assert_equal(found.map(|(at, (text, ()))| (at, text.len())), expected);
        });
    }
}
