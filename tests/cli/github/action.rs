//! The action's script that turns inputs into stages.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::comment::{empty_thread, on_pull_request};
use super::{SCRIPTS, commands, on_runner, run_script, take_outputs};
use crate::support::server::Server;
use crate::support::{Output, Project, lab};

fn variable(input: &str) -> String {
    format!("INPUT_{}", input.to_uppercase().replace('-', "_"))
}

fn run_with(project: &Project, binary: &Path, inputs: &[(&str, &str)]) -> Output {
    let names: Vec<_> = inputs.iter().map(|(name, _)| variable(name)).collect();
    let mut variables = vec![
        ("OTHELLO", binary.to_str().unwrap()),
        ("INPUT_STAGE", "collect analyze report"),
    ];
    variables.extend(
        names
            .iter()
            .zip(inputs)
            .map(|(name, (_, value))| (&**name, *value)),
    );
    run_script(project, &Path::new(SCRIPTS).join("stages.sh"), &variables)
}

fn run(project: &Project, inputs: &[(&str, &str)]) -> Output {
    run_with(
        project,
        Path::new(project.command(&[]).get_program()),
        inputs,
    )
}

fn after_a_test_run() -> Project {
    let project = on_runner(Project::new());
    project.copy(&lab("unsharded"), "test-results");
    project
}

fn manifest() -> serde_json::Value {
    serde_saphyr::from_str(include_str!("../../../action.yml")).unwrap()
}

