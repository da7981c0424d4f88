//! `othello analyze`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::stored::Loader;
use super::{Setting, stamp};
use crate::analysis::baseline::Earlier;
use crate::analysis::{self, Request};
use crate::board::Inputs;
use crate::board::square::ID_SCHEME;
use crate::board::suite::Suite;
use crate::exit::Exit;
use crate::workspace::files;
use crate::{render, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// An earlier coverage.json to compare with, such as the main branch's
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Stop the loop after this many planned iterations [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_iterations: Option<u32>,
}

pub fn run(args: &Args, setting: &Setting) -> Result<Exit> {
    let Setting {
        config,
        workspace,
        flags,
        ..
    } = setting;
    let baseline = args.baseline.as_deref().map(read_baseline).transpose()?;
    let _lock = setting.lock()?;
    let open = workspace.current_iteration();
    let is_pending = !workspace.is_empty(open);
    ensure!(
        is_pending || (open > 1 && !workspace.is_planned(open)),
        "{} has no evidence for iteration {open}; run the tests, then `othello collect{flags}`",
        workspace.root().display()
    );
    let number = if is_pending { open } else { open - 1 };
    let iterations = Loader::new(workspace).up_to(number)?;
    let Some(iteration) = iterations.last() else {
        return Ok(Exit::Input);
    };
    let earlier = workspace
        .closed_iterations()
        .into_iter()
        .filter(|&closed| closed < number);
    let earlier: Vec<Earlier> = earlier
        .map(|closed| files::read_json(&workspace.coverage_of(closed)))
        .collect::<Result<_>>()?;

    let suite = Suite::new(&iterations);
    require_current_rules(&suite, number, setting)?;
    let inputs = Inputs {
        config,
        iterations: &iterations,
        target_url: setting.system.map(|system| system.url.as_str()),
        baseline_ids: baseline.as_ref().map(|baseline| {
            baseline
                .squares()
                .map(|square| square.id.as_str())
                .collect()
        }),
    };
    let max_iterations = args.max_iterations.unwrap_or(config.max_iterations);
    let request = Request {
        inputs: &inputs,
        suite: &suite,
        iteration,
        earlier: &earlier,
        baseline: baseline.as_ref(),
        max_iterations,
    };
    let (mut coverage, execution) = analysis::analyze(&request);
    for url in [&mut coverage.target_url].into_iter().flatten() {
        *url = setting.masker.mask(url);
    }
    stamp(
        &workspace.coverage(),
        &mut coverage,
        "analysis_date",
        |coverage| &mut coverage.analysis_date,
    )?;

    let json = files::to_json(&coverage)?;
    files::write_json(&workspace.execution_of(number), &execution)?;
    files::write(&workspace.coverage(), &json)?;
    // This file closes the iteration, so it comes last.
    files::write(&workspace.coverage_of(number), &json)?;
    render::log::analysis(&coverage, setting.lang)
        .into_iter()
        .for_each(terminal::say);
    setting.suggest(if coverage.decision.goes_on && coverage.evidence.complete {
        "plan"
    } else {
        "report"
    });
    setting.print(&coverage);
    Ok(Exit::Done)
}

fn read_baseline(path: &Path) -> Result<Earlier> {
    let baseline: Earlier =
        files::read_json(path).map_err(|error| error.context("the baseline"))?;
    ensure!(
        baseline.id_scheme == ID_SCHEME,
        "the baseline {} has id_scheme {}, and this Othello writes {ID_SCHEME}; make the baseline again",
        path.display(),
        baseline.id_scheme
    );
    Ok(baseline)
}

/// Selectors need the DOM, which only `collect` has. Traces of earlier iterations may be gone for good.
fn require_current_rules(suite: &Suite, iteration: u32, setting: &Setting) -> Result<()> {
    let rules = setting.config.selectors_digest();
    let is_stale = |test: &&crate::board::suite::Test| {
        test.latest()
            .all_recordings()
            .any(|recording| recording.rules != rules)
    };
    let (now, before): (Vec<_>, Vec<_>) = suite
        .current()
        .filter(is_stale)
        .partition(|test| test.latest().iteration == iteration);
    ensure!(
        now.is_empty(),
        "the config's selectors have changed since the traces were read; run `othello collect{}` on them again",
        setting.flags
    );
    if !before.is_empty() {
        terminal::warn(format!(
            "{} tests of earlier iterations were read under other selectors; collect a run of the whole suite",
            before.len()
        ));
    }
    Ok(())
}
