//! Evidence that is stale, lost or overlooked.

use serde_json::json;

use super::gate;
use crate::support::{Project, edited_trace, files_under, lab};

#[test]
fn a_blob_report_beside_test_results_tells_of_missing_shards() {
    let project = Project::new();
    for (name, content) in files_under(lab("blob-json").as_ref()) {
        if name != "report.json" {
            project.write(&format!("test-results/{name}"), content);
        }
    }
    let sharded = edited_trace(&lab("blob/report.zip"), |_, text| {
        text.replacen(
            r#""config":{"#,
            r#""config":{"shard":{"current":1,"total":3},"#,
            1,
        )
        .replace(r#""shard":null,"#, "")
    });
    project.write("blob-report/report-1.zip", sharded);
    project.ok(&["collect"]);
    project.analyze();
    gate(&project).exits(1).says("shard 2/3 is missing");
}

#[test]
fn the_run_before_does_not_stand_in_for_one_that_cannot_be_read() {
    let report = std::fs::read(lab("remote/report.json")).unwrap();
    for damaged in [
        &report[..report.len() / 2],
        &report[..7],
        &[0; 4096],
        b"null",
    ] {
        for has_traces in [true, false] {
            let project = Project::new();
            project.measure(&lab("unsharded"));
            gate(&project).exits(0);
            if has_traces {
                project.copy(&lab("remote"), "test-results");
            }
            project.write("test-results/report.json", damaged);
            project.run(&["collect"]).exits(3).says("report.json");
            assert_ne!(gate(&project).code, 0, "before analyze");
            assert_eq!(project.analyze()["evidence"]["complete"], false);
            gate(&project).exits(1).says("report.json");
        }
    }
}

#[test]
fn a_file_lost_from_the_workspace_is_named_until_it_is_collected_again() {
    let project = Project::new();
    project.measure(&lab("unsharded"));
    let is_evidence = |name: &String| name.contains("/run-") || name.contains("/trace-");
    let evidence: Vec<_> = project
        .workspace()
        .into_keys()
        .filter(is_evidence)
        .collect();
    assert_eq!(evidence.len(), 4);
    for name in evidence {
        std::fs::remove_file(project.path(&format!("othello-out/{name}"))).unwrap();
        assert_ne!(gate(&project).code, 0, "{name}");
        project.analyze();
        gate(&project)
            .exits(1)
            .says(name.trim_start_matches("logs/"));
        let joined = Project::new();
        joined
            .run(&["collect", project.path("othello-out").to_str().unwrap()])
            .exits(3)
            .says("lost from the workspace");
        project.measure(&lab("unsharded"));
        gate(&project).exits(0);
    }
}

#[test]
fn the_iteration_before_does_not_stand_in_for_a_lost_one() {
    let project = Project::new();
    project.measure(&lab("packages/admin"));
    project.measure(&lab("packages/web"));
    std::fs::remove_dir_all(project.path("othello-out/logs/iteration-2")).unwrap();
    project.analyze();
    gate(&project).exits(1).says("lost from the workspace");
}

#[test]
fn a_last_failed_run_needs_the_run_that_it_followed() {
    let project = Project::new();
    project.measure(&lab("last-failed/second"));
    gate(&project)
        .exits(1)
        .says("only a `--last-failed` run was collected");

    let project = Project::new();
    project.measure(&lab("last-failed/first"));
    let tests = &project.measure(&lab("last-failed/second"))["tests"];
    assert_eq!([&tests["passed"], &tests["flaky"]], [1, 1]);
    gate(&project).exits(0);
}

#[test]
fn failures_that_an_agent_counts_but_does_not_name_fail_the_gate() {
    let project = Project::new();
    let result =
        json!({ "tests_failed": 2, "test_details": [{ "name": "signs in", "status": "passed" }] });
    project.write("result.json", result.to_string());
    project.measure("result.json");
    gate(&project).exits(1).says("says that 2 tests failed");
}
#[test]
fn an_older_blob_report_tells_of_missing_shards_in_its_first_line() {
    let project = Project::new();
    let sharded = edited_trace(&lab("blob-1.48/report.zip"), |_, text| {
        let start = r#""method":"onBlobReportMetadata","params":{"#;
        text.replace(
            start,
            &format!(r#"{start}"shard":{{"current":1,"total":2}},"#),
        )
    });
    project.write("report-1.zip", sharded);
    project.measure("report-1.zip");
    gate(&project).exits(1).says("shard 2/2 is missing");
}
