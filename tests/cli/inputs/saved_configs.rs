//! A config as people type and save it gives what the clean one gives, or a message that names the cause.

use serde_json::{Value, json};

use super::{config_file, decomposed, from_powershell, in_shift_jis, replaced, result_file};
use crate::support::{Project, fixture, the};

fn measure(config: impl AsRef<[u8]>) -> Value {
    let project = Project::new().env("SOURCE_DATE_EPOCH", "0");
    project.write("othello.yml", config);
    project.write("result.json", result_file());
    project.ok(&["plan", "--target", "ステージング"]);
    project.measure("result.json")
}

#[test]
fn a_value_that_can_mean_only_one_thing_is_taken() {
    let config = config_file();
    let clean = measure(&config);
    // Two of three pages and one of three features: past this target, and short of the default.
    assert_eq!(clean["coverage_summary"]["percentage"], 50.0);
    assert_eq!(clean["decision"]["reason"], "target_reached");
    assert_eq!(clean["coverage_summary"]["credit"], "touched");
    let mut loose = config.clone();
    for (old, new) in [
        ("lang: ja", "lang: JA\ndefault_browser: ' Chromium'\nplan:"),
        ("max_iterations: 6", "max_iterations: '6'"),
        ("login_required: true", "login_required: Yes"),
        ("42.5", "４２．５％"),
        ("touched", "Ｔｏｕｃｈｅｄ"),
        ("'404'", "404, null"),
        ("impact: 5", "impact: 5.0"),
    ] {
        loose = replaced(&loose, old, new);
    }
    assert_eq!(measure(loose), clean);
    assert_eq!(measure(from_powershell(&config)), clean);
    assert_eq!(measure(decomposed(&config)), clean);
}

#[test]
fn a_rule_in_decomposed_letters_still_matches() {
    let project = Project::with_config(&decomposed(
        "coverage: {known_pages: [/ガイド]}\nrisk: [{url: /ガイド, impact: 5, reason: r}]",
    ));
    let coverage = project.measure(&fixture("inputs/result-flat.json"));
    let page = the(&coverage["pages"], "pattern", "/ガイド");
    assert_eq!(page["risk"]["impact"], json!(5));
}

#[test]
fn a_windows_path_finds_the_stories() {
    let project = Project::with_config(r"tracker: {folder: '.\docs\tasks'}");
    project.copy(&fixture("stories"), ".");
    project.ok(&["plan", "--story", "US001"]).says("@US001-AC1");
}

#[test]
fn what_is_ambiguous_or_mistyped_is_refused_by_name() {
    let refuses = |name: &str, content: &[u8], cause: &str| {
        let project = Project::new();
        project.write(name, content);
        let output = project.run(&["plan", "--config", name, "--lang", "en"]);
        output.exits(2).says(name).says(cause);
    };
    refuses("c.yml", &in_shift_jis(&config_file()), "save it as UTF-8");
    for (yaml, cause) in [
        ("max_iterations: 1,000", "`max_iterations`: invalid type"),
        ("max_iterations: '2.5'", "`max_iterations`: invalid type"),
        ("max_iterations: ''", "`max_iterations`: invalid type"),
        ("max_iterations: .nan", "not a finite number"),
        ("screenshot_on_error: maybe", "expected a boolean"),
        ("risk: [{url: /, impact: '261', reason: r}]", "impact`: "),
        ("coverage: {features: [1.10]}", "expected a string"),
        ("coverage:\n　credit: touched", "a full-width space"),
        ("risk: [{name: *Pay*}]", "put the value in quotes"),
        ("lang：ja", "a full-width space or colon"),
        ("```yaml\nlang: ja\n```", "line 1 has a Markdown code fence"),
        (r#"paths: {logs: "C:\Users\me"}"#, "line 1 has a backslash"),
        (r#"paths: {reports: ".\reports"}"#, "read as an escape"),
    ] {
        refuses("c.yml", yaml.as_bytes(), cause);
    }
    for (json, cause) in [
        ("", "it is empty"),
        (r#"{"lang": "ja", "lang": "en"}"#, "duplicate key `lang`"),
        ("{\n\t\"lang\": \"ja\",\n}", "trailing comma at line 3"),
        ("// ours\n{}", "line 1 has a comment"),
        ("{\n　\"lang\": \"ja\"}", "line 2 has a full-width space"),
        (r#"{"paths": {"logs": ".\logs"}}"#, "line 1 has a backslash"),
    ] {
        refuses("c.json", json.as_bytes(), cause);
    }
}
