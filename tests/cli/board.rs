//! The board against lists that were worked out from the apps' source.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Project, SHOP, fixture, items, lab, read_json, texts, the};

#[track_caller]
fn assert_board(coverage: &Value, name: &str) {
    let expected = read_json(format!(
        "{}/tests/expected/{name}.json",
        env!("CARGO_MANIFEST_DIR")
    ));
    let pages = |board: &Value| {
        items(&board["pages"])
            .iter()
            .map(|page| format!("{} {}", page["pattern"], page["state"]))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(pages(coverage), pages(&expected));
    let mut extra = items(&coverage["controls"]).to_vec();
    for wanted in items(&expected["controls"]) {
        let found = extra.iter().position(|control| {
            let page = if control["shared"] == true {
                json!(["shared"])
            } else {
                control["pages"].clone()
            };
            (&control["role"], &control["state"]) == (&wanted["role"], &wanted["state"])
                && page == json!([wanted["page"]])
                && items(&control["names"]).contains(&wanted["name"])
        });
        extra.remove(found.unwrap_or_else(|| panic!("{wanted} is not on the board")));
    }
    assert_eq!(extra, [] as [Value; 0]);
    assert_eq!(
        items(&coverage["unattributed"]).len() as u64,
        expected["unattributed"].as_u64().unwrap_or(0)
    );
}

/// Each square's id and state.
fn squares(coverage: &Value) -> BTreeSet<String> {
    let all = items(&coverage["pages"])
        .iter()
        .chain(items(&coverage["controls"]));
    all.map(|square| format!("{} {}", square["id"], square["state"]))
        .collect()
}

#[test]
fn the_shops_board_is_the_one_in_its_source() {
    let coverage = Project::new().measure(&fixture(SHOP));
    assert_board(&coverage, "shop");
    let summary = &coverage["coverage_summary"];
    assert_eq!(summary["percentage"], 38.6);
    assert_eq!(
        items(&coverage["uncovered"]["pages"]).len()
            + items(&coverage["uncovered"]["elements"]).len(),
        43
    );
    assert_eq!(
        the(&coverage["controls"], "name", "Filter")["tests"],
        json!([
            "[signed-in] › orders.signed-in.spec.ts › orders › the list can be filtered by status"
        ])
    );
}

#[test]
fn five_playwright_versions_give_one_board() {
    let boards = ["1.40", "1.48", "1.56", "1.63", "1.66"].map(|version| {
        let coverage = Project::new().measure(&lab(&format!("credit-{version}")));
        assert_board(&coverage, "credit");
        assert_eq!(coverage["evidence"]["complete"], true, "{version}");
        squares(&coverage)
    });
    assert!(boards.iter().all(|board| *board == boards[0]));
}

#[test]
fn random_ids_and_row_counts_do_not_change_square_ids() {
    let [first, second] =
        ["identity-a", "identity-b"].map(|name| Project::new().measure(&lab(name)));
    assert_board(&first, "identity");
    assert_eq!(squares(&first), squares(&second));
}

#[test]
fn a_moved_run_and_a_moved_workspace_give_the_same_board() {
    let expected = squares(&Project::new().measure(&fixture(SHOP)));
    let project = Project::new();
    project.copy(&fixture(SHOP), "downloads/run 7");
    project.ok(&[
        "--workspace",
        "first",
        "collect",
        "downloads/run 7/report.json",
    ]);
    std::fs::remove_dir_all(project.path("downloads")).unwrap();
    std::fs::rename(project.path("first"), project.path("othello-out")).unwrap();
    assert_eq!(squares(&project.analyze()), expected);
}

#[test]
fn traces_without_their_report_give_the_same_board_and_tests() {
    let with_report = Project::new().measure(&fixture(SHOP));
    let project = Project::new();
    project.copy(&fixture(SHOP), "test-results");
    std::fs::remove_file(project.path("test-results/report.json")).unwrap();
    project.ok(&["collect"]);
    let bare = project.analyze();
    assert_eq!(squares(&bare), squares(&with_report));
    assert_eq!(
        texts(&bare["test_records"], "id"),
        texts(&with_report["test_records"], "id")
    );
}

#[test]
fn a_report_and_its_traces_may_be_collected_apart() {
    let project = Project::new();
    project.copy(&fixture(SHOP), "traces");
    std::fs::create_dir(project.path("far")).unwrap();
    std::fs::rename(
        project.path("traces/report.json"),
        project.path("far/report.json"),
    )
    .unwrap();
    project
        .ok(&["collect", "far/report.json"])
        .says("0 of 10 tests have traces");
    assert_board(&project.measure("traces"), "shop");
}

#[test]
fn a_blob_report_gives_what_the_json_report_of_its_run_gives() {
    for name in ["blob", "blob-1.48"] {
        let [blob, json] = [name.to_owned(), format!("{name}-json")]
            .map(|name| Project::new().measure(&lab(&name)));
        assert_eq!(squares(&blob), squares(&json));
        assert_eq!(
            blob["tests"],
            json!({"total": 6, "passed": 4, "failed": 0, "flaky": 1, "skipped": 1, "not_run": 0})
        );
        assert_eq!(
            texts(&blob["test_records"], "id"),
            texts(&json["test_records"], "id")
        );
        let both = Project::new();
        both.ok(&["collect", &lab(name), &lab(&format!("{name}-json"))]);
        let both = both.analyze();
        assert_eq!(
            (
                squares(&both),
                &both["tests"],
                &both["evidence"]["complete"]
            ),
            (squares(&json), &json["tests"], &json!(true))
        );
    }
}

#[test]
fn junit_gives_library_traces_their_outcomes() {
    let coverage = Project::new().measure(&lab("pytest"));
    assert_eq!(
        coverage["tests"],
        json!({"total": 5, "passed": 3, "failed": 1, "flaky": 0, "skipped": 1, "not_run": 0})
    );
    for (name, state) in [
        ("Increase", "tested"),
        ("Decrease", "failing"),
        ("Greet", "tested"),
        ("Double", "untested"),
    ] {
        assert_eq!(
            the(&coverage["controls"], "name", name)["state"],
            state,
            "{name}"
        );
    }
    assert_eq!(coverage["evidence"]["complete"], true);
}

#[test]
fn the_folders_of_both_mcp_servers_are_read() {
    for name in ["mcp", "fast-mcp"] {
        let project = Project::new();
        project.ok(&["collect", &lab(name)]);
        let coverage = project
            .ok(&["analyze", "--json"])
            .says("no report gives the outcome of 1 trace")
            .json();
        for (control, state) in [
            ("Greet", "tested"),
            ("Increase", "touched"),
            ("Decrease", "untested"),
        ] {
            assert_eq!(
                the(&coverage["controls"], "name", control)["state"],
                state,
                "{name}: {control}"
            );
        }
    }
}

#[test]
fn touched_squares_count_only_when_the_config_says_so() {
    let summary = &Project::with_config("coverage: {credit: touched}").measure(&fixture(SHOP))["coverage_summary"];
    assert_eq!(
        (&summary["percentage"], &summary["tested_elements"]),
        (&json!(44.3), &json!(14))
    );
}

#[test]
fn a_locale_pattern_folds_pages_and_their_controls() {
    let on_carts = |coverage: &Value| -> Vec<Value> {
        let is_on_cart = |control: &&Value| {
            control["shared"] != true && control["pages"][0].as_str().unwrap().ends_with("/cart")
        };
        items(&coverage["controls"])
            .iter()
            .filter(is_on_cart)
            .cloned()
            .collect()
    };
    let apart = on_carts(&Project::new().measure(&lab("identity-a")));
    let coverage =
        Project::with_config("coverage: {patterns: ['/:locale/cart']}").measure(&lab("identity-a"));
    let folded = on_carts(&coverage);
    // Each language's page has a field and a button.
    assert_eq!((apart.len(), folded.len()), (4, 2));
    assert!(
        folded
            .iter()
            .all(|control| control["pages"] == json!(["/:locale/cart"])
                && items(&control["names"]).len() == 2),
        "{folded:#?}"
    );
    assert!(!texts(&coverage["pages"], "pattern").contains(&"/ja/cart"));
}

#[test]
fn ignores_groups_and_known_pages_shape_the_board() {
    let project = Project::with_config(
        "coverage:
  known_pages: [/admin, 'https://shop.example/delivery/']
  ignore:
    - {url: /checkout, reason: owned by the payment team}
    - {name: 'sign out', reason: covered elsewhere}
    - {selector: dialog, reason: not yet released}
  groups:
    - {selector: 'input[type=radio]', url: '/products/*', label: Colour, reason: one swatch}",
    );
    let coverage = project.measure(&fixture(SHOP));
    let (pages, names) = (
        texts(&coverage["pages"], "pattern"),
        texts(&coverage["controls"], "name"),
    );
    assert!(
        pages.contains(&"/admin") && pages.contains(&"/delivery") && !pages.contains(&"/checkout")
    );
    for gone in [
        "Place order",
        "Sign out",
        "Delete permanently",
        "Keep my account",
        "Moss",
    ] {
        assert!(!names.contains(&gone), "{gone}");
    }
    assert!(names.contains(&"Delete account"));
    assert_eq!(
        the(&coverage["controls"], "name", "Colour")["state"],
        "tested"
    );
    assert_eq!(
        the(&coverage["ignored"], "reason", "covered elsewhere")["squares"],
        1
    );
    assert!(!texts(&coverage["findings"], "kind").contains(&"unused_rule"));
}

#[test]
fn a_rule_that_matches_nothing_gets_a_warning() {
    let project = Project::with_config(
        "coverage:
  patterns: ['/blog/:slug']
  origins: ['http://127.0.0.1:9']
  ignore: [{selector: '#chat', reason: a}]
  groups: [{name: 'Day *', reason: b}]
risk: [{url: /wallet, impact: 5, reason: c}]",
    );
    project.ok(&["collect", &fixture(SHOP)]);
    let mut output = project.ok(&["analyze"]);
    for rule in [
        "coverage.patterns (/blog/:slug)",
        "coverage.origins (http://127.0.0.1:9)",
        "coverage.ignore[0] (selector: #chat)",
        "coverage.groups[0] (name: Day *)",
        "risk[0] (url: /wallet)",
    ] {
        output = output.says(&format!("warning: the rule {rule} matches nothing"));
    }
}

#[test]
fn changed_selectors_need_a_new_collect_which_replaces_the_evidence() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project.write(
        "othello.yml",
        "coverage: {ignore: [{selector: dialog, reason: r}]}",
    );
    project
        .run(&["analyze"])
        .exits(3)
        .says("run `othello collect` on them again");
    let coverage = project.measure(&fixture(SHOP));
    assert_eq!(coverage["iteration"], 1);
    assert!(!texts(&coverage["controls"], "name").contains(&"Keep my account"));
}

