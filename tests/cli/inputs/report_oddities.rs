//! What real Playwright runs leave behind, besides the endings in `outcomes`.

use super::{outcomes_report, replaced, report};
use crate::reports::rows;
use crate::support::{Project, files_under, lab, the};

fn reported_outcomes() -> (Project, String) {
    let project = Project::new();
    let log = report(&project, &lab("outcomes"));
    (project, log)
}

#[test]
fn a_spec_is_one_test_in_each_project_and_a_surprise_pass_says_why_it_failed() {
    let (project, _) = reported_outcomes();
    let rows = rows(&project, "test-results.csv");
    let titled = |title: &'static str| rows.iter().filter(move |row| row[1].ends_with(title));
    let projects = titled("runs in two projects").map(|row| row[1].split(' ').next().unwrap());
    assert_eq!(projects.collect::<Vec<_>>(), ["[desktop]", "[narrow]"]);
    let surprise = titled("passes by surprise").next().unwrap();
    assert_eq!(&surprise[2], "failed");
    assert!(surprise[8].ends_with("Expected to fail, but passed."));
    let fixme = titled("is marked fixme").next().unwrap();
    assert_eq!((&fixme[2], &fixme[8]), ("skipped", "fixme"));
}

#[test]
fn nul_and_esc_reach_no_log_or_report_and_the_words_around_them_do() {
    let (project, mut log) = reported_outcomes();
    log += &project
        .run(&["report", "--fail-on", "failed"])
        .exits(1)
        .stderr;
    log += &project.ok(&["plan"]).stderr;
    assert!(log.contains("ESC red and NUL") && !log.contains(['\0', '\x1b']));
    for file in [
        "reports/junit.xml",
        "reports/index.html",
        "reports/summary.md",
        "results/test-results.csv",
    ] {
        let text = project.read(&format!("othello-out/{file}"));
        assert!(text.contains("ESC red and NUL"), "{file}");
        assert!(!text.contains(['\0', '\x1b']), "{file}");
    }
}

#[test]
fn a_japanese_title_too_long_for_a_file_name_is_kept_whole_and_finds_its_trace() {
    let middle = "とても長い名前を入力しても表示が崩れず、".repeat(5);
    let title = format!("挨拶フォームに{middle}挨拶が表示される");
    assert!(title.len() > 255);
    let (project, _) = reported_outcomes();
    let rows = rows(&project, "test-results.csv");
    let row = rows.iter().find(|row| row[1].ends_with(&title)).unwrap();
    assert_eq!((&row[2], &row[3]), ("passed", "世界"));
    assert!(
        project
            .read("othello-out/reports/junit.xml")
            .contains(&title)
    );
}

#[test]
fn windows_paths_pair_every_attempt_with_its_trace() {
    let on_linux = Project::new().measure(&lab("outcomes"));
    let paths = regex::Regex::new(r#""/ci/[^"]*""#).unwrap();
    let recorded = std::fs::read_to_string(lab("outcomes/report.json")).unwrap();
    for root in [r"C:\\Users\\山田 太郎", r"\\\\build\\share"] {
        let from_windows = paths.replace_all(&recorded, |path: &regex::Captures| {
            replaced(&path[0], "/ci", root).replace('/', r"\\")
        });
        let project = Project::new();
        project.copy(&lab("outcomes"), "run");
        project.write("run/report.json", &*from_windows);
        let coverage = project.measure("run");
        for part in ["coverage_summary", "evidence", "controls", "test_records"] {
            assert_eq!(coverage[part], on_linux[part], "{part}");
        }
    }
}

#[test]
fn a_trace_among_the_inputs_wins_over_another_runs_at_the_old_path() {
    let project = Project::new();
    project.copy(&lab("identity-a"), "run");
    project.copy(&lab("identity-b"), "old-place");
    let old_place = project.path("old-place").display().to_string();
    let moved = replaced(
        &project.read("run/report.json"),
        "/ci/lab/test-results",
        &old_place.replace('\\', "/"),
    );
    project.write("run/report.json", moved);
    let [own, other] = ["identity-a", "identity-b"].map(|run| Project::new().measure(&lab(run)));
    assert_ne!(own["controls"], other["controls"]);
    assert_eq!(project.measure("run")["controls"], own["controls"]);
}

#[test]
fn a_report_of_no_bytes_beside_its_traces_is_no_green_run() {
    let project = Project::new();
    project.copy(&lab("unsharded"), "test-results");
    project.write("test-results/report.json", "");
    let output = project.run(&["collect"]).exits(3);
    output.says("report.json: it is empty").says("3 traces");
    assert_eq!(project.analyze()["evidence"]["complete"], false);
    project.run(&["report", "--fail-under", "0"]).exits(1);
}

#[test]
fn a_trace_with_every_entry_and_no_central_directory_is_named_and_earns_nothing() {
    let name = "counter-counts-up/trace.zip";
    let whole = &files_under(lab("unsharded").as_ref())[name];
    let archive = zip::ZipArchive::new(std::io::Cursor::new(whole)).unwrap();
    let project = Project::new();
    project.copy(&lab("unsharded"), "run");
    let entries = &whole[..archive.central_directory_start() as usize];
    project.write(&format!("run/{name}"), entries);
    let output = project.run(&["collect", "run"]).exits(3);
    output.says(name).says("cut off").says("2 traces");
    let coverage = project.analyze();
    assert_eq!(coverage["evidence"]["complete"], false);
    assert_eq!(
        the(&coverage["controls"], "name", "Increase")["state"],
        "untested"
    );
}

#[test]
fn two_runs_appended_to_one_file_are_refused() {
    let project = Project::new();
    let green = std::fs::read_to_string(lab("unsharded/report.json")).unwrap();
    project.write("report.json", format!("{green}\n{}", outcomes_report()));
    let output = project.run(&["collect", "report.json"]).exits(3);
    output.says("a second one follows the first");
}
