//! How a scenario's step is worded: what to do with a control.

use itertools::Itertools;

use crate::board::square::ControlSquare;
use crate::lang::{Lang, tr};
use crate::playwright::assertion::Tab;
use crate::text::markdown::code_span;

/// Says how to operate a control, with what is known of the values that it takes.
pub fn operate(control: &ControlSquare, tab: u32, lang: Lang) -> String {
    let locator = code_span(format!("{}.{}", Tab::from(tab), control.locator));
    let Some(field) = &control.field else {
        return match control.role.as_str() {
            "slider" | "spinbutton" => tr!(
                lang,
                "Change the value of {locator}",
                "{locator} の値を変える"
            ),
            _ => tr!(lang, "Click {locator}", "{locator} をクリックする"),
        };
    };
    let limits = ["min", "max", "minlength", "maxlength", "pattern", "accept"]
        .iter()
        .filter_map(|name| Some(format!("{name}={}", field.constraints.get(*name)?)));
    let mut facts = [format!("type={}", field.kind)]
        .into_iter()
        .chain(field.required.then(|| "required".to_owned()))
        .chain(limits);
    let (facts, options) = (
        code_span(facts.join(" ")),
        code_span(field.options.join(" | ")),
    );
    match (field.kind.as_str(), field.checked) {
        ("checkbox", true) => tr!(
            lang,
            "Uncheck {locator}, which is checked at first",
            "初期状態でオンの {locator} をオフにする"
        ),
        ("radio", true) => tr!(
            lang,
            "Choose another option of its group, and then {locator}, which is chosen at first",
            "同じグループの別の選択肢を選んでから、初期状態で選択済みの {locator} を選び直す"
        ),
        ("checkbox" | "radio", false) => tr!(lang, "Check {locator}", "{locator} をオンにする"),
        ("select", _) => tr!(
            lang,
            "Choose an option of {locator}, such as {options}",
            "{locator} で選択肢を選ぶ（例: {options}）"
        ),
        ("file", _) => tr!(
            lang,
            "Upload a file to {locator} ({facts})",
            "{locator} にファイルを指定する（{facts}）"
        ),
        _ => tr!(
            lang,
            "Enter a valid value in {locator} ({facts})",
            "{locator} に正しい値を入力する（{facts}）"
        ),
    }
}
