//! Whatever a test's title, file, project and error hold, JUnit XML is well-formed and the CSV files read back.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use regex::Regex;
use serde_json::json;

use super::{outcomes_report, report};
use crate::reports::rows;
use crate::support::property::Trials;
use crate::support::{Project, edit_specs};

/// One for each test of the recording.
const TEXTS: usize = 21;

fn with_any_texts(property: impl Fn(&[String])) {
    let marks = "]]> <!-- <![CDATA[ <? &amp; &#0; & < > \" ' , \r \n \r\n \t \0 \x1b[ \x0b \u{85} \u{2028} \u{fffe} \u{ffff} \u{feff}";
    let part = prop_oneof![
        any::<char>().prop_map(String::from),
        select(marks.split(' ').map(String::from).collect::<Vec<_>>()),
    ];
    let text = vec(part, 0..40).prop_map(|parts| parts.concat());
    let trials = Trials {
        cases: 6,
        seed: 64,
        shrink_steps: 0,
    };
    trials.check(vec(text, TEXTS), |texts| {
        property(&texts);
        Ok(())
    });
}

/// The grammar of XML 1.0, for a document with no DTD, comment or CDATA. Rust's parsers let more through.
fn assert_well_formed(xml: &str) {
    let is_char = |code: u32| matches!(code, 0x9 | 0xa | 0xd | 0x20..=0xd7ff | 0xe000..=0xfffd | 0x10000..=0x10ffff);
    assert_eq!(xml.chars().find(|&letter| !is_char(letter.into())), None);
    assert!(!xml.contains("]]>"));
    let (name, reference) = ("[A-Za-z][A-Za-z-]*", "&(?:amp|lt|gt|quot|apos|#9|#10|#13);");
    let attribute = format!(r#" {name}="(?:[^<&"]|{reference})*""#);
    let tag = format!("<(/?)({name})(?:{attribute})*(/?)>");
    let token = Regex::new(&format!("^(?:{tag}|[^<&]+|{reference})")).unwrap();
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    let (mut rest, mut open) = (xml.strip_prefix(declaration).unwrap(), Vec::new());
    while !rest.is_empty() {
        let found = token
            .captures(rest)
            .unwrap_or_else(|| panic!("at {rest:.200}"));
        match found.get(2).map(|name| name.as_str()) {
            Some(name) if &found[1] == "/" => assert_eq!(open.pop(), Some(name)),
            Some(name) if &found[3] != "/" => open.push(name),
            _ => {}
        }
        rest = &rest[found[0].len()..];
    }
    assert_eq!(open, [""; 0]);
}

#[test]
fn any_text_in_a_report_gives_well_formed_xml() {
    with_any_texts(|texts| {
        let mut run = outcomes_report();
        let next = std::cell::Cell::new(0);
        edit_specs(&mut run, &|spec| {
            let title = next.replace(next.get() + 1);
            spec["title"] = json!(format!("{title} {}", texts[title]));
            for test in spec["tests"].as_array_mut().unwrap() {
                let text = &texts[TEXTS - 1 - title];
                test["projectName"] = json!(format!("{}{text}", test["projectName"]));
                test["annotations"] = json!([{"type": "skip", "description": text}]);
                for attempt in test["results"].as_array_mut().unwrap() {
                    attempt["error"] = json!({ "message": text });
                }
            }
            true
        });
        run["suites"][0]["title"] = json!(texts[0]);
        run["errors"] = json!([{"message": texts[1]}]);
        let project = Project::new();
        project.write("report.json", run.to_string());
        report(&project, "report.json");
        let xml = project.read("othello-out/reports/junit.xml");
        assert_well_formed(&xml);
        let cases = xml.matches("<testcase ").count() - xml.matches("\"othello.evidence\"").count();
        assert_eq!(cases, TEXTS);
        assert_eq!(rows(&project, "test-results.csv").len(), TEXTS);
    });
}

#[test]
fn any_text_reads_back_from_csv() {
    // Colour codes and control characters are dropped, all but tabs and line feeds.
    let unprintable = Regex::new(r"\x1b\[[0-9;]*[A-Za-z]|[\p{Cc}\x{fffe}\x{ffff}--\t\n]").unwrap();
    with_any_texts(|texts| {
        let texts: Vec<_> = texts.iter().map(|text| format!("({text})")).collect();
        let test = |text| json!({"status": "passed", "inputs": [text]});
        let tests: Vec<_> = texts.iter().map(test).collect();
        let project = Project::new();
        project.write("result.json", json!({ "test_details": tests }).to_string());
        report(&project, "result.json");
        let rows = rows(&project, "test-results.csv");
        let cells: Vec<_> = rows.iter().map(|row| &row[3]).collect();
        let expected = texts.iter().map(|text| unprintable.replace_all(text, ""));
        assert_eq!(cells, expected.collect::<Vec<_>>());
    });
}
