//! What a test's own code says about the values that it enters. `collect` may run without the tests' variables,
//! and `fill(process.env.HOOK_SECRET)` still names the variable and shows that its value is a secret.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use rustc_hash::FxHashMap;

use super::super::assertions::Timed;
use super::super::model::Trace;
use super::super::snapshot_reader::SnapshotReader;
use crate::evidence::mask::names::calls_it_a_secret;
use crate::evidence::mask::randomness::is_hex;
use crate::evidence::mask::shapes::{LONG_WORD, decode_parameter};
use crate::evidence::mask::{Known, Secrets, is_secret_variable};
use crate::evidence::recording::Call;
use crate::ingest::source_files;
use crate::text::js_syntax::{Code, Script};
use crate::text::js_values::{self, Piece, part_of};
use crate::text::{fingerprint, pattern};
use crate::words::SECRET_ADDRESS;

/// Adds the secrets that the code shows. Returns the hashes that the code itself writes into addresses, which are ids.
pub fn learn<'t>(
    trace: &'t Trace,
    reader: &SnapshotReader,
    steps: &[Timed],
    secrets: &mut Secrets,
) -> Vec<String> {
    let files = trace.runner_steps.iter().flat_map(|step| {
        let caller = step.caller.as_ref().map(|(file, _)| file);
        caller.into_iter().chain([&step.file])
    });
    let texts: FxHashMap<_, _> = files
        .unique()
        .filter_map(|file| Some((file.as_str(), source_of(file, reader)?)))
        .collect();
    let parse = |(&file, text): (&&'t str, &String)| {
        let parse = || Script::parse(text, file).map(Arc::new);
        Some((
            file,
            reader
                .cache
                .scripts
                .get_or_make(fingerprint((file, text)), parse)?,
        ))
    };
    let scripts: BTreeMap<_, _> = texts.iter().filter_map(parse).collect();
    let script = |file: &str| scripts.get(file);
    let is_written_out = |value: &str| texts.values().any(|text| text.contains(value));
    let mut ids = Vec::new();
    let mut by_caller: FxHashMap<_, Vec<&str>> = FxHashMap::default();
    for timed in steps {
        let (Some(source), Some(value)) = (timed.source, entered_value(timed)) else {
            continue;
        };
        let pieces = script(&source.file)
            .and_then(|script| argument(script, source.line?, source.column))
            .unwrap_or_default();
        let is_an_address = timed.step.call == Call::Goto;
        if is_an_address {
            ids.extend(written_hashes(&pieces));
        }
        let names_a_variable = pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Variable(_)));
        add_parts(value, &pieces, is_an_address, &is_written_out, secrets);
        if let Some((file, line)) = &source.caller
            && !names_a_variable
        {
            // The helper may put its parameter between texts of its own.
            let is_open = |piece: &Piece| !matches!(piece, Piece::Text(_));
            let open = pieces.iter().positions(is_open).exactly_one().ok();
            let given = open.and_then(|index| part_of(value, &pieces, index));
            let values = by_caller.entry((file, *line, source.caller_column));
            values
                .or_default()
                .extend(given.filter(|given| !is_written_out(given)));
        }
    }
    // A helper that is given one value from outside the code, and enters one such value, enters that one.
    for ((file, line, column), values) in by_caller.into_iter().sorted() {
        if let Ok(value) = values.into_iter().unique().exactly_one()
            && let Some(pieces) =
                script(file).and_then(|script| only_open_argument(script, line, column))
        {
            add_parts(value, &pieces, false, &is_written_out, secrets);
        }
    }
    for script in scripts.values() {
        if !trace.errors.is_empty() {
            add_from_errors(script, &trace.errors, &is_written_out, secrets);
        }
        // No report has what `test.use` sets, and a trace has it only from the second request on.
        let logins = script.property_values("httpCredentials");
        for password in logins.filter_map(|login| login.bare().property("password")) {
            if let [Piece::Text(password)] = &pieces_of(password)[..] {
                secrets.add(password);
            }
        }
    }
    ids
}

fn pieces_of(expression: Code) -> Vec<Piece> {
    js_values::pieces(expression, calls_it_a_secret)
}

/// The trace's own copy of a file, or else the file itself if it is in the project.
fn source_of(file: &str, reader: &SnapshotReader) -> Option<String> {
    pattern!(SCRIPT, r"\.[cm]?[jt]sx?$");
    let ending = SCRIPT.find(file)?.as_str();
    let hash = digest(&SHA1_FOR_LEGACY_USE_ONLY, file.as_bytes());
    let hash = hash
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .join("");
    let entries = [
        format!("src/{hash}{ending}"),
        format!("resources/src@{hash}.txt"),
    ];
    let bytes = entries
        .iter()
        .find_map(|entry| reader.entry(entry))
        .or_else(|| source_files::read(file.as_ref()))?;
    String::from_utf8(bytes).ok()
}

