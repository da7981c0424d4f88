//! `othello plan --explore`, and the hidden command that its runner asks.

use anyhow::Result;
use serde_json::json;

use super::invocation::Invocation;
use super::terminal;
use crate::commands::explore;
use crate::exit::Exit;
use crate::explore::judge;
use crate::lang::{count, tr};
use crate::store::FORMAT_VERSION;

pub fn run(
    budget_ms: Option<u64>,
    global_arguments: Vec<String>,
    stage: &Invocation,
) -> Result<Exit> {
    let lang = stage.lang;
    let (plan, runner) = explore::run(stage, budget_ms, global_arguments)?;
    let (number, minutes) = (plan.walks.len(), plan.budget_ms.div_ceil(60_000));
    let (walks, path) = (count(number, "walk"), runner.display());
    terminal::say(tr!(
        lang,
        "Planned {walks} through the app, for at most {minutes} min:",
        "アプリの探索を {number} 回分計画しました（最長 {minutes} 分）:"
    ));
    for walk in &plan.walks {
        let test = &walk.test.id;
        terminal::say(if walk.signed_out {
            tr!(lang, "  signed out", "  ログインなし")
        } else {
            tr!(lang, "  from {test}", "  {test} の続きから")
        });
    }
    terminal::say(tr!(lang, "Next: node {path}", "次のコマンド: node {path}"));
    stage.print(&json!({ "format_version": FORMAT_VERSION, "runner": runner, "walks": number }));
    Ok(Exit::Done)
}

/// Reads the runner's question from the standard input.
pub fn answer(stage: &Invocation) -> Result<Exit> {
    let question = serde_json::from_reader(std::io::stdin().lock())?;
    terminal::print_json(&judge::answer(question, stage.config)?);
    Ok(Exit::Done)
}