fn keys(map: &serde_json::Value) -> BTreeSet<&str> {
    map.as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn the_stages_set_exactly_the_outputs_that_the_action_declares() {
    let project = after_a_test_run();
    let inputs = [
        ("stage", " Collect, analyze\nreport plan\n"),
        ("fail-on", "failed, flaky "),
        ("fail-under", "99"),
    ];
    run(&project, &inputs).exits(1).says("Gate flaky: passed");
    let mut outputs = take_outputs(&project);
    let faults = [("stage", "plan"), ("faults", "true"), ("budget", "5")];
    run(&project, &faults).exits(0).says("run.cjs");
    outputs.extend(take_outputs(&project).remove_entry("fault-runner"));
    let explore = [("stage", "plan"), ("explore", "true")];
    run(&project, &explore).exits(0).says("run.cjs");
    outputs.extend(take_outputs(&project).remove_entry("explorer"));
    assert_eq!(
        outputs.keys().map(String::as_str).collect::<BTreeSet<_>>(),
        keys(&manifest()["outputs"])
    );
    assert_eq!([&outputs["exit-code"], &outputs["iteration"]], ["1", "2"]);
}

#[test]
fn every_input_reaches_a_flag_that_its_stage_has() {
    let project = on_runner(Project::new());
    project.write("echo.sh", "#!/bin/sh\necho \"$@\"");
    let echo = project.path("echo.sh");
    std::fs::set_permissions(&echo, std::fs::Permissions::from_mode(0o755)).unwrap();
    let manifest = manifest();
    let [install, stages] = [0, 1].map(|step| &manifest["runs"]["steps"][step]["env"]);
    let mut flags = keys(&manifest["inputs"]);
    flags.retain(|name| install.get(variable(name)).is_none() && *name != "working-directory");
    for name in &flags {
        assert_eq!(stages[variable(name)], format!("${{{{ inputs.{name} }}}}"));
    }
    flags.retain(|name| !["stage", "paths", "token"].contains(name));

    let mut inputs: Vec<_> = flags.iter().map(|&name| (name, "true")).collect();
    inputs.push(("stage", "plan collect analyze report"));
    let calls = run_with(&project, &echo, &inputs).exits(0).stdout;
    assert_eq!(calls.matches("--fresh").count(), 1);
    for call in calls.lines() {
        let (stage, args) = call.split_once(' ').unwrap();
        let help = project.ok(&[stage, "--help"]).stdout;
        for flag in args.split(' ').map(|arg| arg.split('=').next().unwrap()) {
            assert!(
                flag == "--" || help.split_whitespace().any(|word| word == flag),
                "{stage} has no {flag}"
            );
            flags.remove(&flag[2..]);
        }
    }
    assert_eq!(flags, BTreeSet::new());
}

#[test]
fn the_docs_list_every_input_and_output() {
    let (manifest, docs) = (manifest(), include_str!("../../../docs/ci.md"));
    for name in keys(&manifest["inputs"]).union(&keys(&manifest["outputs"])) {
        assert!(docs.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn bad_evidence_gets_its_report_before_the_step_fails() {
    for has_good_input in [true, false] {
        let project = after_a_test_run();
        let paths = if has_good_input {
            "test-results\nabsent"
        } else {
            "absent"
        };
        run(&project, &[("paths", paths)]).exits(3);
        assert_eq!(take_outputs(&project)["exit-code"], "3");
        assert!(
            project
                .read("step-summary")
                .contains("absent: there is no such file")
        );
    }
}

#[test]
fn a_wait_that_times_out_is_the_steps_exit_code() {
    let project = on_runner(Project::new());
    project.ok(&["plan", "--url", "http://127.0.0.1:4310"]);
    run(&project, &[("wait", "1")]).exits(4);
}

#[test]
fn a_stage_that_cannot_run_stops_the_later_ones() {
    let project = after_a_test_run();
    let output = run(&project, &[("baseline", "absent.json")]).exits(3);
    assert_eq!(commands(&output).len(), 1);
    assert_eq!(project.read("step-summary"), "");
}

#[test]
fn a_finished_loop_is_no_failure() {
    let project = after_a_test_run();
    project.write("othello.yml", "coverage_threshold: {target_percentage: 10}");
    run(&project, &[("stage", "collect analyze plan")]).exits(0);
    let outputs = take_outputs(&project);
    assert_eq!(
        [&outputs["continue"], &outputs["reason"]],
        ["false", "target_reached"]
    );
}

#[test]
fn paths_are_lines_with_globs_and_no_input_is_shell_code() {
    let project = on_runner(Project::new());
    let odd = "$(touch ran); `touch ran` 'a\" *";
    project.copy(&lab("shard-1"), "my shards/1");
    project.copy(&lab("shard-2"), "my shards/2");
    project.copy(&lab("shard-3"), &format!("--{odd}"));
    let paths = format!("my shards/*\r\n\r\n  --{odd}  \r\n");
    let inputs = [
        ("paths", &*paths),
        ("workspace", odd),
        ("fail-on", "failed"),
    ];
    run(&project, &inputs).exits(0);
    assert!(project.path(odd).join("reports/junit.xml").exists());
    assert!(!project.path("ran").exists());
}

#[test]
fn a_mistyped_input_is_named_before_any_stage_runs() {
    let cases = [
        (
            vec![("stage", "collect analyse")],
            "'analyse' is not a stage",
        ),
        (vec![("stage", " ")], "stage is empty"),
        (
            vec![("github-comment", "yes\n::error::x ##[error]")],
            "github-comment must be true or false",
        ),
        (
            vec![("stage", "collect analyze"), ("fail-under", "80")],
            "only report applies",
        ),
    ];
    for (inputs, message) in cases {
        let project = after_a_test_run();
        let output = run(&project, &inputs).exits(2).says(message);
        assert!(matches!(commands(&output)[..], [only] if !only.contains("##[")));
        assert!(!project.path("othello-out").exists());
    }
}

#[test]
fn the_token_input_writes_the_comment() {
    let server = Server::start(empty_thread);
    let project = on_pull_request(&server);
    project.copy(&lab("unsharded"), "test-results");
    run(
        &project,
        &[("github-comment", "True"), ("token", "from-the-input")],
    )
    .exits(0);
    let post = &server.requests()[1];
    assert_eq!(post.header("authorization"), Some("Bearer from-the-input"));
}

#[test]
fn a_label_becomes_part_of_each_tests_name() {
    let project = after_a_test_run();
    run(&project, &[("label", "on staging")]).exits(0);
    let coverage = project.json("othello-out/results/coverage.json");
    assert_eq!(
        coverage["test_records"][0]["id"],
        "(on staging) › counter.spec.ts › counts up"
    );
}
