//! The one judge of what may destroy data, pay, send or sign out. The crawler, risk and the probes all ask here.

use itertools::Itertools;

use super::commands;
use super::purpose::Purpose;
use super::wording::{self, Topic, topic};
use crate::config::{Hazard, HazardRule};
use crate::dom::outline::{Control, Field, SecretKind};
use crate::text::{pattern, words};
use crate::urls;
use crate::urls::pattern::{tidy, with_ids};

/// What the wording of a label or a path says that it does.
pub fn named_by(text: &str) -> Option<Hazard> {
    pattern!(CANCELS, r"\b(cancel|terminate)\b|キャンセル");
    match topic(text)? {
        Topic::Deletion => Some(Hazard::Delete),
        Topic::Ending if CANCELS.is_match(&words(text)) => Some(Hazard::Delete),
        Topic::Payment => Some(Hazard::Pay),
        Topic::SignOut => Some(Hazard::SignOut),
        _ => None,
    }
}

pub fn signs_out(address: &str) -> bool {
    urls::parts(address).any(|part| topic(&part) == Some(Topic::SignOut))
}

/// Nothing can hold a GET back, so a word that is harmless on a button is not on a link or in an address.
fn named_by_link(text: &str) -> impl Iterator<Item = Hazard> + use<> {
    pattern!(UNDOES, r"\b(cancel|del|trash)\b|キャンセル|取消");
    // "Back to the list and delete" reads as a dismissal as a whole, so its tail is judged too.
    let undoes = UNDOES.is_match(&words(text)).then_some(Hazard::Delete);
    [named_by(text), named_by(&format!("x {text}")), undoes]
        .into_iter()
        .flatten()
}

/// A control, as far as it bears on what operating it may do.
#[derive(Default)]
pub struct Operated<'a> {
    pub page: &'a str,
    pub name: &'a str,
    /// Its names and its locator, since an icon may be named only by its test id.
    pub wordings: Vec<String>,
    pub field: Option<&'a Field>,
    pub purpose: Purpose,
    /// The name of its dialog, and its page unless it is shared.
    pub surroundings: [Option<&'a str>; 2],
    /// Those of the config's selectors that match it.
    pub selectors: &'a [String],
}

impl<'a> Operated<'a> {
    /// A control that a probe saw, and that need not be on the board.
    pub fn of(control: &'a Control, page: &'a str) -> Self {
        Self {
            page,
            name: &control.name,
            wordings: vec![control.label().to_owned()],
            field: control.field.as_ref(),
            selectors: &control.selectors,
            ..Self::default()
        }
    }
}

/// A request that would write, which a probe saw and held back.
pub struct Write<'a> {
    pub method: &'a str,
    /// Its path and query, and the name of its operation.
    pub address: &'a str,
    /// The label of the control that caused it. `None` if a page sent it as it loaded.
    pub label: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a [HazardRule],
}

