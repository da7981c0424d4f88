//! However a run's files are split, ordered and repeated, the board is the same.

use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::property::Trials;
use crate::support::{Project, SHOP, files_under, fixture, lab};

fn board(project: &Project) -> Value {
    let coverage = project.analyze();
    json!(
        [
            "coverage_summary",
            "tests",
            "evidence",
            "pages",
            "controls",
            "test_records",
            "findings"
        ]
        .map(|key| &coverage[key])
    )
}

/// Copies each file into a folder of its own, so that no report finds its traces beside it.
fn apart(project: &Project, run: &str) -> Vec<String> {
    let files = files_under(Path::new(run)).into_iter();
    let inputs = files.filter(|(name, _)| name.ends_with("trace.zip") || name == "report.json");
    let copy = |(number, (name, content)): (usize, (String, Vec<u8>))| {
        let path = format!("inputs/{number}/{name}");
        project.write(&path, content);
        project.path(&path).display().to_string()
    };
    inputs.enumerate().map(copy).collect()
}

fn holds_for(run: &str, cases: u32) {
    let whole = Project::new();
    let files = apart(&whole, run);
    whole.run(&["collect", run]);
    let expected = board(&whole);
    // Each file goes to one of four calls, and some to a second. A call may fill a workspace of its own.
    let calls_of_each = prop::collection::vec(prop::collection::vec(0..4usize, 1..=2), files.len());
    let plans = (
        Just(files).prop_shuffle(),
        calls_of_each,
        any::<[bool; 4]>(),
    );
    let trials = Trials {
        cases,
        seed: 64,
        shrink_steps: 20,
    };
    trials.check(plans, |(files, calls_of_each, is_shard)| {
        let project = Project::new();
        for (call, is_shard) in is_shard.into_iter().enumerate() {
            let own = files
                .iter()
                .zip(&calls_of_each)
                .filter(|(_, calls)| calls.contains(&call));
            let own: Vec<_> = own.map(|(file, _)| file.as_str()).collect();
            if own.is_empty() {
                continue;
            }
            let workspace = if is_shard {
                format!("shard-{call}")
            } else {
                "othello-out".into()
            };
            project.ok(&[&["collect", "--workspace", &workspace], &own[..]].concat());
            if is_shard {
                project.ok(&["collect", &workspace]);
            }
        }
        prop_assert!(board(&project) == expected);
        Ok(())
    });
}

#[test]
fn the_shop_has_one_board() {
    holds_for(&fixture(SHOP), 6);
}

#[test]
fn a_run_with_retries_and_failures_has_one_board() {
    holds_for(&lab("outcomes"), 4);
}
