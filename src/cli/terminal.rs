//! All printing: people's text on stderr, and one JSON document on stdout.

use std::io::Write;

use crate::commands::context::Log;
use crate::lang::tr;
use crate::render::annotation::Annotation;
use crate::text::ci_log::{defuse, defuse_json};

/// Prints one line. Whatever it quotes cannot break the line or pass for a CI runner's command.
pub fn say(line: impl AsRef<str>) {
    // A closed pipe is no reason to stop.
    let _ = writeln!(std::io::stderr().lock(), "{}", defuse(line.as_ref()));
}

/// The same for what a command was asked for, which goes to stdout.
pub fn answer(line: impl AsRef<str>) {
    let _ = writeln!(std::io::stdout().lock(), "{}", defuse(line.as_ref()));
}

pub fn warn(line: impl AsRef<str>) {
    say(tr!("warning: {}", "警告: {}", line.as_ref()));
}

pub fn error(line: impl AsRef<str>) {
    say(tr!("error: {}", "エラー: {}", line.as_ref()));
}

pub fn print_usage(text: &str, is_an_error: bool) {
    match is_an_error {
        true => text.lines().for_each(say),
        false => drop(writeln!(std::io::stdout().lock(), "{text}")),
    }
}

pub fn print_json(document: &impl serde::Serialize) {
    let json = serde_json::to_string_pretty(document).unwrap_or_default();
    let _ = writeln!(std::io::stdout().lock(), "{}", defuse_json(&json));
}

/// The runner reads commands from stderr too, which leaves stdout to `--json`.
pub fn annotate(annotation: &Annotation) {
    let _ = writeln!(std::io::stderr().lock(), "{}", annotation.command());
}

pub struct Terminal;

impl Log for Terminal {
    fn say(&self, line: &str) {
        say(line);
    }

    fn warn(&self, line: &str) {
        warn(line);
    }
}