/// The text that a step typed, or the address that it opened as the code gave it.
fn entered_value<'t>(timed: &'t Timed) -> Option<&'t str> {
    match timed.step.call {
        Call::Goto => timed.call?.text("url"),
        Call::Fill | Call::Type => timed.step.value.as_deref(),
        _ => None,
    }
}

/// What the value of a call is made of. `None` if the file has changed, and has no such call there.
fn argument(script: &Script, line: u32, column: u32) -> Option<Vec<Piece>> {
    let call = script.call_at(line, column)?;
    if !["goto", "fill", "type", "pressSequentially", "insertText"].contains(&call.name()) {
        return None;
    }
    // `page.fill` takes a selector first, and any call may end in options.
    let mut arguments = call.arguments.into_iter();
    Some(pieces_of(
        arguments.rfind(|argument| argument.kind() != "object")?,
    ))
}

/// The one argument of a helper, or the one property of an object among them, that is not written out.
fn only_open_argument(script: &Script, line: u32, column: u32) -> Option<Vec<Piece>> {
    let mut values = Vec::new();
    for argument in script.call_at(line, column)?.arguments {
        if argument.kind() == "object" {
            let properties = argument.parts().into_iter();
            values.extend(properties.map(|property| property.field("value").unwrap_or(property)));
        } else {
            values.push(argument);
        }
    }
    let has_a_secret = |pieces: &Vec<Piece>| {
        let is_named = |piece: &Piece| matches!(piece, Piece::Variable(_) | Piece::Named(_));
        pieces.iter().any(is_named)
    };
    let all = values.into_iter().map(pieces_of);
    all.filter(has_a_secret).exactly_one().ok()
}

fn add_parts(
    value: &str,
    pieces: &[Piece],
    is_an_address: bool,
    is_written_out: &dyn Fn(&str) -> bool,
    secrets: &mut Secrets,
) {
    for (index, piece) in pieces.iter().enumerate() {
        let Some(part) = part_of(value, pieces, index) else {
            continue;
        };
        let is_encoded = is_an_address && pieces.len() > 1 && part.contains('%');
        let part = if is_encoded {
            decode_parameter(part)
        } else {
            part.to_owned()
        };
        match piece {
            // A value that the code has is the default for a variable that was not set.
            Piece::Variable(name) if is_secret_variable(name, &part) && !is_written_out(&part) => {
                let known = Known {
                    variable: Some(name.clone()),
                    is_certain: true,
                    ..Known::default()
                };
                secrets.add_known(&part, known);
            }
            Piece::Variable(name) | Piece::Named(name)
                if calls_it_a_secret(name) && !part.contains(' ') =>
            {
                secrets.add(&part);
            }
            _ => {}
        }
    }
}

fn add_from_errors(
    script: &Script,
    errors: &[String],
    is_written_out: &dyn Fn(&str) -> bool,
    secrets: &mut Secrets,
) {
    let calls = script
        .names_ending_in("Error")
        .filter_map(|name| name.parent()?.as_call());
    for message in calls.filter_map(|call| call.arguments.first().copied()) {
        let pieces = pieces_of(message);
        // Without words of its own, it would fit any error.
        if !pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Text(text) if text.len() > 3))
        {
            continue;
        }
        for error in errors.iter().filter_map(|error| error.lines().next()) {
            let said = error.split_once("Error: ").map_or(error, |(_, said)| said);
            add_parts(said, &pieces, false, is_written_out, secrets);
        }
    }
}

/// A test that writes a hash into an address means a record, unless the address is one that is handed out to be kept secret.
fn written_hashes(pieces: &[Piece]) -> Vec<String> {
    pattern!(HANDED_OUT, &format!("(?i){}", SECRET_ADDRESS.any()));
    let mut texts = pieces.iter().filter_map(|piece| match piece {
        Piece::Text(text) => Some(text),
        _ => None,
    });
    let address = texts.join("");
    if HANDED_OUT.is_match(&address) {
        return Vec::new();
    }
    let words = LONG_WORD.find_iter(&address).map(|word| word.as_str());
    words
        .filter(|word| is_hex(word))
        .map(str::to_owned)
        .collect()
}
