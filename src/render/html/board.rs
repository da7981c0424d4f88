//! The board: a row for each page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::entry::{Describer, Entry, shared};
use crate::board::square::{PageSquare, Square, State};
use crate::lang::tr;
use crate::render::Report;
use crate::risk::Level;

pub struct Board<'a> {
    /// The row with the riskiest gap first.
    pub rows: Vec<Row<'a>>,
    /// How many gaps have each level of risk: its name, its label and the number.
    pub levels: Vec<(String, String, usize)>,
}

pub struct Row<'a> {
    pub page: Option<&'a PageSquare>,
    pub title: String,
    /// The page's own square first.
    pub entries: Vec<Entry<'a>>,
    pub credited: usize,
    /// Its entries without the minor ones.
    pub counted: usize,
    /// Why it has no controls, if it has none.
    pub remark: Option<String>,
}

impl<'a> Board<'a> {
    pub fn new(report: &'a Report<'a>, describer: &Describer<'a>) -> Self {
        let Report { coverage, lang, .. } = *report;
        let pages: FxHashMap<_, _> = coverage
            .pages
            .iter()
            .map(|page| (&*page.pattern, page))
            .collect();
        let (features, shared) = (tr!(lang, "Features", "機能"), shared(lang));
        let mut rows: BTreeMap<_, _> = coverage
            .pages
            .iter()
            .map(|page| ((false, &*page.pattern), vec![Square::Page(page)]))
            .collect();
        for control in &coverage.controls {
            let home = match Square::Control(control).page() {
                "" => (true, features.as_str()),
                _ if control.shared => (true, shared.as_str()),
                page => (false, page),
            };
            rows.entry(home).or_default().push(Square::Control(control));
        }
        for readout in coverage.readouts.iter().map(Square::Readout) {
            rows.entry((false, readout.page()))
                .or_default()
                .push(readout);
        }
        let mut rows: Vec<_> = rows
            .into_iter()
            .map(|((_, title), squares)| {
                Row::new(
                    pages.get(title).copied(),
                    title,
                    squares
                        .into_iter()
                        .map(|square| describer.entry(square))
                        .collect(),
                    report,
                )
            })
            .collect();
        rows.sort_by_cached_key(|row| {
            let risks = || {
                row.entries
                    .iter()
                    .map(|entry| u32::from(entry.square.gap().priority()))
            };
            Reverse((risks().max(), risks().sum::<u32>()))
        });
        let gaps = coverage.gaps();
        let level = |level: Level| {
            let alike = gaps
                .iter()
                .filter(|gap| Level::of_priority(gap.gap().priority()) == level);
            (level.to_string(), level.label(lang), alike.count())
        };
        Self {
            rows,
            levels: [Level::High, Level::Medium, Level::Low].map(level).into(),
        }
    }
}

impl<'a> Row<'a> {
    fn new(
        page: Option<&'a PageSquare>,
        title: &str,
        entries: Vec<Entry<'a>>,
        report: &Report,
    ) -> Self {
        let is_unseen = entries.len() == 1
            && report.coverage.coverage_summary.measured
            && page.is_some_and(|page| page.state == State::Untested);
        let counted = entries.iter().filter(|entry| !entry.square.is_minor());
        Self {
            page,
            counted: counted.clone().count(),
            title: title.to_owned(),
            credited: counted.filter(|entry| !entry.is_gap).count(),
            remark: is_unseen.then(|| {
                tr!(
                    report.lang,
                    "Not opened: controls unknown",
                    "未訪問のためコントロールは不明"
                )
            }),
            entries,
        }
    }
}
