//! Seeded property tests, and the damage that they do to real files.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a run longer or different.

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};
use serde_json::{Value, json};

/// Holds `property` against the same `cases` values in every run, on a stack as large as a stage's.
pub fn check<S>(cases: u32, values: S, property: impl Fn(S::Value) + Send)
where
    S: Strategy + Send,
{
    let run = move || {
        let mut runner = TestRunner::new(contextualize_config(Config {
            cases,
            rng_seed: RngSeed::Fixed(64),
            failure_persistence: None,
            ..Config::default()
        }));
        let outcome = runner.run(&values, |value| {
            property(value);
            Ok(())
        });
        outcome.map_err(|failure| failure.to_string())
    };
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES);
        thread.spawn_scoped(scope, run).unwrap().join().unwrap()
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// As [`check`], for a property that says whether it applied. It must do so to most values.
pub fn check_mostly<S: Strategy + Send>(
    cases: u32,
    values: S,
    property: impl Fn(S::Value) -> bool + Sync,
) {
    let outcomes = std::sync::Mutex::new([0, 0]);
    check(cases, values, |value| {
        outcomes.lock().unwrap()[usize::from(property(value))] += 1
    });
    let [skipped, applied] = outcomes.into_inner().unwrap();
    assert!(applied > skipped, "it applied to only {applied} values");
}

/// A file under `fixtures/`.
pub fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A damaged file. A failure prints the edits, which are shorter than the file and say more.
#[derive(Clone)]
pub struct Mutant {
    pub bytes: Vec<u8>,
    edits: Vec<String>,
}

impl Debug for Mutant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.edits.join("; "))
    }
}

/// Text that means something in one format or another, or that takes several bytes.
#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "\0", "\r", "\n", "\t", " ", "\x1b[31m", "\"", "'", "\\", "\\ud83d", "{", "}", "[", "]", "(", ")", "<", ">", "&",
    "&#0;", "]]>", "<!--", "/*", ",", ":", ";", "|", "#", "*", "-", "%", "0", "99999999999999999999", "1e999", "é", "İ",
    "表", "😀", "\u{3000}", "\u{3099}", "\u{feff}", "\u{ffff}",
];

