//! The figure, the counts and the order of the gaps.

use std::collections::HashMap;

use itertools::Itertools;

use super::output::{
    Coverage, Finding, Summary, TestCounts, TestRecord, Uncovered, UncoveredElement, UncoveredPage,
};
use crate::board::Board;
use crate::board::features::FeatureCounts;
use crate::board::square::{Proof, Square};
use crate::board::squares::Squares;
use crate::config::Credit;
use crate::evidence::ids::TestId;
use crate::evidence::run::Status;
use crate::lang::{Lang, count, tr};
use crate::proof::record::{FaultRecord, ProofCounts};
use crate::store::Dated;
use crate::viewpoints::record::Counts;

impl Coverage {
    pub fn tests_with(&self, status: Status) -> impl Iterator<Item = &TestRecord> {
        let tests = self.test_records.iter();
        tests.filter(move |test| test.status == status)
    }

    pub fn traced_passing_tests(&self) -> impl Iterator<Item = &TestRecord> {
        let tests = self.test_records.iter();
        tests.filter(|test| test.passes() && !test.steps_digest.is_empty())
    }

    pub fn weakenings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.weakens)
    }

    pub fn board(&self) -> Squares<'_> {
        Squares {
            pages: &self.pages,
            controls: &self.controls,
            readouts: &self.readouts,
            credit: self.coverage_summary.credit,
        }
    }

    pub fn squares(&self) -> impl Iterator<Item = Square<'_>> {
        self.board().all()
    }

    pub fn is_credited(&self, square: Square) -> bool {
        self.board().is_credited(square)
    }

    pub fn is_set_aside(&self, square: Square) -> bool {
        let mut entries = self.set_aside.iter();
        entries.any(|entry| entry.squares.contains(square.id()))
    }

    /// Some gaps are left, and none of them is worth a test.
    pub fn is_all_set_aside(&self) -> bool {
        !self.set_aside.is_empty() && self.gaps().into_iter().all(|gap| self.is_set_aside(gap))
    }

    pub fn gaps(&self) -> Vec<Square<'_>> {
        self.board().gaps()
    }

    /// Whether faults have been tried, or the figure needs them.
    pub fn shows_proof(&self) -> bool {
        !self.faults.is_empty() || self.coverage_summary.credit == Credit::Proven
    }

    /// The faults that were tried in vain, and leave their squares untried.
    pub fn unclear_faults(&self) -> Vec<(Square<'_>, &FaultRecord)> {
        let mut unclear = self.with_squares(|fault| !fault.outcome.is_conclusive());
        unclear.retain(|(square, _)| square.proof() == Proof::Untried);
        unclear
    }

    pub fn describe_unclear_faults(&self, lang: Lang) -> Option<String> {
        let outcomes = self
            .unclear_faults()
            .into_iter()
            .map(|(_, fault)| fault.outcome.label(lang));
        let counts = outcomes
            .sorted()
            .dedup_with_count()
            .map(|(number, why)| format!("{why}: {number}"))
            .join(", ");
        (!counts.is_empty()).then(|| tr!(
            lang,
            "some faults got no clear verdict ({counts}); `othello plan --faults --retry` tries them again",
            "判定できなかった故障があります（{counts}）。`othello plan --faults --retry` で再試行できます"
        ))
    }

    /// One fault for each way in which a square can break unnoticed, the riskiest first.
    pub fn unnoticed(&self) -> Vec<(Square<'_>, &FaultRecord)> {
        self.with_squares(|fault| fault.risk.is_some())
    }

    fn with_squares(&self, is_wanted: fn(&FaultRecord) -> bool) -> Vec<(Square<'_>, &FaultRecord)> {
        let squares: HashMap<_, _> = self.squares().map(|square| (square.id(), square)).collect();
        let faults = self.faults.iter().filter(|fault| is_wanted(fault));
        faults
            .filter_map(|fault| Some((*squares.get(&fault.square)?, fault)))
            .collect()
    }
}

