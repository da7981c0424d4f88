//! No path or link in an input makes Othello copy a file from elsewhere, or write to one.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::support::{Project, files_under, lab};

/// It passes for a PNG and for a rule of CSS.
const PRIVATE: &[u8] = b"\x89PNG{}p{font-family:private-content}";

/// Returns the workspace's files, after checking that none holds the private one.
fn report_on(project: &Project, input: &str) -> Vec<String> {
    project.run(&["collect", input]);
    project.ok(&["analyze"]);
    project.ok(&["report"]);
    let workspace = project.workspace();
    for (name, content) in &workspace {
        let text = String::from_utf8_lossy(content);
        assert!(
            !text.contains("private-content") && !text.contains(&BASE64_STANDARD.encode(PRIVATE)),
            "{name}"
        );
    }
    workspace.into_keys().collect()
}

fn count(files: &[String], start: &str) -> usize {
    // A screenshot's text is stored beside it, under the same name.
    let stems = files.iter().filter(|name| name.starts_with(start));
    stems
        .filter_map(|name| name.split('.').next())
        .collect::<BTreeSet<_>>()
        .len()
}

/// A folder outside the project, and the private file in it.
fn elsewhere() -> (Project, String) {
    let elsewhere = Project::new();
    elsewhere.write("private.png", PRIVATE);
    let path = elsewhere.path("private.png").display().to_string();
    (elsewhere, path)
}

fn outcomes_report() -> String {
    std::fs::read_to_string(lab("outcomes/report.json")).unwrap()
}

#[test]
fn a_reports_attachments_are_not_copied() {
    let (_elsewhere, private) = elsewhere();
    let (report, paths) = (
        outcomes_report(),
        regex::Regex::new(r#""path": "[^"]*""#).unwrap(),
    );
    assert!(report.contains(r#""contentType": "image/png""#));
    for path in [&private, &format!("../../../../../..{private}"), "link.png"] {
        let project = Project::new();
        project.write(
            "run/report.json",
            &*paths.replace_all(&report, format!(r#""path": "{path}""#)),
        );
        symlink(&private, project.path("run/link.png")).unwrap();
        assert_eq!(count(&report_on(&project, "run"), "screenshots/"), 0);
    }
}

#[test]
fn a_trace_that_a_report_names_elsewhere_is_measured_but_not_copied_from() {
    let inside = Project::new();
    inside.copy(&lab("outcomes"), "run");
    let usual = report_on(&inside, "run/report.json");
    assert!(count(&usual, "screenshots/failure-") > 0 && count(&usual, "screenshots/page-") > 0);

    let (by_path, by_link) = (Project::new(), Project::new());
    let old_place = inside.path("run");
    by_path.write(
        "run/report.json",
        outcomes_report().replace("/ci/lab/test-results", old_place.to_str().unwrap()),
    );
    by_link.write("run/report.json", outcomes_report());
    symlink(&old_place, by_link.path("run/test-results")).unwrap();
    for project in [by_path, by_link] {
        let files = report_on(&project, "run");
        assert_eq!(
            count(&files, "logs/iteration-1/trace-"),
            count(&usual, "logs/iteration-1/trace-")
        );
        assert_eq!(count(&files, "screenshots/"), 0);
    }
}

#[test]
fn an_unzipped_trace_reads_only_its_own_folder() {
    let (_elsewhere, private) = elsewhere();
    let traces = files_under(lab("outcomes").as_ref())
        .into_iter()
        .filter(|(name, _)| name.ends_with("trace.zip"));
    let has_screenshot = |zip: &Vec<u8>| {
        let project = Project::new();
        project.write("trace.zip", zip);
        count(&report_on(&project, "trace.zip"), "screenshots/failure-") == 1
    };
    let failed = traces
        .filter(|(name, _)| name.contains("fail"))
        .map(|(_, zip)| zip)
        .find(has_screenshot)
        .unwrap();
    let mut failed = zip::ZipArchive::new(Cursor::new(failed)).unwrap();
    let mut stream = Vec::new();
    for name in ["0-trace.trace", "test.trace"] {
        std::io::copy(&mut failed.by_name(name).unwrap(), &mut stream).unwrap();
        writeln!(stream).unwrap();
    }
    let (stream, entries) = (
        String::from_utf8(stream).unwrap(),
        regex::Regex::new(r#""file":"(resources|attachments)/[^"]*""#).unwrap(),
    );
    let climbing = format!("resources/../../../../../../..{private}");
    for (entry, copies) in [
        ("resources/own.png", 1),
        (&private, 0),
        (&climbing, 0),
        ("resources/link.png", 0),
    ] {
        let project = Project::new();
        project.write(
            "run/a.trace",
            &*entries.replace_all(&stream, format!(r#""file":"{entry}""#)),
        );
        project.write("run/resources/own.png", b"\x89PNG own");
        symlink(&private, project.path("run/resources/link.png")).unwrap();
        assert_eq!(
            count(&report_on(&project, "run"), "screenshots/failure-"),
            copies,
            "{entry}"
        );
    }
}

#[test]
fn links_in_a_workspace_are_neither_copied_nor_written_through() {
    let (_elsewhere, private) = elsewhere();
    let shard = Project::new();
    shard.ok(&["collect", &lab("outcomes")]);
    let names = shard
        .workspace()
        .into_keys()
        .filter(|name| name.starts_with("screenshots/failure-"));
    let screenshots: Vec<_> = names
        .map(|name| shard.path("othello-out").join(name))
        .collect();
    assert!(!screenshots.is_empty());
    std::fs::create_dir(shard.path("othello-out/reports")).unwrap();
    let outputs = ["index.html", ".othello-junit.xml.tmp"]
        .map(|name| shard.path("othello-out/reports").join(name));
    for link in screenshots.iter().chain(&outputs) {
        let _ = std::fs::remove_file(link);
        symlink(&private, link).unwrap();
    }
    report_on(&Project::new(), shard.path("othello-out").to_str().unwrap());
    report_on(&shard, &lab("unsharded"));
    assert_eq!(std::fs::read(private).unwrap(), PRIVATE);
}
