//! What becomes of each probe's run. The expected effects are those of fixtures/lab/site/effects.html.

use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Project, files_under, lab, texts};

/// A project in which the probes have run, and `plan` has made drafts of them.
pub fn drafted() -> Project {
    let project = Project::with_config("drafts: { allow: [write] }");
    for run in [
        "effects",
        "effects-probes-1",
        "effects-probes-2",
        "effects-probes-3",
    ] {
        project.measure(&lab(run));
        project.ok(&["plan", "--drafts", "tests/drafts"]);
    }
    project
}

/// The text of all the drafts, and the next plan.
static OUTCOME: LazyLock<(String, Value)> = LazyLock::new(|| {
    let project = drafted();
    let specs = files_under(&project.path("tests/drafts")).into_iter();
    let drafts = specs.filter(|(name, _)| !name.contains("probe"));
    let text = drafts.map(|(_, content)| String::from_utf8(content).unwrap());
    let plan = project.json("othello-out/test-instructions/instruction_iteration-5.json");
    (text.collect(), plan)
});

/// The body of the test or the step whose title begins so.
#[track_caller]
fn draft(title: &str) -> &'static str {
    let (_, rest) = OUTCOME.0.split_once(&format!("('{title}")).unwrap();
    rest.split("  });").next().unwrap()
}

#[test]
fn a_draft_asserts_the_effect_of_its_action() {
    for (title, assertion) in [
        (
            r#"clicking "Bold""#,
            "toHaveAttribute('aria-pressed', 'true')",
        ),
        (
            r#"clicking "Export""#,
            "suggestedFilename()).toBe('notes.txt')",
        ),
        (
            r#"clicking "Preview""#,
            "expect(opened).toHaveURL('/about')",
        ),
        (r#"clicking "Sync""#, r"=== 'POST' && /\/api\/status$/"),
        (
            r#"the link "Counter""#,
            "expect(page).toHaveURL('/counter')",
        ),
        (
            r#""Save" with "Note" left empty"#,
            "'validity.valueMissing', true",
        ),
    ] {
        assert!(draft(title).contains(assertion), "{}", draft(title));
    }
}

#[test]
fn a_draft_leaves_open_the_time_that_the_page_shows() {
    let body = draft(r#""Save" with valid input"#);
    let message = regex::Regex::new(r"toHaveText\(/Saved N-\d{3} at \.\+/\)").unwrap();
    assert!(message.is_match(body), "{body}");
}

#[test]
fn a_wait_begins_before_the_action_that_ends_it() {
    for name in ["Export", "Preview", "Sync"] {
        let body = draft(&format!(r#"clicking "{name}""#));
        assert!(
            body.find("page.waitFor").unwrap() < body.find(".click()").unwrap(),
            "{body}"
        );
    }
}

#[test]
fn a_fault_or_no_effect_gives_no_draft_and_the_plan_says_why() {
    let (drafts, plan) = &*OUTCOME;
    for (name, reason) in [
        ("Idle", "no visible effect"),
        ("Throw", "missing is not defined"),
        ("Crash", "HTTP 500"),
        ("Stuck", "could not operate it"),
        ("Day", "saw nothing come of that"),
    ] {
        assert!(!drafts.contains(name), "{name}");
        let instructions = texts(&plan["test_instructions"], "instruction");
        let mut notes = instructions
            .iter()
            .flat_map(|own| own.split(" Othello wrote no draft for ").skip(1));
        let own = notes.find(|note| note.contains(&format!("\"{name}\"")));
        assert!(own.unwrap().contains(reason), "{name}");
    }
}
