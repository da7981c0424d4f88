//! `othello plan --faults`

use anyhow::Result;
use serde_json::json;

use super::invocation::Invocation;
use super::terminal;
use crate::commands::faults;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::proof::plan::Options;
use crate::store::FORMAT_VERSION;

#[derive(clap::Args)]
#[group(id = "proof-options")]
#[command(next_help_heading = "Proof and exploring")]
pub struct Args {
    /// Write a runner that breaks each tested page or control in turn, to see whether a test notices. It opens no iteration
    #[arg(long, group = "runner", conflicts_with_all = ["fresh", "drafts", "story", "send", "mcp", "crawl", "sitemap"])]
    pub faults: bool,
    /// Write a runner that goes on from a few of your tests, and finds the pages and controls that none of them opens. It opens no iteration
    #[arg(long, group = "runner", conflicts_with_all = ["fresh", "drafts", "story", "send", "mcp", "crawl", "sitemap"])]
    pub explore: bool,
    /// The most time that the runner, or the rest of the loop of drafts, may take [default: 5 minutes of exploring; else no limit]
    #[arg(long, value_name = "MINUTES", requires = "runner", value_parser = milliseconds)]
    pub budget: Option<u64>,
    /// Also try again the faults that got no clear verdict
    #[arg(long, requires = "faults")]
    retry: bool,
    /// Give each test only the faults that take few runs: dead buttons and links, lost writes, and wrong data in a readout
    #[arg(long, requires = "faults")]
    quick: bool,
    /// Break only the tests of this spec or folder. May be repeated
    #[arg(long, value_name = "PATH", requires = "faults")]
    spec: Vec<String>,
}

fn milliseconds(minutes: &str) -> Result<u64, String> {
    let minutes = minutes.trim().parse::<f64>().ok();
    let minutes = minutes.filter(|&minutes| minutes > 0.0 && minutes <= 100_000.0);
    minutes
        .map(|minutes| (minutes * 60_000.0).ceil() as u64)
        .ok_or(tr!(
            "give a number of minutes above 0, and up to 100000",
            "0 より大きく 100000 以下の分数を指定してください"
        ))
}

/// With `--exit-code`, having no fault to try is the end of a loop.
pub fn run(args: &Args, uses_exit_code: bool, stage: &Invocation) -> Result<Exit> {
    let lang = stage.lang;
    let options = Options {
        budget_ms: args.budget,
        retries: args.retry,
        is_quick: args.quick,
        specs: args.spec.clone(),
        lang,
    };
    let (plan, runner) = faults::run(stage, &options)?;
    let (planned, decided, left) = (plan.targets.len(), plan.decided, plan.over_budget);
    let seconds = plan
        .targets
        .iter()
        .map(|target| target.ms)
        .sum::<u64>()
        .div_ceil(1000);
    let (faults, minutes, path) = (
        count(planned, "fault"),
        seconds.div_ceil(60),
        runner.display(),
    );
    terminal::say(match planned {
        0 => tr!(
            lang,
            "No fault is left to try.",
            "試す故障は残っていません。"
        ),
        _ => tr!(
            lang,
            "Planned {faults}, which should take about {minutes} min.",
            "故障を {planned} 件計画しました（所要時間は約 {minutes} 分）。"
        ),
    });
    if decided > 0 {
        terminal::say(tr!(
            lang,
            "  Kept from earlier runs: {decided}",
            "  以前の判定を引き継いだもの: {decided} 件"
        ));
    }
    if left > 0 {
        terminal::say(tr!(
            lang,
            "  Left for a later run by the budget: {left}",
            "  時間内に収まらず次回に回したもの: {left} 件"
        ));
    }
    if planned > 0 {
        terminal::say(tr!(lang, "Next: node {path}", "次のコマンド: node {path}"));
    }
    stage.print(&json!({
        "format_version": FORMAT_VERSION,
        "runner": runner,
        "faults": planned,
        "decided": decided,
        "over_budget": left,
        "estimated_seconds": seconds,
    }));
    Ok(if planned == 0 && uses_exit_code {
        Exit::Finished
    } else {
        Exit::Done
    })
}
