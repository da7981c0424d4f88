//! Risk is impact times probability, each from 1 to 5, with the reasons.

pub mod hazard;
pub mod wording;

use serde::{Deserialize, Serialize};

use self::wording::{Topic, topic};
use crate::config::RiskRule;
use crate::dom::outline::{Control, SecretKind};
use crate::lang::{Lang, Text, text};

/// A form with this many fields has many ways to go wrong.
const LARGE_FORM: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    pub impact: u8,
    pub probability: u8,
    /// Impact times probability.
    pub priority: u8,
    pub reasons: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons_ja: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    High,
    Medium,
    #[default]
    Low,
}

impl Level {
    pub fn of(priority: u8) -> Self {
        match priority {
            15.. => Self::High,
            9.. => Self::Medium,
            _ => Self::Low,
        }
    }

    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::High => lang.pick("high", "高"),
            Self::Medium => lang.pick("medium", "中"),
            Self::Low => lang.pick("low", "低"),
        }
    }
}

impl Risk {
    pub fn new(impact: u8, probability: u8, reasons: Vec<Text>) -> Self {
        let (reasons, reasons_ja) = Text::unzip(reasons);
        Self {
            impact,
            probability,
            priority: impact * probability,
            reasons,
            reasons_ja,
        }
    }

    pub fn level(&self) -> Level {
        Level::of(self.priority)
    }

    pub fn reasons_in(&self, lang: Lang) -> &[String] {
        lang.pick(&self.reasons, &self.reasons_ja)
    }
}

/// A gap: a page, or a control on it.
pub struct Subject<'a> {
    pub page: &'a str,
    /// The control; for a page, a link that leads to it.
    pub control: Option<&'a Control>,
    pub is_page: bool,
    pub form: Option<Form>,
    pub signs: Signs,
}

impl<'a> Subject<'a> {
    pub fn page(page: &'a str, link: Option<&'a Control>) -> Self {
        Self {
            page,
            control: link,
            is_page: true,
            form: None,
            signs: Signs::default(),
        }
    }

    pub fn control(page: &'a str, control: &'a Control, form: Option<Form>) -> Self {
        Self {
            is_page: false,
            form,
            ..Self::page(page, Some(control))
        }
    }
}

/// What a form means for each of its controls.
#[derive(Clone, Copy)]
pub struct Form {
    fields: usize,
    /// The weightiest topic among its fields and submit buttons.
    topic: Option<Topic>,
}

impl Form {
    pub fn of(controls: &[&Control]) -> Self {
        let submits = |part: &Control| part.form.as_ref().is_some_and(|form| form.submits);
        let parts = controls
            .iter()
            .filter(|part| part.field.is_some() || submits(part));
        let topics = parts.filter_map(|part| topic_of(part));
        Self {
            fields: controls.iter().filter(|part| part.field.is_some()).count(),
            topic: topics.rev().max_by_key(|&topic| weigh(topic).0),
        }
    }
}

/// What the evidence says about the gap's neighbourhood.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub script_errors: bool,
    pub server_errors: bool,
    pub unsteady_tests: bool,
    pub is_new: bool,
}

