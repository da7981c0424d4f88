//! Comparing what people typed, whatever its case, width, emoji and punctuation.

use std::collections::BTreeSet;

pub use crate::config::typed::fold;
use crate::text::pattern;
use crate::words::{self, Concept};

/// Only the letters and digits.
pub fn key(text: &str) -> String {
    fold(text).replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// Whether a heading, after its number, holds one of a concept's words.
pub fn heading_names(heading: &str, concept: &Concept) -> bool {
    concept.is_part_of(key(heading).trim_start_matches(char::is_numeric))
}

/// The two sides of `Label: value`.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    (!value.starts_with("//")).then(|| (label.trim(), value.trim()))
}

/// The value of a line whose label is a word of one of these concepts.
pub fn value_of<'a>(line: &'a str, names: &[&Concept]) -> Option<&'a str> {
    let (label, value) = labelled(line)?;
    is_one_of(&key(label), names).then_some(value)
}

/// Whether a key is a word of one of these concepts, and nothing more.
pub fn is_one_of(key: &str, concepts: &[&Concept]) -> bool {
    concepts.iter().any(|concept| concept.is_all_of(key))
}

/// Whatever stands in quotation marks or backticks.
pub fn quotations(text: &str) -> Vec<&str> {
    pattern!(QUOTED, r#""([^"]+)"|“([^”]+)”|「([^」]+)」|`([^`]+)`"#);
    QUOTED
        .captures_iter(text)
        .map(|found| found.extract::<1>().1[0])
        .collect()
}

/// The words that carry a text's meaning. Japanese has no spaces, so it gives pairs of letters.
#[derive(Clone, Debug, Default)]
pub struct Terms(BTreeSet<String>);

impl Terms {
    pub fn in_text(text: &str) -> Self {
        pattern!(
            RUN,
            &(r"[a-z0-9]+|[\p{Han}\p{Katakana}ー]+|[\p{L}--[a-z\p{Han}\p{Katakana}\p{Hiragana}ー]]+|".to_owned() + &words::OPPOSITE_CASE.japanese())
        );
        let text = fold(text);
        let mut terms = BTreeSet::new();
        for run in RUN.find_iter(&text).map(|run| run.as_str()) {
            let letters: Vec<_> = run.chars().collect();
            if !run.is_ascii() && letters.len() > 2 && !words::OPPOSITE_CASE.is_all_of(run) {
                terms.extend(letters.windows(2).map(String::from_iter));
            } else if !words::FILLER_WORD.is_all_of(run) {
                terms.insert(stem(run).to_owned());
            }
        }
        Self(terms)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// From 0 for nothing in common to 1 for the same terms.
    pub fn likeness(&self, other: &Self) -> f64 {
        2.0 * self.shared(other) / (self.len() + other.len()).max(1) as f64
    }

    /// How much of this text the other one says too, from 0 to 1.
    pub fn share_in(&self, other: &Self) -> f64 {
        self.shared(other) / self.len().max(1) as f64
    }

    /// Whether both say the same. A different number or a "not" makes a different case.
    pub fn repeats(&self, other: &Self) -> bool {
        let is_decisive =
            |term: &String| term.contains(char::is_numeric) || words::OPPOSITE_CASE.is_all_of(term);
        let mut apart = self.0.symmetric_difference(&other.0);
        self.likeness(other) >= 0.9 && !apart.any(is_decisive)
    }

    fn shared(&self, other: &Self) -> f64 {
        self.0.intersection(&other.0).count() as f64
    }
}

fn stem(word: &str) -> &str {
    words::WORD_ENDING
        .list()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2))
        .unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::{Terms, value_of, words};

    #[test]
    fn a_label_is_known_in_any_case_and_width() {
        for line in ["Status: Done", "✅ STATUS : Done", "Ｓｔａｔｕｓ：　Done"] {
            assert_eq!(
                value_of(line, &[&words::STATUS_LABEL]),
                Some("Done"),
                "{line}"
            );
        }
    }

    #[test]
    fn a_number_or_a_negation_makes_another_case() {
        let repeats = |a, b| Terms::in_text(a).repeats(&Terms::in_text(b));
        assert!(repeats("The coupon is applied", "applies a coupon"));
        assert!(repeats("クーポンを適用できる", "クーポンが適用される"));
        assert!(!repeats(
            "会員はクーポンを適用できる",
            "会員はクーポンを適用できない"
        ));
        assert!(!repeats(
            "a signed-in customer puts 9 red wool rain jackets into one cart",
            "a signed-in customer puts 10 red wool rain jackets into one cart"
        ));
    }
}
