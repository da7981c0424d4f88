//! `othello plan --drafts`

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::context::Context;
use crate::analysis::output::Coverage;
use crate::config::environment;
use crate::drafts::spec::Writer;
use crate::drafts::{Drafter, DraftsState, Limits};
use crate::evidence::DRAFT_TAG;
use crate::lang::{count, tr};
use crate::planning::request::Drafting;
use crate::store::loader::Loader;
use crate::store::{self, FORMAT_VERSION};
use crate::suite::execution::Execution;
use crate::suite::pairing;
use crate::workspace::files;

/// Brings the drafts folder up to date for the iteration after `coverage`'s, and drops from it the drafts that are taken back.
pub fn run(folder: &Path, context: &Context, coverage: Option<&mut Coverage>) -> Result<Drafting> {
    let (workspace, lang) = (context.workspace, context.lang);
    let Some(coverage) = coverage else {
        context.warn(
            "--drafts follows the routes of recorded tests, and there are none yet; begin with one test that opens the app",
        );
        return Ok(Drafting::default());
    };
    let mut states = (1..=coverage.iteration)
        .rev()
        .map(|iteration| store::drafts(workspace, iteration));
    let last: DraftsState = states
        .find_map(Result::transpose)
        .transpose()?
        .unwrap_or_default();
    let iteration = Loader::new(workspace).iteration(coverage.iteration)?;
    let executions = pairing::pair(&iteration);
    let drafter = Drafter {
        coverage,
        executions: &executions,
        writer: Writer {
            config: &context.config.drafts,
            lang,
        },
        limits: Limits {
            allowed: &context.config.drafts.allow,
            is_set: &|name| environment::variable(name).is_some(),
        },
        folder_name: &folder.file_name().unwrap_or_default().to_string_lossy(),
        existing: &specs_in(folder),
    };
    let mut outcome = drafter.advance(last);
    if coverage.decision.goes_on {
        outcome.state.format_version = FORMAT_VERSION;
        store::write_drafts(workspace, coverage.iteration + 1, &outcome.state)?;
    }
    for (file, content) in &outcome.files {
        match content {
            Some(content) => files::write(&folder.join(file), content)?,
            None => files::remove(&folder.join(file))?,
        }
    }
    let (probes, drafts) = (outcome.state.probes.len(), outcome.drafted);
    let (withdrawn, folder) = (outcome.withdrawn.len(), folder.display());
    let (probes_text, drafts_text) = (count(probes, "probe"), count(drafts, "new draft"));
    context.say(tr!(
        lang,
        "Drafts in {folder}: {drafts_text}, {withdrawn} taken back, {probes_text}",
        "{folder} のドラフト: 新規 {drafts} 件、取り下げ {withdrawn} 件、プローブ {probes} 件"
    ));
    let is_ours = |run: &Execution| run.is_probe() || run.test.has_tag(DRAFT_TAG);
    if iteration.drafts.is_some() && !executions.iter().any(is_ours) && probes > 0 {
        context.warn(format!(
            "no probe ran in the last iteration; {folder} must be inside the testDir of a Playwright project"
        ));
    }
    coverage
        .test_records
        .retain(|test| !outcome.withdrawn.contains(&test.id));
    Ok(outcome.state.brief(lang))
}

/// A file that is not text is nobody's draft, but its name is taken all the same.
fn specs_in(folder: &Path) -> BTreeMap<String, String> {
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .flatten();
    let spec = |entry: walkdir::DirEntry| {
        let name = entry
            .path()
            .strip_prefix(folder)
            .ok()?
            .to_str()?
            .replace('\\', "/");
        name.ends_with(".ts").then(|| {
            (
                name,
                std::fs::read_to_string(entry.path()).unwrap_or_default(),
            )
        })
    };
    entries.filter_map(spec).collect()
}
