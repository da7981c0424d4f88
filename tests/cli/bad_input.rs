//! Inputs that are missing or damaged.

use serde_json::json;

use crate::support::{Project, SHOP, edited_trace, fixture, lab, the};

const TRACE: &str = "shop/recorded/cart-a-product-goes-into-the-cart-guest/trace.zip";

fn first_half(path: &str) -> Vec<u8> {
    let bytes = std::fs::read(fixture(path)).unwrap();
    bytes[..bytes.len() / 2].to_vec()
}

#[test]
fn a_bad_input_gets_one_line_and_costs_the_workspace_nothing() {
    let project = Project::new();
    project.measure(&lab("unsharded"));
    let before = project.workspace();
    project.write("empty.json", "");
    project.write("cut.json", first_half("shop/recorded/report.json"));
    project.write("cut-result.json", first_half("inputs/result-flat.json"));
    project.write("cut.zip", first_half(TRACE));
    project.write("cut.xml", first_half("lab/recorded/pytest/junit.xml"));
    project.write("notes.txt", "hello");
    project.write("package.json", r#"{"name": "x"}"#);
    project.write("folder/notes.txt", "hello");
    for (input, cause) in [
        ("missing.json", "there is no such file or folder"),
        ("empty.json", "it is empty"),
        ("cut.json", "cut off"),
        ("cut-result.json", "cut off"),
        ("cut.zip", "cut off"),
        ("cut.xml", "not a whole JUnit XML file"),
        ("notes.txt", "it is not a Playwright report"),
        (
            "package.json",
            "neither a Playwright report nor an agent's result",
        ),
        ("folder", "it holds no Playwright report"),
    ] {
        let output = project
            .run(&["collect", input])
            .exits(3)
            .says(&format!("error: {input}: "))
            .says(cause);
        assert_eq!(output.stderr.lines().count(), 1, "{}", output.stderr);
        let mut after = project.workspace();
        after.retain(|name, _| !name.starts_with("logs/iteration-2/problem-"));
        assert!(after.keys().eq(before.keys()), "{input}");
        let changed = before.keys().filter(|name| before[*name] != after[*name]);
        assert!(
            changed
                .into_iter()
                .all(|name| name.ends_with("inventory.json")),
            "{input}"
        );
    }
}

#[test]
fn one_bad_file_does_not_stop_the_rest_and_a_good_copy_mends_it() {
    let project = Project::new();
    project.copy(&fixture(SHOP), "test-results");
    let damaged = "test-results/cart-a-product-goes-into-the-cart-guest/trace.zip";
    project.write(damaged, first_half(TRACE));
    project
        .run(&["collect"])
        .exits(3)
        .says(&format!("error: {damaged}: "))
        .says("9 traces");
    project.write(damaged, std::fs::read(fixture(TRACE)).unwrap());
    project.ok(&["collect"]);
    assert_eq!(project.analyze()["evidence"]["complete"], true);
}

#[test]
fn a_bad_file_makes_the_evidence_incomplete_and_no_gate_passes() {
    let project = Project::new();
    project.write("more.zip", "PK");
    project
        .run(&["collect", &fixture(SHOP), "more.zip"])
        .exits(3);
    let coverage = project.analyze();
    assert_eq!(
        (
            &coverage["evidence"]["complete"],
            &coverage["coverage_summary"]["percentage"]
        ),
        (&json!(false), &json!(38.6))
    );
    project
        .run(&["report", "--fail-under", "1"])
        .exits(1)
        .says("the evidence is incomplete");
}

#[test]
fn a_mistyped_path_is_forgotten_once_the_right_one_is_given() {
    let project = Project::new();
    project.run(&["collect", "test-reslts"]).exits(3);
    assert_eq!(
        project.measure(&fixture(SHOP))["evidence"]["complete"],
        true
    );
}

#[test]
fn fail_fast_stops_at_the_first_bad_input() {
    let project = Project::new();
    let output = project
        .run(&["collect", "--fail-fast", "a", "b", &fixture(SHOP)])
        .exits(3);
    assert_eq!(output.stderr, "error: a: there is no such file or folder\n");
    assert!(
        project
            .workspace()
            .keys()
            .all(|name| !name.contains("trace-"))
    );
}

#[test]
fn a_report_redirected_from_stdout_is_read_whatever_saved_it() {
    let report = std::fs::read_to_string(fixture("shop/recorded/report.json")).unwrap();
    let noisy = format!(
        "[dotenv@17] injecting env (2) from .env -- tip: {{ quiet: true }}\n{report}\nnpm notice\n"
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", noisy.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let from_windows = report
        .replace("/ci/shop/", "D:\\\\a\\\\shop\\\\")
        .replace("test-results/", "test-results\\\\")
        .replace("/trace.zip", "\\\\trace.zip");
    for content in [noisy.into_bytes(), utf16, from_windows.into_bytes()] {
        let project = Project::new();
        project.copy(&fixture(SHOP), "test-results");
        std::fs::remove_file(project.path("test-results/report.json")).unwrap();
        project.write("results.json", content);
        project.ok(&["collect"]).says("1 report and 10 traces");
        let coverage = project.analyze();
        assert_eq!(
            (
                &coverage["evidence"]["complete"],
                &coverage["tests"]["total"]
            ),
            (&json!(true), &json!(10))
        );
        assert_eq!(
            the(&coverage["test_records"], "title", "sign in")["file"],
            "tests/login.setup.ts"
        );
    }
}

#[test]
fn another_runs_trace_at_a_reports_old_path_is_not_taken() {
    let project = Project::new();
    project.copy(&lab("identity-b"), "old-place");
    let report = std::fs::read_to_string(lab("identity-a/report.json")).unwrap();
    let old_place = project
        .path("old-place")
        .display()
        .to_string()
        .replace('\\', "/");
    project.write(
        "far/away/report.json",
        report.replace("/ci/lab/test-results", &old_place),
    );
    project
        .ok(&["collect", "far/away/report.json"])
        .says("0 traces");
}

#[test]
fn a_blob_that_stops_early_or_has_an_error_is_incomplete() {
    let error = r#"{"method":"onError","params":{"error":{"message":"teardown broke"}}}"#;
    for (is_cut, problem) in [
        (true, "stops before the end of the run"),
        (false, "teardown broke"),
    ] {
        let blob = edited_trace(&lab("blob/report.zip"), |_, text| {
            let (run, end) = text.split_at(text.find(r#"{"method":"onEnd""#).unwrap());
            if is_cut {
                run.to_owned()
            } else {
                format!("{run}{error}\n{end}")
            }
        });
        let project = Project::new();
        project.write("report.zip", blob);
        project.measure("report.zip");
        project
            .run(&["report", "--fail-under", "1"])
            .exits(1)
            .says(problem);
    }
}

#[test]
fn the_last_report_is_not_passed_off_for_a_collect_that_failed() {
    let project = Project::new();
    project.measure(&fixture(SHOP));
    project.ok(&["plan"]);
    project.run(&["collect", "missing"]).exits(3);
    project
        .run(&["report", "--fail-under", "1"])
        .exits(3)
        .says("the last `collect` failed");
}

#[test]
fn damaged_evidence_is_named_and_never_skipped() {
    let project = Project::new();
    project.ok(&["collect", &lab("unsharded")]);
    let name = project
        .workspace()
        .into_keys()
        .find(|name| name.ends_with(".gz"))
        .unwrap();
    let path = project.path("othello-out").join(&name);
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..200]).unwrap();
    project
        .run(&["analyze"])
        .exits(3)
        .says(&format!("{name}: it is damaged"));
    let other = ["collect", "othello-out", "--workspace", "merged"];
    project.run(&other).exits(3).says("it is damaged");
    project.ok(&["collect", &lab("unsharded")]);
    assert_eq!(project.analyze()["evidence"]["complete"], true);
}

#[test]
fn traces_of_another_site_give_no_figure() {
    let project = Project::new();
    let trace = edited_trace(&fixture(TRACE), |_, text| {
        text.replace(
            r#""baseURL":"http://127.0.0.1:4310""#,
            r#""baseURL":"http://app.test""#,
        )
    });
    project.write("run/trace.zip", trace);
    let coverage = project.measure("run");
    assert_eq!(coverage["coverage_summary"]["percentage"], json!(null));
    assert!(
        coverage["evidence"]["problems"][0]
            .as_str()
            .unwrap()
            .contains("some show http://127.0.0.1:4310")
    );
}
