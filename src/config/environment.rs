//! Environment variables, with those of a `.env` file behind them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Result;

use crate::exit::Exit;
use crate::lang::translated;
use crate::text::{decode, pattern};

static VARIABLES: OnceLock<BTreeMap<String, String>> = OnceLock::new();

pub fn load() -> Result<()> {
    let bytes = std::fs::read(".env").unwrap_or_default();
    let text = decode(&bytes).map_err(|cause| Exit::Usage.because(format!(".env: {cause}")))?;
    let own = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    VARIABLES.get_or_init(|| parse(&text).into_iter().chain(own).collect());
    Ok(())
}

pub fn all() -> impl Iterator<Item = (String, String)> {
    VARIABLES.get().cloned().into_iter().flatten()
}

/// Its value without surrounding space, unless that is empty.
pub fn variable(name: &str) -> Option<String> {
    let value = VARIABLES.get()?.get(name)?.trim();
    (!value.is_empty()).then(|| value.to_owned())
}

/// As the tests' own loader, Node's dotenv, reads it: `$` is a plain character. A password that
/// was read any other way would not be masked.
fn parse(text: &str) -> Vec<(String, String)> {
    pattern!(
        ASSIGNMENT,
        r#"(?mRx) ^[\ \t]* (?:export[\ \t]+)? (?<name>[A-Za-z0-9_.-]+) (?:[\ \t]*=|:[\ \t]) [\ \t]*
        (?: (?<quoted> '(?:\\'|[^'])*' | "(?:\\"|[^"])*" | `(?:\\`|[^`])*` ) [\ \t]* (?:\#.*)? $
          | (?<bare> [^\#\r\n]* ) )"#
    );
    let assignment = |found: regex::Captures| {
        let value = match found.name("quoted").map(|quoted| quoted.as_str()) {
            Some(quoted) if quoted.starts_with('"') => quoted[1..quoted.len() - 1]
                .replace(r"\n", "\n")
                .replace(r"\r", "\r"),
            Some(quoted) => quoted[1..quoted.len() - 1].to_owned(),
            None => found["bare"].trim().to_owned(),
        };
        (found["name"].to_owned(), value)
    };
    ASSIGNMENT.captures_iter(text).map(assignment).collect()
}

/// The time, unless `SOURCE_DATE_EPOCH` pins it.
pub fn now() -> Result<String> {
    let seconds = match variable("SOURCE_DATE_EPOCH") {
        Some(pinned) => pinned.parse().ok(),
        None => Some(jiff::Timestamp::now().as_second()),
    };
    let time = seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    time.map(|time| time.to_string()).ok_or_else(|| {
        Exit::Usage.because(translated(
            "SOURCE_DATE_EPOCH must be a number of seconds since 1970",
            "SOURCE_DATE_EPOCH には 1970 年からの秒数を指定してください",
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_are_taken_as_they_are_typed() {
        let text = "# A=no\nA=lemon$tram 19 # note\r\nexport B = 'x # \"y\"' # note\rnot a line\nC=\"1\\n2\"\nD=\nE='open\nF=`a\nb`";
        let expected = [
            ("A", "lemon$tram 19"),
            ("B", "x # \"y\""),
            ("C", "1\n2"),
            ("D", ""),
            ("E", "'open"),
            ("F", "a\nb"),
        ];
        assert_eq!(
            parse(text),
            expected.map(|(name, value)| (name.to_owned(), value.to_owned()))
        );
    }
}
