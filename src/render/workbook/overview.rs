//! The sheets around the test cases: the summary, the viewpoints and the gaps.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use rust_xlsxwriter::{FormatAlign, Worksheet};

use super::cases::Case;
use super::table::{Cell, Table, Tone, heading};
use crate::board::square::Square;
use crate::lang::{Lang, tr};
use crate::render::report::{Report, local_time};
use crate::risk::Level;
use crate::text::{join_non_empty, shorten};
use crate::viewpoints::matrix::Matrix;
use crate::viewpoints::record::{Counts, State};

/// More columns than these are printed on further pages.
const VIEWPOINTS_ON_A_PAGE: usize = 45;

pub fn title(lang: Lang) -> String {
    tr!(lang, "Test results", "テスト結果報告書")
}

pub fn summary(report: &Report, cases: &[Case], pictures_left_out: usize) -> Result<Worksheet> {
    let (coverage, lang) = (report.coverage, report.lang);
    let mut table = Table::new(
        &tr!(lang, "Summary", "サマリー"),
        &[(title(lang), 28), (String::new(), 80)],
        &heading().set_font_size(14),
    )?;
    table
        .sheet
        .set_portrait()
        .set_row_height(0, 28)?
        .set_freeze_panes(1, 0)?;
    let procedures = || {
        cases
            .iter()
            .map(|case| case.detail.map(|detail| &detail.procedure))
    };
    let all = |texts: Vec<&str>| {
        Cell::from(
            texts
                .into_iter()
                .filter(|text| !text.is_empty())
                .unique()
                .join(", "),
        )
    };
    let dates = cases
        .iter()
        .filter_map(|case| case.record.started_at.as_deref())
        .minmax()
        .into_option();
    let period = dates.map(|(first, last)| {
        [first, last]
            .map(local_time)
            .into_iter()
            .dedup()
            .join(" – ")
    });
    let tests = coverage.tests;
    let health = [coverage.evidence.describe(lang)]
        .into_iter()
        .chain(coverage.evidence.problems_in(lang).iter().cloned())
        .join("\n");
    let mut rows: Vec<(String, Cell)> = [
        (
            tr!(lang, "App", "テスト対象"),
            coverage.target_url.as_deref().unwrap_or_default().into(),
        ),
        (
            tr!(lang, "Build", "ビルド"),
            all(procedures().map(|own| report.build_of(own)).collect()),
        ),
        (
            tr!(lang, "Browser", "ブラウザー"),
            all(procedures().flatten().map(|own| &*own.browser).collect()),
        ),
        (
            tr!(lang, "Date", "実施日時"),
            period.unwrap_or_default().into(),
        ),
        (
            tr!(lang, "Test cases", "テストケース数"),
            tests.total.into(),
        ),
        (tr!(lang, "Passed", "成功"), tests.passed.into()),
        (tr!(lang, "Failed", "失敗"), tests.failed.into()),
        (
            tr!(lang, "Passed on a retry", "再試行で成功"),
            tests.flaky.into(),
        ),
        (tr!(lang, "Skipped", "スキップ"), tests.skipped.into()),
        (tr!(lang, "Not run", "未実行"), tests.not_run.into()),
        (
            tr!(lang, "Evidence", "証跡"),
            Cell::Text(
                health,
                if coverage.evidence.complete {
                    Tone::Plain
                } else {
                    Tone::Bad
                },
            ),
        ),
        (
            tr!(
                lang,
                "Coverage of pages and controls",
                "ページとコントロールのカバレッジ"
            ),
            coverage.coverage_summary.describe(lang).into(),
        ),
    ]
    .map(|(label, cell)| (label.to_owned(), cell))
    .into();
    let by_priority = coverage
        .viewpoints
        .iter()
        .into_group_map_by(|viewpoint| viewpoint.priority);
    for (priority, viewpoints) in by_priority
        .into_iter()
        .sorted_by_key(|(priority, _)| *priority)
    {
        let counts = Counts::from_viewpoints(viewpoints).describe(lang);
        rows.extend(counts.map(|counts| {
            (
                tr!(
                    lang,
                    "Viewpoints of priority {priority}",
                    "優先度 {priority} のテスト観点"
                ),
                counts.into(),
            )
        }));
    }
    for gate in report.gates {
        let (name, verdict) = (
            &gate.name,
            if gate.passed {
                tr!(lang, "passed", "合格")
            } else {
                tr!(lang, "failed", "不合格")
            },
        );
        let tone = if gate.passed { Tone::Good } else { Tone::Bad };
        rows.push((
            tr!(lang, "Gate {name}", "ゲート {name}"),
            Cell::Text(format!("{verdict}: {}", gate.message), tone),
        ));
    }
    let legend = [State::Covered, State::Claimed, State::Missing]
        .map(|state| format!("{} {}", state.mark(), state.label(lang)));
    let legend = legend.join(", ")
        + &tr!(
            lang,
            ". An empty cell does not apply.",
            "。空欄は対象外です。"
        );
    rows.push((
        tr!(lang, "Marks in the matrix", "観点マトリクスの記号"),
        legend.into(),
    ));
    if pictures_left_out > 0 {
        let why = tr!(
            lang,
            "Left out: {pictures_left_out}. They show a secret, or exceed report.workbook_picture_budget_kb.",
            "{pictures_left_out} 件は、秘密の値が写っているか report.workbook_picture_budget_kb を超えるため、省略しました。"
        );
        rows.push((tr!(lang, "Screenshots", "スクリーンショット"), why.into()));
    }
    for (label, cell) in rows {
        table.add(vec![label.into(), cell], 0.0)?;
    }
    Ok(table.sheet)
}

