//! Risk, routes, diagnoses and the instructions made from them.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, edit_specs, fixture, items, lab, read_json, texts, the};

fn planned(config: &str, input: &str) -> (Project, Value, Value) {
    let project = Project::with_config(config);
    let coverage = project.measure(input);
    let plan = project.ok(&["plan", "--json"]).json();
    (project, coverage, plan)
}

fn priority(coverage: &Value, name: &str) -> u64 {
    the(&coverage["controls"], "name", name)["risk"]["priority"]
        .as_u64()
        .unwrap()
}

#[test]
fn the_first_plan_explores_from_the_url() {
    let project = Project::new();
    let plan = project
        .ok(&[
            "plan",
            "--url",
            "http://127.0.0.1:4310",
            "--browser",
            "firefox",
            "--json",
        ])
        .json();
    assert_eq!(
        plan,
        project.json("othello-out/test-instructions/instruction_iteration-1.json")
    );
    assert_eq!(
        (&plan["iteration"], &plan["browser"]),
        (&json!(1), &json!("firefox"))
    );
    assert_eq!(
        plan["test_instructions"][0]["route"],
        json!([{"action": "goto", "url": "http://127.0.0.1:4310"}])
    );
}

#[test]
fn a_plan_takes_as_many_features_as_the_config_says() {
    let config = "coverage: {known_pages: [/a, /b]}\nplan: {pages: 1, controls: 2, readouts: 0, viewpoints: 0}";
    let (_, _, plan) = planned(config, &fixture(SHOP));
    assert_eq!(
        texts(&plan["test_instructions"], "kind"),
        ["form", "form", "page"]
    );
}

#[test]
fn a_plan_names_each_feature_with_a_gap_or_says_how_many_do_not_fit() {
    let many =
        Vec::from_iter((0..80).map(|at| format!("/page-{}{}", at / 26, (b'a' + at % 26) as char)));
    for (pages, is_whole) in [(String::new(), true), (many.join(", "), false)] {
        let (project, coverage, plan) = planned(
            &format!("coverage: {{known_pages: [{pages}]}}"),
            &fixture(SHOP),
        );
        let markdown = project.read("othello-out/test-instructions/instruction_iteration-2.md");
        assert!(markdown.split_whitespace().count() <= 1200);
        let open = items(&coverage["features"])
            .iter()
            .filter(|own| own["state"] != "tested");
        let named = items(&plan["test_instructions"])
            .iter()
            .filter(|own| own["feature"].is_string());
        let left_out = open.count() - named.count();
        assert_eq!(left_out == 0, is_whole);
        let hint = format!(
            "`othello show --checklist` gives all that is left, with {left_out} more features"
        );
        assert_eq!(markdown.contains(&hint), !is_whole, "{markdown}");
        assert!(!markdown.contains("katakana"));
    }
}

#[test]
fn checkout_and_account_deletion_outrank_everything_cosmetic() {
    let (_, coverage, plan) = planned("", &fixture(SHOP));
    assert_eq!(
        texts(&plan["test_instructions"], "target")[..3],
        [
            "button \"Place order\" on /checkout",
            "button \"Save profile\" on /account",
            "button \"Delete permanently\" on /account"
        ]
    );
    assert!(
        priority(&coverage, "Place order") >= 15 && priority(&coverage, "Delete permanently") >= 15
    );
    assert!(priority(&coverage, "Keep my account") <= 8);
    assert_eq!(
        the(&coverage["pages"], "pattern", "/help")["state"],
        "untested"
    );
}

#[test]
fn the_configs_risk_rules_have_the_last_word() {
    let config = "risk: [{url: /help, impact: 5, probability: 5, reason: legal duty}, {selector: dialog, impact: 1, reason: behind a flag}]";
    let (_, coverage, plan) = planned(config, &fixture(SHOP));
    let first = &plan["test_instructions"][0];
    assert_eq!(
        (
            &first["id"],
            &first["risk"]["priority"],
            &first["risk"]["reasons"][0]
        ),
        (&json!("page:/help"), &json!(25), &json!("legal duty"))
    );
    assert!(priority(&coverage, "Delete permanently") <= 5);
}

#[test]
fn errors_failing_tests_and_novelty_raise_the_probability() {
    let project = Project::new();
    let calm = project.measure(&lab("unsharded"));
    project.write("baseline.json", json!({"format_version": 1, "id_scheme": 1, "coverage_summary": {}, "evidence": {"complete": true}, "pages": [], "controls": [], "test_records": []}).to_string());
    let new = project
        .ok(&["analyze", "--json", "--baseline", "baseline.json"])
        .json();
    let troubled = Project::new().measure(&lab("outcomes"));
    let risk = |coverage: &Value| the(&coverage["controls"], "name", "Polite")["risk"].clone();
    let probability = |coverage: &Value| risk(coverage)["probability"].as_u64().unwrap();
    assert_eq!(
        (probability(&new), probability(&troubled)),
        (probability(&calm) + 1, probability(&calm) + 2)
    );
    assert!(items(&risk(&troubled)["reasons"]).contains(&json!("the page logged errors")));
}

#[test]
fn a_gap_has_the_shortest_route_its_login_state_and_a_test_to_start_from() {
    let (_, coverage, _) = planned("", &fixture(SHOP));
    let gap = the(&coverage["controls"], "name", "Delete permanently");
    assert_eq!(
        (
            &gap["route"][0],
            &gap["route"][1]["name"],
            items(&gap["route"]).len()
        ),
        (
            &json!({"action": "goto", "url": "/account"}),
            &json!("Delete account"),
            2
        )
    );
    let access = &gap["access"];
    assert_eq!(
        (&access["project"], &access["storage_state"]),
        (&json!("signed-in"), &json!("playwright/.auth/user.json"))
    );
    assert_eq!(
        (&access["file"], &access["line"]),
        (&json!("tests/account.signed-in.spec.ts"), &json!(3))
    );
    let to_help = &the(&coverage["pages"], "pattern", "/help")["route"];
    assert_eq!(
        (texts(to_help, "action"), &to_help[1]["name"]),
        (vec!["goto", "click"], &json!("Help and contact"))
    );
}

