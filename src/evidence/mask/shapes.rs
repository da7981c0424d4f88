//! Secrets that show what they are: by their own shape, or by the words before them.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::marks::MASK;
use super::names::{calls_it_a_secret, is_secret_name};
use super::randomness::{is_hex, is_random, is_varied, is_word};
use crate::judge::volatile::UUID;
use crate::text::pattern;
use crate::words::{BEFORE_A_HASH, BEFORE_A_TOKEN, CODE_PARAMETER, HASH, SECRET_LABEL};

pattern!(
    KEY,
    r"(?x-u)
    -----BEGIN\ [A-Z0-9\ ]+-----(?:(?su:.)*?-----END\ [A-Z0-9\ ]+-----|(?:[A-Za-z0-9+/=\s]|\\[nr])*)
    | eyJ[\w-]{8,}(?:\.[\w-]+){1,4}                                      # a JWT
    | (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|sk-|AIza|ya29\.
        |npm_|pypi-|hf_|lin_api_|shp(?:at|ca|ss)_|dop_v1_|SG\.[\w-]+\.)[\w-]{12,}
    | A[KS]IA[A-Z0-9]{16}
    | (?:\$(?:2[aby]|argon2\w*|[156y]|scrypt)|pbkdf2[_:]sha[\d:]+)\$[\w$=,./+-]{20,}  # the hash of a password"
);

// Of each alternative, the group is the secret.
pattern!(
    CREDENTIAL,
    r#"://([^/\s:@"]*:[^/\s@"]+)@|(?:Bearer|Basic) ([A-Za-z0-9_.~+/=-]{16,})|hooks\.slack\.com/services/([A-Za-z0-9/]{20,})"#
);

// A value with its signature after a dot, as web frameworks put into links. The hash in a file's name is shorter, or in hex.
pattern!(SIGNED, r"(?-u)[\w-]{4}\.([\w-]{24,})");

pattern!(
    PARAMETER,
    r#"[?&#]([A-Za-z0-9_.%\[\]-]{1,64})=([^&#\s"'`<>\\]+)"#
);

// A link that lets its holder in.
pattern!(
    TOKEN_IN_PATH,
    &format!(
        r"(?i-u)[/_-]{}/(?<token>[\w-]{{16,}})",
        BEFORE_A_TOKEN.english()
    )
);

pattern!(LABELLED, &{
    let label = format!(
        "((?-u:{})|{})",
        SECRET_LABEL.english(),
        SECRET_LABEL.japanese()
    );
    let link = r#"\\?["']?(?: ?[:=：] ?| is |は ?)"#;
    format!(r#"(?i){label}{link}(?<quote>\\?["'「])?(?<value>[!#$%*+\-./0-9:?@A-Z^_a-z~]+)"#)
});

pattern!(LONG_RUN, r"[A-Za-z0-9+/_-]{32,}=*");
pattern!(pub LONG_WORD, r"[A-Za-z0-9_-]{32,}");

pub fn decode_parameter(text: &str) -> String {
    percent_decode_str(&text.replace('+', " "))
        .decode_utf8_lossy()
        .into_owned()
}

/// Private keys, JWTs, the keys of well-known services, signatures, hashes of passwords, and logins in URLs and headers.
pub(super) fn keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let keys = KEY.find_iter(text).filter(|found| {
        let is_inside_a_word = continues_a_word(&text[..found.start()])
            && found.as_str().starts_with(char::is_alphabetic);
        !is_inside_a_word && is_a_real_key(found.as_str())
    });
    let logins = CREDENTIAL.captures_iter(text).filter_map(|found| {
        let secret = found.iter().skip(1).flatten().next()?;
        // "Basic authentication" is no header.
        (!is_word(secret.as_str())).then(|| secret.range())
    });
    let signatures = SIGNED.captures_iter(text).filter_map(|found| found.get(1));
    let signatures = signatures.filter(|own| is_random(own.as_str()) && !is_hex(own.as_str()));
    keys.chain(signatures)
        .map(|found| found.range())
        .chain(logins)
}

/// Whether what follows this text would be part of its last word. An escape, as in `\n` or `%3D`, ends a word.
pub(super) fn continues_a_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] => false,
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}

