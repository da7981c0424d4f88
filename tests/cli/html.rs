//! The HTML report, and the pictures that `collect` stores for it. tests/browser/ opens it.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Project, SHOP, files_under, fixture, items, lab, read_json};

fn report(project: &Project, args: &[&str]) -> String {
    project.ok(&[&["report"], args].concat());
    project.read("othello-out/reports/index.html")
}

fn report_of(input: &str) -> String {
    let project = Project::new();
    project.measure(input);
    report(&project, &[])
}

/// The text that a reader can see.
fn words(html: &str) -> String {
    let markup = Regex::new(r"(?s)<style>.*?</style>|<script .*?</script>|<[^>]*>").unwrap();
    markup.replace_all(html, "").into_owned()
}

pub fn block(html: &str, id: &str) -> Value {
    let (_, rest) = html.split_once(&format!("id=\"{id}\">")).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn stored(project: &Project) -> BTreeMap<String, Vec<u8>> {
    files_under(&project.path("othello-out/screenshots"))
}

#[test]
fn the_pictures_show_every_control_of_the_shop_once_the_traces_are_gone() {
    let project = Project::new();
    project.copy(&fixture(SHOP), "run");
    let coverage = project.measure("run");
    std::fs::remove_dir_all(project.path("run")).unwrap();
    let html = report(&project, &[]);
    let pictures = block(&html, "pictures");
    for control in items(&coverage["controls"]) {
        let shows = |picture: &Value| items(&picture["squares"]).contains(&control["id"]);
        assert!(items(&pictures).iter().any(shows), "{control}");
    }
    // Nine pages were opened. A dialog and a second product do not take many more.
    assert!((9..=13).contains(&items(&pictures).len()), "{pictures}");
    assert_eq!(
        html.matches("id=\"part-").count(),
        1,
        "the shop has one stylesheet"
    );
    assert!(!html.contains("class=\"note\">Left out") && !html.contains("no picture of"));
}

#[test]
fn pictures_do_not_depend_on_threads_or_the_order_of_inputs() {
    let mut traces: Vec<_> = files_under(fixture(SHOP).as_ref())
        .into_keys()
        .filter(|name| name.ends_with("trace.zip"))
        .map(|name| fixture(&format!("{SHOP}/{name}")))
        .collect();
    let mut collect = |threads| {
        traces.reverse();
        let project = Project::new().env("RAYON_NUM_THREADS", threads);
        let args = ["collect"]
            .into_iter()
            .chain(traces.iter().map(String::as_str));
        project.ok(&args.collect::<Vec<_>>());
        stored(&project)
    };
    let first = collect("1");
    assert!(first.len() > 9);
    assert!(first == collect("4"));
}

#[test]
fn a_newer_run_replaces_the_pictures_that_it_outdates() {
    let (both, alone) = (Project::new(), Project::new());
    both.measure(&lab("credit-1.56"));
    both.measure(&lab("credit-1.66"));
    alone.measure(&lab("credit-1.66"));
    assert_eq!(stored(&both).len(), stored(&alone).len());
}

#[test]
fn a_blob_report_and_another_workspace_bring_their_pictures() {
    let (first, second) = (Project::new(), Project::new());
    first.measure(&lab("blob"));
    second.measure(first.path("othello-out").to_str().unwrap());
    assert!(!items(&block(&report(&second, &[]), "pictures")).is_empty());
}

#[test]
fn pictures_hold_no_secret_and_nothing_that_was_typed() {
    let project = Project::new();
    project.measure(&lab("secrets"));
    let pictures = String::from_utf8(stored(&project).into_values().flatten().collect()).unwrap();
    assert!(pictures.contains("Your password is ***"));
    assert!(!pictures.contains("spring-order"));
    let everything = pictures + &report(&project, &[]);
    let expected = read_json(fixture("../tests/expected/secrets.json"));
    for secret in items(&expected["secrets"]) {
        assert!(
            !everything.contains(secret["value"].as_str().unwrap()),
            "{secret}"
        );
    }
}

#[test]
fn pictures_can_be_turned_off_at_collect_and_at_report() {
    let off = "report: { pictures: false }";
    let project = Project::with_config(off);
    project.measure(&lab("outcomes"));
    assert!(stored(&project).is_empty());

    let project = Project::new();
    project.measure(&lab("outcomes"));
    let holds_pictures = |html: &str| {
        [
            html.contains("id=\"picture-0\""),
            html.contains("<img src=\"data:image/png"),
        ]
    };
    assert_eq!(holds_pictures(&report(&project, &[])), [true, true]);
    project.write("othello.yml", off);
    let html = report(&project, &[]);
    assert_eq!(holds_pictures(&html), [false, false]);
    assert!(html.contains("Pictures are turned off"));
}

#[test]
fn a_small_budget_keeps_the_riskiest_page_and_says_what_is_left_out() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project.write("othello.yml", "report: { pictures: false }");
    let bare = report(&project, &[]).len();
    project.write("othello.yml", "report: { picture_budget_kb: 15 }");
    let html = report(&project, &[]);
    assert_eq!(block(&html, "pictures")[0]["page"], "page:/checkout");
    assert!(html.contains("to stay within the budget of 15 kB"));
    // The notes and the tags around the pictures are not in the budget.
    assert!(html.len() - bare < 15_000 + 1000);
}

