//! A baseline whose squares have other ids, or were folded differently.

use serde_json::{Value, json};

use crate::support::{Project, edit_specs, fixture, lab, texts};

const GATES: [&str; 3] = ["report", "--fail-on", "regression,new-gaps,weakened"];

fn compared(project: &Project, input: &str) -> Value {
    project.ok(&["collect", input]);
    project
        .ok(&[
            "analyze",
            "--json",
            "--baseline",
            &fixture("workspaces/gaps-scheme-1.json"),
        ])
        .json()
}

#[test]
fn the_same_run_loses_nothing_and_has_no_new_gap() {
    let project = Project::new();
    let changes = &compared(&project, &lab("gaps"))["baseline"];
    for list in ["lost", "new_gaps", "vanished", "gained"] {
        assert_eq!(changes[list], json!([]), "{list}");
    }
    project.ok(&GATES);
}

#[test]
fn a_real_loss_still_fails_the_gate() {
    let project = Project::new();
    project.copy(&lab("gaps"), "run");
    let mut report = project.json("run/report.json");
    edit_specs(&mut report, &|spec| spec["title"] != "searches by an icon");
    project.write("run/report.json", report.to_string());
    std::fs::remove_dir_all(project.path("run/gaps-searches-by-an-icon")).unwrap();
    let coverage = compared(&project, "run");
    assert_eq!(texts(&coverage["baseline"]["vanished"], "name"), [""; 0]);
    project
        .run(&["report", "--fail-on", "regression"])
        .exits(1)
        .says("button \"search\" on /gaps/icons");
}

#[test]
fn a_baseline_of_a_later_scheme_is_refused() {
    let project = Project::new();
    let mut baseline = project.measure(&lab("gaps"));
    baseline["id_scheme"] = json!(99);
    project.write("baseline.json", baseline.to_string());
    project
        .run(&["analyze", "--baseline", "baseline.json"])
        .exits(3)
        .says("has id_scheme 99, and this Othello knows 2; upgrade Othello");
}