pub fn assess(subject: &Subject, rules: &[RiskRule]) -> Risk {
    let (mut impact, why) = impact(subject);
    let mut reasons = vec![why];
    let mut probability = if subject.is_page || impact >= 4 || subject.form.is_some() {
        3
    } else {
        2
    };
    let fields = subject.form.map_or(0, |form| form.fields);
    let signs = subject.signs;
    for (_, reason) in [
        (
            signs.server_errors,
            text!(
                "the page got a 5xx reply",
                "このページで 5xx 応答がありました"
            ),
        ),
        (
            signs.script_errors,
            text!(
                "the page logged errors",
                "このページでエラーが記録されています"
            ),
        ),
        (
            signs.unsteady_tests,
            text!(
                "a test on this page fails or is flaky",
                "このページのテストが失敗しているか不安定です"
            ),
        ),
        (
            signs.is_new,
            text!("new since the baseline", "ベースライン以降に追加されました"),
        ),
        (
            fields >= LARGE_FORM,
            text!(
                "a form of {fields} fields",
                "入力項目が {fields} 個あるフォームです"
            ),
        ),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    {
        probability = (probability + 1).min(5);
        reasons.push(reason);
    }
    // The config has the last word, and its first rule that gives a score wins.
    for rule in rules.iter().rev().filter(|rule| applies(rule, subject)) {
        impact = rule.impact.unwrap_or(impact);
        probability = rule.probability.unwrap_or(probability);
        reasons.insert(
            0,
            Text {
                en: rule.reason.clone(),
                ja: rule.reason.clone(),
            },
        );
    }
    Risk::new(impact, probability, reasons)
}

pub fn applies(rule: &RiskRule, subject: &Subject) -> bool {
    match subject.control.filter(|_| !subject.is_page) {
        Some(control) => {
            rule.matcher()
                .matches_control(subject.page, &control.name, &control.selectors)
        }
        None => rule.matcher().matches_page(subject.page),
    }
}

fn impact(subject: &Subject) -> (u8, Text) {
    let in_footer = subject.control.is_some_and(|control| control.footer);
    let Some(control) = subject.control.filter(|_| !subject.is_page) else {
        let named = topic(subject.page).or_else(|| topic(&subject.control?.name));
        return match named {
            Some(topic) if topic != Topic::Dismissal => weigh(topic),
            _ if in_footer => weigh(Topic::Cosmetic),
            _ => (3, text!("a page of the app", "アプリのページです")),
        };
    };
    let own = topic_of(control);
    if in_footer {
        return (1, text!("in the footer", "フッター内の要素です"));
    }
    if let Some(topic @ (Topic::Cosmetic | Topic::Dismissal)) =
        own.filter(|_| control.field.is_none())
    {
        return weigh(topic);
    }
    // A field is worth what its form is worth, and a button in a dialog what the dialog asks.
    let in_form = subject
        .form
        .filter(|_| control.field.is_some() || own.is_none());
    let around = in_form
        .and_then(|form| form.topic)
        .into_iter()
        .chain(control.dialog.as_deref().and_then(topic));
    let mut scores: Vec<_> = own
        .into_iter()
        .chain(around)
        .map(weigh)
        .filter(|(score, _)| *score > 3)
        .collect();
    if control.form.as_ref().is_some_and(|form| form.posts) {
        scores.push((
            4,
            text!(
                "part of a form that posts data",
                "データを送信するフォームの一部です"
            ),
        ));
    }
    if !control.shared && topic(subject.page) == Some(Topic::Payment) {
        scores.push((4, text!("on a payment page", "支払いのページにあります")));
    }
    let highest = scores.into_iter().rev().max_by_key(|(score, _)| *score);
    highest.unwrap_or_else(|| (3, text!("an ordinary control", "一般的な操作です")))
}

fn topic_of(control: &Control) -> Option<Topic> {
    match control.field.as_ref().and_then(|field| field.secret) {
        Some(SecretKind::Card) => Some(Topic::Payment),
        Some(_) => Some(Topic::Credentials),
        None => topic(&control.name),
    }
}

fn weigh(topic: Topic) -> (u8, Text) {
    match topic {
        Topic::Payment => (5, text!("involves payment", "支払いに関わります")),
        Topic::Deletion => (5, text!("deletes data", "データを削除します")),
        Topic::Credentials => (
            5,
            text!(
                "involves credentials or access",
                "認証情報や権限に関わります"
            ),
        ),
        Topic::SignOut => (4, text!("ends the session", "セッションを終了します")),
        Topic::CoreFlow => (4, text!("part of a core flow", "主要な流れの一部です")),
        Topic::Dismissal => (
            2,
            text!(
                "only closes or shows something",
                "表示を切り替えるだけの操作です"
            ),
        ),
        Topic::Cosmetic => (
            1,
            text!("cosmetic or informational", "見た目や案内に関するものです"),
        ),
    }
}
