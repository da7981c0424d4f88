//! The ways in which a secret is written on its way through an app.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::text::fold_space;

/// The spellings that a test gets by putting the secret into a text or a URL.
pub fn direct(secret: &str) -> Vec<String> {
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
    let spellings = [
        secret.to_owned(),
        secret.trim().to_owned(),
        utf8_percent_encode(secret, COMPONENT).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        in_url.unwrap_or_default(),
    ];
    spellings.into_iter().unique().collect()
}

/// The spellings of JSON, locators, markup, a page's text, the names of folders and card numbers.
pub fn indirect(secret: &str) -> Vec<String> {
    let in_folder = secret
        .split(|letter: char| letter.is_ascii_punctuation() && letter != '-' || letter == ' ')
        .filter(|part| !part.is_empty())
        .join("-");
    let mut spellings = vec![
        utf8_percent_encode(secret, NON_ALPHANUMERIC).to_string(),
        json_escaped(secret),
        secret.replace('\\', "\\\\").replace('\'', "\\'"),
        secret
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;"),
        fold_space(secret),
    ];
    // Without its symbols, `Password!` would be a word of every login page.
    if !in_folder.chars().all(char::is_alphabetic) {
        spellings.push(in_folder);
    }
    let is_a_number = secret
        .chars()
        .all(|letter| letter.is_ascii_digit() || matches!(letter, ' ' | '-'));
    if is_a_number {
        let digits = secret.chars().filter(char::is_ascii_digit).collect_vec();
        spellings
            .extend(["", " ", "-"].map(|gap| digits.chunks(4).map(String::from_iter).join(gap)));
    }
    spellings
}

pub fn in_base64(secret: &str) -> String {
    BASE64_STANDARD_NO_PAD.encode(secret)
}

pub fn json_escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
