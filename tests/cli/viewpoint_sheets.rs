//! A team's own sheet, as people really save it.

use serde_json::{Value, json};

use crate::support::{BOOKING, Project, fixture, items, texts, the};

const PLAIN: &str = "\
No,品質特性,テストタイプ中分類,テストタイプ小分類,テスト観点,対象の機能構造,考慮すべき仕様の具体例,狙うバグ,優先度
1,機能性,入力,必須,必須入力チェック,,空欄で送信,,P0
2,機能性,入力,境界,境界値（最大値）,,,,P1
3,機能性,入力,境界,文字数,,,,P1
4,機能性,計算,料金,初期表示時の料金計算,,,端数の誤り,P1
5,性能,負荷,同時,同時アクセス,,,,N/A
9,使用性,表示,別窓,別ウィンドウの開閉,,,,P2
";

/// What Excel makes of fixtures/inputs/viewpoints.xlsx, whose merged cells become empty ones.
const EXPORTED: &str = "\
,,,,,,,,,\r
,テスト観点表,,,,,,,,\r
,,,,,,,,,\r
,作成日,2030/1/7,,,,,,,\r
,,,,,,,,,\r
,Ｎｏ．,品質特性,テストタイプ,,\"テスト\n観点\",対象の機能構造,考慮すべき仕様の具体例,狙うバグ,優先度\r
,,,中分類,小分類,,,,,\r
,■ 機能テスト,,,,,,,,\r
,1,機能性,入力,必須,\"必須入力\nチェック\",,空欄で送信,,Ｐ０\r
,2,,,境界,境界値（最大値）,,,,P1\r
,3,,,,文字数　,,,,\r
,4,,計算,料金,初期表示時の料金計算,,,端数の誤り,\r
,5,性能,負荷,同時,同時アクセス,,,,N/A\r
,9,使用性,表示,別窓,別ウィンドウの開閉,,,,P2\r
,10,,,,,,,,\r
";

fn collected(file: &str) -> Project {
    let project = Project::with_config(&format!("viewpoints: {{ file: {file} }}"));
    project.ok(&["collect", &fixture(BOOKING)]);
    project
}

fn viewpoints_of(project: &Project, content: impl AsRef<[u8]>) -> Value {
    project.write("sheet", &content);
    let viewpoints = project.analyze()["viewpoints"].take();
    assert_eq!(
        std::fs::read(project.path("sheet")).unwrap(),
        content.as_ref()
    );
    viewpoints
}

#[test]
fn one_sheet_gives_one_result_however_it_is_saved() {
    let project = collected("sheet");
    let plain = viewpoints_of(&project, PLAIN);
    assert_eq!(texts(&plain, "id"), ["1", "2", "3", "4", "5", "9"]);
    let rules: Vec<_> = items(&plain).iter().map(|row| &row["rules"]).collect();
    assert_eq!(
        json!(rules),
        json!([
            ["required_input"],
            ["max_value"],
            ["min_length", "max_length"],
            [],
            [],
            []
        ])
    );

    let as_unicode_text = format!("\u{feff}{}", EXPORTED.replace(',', "\t"));
    for content in [
        std::fs::read(fixture("inputs/viewpoints.xlsx")).unwrap(),
        encoding_rs::SHIFT_JIS.encode(EXPORTED).0.into_owned(),
        format!("\u{feff}{EXPORTED}").into_bytes(),
        as_unicode_text
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        PLAIN.replace(',', ";").into_bytes(),
    ] {
        assert_eq!(viewpoints_of(&project, content), plain);
    }
}

#[test]
fn a_row_without_a_rule_is_only_claimed_by_its_tag() {
    let project = collected("sheet");
    let rows = viewpoints_of(&project, PLAIN);
    let states = |id| texts(&the(&rows, "id", id)["targets"], "state");
    assert_eq!(
        (states("9"), states("4"), states("5")),
        (vec!["claimed"], vec!["missing"], vec![])
    );

    project.write(
        "sheet",
        "No,Viewpoint,rule\n1,Guests stay out,direct_access\n",
    );
    project
        .ok(&["analyze"])
        .says("the tag @viewpoint:9 names no row")
        .says("Viewpoints: 1 of 5 covered");
}

#[test]
fn a_sheet_that_cannot_be_understood_is_refused_with_the_place_and_the_cause() {
    let project = collected("sheet");
    for (content, message) in [
        (
            "No,テスト観点,優先度\n1,権限,P0\n\n2,形式,急ぎ\n",
            "row 4: its priority `急ぎ` is unknown",
        ),
        (
            "No,テスト観点\r\n1,\"権\n限\"\r\n1,形式\r\n",
            "row 3: No 1 is also in row 2",
        ),
        (
            "No,テスト観点,rule\n1,権限,role\n",
            "row 2: its rule `role` is unknown",
        ),
        ("No,項目\n1,権限\n", "one column must be headed テスト観点"),
        (
            "No,テスト観点,優先度\n1,,P0\n",
            "row 2: its viewpoint is empty",
        ),
        ("No,テスト観点\n", "no viewpoint under it"),
        ("PK\x03\x04cut", "it is not a whole .xlsx file"),
    ] {
        project.write("sheet", content);
        project
            .run(&["analyze"])
            .exits(2)
            .says("viewpoints.file sheet: ")
            .says(message);
    }
    project.write(
        "sheet",
        std::fs::read(fixture("inputs/viewpoints.xlsx")).unwrap(),
    );
    project.write("othello.yml", "viewpoints: { file: sheet, sheet: 旧版 }");
    project
        .run(&["analyze"])
        .exits(2)
        .says("sheet 旧版, row 2: Excel has turned its No into a date");
    project.write("othello.yml", "viewpoints: { file: sheet, sheet: 観点 }");
    project
        .run(&["analyze"])
        .exits(2)
        .says("it has no sheet 観点, only 表紙, 観点表, 旧版");
}

#[test]
fn sheets_that_each_count_from_one_are_told_apart_and_a_far_cell_costs_nothing() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, viewpoint) in [("入力 系", "必須入力"), ("一覧", "ソート")] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["No", "テスト観点", ""]).unwrap();
        sheet.write_row(1, 1, ["大項目", "小項目"]).unwrap();
        sheet
            .write(2, 0, 1)
            .unwrap()
            .write_row(2, 1, ["画面", viewpoint])
            .unwrap();
        sheet.write(1_048_575, 16_383, "memo").unwrap();
    }
    let rows = viewpoints_of(&collected("sheet"), workbook.save_to_buffer().unwrap());
    assert_eq!(texts(&rows, "id"), ["入力_系-1", "一覧-1"]);
    assert_eq!(rows[1]["rules"], json!(["sorting"]));
}
