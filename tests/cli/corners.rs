//! Rarer links, steps and checks. The expected values are from the lab's corners.html and corners.spec.ts.

use serde_json::{Value, json};

use crate::support::{Project, items, lab, texts, the};

fn measured() -> Value {
    Project::new().measure(&lab("corners"))
}

fn record<'c>(coverage: &'c Value, title: &str) -> &'c Value {
    the(&coverage["test_records"], "title", title)
}

#[test]
fn a_link_is_a_control_unless_it_leads_to_a_page_or_scrolls() {
    let coverage = measured();
    let links = items(&coverage["controls"])
        .iter()
        .filter(|control| control["role"] == "link");
    assert_eq!(
        texts(&links.cloned().collect(), "name"),
        ["Run a script", "Unfold the terms", "Price list"]
    );
    assert_eq!(texts(&coverage["pages"], "pattern"), ["/about", "/corners"]);
    assert_eq!(
        the(&coverage["pages"], "pattern", "/about")["state"],
        "touched"
    );
}

#[test]
fn a_scripts_click_and_a_skipped_test_earn_nothing() {
    let coverage = measured();
    for (name, state) in [
        ("Clear", "tested"),
        ("Dismiss", "tested"),
        ("Rename", "tested"),
        ("Scripted", "untested"),
        ("Idle", "untested"),
    ] {
        assert_eq!(
            the(&coverage["controls"], "name", name)["state"],
            state,
            "{name}"
        );
    }
    let click = the(&coverage["unattributed"], "action", "blind_click");
    assert!(
        click["test"]
            .as_str()
            .unwrap()
            .ends_with("clicks from a script")
    );
}

#[test]
fn a_route_accepts_the_dialog_and_leaves_out_the_set_up() {
    let coverage = measured();
    let route = &the(&coverage["controls"], "name", "Undo")["route"];
    assert_eq!(texts(route, "action"), ["goto", "click"]);
    assert_eq!(
        (&route[1]["name"], &route[1]["accepts_dialog"]),
        (&json!("Clear"), &json!(true))
    );
}

#[test]
fn only_checks_that_held_before_the_action_are_weak() {
    let coverage = measured();
    for (title, weaknesses) in [
        ("checks what was so before", json!(["weak_check"])),
        ("checks a new title", Value::Null),
        ("waits for something to go", Value::Null),
    ] {
        assert_eq!(
            record(&coverage, title)["weaknesses"],
            weaknesses,
            "{title}"
        );
    }
    let checks = &record(&coverage, "waits for something to go")["checks"];
    assert_eq!(texts(checks, "matcher"), ["waitFor", "not.toContainText"]);
}

#[test]
fn an_ambiguous_locator_is_refused_as_written() {
    let diagnosis = &record(&measured(), "fails on an ambiguous locator")["diagnosis"].clone();
    assert_eq!(diagnosis["kind"], "validation");
}

#[test]
fn keys_sent_nowhere_are_masked() {
    let project = Project::new();
    record(
        &project.measure(&lab("corners")),
        "types into nothing, saying ***9776***",
    );
    for (name, content) in project.workspace() {
        let text = String::from_utf8_lossy(&content);
        assert!(!text.contains("quiet-harbor-29"), "{name}");
    }
}

#[test]
fn junit_xml_or_the_traces_alone_tell_the_same_as_the_json_report() {
    let whole = measured();
    for left_out in [&[][..], &["report.json"], &["report.json", "junit.xml"]] {
        let project = Project::new();
        project.copy(&lab("corners"), "run");
        for file in left_out {
            std::fs::remove_file(project.path("run").join(file)).unwrap();
        }
        let coverage = project.measure("run");
        let expected =
            json!({"total": 10, "passed": 7, "failed": 1, "flaky": 1, "skipped": 1, "not_run": 0});
        assert_eq!(coverage["tests"], expected, "{left_out:?}");
        let has_a_report = !left_out.contains(&"junit.xml");
        assert_eq!(
            coverage["evidence"]["complete"], has_a_report,
            "{left_out:?}"
        );
        assert_eq!(
            coverage["coverage_summary"], whole["coverage_summary"],
            "{left_out:?}"
        );
        assert_eq!(
            texts(&coverage["test_records"], "id"),
            texts(&whole["test_records"], "id")
        );
    }
}

#[test]
fn the_trace_of_a_surprise_pass_is_a_failure_on_its_own() {
    let coverage = Project::new().measure(&lab("outcomes/outcomes-passes-by-surprise-desktop"));
    assert_eq!(coverage["tests"]["failed"], 1);
}
