//! `othello plan`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::invocation::Invocation;
use super::{faults, terminal};
use crate::commands::discover::{self, Sources};
use crate::commands::plan::{self, Options, Planned};
use crate::commands::send::{self, Sent};
use crate::commands::story::StoryRun;
use crate::exit::Exit;
use crate::lang::{Lang, count, tr};
use crate::planning::instructions::Instructions;
use crate::store::FORMAT_VERSION;
use crate::text::shorten;
use crate::urls::web_url;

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
    #[arg(long, value_name = "DIR", group = "runner")]
    drafts: Option<PathBuf>,
    /// Add the pages of a sitemap, a sitemap index or a list of URLs. May be repeated
    #[arg(long, value_name = "FILE|URL")]
    sitemap: Vec<String>,
    /// Add the pages that the app's links lead to, found with GET requests
    #[arg(long)]
    crawl: bool,
    /// Give each route as the arguments of an MCP server's browser_batch_execute too
    #[arg(long)]
    mcp: bool,
    /// Post the plan to playwright_agent.api_endpoint, and store the reply as the result file
    #[arg(long)]
    send: bool,
    #[command(flatten)]
    pub proof: faults::Args,
    #[command(flatten)]
    story: StoryArgs,
}

#[derive(clap::Args)]
#[group(id = "story-options")]
#[command(next_help_heading = "Stories")]
struct StoryArgs {
    /// Plan the tests of a finished story [default: the one in the git branch's name, else the only one in To Review]
    #[arg(long, value_name = "ID|PATH", num_args = 0..=1, default_missing_value = "")]
    story: Option<String>,
    /// Create or replan the story's test task. Without this, the tracker is only read
    #[arg(long, requires = "story")]
    apply: bool,
    /// The caller's id for this run, to go into the summary artifact
    #[arg(long, value_name = "ID", requires_all = ["story", "summary_artifact_path"])]
    run_id: Option<String>,
    /// Where to write the summary artifact [default: results/story-summary.json in the workspace]
    #[arg(long, value_name = "FILE", requires_all = ["story", "run_id"])]
    summary_artifact_path: Option<PathBuf>,
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    if args.proof.faults {
        return faults::run(&args.proof, args.exit_code, stage);
    }
    let mut story = StoryRun {
        named: args.story.story.as_deref(),
        apply: args.story.apply,
        ..StoryRun::default()
    };
    let outcome = plan_and_hand_over(args, stage, &mut story);
    let path = args.story.summary_artifact_path.clone();
    story.finish(stage, outcome, args.story.run_id.as_deref(), path)
}

fn plan_and_hand_over(args: &Args, stage: &Invocation, story: &mut StoryRun) -> Result<Exit> {
    if args.send {
        send::endpoint(stage.config)?;
    }
    let options = Options {
        url: args
            .url
            .as_deref()
            .or(stage.system.map(|system| &*system.url)),
        browser: args.browser.as_deref(),
        fresh: args.fresh,
        drafts: args.drafts.as_deref(),
        budget_ms: args.proof.budget,
        sources: Sources {
            sitemaps: &args.sitemap,
            crawl: args.crawl,
        },
        mcp: args.mcp,
    };
    match plan::run(stage, &options, story)? {
        Planned::Nothing(coverage) => {
            let why = coverage.explain_decision(stage.lang);
            terminal::say(tr!(
                stage.lang,
                "There is nothing to plan, because {why}",
                "計画は作成しません: {why}"
            ));
            coverage
                .describe_open_risks(stage.lang)
                .into_iter()
                .for_each(terminal::say);
            discover::after_the_loop(stage, options.sources, options.url, &coverage)?;
            stage.suggest("report");
            stage.print(&json!({ "format_version": FORMAT_VERSION, "iteration": coverage.iteration, "decision": coverage.decision, "test_instructions": [] }));
            Ok(if args.exit_code {
                Exit::Finished
            } else {
                Exit::Done
            })
        }
        Planned::Iteration(plan) => {
            describe(&plan, stage.lang);
            stage.print(&plan);
            let sent = args.send.then(|| send::run(stage, &plan)).transpose()?;
            say_what_is_next(sent, plan.iteration, stage);
            Ok(Exit::Done)
        }
    }
}

fn describe(plan: &Instructions, lang: Lang) {
    let (iteration, number) = (plan.iteration, plan.test_instructions.len());
    let planned = count(number, "instruction");
    terminal::say(tr!(
        lang,
        "Planned iteration {iteration}, with {planned}:",
        "イテレーション {iteration} の指示を {number} 件作成しました:"
    ));
    for instruction in &plan.test_instructions {
        let (priority, kind) = (
            instruction.priority.label(lang),
            instruction.kind.label(lang),
        );
        let target = shorten(&instruction.target, 160);
        terminal::say(format!("  {priority:<6} {kind:<9}  {target}"));
    }
}

fn say_what_is_next(sent: Option<Sent>, iteration: u32, stage: &Invocation) {
    let (plan, result) = (
        stage.workspace.instructions(iteration, "md"),
        stage.workspace.agent_result(iteration),
    );
    let (plan, result, lang) = (plan.display(), result.display(), stage.lang);
    terminal::say(match sent {
        None => tr!(
            lang,
            "Give {plan} to your agent, then run `npx playwright test`",
            "{plan} をエージェントに渡し、その後 `npx playwright test` を実行してください"
        ),
        Some(Sent::AlreadyAnswered) => tr!(
            lang,
            "The agent has already answered, in {result}. Remove that file to send the plan again",
            "エージェントの結果は {result} にあります。再送するにはこのファイルを削除してください"
        ),
        Some(Sent::Accepted) => tr!(
            lang,
            "The agent has accepted the plan, and is to write {result}",
            "エージェントが計画を受け付けました。結果は {result} に書き出されます"
        ),
        Some(Sent::Answered) => tr!(
            lang,
            "Stored the agent's result in {result}",
            "エージェントの結果を {result} に保存しました"
        ),
    });
    stage.suggest(match sent {
        Some(Sent::Accepted) => "collect --wait",
        _ => "collect",
    });
}
