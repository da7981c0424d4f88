//! What a field is for.

use crate::dom::outline::{Control, Field, FormPart, SecretKind};
use crate::judge::table::{Rule, decide, rule};
use crate::words;

/// What a field is for, if it takes more than ordinary data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldPurpose {
    Search,
    Card,
    /// A password, a token or a one-time code.
    Credential,
    /// A choice of who may see or do something.
    Access,
}

/// A control that takes a value, with what the rules ask of it.
#[derive(Clone, Copy, Default)]
pub struct FieldFacts<'a> {
    pub role: &'a str,
    pub label: &'a str,
    pub field: Option<&'a Field>,
    pub form: Option<&'a FormPart>,
}

impl<'a> From<&'a Control> for FieldFacts<'a> {
    fn from(control: &'a Control) -> Self {
        Self {
            role: &control.role,
            label: control.label(),
            field: control.field.as_ref(),
            form: control.form.as_ref(),
        }
    }
}

/// The function of a rule.
type Ask = fn(FieldFacts) -> Option<FieldPurpose>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, takes_a_secret),
    rule!(Markup, has_the_search_type),
    rule!(Words, is_called_a_search),
    rule!(Words, is_a_box_about_access),
];

impl FieldFacts<'_> {
    pub fn purpose(self) -> Option<FieldPurpose> {
        decide(RULES, |ask| ask(self)).map(|ruling| ruling.answer)
    }

    /// A combobox only narrows its own options, and a form that posts takes what is found as data.
    fn could_search(self, kind: &str) -> bool {
        self.field.is_some_and(|field| field.kind == kind)
            && self.role != "combobox"
            && !self.form.is_some_and(|form| form.posts && !form.searches)
    }
}

/// Its type, its `autocomplete` or its name makes it a secret.
fn takes_a_secret(facts: FieldFacts) -> Option<FieldPurpose> {
    match facts.field?.secret? {
        SecretKind::Card => Some(FieldPurpose::Card),
        _ => Some(FieldPurpose::Credential),
    }
}

/// It has `type=search`, or is a text field of a form with `role=search`.
fn has_the_search_type(facts: FieldFacts) -> Option<FieldPurpose> {
    let is_in_a_search = facts.form.is_some_and(|form| form.searches);
    let searches = facts.could_search("search") || is_in_a_search && facts.could_search("text");
    searches.then_some(FieldPurpose::Search)
}

/// Its label, its placeholder or its `name` says that it searches.
fn is_called_a_search(facts: FieldFacts) -> Option<FieldPurpose> {
    let field = facts.field?;
    let attributes = ["placeholder", "name"].map(|name| field.constraint(name));
    let mut hints = attributes.into_iter().flatten().chain([facts.label]);
    let searches = facts.could_search("text") && hints.any(|hint| words::SEARCH.is_in(hint));
    searches.then_some(FieldPurpose::Search)
}

/// It is a box or a switch such as "Make private".
fn is_a_box_about_access(facts: FieldFacts) -> Option<FieldPurpose> {
    let is_a_box = matches!(facts.role, "checkbox" | "switch");
    (is_a_box && words::RESTRICTION.is_in(facts.label)).then_some(FieldPurpose::Access)
}

#[cfg(test)]
mod tests {
    use super::FieldPurpose::*;
    use super::*;
    use crate::judge::purpose::testing::controls;
    use crate::judge::testing::check_table;

    #[test]
    fn each_field_has_its_purpose() {
        #[rustfmt::skip]
        let cases = [
            ("a password", "<input type=password>", Some((Credential, "takes_a_secret"))),
            ("a card", "<input autocomplete=cc-number>", Some((Card, "takes_a_secret"))),
            ("the search type", "<input type=search aria-label=Suche>", Some((Search, "has_the_search_type"))),
            ("the search role", "<form role=search method=post><input aria-label=Suche></form>", Some((Search, "has_the_search_type"))),
            ("a keyword", "<input placeholder=キーワード>", Some((Search, "is_called_a_search"))),
            ("a picker", "<input role=combobox aria-label=Search>", None),
            ("a part of what is posted", "<form method=post><input aria-label='Search users'></form>", None),
            ("a private project", "<input type=checkbox aria-label='Make private'>", Some((Access, "is_a_box_about_access"))),
            ("a private note", "<input aria-label='Private note'>", None),
        ];
        check_table(RULES, &cases, |ask, markup| {
            ask((&controls(markup)[0]).into())
        });
    }
}
