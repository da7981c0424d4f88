//! A team's own sheet, as people really save it.

use rust_xlsxwriter::{FilterCondition, Format, Formula, Workbook, Worksheet, XlsxError};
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
        (
            "No,観点,優先度\n1,権限,P3\n2,\"形式,P3\n3,必須入力,P0\n",
            "row 3: a cell opens a quotation mark",
        ),
        (
            "No\t観点\r\n1\t\"形式\r\n2\t\"必須入力\"\r\n",
            "row 2: a cell opens a quotation mark",
        ),
        (
            "No,観点\n1,#REF!\n",
            "row 2: one of its cells shows the error #REF!",
        ),
        ("No,観点\n#NAME?,権限\n", "shows the error #NAME?"),
        ("No,観点,優先度\n1,権限,#N/A\n", "shows the error #N/A"),
        (
            "Viewpoint,Level\nTax,High\nFees,Low\n",
            "row 1: no column is headed Priority, but `Level` seems to hold",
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
    let in_two_encodings = ["\u{feff}No,観点\n1,".as_bytes(), b"\x8c\x9f\x8d\xf5\n"];
    project.write("sheet", in_two_encodings.concat());
    project
        .run(&["analyze"])
        .exits(2)
        .says("a part of it is not UTF-8 text");
    let broken = Formula::new("=Gone!A1").set_result("#REF!");
    project.write(
        "sheet",
        workbook(|sheet| sheet.write(1, 0, 1)?.write(1, 1, broken).map(drop)),
    );
    project
        .run(&["analyze"])
        .exits(2)
        .says("sheet Sheet1, row 2: one of its cells shows the error #REF!");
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
    let mut workbook = Workbook::new();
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

/// Each viewpoint as its id, its name and its priority.
fn outline(viewpoints: &Value) -> Vec<String> {
    let describe = |row: &Value| {
        ["id", "name", "priority"]
            .map(|field| row[field].as_str().unwrap())
            .join(" ")
    };
    items(viewpoints).iter().map(describe).collect()
}

/// A workbook of one sheet, headed No, Viewpoint and Priority.
fn workbook(fill: impl FnOnce(&mut Worksheet) -> Result<(), XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["No", "Viewpoint", "Priority"])
        .unwrap();
    fill(sheet).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn an_empty_priority_takes_no_row_out_of_a_gate() {
    let project = collected("sheet");
    let csv = "No,Viewpoint,Priority\n1,Load,N/A\n2,,,\n3,必須入力,\n4,Colours,P3\n5,Tax,\n6,Fees,P0\n7,Rounding,\n8,Speed,N/A\n9,Memory,〃\n10,Refunds,N/A\n,,P1\n";
    assert_eq!(
        outline(&viewpoints_of(&project, csv)),
        [
            "1 Load N/A",
            "3 必須入力 P0",
            "4 Colours P3",
            "5 Tax P2",
            "6 Fees P0",
            "7 Rounding P0",
            "8 Speed N/A",
            "9 Memory N/A",
            "10 Refunds P1"
        ]
    );
    project
        .run(&["report", "--fail-on-viewpoints", "P0"])
        .exits(1)
        .says("必須入力");

    project
        .ok(&["analyze"])
        .says("row 4 (and 6): the priority is empty");

    // A workbook records which cells are merged, so nothing is guessed.
    let xlsx = workbook(|sheet| {
        sheet.write_column(1, 0, 1..=5)?;
        sheet.write_column(1, 1, ["Load", "Speed", "必須入力", "Fees", "Tax"])?;
        sheet.merge_range(1, 2, 2, 2, "N/A", &Format::new())?;
        sheet.write(4, 2, "P0")?;
        Ok(())
    });
    assert_eq!(
        outline(&viewpoints_of(&project, xlsx)),
        [
            "1 Load N/A",
            "2 Speed N/A",
            "3 必須入力 P0",
            "4 Fees P0",
            "5 Tax P2"
        ]
    );
}

#[test]
fn rows_that_are_hidden_or_struck_through_are_left_out_and_filtered_ones_are_not() {
    let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
    let xlsx = workbook(|sheet| {
        sheet.write_column(1, 0, [1, 2, 3, 3, 4, 5, 6, 7])?;
        sheet.write(1, 1, "Hidden")?.set_row_hidden(1)?;
        sheet.merge_range(1, 2, 2, 2, "P1", &plain)?;
        sheet.write(2, 1, "Merged with it")?;
        sheet.write_row_with_format(3, 1, ["Struck", "soon"], &struck)?;
        sheet.write_row(4, 1, ["Its successor", "P3"])?;
        sheet.write_rich_string(5, 1, &[(&struck, "Struck "), (&struck, "in parts")])?;
        sheet.write_rich_string(6, 1, &[(&struck, "Old "), (&plain, "Q&A")])?;
        sheet.write_rich_string(6, 2, &[(&struck, "P3"), (&plain, " P0")])?;
        sheet.write(7, 1, "Folded")?.group_rows_collapsed(7, 7)?;
        sheet
            .write(8, 1, "Last")?
            .write_with_format(8, 2, "N/A", &struck)?;
        Ok(())
    });
    let project = collected("sheet");
    assert_eq!(
        outline(&viewpoints_of(&project, xlsx)),
        [
            "2 Merged with it P1",
            "3 Its successor P3",
            "5 Q&A P0",
            "6 Folded P2",
            "7 Last P2"
        ]
    );
    project
        .ok(&["analyze"])
        .says("sheet Sheet1, row 2 (and 4, 6): a row that is hidden or struck through is left out");

    let filtered = workbook(|sheet| {
        sheet.write_row(1, 0, ["1", "Fees", "P0"])?;
        sheet.write_row(2, 0, ["2", "Tax", "P1"])?;
        let only_p1 = FilterCondition::new().add_list_filter("P1");
        sheet
            .autofilter(0, 0, 2, 2)?
            .filter_column(2, &only_p1)?
            .set_row_hidden(1)?;
        Ok(())
    });
    assert_eq!(
        outline(&viewpoints_of(&project, filtered)),
        ["1 Fees P0", "2 Tax P1"]
    );
}

#[test]
fn a_number_is_read_as_excel_shows_it() {
    let xlsx = workbook(|sheet| {
        let shown_as = |code: &str| Format::new().set_num_format(code);
        sheet.write_with_format(1, 0, 1, &shown_as("\"TC-\"000"))?;
        sheet.write_with_format(2, 0, 2, &shown_as(r"\T\C\-000"))?;
        sheet.write(
            3,
            0,
            Formula::new("=1.1+0.1").set_result((1.1_f64 + 0.1).to_string()),
        )?;
        sheet.write_with_format(4, 0, 1.1, &shown_as("0.00_ "))?;
        sheet.write_with_format(5, 0, 20260001, &shown_as("@"))?;
        sheet.write_with_format(6, 0, 6, &shown_as("\"第\"General"))?;
        sheet.write_column(1, 1, ["A", "B", "C", "D", "E", "F"])?;
        sheet.write_with_format(1, 2, 0, &shown_as("\"P\"0"))?;
        Ok(())
    });
    assert_eq!(
        outline(&viewpoints_of(&collected("sheet"), xlsx)),
        [
            "TC-001 A P0",
            "TC-002 B P2",
            "1.2 C P2",
            "1.10 D P2",
            "20260001 E P2",
            "第6 F P2"
        ]
    );
}

#[test]
fn priorities_are_found_under_other_titles_and_in_other_words() {
    let project = collected("sheet");
    for (title, cells) in [
        ("優先度", ["◎", "○", "△", "×"]),
        ("Severity", ["Blocker", "Major", "Normal", "n/a"]),
        (
            "Priority (see below)",
            ["0 - Now", "Ｐ１（高）", "中", "対象外"],
        ),
        ("Tier", ["P0", "P1", "P2", "-"]),
    ] {
        let rows = (1..)
            .zip(cells)
            .map(|(number, cell)| format!("Row {number},{cell}\n"));
        let csv = format!("Viewpoint,{title}\n{}", rows.collect::<String>());
        let viewpoints = viewpoints_of(&project, csv);
        assert_eq!(
            texts(&viewpoints, "priority"),
            ["P0", "P1", "P2", "N/A"],
            "{title}"
        );
    }
    let both = viewpoints_of(&project, "Viewpoint,Severity,Priority\nTax,Minor,P0\n");
    assert_eq!(texts(&both, "priority"), ["P0"]);

    project.write("sheet", "Viewpoint,Class\nTax,A\nFees,B\n");
    project
        .ok(&["analyze"])
        .says("If `Class` holds the priorities");
}

#[test]
fn quotation_marks_that_swallow_nothing_are_text() {
    let csv = "No,Viewpoint\n1,\"Save\" button\n2,A 5\" screen\n3,\"Two\nlines, \"\"quoted\"\"\"\n";
    assert_eq!(
        texts(&viewpoints_of(&collected("sheet"), csv), "name"),
        ["Save button", "A 5\" screen", "Two lines, \"quoted\""]
    );
}
