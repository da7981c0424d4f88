//! docs/design.md lists the rules of every judge, with their ranks and in their order.

#![allow(clippy::unwrap_used)]

use std::path::Path;

use regex::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The rules of each table in the code, as `name rank` with commas between them.
fn tables_in_code() -> Vec<String> {
    let run_of_rules = Regex::new(r"(?:rule!\(\s*\w+,\s*\w+\s*\),?\s*(?://.*\s*)*)+").unwrap();
    let rule = Regex::new(r"rule!\(\s*(\w+),\s*(\w+)").unwrap();
    let mut tables = Vec::new();
    for file in walkdir::WalkDir::new(Path::new(ROOT).join("src/judge")) {
        let path = file.unwrap().into_path();
        if path.is_dir() || path.ends_with("table.rs") || path.ends_with("testing.rs") {
            continue;
        }
        for table in run_of_rules.find_iter(&std::fs::read_to_string(path).unwrap()) {
            let rules = rule.captures_iter(table.as_str());
            let rules = rules.map(|found| format!("{} {},", &found[2], found[1].to_lowercase()));
            tables.push(rules.collect());
        }
    }
    tables
}

#[test]
fn the_design_page_has_every_table_of_rules_and_no_other_rule() {
    let design = std::fs::read_to_string(Path::new(ROOT).join("docs/design.md")).unwrap();
    let line = Regex::new(r"(?m)^- (config|seen|markup|classes|words|unopposed): (.*)").unwrap();
    let name = Regex::new(r"`(\w+)`").unwrap();
    let mut listed = String::new();
    for line in line.captures_iter(&design) {
        for rule in name.captures_iter(&line[2]) {
            listed += &format!("{} {},", &rule[1], &line[1]);
        }
    }
    let tables = tables_in_code();
    assert!(tables.len() >= 6, "{tables:?}");
    for table in tables {
        assert!(
            listed.contains(&table),
            "The page lacks this table: {table}"
        );
        listed = listed.replacen(&table, "", 1);
    }
    assert_eq!(listed, "", "The code lacks these rules.");
}
