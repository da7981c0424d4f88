//! `othello plan`

use anyhow::Result;
use serde_json::json;

use super::{Setting, plan_services, stamp, story};
use crate::analysis::coverage::Coverage;
use crate::analysis::criteria;
use crate::config::web_url;
use crate::evidence::PlanRecord;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::planning::{self, Instructions, Request};
use crate::text::shorten;
use crate::workspace::files::{self, FORMAT_VERSION};
use crate::{render, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The app's URL. The first iteration needs it, unless the config has a target system
    #[arg(long, value_parser = |url: &str| web_url(url).map(|_| url.trim().to_owned()))]
    url: Option<String>,
    /// The browser to write tests for [default: chromium]
    #[arg(long, value_parser = crate::config::BROWSERS, ignore_case = true)]
    browser: Option<String>,
    /// Start over: remove Othello's own files from the workspace first
    #[arg(long)]
    fresh: bool,
    /// Exit with 10 if the loop has finished
    #[arg(long)]
    exit_code: bool,
    /// Write probes and drafts for the gaps into DIR, inside Playwright's test folder. When run, they act on the app
    #[arg(long, value_name = "DIR")]
    drafts: Option<std::path::PathBuf>,
    #[command(flatten)]
    services: plan_services::Args,
    #[command(flatten)]
    story: story::Args,
}

pub fn run(args: &Args, setting: &Setting) -> Result<Exit> {
    args.story
        .around(setting, |story| plan(args, setting, story))
}

fn plan(args: &Args, setting: &Setting, story: &mut story::Run) -> Result<Exit> {
    let Setting {
        config,
        workspace,
        lang,
        ..
    } = setting;
    let typed_url = args
        .url
        .as_deref()
        .or(setting.system.map(|system| system.url.as_str()));
    let given_url = typed_url.map(|url| setting.masker.mask(url));
    let needs_url = || {
        Exit::Usage.because("the first plan needs the app's URL: give --url, or collect and analyze a run of your tests first")
    };
    if args.fresh && given_url.is_none() && !args.story.is_given() {
        return Err(needs_url());
    }
    args.services.check(config)?;
    let lock = setting.lock_to_clear()?;
    if args.fresh {
        workspace.clear(&[])?;
    }
    workspace.require_whole()?;
    let iteration = workspace.current_iteration();
    let repeated: Option<PlanRecord> = workspace
        .is_planned(iteration)
        .then(|| files::read_json(&workspace.plan_record(iteration)))
        .transpose()?;
    let analyzed = if repeated.is_some() {
        Some(iteration - 1).filter(|&last| last > 0)
    } else {
        setting.last_analyzed()?
    };
    let mut coverage: Option<Coverage> = analyzed
        .map(|last| files::read_json(&workspace.coverage_of(last)))
        .transpose()?;
    let criteria = story.criteria(coverage.as_ref())?;
    // A plan that is being repeated was opened for a story, if the loop had stopped.
    if let Some(coverage) = coverage.as_mut() {
        coverage.decision.goes_on |= repeated.is_some() || criteria::reopen(coverage, &criteria);
    }
    if let Some(folder) = &args.drafts {
        super::drafts::run(folder, setting, coverage.as_mut())?;
    }
    if let Some(decision) = coverage
        .as_ref()
        .map(|coverage| coverage.decision)
        .filter(|decision| !decision.goes_on)
    {
        let why = decision.describe(*lang);
        terminal::say(tr!(
            lang,
            "The loop has finished, so there is nothing to plan. Decision: {why}",
            "ループは終了しているため、計画は作成しません。判定: {why}"
        ));
        args.services
            .after_the_loop(setting, typed_url, coverage.as_ref())?;
        setting.suggest("report");
        setting.print(&json!({ "format_version": FORMAT_VERSION, "iteration": iteration - 1, "decision": decision, "test_instructions": [] }));
        return Ok(if args.exit_code {
            Exit::Finished
        } else {
            Exit::Done
        });
    }
    let repeated = repeated.unwrap_or_default();
    let target_url = given_url.or(repeated.target_url).or(coverage
        .as_ref()
        .and_then(|coverage| coverage.target_url.clone()));
    if target_url.is_none() && coverage.is_none() && criteria.is_empty() {
        return Err(needs_url());
    }
    let browsers = [
        args.browser.as_deref(),
        Some(&repeated.browser),
        coverage.as_ref().map(|coverage| coverage.browser.as_str()),
    ];
    let browser = browsers
        .into_iter()
        .flatten()
        .find(|name| !name.is_empty())
        .unwrap_or(&config.default_browser)
        .to_lowercase();

    let app_url = typed_url.or(target_url.as_deref());
    let discovered = args
        .services
        .discover(setting, app_url)?
        .unwrap_or(repeated.discovered);
    let mut instructions = planning::plan(&Request {
        config,
        system: setting.system,
        coverage: coverage.as_ref(),
        discovered: &discovered,
        criteria: &criteria,
        iteration,
        target_url: target_url.as_deref(),
        browser: &browser,
        result_path: workspace.agent_result(iteration).display().to_string(),
        lang: *lang,
    });
    args.services.enrich(setting, &mut instructions);
    let squares = instructions
        .test_instructions
        .iter()
        .flat_map(|instruction| instruction.squares.clone())
        .collect();
    let record = PlanRecord {
        format_version: FORMAT_VERSION,
        target_url,
        browser,
        squares,
        discovered,
        criteria,
    };
    write(setting, &mut instructions, &record)?;
    // The agent may run Othello itself while it has the plan.
    drop(lock);
    describe(setting, &instructions);
    setting.print(&instructions);
    args.services.hand_over(setting, &instructions)?;
    Ok(Exit::Done)
}

fn write(
    Setting {
        workspace, lang, ..
    }: &Setting,
    instructions: &mut Instructions,
    record: &PlanRecord,
) -> Result<()> {
    let iteration = instructions.iteration;
    let path = workspace.instructions(iteration, "json");
    stamp(&path, instructions, "generated_at", |instructions| {
        &mut instructions.generated_at
    })?;
    files::write_json(&path, instructions)?;
    files::write(
        &workspace.instructions(iteration, "md"),
        render::instructions::render(instructions, *lang),
    )?;
    // This file opens the iteration, so it comes last.
    files::write_json(&workspace.plan_record(iteration), record)
}

fn describe(
    setting: &Setting,
    Instructions {
        iteration,
        test_instructions,
        ..
    }: &Instructions,
) {
    let (lang, number) = (setting.lang, test_instructions.len());
    let planned = count(number, "instruction");
    terminal::say(tr!(
        lang,
        "Planned iteration {iteration}, with {planned}:",
        "イテレーション {iteration} の指示を {number} 件作成しました:"
    ));
    for instruction in test_instructions {
        let kind = crate::text::variant_name(&instruction.kind);
        terminal::say(format!(
            "  {:<6} {kind:<9}  {}",
            instruction.priority.label(lang),
            shorten(&instruction.target, 160)
        ));
    }
}
