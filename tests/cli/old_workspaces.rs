//! A workspace that a release wrote opens, whole, in every later one. fixtures/README.md says what each holds.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, files_under, fixture, items, read_json, texts, the};

const WORKSPACE: &str = "workspaces/format-1";

fn opened() -> Project {
    let project = Project::new();
    project.copy(&fixture(WORKSPACE), "othello-out");
    project
}

#[track_caller]
fn assert_whole(coverage: &Value) {
    let shop = read_json(format!(
        "{}/tests/expected/shop.json",
        env!("CARGO_MANIFEST_DIR")
    ));
    for page in items(&shop["pages"]) {
        let pattern = page["pattern"].as_str().unwrap();
        assert_eq!(
            the(&coverage["pages"], "pattern", pattern)["state"],
            page["state"]
        );
    }
    for wanted in items(&shop["controls"]) {
        let is_it = |control: &Value| {
            (&control["role"], &control["state"]) == (&wanted["role"], &wanted["state"])
                && items(&control["names"]).contains(&wanted["name"])
        };
        assert!(items(&coverage["controls"]).iter().any(is_it), "{wanted}");
    }
    let failed = the(
        &coverage["test_records"],
        "title",
        "fails on the wrong text",
    );
    assert_eq!(failed["status"], "failed");
    assert!(texts_of(&coverage["evidence"]["problems"]).contains("more/trace.zip"));
}

fn texts_of(list: &Value) -> String {
    items(list).iter().filter_map(Value::as_str).collect()
}

#[test]
fn there_is_one_for_the_format_that_is_written_today() {
    let written = Project::new()
        .ok(&["plan", "--url", "http://127.0.0.1:4310", "--json"])
        .json();
    let folder = fixture(&format!("workspaces/format-{}", written["format_version"]));
    assert!(!files_under(folder.as_ref()).is_empty(), "{folder}");
}

#[test]
fn its_evidence_is_analyzed_again() {
    let coverage = opened().analyze();
    assert_whole(&coverage);
    assert_eq!(coverage["trend"][0]["percentage"], 33.8);
    assert_eq!(
        texts(&coverage["criteria"], "tag"),
        ["@US001-AC1", "@US001-AC2", "@US001-AC5"]
    );
    the(&coverage["test_records"], "title", "会議室を予約できる");
}

#[test]
fn its_analysis_is_reported_with_its_history_and_pictures() {
    let project = opened();
    let output = project.ok(&["report"]);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    let csv = project.read("othello-out/results/test-results.csv");
    assert!(csv.contains("\n1-10,") && csv.contains("\n2-3,"), "{csv}");
    let html = project.read("othello-out/reports/index.html");
    assert!(html.contains("data:image/png;base64,iVBOR") && html.contains("data-othello-mark"));
}

#[test]
fn its_loop_goes_on() {
    let project = opened();
    let plan = project
        .ok(&["plan", "--drafts", "tests/drafts", "--json"])
        .json();
    assert_eq!(plan["iteration"], 3);
    // The same traces have the same names as they had then.
    project
        .run(&["collect", &fixture(SHOP)])
        .exits(3)
        .says("the tests did not run");
}

#[test]
fn it_joins_another_workspace() {
    let project = Project::new();
    project
        .run(&["collect", &fixture(WORKSPACE)])
        .exits(3)
        .says("11 traces");
    assert_whole(&project.analyze());
}

#[test]
fn its_coverage_is_a_baseline_with_the_same_ids() {
    let project = Project::new();
    project.ok(&["collect", &fixture(SHOP)]);
    let baseline = fixture(&format!("{WORKSPACE}/results/coverage_iteration-1.json"));
    let coverage = project
        .ok(&["analyze", "--baseline", &baseline, "--json"])
        .json();
    assert_eq!(coverage["baseline"]["percentage"], 33.8);
    for list in ["gained", "lost", "new_gaps", "vanished"] {
        assert_eq!(coverage["baseline"][list], json!([]), "{list}");
    }
}

#[test]
fn its_tests_keep_their_steps_digests() {
    let stored = read_json(fixture(&format!("{WORKSPACE}/results/coverage.json")));
    let digests = texts(&stored["test_records"], "steps_digest");
    assert!(digests.len() > 10 && !digests.contains(&""), "{digests:?}");
    assert_eq!(
        texts(&opened().analyze()["test_records"], "steps_digest"),
        digests
    );
}

/// The same format from a later release, with other ids, verdicts on faults, and a loop of drafts under way.
mod with_ids_of_scheme_2 {
    use super::*;

    const WORKSPACE: &str = "workspaces/format-1-scheme-2";

    fn opened() -> Project {
        let project = Project::new();
        project.copy(&fixture(WORKSPACE), "othello-out");
        project
    }

    fn states(coverage: &Value) -> Vec<(&Value, &Value, &Value)> {
        let squares = items(&coverage["pages"]).iter();
        let squares = squares.chain(items(&coverage["controls"]));
        squares
            .map(|square| (&square["id"], &square["state"], &square["proof"]))
            .collect()
    }

    #[test]
    fn its_evidence_and_verdicts_give_what_they_gave_then() {
        let project = opened();
        let stored = project.json("othello-out/results/coverage.json");
        // Without the plan for the next iteration, `analyze` does the last one again.
        std::fs::remove_dir_all(project.path("othello-out/logs/iteration-4")).unwrap();
        let coverage = project.analyze();
        assert_eq!(states(&coverage), states(&stored));
        assert_eq!(coverage["tests"], stored["tests"]);
        assert_eq!(coverage["coverage_summary"]["proof"]["proven"], 9);
        assert_eq!(coverage["evidence"]["complete"], true);
    }

    #[test]
    fn its_analysis_is_reported() {
        let project = opened();
        let output = project.ok(&["report"]);
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
        let html = project.read("othello-out/reports/index.html");
        assert!(html.contains("data-othello-mark"));
    }

    #[test]
    fn its_loop_goes_on_and_writes_no_more_without_permission() {
        let project = opened();
        project
            .ok(&["plan", "--drafts", "tests/drafts"])
            .says("POST /products/:id/add");
        let files = crate::support::files_under(&project.path("tests/drafts")).into_values();
        let specs = files.map(|content| String::from_utf8(content).unwrap());
        let drafts = Vec::from_iter(specs.filter(|spec| spec.contains(" @othello-draft'")));
        assert!(!drafts.is_empty());
        for draft in drafts {
            let mut tests = draft.split("\n  test(");
            let is_guarded = |code: &str| code.contains("await holdBackWrites(");
            assert!(
                is_guarded(tests.next().unwrap()) || tests.all(is_guarded),
                "{draft}"
            );
        }
    }

    #[test]
    fn its_coverage_is_a_baseline_with_the_same_ids() {
        let project = Project::new();
        project.ok(&["collect", &fixture(SHOP)]);
        let baseline = fixture(&format!("{WORKSPACE}/results/coverage_iteration-1.json"));
        let arguments = ["analyze", "--baseline", &baseline, "--json"];
        let coverage = project.ok(&arguments).json();
        for list in ["gained", "lost", "new_gaps", "vanished"] {
            assert_eq!(coverage["baseline"][list], json!([]), "{list}");
        }
    }
}
