//! Result files and stories as they are really saved give what clean ones give, or a message that names the cause.

use serde_json::{Value, json};

use super::{config_file, decomposed, from_powershell, in_shift_jis, replaced, result_file};
use crate::support::{Project, files_under, fixture};

fn with_result(content: impl AsRef<[u8]>) -> Project {
    let project = Project::with_config(&config_file());
    project.write("result.json", content);
    project
}

/// What the analysis takes from the file.
fn reading(content: impl AsRef<[u8]>) -> Value {
    let project = with_result(content);
    let coverage = project.measure("result.json");
    let record = project.json("othello-out/results/execution_iteration-1.json");
    json!({
        "percentage": coverage["coverage_summary"]["percentage"],
        "tests": coverage["tests"],
        "findings": coverage["findings"],
        "first": record["playwright_agent_results"]["test_details"][0],
        "times": [record["start_time"], record["duration_seconds"]],
    })
}

#[test]
fn encodings_widths_units_and_time_formats_change_nothing() {
    let result = result_file();
    let clean = reading(&result);
    assert_eq!(clean["percentage"], 50.0);
    assert_eq!(clean["times"], json!(["2026-11-05T01:00:00Z", 41.0]));
    assert_eq!(reading(from_powershell(&result)), clean);
    assert_eq!(reading(format!("Done.\n```json\n{result}\n```\n")), clean);
    let start = r#""2026-11-05T01:00:00Z""#;
    for (old, new) in [
        ("ログイン", &*decomposed("ログイン")),
        ("ガイド", &decomposed("ガイド")),
        ("予約できる", &decomposed("予約できる")),
        (r#""passed""#, r#""　Ｐａｓｓｅｄ""#),
        (r#""failed""#, r#""NG""#),
        (": 25", r#": "２５秒""#),
        (": 41", r#": "n/a""#),
        (start, r#""2026/11/5 01:00""#),
        (start, r#""2026-11-05T10:00:00+09:00""#),
        (start, "1793840400"),
        (start, r#""1793840400000""#),
    ] {
        assert_eq!(reading(replaced(&result, old, new)), clean, "{new}");
    }
}

#[test]
fn a_count_in_full_width_digits_is_held_against_the_details() {
    let result = replaced(&result_file(), "_passed\": 1", "_passed\": \"２件\"");
    let findings = reading(result)["findings"].to_string();
    assert!(findings.contains("tests_passed is 2, but its details show 1"));
}

#[test]
fn what_could_be_misread_is_refused_by_name() {
    let result = result_file();
    let with = |old, new| replaced(&result, old, new).into_bytes();
    for (content, cause) in [
        (in_shift_jis(&result), "save it as UTF-8"),
        (
            with(r#""failed""#, r#""failed", "status": "passed""#),
            "duplicate key `status`",
        ),
        (
            with(r#""入力チェック""#, r#""入力チェック","#),
            "trailing comma at line",
        ),
        (
            with("tests/bookings.spec", r"tests\login.spec"),
            "invalid escape at line",
        ),
        (
            with("2026-11-05T01:00:00Z", "11/05/2026 01:00"),
            "its `start_time` is `11/05/2026 01:00`; write a time such as",
        ),
        (
            with(": 25", r#": "1,250""#),
            "`test_details[0]`: its `duration_seconds` is `1,250`",
        ),
        (format!("{result}\n{result}").into(), "a second one follows"),
        (
            format!("[\n{result},\n{result}\n]").into(),
            "a second one follows",
        ),
    ] {
        let output = with_result(content).run(&["collect", "result.json", "--lang", "en"]);
        output.exits(3).says("result.json: ").says(cause);
    }
}

/// The task for the Japanese coupon story, whose files are saved by `save`.
fn task(save: impl Fn(&str) -> Vec<u8>) -> String {
    let folder = "stories/docs/tasks/epics/epic-1-buying/stories/us003-coupon-ja";
    let project = Project::new();
    for (name, content) in files_under(fixture(folder).as_ref()) {
        let content = save(&String::from_utf8(content).unwrap());
        project.write(&format!("us003-coupon/{name}"), content);
    }
    project.ok(&["plan", "--lang", "ja", "--story", "us003-coupon"]);
    project.read("othello-out/test-instructions/story-US003.md")
}

#[test]
fn a_story_and_its_manual_results_are_read_however_they_were_saved() {
    let clean = task(|text| text.into());
    assert!(clean.contains("合格 7"));
    assert_eq!(task(from_powershell), clean);
    assert_eq!(task(|text| decomposed(text).into()), clean);
    let half_width = |text: &str| text.replace("手動テスト結果", "手動ﾃｽﾄ結果").into();
    assert_eq!(task(half_width), clean);
}

#[test]
fn an_empty_story_beside_its_results_gets_a_warning() {
    let project = Project::new();
    project.copy(
        &fixture("stories/docs/tasks/epics/epic-1-buying/stories"),
        ".",
    );
    project.write("us001-coupon/story.md", "");
    let output = project.ok(&["plan", "--story", "us001-coupon"]);
    output.says("us001-coupon/story.md is empty");
}
