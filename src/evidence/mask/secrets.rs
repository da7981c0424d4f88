//! The secrets that one call has come across, and how far each of them is masked.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use serde_json::Value;

use super::fingerprints::Fingerprint;
use super::known::{Known, is_long_enough};
use super::marks::{MARK, MASK};
use super::names::calls_it_a_secret;
use super::own_texts::{OwnTexts, is_ordinary, is_plain_word};
use super::randomness::is_word;
use super::shapes::{self, decode_parameter};
use super::spellings;
use crate::text::pattern;
use crate::words::{PASSWORD_LABEL, SECRET_HOLDER, SECRET_STEM};

/// Where a secret is masked.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Everywhere,
    /// Only where it is known to be the secret, because the same text may be any word, or is the app's own.
    AtItsSource,
}

#[derive(Clone, Default)]
pub struct Secrets {
    known: BTreeMap<String, Known>,
    /// The values of cookies, headers and parameters, which last for one session.
    tokens: BTreeSet<String>,
    /// What tests typed in the open to sign in.
    accounts: BTreeSet<String>,
    /// The `name` of each field for secrets, with what was typed into it.
    pub(super) fields: BTreeSet<(String, String)>,
    pub own_texts: OwnTexts,
    /// Some of the evidence was read by another call, so `own_texts` lacks what it shows.
    pub has_unread_evidence: bool,
    /// The secrets of earlier calls and of other shards.
    pub remembered: Vec<Fingerprint>,
}

