//! Stages that are killed, that cannot write, or that run at the same time.

use std::collections::BTreeMap;
use std::process::{Child, Stdio};

use crate::support::{Project, files_under, lab};

type Files = BTreeMap<String, Vec<u8>>;

/// Each starts from what those before it leave.
const STAGES: [&[&str]; 6] = [
    &["plan", "--url", "http://127.0.0.1:4320"],
    &["collect", "run"],
    &["analyze"],
    &["plan", "--drafts", "drafts"],
    &["report"],
    &["collect", "--fresh", "shard"],
];

fn holding(files: &Files) -> Project {
    let project = Project::new().env("SOURCE_DATE_EPOCH", "0");
    files
        .iter()
        .for_each(|(name, content)| project.write(name, content));
    project
}

fn all_files(project: &Project) -> Files {
    files_under(&project.path(""))
}

fn with_inputs() -> Project {
    let project = holding(&Files::new());
    project.write(
        "othello.yml",
        "coverage_threshold: {target_percentage: 100}",
    );
    project.copy(&lab("unsharded"), "run");
    project.copy(&lab("shard-1"), "shard");
    project
}

fn start(project: &Project, stage: &[&str]) -> Child {
    project
        .command(stage)
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

struct Interruption<'a> {
    stage: &'a [&'a str],
    before: &'a Files,
    after: &'a Files,
}

impl Interruption<'_> {
    fn for_each(interrupt: impl Fn(&Interruption)) {
        let project = with_inputs();
        for stage in STAGES {
            let before = &all_files(&project);
            project.ok(stage);
            let after = &all_files(&project);
            assert!(before != after, "{stage:?} wrote nothing");
            interrupt(&Interruption {
                stage,
                before,
                after,
            });
        }
    }

    /// The files that the stage writes.
    fn written(&self) -> impl Iterator<Item = &String> {
        let is_new = |name: &&String| self.before.get(*name) != self.after.get(*name);
        self.after
            .keys()
            .filter(is_new)
            .filter(|name| !name.ends_with(".lock"))
    }

    fn rerun(&self, project: &Project, moment: &str) {
        project.ok(self.stage);
        let found = all_files(project);
        let names = found.keys().chain(self.after.keys());
        let differing: Vec<_> = names
            .filter(|name| found.get(*name) != self.after.get(*name))
            .collect();
        assert!(
            differing.is_empty(),
            "{:?} {moment}: {differing:?}",
            self.stage
        );
    }
}

/// Makes the write of one file fail, and returns what is in its way.
fn block(project: &Project, name: &str) -> std::path::PathBuf {
    let (folder, file) = name.rsplit_once('/').unwrap();
    let obstacle = project.path(&format!("{folder}/.othello-{file}.tmp"));
    std::fs::create_dir_all(&obstacle).unwrap();
    obstacle
}

#[test]
fn a_rerun_mends_a_stage_that_could_not_write_any_one_file() {
    Interruption::for_each(|trial| {
        for name in trial.written() {
            let project = holding(trial.before);
            let obstacle = block(&project, name);
            project.run(trial.stage).exits(3).says("error: cannot ");
            std::fs::remove_dir(obstacle).unwrap();
            trial.rerun(&project, name);
        }
    });
}

#[test]
fn a_rerun_mends_a_stage_that_ran_out_of_room_in_the_middle_of_a_file() {
    // Past the limit, the system kills the process or, if that is ignored, fails the write.
    for (limits, code) in [
        ("ulimit -c 0 && ulimit -f 1", -1),
        ("trap '' XFSZ && ulimit -f 1", 3),
    ] {
        Interruption::for_each(|trial| {
            let project = holding(trial.before);
            project.run_under(limits, trial.stage).exits(code);
            trial.rerun(&project, limits);
        });
    }
}

#[test]
fn a_rerun_mends_a_stage_that_was_killed_as_any_file_came_or_went() {
    Interruption::for_each(|trial| {
        let removed = trial
            .before
            .keys()
            .filter(|name| !trial.after.contains_key(*name));
        for name in trial.written().chain(removed.step_by(4)) {
            let project = holding(trial.before);
            let mut stage = start(&project, trial.stage);
            let is_as_it_was =
                || std::fs::read(project.path(name)).ok().as_ref() == trial.before.get(name);
            while is_as_it_was() && stage.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_micros(100));
            }
            stage.kill().unwrap();
            stage.wait().unwrap();
            trial.rerun(&project, name);
        }
    });
}

