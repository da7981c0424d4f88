//! What the binary makes of the reporter's facts. Each test opens a page of its own, and that is all there is to cover.

use serde_json::json;

use super::jobs::{Checkout, Jobs, Launch};
use super::{gate, statuses};
use crate::support::{Project, SHOP, fixture, texts};

const BOTH: Launch = Launch {
    config: "main",
    listed: &["cart", "help"],
    skipped: &[],
    ran: &[("cart", true), ("help", true)],
    shard: None,
    last_failed: false,
    is_old: false,
    commit: None,
    error: None,
};
const CART_ALONE: Launch = Launch {
    ran: &[("cart", true)],
    ..BOTH
};
const HELP_DELETED: Launch = Launch {
    listed: &["cart"],
    ..CART_ALONE
};
const HELP_SKIPPED: Launch = Launch {
    skipped: &["help"],
    ..CART_ALONE
};
const GATE: &[&str] = &["--fail-on", "failed"];

#[test]
fn what_a_deleted_or_skipped_test_found_in_the_baseline_stays_in_the_total() {
    let main = Project::new();
    let mut checkout = Checkout(Jobs::new(&main));
    checkout.launch(&BOTH, &[]).exits(0);
    let before = checkout.coverage()["coverage_summary"].clone();
    let baseline = main.path("othello-out/results/coverage.json");
    let flags = ["--baseline", baseline.to_str().unwrap()];
    for launch in [HELP_DELETED, HELP_SKIPPED] {
        let project = Project::new();
        let mut checkout = Checkout(Jobs::new(&project));
        let verdict = checkout.launch(&launch, &flags).exits(0);
        verdict.says("whose tests no longer run");
        let summary = &checkout.coverage()["coverage_summary"];
        let lost_one = |key: &str, by: i64| json!(before[key].as_i64().unwrap() + by);
        assert_eq!(summary["visited_pages"], lost_one("visited_pages", -1));
        assert_eq!(summary["unvisited_pages"], lost_one("unvisited_pages", 1));
        assert_eq!(summary["untested_elements"], before["untested_elements"]);
    }
}

#[test]
fn the_figure_says_when_nothing_tells_the_pages_of_a_skipped_test() {
    const WORDS: &str = "leaves out the pages of 1 skipped test";
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    checkout.launch(&HELP_SKIPPED, &[]).says(WORDS);
    assert!(
        project
            .read("othello-out/reports/summary.md")
            .contains(WORDS)
    );
    checkout.launch(&BOTH, &[]).exits(0);
    assert!(!checkout.launch(&HELP_SKIPPED, &[]).stderr.contains(WORDS));
}

#[test]
fn a_filtered_run_passes_only_after_a_whole_one_of_its_commit() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    let on = |commit, launch| Launch {
        commit: Some(commit),
        ..launch
    };
    let first = checkout.launch(&on("1a2b3c", CART_ALONE), GATE).exits(1);
    first.says("left out 1 test with no earlier result: smoke.spec.ts:3");
    checkout.launch(&on("1a2b3c", BOTH), GATE).exits(0);
    let nothing_changed = on("1a2b3c", Launch { ran: &[], ..BOTH });
    let second = checkout.launch(&nothing_changed, GATE).exits(0);
    second.says("earlier results of 2 tests");
    let third = checkout.launch(&on("4d5e6f", CART_ALONE), GATE).exits(1);
    third.says("different commits");
}

#[test]
fn a_shard_waits_for_those_of_its_own_commit() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    let shard = |number: u32, commit| Launch {
        ran: &BOTH.ran[number as usize - 1..number as usize],
        shard: Some(number),
        commit: Some(commit),
        ..BOTH
    };
    for (number, commit) in [(1, "1a2b3c"), (2, "4d5e6f"), (2, "4d5e6f")] {
        let waiting = checkout.launch(&shard(number, commit), GATE).exits(0);
        assert!(!waiting.says("wait for").stderr.contains("Coverage:"));
        assert_ne!(gate(&project).code, 0);
    }
    let last = checkout.launch(&shard(1, "4d5e6f"), GATE).exits(0);
    last.says("2 passed").says("Gate failed: passed");
}

