//! What a test should expect of a control or a form, in words for a person or an agent.

use itertools::Itertools;

use super::square::ControlSquare;
use crate::dom::label_marks::bare_label;
use crate::judge::purpose::Purpose;
use crate::lang::{Lang, tr};

/// How many of a form's fields an expected result names.
const FIELDS_NAMED: usize = 3;

/// `quote` marks the page's own words.
pub fn expected_result(
    control: &ControlSquare,
    quote: &dyn Fn(&str) -> String,
    lang: Lang,
) -> String {
    let label = quote(control.label_or_role());
    match control.purpose {
        Purpose::Deletes => tr!(
            lang,
            "what {label} acts on is gone, also after a reload",
            "{label} の対象が消え、再読み込み後も表示されない"
        ),
        Purpose::Endangers => tr!(
            lang,
            "the app asks or warns first, and the change that {label} names is still there after a reload",
            "確認または警告の後に {label} の変更が行われ、再読み込み後も残っている"
        ),
        Purpose::Saves | Purpose::Switches | Purpose::Ends => tr!(
            lang,
            "the page shows what {label} changed, also after a reload",
            "{label} による変更が表示され、再読み込み後も残っている"
        ),
        Purpose::Pays => tr!(
            lang,
            "the app confirms the payment, with its amount",
            "支払いの完了と金額が表示される"
        ),
        Purpose::Authorises => tr!(
            lang,
            "the user can then reach what {label} grants, and nothing more",
            "{label} で許可された範囲だけにアクセスできる"
        ),
        Purpose::SignsOut => tr!(
            lang,
            "a page that needs a login asks for one again",
            "ログインが必要なページで、再びログインを求められる"
        ),
        Purpose::Filters => tr!(
            lang,
            "the list shows what matches, and not what does not",
            "条件に合うものだけが一覧に表示される"
        ),
        Purpose::Downloads => tr!(
            lang,
            "a file arrives, with the page's data in it",
            "ファイルが取得でき、画面のデータが含まれている"
        ),
        Purpose::TakesValue => tr!(
            lang,
            "the page uses the value of {label}, or shows it again",
            "{label} の値が画面に反映される"
        ),
        Purpose::FormatsText => tr!(
            lang,
            "the editor's text changes as {label} says",
            "エディターの内容が {label} のとおりに変わる"
        ),
        Purpose::Shows => tr!(
            lang,
            "what {label} opens becomes visible",
            "{label} で開く内容が表示される"
        ),
        Purpose::Dismisses => tr!(
            lang,
            "the page shows or hides what {label} says, and no data changes",
            "{label} のとおりに表示が切り替わり、データは変わらない"
        ),
        Purpose::Decorates | Purpose::Unknown => tr!(
            lang,
            "{label} changes something: a message, the URL, a value or a row",
            "{label} によってメッセージ、URL、値、行などが変わる"
        ),
    }
}

/// What to expect of a form that is sent with valid values. `parts` ends with its button, if it has one.
pub fn accepted(parts: &[&ControlSquare], quote: &dyn Fn(&str) -> String, lang: Lang) -> String {
    let shown_again = parts.iter().filter(|part| {
        part.field
            .as_ref()
            .is_some_and(|field| field.secret.is_none())
    });
    let fields = shown_again
        .take(FIELDS_NAMED)
        .map(|part| quote(bare_label(part.label_or_role())))
        .join(&tr!(lang, ", ", "、"));
    match parts.last() {
        Some(button)
            if fields.is_empty()
                || !matches!(
                    button.purpose,
                    Purpose::Saves | Purpose::TakesValue | Purpose::Unknown
                ) =>
        {
            expected_result(button, quote, lang)
        }
        _ => tr!(
            lang,
            "the app accepts it, and shows what was entered in {fields}",
            "受け付けられ、{fields} に入力した内容が表示される"
        ),
    }
}

/// What to expect of a readout.
pub fn right_data(lang: Lang) -> String {
    tr!(
        lang,
        "its values, their number and their order match the data",
        "値、件数、並び順がデータと一致する"
    )
}
