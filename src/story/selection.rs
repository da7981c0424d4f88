//! Which scenarios get a test, and why the others do not.

use std::cmp::Reverse;

use super::entry::{Choice, Entry, Layer};
use super::phrase::Terms;
use super::scenario::{CaseType, Scenario};
use super::scoring::{complex_logic, hard_to_reach};
use super::verdict::Verdict;
use crate::config::typed::fold;
use crate::lang::{Lang, tr};
use crate::risk::Level;
use crate::words;

/// The two that every story gets, and three more.
const MAX_END_TO_END: usize = 5;
const MAX_UNIT: usize = 15;

/// Tests that exist already play no part, so that writing one never promotes another scenario.
pub fn select(entries: &mut Vec<Entry>, lang: Lang) {
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&at| Reverse((entries[at].score.priority(), entries[at].score.impact)));
    let mut chosen = baseline(entries, &order, lang);
    let terms: Vec<_> = entries.iter().map(|entry| entry.scenario.terms()).collect();
    for at in order {
        if chosen.contains(&at) {
            continue;
        }
        let twin = chosen
            .iter()
            .find(|&&other| terms[at].repeats(&terms[other]))
            .map(|&other| entries[other].scenario.id.as_str());
        let taken = |layer| {
            chosen
                .iter()
                .filter(|&&other| entries[other].choice.layer == Some(layer))
                .count()
        };
        let (layer, reason) = layer_for(&entries[at], lang);
        entries[at].choice = match objection(&entries[at], twin, layer, taken(layer), lang) {
            Some(reason) => Choice {
                reason,
                ..Choice::default()
            },
            None => {
                let justification = justify(&entries[at], lang);
                chosen.push(at);
                Choice {
                    layer: Some(layer),
                    reason,
                    justification,
                }
            }
        };
    }
}

/// One positive and one negative end-to-end test, whatever their priority.
fn baseline(entries: &mut Vec<Entry>, order: &[usize], lang: Lang) -> Vec<usize> {
    let best = |is_negative: bool| {
        let fits = |&at: &usize| {
            let scenario = &entries[at].scenario;
            scenario.is_negative() == is_negative
                && scenario.verdict != Verdict::Failed
                && !is_about_a_library(scenario)
        };
        // First what a browser can do, then what was seen to work, then the story's own criteria.
        order.iter().copied().filter(fits).min_by_key(|&at| {
            let Entry { scenario, .. } = &entries[at];
            let is_aside = scenario.kind != CaseType::Main && scenario.kind != CaseType::Error;
            (
                is_aside || layer_for(&entries[at], lang).0 != Layer::E2e,
                scenario.verdict == Verdict::Untested,
            )
        })
    };
    let (positive, negative) = (best(false), best(true));
    let model = positive.or(negative).or(order.first().copied());
    let mut chosen = Vec::new();
    for (found, is_negative) in [(positive, false), (negative, true)] {
        let side = if is_negative {
            tr!(lang, "negative", "異常系")
        } else {
            tr!(lang, "positive", "正常系")
        };
        let (at, reason) = match (found, model) {
            (Some(at), _) => (
                at,
                tr!(
                    lang,
                    "the riskiest {side} scenario; every story gets one",
                    "最もリスクの高い{side}です（どのストーリーにも 1 件必要）"
                ),
            ),
            (None, Some(model)) => {
                let id = entries[model].scenario.id.clone();
                entries.push(opposite(&entries[model], is_negative, lang));
                (
                    entries.len() - 1,
                    tr!(
                        lang,
                        "every story gets a {side} test, and this one has no {side} scenario that works; derived from {id}",
                        "{side}のテストは必須ですが、使えるシナリオがないため {id} から導きました"
                    ),
                )
            }
            (None, None) => continue,
        };
        entries[at].choice = Choice {
            layer: Some(Layer::E2e),
            reason,
            justification: Vec::new(),
        };
        chosen.push(at);
    }
    chosen
}

fn opposite(model: &Entry, is_negative: bool, lang: Lang) -> Entry {
    let title = &model.title;
    let (id, kind, name, when, then) = if is_negative {
        (
            "NEG1",
            CaseType::Error,
            tr!(
                lang,
                "Invalid input is refused: {title}",
                "不正な入力は拒否される: {title}"
            ),
            tr!(
                lang,
                "with input that is missing or invalid",
                "入力を空または不正な値にする"
            ),
            tr!(
                lang,
                "the app says what is wrong, and changes nothing",
                "誤りが表示され、何も変更されない"
            ),
        )
    } else {
        (
            "POS1",
            CaseType::Main,
            tr!(
                lang,
                "Valid input is accepted: {title}",
                "正しい入力は受け付けられる: {title}"
            ),
            tr!(lang, "but with valid input", "ただし入力は正しい値にする"),
            tr!(
                lang,
                "the app accepts it, and shows the result",
                "受け付けられ、結果が表示される"
            ),
        )
    };
    let action = if model.scenario.when.is_empty() {
        title
    } else {
        &model.scenario.when
    };
    let scenario = Scenario {
        id: id.to_owned(),
        kind,
        name,
        given: model.scenario.given.clone(),
        when: format!("{action} ({when})"),
        then: then.to_owned(),
        verdict: Verdict::Untested,
    };
    Entry::new(scenario, model.score.clone(), None)
}

