//! The board: a row for each page, and all that is said of each square.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::display::{Few, link_to};
use super::results::{TestLink, Tests};
use crate::board::square::{ControlSquare, PageSquare, Proof, Square, State};
use crate::evidence::ids::SquareId;
use crate::lang::{Lang, tr};
use crate::playwright::code;
use crate::proof::record::FaultRecord;
use crate::render::Report;
use crate::risk::Level;
use crate::text::shorten;

const RISKIEST: usize = 7;
const TESTS_PER_SQUARE: usize = 25;
const OTHER_NAMES: usize = 8;

pub struct Board<'a> {
    /// The row with the riskiest gap first.
    pub rows: Vec<Row<'a>>,
    /// Each with a word on the other gaps of its form, which it stands for.
    pub riskiest: Vec<(Entry<'a>, Option<String>)>,
    /// How many gaps have each level of risk: its name, its label and the number.
    pub levels: Vec<(String, &'static str, usize)>,
}

pub struct Row<'a> {
    pub page: Option<&'a PageSquare>,
    pub title: &'a str,
    /// The page's own square first.
    pub entries: Vec<Entry<'a>>,
    pub credited: usize,
    /// Why it has no controls, if it has none.
    pub remark: Option<&'static str>,
}

pub struct Entry<'a> {
    pub square: Square<'a>,
    pub link: String,
    pub name: String,
    pub role: &'a str,
    pub place: &'a str,
    pub state: String,
    pub is_gap: bool,
    pub is_flipped: bool,
    pub level: Option<Level>,
    pub reasons: &'a [String],
    pub remarks: Vec<String>,
    pub route: String,
    pub tests: Few<TestLink<'a>>,
}

impl Entry<'_> {
    pub fn is_page(&self) -> bool {
        matches!(self.square, Square::Page(_))
    }

    pub fn level_name(&self) -> String {
        self.level.iter().join("")
    }

    /// What a search finds it by, beside its disc's label and its page.
    pub fn search_words(&self) -> String {
        let names = match self.square {
            Square::Control(control) => &control.names[..],
            Square::Page(_) => &[],
        };
        let others = names.iter().filter(|name| **name != self.name);
        let words = others.take(OTHER_NAMES).map(String::as_str);
        words.chain([&*self.square.locator().to_string()]).join(" ")
    }

    /// The classes that draw its disc.
    pub fn classes(&self) -> String {
        let extras = [
            (self.is_page(), " page"),
            (self.is_flipped, " flipped"),
            (self.square.proof() == Proof::Proven, " proven"),
            (self.square.proof() == Proof::Unnoticed, " unnoticed"),
            (self.level == Some(Level::High), " high"),
        ];
        let extras = extras.iter().filter(|(applies, _)| *applies);
        extras.fold(self.state.clone(), |classes, (_, class)| classes + class)
    }
}

struct Describer<'a> {
    report: &'a Report<'a>,
    tests: Tests<'a>,
    flipped: FxHashSet<&'a SquareId>,
    faults: HashMap<&'a SquareId, Vec<&'a FaultRecord>>,
}

impl<'a> Board<'a> {
    pub fn new(report: &'a Report<'a>) -> Self {
        let Report { coverage, lang, .. } = *report;
        let describer = Describer {
            report,
            tests: Tests::new(coverage),
            flipped: coverage.flipped.iter().collect(),
            faults: coverage
                .faults
                .iter()
                .into_group_map_by(|fault| &fault.square),
        };
        let pages: FxHashMap<_, _> = coverage
            .pages
            .iter()
            .map(|page| (&*page.pattern, page))
            .collect();
        let mut rows: BTreeMap<_, _> = coverage
            .pages
            .iter()
            .map(|page| ((false, &*page.pattern), vec![Square::Page(page)]))
            .collect();
        for control in &coverage.controls {
            let home = match Square::Control(control).page() {
                "" => (true, lang.pick("Features", "機能")),
                _ if control.shared => (true, shared(lang)),
                page => (false, page),
            };
            rows.entry(home).or_default().push(Square::Control(control));
        }
        let mut rows: Vec<_> = rows
            .into_iter()
            .map(|((_, title), squares)| describer.row(pages.get(title).copied(), title, squares))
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
                .filter(|gap| Level::of(gap.gap().priority()) == level);
            (level.to_string(), level.label(lang), alike.count())
        };
        Self {
            rows,
            riskiest: describer.riskiest(),
            levels: [Level::High, Level::Medium, Level::Low].map(level).into(),
        }
    }
}

