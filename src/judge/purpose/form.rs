//! What a form is for. A form without a `method` is sent by GET, but scripts handle most such forms, so that alone says nothing.

use super::field::{FieldFacts, FieldPurpose};
use super::label::hands_in;
use super::seen::Seen;
use crate::dom::outline::{Control, Field, FormPart};
use crate::judge::table::{Rule, decide, rule};
use crate::words;

/// What sending a form does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormPurpose {
    /// It searches or filters.
    Searches,
    /// It makes or changes a record, or leads to a step that does.
    Stores,
}

/// What a form means for each of its controls.
#[derive(Clone, Copy, Default)]
pub struct Form {
    pub purpose: Option<FormPurpose>,
    pub fields: usize,
    pub submit_buttons: usize,
    pub takes_a_card: bool,
    /// A password or a code is what it is about, and not one setting among many.
    pub is_about_a_credential: bool,
}

/// The fields and buttons of one form, and what its buttons were seen to do.
struct Parts<'a> {
    controls: &'a [&'a Control],
    seen: Seen<'a>,
}

/// The function of a rule.
type Ask = fn(&Parts) -> Option<FormPurpose>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, its_button_wrote),
    rule!(Seen, only_changed_its_pages_query),
    rule!(Markup, has_the_search_role),
    rule!(Markup, has_the_method_post),
    rule!(Markup, takes_what_no_search_takes),
    rule!(Markup, has_the_method_get_and_requires_nothing),
    rule!(Words, has_only_search_fields),
    rule!(Words, its_button_is_called_a_search),
    rule!(Words, its_button_is_called_a_save),
    rule!(Words, has_a_search_field),
    rule!(Words, asks_for_entries_and_is_called_no_search),
];

/// A form in which at least one field in so many takes a credential is about that credential.
const FIELDS_PER_CREDENTIAL: usize = 4;

impl Form {
    /// `seen` is what the buttons among `controls` were seen to do.
    pub fn new(controls: &[&Control], seen: Seen) -> Self {
        let parts = Parts { controls, seen };
        let fields = parts.fields().count();
        let credentials = Vec::from_iter(parts.fields_for(FieldPurpose::Credential));
        Self {
            purpose: decide(RULES, |ask| ask(&parts)).map(|ruling| ruling.answer),
            fields,
            submit_buttons: controls.iter().filter(|control| control.submits()).count(),
            takes_a_card: parts.fields_for(FieldPurpose::Card).next().is_some(),
            is_about_a_credential: credentials.iter().copied().any(is_required)
                || fields > 0 && credentials.len() * FIELDS_PER_CREDENTIAL >= fields,
        }
    }

    pub fn searches(self) -> bool {
        self.purpose == Some(FormPurpose::Searches)
    }
}

impl<'a> Parts<'a> {
    fn fields(&self) -> impl Iterator<Item = &'a Control> {
        let controls = self.controls.iter().copied();
        controls.filter(|control| control.takes_a_value())
    }

    fn fields_for(&self, purpose: FieldPurpose) -> impl Iterator<Item = &'a Control> {
        self.fields()
            .filter(move |&field| FieldFacts::from(field).purpose() == Some(purpose))
    }

    fn has_a_button(&self, is_its_label: impl Fn(&str) -> bool) -> bool {
        let mut controls = self.controls.iter();
        controls.any(|control| !control.takes_a_value() && is_its_label(control.label()))
    }

    fn is_marked(&self, has_the_mark: impl Fn(&FormPart) -> bool) -> bool {
        let mut marks = self.controls.iter().flat_map(|control| &control.form);
        marks.any(has_the_mark)
    }

    fn requires_an_entry(&self) -> bool {
        self.fields().any(is_required)
    }
}

fn is_required(control: &Control) -> bool {
    control.field.as_ref().is_some_and(Field::is_required)
}

/// Sending it wrote, or a probe held its write back.
fn its_button_wrote(form: &Parts) -> Option<FormPurpose> {
    form.seen.wrote.then_some(FormPurpose::Stores)
}

/// Sending it only gave its page another query. A form that requires an entry may do so after a script has stored it.
fn only_changed_its_pages_query(form: &Parts) -> Option<FormPurpose> {
    (form.seen.changed_the_query && !form.requires_an_entry()).then_some(FormPurpose::Searches)
}

/// It has `role=search`, or stands in a `search` element.
fn has_the_search_role(form: &Parts) -> Option<FormPurpose> {
    form.is_marked(|marks| marks.searches)
        .then_some(FormPurpose::Searches)
}

/// It has `method=post`.
fn has_the_method_post(form: &Parts) -> Option<FormPurpose> {
    form.is_marked(|marks| marks.posts)
        .then_some(FormPurpose::Stores)
}

/// It takes a secret, a file or several lines of text.
fn takes_what_no_search_takes(form: &Parts) -> Option<FormPurpose> {
    let mut fields = form.fields().flat_map(|control| &control.field);
    let takes_data = fields.any(|field| {
        field.secret.is_some() || matches!(&*field.kind, "file" | "textarea" | "editable")
    });
    takes_data.then_some(FormPurpose::Stores)
}