#[test]
fn the_tests_of_another_config_keep_their_results_while_it_exists() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    let staging = Launch {
        config: "staging",
        ran: &[("cart", false)],
        ..HELP_DELETED
    };
    checkout.launch(&staging, &[]);
    checkout.launch(&BOTH, GATE).exits(1);
    assert_eq!(
        statuses(&checkout.coverage()),
        [
            "(main.config.ts) › smoke.spec.ts › cart: passed",
            "(staging.config.ts) › smoke.spec.ts › cart: failed",
            "smoke.spec.ts › help: passed"
        ]
    );
    std::fs::remove_file(project.path("staging.config.ts")).unwrap();
    checkout.launch(&BOTH, GATE).exits(0);
}

#[test]
fn a_run_that_began_and_left_nothing_keeps_the_one_before_from_passing() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    checkout.launch(&BOTH, GATE).exits(0);
    project.ok(&["reporter"]);
    gate(&project)
        .exits(1)
        .says("has begun and has not finished");
    checkout.launch(&BOTH, GATE).exits(0);
    gate(&project).exits(0);
}

#[test]
fn a_run_deletes_no_plan_and_no_fault_results() {
    let project = Project::with_config("paths: { test_instructions: plans, logs: evidence }");
    project.measure(&fixture(SHOP));
    project.ok(&["plan", "--faults"]);
    project.ok(&["plan"]);
    project.write("othello-out/faults/results-1-of-1.jsonl", "");
    let is_kept = |name: &String| name.starts_with("plans/") || name.starts_with("faults/");
    let before = Vec::from_iter(
        project
            .workspace()
            .into_iter()
            .filter(|(name, _)| is_kept(name)),
    );
    let mut checkout = Checkout(Jobs::new(&project));
    for _ in 0..2 {
        checkout.launch(&BOTH, &[]).exits(0);
    }
    let after = Vec::from_iter(
        project
            .workspace()
            .into_iter()
            .filter(|(name, _)| is_kept(name)),
    );
    assert!(before.len() > 4 && before == after);
    assert_eq!(checkout.coverage()["iteration"], 3);
}

#[test]
fn collecting_the_report_of_the_reporters_run_adds_no_iteration() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    checkout.launch(&BOTH, &[]);
    checkout.launch(&CART_ALONE, &[]);
    project.ok(&["collect"]).says("Nothing new");
    let coverage = project.analyze();
    assert_eq!(
        [&coverage["iteration"], &coverage["tests"]["passed"]],
        [2, 2]
    );
}

#[test]
fn a_removed_test_keeps_its_page_in_the_total_unless_it_was_only_renamed() {
    // The test `new` goes on to open another page. At first it opens that of `old`, or one whose address differs by a number.
    for (second_page, is_renamed) in [("step1", true), ("step2", false)] {
        let project = Project::new();
        let mut checkout = Checkout(Jobs::new(&project));
        for (title, page) in [("old", "step1"), ("new", second_page), ("new", "done")] {
            checkout.0.page = Some(page);
            let launch = Launch {
                listed: &[title],
                ran: &[(title, true)],
                ..BOTH
            };
            checkout.launch(&launch, GATE).exits(0);
        }
        let coverage = checkout.coverage();
        let pages = texts(&coverage["pages"], "pattern");
        assert_eq!(pages.contains(&"/step1"), !is_renamed, "{pages:?}");
    }
}

#[test]
fn old_runs_are_removed_once_they_tell_nothing() {
    let project = Project::new();
    let mut checkout = Checkout(Jobs::new(&project));
    checkout.launch(&BOTH, &[]);
    checkout.launch(&BOTH, &[]);
    checkout.launch(&BOTH, &[]);
    for _ in 4..=10 {
        checkout.launch(&HELP_DELETED, &[]).exits(0);
    }
    let coverage = checkout.coverage();
    // The first run, the last one of the deleted test, and the latest five.
    let kept = [1, 3, 6, 7, 8, 9, 10];
    for number in 1..=10 {
        for name in [
            format!("logs/iteration-{number}"),
            format!("results/coverage_iteration-{number}.json"),
        ] {
            let is_there = project.path("othello-out").join(&name).exists();
            assert_eq!(is_there, kept.contains(&number), "{name}");
        }
    }
    assert!(texts(&coverage["pages"], "pattern").contains(&"/help"));
    assert!(texts(&coverage["findings"], "kind").contains(&"removed"));
    assert_eq!(coverage["evidence"]["complete"], true);
}
