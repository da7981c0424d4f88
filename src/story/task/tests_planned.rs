//! The task's matrix, its three lists of tests, and how well they cover what matters.

use itertools::Itertools;

use super::sections::{Inputs, bullets, labelled_list};
use crate::lang::{Lang, tr};
use crate::risk::Level;
use crate::story::entry::{Entry, Layer};
use crate::story::existing::describe_candidate;
use crate::story::markdown::escape;
use crate::text::markdown::code_span;

pub fn matrix(&Inputs { plan, lang, .. }: &Inputs) -> String {
    let header = tr!(
        lang,
        "| ID | Scenario | Manual | Impact | Probability | Priority | Scored by | Test | Why |",
        "| ID | シナリオ | 手動テスト | 影響度 | 発生確率 | 優先度 | 評価元 | テスト | 理由 |"
    );
    let row = |entry: &Entry| {
        let (scenario, score, choice) = (&entry.scenario, &entry.score, &entry.choice);
        let source = score.source.label(lang);
        let cells: [&str; 9] = [
            &scenario.id,
            &entry.title,
            &scenario.verdict.label(lang),
            &score.impact.to_string(),
            &score.probability.to_string(),
            &score.priority().to_string(),
            &if score.reason.is_empty() {
                source.to_owned()
            } else {
                format!("{source}: {}", score.reason)
            },
            &choice
                .layer
                .map_or(tr!(lang, "none", "なし"), |layer| layer.label(lang)),
            &choice.reason,
        ];
        format!(
            "| {} |",
            cells
                .map(|cell| escape(cell).replace('|', "\\|"))
                .join(" | ")
        )
    };
    let rows: Vec<_> = plan.entries.iter().map(row).collect();
    format!("{header}\n{}|\n{}", "|---".repeat(9), rows.join("\n"))
}

pub fn layer(&Inputs { plan, lang, .. }: &Inputs, layer: Layer) -> String {
    let (new, others): (Vec<_>, Vec<_>) =
        plan.tests_in(layer).partition(|entry| entry.is_to_write());
    let others = others.into_iter().map(|entry| {
        format!(
            "{}: {}",
            named(entry),
            taken_care_of(entry, lang).unwrap_or_default()
        )
    });
    let others = labelled_list(
        &tr!(
            lang,
            "Selected, and not to be written again",
            "選定済みで、新たに書く必要のないもの"
        ),
        others,
    );
    let blocks: Vec<_> = others
        .into_iter()
        .chain(new.into_iter().map(|entry| test(entry, lang)))
        .collect();
    if !blocks.is_empty() {
        return blocks.join("\n\n");
    }
    match layer {
        Layer::Unit => tr!(
            lang,
            "None. No edge case of priority 15 or more needs one for logic about money, security or an algorithm.",
            "なし。優先度 15 以上で、金額・セキュリティ・アルゴリズムの単体テストを要するエッジケースはありません。"
        ),
        _ => tr!(
            lang,
            "None. No flow, rollback, concurrency or outside API case of priority 15 or more needs one.",
            "なし。優先度 15 以上で、結合テストを要する連携・ロールバック・同時実行・外部 API のシナリオはありません。"
        ),
    }
}

fn named(Entry { tag, title, .. }: &Entry) -> String {
    format!("{} {}", code_span(tag), escape(title))
}

fn taken_care_of(entry: &Entry, lang: Lang) -> Option<String> {
    let Some(test) = entry.covered_by.first() else {
        return entry.assigned_to.as_deref().map(escape).map(|task| {
            tr!(
                lang,
                "part of the task {task}",
                "タスク {task} に含まれます"
            )
        });
    };
    let (title, place) = (code_span(&test.title), code_span(&test.place));
    Some(tr!(
        lang,
        "covered by {title} at {place}",
        "既存のテスト {title}（{place}）が検証します"
    ))
}

fn test(entry: &Entry, lang: Lang) -> String {
    let (scenario, score, choice) = (&entry.scenario, &entry.score, &entry.choice);
    let priority = format!(
        "{} ({} x {})",
        score.priority(),
        score.impact,
        score.probability
    );
    let facts = [
        (tr!(lang, "Given", "前提"), &scenario.given),
        (tr!(lang, "When", "操作"), &scenario.when),
        (tr!(lang, "Then", "期待結果"), &scenario.then),
        (tr!(lang, "Priority", "優先度"), &priority),
        (tr!(lang, "Why", "選定理由"), &choice.reason),
    ];
    let facts = facts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| format!("**{label}:** {}", escape(text)));
    let justification: String = choice
        .justification
        .iter()
        .map(|reason| format!("\n  - {}", escape(reason)))
        .collect();
    let candidates = entry.candidates.iter().map(|test| {
        format!(
            "\n\n{}",
            describe_candidate(&test.id, &test.pages, &entry.tag, lang)
        )
    });
    format!(
        "### {}\n\n{}{justification}{}",
        named(entry),
        bullets(facts),
        candidates.format("")
    )
}

pub fn critical_path(&Inputs { plan, lang, .. }: &Inputs) -> String {
    let at = |level| {
        plan.entries
            .iter()
            .filter(move |entry| entry.score.level() == level)
    };
    let must = at(Level::High).count();
    let tested = at(Level::High).filter(|entry| entry.has_test()).count();
    let summary = match must {
        0 => tr!(
            lang,
            "No scenario has a priority of 15 or more.",
            "優先度 15 以上のシナリオはありません。"
        ),
        _ => tr!(
            lang,
            "Scenarios of priority 15 or more with a test: {tested} of {must}.",
            "優先度 15 以上のシナリオ {must} 件のうち、{tested} 件にテストがあります。"
        ),
    };
    let line = |entry: &Entry| {
        let fate = taken_care_of(entry, lang)
            .or(entry.choice.layer.map(|layer| layer.label(lang).to_owned()));
        let fate = fate.unwrap_or_else(|| match entry.score.level() {
            Level::High => format!(
                "{}: {}",
                tr!(lang, "NO TEST", "テストなし"),
                escape(&entry.choice.reason)
            ),
            _ => tr!(lang, "no test", "テストなし"),
        });
        format!("{} ({}): {fate}", named(entry), entry.score.priority())
    };
    let bands = [
        (
            Level::High,
            tr!(lang, "Must test (15 or more)", "必須（15 以上）"),
        ),
        (
            Level::Medium,
            tr!(
                lang,
                "Should test, if not yet covered (9 to 14)",
                "推奨（9〜14）"
            ),
        ),
        (
            Level::Low,
            tr!(
                lang,
                "Manual testing is enough (8 or less)",
                "手動テストで十分（8 以下）"
            ),
        ),
    ];
    let lists = bands
        .into_iter()
        .filter_map(|(level, label)| labelled_list(&label, at(level).map(line)));
    std::iter::once(summary).chain(lists).join("\n\n")
}
