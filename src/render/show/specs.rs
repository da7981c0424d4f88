//! What some tests have closed, and what they operated without credit.

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::output::{Coverage, TestRecord};
use crate::board::features::Feature;
use crate::board::square::{Square, State};
use crate::evidence::ids::{SquareId, TestId};
use crate::lang::{Lang, count, tr};
use crate::text::shorten;

/// Of each list in the few lines after a run.
const NAMED: usize = 4;

/// What one test has earned.
#[derive(Serialize)]
pub struct Earnings<'c> {
    pub test: &'c TestId,
    pub tested: Vec<&'c SquareId>,
    pub without_credit: Vec<&'c SquareId>,
}

/// It is a gap although the test operates it. A page or a readout that a test only passes is no fault of that test.
fn is_wasted(square: Square, test: &TestId) -> bool {
    let is_operated = matches!(square, Square::Control(_)) && square.tests().contains(test);
    is_operated && square.state() == State::Touched && !square.is_minor()
}

pub fn earnings<'c>(test: &'c TestRecord, coverage: &'c Coverage) -> Earnings<'c> {
    let ids = |is_wanted: &dyn Fn(Square) -> bool| {
        let all = coverage.squares().filter(|&square| is_wanted(square));
        all.map(Square::id).collect()
    };
    Earnings {
        test: &test.id,
        tested: ids(&|square| square.is_tested_by(&test.id) && !square.is_minor()),
        without_credit: ids(&|square| is_wasted(square, &test.id)),
    }
}

fn why_not(square: Square, lang: Lang) -> String {
    let why = square.notes().why_not.map(|why| why.explain(lang));
    format!(
        "{}: {}",
        shorten(&square.describe(lang), 100),
        why.unwrap_or_default()
    )
}

pub fn describe(tests: &[&TestRecord], coverage: &Coverage, lang: Lang) -> Vec<String> {
    let features = coverage.board().features();
    let mut lines = Vec::new();
    for test in tests {
        lines.push(format!("{} ({})", test.id, test.status.label(lang)));
        for feature in &features {
            let tested = feature
                .parts
                .iter()
                .filter(|part| part.is_tested_by(&test.id));
            let name = |part: &Square| match part.as_control() {
                Some(own) => lang.quote(&shorten(own.label_or_role(), 30)),
                None => tr!(lang, "the page", "ページ"),
            };
            let names = tested.map(name).unique().join(&tr!(lang, ", ", "、"));
            if !names.is_empty() {
                let feature = feature.describe(lang);
                lines.push(tr!(
                    lang,
                    "  tests {feature}: {names}",
                    "  テスト済み {feature}: {names}"
                ));
            }
        }
        for square in coverage
            .squares()
            .filter(|&square| is_wasted(square, &test.id))
        {
            lines.push(tr!(
                lang,
                "  no credit for {}",
                "  未加点 {}",
                why_not(square, lang)
            ));
            let code = square
                .notes()
                .suggestion
                .iter()
                .flat_map(|own| own.code(lang));
            lines.extend(code.map(|line| format!("      {line}")));
        }
    }
    lines
}

/// The few lines that follow a run of some of the specs.
pub fn after_a_run(coverage: &Coverage, lang: Lang) -> Vec<String> {
    let ran = coverage
        .test_records
        .iter()
        .filter(|test| test.iteration == coverage.iteration);
    let ran = ran.map(|test| &test.id).collect_vec();
    let mut features = coverage.board().features();
    let has_gained = |feature: &Feature| {
        feature
            .parts
            .iter()
            .any(|part| coverage.flipped.contains(part.id()))
    };
    features.retain(has_gained);
    let (number, gaps) = (coverage.flipped.len(), count(coverage.flipped.len(), "gap"));
    let mut lines = vec![tr!(
        lang,
        "These tests closed {gaps}",
        "今回のテストで {number} 件の未テスト箇所がなくなりました"
    )];
    lines.extend(features.iter().take(NAMED).map(|feature| {
        let left = feature
            .describe_gaps(lang)
            .filter(|_| !feature.gaps.is_empty());
        format!(
            "  {} ({})",
            feature.describe(lang),
            left.unwrap_or(feature.state().label(lang))
        )
    }));
    let wasted = coverage
        .squares()
        .filter(|&square| ran.iter().any(|test| is_wasted(square, test)));
    let wasted = wasted.collect_vec();
    if let number @ 1.. = wasted.len() {
        let controls = count(number, "control");
        lines.push(tr!(
            lang,
            "They operate {controls} without credit. `othello show SPEC` gives the assertions that are missing",
            "{number} 件のコントロールは、操作しただけで検証されていません。足りない検証は `othello show テストファイル` で確認できます"
        ));
        lines.extend(
            wasted
                .iter()
                .take(NAMED)
                .map(|&square| format!("  {}", why_not(square, lang))),
        );
    }
    lines
}
