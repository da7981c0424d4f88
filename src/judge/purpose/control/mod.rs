//! What a control is for. `ACTIONS` says what kind of thing it does. Unless that is harmless, `STAKES` then says what is at stake.

use super::Purpose;
use super::form::{Form, FormPurpose};
use super::label::{Topic, hands_in, is_a_command, is_a_cross, topic};
use super::page::PageFacts;
use super::seen::Seen;
use crate::config::Hazard;
use crate::dom::outline::{Control, WidgetPart};
use crate::judge::table::{Rank, Rule, Ruling, decide, rule};
use crate::{urls, words};

/// What is known of a control.
#[derive(Clone, Copy)]
pub struct ControlFacts<'a> {
    pub control: &'a Control,
    /// Its page. A control that is on several has none, since what is known of one says nothing about it.
    pub page: PageFacts<'a>,
    /// Its form, or an empty one.
    pub form: Form,
    pub seen: Seen<'a>,
    /// What the config's `hazards` call it.
    pub declared: Option<Hazard>,
}

/// The function of a rule.
type Ask = fn(&ControlFacts) -> Option<Purpose>;

const ACTIONS: &[Rule<Ask>] = &[
    rule!(Config, config_names_its_hazard),
    rule!(Seen, downloaded_a_file),
    rule!(Seen, wrote_or_asked_a_question),
    rule!(Markup, is_in_an_editors_toolbar),
    rule!(Markup, takes_a_value),
    rule!(Markup, is_a_choice_or_sorts),
    rule!(Markup, submits_a_search),
    rule!(Markup, declares_a_write_or_a_question),
    rule!(Markup, unfolds_a_part_of_the_page),
    rule!(Markup, links_to_a_file),
    rule!(Markup, closes_a_message),
    rule!(Classes, is_a_records_red_button),
    rule!(Words, is_called_a_dismissal),
    rule!(Words, is_called_cosmetic),
    rule!(Words, is_called_a_download),
    rule!(Words, submits_a_form_that_stores),
];

const STAKES: &[Rule<Ask>] = &[
    rule!(Seen, sent_a_delete),
    rule!(Seen, asked_before_it_acted),
    rule!(Markup, declares_a_delete),
    rule!(Markup, declares_a_question),
    rule!(Markup, sends_a_card_or_a_credential),
    rule!(Classes, is_styled_as_dangerous),
    rule!(Words, names_a_loss),
    rule!(Words, opens_a_menu_and_names_no_loss),
    rule!(Words, is_a_command_among_access_settings),
    rule!(Words, names_a_payment_or_a_credential),
    rule!(Words, signs_up_without_a_form),
    rule!(Words, names_an_ending),
    rule!(Words, opens_what_names_nothing_grave),
    rule!(Words, names_a_save),
];

impl<'a> ControlFacts<'a> {
    /// A control of which only its own markup is known.
    pub fn alone(control: &'a Control) -> Self {
        Self {
            control,
            page: PageFacts::default(),
            form: Form::default(),
            seen: Seen::default(),
            declared: None,
        }
    }

    pub fn ruling(&self) -> Option<Ruling<Purpose>> {
        let action = decide(ACTIONS, |ask| ask(self));
        let may_change_data =
            action.is_none_or(|ruling| matches!(ruling.answer, Purpose::Saves | Purpose::Switches));
        if may_change_data {
            decide(STAKES, |ask| ask(self)).or(action)
        } else {
            action
        }
    }

    /// Whether the rule of this name has only a label to go by.
    pub fn rests_on_words(rule: &str) -> bool {
        let mut rules = ACTIONS.iter().chain(STAKES);
        rules.any(|own| own.name == rule && own.rank == Rank::Words)
    }

    pub fn purpose(&self) -> Purpose {
        self.ruling()
            .map_or(Purpose::Unknown, |ruling| ruling.answer)
    }

    /// Whether the app asks before it acts, or styles it as dangerous.
    fn is_warned_of(&self) -> bool {
        self.control.traits.confirms || self.control.traits.danger
    }

    fn declares_a_write(&self) -> bool {
        let form = self.control.form.as_ref();
        self.control.traits.method.is_some() || form.is_some_and(|form| form.submits && form.posts)
    }

