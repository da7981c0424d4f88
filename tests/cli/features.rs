//! The features of the shop, and its minor controls. The expected values are from fixtures/shop/app and its tests.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, fixture, items, texts, the};

/// The labels of a feature's controls and readouts, and the patterns of its pages.
fn parts<'c>(coverage: &'c Value, feature: &Value) -> Vec<&'c str> {
    let lists = ["pages", "controls", "readouts"].map(|list| items(&coverage[list]));
    let all = lists.into_iter().flatten();
    let own = all.filter(|square| items(&feature["squares"]).contains(&square["id"]));
    own.filter_map(|square| square["label"].as_str().or(square["pattern"].as_str()))
        .collect()
}

fn minor_labels(coverage: &Value) -> Vec<&str> {
    let controls = items(&coverage["controls"]).iter();
    let minor = controls.filter(|control| control["minor"] == true);
    minor.filter_map(|own| own["label"].as_str()).collect()
}

#[test]
fn a_form_is_one_feature_with_its_opener_or_its_page() {
    let coverage = Project::new().measure(&fixture(SHOP));
    for (name, state, expected) in [
        (
            "Delete account",
            "partly",
            &[
                "Delete account",
                "Type DELETE to confirm",
                "Delete permanently",
            ][..],
        ),
        (
            "Sign in",
            "tested",
            &["/login", "Username", "Password", "Sign in"],
        ),
        ("Buy again", "untested", &["Buy again"]),
    ] {
        let feature = the(&coverage["features"], "name", name);
        assert_eq!(parts(&coverage, feature), expected);
        assert_eq!(feature["state"], state);
        assert_eq!(feature["risk"].is_null(), state == "tested");
        assert_eq!(feature["tests"] == json!([]), state == "untested");
    }
    // The footer has it on every page.
    let newsletter = the(&coverage["features"], "name", "Subscribe");
    assert_eq!(items(&newsletter["pages"]).len(), 8);
    assert_eq!(texts(&coverage["features"], "name")[0], "Place order");
}

#[test]
fn each_square_that_counts_is_in_the_one_feature_that_it_names() {
    let coverage = Project::new().measure(&fixture(SHOP));
    let features = items(&coverage["features"]);
    let lists = ["pages", "controls", "readouts"].map(|list| items(&coverage[list]));
    for square in lists.into_iter().flatten() {
        let holding = features
            .iter()
            .filter(|feature| items(&feature["squares"]).contains(&square["id"]));
        let expected = (square["minor"] != true).then_some(&square["feature"]);
        assert_eq!(
            Vec::from_iter(holding.map(|own| &own["id"])),
            Vec::from_iter(expected),
            "{square}"
        );
    }
    let counts = coverage["coverage_summary"]["features"]
        .as_object()
        .unwrap();
    for (state, count) in counts {
        let alike = features.iter().filter(|own| own["state"] == **state);
        assert_eq!(*count, alike.count(), "{state}");
    }
}

#[test]
fn a_minor_control_is_no_gap_unless_a_risk_rule_names_it() {
    let project = Project::with_config("plan: {controls: 99}");
    let coverage = project.measure(&fixture(SHOP));
    assert_eq!(
        minor_labels(&coverage),
        ["Dark mode", "Keep my account", "Close window"]
    );
    assert!(!coverage["uncovered"].to_string().contains("Dark mode"));
    let plan = project.ok(&["plan", "--json"]).json();
    assert!(
        !texts(&plan["test_instructions"], "target")
            .concat()
            .contains("Dark mode")
    );

    let config = "risk: [{name: Dark mode, impact: 4, reason: A contract asks for it}]";
    let named = Project::with_config(config).measure(&fixture(SHOP));
    assert_eq!(minor_labels(&named), ["Keep my account", "Close window"]);
    let gaps = |coverage: &Value| coverage["coverage_summary"]["untested_elements"].as_u64();
    assert_eq!(gaps(&named), gaps(&coverage).map(|number| number + 1));
}
