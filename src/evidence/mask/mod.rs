//! Keeps secrets out of everything that is stored or printed.

mod secrets;
mod text_set;
mod variables;

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Captures;
use serde_json::Value;

pub use self::secrets::{MASK, Secrets, is_secret_name};
use self::secrets::{MIN_LENGTH_ANYWHERE, PARAMETER, decode_parameter, is_secret_parameter};
use self::text_set::TextSet;
pub use self::variables::Variables;
use crate::text::pattern;

/// Fields that hold Othello's own words and hashes, never the user's text.
const STRUCTURAL: [&str; 13] = [
    "call",
    "component",
    "markup",
    "kind",
    "key",
    "level",
    "outcome",
    "role",
    "rules",
    "screenshot",
    "slot",
    "status",
    "type",
];

/// A secret as URLs, forms, JSON, locators, markup and paths spell it.
fn spellings(secret: &str) -> impl Iterator<Item = String> + use<> {
    const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'!')
        .remove(b'~')
        .remove(b'*')
        .remove(b'\'')
        .remove(b'(')
        .remove(b')');
    let in_url = url::Url::parse(&format!("http://h/{secret}"))
        .map(|url| url[url::Position::BeforePath..][1..].to_owned());
    let is_card = secret
        .chars()
        .all(|letter| letter.is_ascii_digit() || matches!(letter, ' ' | '-'));
    let digits: Vec<_> = secret
        .chars()
        .filter(|letter| is_card && letter.is_ascii_digit())
        .collect();
    let grouped = |gap: &str| digits.chunks(4).map(String::from_iter).join(gap);
    [
        secret.to_owned(),
        utf8_percent_encode(secret, COMPONENT).to_string(),
        utf8_percent_encode(secret, NON_ALPHANUMERIC).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        in_url.unwrap_or_default(),
        json_escaped(secret),
        secret.replace('\\', "\\\\").replace('\'', "\\'"),
        secret
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;"),
        // In the name of a test's folder.
        secret
            .split(|letter: char| letter.is_ascii_punctuation() && letter != '-' || letter == ' ')
            .filter(|part| !part.is_empty())
            .join("-"),
        grouped(""),
        grouped(" "),
        grouped("-"),
    ]
    .into_iter()
    .filter(|form| form.len() >= MIN_LENGTH_ANYWHERE)
    .collect::<BTreeSet<_>>()
    .into_iter()
}

fn json_escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

pub struct Masker {
    /// Each spelling of a secret, and what stands in its place.
    in_text: TextSet<Cow<'static, str>>,
    in_json: TextSet<()>,
    exact: BTreeSet<String>,
}

pattern!(
    CREDENTIAL,
    r#"(://)[^/\s:@"]+:[^/\s@"]+(@)|((?-u:\b)(?:Bearer|Basic) )[A-Za-z0-9_.~+/=-]{16,}"#
);

// Java and ASP.NET put the session in the path for a browser without cookies. The address works without it.
pattern!(
    SESSION_IN_PATH,
    r"(?i-u:;jsessionid=)[A-Za-z0-9_.:!*+%-]+|/\((?:[SAF]\([A-Za-z0-9_-]{16,}\))+\)"
);

