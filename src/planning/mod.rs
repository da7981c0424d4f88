//! An analysis into the next iteration's instructions.

mod assertions;
pub mod batches;
mod brief;
mod criteria;
pub mod discovered;
pub mod instructions;
pub mod model_wording;
mod repairs;
pub mod request;
pub mod scenarios;
mod spec_files;
mod steps;
mod viewpoints;

use self::instructions::Instructions;
use self::request::Request;
use crate::store::FORMAT_VERSION;

pub fn plan(request: &Request) -> Instructions {
    let mut test_instructions = Vec::new();
    if let Some(coverage) = request.coverage {
        test_instructions.extend(repairs::plan(coverage, request.lang));
        test_instructions.extend(assertions::plan(coverage, request.lang));
    }
    test_instructions.extend(criteria::plan(request));
    if let Some(coverage) = request.coverage {
        test_instructions.extend(scenarios::for_gaps(request, coverage));
    }
    if request
        .coverage
        .map_or(request.target_url.is_some(), |coverage| {
            coverage.coverage_summary.percentage.is_none() || test_instructions.is_empty()
        })
    {
        test_instructions.push(scenarios::exploration(request));
    }
    discovered::add(request, &mut test_instructions);
    if let Some(coverage) = request.coverage {
        viewpoints::add(request, coverage, &mut test_instructions);
    }
    Instructions {
        format_version: FORMAT_VERSION,
        iteration: request.iteration,
        generated_at: String::new(),
        target_url: request.target_url.map(str::to_owned),
        browser: request.browser.to_owned(),
        instruction: brief::write(request).join("\n"),
        test_instructions,
        drafts_to_run: request.drafting.to_run.clone(),
        claude: None,
    }
}
