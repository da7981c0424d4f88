//! What the Playwright reporter has done before `analyze`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::collect::{self, Collected};
use super::context::Context;
use super::{analyze, history};
use crate::evidence::run::Shard;
use crate::ingest::archive::read_file;
use crate::ingest::formats::report;
use crate::suite::{arrival, wholeness};
use crate::workspace::files;

/// What a run has left for Othello.
pub enum Results<'a> {
    /// The reporter's own account of it, in the form of a JSON report.
    Account(&'a Path),
    /// The blob reports that `merge-reports` was given.
    Blobs(&'a [PathBuf]),
}

/// Notes that a run has begun. Until it or another is collected, the results before it pass no gate.
pub fn begin(context: &Context) -> Result<()> {
    context.ignore_in_git()?;
    files::write(&context.workspace.run_mark(), "")
}

/// Gives a run an iteration of its own, which only its other shards share. Also returns the shards that are still to come.
pub fn collect(
    context: &Context,
    results: &Results,
    whole: bool,
) -> Result<(Collected, Vec<Shard>)> {
    let workspace = context.workspace;
    let open = workspace.current_iteration();
    if !workspace.is_empty(open) && !continues(context, results, open)? {
        analyze::run(context, &analyze::Options::default())?;
    }
    let paths = match results {
        Results::Account(path) => vec![path.to_path_buf()],
        Results::Blobs(paths) => paths.to_vec(),
    };
    let options = collect::Options {
        paths: &paths,
        awaited: None,
        partial: false,
        whole,
        label: "",
        fresh: false,
        from_reporter: true,
        fail_fast: false,
        progress: &|_, _| {},
    };
    let collected = collect::run(context, &options, collect::page_cache(context.config)?)?;
    let mut awaited = Vec::new();
    // After `merge-reports` no shard is still to come, and one that is missing is a fault.
    if let Results::Account(_) = results {
        let _lock = context.lock()?;
        let runs = history::runs(workspace, workspace.current_iteration())?;
        let missing = wholeness::missing_shards(runs.iter(), |_| String::new());
        awaited.extend(missing.into_iter().map(|(_, shard)| shard));
    }
    Ok((collected, awaited))
}

fn continues(context: &Context, results: &Results, open: u32) -> Result<bool> {
    let Results::Account(path) = results else {
        return Ok(false);
    };
    let run = report::parse(&read_file(path)?)?.run;
    // Another shard may be storing its evidence just now.
    let _lock = context.lock()?;
    let runs = history::runs(context.workspace, open)?;
    Ok(arrival::continues(&run, &runs))
}
