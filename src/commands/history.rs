//! Loads as much of a workspace's past as a stage needs, so that memory does not grow with its iterations.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use crate::analysis::baseline::PastAnalysis;
use crate::analysis::output::ExecutionRecord;
use crate::analysis::past::Past;
use crate::board::walks;
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::evidence::{DraftsRecord, Iteration};
use crate::judge;
use crate::store;
use crate::store::loader::Loader;
use crate::suite::superseded::{LaterPasses, Need};
use crate::workspace::Workspace;

/// The evidence of every iteration up to `last`, but for the results that later ones have superseded.
pub fn evidence(workspace: &Workspace, last: u32) -> Result<Vec<Iteration>> {
    let loader = Loader::new(workspace)?;
    let mut numbers = workspace.iterations();
    numbers.retain(|&number| number <= last);
    let (mut iterations, mut later) = (Vec::new(), LaterPasses::default());
    for &number in numbers.iter().rev() {
        let (mut iteration, hashes) = loader.without_recordings(number)?;
        if iterations.is_empty() {
            let whole = hashes.par_iter().map(|hash| loader.recording(number, hash));
            iteration.recordings = whole.collect::<Result<_>>()?;
            if numbers.len() > 1 {
                later.prune(&mut iteration);
            }
        } else {
            let headings = hashes.par_iter().map(|hash| loader.heading(number, hash));
            iteration.recordings = headings.collect::<Result<_>>()?;
            let needs = later.prune(&mut iteration);
            let all = (std::mem::take(&mut iteration.recordings), needs, hashes).into_par_iter();
            let needed = all.filter_map(|(heading, need, hash)| match need {
                Need::Nothing => None,
                Need::Heading => Some(Ok(heading)),
                Need::Whole => Some(loader.recording(number, &hash)),
            });
            iteration.recordings = needed.collect::<Result<_>>()?;
        }
        iterations.push(iteration);
    }
    iterations.reverse();
    let recordings = iterations.iter_mut().flat_map(|own| &mut own.recordings);
    judge::request::judge_all(recordings.collect());
    Ok(iterations)
}

/// The recordings of the latest exploration, in the order in which they were made.
pub fn exploration(workspace: &Workspace) -> Result<Vec<Recording>> {
    let mut walks = store::exploration::read(workspace)?;
    walks.sort_by_key(|recording| recording.started_at);
    walks::discard_sign_ins_in_place(&mut walks);
    judge::request::judge_all(walks.iter_mut().collect());
    Ok(walks)
}

/// An iteration's runs, the latest first.
pub fn runs(workspace: &Workspace, number: u32) -> Result<Vec<Run>> {
    let mut runs = Loader::new(workspace)?.without_recordings(number)?.0.runs;
    runs.sort_by_key(|run| std::cmp::Reverse(run.order()));
    Ok(runs)
}

/// The runs from the latest back to the last iteration that has one of this config.
pub fn runs_back_to(workspace: &Workspace, config: &str) -> Result<Vec<Run>> {
    let mut all = Vec::new();
    for number in workspace.iterations().into_iter().rev() {
        all.extend(runs(workspace, number)?);
        if all.iter().any(|run| run.config == config) {
            break;
        }
    }
    Ok(all)
}

/// The analyses of the iterations before `number`, in order.
pub fn analyses(workspace: &Workspace, number: u32) -> Result<Vec<PastAnalysis>> {
    let (mut withdrawn, mut tags) = (Vec::new(), BTreeSet::new());
    for iteration in workspace
        .iterations()
        .into_iter()
        .filter(|&own| own <= number)
    {
        let drafts: Option<DraftsRecord> = store::drafts(workspace, iteration)?;
        withdrawn.extend(drafts.map(|drafts| (iteration, drafts.withdrawn)));
        let criteria = store::plan(workspace, iteration)?
            .into_iter()
            .flat_map(|plan| plan.criteria);
        tags.extend(criteria.map(|criterion| criterion.tag));
    }
    let mut past = Past::new(tags);
    for closed in workspace
        .closed_iterations()
        .into_iter()
        .filter(|&closed| closed < number)
    {
        let mut analysis: PastAnalysis = store::analysis(workspace, closed)?;
        // A draft that Othello itself repaired or took back was weakened by nobody.
        let later = withdrawn
            .iter()
            .filter(|(iteration, _)| *iteration > closed);
        let ids: BTreeSet<_> = later.flat_map(|(_, ids)| ids).collect();
        analysis.test_records.retain(|test| !ids.contains(&test.id));
        past.push(analysis);
    }
    Ok(past.into_analyses())
}

/// What ran in each closed iteration, in order, with the details of each test's last run and of each healing.
pub fn executions(workspace: &Workspace) -> Result<Vec<ExecutionRecord>> {
    let (mut executions, mut later) = (Vec::new(), BTreeSet::new());
    for iteration in workspace.closed_iterations().into_iter().rev() {
        let mut execution: ExecutionRecord = store::execution(workspace, iteration)?;
        let details = &mut execution.playwright_agent_results.test_details;
        details.retain(|test| later.insert(test.id.clone()) || test.healed);
        details.shrink_to_fit();
        executions.push(execution);
    }
    executions.reverse();
    Ok(executions)
}
