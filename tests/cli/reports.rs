//! The log, the CSV files, JUnit XML and the summary.

use crate::support::{Project, SHOP, fixture, lab};

fn reported(input: &str) -> Project {
    let project = Project::new();
    project.measure(input);
    project.ok(&["report"]);
    project
}

pub fn rows(project: &Project, name: &str) -> Vec<csv::StringRecord> {
    let text = project.read(&format!("othello-out/results/{name}"));
    csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes())
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn the_log_gives_the_counts_then_the_gaps_then_the_next_command() {
    let project = Project::new();
    project.ok(&["collect", "--workspace", "my out", &fixture(SHOP)]);
    let output = project.ok(&["analyze", "--workspace", "my out"]);
    let lines: Vec<_> = output.stderr.lines().collect();
    let starts = [
        "Tests:    10 passed",
        "Coverage: 38.6% (9 of 11 pages, 13 of 51 controls, 5 of 8 readouts)",
        "  This leaves out what is on 2 pages",
        "Features: ",
        "Viewpoints: ",
        "What to test next (5 of ",
        "  high risk    \"Place order\" on /checkout",
    ];
    for (line, start) in lines.iter().zip(starts) {
        assert!(line.starts_with(start), "{line}");
    }
    assert_eq!(
        (lines.last(), output.stdout.as_str()),
        (Some(&"Next: othello report --workspace 'my out'"), "")
    );
}

#[test]
fn the_results_csv_has_a_row_for_each_test_with_its_inputs_as_text() {
    let rows = rows(&reported(&lab("outcomes")), "test-results.csv");
    assert_eq!((rows.len(), &rows[0][0], &rows[20][0]), (21, "1-1", "1-21"));
    let row = |title: &str| {
        rows.iter()
            .find(|row| row[1].ends_with(title))
            .unwrap()
            .iter()
            .skip(2)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        row("=SUM(1,2) is a formula")[..4],
        ["passed", "'=1+2", "'@SUM(A1), \"quoted\"", ""]
    );
    assert_eq!(
        (
            row("times out")[0],
            row("is skipped")[0],
            row("the wrong text")[0]
        ),
        ("error", "skipped", "failed")
    );
    assert!(
        row("is flaky")[6].contains("Flaky")
            && row("the wrong text")[6].contains("The message shows \"7\". / Error: ")
    );
}

#[test]
fn the_gaps_csv_has_every_gap_with_the_riskiest_first() {
    let rows = rows(&reported(&fixture(SHOP)), "gaps.csv");
    assert_eq!(rows.len(), 43);
    assert_eq!(
        rows[0].iter().skip(1).take(6).collect::<Vec<_>>(),
        [
            "control",
            "/checkout",
            "button",
            "Place order",
            "untested",
            "high"
        ]
    );
    assert!(rows.is_sorted_by_key(|row| std::cmp::Reverse(row[7].parse::<u8>().unwrap())));
}

#[test]
fn junit_is_well_formed_with_true_counts_and_unique_names() {
    let xml = reported(&lab("outcomes")).read("othello-out/reports/junit.xml");
    assert!(!xml.contains(['\0', '\u{1b}']));
    let report = quick_junit::Report::deserialize_from_str(&xml).unwrap();
    let cases: Vec<_> = report
        .test_suites
        .iter()
        .flat_map(|suite| &suite.test_cases)
        .collect();
    // The tests that did not run are one more case: an error of the evidence.
    assert_eq!(
        (cases.len(), report.tests, report.failures, report.errors),
        (22, 22, 7, 2)
    );
    assert_eq!(
        cases
            .iter()
            .map(|case| case.name.as_str())
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        22
    );
    assert_eq!(xml.matches("<flakyFailure").count(), 1);
}

#[test]
fn output_puts_every_file_of_the_report_in_one_folder() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project
        .ok(&["report", "--output", "site"])
        .says("Report: site");
    let names: Vec<_> = crate::support::files_under(&project.path("site"))
        .into_keys()
        .collect();
    assert_eq!(
        names,
        [
            "gaps.csv",
            "index.html",
            "junit.xml",
            "proof.csv",
            "results.xlsx",
            "summary.md",
            "test-results.csv",
            "viewpoints.csv"
        ]
    );
}

#[test]
fn a_report_into_another_folder_writes_nothing_into_the_workspace() {
    let project = Project::new();
    project.measure(&lab("unsharded"));
    // A copy from a CI artifact lacks the hidden files, and root could make them anew in a read-only folder.
    for name in project.workspace().keys() {
        if name.starts_with('.') || name.contains("/.") {
            std::fs::remove_file(project.path("othello-out").join(name)).unwrap();
        }
    }
    let before = project.workspace();
    project.ok(&["report", "--output", "site"]);
    assert!(project.read("site/gaps.csv").contains("Decrease"));
    assert!(project.workspace() == before);
}
