//! results.xlsx, and the same cases in test-results.csv.

use calamine::{Reader, Xlsx};

use crate::support::{BOOKING, Project, fixture, lab};

const WORKBOOK: &str = "othello-out/reports/results.xlsx";
const SCREENCAST: &str = "booking/recorded/screencast";

fn reported(project: Project, input: &str) -> Project {
    project.measure(input);
    project.ok(&["report"]);
    project
}

pub fn rows(project: &Project, sheet: &str) -> Vec<Vec<String>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(project.path(WORKBOOK)).unwrap();
    assert!(workbook.worksheet_formula(sheet).unwrap().is_empty());
    let cells = workbook.worksheet_range(sheet).unwrap();
    cells
        .rows()
        .map(|row| row.iter().map(ToString::to_string).collect())
        .collect()
}

fn pictures(project: &Project) -> usize {
    let zip = zip::ZipArchive::new(std::fs::File::open(project.path(WORKBOOK)).unwrap()).unwrap();
    zip.file_names()
        .filter(|name| format!("{name:?}").contains("xl/media/"))
        .count()
}

#[test]
fn a_row_says_enough_to_repeat_its_test_by_hand() {
    let project = reported(
        Project::with_config("lang: ja").env("TZ", "JST-9"),
        &fixture(BOOKING),
    );
    let cases = rows(&project, "テストケース");
    let case = |title: &str| cases.iter().find(|row| row[1] == title).unwrap();
    let booking = case("予約すると一覧に残る");
    assert_eq!(booking[2], "「member@example.com」でログイン済み。");
    assert_eq!(
        booking[3],
        "1. http://127.0.0.1:4330/reserve を開く。
2. 「利用日」入力欄に「2030-06-14」を入力する。
3. 「人数」入力欄に「4」を入力する。
4. 「氏名」入力欄に「試験 太郎」を入力する。
5. 「フリガナ」入力欄に「シケン タロウ」を入力する。
6. 「メールアドレス」入力欄に「taro@example.com」を入力する。
7. 「備考」入力欄に「=1+1」を入力する。
8. 「電話で連絡」ラジオボタンを選ぶ。
9. 「電話番号」入力欄に「0312345678」を入力する。
10. 「プラン」プルダウンで「昼食つき」を選ぶ。
11. 「確認画面へ」ボタンをクリックする。
12. 「予約を確定する」ボタンをクリックする。
13. ページを再読み込みする。"
    );
    assert_eq!(
        booking[4],
        "(8) 「電話番号」入力欄が表示される。
(11) 「試験 太郎」が表示される。
(12) メッセージに「予約を受け付けました。」が表示される。
(13) 「試験 太郎」行に「4名」が表示される。"
    );
    assert_eq!((&*booking[5], &*booking[9]), ("成功", "2.4.0-rc1"));
    assert!(
        booking[7].ends_with(" JST") && booking[8].starts_with("chromium 1"),
        "{booking:?}"
    );
    assert!(case("利用案内のウィンドウを閉じられる")[4].ends_with("ウィンドウが閉じる。"));
    assert!(case("削除をやめると予約が残る")[3].contains("「見本 予約」の行の「削除」ボタンをクリックする。「この予約を削除しますか？」のダイアログで「キャンセル」を押す。"));
    assert!(case("ログインが切れた後に送るとログイン画面になる")[3].contains("7. サイトの Cookie"));
    assert!(case("サーバーが落ちていると案内が出る")[3].contains("503"));

    let csv = project.read("othello-out/results/test-results.csv");
    assert!(
        csv.contains("入力値5,備考,前提条件")
            && csv.contains("\nプラン: 「昼食つき」")
            && !csv.contains("waitForClose")
    );
    for password in ["yuzu-lantern-58", "k7-wasa"] {
        assert!(!format!("{cases:?}{csv}").contains(password));
    }
}

#[test]
fn every_outcome_has_its_word_and_hostile_titles_stay_text() {
    let project = Project::new();
    let coverage = project.measure(&lab("outcomes"));
    project.ok(&["report", "--build", "=cmd|x"]);
    let cases = rows(&project, "Test cases");
    assert_eq!(cases.len() - 1, coverage["tests"]["total"]);
    for outcome in [
        "passed",
        "failed",
        "passed on a retry",
        "skipped",
        "failed as expected",
    ] {
        assert!(cases.iter().any(|row| row[5] == outcome), "{outcome}");
    }
    assert!(cases.iter().any(|row| row[4].contains("(failed here)")));
    assert_eq!(cases[1][9], "=cmd|x");
    let gaps = &coverage["coverage_summary"];
    assert_eq!(
        rows(&project, "Gaps").len() as u64 - 1,
        gaps["unvisited_pages"].as_u64().unwrap() + gaps["untested_elements"].as_u64().unwrap()
    );
}

#[test]
fn the_last_screenshots_go_in_as_far_as_the_budget_and_the_secrets_allow() {
    let with = |config: &str| {
        reported(
            Project::with_config(config).env("ROOM", "該当する会議室はありません"),
            &fixture(SCREENCAST),
        )
    };
    assert_eq!(pictures(&with("")), 2);
    assert_eq!(
        pictures(&with("report: { workbook_picture_budget_kb: 15 }")),
        1
    );
    // The page of one test shows the value of this variable.
    let guarded = with(
        "target_systems: [{ url: 'http://127.0.0.1:4330', credentials: { password_env: ROOM } }]",
    );
    assert_eq!(pictures(&guarded), 1);
    assert!(rows(&guarded, "Summary").last().unwrap()[1].starts_with("Left out: 1"));
    for off in [
        "report: { workbook_picture_budget_kb: 0 }",
        "report: { pictures: false }",
    ] {
        let project = with(off);
        assert_eq!(pictures(&project), 0);
        assert!(
            !project
                .workspace()
                .keys()
                .any(|name| name.contains("last-"))
        );
    }
}

#[test]
fn a_later_run_takes_the_earlier_screenshots_with_it() {
    let project = reported(Project::new(), &fixture(SCREENCAST));
    project.measure(&fixture(BOOKING));
    assert!(
        !project
            .workspace()
            .keys()
            .any(|name| name.contains("last-"))
    );
}
