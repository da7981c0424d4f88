//! Packages, environments, repeats and reruns of `smoke.spec.ts`, whose `home works` fails on demand.

use serde_json::{Value, json};

use super::{gate, statuses};
use crate::support::{Project, edit_specs, files_under, lab, texts, the};

/// Collects the inputs at once, in turn, and in turn from the last, and analyzes each way.
fn each_way(inputs: [&str; 2]) -> Vec<(Project, Value)> {
    let [one, other] = &inputs.map(lab);
    let ways = [
        vec![vec![one, other]],
        vec![vec![one], vec![other]],
        vec![vec![other], vec![one]],
    ];
    let measure = |calls: Vec<Vec<&String>>| {
        let project = Project::new();
        for paths in calls {
            let arguments = ["collect"]
                .into_iter()
                .chain(paths.into_iter().map(String::as_str));
            project.ok(&Vec::from_iter(arguments));
        }
        let coverage = project.analyze();
        (project, coverage)
    };
    ways.into_iter().map(measure).collect()
}

#[test]
fn tests_of_one_name_in_two_packages_or_environments_are_two_tests() {
    for (inputs, passing, failing) in [
        (["packages/web", "packages/admin"], "admin", "web"),
        (
            ["environments/staging", "environments/production"],
            "@production",
            "@staging",
        ),
    ] {
        for (project, coverage) in each_way(inputs) {
            assert_eq!(
                statuses(&coverage),
                [
                    format!("({passing}) › smoke.spec.ts › counts up: passed"),
                    format!("({passing}) › smoke.spec.ts › home works: passed"),
                    format!("({failing}) › smoke.spec.ts › counts up: passed"),
                    format!("({failing}) › smoke.spec.ts › home works: failed"),
                ]
            );
            gate(&project).exits(1);
        }
    }
}

/// Two jobs of a matrix that nothing in their reports tells apart. The earlier one fails.
fn matrix() -> Project {
    let project = Project::new();
    for job in ["staging", "production"] {
        project.copy(&lab(&format!("environments/{job}")), job);
        let path = format!("{job}/report.json");
        let mut report = project.json(&path);
        report["config"]["tags"] = json!([]);
        edit_specs(&mut report, &|spec| {
            spec["tags"] = json!([]);
            true
        });
        project.write(&path, report.to_string());
    }
    project
}

#[test]
fn runs_that_nothing_tells_apart_keep_the_failure_and_ask_for_labels() {
    let project = matrix();
    project.ok(&["collect", "staging"]);
    let coverage = project.measure("production");
    assert_eq!(
        statuses(&coverage),
        [
            "smoke.spec.ts › counts up: passed",
            "smoke.spec.ts › home works: failed"
        ]
    );
    assert!(
        texts(&coverage["findings"], "message")
            .iter()
            .any(|message| message.contains("--label"))
    );
    gate(&project).exits(1);
}

#[test]
fn labels_tell_the_jobs_of_a_matrix_apart_through_their_workspaces() {
    let project = matrix();
    for job in ["staging", "production"] {
        project.ok(&[
            "collect",
            job,
            "--label",
            job,
            "--workspace",
            &format!("jobs/{job}"),
        ]);
    }
    let coverage = project.measure("jobs");
    assert_eq!(
        statuses(&coverage),
        [
            "(production) › smoke.spec.ts › counts up: passed",
            "(production) › smoke.spec.ts › home works: passed",
            "(staging) › smoke.spec.ts › counts up: passed",
            "(staging) › smoke.spec.ts › home works: failed",
        ]
    );
    assert_eq!(coverage["findings"], json!([]));
}

#[test]
fn one_failed_repeat_fails_the_test_with_or_without_the_report() {
    for has_report in [true, false] {
        let project = Project::new();
        project.copy(&lab("repeats"), "run");
        if !has_report {
            std::fs::remove_file(project.path("run/report.json")).unwrap();
        }
        assert_eq!(
            statuses(&project.measure("run")),
            ["smoke.spec.ts › home works: failed"]
        );
    }
}

const FLAKY: [&str; 2] = [
    "smoke.spec.ts › counts up: passed",
    "smoke.spec.ts › home works: flaky",
];

#[test]
fn a_failure_that_passes_in_a_last_failed_run_is_flaky() {
    for name in ["last-failed", "last-failed-1.48"] {
        for (project, coverage) in each_way([&format!("{name}/first"), &format!("{name}/second")]) {
            assert_eq!(statuses(&coverage), FLAKY, "{name}");
            gate(&project).exits(0);
            project.run(&["report", "--fail-on", "flaky"]).exits(1);
        }
        let merged = Project::new().measure(&lab(&format!("{name}/merged")));
        assert_eq!(statuses(&merged), FLAKY, "{name}");
    }
}

#[test]
fn a_failure_that_is_collected_later_counts_though_its_clock_is_earlier() {
    let project = Project::new();
    project.measure(&lab("packages/admin"));
    gate(&project).exits(0);
    assert_eq!(project.measure(&lab("packages/web"))["tests"]["failed"], 1);
    gate(&project).exits(1);
}

#[test]
fn a_test_that_the_second_whole_run_of_an_iteration_lacks_is_removed() {
    let project = Project::new();
    project.measure(&lab("unsharded"));
    let whole = project.read("othello-out/results/coverage.json");
    let next = Project::new();
    next.write("baseline.json", whole);
    for (name, content) in files_under(lab("remote").as_ref()) {
        if !name.contains("greets") {
            next.write(&format!("later/{name}"), content);
        }
    }
    let mut report = next.json("later/report.json");
    edit_specs(&mut report, &|spec| spec["title"] != "greets");
    next.write("later/report.json", report.to_string());
    next.ok(&["collect", &lab("unsharded")]);
    next.ok(&["collect", "later"]);
    let coverage = next
        .ok(&["analyze", "--json", "--baseline", "baseline.json"])
        .json();
    assert_eq!(coverage["tests"]["total"], 2);
    assert_eq!(
        the(&coverage["controls"], "name", "Greet")["state"],
        "untested"
    );
    next.run(&["report", "--fail-on", "weakened"]).exits(1);
}

#[test]
fn playwrights_junit_with_retries_tells_what_its_json_report_does() {
    for report in ["junit.xml", "report.json"] {
        let project = Project::with_config("coverage: {untraced_projects: ['']}");
        let coverage = project.measure(&lab(&format!("retries/{report}")));
        assert_eq!(
            statuses(&coverage),
            [
                "retries.spec.ts › fails as expected: passed",
                "retries.spec.ts › in order › fails: failed",
                "retries.spec.ts › in order › never gets its turn: not_run",
                "retries.spec.ts › passes: passed",
                "retries.spec.ts › passes on the second try: flaky",
            ],
            "{report}"
        );
        assert_eq!(
            coverage["test_records"][0]["expected_to_fail"], true,
            "{report}"
        );
        assert_eq!(coverage["evidence"]["complete"], false, "{report}");
    }
}
