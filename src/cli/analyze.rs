//! `othello analyze`

use std::path::PathBuf;

use anyhow::Result;

use super::invocation::Invocation;
use super::terminal;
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
    /// For the Playwright reporter, which runs the next stage itself
    #[arg(long, hide = true)]
    no_next: bool,
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let coverage = analyze::run(stage, args.baseline.as_deref(), args.max_iterations)?;
    render::log::analysis(&coverage, stage.lang)
        .iter()
        .for_each(terminal::say);
    let goes_on = coverage.in_loop && coverage.decision.goes_on && coverage.evidence.complete;
    if !args.no_next {
        stage.suggest(if goes_on { "plan" } else { "report" });
    }
    stage.print(&coverage);
    Ok(Exit::Done)
}
