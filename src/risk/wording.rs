//! What a label or a path says about the stakes, in English and Japanese.

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Payment,
    Deletion,
    Credentials,
    SignOut,
    /// Saves or sends something.
    Saving,
    /// Ends or sets aside a record, which stays.
    Ending,
    /// Closes, leaves or unfolds a part of the page.
    Dismissal,
    Cosmetic,
}

/// The weightiest topic of a text.
pub fn topic(text: &str) -> Option<Topic> {
    // "Show password" and "Back to checkout" only show and go back.
    let is_dismissal = words::DISMISSAL.is_in(text);
    let topics = [
        (&words::DESTRUCTION, Topic::Deletion, !is_dismissal),
        (&words::REMOVAL, Topic::Deletion, !is_dismissal),
        (&words::PAYMENT, Topic::Payment, !is_dismissal),
        (&words::SIGN_OUT, Topic::SignOut, true),
        (&words::COSMETIC, Topic::Cosmetic, true),
        (&words::DISMISSAL, Topic::Dismissal, true),
        (&words::CREDENTIALS, Topic::Credentials, true),
        (&words::ENDING, Topic::Ending, true),
        (&words::SAVING, Topic::Saving, true),
    ];
    topics
        .into_iter()
        .find(|(wording, _, applies)| *applies && wording.is_in(text))
        .map(|(_, topic, _)| topic)
}

/// Whether a label says what it does, and leaves it to the page to say to what.
pub fn is_bare_verb(label: &str) -> bool {
    words::BARE_VERB.is_in(label)
}

pub fn names_administration(text: &str) -> bool {
    words::ADMINISTRATION.is_in(text)
}

/// "Remove" and "Discard" may only take something off a list, but these words mean that it is gone.
pub fn destroys(label: &str) -> bool {
    words::DESTRUCTION.is_in(label) || label == "trash"
}

/// Whether a label or a path says that something goes out to a person or to another system.
pub fn sends(text: &str) -> bool {
    words::SENDING.is_in(text)
}

/// Whether a label says that it makes or shows something.
pub fn adds(label: &str) -> bool {
    words::ADDING.is_in(label) || label.rsplit('/').next() == Some("+")
}

/// Whether a label says that it stores what a form holds, which may be an existing record. A tick icon reads "check".
pub fn stores(label: &str) -> bool {
    words::STORING.is_in(label)
}

/// Whether it may instead use what was entered, as for a coupon, and keep nothing.
pub fn applies(label: &str) -> bool {
    words::APPLYING.is_in(label)
}

/// Whether a label is that of a button which hands in a form.
pub fn hands_in(label: &str) -> bool {
    adds(label) || stores(label) || words::HANDING_IN.is_in(label)
}

/// Whether a label, a heading or a path says that it signs in.
pub fn signs_in(text: &str) -> bool {
    words::SIGN_IN.is_in(text)
}

/// Whether it says that it makes an account.
pub fn signs_up(text: &str) -> bool {
    words::SIGN_UP.is_in(text)
}

pub fn is_cosmetic(label: &str) -> bool {
    words::COSMETIC.is_in(label)
}

/// Whether a choice decides who may see or do something.
pub fn restricts_access(label: &str) -> bool {
    words::RESTRICTION.is_in(label)
}

/// Whether a page signs users in or up, or manages who they are and what they may do.
pub fn guards_access(path: &str, is_for_administrators: bool) -> bool {
    let last = path
        .rsplit(['/', '='])
        .find(|segment| !segment.starts_with(':') && !is_bare_verb(segment));
    let last = last.unwrap_or_default();
    let is_managed =
        (is_for_administrators || names_administration(path)) && words::USER_LIST.is_in(last);
    match topic(path) {
        Some(Topic::Credentials) => true,
        Some(Topic::Deletion) => false,
        _ => is_managed || words::ACCESS_PAGE.is_in(last),
    }
}

pub fn moves_a_record(word: &str) -> bool {
    words::MOVING.is_in(word)
}

pub fn names_danger(text: &str) -> bool {
    words::DANGER.is_in(text)
}

#[cfg(test)]
mod tests {
    use super::{Topic, topic};

    #[test]
    fn english_and_japanese_labels_have_the_same_topics() {
        for (labels, expected) in [
            (
                &[
                    "Place order",
                    "Cancel order",
                    "/checkout",
                    "注文を確定する",
                    "お支払いへ",
                ][..],
                Some(Topic::Payment),
            ),
            (
                &["Delete account", "Close my account", "退会する", "削除"],
                Some(Topic::Deletion),
            ),
            (&["Log out", "/signOut", "ログアウト"], Some(Topic::SignOut)),
            (&["Change password", "ログイン"], Some(Topic::Credentials)),
            (&["Save", "申請する"], Some(Topic::Saving)),
            (
                &["Close ticket", "Cancel subscription", "予約をキャンセル"],
                Some(Topic::Ending),
            ),
            (
                &["Cancel", "Show password", "Keep my account", "閉じる"],
                Some(Topic::Dismissal),
            ),
            (&["Dark mode", "Back to top", "ロゴ"], Some(Topic::Cosmetic)),
            (&["Display", "Paypoint", "並び替え"], None),
        ] {
            for label in labels {
                assert_eq!(topic(label), expected, "{label}");
            }
        }
    }
}
