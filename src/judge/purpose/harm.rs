//! What harm an action may do: delete, pay, send, sign out or write. The crawler and the probes ask here.
//!
//! Unlike other tables, this one asks every rule, and adds up the answers. No rule takes back what another found.

use itertools::Itertools;

use super::Purpose;
use super::field::{FieldFacts, FieldPurpose};
use super::label::{Topic, is_a_command, topic};
use super::page::manages_access;
use crate::config::{Hazard, HazardRule};
use crate::dom::outline::{Control, Field};
use crate::judge::request::addresses;
use crate::judge::table::{Rule, rule};
use crate::urls::pattern::{tidy, with_ids};
use crate::{urls, words};

/// Operating a control, following a link or sending a request. What is not known of it stays empty.
#[derive(Default)]
pub struct Action<'a> {
    /// What the config's `hazards` call it.
    pub declared: Vec<Hazard>,
    pub purpose: Purpose,
    pub field: Option<&'a Field>,
    /// The control's names and its locator, since an icon may be named only by its test id.
    pub labels: Vec<&'a str>,
    /// The title of its dialog, and the path of its page.
    pub surroundings: Vec<&'a str>,
    /// The text of the link that it follows.
    pub link: &'a str,
    /// The path and the query that it asks for, and the name of its operation.
    pub address: &'a str,
    /// The method of its request, if that writes.
    pub write: Option<&'a str>,
    /// It is sent to the app, though perhaps by no request that is known. For a field: its form is.
    pub is_sent: bool,
    /// It is a box that is ticked already.
    pub is_ticked: bool,
    /// The message of a confirm box that it answers with yes.
    pub question: Option<&'a str>,
}

/// The function of a rule.
type Ask = fn(&Action) -> Vec<Hazard>;

const RULES: &[Rule<Ask>] = &[
    rule!(Config, config_names_it),
    rule!(Seen, sends_a_write),
    rule!(Seen, answers_a_question),
    rule!(Markup, takes_a_secret),
    rule!(Markup, has_a_grave_purpose),
    rule!(Words, label_names_a_harm),
    rule!(Words, surroundings_name_a_harm),
    rule!(Words, link_or_address_names_a_harm),
    rule!(Words, link_or_address_is_a_command),
    rule!(Words, sends_what_is_called_a_message),
    rule!(Words, changes_a_setting_of_access),
];

impl Action<'_> {
    pub fn hazards(&self) -> Vec<Hazard> {
        let found = RULES.iter().flat_map(|rule| (rule.ask)(self));
        found.sorted().dedup().collect()
    }
}

/// The config's `hazards`, which name what the app does not give away.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub rules: &'a [HazardRule],
}

impl Judge<'_> {
    /// What the config says of a control, or of a page if the name is empty.
    pub fn declared(self, page: &str, name: &str, selectors: &[String]) -> Vec<Hazard> {
        let applies = |rule: &&HazardRule| rule.matcher().matches_control(page, name, selectors);
        let rules = self.rules.iter().filter(applies);
        rules.map(|rule| rule.kind).collect()
    }

    /// Opening an address. `text` is that of the link, if there is one.
    pub fn link<'a>(self, text: &'a str, address: &'a str) -> Action<'a> {
        let path = tidy(address);
        let declared = [with_ids(&path), path].map(|page| self.declared(&page, text.trim(), &[]));
        Action {
            declared: declared.concat(),
            link: text,
            address,
            ..Action::default()
        }
    }

    /// Sending a request that writes. `label` is that of the control that caused it, if one did.
    pub fn write<'a>(
        self,
        method: &'a str,
        address: &'a str,
        label: Option<&'a str>,
    ) -> Action<'a> {
        Action {
            write: Some(method),
            is_sent: true,
            labels: Vec::from_iter(label),
            ..self.link("", address)
        }
    }

    /// Operating a control that a probe saw, and that need not be on the board.
    pub fn control<'a>(self, control: &'a Control, page: &str) -> Action<'a> {
        let is_warned_of = control.traits.danger || control.traits.confirms;
        Action {
            declared: self.declared(page, &control.name, &control.selectors),
            purpose: if is_warned_of {
                Purpose::Endangers
            } else {
                Purpose::Unknown
            },
            field: control.field.as_ref(),
            labels: vec![control.label()],
            ..Action::default()
        }
    }
}

