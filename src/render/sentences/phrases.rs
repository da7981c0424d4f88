//! The words for a step's element and for its value.

use itertools::Itertools;

use crate::analysis::procedure::ManualStep;
use crate::evidence::recording::Call;
use crate::lang::{Lang, tr};
use crate::text::{excerpt, shorten};

const MAX_VALUE_LENGTH: usize = 200;

/// Such as `the button "Pay" in the row "Sencha"`.
pub fn element(step: &ManualStep, lang: Lang) -> String {
    let (name, role) = (
        lang.quote(&excerpt(&step.name, 80)),
        lang.everyday_role(&step.role),
    );
    let own = match (&step.locator, step.name.is_empty()) {
        (Some(locator), _) if step.role.is_empty() => {
            tr!(lang, "the element {locator}", "要素 {locator} ")
        }
        (_, true) if step.role.is_empty() => tr!(lang, "the page", "画面"),
        (_, true) => tr!(lang, "the {role}", "{role}"),
        _ if role.is_empty() => name,
        _ => tr!(lang, "the {role} {name}", "{name}{role}"),
    };
    let (record, dialog) = (lang.quote(&step.record), lang.quote(&step.in_dialog));
    match () {
        () if !step.record.is_empty() => {
            tr!(lang, "{own} in the row {record}", "{record}の行の{own}")
        }
        () if !step.in_dialog.is_empty() => tr!(
            lang,
            "{own} in the dialog {dialog}",
            "{dialog}ダイアログの{own}"
        ),
        () => own,
    }
}

pub fn value(step: &ManualStep, lang: Lang) -> String {
    let text = step
        .detail
        .as_deref()
        .filter(|_| step.call == Call::Select)
        .or(step.value.as_deref())
        .unwrap_or_default();
    let length = step
        .length
        .map_or(text.chars().count(), |length| length as usize);
    match &step.secret {
        Some(secret) => match (&secret.variable, secret.repeats, step.length) {
            (_, true, _) => tr!(lang, "the same secret again", "直前と同じ秘密の値"),
            (Some(name), ..) => tr!(
                lang,
                "the value of the variable {name}",
                "環境変数 {name} の値"
            ),
            (None, _, Some(_)) => tr!(
                lang,
                "a secret of {length} characters (***)",
                " {length} 文字の秘密の値（***）"
            ),
            (None, _, None) => tr!(lang, "the secret (***)", "秘密の値（***）"),
        },
        None if length >= 20 && text.chars().filter(|&letter| letter != '…').all_equal() => {
            let letter = lang.quote(&text.chars().take(1).collect::<String>());
            tr!(lang, "{letter} {length} times", "{letter}× {length} 文字")
        }
        None if length > MAX_VALUE_LENGTH => {
            let start = lang.quote(&shorten(text, MAX_VALUE_LENGTH));
            tr!(
                lang,
                "{start} ({length} characters)",
                "{start}（{length} 文字）"
            )
        }
        None => lang.quote(text),
    }
}
