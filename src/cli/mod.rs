//! The command line.

pub mod analyze;
mod collect;
mod explore;
mod faults;
mod github;
mod invocation;
mod plan;
pub mod progress;
mod report;
mod reporter;
mod set_aside;
mod show;
pub mod terminal;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::github::outputs::{Ran, write_outputs};
use self::github::runner;
use self::invocation::Invocation;
use self::terminal::Terminal;
use crate::commands::context::Context;
use crate::commands::inspect;
use crate::config;
use crate::evidence::mask::{Masker, Variables};
use crate::exit::{Exit, explain_error};
use crate::lang::{Lang, tr};
use crate::render::annotation::Severity;
use crate::text::shell_word;
use crate::workspace::Workspace;

const DEFAULT_WORKSPACE: &str = "othello-out";

/// Page and control coverage for Playwright suites, measured from traces.
///
/// Each call runs one stage over a workspace folder:
///
///   plan -> (an agent writes tests; Playwright runs them) -> collect -> analyze -> plan ... -> report
#[derive(Parser)]
#[command(
    version,
    verbatim_doc_comment,
    after_help = "\
Examples:
  othello collect && othello analyze && othello report    measure the last run of your suite
  othello plan                                            write instructions for the riskiest gaps
  othello report --fail-under 80 --fail-on failed         gate a pull request

Exit codes:
  0 done   1 a gate failed   2 bad usage or config   3 input missing or unusable, or nothing examined
  4 an outside service failed or a wait timed out   10 `plan --exit-code` found the loop finished"
)]
pub struct Cli {
    #[command(subcommand)]
    stage: Stage,
    /// The folder that holds evidence, plans and reports
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_WORKSPACE, help_heading = "Global options")]
    workspace: PathBuf,
    /// A YAML or JSON config [default: othello.yml, if there is one]
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        help_heading = "Global options"
    )]
    config: Option<PathBuf>,
    /// One of the config's target_systems [default: the first]
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        help_heading = "Global options"
    )]
    target: Option<String>,
    /// The language of reports, instructions, the log, errors and help [default: en]
    #[arg(long, global = true, help_heading = "Global options")]
    lang: Option<Lang>,
    /// Print one JSON document on stdout
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
}

