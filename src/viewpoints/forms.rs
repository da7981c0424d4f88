//! The board's controls as forms: fields, and the buttons that send them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::board::square::{ControlSquare, Square};
use crate::dom::outline::limits::is_typed;
use crate::dom::outline::{Field, SecretKind};
use crate::judge::purpose::Purpose;
use crate::judge::purpose::field::FieldPurpose;
use crate::judge::purpose::label;
use crate::words::SIGN_IN;

/// Whether a field is the one that a message or a value names, by its `name` attribute or its label.
pub fn has_handle(square: &ControlSquare, handle: &str) -> bool {
    let field = square.field.as_ref();
    field.and_then(|field| field.constraint("name")) == Some(handle) || square.name == handle
}

/// What a form does, as far as that decides which viewpoints apply to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormKind {
    /// It makes or changes a record, or leads to a step that does.
    Stores,
    SignsIn,
    /// It searches or filters.
    Reads,
}

/// Fields, and the buttons that send them.
pub struct Form<'b> {
    /// The first stands for the form.
    pub buttons: Vec<&'b ControlSquare>,
    pub fields: Vec<&'b ControlSquare>,
    pub kind: FormKind,
}

pub fn is_a_search_field(square: &ControlSquare) -> bool {
    square.field_purpose() == Some(FieldPurpose::Search)
}

/// A field into which a user writes data, and not the search box of a list of options.
pub fn takes_input(square: &ControlSquare) -> bool {
    let is_a_picker = square.role == "combobox" || is_a_search_field(square);
    square.field.as_ref().is_some_and(is_typed) && !square.disabled && !is_a_picker
}

pub fn is_a_password(square: &ControlSquare) -> bool {
    square
        .field
        .as_ref()
        .is_some_and(|field| field.kind == "password" && field.secret == Some(SecretKind::Password))
}

impl<'b> Form<'b> {
    /// `senders` are the buttons outside any form by which tests sent fields, under the fields' feature.
    pub fn find(
        controls: &'b [ControlSquare],
        senders: &BTreeMap<&str, Vec<&'b ControlSquare>>,
        logins: &BTreeSet<&str>,
    ) -> Vec<Self> {
        let members = controls.iter().filter(|control| {
            !control.form_id.is_empty() && control.purpose != Purpose::FormatsText
        });
        let features = members
            .into_group_map_by(|control| &*control.form_id)
            .into_iter()
            .sorted_by_key(|(feature, _)| *feature);
        let form = |(feature, members): (&str, Vec<&'b ControlSquare>)| {
            let (fields, mut buttons): (Vec<_>, Vec<_>) = members
                .into_iter()
                .partition(|member| member.purpose == Purpose::TakesValue);
            // Many a `button` in a form submits it only by its markup.
            let hands_in = |button: &&ControlSquare| label::hands_in(button.label());
            buttons.retain(|button| {
                !matches!(
                    button.purpose,
                    Purpose::Dismisses | Purpose::Shows | Purpose::Decorates
                )
            });
            if buttons.iter().any(hands_in) {
                buttons.retain(hands_in);
            }
            buttons.retain(|button| {
                !senders
                    .values()
                    .flatten()
                    .any(|sender| sender.id == button.id)
            });
            buttons.extend(senders.get(feature).into_iter().flatten());
            buttons.sort_by_key(|button| button.tests.is_empty());
            let kind = kind_of(buttons.first()?, &fields, logins)?;
            Some(Self {
                buttons,
                fields,
                kind,
            })
        };
        features.filter_map(form).collect()
    }

    pub fn square(&self) -> Square<'b> {
        Square::Control(self.buttons[0])
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&'b ControlSquare, &'b Field)> {
        let typed = self.fields.iter().filter(|square| takes_input(square));
        typed.filter_map(|&square| Some((square, square.field.as_ref()?)))
    }
}

/// `None` for a lone button that saves nothing, or the boxes of a list with their bulk action.
fn kind_of(
    button: &ControlSquare,
    fields: &[&ControlSquare],
    logins: &BTreeSet<&str>,
) -> Option<FormKind> {
    let has_inputs = fields.iter().any(|field| takes_input(field));
    let saves = matches!(button.purpose, Purpose::Saves | Purpose::Pays);
    let is_a_login = fields.iter().filter(|field| is_a_password(field)).count() == 1
        && (SIGN_IN.is_in(button.label())
            || button.pages.iter().any(|page| logins.contains(&**page)));
    if is_a_login {
        Some(FormKind::SignsIn)
    } else if button.purpose == Purpose::Filters {
        Some(FormKind::Reads)
    } else {
        (has_inputs || saves).then_some(FormKind::Stores)
    }
}
