//! Comparing what people typed, whatever its case, width, emoji and punctuation.

use std::collections::BTreeSet;

pub use crate::config::typed::fold;
use crate::text::pattern;

/// Only the letters and digits.
pub fn key(text: &str) -> String {
    fold(text).replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The two sides of `Label: value`.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    (!value.starts_with("//")).then(|| (label.trim(), value.trim()))
}

/// The value of a line whose label has one of these keys.
pub fn value_of<'a>(line: &'a str, keys: &[&str]) -> Option<&'a str> {
    let (label, value) = labelled(line)?;
    keys.contains(&key(label).as_str()).then_some(value)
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
    pub fn of(text: &str) -> Self {
        pattern!(
            RUN,
            r"[a-z0-9]+|[\p{Han}\p{Katakana}ー]+|[\p{L}--[a-z\p{Han}\p{Katakana}\p{Hiragana}ー]]+|ない|ません"
        );
        pattern!(
            FILLER,
            r"^(an?|the|is|are|be|it|its|i|my|of|to|in|on|at|as|by|for|and|or|with|that|this|can|should)$"
        );
        let text = fold(text);
        let mut terms = BTreeSet::new();
        for run in RUN.find_iter(&text).map(|run| run.as_str()) {
            let letters: Vec<_> = run.chars().collect();
            if !run.is_ascii() && letters.len() > 2 {
                terms.extend(letters.windows(2).map(String::from_iter));
            } else if !FILLER.is_match(run) {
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
        pattern!(
            DECISIVE,
            r"\d|^(no|not|never|cannot|without|invalid|wrong|ない|ませ)$"
        );
        let mut apart = self.0.symmetric_difference(&other.0);
        self.likeness(other) >= 0.9 && !apart.any(|term| DECISIVE.is_match(term))
    }

    fn shared(&self, other: &Self) -> f64 {
        self.0.intersection(&other.0).count() as f64
    }
}

fn stem(word: &str) -> &str {
    ["ing", "ied", "ies", "ed", "es", "s", "e", "y"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2))
        .unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::{Terms, value_of};

    #[test]
    fn a_label_is_known_in_any_case_and_width() {
        for line in ["Status: Done", "✅ STATUS : Done", "Ｓｔａｔｕｓ：　Done"] {
            assert_eq!(value_of(line, &["status"]), Some("Done"), "{line}");
        }
    }

    #[test]
    fn a_number_or_a_negation_makes_another_case() {
        let repeats = |a, b| Terms::of(a).repeats(&Terms::of(b));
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
