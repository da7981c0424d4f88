//! A scenario's impact and probability: from the comment's table, or else from the risk model that ranks gaps.

use serde::Serialize;

use super::manual::ScoreRow;
use super::phrase::{Terms, quotations};
use super::scenario::Scenario;
use super::verdict::Verdict;
use crate::config::RiskRule;
use crate::config::typed::fold;
use crate::judge::purpose::label::{Topic, topic};
use crate::judge::purpose::page::PageFacts;
use crate::lang::{Lang, tr};
use crate::risk::{self, Subject};
use crate::text::pattern;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Comment,
    /// The comment gave only one usable score.
    CommentAndModel,
    Config,
    Model,
    Claude,
}

impl Source {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Comment => tr!(lang, "comment", "コメント"),
            Self::CommentAndModel => tr!(lang, "comment and risk model", "コメントとリスクモデル"),
            Self::Config => tr!(lang, "config", "設定"),
            Self::Model => tr!(lang, "risk model", "リスクモデル"),
            Self::Claude => "Claude".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Score {
    pub impact: u8,
    pub probability: u8,
    #[serde(rename = "scored_by")]
    pub source: Source,
    #[serde(rename = "score_reason")]
    pub reason: String,
}

impl Score {
    pub fn priority(&self) -> u8 {
        self.impact * self.probability
    }

    pub fn level(&self) -> risk::Level {
        risk::Level::of_priority(self.priority())
    }
}

fn is_about_money(text: &str) -> bool {
    pattern!(AMOUNT, r"\p{Currency_Symbol}\s?\d");
    AMOUNT.is_match(text) || words::AMOUNT_OF_MONEY.is_in(text)
}

/// What an end-to-end test cannot bring about.
pub fn hard_to_reach(scenario: &Scenario, lang: Lang) -> Option<String> {
    let text = fold(&format!("{} {}", scenario.given, scenario.gist()));
    [
        (&words::ROLLBACK, tr!(lang, "a rollback", "ロールバック")),
        (&words::CONCURRENCY, tr!(lang, "concurrency", "同時実行")),
        (
            &words::OUTSIDE_SERVICE,
            tr!(lang, "an outside API", "外部 API"),
        ),
    ]
    .into_iter()
    .find_map(|(concept, name)| concept.is_in(&text).then_some(name))
}

/// What makes its logic worth a unit test.
pub fn complex_logic(scenario: &Scenario, reason: &str, lang: Lang) -> Option<String> {
    let text = fold(&format!("{} {reason}", scenario.gist()));
    let named = topic(&text);
    [
        (
            is_about_money(&text) || named == Some(Topic::Payment),
            tr!(lang, "money", "金額"),
        ),
        (
            words::SECURITY_MECHANISM.is_in(&text) || named == Some(Topic::Credentials),
            tr!(lang, "security", "セキュリティ"),
        ),
        (
            words::CALCULATION.is_in(&text),
            tr!(lang, "an algorithm", "アルゴリズム"),
        ),
    ]
    .into_iter()
    .find_map(|(holds, name)| holds.then_some(name))
}

pub struct Model<'a> {
    pub rules: &'a [RiskRule],
    /// What the research comment says goes wrong in such features.
    pub problems: Vec<Terms>,
    pub lang: Lang,
}

