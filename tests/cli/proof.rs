//! What Othello plans, and what it makes of verdicts. tests/browser/proof runs the faults.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, files_under, fixture, items, lab, texts, the};

const PLAN: &str = "othello-out/faults/plan.json";
const RESULTS: &str = "othello-out/faults/results-1-of-1.jsonl";
const SIZE_GUIDE: &str = r#"button "Size guide" on /products/:id, it does nothing"#;

fn planned(config: &str) -> Project {
    let project = Project::with_config(config);
    project.measure(&fixture(SHOP));
    project.ok(&["plan", "--faults"]);
    project
}

/// A results file in which each target has the outcome that its label gets.
fn results(project: &Project, outcome: impl Fn(&str) -> Option<&'static str>) -> String {
    let mut lines = String::new();
    for target in items(&project.json(PLAN)["targets"]) {
        let outcome = outcome(target["label"].as_str().unwrap());
        for key in items(&target["faults"])
            .iter()
            .filter(|_| outcome.is_some())
        {
            let verdict = json!({ "key": key, "outcome": outcome, "at": 1 });
            lines += &format!("{{\"othello_faults\":1,\"verdict\":{verdict}}}\n");
        }
    }
    lines
}

fn all_but_the_size_guide(label: &str) -> Option<&'static str> {
    Some(if label == SIZE_GUIDE {
        "unnoticed"
    } else {
        "noticed"
    })
}

fn judged(project: &Project, outcome: impl Fn(&str) -> Option<&'static str>) -> Value {
    project.write(RESULTS, results(project, outcome));
    project.ok(&["collect"]).says("verdict");
    project.analyze()
}