impl Summary {
    pub fn for_board(board: &Board, credit: Credit, target_percentage: f64) -> Self {
        let credited = |is_wanted: fn(&Square) -> bool| {
            let squares = board.squares().filter(is_wanted);
            let squares = squares.filter(|square| !square.is_minor());
            squares.filter(|square| square.is_credited(credit)).count()
        };
        let visited_pages = credited(|square| matches!(square, Square::Page(_)));
        let tested_elements = credited(|square| matches!(square, Square::Control(_)));
        let tested_readouts = credited(|square| matches!(square, Square::Readout(_)));
        let is_owed_to_drafts = |square: &Square| {
            let reached = board.reached.get(square.id());
            square.is_credited(credit)
                && !square.is_minor()
                && reached.is_some_and(|reached| reached.is_owed_to_drafts)
        };
        let minor = board.controls.iter().filter(|own| own.minor).count();
        let mut summary = Self {
            percentage: None,
            visited_pages,
            unvisited_pages: board.pages.len() - visited_pages,
            tested_elements,
            untested_elements: board.controls.len() - minor - tested_elements,
            minor_elements: minor,
            features: FeatureCounts::default(),
            tested_readouts,
            untested_readouts: board.readouts.len() - tested_readouts,
            credit,
            measured: board.is_measured,
            target_percentage,
            explored: !board.walks.is_empty(),
            unopened_pages: board
                .pages
                .iter()
                .filter(|page| page.unopened.is_some() && board.is_measured)
                .count(),
            owed_to_drafts: board.squares().filter(is_owed_to_drafts).count(),
            only_in_baseline: 0,
            never_run: 0,
            proof: ProofCounts::for_board(board),
            viewpoints: Counts::default(),
        };
        summary.percentage =
            percentage(summary.credited(), summary.squares()).filter(|_| board.has_denominator);
        summary
    }

    pub fn credited(&self) -> usize {
        self.visited_pages + self.tested_elements + self.tested_readouts
    }

    pub fn describe_never_run(&self, lang: Lang) -> Option<String> {
        let number = self.never_run;
        let tests = count(number, "skipped test");
        (number > 0).then(|| tr!(
            lang,
            "This leaves out the pages of {tests} with no earlier result. A baseline from before the skip would keep them in the total",
            "以前の結果がないスキップされたテスト {number} 件のページは含みません。スキップする前のベースラインを指定すると、総数に含まれます"
        ))
    }

    pub fn describe_unopened(&self, lang: Lang) -> Option<String> {
        let number = Some(self.unopened_pages).filter(|&number| number > 0)?;
        let pages = count(number, "page");
        Some(if self.explored {
            tr!(
                lang,
                "This leaves out what is on {pages} that exploring did not open",
                "探索で開かなかったページ {number} 件の中身は含みません"
            )
        } else {
            tr!(
                lang,
                "This leaves out what is on {pages} that no test opens. To count that too, run `othello plan --explore`",
                "どのテストも開かないページ {number} 件の中身は含みません。含めるには `othello plan --explore` を実行してください"
            )
        })
    }

    pub fn describe_drafts(&self, lang: Lang) -> Option<String> {
        let (owed, credited) = (self.owed_to_drafts, self.credited());
        (owed > 0).then(|| tr!(
            lang,
            "{owed} of the {credited} tested ones are tested only by drafts, which record today's behaviour and need review",
            "テスト済み {credited} 件のうち {owed} 件はドラフトだけによるものです。ドラフトは現在の動作の記録なので、レビューが必要です"
        ))
    }

    pub fn gaps(&self) -> usize {
        self.unvisited_pages + self.untested_elements + self.untested_readouts
    }

    pub fn squares(&self) -> usize {
        self.credited() + self.gaps()
    }

    /// The figure with its counts, as every output shows it.
    pub fn describe(&self, lang: Lang) -> String {
        let Some(percentage) = self.percentage else {
            return match !self.measured && self.squares() > 0 {
                true => tr!(
                    lang,
                    "no figure (reported, not measured)",
                    "数値なし（申告値であり、計測値ではありません）"
                ),
                false => tr!(lang, "not measured", "計測できていません"),
            };
        };
        let (visited, tested) = (self.visited_pages, self.tested_elements);
        let pages = visited + self.unvisited_pages;
        let controls = tested + self.untested_elements;
        let read = self.tested_readouts;
        let readouts = match read + self.untested_readouts {
            0 => String::new(),
            all => tr!(
                lang,
                ", {read} of {all} readouts",
                "、表示データ {read}/{all}"
            ),
        };
        if let number @ 1.. = self.only_in_baseline {
            tr!(
                lang,
                "{percentage:.1}% ({visited} of {pages} pages, {tested} of {controls} controls{readouts}), including {number} from the baseline whose tests no longer run",
                "{percentage:.1}%（ページ {visited}/{pages}、コントロール {tested}/{controls}{readouts}）。テストが実行されなくなったベースラインの {number} 件を含みます"
            )
        } else if self.measured {
            tr!(
                lang,
                "{percentage:.1}% ({visited} of {pages} pages, {tested} of {controls} controls{readouts})",
                "{percentage:.1}%（ページ {visited}/{pages}、コントロール {tested}/{controls}{readouts}）"
            )
        } else {
            tr!(
                lang,
                "{percentage:.1}% ({visited} of {pages} pages, {tested} of {controls} features), reported, not measured",
                "{percentage:.1}%（ページ {visited}/{pages}、機能 {tested}/{controls}）申告値であり、計測値ではありません"
            )
        }
    }
}