    fn writes(&self) -> bool {
        self.seen.wrote || self.declares_a_write()
    }

    /// The least that can be said of a control that changes data.
    fn plain_change(&self) -> Purpose {
        if self.form.fields > 0 {
            Purpose::Saves
        } else {
            Purpose::Switches
        }
    }

    /// The topic of its label. A tick or a bin is all that many buttons show.
    fn own_topic(&self) -> Option<Topic> {
        let (label, is_an_icon) = (self.control.label(), self.control.traits.unnamed);
        if is_an_icon && words::BIN.is_in(label) {
            return Some(Topic::Deletion);
        }
        if is_an_icon && words::TICK.is_in(label) {
            return Some(Topic::Saving);
        }
        topic(label)
    }

    /// The topic of the dialog that it answers: "OK" does what its dialog asks.
    fn dialogs_topic(&self) -> Option<Topic> {
        let traits = &self.control.traits;
        if self.control.submits() || !traits.unnamed && !traits.opens {
            topic(self.control.dialog.as_deref()?)
        } else {
            None
        }
    }

    fn is_about(&self, wanted: Topic) -> bool {
        self.own_topic() == Some(wanted) || self.dialogs_topic() == Some(wanted)
    }

    /// What the app warns of. Its words can only say which kind of danger it is.
    fn danger(&self) -> Purpose {
        if self.is_about(Topic::Deletion) {
            Purpose::Deletes
        } else if self.own_topic() == Some(Topic::SignOut) {
            Purpose::SignsOut
        } else {
            Purpose::Endangers
        }
    }

    /// What a DELETE request removes. Apps also use that method for a session, and for a mark such as a star.
    fn deletion(&self) -> Purpose {
        if self.own_topic() == Some(Topic::SignOut) {
            Purpose::SignsOut
        } else if words::UNMARKING.is_in(self.control.label()) {
            Purpose::Switches
        } else {
            Purpose::Deletes
        }
    }
}

/// A rule under `hazards` matches it, and it is no field.
fn config_names_its_hazard(it: &ControlFacts) -> Option<Purpose> {
    if it.control.takes_a_value() {
        return None;
    }
    it.declared.map(Purpose::from)
}

/// Operating it downloaded a file.
fn downloaded_a_file(it: &ControlFacts) -> Option<Purpose> {
    (it.seen.downloaded && !it.control.takes_a_value()).then_some(Purpose::Downloads)
}

/// Operating it wrote, or raised a confirm box. A field that saves itself is still a field, and an editor posts its text for a preview.
fn wrote_or_asked_a_question(it: &ControlFacts) -> Option<Purpose> {
    let Seen {
        wrote,
        sent_a_delete,
        question,
        ..
    } = it.seen;
    let changes_data =
        wrote && !it.control.traits.edits_text || sent_a_delete || question.is_some();
    (changes_data && !it.control.takes_a_value()).then(|| it.plain_change())
}

/// It is in a bar above a text area, which that bar names as its own or has a button such as "Bold" for.
fn is_in_an_editors_toolbar(it: &ControlFacts) -> Option<Purpose> {
    it.control.traits.edits_text.then_some(Purpose::FormatsText)
}

/// It is a field, or has the role of one.
fn takes_a_value(it: &ControlFacts) -> Option<Purpose> {
    it.control.takes_a_value().then_some(Purpose::TakesValue)
}

/// The words of an option or a column are data, and say nothing of what it does.
fn is_a_choice_or_sorts(it: &ControlFacts) -> Option<Purpose> {
    match it.control.traits.widget_part? {
        WidgetPart::Choice => Some(Purpose::TakesValue),
        WidgetPart::ColumnButton if !it.declares_a_write() && !it.is_warned_of() => {
            Some(Purpose::Filters)
        }
        WidgetPart::OfADatePicker | WidgetPart::OfAField => Some(Purpose::Shows),
        WidgetPart::ColumnButton => None,
    }
}

/// It submits a form that searches. Another button of that form, such as "Delete selected", may act on what was found.
fn submits_a_search(it: &ControlFacts) -> Option<Purpose> {
    if !it.control.submits() || !it.form.searches() || it.is_warned_of() {
        return None;
    }
    let label = it.control.label();
    let searches = match it.own_topic() {
        None => true,
        // "Submit" says nothing of its form, but "Save query" does.
        Some(Topic::Saving) => !words::STORING.is_in(label),
        Some(_) => words::SEARCH.is_in(label),
    };
    (searches && it.control.traits.method.is_none()).then_some(Purpose::Filters)
}

