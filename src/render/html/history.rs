//! How coverage has moved: over the iterations, and against the baseline.

use rustc_hash::FxHashMap;

use super::display::{Few, duration, link_to, minute};
use super::overview::showable;
use super::results::{TestLink, Tests};
use crate::analysis::output::{Changes, Healing, TrendPoint};
use crate::evidence::ids::SquareId;
use crate::lang::{Lang, tr};
use crate::render::Report;

const HEALED_PER_CARD: usize = 10;
const SQUARES_PER_LIST: usize = 200;

pub struct History<'a> {
    pub cards: Vec<Card<'a>>,
    pub baseline: Option<Baseline>,
}

pub struct Card<'a> {
    pub point: &'a TrendPoint,
    pub figure: Option<f64>,
    /// Since the iteration before.
    pub change: Option<String>,
    pub started: String,
    pub duration: String,
    pub healed: Few<(TestLink<'a>, Option<&'a Healing>)>,
    /// Where the chart has it, in percent of its width.
    pub x: f64,
    /// Where the line from the iteration before starts, and the figure there.
    pub previous: Option<(f64, f64)>,
    /// The chart has room for its numbers.
    pub is_labelled: bool,
}

pub struct Baseline {
    pub figure: Option<f64>,
    pub change: Option<String>,
    /// The baseline rests on incomplete evidence.
    pub is_incomplete: bool,
    pub lists: Vec<ChangeList>,
}

pub struct ChangeList {
    pub title: String,
    pub tone: &'static str,
    pub total: usize,
    /// Each with its link, unless it has left the board.
    pub squares: Few<(String, Option<String>)>,
}

fn change(before: Option<f64>, now: Option<f64>, lang: Lang) -> Option<String> {
    let difference = now? - before?;
    let sign = match difference {
        ..-0.01 => "−",
        0.01.. => "+",
        _ => "±",
    };
    let size = difference.abs();
    Some(tr!(
        lang,
        "{sign}{size:.1} points",
        "{sign}{size:.1} ポイント"
    ))
}

impl<'a> History<'a> {
    pub fn has_figure(&self) -> bool {
        self.cards.iter().any(|card| card.figure.is_some())
    }

    pub fn new(report: &Report<'a>) -> Self {
        let Report { coverage, lang, .. } = *report;
        let (tests, all) = (Tests::new(coverage), coverage.trend.len());
        let mut cards: Vec<Card> = Vec::new();
        for (index, point) in coverage.trend.iter().enumerate() {
            let mut executions = report.executions.iter();
            let execution = executions.find(|execution| execution.iteration == point.iteration);
            // Of an earlier iteration, only a success is known to have had complete evidence.
            let is_complete = coverage.evidence.complete
                && (index + 1 == all || execution.is_some_and(|run| run.status == "success"));
            let figure = showable(point.percentage, is_complete);
            let details = execution
                .iter()
                .flat_map(|run| &run.playwright_agent_results.test_details);
            let healed: Vec<_> = details.filter(|test| test.healed).collect();
            let started = execution.and_then(|run| run.start_time.as_deref());
            let before = cards.last();
            cards.push(Card {
                point,
                figure,
                change: change(before.and_then(|card| card.figure), figure, lang),
                started: started.map(minute).unwrap_or_default(),
                duration: duration(point.duration_seconds, lang),
                healed: Few::first(
                    healed.into_iter().map(|test| {
                        (
                            tests.link(&test.id),
                            tests.healing(&test.id, point.iteration),
                        )
                    }),
                    HEALED_PER_CARD,
                    lang,
                ),
                x: (index as f64 + 0.5) * 100.0 / all as f64,
                previous: before.and_then(|card| Some((card.x, card.figure?))),
                is_labelled: (all - 1 - index) % all.div_ceil(8) == 0,
            });
        }
        Self {
            cards,
            baseline: coverage
                .baseline
                .as_ref()
                .map(|changes| Baseline::new(changes, report)),
        }
    }
}

impl Baseline {
    fn new(changes: &Changes, report: &Report) -> Self {
        let Report { coverage, lang, .. } = *report;
        let squares: FxHashMap<_, _> = coverage
            .squares()
            .map(|square| (square.id(), square))
            .collect();
        let on_board = |ids: &[SquareId]| {
            let known = ids.iter().filter_map(|id| squares.get(id));
            known
                .map(|square| (square.describe(lang), Some(link_to(square.id()))))
                .collect()
        };
        let list = |title, tone, squares: Vec<_>| ChangeList {
            title,
            tone,
            total: squares.len(),
            squares: Few::first(squares.into_iter(), SQUARES_PER_LIST, lang),
        };
        let credit = coverage.coverage_summary.credit;
        let off_board = |names: Vec<String>| names.into_iter().map(|name| (name, None));
        let mut lost: Vec<_> = on_board(&changes.lost);
        lost.extend(off_board(changes.lost_by_vanishing(credit, lang)));
        let is_complete = coverage.evidence.complete;
        let figure = showable(changes.percentage, is_complete && !changes.incomplete);
        let figure_now = showable(coverage.coverage_summary.percentage, is_complete);
        Self {
            figure,
            change: change(figure, figure_now, lang),
            is_incomplete: changes.incomplete,
            lists: vec![
                list(
                    tr!(lang, "No longer tested", "テストされなくなった箇所"),
                    "bad",
                    lost,
                ),
                list(
                    tr!(lang, "New gaps", "新しい未テスト箇所"),
                    "doubtful",
                    on_board(&changes.new_gaps),
                ),
                list(
                    tr!(lang, "Newly tested", "新たにテストされた箇所"),
                    "good",
                    on_board(&changes.gained),
                ),
                list(
                    tr!(
                        lang,
                        "Gaps that are no longer seen",
                        "見つからなくなった未テスト箇所"
                    ),
                    "",
                    off_board(changes.vanished_gaps(credit, lang)).collect(),
                ),
            ],
        }
    }
}
