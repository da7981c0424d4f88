//! The step's outputs, read from the workspace once a stage has returned.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::runner::{append, runner_file};
use crate::analysis::output::{Decision, Summary};
use crate::playwright::scripts::{EXPLORER, FAULT_RUNNER};
use crate::render::{self, OUTPUTS};
use crate::store;
use crate::workspace::{Workspace, files};

/// The stages that have something to say.
pub enum Ran<'a> {
    Plan,
    Faults,
    Explore,
    Analyze,
    /// With its `--output`.
    Report(Option<&'a Path>),
}

/// The part of coverage.json that the outputs need.
#[derive(Deserialize)]
struct Analysis {
    coverage_summary: Summary,
    decision: Decision,
    evidence: Evidence,
}

#[derive(Deserialize)]
struct Evidence {
    complete: bool,
}

pub fn write_outputs(ran: &Ran, workspace: &Workspace) -> Result<()> {
    let Some(file) = runner_file("GITHUB_OUTPUT") else {
        return Ok(());
    };
    // A later step may run in another folder.
    let path = |path: PathBuf| files::absolute(&path).display().to_string();
    let open = workspace.current_iteration();
    let analysis: Option<Analysis> = (open > 1)
        .then(|| store::analysis(workspace, open - 1))
        .transpose()?;
    let decision = analysis.as_ref().map_or(
        Decision {
            goes_on: true,
            ..Decision::default()
        },
        |analysis| analysis.decision,
    );
    let has_plan = matches!(ran, Ran::Plan) && decision.goes_on && workspace.is_planned(open);
    let iteration = if has_plan { open } else { open - 1 };

    let mut outputs = vec![
        ("continue", decision.goes_on.to_string()),
        ("reason", decision.reason.to_string()),
        ("iteration", iteration.to_string()),
    ];
    if let Some(analysis) = &analysis {
        let summary = &analysis.coverage_summary;
        let figure = summary.percentage.map(|figure| format!("{figure:.1}"));
        outputs.extend([
            ("coverage", figure.unwrap_or_default()),
            ("gaps", summary.gaps().to_string()),
            ("proven", summary.proof.proven.to_string()),
            ("unnoticed", summary.proof.unnoticed.to_string()),
            ("missing-viewpoints", summary.viewpoints.missing.to_string()),
            ("evidence-complete", analysis.evidence.complete.to_string()),
            ("coverage-json", path(workspace.coverage())),
        ]);
    }
    match ran {
        Ran::Plan if has_plan => outputs.extend([
            ("instructions", path(workspace.instructions(open, "md"))),
            (
                "instructions-json",
                path(workspace.instructions(open, "json")),
            ),
        ]),
        Ran::Faults => outputs.push((
            "fault-runner",
            path(workspace.faults_folder().join(FAULT_RUNNER[0].name())),
        )),
        Ran::Explore => outputs.push((
            "explorer",
            path(workspace.explore_folder().join(EXPLORER[0].name())),
        )),
        Ran::Report(folder) => {
            outputs.extend(
                OUTPUTS
                    .iter()
                    .map(|file| (file.key, path(file.path(workspace, *folder)))),
            );
        }
        Ran::Plan | Ran::Analyze => {}
    }
    let entries = outputs
        .iter()
        .map(|(name, value)| render::github::output(&name.replace('_', "-"), value));
    append(&file, &entries.collect::<String>())
}