fn home_test(change: impl Fn(&str, String) -> String) -> Project {
    let project = Project::new();
    project.write(
        "run/trace.zip",
        crate::support::edited_trace(
            &fixture("shop/recorded/browse-商品名で検索できる-guest/trace.zip"),
            change,
        ),
    );
    project.ok(&["collect", "run"]);
    project
}

#[test]
fn a_newer_trace_format_is_read_with_a_warning() {
    let project = home_test(|_, text| {
        text.replace("\"version\":10", "\"version\":11")
            .replace("\"messageType\":\"", "\"messageType\":[],\"x\":\"")
    });
    let coverage = project
        .ok(&["analyze", "--json"])
        .says("warning: trace format 11 is newer")
        .json();
    assert_eq!(
        the(&coverage["controls"], "name", "Search")["state"],
        "tested"
    );
}

#[test]
fn a_newer_format_that_cannot_be_read_gives_no_silently_empty_board() {
    let coverage = home_test(|_, text| {
        text.replace("\"version\":10", "\"version\":11")
            .replace("\"html\":", "\"tree\":")
    })
    .analyze();
    assert_eq!(
        (
            &coverage["evidence"]["complete"],
            &coverage["coverage_summary"]["percentage"]
        ),
        (&json!(false), &Value::Null)
    );
    assert!(
        coverage["evidence"]["problems"][0]
            .as_str()
            .unwrap()
            .contains("no DOM snapshots")
    );
}

#[test]
fn a_stylesheet_that_the_trace_lacks_is_reported() {
    let project = home_test(|name, text| {
        if name.ends_with(".network") {
            text.lines()
                .filter(|line| !line.contains("shop.css"))
                .collect::<Vec<_>>()
                .join("\n")
        } else {
            text
        }
    });
    project
        .ok(&["analyze"])
        .says("warning: the stylesheet /shop.css is not in the trace");
}
