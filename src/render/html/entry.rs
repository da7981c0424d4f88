//! All that the report says of one square.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::display::{Few, capitalize, link_to};
use super::results::{TestLink, Tests, in_listed_order};
use crate::board::square::{Access, ControlSquare, Proof, Square, State};
use crate::evidence::ids::{SquareId, TestId};
use crate::judge::notice::WhyNot;
use crate::lang::{Lang, tr};
use crate::playwright::code;
use crate::proof::record::FaultRecord;
use crate::render::Report;
use crate::risk::Level;
use crate::text::shorten;

const TESTS_AT_FIRST: usize = 10;
const OTHER_NAMES: usize = 8;

pub struct Entry<'a> {
    pub square: Square<'a>,
    pub link: String,
    pub name: String,
    pub role: String,
    pub place: String,
    pub state: String,
    pub is_gap: bool,
    pub is_new: bool,
    pub level: Option<Level>,
    /// Why it is as risky as it is.
    pub reasons: String,
    pub remarks: Vec<String>,
    /// The assertion that one of its tests lacks.
    pub suggestion: String,
    pub route: String,
    pub tests: Few<TestLink<'a>>,
    /// The places of the others in the report's list of tests.
    pub later_tests: String,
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
            Square::Control(control) | Square::Readout(control) => &control.names[..],
            Square::Page(_) => &[],
        };
        let others = names.iter().filter(|name| **name != self.name);
        let words = others.take(OTHER_NAMES).map(String::as_str);
        let in_locator = self.square.locator().texts();
        words.chain(in_locator.iter().map(String::as_str)).join(" ")
    }

    pub fn locator(&self) -> String {
        code::locator(self.square.locator())
    }

    /// The words by which its locator tells it from the same control in other rows.
    pub fn row(&self) -> Option<&str> {
        let control = self
            .square
            .as_control()
            .filter(|own| own.variants.is_some())?;
        control.locator.record().or(Some(&*control.name))
    }

    /// The classes that draw its disc.
    pub fn classes(&self) -> String {
        let extras = [
            (self.is_page(), " page"),
            (self.is_new, " new"),
            (self.square.is_minor(), " minor"),
            (self.square.proof() == Proof::Proven, " proven"),
            (self.square.proof() == Proof::Unnoticed, " unnoticed"),
            (self.level == Some(Level::High), " high"),
        ];
        let extras = extras.iter().filter(|(applies, _)| *applies);
        extras.fold(self.state.clone(), |classes, (_, class)| classes + class)
    }
}

pub struct Describer<'a> {
    report: &'a Report<'a>,
    tests: Tests<'a>,
    test_numbers: FxHashMap<&'a TestId, usize>,
    newly_tested: FxHashSet<&'a SquareId>,
    faults: HashMap<&'a SquareId, Vec<&'a FaultRecord>>,
}

pub fn shared(lang: Lang) -> String {
    tr!(lang, "Shared across pages", "共通部分")
}

impl<'a> Describer<'a> {
    pub fn new(report: &'a Report<'a>) -> Self {
        let coverage = report.coverage;
        let listed = in_listed_order(coverage).into_iter().enumerate();
        Self {
            report,
            tests: Tests::new(coverage),
            test_numbers: listed.map(|(number, test)| (&test.id, number)).collect(),
            // In a first run, everything would be new.
            newly_tested: coverage
                .flipped
                .iter()
                .filter(|_| coverage.trend.len() > 1)
                .collect(),
            faults: coverage
                .faults
                .iter()
                .into_group_map_by(|fault| &fault.square),
        }
    }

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

    pub fn entry(&self, square: Square<'a>) -> Entry<'a> {
        let Report { coverage, lang, .. } = *self.report;
        let (name, role, place) = match square {
            Square::Page(page) => (&page.pattern, tr!(lang, "page", "ページ"), String::new()),
            Square::Control(control) | Square::Readout(control) => (
                &match (control.label(), &*control.section) {
                    ("", _) => control.locator.to_string(),
                    (label, "") => label.to_owned(),
                    (label, section) => format!("{label} ({section})"),
                },
                lang.role(&control.role).to_owned(),
                if control.shared {
                    shared(lang)
                } else {
                    square.page().to_owned()
                },
            ),
        };
        let (gap, tests) = (square.gap(), square.tests().iter());
        let route = gap.route.as_deref().unwrap_or_default();
        let opening = gap.access.as_ref().map_or(&[][..], Access::opening_code);
        let steps = code::with_opening(route, opening, lang);
        Entry {
            square,
            link: link_to(square.id()),
            name: shorten(name, 120),
            role,
            place,
            state: square.state().to_string(),
            is_gap: coverage.board().is_a_gap(square),
            is_new: self.newly_tested.contains(square.id()),
            level: gap
                .risk
                .as_ref()
                .filter(|_| !square.is_minor())
                .map(|risk| risk.level()),
            reasons: capitalize(
                &gap.risk
                    .iter()
                    .flat_map(|risk| risk.reasons_in(lang))
                    .join(&tr!(lang, "; ", "。")),
            ),
            remarks: [self.of_faults(square), remarks(square, lang)].concat(),
            suggestion: square
                .notes()
                .suggestion
                .iter()
                .flat_map(|own| own.code(lang))
                .join("\n"),
            route: steps.join("\n"),
            tests: Few::first(tests.map(|id| self.tests.link(id)), TESTS_AT_FIRST, lang),
            later_tests: square
                .tests()
                .iter()
                .skip(TESTS_AT_FIRST)
                .filter_map(|id| self.test_numbers.get(id))
                .join(" "),
        }
    }
}

/// Why a square that tests have come near is still a gap.
pub fn why_untested(square: Square, lang: Lang) -> Option<String> {
    if let Square::Control(ControlSquare {
        idle_step: Some(step),
        ..
    }) = square
    {
        return Some(step.cause.explain(lang));
    }
    match square.state() {
        State::Touched => Some(
            square
                .notes()
                .why_not
                .unwrap_or(WhyNot::NoAssertion)
                .explain(lang),
        ),
        State::Failing => Some(tr!(
            lang,
            "Only tests that did not pass got here.",
            "成功しなかったテストだけが操作しています。"
        )),
        _ => None,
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
    let mut remarks = Vec::from_iter(why_untested(square, lang));
    remarks.extend(square.is_minor().then(|| {
        tr!(
            lang,
            "It is minor, so the figure leaves it out.",
            "軽微な箇所のため、数値には含めていません。"
        )
    }));
    remarks.extend(square.notes().proof_note.map(|note| note.explain(lang)));
    if let Square::Control(control) | Square::Readout(control) = square {
        remarks.extend(control_remarks(control, lang));
    }
    if let Some(variants) = square.variants().map(|variants| variants.describe(lang)) {
        remarks.push(tr!(
            lang,
            "It stands for several records or options. Tests use {variants}.",
            "複数のデータや選択肢をまとめて数えています。テストが使ったのは {variants}です。"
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
    let (names, pages) = (others.join(&tr!(lang, ", ", "、")), control.pages.len());
    let remarks = [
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
                "{pages} ページに表示されますが、1 件として数えます。"
            )
        }),
        (!others.is_empty()).then(|| tr!(lang, "Also seen as: {names}", "ほかの表示名: {names}")),
    ];
    remarks.into_iter().flatten()
}
