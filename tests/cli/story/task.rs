//! The text of the test task.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::tracking::run_with_tags;
use super::*;
use crate::support::{SHOP, lab, texts};

#[test]
fn each_of_the_eleven_sections_draws_on_the_inputs() {
    let project = shop();
    project.write(
        "package.json",
        r#"{"scripts": {"test:unit": "vitest run", "test:watch": "vitest", "build": "tsc"}}"#,
    );
    project.write(
        "vitest.config.ts",
        "export default { test: { coverage: { thresholds: { lines: 85 } } } };",
    );
    plan(&project, &["US001"]);
    let task = preview(&project, "US001");
    let sections: [(&str, &[&str]); 11] = [
        (
            "Context",
            &[
                "so that I pay less",
                "T001: Add the coupon form",
                "A code in lower case (AC4)",
                "An expired voucher (no scenario",
                "Unit tests: vitest",
                "Playwright, in `tests`",
                "Find controls by role",
            ],
        ),
        (
            "Risk Priority Matrix",
            &[
                "| AC1 | A valid coupon takes 10% off | passed | 5 | 4 | 20 | comment: money | E2E |",
            ],
        ),
        (
            "E2E Tests",
            &["`@US001-AC1`", "$268.20", "That coupon is not valid."],
        ),
        (
            "Integration Tests",
            &["the order summary shows the reduced total; the next cart has no coupon"],
        ),
        (
            "Unit Tests",
            &["`TRAIL10`, two times", "complex logic: money"],
        ),
        (
            "Critical Path Coverage",
            &["4 of 4", "`@US001-AC4` Code in lower case (9): no test"],
        ),
        (
            "Definition of Done",
            &[
                "`npm run test:unit` passes",
                "`npx playwright test --project guest` passes",
                "lines 85%",
            ],
        ),
        (
            "Existing Tests to Fix/Update",
            &["the total has a new label (T001)"],
        ),
        ("Infrastructure Changes", &["`package.json`: a script"]),
        (
            "Documentation Updates",
            &["The help page", "tests/README.md"],
        ),
        ("Legacy Code Cleanup", &["the rate is written out twice"]),
    ];
    assert!(task.starts_with("# Tests for Story: Pay less with a coupon\n"));
    let headings: Vec<_> = task
        .lines()
        .filter_map(|line| line.strip_prefix("## "))
        .collect();
    assert_eq!(headings, sections.map(|(heading, _)| heading));
    for (heading, facts) in sections {
        for fact in facts {
            assert!(
                section(&task, heading).contains(fact),
                "no {fact:?} under {heading} in:\n{task}"
            );
        }
    }
    assert!(!task.contains("watch"));
}

#[test]
fn a_section_with_nothing_to_hold_says_so_in_the_language_asked_for() {
    let project = shop();
    for (lang, nothing) in [("en", "None"), ("ja", "-->\n\nなし")] {
        plan(&project, &["US005", "--lang", lang]);
        let task = preview(&project, "US005");
        assert_eq!(task.contains("\n## 単体テスト\n"), lang == "ja");
        for heading in [
            "Integration Tests",
            "Unit Tests",
            "Infrastructure Changes",
            "Legacy Code Cleanup",
        ] {
            assert!(
                section(&task, heading).trim().starts_with(nothing),
                "{heading} in:\n{task}"
            );
        }
    }
}

#[test]
fn a_test_with_the_scenarios_wording_is_a_candidate_until_it_has_the_tag() {
    let project = shop();
    project.measure(&fixture(SHOP));
    assert_eq!(
        items(&plan(&project, &["US005"])["planned_scenarios"]).len(),
        2
    );
    let task = preview(&project, "US005");
    assert!(
        section(&task, "E2E Tests")
            .contains("a wrong password is refused`, which opens `/login`, may cover this already"),
        "{task}"
    );

    run_with_tags(&project, 2, &[("a wrong password is refused", "US005-AC3")]);
    let payload = plan(&project, &["US005"]);
    assert_eq!(
        matrix(&payload),
        ["AC1 5x3 e2e", "AC3 5x3 e2e", "AC2 3x3 -"]
    );
    assert_eq!(items(&payload["planned_scenarios"]).len(), 1);
    assert!(
        section(&preview(&project, "US005"), "E2E Tests")
            .contains("covered by `a wrong password is refused`")
    );
    let instructions = project.json("othello-out/test-instructions/instruction_iteration-3.json");
    let ids = texts(&instructions["test_instructions"], "id");
    assert!(
        ids.contains(&"US005-AC1") && !ids.contains(&"US005-AC3"),
        "{ids:?}"
    );
}

#[test]
fn failing_tests_are_listed_to_be_fixed() {
    let project = shop();
    let coverage = project.measure(&lab("outcomes"));
    plan(&project, &["US005"]);
    let task = preview(&project, "US005");
    let listed = section(&task, "Existing Tests to Fix/Update")
        .trim()
        .lines()
        .count();
    let is_failing = |test: &&Value| test["status"] == "failed" || test["expected_to_fail"] == true;
    assert!(listed > 1);
    assert_eq!(
        listed,
        items(&coverage["test_records"])
            .iter()
            .filter(is_failing)
            .count()
    );
}

#[test]
fn a_storys_text_stays_text_and_its_secrets_stay_out() {
    let config = "target_systems: [{url: 'http://127.0.0.1:4310', credentials: {password_env: SHOP_PASSWORD}}]";
    let project = Project::with_config(config).env("SHOP_PASSWORD", "tangerine-kayak-42");
    let markup = r"\<img src=x\> \[a\](b) x | y \`\<b\> ``<i>`";
    project.write("one.md", format!("# US009: {markup}\n## Acceptance Criteria\n- Given {markup}\n  When I type tangerine-kayak-42 {markup}\n  Then {markup}\n"));
    plan(&project, &["one.md", "--apply"]);
    for text in [
        project.read("tasks/T001-tests-img-src-x-a-b.md"),
        project.read("othello-out/test-instructions/instruction_iteration-1.md"),
    ] {
        let is_markup = |event: &Event| {
            matches!(
                event,
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
            )
        };
        assert_eq!(
            Parser::new_ext(&text, Options::ENABLE_TABLES).find(is_markup),
            None,
            "{text}"
        );
        assert!(!text.contains("tangerine"));
    }
    assert!(
        project
            .workspace()
            .values()
            .all(|file| !String::from_utf8_lossy(file).contains("tangerine"))
    );
}
