//! Text that no CI runner takes for a command.

use std::borrow::Cow;

use super::{pattern, printable};

// GitHub's, Azure's and TeamCity's runners obey `##[`, `##vso[` and `##teamcity[` anywhere in a line.
pattern!(COMMAND, r"##([a-z]*\[)");

/// One line that no runner obeys. GitHub's also takes `::` at the start of a line for a command.
pub fn defuse(line: &str) -> String {
    let line = printable(line).replace('\n', " ");
    let line = COMMAND.replace_all(&line, "## $1");
    if line.trim_start().starts_with("::") {
        line.replacen("::", ": :", 1)
    } else {
        line.into_owned()
    }
}

/// An escape keeps the runner from seeing a command, and changes nothing for a reader of JSON.
pub fn defuse_json(json: &str) -> Cow<'_, str> {
    COMMAND.replace_all(json, r"#\u0023$1")
}
