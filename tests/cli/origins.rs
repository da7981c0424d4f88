//! Tests that go beyond the origin of their base URL. The expected values come from lab/site/origins.

use serde_json::Value;

use crate::html::block;
use crate::support::{Project, items, lab, texts};

const HOME: &str = "/origins/home";
const BOARD: &str = "http://*.localhost:4320/origins/board";
const OFFICE: &str = "http://office.example:4320/origins/office";
const REPORTS: &str = "http://reports.example:4320/origins/reports";

fn measured(config: &str) -> (Project, Value) {
    let project = Project::with_config(config);
    let coverage = project.measure(&lab("origins"));
    (project, coverage)
}

/// The labels of the controls on a page that have this state.
fn labels<'c>(coverage: &'c Value, page: &str, state: &str) -> Vec<&'c str> {
    let controls = items(&coverage["controls"]).iter();
    let own = controls.filter(|control| control["pages"][0] == page && control["state"] == state);
    own.map(|control| control["label"].as_str().unwrap())
        .collect()
}

fn messages<'c>(coverage: &'c Value, kind: &str) -> Vec<&'c str> {
    let findings = items(&coverage["findings"]).iter();
    let own = findings.filter(|finding| finding["kind"] == kind);
    own.map(|finding| finding["message"].as_str().unwrap())
        .collect()
}

#[test]
fn work_on_the_apps_other_origins_counts_and_a_provider_does_not() {
    let (project, coverage) = measured("");
    assert_eq!(
        texts(&coverage["pages"], "pattern"),
        [HOME, BOARD, OFFICE, REPORTS]
    );
    assert_eq!(
        labels(&coverage, BOARD, "tested"),
        ["Add card", "Leave board"]
    );
    assert_eq!(
        labels(&coverage, BOARD, "untested"),
        ["Archive board", "Invite member"]
    );
    assert_eq!(labels(&coverage, REPORTS, "untested"), ["Export"]);
    assert_eq!(labels(&coverage, OFFICE, "untested"), ["Close the books"]);

    // Four pages and nine controls are tested, and four controls are not.
    project.ok(&["report", "--fail-under", "76"]);
    project.run(&["report", "--fail-under", "77"]).exits(1);
    let starts = [
        "http://id.localhost:4320 seems to be a provider",
        "http://pay.example:4320 seems to be a provider",
        "http://wallet.example:4320 seems to be a provider",
        "tests also work on http://*.localhost:4320, so it counts",
        "tests also work on http://office.example:4320, so it counts",
        "tests also work on http://reports.example:4320, so it counts",
    ];
    let said = messages(&coverage, "other_origin");
    assert_eq!(said.len(), starts.len());
    for (message, start) in said.iter().zip(starts) {
        assert!(message.starts_with(start), "{message}");
    }
    project.ok(&["analyze"]).says(starts[0]);
}

#[test]
fn the_config_decides_for_each_origin_that_it_names() {
    let (_, coverage) = measured(
        "coverage:
  origins: ['http://team*.localhost:*', 'http://pay.example:4320', 'https://*.unused.example']
  ignore:
    - { url: 'http://reports.example:4320/*', reason: Another team's }
    - { url: 'http://wallet.example*', reason: A provider }
    - { url: 'http://id.localhost:4320/*', reason: A provider }
    - { url: 'http://office.example:4320/*', reason: Another team's }",
    );
    assert_eq!(
        texts(&coverage["pages"], "pattern"),
        [
            HOME,
            "http://acme.localhost:4320/origins/board",
            "http://pay.example:4320/origins/pay",
            "http://team*.localhost:*/origins/board",
        ]
    );
    let [counted] = messages(&coverage, "other_origin")[..] else {
        panic!("{}", coverage["findings"]);
    };
    assert!(counted.starts_with("tests also work on http://acme.localhost:4320"));
    assert_eq!(
        messages(&coverage, "unused_rule"),
        ["the rule coverage.origins (https://*.unused.example) matches nothing"]
    );
}

#[test]
fn a_gap_on_a_tenants_subdomain_has_a_real_address_and_a_picture() {
    let (project, coverage) = measured("");
    let board = &coverage["pages"][1];
    let address = board["url"].as_str().unwrap();
    assert!(address.ends_with(".localhost:4320/origins/board") && !address.contains('*'));
    project.ok(&["report"]);
    let html = project.read("othello-out/reports/index.html");
    let pictures = block(&html, "pictures");
    for control in items(&coverage["controls"]) {
        let shows = |picture: &Value| items(&picture["squares"]).contains(&control["id"]);
        assert!(items(&pictures).iter().any(shows), "{control}");
    }
}
