//! What `collect` finds by itself.

use serde_json::json;

use crate::support::{Project, lab};

/// Whether plain `collect` finds the whole run of three tests, with its report.
#[track_caller]
fn assert_is_found(project: &Project) {
    project.ok(&["collect"]).says("1 report and 3 traces");
    assert_eq!(project.analyze()["evidence"]["complete"], true);
}

fn move_report(project: &Project, from: &str, to: &str) {
    project.write(to, project.read(from));
    std::fs::remove_file(project.path(from)).unwrap();
}

#[test]
fn the_places_that_playwrights_config_names_are_read() {
    let project = Project::new();
    project.copy(&lab("unsharded"), "out/e2e");
    move_report(&project, "out/e2e/report.json", "meta/run.json");
    project.copy(&lab("remote"), "out/old");
    project.write(
        "playwright.config.ts",
        "export default defineConfig({
          // outputDir: 'out/old',
          outputDir: './out/e2e',
          reporter: [['json', { outputFile: \"meta/run.json\" }]],
        });",
    );
    assert_is_found(&project);
}

#[test]
fn the_only_output_folder_is_found_and_several_are_named() {
    let project = Project::new();
    project.copy(&lab("unsharded"), "private/playwright/results");
    project.copy(&lab("remote"), "node_modules/some-package/results");
    assert_is_found(&project);

    let project = Project::new();
    project.copy(&lab("unsharded"), ".out");
    move_report(&project, ".out/report.json", "reports/results.json");
    assert_is_found(&project);

    project.copy(&lab("remote"), "old");
    project.run(&["collect"]).exits(3).says(".out, old");
}

#[test]
fn the_agents_result_file_is_read_beside_a_given_path() {
    let project = Project::new();
    project.ok(&["plan", "--url", "http://127.0.0.1:4320"]);
    let result = json!({ "test_details": [{ "name": "greets", "status": "passed" }], "planner_suggestions": ["try a coupon"] });
    project.write(
        "othello-out/logs/result_iteration-1.json",
        result.to_string(),
    );
    project
        .ok(&["collect", &lab("unsharded")])
        .says("2 reports");
    project.analyze();
    let record = project.read("othello-out/results/execution_iteration-1.json");
    assert!(record.contains("try a coupon"), "{record}");
}

#[test]
fn a_report_of_the_run_before_does_not_stand_in_for_a_killed_run() {
    let project = Project::new();
    project.copy(&lab("unsharded"), "test-results");
    move_report(&project, "test-results/report.json", "report.json");
    assert_is_found(&project);

    let report = std::fs::File::options()
        .write(true)
        .open(project.path("report.json"));
    report.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    std::fs::remove_dir_all(project.path("test-results")).unwrap();
    project.write("test-results/.playwright-artifacts-0/traces/a.network", "");
    project.run(&["collect"]).exits(3).says("killed");
    project.analyze();
    project.run(&["report", "--fail-on", "failed"]).exits(1);
}
