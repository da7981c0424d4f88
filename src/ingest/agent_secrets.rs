//! Secrets in an agent's result. It says what was entered, and seldom into which field.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value};

use super::archive::read_file;
use super::json::parse_after_banner;
use crate::config::UniqueKeys;
use crate::evidence::mask::names::calls_it_a_secret;
use crate::evidence::mask::{Masker, Secrets};
use crate::evidence::run::{Run, TestRun};
use crate::judge::request::login_pages;
use crate::store::json;
use crate::text::{hash, pattern, words};
use crate::words::{SIGN_IN, SIGNED_IN};

/// The field in which a result file that Othello has masked keeps the hash that it had.
const FIRST_HASH: &str = "othello_masked_from";

/// The hash by which a result file is known, so that masking it does not make it a new result.
pub fn lasting_hash(bytes: &[u8]) -> String {
    pattern!(
        FIELD,
        &format!(r#"^\{{\s*"{FIRST_HASH}": "([0-9a-f]{{16}})""#)
    );
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]);
    FIELD
        .captures(&head)
        .map_or_else(|| hash(bytes), |found| found[1].to_owned())
}

/// Masks the inputs that may be passwords. They are only guessed, so they are masked in this result and nowhere else.
/// `file` is the result's own file if that is in the workspace, and is masked too.
pub fn mask(run: &mut Run, file: Option<&Path>, masker: &Masker) -> Result<()> {
    let mut guessed = Secrets::default();
    for test in &run.tests {
        passwords_of(test)
            .iter()
            .for_each(|password| guessed.add(password));
    }
    let guessed = Masker::new(guessed);
    // The call's own masker goes first, since it knows the names of variables.
    let json = masker.mask_json(&serde_json::to_string(run)?)?.into_owned();
    *run = serde_json::from_str(&guessed.mask_json(&json)?)?;
    let Some(file) = file else {
        return Ok(());
    };
    let bytes = read_file(file)?;
    let UniqueKeys(written) = parse_after_banner(&bytes)?;
    let mut masked = written.clone();
    masker.mask_texts(&mut masked);
    guessed.mask_texts(&mut masked);
    if let Value::Object(fields) = &masked
        && masked != written
    {
        let mut whole = Map::from_iter([(FIRST_HASH.to_owned(), lasting_hash(&bytes).into())]);
        whole.extend(fields.clone());
        json::write(file, &whole)?;
    }
    Ok(())
}

fn passwords_of(test: &TestRun) -> Vec<String> {
    let Some(claim) = &test.claim else {
        return Vec::new();
    };
    let about = format!(
        "{} {}",
        test.title(),
        claim.description.as_deref().unwrap_or_default()
    );
    let is_about_a_secret = words(&about).split(' ').any(calls_it_a_secret);
    let signs_in = SIGN_IN.is_in(&about)
        || SIGNED_IN.is_in(&about)
        || claim
            .visited_urls
            .iter()
            .any(|url| login_pages::is_hinted_at_by(url));
    let mut passwords = Vec::new();
    for (at, input) in claim.inputs.iter().enumerate() {
        // A form asks for the account first, and then for its password.
        let is_in_its_place = at == 1 && (signs_in || is_about_a_secret)
            || claim.inputs.len() == 1 && is_about_a_secret;
        if let Some(value) = labelled_secret(input) {
            passwords.push(value);
        } else if is_in_its_place || looks_like_a_password(input) {
            passwords.push(input.clone());
        }
    }
    passwords
}

/// The value in `Password: …`, or in `{"field": "Password", "value": …}`.
fn labelled_secret(input: &str) -> Option<String> {
    if let Ok(Value::Object(fields)) = serde_json::from_str(input) {
        let mut labels = fields.iter().filter(|(name, _)| *name != "value");
        let is_secret = labels.any(|(_, label)| label.as_str().is_some_and(calls_it_a_secret));
        return is_secret.then(|| fields.get("value")?.as_str().map(str::to_owned))?;
    }
    let (label, value) = input.split_once([':', '=', '：'])?;
    calls_it_a_secret(label).then(|| value.trim().to_owned())
}

/// One word that mixes small letters with digits or symbols, and is no address or file.
fn looks_like_a_password(input: &str) -> bool {
    pattern!(ADDRESS, r"^/|://|^[^@]+@[^@]+\.\w+$|\.[a-z]{2,4}$");
    input.len() >= 8
        && input
            .chars()
            .all(|letter| letter.is_ascii_graphic() && letter != '"')
        && input.contains(char::is_lowercase)
        && input.contains(|letter: char| letter.is_numeric() || "!#$%&*+?@^".contains(letter))
        && !ADDRESS.is_match(input)
}
