//! The recording `oddities`: settings, results and addresses that few projects have.

use crate::support::{Project, lab, texts, the};

#[test]
fn a_test_that_fails_and_then_skips_itself_is_flaky_and_earns_nothing() {
    let coverage = Project::new().measure(&lab("oddities"));
    let id = "oddities.spec.ts › fails and then skips itself";
    assert_eq!(the(&coverage["test_records"], "id", id)["status"], "flaky");
    assert_ne!(
        the(&coverage["pages"], "id", "page:/about")["state"],
        "tested"
    );
    // One of these has a number as the type of an annotation.
    assert_eq!(coverage["tests"]["passed"], 3);
}

#[test]
fn screen_codes_are_pages_and_a_session_id_is_no_part_of_one() {
    let project = Project::new();
    let coverage = project.measure(&lab("oddities"));
    assert_eq!(
        texts(&coverage["pages"], "pattern"),
        [
            "/SCR001",
            "/SCR002",
            "/SCR003",
            "/about",
            "/basket.do",
            "/oddities"
        ]
    );
    project.ok(&["plan", "--mcp", "--drafts", "drafts"]);
    project.ok(&["report"]);
    for (name, content) in project.workspace() {
        assert!(
            !String::from_utf8_lossy(&content).contains("0A1B2C3D4E5F"),
            "{name}"
        );
    }
}

#[test]
fn each_of_several_test_id_attributes_counts() {
    let project =
        Project::with_config("risk: [{name: Export, impact: 5, reason: behind a test id}]");
    let coverage = project.measure(&lab("oddities"));
    assert_eq!(
        the(&coverage["controls"], "name", "Refresh")["state"],
        "tested"
    );
    for id in ["first-tool", "second-tool"] {
        the(
            &coverage["controls"],
            "locator",
            &format!("getByTestId('{id}')"),
        );
    }
    project.ok(&["plan", "--mcp"]);
    let written = project.read("othello-out/test-instructions/instruction_iteration-2.json");
    assert!(
        written.contains("data-cy") && !written.contains("data-testid"),
        "{written}"
    );
}

#[test]
fn another_origins_error_is_not_the_apps() {
    let coverage = Project::new().measure(&lab("oddities"));
    assert_eq!(texts(&coverage["findings"], "kind"), ["unnamed_control"]);
}