/// The harm that the words of a label or a path name.
pub fn named_by(text: &str) -> Option<Hazard> {
    match topic(text)? {
        Topic::Deletion => Some(Hazard::Delete),
        Topic::Ending if words::CANCELLATION.is_in(text) => Some(Hazard::Delete),
        Topic::Payment => Some(Hazard::Pay),
        Topic::SignOut => Some(Hazard::SignOut),
        _ => None,
    }
}

pub fn signs_out(address: &str) -> bool {
    urls::parts(address).any(|part| words::SIGN_OUT.is_in(&part))
}

/// Whether changing a choice in a record that exists may change who can see or do something.
pub fn decides_access(label: &str, page: &str) -> bool {
    words::RESTRICTION.is_in(label) || manages_access(page) && !words::OWN_ACCOUNT.is_in(page)
}

/// A rule under `hazards` matches the control or the address.
fn config_names_it(action: &Action) -> Vec<Hazard> {
    action.declared.clone()
}

/// Its request writes, whatever it is called. With the method DELETE, it also deletes.
fn sends_a_write(action: &Action) -> Vec<Hazard> {
    match action.write {
        Some("DELETE") => vec![Hazard::Delete, Hazard::Write],
        Some(_) => vec![Hazard::Write],
        None => Vec::new(),
    }
}

/// An app asks only before what is hard to undo. Unless the question names another harm, that counts as deleting.
fn answers_a_question(action: &Action) -> Vec<Hazard> {
    let Some(question) = action.question else {
        return Vec::new();
    };
    match named_by(question) {
        Some(hazard) => vec![hazard],
        None if words::SENDING.is_in(question) => vec![Hazard::Send],
        None => vec![Hazard::Delete],
    }
}

/// It is a field for a card or for a credential.
fn takes_a_secret(action: &Action) -> Vec<Hazard> {
    let facts = FieldFacts {
        field: action.field,
        ..FieldFacts::default()
    };
    match facts.purpose() {
        Some(FieldPurpose::Card) => vec![Hazard::Pay],
        Some(FieldPurpose::Credential) => vec![Hazard::Credentials],
        _ => Vec::new(),
    }
}

/// The control's purpose is to delete, to pay or to sign out, or the app warns of it.
fn has_a_grave_purpose(action: &Action) -> Vec<Hazard> {
    match action.purpose {
        Purpose::Deletes | Purpose::Endangers => vec![Hazard::Delete],
        Purpose::Pays => vec![Hazard::Pay],
        Purpose::SignsOut => vec![Hazard::SignOut],
        _ => Vec::new(),
    }
}

/// A label says "Delete", "Pay" or "Sign out". Typing a text does none of these, nor does unfolding a part of the page,
/// and "Cancel import" only leaves its dialog. In an editor's toolbar, "Remove" is about the text.
fn label_names_a_harm(action: &Action) -> Vec<Hazard> {
    if matches!(action.purpose, Purpose::Shows | Purpose::Dismisses)
        || action.field.is_some_and(Field::is_typed_into)
    {
        return Vec::new();
    }
    let labels = action
        .labels
        .iter()
        .filter(|label| action.purpose != Purpose::FormatsText || words::DESTRUCTION.is_in(label));
    labels.filter_map(|label| named_by(label)).collect()
}

