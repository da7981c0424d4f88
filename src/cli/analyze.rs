//! `othello analyze`

use std::path::PathBuf;

use anyhow::Result;

use super::invocation::Invocation;
use super::terminal;
use crate::analysis::output::Coverage;
use crate::commands::analyze;
use crate::exit::Exit;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    /// An earlier coverage.json to compare with, such as the main branch's
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Stop the loop after this many planned iterations [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_iterations: Option<u32>,
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let options = analyze::Options {
        baseline: args.baseline.as_deref(),
        max_iterations: args.max_iterations,
        trims: false,
    };
    let coverage = analyze::run(stage, &options)?;
    show(&coverage, stage);
    let goes_on = coverage.in_loop && coverage.decision.goes_on && coverage.evidence.is_sound();
    stage.suggest(if goes_on { "plan" } else { "report" });
    stage.print(&coverage);
    Ok(Exit::Done)
}

pub fn show(coverage: &Coverage, stage: &Invocation) {
    let lines = render::log::analysis(coverage, stage.lang);
    lines.iter().for_each(terminal::say);
}
