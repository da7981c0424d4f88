//! Viewpoints on the booking site. What each of its tests covers is read from their source.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{BOOKING, Project, fixture, items, lab, read_json, the};

/// Each target in a state, as its viewpoint, its page and its name.
fn targets(coverage: &Value, state: &str) -> BTreeSet<String> {
    let of_viewpoint = |viewpoint: &Value| {
        let own = items(&viewpoint["targets"])
            .iter()
            .filter(|target| target["state"] == state);
        let describe = |target: &Value| {
            let mut parts = [&viewpoint["id"], &target["page"], &target["name"]]
                .map(|part| part.as_str().unwrap())
                .to_vec();
            parts.dedup();
            parts.join(" ")
        };
        own.map(describe).collect::<Vec<_>>()
    };
    items(&coverage["viewpoints"])
        .iter()
        .flat_map(of_viewpoint)
        .collect()
}

#[test]
fn what_is_covered_is_what_the_tests_do_and_check() {
    let coverage = Project::new().measure(&fixture(BOOKING));
    let expected = read_json(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/expected/booking-viewpoints.json"
    ));
    let expected = expected.as_object().unwrap().iter();
    let expected = expected.flat_map(|(id, own)| {
        items(own)
            .iter()
            .map(move |target| format!("{id} {}", target.as_str().unwrap()))
    });
    assert_eq!(targets(&coverage, "covered"), expected.collect());

    // A click with no check, a name far past its limit, and a choice of which one option is left.
    let missing = targets(&coverage, "missing");
    for target in [
        "paging /rooms",
        "max_length /reserve 氏名（必須）",
        "each_option /reserve プラン",
        "field_agreement /profile 新しいパスワード（確認）",
    ] {
        assert!(missing.contains(target), "{target}");
    }
    for target in [
        "direct_access /rooms",
        "required_input /reserve 備考",
        "double_submit /login ログイン",
        "symbols /rooms 検索",
    ] {
        assert!(!missing.contains(target), "{target}");
    }
    let options = &the(&coverage["viewpoints"], "id", "each_option")["targets"];
    assert_eq!(
        the(options, "name", "プラン")["values"],
        serde_json::json!(["飲み物つき"])
    );
}

#[test]
fn removing_the_only_test_of_a_boundary_makes_just_that_target_missing() {
    let whole = Project::new().measure(&fixture(BOOKING));
    let project = Project::new();
    project.copy(&fixture(BOOKING), "run");
    let mut report = project.json("run/report.json");
    for suite in report["suites"].as_array_mut().unwrap() {
        suite["specs"].as_array_mut().unwrap().retain(|spec| {
            let is_removed = spec["title"] == "人数の上限を超えるとエラーになる";
            if is_removed {
                let trace = the(
                    &spec["tests"][0]["results"][0]["attachments"],
                    "name",
                    "trace",
                )["path"]
                    .as_str()
                    .unwrap();
                std::fs::remove_dir_all(
                    project.path(&format!("run/{}", trace.rsplit('/').nth(1).unwrap())),
                )
                .unwrap();
            }
            !is_removed
        });
    }
    project.write("run/report.json", report.to_string());
    let (less, was_missing) = (project.measure("run"), targets(&whole, "missing"));
    assert_eq!(
        Vec::from_iter(targets(&less, "missing").symmetric_difference(&was_missing)),
        ["max_value /reserve 人数"]
    );
    assert_eq!(
        less["coverage_summary"]["percentage"],
        whole["coverage_summary"]["percentage"]
    );
}

#[test]
fn a_plan_asks_by_priority_with_the_values_to_try() {
    let project = Project::with_config("viewpoints: { target: p1 }\nplan: { viewpoints: 1 }");
    assert_eq!(
        project.measure(&fixture(BOOKING))["decision"]["continue"],
        true
    );
    let plan = project.ok(&["plan", "--json"]).json();
    let instruction = the(&plan["test_instructions"], "kind", "viewpoint");
    assert_eq!(instruction["route"][0]["url"], "/reserve");
    assert_eq!(instruction["access"]["project"], "member");
    assert_eq!(
        items(&instruction["focus_areas"])[..2],
        ["Required input", "Format"]
    );
    let markdown = project.read("othello-out/test-instructions/instruction_iteration-2.md");
    for wanted in [
        "Enter 20 and 21 characters in `氏名（必須）`",
        "Enter 0 and 1 in `人数`",
    ] {
        assert!(markdown.contains(wanted), "{markdown}");
    }
}

