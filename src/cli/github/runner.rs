//! Talks to GitHub's runner.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::terminal;
use crate::config::environment::variable;
use crate::lang::tr;
use crate::render::annotation::{Annotation, Severity};
use crate::render::{self, Report};

/// GitHub drops a step's whole summary if it is larger.
const MAX_SUMMARY_BYTES: u64 = 1 << 20;

pub fn is_runner() -> bool {
    variable("GITHUB_ACTIONS").as_deref() == Some("true")
}

/// One of the files through which a step talks to the runner.
pub fn runner_file(name: &str) -> Option<PathBuf> {
    variable(name).filter(|_| is_runner()).map(PathBuf::from)
}

pub fn append(path: &Path, text: &str) -> Result<()> {
    let file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| tr!("cannot write {}", "{} に書き込めません", path.display()))
}

/// Repeats a line of the log on the run's page.
pub fn annotate(severity: Severity, message: String) {
    if is_runner() {
        terminal::annotate(&Annotation::new(severity, "Othello", message));
    }
}

/// Writes the annotations and the step summary.
pub fn show(report: &Report) -> Result<()> {
    if !is_runner() {
        return Ok(());
    }
    let project = report.config.playwright_agent.vscode_workspace.as_deref();
    let project = from_repository_root(project.unwrap_or(Path::new(".")));
    render::github::annotations(report, |file| locate(project.as_deref()?, file))
        .iter()
        .for_each(terminal::annotate);
    let Some(path) = runner_file("GITHUB_STEP_SUMMARY") else {
        return Ok(());
    };
    let used = std::fs::metadata(&path).map_or(0, |file| file.len());
    // A blank line ends whatever the step has written already.
    let gap = if used > 0 { "\n\n" } else { "" };
    let room = (MAX_SUMMARY_BYTES.saturating_sub(used) as usize).saturating_sub(gap.len());
    let summary = render::summary::within(report, room);
    if summary.len() > room {
        let message = tr!(
            "the step summary is full, so Othello's was left out; see summary.md",
            "ステップサマリーに空きがないため、Othello の内容を省略しました。summary.md をご覧ください"
        );
        annotate(Severity::Warning, message);
        return Ok(());
    }
    append(&path, &format!("{gap}{summary}"))
}

fn from_repository_root(folder: &Path) -> Option<PathBuf> {
    let root = variable("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into());
    let root = Path::new(&root).canonicalize().ok()?;
    let folder = folder.canonicalize().ok()?;
    Some(folder.strip_prefix(root).ok()?.to_owned())
}

/// A spec's path as GitHub knows it. The file need not be there: the job may have no checkout.
fn locate(project: &Path, file: &str) -> Option<String> {
    if file.is_empty() {
        return None;
    }
    let path = project.join(file);
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_str()?),
            Component::ParentDir => drop(names.pop()?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(names.join("/"))
}
