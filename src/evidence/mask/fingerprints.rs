//! Finds the secrets of earlier `collect` calls and of other shards, which no file holds.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::randomness::is_random;
use super::shapes::continues_a_word;

/// Enough that no text of a large suite matches by chance, and far too little to spell a strong secret out.
const BITS: u32 = 40;
/// A random text of this length has too many bits left to find by trying.
const MIN_UNGUESSABLE_LENGTH: usize = 24;

/// One spelling of a secret, as its length in bytes and a part of its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    length: usize,
    hash: u64,
    /// Whoever has the fingerprint could find the secret by trying, as with any password that a person chose.
    #[serde(default)]
    pub is_guessable: bool,
}

impl Fingerprint {
    pub fn new(text: &str) -> Self {
        Self {
            length: text.len(),
            hash: short_hash(text.as_bytes()),
            is_guessable: text.len() < MIN_UNGUESSABLE_LENGTH || !is_random(text),
        }
    }
}

fn short_hash(bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, u64::from_le_bytes(*b"othello.")) >> (u64::BITS - BITS)
}

/// Fingerprints, ready to be looked for.
#[derive(Default)]
pub struct FingerprintSet {
    by_length: BTreeMap<usize, FxHashSet<u64>>,
}

impl FromIterator<Fingerprint> for FingerprintSet {
    fn from_iter<I: IntoIterator<Item = Fingerprint>>(fingerprints: I) -> Self {
        let mut set = Self::default();
        for Fingerprint { length, hash, .. } in fingerprints {
            set.by_length.entry(length).or_default().insert(hash);
        }
        set
    }
}

impl FingerprintSet {
    /// The parts of a text that have one of the fingerprints, and that cut through no word.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.by_length.is_empty() {
            return found;
        }
        let bytes = text.as_bytes();
        let is_a_break = |at: usize| {
            let starts_no_word = bytes
                .get(at)
                .is_none_or(|byte| !byte.is_ascii_alphanumeric());
            text.is_char_boundary(at) && (starts_no_word || !continues_a_word(&text[..at]))
        };
        for start in (0..bytes.len()).filter(|&at| !b"\":, ".contains(&bytes[at]) && is_a_break(at))
        {
            for (length, hashes) in &self.by_length {
                let end = start.saturating_add(*length);
                if is_a_break(end) && hashes.contains(&short_hash(&bytes[start..end])) {
                    found.push(start..end);
                }
            }
        }
        found
    }
}
