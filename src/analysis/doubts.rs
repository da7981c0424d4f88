//! Says why a run is not known to be whole, and what to do about it.

use crate::lang::{Text, count, tr};
use crate::suite::wholeness::Doubt;
use crate::text::excerpt;

const EXAMPLES: usize = 3;
/// What to put in playwright.config.ts.
const REPORT_SETTING: &str =
    "reporter: [['list'], ['json', { outputFile: 'test-results/report.json' }]]";

pub fn describe(doubt: &Doubt) -> Text {
    match doubt {
        Doubt::MissingShard(name, shard) => {
            let (number, total) = (shard.current, shard.total);
            if name.is_empty() {
                tr!(
                    both,
                    "shard {number}/{total} is missing",
                    "シャード {number}/{total} がありません"
                )
            } else {
                tr!(
                    both,
                    "shard {number}/{total} of {name} is missing",
                    "{name} のシャード {number}/{total} がありません"
                )
            }
        }
        Doubt::LoneRerun => tr!(
            both,
            "only a `--last-failed` run was collected. It replaces the files of the run before it, so collect after each run",
            "`--last-failed` の実行だけが収集されています。この実行は直前の実行のファイルを置き換えるので、実行ごとに collect してください"
        ),
        Doubt::NoReport => tr!(
            both,
            "some traces came without a report, so a crashed test or a missing shard would not be noticed. Collect the run's report too, with this in playwright.config.ts: {REPORT_SETTING}",
            "レポートのないトレースがあるため、異常終了したテストや欠けたシャードがあっても分かりません。playwright.config.ts に次の設定を入れ、同じ実行のレポートも取り込んでください: {REPORT_SETTING}"
        ),
        Doubt::NoResults => tr!(
            both,
            "these traces do not say which tests there are, or how each ended. Collect the run's JUnit XML too (for pytest, `--junitxml=test-results/junit.xml`), or the agent's result file",
            "これらのトレースからは、どのテストがあり、どう終わったかが分かりません。同じ実行の JUnit XML（pytest なら `--junitxml=test-results/junit.xml`）か、エージェントの結果ファイルも取り込んでください"
        ),
        Doubt::NoWholeRun => tr!(
            both,
            "only some of the tests have run. Run the whole suite, and collect it without `--partial`",
            "一部のテストしか実行されていません。全テストを実行し、`--partial` を付けずに取り込んでください"
        ),
        Doubt::Filtered => tr!(
            both,
            "Playwright's command line chose only some tests. To add them to an earlier run, use `collect --partial`. If they are all that you want measured, use `collect --whole`",
            "Playwright のコマンドラインで一部のテストだけが選ばれています。以前の実行に加えるには `collect --partial` を、計測したいテストがこれですべてなら `collect --whole` を使ってください"
        ),
        Doubt::Only => tr!(
            both,
            "a spec has `test.only`, so Playwright ran no other test. Remove it and run the whole suite, or use `collect --partial`",
            "`test.only` があるため、ほかのテストが実行されていません。削除して全テストを実行するか、`collect --partial` を使ってください"
        ),
        Doubt::ProjectsLeftOut(names) => {
            let names = examples(names);
            tr!(
                both,
                "`--project` left out these projects: {names}. Collect their runs too. If you do not want them measured, use `collect --whole`",
                "`--project` の指定により、次のプロジェクトが実行されていません: {names}。その実行結果も取り込むか、計測の対象外であれば `collect --whole` を使ってください"
            )
        }
        Doubt::TestsLeftOut(places) => {
            let (number, places) = (places.len(), examples(places));
            let tests = count(number, "test");
            tr!(
                both,
                "the run left out {tests} with no earlier result: {places}. Run the whole suite. If you want only the tests that ran measured, set OTHELLO_WHOLE=true",
                "以前の結果もないテスト {number} 件が実行されていません: {places}。全テストを実行してください。実行したテストだけを計測するには OTHELLO_WHOLE=true を設定します"
            )
        }
        Doubt::NotListed(cause) => {
            let cause = excerpt(cause, 300);
            tr!(
                both,
                "`playwright test --list` failed, so the run may have left out tests: {cause}. If it did not, set OTHELLO_WHOLE=true",
                "`playwright test --list` が失敗したため、全テストが実行されたかどうか分かりません: {cause}。全テストの実行であれば OTHELLO_WHOLE=true を設定してください"
            )
        }
        Doubt::SeveralCommits(commits) => {
            let commits = examples(commits);
            tr!(
                both,
                "the results are of different commits: {commits}. Run the whole suite on one commit",
                "異なるコミットの結果が混ざっています: {commits}。1 つのコミットで全テストを実行してください"
            )
        }
    }
}

fn examples(all: &[String]) -> String {
    let shown = all.iter().take(EXAMPLES).map(|one| excerpt(one, 120));
    let more = (all.len() > EXAMPLES).then(|| "…".to_owned());
    Vec::from_iter(shown.chain(more)).join("; ")
}
