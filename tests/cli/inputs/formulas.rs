//! No cell of either CSV file is run by a spreadsheet.

use serde_json::json;

use super::report;
use crate::reports::rows;
use crate::support::Project;

/// What is typed, and what its cell shows after the apostrophe. A carriage return is never written.
const FORMULAS: [(&str, &str); 13] = [
    ("=1+1", "=1+1"),
    ("+2+2", "+2+2"),
    ("-3+3", "-3+3"),
    ("@SUM(4)", "@SUM(4)"),
    ("\t=5", "\t=5"),
    ("\r=6", "=6"),
    ("\n=7", "\n=7"),
    ("  =8", "  =8"),
    ("　＝9", "　＝9"),
    ("＋A1", "＋A1"),
    ("－A2", "－A2"),
    ("＠A3", "＠A3"),
    ("\x1b[0m=\"a\",B1", "=\"a\",B1"),
];

#[test]
fn titles_inputs_and_remarks_stay_text() {
    let tests = FORMULAS.map(|(text, _)| {
        json!({"name": text, "status": "failed", "inputs": vec![text; 5], "expected_result": text})
    });
    let project = Project::new();
    project.write("result.json", json!({ "test_details": tests }).to_string());
    report(&project, "result.json");
    let rows = rows(&project, "test-results.csv");
    assert_eq!(rows.len(), FORMULAS.len());
    for (row, (_, shown)) in rows.iter().zip(FORMULAS) {
        for column in [1, 3, 4, 5, 6, 7] {
            assert_eq!(row[column], format!("'{shown}"), "column {column}");
        }
        assert_eq!(row[8], format!("Expected: {shown}"));
    }
}

#[test]
fn the_names_and_reasons_of_gaps_stay_text() {
    for (text, shown) in FORMULAS {
        let risk = json!([{"name": "*", "impact": 5, "probability": 5, "reason": text}]);
        let config = json!({"coverage": {"features": [text]}, "risk": risk});
        let project = Project::with_config(&config.to_string());
        project.write("result.json", r#"{"test_details": [{"status": "passed"}]}"#);
        report(&project, "result.json");
        let row = &rows(&project, "gaps.csv")[0];
        assert_eq!(row[4], format!("'{}", shown.trim()));
        assert!(
            row[8].starts_with('\'') && row[8].contains(shown.trim()),
            "{row:?}"
        );
        for cell in row {
            let first = cell.trim_start().chars().next();
            assert!(
                first.is_none_or(|first| !"=+-@＝＋－＠".contains(first)),
                "{row:?}"
            );
        }
    }
}

#[test]
fn no_cell_is_longer_than_excel_allows() {
    let inputs = vec!["🍵 ".repeat(100); 400];
    let test = json!({"name": "long", "status": "passed", "inputs": inputs});
    let project = Project::new();
    project.write("result.json", json!({ "test_details": [test] }).to_string());
    report(&project, "result.json");
    let rows = rows(&project, "test-results.csv");
    let all_inputs = &rows[0][11];
    assert!((30_000..=32_767).contains(&all_inputs.encode_utf16().count()));
    assert!(all_inputs.ends_with('…'));
}
