//! `othello reporter`, through which the Playwright reporter runs `collect`, `analyze` and `report`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::invocation::Invocation;
use super::{analyze, report, terminal};
use crate::analysis::output::Coverage;
use crate::commands;
use crate::commands::reporter::{self, Results};
use crate::evidence::run::Shard;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::render::show::specs;

#[derive(clap::Args)]
pub struct Args {
    /// The reporter's account of a run that has ended
    #[arg(long, value_name = "FILE", conflicts_with = "blobs")]
    account: Option<PathBuf>,
    /// The blob reports that were merged. With neither these nor an account, a run has just begun
    #[arg(long = "blob", value_name = "FILE")]
    blobs: Vec<PathBuf>,
    /// The tests that ran are all that are to be measured
    #[arg(long)]
    whole: bool,
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    report: report::Args,
}

/// Returns `None` if there is nothing to report yet.
pub fn run(args: &Args, stage: &Invocation) -> Result<Option<Exit>> {
    let results = match &args.account {
        Some(path) => Results::Account(path),
        None if !args.blobs.is_empty() => Results::Blobs(&args.blobs),
        None => return reporter::begin(stage).map(|()| None),
    };
    let (collected, awaited) = reporter::collect(stage, &results, args.whole)?;
    if !awaited.is_empty() {
        for (input, cause) in &collected.errors {
            terminal::error(format!("{input}: {cause}"));
        }
        say_what_is_awaited(&awaited, stage);
        return Ok(None);
    }
    // An input that could not be read is among the problems that the analysis lists.
    let options = commands::analyze::Options {
        baseline: args.baseline.as_deref(),
        max_iterations: None,
        trims: true,
    };
    let coverage = commands::analyze::run(stage, &options)?;
    analyze::show(&coverage, stage);
    say_what_is_kept(&coverage, stage);
    report::run(&args.report, stage).map(Some)
}

fn say_what_is_awaited(shards: &[Shard], stage: &Invocation) {
    let total = shards[0].total;
    let numbers = shards.iter().map(|shard| shard.current).join(", ");
    let workspace = stage.workspace.root().display();
    terminal::say(tr!(
        stage.lang,
        "Othello: this shard is in {workspace}. The figure and the gates wait for these of the {total} shards of the same commit: {numbers}. Run them here, or give this reporter to merge-reports",
        "Othello: このシャードを {workspace} に取り込みました。数値とゲートの判定は、同じコミットの {total} 個のシャードのうち {numbers} を待っています。ここで実行するか、merge-reports にこのレポーターを指定してください"
    ));
}

fn say_what_is_kept(coverage: &Coverage, stage: &Invocation) {
    let tests = coverage.test_records.iter();
    let number = tests
        .filter(|test| test.iteration < coverage.iteration)
        .count();
    if number > 0 {
        let tests = count(number, "test");
        terminal::say(tr!(
            stage.lang,
            "This includes the earlier results of {tests} that did not run this time",
            "今回実行されなかった {number} 件のテストは、以前の結果を使っています"
        ));
        specs::after_a_run(coverage, stage.lang)
            .iter()
            .for_each(terminal::say);
    }
}
