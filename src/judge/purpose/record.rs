//! Whether a form changes a record that exists, or makes a new one. A probe must put back what it changed.

use super::label::adds;
use crate::dom::outline::form_field::FormField;
use crate::judge::table::{Rule, decide, rule};
use crate::words;

/// A form as a probe's first try saw it.
#[derive(Clone, Copy, Default)]
pub struct TriedForm<'a> {
    /// Its fields for text, as they were before the probe touched them.
    pub texts: &'a [&'a FormField],
    pub button: &'a str,
    /// The path of its page, and the label of what opened it.
    pub names: [&'a str; 2],
    /// Its request had the method PUT or PATCH.
    pub replaces: bool,
    /// Sending it led to another address, and wrote nothing.
    pub only_navigates: bool,
}

/// True if the form changes a record that exists.
type Ask = fn(TriedForm) -> Option<bool>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, sent_a_put_or_a_patch),
    rule!(Seen, only_navigated),
    rule!(Words, is_called_new_and_starts_empty),
    rule!(Words, is_blank_where_a_record_could_not_be),
    rule!(Words, is_called_an_edit_and_starts_filled),
    rule!(Words, its_button_is_called_an_update),
];

impl TriedForm<'_> {
    pub fn changes_a_record(self) -> bool {
        decide(RULES, |ask| ask(self)).is_some_and(|ruling| ruling.answer)
    }
}

/// These methods are for a record that exists.
fn sent_a_put_or_a_patch(form: TriedForm) -> Option<bool> {
    form.replaces.then_some(true)
}

/// It wrote nothing, and led to another address.
fn only_navigated(form: TriedForm) -> Option<bool> {
    form.only_navigates.then_some(false)
}

/// Its page or its opener says "New", and its first text is empty.
fn is_called_new_and_starts_empty(form: TriedForm) -> Option<bool> {
    let starts_empty = form.texts.first()?.value.is_empty();
    (starts_empty && form.names.into_iter().any(adds)).then_some(false)
}

/// All its texts are empty, although one is required or is only applied, as a coupon is.
fn is_blank_where_a_record_could_not_be(form: TriedForm) -> Option<bool> {
    let is_blank = form.texts.iter().all(|field| field.value.is_empty());
    let is_applied = words::APPLYING.is_in(form.button);
    let mut texts = form.texts.iter();
    (is_blank && texts.any(|field| field.is_required || is_applied)).then_some(false)
}

/// Its page or its opener says "Edit", and its first text is there already.
fn is_called_an_edit_and_starts_filled(form: TriedForm) -> Option<bool> {
    let starts_filled = !form.texts.first()?.value.is_empty();
    let mut names = form.names.into_iter();
    (starts_filled && names.any(|name| words::EDITING.is_in(name))).then_some(true)
}

/// In doubt, "Save" changes what exists.
fn its_button_is_called_an_update(form: TriedForm) -> Option<bool> {
    words::STORING.is_in(form.button).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::check_table;

    #[test]
    fn a_form_changes_a_record_unless_something_says_that_it_is_new() {
        let text = |value: &str, is_required| FormField {
            value: value.to_owned(),
            is_required,
            ..FormField::default()
        };
        let (empty, required, filled) = (text("", false), text("", true), text("Ann", true));
        let (empty, required, filled) = ([&empty], [&required], [&filled]);
        let form = |page, texts, button| TriedForm {
            names: [page, ""],
            texts,
            button,
            ..TriedForm::default()
        };
        #[rustfmt::skip]
        let cases = [
            ("a PUT", TriedForm { replaces: true, ..form("/notes/new", &empty, "Add") }, Some((true, "sent_a_put_or_a_patch"))),
            ("a filter", TriedForm { only_navigates: true, ..form("/notes", &filled, "Apply") }, Some((false, "only_navigated"))),
            ("a new note", form("/notes/new", &empty, "Save"), Some((false, "is_called_new_and_starts_empty"))),
            ("a blank form", form("/notes", &required, "Save"), Some((false, "is_blank_where_a_record_could_not_be"))),
            ("a coupon", form("/cart", &empty, "Apply"), Some((false, "is_blank_where_a_record_could_not_be"))),
            ("an empty profile", form("/profile", &empty, "Save"), Some((true, "its_button_is_called_an_update"))),
            ("a page for editing", form("/notes/3/edit", &filled, "Submit"), Some((true, "is_called_an_edit_and_starts_filled"))),
            ("a message", form("/contact", &filled, "Send"), None),
        ];
        check_table(RULES, &cases, |ask, &form| ask(form));
    }
}