fn layer_for(entry: &Entry, lang: Lang) -> (Layer, String) {
    let (scenario, score, asked_layer) = (&entry.scenario, &entry.score, entry.asked_layer);
    let may_be_integration = asked_layer.map_or(scenario.kind != CaseType::Main, |asked| {
        asked == Layer::Integration
    });
    let may_be_unit = asked_layer.map_or(scenario.kind == CaseType::Edge, |asked| {
        asked == Layer::Unit
    });
    let (gap, logic) = (
        hard_to_reach(scenario, lang),
        complex_logic(scenario, &score.reason, lang),
    );
    if may_be_integration && let Some(gap) = gap {
        (
            Layer::Integration,
            tr!(
                lang,
                "it involves {gap}, which the end-to-end tests leave out",
                "E2E テストでは扱えない{gap}に関わります"
            ),
        )
    } else if asked_layer.map_or(scenario.kind == CaseType::Flow, |asked| {
        asked == Layer::Integration
    }) {
        (
            Layer::Integration,
            tr!(
                lang,
                "a flow between parts that no end-to-end test checks",
                "どの E2E テストも検証しない連携です"
            ),
        )
    } else if may_be_unit && let Some(logic) = logic {
        (
            Layer::Unit,
            tr!(
                lang,
                "complex logic: {logic}",
                "複雑なロジックです: {logic}"
            ),
        )
    } else {
        (
            Layer::E2e,
            tr!(
                lang,
                "must be tested, and the first two tests leave it out",
                "テスト必須ですが、最初の 2 件には含まれません"
            ),
        )
    }
}

fn objection(
    Entry {
        scenario, score, ..
    }: &Entry,
    twin: Option<&str>,
    layer: Layer,
    taken: usize,
    lang: Lang,
) -> Option<String> {
    let is_full = match layer {
        Layer::E2e => taken >= MAX_END_TO_END,
        Layer::Unit => taken >= MAX_UNIT,
        Layer::Integration => false,
    };
    let label = layer.label(lang);
    Some(if scenario.verdict == Verdict::Failed {
        tr!(
            lang,
            "failed by hand; fix the implementation first",
            "手動テストで不合格です。先に実装を修正してください"
        )
    } else if score.level() == Level::Low {
        tr!(
            lang,
            "priority 8 or less; manual testing is enough",
            "優先度 8 以下のため、手動テストで十分です"
        )
    } else if score.level() == Level::Medium {
        tr!(
            lang,
            "priority 9 to 14; listed, without a test",
            "優先度 9〜14 のため、記録のみでテストは作りません"
        )
    } else if is_about_a_library(scenario) {
        tr!(
            lang,
            "it would test a framework or a library",
            "フレームワークやライブラリのテストになります"
        )
    } else if scenario.then.is_empty() && Terms::in_text(&scenario.gist()).len() < 3 {
        tr!(
            lang,
            "not specific: it names no action or result",
            "操作も結果も書かれておらず、具体的ではありません"
        )
    } else if let Some(twin) = twin {
        tr!(lang, "a duplicate of {twin}", "{twin} と重複します")
    } else if is_full {
        tr!(
            lang,
            "the {taken} {label} places are taken by scenarios that rank higher",
            "{label}テストの枠 {taken} 件は上位のシナリオで埋まっています"
        )
    } else {
        return None;
    })
}

/// Only where the library is the subject: "Express delivery" and "React to a click" are the app's own.
fn is_about_a_library(scenario: &Scenario) -> bool {
    words::LIBRARY_AS_SUBJECT.is_in(&fold(&scenario.title()))
}

fn justify(entry: &Entry, lang: Lang) -> Vec<String> {
    let (scenario, score, title) = (&entry.scenario, &entry.score, &entry.title);
    let (impact, probability, priority) = (score.impact, score.probability, score.priority());
    let or_title = |clause: &String| if clause.is_empty() { title } else { clause }.clone();
    let (action, outcome) = (or_title(&scenario.when), or_title(&scenario.then));
    let manual = scenario.verdict.label(lang);
    let stake = match impact {
        5 => tr!(
            lang,
            "puts money, security or data at risk",
            "金銭・セキュリティ・データに関わります"
        ),
        4 => tr!(lang, "blocks a core flow", "主要な流れが止まります"),
        _ => tr!(
            lang,
            "is likely, and breaks part of a feature",
            "起こりやすく、機能の一部が使えなくなります"
        ),
    };
    vec![
        tr!(
            lang,
            "Priority: {impact} x {probability} = {priority}, which is 15 or more",
            "優先度: {impact} x {probability} = {priority}（15 以上）"
        ),
        tr!(
            lang,
            "Worth its upkeep: a failure {stake}",
            "保守する価値: 不具合があると{stake}"
        ),
        tr!(
            lang,
            "Behavioural: it checks an outcome of the app's own: {outcome}",
            "振る舞い: アプリ自身の結果を検証します: {outcome}"
        ),
        tr!(
            lang,
            "Predictive: it repeats a case of real use (by hand: {manual})",
            "予測性: 実際の使い方を再現します（手動テスト: {manual}）"
        ),
        tr!(
            lang,
            "Specific: a failure points at one case: {action}",
            "具体性: 失敗の原因が 1 つに絞れます: {action}"
        ),
        tr!(
            lang,
            "Not a duplicate: no test that ranks higher has the same steps and result",
            "重複なし: 上位のテストに同じ手順と結果のものはありません"
        ),
    ]
}
