//! What a control or a page is for. The expected values are from the source of the booking site and of the lab's site/effects.html.

use serde_json::Value;

use crate::support::{BOOKING, Project, fixture, lab, the};

/// The purpose of a control, and the rule that gave it.
fn ruling<'c>(coverage: &'c Value, label: &str) -> [&'c str; 2] {
    let control = the(&coverage["controls"], "label", label);
    ["purpose", "purpose_rule"].map(|key| control[key].as_str().unwrap_or_default())
}

#[test]
fn what_a_test_saw_decides_a_controls_purpose() {
    let coverage = Project::new().measure(&fixture(BOOKING));
    for (label, expected) in [
        ("削除", ["deletes", "asked_before_it_acted"]),
        ("一覧をダウンロード", ["downloads", "downloaded_a_file"]),
        ("検索", ["filters", "submits_a_search"]),
    ] {
        assert_eq!(ruling(&coverage, label), expected, "{label}");
    }
}

#[test]
fn a_write_that_a_probe_held_back_shows_that_its_control_changes_data() {
    let project = Project::new();
    let before = project.measure(&lab("effects"));
    assert_eq!(ruling(&before, "Sync"), ["unknown", ""]);
    project.ok(&["plan", "--drafts", "tests/drafts"]);
    let after = project.measure(&lab("effects-probes-1"));
    assert_eq!(
        ruling(&after, "Sync"),
        ["switches", "wrote_or_asked_a_question"]
    );
    assert_eq!(ruling(&after, "Idle"), ["unknown", ""]);
}

#[test]
fn a_page_of_a_sitemap_has_the_impact_that_an_analysis_would_give_it() {
    let project = Project::with_config("hazards: [{ url: /tidy, kind: delete }]");
    let urls = ["admin", "news", "tidy"].map(|page| format!("https://shop.example/{page}"));
    project.write("pages.txt", urls.join("\n"));
    let arguments = [
        "plan",
        "--json",
        "--url",
        "https://shop.example",
        "--sitemap",
        "pages.txt",
    ];
    let plan = project.ok(&arguments).json();
    let impact = |id| the(&plan["test_instructions"], "id", id)["risk"]["impact"].clone();
    assert_eq!(
        ["page:/admin", "page:/news", "page:/tidy"].map(impact),
        [5, 3, 5]
    );
}
