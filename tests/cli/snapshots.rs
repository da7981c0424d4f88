//! Whole outputs, so that no change to them goes unseen. `UPDATE_EXPECT=1 cargo test snapshots` rewrites them.

use expect_test::expect_file;

use crate::draft_judging::drafted;
use crate::support::{Project, SHOP, fixture};

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let path = format!("{}/tests/snapshots/{name}", env!("CARGO_MANIFEST_DIR"));
    // Windows shows the workspace's paths with backslashes.
    let text = if cfg!(windows) {
        text.replace('\\', "/")
    } else {
        text.to_owned()
    };
    expect_file![path].assert_eq(&text);
}

#[test]
fn the_log_the_plan_and_the_summary() {
    for lang in ["en", "ja"] {
        let project = Project::with_config(&format!("lang: {lang}"));
        let shop = fixture(SHOP);
        let calls: [&[&str]; 4] = [
            &["collect", &shop],
            &["analyze"],
            &["plan"],
            &["report", "--fail-under", "30"],
        ];
        let log = calls.map(|call| format!("$ othello {}\n{}", call[0], project.ok(call).stderr));
        assert_snapshot(&format!("log.{lang}.txt"), &log.join("\n"));
        for (name, file) in [
            ("plan", "test-instructions/instruction_iteration-2.md"),
            ("summary", "reports/summary.md"),
        ] {
            let text = project.read(&format!("othello-out/{file}"));
            assert_snapshot(&format!("{name}.{lang}.md"), &text);
        }
    }
}

#[test]
fn a_draft() {
    assert_snapshot("draft.txt", &drafted().read("tests/drafts/effects.spec.ts"));
}
