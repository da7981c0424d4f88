//! Files as people, agents and broken jobs leave them.

mod any_text;
mod formulas;
#[cfg(target_os = "linux")]
mod limits;
mod report_oddities;
mod saved_configs;
mod saved_results;

use crate::support::{Project, fixture, lab, read_json};

/// A file as Windows PowerShell's `>` saves it.
fn from_powershell(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn in_shift_jis(text: &str) -> Vec<u8> {
    encoding_rs::SHIFT_JIS.encode(text).0.into_owned()
}

/// NFD, as in a Mac's file names.
fn decomposed(text: &str) -> String {
    let apart = icu_normalizer::DecomposingNormalizerBorrowed::new_nfd().normalize(text);
    assert_ne!(apart, text);
    apart.into_owned()
}

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replace(old, new)
}

/// The flat result file, in which a passing test names the feature ログイン and the page /ガイド.
fn result_file() -> String {
    let mut result = read_json(fixture("inputs/result-flat.json"));
    result["test_details"][0]["feature"] = "ログイン".into();
    result["test_details"][0]["visited_urls"][1] = "http://127.0.0.1:7070/ガイド".into();
    format!("{result:#}")
}

fn config_file() -> String {
    std::fs::read_to_string(fixture("inputs/config.yml")).unwrap()
}

/// Measures an input and writes the report. Returns all that the stages said.
fn report(project: &Project, input: &str) -> String {
    let stages = [&["collect", input][..], &["analyze"], &["report"]];
    stages.map(|stage| project.ok(stage).stderr).concat()
}

/// The report of the run with every ending, with a stand-in for the half emoji that serde_json cannot read.
fn outcomes_report() -> serde_json::Value {
    let recorded = std::fs::read_to_string(lab("outcomes/report.json")).unwrap();
    serde_json::from_str(&recorded.replace(r"\ud83d", r"\ufffd")).unwrap()
}
