//! `report --fail-under` and `--fail-on`, and the baseline that they compare with.

use serde_json::Value;

use crate::support::{Project, SHOP, fixture, items, lab, the};

fn measured(input: &str) -> Project {
    let project = Project::new();
    project.measure(input);
    project
}

fn coverage_of(input: &str) -> Value {
    Project::new().measure(input)
}

fn compared(input: &str, baseline: &Value) -> Project {
    let project = Project::new();
    project.write("main.json", baseline.to_string());
    project.ok(&["collect", input]);
    project.ok(&["analyze", "--baseline", "main.json"]);
    project
}

/// What tripped one gate, which must exit as given.
#[track_caller]
fn details(project: &Project, gate: &str, code: i32) -> Vec<String> {
    let report = project.run(&["report", "--json", "--fail-on", gate]);
    let report = report.exits(code).json();
    let gate = the(&report["gates"], "name", gate);
    assert_eq!(gate["passed"], code == 0);
    serde_json::from_value(gate["details"].clone()).unwrap()
}

/// A later run of the plain suite, after someone has deleted greeting.spec.ts.
fn without_the_greeting() -> Project {
    let run = Project::new();
    run.copy(&lab("unsharded"), "run");
    let mut report = run.json("run/report.json");
    let suites = report["suites"].as_array_mut().unwrap();
    suites.retain(|suite| suite["file"] != "greeting.spec.ts");
    report["stats"]["startTime"] = "2100-01-01T00:00:00.000Z".into();
    run.write("run/report.json", report.to_string());
    std::fs::remove_dir_all(run.path("run/greeting-greets")).unwrap();
    run
}

#[test]
fn fail_under_holds_the_shown_figure_against_the_least_allowed() {
    // 27 squares of 70.
    let project = measured(&fixture(SHOP));
    for (least, code) in [("0", 0), ("38.6", 0), ("38%", 0), ("38.7", 1), ("100", 1)] {
        project.run(&["report", "--fail-under", least]).exits(code);
    }
    for least in ["101", "NaN", "most", ""] {
        let output = project.run(&["report", "--fail-under", least]);
        output.exits(2).says("from 0 to 100");
    }
}