#[test]
fn the_gate_counts_the_missing_of_its_priority_and_above() {
    let project = Project::new();
    project.write(
        "sheet.csv",
        "No,テスト観点,優先度\n1,権限,P0\n2,ページング,P2\n",
    );
    project.write("othello.yml", "viewpoints: { file: sheet.csv }");
    project.measure(&fixture(BOOKING));
    project
        .ok(&["report", "--fail-on-viewpoints", "p1"])
        .says("Gate viewpoints: passed");
    project
        .run(&["report", "--fail-on-viewpoints", "P2"])
        .exits(1)
        .says("P2 2 ページング, /rooms: Go to the second page");

    let old = Project::new();
    old.copy(&fixture("workspaces/format-1"), "othello-out");
    old.run(&["report", "--fail-on-viewpoints", "P0"])
        .exits(2)
        .says("has nothing to go by");
}

#[test]
fn each_cell_of_the_matrix_leads_to_its_tests_or_to_what_to_write() {
    let project = Project::new();
    project.measure(&fixture(BOOKING));
    project.ok(&["report"]);
    let matrix = project.read("othello-out/results/viewpoints.csv");
    let mut rows = csv::Reader::from_reader(matrix.as_bytes());
    let header = rows.headers().unwrap().clone();
    let rooms = rows
        .records()
        .map(Result::unwrap)
        .find(|row| &row[0] == "/rooms")
        .unwrap();
    let cell = |title: &str| &rooms[header.iter().position(|own| own == title).unwrap()];
    assert_eq!(
        cell("Sorting (P2)"),
        "covered\nTest: [guest] › rooms.guest.spec.ts › 定員の少ない順に並ぶ"
    );
    assert!(cell("Paging (P2)").starts_with("missing\nGo to the second page"));
    assert_eq!(cell("Upload (P1)"), "");
}

#[test]
fn the_manual_lists_every_viewpoint_with_its_priority() {
    let manual = include_str!("../../docs/viewpoints.md");
    for viewpoint in items(&Project::new().measure(&fixture(BOOKING))["viewpoints"]) {
        let [id, name, priority] =
            ["id", "name_ja", "priority"].map(|field| viewpoint[field].as_str().unwrap());
        assert!(
            manual.contains(&format!("| `{id}` | {name} | {priority} |")),
            "{id}"
        );
    }
}

#[test]
fn only_what_the_app_accepted_counts_as_valid_input() {
    let coverage = Project::new().measure(&lab("answers"));
    let wanted = ["valid_input ", "error_message ", "upload"];
    let covered = targets(&coverage, "covered").into_iter();
    let covered = covered.filter(|target| wanted.iter().any(|id| target.starts_with(id)));
    assert_eq!(
        Vec::from_iter(covered),
        [
            "error_message /answers/unsaved Save",
            "upload /answers/photo Photo",
            "valid_input /answers/saved Save",
        ]
    );
}

#[test]
fn the_config_corrects_a_cell_and_never_calls_it_measured() {
    let project = Project::with_config(
        "viewpoints:
  corrections:
    - { viewpoint: initial_display, url: /login, state: covered, reason: Checked by hand }
    - { viewpoint: スマートフォン表示, state: not_applicable, reason: Desktops only }
    - { viewpoint: valid_input, url: /nowhere, state: missing, reason: Too shallow }",
    );
    let coverage = project.measure(&fixture(BOOKING));
    let targets_of = |id| &the(&coverage["viewpoints"], "id", id)["targets"];
    let login = the(targets_of("initial_display"), "page", "/login");
    assert_eq!(login["state"], "claimed");
    assert_eq!(items(targets_of("phone_viewport")).len(), 0);
    let unused = the(&coverage["findings"], "kind", "unused_rule");
    assert_eq!(
        unused["message"],
        "the rule viewpoints.corrections[2] matches nothing"
    );
    project.ok(&["report"]);
    let html = project.read("othello-out/reports/index.html");
    assert!(html.contains("Corrected in the config: Checked by hand"));
    assert!(html.contains("aria-label=\"/login, Initial display: claimed\""));
    let priorities = regex::Regex::new(r"</span><small>(P\d)</small></th>").unwrap();
    let priorities = Vec::from_iter(priorities.captures_iter(&html).map(|own| own[1].to_owned()));
    assert!(
        priorities.len() > 10 && priorities.is_sorted(),
        "{priorities:?}"
    );
}
