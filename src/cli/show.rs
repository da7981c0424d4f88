//! `othello show`

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::invocation::Invocation;
use super::terminal;
use crate::analysis::lookup::Found;
use crate::analysis::output::Coverage;
use crate::board::features::Feature;
use crate::board::square::Square;
use crate::commands::show::latest_analysis;
use crate::exit::Exit;
use crate::lang::tr;
use crate::render::show::{self, feature, specs};
use crate::store::FORMAT_VERSION;

/// More matches than this are only listed.
const SHOWN_IN_FULL: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Words of a feature, a page, an id, or a spec file [default: list the features that lack tests]
    #[arg(value_name = "WORDS|PAGE|SPEC")]
    query: Vec<String>,
    /// List all the features that lack tests, and not only a screen of them
    #[arg(long, conflicts_with = "query")]
    all: bool,
    /// List them all, each with the way there, and with the locator and the limits of each part that lacks a test
    #[arg(long, conflicts_with = "query")]
    checklist: bool,
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let (coverage, lang) = (&latest_analysis(stage)?, stage.lang);
    let query = args.query.join(" ");
    let found = Some(query.trim()).filter(|query| !query.is_empty());
    let (lines, mut document) = match found.map(|query| coverage.look_up(query)) {
        None => {
            let mut open = coverage.board().features_to_test();
            open.retain(|own| !own.gaps.iter().all(|&gap| coverage.is_set_aside(gap)));
            let records = open.iter().map(Feature::record).collect_vec();
            let lines = match args.checklist {
                true => show::checklist(coverage, &open, lang),
                false => show::overview(coverage, &open, args.all, lang),
            };
            (lines, json!({ "features": records }))
        }
        Some(Found::Features(features)) if features.is_empty() => {
            return Err(Exit::Input.because(tr!(
                "no feature, page or spec matches \"{query}\"; `othello show` lists the features",
                "「{query}」に一致する機能、ページ、テストファイルはありません。機能の一覧は `othello show` で確認できます"
            )));
        }
        Some(Found::Features(features)) => {
            let in_full = |own| feature::describe(own, coverage, lang);
            let lines = match features.len() <= SHOWN_IN_FULL {
                true => features
                    .iter()
                    .map(in_full)
                    .collect_vec()
                    .join(&String::new()),
                false => show::list(&features, lang),
            };
            let records = features.iter().map(|own| with_parts(own, coverage));
            (lines, json!({ "features": records.collect_vec() }))
        }
        Some(Found::Square(square)) => {
            let way = feature::way(&[square], coverage);
            (
                feature::explain(square, coverage, lang),
                json!({ "part": as_json(square), "way": way }),
            )
        }
        Some(Found::Tests(tests)) => {
            let earnings = tests.iter().map(|test| specs::earnings(test, coverage));
            (
                specs::describe(&tests, coverage, lang),
                json!({ "tests": earnings.collect_vec() }),
            )
        }
    };
    if stage.json {
        document["format_version"] = json!(FORMAT_VERSION);
        stage.print(&document);
    } else {
        lines.iter().for_each(terminal::answer);
    }
    Ok(Exit::Done)
}

fn as_json(square: Square) -> Value {
    match square {
        Square::Page(page) => json!(page),
        Square::Control(own) | Square::Readout(own) => json!(own),
    }
}

fn with_parts(own: &Feature, coverage: &Coverage) -> Value {
    let mut record = json!(own.record());
    record["way"] = json!(feature::way(
        &[&own.gaps[..], &own.parts].concat(),
        coverage
    ));
    record["parts"] = own.parts.iter().map(|&part| as_json(part)).collect();
    record
}
