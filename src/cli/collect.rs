//! `othello collect`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::invocation::Invocation;
use super::progress::Progress;
use super::terminal;
use crate::analysis::completeness::TRACE_SETTING;
use crate::commands::collect::{self, Collected, Options};
use crate::commands::wait;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::store::FORMAT_VERSION;
use crate::text::one_line;

#[derive(clap::Args)]
pub struct Args {
    /// Reports, traces, result files, other workspaces, or folders that hold them
    /// [default: test-results/, a JSON report, the open iteration's result file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only some of the suite's tests were run; the others keep their earlier results
    #[arg(long)]
    partial: bool,
    /// The tests that ran are all that are to be measured, though a filter or --project chose them
    #[arg(long, conflicts_with = "partial")]
    whole: bool,
    /// Keep this run's tests apart from those of the same name, such as another matrix job's
    #[arg(long, value_name = "NAME", value_parser = label)]
    label: Option<String>,
    /// Start over: remove Othello's own files from the workspace first
    #[arg(long)]
    fresh: bool,
    /// Stop at the first bad input
    #[arg(long)]
    fail_fast: bool,
    /// First wait for the agent's result file, for at most this long [default: 1800]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<Option<u64>>,
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let cache = collect::page_cache(stage.config)?;
    let awaited = args.wait.map(|seconds| wait::for_result(stage, seconds));
    let progress = Progress::new(stage.lang);
    let options = Options {
        paths: &args.paths,
        awaited: awaited.transpose()?,
        partial: args.partial,
        whole: args.whole,
        label: args.label.as_deref().unwrap_or_default(),
        fresh: args.fresh,
        from_reporter: false,
        fail_fast: args.fail_fast,
        progress: &|done, all| progress.show(done, all),
    };
    let collected = collect::run(stage, &options, cache)?;
    drop(progress);

    let mut errors = Vec::new();
    for (input, cause) in &collected.errors {
        terminal::error(format!("{input}: {cause}"));
        errors.push(json!({ "input": input, "cause": cause }));
    }
    let examined_nothing = describe(&collected, stage);
    stage.print(&json!({
        "format_version": FORMAT_VERSION,
        "iteration": collected.iteration,
        "new_reports": collected.new_runs,
        "new_traces": collected.new_traces,
        "new_verdicts": collected.new_verdicts,
        "new_exploration_traces": collected.new_walks,
        "errors": errors,
    }));
    Ok(if errors.is_empty() && !examined_nothing {
        Exit::Done
    } else {
        Exit::Input
    })
}

/// Says what was read. Returns whether no test at all ran in it.
fn describe(collected: &Collected, stage: &Invocation) -> bool {
    let (lang, runs, traces) = (stage.lang, collected.runs.len(), collected.traces);
    if let number @ 1.. = collected.new_verdicts {
        let verdicts = count(number, "verdict");
        terminal::say(tr!(
            lang,
            "Collected {verdicts} on faults",
            "故障の判定 {number} 件を取り込みました"
        ));
    }
    if let number @ 1.. = collected.new_walks {
        let traces = count(number, "trace");
        terminal::say(tr!(
            lang,
            "Collected {traces} of an exploration",
            "探索のトレース {number} 件を取り込みました"
        ));
    }
    let is_from_a_runner = collected.new_verdicts + collected.new_walks > 0;
    if is_from_a_runner && collected.new_runs + collected.new_traces == 0 {
        stage.suggest("analyze");
        return false;
    }
    if runs + traces == 0 {
        return false;
    }
    let reports = || collected.runs.iter().filter(|run| run.agent.is_none());
    let tests = reports().flat_map(|run| &run.tests);
    let all = tests.filter(|test| test.status.ran()).count();
    let added_to = (collected.new_runs + collected.new_traces > 0).then_some(collected.iteration);
    let (runs_text, traces_text) = (count(runs, "report"), count(traces, "trace"));
    terminal::say(match added_to {
        Some(_) if !stage.workspace.has_a_plan() => tr!(
            lang,
            "Collected {runs_text} and {traces_text}",
            "レポート {runs} 件、トレース {traces} 件を取り込みました"
        ),
        Some(iteration) => tr!(
            lang,
            "Collected {runs_text} and {traces_text} into iteration {iteration}",
            "イテレーション {iteration} にレポート {runs} 件、トレース {traces} 件を取り込みました"
        ),
        None => tr!(
            lang,
            "Nothing new: the workspace already has {runs_text} and {traces_text} of these inputs",
            "新しい証跡はありません（レポート {runs} 件、トレース {traces} 件は取り込み済みです）"
        ),
    });
    // Where traces were refused, the errors have said why.
    let mut refused = collected.errors.iter().map(|(input, _)| input);
    if traces == 0 && all > 0 && !refused.any(|input| input.ends_with(".zip")) {
        terminal::warn(tr!(
            lang,
            "0 of {all} tests have traces, so coverage cannot be measured. Collect the run's test-results folder, with this in playwright.config.ts: {TRACE_SETTING}",
            "{all} 件のテストのいずれにもトレースがなく、カバレッジを計測できません。playwright.config.ts に次の設定を入れ、test-results フォルダーを取り込んでください: {TRACE_SETTING}"
        ));
    }
    let examined_nothing = all == 0
        && reports().count() == runs
        && runs > 0
        && reports()
            .all(|run| run.shard.is_none() || !run.errors.is_empty() || !run.tests.is_empty());
    if let Some(run) = reports().next().filter(|_| examined_nothing) {
        let why = run
            .errors
            .first()
            .map(|error| error.lines().next().unwrap_or_default());
        let why = why.map_or(String::new(), |why| {
            format!(": {}", collected.masker.mask(why))
        });
        terminal::error(tr!(
            "{}: no test ran{why}",
            "{}: 実行されたテストがありません{why}",
            run.source
        ));
    }
    if added_to.is_some() || collected.errors.is_empty() {
        stage.suggest("analyze");
    }
    examined_nothing
}

fn label(text: &str) -> Result<String, String> {
    let label = one_line(text);
    if (1..=100).contains(&label.chars().count()) {
        Ok(label)
    } else {
        Err(tr!(
            "give a name of 1 to 100 characters",
            "1〜100 文字の名前を指定してください"
        ))
    }
}
