//! A password may happen to be the app's address, the path of a page or the name of a button.
//! Masking those would change the analysis, and would tell every reader what the password is.

use rustc_hash::FxHashSet;

use super::known::{Known, is_long_enough};
use super::names::is_secret_name;
use super::randomness::{is_random, is_word};
use crate::urls;

/// A longer run of letters is more likely to be made up than to be a word.
const LONGEST_WORD: usize = 14;

/// The texts that the app and the tests have whatever their secrets are.
#[derive(Clone, Default)]
pub struct OwnTexts {
    origins: FxHashSet<String>,
    /// Without the slashes at their ends.
    paths: FxHashSet<String>,
    /// Names of controls, headings and segments of paths, and each of their words.
    labels: FxHashSet<String>,
    /// The words of titles, and of the messages that tests expect.
    prose: FxHashSet<String>,
}

/// Whether a secret is one word that any app might use.
pub fn is_plain_word(secret: &str) -> bool {
    secret.len() <= LONGEST_WORD && is_word(secret) && !is_secret_name(secret)
}

fn is_phrase(secret: &str) -> bool {
    secret.contains(' ') || !secret.is_ascii()
}

/// Whether a text is written as apps write the names of their buttons.
pub fn is_like_a_label(text: &str) -> bool {
    let has_a_capital =
        text.starts_with(|letter: char| !letter.is_ascii() || letter.is_uppercase());
    has_a_capital && (is_phrase(text) || is_plain_word(text))
}

/// Whether a secret could turn up by chance, so that only the traces can tell whether it has leaked.
pub fn is_ordinary(secret: &str) -> bool {
    let is_a_number = secret.len() < 13 && secret.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_path = secret.starts_with('/') && !is_random(secret);
    is_a_number || is_a_path || is_plain_word(secret) || is_like_a_label(secret)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphabetic())
        .filter(|word| is_long_enough(word))
}

fn insert(set: &mut FxHashSet<String>, text: &str) {
    if !set.contains(text) {
        set.insert(text.to_owned());
    }
}

impl OwnTexts {
    /// Adds the origin of a page that a test was on.
    pub fn add_origin(&mut self, url: &str) {
        if !self.origins.iter().any(|origin| {
            url.strip_prefix(origin)
                .is_some_and(|rest| rest.starts_with('/'))
        }) {
            self.origins.extend(urls::origin_of(url));
        }
    }

    /// Adds the whole path of a page or a link.
    pub fn add_path(&mut self, path: &str) {
        insert(&mut self.paths, path.trim_matches('/'));
    }

    pub fn add_label(&mut self, label: &str) {
        if is_long_enough(label) && !self.labels.contains(label) {
            for text in words_of(label).chain([label]) {
                insert(&mut self.labels, text);
            }
        }
    }

    pub fn add_prose(&mut self, sentence: &str) {
        if sentence.contains(' ') {
            words_of(sentence).for_each(|word| insert(&mut self.prose, word));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.origins.extend(other.origins);
        self.paths.extend(other.paths);
        self.labels.extend(other.labels);
        self.prose.extend(other.prose);
    }

    pub fn is_empty(&self) -> bool {
        self.origins.is_empty()
    }

    /// Whether a secret is a URL of the app, or a part of the app's origin.
    pub fn has_address(&self, secret: &str) -> bool {
        let is_on_the_app = urls::origin_of(secret).is_some_and(|own| self.origins.contains(&own));
        let part = secret.trim_end_matches('/');
        is_on_the_app || self.origins.iter().any(|origin| origin.contains(part))
    }

    /// Whether the app or the tests would have this text even if it were no secret.
    pub fn include(&self, secret: &str, known: &Known) -> bool {
        if is_random(secret) {
            return false;
        }
        if self.has_address(secret) {
            return true;
        }
        // The test's code puts a variable there.
        if known.is_certain {
            return false;
        }
        let bare = secret.trim_matches('/');
        // An app puts a token into an address, and never a password.
        let is_a_password = known.was_typed || known.is_in_environment && !known.is_only_suspected;
        let is_in_a_path = (is_a_password || is_ordinary(secret))
            && (self.paths.contains(bare)
                || secret.contains('/') && self.paths.iter().any(|path| path.contains(bare)));
        let is_a_segment =
            known.was_typed && secret.contains(['-', '_']) && secret.split(['-', '_']).all(is_word);
        let could_be_a_label = is_plain_word(secret) || is_phrase(secret) || is_a_segment;
        // A test that types `incorrect` has that word in its title too.
        let is_prose =
            known.variable.is_none() && is_plain_word(secret) && self.prose.contains(secret);
        is_in_a_path || could_be_a_label && self.labels.contains(secret) || is_prose
    }
}

/// Whether a part of a text lies in the origin of a URL, or is its whole path.
pub fn is_the_address(text: &str, start: usize, end: usize) -> bool {
    let is_a_break = |letter: char| letter.is_whitespace() || "\"'`<>(),".contains(letter);
    let url_start = text[..start]
        .trim_end_matches(|letter| !is_a_break(letter))
        .len();
    let url = text[url_start..]
        .split(is_a_break)
        .next()
        .unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else {
        return false;
    };
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host_end = scheme.len() + "://".len() + host.len();
    let path = url[host_end..].split(['?', '#']).next().unwrap_or_default();
    let (start, end) = (start - url_start, end - url_start);
    let is_in_origin = end <= host_end + path.len().min(1) && !host.contains('@');
    let is_whole_path = (host_end..=host_end + 1).contains(&start)
        && url.get(start..end).map(|part| part.trim_matches('/')) == Some(path.trim_matches('/'));
    is_in_origin || is_whole_path
}