/// Only the values under such names are parsed, since most of a text has none.
fn values_called_secrets(json: &str) -> impl Iterator<Item = Value> {
    pattern!(
        NAME_END,
        &format!(r#"(?i-u){}[\w-]*"\s*:\s*"#, SECRET_STEM.english())
    );
    NAME_END.find_iter(json).filter_map(|found| {
        let up_to_name_end = json[..found.end()].trim_end_matches(|sign| sign != '"');
        if !calls_it_a_secret(up_to_name_end.rsplit('"').nth(1)?) {
            return None;
        }
        let rest = serde_json::Deserializer::from_str(&json[found.end()..]);
        rest.into_iter().next()?.ok()
    })
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        self.add_known(secret, Known::default());
    }

    /// Adds what a test typed into a field for secrets. A form may put it into a URL under the field's name.
    pub fn add_typed(&mut self, secret: &str, field_name: Option<&str>) {
        let known = Known {
            was_typed: true,
            ..Known::default()
        };
        self.add_known(secret, known);
        self.fields
            .extend(field_name.map(|name| (name.to_owned(), secret.to_owned())));
    }

    pub fn add_known(&mut self, secret: &str, mut new: Known) {
        pattern!(VARIABLE, r"^[A-Za-z_][A-Za-z0-9_]*$");
        if secret.trim().is_empty() || MARK.replace(secret, "").is_empty() {
            return;
        }
        new.variable.take_if(|name| !VARIABLE.is_match(name));
        if let Some(old) = self.known.get_mut(secret) {
            // Of two variables with one value, the tests read the one that their code names.
            if old.variable.is_none() || old.is_only_suspected && !new.is_in_environment {
                old.variable = new.variable.or(old.variable.take());
            }
            old.is_in_environment |= new.is_in_environment;
            old.is_only_suspected &= new.is_only_suspected;
            old.was_typed |= new.was_typed;
            old.is_certain |= new.is_certain;
            return;
        }
        let (is_in_environment, is_of_a_variable) = (new.is_in_environment, new.variable.is_some());
        self.known.insert(secret.to_owned(), new);
        // The password in `postgres://qa:…@db`, or the token in a link, also turns up by itself.
        if let Some(url) = url::Url::parse(secret).ok().filter(url::Url::has_host) {
            self.add_from_urls(secret);
            let part = Known {
                is_in_environment,
                is_only_suspected: true,
                ..Known::default()
            };
            self.add_known(
                &decode_parameter(url.password().unwrap_or_default()),
                part.clone(),
            );
            let last_segment = url.path().rsplit('/').next().unwrap_or_default();
            if is_of_a_variable
                && url.password().is_none()
                && last_segment.contains(char::is_numeric)
            {
                self.add_known(last_segment, part);
            }
        }
    }

    pub fn get(&self, secret: &str) -> Option<&Known> {
        self.known.get(secret)
    }

    /// Adds the tokens of any URL in `text`.
    pub fn add_from_urls(&mut self, text: &str) {
        for token in shapes::in_urls(text) {
            self.add_token(&decode_parameter(&text[token]));
        }
    }

    /// Adds a value that is only suspected. A plain word, as in `session=expired`, is no token.
    pub fn add_token(&mut self, token: &str) {
        let is_a_word = token.len() < 16 && token.chars().all(|letter| letter.is_ascii_lowercase());
        if token.len() >= 8 && !is_a_word && !token.contains(MASK) && !self.tokens.contains(token) {
            self.tokens.insert(token.to_owned());
        }
    }

    /// Adds the token of a header such as `Authorization`, and the password in it.
    pub fn add_from_header(&mut self, value: &str) {
        let (scheme, token) = value.rsplit_once(' ').unwrap_or(("", value));
        self.add_token(token);
        if scheme.eq_ignore_ascii_case("basic")
            && let Ok(login) = BASE64_STANDARD.decode(token)
            && let Some((user, password)) = String::from_utf8_lossy(&login).split_once(':')
        {
            // Some services take a key as the user's name, with no password.
            self.add(if password.is_empty() { user } else { password });
        }
    }

    /// Adds whatever a JSON text calls a token, a password or a key.
    pub fn add_from_json(&mut self, json: &str) {
        for value in values_called_secrets(json) {
            self.add_json_value(&value);
        }
    }

    /// The same for a report, which has the config's `httpCredentials`. It has no labels, so any text counts.
    pub fn add_from_report(&mut self, json: &str) {
        for value in values_called_secrets(json) {
            self.add_json_value(&value);
            if let Some(text) = value.as_str().filter(|text| !text.starts_with('/')) {
                self.add(text);
            }
        }
    }

    fn add_json_value(&mut self, value: &Value) {
        match value {
            Value::String(text) if text.starts_with("Bearer ") || text.starts_with("Basic ") => {
                self.add_from_header(text);
            }
            // Under such a name, an app also sends its labels, its messages and its links.
            Value::String(text) => {
                let is_a_text = !text.chars().all(|letter| letter.is_ascii_graphic())
                    || text.len() < 16 && is_word(text.trim_end_matches([':', '?', '.', '*']))
                    || text.starts_with('/') && is_ordinary(text)
                    || text.contains("://");
                if !is_a_text && text.len() >= 6 {
                    self.add(text);
                }
            }
            Value::Array(items) => items.iter().for_each(|item| self.add_json_value(item)),
            Value::Object(fields) => {
                let held = SECRET_HOLDER.list();
                held.filter_map(|name| fields.get(name))
                    .for_each(|item| self.add_json_value(item));
            }
            _ => {}
        }
    }

    pub fn add_account(&mut self, name: &str) {
        self.accounts.insert(name.to_owned());
    }

    pub fn merge(&mut self, other: Self) {
        for (secret, known) in other.known {
            self.add_known(&secret, known);
        }
        // `append` would rebuild the whole set for each trace.
        self.tokens.extend(other.tokens);
        self.accounts.extend(other.accounts);
        self.fields.extend(other.fields);
        self.own_texts.merge(other.own_texts);
    }

    fn reach(&self, secret: &str, known: &Known) -> Reach {
        // Without traces, nothing shows whether an ordinary text is the app's own.
        let is_undecided = self.has_unread_evidence && !known.was_typed
            || self.own_texts.is_empty() && known.is_only_suspected;
        // Masking the word "password" in every label would give it away, and hide the labels.
        let is_a_label = PASSWORD_LABEL.has_word(&secret.to_lowercase());
        let could_be_chance = !is_long_enough(secret) || is_undecided && is_ordinary(secret);
        if could_be_chance || is_a_label || self.own_texts.include(secret, known) {
            Reach::AtItsSource
        } else {
            Reach::Everywhere
        }
    }

    /// Each secret that is known for sure, with how it is known and where it is masked.
    pub(super) fn each_known(&self) -> impl Iterator<Item = (&str, &Known, Reach)> {
        let known = self.known.iter();
        known.map(|(secret, known)| (&**secret, known, self.reach(secret, known)))
    }

    /// The tokens, but for those that are the name of an account or a text of the app's.
    pub(super) fn each_token(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(String::as_str).filter(|token| {
            let is_account =
                self.accounts.contains(*token) || self.accounts.contains(&decode_parameter(token));
            !is_account
                && !is_plain_word(token)
                && !self.known.contains_key(*token)
                && !self.own_texts.include(token, &Known::default())
        })
    }

    /// The secrets that cannot turn up by chance, and so can be masked in evidence that another call has read.
    pub fn unmistakable(&self) -> Self {
        let known = self
            .each_known()
            .filter(|(secret, _, reach)| *reach == Reach::Everywhere && !is_ordinary(secret))
            .map(|(secret, known, _)| (secret.to_owned(), known.clone()));
        Self {
            known: known.collect(),
            remembered: self.remembered.clone(),
            ..Self::default()
        }
    }

    /// The names of the variables that Othello was given.
    pub fn variable_names(&self) -> impl Iterator<Item = &String> {
        let given = self.known.values().filter(|known| known.is_in_environment);
        given.filter_map(|known| known.variable.as_ref())
    }

    /// The fingerprints by which a later call can know these secrets.
    /// It needs none for a secret that the environment or its own shape gives away.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let worth_it = self
            .known
            .iter()
            .filter(|(secret, known)| !known.is_in_environment && !shapes::shows_a_secret(secret));
        let spelled = worth_it.flat_map(|(secret, _)| {
            let mut all = spellings::direct(secret);
            all.push(spellings::json_escaped(secret));
            all
        });
        spelled
            .filter(|spelling| is_long_enough(spelling))
            .map(|spelling| Fingerprint::new(&spelling))
            .unique()
            .collect()
    }
}
