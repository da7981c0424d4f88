//! `othello collect`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::context::Context;
use super::history;
use crate::analysis::completeness::TRACE_SETTING;
use crate::config::Config;
use crate::dom::UserSelector;
use crate::evidence::mask::Masker;
use crate::evidence::paths::on_this_machine;
use crate::evidence::run::Run;
use crate::evidence::{Problem, ProblemKind};
use crate::exit::{Exit, explain_error};
use crate::ingest::bad_input::BadInput;
use crate::ingest::batch::{Batch, Collector};
use crate::ingest::discover::{Found, USUAL_PLACE};
use crate::ingest::fault_results;
use crate::ingest::trace::PageCache;
use crate::lang::tr;
use crate::store::inventory::Inventory;
use crate::store::unfinished::Unfinished;
use crate::store::writer::Writer;
use crate::store::{exploration, json, secrets, verdicts};
use crate::suite::arrival;
use crate::workspace::{Item, Workspace, files};

pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    /// The agent's result file, if it was waited for.
    pub awaited: Option<PathBuf>,
    pub partial: bool,
    /// The tests that ran are all that are to be measured, whatever chose them.
    pub whole: bool,
    pub label: &'a str,
    pub fresh: bool,
    pub from_reporter: bool,
    pub fail_fast: bool,
    /// Told how many traces are done, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

pub struct Collected {
    pub iteration: u32,
    /// What was read, not yet masked.
    pub runs: Vec<Run>,
    pub traces: usize,
    pub new_runs: usize,
    pub new_traces: usize,
    pub new_verdicts: usize,
    /// The explorer's traces, which `traces` leaves out.
    pub new_walks: usize,
    /// Each input that could not be used, and why.
    pub errors: Vec<(String, String)>,
    /// Knows every secret of the inputs.
    pub masker: Masker,
}

/// The config's selectors, ready to be matched.
pub fn page_cache(config: &Config) -> Result<PageCache> {
    let parse = |source: &str| match UserSelector::parse(source) {
        Ok(selector) => Ok((source.to_owned(), selector)),
        Err(cause) => Err(Exit::Usage.because(tr!(
            "the config's selector `{source}` is not valid CSS: {cause}",
            "設定のセレクター `{source}` は正しい CSS ではありません: {cause}"
        ))),
    };
    let selectors = config.selectors().into_iter().map(parse);
    Ok(PageCache::new(selectors.collect::<Result<_>>()?))
}

