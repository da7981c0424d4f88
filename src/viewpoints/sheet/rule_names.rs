//! Which of the catalogue's rules a row means, by its name or by its column `rule`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::config::typed::keyword;
use crate::lang::tr;
use crate::text::{excerpt, pattern};
use crate::viewpoints::catalogue::{CATALOGUE, Entry};
use crate::words;

/// What sheets also call each viewpoint, by its id. Several viewpoints may share a name.
static OTHER_NAMES: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../data/viewpoint_names.json")).expect("valid JSON")
});

/// Without its spaces, signs and the words that only say "check".
fn bare(name: &str) -> String {
    pattern!(FILLER, &words::ONLY_A_CHECK.bounded());
    let name = keyword(name);
    let bare = FILLER.replace_all(&name, "");
    bare.chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

/// Only a whole name counts. "初期表示時の税額" is about tax, which no rule can judge.
pub fn named(name: &str) -> Vec<&'static Entry> {
    pattern!(ASIDE, r"[(（].*[)）]\s*$");
    let entries = |name: String| {
        let names = |entry: &Entry| {
            [entry.id, entry.name.0, entry.name.1]
                .into_iter()
                .chain(OTHER_NAMES[entry.id].iter().copied())
                .map(bare)
                .collect_vec()
        };
        CATALOGUE
            .iter()
            .filter(|entry| !name.is_empty() && names(entry).contains(&name))
            .collect_vec()
    };
    let aside = ASIDE
        .find(name)
        .map(|aside| entries(bare(aside.as_str())))
        .unwrap_or_default();
    let mut found = entries(bare(&ASIDE.replace(name, "")));
    // "境界値（最大値）" is one of the boundaries.
    if found
        .iter()
        .any(|entry| aside.iter().any(|own| own.id == entry.id))
    {
        found.retain(|entry| aside.iter().any(|own| own.id == entry.id));
    }
    found
}

/// The rules that a cell lists.
pub fn listed(cell: &str) -> Result<Vec<&'static Entry>> {
    let whole = keyword(cell);
    if words::NOT_APPLICABLE.is_all_of(&whole) || words::BY_TAG.is_all_of(&whole) {
        return Ok(Vec::new());
    }
    let mut rules = Vec::new();
    for name in cell
        .split([',', '、', '，', '/', ';', '\n'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
    {
        let found = named(name);
        let (name, ids) = (
            excerpt(name, 60),
            CATALOGUE.iter().map(|entry| entry.id).join(", "),
        );
        ensure!(
            !found.is_empty(),
            tr!(
                "its rule `{name}` is unknown; the rules are {ids}",
                "ルール `{name}` は存在しません。使えるルール: {ids}"
            )
        );
        rules.extend(found);
    }
    Ok(rules.into_iter().unique_by(|entry| entry.id).collect())
}
