//! `show` and `set-aside`. The expected values are from fixtures/shop.

use serde_json::json;

use crate::support::{Project, SHOP, fixture, items, texts, the};

fn measured() -> Project {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project
}

#[test]
fn with_nothing_it_lists_the_features_that_lack_tests_in_one_screen() {
    let project = measured();
    let before = project.workspace();
    let lines = project.ok(&["show"]).stdout;
    assert!(lines.lines().count() <= 24, "{lines}");
    assert!(
        lines
            .lines()
            .nth(1)
            .unwrap()
            .contains("\"Place order\" on /checkout")
    );
    assert_eq!(project.workspace(), before);
    Project::new()
        .run(&["show"])
        .exits(3)
        .says("nothing has been analyzed");
}

#[test]
fn a_feature_is_found_by_its_words_its_page_or_an_address() {
    let project = measured();
    for query in [
        &["place", "ORDER"][..],
        &["/checkout"],
        &["http://127.0.0.1:4310/checkout?step=1"],
    ] {
        let found = project.ok(&[&["show", "--json"], query].concat()).json();
        assert!(
            texts(&found["features"], "name").contains(&"Place order"),
            "{query:?}"
        );
    }
    let text = project.ok(&["show", "place order"]).stdout;
    for wanted in [
        "await page.goto('/products/3');",
        "getByRole('textbox', { name: 'Postal code' })",
        "required",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    let product = project.ok(&["show", "/products/3", "--json"]).json();
    assert!(texts(&product["features"], "name").contains(&"Add to cart"));
    project
        .run(&["show", "teleport"])
        .exits(3)
        .says("no feature, page or spec");
}

#[test]
fn the_config_that_it_offers_does_correct_an_answer() {
    let project = measured();
    let coverage = project.analyze();
    let id = the(&coverage["controls"], "name", "Buy again")["id"]
        .as_str()
        .unwrap();
    let text = project.ok(&["show", id]).stdout;
    let line = |key: &str| {
        &text.lines().find(|line| line.contains(key)).unwrap()["  To correct it: ".len()..]
    };
    project.write("othello.yml", line("risk: ["));
    assert_eq!(
        the(&project.analyze()["controls"], "name", "Buy again")["risk"]["impact"],
        3
    );
    project.write("othello.yml", line("ignore: ["));
    assert!(!texts(&project.analyze()["controls"], "name").contains(&"Buy again"));
}

#[test]
fn a_spec_has_what_each_of_its_tests_earned() {
    let project = measured();
    let coverage = project.analyze();
    let button = &the(&coverage["controls"], "name", "Add to cart")["id"];
    for path in [
        "tests/cart.spec.ts",
        "./cart.spec.ts",
        "shop/tests/cart.spec.ts",
    ] {
        let found = project.ok(&["show", path, "--json"]).json();
        assert!(
            texts(&found["tests"], "test")
                .iter()
                .all(|id| id.contains("cart.spec.ts"))
        );
        assert!(
            items(&found["tests"])
                .iter()
                .any(|test| items(&test["tested"]).contains(button))
        );
    }
}

#[test]
fn what_is_set_aside_leaves_the_plan_and_stays_a_gap() {
    let project = measured();
    let figure = project.analyze()["coverage_summary"]["percentage"].clone();
    let is_planned = || {
        project
            .ok(&["plan", "--json"])
            .stdout
            .contains("Place order")
    };
    project
        .run(&["set-aside", "Place order", "--as", "impossible"])
        .exits(2);
    project
        .run(&["set-aside", "account", "--as", "duplicate", "--reason", "x"])
        .exits(2)
        .says("exactly one");
    project.ok(&[
        "set-aside",
        "Place order",
        "--as",
        "app-bug",
        "--reason",
        "The server answers 500.",
    ]);
    let coverage = project.analyze();
    assert_eq!(coverage["coverage_summary"]["percentage"], figure);
    assert_eq!(
        the(&coverage["findings"], "kind", "set_aside")["message"],
        "\"Place order\" on /checkout is set aside as a bug of the app: The server answers 500."
    );
    assert!(!is_planned());
    project.ok(&["set-aside", "Place order", "--undo"]);
    assert!(is_planned() && !project.path("othello-set-aside.json").exists());
}

#[test]
fn the_loop_stops_when_all_that_is_left_is_set_aside() {
    let project = measured();
    let features = project.ok(&["show", "--json"]).json()["features"].clone();
    let entry = |own: &serde_json::Value| json!({"name": own["name"], "as": "impossible", "reason": "No.", "squares": own["squares"]});
    let entries = json!(Vec::from_iter(items(&features).iter().map(entry)));
    project.write("othello-set-aside.json", format!("\u{feff}{entries:#}\r\n"));
    assert_eq!(project.analyze()["decision"]["reason"], "all_set_aside");
    project.run(&["plan", "--exit-code"]).exits(10);
    project.write("othello-set-aside.json", "[{");
    project
        .run(&["analyze"])
        .exits(3)
        .says("othello-set-aside.json");
}

#[test]
fn the_checklist_has_each_gap_with_its_locator_and_no_tested_part() {
    let text = measured().ok(&["show", "--checklist"]).stdout;
    for wanted in [
        "\"Place order\" on /checkout",
        "await page.goto('/products/3');",
        "getByRole('textbox', { name: 'Postal code' })",
        "getByRole('button', { name: 'Delete permanently' })",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    assert!(!text.contains("\"Add to cart\" getByRole"), "{text}");
}