#[test]
fn a_forms_fields_make_one_scenario_in_the_layout_of_playwrights_generator() {
    let (project, coverage, plan) = planned("", &fixture(SHOP));
    let checkout = &plan["test_instructions"][0];
    for field in ["Full name", "Postal code", "Place order"] {
        assert!(
            items(&checkout["squares"]).contains(&the(&coverage["controls"], "name", field)["id"]),
            "{field}"
        );
    }
    let markdown = project.read("othello-out/test-instructions/instruction_iteration-2.md");
    let mut rest = markdown.as_str();
    for part in [
        "## Application Overview",
        "## Test Scenarios",
        "### 1. ",
        "**Seed:** `tests/checkout.signed-in.spec.ts`",
        "#### 1.1. ",
        "**File:** `tests/",
        "**Steps:**\n  1. Get to `/checkout`",
        "\n    - expect: ",
        "`Full name`",
        "bad input is refused",
        "#### 1.2. ",
    ] {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part} in its place"))
            .1;
    }
}

#[test]
fn a_gap_planned_twice_in_vain_is_stuck_and_gives_way() {
    let project = Project::with_config(
        "plan: {pages: 0, controls: 1}\ncoverage_threshold: {stop_if_no_improvement: false}",
    );
    project.measure(&fixture(SHOP));
    project.copy(&fixture(SHOP), "run");
    let mut targets = Vec::new();
    for round in 0..3 {
        targets
            .push(project.ok(&["plan", "--json"]).json()["test_instructions"][0]["target"].clone());
        let mut report = read_json(fixture("shop/recorded/report.json"));
        edit_specs(&mut report, &|spec| {
            let is_kept = spec["title"] == "sign in";
            spec["title"] = json!(format!("try {round}"));
            is_kept
        });
        project.write("run/report.json", report.to_string());
        project.ok(&["collect", "--partial", "run/report.json"]);
        let findings = project.analyze()["findings"].to_string();
        assert_eq!(
            findings.contains("Place order\\\" on /checkout was planned 2 times"),
            round > 0
        );
    }
    assert_eq!(
        targets,
        [
            "button \"Place order\" on /checkout",
            "button \"Place order\" on /checkout",
            "button \"Save profile\" on /account"
        ]
    );
}

#[test]
fn failed_tests_come_first_with_a_diagnosis() {
    let (_, coverage, plan) = planned("", &lab("outcomes"));
    assert_eq!(
        texts(&plan["test_instructions"], "kind")[..8],
        ["repair"; 8]
    );
    let diagnosis = |title| the(&plan["test_instructions"], "target", title)["diagnosis"].clone();
    let stale = diagnosis("fails on a locator that matches nothing");
    assert_eq!(
        (&stale["step"], &stale["kind"], &stale["page"]),
        (&json!(2), &json!("timeout"), &json!("/counter"))
    );
    assert_eq!(
        (&stale["call"], &stale["nearest"][0]["name"]),
        (
            &json!("click getByRole('button', { name: 'Increment' })"),
            &json!("Increase")
        )
    );
    assert!(texts(&stale["present"], "name").contains(&"Reset"));
    let wrong = diagnosis("fails on the wrong text");
    assert_eq!(
        (&wrong["step"], &wrong["kind"], &wrong["matched_nothing"]),
        (&json!(3), &json!("execution"), &json!(false))
    );
    assert_eq!(
        texts(&coverage["findings"], "kind")
            .iter()
            .filter(|kind| **kind == "stale_locator")
            .count(),
        2
    );
}

#[test]
fn errors_and_broken_links_are_findings_though_every_test_passed() {
    for version in ["credit-1.40", "credit-1.66"] {
        let coverage = Project::new().measure(&lab(version));
        let messages = texts(&coverage["findings"], "message").join("\n");
        for expected in [
            "the link to /credit/missing leads to a 404 reply",
            "500 reply",
            "uncaught exception on /credit/",
            "console error on /credit/",
        ] {
            assert!(
                messages.contains(expected),
                "{version}: no {expected} in {messages}"
            );
        }
    }
}

#[test]
fn console_messages_are_filtered_by_level_pattern_duplicates_and_count() {
    let levels = |config: &str| {
        let coverage =
            Project::with_config(&format!("console: {{{config}}}")).measure(&lab("secrets"));
        texts(&coverage["console"], "level").join(" ")
    };
    assert_eq!(levels("levels: [error]"), "exception error error");
    assert_eq!(levels("levels: [exception]"), "exception");
    assert_eq!(
        levels("levels: [error], exclude: ['^Weak']"),
        "exception error"
    );
    assert_eq!(levels("levels: [error], include: [expires]"), "error");
    assert_eq!(levels("levels: [error], max_messages: 1"), "exception");
    assert_eq!(levels("levels: [warn]"), levels("levels: [warning]"));
}

#[test]
fn titles_and_page_text_stay_data_in_the_markdown() {
    let (project, _, _) = planned("", &lab("outcomes"));
    let markdown = project.read("othello-out/test-instructions/instruction_iteration-2.md");
    assert!(markdown.contains("<script>"));
    for event in pulldown_cmark::Parser::new(&markdown) {
        use pulldown_cmark::{Event, Tag};
        assert!(
            !matches!(
                event,
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
            ),
            "{event:?}"
        );
    }
}
