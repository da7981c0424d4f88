//! results.xlsx: the summary, the test cases, the viewpoints and the gaps, laid out for print.

mod cases;
mod overview;
mod table;

use anyhow::Result;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook};

use super::Report;

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let (mut workbook, cases) = (Workbook::new(), cases::in_order(report));
    // With the analysis's own date, the same analysis gives the same file.
    let analyzed = report
        .coverage
        .analysis_date
        .parse::<jiff::Timestamp>()
        .unwrap_or_default();
    let created = ExcelDateTime::from_timestamp(analyzed.as_second())?;
    workbook.set_properties(
        &DocProperties::new()
            .set_title(overview::title(report.lang))
            .set_creation_datetime(&created),
    );
    let (case_sheet, left_out) = cases::sheet(report, &cases)?;
    workbook.push_worksheet(overview::summary(report, &cases, left_out)?);
    workbook.push_worksheet(case_sheet);
    workbook.push_worksheet(overview::matrix(report)?);
    workbook.push_worksheet(overview::viewpoint_list(report, &cases)?);
    workbook.push_worksheet(overview::gaps(report)?);
    Ok(workbook.save_to_buffer()?)
}
