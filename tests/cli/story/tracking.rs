//! Criteria in the loop. The shop's recorded run is given tags in its report.

use serde_json::json;

use super::*;
use crate::support::{SHOP, edit_specs, texts, the};

const LOW_TARGET: &str = "coverage_threshold: {target_percentage: 10}";

/// Collects the shop's run as a new one, in which the tests with these titles have these tags.
pub fn run_with_tags(project: &Project, number: u32, tags: &[(&str, &str)]) -> Value {
    let folder = format!("run-{number}");
    project.copy(&fixture(SHOP), &folder);
    let path = format!("{folder}/report.json");
    let mut report = project.json(&path);
    edit_specs(&mut report, &|spec| {
        let own = tags
            .iter()
            .filter(|(title, _)| spec["title"] == *title)
            .map(|(_, tag)| tag);
        spec["tags"] = json!(own.collect::<Vec<_>>());
        true
    });
    report["stats"]["duration"] = json!(number);
    project.write(&path, report.to_string());
    project.measure(&folder)
}

fn criteria_in(instructions: &Value) -> Vec<&str> {
    items(&instructions["test_instructions"])
        .iter()
        .filter_map(|instruction| instruction["tag"].as_str())
        .collect()
}

#[test]
fn a_first_plan_needs_no_url_and_tags_each_scenario() {
    let project = shop();
    let instructions = project.ok(&["plan", "--story", "US001", "--json"]).json();
    assert_eq!(
        texts(&instructions["test_instructions"], "tag"),
        ["@US001-AC1", "@US001-AC2", "@US001-AC5"]
    );
    let prompt = project.read("othello-out/test-instructions/instruction_iteration-1.md");
    assert!(
        prompt.contains("#### 1.1. A valid coupon takes 10% off @US001-AC1\n"),
        "{prompt}"
    );
    assert!(prompt.contains("expect: `the total is \"$134.10\"`"));
    assert_eq!(project.ok(&["plan", "--json"]).json(), instructions);
}

#[test]
fn the_target_is_not_reached_while_a_must_test_scenario_is_missing() {
    let project = with_stories(Project::with_config(LOW_TARGET));
    plan(&project, &["US001"]);
    let first = [("a product goes into the cart", "US001-AC1")];
    let coverage = run_with_tags(&project, 1, &first);
    assert_eq!(
        texts(&coverage["criteria"], "state"),
        ["passing", "missing", "missing"]
    );
    let must: Vec<_> = items(&coverage["criteria"])
        .iter()
        .map(|criterion| &criterion["must"])
        .collect();
    assert_eq!(must, [true, true, false]);
    assert_eq!(coverage["decision"]["reason"], "continue");

    project.ok(&["report"]);
    for (report, shown) in [
        ("summary.md", "| `US001-AC2` | missing | 15 (must) |"),
        (
            "junit.xml",
            "name=\"@US001-AC2 The discount follows the quantity\" classname=\"othello.criteria\"",
        ),
        ("index.html", "<code>@US001-AC2</code>"),
    ] {
        assert!(
            project
                .read(&format!("othello-out/reports/{report}"))
                .contains(shown),
            "{report}"
        );
    }
    assert_eq!(
        criteria_in(&project.ok(&["plan", "--json"]).json()),
        ["@US001-AC2", "@US001-AC5"]
    );
    let coverage = run_with_tags(
        &project,
        2,
        &[
            first[0],
            ("checkout shows the total of the cart", "us001-ac2"),
        ],
    );
    assert_eq!(
        the(&coverage["criteria"], "id", "US001-AC5")["state"],
        "missing"
    );
    assert_eq!(coverage["decision"]["reason"], "target_reached");
}

#[test]
fn a_newly_passing_criterion_is_progress_once() {
    let project = shop();
    project.measure(&fixture(SHOP));
    let tags = [("a product goes into the cart", "US001-AC1")];
    for (number, reason) in [(2, "continue"), (3, "agent_idle")] {
        plan(&project, &["US001"]);
        assert_eq!(
            run_with_tags(&project, number, &tags)["decision"]["reason"],
            reason
        );
    }
    project
        .run(&["plan", "--story", "US001", "--exit-code"])
        .exits(10);
    assert_eq!(project.json(ARTIFACT)["payload"]["status"], "completed");
}

#[test]
fn a_new_story_reopens_a_finished_loop_and_joins_the_earlier_one() {
    let project = with_stories(Project::with_config(LOW_TARGET));
    assert_eq!(
        project.measure(&fixture(SHOP))["decision"]["reason"],
        "target_reached"
    );
    assert_eq!(
        criteria_in(
            &project
                .ok(&["plan", "--story", "US005", "--exit-code", "--json"])
                .json()
        ),
        ["@US005-AC1", "@US005-AC3"]
    );
    assert_eq!(
        criteria_in(&project.ok(&["plan", "--story", "US001", "--json"]).json()).len(),
        5
    );
    let coverage = run_with_tags(&project, 2, &[("a wrong password is refused", "US005-AC3")]);
    let covered = the(&coverage["criteria"], "id", "US005-AC3");
    assert_eq!(covered["state"], "passing");
    assert!(
        covered["tests"][0]
            .as_str()
            .unwrap()
            .contains("a wrong password is refused")
    );
}

#[test]
fn after_the_last_iteration_only_the_task_and_the_artifact_are_written() {
    let project = with_stories(Project::with_config("max_iterations: 1"));
    project.ok(&["plan", "--url", "http://127.0.0.1:4310"]);
    assert_eq!(
        project.measure(&fixture(SHOP))["decision"]["reason"],
        "max_iterations"
    );
    assert_eq!(
        plan(&project, &["US001", "--apply"])["test_task_id"],
        "T002"
    );
    assert!(!project.path("othello-out/logs/iteration-2").exists());
}
