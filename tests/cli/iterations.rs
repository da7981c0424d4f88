//! How the stages open and close iterations, and when the loop stops.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, edit_specs, files_under, fixture, items, lab, read_json, the};

const URL: &str = "http://127.0.0.1:4310";

fn reason(coverage: &Value) -> &str {
    let reason = coverage["decision"]["reason"].as_str().unwrap();
    assert_eq!(coverage["decision"]["continue"], reason == "continue");
    reason
}

/// Copies the shop's run into `folder`, with its report edited.
fn edited_run(project: &Project, folder: &str, change: impl Fn(&mut Value) -> bool) {
    project.copy(&fixture(SHOP), folder);
    let mut report = read_json(fixture("shop/recorded/report.json"));
    edit_specs(&mut report, &change);
    report["stats"]["startTime"] = json!("2027-01-01T00:00:00Z");
    project.write(&format!("{folder}/report.json"), report.to_string());
}

fn is_about_the_filter(spec: &Value) -> bool {
    spec["title"] == "the list can be filtered by status"
}

#[test]
fn repeating_a_stage_changes_nothing() {
    let project = Project::new();
    let run = fixture(SHOP);
    for stage in [
        &["plan", "--url", URL][..],
        &["collect", &run],
        &["analyze"],
        &["report"],
        &["plan"],
    ] {
        project.ok(stage);
        let before = project.workspace();
        let later = project
            .command(stage)
            .env("SOURCE_DATE_EPOCH", "2000000000")
            .output()
            .unwrap();
        assert!(
            later.status.success() && project.workspace() == before,
            "{stage:?}"
        );
    }
}

#[test]
fn the_same_inputs_and_date_give_the_same_bytes() {
    let [first, second] = [(); 2].map(|()| {
        let project = Project::new().env("SOURCE_DATE_EPOCH", "1800000000");
        assert_eq!(
            project.measure(&lab("outcomes"))["analysis_date"],
            "2027-01-15T08:00:00Z"
        );
        project.ok(&["report"]);
        project.ok(&["plan"]);
        project.workspace()
    });
    assert!(first == second);
}

#[test]
fn evidence_that_is_already_there_opens_no_iteration() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project.ok(&["collect", &fixture(SHOP)]).says("Nothing new");
    assert_eq!(project.analyze()["iteration"], 1);
}

#[test]
fn a_planned_iteration_with_only_old_evidence_means_the_tests_did_not_run() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project.ok(&["plan"]);
    project.run(&["analyze"]).exits(3).says("no new test run");
    project
        .run(&["collect", &fixture(SHOP)])
        .exits(3)
        .says("the tests did not run");
    let coverage = project.analyze();
    assert_eq!(
        (reason(&coverage), &coverage["evidence"]["complete"]),
        ("agent_idle", &json!(false))
    );
}

#[test]
fn stages_out_of_order_name_the_one_to_run() {
    let project = Project::new();
    project.run(&["plan"]).exits(2).says("--url");
    project.run(&["analyze"]).exits(3).says("othello collect");
    project.run(&["report"]).exits(3).says("othello analyze");
    project.ok(&["collect", &fixture(SHOP)]);
    project
        .run(&["plan"])
        .exits(3)
        .says("run `othello analyze` first");
    project
        .run(&["report"])
        .exits(3)
        .says("run `othello analyze` first");
}

#[test]
fn the_loop_stops_when_no_gap_is_left() {
    let config = "coverage: {ignore: [{url: /about, reason: r}, {url: /, name: '*', reason: r}, {url: /counter, name: '*e*', reason: r}, {name: Polite, reason: r}]}";
    let project = Project::with_config(config);
    let coverage = project.measure(&lab("unsharded"));
    assert_eq!(
        (
            reason(&coverage),
            &coverage["coverage_summary"]["percentage"]
        ),
        ("complete", &json!(100.0))
    );
    let before = project.workspace();
    project.ok(&["plan"]).says("nothing to plan");
    project.run(&["plan", "--exit-code"]).exits(10);
    assert!(project.workspace() == before);
}

#[test]
fn the_loop_stops_at_the_target_but_never_on_incomplete_evidence() {
    let with_target = |target: &str| {
        Project::with_config(&format!(
            "coverage_threshold: {{target_percentage: {target}}}"
        ))
    };
    assert_eq!(
        reason(&with_target("38.6").measure(&fixture(SHOP))),
        "target_reached"
    );
    assert_eq!(
        reason(&with_target("38.7").measure(&fixture(SHOP))),
        "continue"
    );
    assert_eq!(
        reason(&with_target("1").measure(&lab("shard-1"))),
        "continue"
    );
}

#[test]
fn only_planned_iterations_count_towards_the_limit() {
    let project = Project::new();
    project.ok(&["collect", &lab("shard-1")]);
    assert_eq!(
        reason(
            &project
                .ok(&["analyze", "--json", "--max-iterations", "1"])
                .json()
        ),
        "continue"
    );
    project.ok(&["plan"]);
    project.ok(&["collect", &lab("unsharded")]);
    assert_eq!(
        reason(
            &project
                .ok(&["analyze", "--json", "--max-iterations", "1"])
                .json()
        ),
        "max_iterations"
    );
    assert_eq!(reason(&project.analyze()), "continue");
}

#[test]
fn the_same_tests_run_again_mean_that_the_agent_was_idle() {
    let project = Project::new();
    project.measure(&lab("identity-a"));
    project.ok(&["plan"]);
    assert_eq!(reason(&project.measure(&lab("identity-b"))), "agent_idle");
    project.ok(&["report"]);
    assert!(
        project
            .read("othello-out/reports/summary.md")
            .contains("the agent may have failed")
    );
}

