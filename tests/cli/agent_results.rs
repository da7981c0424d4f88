//! An agent's result file: its own word, in either form.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, fixture, items, read_json, texts, the};

const KNOWN: &str = "coverage: {known_pages: [/bookings/new, '/bookings/:id', /help, /rooms], features: [予約, 入力チェック, 取り消し]}";

fn flat() -> Value {
    read_json(fixture("inputs/result-flat.json"))
}

fn measure(config: &str, result: &Value) -> Value {
    let project = Project::with_config(config);
    project.write("result.json", result.to_string());
    project.measure("result.json")
}

#[test]
fn a_result_file_alone_goes_through_all_four_stages() {
    let project = Project::new();
    project.ok(&["plan", "--url", "http://127.0.0.1:7070"]);
    project.write(
        "othello-out/logs/result_iteration-1.json",
        flat().to_string(),
    );
    project.ok(&["collect"]);
    let coverage = project
        .ok(&["analyze", "--json"])
        .says("reported, not measured")
        .json();
    assert_eq!(
        coverage["coverage_summary"]["percentage"],
        Value::Null,
        "nothing says what else the app has"
    );
    project.ok(&["report", "--lang", "ja"]);
    let results = project.read("othello-out/results/test-results.csv");
    for start in [
        "\u{feff}No,テスト概要,実行結果,入力値1,入力値2,入力値3,入力値4,入力値5,備考,",
        "\r\n1-1,会議室を予約できる,成功,第2会議室,2026-11-06,30,,,期待結果: 予約一覧に表示される / 自動修復済み,",
        "\r\n1-2,過去の日時は予約できない,失敗,第2会議室,,30,,,期待結果: エラーが表示される / 実際の結果: 予約された / エラー: no alert appeared,",
    ] {
        assert!(results.contains(start), "{results}");
    }
    let plan = project.ok(&["plan", "--json"]).json();
    assert_eq!(
        (&plan["iteration"], &plan["test_instructions"][0]["id"]),
        (&json!(2), &json!("過去の日時は予約できない"))
    );
}

#[test]
fn an_agents_word_is_held_against_the_known_pages_and_features() {
    let coverage = measure(KNOWN, &flat());
    assert_eq!(
        (
            &coverage["coverage_summary"]["percentage"],
            &coverage["coverage_summary"]["measured"]
        ),
        (&json!(42.9), &json!(false))
    );
    assert_eq!(
        texts(&coverage["pages"], "state"),
        ["tested", "tested", "failing", "untested"]
    );
    assert_eq!(
        texts(&coverage["controls"], "state"),
        ["tested", "failing", "untested"]
    );
}

#[test]
fn the_execution_record_is_the_nested_form_and_reads_back_the_same() {
    let project = Project::with_config(KNOWN);
    let from_flat = project.measure(&fixture("inputs/result-flat.json"));
    let mut nested = project.json("othello-out/results/execution_iteration-1.json");
    assert_eq!(
        nested["playwright_agent_results"]["healer_details"],
        flat()["healer_details"]
    );
    assert_eq!(
        nested["tests_generated_by_planner"],
        flat()["tests_generated"]
    );
    let results = nested["playwright_agent_results"].as_object_mut().unwrap();
    let fixes = results.remove("healer_details").unwrap();
    results.insert("healer_actions".into(), fixes);
    nested["playwright_agent_results"]["test_details"][0]["healed"] = Value::Null;
    let from_nested = measure(KNOWN, &nested);
    for field in ["coverage_summary", "tests", "pages", "controls", "trend"] {
        assert_eq!(from_nested[field], from_flat[field], "{field}");
    }
}

#[test]
fn a_loosely_written_result_gives_what_a_clean_one_gives() {
    let mut loose = flat();
    loose["tests_executed"] = json!("2");
    loose["start_time"] = json!("2026-11-05 01:00:00");
    loose["planner_suggestions"] = Value::Null;
    loose["test_details"][0]["status"] = json!("Passed");
    loose["test_details"][0]["duration_seconds"] = json!("25");
    loose["test_details"][0]["inputs"][2] = json!(30);
    let (loose, clean) = (measure(KNOWN, &loose), measure(KNOWN, &flat()));
    for field in ["coverage_summary", "test_records", "findings", "trend"] {
        assert_eq!(loose[field], clean[field], "{field}");
    }
}

#[test]
fn an_unknown_status_is_refused_by_name() {
    let project = Project::new();
    project.write(
        "result.json",
        json!({"test_details": [{"name": "a", "status": "mostly"}]}).to_string(),
    );
    project
        .run(&["collect", "result.json"])
        .exits(3)
        .says("`test_details[0]`: its status is `mostly`");
}

#[test]
fn no_result_is_made_up_from_a_count() {
    let coverage = measure("", &json!({"tests_executed": 5, "tests_passed": 5}));
    assert_eq!(
        (
            &coverage["tests"]["total"],
            &coverage["evidence"]["complete"]
        ),
        (&json!(0), &json!(false))
    );
    assert_eq!(texts(&coverage["findings"], "kind"), ["count_mismatch"; 2]);
}

#[test]
fn beside_a_report_an_agents_word_adds_notes_and_no_test_or_credit() {
    let project = Project::new();
    let details = json!([
        {"name": "sign in", "status": "passed", "healed": true},
        {"name": "help opens", "status": "passed", "visited_urls": ["http://127.0.0.1:4310/help"]},
    ]);
    project.write(
        "result.json",
        json!({ "test_details": details }).to_string(),
    );
    project.ok(&["collect", "result.json", &fixture(SHOP)]);
    let coverage = project.analyze();
    assert_eq!(
        (&coverage["tests"]["total"], &coverage["trend"][0]["healed"]),
        (&json!(10), &json!(1))
    );
    assert_eq!(
        the(&coverage["pages"], "pattern", "/help")["state"],
        "untested"
    );
    assert_eq!(
        the(&coverage["findings"], "kind", "unconfirmed_result")["test"],
        "help opens"
    );

    project.write(
        "result.json",
        json!({ "iteration": 2, "test_details": details }).to_string(),
    );
    let later = project.measure("result.json");
    assert_eq!(later["coverage_summary"], coverage["coverage_summary"]);
    assert_eq!(
        items(&later["test_records"]).len(),
        11,
        "the sign-in test is not counted twice"
    );
}