#[test]
fn planning_faults_opens_no_iteration_and_writes_no_secret() {
    let project = planned("");
    assert!(!project.path("othello-out/logs/iteration-2").exists());
    assert_eq!(project.analyze()["iteration"], 1);
    let plan = project.json(PLAN);
    let labels = texts(&plan["targets"], "label");
    for label in [
        SIZE_GUIDE,
        r#"button "Add to cart" on /products/:id, its change is not saved"#,
        "page /orders, its request gets a 500",
    ] {
        assert!(labels.contains(&label), "{label} is not in {labels:#?}");
    }
    // Its form stores nothing, so no test could notice that it was lost.
    assert!(!labels.contains(&r#"button "Check out" on /cart, its change is not saved"#));
    // The tests operate these after their last check.
    assert!(
        !labels
            .iter()
            .any(|label| label.contains("Keep my account") || label.contains("Units"))
    );
    assert!(!project.read(PLAN).contains("tangerine-kayak-42"));
    Project::new()
        .run(&["plan", "--faults"])
        .exits(3)
        .says("othello collect");
}

#[test]
fn every_trace_format_gives_the_same_faults() {
    let labels = |run: &str| {
        let project = Project::new();
        project.measure(&lab(run));
        project.ok(&["plan", "--faults"]);
        let mut labels: Vec<_> = texts(&project.json(PLAN)["targets"], "label")
            .into_iter()
            .map(str::to_owned)
            .collect();
        labels.sort();
        labels
    };
    let mut newest = labels("credit-1.66");
    assert_eq!(labels("credit-1.48"), newest);
    // 1.40 does not record `setInputFiles`, so there is no line to find it by.
    newest.retain(|label| !label.contains("Upload target"));
    assert!(newest.len() > 40);
    assert_eq!(labels("credit-1.40"), newest);
}

#[test]
fn a_budget_keeps_the_riskiest_faults() {
    let project = planned("risk: [{name: Size guide, impact: 5, probability: 5, reason: r}]");
    let all = project.ok(&["plan", "--faults", "--json"]).json();
    let some = project
        .ok(&["plan", "--faults", "--budget", "0.2", "--json"])
        .json();
    let number = |value: &Value| value.as_u64().unwrap();
    assert!(number(&some["estimated_seconds"]) <= 12 && number(&some["over_budget"]) > 0);
    assert_eq!(
        number(&some["faults"]) + number(&some["over_budget"]),
        number(&all["faults"])
    );
    assert_eq!(project.json(PLAN)["targets"][0]["label"], SIZE_GUIDE);
    for budget in ["0", "soon", "1e99"] {
        project
            .run(&["plan", "--faults", "--budget", budget])
            .exits(2)
            .says("minutes");
    }
}

#[test]
fn verdicts_change_no_state_and_show_in_every_output() {
    let project = planned("");
    let before = project.analyze();
    project
        .run(&["report", "--fail-on", "unnoticed"])
        .exits(2)
        .says("no verdict");
    let after = judged(&project, all_but_the_size_guide);
    assert_eq!(
        texts(&after["controls"], "state"),
        texts(&before["controls"], "state")
    );
    for field in ["/iteration", "/tests", "/coverage_summary/percentage"] {
        assert_eq!(after.pointer(field), before.pointer(field));
    }
    assert_eq!(
        the(&after["controls"], "name", "Size guide")["proof"],
        "unnoticed"
    );
    assert_eq!(
        the(&after["controls"], "name", "Add to cart")["proof"],
        "proven"
    );
    assert_eq!(
        the(&after["controls"], "name", "Place order")["proof"],
        "untried"
    );

    let code = "page.waitForEvent('popup')";
    project.ok(&["analyze"]).says("1 unnoticed").says(code);
    project.ok(&["report"]);
    assert!(
        !project
            .read("othello-out/reports/junit.xml")
            .contains("<failure")
    );
    project
        .run(&["report", "--fail-on", "unnoticed", "--lang", "ja"])
        .exits(1)
        .says("見逃された故障");
    assert_eq!(
        project
            .read("othello-out/reports/junit.xml")
            .matches("<failure")
            .count(),
        2
    );
    for file in [
        "reports/index.html",
        "reports/summary.md",
        "reports/junit.xml",
        "results/proof.csv",
    ] {
        let content = project.read(&format!("othello-out/{file}"));
        assert!(
            content.contains("Size guide") && content.contains("見逃"),
            "{file}"
        );
    }
    project.ok(&["plan"]);
    assert!(
        project
            .read("othello-out/test-instructions/instruction_iteration-2.md")
            .contains(code)
    );
}

#[test]
fn a_square_is_proven_only_when_all_its_faults_are_noticed() {
    for other in [
        None,
        Some("not_applied"),
        Some("flaky"),
        Some("fails_without_fault"),
    ] {
        let outcome = |label: &str| {
            if label.contains("not saved") {
                other
            } else {
                Some("noticed")
            }
        };
        let coverage = judged(&planned(""), outcome);
        assert_eq!(
            the(&coverage["controls"], "name", "Add to cart")["proof"],
            "untried"
        );
        // The same test proves it, and a flaky test proves nothing.
        let size = if other == Some("flaky") {
            "untried"
        } else {
            "proven"
        };
        assert_eq!(
            the(&coverage["controls"], "name", "Size")["proof"],
            size,
            "{other:?}"
        );
    }
}

#[test]
fn with_strict_credit_only_proven_squares_count() {
    let project = planned("coverage: {credit: proven}");
    assert_eq!(project.analyze()["coverage_summary"]["percentage"], 0.0);
    let coverage = judged(&project, all_but_the_size_guide);
    assert_eq!(coverage["coverage_summary"]["tested_elements"], 12);
    assert!(the(&coverage["controls"], "name", "Size guide")["risk"].is_object());
    assert!(the(&coverage["controls"], "name", "Add to cart")["risk"].is_null());
}

#[test]
fn an_unnoticed_fault_holds_a_finished_loop_for_one_plan() {
    let project = planned("coverage_threshold: {target_percentage: 10}");
    assert_eq!(project.analyze()["decision"]["reason"], "target_reached");
    assert_eq!(
        judged(&project, all_but_the_size_guide)["decision"]["reason"],
        "continue"
    );
    let plan = project.ok(&["plan", "--json"]).json();
    assert_eq!(
        the(&plan["test_instructions"], "kind", "assertion")["file"],
        "tests/browse.spec.ts:18"
    );
    project
        .run(&["collect", &fixture(SHOP), "--label", "again"])
        .exits(0);
    assert_eq!(project.analyze()["decision"]["reason"], "target_reached");
}

#[test]
fn verdicts_come_from_a_baseline_a_shard_or_its_workspace() {
    let main = planned("");
    judged(&main, all_but_the_size_guide);
    let path = |relative| main.path(relative).display().to_string();
    let baseline = path("othello-out/results/coverage.json");
    for args in [
        &["analyze", "--baseline", &baseline][..],
        &["collect", &path(RESULTS)],
        &["collect", &path("othello-out")],
    ] {
        let project = planned("");
        project.ok(args);
        assert_eq!(
            project.analyze()["coverage_summary"]["proof"]["unnoticed"],
            1,
            "{args:?}"
        );
        project.run(&["plan", "--faults", "--exit-code"]).exits(10);
    }
}

#[test]
fn a_line_that_was_cut_off_is_skipped_and_a_damaged_one_is_named() {
    let project = planned("");
    let whole = results(&project, all_but_the_size_guide);
    project.write(
        "cut.jsonl",
        format!("\u{feff}{}", whole[..whole.len() - 9].replace('\n', "\r\n")),
    );
    project.ok(&["collect", "cut.jsonl"]).says("verdicts");
    project.write("bad.jsonl", whole.replacen("noticed", "seen", 1));
    project
        .run(&["collect", "bad.jsonl"])
        .exits(3)
        .says("its line 1 is damaged");
}

#[test]
fn fresh_removes_the_runner_and_its_verdicts() {
    let project = planned("");
    judged(&project, all_but_the_size_guide);
    project.write("othello-out/faults/notes.txt", "mine");
    project.ok(&["collect", "--fresh", &fixture(SHOP)]);
    assert_eq!(project.analyze()["faults"], json!([]));
    assert_eq!(
        Vec::from_iter(files_under(&project.path("othello-out/faults")).into_keys()),
        ["notes.txt"]
    );
}

#[test]
fn only_a_request_that_writes_can_be_lost_whatever_its_url_says() {
    let project = Project::with_config("");
    project.measure(&lab("requests"));
    project.ok(&["plan", "--faults"]);
    let plan = project.json(PLAN);
    let labels = texts(&plan["targets"], "label");
    let can_be_lost = |button: &str| {
        let mut own = labels
            .iter()
            .filter(|label| label.contains(&format!("\"{button}\"")));
        own.any(|label| label.ends_with("its change is not saved"))
    };
    for button in ["Save author", "Save user", "Jot", "Tidy", "Create account"] {
        assert!(can_be_lost(button), "{button} is not in {labels:#?}");
    }
    for button in ["Notes", "Second look", "Count me", "Sign in"] {
        assert!(!can_be_lost(button), "{button} is in {labels:#?}");
    }
}
