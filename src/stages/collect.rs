//! `othello collect`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::json;

use super::Setting;
use super::progress::Progress;
use super::store::Store;
use super::unfinished::Unfinished;
use crate::analysis::health::TRACE_SETTING;
use crate::dom::UserSelector;
use crate::evidence::ProblemKind;
use crate::exit::Exit;
use crate::ingest::discover::Found;
use crate::ingest::trace::PageMemory;
use crate::ingest::{BadInput, Batch, Collector};
use crate::lang::{count, tr};
use crate::terminal;
use crate::workspace::files::FORMAT_VERSION;

/// What stands for the usual places in a message.
const USUAL_PLACE: &str = "test-results";

#[derive(clap::Args)]
pub struct Args {
    /// Reports, traces, result files, other workspaces, or folders that hold them
    /// [default: test-results/, a JSON report, the open iteration's result file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only some of the suite's tests were run; the others keep their credit
    #[arg(long)]
    partial: bool,
    /// Start over: remove Othello's own files from the workspace first
    #[arg(long)]
    fresh: bool,
    /// Stop at the first bad input
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    wait: super::wait::WaitArgs,
}

pub fn run(args: &Args, setting: &Setting) -> Result<Exit> {
    let Setting {
        config, workspace, ..
    } = setting;
    let parse = |source: &str| {
        let selector = UserSelector::parse(source).map_err(|cause| {
            Exit::Usage.because(format!(
                "the config's selector `{source}` is not valid CSS: {cause}"
            ))
        })?;
        Ok((source.to_owned(), selector))
    };
    let memory = PageMemory::new(
        config
            .selectors()
            .into_iter()
            .map(parse)
            .collect::<Result<_>>()?,
    );
    let awaited = super::wait::for_result(&args.wait, setting)?;
    let _lock = setting.lock_to_clear()?;
    let found = find(args, awaited, setting);
    // With nothing to put in its place, what is there stays.
    if args.fresh && !found.inputs.is_empty() {
        workspace.clear(
            &found
                .inputs
                .iter()
                .map(|(path, _)| path.clone())
                .collect::<Vec<_>>(),
        )?;
    }
    workspace.require_whole()?;
    let usual = [PathBuf::from(USUAL_PLACE)];
    let given = if args.paths.is_empty() {
        &usual[..]
    } else {
        &args.paths
    };
    let unfinished = Unfinished::begin(setting, given)?;
    let (mut batch, masker) = {
        let progress = Progress::new(setting.lang);
        let (variables, partial, fail_fast) = (&setting.variables, args.partial, args.fail_fast);
        Collector {
            config,
            workspace,
            variables,
            memory,
            partial,
            fail_fast,
            progress: &|done, all| progress.show(done, all),
        }
        .read(found)?
    };
    let store = Store {
        workspace,
        iteration: workspace.current_iteration(),
        masker: &masker,
    };
    join_workspaces(&store, args.partial, &mut batch);
    if args.fail_fast {
        batch.bad.truncate(1);
    }
    let (new_runs, new_recordings) = store.add(&batch, &config.selectors_digest())?;
    store.clear_problems(batch.good.iter().map(PathBuf::as_path))?;

    let iteration = store.iteration;
    let has_evidence = workspace.has_evidence(iteration);
    if !has_evidence && workspace.is_planned(iteration) && batch.bad.is_empty() {
        let cause = anyhow!(
            "the tests did not run: all of this evidence was collected in an earlier iteration"
        );
        batch.bad.push(BadInput {
            path: given[0].clone(),
            cause,
            is_missing: true,
        });
    }
    // A bad input alone opens no iteration after one that is closed.
    let is_open = has_evidence || workspace.is_planned(iteration) || iteration == 1;
    let mut errors = Vec::new();
    for BadInput {
        path,
        cause,
        is_missing,
    } in &batch.bad
    {
        let cause = masker.mask(&format!("{cause:#}"));
        if is_open {
            store.note_problem(
                path,
                &cause,
                if *is_missing && !has_evidence {
                    ProblemKind::NothingFound
                } else {
                    ProblemKind::Unreadable
                },
            )?;
        }
        // A test's folder is named after its title, which may hold a secret.
        let input = masker.mask(&path.to_string_lossy());
        terminal::error(format!("{input}: {cause}"));
        errors.push(json!({ "input": input, "cause": cause }));
    }
    unfinished.end()?;
    let examined_nothing = describe(
        setting,
        &batch,
        &masker,
        (new_runs + new_recordings > 0).then_some(iteration),
    );
    setting.print(&json!({
        "format_version": FORMAT_VERSION,
        "iteration": if is_open { iteration } else { iteration - 1 },
        "new_reports": new_runs,
        "new_traces": new_recordings,
        "errors": errors,
    }));
    Ok(if batch.bad.is_empty() && !examined_nothing {
        Exit::Done
    } else {
        Exit::Input
    })
}

