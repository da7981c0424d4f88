//! Risk is impact times probability, each from 1 to 5, with the reasons.

pub mod commands;
pub mod hazard;
mod purpose;
mod subject;
pub mod wording;

use serde::{Deserialize, Serialize};

pub use self::purpose::Purpose;
use self::subject::topic_of_field;
pub use self::subject::{Audience, Form, Signs, Subject};
use self::wording::{Topic, topic};
use crate::config::RiskRule;
use crate::dom::outline::Control;
use crate::lang::{Lang, Text, tr};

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

    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::High => tr!(lang, "high", "高"),
            Self::Medium => tr!(lang, "medium", "中"),
            Self::Low => tr!(lang, "low", "低"),
        }
    }

    pub fn describe(self, lang: Lang) -> String {
        tr!(lang, "{} risk", "リスク{}", self.label(lang))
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

/// `rules` are those of the config that apply.
pub fn assess(subject: &Subject, rules: &[&RiskRule]) -> Risk {
    let purpose = Purpose::of(subject);
    let (mut impact, why) = match subject.control.filter(|_| !subject.is_page) {
        Some(control) => impact_of_control(subject, control, purpose),
        None => impact_of_page(subject),
    };
    let mut reasons = vec![why];
    let is_action = !subject.is_page && purpose != Purpose::TakesValue;
    match subject.audience {
        Audience::Administrators if subject.is_page => {
            impact = 5;
            reasons.push(tr!(
                both,
                "only administrators can reach it",
                "管理者だけが使えます"
            ));
        }
        Audience::OneUser if subject.is_page => {
            impact = impact.max(4);
            reasons.push(tr!(
                both,
                "only one of the tests' users was offered it",
                "テストのユーザーのうち 1 人にだけ表示されています"
            ));
        }
        _ => {}
    }
    let form = subject
        .form
        .filter(|form| !form.only_reads && form.fields > 0);
    let mut probability = if subject.is_page || impact >= 4 || form.is_some() {
        3
    } else {
        2
    };
    let is_final = matches!(purpose, Purpose::Deletes | Purpose::Endangers);
    let fields = form
        .filter(|_| is_action && impact >= 4 && !is_final)
        .map_or(0, |form| form.fields);
    // Red alone made an action final. It takes a second sign to make it likelier to go wrong.
    let is_warned_of = subject.control.is_some_and(|control| {
        control.traits.confirms
            || control.traits.danger
                && (purpose == Purpose::Deletes || wording::names_danger(&control.section))
    });
    let grants_access = subject.is_page
        && wording::guards_access(subject.page, subject.audience == Audience::Administrators);
    let signs = subject.signs;
    for (_, reason) in [
        (
            signs.server_errors,
            tr!(
                both,
                "the page got a 5xx response",
                "このページで 5xx 応答がありました"
            ),
        ),
        (
            signs.script_errors,
            tr!(
                both,
                "the page logged errors",
                "このページでエラーが記録されています"
            ),
        ),
        (
            signs.unsteady_tests,
            tr!(
                both,
                "a test on this page fails or is flaky",
                "このページのテストが失敗しているか不安定です"
            ),
        ),
        (
            signs.is_new,
            tr!(
                both,
                "new since the baseline",
                "ベースライン以降に追加されました"
            ),
        ),
        (
            grants_access,
            tr!(
                both,
                "access has many cases to get wrong",
                "アクセス制御は誤りやすい箇所です"
            ),
        ),
        (
            is_action && is_final && impact == 5 && is_warned_of,
            tr!(
                both,
                "the app itself warns of it",
                "アプリ自身が警告している操作です"
            ),
        ),
        (
            fields > 1 && form.is_some_and(|form| !form.is_tested),
            tr!(
                both,
                "no test uses its form of {fields} fields",
                "入力項目が {fields} 個あるこのフォームを使うテストがありません"
            ),
        ),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    {
        probability = (probability + 1).min(5);
        reasons.push(reason);
    }
    if is_action && form.is_some_and(|form| form.is_sent) {
        probability -= 1;
        reasons.push(tr!(
            both,
            "a test sends its form with another button",
            "このフォームは別のボタンでテストされています"
        ));
    }
    // A form's button often waits for its fields to change.
    if (form.is_none() || !is_action) && subject.control.is_some_and(|control| control.disabled) {
        probability -= 1;
        reasons.push(tr!(
            both,
            "it was never seen enabled",
            "有効な状態では表示されていません"
        ));
    }
    // The config has the last word, and its first rule that gives a score wins.
    for rule in rules.iter().rev() {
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

/// `page` is a pattern of the subject's page.
pub fn applies(rule: &RiskRule, subject: &Subject, page: &str) -> bool {
    match subject.control.filter(|_| !subject.is_page) {
        Some(control) => rule
            .matcher()
            .matches_control(page, &control.name, &control.selectors),
        None => rule.matcher().matches_page(page),
    }
}

/// Nobody has seen what the page does, so its path and its link are all there is.
fn impact_of_page(subject: &Subject) -> (u8, Text) {
    let link = subject.control.filter(|link| !link.traits.in_record);
    let last = subject
        .page
        .rsplit('/')
        .find(|segment| !segment.starts_with(':'))
        .unwrap_or_default();
    match topic(subject.page).or_else(|| topic(link?.label())) {
        _ if subject.declared.is_some() => weigh(Purpose::of(subject)),
        _ if wording::guards_access(subject.page, subject.audience == Audience::Administrators) => {
            weigh(Purpose::Authorises)
        }
        Some(Topic::Payment) => weigh(Purpose::Pays),
        Some(Topic::Deletion) => weigh(Purpose::Deletes),
        Some(Topic::Credentials) => weigh(Purpose::Authorises),
        Some(Topic::SignOut) => weigh(Purpose::SignsOut),
        Some(Topic::Cosmetic) => weigh(Purpose::Decorates),
        _ if link.is_some_and(|link| link.footer) => weigh(Purpose::Decorates),

        topic
            if matches!(topic, Some(Topic::Saving | Topic::Ending))
                || wording::is_bare_verb(last)
                || wording::moves_a_record(last) =>
        {
            (
                4,
                tr!(
                    both,
                    "a page that makes or changes data",
                    "データを作成・変更するページです"
                ),
            )
        }
        _ => (3, tr!(both, "a page of the app", "アプリのページです")),
    }
}

fn impact_of_control(subject: &Subject, control: &Control, purpose: Purpose) -> (u8, Text) {
    let on_payment_page = !subject.is_shared && topic(subject.page) == Some(Topic::Payment);
    match (purpose, subject.form.and_then(|form| form.topic)) {
        _ if control.footer => (1, tr!(both, "in the footer", "フッター内の要素です")),
        // A field counts for less than the button that sends it.
        (Purpose::TakesValue, _)
            if matches!(&*control.role, "checkbox" | "switch")
                && wording::restricts_access(control.label())
                && subject.form.is_some_and(|form| !form.only_reads) =>
        {
            (
                5,
                tr!(
                    both,
                    "decides who has access",
                    "アクセスできる範囲を決めます"
                ),
            )
        }
        (Purpose::TakesValue, Some(Topic::Payment)) => (
            4,
            tr!(
                both,
                "a field of a payment form",
                "支払いフォームの入力項目です"
            ),
        ),
        (Purpose::TakesValue, _) if topic_of_field(control).is_some() => {
            (4, tr!(both, "takes a credential", "認証情報の入力項目です"))
        }
        (Purpose::TakesValue | Purpose::Switches | Purpose::Unknown, _) if on_payment_page => (
            4,
            tr!(both, "on a payment page", "支払いのページにあります"),
        ),
        (Purpose::Deletes | Purpose::Saves, _) if wording::is_cosmetic(control.label()) => (
            3,
            tr!(
                both,
                "changes only how something looks",
                "見た目だけを変更します"
            ),
        ),
        _ => weigh(purpose),
    }
}

fn weigh(purpose: Purpose) -> (u8, Text) {
    match purpose {
        Purpose::Pays => (5, tr!(both, "involves payment", "支払いに関わります")),
        Purpose::Deletes => (5, tr!(both, "deletes data", "データを削除します")),
        Purpose::Endangers => (
            5,
            tr!(both, "may be hard to undo", "元に戻しにくい操作です"),
        ),
        Purpose::Authorises => (
            5,
            tr!(
                both,
                "involves credentials or access",
                "認証情報や権限に関わります"
            ),
        ),
        Purpose::SignsOut => (4, tr!(both, "ends the session", "セッションを終了します")),
        Purpose::Saves => (
            4,
            tr!(both, "saves or sends data", "データを保存・送信します"),
        ),
        Purpose::Ends => (
            4,
            tr!(
                both,
                "closes, cancels or removes something",
                "データを終了・取り消し・除外します"
            ),
        ),
        Purpose::Switches => (
            3,
            tr!(
                both,
                "changes data with one click",
                "クリックひとつでデータを変更します"
            ),
        ),
        Purpose::TakesValue => (3, tr!(both, "takes a value", "入力項目です")),
        Purpose::Filters => (
            3,
            tr!(both, "searches or filters", "検索・絞り込みの操作です"),
        ),
        Purpose::Downloads => (
            3,
            tr!(both, "downloads a file", "ファイルをダウンロードします"),
        ),
        Purpose::Unknown => (3, tr!(both, "an ordinary control", "一般的な操作です")),
        Purpose::FormatsText => (
            2,
            tr!(
                both,
                "formats text in an editor",
                "エディターの書式の操作です"
            ),
        ),
        Purpose::Shows | Purpose::Dismisses => (
            2,
            tr!(
                both,
                "only closes or shows something",
                "表示を切り替えるだけの操作です"
            ),
        ),
        Purpose::Decorates => (
            1,
            tr!(
                both,
                "cosmetic or informational",
                "見た目や案内に関するものです"
            ),
        ),
    }
}