#[test]
fn a_failed_gate_leaves_every_file_and_is_a_junit_case() {
    let project = measured(&lab("unsharded"));
    let gates = ["report", "--fail-under", "99", "--fail-on", "Failed,failed"];
    let output = project.run(&gates).exits(1);
    output
        .says("Gate fail-under: FAILED")
        .says("Gate failed: passed");
    let files = project.workspace();
    for name in ["reports/index.html", "results/gaps.csv"] {
        assert!(files.contains_key(name), "{name}");
    }
    let junit = project.read("othello-out/reports/junit.xml");
    assert!(junit.contains(r#"tests="5""#), "three tests, two gates");
    assert_eq!(junit.matches("<failure ").count(), 1, "{junit}");
    assert!(junit.contains("at least 99% is required</failure>"));
}

#[test]
fn failed_and_flaky_name_their_tests() {
    let project = measured(&lab("outcomes"));
    let failed = details(&project, "failed", 1).join("\n");
    for title in ["fails on the wrong text", "passes by surprise", "times out"] {
        assert!(failed.contains(title), "{title}");
    }
    assert!(!failed.contains("fails as expected") && !failed.contains("is flaky"));
    let flaky = details(&project, "flaky", 1);
    assert!(matches!(&flaky[..], [test] if test.ends_with("is flaky")));
}

#[test]
fn incomplete_evidence_passes_no_gate() {
    let baseline = coverage_of(&lab("shard-1"));
    let every = "failed,flaky,weakened,regression,new-gaps";
    let gates = ["report", "--json", "--fail-under", "0", "--fail-on", every];
    for name in ["shard-1", "untraced", "failed-dependency", "no-tests"] {
        let project = Project::new();
        project.write("main.json", baseline.to_string());
        project.run(&["collect", &lab(name)]);
        project.ok(&["analyze", "--baseline", "main.json"]);
        let report = project.run(&gates).exits(1).json();
        let verdicts: Vec<_> = items(&report["gates"])
            .iter()
            .map(|gate| gate["passed"].as_bool())
            .collect();
        assert_eq!(verdicts, [Some(false); 6], "{name}");
        project.ok(&["report"]);
    }
}

#[test]
fn a_comparing_gate_with_nothing_to_compare_with_is_a_usage_error() {
    let alone = measured(&lab("unsharded"));
    let empty_baseline = compared(&lab("unsharded"), &coverage_of(&lab("untraced")));
    for gate in ["weakened", "regression", "new-gaps"] {
        let args = ["report", "--fail-on", gate];
        let output = alone.run(&args).exits(2);
        output.says(gate).says("analyze --baseline FILE");
        let output = empty_baseline.run(&args).exits(2);
        output.says("the baseline has no coverage figure");
    }
}

#[test]
fn another_run_of_the_same_suite_passes_the_comparing_gates() {
    let project = Project::new();
    project.write("main.json", coverage_of(&lab("unsharded")).to_string());
    project.ok(&["collect", &lab("shard-1"), &lab("shard-2"), &lab("shard-3")]);
    project.ok(&["analyze", "--baseline", "main.json"]);
    project.ok(&["report", "--fail-on", "weakened,regression,new-gaps"]);
    let summary = project.read("othello-out/reports/summary.md");
    assert!(summary.contains("0 gained, 0 lost, 0 new gaps, 0 vanished gaps"));
}

#[test]
fn deleting_a_test_is_a_regression_even_where_its_squares_vanish() {
    let run = without_the_greeting();
    let run = run.path("run").display().to_string();
    let project = compared(&run, &coverage_of(&lab("unsharded")));
    // The home page still links to the greeting, whose controls no test sees now.
    let mut lost = details(&project, "regression", 1);
    lost.sort();
    assert_eq!(
        lost,
        [
            "button \"Greet\" (/greeting) (vanished)",
            "page /greeting",
            "textbox \"Who\" (/greeting) (vanished)"
        ]
    );
    let summary = project.read("othello-out/reports/summary.md");
    assert!(summary.contains("| regression | `page /greeting` |"));
    assert!(summary.contains("| no longer tested | `page /greeting` |"));

    let restored = compared(&lab("unsharded"), &coverage_of(&run));
    assert!(details(&restored, "regression", 0).is_empty());
    let summary = restored.read("othello-out/reports/summary.md");
    assert!(summary.contains("3 gained, 0 lost"), "{summary}");
}

#[test]
fn weakened_compares_with_the_baseline_or_else_with_the_first_run() {
    let run = without_the_greeting();
    let run = run.path("run").display().to_string();
    let with_baseline = compared(&run, &coverage_of(&lab("unsharded")));
    let in_a_loop = measured(&lab("unsharded"));
    in_a_loop.measure(&run);
    for project in [with_baseline, in_a_loop] {
        let weakenings = details(&project, "weakened", 1);
        assert!(
            weakenings.iter().all(|finding| finding.contains("greets")),
            "{weakenings:?}"
        );
        let project = project.env("GITHUB_ACTIONS", "true");
        project
            .ok(&["report"])
            .says("::warning title=Othello::the test has been removed");
    }
}

#[test]
fn only_a_new_form_that_writes_or_a_high_risk_trips_new_gaps() {
    let shop = coverage_of(&fixture(SHOP));
    let before = |name: &str| {
        let mut baseline = shop.clone();
        let controls = baseline["controls"].as_array_mut().unwrap();
        controls.retain(|control| control["name"] != name);
        compared(&fixture(SHOP), &baseline)
    };
    assert_eq!(
        details(&before("Place order"), "new-gaps", 1),
        ["button \"Place order\" on /checkout"]
    );
    // Its form is in the footer, which gives it the lowest risk.
    assert_eq!(
        details(&before("Subscribe"), "new-gaps", 1),
        ["button \"Subscribe\" (shared)"]
    );
    assert!(details(&before("Sort by"), "new-gaps", 0).is_empty());
    assert!(details(&before("Dark mode"), "new-gaps", 0).is_empty());
}

#[test]
fn a_baseline_from_incomplete_evidence_is_pointed_out() {
    let project = compared(&lab("unsharded"), &coverage_of(&lab("shard-1")));
    let output = project.ok(&["report", "--fail-on", "regression"]);
    output.says("the baseline's evidence was incomplete");
}

#[test]
fn a_baseline_that_is_no_coverage_file_is_refused_by_name() {
    let project = measured(&lab("unsharded"));
    project.write("error.html", "<h1>404</h1>");
    project.write("empty.json", "");
    let execution = "othello-out/results/execution_iteration-1.json";
    for name in ["error.html", "empty.json", "absent.json", execution] {
        let output = project.run(&["analyze", "--baseline", name]).exits(3);
        output.says("the baseline").says(name);
    }
}
