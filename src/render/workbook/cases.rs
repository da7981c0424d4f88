//! The sheet of test cases: the latest run of each test, on one row.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use rust_xlsxwriter::{Image, ObjectMovement, Worksheet};

use super::table::{Cell, Table, Tone, heading};
use crate::analysis::output::{TestDetail, TestRecord};
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::render::report::{Report, local_time};
use crate::render::sentences::ManualTest;
use crate::text::shorten;

const PAPER_A3: u8 = 8;
const PICTURE_COLUMN: u16 = 13;
const PICTURE_PIXELS: (u32, u32) = (320, 180);
const PICTURE_POINTS: f64 = 142.0;

pub struct Case<'r> {
    pub record: &'r TestRecord,
    pub detail: Option<&'r TestDetail>,
}

/// As the specs have them. A case's number is its place here, from 1.
pub fn in_order<'r>(report: &Report<'r>) -> Vec<Case<'r>> {
    let details = report
        .executions
        .iter()
        .flat_map(|execution| &execution.playwright_agent_results.test_details);
    let latest: HashMap<_, _> = details.map(|detail| (&detail.id, detail)).collect();
    let records = report
        .coverage
        .test_records
        .iter()
        .sorted_by_key(|record| (&record.file, record.line));
    records
        .map(|record| Case {
            record,
            detail: latest.get(&record.id).copied(),
        })
        .collect()
}

fn outcome(record: &TestRecord, lang: Lang) -> Cell {
    let (label, tone) = match record.status {
        Status::Passed if record.expected_to_fail => (
            tr!(lang, "failed as expected", "想定どおり失敗"),
            Tone::Doubtful,
        ),
        Status::Passed => (tr!(lang, "passed", "成功"), Tone::Good),
        Status::Flaky => (
            tr!(lang, "passed on a retry", "再試行で成功"),
            Tone::Doubtful,
        ),
        Status::Failed => (tr!(lang, "failed", "失敗"), Tone::Bad),
        Status::Skipped => (tr!(lang, "skipped", "スキップ"), Tone::Plain),
        Status::NotRun => (tr!(lang, "not run", "未実行"), Tone::Doubtful),
    };
    Cell::Text(label.to_owned(), tone)
}

fn remarks(record: &TestRecord, manual: &ManualTest, lang: Lang) -> String {
    let error = record.failures.last().map(|failure| {
        shorten(
            failure
                .message
                .split("Call log:")
                .next()
                .unwrap_or_default()
                .trim_end(),
            600,
        )
    });
    let checks_nothing = record.passes() && manual.expected.is_empty() && !manual.steps.is_empty();
    let warning = checks_nothing.then(|| {
        tr!(
            lang,
            "The test checks nothing.",
            "このテストには検証がありません。"
        )
    });
    [error, record.skip.clone(), warning]
        .into_iter()
        .flatten()
        .join("\n")
}

/// Also returns how many screenshots the budget left out.
pub fn sheet(report: &Report, cases: &[Case]) -> Result<(Worksheet, usize)> {
    let lang = report.lang;
    let mut columns = vec![
        ("No".to_owned(), 6),
        (tr!(lang, "Test", "テスト名"), 22),
        (tr!(lang, "Precondition", "前提条件"), 14),
        (tr!(lang, "Steps", "手順"), 52),
        (
            tr!(
                lang,
                "Expected results (after step)",
                "期待結果（括弧内は手順の番号）"
            ),
            42,
        ),
        (tr!(lang, "Outcome", "結果"), 9),
        (tr!(lang, "Remarks", "備考"), 20),
        (tr!(lang, "Date", "実施日時"), 11),
        (tr!(lang, "Browser", "ブラウザー"), 14),
        (tr!(lang, "Build", "ビルド"), 10),
        (tr!(lang, "Spec", "テストコード"), 16),
        (tr!(lang, "Tester", "実施者"), 9),
        (tr!(lang, "Approver", "承認者"), 9),
    ];
    let (pictures, left_out) = pictures(report, cases);
    columns.extend((!pictures.is_empty()).then_some((tr!(lang, "Evidence", "エビデンス"), 46)));
    let mut table = Table::new(
        &tr!(lang, "Test cases", "テストケース"),
        &columns,
        &heading(),
    )?;
    // On A4, its text would be too small to read.
    table.sheet.set_paper_size(PAPER_A3);
    for (&Case { record, detail }, number) in cases.iter().zip(1..) {
        let manual = detail
            .map(|detail| ManualTest::from_test(detail, lang))
            .unwrap_or_default();
        let procedure = detail.map(|detail| &detail.procedure);
        let place = [record.file.clone()]
            .into_iter()
            .chain(record.line.map(|line| line.to_string()))
            .join(":");
        let cells = vec![
            Cell::from(number),
            record.title.as_str().into(),
            manual.precondition.join("\n").into(),
            manual.steps.join("\n").into(),
            manual.expected.join("\n").into(),
            outcome(record, lang),
            remarks(record, &manual, lang).into(),
            record
                .started_at
                .as_deref()
                .map(local_time)
                .unwrap_or_default()
                .into(),
            procedure.map_or("", |own| &own.browser).into(),
            report.build_of(procedure).into(),
            format!("{place}\n{}", record.environment_and_project())
                .trim()
                .into(),
            // People sign in the next two, and the picture lies on the last.
            "".into(),
            "".into(),
            "".into(),
        ];
        let picture = pictures.get(&number);
        table.add(
            cells,
            if picture.is_some() {
                PICTURE_POINTS
            } else {
                0.0
            },
        )?;
        if let Some(picture) = picture {
            table
                .sheet
                .insert_image_with_offset(table.row, PICTURE_COLUMN, picture, 3, 3)?;
        }
    }
    Ok((table.finish()?, left_out))
}

/// By the case's number. Failed tests come first, as far as the budget goes.
fn pictures(report: &Report, cases: &[Case]) -> (HashMap<usize, Image>, usize) {
    let (mut pictures, mut left_out) = (HashMap::new(), 0);
    let mut budget = report.config.report.workbook_picture_bytes();
    let numbered = cases
        .iter()
        .zip(1..)
        .filter(|_| report.config.report.workbook_picture_bytes() > 0);
    for (case, number) in numbered.sorted_by_key(|(case, _)| case.record.status != Status::Failed) {
        let Some(file) = case
            .detail
            .and_then(|detail| detail.procedure.last_screen.as_ref())
        else {
            continue;
        };
        let bytes = report
            .pictures
            .last_screen(file)
            .filter(|bytes| bytes.len() <= budget);
        match bytes.and_then(|bytes| Some((Image::new_from_buffer(&bytes).ok()?, bytes.len()))) {
            Some((image, size)) => {
                budget -= size;
                let image = image.set_scale_to_size(PICTURE_PIXELS.0, PICTURE_PIXELS.1, true);
                pictures.insert(
                    number,
                    image.set_object_movement(ObjectMovement::MoveAndSizeWithCells),
                );
            }
            None => left_out += 1,
        }
    }
    (pictures, left_out)
}
