//! An earlier coverage.json, and what has changed since.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::output::{Changes, Coverage, TestRecord, TrendPoint, Vanished};
use crate::board::square::State;
use crate::config::Credit;
use crate::evidence::ids::{SquareId, TestId};
use crate::lang::{Lang, tr};

/// The part of a coverage.json that a later analysis compares with.
#[derive(Debug, Deserialize)]
pub struct PastAnalysis {
    pub id_scheme: u32,
    coverage_summary: PastSummary,
    evidence: PastEvidence,
    pages: Vec<PastSquare>,
    controls: Vec<PastSquare>,
    pub test_records: Vec<TestRecord>,
    #[serde(default)]
    pub trend: Vec<TrendPoint>,
}

#[derive(Debug, Deserialize)]
struct PastSummary {
    percentage: Option<f64>,
}

#[derive(Debug, Deserialize)]
struct PastEvidence {
    complete: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PastSquare {
    pub id: SquareId,
    pub state: State,
    pub tests: Vec<TestId>,
    pattern: String,
    role: String,
    name: String,
    pages: Vec<String>,
}

impl PastSquare {
    pub fn describe(&self) -> String {
        match self.pages.first() {
            Some(page) => format!("{} \"{}\" ({page})", self.role, self.name),
            None if self.pattern.is_empty() => self.name.clone(),
            None => self.pattern.clone(),
        }
    }
}

impl PastAnalysis {
    pub fn squares(&self) -> impl Iterator<Item = &PastSquare> {
        self.pages.iter().chain(&self.controls)
    }

    pub fn credited(&self, credit: Credit) -> impl Iterator<Item = &SquareId> {
        self.squares()
            .filter(move |square| square.state.is_credited(credit))
            .map(|square| &square.id)
    }

    pub fn percentage(&self) -> Option<f64> {
        self.coverage_summary.percentage
    }
}

impl Changes {
    pub fn describe(&self, lang: Lang) -> String {
        let (gained, lost) = (self.gained.len(), self.lost.len());
        let (new, vanished) = (self.new_gaps.len(), self.vanished.len());
        let figure = self.percentage.map_or_else(
            || lang.pick("no figure", "数値なし").to_owned(),
            |percentage| format!("{percentage:.1}%"),
        );
        let doubt = self.doubt(lang);
        tr!(
            lang,
            "{figure}{doubt}; since then {gained} gained, {lost} lost, {new} new gaps, {vanished} vanished",
            "{figure}{doubt}。その後、獲得 {gained}、喪失 {lost}、新しい未テスト {new}、消失 {vanished}"
        )
    }

    /// What to add to a sentence that rests on this comparison.
    pub fn doubt(&self, lang: Lang) -> &'static str {
        if self.incomplete {
            lang.pick(
                " (the baseline's evidence was incomplete)",
                "（ベースラインの証跡は不完全です）",
            )
        } else {
            ""
        }
    }
}

pub fn compare(baseline: &PastAnalysis, coverage: &Coverage) -> Changes {
    let credit = coverage.coverage_summary.credit;
    let mut before: BTreeMap<_, _> = baseline
        .squares()
        .map(|square| (&square.id, square))
        .collect();
    let mut changes = Changes {
        percentage: baseline.percentage(),
        incomplete: !baseline.evidence.complete,
        ..Changes::default()
    };
    for square in coverage.squares() {
        let was_credited = before
            .remove(square.id())
            .map(|old| old.state.is_credited(credit));
        let list = match (was_credited, coverage.is_credited(square)) {
            (None | Some(false), true) => &mut changes.gained,
            (Some(true), false) => &mut changes.lost,
            (None, false) => &mut changes.new_gaps,
            _ => continue,
        };
        list.push(square.id().to_owned());
    }
    changes.vanished = before
        .into_values()
        .map(|old| Vanished {
            id: old.id.clone(),
            name: old.describe(),
            state: old.state,
        })
        .collect();
    changes
}
