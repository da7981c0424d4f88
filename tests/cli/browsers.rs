//! Other browsers, clients and clocks give the same board.

use serde_json::{Value, json};

use crate::support::{
    Project, SHOP, edited_trace, files_under, fixture, items, lab, texts, the, with_clock_moved,
    with_numbers_moved,
};

/// Each square with its state and the tests that earned it.
fn board(coverage: &Value) -> Vec<Value> {
    assert_eq!(coverage["evidence"]["problems"], json!([]));
    let squares = items(&coverage["pages"])
        .iter()
        .chain(items(&coverage["controls"]));
    squares
        .map(|square| json!([square["id"], square["state"], square["tests"]]))
        .collect()
}

fn measure(input: &str) -> Value {
    Project::new().measure(input)
}

/// Measures a run after a change to the streams that the browser's side wrote.
fn measure_edited(run: &str, change: impl Fn(&str) -> String) -> Value {
    let project = Project::new();
    project.copy(run, "run");
    for name in files_under(run.as_ref())
        .into_keys()
        .filter(|name| name.ends_with(".zip"))
    {
        let edit = |stream: &str, text: String| {
            if stream == "test.trace" {
                text
            } else {
                change(&text)
            }
        };
        project.write(
            &format!("run/{name}"),
            edited_trace(&format!("{run}/{name}"), edit),
        );
    }
    project.measure("run")
}

#[test]
fn firefox_gives_the_shop_the_board_that_chromium_does() {
    assert_eq!(
        board(&measure(&lab("firefox"))),
        board(&measure(&fixture(SHOP)))
    );
}

#[test]
fn snapshots_that_playwright_cut_short_are_incomplete_evidence() {
    let coverage = measure(&lab("firefox-cut"));
    let problems = coverage["evidence"]["problems"].to_string();
    assert!(
        problems.contains("left the deep parts of the page out"),
        "{problems}"
    );
}

#[test]
fn a_remote_browser_gives_the_board_that_a_local_one_does() {
    assert_eq!(
        board(&measure(&lab("remote"))),
        board(&measure(&lab("unsharded")))
    );
}

#[test]
fn the_browsers_clocks_may_be_ten_minutes_off_either_way() {
    const MONOTONIC: &str = "_?monotonicTime|startTime|endTime|timestamp";
    let expected = board(&measure(&fixture(SHOP)));
    // A monotonic clock cannot be below zero, so the browser's process is the older one each time.
    for (wall, monotonic) in [(600, 0), (-600, 0), (0, 600), (600, 600), (-600, 600)] {
        let coverage = measure_edited(&fixture(SHOP), |text| {
            let text =
                with_numbers_moved(&with_clock_moved(text, wall), MONOTONIC, monotonic * 1000);
            let timed = |line: &str| match line.contains("resource-snapshot") {
                true => line.to_owned(),
                false => with_numbers_moved(line, "time", monotonic * 1000),
            };
            Vec::from_iter(text.lines().map(timed)).join("\n")
        });
        assert_eq!(board(&coverage), expected, "{wall} s and {monotonic} s");
    }
}

#[test]
fn error_pages_over_https_are_no_pages_whichever_header_marks_a_navigation() {
    let markers = ["Upgrade-Insecure-Requests", "Sec-Fetch-Dest", "Accept"];
    for kept in markers {
        let coverage = measure_edited(&lab("https"), |text| {
            let dropped = markers.iter().filter(|name| **name != kept);
            dropped.fold(text.to_owned(), |text, name| {
                text.replace(&format!(r#""name":"{name}""#), r#""name":"Other""#)
            })
        });
        assert_eq!(texts(&coverage["pages"], "id"), ["page:/counter"], "{kept}");
    }
}

#[test]
fn a_page_that_tests_share_keeps_its_snapshots() {
    let coverage = measure(&lab("shared-page"));
    assert_eq!(texts(&coverage["controls"], "state"), ["tested", "tested"]);
    assert_eq!(coverage["coverage_summary"]["percentage"], 100.0);
}

/// Java's client writes the same library traces as Python's, in folders named `<class>.<method>-<browser>`.
#[test]
fn traces_in_javas_folders_go_to_the_tests_that_they_name() {
    let project = Project::new();
    for (method, recorded) in [
        ("countsUp", "counts-up-chromium"),
        ("countsDown", "fails-on-the-wrong-text-chromium"),
    ] {
        let trace = std::fs::read(lab(&format!(
            "pytest/pytest-test-lab-py-test-{recorded}/trace.zip"
        )))
        .unwrap();
        project.write(
            &format!("run/lab.CounterTest.{method}-chromium/trace.zip"),
            trace,
        );
    }
    project.write(
        "run/TEST-lab.CounterTest.xml",
        r#"<testsuite name="lab.CounterTest" tests="2" failures="1">
<testcase name="countsUp" classname="lab.CounterTest" time="1"/>
<testcase name="countsDown" classname="lab.CounterTest" time="1"><failure message="no"/></testcase>
</testsuite>"#,
    );
    let coverage = project.measure("run");
    assert_eq!(coverage["evidence"]["complete"], true);
    let state = |name| &the(&coverage["controls"], "name", name)["state"];
    assert_eq!(state("Increase"), "tested");
    assert_ne!(state("Decrease"), "tested");
}
