//! What the words of a label, a title or a path say. They are the weakest evidence, so the rules ask here last.

use crate::text::{self, pattern};
use crate::words;

/// What a text is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Payment,
    Deletion,
    Credentials,
    SignOut,
    /// It saves or sends something.
    Saving,
    /// It ends or sets aside a record, which stays.
    Ending,
    /// It closes, leaves or unfolds a part of the page.
    Dismissal,
    Cosmetic,
}

/// The weightiest topic of a text.
pub fn topic(text: &str) -> Option<Topic> {
    if words::DESTRUCTION.is_in(text) {
        return Some(Topic::Deletion);
    }
    let topics = [
        (&words::SIGN_OUT, Topic::SignOut),
        // "Show password" and "Back to checkout" only show and go back.
        (&words::DISMISSAL, Topic::Dismissal),
        (&words::REMOVAL, Topic::Deletion),
        (&words::PAYMENT, Topic::Payment),
        (&words::COSMETIC, Topic::Cosmetic),
        (&words::CREDENTIALS, Topic::Credentials),
        (&words::ENDING, Topic::Ending),
        (&words::SAVING, Topic::Saving),
    ];
    let found = topics.into_iter().find(|(concept, _)| concept.is_in(text));
    found.map(|(_, topic)| topic)
}

/// Whether a label tells the app to change something. "Reset password" only leads to a form, since a password must be typed.
pub fn is_a_command(label: &str) -> bool {
    pattern!(
        COMMAND,
        &format!(
            r"^{}\b|^{} [a-z]|^{} {}\b|{}",
            words::COMMAND_VERB.english(),
            words::VERB_WITH_OBJECT.english(),
            words::VERB_IN_NAMES.english(),
            words::COMMAND_OBJECT.english(),
            words::COMMAND_ENDING.japanese()
        )
    );
    COMMAND.is_match(&text::words(label)) && !words::PASSWORD.is_in(label)
}

/// Whether a label is that of a button which hands in a form.
pub fn hands_in(label: &str) -> bool {
    let concepts = [&words::HANDING_IN, &words::SAVING, &words::STORING];
    adds(label) || concepts.iter().any(|concept| concept.is_in(label))
}

/// Whether a label or a path says that something new is made or shown.
pub fn adds(text: &str) -> bool {
    words::ADDING.is_in(text)
        || words::LOOKING_UP.is_in(text)
        || text.rsplit('/').next() == Some("+")
}

pub fn is_a_cross(label: &str) -> bool {
    matches!(label, "×" | "✕" | "✖")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_with_several_topics_has_the_weightiest() {
        for (text, expected) in [
            ("Cancel order", Some(Topic::Payment)),
            ("Confirm order", Some(Topic::Payment)),
            ("Close my account", Some(Topic::Deletion)),
            ("No, delete it", Some(Topic::Deletion)),
            ("Remove password", Some(Topic::Deletion)),
            ("Update password", Some(Topic::Credentials)),
            ("Show password", Some(Topic::Dismissal)),
            ("Back to checkout", Some(Topic::Dismissal)),
            ("取消", Some(Topic::Dismissal)),
            ("予約を取消", Some(Topic::Deletion)),
            ("予約をキャンセル", Some(Topic::Ending)),
            ("Register settlement", Some(Topic::Saving)),
            ("Display", None),
        ] {
            assert_eq!(topic(text), expected, "{text}");
        }
    }

    #[test]
    fn a_label_is_a_command_if_it_begins_with_a_verb_that_changes_data() {
        for label in [
            "Reset all data",
            "Ban user",
            "Order now",
            "Email all customers",
            "Mark as read",
            "Archive project",
            "Start over",
            "Add to cart",
            "全データをリセット",
            "発注する",
        ] {
            assert!(is_a_command(label), "{label}");
        }
        for label in [
            "Order history",
            "Order 1042",
            "Archive",
            "Add user",
            "Banking",
            "Reset password",
            "実行履歴",
            "検索する",
        ] {
            assert!(!is_a_command(label), "{label}");
        }
    }
}
