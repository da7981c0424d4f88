//! Turns the entries of `data/words` into the statics of `src/words.rs`, so that the compiler finds a
//! concept that is misspelt or unused.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

const KEYS: [&str; 4] = ["words", "examples", "counterexamples", "as_written"];

/// The entries of one language, by the name of their concept.
fn read(language: &str) -> Result<Table, Box<dyn Error>> {
    let path = format!("data/words/{language}.toml");
    let entries: Table = fs::read_to_string(&path)?
        .parse()
        .map_err(|error| format!("{path}: {error}"))?;
    for (name, entry) in &entries {
        let mut keys = entry.as_table().into_iter().flat_map(Table::keys);
        if let Some(key) = keys.find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("{path}: {name} has the unknown key {key}").into());
        }
    }
    Ok(entries)
}

/// One list of an entry. A language that has no entry has empty lists.
fn list<'e>(entry: Option<&'e Value>, key: &str) -> Vec<&'e str> {
    let items = entry.and_then(|entry| entry.get(key)?.as_array());
    let items = items.into_iter().flatten();
    items.filter_map(Value::as_str).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data/words");
    let (english, japanese) = (read("en")?, read("ja")?);
    let mut names = Vec::from_iter(english.keys().chain(japanese.keys()));
    names.sort();
    names.dedup();

    let (mut statics, mut examples) = (String::new(), String::new());
    for name in names {
        let (en, ja) = (english.get(name), japanese.get(name));
        let constant = name.to_uppercase();
        let mut entries = en.into_iter().chain(ja);
        let as_written = entries.any(|entry| entry.get("as_written") == Some(&true.into()));
        writeln!(
            statics,
            "pub static {constant}: Concept = Concept::new(&{:?}, &{:?}, {as_written});",
            list(en, "words"),
            list(ja, "words")
        )?;
        for entry in en.into_iter().chain(ja).map(Some) {
            writeln!(
                examples,
                "({name:?}, &{constant}, &{:?}, &{:?}),",
                list(entry, "examples"),
                list(entry, "counterexamples")
            )?;
        }
    }
    let folder = env::var("OUT_DIR")?;
    fs::write(Path::new(&folder).join("concepts.rs"), statics)?;
    fs::write(
        Path::new(&folder).join("examples.rs"),
        format!("[{examples}]"),
    )?;
    Ok(())
}
