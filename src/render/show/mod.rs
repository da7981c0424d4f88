//! What `othello show` prints: the features that lack tests, one feature in full, or what some tests have closed.

pub mod feature;
pub mod specs;

use crate::analysis::output::Coverage;
use crate::board::features::Feature;
use crate::lang::{Lang, tr};
use crate::text::shorten;

/// With the lines around them, they fill a screen of 24 rows.
const ON_A_SCREEN: usize = 20;

/// A line for each feature, with the id that names it alone.
pub fn list(features: &[Feature], lang: Lang) -> Vec<String> {
    let line = |feature: &Feature| {
        let level = match feature.gaps.is_empty() {
            true => feature.state().label(lang),
            false => feature.level().label(lang),
        };
        let left = feature
            .describe_gaps(lang)
            .filter(|_| !feature.gaps.is_empty());
        let left = left.map(|left| format!(" ({left})")).unwrap_or_default();
        let what = shorten(&format!("{}{left}", feature.describe(lang)), 96);
        format!("  {}  {level:<6}  {what}", shorten(feature.id, 40))
    };
    features.iter().map(line).collect()
}

fn counts(coverage: &Coverage, lang: Lang) -> String {
    let counts = coverage.coverage_summary.features.describe(lang);
    let counts = counts.unwrap_or_default();
    tr!(lang, "Features: {counts}", "機能: {counts}")
}

pub fn checklist(coverage: &Coverage, open: &[Feature], lang: Lang) -> Vec<String> {
    let in_short = |own| feature::in_short(own, coverage, lang);
    let mut lines = vec![counts(coverage, lang)];
    lines.extend(open.iter().flat_map(in_short));
    lines
}

pub fn overview(coverage: &Coverage, open: &[Feature], shows_all: bool, lang: Lang) -> Vec<String> {
    let shown = if shows_all {
        open.len()
    } else {
        open.len().min(ON_A_SCREEN)
    };
    let mut lines = vec![counts(coverage, lang)];
    lines.extend(list(&open[..shown], lang));
    lines.push(match open.len() - shown {
        _ if open.is_empty() => tr!(
            lang,
            "No feature lacks a test.",
            "テストが足りない機能はありません。"
        ),
        0 => tr!(
            lang,
            "For one of them: othello show WORDS, or its id",
            "詳細: othello show 語句（または ID）"
        ),
        more => tr!(
            lang,
            "And {more} more: othello show --all. For one of them: othello show WORDS, or its id",
            "ほか {more} 件: othello show --all。詳細: othello show 語句（または ID）"
        ),
    });
    lines
}
