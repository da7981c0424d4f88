//! Environment variables, with those of a `.env` file behind them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::exit::Exit;
use crate::lang::tr;
use crate::text::{decode, pattern};
use crate::words::{EXAMPLE_FILE, GENERATED_FOLDER};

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

/// The variables of the project's other env files, such as `.env.local` and `e2e/.env`, which the tests may load.
/// They set nothing for Othello, which only has to know the secrets among them.
pub fn of_other_files() -> Vec<(String, String)> {
    pattern!(ENV_FILE, r"^\.env(\.[\w.-]+)?$|\.env$");
    pattern!(EXAMPLE, &EXAMPLE_FILE.any());
    const DEPTH: usize = 3;
    const MAX_ENTRIES: usize = 10_000;
    let name_of = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_searched = |entry: &DirEntry| {
        let name = name_of(entry);
        let is_skipped = name.starts_with('.') || GENERATED_FOLDER.has_word(&name);
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped
    };
    let below = |folder: &Path, depth| {
        let entries = WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter();
        entries
            .filter_entry(is_searched)
            .flatten()
            .take(MAX_ENTRIES)
    };
    // The folders from here up to the root of the repository, if there is one.
    let here = std::env::current_dir().unwrap_or_default();
    let height = here
        .ancestors()
        .position(|folder| folder.join(".git").exists());
    let upwards = here.ancestors().take(height.unwrap_or_default() + 1);
    let entries = upwards
        .flat_map(|folder| below(folder, 1))
        .chain(below(&here, DEPTH));
    let mut variables = Vec::new();
    for entry in entries {
        let name = name_of(&entry);
        if ENV_FILE.is_match(&name) && !EXAMPLE.is_match(&name) && entry.path().is_file() {
            let bytes = std::fs::read(entry.path()).unwrap_or_default();
            variables.extend(parse(&decode(&bytes).unwrap_or_default()));
        }
    }
    variables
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
        Exit::Usage.because(tr!(
            "SOURCE_DATE_EPOCH must be a number of seconds since 1970",
            "SOURCE_DATE_EPOCH には 1970 年からの秒数を指定してください"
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
