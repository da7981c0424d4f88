//! The task's last five sections: what has to be done besides writing the tests.

use super::sections::{Inputs, bullets, bullets_or};
use crate::lang::tr;
use crate::story::conventions::Conventions;
use crate::story::entry::{Entry, Layer};
use crate::story::markdown::escape;
use crate::story::plan::Plan;
use crate::story::reading::FollowUp;
use crate::story::scoring::hard_to_reach;
use crate::text::markdown::code_span;
use crate::text::shorten;

const MAX_FAILING: usize = 30;

fn notes(plan: &Plan, follow_up: FollowUp) -> impl Iterator<Item = String> {
    let notes = plan
        .notes
        .iter()
        .filter(move |note| note.follow_up == follow_up);
    notes.map(|note| escape(&format!("{} ({})", note.text, note.task)))
}

fn tags<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<String> {
    let tags: Vec<_> = entries
        .filter(|entry| entry.is_to_write())
        .map(|entry| code_span(&entry.tag))
        .collect();
    (!tags.is_empty()).then(|| tags.join(", "))
}

pub fn definition_of_done(inputs: &Inputs) -> String {
    let (plan, conventions, tests, lang) =
        (inputs.plan, inputs.conventions, inputs.tests, inputs.lang);
    let written = [Layer::E2e, Layer::Integration, Layer::Unit]
        .into_iter()
        .filter_map(|layer| {
            let (label, tags) = (layer.label(lang), tags(plan.tests_in(layer))?);
            Some(tr!(
                lang,
                "{label} tests exist and pass, each with its tag in its title: {tags}",
                "{label}テストを作成し、テスト名にタグを付けて成功させる: {tags}"
            ))
        });
    let failing = tests
        .into_iter()
        .flatten()
        .filter(|test| test.failure.is_some())
        .count();
    let repaired = (failing > 0).then(|| {
        tr!(
            lang,
            "The failing tests listed below ({failing}) pass again",
            "下記の失敗しているテスト {failing} 件が成功する"
        )
    });
    let commands = conventions
        .commands
        .iter()
        .map(code_span)
        .map(|command| tr!(lang, "{command} passes", "{command} が成功する"));
    let thresholds = conventions
        .thresholds
        .iter()
        .map(|threshold| escape(threshold));
    let thresholds = thresholds.map(|threshold| {
        tr!(
            lang,
            "Code coverage meets its threshold: {threshold}",
            "コードカバレッジがしきい値を満たす: {threshold}"
        )
    });
    let id = &plan.story.id;
    let tracked = tr!(
        lang,
        "`othello analyze` shows each criterion of {id} as passing",
        "`othello analyze` で {id} のすべての基準が成功と表示される"
    );
    bullets(
        written
            .chain(repaired)
            .chain(commands)
            .chain(thresholds)
            .chain([tracked])
            .map(|item| format!("[ ] {item}")),
    )
}

pub fn existing_tests(inputs: &Inputs) -> String {
    let (plan, tests, lang) = (inputs.plan, inputs.tests, inputs.lang);
    let failing = tests.into_iter().flatten().filter_map(|test| {
        // The rest of an error holds times and logs, which differ from run to run.
        let error = test.failure.as_ref()?.lines().next().unwrap_or_default();
        let (title, place) = (code_span(&test.title), code_span(&test.place));
        let error = code_span(shorten(error, 200));
        Some(tr!(
            lang,
            "{title} at {place} fails: {error}",
            "{title}（{place}）が失敗しています: {error}"
        ))
    });
    let mut items: Vec<_> = failing.collect();
    let more = items.len().saturating_sub(MAX_FAILING);
    items.truncate(MAX_FAILING);
    items.extend((more > 0).then(|| {
        tr!(
            lang,
            "{more} more fail; see `othello report`",
            "ほか {more} 件は `othello report` を参照してください"
        )
    }));
    let nothing = match tests {
        Some(_) => tr!(
            lang,
            "None. No test failed in the last run, and the finished tasks name none.",
            "なし。前回の実行で失敗したテストはなく、完了したタスクにも記載がありません。"
        ),
        None => tr!(
            lang,
            "None known. The finished tasks name none, and no run of the suite has been analyzed.",
            "不明です。完了したタスクに記載がなく、テストの実行結果も分析されていません。"
        ),
    };
    bullets_or(
        items.into_iter().chain(notes(plan, FollowUp::Tests)),
        &nothing,
    )
}

pub fn infrastructure(inputs: &Inputs) -> String {
    let (plan, conventions, lang) = (inputs.plan, inputs.conventions, inputs.lang);
    let playwright = tags(plan.tests_in(Layer::E2e)).filter(|_| !conventions.has_playwright);
    let playwright = playwright.map(|tags| {
        tr!(
            lang,
            "No Playwright config was found; set it up for {tags}",
            "Playwright の設定が見つかりません。{tags} のために導入してください"
        )
    });
    let runner = tags(plan.tests_in(Layer::Unit)).filter(|_| conventions.unit_framework.is_none());
    let runner = runner.map(|tags| {
        tr!(
            lang,
            "No unit test framework was found; choose one for {tags}",
            "単体テストのフレームワークが見つかりません。{tags} のために導入してください"
        )
    });
    let doubles = plan
        .tests_in(Layer::Integration)
        .filter(|entry| entry.is_to_write())
        .filter_map(|entry| {
            let (tag, need) = (code_span(&entry.tag), hard_to_reach(&entry.scenario, lang)?);
            Some(tr!(
                lang,
                "{tag} needs a way to control {need} from a test",
                "{tag} には、テストから{need}を制御する手段が必要です"
            ))
        });
    let nothing = tr!(
        lang,
        "None. The planned tests need no new tool, and the finished tasks name no change.",
        "なし。新しいツールは不要で、完了したタスクにも記載がありません。"
    );
    bullets_or(
        playwright
            .into_iter()
            .chain(runner)
            .chain(doubles)
            .chain(notes(plan, FollowUp::Infrastructure)),
        &nothing,
    )
}

pub fn documentation(inputs: &Inputs) -> String {
    let (plan, conventions, lang) = (inputs.plan, inputs.conventions, inputs.lang);
    let guide = Conventions::GUIDE;
    let new_tests = tags(plan.tests()).filter(|_| conventions.has_guide());
    let new_tests = new_tests.map(|tags| {
        tr!(
            lang,
            "`{guide}`: add the new tests, {tags}",
            "`{guide}`: 追加したテスト {tags} を記載する"
        )
    });
    let nothing = tr!(
        lang,
        "None. The finished tasks name no document.",
        "なし。完了したタスクに、更新が必要な文書の記載はありません。"
    );
    bullets_or(
        new_tests
            .into_iter()
            .chain(notes(plan, FollowUp::Documentation)),
        &nothing,
    )
}

pub fn cleanup(&Inputs { plan, lang, .. }: &Inputs) -> String {
    bullets_or(
        notes(plan, FollowUp::Cleanup),
        &tr!(
            lang,
            "None. The finished tasks name no code to clean up.",
            "なし。完了したタスクに、整理が必要なコードの記載はありません。"
        ),
    )
}
