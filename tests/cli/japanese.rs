//! `--lang ja`, where nothing else tests it: help, errors and roles.

use crate::support::{BOOKING, Project, fixture};

#[test]
fn help_is_japanese_by_the_flag_or_by_the_config() {
    let by_flag = Project::new()
        .ok(&["report", "--help", "--lang", "ja"])
        .stdout;
    assert!(
        by_flag.contains("--fail-under <P>\n      カバレッジが P パーセント未満なら"),
        "{by_flag}"
    );
    let by_config = Project::with_config("lang: ja");
    assert_eq!(by_config.ok(&["help", "report"]).stdout, by_flag);
    assert!(
        by_config
            .ok(&["--help", "--lang=en"])
            .stdout
            .contains("Usage:")
    );
}

#[test]
fn errors_are_japanese_and_keep_their_exit_codes() {
    let project = Project::with_config("lang: ja");
    project
        .run(&["report", "--fail-undr", "5"])
        .exits(2)
        .says("引数 --fail-undr は使えません（--fail-under の誤り");
    project
        .run(&["report", "--fail-under", "x"])
        .exits(2)
        .says("0〜100 の数を指定してください");
    project
        .run(&["analyze"])
        .exits(3)
        .says("エラー: othello-out に新しい実行結果がありません");
    project
        .run(&["analyze", "--baseline", "gone.json"])
        .exits(3)
        .says("ベースライン: gone.json: ファイルまたはフォルダーがありません");
    Project::with_config("lang: ja\nmax_iteration: 3")
        .run(&["analyze"])
        .exits(2)
        .says("`max_iteration` は不明なキーです");
}

#[test]
fn roles_and_reasons_are_japanese_in_the_log_and_stay_english_in_json() {
    let project = Project::with_config("lang: ja");
    project.ok(&["collect", &fixture(BOOKING)]);
    let analyzed = project
        .ok(&["analyze", "--json"])
        .says("の「予約一覧: 削除」 (検証なし)")
        .says("操作の前でも成功する内容です");
    assert!(!analyzed.stderr.contains("target_reached"));
    assert_eq!(analyzed.json()["decision"]["reason"], "target_reached");
}