fn shared(lang: Lang) -> &'static str {
    lang.pick("Shared across pages", "共通部分")
}

impl<'a> Describer<'a> {
    fn of_faults(&self, square: Square) -> Vec<String> {
        let lang = self.report.lang;
        let describe = |fault: &&FaultRecord| {
            let how = fault.breakage(lang);
            match (&fault.noticed_by, &fault.risk) {
                (Some(place), _) => Some(tr!(
                    lang,
                    "When {how}, a test fails at {place}.",
                    "{how}場合、テストは {place} で失敗します。"
                )),
                (_, Some(_)) => Some(tr!(
                    lang,
                    "When {how}, no test fails.",
                    "{how}場合も、テストは失敗しません。"
                )),
                _ => None,
            }
        };
        self.faults
            .get(square.id())
            .into_iter()
            .flatten()
            .filter_map(describe)
            .collect()
    }

    fn riskiest(&self) -> Vec<(Entry<'a>, Option<String>)> {
        let firsts = self
            .report
            .coverage
            .things_to_test()
            .into_iter()
            .take(RISKIEST);
        firsts
            .map(|(gap, others)| {
                (
                    self.entry(gap),
                    gap.describe_others(others, self.report.lang),
                )
            })
            .collect()
    }

    fn row(
        &self,
        page: Option<&'a PageSquare>,
        title: &'a str,
        squares: Vec<Square<'a>>,
    ) -> Row<'a> {
        let lang = self.report.lang;
        let entries: Vec<_> = squares
            .into_iter()
            .map(|square| self.entry(square))
            .collect();
        let is_unseen = entries.len() == 1
            && self.report.coverage.coverage_summary.measured
            && page.is_some_and(|page| page.state == State::Untested);
        Row {
            page,
            title,
            credited: entries.iter().filter(|entry| !entry.is_gap).count(),
            remark: is_unseen.then(|| {
                lang.pick(
                    "Not opened: controls unknown",
                    "未訪問のためコントロールは不明",
                )
            }),
            entries,
        }
    }

    fn entry(&self, square: Square<'a>) -> Entry<'a> {
        let Report { coverage, lang, .. } = *self.report;
        let (name, role, place) = match square {
            Square::Page(page) => (&page.pattern, lang.pick("page", "ページ"), ""),
            Square::Control(control) => (
                &match (control.label(), &*control.section) {
                    ("", _) => control.locator.to_string(),
                    (label, "") => label.to_owned(),
                    (label, section) => format!("{label} ({section})"),
                },
                lang.role(&control.role),
                if control.shared {
                    shared(lang)
                } else {
                    square.page()
                },
            ),
        };
        let (gap, tests) = (square.gap(), square.tests().iter());
        let steps = code::statements(gap.route.as_deref().unwrap_or_default());
        let unknown = lang.pick("// a step that cannot be replayed", "// 再現できない操作");
        let mut steps = steps
            .into_iter()
            .flat_map(|lines| lines.unwrap_or_else(|| vec![unknown.to_owned()]));
        Entry {
            square,
            link: link_to(square.id()),
            name: shorten(name, 120),
            role,
            place,
            state: square.state().to_string(),
            is_gap: !coverage.is_credited(square),
            is_flipped: self.flipped.contains(square.id()),
            level: gap.risk.as_ref().map(|risk| risk.level()),
            reasons: gap.risk.as_ref().map_or(&[], |risk| risk.reasons_in(lang)),
            remarks: [self.of_faults(square), remarks(square, lang)].concat(),
            route: steps.join("\n"),
            tests: Few::of(tests.map(|id| self.tests.link(id)), TESTS_PER_SQUARE, lang),
        }
    }
}

