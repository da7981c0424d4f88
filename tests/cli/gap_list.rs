//! Pages that tempt a false gap list. The expected values are from the lab's site/gaps and gaps.spec.ts.

use serde_json::{Value, json};

use crate::support::{Project, items, lab, texts, the};

fn measured() -> Value {
    Project::new().measure(&lab("gaps"))
}

/// The controls that are on a page.
fn on(coverage: &Value, page: &str) -> Value {
    let is_there =
        |control: &&Value| items(&control["pages"]).contains(&json!(format!("/gaps/{page}")));
    items(&coverage["controls"])
        .iter()
        .filter(is_there)
        .cloned()
        .collect()
}

fn pages_from<'c>(coverage: &'c Value, start: &str) -> Vec<&'c str> {
    texts(&coverage["pages"], "pattern")
        .into_iter()
        .filter_map(|page| page.strip_prefix("/gaps/"))
        .filter(|page| page.starts_with(start))
        .collect()
}

#[test]
fn the_page_being_left_keeps_its_controls() {
    let coverage = measured();
    assert_eq!(
        texts(&on(&coverage, "join"), "label"),
        ["Nick", "Secret", "Newsletter", "Join"]
    );
    assert_eq!(texts(&on(&coverage, "joined"), "label"), ["Take the tour"]);
}

#[test]
fn a_busy_button_is_the_same_square() {
    let buttons = on(&measured(), "busy");
    assert_eq!(texts(&buttons, "label"), ["Save", "Go live"]);
    assert_eq!(texts(&buttons, "state"), ["tested", "tested"]);
}

#[test]
fn a_component_is_one_square_and_two_forms_stay_two() {
    let controls = on(&measured(), "project-issues");
    let both = json!(["/gaps/project-issues", "/gaps/project-wiki"]);
    for label in [
        "Watch",
        "Fork",
        "Add bold text",
        "Remove quote",
        "Add a link",
        "Switch language",
    ] {
        assert_eq!(the(&controls, "label", label)["pages"], both, "{label}");
    }
    assert_eq!(the(&controls, "label", "Add a link")["state"], "tested");
    for label in ["Text", "Save"] {
        assert_eq!(
            the(&controls, "label", label)["pages"],
            json!(["/gaps/project-issues"]),
            "{label}"
        );
    }
}

#[test]
fn a_query_names_a_page_unless_it_sorts_pages_or_tracks() {
    let coverage = measured();
    assert_eq!(
        pages_from(&coverage, "portal"),
        [
            "portal?show=contact",
            "portal?show=news",
            "portal?show=staff"
        ]
    );
    assert_eq!(
        the(&coverage["pages"], "pattern", "/gaps/portal?show=staff")["state"],
        "untested"
    );
}

#[test]
fn a_rule_for_a_path_covers_the_pages_of_its_query() {
    let project = Project::with_config(
        "coverage:\n  ignore:\n    - { url: /gaps/portal, reason: another team's }\n",
    );
    let coverage = project.measure(&lab("gaps"));
    assert_eq!(pages_from(&coverage, "portal"), [""; 0]);
}

#[test]
fn records_get_a_pattern_suggested_and_tabs_do_not() {
    let coverage = measured();
    let advice = the(&coverage["findings"], "kind", "pattern_suggestion")["message"]
        .as_str()
        .unwrap();
    assert!(
        advice.starts_with("4 pages fit /gaps/recipes/:slug"),
        "{advice}"
    );
    // The first tab is the page itself.
    assert_eq!(
        pages_from(&coverage, "settings"),
        [
            "settings",
            "settings/hooks",
            "settings/looks",
            "settings/mail",
            "settings/profile"
        ]
    );
}

#[test]
fn every_control_has_words_to_find_it_by() {
    let coverage = measured();
    let widgets = on(&coverage, "widgets");
    let words = |control: &Value| {
        (
            control["label"]
                .as_str()
                .unwrap()
                .replace(char::is_numeric, "0"),
            control["section"].as_str().unwrap_or_default().to_owned(),
        )
    };
    let expected = [
        ("Sort", ""),
        ("Previous month", ""),
        ("Next month", ""),
        ("00", "Delivery day"),
        ("Gift message", ""),
        ("Close", "Edit"),
        ("Close", "Edit"),
        ("Close", "Share"),
        ("Report for 0000-00-00", ""),
    ];
    assert_eq!(
        Vec::from_iter(items(&widgets).iter().map(words)),
        expected.map(|(label, section)| (label.to_owned(), section.to_owned()))
    );
    let finding = the(&coverage["findings"], "page", "/gaps/widgets");
    assert_eq!(finding["kind"], "unnamed_control");
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .contains("textbox \"Gift message\"")
    );
}