pub fn run(context: &Context, options: &Options, cache: PageCache) -> Result<Collected> {
    let (config, workspace) = (context.config, context.workspace);
    let _lock = context.lock_to_clear()?;
    let found = find(options, context);
    // With nothing to put in its place, what is there stays.
    if options.fresh && !found.inputs.is_empty() {
        let inputs = found.inputs.iter().map(|(path, _)| path.clone());
        context.clear(&Vec::from_iter(inputs))?;
    }
    workspace.require_whole()?;
    let usual = [PathBuf::from(USUAL_PLACE)];
    let given = match options.paths {
        [] => &usual,
        paths => paths,
    };
    let unfinished = Unfinished::begin(workspace, context.masker, given)?;
    let collector = Collector {
        config,
        workspace,
        variables: context.variables,
        cache,
        partial: options.partial,
        label: options.label,
        fail_fast: options.fail_fast,
        progress: options.progress,
    };
    let (mut batch, masker) = collector.read(found)?;
    drop(collector);

    let mut writer = Writer {
        workspace,
        iteration: workspace.current_iteration(),
        masker: &masker,
    };
    let has_joined = !batch.workspaces.is_empty();
    join_workspaces(&writer, options, &mut batch);
    let unmistakable = std::mem::take(&mut batch.unmistakable_secrets);
    let warn = |warning| context.warn(warning);
    secrets::catch_up(workspace, unmistakable, context.outputs(), has_joined, warn)?;
    relate_runs(workspace, options, &mut batch)?;
    workspace
        .fault_results()
        .into_iter()
        .for_each(|path| batch.add_fault_results(path));

    let (_, new_verdicts) = verdicts::add(workspace, std::mem::take(&mut batch.verdicts))?;
    let new_walks = exploration::add(workspace, &batch.walks, &masker)?;
    for trace in workspace.explorers_traces() {
        if batch.good.contains(&trace) {
            files::remove(&trace)?;
        }
    }
    if options.fail_fast {
        batch.bad.truncate(1);
    }
    if mends_the_last_iteration(&writer, &batch)? {
        writer.iteration -= 1;
    }
    let iteration = writer.iteration;
    let (new_runs, new_traces) = writer.add(&batch.evidence, &config.selectors_hash())?;
    if new_runs + new_traces > 0 || options.from_reporter {
        files::remove(&workspace.run_mark())?;
    }
    let has_evidence = workspace.has_evidence(iteration);
    let mended = writer.mended_by(&batch.good)?;
    writer.clear_problems(&mended)?;
    let is_from_a_runner = new_verdicts + new_walks > 0
        && batch.evidence.runs.is_empty()
        && batch.evidence.recordings.is_empty();
    if !has_evidence && workspace.is_planned(iteration) && batch.bad.is_empty() && !is_from_a_runner
    {
        let cause = anyhow!(tr!(
            "the tests did not run: all of this evidence was collected and analyzed before",
            "テストが実行されていません。この証跡はすべて分析済みです"
        ));
        batch.bad.push(BadInput::missing(given[0].clone(), cause));
    }
    // A bad input opens an iteration even by itself, or the run before would stand in for this one.
    let is_open =
        has_evidence || workspace.is_planned(iteration) || iteration == 1 || !batch.bad.is_empty();
    let mut errors = Vec::new();
    for bad in &batch.bad {
        let cause = masker.mask_name(&explain_error(&bad.cause));
        let kind = if bad.is_missing && !has_evidence {
            ProblemKind::NothingFound
        } else {
            ProblemKind::Unreadable
        };
        writer.note_problem(&bad.path, &cause, kind)?;
        // A test's folder is named after its title, which may hold a secret.
        errors.push((masker.mask_name(&bad.path.to_string_lossy()), cause));
    }
    Inventory::update(workspace, &mended)?;
    Inventory::check(workspace)?;
    unfinished.end()?;
    Ok(Collected {
        iteration: if is_open { iteration } else { iteration - 1 },
        traces: batch.evidence.recordings.len(),
        runs: batch
            .evidence
            .runs
            .into_iter()
            .map(|(_, run)| run)
            .collect(),
        new_runs,
        new_traces,
        new_verdicts,
        new_walks,
        errors,
        masker,
    })
}

fn find(options: &Options, context: &Context) -> Found {
    let (config, workspace, paths) = (context.config, context.workspace, options.paths);
    let open = workspace.current_iteration();
    let mut result = workspace.agent_result(open);
    if options.fresh && !result.exists() {
        // An earlier --fresh has spared it, and begun the numbers again.
        result = workspace.last_agent_result(open).unwrap_or(result);
    }
    if !paths.is_empty() {
        let mut found = Found::at(paths, workspace);
        // A mistyped path must not let `--fresh` clear the workspace for the result file alone.
        if !found.inputs.is_empty() || options.awaited.is_some() {
            found.add_agent_result(options.awaited.as_ref().unwrap_or(&result));
            found.add_explorers_traces(workspace);
        }
        return found;
    }
    let project = config.playwright_agent.vscode_workspace.as_deref();
    let mut found = Found::in_usual_places(project, workspace);
    for place in &found.searched_out {
        context.say(tr!(
            "Reading {}, since nothing is in {USUAL_PLACE}",
            "{USUAL_PLACE} に何もないため、{} を読み込みます",
            place.display()
        ));
    }
    found.add_agent_result(&result);
    found.add_explorers_traces(workspace);
    // A job that only runs faults has no results of the suite.
    let has_verdicts = || !options.fresh && has_new_verdicts(workspace);
    if found.inputs.is_empty() && found.bad.is_empty() && !has_verdicts() {
        let cause = anyhow!(tr!(
            "no report or trace is there, and no JSON report beside it; run the tests first, or give a path. To record traces, set {TRACE_SETTING}",
            "レポートもトレースもなく、隣に JSON レポートもありません。先にテストを実行するか、パスを指定してください。トレースを記録するには {TRACE_SETTING} を設定します"
        ));
        found.bad.push(BadInput::missing(USUAL_PLACE.into(), cause));
    }
    found
}

