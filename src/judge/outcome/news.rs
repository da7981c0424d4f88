//! Is a message good news or bad?

use std::borrow::Cow;

use crate::dom::changes::{Aspect, Change};
use crate::dom::messages::Tone;
use crate::evidence::recording::Step;
use crate::judge::table::{Rule, decide, rule};
use crate::words;

/// What a message says of the thing that was handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Good,
    Bad,
}

/// Something that the app showed: a text on the page, an alert, or a mark on a field.
#[derive(Default)]
pub struct Message<'a> {
    /// Empty if its words say nothing about the form, as those of a record do not.
    pub text: Cow<'a, str>,
    /// What its class names say.
    pub tone: Option<Tone>,
    pub marks_a_field_invalid: bool,
}

impl<'a> Message<'a> {
    pub fn in_alert(text: &'a str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// The looks of a change, without its words.
    pub fn in_looks_of(change: &Change) -> Self {
        Self {
            tone: change.tone,
            marks_a_field_invalid: change.kind == Aspect::Invalid,
            ..Self::default()
        }
    }

    /// What a passing check found. `None` if it expects no element to be there.
    pub fn found_by(check: &'a Step) -> Option<Self> {
        let element = check.shown()?;
        let reads_validity = matches!(
            check.detail.as_deref(),
            Some("aria-invalid" | "validationMessage" | "validity.valid")
        );
        let is_negated = check
            .matcher
            .as_ref()
            .is_some_and(|name| name.starts_with("not."));
        // A whole page holds all kinds of words, so those that the test names come first.
        let text = check.value.as_deref().unwrap_or(&element.name);
        let is_data = element.takes_a_value || !element.record.is_empty();
        Some(Self {
            text: if is_data { "" } else { text }.into(),
            tone: element.tone,
            marks_a_field_invalid: element.takes_a_value && reads_validity && !is_negated,
        })
    }

    pub fn news(&self) -> Option<News> {
        decide(RULES, |ask| ask(self)).map(|ruling| ruling.answer)
    }

    /// The first sentence that has a word of either sort. Good news may go on to say what must be done next.
    fn verdict(&self) -> &str {
        let mut sentences = self.text.split(['.', '!', '。', '！']);
        let is_telling =
            |sentence: &&str| words::REFUSAL.is_in(sentence) || words::GOOD_NEWS.is_in(sentence);
        sentences.find(is_telling).unwrap_or_default()
    }
}

type Ask = fn(&Message) -> Option<News>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, field_is_marked_invalid),
    rule!(Classes, classes_give_its_tone),
    rule!(Words, words_refuse),
    rule!(Words, words_deny_good_news),
    rule!(Words, words_are_good_news),
];

fn field_is_marked_invalid(message: &Message) -> Option<News> {
    message.marks_a_field_invalid.then_some(News::Bad)
}

fn classes_give_its_tone(message: &Message) -> Option<News> {
    match message.tone? {
        Tone::Error => Some(News::Bad),
        Tone::Success => Some(News::Good),
        Tone::Plain => None,
    }
}

fn words_refuse(message: &Message) -> Option<News> {
    let refuses = words::REFUSAL.is_in(message.verdict());
    refuses.then_some(News::Bad)
}

/// "Your changes were not saved" has the word of a success.
fn words_deny_good_news(message: &Message) -> Option<News> {
    let denies = words::NEGATION.is_in(message.verdict());
    denies.then_some(News::Bad)
}

fn words_are_good_news(message: &Message) -> Option<News> {
    let is_good = words::GOOD_NEWS.is_in(message.verdict());
    is_good.then_some(News::Good)
}

#[cfg(test)]
mod tests {
    use super::News::{Bad, Good};
    use super::*;
    use crate::judge::testing::check_table;

    #[test]
    fn each_rule_decides_its_cases() {
        let said = Message::in_alert;
        let toned = |text, tone| Message {
            tone: Some(tone),
            ..said(text)
        };
        let mark = Message {
            marks_a_field_invalid: true,
            ..Message::default()
        };
        let by_classes = "classes_give_its_tone";
        let (refused, denied) = (
            Some((Bad, "words_refuse")),
            Some((Bad, "words_deny_good_news")),
        );
        let good = Some((Good, "words_are_good_news"));
        let cases = [
            ("aria-invalid", mark, Some((Bad, "field_is_marked_invalid"))),
            (
                "red thanks",
                toned("Thanks, but no", Tone::Error),
                Some((Bad, by_classes)),
            ),
            (
                "green error",
                toned("Error log emptied", Tone::Success),
                Some((Good, by_classes)),
            ),
            (
                "a notice",
                toned("That coupon is not valid.", Tone::Plain),
                refused,
            ),
            ("a refusal", said("Name is required"), refused),
            ("a failure in Japanese", said("保存に失敗しました"), refused),
            (
                "not saved, in Japanese",
                said("変更は保存されませんでした"),
                refused,
            ),
            ("a denial", said("Your changes were not saved"), denied),
            ("a short denial", said("That wasn’t sent."), denied),
            ("nothing", said("No changes were saved"), denied),
            (
                "a denial in Japanese",
                said("登録は完了していません"),
                denied,
            ),
            ("good news", said("Saved"), good),
            (
                "and a next step",
                said("Account created. You must confirm it."),
                good,
            ),
            (
                "and a denial",
                said("登録しました。メールは送りません。"),
                good,
            ),
            ("a number", said("3 attempts left"), None),
            ("a negation alone", said("Not now"), None),
        ];
        check_table(RULES, &cases, |ask, message| ask(message));
    }
}
