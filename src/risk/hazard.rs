//! What may destroy data, pay or sign out. The crawler and the probes both ask here.

use itertools::Itertools;

use super::wording::{Topic, topic};
use crate::config::Hazard;
use crate::dom::outline::{Field, SecretKind};
use crate::text::{pattern, words};
use crate::urls;

/// How wary a crawl must be of a link, since many apps act on a GET. In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    None,
    /// It is a page, such as the checkout, but asking for it might buy something.
    Pays,
    /// It signs out or destroys something.
    Acts,
}

pub fn of_text(text: &str) -> Caution {
    pattern!(UNDOES, r"\b(cancel|del|trash)\b|キャンセル|取消|初期化");
    // "Back to the list and delete" reads as a dismissal as a whole, so its tail is judged too.
    let topics = [topic(text), topic(&format!("x {text}"))];
    if topics
        .iter()
        .any(|topic| matches!(topic, Some(Topic::Deletion | Topic::SignOut)))
        || UNDOES.is_match(&words(text))
    {
        Caution::Acts
    } else if topics.contains(&Some(Topic::Payment)) {
        Caution::Pays
    } else {
        Caution::None
    }
}

/// Each part is judged alone too, since a text has only its weightiest topic: `/checkout/logout`.
pub fn of_address(address: &str) -> Caution {
    let whole = urls::parts(address).join(" ");
    urls::parts(address)
        .chain([whole])
        .map(|part| of_text(&part))
        .max()
        .unwrap_or(Caution::None)
}

pub fn signs_out(address: &str) -> bool {
    urls::parts(address).any(|part| topic(&part) == Some(Topic::SignOut))
}

/// What the wording of a label or a path says that it does.
pub fn named_by(text: &str) -> Option<Hazard> {
    match topic(text)? {
        Topic::Deletion => Some(Hazard::Delete),
        Topic::Payment => Some(Hazard::Pay),
        Topic::SignOut => Some(Hazard::SignOut),
        _ => None,
    }
}

/// A control, as far as it bears on what operating it may do.
pub struct Operated<'a> {
    pub role: &'a str,
    pub name: &'a str,
    /// Its names and its locator, since an icon may be named only by its test id.
    pub wordings: Vec<String>,
    pub field: Option<&'a Field>,
    /// The name of its dialog, and its page unless it is shared.
    pub surroundings: [Option<&'a str>; 2],
}

pub fn of_control(control: &Operated) -> Vec<Hazard> {
    let by_secret = control
        .field
        .and_then(|field| field.secret)
        .map(|secret| match secret {
            SecretKind::Card => Hazard::Pay,
            _ => Hazard::Credentials,
        });
    // "OK" does what its dialog or its page is about.
    let confirms = control.field.is_none() && topic(control.name) != Some(Topic::Dismissal);
    let around = control.surroundings.iter().flatten().filter(|_| confirms);
    let is_typed_into = matches!(control.role, "textbox" | "searchbox");
    let own = control.wordings.iter().filter(|_| !is_typed_into);
    let texts = own.map(String::as_str).chain(around.copied());
    texts.filter_map(named_by).chain(by_secret).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_is_seen_anywhere_in_an_address() {
        for address in [
            "/logout",
            "/checkout/signOut",
            "/show/3/delete",
            "/item?action=remove&id=1",
            "/orders/7/cancel",
            "/%E9%80%80%E4%BC%9A",
            "/del.php",
        ] {
            assert_eq!(of_address(address), Caution::Acts, "{address}");
        }
        assert_eq!(of_address("/checkout"), Caution::Pays);
        for address in ["/", "/delivery", "/reset-password", "/blog/output"] {
            assert_eq!(of_address(address), Caution::None, "{address}");
        }
    }
}
