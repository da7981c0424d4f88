//! The words for a step's element and for its value.

use itertools::Itertools;

use crate::analysis::procedure::ManualStep;
use crate::dom::surroundings::Subject;
use crate::evidence::recording::Call;
use crate::lang::{Lang, tr};
use crate::text::{excerpt, pattern, shorten, words};

const MAX_VALUE_LENGTH: usize = 200;

/// A text with `…` wherever a regular expression allows anything else. `None` if the text is no such expression.
pub fn pattern_in_words(text: &str) -> Option<String> {
    pattern!(EXPRESSION, r"^/(.*[\\^$*+?|(\[].*|[^/]+)/[a-z]?$");
    pattern!(
        TOKEN,
        r"(?s)(?<space>\\s[*+?]?)|(?<any>(?:\[[^\]]*\]|\\[dDwWS]|\.)(?:[*+?]|\{[\d,]+\})*|\\?.(?:[*?]|\{[\d,]+\})\??)|(?<or>\|)|\\b|\(\?[:=!]|[()^$+]|\\?(?<letter>.)"
    );
    let source = EXPRESSION
        .captures(text)
        .filter(|_| !text.contains("://"))?;
    let pieces = TOKEN.captures_iter(&source[1]).map(|token| {
        let marks = [("space", " "), ("any", "…"), ("or", " / ")];
        let mark = marks.iter().find(|(kind, _)| token.name(kind).is_some());
        let letter = token.name("letter").map_or("", |letter| letter.as_str());
        mark.map_or(letter, |(_, mark)| mark).to_owned()
    });
    let words = pieces
        .dedup_by(|one, next| one == next && one == "…")
        .join("");
    Some(words.trim_matches(['…', ' ']).to_owned())
}

/// The last text in a locator, such as `success modal` for `locator('#success-modal')`.
fn locator_in_words(locator: &str) -> String {
    pattern!(TEXT, r#"'((?:[^'\\]|\\.)+)'|"((?:[^"\\]|\\.)+)""#);
    let texts = TEXT.find_iter(locator).map(|text| text.as_str());
    words(texts.last().unwrap_or(locator))
}

/// Such as `the button "Pay" in the row "Sencha"`.
pub fn element(step: &ManualStep, lang: Lang) -> String {
    let name = pattern_in_words(&step.name).unwrap_or_else(|| step.name.clone());
    let (name, role) = (
        lang.quote(&excerpt(&name, 80)),
        lang.everyday_role(&step.role),
    );
    let own = match (&step.locator, step.name.is_empty()) {
        (_, true) if step.subject.is_some() => return holder(step, lang),
        (Some(locator), _) if role.is_empty() => {
            let name = lang.quote(&locator_in_words(locator));
            tr!(
                lang,
                "the part that the markup calls {name}",
                "{name}という名前の部分"
            )
        }
        (_, true) if role.is_empty() => tr!(lang, "the page", "画面"),
        (_, true) => tr!(lang, "the {role}", "{role}"),
        _ if role.is_empty() => name,
        _ => tr!(lang, "the {role} {name}", "{name}{role}"),
    };
    in_its_place(own, step, lang)
}

/// Where a text is shown, in words that do not repeat that text.
pub fn holder(step: &ManualStep, lang: Lang) -> String {
    let own = match (&step.subject, lang.everyday_role(&step.role)) {
        (Some(Subject::Field(label)), _) => {
            let label = lang.quote(label);
            tr!(
                lang,
                "the message of the field {label}",
                "{label}入力欄のメッセージ"
            )
        }
        (Some(Subject::Caption(caption)), _) => {
            let caption = lang.quote(caption);
            tr!(lang, "the entry under {caption}", "{caption}の欄")
        }
        (None, "") => tr!(lang, "the page", "画面"),
        (None, role) => tr!(lang, "the {role}", "{role}"),
    };
    in_its_place(own, step, lang)
}

fn in_its_place(own: String, step: &ManualStep, lang: Lang) -> String {
    if !step.record.is_empty() {
        let record = lang.quote(&step.record);
        tr!(lang, "{own} in the row {record}", "{record}の行の{own}")
    } else if !step.in_dialog.is_empty() {
        let dialog = lang.quote(&step.in_dialog);
        tr!(
            lang,
            "{own} in the dialog {dialog}",
            "{dialog}ダイアログの{own}"
        )
    } else if !step.card.is_empty() {
        let card = lang.quote(&step.card);
        tr!(lang, "{own} under {card}", "{card}の枠にある{own}")
    } else {
        own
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_given_as_the_words_that_it_needs() {
        for (text, expected) in [
            ("/ログイン/", Some("ログイン")),
            (r"/index\.html$/", Some("index.html")),
            (
                r"/^Order #\d+ is (paid|sent)/",
                Some("Order #… is paid / sent"),
            ),
            (r"/Total:\s*[0-9,]{3,} yen/i", Some("Total: … yen")),
            ("/cart/items", None),
            ("Plain", None),
        ] {
            assert_eq!(pattern_in_words(text).as_deref(), expected, "{text}");
        }
    }
}