fn find(
    args: &Args,
    awaited: Option<PathBuf>,
    Setting {
        config, workspace, ..
    }: &Setting,
) -> Found {
    if !args.paths.is_empty() {
        let paths: Vec<_> = args
            .paths
            .iter()
            .cloned()
            .chain(awaited.filter(|result| !args.paths.contains(result)))
            .collect();
        return Found::at(&paths, workspace);
    }
    let open = workspace.current_iteration();
    let mut result = workspace.agent_result(open);
    if args.fresh && !result.exists() {
        // An earlier --fresh has spared it, and begun the numbers again.
        result = workspace.last_agent_result(open).unwrap_or(result);
    }
    let mut found = Found::in_usual_places(
        config.playwright_agent.vscode_workspace.as_deref(),
        &result,
        workspace,
    );
    if found.inputs.is_empty() && found.bad.is_empty() {
        let cause = anyhow!(
            "no report or trace is there, and no JSON report beside it; run the tests first, or give a path. To record traces, set {TRACE_SETTING}"
        );
        found.bad.push(BadInput {
            path: USUAL_PLACE.into(),
            cause,
            is_missing: true,
        });
    }
    found
}

fn join_workspaces(store: &Store, partial: bool, batch: &mut Batch) {
    for path in std::mem::take(&mut batch.workspaces) {
        let Some(other) = store.workspace.recognise(&path) else {
            continue;
        };
        match store.join(&other, partial, batch) {
            Ok(problems) => {
                let inherit = |problem: crate::evidence::Problem| {
                    let input = path.join(problem.input.trim_start_matches(['/', '\\']));
                    BadInput::unreadable(input, anyhow!(problem.cause))
                };
                batch.bad.extend(problems.into_iter().map(inherit));
                batch.good.push(path);
            }
            Err(cause) => batch.bad.push(BadInput::unreadable(path, cause)),
        }
    }
}

/// Says what was read. Returns whether no test at all ran in it.
fn describe(
    setting: &Setting,
    batch: &Batch,
    masker: &crate::evidence::mask::Masker,
    added_to: Option<u32>,
) -> bool {
    let lang = setting.lang;
    if batch.runs.is_empty() && batch.recordings.is_empty() {
        return false;
    }
    let reports = || {
        batch
            .runs
            .iter()
            .map(|(_, run)| run)
            .filter(|run| run.agent.is_none())
    };
    let ran: Vec<_> = reports()
        .flat_map(|run| &run.tests)
        .filter(|test| test.status.ran())
        .collect();
    let (runs, traces) = (batch.runs.len(), batch.recordings.len());
    let (runs_text, traces_text) = (count(runs, "report"), count(traces, "trace"));
    terminal::say(match added_to {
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
    if traces == 0 && !ran.is_empty() {
        let all = ran.len();
        terminal::warn(tr!(
            lang,
            "0 of {all} tests have traces, so coverage cannot be measured. Collect the run's test-results folder, with this in playwright.config.ts: {TRACE_SETTING}",
            "{all} 件のテストのいずれにもトレースがなく、カバレッジを計測できません。playwright.config.ts に次の設定を入れ、test-results フォルダーを取り込んでください: {TRACE_SETTING}"
        ));
    }
    let examined_nothing = ran.is_empty()
        && reports().count() == runs
        && runs > 0
        && reports()
            .all(|run| run.shard.is_none() || !run.errors.is_empty() || !run.tests.is_empty());
    if let Some(run) = reports().next().filter(|_| examined_nothing) {
        let why = run
            .errors
            .first()
            .map(|error| {
                format!(
                    ": {}",
                    masker.mask(error.lines().next().unwrap_or_default())
                )
            })
            .unwrap_or_default();
        terminal::error(format!(
            "{}: no test ran{why}",
            Path::new(&run.source).display()
        ));
    }
    if added_to.is_some() || batch.bad.is_empty() {
        setting.suggest("analyze");
    }
    examined_nothing
}
