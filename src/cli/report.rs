//! `othello report`

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::github::comment::{self, CommentArgs};
use super::github::runner;
use super::invocation::Invocation;
use super::terminal;
use crate::analysis::gates::{FailOn, Wanted};
use crate::commands::report;
use crate::config::Priority;
use crate::exit::Exit;
use crate::lang::{Lang, tr};
use crate::store::FORMAT_VERSION;

const DETAILS_PER_GATE: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Write all the report's files into this folder instead of the workspace
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Exit with 1 if coverage is below P percent
    #[arg(long, value_name = "P", value_parser = percentage)]
    fail_under: Option<f64>,
    /// Exit with 1 on any of these, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<FailOn>,
    /// Exit with 1 if a viewpoint of this priority or a higher one is missing
    #[arg(long, value_name = "PRIORITY", ignore_case = true)]
    fail_on_viewpoints: Option<Priority>,
    /// The build that was tested, for the workbook [default: from Playwright's metadata]
    #[arg(long, value_name = "NAME")]
    build: Option<String>,
    #[command(flatten)]
    comment: CommentArgs,
}

fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or(tr!(
            "give a number from 0 to 100",
            "0〜100 の数を指定してください"
        ))
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let reported = report::run(
        stage,
        args.output.as_deref(),
        args.build.as_deref(),
        &Wanted {
            fail_under: args.fail_under,
            fail_on: &args.fail_on,
            viewpoints: args.fail_on_viewpoints,
        },
    )?;
    let (coverage, gates, lang) = (&reported.coverage, &reported.gates, stage.lang);
    for gate in gates {
        let verdict = if gate.passed {
            tr!(lang, "passed", "合格")
        } else {
            tr!(lang, "FAILED", "不合格")
        };
        let (name, message) = (&gate.name, &gate.message);
        terminal::say(tr!(
            lang,
            "Gate {name}: {verdict}: {message}",
            "ゲート {name}: {verdict}: {message}"
        ));
        for detail in gate.details.iter().take(DETAILS_PER_GATE) {
            terminal::say(format!("  - {detail}"));
        }
    }
    // They are the cause of every gate's failure, and this stage may have a log of its own.
    let problems = coverage
        .evidence
        .problems_in(lang)
        .iter()
        .filter(|_| !gates.is_empty());
    for problem in problems.take(DETAILS_PER_GATE) {
        terminal::say(tr!(
            lang,
            "No gate can pass: {problem}",
            "どのゲートも合格しない理由: {problem}"
        ));
    }
    list_files(&reported.files, lang);
    stage.print(&json!({
        "format_version": FORMAT_VERSION,
        "iteration": coverage.iteration,
        "coverage_summary": coverage.coverage_summary,
        "evidence": coverage.evidence,
        "decision": coverage.decision,
        "gates": gates,
        "files": Value::from_iter(reported.files.iter().map(|(key, path)| (*key, path.to_string_lossy()))),
    }));
    let report = reported.report(stage);
    runner::show(&report)?;
    let commented = comment::run(&args.comment, &report);
    // The verdict matters more than a comment that could not be written.
    let has_passed = gates.iter().all(|gate| gate.passed);
    Ok(if has_passed {
        commented
    } else {
        Exit::GateFailed
    })
}

/// The first is the HTML report.
fn list_files(files: &[(&str, PathBuf)], lang: Lang) {
    let [(_, html), others @ ..] = files else {
        return;
    };
    let others = others
        .iter()
        .filter_map(|(_, path)| Some((path.parent()?, path.file_name()?)));
    for (folder, names) in others.into_group_map().into_iter().sorted() {
        let (folder, names) = (
            folder.display(),
            names.iter().map(|name| name.display()).join(", "),
        );
        terminal::say(tr!(
            lang,
            "Wrote to {folder}: {names}",
            "{folder} に出力: {names}"
        ));
    }
    terminal::say(tr!(lang, "Report: {}", "レポート: {}", html.display()));
}
