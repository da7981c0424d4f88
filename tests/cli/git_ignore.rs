//! Git sees none of a workspace's files, and all of the user's.

use std::process::Command;

use crate::support::{Project, SHOP, fixture, lab};

const URL: &str = "http://127.0.0.1:4310";

/// The files that `git add --all` would take.
fn seen_by_git(project: &Project) -> Vec<String> {
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.args(["-c", "core.excludesFile="]).args(args);
        let output = command.current_dir(project.path("")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    git(&["init"]);
    let listed = git(&["ls-files", "--others", "--exclude-standard"]);
    listed.lines().map(str::to_owned).collect()
}

fn run_every_stage(project: &Project, workspace: &str) {
    let stages: [&[&str]; 6] = [
        &["collect", &fixture(SHOP)],
        &["collect", &lab("packages/web")],
        &["analyze"],
        &["report"],
        &["plan", "--faults"],
        &["plan", "--mcp"],
    ];
    for stage in stages {
        project.ok(&[stage, &["--workspace", workspace]].concat());
    }
}

#[test]
fn git_sees_nothing_that_any_stage_writes() {
    let project = Project::new();
    run_every_stage(&project, "othello-out");
    project.write("othello-out/faults/results-1-of-1.jsonl", "");
    project.write("othello-out/logs/result_iteration-2.json", "{}");
    assert_eq!(seen_by_git(&project), [""; 0]);

    let project = Project::new();
    project.ok(&["plan", "--url", URL]);
    assert_eq!(seen_by_git(&project), [""; 0]);
}

#[test]
fn a_workspace_of_an_earlier_release_is_ignored_once_it_is_opened() {
    let project = Project::new();
    project.copy(&fixture("workspaces/format-1"), "othello-out");
    assert!(seen_by_git(&project).len() > 20);
    project.ok(&["report"]);
    assert_eq!(seen_by_git(&project), [""; 0]);
}

#[test]
fn the_users_files_in_the_same_folders_stay_visible_and_unchanged() {
    let theirs = [
        "logs/server.log",
        "notes.md",
        "reports/audit.html",
        "results/coverage-notes.json",
        "screenshots/failure-of-login.png",
    ];
    for has_own_list in [false, true] {
        let project = Project::new();
        let mut expected = Vec::from(theirs);
        for name in theirs {
            project.write(name, "mine");
        }
        if has_own_list {
            project.write(".gitignore", "node_modules");
            expected.insert(0, ".gitignore");
        }
        run_every_stage(&project, ".");
        assert_eq!(seen_by_git(&project), expected);
        if has_own_list {
            assert_eq!(project.read(".gitignore"), "node_modules");
        }
    }
}

#[test]
fn folders_that_the_config_moves_are_ignored_where_they_are() {
    let project = Project::with_config("paths: { reports: ../public, logs: 'odd [1]' }");
    project.write("public/.gitignore", "*.map");
    run_every_stage(&project, "othello-out");
    assert_eq!(seen_by_git(&project), ["othello.yml", "public/.gitignore"]);
    assert!(project.read("public/.gitignore").starts_with("*.map\n"));
}
