//! One file for each output format.

pub mod annotation;
pub mod csv;
pub mod github;
pub mod html;
pub mod instructions;
pub mod junit;
pub mod log;
mod report;
pub mod summary;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::report::Report;
use crate::workspace::ReportFolder::{self, Reports, Results};
use crate::workspace::Workspace;

/// A file that `report` writes.
pub struct Output {
    /// Its key in `report --json`. With hyphens, it is also the name of the GitHub step's output.
    pub key: &'static str,
    folder: ReportFolder,
    file: &'static str,
    pub render: fn(&Report) -> Result<String>,
}

#[rustfmt::skip]
pub static OUTPUTS: [Output; 6] = [
    Output { key: "html", folder: Reports, file: "index.html", render: html::render },
    Output { key: "junit", folder: Reports, file: "junit.xml", render: junit::render },
    Output { key: "summary", folder: Reports, file: "summary.md", render: summary::render },
    Output { key: "results_csv", folder: Results, file: "test-results.csv", render: csv::test_results },
    Output { key: "gaps_csv", folder: Results, file: "gaps.csv", render: csv::gaps },
    Output { key: "proof_csv", folder: Results, file: "proof.csv", render: csv::proof },
];

impl Output {
    /// In the workspace, unless another folder is given.
    pub fn path(&self, workspace: &Workspace, folder: Option<&Path>) -> PathBuf {
        folder
            .map_or_else(|| workspace.report_folder(self.folder), Path::to_owned)
            .join(self.file)
    }
}
