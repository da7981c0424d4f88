//! Routes that can be replayed. The expected values are from the lab's site/routes and suites/routes.

use serde_json::{Value, json};

use crate::support::{Project, items, lab, the};

fn measured() -> (Project, Value) {
    let project = Project::with_config("plan:\n  controls: 30\n");
    let coverage = project.measure(&lab("routes"));
    (project, coverage)
}

/// The URL, the value or the variable of each step that has one, and else its action.
fn steps(gap: &Value) -> Vec<&str> {
    let route = items(&gap["route"]).iter();
    route
        .filter_map(|step| {
            ["url", "value", "value_env", "action"]
                .iter()
                .find_map(|field| step[field].as_str())
        })
        .collect()
}

/// The statements that `show` gives for the way to a part.
fn text_of_way(project: &Project, id: &str) -> String {
    let way = &project.ok(&["show", id, "--json"]).json()["way"];
    Vec::from_iter(items(way).iter().filter_map(Value::as_str)).join(" ")
}

fn plan(project: &Project) -> (Value, String) {
    let plan = project.ok(&["plan", "--json"]).json();
    let files = project.workspace();
    let (_, text) = files
        .iter()
        .find(|(name, _)| name.contains("instruction") && name.ends_with(".md"))
        .unwrap();
    (plan, String::from_utf8(text.clone()).unwrap())
}

#[test]
fn an_account_that_a_cookie_repeats_is_not_masked() {
    let (_, coverage) = measured();
    assert_eq!(
        steps(the(&coverage["controls"], "label", "Go live")),
        [
            "/routes/sign-up",
            "robin.forager@example.com",
            "OTHELLO_PASSWORD_ROBIN_FORAGER",
            "click",
            "/gaps/busy"
        ]
    );
}

#[test]
fn the_saved_login_stands_for_the_setup_test() {
    let (_, coverage) = measured();
    let gap = the(&coverage["controls"], "label", "Tidy up");
    assert_eq!(steps(gap), ["/routes/desk?"]);
    assert_eq!(
        (&gap["access"]["project"], &gap["access"]["storage_state"]),
        (&json!("signed-in"), &json!("login/user.json"))
    );
    assert_eq!(
        steps(the(&coverage["pages"], "pattern", "/routes/prices")).len(),
        2
    );
}

#[test]
fn a_route_waits_where_its_test_did_and_makes_a_one_off_name_anew() {
    let (project, coverage) = measured();
    assert_eq!(
        steps(the(&coverage["controls"], "label", "Share")),
        ["/routes/notes", "click", "Plan unique01", "click"]
    );
    let id = the(&coverage["controls"], "label", "Share")["id"]
        .as_str()
        .unwrap();
    let text = text_of_way(&project, id);
    assert!(text.contains("const unique = String(Date.now()).slice(-7); await expect(page.getByLabel('Title')).not.toHaveValue(''); await page.getByRole('textbox', { name: 'Title' }).fill(`Plan ${unique}1`);"), "{text}");
}

#[test]
fn a_signed_out_scenario_gets_a_file_that_runs_signed_out() {
    let (project, _) = measured();
    let (plan, text) = plan(&project);
    let scenario = the(
        &plan["test_instructions"],
        "target",
        "checkbox \"Send me news\" on /routes/sign-up",
    );
    assert!(
        scenario["file"]
            .as_str()
            .unwrap()
            .ends_with(".guest.spec.ts"),
        "{scenario}"
    );
    assert!(text.contains("`test.use({ storageState: { cookies: [], origins: [] } });`"));
}

#[test]
fn a_gap_in_a_popup_says_so() {
    let (project, _) = measured();
    let (plan, _) = plan(&project);
    let scenario = the(
        &plan["test_instructions"],
        "target",
        "button \"Was this useful?\" in a popup on /routes/help",
    );
    let way = text_of_way(&project, scenario["id"].as_str().unwrap());
    assert!(way.ends_with("const popup = await popupOpened;"), "{way}");
}