/// "OK" does what its dialog or its page is about.
fn surroundings_name_a_harm(action: &Action) -> Vec<Hazard> {
    let changes_no_data = matches!(
        action.purpose,
        Purpose::Shows | Purpose::Dismisses | Purpose::FormatsText
    );
    if changes_no_data || action.field.is_some() {
        return Vec::new();
    }
    let texts = action.surroundings.iter();
    texts.filter_map(|text| named_by(text)).collect()
}

/// Nothing can hold a GET back, so any word of a link or an address counts, even one that is harmless on a button.
fn link_or_address_names_a_harm(action: &Action) -> Vec<Hazard> {
    let address = urls::parts(action.address).join(" ");
    let harms = [
        (&words::DESTRUCTION, Hazard::Delete),
        (&words::REMOVAL, Hazard::Delete),
        (&words::CANCELLATION, Hazard::Delete),
        (&words::BIN, Hazard::Delete),
        (&words::PAYMENT, Hazard::Pay),
        (&words::SIGN_OUT, Hazard::SignOut),
    ];
    let named = harms
        .into_iter()
        .filter(|(concept, _)| concept.is_in(action.link) || concept.is_in(&address));
    named.map(|(_, hazard)| hazard).collect()
}

/// HTTP says that a GET only reads, but some apps change data on "Reset all data" or `/users/3/ban` all the same.
fn link_or_address_is_a_command(action: &Action) -> Vec<Hazard> {
    let commands = is_a_command(action.link) || addresses::is_a_command(action.address);
    Vec::from_iter(commands.then_some(Hazard::Write))
}

/// What is sent is called "Invite" or `/contact`, or a box such as "Notify the team" is ticked for it.
fn sends_what_is_called_a_message(action: &Action) -> Vec<Hazard> {
    let asks_for_it = action
        .field
        .is_none_or(|field| field.kind == "checkbox" && !action.is_ticked);
    let mut texts = action.labels.iter().chain([&action.address]);
    let sends = action.is_sent && asks_for_it && texts.any(|text| words::SENDING.is_in(text));
    Vec::from_iter(sends.then_some(Hazard::Send))
}

/// It is a command about access, such as "Disable Auth", or a choice about credentials in a form that is sent.
fn changes_a_setting_of_access(action: &Action) -> Vec<Hazard> {
    let changes_one = action.labels.iter().any(|label| match action.field {
        Some(field) => {
            action.is_sent && !field.is_typed_into() && topic(label) == Some(Topic::Credentials)
        }
        None => action.purpose == Purpose::Authorises && is_a_command(label),
    });
    Vec::from_iter(changes_one.then_some(Hazard::Credentials))
}

#[cfg(test)]
mod tests {
    use super::Hazard::*;
    use super::*;
    use crate::judge::purpose::testing::controls;
    use crate::judge::testing::check_table;

    const JUDGE: Judge = Judge { rules: &[] };