#[test]
fn a_locator_has_no_utility_class_and_no_date() {
    let widgets = on(&measured(), "widgets");
    assert_eq!(
        texts(&widgets, "locator")[5..],
        [
            "getByRole('dialog', { name: 'Edit' }).getByRole('button', { name: 'Close' }).first()",
            "locator('[data-slot=\"corner\"]')",
            "getByRole('dialog', { name: 'Share' }).getByRole('button', { name: 'Close' })",
            "getByRole('button', { name: 'Report for' })"
        ]
    );
}

#[test]
fn risk_follows_from_what_a_control_does() {
    let coverage = measured();
    let level = |square: &Value| match square["risk"]["priority"].as_u64().unwrap() {
        15.. => "high",
        9.. => "medium",
        _ => "low",
    };
    for (label, purpose, expected) in [
        ("Pin", "switches", "low"),
        ("Unwatch", "switches", "low"),
        ("Add bold text", "formats_text", "low"),
        ("Remove quote", "formats_text", "low"),
        ("Remember this device", "takes_value", "medium"),
        ("Close ticket", "ends", "medium"),
        ("Cancel order 11", "pays", "high"),
        ("Delete ticket", "deletes", "high"),
        ("Hand over", "endangers", "high"),
        ("Enter", "authorises", "high"),
    ] {
        let control = the(&coverage["controls"], "label", label);
        assert_eq!(
            (control["purpose"].as_str().unwrap(), level(control)),
            (purpose, expected),
            "{label}"
        );
    }
    assert_eq!(
        level(the(&coverage["pages"], "pattern", "/gaps/admin/queues")),
        "high"
    );
}

#[test]
fn the_log_lists_a_form_once() {
    let project = Project::new();
    project.ok(&["collect", &lab("gaps")]);
    let log = project
        .ok(&["analyze"])
        .says("\"Enter\" on /gaps/ticket (all 5 parts)");
    assert!(!log.stderr.contains("\"Password\""), "{}", log.stderr);
}

#[test]
fn a_forms_plan_names_its_fields_and_show_gives_their_limits() {
    let project = Project::with_config("plan:\n  controls: 30\n");
    project.measure(&lab("gaps"));
    let plan = project.ok(&["plan", "--json"]).json();
    let form = the(
        &plan["test_instructions"],
        "target",
        "button \"Book\" on /gaps/booking",
    );
    let step = &form["cases"][0]["steps"][0];
    assert_eq!(step["action"], "Open `/gaps/booking`");
    assert!(step["expect"].as_str().unwrap().contains("`Guests`"));
    let shown = project
        .ok(&["show", form["feature"].as_str().unwrap()])
        .stdout;
    assert!(shown.contains("min=1, max=9"), "{shown}");
    // The number is shown only while "By phone" is chosen.
    let (before_number, _) = shown.split_once("\"Number\"").unwrap();
    assert!(
        before_number
            .lines()
            .nth_back(1)
            .unwrap()
            .contains("'By phone'"),
        "{shown}"
    );
    let deletion = the(
        &plan["test_instructions"],
        "target",
        "button \"Delete ticket\" on /gaps/ticket",
    );
    assert_eq!(
        deletion["cases"][0]["steps"][0]["expect"],
        "what `Delete ticket` acts on is gone, also after a reload"
    );
}

#[test]
fn a_square_says_how_many_of_its_variants_are_used() {
    let coverage = measured();
    assert_eq!(
        the(&coverage["pages"], "pattern", "/gaps/book")["variants"],
        json!({"used": 2, "total": 10})
    );
    assert_eq!(
        the(&coverage["controls"], "label", "Room")["variants"],
        json!({"used": 1, "total": 6})
    );
}

#[test]
fn icons_tell_buttons_apart_and_a_hidden_file_input_is_no_square() {
    let controls = on(&measured(), "icons");
    assert_eq!(
        texts(&controls, "label"),
        [
            "search",
            "printer",
            "trash",
            "star",
            "flag",
            "arrow back",
            "Choose photo"
        ]
    );
    assert_eq!(
        texts(&controls, "state"),
        [
            "tested", "untested", "untested", "untested", "untested", "untested", "tested"
        ]
    );
}
