//! test-results.csv, gaps.csv, proof.csv and viewpoints.csv, for spreadsheets.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use itertools::Itertools;

use super::cell::fit_into_cell;
use super::report::{ReadExecution, Report, local_time};
use super::sentences::ManualTest;
use crate::analysis::output::{ExecutionRecord, TestDetail, Verdict};
use crate::board::square::{Square, State};
use crate::lang::{Lang, tr};
use crate::playwright::code;
use crate::risk::Risk;
use crate::text::printable;
use crate::viewpoints::matrix::Matrix;

const INPUT_COLUMNS: usize = 5;

pub fn test_results(report: &Report, read: ReadExecution, file: &mut dyn Write) -> Result<()> {
    let lang = report.lang;
    let header = tr!(
        lang,
        "No,Test,Result,Input 1,Input 2,Input 3,Input 4,Input 5,Remarks,Precondition,Steps,All inputs,Expected results,Date,Browser,Build",
        "No,テスト概要,実行結果,入力値1,入力値2,入力値3,入力値4,入力値5,備考,前提条件,手順,全入力値,期待結果,実施日時,ブラウザー,ビルド"
    );
    let mut table = Table::new(file, header.split(','))?;
    let mut add = |execution: &ExecutionRecord| {
        let tests = &execution.playwright_agent_results.test_details;
        tests.iter().zip(1..).try_for_each(|(test, number)| {
            let mut row = vec![
                format!("{}-{number}", execution.iteration),
                test.id.to_string(),
                result(test.status, lang).to_owned(),
            ];
            row.extend(
                (0..INPUT_COLUMNS)
                    .map(|column| test.inputs.get(column).cloned().unwrap_or_default()),
            );
            let manual = ManualTest::from_test(test, lang);
            row.push(remarks(test, manual.deciding_check.as_ref(), lang));
            row.extend(
                [
                    manual.precondition,
                    manual.steps,
                    manual.inputs,
                    manual.expected,
                ]
                .map(|lines| lines.join("\n")),
            );
            row.extend([
                test.procedure
                    .started_at
                    .as_deref()
                    .or(execution.start_time.as_deref())
                    .map(local_time)
                    .unwrap_or_default(),
                test.procedure.browser.clone(),
                report.build_of(Some(&test.procedure)).to_owned(),
            ]);
            table.add(&row)
        })
    };
    if let Some((last, earlier)) = report.executions.split_last() {
        earlier
            .iter()
            .try_for_each(|own| add(&read(own.iteration)?))?;
        add(last)?;
    }
    table.finish()
}

fn result(verdict: Verdict, lang: Lang) -> String {
    match verdict {
        Verdict::Passed => tr!(lang, "passed", "成功"),
        Verdict::Failed => tr!(lang, "failed", "失敗"),
        Verdict::Error => tr!(lang, "error", "エラー"),
        Verdict::Skipped => tr!(lang, "skipped", "スキップ"),
    }
}

fn remarks(test: &TestDetail, deciding_check: Option<&String>, lang: Lang) -> String {
    let remarks = [
        deciding_check
            .or(test.expected_result.as_ref())
            .map(|expected| tr!(lang, "Expected: {expected}", "期待結果: {expected}")),
        test.actual_result
            .as_ref()
            .map(|actual| tr!(lang, "Actual: {actual}", "実際の結果: {actual}")),
        test.healed.then(|| tr!(lang, "Healed", "自動修復済み")),
        test.flaky
            .then(|| tr!(lang, "Flaky: passed on a retry", "不安定: 再試行で成功")),
        test.expected_to_fail
            .then(|| tr!(lang, "Marked as expected to fail", "失敗を想定したテスト")),
        test.not_run.then(|| tr!(lang, "Did not run", "未実行")),
        test.skip.clone(),
        test.error_message
            .as_ref()
            .map(|error| tr!(lang, "Error: {error}", "エラー: {error}")),
    ];
    remarks.into_iter().flatten().join(" / ")
}

pub fn gaps(report: &Report) -> Result<String> {
    let lang = report.lang;
    let header = tr!(
        lang,
        "No,Type,Page,Role,Name,State,Risk,Priority,Reasons,Locator,Route,Id,Why not tested,Suggested assertion,Feature",
        "No,種別,ページ,ロール,名前,状態,リスク,優先度,理由,ロケーター,到達手順,ID,未テストの理由,推奨する検証,機能"
    );
    let features = report.coverage.board().features();
    let names = HashMap::<_, _>::from_iter(features.iter().map(|own| (own.id, &own.name)));
    let gaps = report.coverage.gaps().into_iter();
    let rows = gaps.zip(1..).map(|(square, number): (_, u32)| {
        let (kind, role, name) = identify(square, lang);
        let gap = square.gap();
        let risk =
            |column: &dyn Fn(&Risk) -> String| gap.risk.as_ref().map(column).unwrap_or_default();
        let mut route = gap
            .route
            .iter()
            .flatten()
            .map(|step| code::call(step).unwrap_or_else(|| step.action.to_string()));
        vec![
            number.to_string(),
            kind,
            square.page().to_owned(),
            role.to_owned(),
            name.to_owned(),
            square.state().label(lang).to_owned(),
            risk(&|risk| risk.level().label(lang).to_owned()),
            risk(&|risk| risk.priority.to_string()),
            risk(&|risk| risk.reasons_in(lang).join(" / ")),
            code::locator(square.locator()),
            route.join("\n"),
            square.id().to_string(),
            square
                .notes()
                .why_not
                .map(|why| why.explain(lang))
                .unwrap_or_default(),
            square
                .notes()
                .suggestion
                .iter()
                .flat_map(|own| own.code(lang))
                .join("\n"),
            names[square.feature()].clone(),
        ]
    });
    table(header.split(','), rows)
}

