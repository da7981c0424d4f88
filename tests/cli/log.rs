//! What the log says to someone who is new to Othello, and to a loop that has met its target.

use itertools::Itertools;
use regex::Regex;

use crate::support::{Project, SHOP, fixture, items, lab, texts, the};

fn log_of(input: &str, lang: &str) -> String {
    let project = Project::new();
    let stages: [&[&str]; 3] = [&["collect", input], &["analyze"], &["report"]];
    stages
        .map(|stage| project.run(&[stage, &["--lang", lang]].concat()).stderr)
        .concat()
}

#[test]
fn without_a_loop_the_log_is_short_and_plain_and_says_nothing_twice() {
    let jargon = Regex::new(
        r"(?i)iteration|decision|\btarget\b|square|touched|flipped|healed|no_check|(high|medium|low) +\d|イテレーション|判定|目標|マス",
    )
    .unwrap();
    let quoted = Regex::new(r#""[^"]*"|「[^」]*」"#).unwrap();
    let inputs = [
        fixture(SHOP),
        lab("outcomes"),
        lab("credit-1.66"),
        lab("gaps"),
    ];
    for (input, lang) in inputs.iter().cartesian_product(["en", "ja"]) {
        let log = log_of(input, lang);
        // Quoted words are the app's own, and the lab's problems name its tests.
        let own = log
            .lines()
            .filter(|line| !line.starts_with("  - ") || input.contains("shop"))
            .map(|line| quoted.replace_all(line, ""));
        assert_eq!(jargon.find(&own.collect::<String>()), None, "{log}");
        assert!(
            log.lines().all_unique() && log.lines().count() <= 2 + 24,
            "{log}"
        );
    }
}

#[test]
fn a_failed_setup_gives_one_count_of_the_tests() {
    let log = log_of(&lab("failed-dependency"), "en");
    assert!(
        log.contains("INCOMPLETE") && log.contains("not run)"),
        "{log}"
    );
    assert!(
        !Regex::new(r"\d+ of \d+ (browser )?tests")
            .unwrap()
            .is_match(&log),
        "{log}"
    );
}

#[test]
fn a_check_of_a_checked_box_is_explained() {
    let project = Project::new();
    let coverage = project.measure(&lab("credit-1.66"));
    let control = the(&coverage["controls"], "name", "Already checked");
    assert_eq!(control["state"], "untested");
    assert_eq!(control["idle_step"]["cause"], "already_checked");
    let finding = the(&coverage["findings"], "kind", "idle_step");
    assert_eq!(finding["test"], control["idle_step"]["test"]);
    project.ok(&["report"]);
    assert!(
        project
            .read("othello-out/reports/index.html")
            .contains("so check() did nothing")
    );
}

#[test]
fn a_met_target_names_the_key_that_goes_on_to_the_high_risk_gaps() {
    const KEY: &str = "coverage_threshold: { continue_if_high_risk: true }";
    let project = Project::with_config("coverage_threshold: { target_percentage: 30 }");
    project.measure(&fixture(SHOP));
    project
        .run(&["plan", "--exit-code"])
        .exits(10)
        .says("the target of 30% is met")
        .says("That leaves 4 high-risk gaps")
        .says(KEY);

    let config = "coverage_threshold: { target_percentage: 30, continue_if_high_risk: true }";
    project.write("othello.yml", config);
    let plan = project.ok(&["plan", "--exit-code", "--json"]).json();
    assert!(texts(&plan["test_instructions"], "target")[0].contains("Place order"));

    let decision = |config: &str| {
        let coverage = Project::with_config(config).measure(&fixture(SHOP));
        assert!(!items(&coverage["uncovered"]["elements"]).is_empty());
        coverage["decision"]["reason"].clone()
    };
    assert_eq!(decision(config), "continue");
    assert_eq!(
        decision(&format!(
            "{config}\nrisk: [{{ name: '*', impact: 1, reason: A demo }}]"
        )),
        "target_reached"
    );
}