/// A placeholder such as `ghp_xxxxxxxxxxxx` and a class such as `sk-fading-circle` only begin like keys.
fn is_a_real_key(text: &str) -> bool {
    pattern!(BODY, r"[A-Za-z0-9+/]{16}");
    if text.starts_with("-----") {
        return BODY.is_match(text);
    }
    let has_chance_in_it =
        |part: &str| part.len() >= 8 && part.contains(|letter: char| !letter.is_ascii_lowercase());
    is_varied(text) && text.split(['-', '_']).any(has_chance_in_it)
}

/// The values of a URL's secret parameters, and the token in a link that signs in or resets a password.
pub(super) fn in_urls(text: &str) -> impl Iterator<Item = Range<usize>> {
    let parameters = PARAMETER.captures_iter(text).filter_map(|found| {
        let value = found.get(2)?;
        is_secret_parameter(&found[1], value.as_str()).then(|| value.range())
    });
    let segments = TOKEN_IN_PATH
        .captures_iter(text)
        .filter_map(|found| found.name("token"))
        .filter(|token| is_random(token.as_str()) || UUID.is_match(token.as_str()));
    parameters.chain(segments.map(|token| token.range()))
}

fn is_secret_parameter(name: &str, value: &str) -> bool {
    let name = decode_parameter(name);
    if matches!(value, "true" | "false" | "0" | "1") {
        return false;
    }
    let is_long_code = CODE_PARAMETER.has_word(&name) && value.len() >= 16;
    calls_it_a_secret(&name) || is_secret_name(&name) && !is_word(value) || is_long_code
}

/// What follows words such as `password:` or `token is`, if it is a known secret or is no ordinary word.
pub(super) fn labelled(text: &str, is_known: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    for found in LABELLED.captures_iter(text) {
        let Some(written) = found.name("value") else {
            continue;
        };
        let value = written.as_str().trim_end_matches(['.', ':']);
        let has_letters = value.contains(char::is_alphabetic);
        let is_mixed = value.len() >= 6 && has_letters && value.contains(char::is_numeric);
        let is_quoted = found.name("quote").is_some() && value.len() >= 8 && !is_word(value);
        let is_an_address = value.starts_with('/') || value.contains("://");
        if is_known(value) || (is_mixed || is_quoted) && !is_an_address {
            values.push(written.start()..written.start() + value.len());
        }
    }
    values
}

/// Random strings that are longer than apps make their ids. A hash is left where the text calls it one.
pub(super) fn long_tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    for run in LONG_RUN.find_iter(text) {
        let is_a_path = run.as_str().starts_with('/')
            || text[..run.start()].ends_with(['.', ':', '%']) && run.as_str().contains('/');
        let begins_with_a_word = run.as_str().split('/').next().is_some_and(is_word);
        if !is_a_path && !begins_with_a_word && is_random(run.as_str()) {
            tokens.push(run.range());
            continue;
        }
        for word in LONG_WORD.find_iter(run.as_str()) {
            let start = run.start() + word.start();
            if is_random(word.as_str()) {
                tokens.push(start..start + word.len());
            } else if !text[..start].ends_with('/') {
                // In an address, words before a random string make it a slug. Elsewhere they only label it.
                let last = word.as_str().rsplit(['-', '_']).next().unwrap_or_default();
                if last.len() >= 32 && is_random(last) {
                    tokens.push(start + word.len() - last.len()..start + word.len());
                }
            }
        }
    }
    tokens.retain(|token| !is_called_a_hash(text, token.clone()));
    tokens
}

/// Whether the words before a string of hex digits say that it is the hash of a commit or a file.
pub fn is_called_a_hash(text: &str, hex: Range<usize>) -> bool {
    pattern!(LEADS_TO_A_HASH, &{
        let (name, segment) = (HASH.english(), BEFORE_A_HASH.english());
        format!(r"(?i-u)(\b({name}|{segment})[/:= ]+|\.\.)$")
    });
    is_hex(&text[hex.clone()]) && LEADS_TO_A_HASH.is_match(&text[..hex.start])
}

/// Whether a value is a secret, or holds one, whatever it is called.
pub(super) fn shows_a_secret(value: &str) -> bool {
    let mut found = keys(value).chain(in_urls(value)).chain(long_tokens(value));
    found.any(|range| !value[range].contains(MASK))
}