fn remarks(square: Square, lang: Lang) -> Vec<String> {
    let gap = square.gap();
    let no_draft = gap.no_draft.as_ref().map(|note| note.describe(lang));
    let no_draft = no_draft.map(|why| {
        tr!(
            lang,
            "It has no draft: {why}",
            "ドラフトはありません: {why}"
        )
    });
    let mut remarks = Vec::from_iter(match square.state() {
        State::Touched => Some(tr!(
            lang,
            "A passing test got here and checked nothing afterwards.",
            "成功したテストが操作しましたが、その後に何も検証していません。"
        )),
        State::Failing => Some(tr!(
            lang,
            "Only tests that did not pass got here.",
            "成功しなかったテストだけが操作しています。"
        )),
        _ => None,
    });
    if let Square::Control(control) = square {
        remarks.extend(control_remarks(control, lang));
    }
    if let Some(variants) = square.variants().map(|variants| variants.describe(lang)) {
        remarks.push(tr!(
            lang,
            "It stands for several records or options. Tests use {variants}.",
            "複数のデータや選択肢をまとめたマスです。テストが使ったのは {variants}です。"
        ));
    }
    if gap.access.as_ref().is_some_and(|access| access.tab > 0) {
        remarks.push(tr!(
            lang,
            "It is in the popup that the route opens.",
            "手順の途中で開くポップアップの中にあります。"
        ));
    }
    if gap.access.as_ref().is_some_and(|access| access.signed_out) {
        remarks.push(tr!(
            lang,
            "The route starts signed out.",
            "手順はログインしていない状態から始まります。"
        ));
    }
    if gap.is_stuck() {
        let times = gap.times_planned;
        remarks.push(tr!(
            lang,
            "Planned {times} times, and still a gap.",
            "{times} 回計画されましたが、まだテストされていません。"
        ));
    }
    if let Some(state) = gap
        .access
        .as_ref()
        .and_then(|access| access.storage_state.as_ref())
    {
        remarks.push(tr!(
            lang,
            "The route starts from the storage state {state}.",
            "手順は storageState（{state}）を読み込んだ状態から始まります。"
        ));
    }
    remarks.extend(no_draft);
    remarks
}

fn control_remarks(control: &ControlSquare, lang: Lang) -> impl Iterator<Item = String> {
    let dialog = control.dialog.as_ref().filter(|name| !name.is_empty());
    let others = control.names.iter().filter(|name| **name != control.name);
    let others: Vec<_> = others
        .take(OTHER_NAMES)
        .map(|name| shorten(name, 60))
        .collect();
    let (names, pages) = (others.join(lang.pick(", ", "、")), control.pages.len());
    let remarks = [
        (control.likely_unnoticed && control.proof == Proof::Untried).then(|| {
            tr!(
                lang,
                "By an estimate from the traces, its tests would pass if it broke.",
                "トレースからの推定では、壊れてもテストは成功します。"
            )
        }),
        dialog.map(|name| {
            tr!(
                lang,
                "In the dialog “{name}”.",
                "ダイアログ「{name}」の中にあります。"
            )
        }),
        control.disabled.then(|| {
            tr!(
                lang,
                "It was never seen enabled.",
                "有効な状態では一度も表示されていません。"
            )
        }),
        (pages > 1).then(|| {
            tr!(
                lang,
                "Seen on {pages} pages, and counted once.",
                "{pages} ページに表示されますが、1 マスとして数えます。"
            )
        }),
        (!others.is_empty()).then(|| tr!(lang, "Also seen as: {names}", "ほかの表示名: {names}")),
    ];
    remarks.into_iter().flatten()
}
