//! Reads and writes the workspace's evidence, plans and analyses. No other module does.

pub mod exploration;
pub mod inventory;
pub mod json;
pub mod loader;
mod migration;
pub mod pictures;
pub mod secrets;
pub mod set_aside;
pub mod unfinished;
pub mod verdicts;
pub mod writer;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::inventory::Inventory;
pub use self::json::{Dated, FORMAT_VERSION};
pub use self::migration::analysis::ID_SCHEME;
use crate::evidence::PlanRecord;
use crate::evidence::recording::Recording;
use crate::workspace::{Item, Workspace, files};

/// What `plan` left for an iteration, if it planned it.
pub fn plan(workspace: &Workspace, iteration: u32) -> Result<Option<PlanRecord>> {
    json::read_if_present(&workspace.plan_record(iteration))
}

/// Every iteration's plan, the latest first.
pub fn plans(workspace: &Workspace) -> impl Iterator<Item = Result<PlanRecord>> {
    let iterations = workspace.iterations().into_iter().rev();
    iterations.filter_map(|iteration| plan(workspace, iteration).transpose())
}

pub fn instructions<T: DeserializeOwned>(workspace: &Workspace, iteration: u32) -> Result<T> {
    json::read(&workspace.instructions(iteration, "json"))
}

pub fn write_plan(
    workspace: &Workspace,
    iteration: u32,
    instructions: &mut impl Dated,
    markdown: &str,
    record: &PlanRecord,
) -> Result<()> {
    write_dated(&workspace.instructions(iteration, "json"), instructions)?;
    files::write(&workspace.instructions(iteration, "md"), markdown)?;
    // This file opens the iteration, so it comes last.
    json::write(&workspace.plan_record(iteration), record)
}

pub fn write_dated(path: &Path, document: &mut impl Dated) -> Result<()> {
    json::set_date(path, document)?;
    json::write(path, document)
}

/// What `plan --drafts` recorded for an iteration, if it ran.
pub fn drafts<T: DeserializeOwned>(workspace: &Workspace, iteration: u32) -> Result<Option<T>> {
    let path = workspace.drafts_state(iteration);
    let read = || json::read_migrated(&path, migration::drafts::migrate);
    path.exists().then(read).transpose()
}

pub fn write_drafts(workspace: &Workspace, iteration: u32, state: &impl Serialize) -> Result<()> {
    json::write(&workspace.drafts_state(iteration), state)
}

/// An iteration's coverage.json, or as much of it as `T` holds.
pub fn analysis<T: DeserializeOwned>(workspace: &Workspace, iteration: u32) -> Result<T> {
    analysis_at(&workspace.coverage_of(iteration))
}

/// A coverage.json that lies anywhere, as a baseline does.
pub fn analysis_at<T: DeserializeOwned>(path: &Path) -> Result<T> {
    json::read_migrated(path, migration::analysis::migrate)
}

fn recording(workspace: &Workspace, iteration: u32, hash: &str) -> Result<Recording> {
    let path = workspace.item(iteration, Item::Recording, hash);
    json::read_migrated(&path, migration::recording::migrate)
}

/// What ran in a closed iteration.
pub fn execution<T: DeserializeOwned>(workspace: &Workspace, iteration: u32) -> Result<T> {
    json::read(&workspace.execution_of(iteration))
}

pub fn write_analysis(
    workspace: &Workspace,
    iteration: u32,
    coverage: &mut impl Dated,
    execution: &impl Serialize,
) -> Result<()> {
    json::set_date(&workspace.coverage(), coverage)?;
    json::stream(&workspace.execution_of(iteration), execution)?;
    json::stream(&workspace.coverage(), coverage)?;
    // This file closes the iteration, so it comes last.
    files::copy(&workspace.coverage(), &workspace.coverage_of(iteration))
}

/// Removes an iteration that has no plan, with its analysis and the screenshots of its failures.
pub fn remove_iteration(workspace: &Workspace, iteration: u32) -> Result<()> {
    Inventory::forget(workspace, iteration)?;
    files::remove(&workspace.coverage_of(iteration))?;
    files::remove(&workspace.execution_of(iteration))?;
    let mut others = workspace.iterations();
    others.retain(|&other| other != iteration);
    for hash in workspace.items(iteration, Item::Recording) {
        let has_it = |&other: &u32| workspace.item(other, Item::Recording, &hash).exists();
        if !others.iter().any(has_it) {
            for ending in ["png", "jpeg"] {
                files::remove(&workspace.screenshot(&format!("failure-{hash}.{ending}")))?;
            }
        }
    }
    // If this is cut short, traces that have lost their report would pass for a run of their own. So they go first.
    for item in [Item::Recording, Item::Run, Item::Problem] {
        for hash in workspace.items(iteration, item) {
            files::remove(&workspace.item(iteration, item, &hash))?;
        }
    }
    workspace.remove_if_unused(iteration);
    Ok(())
}