    fn button(label: &str, purpose: Purpose) -> Action<'_> {
        Action {
            labels: vec![label],
            purpose,
            ..Action::default()
        }
    }

    #[test]
    fn each_rule_finds_a_harm_that_no_other_finds() {
        let fields = controls(
            "<input autocomplete=cc-number><input aria-label='Reason to delete'>
            <input type=checkbox aria-label='Notify the team'><input type=checkbox aria-label='Require two-factor'>",
        );
        let sent = |at: usize| Action {
            is_sent: true,
            ..JUDGE.control(&fields[at], "/")
        };
        let in_a_dialog = |label, purpose| Action {
            surroundings: vec!["Delete this note?"],
            ..button(label, purpose)
        };
        let asking = |question| Action {
            question: Some(question),
            ..Action::default()
        };
        #[rustfmt::skip]
        let cases = [
            ("the config", Action { declared: vec![Delete], ..button("Spring clean", Purpose::Shows) }, Some((vec![Delete], "config_names_it"))),
            ("a write", JUDGE.write("POST", "/notes", None), Some((vec![Write], "sends_a_write"))),
            ("any question", asking("Are you sure?"), Some((vec![Delete], "answers_a_question"))),
            ("a question about a message", asking("Send it to 40 people?"), Some((vec![Send], "answers_a_question"))),
            ("a card", sent(0), Some((vec![Pay], "takes_a_secret"))),
            ("a text", sent(1), None),
            ("a box that sends", sent(2), Some((vec![Send], "sends_what_is_called_a_message"))),
            ("a box that stops sending", Action { is_ticked: true, ..sent(2) }, None),
            ("a box about access", sent(3), Some((vec![Credentials], "changes_a_setting_of_access"))),
            ("a command about access", button("Disable Auth", Purpose::Authorises), Some((vec![Credentials], "changes_a_setting_of_access"))),
            ("a deletion in German", button("Löschen", Purpose::Deletes), Some((vec![Delete], "has_a_grave_purpose"))),
            ("a removal", button("Remove", Purpose::Ends), Some((vec![Delete], "label_names_a_harm"))),
            ("an accordion", button("How do I delete my account?", Purpose::Shows), None),
            ("an editor's button", button("Remove quote", Purpose::FormatsText), None),
            ("a deletion beside Bold", button("Delete", Purpose::FormatsText), Some((vec![Delete], "label_names_a_harm"))),
            ("a dialog's yes", in_a_dialog("OK", Purpose::Unknown), Some((vec![Delete], "surroundings_name_a_harm"))),
            ("a dialog's no", in_a_dialog("Cancel", Purpose::Dismisses), None),
            ("a link", JUDGE.link("Back to the list and remove", "/do"), Some((vec![Delete], "link_or_address_names_a_harm"))),
            ("a command", JUDGE.link("Reset all data", "/do"), Some((vec![Write], "link_or_address_is_a_command"))),
            ("a command's address", JUDGE.link("", "/users/3/ban"), Some((vec![Write], "link_or_address_is_a_command"))),
        ];
        check_table(RULES, &cases, |ask, action| {
            Some(ask(action)).filter(|hazards| !hazards.is_empty())
        });
    }

    #[test]
    fn a_harm_is_seen_anywhere_in_an_address() {
        for (address, hazard) in [
            ("/logout", SignOut),
            ("/checkout/signOut", SignOut),
            ("/show/3/delete", Delete),
            ("/item?action=remove&id=1", Delete),
            ("/orders/7/cancel", Delete),
            ("/%E9%80%80%E4%BC%9A", Delete),
            ("/del.php", Delete),
            ("/checkout", Pay),
        ] {
            let hazards = JUDGE.link("", address).hazards();
            assert!(hazards.contains(&hazard), "{address}");
        }
        for address in ["/", "/delivery", "/reset-password", "/blog/output"] {
            assert_eq!(JUDGE.link("", address).hazards(), [], "{address}");
        }
    }

    #[test]
    fn a_link_and_a_button_with_the_same_words_do_the_same_harm() {
        for label in [
            "Cancel subscription",
            "Move to trash",
            "データを初期化",
            "予約を取消",
        ] {
            let hazards = button(label, Purpose::Unknown).hazards();
            assert_eq!(hazards, [Delete], "{label}");
            assert_eq!(JUDGE.link(label, "/do").hazards()[0], Delete, "{label}");
        }
    }

    #[test]
    fn no_wording_makes_a_write_harmless() {
        for (request, label, further) in [
            ("POST /notes", "Save", None),
            ("POST /cart", "Add to cart", None),
            ("POST /search", "Preview", None),
            ("DELETE /notes/1", "Save", Some(Delete)),
            ("POST /graphql#deleteNote", "Next", Some(Delete)),
            ("POST /payments", "Next", Some(Pay)),
            ("POST /contact", "Submit", Some(Send)),
        ] {
            let (method, address) = request.split_once(' ').unwrap();
            let expected = Vec::from_iter(further.into_iter().chain([Write]));
            let hazards = JUDGE.write(method, address, Some(label)).hazards();
            assert_eq!(hazards, expected, "{request}");
        }
    }
}
