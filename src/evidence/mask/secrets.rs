//! What is a secret.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use crate::cache::memoized;
use crate::text::{pattern, words};

/// Whether the name of a query parameter, cookie, header or variable suggests a secret.
pub fn is_secret_name(name: &str) -> bool {
    pattern!(
        NAME,
        r"(token|secret|password|passwd|passphrase|apikey|session|sessionid|sessid|credentials?|signature)\b|\b(pass|pwd|pw|pin|otp|jwt|sid|sig|auth|authorization|csrf|xsrf|cvv|cvc|card ?number|(api|access|private|secret) key)\b"
    );
    memoized!(bool, name, || NAME.is_match(&words(name)))
}

pub(super) fn is_secret_parameter(name: &str, value: &str) -> bool {
    // `code` and `key` also name countries and sort orders.
    is_secret_name(name) || (matches!(name, "code" | "key" | "ticket") && value.len() >= 16)
}

pub(super) fn decode_parameter(text: &str) -> String {
    percent_decode_str(&text.replace('+', " "))
        .decode_utf8_lossy()
        .into_owned()
}

/// The secrets that one call has come across.
#[derive(Default)]
pub struct Secrets {
    known: BTreeSet<String>,
    suspected: BTreeSet<String>,
    /// What tests typed in the open to sign in.
    accounts: BTreeSet<String>,
}

pattern!(pub(super) PARAMETER, r#"([?&#]([A-Za-z0-9_.%\[\]-]{1,64})=)([^&#\s"'`<>\\]+)"#);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if !secret.trim().is_empty() && secret != MASK && !self.known.contains(secret) {
            self.known.insert(secret.to_owned());
        }
    }

    /// Adds the secret-looking query values of any URL in `text`.
    pub fn add_from_urls(&mut self, text: &str) {
        for found in PARAMETER.captures_iter(text) {
            let (name, value) = (decode_parameter(&found[2]), decode_parameter(&found[3]));
            if is_secret_parameter(&name, &value) {
                self.add_token(&value);
            }
        }
    }

    /// Adds a value that is only suspected. A plain word, as in `session=expired`, is no token.
    pub fn add_token(&mut self, token: &str) {
        let is_word = token.len() < 16 && token.chars().all(|letter| letter.is_ascii_lowercase());
        if token.len() >= MIN_LENGTH_ANYWHERE && !is_word && !self.suspected.contains(token) {
            self.suspected.insert(token.to_owned());
        }
    }

    pub fn add_account(&mut self, name: &str) {
        self.accounts.insert(name.to_owned());
    }

    pub fn merge(&mut self, other: Self) {
        // `append` would rebuild the whole set for each trace.
        self.known.extend(other.known);
        self.suspected.extend(other.suspected);
        self.accounts.extend(other.accounts);
    }

    pub(super) fn into_set(mut self) -> BTreeSet<String> {
        let is_account = |token: &String| {
            self.accounts.contains(token) || self.accounts.contains(&decode_parameter(token))
        };
        let tokens = self
            .suspected
            .into_iter()
            .filter(|token| !is_account(token));
        self.known.extend(tokens);
        self.known
    }
}

pub const MASK: &str = "***";

/// A shorter secret could be any word, so it is masked only where it is known to be the secret.
pub const MIN_LENGTH_ANYWHERE: usize = 8;
