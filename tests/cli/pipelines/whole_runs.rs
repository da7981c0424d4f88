//! Through the stages, a gate passes only on a run that is known to be whole.

use serde_json::json;

use super::gate;
use super::jobs::{Checkout, Jobs, Launch};
use crate::support::{Project, SHOP, edited_trace, files_under, fixture, lab};

/// A copy of a recorded run, without one of its files.
fn without(project: &Project, recording: &str, file: &str) {
    project.copy(&lab(recording), "run");
    std::fs::remove_file(project.path("run").join(file)).unwrap();
}

#[test]
fn traces_alone_pass_no_gate_until_their_report_is_added() {
    for (recording, report, advice) in [
        ("unsharded", "report.json", "['json', { outputFile:"),
        ("pytest", "junit.xml", "--junitxml"),
    ] {
        let project = Project::new();
        without(&project, recording, report);
        assert_eq!(project.measure("run")["evidence"]["complete"], false);
        let least = ["report", "--fail-under", "1"];
        project.run(&least).exits(1).says(advice);

        project.measure(&lab(recording));
        project.ok(&least);
    }
}

#[test]
fn a_run_without_a_report_does_not_pass_on_the_strength_of_an_earlier_one() {
    for flags in [&[][..], &["--partial"]] {
        let project = Project::new();
        project.measure(&lab("unsharded"));
        without(&project, "remote", "report.json");
        project.ok(&[&["collect", "run"], flags].concat());
        project.analyze();
        gate(&project).exits(1).says("without a report");
    }
}

#[test]
fn partial_runs_pass_only_after_a_whole_one() {
    for (before, complaint) in [
        (None, Some("only some of the tests have run")),
        (
            Some("aborted-setup"),
            Some("only some of the tests have run"),
        ),
        (Some("shard-1"), Some("shard 2/3 is missing")),
        (Some("unsharded"), None),
    ] {
        let project = Project::new();
        if let Some(recording) = before {
            project.run(&["collect", &lab(recording)]);
            project.analyze();
        }
        project.ok(&["collect", "--partial", &lab("remote")]);
        project.analyze();
        match complaint {
            Some(text) => gate(&project).exits(1).says(text),
            None => gate(&project).exits(0),
        };
    }
}

#[test]
fn a_report_of_a_filtered_run_passes_only_if_it_is_declared_whole() {
    let filtered = fixture("booking/recorded/screencast");
    let project = Project::new();
    project.measure(&filtered);
    gate(&project)
        .exits(1)
        .says("chose only some tests")
        .says("left out these projects");

    let project = Project::new();
    project.ok(&["collect", "--whole", &filtered]);
    project.analyze();
    gate(&project).exits(0);
}

#[test]
fn a_run_that_test_only_has_narrowed_is_not_whole() {
    for (source, code) in [
        ("test.only('cart', () => {});", 1),
        ("  test.describe.serial.only('all', () => {});", 1),
        (
            "// test.only('cart', () => {});\ntest('read.only(x)', () => {});",
            0,
        ),
        ("/*\ntest.only('cart', () => {});\n*/", 0),
    ] {
        let project = Project::new();
        project.write("suites/smoke/smoke.spec.ts", source);
        let folder = Checkout(Jobs::new(&project)).record(&Launch {
            config: "main",
            ran: &[("cart", true)],
            ..Launch::default()
        });
        project.measure(&folder);
        gate(&project).exits(code);
    }
}

#[test]
fn the_jobs_of_a_matrix_of_projects_are_whole_together() {
    let project = Project::new();
    for (job, recording) in [("desktop", "unsharded"), ("phone", "remote")] {
        project.copy(&lab(recording), job);
        let path = format!("{job}/report.json");
        let named = project.read(&path).replace(
            r#""projectName": """#,
            &format!(r#""projectName": "{job}""#),
        );
        let mut report: serde_json::Value = serde_json::from_str(&named).unwrap();
        let config = &mut report["config"];
        config["argv"] = json!(["node", "playwright", "test", "--project", job]);
        config["projects"] = json!([{ "name": "desktop" }, { "name": "phone" }]);
        config["filteredProjects"] = json!([{ "name": job }]);
        project.write(&path, report.to_string());
    }
    project.measure("desktop");
    gate(&project).exits(1).says("these projects: phone");
    project.ok(&["collect", "--fresh", "desktop", "phone"]);
    project.analyze();
    gate(&project).exits(0);
}

#[test]
fn shards_of_two_commits_are_no_whole_run() {
    for (second_commit, code) in [("1a2b3c", 0), ("4d5e6f", 1)] {
        let project = Project::new();
        let mut checkout = Checkout(Jobs::new(&project));
        for (shard, title, commit) in [(1, "cart", "1a2b3c"), (2, "help", second_commit)] {
            let folder = checkout.record(&Launch {
                config: "main",
                ran: &[(title, true)],
                shard: Some(shard),
                commit: Some(commit),
                ..Launch::default()
            });
            project.ok(&["collect", &folder]);
        }
        project.analyze();
        let verdict = gate(&project).exits(code);
        assert_eq!(verdict.stderr.contains("1a2b3c; 4d5e6f"), code == 1);
    }
}

#[test]
fn a_loop_on_some_of_the_tests_still_reaches_its_target() {
    let project = Project::with_config("coverage_threshold: { target_percentage: 30 }");
    project.ok(&["plan", "--url", "http://127.0.0.1:4310"]);
    project.ok(&["collect", "--partial", &fixture(SHOP)]);
    assert_eq!(project.analyze()["decision"]["reason"], "target_reached");
    gate(&project).exits(1);
}

#[test]
fn traces_that_are_too_old_bring_no_advice_to_turn_traces_on() {
    let project = Project::new();
    for (name, content) in files_under(lab("unsharded").as_ref()) {
        let path = format!("{}/{name}", lab("unsharded"));
        let too_old = |_: &str, text: String| text.replace(r#""version":10"#, r#""version":5"#);
        if name.ends_with(".zip") {
            project.write(&format!("run/{name}"), edited_trace(&path, too_old));
        } else {
            project.write(&format!("run/{name}"), content);
        }
    }
    let collected = project.run(&["collect", "run"]).exits(3);
    let log = collected.says("Playwright 1.40 or later").stderr + &project.ok(&["analyze"]).stderr;
    assert!(
        !log.contains("trace: {") && !log.contains("not found"),
        "{log}"
    );
}
