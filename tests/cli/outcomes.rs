//! Each way that a test or a run can end is counted for what it is.

use serde_json::{Value, json};

use crate::support::{Project, lab, the};

fn problems(coverage: &Value) -> String {
    assert_eq!(coverage["evidence"]["complete"], false);
    coverage["evidence"]["problems"].to_string()
}

#[test]
fn tests_are_counted_and_attempts_are_not() {
    let coverage = Project::new().measure(&lab("outcomes"));
    assert_eq!(
        coverage["tests"],
        json!({"total": 21, "passed": 8, "failed": 8, "flaky": 1, "skipped": 2, "not_run": 2})
    );
    for (title, status) in [
        ("passes", "passed"),
        ("with one retry › is flaky", "flaky"),
        ("fails as expected", "passed"),
        ("passes by surprise", "failed"),
        ("times out", "failed"),
        ("is skipped", "skipped"),
        ("in series › does not run", "not_run"),
        ("needs no browser", "passed"),
    ] {
        assert_eq!(
            the(&coverage["test_records"], "title", title)["status"],
            status,
            "{title}"
        );
    }
    assert_eq!(
        the(&coverage["test_records"], "title", "is marked fixme")["skip"],
        "fixme"
    );
    assert_eq!(
        the(&coverage["test_records"], "title", "passes")["tags"],
        json!(["@smoke"])
    );
    assert!(problems(&coverage).contains("2 tests did not run"));
}

#[test]
fn only_a_passing_attempt_earns_credit() {
    let coverage = Project::new().measure(&lab("outcomes"));
    for (name, state, why) in [
        ("Increase", "tested", "a test passed"),
        ("Decrease", "failing", "its test failed"),
        ("Double", "touched", "the retry pressed it, and 0 stayed 0"),
        (
            "Negate",
            "untested",
            "only the failed attempt of a flaky test pressed it",
        ),
        ("Square", "failing", "its test is expected to fail"),
        ("Reset", "failing", "its test passed by surprise"),
    ] {
        assert_eq!(
            the(&coverage["controls"], "name", name)["state"],
            state,
            "{name}: {why}"
        );
    }
}

#[test]
fn a_run_in_which_no_test_ran_exits_3_and_still_gets_a_report() {
    for (name, cause) in [
        ("aborted-setup", "could not be seeded"),
        ("no-tests", "No tests found"),
    ] {
        let project = Project::new();
        project
            .run(&["collect", &lab(name)])
            .exits(3)
            .says("report.json: no test ran")
            .says(cause);
        let coverage = project.analyze();
        assert!(problems(&coverage).contains(cause));
        assert_eq!(coverage["coverage_summary"]["percentage"], Value::Null);
        project.run(&["report", "--fail-under", "0"]).exits(1);
        assert!(
            project
                .read("othello-out/reports/junit.xml")
                .contains(cause)
        );
    }
}

#[test]
fn an_interrupted_test_did_not_run_though_it_left_a_trace() {
    let coverage = Project::new().measure(&lab("aborted-timeout"));
    assert_eq!(
        coverage["tests"],
        json!({"total": 3, "passed": 1, "failed": 0, "flaky": 0, "skipped": 0, "not_run": 2})
    );
    assert!(problems(&coverage).contains("the run was aborted: Timed out"));
}

#[test]
fn a_failed_setup_project_gives_no_figure_of_zero() {
    let coverage = Project::new().measure(&lab("failed-dependency"));
    assert!(problems(&coverage).contains("3 tests did not run"));
    assert_eq!(coverage["coverage_summary"]["percentage"], Value::Null);
}

#[test]
fn a_run_without_traces_says_how_to_turn_them_on() {
    let project = Project::new();
    project
        .ok(&["collect", &lab("untraced")])
        .says("trace: { mode: 'on'");
    let output = project
        .ok(&["analyze"])
        .says("no trace for 3 tests")
        .says("trace: { mode: 'on'")
        .says("not measured");
    assert!(output.stderr.contains("Evidence: INCOMPLETE") && !output.stderr.contains('%'));
    project.ok(&["report"]);
    assert!(!project.read("othello-out/reports/summary.md").contains('%'));
}

#[test]
fn a_project_that_the_config_says_has_no_browser_needs_no_trace() {
    let coverage =
        Project::with_config("coverage: {untraced_projects: ['']}").measure(&lab("untraced"));
    assert_eq!(
        (
            &coverage["evidence"]["complete"],
            &coverage["coverage_summary"]["percentage"]
        ),
        (&json!(true), &Value::Null)
    );
}

#[test]
fn the_traces_of_a_killed_run_do_not_pass_for_a_whole_one() {
    for (last_run, has_ended) in [
        (None, false),
        (Some("interrupted"), false),
        (Some("timedout"), false),
        (Some("failed"), true),
    ] {
        let project = Project::new();
        project.copy(&lab("aborted-timeout"), "test-results");
        std::fs::remove_file(project.path("test-results/report.json")).unwrap();
        if let Some(status) = last_run {
            project.write(
                "test-results/.last-run.json",
                json!({"status": status}).to_string(),
            );
        }
        let output = project
            .run(&["collect"])
            .exits(if has_ended { 0 } else { 3 });
        assert_eq!(
            output.stderr.contains("killed or stopped"),
            !has_ended,
            "{last_run:?}"
        );
        assert_eq!(
            project.analyze()["evidence"]["complete"],
            false,
            "{last_run:?}"
        );
    }
}