/// Its traces are stored and its report is not, which alone would look like a whole run.
fn cut_short_before_its_report() -> Project {
    let (whole, project) = (with_inputs(), with_inputs());
    whole.ok(&["collect", "run"]);
    let report = all_files(&whole)
        .into_keys()
        .find(|name| name.contains("/run-"));
    let obstacle = block(&project, &report.unwrap());
    project.run(&["collect", "run"]).exits(3);
    std::fs::remove_dir(obstacle).unwrap();
    project
}

#[test]
fn no_gate_passes_on_what_an_unfinished_collect_left() {
    let project = cut_short_before_its_report();
    let merged = Project::new();
    merged
        .run(&["collect", project.path("othello-out").to_str().unwrap()])
        .exits(3)
        .says("`collect` did not finish");
    for project in [project, merged] {
        assert_eq!(project.analyze()["tests"]["passed"], 3);
        project
            .run(&["report", "--fail-under", "1"])
            .exits(1)
            .says("`collect` did not finish");
    }
}

#[test]
fn only_the_same_paths_finish_an_unfinished_collect() {
    for (input, is_complete) in [("./run/", true), ("run/report.json", false)] {
        let coverage = cut_short_before_its_report().measure(input);
        assert_eq!(coverage["evidence"]["complete"], is_complete, "{input}");
    }
}

#[test]
fn a_half_cleared_workspace_is_refused_until_it_is_cleared() {
    let project = with_inputs();
    project.measure("run");
    // A folder under a file's name stops the clearing there.
    let obstacle = "othello-out/logs/iteration-1/trace-0000000000000000.json.gz";
    project.write(&format!("{obstacle}/file"), "");
    project
        .run(&["collect", "--fresh", "run"])
        .exits(3)
        .says("cannot remove");
    for stage in [
        &["analyze"][..],
        &["report"],
        &["plan"],
        &["collect", "run"],
    ] {
        project.run(stage).exits(3).says("half cleared");
    }
    std::fs::remove_dir_all(project.path(obstacle)).unwrap();
    project.ok(&["collect", "--fresh", "run"]);
    assert_eq!(project.analyze()["tests"]["passed"], 3);
}

#[test]
fn repeating_a_fresh_collect_keeps_the_agents_result() {
    let project = with_inputs();
    project.measure("run");
    let result = "othello-out/logs/result_iteration-2.json";
    project.write(
        result,
        r#"{"test_details": [{"name": "a", "status": "passed"}]}"#,
    );
    project.copy(&lab("unsharded"), "test-results");
    project.ok(&["collect", "--fresh"]).says("2 reports");
    project.ok(&["collect", "--fresh"]).says("2 reports");
}

#[test]
fn a_stage_waits_while_another_has_the_workspace() {
    use std::io::BufRead;
    let project = with_inputs();
    project.write("othello-out/logs/.lock", "");
    let lock = std::fs::File::open(project.path("othello-out/logs/.lock")).unwrap();
    lock.lock().unwrap();
    let before = all_files(&project);
    let mut stage = project
        .command(&["collect", "run"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = std::io::BufReader::new(stage.stderr.take().unwrap()).lines();
    assert!(
        log.next()
            .unwrap()
            .unwrap()
            .contains("Waiting for another stage")
    );
    assert!(all_files(&project) == before);
    drop(lock);
    assert!(stage.wait().unwrap().success());
}

#[test]
fn stages_at_once_leave_what_they_would_one_after_another() {
    let shards = ["shard-1", "shard-2", "shard-3"].map(lab);
    let (in_turn, at_once) = (with_inputs(), with_inputs());
    let collects = shards
        .each_ref()
        .map(|shard| vec!["collect", shard])
        .to_vec();
    for stages in [
        collects,
        vec![vec!["analyze"]; 3],
        vec![vec!["report"], vec!["plan"]],
    ] {
        let running: Vec<_> = stages.iter().map(|stage| start(&at_once, stage)).collect();
        for (stage, mut process) in stages.iter().zip(running) {
            in_turn.ok(stage);
            assert!(process.wait().unwrap().success(), "{stage:?}");
        }
    }
    // The inventory keeps the order of collection, which the race decides.
    let [at_once, in_turn] = [at_once, in_turn].map(|project| {
        let mut files = project.workspace();
        files.remove("logs/othello-inventory.json").unwrap();
        files
    });
    assert!(at_once == in_turn);
}