/// Its author wrote `method=get`, and all of its fields may stay empty, as a filter's may.
fn has_the_method_get_and_requires_nothing(form: &Parts) -> Option<FormPurpose> {
    let filters = form.is_marked(|marks| marks.gets)
        && form.fields().next().is_some()
        && !form.requires_an_entry();
    filters.then_some(FormPurpose::Searches)
}

/// Each of its fields is a search field, and no button saves them, as one would a filter's name.
fn has_only_search_fields(form: &Parts) -> Option<FormPurpose> {
    let searches = form.fields_for(FieldPurpose::Search).count();
    let is_saved = form.has_a_button(|label| words::STORING.is_in(label));
    (searches > 0 && searches == form.fields().count() && !is_saved)
        .then_some(FormPurpose::Searches)
}

/// A button says "Search" or "Filter".
fn its_button_is_called_a_search(form: &Parts) -> Option<FormPurpose> {
    form.has_a_button(|label| words::SEARCH.is_in(label))
        .then_some(FormPurpose::Searches)
}

/// A button says "Save" or "Send".
fn its_button_is_called_a_save(form: &Parts) -> Option<FormPurpose> {
    form.has_a_button(|label| words::SAVING.is_in(label))
        .then_some(FormPurpose::Stores)
}

/// One of its fields is a search field, and the others narrow the search.
fn has_a_search_field(form: &Parts) -> Option<FormPurpose> {
    let searches = form.fields_for(FieldPurpose::Search).next().is_some();
    (searches && !form.requires_an_entry()).then_some(FormPurpose::Searches)
}

/// It requires an entry, or has a text field and a button that hands it in, and nothing says that it only looks something up.
fn asks_for_entries_and_is_called_no_search(form: &Parts) -> Option<FormPurpose> {
    if form.has_a_button(|label| words::LOOKING_UP.is_in(label)) {
        return None;
    }
    let mut fields = form.fields().flat_map(|control| &control.field);
    let hands_in_a_text = fields.any(Field::is_typed_into) && form.has_a_button(hands_in);
    (form.requires_an_entry() || hands_in_a_text).then_some(FormPurpose::Stores)
}

#[cfg(test)]
mod tests {
    use super::FormPurpose::*;
    use super::*;
    use crate::judge::purpose::testing::{NOTHING, WROTE, controls};
    use crate::judge::testing::check_table;

    const NEW_QUERY: Seen = Seen {
        changed_the_query: true,
        ..NOTHING
    };

    #[test]
    fn each_form_has_its_purpose() {
        let choice = "<form><select aria-label=State></select><button>Go</button></form>";
        let booking = "<form action=done.html><label>名前 <input name=n required></label><button>内容を確認する</button></form>";
        #[rustfmt::skip]
        let cases = [
            ("nothing tells", (choice, NOTHING), None),
            ("a write", (choice, WROTE), Some((Stores, "its_button_wrote"))),
            ("a new query", (choice, NEW_QUERY), Some((Searches, "only_changed_its_pages_query"))),
            ("no method", (booking, NOTHING), Some((Stores, "asks_for_entries_and_is_called_no_search"))),
            ("a script stores it, and the page loads again", (booking, NEW_QUERY), Some((Stores, "asks_for_entries_and_is_called_no_search"))),
            ("a booking by GET", ("<form method=get><input aria-label=Gast required><button>Buchen</button></form>", NOTHING), Some((Stores, "asks_for_entries_and_is_called_no_search"))),
            ("a calculator", ("<form><input aria-label=Weight required><button>Calculate shipping</button></form>", NOTHING), None),
            ("a first step", ("<form action=two><input aria-label=Name><button>Next</button></form>", NOTHING), Some((Stores, "asks_for_entries_and_is_called_no_search"))),
            ("a search by POST", ("<search><form method=post><input aria-label=Suche><button>Los</button></form></search>", NOTHING), Some((Searches, "has_the_search_role"))),
            ("a saved filter", ("<form method=post><input aria-label=Name><button>Filter anlegen</button></form>", NOTHING), Some((Stores, "has_the_method_post"))),
            ("a message", ("<form method=get><textarea aria-label=Text></textarea><button>Los</button></form>", NOTHING), Some((Stores, "takes_what_no_search_takes"))),
            ("a filter", ("<form method=get><input aria-label=Author><button>Submit</button></form>", NOTHING), Some((Searches, "has_the_method_get_and_requires_nothing"))),
            ("a search box", ("<form action=/find><input name=q required><button>Submit</button></form>", NOTHING), Some((Searches, "has_only_search_fields"))),
            ("flights", ("<form action=/flights><input aria-label=From required><button>Search flights</button></form>", NOTHING), Some((Searches, "its_button_is_called_a_search"))),
            ("members", ("<form><input type=search><input type=checkbox aria-label=Ann><button>Save</button></form>", NOTHING), Some((Stores, "its_button_is_called_a_save"))),
            ("a narrowed search", ("<form><input type=search><select aria-label=State></select><button>Apply</button></form>", NOTHING), Some((Searches, "has_a_search_field"))),
        ];
        check_table(RULES, &cases, |ask, &(markup, seen)| {
            let controls = controls(markup);
            let controls = &Vec::from_iter(&controls);
            ask(&Parts { controls, seen })
        });
    }
}