#[test]
fn a_damaged_picture_is_named_and_the_report_is_still_written() {
    let project = Project::new();
    project.measure(&lab("unsharded"));
    project.write("othello-out/screenshots/page-0000000000000000.json", "{");
    project.ok(&["report"]).says("page-0000000000000000.json");
    assert!(
        project
            .read("othello-out/reports/index.html")
            .contains("id=\"picture-0\"")
    );
}

#[test]
fn evidence_that_cannot_be_trusted_never_shows_none_or_all() {
    let extreme = Regex::new(r"(^|[^\d.])(0|100)(\.0)?%").unwrap();
    for name in [
        "untraced",
        "aborted-setup",
        "aborted-timeout",
        "failed-dependency",
        "no-tests",
        "shard-1",
    ] {
        let project = Project::new();
        project.run(&["collect", &lab(name)]);
        project.analyze();
        let text = words(&report(&project, &[]));
        assert!(text.contains("The evidence is incomplete"), "{name}");
        assert!(!extreme.is_match(&text), "{name}: {text}");
    }
    assert!(
        extreme.is_match(&words(&report_of(&fixture(SHOP)))),
        "all of the shop's tests pass"
    );
}

#[test]
fn an_agents_word_is_called_reported_in_both_languages() {
    let project = Project::new();
    project.measure(&fixture("inputs/result-flat.json"));
    assert!(words(&report(&project, &[])).contains("reported, not measured"));
    let japanese = report(&project, &["--lang", "ja"]);
    assert!(japanese.contains("<html lang=\"ja\">"));
    assert!(words(&japanese).contains("申告値であり、計測値ではありません"));
    assert!(!words(&report_of(&lab("untraced"))).contains("reported, not measured"));
}

#[test]
fn titles_and_errors_bring_no_markup_or_control_characters() {
    let html = report_of(&lab("outcomes"));
    assert!(html.contains("markup &#60;script&#62;alert("));
    assert!(!html.contains("<script>") && !html.contains(['\0', '\x1b']));
}

#[test]
fn weakenings_drafts_and_healed_tests_are_pointed_out() {
    let project = Project::new();
    let mut coverage = project.measure(&lab("unsharded"));
    assert!(!report(&project, &[]).contains("with cautions"));
    coverage["coverage_summary"]["owed_to_drafts"] = json!(2);
    coverage["test_records"][0]["healed"] = json!({ "before": "old()", "after": "new()" });
    coverage["findings"] =
        json!([{ "kind": "stuck", "message": "m", "message_ja": "m", "weakens": true }]);
    project.write(
        "othello-out/results/coverage_iteration-1.json",
        coverage.to_string(),
    );
    let text = words(&report(&project, &[]));
    for expected in [
        "with cautions",
        "1 sign that tests were weakened",
        "weakens the suite",
        "only drafts test: 2",
        "old() → new()",
    ] {
        assert!(text.contains(expected), "{expected}");
    }
}

#[test]
fn a_picture_has_no_text_that_its_page_hid() {
    // No test of the shop opens the tab of a product's reviews.
    let html = report_of(&fixture(SHOP));
    assert!(html.contains("reviews-tab"), "no picture has the tab");
    assert!(!html.contains("Your review") && !html.contains("Post review"));
}
