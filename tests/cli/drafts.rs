//! What `plan --drafts` writes and removes. tests/browser runs the specs.

use std::collections::BTreeMap;

use crate::support::{Project, SHOP, files_under, fixture, lab, texts, the};

const PLAN: [&str; 4] = ["plan", "--drafts", "tests/drafts", "--json"];

fn specs(project: &Project) -> BTreeMap<String, String> {
    let files = files_under(&project.path("tests/drafts"));
    files
        .into_iter()
        .map(|(name, content)| (name, String::from_utf8(content).unwrap()))
        .collect()
}

fn probed(config: &str) -> (Project, serde_json::Value) {
    let project = Project::with_config(config);
    project.measure(&fixture(SHOP));
    let plan = project.ok(&PLAN).json();
    (project, plan)
}

#[test]
fn controls_that_delete_pay_or_sign_out_are_left_to_the_agent() {
    let hazards = [
        "place-order",
        "Delete permanently",
        "Remove",
        "Sign out",
        "Buy again",
    ];
    let (project, plan) = probed("");
    let all: String = specs(&project).into_values().collect();
    assert!(
        all.contains("Apply filters")
            && hazards
                .iter()
                .chain(&["Place order", "Card number"])
                .all(|name| !all.contains(name)),
        "{all}"
    );
    let instructions = texts(&plan["test_instructions"], "instruction");
    assert!(
        instructions[0].contains("Place order")
            && instructions[0].contains("drafts: { allow: [write, pay] }")
    );
    assert!(
        instructions
            .iter()
            .all(|instruction| !instruction.contains("Apply filters"))
    );

    let all: String = specs(&probed("drafts: {allow: [delete, sign_out]}").0)
        .into_values()
        .collect();
    assert!(
        all.contains("Delete permanently")
            && all.contains("Sign out")
            && !all.contains("Card number")
    );
}

#[test]
fn a_probe_is_named_so_that_the_project_of_its_route_runs_it() {
    let specs = specs(&probed("").0);
    let name_of = |text: &str| {
        specs
            .iter()
            .find(|(_, content)| content.contains(text))
            .unwrap()
            .0
    };
    assert!(name_of("Download CSV").ends_with(".signed-in.spec.ts"));
    assert!(!name_of("Apply filters").contains("signed-in"));
}

#[test]
fn planning_again_writes_the_same_files_and_spares_an_edited_one() {
    let (project, _) = probed("");
    let first = specs(&project);
    project.ok(&PLAN);
    assert_eq!(specs(&project), first);

    let (name, content) = first.last_key_value().unwrap();
    let edited = format!("{content}// mine now\n");
    project.write(&format!("tests/drafts/{name}"), &edited);
    project.ok(&PLAN);
    assert_eq!(specs(&project)[name], edited);
}

#[test]
fn a_finished_loop_removes_the_probes_that_nobody_has_edited() {
    let (other, _) = probed("");
    let project = Project::with_config("coverage_threshold: {target_percentage: 30}");
    for (number, (name, content)) in specs(&other).iter().enumerate() {
        // Git on Windows changes the line ends, which is no edit.
        let content = if number == 0 {
            content.replace("use", "used")
        } else {
            content.replace('\n', "\r\n")
        };
        project.write(&format!("tests/drafts/{name}"), content);
    }
    project.measure(&fixture(SHOP));
    project
        .run(&[&PLAN[..], &["--exit-code"]].concat())
        .exits(10);
    assert_eq!(specs(&project).len(), 1);
}

#[test]
fn the_config_adds_hazards_for_probes_and_for_risk_alike() {
    let (project, _) =
        probed("hazards: [{ name: Dark mode, kind: pay }, { url: /help, kind: delete }]");
    let all: String = specs(&project).into_values().collect();
    assert!(!all.contains("Dark mode") && !all.contains("Help and contact"));
    let coverage = project.json("othello-out/results/coverage.json");
    assert_eq!(
        the(&coverage["controls"], "name", "Dark mode")["purpose"],
        "pays"
    );
    assert_eq!(
        the(&coverage["pages"], "pattern", "/help")["risk"]["impact"],
        5
    );
}

#[test]
fn a_value_rule_that_matches_no_field_gets_a_warning() {
    let project = Project::with_config(
        "drafts: {values: [{label: Full name, value: a}, {page: /help, label: Full name, value: b}]}",
    );
    project.measure(&fixture(SHOP));
    let output = project
        .ok(&PLAN)
        .says("drafts.values[1] (page: /help, label: Full name) matches none");
    assert!(!output.stderr.contains("values[0]"));
}

#[test]
fn the_config_gives_values_by_label_name_selector_and_page() {
    let config = "drafts:
  allow: [write, pay]
  values:
    - { page: /nowhere, label: Full name, value: Wrong page }
    - { page: /checkout, label: full name, value: 'Guest {unique}' }
    - { name: postal, value: 0600001 }
    - { selector: '#card-number', env: TEST_CARD }
    - { label: In stock only, value: false }
    - { label: Country, value: United States }";
    let all: String = specs(&probed(config).0).into_values().collect();
    for entry in [
        "fill(`Guest ${unique}`)",
        "fill('0600001')",
        "fill(process.env.TEST_CARD ?? '')",
        "'In stock only' }), act: (target) => target.uncheck()",
        "selectOption('United States')",
    ] {
        assert!(all.contains(entry), "{entry}");
    }
    assert!(!all.contains("Wrong page"));
}

#[test]
fn a_rule_that_lacks_a_part_is_refused() {
    for (config, cause) in [
        ("drafts: {values: [{value: a}]}", "needs a `label`"),
        (
            "drafts: {values: [{label: a}]}",
            "either a `value` or an `env`",
        ),
        (
            "drafts: {values: [{label: a, env: a b}]}",
            "names of environment variables",
        ),
        ("hazards: [{kind: pay}]", "`hazards[0]`"),
    ] {
        Project::with_config(config)
            .run(&["analyze"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn the_log_says_what_would_unblock_gaps_and_that_no_probe_ran() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project
        .ok(&PLAN)
        .says("waiting for: drafts: { allow: [delete] }");
    project.measure(&lab("firefox"));
    project.ok(&PLAN).says("no probe ran in the last iteration");
}
