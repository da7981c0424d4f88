//! `othello plan --faults`

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::history;
use crate::board::{self, inputs::Inputs};
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::playwright::runner::PLAN_FILE;
use crate::playwright::scripts::FAULT_RUNNER;
use crate::proof::plan::{self, FaultPlan, Options};
use crate::store::{FORMAT_VERSION, json, verdicts};
use crate::suite::Suite;
use crate::workspace::files;

/// Writes the plan and its runner, and returns the runner's path too. It opens no iteration.
pub fn run(context: &Context, options: &Options) -> Result<(FaultPlan, PathBuf)> {
    let (config, workspace, flags) = (context.config, context.workspace, context.flags);
    let _lock = context.lock()?;
    let last = context.last_analyzed()?.ok_or_else(|| {
        Exit::Input.because(tr!("--faults breaks the steps of recorded tests; run the tests, `othello collect{flags}` and `othello analyze{flags}` first", "--faults は記録済みテストの手順を壊して調べます。先にテストを実行し、`othello collect{flags}` と `othello analyze{flags}` を実行してください"))
    })?;
    let iterations = history::evidence(workspace, last)?;
    let suite = Suite::new(&iterations);
    let walks = history::exploration(workspace)?;
    let inputs = Inputs {
        config,
        iterations: &iterations,
        walks: &walks,
        target_url: context.system.map(|system| system.url.as_str()),
        baseline: None,
        earlier: Vec::new(),
    };
    let (mut board, verdicts) = (board::build(&inputs, &suite), verdicts::read(workspace)?);
    crate::proof::credit_what_was_noticed(&mut board, &suite, config, &verdicts);
    let unplaced = board
        .current_recordings(&suite)
        .map(|recorded| recorded.recording);
    if let number @ 1.. = unplaced
        .filter(|recording| recording.files.is_empty() && !recording.steps.is_empty())
        .count()
    {
        let traces = count(number, "trace");
        context.warn(tr!(
            context.lang,
            "no faults for {traces} that an earlier Othello read, or that Playwright Test did not record. In the first case, collect these traces again",
            "{number} 件のトレースは、以前の Othello で読み込まれたか、Playwright Test 以外で記録されたため、故障を計画できません。前者の場合は、もう一度 collect してください"
        ));
    }
    let mut plan = plan::plan(&board, &suite, config, &verdicts, options);
    plan.format_version = FORMAT_VERSION;
    let folder = workspace.faults_folder();
    for script in FAULT_RUNNER {
        files::write(&folder.join(script.name()), script.for_one_folder())?;
    }
    json::write(&folder.join(PLAN_FILE), &plan)?;
    Ok((plan, folder.join(FAULT_RUNNER[0].name())))
}
