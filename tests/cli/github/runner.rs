//! Outputs, the step summary and annotations.

use std::path::Path;

use super::{commands, on_runner, take_outputs};
use crate::support::{Project, SHOP, fixture, lab};

#[test]
fn each_stage_sets_the_outputs_that_it_knows() {
    let project = on_runner(Project::new());
    let pick = |names: &[&str]| {
        let outputs = take_outputs(&project);
        let value = |name: &&str| outputs.get(*name).cloned().unwrap_or("-".into());
        names.iter().map(value).collect::<Vec<_>>()
    };
    let state = ["continue", "reason", "iteration", "coverage", "gaps"];
    project.ok(&["plan", "--url", "http://127.0.0.1:4310"]);
    assert_eq!(pick(&state), ["true", "continue", "1", "-", "-"]);
    project.measure(&fixture(SHOP));
    assert_eq!(pick(&state), ["true", "continue", "1", "38.6", "43"]);
    project.ok(&["report"]);
    assert_eq!(pick(&state), ["true", "continue", "1", "38.6", "43"]);

    project.ok(&["analyze", "--max-iterations", "1"]);
    assert_eq!(pick(&state[..3]), ["false", "max_iterations", "1"]);
    project.run(&["plan", "--exit-code"]).exits(10);
    assert_eq!(pick(&["continue", "instructions"]), ["false", "-"]);

    project.ok(&["analyze"]);
    project.ok(&["plan"]);
    let [iteration, path] = pick(&["iteration", "instructions"]).try_into().unwrap();
    assert_eq!(iteration, "2");
    assert!(path.ends_with("instruction_iteration-2.md"));
    assert!(Path::new(&path).is_absolute() && Path::new(&path).exists());
}

#[test]
fn a_failed_gate_still_sets_outputs_and_adds_to_the_summary() {
    let project = on_runner(Project::new());
    project.measure(&lab("unsharded"));
    take_outputs(&project);
    project.write("step-summary", "Earlier text");
    let gate = ["report", "--fail-under", "99", "--output", "out", "--json"];
    let output = project.run(&gate).exits(1);
    assert_eq!(output.json()["gates"][0]["passed"], false);
    let annotations = commands(&output);
    assert_eq!(annotations.len(), 1);
    assert!(annotations[0].starts_with("::error title=Othello%3A a gate failed::fail-under: "));
    let outputs = take_outputs(&project);
    for name in ["html", "junit", "summary", "results-csv", "gaps-csv"] {
        let path = Path::new(&outputs[name]);
        assert!(path.exists() && path.parent().unwrap().ends_with("out"));
    }
    assert_eq!(
        project.read("step-summary"),
        format!("Earlier text\n\n{}", project.read("out/summary.md"))
    );
}

#[test]
fn with_no_figure_the_coverage_output_is_empty() {
    let project = on_runner(Project::new());
    project.measure(&lab("untraced"));
    let outputs = take_outputs(&project);
    assert_eq!(outputs["coverage"], "");
    assert_eq!(outputs["evidence-complete"], "false");
}

#[test]
fn annotations_point_at_the_failing_tests_and_keep_to_the_limit() {
    let spec = std::fs::read_to_string(fixture("lab/suites/outcomes/outcomes.spec.ts")).unwrap();
    let place = |title: &str| {
        let index = spec.lines().position(|line| line.contains(title)).unwrap();
        let file = "web/e2e/suites/outcomes/outcomes.spec.ts";
        format!("{title},file={file},line={}::", index + 1)
    };
    let project = on_runner(Project::new());
    project.write("web/e2e/playwright.config.ts", "");
    project.write(
        "web/othello.yml",
        "playwright_agent: {vscode_workspace: e2e}",
    );
    let in_web = |args: &[&str]| {
        let mut command = project.command(args);
        let output = command.current_dir(project.path("web")).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    in_web(&["collect", &lab("outcomes")]);
    in_web(&["analyze"]);
    let log = in_web(&["report", "--fail-on", "failed"]);
    let level = |level| -> Vec<_> { log.lines().filter(|line| line.starts_with(level)).collect() };
    let (errors, warnings) = (level("::error "), level("::warning "));

    assert_eq!(errors.len(), 8, "{log}");
    assert!(errors[0].contains("a gate failed"));
    assert!(errors[1].contains("2 tests did not run"));
    let wrong_text = place("fails on the wrong text");
    assert!(
        errors
            .iter()
            .any(|line| line.contains(&wrong_text) && line.contains("toHaveText")),
        "{log}"
    );
    // Eight tests fail, and five have room.
    assert!(errors[7].ends_with("And 3 more in the HTML report."));
    assert!(matches!(warnings[..], [flaky] if flaky.contains(&place("is flaky"))));
}

#[test]
fn the_summary_gives_up_detail_to_stay_within_the_steps_limit() {
    let project = on_runner(Project::new());
    project.measure(&lab("unsharded"));
    let with_room = |room: usize| {
        project.write("step-summary", "x".repeat((1 << 20) - room));
        let output = project.ok(&["report"]);
        let summary = project.read("step-summary");
        assert!(summary.len() <= 1 << 20);
        (summary.trim_start_matches('x').to_owned(), output)
    };
    assert!(with_room(5000).0.contains("| Risk | Feature |"));
    let (bare, _) = with_room(550);
    assert!(bare.contains("## Othello: ") && !bare.contains("| Risk | Feature |"));
    let (nothing, output) = with_room(50);
    assert_eq!(nothing, "");
    output.says("::warning title=Othello::the step summary is full");
}

#[test]
fn an_error_is_an_annotation_and_sets_no_output() {
    let project = on_runner(Project::new());
    let output = project.run(&["report"]).exits(3);
    output.says("::error title=Othello::othello-out has no analysis");
    assert!(take_outputs(&project).is_empty());
}

#[test]
fn off_the_runner_nothing_of_this_is_written() {
    let project = on_runner(Project::new()).env("GITHUB_ACTIONS", "");
    project.measure(&lab("unsharded"));
    let output = project.run(&["report", "--fail-under", "99"]).exits(1);
    assert!(commands(&output).is_empty());
    assert_eq!(project.read("outputs") + &project.read("step-summary"), "");
}
