//! Help and usage errors. clap has them in English, and this module in Japanese.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command};
use itertools::Itertools;

use crate::config;
use crate::lang::Lang;

/// Each command, with what it does and with examples.
const COMMANDS: [(&str, &str, &str); 7] = [
    (
        "othello",
        "Playwright のトレースから、ページとコントロールのカバレッジを計測します。\n\n1 回の呼び出しで、ワークスペースのフォルダーに対して 1 つのステージを実行します:\n\n  plan -> （エージェントがテストを書き、Playwright が実行）-> collect -> analyze -> plan ... -> report",
        "  othello collect && othello analyze && othello report    直前の実行結果を計測する
  othello plan                                            リスクの高い未テスト箇所の指示書を作る
  othello report --fail-under 80 --fail-on failed         プルリクエストを判定する

終了コード:
  0 完了   1 ゲートが不合格   2 使い方か設定の誤り   3 入力がない、使えない、または何も調べられなかった
  4 外部サービスの失敗か待ち時間切れ   10 `plan --exit-code` でループが終了していた",
    ),
    (
        "plan",
        "リスクの高い未テスト箇所について、次のイテレーションの指示書を作る",
        "  othello plan --url http://localhost:3000    テストがまだない、最初のイテレーション
  othello plan --exit-code                    2 回目以降。ループが終了していれば終了コード 10
  othello plan --faults --budget 10           壊れたコントロールにテストが気づくかを調べる",
    ),
    (
        "collect",
        "レポート、トレース、結果ファイルをワークスペースに取り込む",
        "  othello collect                             このフォルダーでの直前の実行結果
  othello collect blob-report/ junit.xml      ファイルやフォルダー（種類は内容から判断）
  othello collect shards/*                    ほかのジョブのワークスペース",
    ),
    (
        "analyze",
        "カバレッジを計算し、未テストの箇所を洗い出す",
        "  othello analyze --baseline main/coverage.json
  othello analyze --json | jq .coverage_summary",
    ),
    (
        "report",
        "JUnit XML、CSV、Excel、HTML、Markdown を出力し、ゲートを判定する",
        "  othello report --lang ja
  othello report --fail-under 80 --fail-on failed,weakened,regression
  othello report --github-comment             プルリクエストのコメントも更新する

証跡が不完全なときは、どのゲートも合格しません。`regression` と `new-gaps` には `analyze --baseline` が、
`weakened` にはそれか以前のイテレーションが必要です。",
    ),
    (
        "show",
        "テストが足りない機能を一覧する。または 1 つの機能の詳細を表示する（読み取りのみ）",
        "  othello show                                テストが足りない機能（リスクの高い順）
  othello show 注文                           機能の入力項目、ロケーター、到達手順
  othello show /checkout                      ページにある機能
  othello show tests/cart.spec.ts             各テストがカバーした箇所と、足りない検証",
    ),
    (
        "set-aside",
        "理由を付けて、未テストの箇所を計画から外す。未テストとしては数えられたまま",
        "  othello set-aside 'CSV 出力' --as app-bug --reason 'サーバーが 500 を返す'
  othello set-aside 'CSV 出力' --undo",
    ),
];

/// By the argument's id.
#[rustfmt::skip]
const ARGUMENTS: [(&str, &str); 49] = [
    ("workspace", "証跡、計画、レポートを置くフォルダー（既定: othello-out）"),
    ("config", "YAML または JSON の設定ファイル（既定: othello.yml があればそれ）"),
    ("target", "設定の target_systems のうち、使うものの名前（既定: 先頭）"),
    ("lang", "レポート、指示書、ログ、エラー、ヘルプの言語（既定: en）"),
    ("json", "標準出力に JSON を 1 つ出力する"),
    ("help", "ヘルプを表示する"),
    ("version", "バージョンを表示する"),
    ("url", "アプリの URL。設定に対象システムがなければ、最初のイテレーションで必要"),
    ("browser", "テストを書く対象のブラウザー（既定: chromium）"),
    ("fresh", "ワークスペースから Othello のファイルを消して、最初からやり直す"),
    ("exit_code", "ループが終了していれば、終了コード 10 で終わる"),
    ("drafts", "プローブとドラフトを、Playwright のテストフォルダー内の DIR に書く。実行するとアプリを操作する"),
    ("sitemap", "サイトマップ、そのインデックス、または URL の一覧にあるページを加える（複数指定可）"),
    ("crawl", "アプリのリンクを GET リクエストでたどり、見つかったページを加える"),
    ("mcp", "到達手順を、MCP サーバーの browser_batch_execute の引数としても出力する"),
    ("send", "計画を playwright_agent.api_endpoint に送り、応答を結果ファイルとして保存する"),
    ("faults", "テスト済みの箇所を順に壊し、テストが気づくかを調べるランナーを作る。イテレーションは始めない"),
    ("explore", "一部のテストの続きからアプリを探索し、どのテストも開かないページとコントロールを見つけるランナーを作る。イテレーションは始めない"),
    ("budget", "ランナー、またはドラフトのループの残りに使う時間の上限（分）。既定: 探索は 5 分、それ以外は無制限"),
    ("spec", "このテストファイルまたはフォルダーのテストだけに故障を入れる（複数指定可）"),
    ("query", "機能名の語句、ページ、ID、またはテストファイル（既定: テストが足りない機能の一覧）"),
    ("all", "テストが足りない機能を、1 画面分ではなくすべて一覧する"),
    ("checklist", "テストが足りない機能をすべて、到達手順、未テストの各要素のロケーターと制約とともに一覧する"),
    ("feature", "機能またはその要素の ID、あるいは機能を 1 つに特定できる語句"),
    ("ground", "テストが不要な理由の種類: duplicate（重複）、impossible（テスト不可能）、app-bug（アプリの不具合）"),
    ("reason", "レビューする人に向けた 1 文"),
    ("undo", "再び計画の対象にする"),
    ("quick", "少ない実行回数で済む故障（反応しないボタンやリンク、保存されない書き込み、表示データの誤り）だけを各テストに入れる"),
    ("retry", "判定できなかった故障も試し直す"),
    ("story", "完了したストーリーのテストを計画する（既定: git のブランチ名にあるもの、なければ To Review の 1 件）"),
    ("apply", "ストーリーのテストタスクを作成または更新する。指定しなければトラッカーは読むだけ"),
    ("run_id", "サマリーのファイルに記録する、呼び出し側の実行 ID"),
    ("summary_artifact_path", "サマリーのファイルの出力先（既定: ワークスペースの results/story-summary.json）"),
    ("paths", "レポート、トレース、結果ファイル、ほかのワークスペース、またはそれらを含むフォルダー（既定: test-results/ など）"),
    ("partial", "一部のテストだけを実行した。ほかのテストの結果はそのまま残す"),
    ("whole", "フィルターや --project で選んだテストでも、計測したいテストのすべてとして扱う"),
    ("label", "この実行のテストを、別のマトリクスジョブなどの同名のテストと区別する"),
    ("fail_fast", "最初の不正な入力で止める"),
    ("wait", "先にエージェントの結果ファイルを、最長でこの秒数だけ待つ（既定: 1800）"),
    ("baseline", "比較する以前の coverage.json。main ブランチのものなど"),
    ("max_iterations", "この回数のイテレーションを計画したらループを止める（既定: 10）"),
    ("output", "レポートのファイルを、ワークスペースではなくこのフォルダーに出力する"),
    ("fail_under", "カバレッジが P パーセント未満なら、終了コード 1 で終わる"),
    ("fail_on", "いずれかに当たれば終了コード 1（カンマ区切り）。順に、失敗、不安定、弱体化、後退、新たな高リスク箇所、故障の見逃し"),
    ("fail_on_viewpoints", "この優先度以上の観点に未実施があれば、終了コード 1 で終わる"),
    ("build", "結果報告書に載せる、テストしたビルドの名前（既定: Playwright の metadata から）"),
    ("github_comment", "プルリクエストのコメントを 1 件、最新に保つ。GITHUB_TOKEN、GITHUB_API_URL、GITHUB_REPOSITORY が必要"),
    ("comment_name", "同じプルリクエストにある、ほかのジョブのコメントと区別する名前"),
    ("pull_request", "コメントするプルリクエストの番号（既定: ワークフローを起動したもの）"),
];

fn value_of<'a>(flag: &str, args: &'a [String]) -> Option<&'a str> {
    let mut values =
        args.iter()
            .enumerate()
            .filter_map(|(at, arg)| match arg.strip_prefix(flag)? {
                "" => args.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            });
    values.next_back()
}

/// The language that a command line asks for, even if it cannot be parsed.
pub fn language(args: &[String]) -> Lang {
    match value_of("--lang", args) {
        Some("ja") => Lang::Ja,
        Some(_) => Lang::En,
        None => config::load::language(value_of("--config", args).map(Path::new)),
    }
}

/// `None` for what needs no words, such as the version.
pub fn in_japanese(error: &clap::Error, mut root: Command, args: &[String]) -> Option<String> {
    root.build();
    let command = args
        .iter()
        .filter(|arg| *arg != "help")
        .find_map(|arg| root.find_subcommand(arg))
        .unwrap_or(&root);
    let said = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (arg, value) = (
        said(ContextKind::InvalidArg),
        said(ContextKind::InvalidValue),
    );
    let problem = match error.kind() {
        ErrorKind::DisplayVersion => return None,
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return Some(help(command));
        }
        ErrorKind::MissingSubcommand => {
            "ステージ（plan、collect、analyze、report）を指定してください".to_owned()
        }
        ErrorKind::InvalidSubcommand => format!(
            "ステージ {} はありません",
            said(ContextKind::InvalidSubcommand)
        ),
        ErrorKind::UnknownArgument => format!("引数 {arg} は使えません"),
        ErrorKind::MissingRequiredArgument => format!("{arg} も指定してください"),
        ErrorKind::ArgumentConflict if said(ContextKind::PriorArg) == arg => {
            format!("{arg} は 1 回だけ指定してください")
        }
        ErrorKind::ArgumentConflict => format!(
            "{arg} は {} と同時に指定できません",
            said(ContextKind::PriorArg)
        ),
        ErrorKind::InvalidValue if value.is_empty() => format!("{arg} に値を指定してください"),
        ErrorKind::InvalidValue => format!(
            "{arg} に {value} は指定できません。指定できる値: {}",
            said(ContextKind::ValidValue)
        ),
        _ => {
            let cause = std::error::Error::source(error).map(|cause| format!(": {cause}"));
            format!(
                "{arg} に {value} は指定できません{}",
                cause.unwrap_or_default()
            )
        }
    };
    let like = [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand]
        .map(said)
        .concat();
    let hint = if like.is_empty() {
        like
    } else {
        format!("（{like} の誤りではありませんか）")
    };
    Some(format!(
        "エラー: {problem}{hint}\n\n詳しくは --help をご覧ください。"
    ))
}

fn help(command: &Command) -> String {
    let text = |name: &str| COMMANDS.iter().find(|(own, ..)| *own == name);
    let (about, examples) =
        text(command.get_name()).map_or(("", ""), |&(_, about, examples)| (about, examples));
    let stages = command
        .get_subcommands()
        .filter_map(|stage| text(stage.get_name()));
    let stages = stages
        .map(|(name, about, _)| format!("  {name:<9}{about}\n"))
        .join("");
    let usage = match &*stages {
        "" => format!("othello {} [オプション]\n", command.get_name()),
        _ => format!("othello <ステージ> [オプション]\n\nステージ:\n{stages}"),
    };
    let arguments = command
        .get_arguments()
        .sorted_by_key(|arg| arg.is_global_set())
        .map(describe)
        .join("\n");
    format!("{about}\n\n使い方: {usage}\nオプション:\n{arguments}\n\n例:\n{examples}")
}

fn describe(arg: &Arg) -> String {
    let choices = arg
        .get_possible_values()
        .iter()
        .map(|value| value.get_name().to_owned())
        .join("、");
    let choices = if choices.is_empty() {
        choices
    } else {
        format!("\n      値: {choices}")
    };
    format!(
        "  {arg}\n      {}{choices}",
        text_of(arg).unwrap_or_default()
    )
}

fn text_of(arg: &Arg) -> Option<&'static str> {
    ARGUMENTS
        .iter()
        .find(|(id, _)| arg.get_id() == id)
        .map(|(_, text)| *text)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_stage_and_argument_has_japanese_help() {
        let mut root = crate::cli::Cli::command();
        root.build();
        let stages = root
            .get_subcommands()
            .filter(|stage| !stage.is_hide_set() && stage.get_name() != "help");
        for command in stages.chain([&root]) {
            assert!(
                COMMANDS
                    .iter()
                    .any(|(name, ..)| *name == command.get_name())
            );
            for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
                assert!(text_of(arg).is_some(), "{}", arg.get_id());
            }
        }
    }
}