#[derive(Clone, Debug)]
enum ByteEdit {
    Cut,
    Remove(usize),
    Set(u8),
    Insert(&'static str),
    Copy(Index, usize),
}

/// `original` with up to four cuts, changed bytes, insertions or copied stretches.
pub fn mutated_bytes(original: Vec<u8>) -> impl Strategy<Value = Mutant> + Send {
    let edit = || {
        prop_oneof![
            1 => Just(ByteEdit::Cut),
            4 => (1..40usize).prop_map(ByteEdit::Remove),
            2 => any::<u8>().prop_map(ByteEdit::Set),
            8 => select(SPLINTERS).prop_map(ByteEdit::Insert),
            4 => (any::<Index>(), 1..200usize).prop_map(|(from, length)| ByteEdit::Copy(from, length)),
        ]
    };
    vec((any::<Index>(), edit()), 1..=4).prop_map(move |plan| {
        let (mut bytes, mut edits) = (original.clone(), Vec::new());
        for (place, edit) in plan {
            let size = bytes.len();
            let at = place.index(size + 1);
            let (removed, added) = match edit {
                ByteEdit::Cut => (size, Vec::new()),
                ByteEdit::Remove(length) => (length, Vec::new()),
                ByteEdit::Set(byte) => (1, vec![byte]),
                ByteEdit::Insert(text) => (0, text.into()),
                ByteEdit::Copy(from, length) => {
                    let from = from.index(size + 1);
                    (0, bytes[from..size.min(from + length)].to_vec())
                }
            };
            let range = at..size.min(at + removed);
            edits.push(format!("{range:?} = \"{}\"", added.escape_ascii()));
            bytes.splice(range, added);
        }
        Mutant { bytes, edits }
    })
}

#[derive(Clone, Debug)]
enum JsonEdit {
    Drop,
    Duplicate,
    Replace(Value),
    /// With another value of the same document.
    Graft(Index),
}

/// Well-formed JSON, in which up to four values are dropped, repeated, moved, retyped or made extreme.
///
/// `original` is one document, or several in a row as in a trace. Each comes back on a line of its own.
pub fn mutated_json(original: &[u8]) -> impl Strategy<Value = Mutant> + Send + use<> {
    let documents = serde_json::Deserializer::from_slice(original).into_iter::<Value>();
    let original: Value = documents.map(Result::unwrap).collect();
    #[rustfmt::skip]
    let odd = vec![
        json!(null), json!(true), json!([]), json!({}), json!([[]]), json!([null]), json!(0), json!(-1), json!(0.5),
        json!(u32::MAX), json!(i64::MIN), json!(i64::MAX), json!(u64::MAX), json!(f64::MAX), json!(f64::MIN),
        json!(""), json!("1"), json!("NaN"), json!("inf"), json!("../.."), json!("表\0\x1b😀"),
        json!("9999-12-30T00:00:00Z"), json!("-009999-01-03T00:00:00Z"),
    ];
    let edit = prop_oneof![
        2 => Just(JsonEdit::Drop),
        2 => Just(JsonEdit::Duplicate),
        5 => select(odd).prop_map(JsonEdit::Replace),
        1 => any::<Index>().prop_map(JsonEdit::Graft),
    ];
    let mut places = Vec::new();
    list_places(&original, "", &mut places);
    vec((any::<Index>(), edit), 1..=4).prop_map(move |plan| {
        let (mut root, mut edits) = (original.clone(), Vec::new());
        for (place, edit) in plan {
            let place: &String = place.get(&places);
            let edit = match edit {
                JsonEdit::Graft(from) => JsonEdit::Replace(
                    original
                        .pointer(from.get::<String>(&places))
                        .unwrap()
                        .clone(),
                ),
                edit => edit,
            };
            edits.push(format!("{place}: {:.200}", format!("{edit:?}")));
            apply(&mut root, place, edit);
        }
        let lines = root.as_array().unwrap().iter();
        let text: String = lines.map(|line| format!("{line}\n")).collect();
        Mutant {
            bytes: text.replace(TWIN, "").into_bytes(),
            edits,
        }
    })
}

/// Tells a repeated key from the first until the document is text, since a `Value` cannot hold both.
const TWIN: char = '\u{f8f0}';

/// The JSON pointer of everything within a value.
fn list_places(value: &Value, pointer: &str, places: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.keys().cloned().zip(fields.values()).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        let place = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        list_places(child, &place, places);
        places.push(place);
    }
}

/// Does nothing if an earlier edit took the place away.
fn apply(root: &mut Value, place: &str, edit: JsonEdit) -> Option<()> {
    let value = root.pointer_mut(place)?;
    if let JsonEdit::Replace(other) = edit {
        *value = other;
        return Some(());
    }
    let (copy, (parent, key)) = (value.clone(), place.rsplit_once('/')?);
    let key = key.replace("~1", "/").replace("~0", "~");
    match (root.pointer_mut(parent)?, edit) {
        (Value::Array(items), JsonEdit::Drop) => drop(items.remove(key.parse().ok()?)),
        (Value::Array(items), _) => items.insert(key.parse().ok()?, copy),
        (Value::Object(fields), JsonEdit::Drop) => drop(fields.shift_remove(&key)),
        (parent, _) => parent[format!("{key}{TWIN}")] = copy,
    }
    Some(())
}

/// Both kinds of damage, for a file that is one JSON document.
pub fn mutated_document(original: Vec<u8>) -> impl Strategy<Value = Mutant> + Send {
    prop_oneof![3 => mutated_json(&original), 1 => mutated_bytes(original)]
}
