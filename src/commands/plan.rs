//! `othello plan`

use std::path::Path;

use anyhow::Result;

use super::context::Context;
use super::discover::{self, Sources};
use super::story::StoryRun;
use super::{claude, drafts};
use crate::analysis::criteria;
use crate::analysis::output::{Coverage, Reason};
use crate::drafts::Drafting;
use crate::evidence::PlanRecord;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::planning::instructions::{InstructionKind, Instructions};
use crate::planning::request::Request;
use crate::planning::{self, batches};
use crate::render;
use crate::store::{self, FORMAT_VERSION};

pub struct Options<'a> {
    pub url: Option<&'a str>,
    pub browser: Option<&'a str>,
    pub fresh: bool,
    pub drafts: Option<&'a Path>,
    /// The time that is left for the loop of drafts.
    pub budget_ms: Option<u64>,
    pub sources: Sources<'a>,
    pub mcp: bool,
}

pub enum Planned {
    /// The loop has finished, as this analysis says.
    Nothing(Box<Coverage>),
    Iteration(Box<Instructions>),
}

pub fn run(context: &Context, options: &Options, story: &mut StoryRun) -> Result<Planned> {
    let (config, workspace, lang) = (context.config, context.workspace, context.lang);
    let given_url = options.url.map(|url| context.masker.mask(url));
    let needs_url = || {
        Exit::Usage.because(tr!("the first plan needs the app's URL: give --url, or collect and analyze a run of your tests first", "最初の計画にはアプリの URL が必要です。--url を指定するか、先にテストの実行結果を collect と analyze で処理してください"))
    };
    if options.fresh && given_url.is_none() && story.named.is_none() {
        return Err(needs_url());
    }
    let _lock = context.lock_to_clear()?;
    if options.fresh {
        context.clear(&[])?;
    }
    workspace.require_whole()?;

    let iteration = workspace.current_iteration();
    let repeated = store::plan(workspace, iteration)?;
    let analyzed = match repeated {
        Some(_) => Some(iteration - 1).filter(|&last| last > 0),
        None => context.last_analyzed()?,
    };
    let mut coverage: Option<Coverage> = analyzed
        .map(|last| store::analysis(workspace, last))
        .transpose()?;
    let criteria = story.criteria(context, coverage.as_ref())?;
    // A plan that is being repeated was opened for a story, if the loop had stopped.
    if let Some(coverage) = coverage.as_mut() {
        coverage.set_aside = store::set_aside::read()?;
        coverage.decision.goes_on |=
            coverage.decision.reason == Reason::AllSetAside && !coverage.is_all_set_aside();
        let has_other_work =
            coverage.tests.failed > 0 || !criteria.is_empty() || !coverage.unnoticed().is_empty();
        if coverage.decision.goes_on && coverage.is_all_set_aside() && !has_other_work {
            (coverage.decision.goes_on, coverage.decision.reason) = (false, Reason::AllSetAside);
        }
        coverage.decision.goes_on |= repeated.is_some()
            || criteria::reopen(coverage, &criteria)
            || coverage.decision.reason == Reason::TargetReached
                && !coverage.meets(&config.coverage_threshold);
    }
    let drafting = match options.drafts {
        Some(folder) => drafts::run(folder, options.budget_ms, context, coverage.as_mut())?,
        None => Drafting::default(),
    };
    if let Some(last) = coverage.take_if(|coverage| !coverage.decision.goes_on) {
        return Ok(Planned::Nothing(last.into()));
    }

    let (coverage, repeated) = (coverage.as_ref(), repeated.unwrap_or_default());
    let analyzed_url = coverage.and_then(|coverage| coverage.target_url.clone());
    let target_url = given_url.or(repeated.target_url).or(analyzed_url);
    if target_url.is_none() && coverage.is_none() && criteria.is_empty() {
        return Err(needs_url());
    }
    let analyzed_browser = coverage.map(|coverage| coverage.browser.as_str());
    let browsers = [options.browser, Some(&repeated.browser), analyzed_browser];
    let browser = browsers.into_iter().flatten().find(|name| !name.is_empty());
    let browser = browser.unwrap_or(&config.default_browser).to_lowercase();
    let app_url = options.url.or(target_url.as_deref());
    let discovered =
        discover::run(context, options.sources, app_url)?.unwrap_or(repeated.discovered);

    let request = Request {
        config,
        system: context.system,
        coverage,
        discovered: &discovered,
        criteria: &criteria,
        drafting: &drafting,
        iteration,
        target_url: target_url.as_deref(),
        browser: &browser,
        result_path: workspace.agent_result(iteration).display().to_string(),
        flags: context.flags,
        lang,
    };
    let mut plan = planning::plan(&request, &|plan| render::instructions::words(plan, lang));
    claude::word_instructions(context, &mut plan);
    if let Some(number @ 1..) = options.mcp.then(|| batches::add(&mut plan, lang)) {
        let routes = count(number, "route");
        context.warn(tr!(lang, "no batch for {routes}: a batch needs the app's URL, and cannot repeat an upload, an API request or a click at coordinates", "{number} 件の手順はバッチにできません。バッチにはアプリの URL が必要で、アップロード、API リクエスト、座標のクリックは再現できません"));
    }
    let squares = plan
        .test_instructions
        .iter()
        .flat_map(|instruction| &instruction.squares);
    // In a loop of drafts that has a budget, nobody reads the plan, so a gap that stays is not stuck.
    let has_an_agent = options.drafts.is_none() || options.budget_ms.is_none();
    let assertions = plan
        .test_instructions
        .iter()
        .filter(|instruction| instruction.kind == InstructionKind::Assertion);
    let record = PlanRecord {
        faults: assertions
            .map(|instruction| instruction.id.clone())
            .collect(),
        viewpoints: plan
            .test_instructions
            .iter()
            .flat_map(|instruction| instruction.viewpoints.clone())
            .collect(),
        format_version: FORMAT_VERSION,
        target_url,
        browser,
        squares: if has_an_agent {
            squares.cloned().collect()
        } else {
            Default::default()
        },
        discovered,
        criteria,
    };
    let markdown = render::instructions::render(&plan, lang);
    store::write_plan(workspace, iteration, &mut plan, &markdown, &record)?;
    Ok(Planned::Iteration(plan.into()))
}
