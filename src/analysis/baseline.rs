//! An earlier coverage.json, and what has changed since.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Deserialize;

use super::output::{Changes, Coverage, Finding, TestRecord, TrendPoint, Vanished};
use crate::board::Ignored;
use crate::board::past::{PastBoard, PastSquare, Translation};
use crate::board::square::{Square, State};
use crate::config::Credit;
use crate::evidence::ids::{SquareId, TestId};
use crate::lang::{Lang, tr};
use crate::proof::record::FaultRecord;

/// The part of a coverage.json that a later analysis compares with.
#[derive(Debug, Deserialize)]
#[serde(from = "Stored")]
pub struct PastAnalysis {
    pub board: PastBoard,
    pub percentage: Option<f64>,
    is_complete: bool,
    pub test_records: Vec<TestRecord>,
    pub trend: Vec<TrendPoint>,
    pub faults: Vec<FaultRecord>,
    findings: Vec<PastFinding>,
    ignored: Vec<Ignored>,
}

/// `serde(flatten)` would hold all the rest of the file in memory.
#[derive(Deserialize)]
struct Stored {
    #[serde(default)]
    has_other_ids: bool,
    #[serde(default)]
    lacks_implied_controls: bool,
    pages: Vec<PastSquare>,
    controls: Vec<PastSquare>,
    #[serde(default)]
    readouts: Vec<PastSquare>,
    #[serde(default)]
    has_loose_credit: bool,
    coverage_summary: PastSummary,
    evidence: PastEvidence,
    test_records: Vec<TestRecord>,
    #[serde(default)]
    trend: Vec<TrendPoint>,
    #[serde(default)]
    faults: Vec<FaultRecord>,
    #[serde(default)]
    findings: Vec<PastFinding>,
    #[serde(default)]
    ignored: Vec<Ignored>,
}

#[derive(Debug, Deserialize)]
struct PastFinding {
    message: String,
    test: Option<TestId>,
}

#[derive(Deserialize)]
struct PastSummary {
    #[serde(default)]
    explored: bool,
    percentage: Option<f64>,
}

#[derive(Deserialize)]
struct PastEvidence {
    complete: bool,
}

impl From<Stored> for PastAnalysis {
    fn from(stored: Stored) -> Self {
        Self {
            board: PastBoard {
                has_other_ids: stored.has_other_ids,
                lacks_implied_controls: stored.lacks_implied_controls,
                pages: stored.pages,
                controls: stored.controls,
                readouts: stored.readouts,
                has_loose_credit: stored.has_loose_credit,
                is_explored: stored.coverage_summary.explored,
            },
            percentage: stored.coverage_summary.percentage,
            is_complete: stored.evidence.complete,
            test_records: stored.test_records,
            trend: stored.trend,
            faults: stored.faults,
            findings: stored.findings,
            ignored: stored.ignored,
        }
    }
}

impl PastAnalysis {
    pub fn mark_old_findings(&self, findings: &mut [Finding]) {
        let known = BTreeSet::from_iter(self.findings.iter().map(|own| (&own.message, &own.test)));
        for finding in findings.iter_mut().filter(|own| !own.weakens) {
            finding.is_old = known.contains(&(&finding.message, &finding.test));
        }
    }
}

impl Vanished {
    fn name_in(&self, lang: Lang) -> &str {
        let name_ja = Some(&self.name_ja).filter(|name| !name.is_empty());
        lang.pick(&self.name, name_ja.unwrap_or(&self.name))
    }

    fn had(&self, credit: Credit) -> bool {
        self.state.is_credited(self.proof, credit)
    }
}

impl Changes {
    /// The names of the squares that had credit in the baseline, and have left the board. They are lost just as `lost` are:
    /// a deleted test takes with it the squares that only it reached.
    pub fn lost_by_vanishing(&self, credit: Credit, lang: Lang) -> Vec<String> {
        let tested = self.vanished.iter().filter(|square| square.had(credit));
        let mark = tr!(lang, "(vanished)", "（消失）");
        tested
            .map(|square| format!("{} {mark}", square.name_in(lang)))
            .collect()
    }

    /// The names of the baseline's gaps that have left the board.
    pub fn vanished_gaps(&self, credit: Credit, lang: Lang) -> Vec<String> {
        let gaps = self.vanished.iter().filter(|square| !square.had(credit));
        gaps.map(|square| square.name_in(lang).to_owned()).collect()
    }