/// To one decimal. Rounding never shows 0 or 100 unless that is exact.
pub fn percentage(part: usize, whole: usize) -> Option<f64> {
    let tenths = (part * 2000 + whole).checked_div(whole * 2)?;
    let tenths = if part == 0 || part == whole {
        tenths
    } else {
        tenths.clamp(1, 999)
    };
    Some(tenths as f64 / 10.0)
}

impl TestCounts {
    pub fn from_statuses(statuses: impl Iterator<Item = Status>) -> Self {
        let all = Vec::from_iter(statuses);
        let count = |status| all.iter().filter(|&&own| own == status).count();
        Self {
            total: all.len(),
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            flaky: count(Status::Flaky),
            skipped: count(Status::Skipped),
            not_run: count(Status::NotRun),
        }
    }

    pub fn ran(&self) -> usize {
        self.passed + self.failed + self.flaky
    }

    pub fn describe(&self, lang: Lang) -> String {
        let total = self.total;
        let counts = [
            (self.passed, tr!(lang, "passed", "成功")),
            (self.failed, tr!(lang, "failed", "失敗")),
            (self.flaky, tr!(lang, "flaky", "不安定")),
            (self.skipped, tr!(lang, "skipped", "スキップ")),
            (self.not_run, tr!(lang, "not run", "未実行")),
        ];
        let counts = counts.iter().filter(|(number, _)| *number > 0);
        let counts = counts
            .map(|(number, what)| tr!(lang, "{number} {what}", "{what} {number}"))
            .collect_vec();
        match &counts[..] {
            [] => tr!(lang, "none", "なし"),
            [only] => only.clone(),
            _ => tr!(
                lang,
                "{total} ({})",
                "{total} 件（{}）",
                counts.join(&tr!(lang, ", ", "、"))
            ),
        }
    }
}

impl Uncovered {
    pub fn from_gaps(gaps: &[Square]) -> Self {
        let mut uncovered = Self::default();
        for &gap in gaps {
            match gap {
                Square::Page(page) => uncovered.pages.push(UncoveredPage {
                    name: page.pattern.clone(),
                    url: page.url.clone(),
                }),
                Square::Control(control) | Square::Readout(control) => {
                    uncovered.elements.push(UncoveredElement {
                        page: gap.page().to_owned(),
                        element: control.label_or_role().to_owned(),
                        selector: control.locator.clone(),
                    })
                }
            }
        }
        uncovered
    }
}

impl Dated for Coverage {
    const DATE_FIELD: &str = "analysis_date";

    fn date_mut(&mut self) -> &mut String {
        &mut self.analysis_date
    }
}

impl Coverage {
    /// The patterns of the pages that each test opened.
    pub fn pages_by_test(&self) -> HashMap<&TestId, Vec<String>> {
        let visits = self
            .pages
            .iter()
            .flat_map(|page| page.tests.iter().map(|test| (test, page.pattern.clone())));
        visits.into_group_map()
    }
}

#[cfg(test)]
mod tests {
    use super::percentage;

    #[test]
    fn a_percentage_is_rounded_but_never_to_none_or_all() {
        assert_eq!(percentage(1, 3), Some(33.3));
        assert_eq!(percentage(2, 3), Some(66.7));
        assert_eq!(percentage(9999, 10_000), Some(99.9));
        assert_eq!(percentage(1, 10_000), Some(0.1));
        assert_eq!(percentage(5, 5), Some(100.0));
        assert_eq!(percentage(0, 0), None);
    }
}