/// It posts a form, names a method that writes, or has an attribute such as `data-confirm`.
fn declares_a_write_or_a_question(it: &ControlFacts) -> Option<Purpose> {
    (it.declares_a_write() || it.control.traits.confirms).then(|| it.plain_change())
}

/// It is an accordion's header, a tab or a splitter. Its words name what it shows, and not what it does.
fn unfolds_a_part_of_the_page(it: &ControlFacts) -> Option<Purpose> {
    (it.control.traits.unfolds || it.control.role == "separator").then_some(Purpose::Shows)
}

/// It is a link to a file.
fn links_to_a_file(it: &ControlFacts) -> Option<Purpose> {
    let url = it.control.target.as_deref()?;
    urls::is_download(urls::without_query(url)).then_some(Purpose::Downloads)
}

/// In a toast, "Close" closes that toast, whatever it calls it.
fn closes_a_message(it: &ControlFacts) -> Option<Purpose> {
    let label = it.control.label();
    let closes = words::CLOSING.is_in(label) || is_a_cross(label);
    (it.control.traits.in_message && closes).then_some(Purpose::Dismisses)
}

/// It is red, and in a row of data. "Cancel" there cancels the record, and closes nothing.
fn is_a_records_red_button(it: &ControlFacts) -> Option<Purpose> {
    let traits = &it.control.traits;
    (traits.danger && traits.in_record && it.control.dialog.is_none()).then(|| it.plain_change())
}

/// It says "Close" or "Show". "Cancel import" leaves the dialog "Import data", but "Cancel order" answers "Cancel this order?".
fn is_called_a_dismissal(it: &ControlFacts) -> Option<Purpose> {
    let leaves_its_dialog = it.control.dialog.is_some()
        && it.own_topic() == Some(Topic::Ending)
        && it.dialogs_topic() != Some(Topic::Ending)
        && words::DECLINING.is_in(it.control.label());
    let is_its_dialogs_cross = it.control.dialog.is_some()
        && !it.control.traits.in_record
        && is_a_cross(it.control.label());
    (it.own_topic() == Some(Topic::Dismissal) || leaves_its_dialog || is_its_dialogs_cross)
        .then_some(Purpose::Dismisses)
}

/// It says "Dark mode" or "About", and sends no form with fields.
fn is_called_cosmetic(it: &ControlFacts) -> Option<Purpose> {
    (it.own_topic() == Some(Topic::Cosmetic) && it.form.fields == 0).then_some(Purpose::Decorates)
}

/// It says "Download", and names no deletion.
fn is_called_a_download(it: &ControlFacts) -> Option<Purpose> {
    let downloads = words::DOWNLOAD.is_in(it.control.label());
    (downloads && it.own_topic() != Some(Topic::Deletion)).then_some(Purpose::Downloads)
}

/// It submits a form that stores, whatever that form's `method`. A `button` without a `type` may do so only by its markup,
/// so it must be called what hands a form in, or else be the form's one button and have a name.
fn submits_a_form_that_stores(it: &ControlFacts) -> Option<Purpose> {
    let stores = it.control.submits() && it.form.purpose == Some(FormPurpose::Stores);
    let is_the_one = it.form.submit_buttons == 1 && !it.control.traits.unnamed;
    (stores && (is_the_one || hands_in(it.control.label()))).then(|| it.plain_change())
}

/// Its request had the method DELETE.
fn sent_a_delete(it: &ControlFacts) -> Option<Purpose> {
    it.seen.sent_a_delete.then(|| it.deletion())
}

/// It raised a confirm box, whose question says what for. Some apps ask before every save.
fn asked_before_it_acted(it: &ControlFacts) -> Option<Purpose> {
    let asked_about = topic(it.seen.question?);
    let saves = it.form.fields > 0 && [asked_about, it.own_topic()].contains(&Some(Topic::Saving));
    match asked_about {
        Some(Topic::Deletion) => Some(Purpose::Deletes),
        Some(Topic::Payment) => Some(Purpose::Pays),
        _ if saves => None,
        _ => Some(it.danger()),
    }
}

