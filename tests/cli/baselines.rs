//! What a run is said to have lost since the baseline, or since an earlier iteration.

use serde_json::Value;

use crate::support::{Project, SHOP, fixture, items, lab};

fn outline(rows: &str) -> String {
    lab(&format!("outline/{rows}"))
}

fn compared(before: &Value, now: &str) -> (Project, Value) {
    let project = Project::new();
    project.write("main.json", before.to_string());
    project.ok(&["collect", now]);
    let analysis = project.ok(&["analyze", "--json", "--baseline", "main.json"]);
    (project, analysis.json())
}

/// The kind of each weakening, and the number in its test's title.
fn weakenings(coverage: &Value) -> Vec<String> {
    let findings = items(&coverage["findings"]).iter();
    let describe = |finding: &Value| {
        let (_, number) = finding["test"].as_str().unwrap().split_once('#').unwrap();
        format!("{} {number}", finding["kind"].as_str().unwrap())
    };
    let weakenings = findings.filter(|finding| finding["weakens"] == true);
    weakenings.map(describe).collect()
}

#[test]
fn a_row_of_an_outline_is_held_against_itself_wherever_it_moves() {
    let before = Project::new().measure(&outline("up_twice"));
    for (rows, expected) in [
        ("twice_up", vec![]),
        ("down_up_twice", vec![]),
        (
            "twice-unchecked_up",
            vec!["lost_checks 1", "lost_coverage 1"],
        ),
        ("twice", vec!["removed 1"]),
    ] {
        let (project, coverage) = compared(&before, &outline(rows));
        assert_eq!(weakenings(&coverage), expected, "{rows}");
        let gate = project.run(&["report", "--fail-on", "weakened"]);
        gate.exits(i32::from(!expected.is_empty()));
    }
}

#[test]
fn an_inserted_row_weakens_nothing_in_later_iterations_either() {
    let before = Project::new().measure(&outline("up_twice"));
    let (project, _) = compared(&before, &outline("down_up_twice"));
    project.ok(&["plan"]);
    project.ok(&["collect", &outline("twice_up")]);
    let coverage = project
        .ok(&["analyze", "--json", "--baseline", "main.json"])
        .json();
    // "Example #3" was only the baseline's second row, which is still there.
    assert_eq!(weakenings(&coverage), [""; 0]);
}

/// The text of the HTML report's section on the baseline.
fn baseline_section(project: &Project) -> String {
    let html = project.read("othello-out/reports/index.html");
    let (_, rest) = html.split_once("<section id=\"baseline\"").unwrap();
    let (section, _) = rest.split_once("</section>").unwrap();
    let text = regex::Regex::new("<[^>]*>")
        .unwrap()
        .replace_all(section, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_feature_that_went_with_its_test_is_lost_in_every_output() {
    // The outline's page is not among those of the later run. It and two of its six buttons were tested.
    let before = Project::new().measure(&outline("up_twice"));
    let (project, _) = compared(&before, &lab("origins"));
    project
        .run(&["report", "--fail-on", "regression"])
        .exits(1)
        .says("no longer tested: 3");
    let section = baseline_section(&project);
    assert!(section.contains("No longer tested 3"), "{section}");
    assert!(
        section.contains("Gaps that are no longer seen 4"),
        "{section}"
    );
    assert!(!section.contains("ncomplete"));
    let summary = project.read("othello-out/reports/summary.md");
    assert!(summary.contains(" 3 lost, ") && summary.contains(" 4 vanished gaps"));
    assert_eq!(summary.matches("| no longer tested | ").count(), 3);
}

#[test]
fn the_html_says_that_a_baseline_was_incomplete() {
    let one_shard_of_three = Project::new().measure(&lab("shard-1"));
    let (project, _) = compared(&one_shard_of_three, &lab("unsharded"));
    project.ok(&["report"]);
    assert!(baseline_section(&project).contains("Incomplete baseline"));
    project.ok(&["report", "--lang", "ja"]);
    assert!(baseline_section(&project).contains("ベースラインが不完全"));
}

#[test]
fn the_summary_leads_with_the_change_and_folds_what_was_already_so() {
    let before = Project::new().measure(&outline("up_twice"));
    let project = Project::with_config("coverage: { ignore: [{ name: Negate, reason: Later }] }");
    project.write("main.json", before.to_string());
    project.ok(&["collect", &outline("twice-unchecked_up")]);
    project.ok(&["analyze", "--baseline", "main.json"]);
    project.ok(&["report"]);
    let summary = project.read("othello-out/reports/summary.md");
    let (news, folded) = summary.split_once("<details>").unwrap();
    for wanted in [
        "| no longer tested |",
        "fell from 2 to 1. Gone: getByRole('status') toHaveText \"2\" (was on line 19)",
        "| newly set aside | `name: Negate: Later` |",
    ] {
        assert!(news.contains(wanted), "{wanted} in {summary}");
    }
    assert!(!news.contains("What to test next") && folded.contains("What to test next"));
}

#[test]
fn what_has_vanished_is_named_in_japanese_too() {
    let before = Project::new().measure(&outline("up_twice"));
    let (project, _) = compared(&before, &fixture(SHOP));
    project.ok(&["report", "--lang", "ja"]);
    let section = baseline_section(&project);
    assert!(
        section.contains("ボタン「") && !section.contains("button "),
        "{section}"
    );
}
