//! One file for each output format.

pub mod annotation;
mod cell;
mod changes;
pub mod csv;
pub mod github;
pub mod html;
pub mod instructions;
pub mod junit;
pub mod log;
mod report;
mod sentences;
pub mod show;
pub mod summary;
mod workbook;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::Format::{Binary, Stream, Text};
use self::report::ReadExecution;
pub use self::report::Report;
use crate::workspace::ReportFolder::{self, Reports, Results};
use crate::workspace::{Workspace, files};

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
    /// It grows with each iteration, so it is written as it is made.
    Stream(fn(&Report, ReadExecution, &mut dyn Write) -> Result<()>),
}

#[rustfmt::skip]
pub static OUTPUTS: [Output; 8] = [
    Output { key: "html", folder: Reports, file: "index.html", format: Text(html::render) },
    Output { key: "junit", folder: Reports, file: "junit.xml", format: Text(junit::render) },
    Output { key: "summary", folder: Reports, file: "summary.md", format: Text(summary::render) },
    Output { key: "results_csv", folder: Results, file: "test-results.csv", format: Stream(csv::test_results) },
    Output { key: "gaps_csv", folder: Results, file: "gaps.csv", format: Text(csv::gaps) },
    Output { key: "proof_csv", folder: Results, file: "proof.csv", format: Text(csv::proof) },
    Output { key: "viewpoints_csv", folder: Results, file: "viewpoints.csv", format: Text(csv::viewpoints) },
    Output { key: "workbook", folder: Reports, file: "results.xlsx", format: Binary(workbook::render) },
];

impl Output {
    pub fn write(&self, report: &Report, path: &Path, read: ReadExecution) -> Result<()> {
        match self.format {
            Text(render) => files::write(path, render(report)?),
            Binary(render) => files::write(path, render(report)?),
            Stream(render) => files::write_with(path, |file| render(report, read, file)),
        }
    }

    /// In the workspace, unless another folder is given.
    pub fn path(&self, workspace: &Workspace, folder: Option<&Path>) -> PathBuf {
        folder
            .map_or_else(|| workspace.report_folder(self.folder), Path::to_owned)
            .join(self.file)
    }
}
