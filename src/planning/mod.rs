//! An analysis into the next iteration's instructions.

mod assertions;
pub mod batches;
mod brief;
mod criteria;
pub mod discovered;
mod features;
mod first_plan;
pub mod instructions;
pub mod model_wording;
mod repairs;
pub mod request;
mod spec_files;
pub mod unnoticed;
mod viewpoints;

use self::instructions::{Instruction, InstructionKind, Instructions};
use self::request::Request;
use crate::store::FORMAT_VERSION;

/// An agent takes from a longer plan what it likes, and gains nothing.
const MAX_WORDS: usize = 1200;
/// So many instructions of each kind stay, until the other kinds have no more either.
const KEPT_AT_FIRST: usize = 3;

/// `words` counts those of a plan as an agent will read it.
pub fn plan(request: &Request, words: &dyn Fn(&Instructions) -> usize) -> Instructions {
    let (mut all, mut open) = (Vec::new(), Vec::new());
    if let Some(coverage) = request.coverage {
        all.extend(repairs::plan(coverage, request.lang));
        open = features::open(request, coverage);
    }
    all.extend(criteria::plan(request));
    let mut faults = Vec::new();
    if let Some(coverage) = request.coverage {
        all.extend(features::plan(request, coverage, &open));
        faults = assertions::plan(coverage, request.lang);
    }
    let knows_nothing = request
        .coverage
        .map_or(request.target_url.is_some(), |coverage| {
            coverage.coverage_summary.percentage.is_none() || all.is_empty() && faults.is_empty()
        });
    all.extend(knows_nothing.then(|| first_plan::exploration(request)));
    discovered::add(request, &mut all);
    all.extend(faults);
    if let Some(coverage) = request.coverage {
        viewpoints::add(request, coverage, &mut all);
    }
    let mut plan = Instructions {
        format_version: FORMAT_VERSION,
        iteration: request.iteration,
        generated_at: String::new(),
        target_url: request.target_url.map(str::to_owned),
        browser: request.browser.to_owned(),
        instruction: String::new(),
        test_instructions: all,
        drafts_to_run: request.drafting.to_run.clone(),
        claude: None,
    };
    loop {
        let planned = plan
            .test_instructions
            .iter()
            .filter(|own| own.feature.is_some());
        plan.instruction = brief::write(request, open.len() - planned.count()).join("\n");
        let is_too_long = !request.config.plan.counts_features() && words(&plan) > MAX_WORDS;
        match least_needed(&plan.test_instructions).filter(|_| is_too_long) {
            Some(at) => drop(plan.test_instructions.remove(at)),
            None => return plan,
        }
    }
}

/// Variations of what is tested go first. A story's scenarios never go.
fn least_needed(all: &[Instruction]) -> Option<usize> {
    use InstructionKind::{Assertion, Control, Form, Page, Repair, Viewpoint};
    let last_of = |kinds: &[InstructionKind], kept: usize| {
        let places = (0..all.len()).filter(|&at| kinds.contains(&all[at].kind));
        places.skip(kept).last()
    };
    let groups: [&[_]; 3] = [&[Assertion], &[Page, Control, Form], &[Repair]];
    let beyond = |kept| groups.iter().find_map(|kinds| last_of(kinds, kept));
    last_of(&[Viewpoint], 0)
        .or(beyond(KEPT_AT_FIRST))
        .or(beyond(1))
}