#[test]
fn a_new_test_that_adds_nothing_is_no_improvement() {
    for (config, expected) in [
        ("", "no_improvement"),
        (
            "coverage_threshold: {stop_if_no_improvement: false}",
            "continue",
        ),
    ] {
        let project = Project::with_config(config);
        project.measure(&fixture(SHOP));
        project.ok(&["plan"]);
        edited_run(&project, "second", |spec| {
            if is_about_the_filter(spec) {
                spec["title"] = json!("a copy of the filter test");
            }
            is_about_the_filter(spec) || spec["title"] == "a copy of the filter test"
        });
        project.ok(&["collect", "second/report.json", "--partial"]);
        assert_eq!(reason(&project.analyze()), expected);
    }
}

#[test]
fn a_partial_run_keeps_the_credit_of_the_other_tests() {
    for (flags, total, state) in [(&["--partial"][..], 10, "tested"), (&[], 1, "untested")] {
        let project = Project::new();
        project.measure(&fixture(SHOP));
        edited_run(&project, "second", |spec| is_about_the_filter(spec));
        project.ok(&[&["collect", "second/report.json"], flags].concat());
        let coverage = project.analyze();
        assert_eq!(
            (&coverage["iteration"], &coverage["tests"]["total"]),
            (&json!(2), &json!(total))
        );
        assert_eq!(the(&coverage["controls"], "name", "Search")["state"], state);
        assert_eq!(
            items(&coverage["controls"]).len(),
            54,
            "a test that is gone keeps the squares that it revealed"
        );
    }
}

#[test]
fn an_earlier_recording_is_read_only_until_its_test_has_passed_again() {
    for (is_whole, exit) in [(true, 0), (false, 3)] {
        let project = Project::new();
        let first = project.measure(&fixture(SHOP));
        let recordings = files_under(&project.path("othello-out"))
            .into_iter()
            .filter(|(name, _)| name.ends_with(".json.gz"));
        edited_run(&project, "second", |spec| {
            is_whole || is_about_the_filter(spec)
        });
        project.ok(&["collect", "second/report.json"]);
        // What says whose recording it is comes first.
        for (name, bytes) in recordings {
            project.write(&format!("othello-out/{name}"), &bytes[..bytes.len() - 100]);
        }
        project.run(&["analyze"]).exits(exit);
        if is_whole {
            assert_eq!(project.analyze()["controls"], first["controls"]);
        }
    }
}

#[test]
fn skipping_a_test_lowers_the_figure() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    edited_run(&project, "second", |spec| {
        if spec["title"] == "checkout shows the total of the cart" {
            spec["tests"][0]["expectedStatus"] = json!("skipped");
            spec["tests"][0]["results"] = json!([]);
        }
        true
    });
    let coverage = project.measure("second/report.json");
    assert_eq!(
        the(&coverage["pages"], "pattern", "/checkout")["state"],
        "untested"
    );
    assert_eq!(items(&coverage["controls"]).len(), 54);
    assert!(coverage["coverage_summary"]["percentage"].as_f64().unwrap() < 38.6);
}

#[test]
fn the_run_collected_last_counts_whatever_its_clock_says() {
    let earlier_by_clock = Project::new().measure(&lab("identity-a"));
    let project = Project::new();
    let first = project.measure(&lab("identity-b"));
    let coverage = project.measure(&lab("identity-a"));
    assert_ne!(coverage["controls"], first["controls"]);
    assert_eq!(coverage["controls"], earlier_by_clock["controls"]);
}

#[test]
fn fresh_starts_over_and_removes_only_othellos_files() {
    let project = Project::new();
    project.measure(&lab("outcomes"));
    project.ok(&["report"]);
    project.ok(&["plan"]);
    let theirs = [
        "logs/iteration-1/notes.txt",
        "notes.txt",
        "reports/team.html",
    ];
    theirs
        .iter()
        .for_each(|name| project.write(&format!("othello-out/{name}"), "mine"));
    project.run(&["collect", "--fresh", "nowhere"]).exits(3);
    assert!(project.workspace().contains_key("results/coverage.json"));
    assert_eq!(
        project
            .ok(&["plan", "--fresh", "--url", URL, "--json"])
            .json()["iteration"],
        1
    );
    let left: Vec<_> = project
        .workspace()
        .into_keys()
        .filter(|name| !theirs.contains(&name.as_str()))
        .collect();
    assert_eq!(
        left,
        [
            ".gitignore",
            "logs/.lock",
            "logs/iteration-1/plan.json",
            "test-instructions/instruction_iteration-1.json",
            "test-instructions/instruction_iteration-1.md"
        ]
    );
    assert_eq!(project.workspace().len(), left.len() + theirs.len());
}

#[test]
fn every_json_file_has_a_format_version_and_a_newer_one_is_refused() {
    let project = Project::new();
    project.measure(&lab("outcomes"));
    project.ok(&["plan"]);
    for (name, content) in project
        .workspace()
        .iter()
        .filter(|(name, _)| name.ends_with(".json"))
    {
        assert_eq!(
            serde_json::from_slice::<Value>(content).unwrap()["format_version"],
            1,
            "{name}"
        );
    }
    let path = "othello-out/results/coverage_iteration-1.json";
    project.write(
        path,
        project
            .read(path)
            .replace("\"format_version\": 1", "\"format_version\": 2"),
    );
    project
        .run(&["report"])
        .exits(3)
        .says("coverage_iteration-1.json: it has format_version 2");
}