impl Judge<'_> {
    /// What the config says of a control, or of a page if the name is empty.
    pub fn declared(self, page: &str, name: &str, selectors: &[String]) -> Vec<Hazard> {
        let applies = |rule: &&HazardRule| rule.matcher().matches_control(page, name, selectors);
        self.rules
            .iter()
            .filter(applies)
            .map(|rule| rule.kind)
            .collect()
    }

    /// What opening an address may do. `text` is that of the link, if there is one.
    pub fn of_link(self, text: &str, address: &str) -> Vec<Hazard> {
        // Each part is judged alone too, since a text has only its weightiest topic: `/checkout/logout`.
        let whole = urls::parts(address).join(" ");
        let texts = urls::parts(address).chain([whole, text.to_owned()]);
        let named = texts.flat_map(|text| named_by_link(&text));
        let path = tidy(address);
        let declared = [with_ids(&path), path].map(|page| self.declared(&page, text.trim(), &[]));
        let mut hazards = named.chain(declared.concat()).collect_vec();
        let is_a_command = commands::label_is_one(text) || commands::address_is_one(address);
        // `delete` includes `write`.
        if is_a_command && !hazards.contains(&Hazard::Delete) {
            hazards.push(Hazard::Write);
        }
        hazards.into_iter().sorted().dedup().collect()
    }

    /// What is known of a control before it is touched.
    pub fn of_control(self, control: &Operated) -> Vec<Hazard> {
        let secret = control.field.and_then(|field| field.secret);
        let by_secret = secret.map(|secret| match secret {
            SecretKind::Card => Hazard::Pay,
            _ => Hazard::Credentials,
        });
        let by_looks = (control.purpose == Purpose::Endangers).then_some(Hazard::Delete);
        let is_harmless = matches!(control.purpose, Purpose::Dismisses | Purpose::FormatsText)
            || control.field.is_some_and(Field::is_typed_into);
        let own = control.wordings.iter().map(String::as_str);
        // "OK" does what its dialog or its page is about.
        let around = control.surroundings.into_iter().flatten();
        let texts = own.chain(around.filter(|_| control.field.is_none()));
        let named = texts.filter(|_| !is_harmless).filter_map(named_by);
        let declared = self.declared(control.page, control.name, control.selectors);
        let all = named.chain(by_secret).chain(by_looks).chain(declared);
        all.sorted().dedup().collect()
    }

    /// An app asks only before what is hard to undo.
    pub fn of_question(self, question: &str) -> Hazard {
        named_by(question).unwrap_or(match wording::sends(question) {
            true => Hazard::Send,
            false => Hazard::Delete,
        })
    }

    /// Every write needs `write`. Words and the method only add further kinds.
    pub fn of_write(self, write: &Write) -> Vec<Hazard> {
        let label = write.label.unwrap_or_default();
        let mut hazards = self.of_link("", write.address);
        hazards.extend(named_by(label));
        hazards.extend((write.method == "DELETE").then_some(Hazard::Delete));
        let sends = wording::sends(label) || wording::sends(write.address);
        hazards.extend(sends.then_some(Hazard::Send));
        hazards.push(Hazard::Write);
        hazards.into_iter().sorted().dedup().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const JUDGE: Judge = Judge { rules: &[] };

    #[test]
    fn an_action_is_seen_anywhere_in_an_address() {
        for (address, hazard) in [
            ("/logout", Hazard::SignOut),
            ("/checkout/signOut", Hazard::SignOut),
            ("/show/3/delete", Hazard::Delete),
            ("/item?action=remove&id=1", Hazard::Delete),
            ("/orders/7/cancel", Hazard::Delete),
            ("/%E9%80%80%E4%BC%9A", Hazard::Delete),
            ("/del.php", Hazard::Delete),
            ("/checkout", Hazard::Pay),
        ] {
            assert!(JUDGE.of_link("", address).contains(&hazard), "{address}");
        }
        for address in ["/", "/delivery", "/reset-password", "/blog/output"] {
            assert_eq!(JUDGE.of_link("", address), [], "{address}");
        }
    }

    #[test]
    fn a_link_and_a_button_with_the_same_words_are_the_same_hazard() {
        for label in [
            "Cancel subscription",
            "Move to trash",
            "データを初期化",
            "予約を取消",
        ] {
            let button = Operated {
                wordings: vec![label.to_owned()],
                ..Operated::default()
            };
            assert_eq!(JUDGE.of_control(&button), [Hazard::Delete], "{label}");
            assert_eq!(JUDGE.of_link(label, "/do"), [Hazard::Delete], "{label}");
        }
    }

    #[test]
    fn no_wording_makes_a_write_harmless() {
        for (request, label, further) in [
            ("POST /notes", "Save", None),
            ("POST /cart", "Add to cart", None),
            ("POST /search", "Preview", None),
            ("DELETE /notes/1", "Save", Some(Hazard::Delete)),
            ("POST /graphql#deleteNote", "Next", Some(Hazard::Delete)),
            ("POST /payments", "Next", Some(Hazard::Pay)),
            ("POST /contact", "Submit", Some(Hazard::Send)),
        ] {
            let (method, address) = request.split_once(' ').unwrap();
            let write = Write {
                method,
                address,
                label: Some(label),
            };
            let expected = Vec::from_iter(further.into_iter().chain([Hazard::Write]));
            assert_eq!(JUDGE.of_write(&write), expected, "{request}");
        }
    }

    #[test]
    fn a_link_that_is_a_command_is_a_write() {
        assert_eq!(JUDGE.of_link("Reset all data", "/do"), [Hazard::Write]);
        assert_eq!(JUDGE.of_link("", "/users/3/ban"), [Hazard::Write]);
    }
}