/// Adds to each new run what the options and the earlier runs say of it.
fn relate_runs(workspace: &Workspace, options: &Options, batch: &mut Batch) -> Result<()> {
    for (_, run) in &mut batch.evidence.runs {
        if options.from_reporter && run.agent.is_none() {
            run.from_reporter = true;
            let earlier = history::runs_back_to(workspace, &run.config)?;
            arrival::relate(run, &earlier, |config| is_in_the_project(config, workspace));
        }
        if options.whole {
            run.declare_whole();
        }
    }
    if !options.from_reporter {
        take_retold_runs_for_known(workspace, batch);
    }
    Ok(())
}

/// A copied workspace names the configs of the checkout that it came from, which are none of this project's.
fn is_in_the_project(config: &str, workspace: &Workspace) -> bool {
    let Ok(config) = on_this_machine(config).canonicalize() else {
        return false;
    };
    let holds_it = |folder: &Path| {
        let folder = folder.canonicalize();
        folder.is_ok_and(|folder| config.starts_with(folder))
    };
    config.is_file() && (holds_it(Path::new(".")) || holds_it(&workspace.root().join("..")))
}

/// A script may collect the JSON report of a run that the reporter has just handed over. That is no second run.
fn take_retold_runs_for_known(workspace: &Workspace, batch: &mut Batch) {
    let last = workspace.current_iteration() - 1;
    let mut known = Vec::new();
    for hash in workspace.items(last, Item::Run) {
        // A file that is damaged is no reason to refuse new evidence, and `analyze` names it.
        if let Ok(run) = json::read::<Run>(&workspace.item(last, Item::Run, &hash)) {
            known.push((hash, run));
        }
    }
    let twins = batch.evidence.runs.iter().map(|(_, run)| {
        let twin = known.iter().find(|(_, old)| arrival::retells(run, old));
        twin.map(|(hash, _)| hash.clone())
    });
    if let Some(hashes) = twins.collect::<Option<Vec<_>>>() {
        for ((own, _), hash) in batch.evidence.runs.iter_mut().zip(hashes) {
            *own = hash;
        }
    }
}

fn has_new_verdicts(workspace: &Workspace) -> bool {
    let known = verdicts::read(workspace).unwrap_or_default();
    let results = workspace.fault_results();
    let mut all = results
        .iter()
        .flat_map(|path| fault_results::read(path))
        .flatten();
    all.any(|(key, verdict)| verdicts::is_news(&known, &key, &verdict))
}

/// A damaged trace that has been replaced belongs to the run that named it, even if that has been analyzed.
fn mends_the_last_iteration(writer: &Writer, batch: &Batch) -> Result<bool> {
    let (workspace, open) = (writer.workspace, writer.iteration);
    let is_in_use = workspace.has_evidence(open) || workspace.is_planned(open);
    if open == 1
        || is_in_use
        || batch.evidence.runs.is_empty()
        || writer.has_new_run(&batch.evidence)?
    {
        return Ok(false);
    }
    let last = Writer {
        iteration: open - 1,
        ..*writer
    };
    Ok(workspace.has_evidence(open - 1) && !last.mended_by(&batch.good)?.is_empty())
}

fn join_workspaces(writer: &Writer, options: &Options, batch: &mut Batch) {
    for path in std::mem::take(&mut batch.workspaces) {
        let Some(other) = writer.workspace.recognise(&path) else {
            continue;
        };
        other
            .fault_results()
            .into_iter()
            .for_each(|path| batch.add_fault_results(path));
        let walks = exploration::export(&other).and_then(|stored| {
            let walks = stored.iter().map(|own| exploration::import(own));
            walks.collect::<Result<Vec<_>>>()
        });
        match walks {
            Ok(walks) => batch.walks.extend(walks),
            Err(cause) => batch.bad.push(BadInput::unreadable(path.clone(), cause)),
        }
        let joined = writer.join(&other, options.partial, options.label, &mut batch.evidence);
        match joined.and_then(|problems| Ok((problems, verdicts::read(&other)?))) {
            Ok((problems, verdicts)) => {
                batch.verdicts.extend(verdicts);
                let inherit = |problem: Problem| {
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