impl Model<'_> {
    pub fn score(&self, scenario: &Scenario) -> Score {
        let (lang, text) = (self.lang, fold(&scenario.gist()));
        let (mut impact, why) = self.impact(scenario, &text);
        let (mut probability, mut reasons) = (if impact >= 3 { 3 } else { 2 }, vec![why]);
        let terms = scenario.terms();
        for (rise, holds, reason) in [
            (
                2,
                words::OUTSIDE_SERVICE.is_in(&text),
                tr!(lang, "depends on an outside API", "外部 API に依存します"),
            ),
            (
                1,
                words::CALCULATION.is_in(&text),
                tr!(lang, "involves a calculation", "計算を伴います"),
            ),
            (
                1,
                words::CONCURRENCY.is_in(&text) || words::ROLLBACK.is_in(&text),
                tr!(
                    lang,
                    "involves concurrency or state",
                    "同時実行や状態に関わります"
                ),
            ),
            (
                1,
                matches!(scenario.verdict, Verdict::Warned | Verdict::Failed),
                tr!(
                    lang,
                    "gave trouble in manual testing",
                    "手動テストで問題がありました"
                ),
            ),
            (
                1,
                self.problems
                    .iter()
                    .any(|problem| problem.len() > 1 && problem.share_in(&terms) >= 0.75),
                tr!(
                    lang,
                    "the research names this problem",
                    "調査で挙がった問題です"
                ),
            ),
        ] {
            if holds {
                probability = (probability + rise).min(5);
                reasons.push(reason.to_owned());
            }
        }
        let mut source = Source::Model;
        for rule in self
            .rules
            .iter()
            .rev()
            .filter(|rule| applies(rule, scenario))
        {
            impact = rule.impact.unwrap_or(impact);
            probability = rule.probability.unwrap_or(probability);
            reasons.insert(0, rule.reason.clone());
            source = Source::Config;
        }
        Score {
            impact,
            probability,
            source,
            reason: reasons.join(&tr!(lang, "; ", "。")),
        }
    }

    /// The weightiest of its clauses, each weighed as the name of a page would be.
    fn impact(&self, scenario: &Scenario, text: &str) -> (u8, String) {
        pattern!(
            INCIDENTAL,
            &format!("(?i){}", words::INCIDENTAL_IN_A_SENTENCE.bounded())
        );
        let implied = [
            is_about_money(text).then_some("payment"),
            words::SECURITY_MECHANISM.is_in(text).then_some("security"),
        ];
        let clauses = [&scenario.name, &scenario.when, &scenario.then]
            .map(|clause| INCIDENTAL.replace_all(clause, ""));
        let names = implied
            .into_iter()
            .flatten()
            .chain(clauses.iter().map(AsRef::as_ref));
        let weighed = names
            .filter(|name| topic(name).is_some_and(|topic| topic != Topic::Dismissal))
            .map(|page| {
                let risk = risk::assess(&Subject::page(PageFacts::at(page)), &[]);
                (
                    risk.impact,
                    risk.reasons_in(self.lang).join(&tr!(self.lang, "; ", "。")),
                )
            });
        let ordinary = || (3, tr!(self.lang, "an ordinary feature", "一般的な機能です"));
        weighed
            .min_by_key(|(impact, _)| std::cmp::Reverse(*impact))
            .unwrap_or_else(ordinary)
    }
}

/// A rule's `url` is held against the paths in the scenario, and its `name` against the title and what is quoted.
fn applies(rule: &RiskRule, scenario: &Scenario) -> bool {
    pattern!(
        PATH,
        r"(?:^|[^A-Za-z0-9/])(/[A-Za-z0-9_/:#-]+(?:\.[a-z]+)?)"
    );
    let text = format!("{} {}", scenario.given, scenario.gist());
    let title = scenario.title();
    let names: Vec<_> = quotations(&text)
        .into_iter()
        .chain([title.as_str()])
        .collect();
    let mut paths = PATH
        .captures_iter(&text)
        .map(|found| found.extract::<1>().1[0])
        .chain([""]);
    paths.any(|path| {
        names
            .iter()
            .any(|name| rule.matcher().matches_control(path, name, &[]))
    })
}

/// Lays a row of the comment's table over the model's score. Says what in the row could not be used.
pub fn overrule(
    model: Score,
    row: &ScoreRow,
    place: &str,
    lang: Lang,
    warnings: &mut Vec<String>,
) -> Score {
    let name = &row.scenario;
    let mut read = |cell: &str, column: &str| {
        let score = number(cell).filter(|score| (1..=5).contains(score));
        if score.is_none() {
            warnings.push(tr!(
                lang,
                "{place}: the {column} of \"{name}\" is \"{cell}\", not a whole number from 1 to 5; the risk model's is used until that is corrected",
                "{place}: 「{name}」の{column}「{cell}」は 1〜5 の整数ではありません。修正されるまでリスクモデルの値を使います"
            ));
        }
        score
    };
    let impact = read(&row.impact, &tr!(lang, "impact", "影響度"));
    let probability = read(&row.probability, &tr!(lang, "probability", "発生確率"));
    let (source, reason) = match (impact, probability) {
        (None, None) => return model,
        (Some(_), Some(_)) => (Source::Comment, row.reason.clone()),
        _ => (Source::CommentAndModel, model.reason),
    };
    let score = Score {
        impact: impact.unwrap_or(model.impact),
        probability: probability.unwrap_or(model.probability),
        source,
        reason,
    };
    let product = score.priority();
    if let Some(stated) =
        number(&row.priority).filter(|&stated| source == Source::Comment && stated != product)
    {
        warnings.push(tr!(
            lang,
            "{place}: the priority of \"{name}\" is given as {stated}, but its impact times its probability is {product}, which is used",
            "{place}: 「{name}」の優先度は {stated} と書かれていますが、影響度 × 発生確率の {product} を使います"
        ));
    }
    score
}

/// `4`, `４`, `4.0`, `4/5` or `4 (a core flow)`; not `4.5` or `3-4`.
fn number(cell: &str) -> Option<u8> {
    pattern!(
        NUMBER,
        r"^[^\w-]*([0-9]+)(?:\.0+)?(?:/5)?\s*(?:$|[(:\p{L}]|[-–—] \p{L})"
    );
    NUMBER.captures(&fold(cell))?[1].parse().ok()
}
