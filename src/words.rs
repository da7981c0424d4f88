//! The concepts of `data/words`. `build.rs` writes a static for each, such as `SIGN_OUT`.

use std::borrow::Cow;
use std::sync::OnceLock;

use itertools::Itertools;
use regex::Regex;

include!(concat!(env!("OUT_DIR"), "/concepts.rs"));

/// The English and Japanese words for one thing.
pub struct Concept {
    english: &'static [&'static str],
    japanese: &'static [&'static str],
    /// A text keeps its punctuation, and is not split into words first.
    as_written: bool,
    anywhere: OnceLock<Regex>,
    whole: OnceLock<Regex>,
    inside_words: OnceLock<Regex>,
}

impl Concept {
    const fn new(
        english: &'static [&'static str],
        japanese: &'static [&'static str],
        as_written: bool,
    ) -> Self {
        Self {
            english,
            japanese,
            as_written,
            anywhere: OnceLock::new(),
            whole: OnceLock::new(),
            inside_words: OnceLock::new(),
        }
    }

    /// Whether the text holds one of the words.
    pub fn is_in(&self, text: &str) -> bool {
        let regex = self.anywhere.get_or_init(|| self.compile(&self.bounded()));
        regex.is_match(&self.prepare(text))
    }

    /// Whether the text is one of the words, and nothing more.
    pub fn is_all_of(&self, text: &str) -> bool {
        let regex = self
            .whole
            .get_or_init(|| self.compile(&format!("^{}$", self.any())));
        regex.is_match(&self.prepare(text))
    }

    /// Like [`Self::is_in`], but also inside another word. It is for a text whose spaces have been taken out.
    pub fn is_part_of(&self, text: &str) -> bool {
        let regex = self.inside_words.get_or_init(|| self.compile(&self.any()));
        regex.is_match(&self.prepare(text))
    }

    /// Whether the text is exactly one of the words, for an entry whose words are plain. It needs no regular expression.
    pub fn has_word(&self, text: &str) -> bool {
        self.list().any(|word| word == text)
    }

    /// The words as the files give them, the English ones first.
    pub fn list(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.english.iter().chain(self.japanese).copied()
    }

    /// A part of a regular expression that matches any of the words, even inside another word.
    pub fn any(&self) -> String {
        format!("(?:{})", self.list().join("|"))
    }

    /// The same for the English words alone.
    pub fn english(&self) -> String {
        format!("(?:{})", self.english.join("|"))
    }

    /// The same for the Japanese words alone.
    pub fn japanese(&self) -> String {
        format!("(?:{})", self.japanese.join("|"))
    }

    /// Like [`Self::any`], but an English word must stand by itself. Japanese has no spaces to tell that by.
    pub fn bounded(&self) -> String {
        let mut parts = Vec::from_iter(self.japanese.iter().map(|word| (*word).to_owned()));
        if !self.english.is_empty() {
            parts.insert(0, format!(r"\b(?:{})\b", self.english.join("|")));
        }
        format!("(?:{})", parts.join("|"))
    }

    fn compile(&self, source: &str) -> Regex {
        let flags = if self.as_written { "(?i)" } else { "" };
        Regex::new(&format!("{flags}{source}")).expect("a test compiles every concept")
    }

    fn prepare<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.as_written {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(crate::text::words(text))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_concept_matches_its_examples_and_none_of_its_counterexamples() {
        let entries: &[(&str, &Concept, &[&str], &[&str])] =
            &include!(concat!(env!("OUT_DIR"), "/examples.rs"));
        let mut wrong = Vec::new();
        for (name, concept, examples, counterexamples) in entries {
            if examples.is_empty() || counterexamples.is_empty() {
                wrong.push(format!("{name} lacks examples or counterexamples"));
            }
            for example in examples.iter().filter(|text| !concept.is_in(text)) {
                wrong.push(format!("{name} misses {example:?}"));
            }
            for counterexample in counterexamples.iter().filter(|text| concept.is_in(text)) {
                wrong.push(format!("{name} matches {counterexample:?}"));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
