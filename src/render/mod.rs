//! One file for each output format.

pub mod annotation;
pub mod csv;
pub mod github;
pub mod html;
pub mod instructions;
pub mod junit;
pub mod log;
mod report;
mod sentences;
pub mod summary;
mod workbook;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::Format::{Binary, Text};
pub use self::report::Report;
use crate::workspace::ReportFolder::{self, Reports, Results};
use crate::workspace::Workspace;

/// A file that `report` writes.
pub struct Output {
    /// Its key in `report --json`. With hyphens, it is also the name of the GitHub step's output.
    pub key: &'static str,
    folder: ReportFolder,
    file: &'static str,
    format: Format,
}

enum Format {
    Text(fn(&Report) -> Result<String>),
    Binary(fn(&Report) -> Result<Vec<u8>>),
}

#[rustfmt::skip]
pub static OUTPUTS: [Output; 8] = [
    Output { key: "html", folder: Reports, file: "index.html", format: Text(html::render) },
    Output { key: "junit", folder: Reports, file: "junit.xml", format: Text(junit::render) },
    Output { key: "summary", folder: Reports, file: "summary.md", format: Text(summary::render) },
    Output { key: "results_csv", folder: Results, file: "test-results.csv", format: Text(csv::test_results) },
    Output { key: "gaps_csv", folder: Results, file: "gaps.csv", format: Text(csv::gaps) },
    Output { key: "proof_csv", folder: Results, file: "proof.csv", format: Text(csv::proof) },
    Output { key: "viewpoints_csv", folder: Results, file: "viewpoints.csv", format: Text(csv::viewpoints) },
    Output { key: "workbook", folder: Reports, file: "results.xlsx", format: Binary(workbook::render) },
];

impl Output {
    pub fn render(&self, report: &Report) -> Result<Vec<u8>> {
        match self.format {
            Text(render) => render(report).map(String::into_bytes),
            Binary(render) => render(report),
        }
    }

    /// In the workspace, unless another folder is given.
    pub fn path(&self, workspace: &Workspace, folder: Option<&Path>) -> PathBuf {
        folder
            .map_or_else(|| workspace.report_folder(self.folder), Path::to_owned)
            .join(self.file)
    }
}