    pub fn describe(&self, credit: Credit, lang: Lang) -> String {
        let (gained, new) = (self.gained.len(), self.new_gaps.len());
        let lost = self.lost.len() + self.lost_by_vanishing(credit, lang).len();
        let vanished = self.vanished_gaps(credit, lang).len();
        let figure = self.percentage.map_or_else(
            || tr!(lang, "no figure", "数値なし"),
            |percentage| format!("{percentage:.1}%"),
        );
        let doubt = self.doubt(lang);
        tr!(
            lang,
            "{figure}{doubt}; since then {gained} gained, {lost} lost, {new} new gaps, {vanished} vanished gaps",
            "{figure}{doubt}。その後、獲得 {gained}、喪失 {lost}、新しい未テスト {new}、消失した未テスト {vanished}"
        )
    }

    /// What to add to a sentence that rests on this comparison.
    pub fn doubt(&self, lang: Lang) -> String {
        if self.incomplete {
            tr!(
                lang,
                " (the baseline's evidence was incomplete)",
                "（ベースラインの証跡は不完全です）"
            )
        } else {
            String::new()
        }
    }
}

pub fn compare(baseline: &PastAnalysis, before: &Translation, coverage: &Coverage) -> Changes {
    let had_credit = before.credited(coverage.coverage_summary.credit);
    let lost: BTreeSet<_> = lost(before, coverage).flat_map(|(_, ids)| ids).collect();
    let ids = |wanted: &dyn Fn(&SquareId, bool) -> bool| {
        let squares = coverage
            .squares()
            .filter(|square| !square.is_minor())
            .filter(|&square| wanted(square.id(), coverage.is_credited(square)));
        squares.map(|square| square.id().clone()).collect()
    };
    let present: BTreeSet<_> = coverage.squares().map(Square::id).collect();
    let is_gone = |(_, ids): &&(&PastSquare, BTreeSet<SquareId>)| {
        !ids.is_empty() && !ids.iter().any(|id| present.contains(id))
    };
    let vanished = before
        .vanished
        .iter()
        .copied()
        .chain(before.kept.iter().filter(is_gone).map(|(old, _)| *old))
        .filter(|old| !old.minor);
    let unknowable = coverage
        .squares()
        .filter(|square| square.notes().found_by_exploring && !before.is_explored);
    let unknowable = BTreeSet::from_iter(unknowable.map(Square::id));
    Changes {
        percentage: baseline.percentage,
        incomplete: !baseline.is_complete,
        new_rules: (coverage.ignored.iter().map(|own| own.rule.clone()))
            .filter(|rule| baseline.ignored.iter().all(|old| old.rule != *rule))
            .collect(),
        gained: ids(&|id, has_credit| {
            let was_not_counted = before.has_loose_credit && id.is_readout();
            has_credit && !had_credit.contains(id) && !was_not_counted
        }),
        lost: ids(&|id, _| lost.contains(id)),
        new_gaps: ids(&|id, has_credit| {
            !has_credit && !before.known.contains(id) && !unknowable.contains(id)
        }),
        vanished: vanished
            .sorted_by_key(|old| &old.id)
            .map(|old| Vanished {
                id: old.id.clone(),
                name: old.describe(Lang::En),
                name_ja: old.describe(Lang::Ja),
                state: old.state,
                proof: old.proof,
            })
            .collect(),
    }
}

/// The earlier squares that had credit, and of which no part has any now.
pub fn lost<'t>(
    before: &'t Translation<'t>,
    coverage: &'t Coverage,
) -> impl Iterator<Item = &'t (&'t PastSquare, BTreeSet<SquareId>)> {
    let credited: BTreeSet<_> = coverage
        .squares()
        .filter(|&square| !coverage.board().is_a_gap(square))
        .map(Square::id)
        .collect();
    let touched = coverage
        .squares()
        .filter(|square| square.state() >= State::Touched);
    let touched = BTreeSet::from_iter(touched.map(Square::id));
    let credit = coverage.coverage_summary.credit;
    before.kept.iter().filter(move |(old, ids)| {
        // Credit that these traces could never give is not lost while the tests still come to the square.
        let is_out_of_reach = before.has_loose_credit || old.owed_to_proof;
        let is_kept = |id| credited.contains(id) || is_out_of_reach && touched.contains(id);
        old.state.is_credited(old.proof, credit) && !old.minor && !ids.iter().any(is_kept)
    })
}
