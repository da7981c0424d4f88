//! The config file and the command line.

use crate::support::{Project, fixture};

#[test]
fn a_config_with_every_older_key_loads_and_takes_effect() {
    let project = Project::new();
    project.write(
        ".env",
        "\u{feff}ROOMS_USER=front-desk\r\nROOMS_PASS='lemon tram 19'\r\n",
    );
    let config = fixture("inputs/config.json");
    project
        .ok(&["plan", "--config", &config])
        .says("warning: `claude_api.temperature` has no effect")
        .says("is retired");
    let brief = project.read("othello-out/briefs/instruction_iteration-1.md");
    for expected in [
        "http://127.0.0.1:7070",
        "needs a login",
        "process.env.ROOMS_PASS",
        "./browser-tests",
        "happy-path",
        "max_retry_attempts",
        "othello-out/log/result_iteration-1.json",
    ] {
        assert!(brief.contains(expected), "{expected}");
    }
    project.write("result.json", r#"{"test_details": [{"name": "a", "status": "passed", "inputs": ["front-desk", "lemon tram 19"]}]}"#);
    for stage in [&["collect", "result.json"][..], &["analyze"], &["report"]] {
        project.ok(&[&["--config", &config], stage].concat());
    }
    assert!(
        project
            .read("othello-out/out/results/test-results.csv")
            .contains("1-1,a,passed,***,***,")
    );
    assert!(project.path("othello-out/out/reports/index.html").exists());
}

#[test]
fn flags_win_over_the_file_before_or_after_the_stage() {
    let (project, config) = (Project::new(), fixture("inputs/config.json"));
    let url = |args: &[&str]| {
        project
            .ok(&[args, &["--json", "--config", &config]].concat())
            .json()["target_url"]
            .clone()
    };
    assert_eq!(
        url(&["--target", "staging", "plan"]),
        "http://127.0.0.1:7071"
    );
    assert_eq!(
        url(&["plan", "--url", "http://127.0.0.1:1"]),
        "http://127.0.0.1:1"
    );
    project
        .run(&["plan", "--config", &config, "--target", "live"])
        .exits(2)
        .says("staging");
}

#[test]
fn a_bad_config_exits_2_and_names_the_key_and_the_cause() {
    for (yaml, message) in [
        (
            "max_iteration: 3",
            "unknown key `max_iteration`; the nearest known key is `max_iterations`",
        ),
        (
            "coverage: {ignores: []}",
            "unknown key `coverage.ignores`; the nearest known key is `ignore`",
        ),
        ("plan:\n\tpages: 3", "line 2 has a tab"),
        (
            "lang:\u{3000}en\nmax_iterations: 3",
            "line 1 has a full-width space",
        ),
        ("default_browser: safari", "give one of chromium"),
        ("max_iterations: many", "`max_iterations`: invalid type"),
        ("max_iterations: 3\nmax_iterations: 4", "duplicate"),
        (
            "coverage: {ignore: [{name: Chat}]}",
            "missing field `reason`",
        ),
        (
            "coverage: {ignore: [{reason: r}]}",
            "give a `selector`, a `name` or a `url`",
        ),
        (
            "coverage: {ignore: [{selector: 'a[', reason: r}, {selector: '>>', reason: r}]}",
            "is not valid CSS",
        ),
        ("coverage: {patterns: [cart]}", "must start with `/`"),
        (
            "coverage_threshold: {target_percentage: 120}",
            "from 0 to 100",
        ),
        ("risk: [{name: Pay, impact: 6, reason: r}]", "from 1 to 5"),
        ("console: {exclude: ['(']}", "`console.exclude[0]`"),
        (
            "target_systems: [{url: 'localhost:3000'}]",
            "starting with http://",
        ),
    ] {
        Project::with_config(yaml)
            .run(&["collect"])
            .exits(2)
            .says(message);
    }
    Project::new()
        .run(&["analyze", "--config", "none.yml"])
        .exits(2)
        .says("none.yml");
}

#[test]
fn a_password_given_in_place_of_a_variables_name_is_refused_unprinted() {
    let project = Project::with_config(
        "target_systems: [{url: 'http://a', credentials: {password_env: 'lemon tram 19'}}]",
    );
    assert!(!project.run(&["plan"]).exits(2).stderr.contains("lemon"));
}

#[test]
fn a_config_saved_on_windows_gives_the_same_result() {
    let project = Project::with_config(
        "\u{feff}lang: ja\r\nrisk:\r\npaths:\r\n  test_instructions: .\\plans\\next\r\n",
    );
    project
        .ok(&["plan", "--url", "http://127.0.0.1:1"])
        .says("イテレーション 1");
    assert!(
        project
            .path("othello-out/plans/next/instruction_iteration-1.md")
            .exists()
    );
}