fn tone(state: State) -> Tone {
    match state {
        State::Covered => Tone::Good,
        State::Claimed => Tone::Doubtful,
        State::Missing => Tone::Bad,
    }
}

pub fn matrix(&Report { coverage, lang, .. }: &Report) -> Result<Worksheet> {
    let matrix = Matrix::by_form(&coverage.viewpoints);
    let titles = matrix
        .columns
        .iter()
        .map(|column| format!("{} {}", column.priority, shorten(&column.title(lang), 40)))
        .collect_vec();
    let columns = [(String::new(), 36)]
        .into_iter()
        .chain(titles.iter().map(|title| (title.clone(), 4)))
        .collect_vec();
    let upright = heading()
        .set_rotation(if lang == Lang::Ja { -90 } else { 90 })
        .set_align(FormatAlign::Center);
    let mut table = Table::new(
        &tr!(lang, "Viewpoint matrix", "観点マトリクス"),
        &columns,
        &upright,
    )?;
    table
        .sheet
        .set_row_height(0, 190)?
        .set_repeat_columns(0, 0)?
        .write_string_with_format(0, 0, tr!(lang, "Page", "ページ"), &heading())?;
    table
        .sheet
        .set_print_fit_to_pages(titles.len().div_ceil(VIEWPOINTS_ON_A_PAGE).max(1) as u16, 0);
    for (place, cells) in &matrix.rows {
        let marks = cells.iter().map(|cell| match cell.state() {
            Some(state) => Cell::Text(
                cell.share().unwrap_or_else(|| state.mark().to_owned()),
                tone(state),
            ),
            None => "".into(),
        });
        table.add(
            [place.label(lang).into()]
                .into_iter()
                .chain(marks)
                .collect(),
            0.0,
        )?;
    }
    table.finish()
}

/// What stands behind each cell of the matrix.
pub fn viewpoint_list(
    &Report { coverage, lang, .. }: &Report,
    cases: &[Case],
) -> Result<Worksheet> {
    let columns = [
        (tr!(lang, "Page", "ページ"), 30),
        (tr!(lang, "Viewpoint", "テスト観点"), 28),
        (tr!(lang, "Priority", "優先度"), 9),
        (tr!(lang, "Target", "対象"), 26),
        (tr!(lang, "State", "状態"), 10),
        (tr!(lang, "Test cases (No)", "テストケースの No"), 18),
        (tr!(lang, "What to write", "追加するテスト"), 70),
    ];
    let mut table = Table::new(&tr!(lang, "Viewpoints", "観点一覧"), &columns, &heading())?;
    let numbers: HashMap<_, usize> = cases.iter().map(|case| &case.record.id).zip(1..).collect();
    for (place, cells) in Matrix::by_page(&coverage.viewpoints).rows {
        for (viewpoint, target) in cells
            .iter()
            .flat_map(|cell| cell.targets.iter().map(|target| (cell.viewpoint, target)))
        {
            let advice =
                (target.state == State::Missing).then(|| viewpoint.what_to_write(target, lang));
            let cells = vec![
                place.label(lang).into(),
                viewpoint.title(lang).into(),
                viewpoint.priority.to_string().into(),
                target.name.as_str().into(),
                Cell::Text(target.state.label(lang).to_owned(), tone(target.state)),
                target
                    .tests
                    .iter()
                    .filter_map(|test| numbers.get(test))
                    .sorted()
                    .join(", ")
                    .into(),
                join_non_empty(&[&target.correction, &advice.unwrap_or_default()], "\n").into(),
            ];
            table.add(cells, 0.0)?;
        }
    }
    table.finish()
}

pub fn gaps(&Report { coverage, lang, .. }: &Report) -> Result<Worksheet> {
    let columns = [
        ("No".to_owned(), 7),
        (tr!(lang, "Risk", "リスク"), 9),
        (tr!(lang, "Page", "ページ"), 36),
        (tr!(lang, "Kind", "種別"), 16),
        (tr!(lang, "Name", "名前"), 36),
        (tr!(lang, "State", "状態"), 11),
        (tr!(lang, "Reasons", "理由"), 70),
    ];
    let mut table = Table::new(&tr!(lang, "Gaps", "未テスト箇所"), &columns, &heading())?;
    for (gap, number) in coverage.gaps().into_iter().zip(1..) {
        let (kind, name) = match gap {
            Square::Page(page) => (tr!(lang, "page", "ページ"), &*page.name),
            Square::Control(control) | Square::Readout(control) => {
                (lang.role(&control.role).to_owned(), control.label())
            }
        };
        let level = Level::of_priority(gap.gap().priority());
        let cells = vec![
            Cell::from(number),
            Cell::Text(
                level.label(lang).to_owned(),
                if level == Level::High {
                    Tone::Bad
                } else {
                    Tone::Plain
                },
            ),
            gap.page().into(),
            kind.into(),
            name.into(),
            gap.state().describe(lang).into(),
            gap.gap()
                .risk
                .iter()
                .flat_map(|risk| risk.reasons_in(lang))
                .join(" / ")
                .into(),
        ];
        table.add(cells, 0.0)?;
    }
    table.finish()
}
