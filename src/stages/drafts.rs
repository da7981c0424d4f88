//! `othello plan --drafts`

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::Setting;
use super::stored::Loader;
use crate::analysis::coverage::Coverage;
use crate::board::pairing;
use crate::config::environment;
use crate::lang::{count, tr};
use crate::planning::drafts::spec::Writer;
use crate::planning::drafts::{Ledger, Limits, Round};
use crate::terminal;
use crate::workspace::files::{self, FORMAT_VERSION};

/// Brings the drafts folder up to date for the iteration after `coverage`'s, and marks in `coverage` what it takes on.
pub fn run(folder: &Path, setting: &Setting, coverage: Option<&mut Coverage>) -> Result<()> {
    let (workspace, lang) = (&setting.workspace, setting.lang);
    let Some(coverage) = coverage else {
        terminal::warn(
            "--drafts follows the routes of recorded tests, and there are none yet; begin with one test that opens the app",
        );
        return Ok(());
    };
    let ledgers = (1..=coverage.iteration)
        .rev()
        .map(|iteration| workspace.drafts_ledger(iteration));
    let last: Ledger = ledgers
        .into_iter()
        .find(|path| path.exists())
        .map(|path| files::read_json(&path))
        .transpose()?
        .unwrap_or_default();
    let iteration = Loader::new(workspace).iteration(coverage.iteration)?;
    let executions = pairing::pair(&iteration);
    let round = Round {
        coverage,
        executions: &executions,
        writer: Writer {
            config: &setting.config.drafts,
            lang,
        },
        limits: Limits {
            allowed: &setting.config.drafts.allow,
            is_set: &|name| environment::variable(name).is_some(),
        },
        folder_name: &folder.file_name().unwrap_or_default().to_string_lossy(),
        existing: &specs_in(folder),
    };
    let mut outcome = round.advance(last);
    if coverage.decision.goes_on {
        outcome.ledger.format_version = FORMAT_VERSION;
        files::write_json(
            &workspace.drafts_ledger(coverage.iteration + 1),
            &outcome.ledger,
        )?;
    }
    for (file, content) in &outcome.files {
        match content {
            Some(content) => files::write(&folder.join(file), content)?,
            None => files::remove(&folder.join(file))?,
        }
    }
    let (probes, drafts, withdrawn, folder) = (
        outcome.ledger.probes.len(),
        outcome.drafted,
        outcome.withdrawn.len(),
        folder.display(),
    );
    let (probes_text, drafts_text) = (count(probes, "probe"), count(drafts, "new draft"));
    terminal::say(tr!(
        lang,
        "Drafts in {folder}: {drafts_text}, {withdrawn} taken back, {probes_text}",
        "{folder} のドラフト: 新規 {drafts} 件、取り下げ {withdrawn} 件、プローブ {probes} 件"
    ));
    let has_run = |probe_or_draft: &str| {
        executions
            .iter()
            .any(|execution| execution.test.has_tag(probe_or_draft))
    };
    if workspace.drafts_ledger(coverage.iteration).exists()
        && ![crate::evidence::PROBE_TAG, crate::evidence::DRAFT_TAG]
            .into_iter()
            .any(has_run)
        && probes > 0
    {
        terminal::warn(format!(
            "no probe ran in the last iteration; {folder} must be inside the testDir of a Playwright project"
        ));
    }
    outcome.brief(coverage, lang);
    Ok(())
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