impl Masker {
    pub fn new(secrets: Secrets) -> Self {
        let exact = secrets.into_set();
        let mut forms = Vec::new();
        for secret in &exact {
            // Masking the word "password" in every label would give it away, and hide the labels.
            if secret.chars().count() >= MIN_LENGTH_ANYWHERE
                && !secret.eq_ignore_ascii_case("password")
            {
                forms.extend(spellings(secret).map(|form| (form, MASK.into())));
                continue;
            }
            // How Playwright's call log and its assertion errors quote a value.
            let quotes = [
                ("fill(\"", "\")"),
                ("type(\"", "\")"),
                ("value \"", "\""),
                ("value=\"", "\""),
                (": \"", "\"\n"),
            ];
            forms.extend(quotes.map(|(before, after)| {
                let masked = format!("{before}{MASK}{after}");
                (format!("{before}{secret}{after}"), masked.into())
            }));
        }
        Self {
            in_json: forms
                .iter()
                .map(|(form, _)| (json_escaped(form), ()))
                .collect(),
            in_text: forms.into_iter().collect(),
            exact,
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let text = SESSION_IN_PATH.replace_all(text, "");
        let text = self.in_text.replace_all(&text);
        let text = PARAMETER.replace_all(&text, |found: &Captures| {
            if self.hides(found) {
                format!("{}{MASK}", &found[1])
            } else {
                found[0].to_owned()
            }
        });
        let masked = |found: &Captures| {
            let part = |number| found.get(number).map_or("", |part| part.as_str());
            [part(1), part(3), MASK, part(2)].concat()
        };
        CREDENTIAL.replace_all(&text, masked).into_owned()
    }

    fn hides(&self, parameter: &Captures) -> bool {
        let value = decode_parameter(&parameter[3]);
        is_secret_parameter(&decode_parameter(&parameter[2]), &value) || self.exact.contains(&value)
    }

    /// Masks every string in a JSON document, so that no field can be forgotten.
    pub fn mask_json<'j>(&self, json: &'j str) -> Result<Cow<'j, str>> {
        let has_secret = self.in_json.find(json).is_some()
            || json.contains("\"inputs\"")
            || CREDENTIAL.is_match(json)
            || SESSION_IN_PATH.is_match(json)
            || PARAMETER
                .captures_iter(json)
                .any(|found| self.hides(&found));
        if !has_secret {
            return Ok(json.into());
        }
        let mut document = serde_json::from_str(json)?;
        self.mask_value(&mut document, "");
        Ok(document.to_string().into())
    }

    /// For JSON from outside, in which any field and any name may hold a secret.
    pub fn mask_texts(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.mask(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_texts(item)),
            Value::Object(fields) => {
                let masked = std::mem::take(fields).into_iter().map(|(name, mut field)| {
                    self.mask_texts(&mut field);
                    (self.mask(&name), field)
                });
                *fields = masked.collect();
            }
            _ => {}
        }
    }

    fn mask_value(&self, value: &mut Value, field: &str) {
        match value {
            // An agent's input that is a known secret is that secret, however short.
            Value::String(text) if field == "inputs" && self.exact.contains(text) => {
                MASK.clone_into(text)
            }
            Value::String(text) if !STRUCTURAL.contains(&field) => *text = self.mask(text),
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.mask_value(item, field)),
            Value::Object(fields) => fields
                .iter_mut()
                .for_each(|(name, value)| self.mask_value(value, name)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masker(secrets: &[&str]) -> Masker {
        let mut known = Secrets::default();
        secrets.iter().for_each(|secret| known.add(secret));
        Masker::new(known)
    }

    #[test]
    fn a_long_secret_is_masked_in_every_spelling() {
        let masker = masker(&["p@ss word'1!", "4242 4242 4242 4242"]);
        for text in [
            "p@ss word'1!",
            "p%40ss%20word'1!",
            "p%40ss+word%271%21",
            r"p@ss word\'1!",
            "4242424242424242",
            "p-ss-word-1",
        ] {
            assert_eq!(masker.mask(&format!("<{text}>")), "<***>");
        }
    }

    #[test]
    fn a_short_secret_is_masked_only_at_its_source() {
        let masker = masker(&["admin"]);
        assert_eq!(
            masker.mask("http://h/admin?p=admin&q=x"),
            "http://h/admin?p=***&q=x"
        );
        assert_eq!(
            masker.mask(r#"the admin page: fill("admin")"#),
            r#"the admin page: fill("***")"#
        );
    }

    #[test]
    fn tokens_in_urls_and_headers_are_masked_unseen() {
        let masker = masker(&[]);
        assert_eq!(
            masker.mask("http://u:p@h/?code=JP#access_token=a1"),
            "http://***@h/?code=JP#access_token=***"
        );
        assert_eq!(
            masker.mask("Authorization: Bearer abcdefghijklmnop12"),
            "Authorization: Bearer ***"
        );
        assert_eq!(
            masker.mask("値はBearer abcdefghijklmnop12です"),
            "値はBearer ***です"
        );
    }

    #[test]
    fn masking_json_spares_its_structure() {
        let masked = masker(&["checkbox", "a\"b\\cdefgh"])
            .mask_json(r#"{"role":"checkbox","checkbox":["a\"b\\cdefgh","checkbox"]}"#)
            .unwrap()
            .into_owned();
        assert_eq!(masked, r#"{"role":"checkbox","checkbox":["***","***"]}"#);
    }
}
