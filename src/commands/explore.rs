//! `othello plan --explore`

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::history;
use crate::board::{self, inputs::Inputs};
use crate::drafts::{Known, guard};
use crate::exit::Exit;
use crate::explore::plan::{self, ExplorationPlan, Options};
use crate::judge::purpose::harm::Judge;
use crate::lang::tr;
use crate::playwright::runner::PLAN_FILE;
use crate::playwright::scripts::EXPLORER;
use crate::store::{FORMAT_VERSION, json};
use crate::suite::Suite;
use crate::workspace::files;

/// Writes the plan and its runner, and returns the runner's path too. It opens no iteration.
/// `global_arguments` are those by which the runner's questions get the same config.
pub fn run(
    context: &Context,
    budget_ms: Option<u64>,
    global_arguments: Vec<String>,
) -> Result<(ExplorationPlan, PathBuf)> {
    let (config, workspace, flags) = (context.config, context.workspace, context.flags);
    let _lock = context.lock()?;
    let last = context.last_analyzed()?.ok_or_else(|| {
        Exit::Input.because(tr!("--explore goes on from your tests; run them, `othello collect{flags}` and `othello analyze{flags}` first", "--explore はテストの続きから探索します。先にテストを実行し、`othello collect{flags}` と `othello analyze{flags}` を実行してください"))
    })?;
    let iterations = history::evidence(workspace, last)?;
    let suite = Suite::new(&iterations);
    let inputs = Inputs {
        config,
        iterations: &iterations,
        // What an earlier exploration found may be gone, and must not steer this one.
        walks: &[],
        target_url: context.system.map(|system| system.url.as_str()),
        baseline: None,
        earlier: Vec::new(),
    };
    let rules = &config.hazards;
    let known = Known::new(&suite, Judge { rules });
    let binary = std::env::current_exe()?.display().to_string();
    let options = Options {
        now: jiff::Timestamp::now().as_millisecond(),
        budget_ms,
        lang: context.lang,
        renewals: &known.renewals,
        othello: [vec![binary], global_arguments].concat(),
    };
    let mut plan = plan::plan(&board::build(&inputs, &suite), &suite, config, options);
    if plan.walks.is_empty() {
        return Err(Exit::Input.because(tr!(
            "there is no test to go on from. It takes one that passes, has a trace from Playwright Test, opens its own page and ends in the app",
            "探索の起点にできるテストがありません。Playwright Test のトレースがあり、自分でページを開き、アプリ内で終わる、成功したテストが必要です"
        )));
    }
    plan.format_version = FORMAT_VERSION;
    let folder = workspace.explore_folder();
    for script in EXPLORER {
        files::write(&folder.join(script.name()), script.for_one_folder())?;
    }
    files::write(&folder.join(guard::MODULE), guard::script(&known))?;
    json::write(&folder.join(PLAN_FILE), &plan)?;
    Ok((plan, folder.join(EXPLORER[0].name())))
}