#[derive(Subcommand)]
enum Stage {
    /// Write the next iteration's instructions, for the riskiest gaps
    #[command(after_help = "\
Examples:
  othello plan --url http://localhost:3000    the first iteration, with no tests yet
  othello plan --exit-code                    a later one; exits with 10 once the loop has finished
  othello plan --faults --budget 10           find out whether the tests notice a broken control

A whole loop, with your agent's command in place of `agent`:
  while othello plan --exit-code; do
    agent; npx playwright test; othello collect; othello analyze || break
  done")]
    Plan(plan::Args),
    /// Read reports, traces and result files into the workspace
    #[command(after_help = "\
Examples:
  othello collect                             the last run in this folder
  othello collect blob-report/ junit.xml      files and folders, known by their content
  othello collect shards/*                    the workspaces of other jobs")]
    Collect(collect::Args),
    /// Calculate coverage, list the gaps, and decide whether the loop goes on
    #[command(after_help = "\
Examples:
  othello analyze --baseline main/coverage.json
  othello analyze --json | jq .coverage_summary")]
    Analyze(analyze::Args),
    /// Write JUnit XML, CSV, Excel, HTML and Markdown, then apply the gates
    #[command(after_help = "\
Examples:
  othello report --lang ja
  othello report --fail-under 80 --fail-on failed,weakened,regression
  othello report --github-comment             also keep a comment on the pull request

No gate passes on incomplete evidence. `regression` and `new-gaps` need `analyze --baseline`;
`weakened` needs that or an earlier iteration. Under GitHub Actions, the step summary and
annotations are written too.")]
    Report(report::Args),
    /// List the features that lack tests, or say all that is known of one. It only reads
    #[command(after_help = "\
Examples:
  othello show                                the features that lack tests, riskiest first
  othello show place order                    a feature's fields, locators and the way there
  othello show /checkout                      the features of a page
  othello show tests/cart.spec.ts             what each of its tests closed, and what it missed")]
    Show(show::Args),
    /// Keep a gap out of the plans, with a reason for the reviewer. It still counts as a gap
    #[command(after_help = "\
Examples:
  othello set-aside 'Export CSV' --as app-bug --reason 'The server answers 500.'
  othello set-aside 'Export CSV' --undo")]
    SetAside(set_aside::Args),
    /// What the Playwright reporter calls. Its flags may change in any release
    #[command(hide = true)]
    Reporter(reporter::Args),
    /// What the explorer asks. Its input and its output may change in any release
    #[command(hide = true)]
    Judge,
    /// Print every link and control of each snapshot in a trace. Its output may change in any release
    #[command(hide = true)]
    Inspect { trace: PathBuf },
}

impl Cli {
    /// Reads the command line. If that asks for help or is wrong, says so and exits.
    pub fn read() -> Self {
        let args: Vec<_> = std::env::args_os()
            .skip(1)
            .map(|arg| arg.to_string_lossy().into_owned())
            .collect();
        let lang = usage::language(&args);
        lang.make_current();
        Self::try_parse().unwrap_or_else(|error| {
            let Some(text) = lang.pick(None, usage::in_japanese(&error, Self::command(), &args))
            else {
                error.exit()
            };
            terminal::print_usage(&text, error.use_stderr());
            std::process::exit(error.exit_code())
        })
    }

    /// Runs the stage, and says what went wrong.
    pub fn run(&self) -> Exit {
        self.run_stage().unwrap_or_else(|error| {
            runner::annotate(Severity::Error, explain_error(&error));
            terminal::error(explain_error(&error));
            Exit::for_error(&error)
        })
    }

    fn run_stage(&self) -> Result<Exit> {
        config::environment::load()?;
        let (config, warnings) = config::load::load(self.config.as_deref())?;
        let lang = self.lang.unwrap_or(config.lang);
        lang.make_current();
        warnings.into_iter().for_each(terminal::warn);
        let environment = config::environment::all().chain(config::environment::of_other_files());
        let variables = Variables::new(&config, environment);
        let context = Context {
            config: &config,
            system: config.target(self.target.as_deref())?,
            workspace: &Workspace::new(&self.workspace, &config.paths),
            masker: &Masker::new(variables.secrets()),
            variables: &variables,
            lang,
            flags: &self.flags(),
            log: &Terminal,
        };
        let stage = Invocation {
            context,
            json: self.json,
        };
        let (exit, ran) = match &self.stage {
            Stage::Plan(args) if args.proof.faults => (plan::run(args, &stage)?, Ran::Faults),
            Stage::Plan(args) if args.proof.explore => {
                let arguments = self
                    .given()
                    .flat_map(|(flag, value)| [format!("--{flag}"), value]);
                (
                    explore::run(args.proof.budget, arguments.collect(), &stage)?,
                    Ran::Explore,
                )
            }
            Stage::Show(args) => return show::run(args, &stage),
            Stage::SetAside(args) => return set_aside::run(args, &stage),
            Stage::Judge => return explore::answer(&stage),
            Stage::Plan(args) => (plan::run(args, &stage)?, Ran::Plan),
            Stage::Collect(args) => return collect::run(args, &stage),
            Stage::Analyze(args) => (analyze::run(args, &stage)?, Ran::Analyze),
            Stage::Report(args) => (
                report::run(args, &stage)?,
                Ran::Report(args.output.as_deref()),
            ),
            Stage::Reporter(args) => match reporter::run(args, &stage)? {
                Some(exit) => (exit, Ran::Report(None)),
                None => return Ok(Exit::Done),
            },
            Stage::Inspect { trace } => {
                terminal::print_json(&inspect::run(&stage, trace)?);
                return Ok(Exit::Done);
            }
        };
        write_outputs(&ran, stage.workspace)?;
        Ok(exit)
    }

    /// The global flags as they would be typed again.
    fn flags(&self) -> String {
        let typed = |(flag, value): (_, String)| format!(" --{flag} {}", shell_word(&value));
        self.given().map(typed).collect()
    }

    /// The name and the value of each global flag that the next stage needs too.
    fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        let workspace = Some(&self.workspace).filter(|own| *own != Path::new(DEFAULT_WORKSPACE));
        let shown = |path: &PathBuf| path.display().to_string();
        let given = [
            ("workspace", workspace.map(shown)),
            ("config", self.config.as_ref().map(shown)),
            ("target", self.target.clone()),
            ("lang", self.lang.map(|lang| tr!(lang, "en", "ja"))),
        ];
        given
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value?)))
    }
}