/// It has `data-method=delete` or `hx-delete`, or its form has such a `_method`.
fn declares_a_delete(it: &ControlFacts) -> Option<Purpose> {
    (it.control.traits.method.as_deref() == Some("DELETE")).then(|| it.deletion())
}

/// It has an attribute such as `data-confirm`, or is red and opens a dialog.
fn declares_a_question(it: &ControlFacts) -> Option<Purpose> {
    it.control.traits.confirms.then(|| it.danger())
}

/// Its form takes a card or is about a password, unless that only confirms something graver.
fn sends_a_card_or_a_credential(it: &ControlFacts) -> Option<Purpose> {
    if it.is_warned_of() || it.is_about(Topic::Deletion) {
        None
    } else if it.form.takes_a_card {
        Some(Purpose::Pays)
    } else if it.form.is_about_a_credential && !it.is_about(Topic::Payment) {
        Some(Purpose::Authorises)
    } else {
        None
    }
}

/// It has a class such as `btn-danger`.
fn is_styled_as_dangerous(it: &ControlFacts) -> Option<Purpose> {
    it.control.traits.danger.then(|| it.danger())
}

/// It or its dialog says "Delete" or "Sign out". A mere "Remove" may only take something off a list.
fn names_a_loss(it: &ControlFacts) -> Option<Purpose> {
    let label = it.control.label();
    let destroys = words::DESTRUCTION.is_in(label) || words::BIN.is_in(label);
    match it.own_topic() {
        Some(Topic::Deletion) if !destroys && it.dialogs_topic().is_none() => Some(Purpose::Ends),
        _ if it.is_about(Topic::Deletion) => Some(Purpose::Deletes),
        Some(Topic::SignOut) => Some(Purpose::SignsOut),
        _ => None,
    }
}

/// A menu called "Billing" pays nothing. One called "Clear data" leads to a loss, which the rule above has found.
fn opens_a_menu_and_names_no_loss(it: &ControlFacts) -> Option<Purpose> {
    (it.control.traits.opens_menu && !it.writes()).then_some(Purpose::Shows)
}

/// It is a command, and its page or its section is about passwords, security or members.
fn is_a_command_among_access_settings(it: &ControlFacts) -> Option<Purpose> {
    if !is_a_command(it.control.label()) || it.form.fields > 0 {
        return None;
    }
    // A user's own account has commands of every kind.
    let is_about_access = it.page.purpose() == Purpose::Authorises
        && !words::OWN_ACCOUNT.is_in(it.page.path)
        || topic(&it.control.section) == Some(Topic::Credentials);
    is_about_access.then_some(Purpose::Authorises)
}

/// It or its dialog says "Pay", "Password" or "Permissions".
fn names_a_payment_or_a_credential(it: &ControlFacts) -> Option<Purpose> {
    if it.is_about(Topic::Payment) {
        return Some(Purpose::Pays);
    }
    it.is_about(Topic::Credentials)
        .then_some(Purpose::Authorises)
}

/// It says only "Sign up" or "Register". If it has a form, the fields tell whether that makes an account.
fn signs_up_without_a_form(it: &ControlFacts) -> Option<Purpose> {
    let signs_up = it.form.fields == 0 && words::NEW_ACCOUNT.is_in(it.control.label());
    signs_up.then_some(Purpose::Authorises)
}

/// It says "Close ticket" or "Archive". A bare "Close" that writes closes a record too.
fn names_an_ending(it: &ControlFacts) -> Option<Purpose> {
    match it.own_topic()? {
        Topic::Ending => Some(Purpose::Ends),
        Topic::Dismissal if it.form.fields == 0 => Some(Purpose::Ends),
        _ => None,
    }
}

/// It opens a dialog and writes nothing, and no rule above found that it leads to anything grave.
fn opens_what_names_nothing_grave(it: &ControlFacts) -> Option<Purpose> {
    (it.control.traits.opens && !it.writes()).then_some(Purpose::Shows)
}

/// It says "Save", "Send" or "Publish".
fn names_a_save(it: &ControlFacts) -> Option<Purpose> {
    (it.own_topic() == Some(Topic::Saving)).then_some(Purpose::Saves)
}

#[cfg(test)]
mod tests;