/// Its type, its role and its name.
fn identify(square: Square<'_>, lang: Lang) -> (String, &str, &str) {
    match square {
        Square::Page(page) => (tr!(lang, "page", "ページ"), "", &page.name),
        Square::Control(control) => (
            tr!(lang, "control", "コントロール"),
            lang.role(&control.role),
            control.label(),
        ),
        Square::Readout(readout) => (
            tr!(lang, "readout", "表示データ"),
            lang.role(&readout.role),
            readout.label(),
        ),
    }
}

/// A row for each fault that was tried, and one for each tested square that has had none.
pub fn proof(&Report { coverage, lang, .. }: &Report) -> Result<String> {
    let header = tr!(
        lang,
        "No,Type,Page,Role,Name,Proof,Note,Fault,Outcome,Test,Place,Noticed by,Suggested assertion,Id",
        "No,種別,ページ,ロール,名前,実証,備考,故障,結果,テスト,場所,検出した行,推奨する検証,ID"
    );
    let faults = coverage
        .faults
        .iter()
        .into_group_map_by(|fault| &fault.square);
    let tested = coverage
        .squares()
        .filter(|square| square.state() == State::Tested);
    let pairs = tested
        .sorted_by_key(|square| square.proof())
        .flat_map(|square| {
            let own = faults.get(square.id()).into_iter().flatten().map(Some);
            own.pad_using(1, |_| None).map(move |fault| (square, fault))
        });
    let rows = pairs.zip(1..).map(|((square, fault), number): (_, u32)| {
        let (kind, role, name) = identify(square, lang);
        let note = square.notes().proof_note.map(|note| note.explain(lang));
        let of_square = [
            number.to_string(),
            kind.to_owned(),
            square.page().to_owned(),
            role.to_owned(),
            name.to_owned(),
            square.proof().label(lang),
            note.unwrap_or_default(),
        ];
        let of_fault = fault.map(|fault| {
            [
                fault.kind.to_string(),
                fault.outcome.label(lang).to_owned(),
                fault.test.to_string(),
                fault.place(),
                fault.noticed_by.clone().unwrap_or_default(),
                fault
                    .suggestion
                    .iter()
                    .flat_map(|_| fault.advice(lang))
                    .join("\n"),
            ]
        });
        let cells = of_square.into_iter().chain(of_fault.unwrap_or_default());
        cells.chain([square.id().to_string()]).collect()
    });
    table(header.split(','), rows)
}

/// A row for each page, and a column for each viewpoint that applies somewhere.
pub fn viewpoints(&Report { coverage, lang, .. }: &Report) -> Result<String> {
    let matrix = Matrix::by_page(&coverage.viewpoints);
    let titles = matrix
        .columns
        .iter()
        .map(|column| format!("{} ({})", column.title(lang), column.priority))
        .collect_vec();
    let rows = matrix.rows.iter().map(|(place, cells)| {
        let cells = cells.iter().map(|cell| cell.describe(lang));
        [place.label(lang)].into_iter().chain(cells).collect()
    });
    table(
        [tr!(lang, "Page", "ページ").as_str()]
            .into_iter()
            .chain(titles.iter().map(String::as_str)),
        rows,
    )
}

/// Excel reads UTF-8 only after a byte order mark.
fn table<'h>(
    header: impl Iterator<Item = &'h str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<String> {
    let mut bytes = Vec::new();
    let mut table = Table::new(&mut bytes, header)?;
    rows.into_iter().try_for_each(|row| table.add(&row))?;
    table.finish()?;
    Ok(String::from_utf8(bytes)?)
}

struct Table<'w>(csv::Writer<&'w mut dyn Write>);

impl<'w> Table<'w> {
    fn new<'h>(file: &'w mut dyn Write, header: impl Iterator<Item = &'h str>) -> Result<Self> {
        write!(file, "\u{feff}")?;
        let mut writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .from_writer(file);
        writer.write_record(header.map(as_text))?;
        Ok(Self(writer))
    }

    fn add(&mut self, row: &[String]) -> Result<()> {
        Ok(self.0.write_record(row.iter().map(|cell| as_text(cell)))?)
    }

    fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula. A plain number needs none.
fn as_text(cell: &str) -> String {
    let cell = fit_into_cell(&printable(cell));
    let is_formula = cell
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || cell.starts_with('\t');
    let is_number = cell.strip_prefix('-').is_some_and(|rest| {
        !rest.is_empty()
            && rest
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == '.')
    });
    if is_formula && !is_number {
        format!("'{cell}")
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        for formula in [
            "=1+1",
            " =A1",
            "+cmd|x",
            "-2+3",
            "@SUM(A1)",
            "＝1",
            "\u{1b}[0m=1",
        ] {
            assert!(as_text(formula).starts_with('\''), "{formula}");
        }
        assert_eq!(as_text("-1.5"), "-1.5");
        assert_eq!(as_text("a=b"), "a=b");
    }
}
