//! Gathers controls into the things that a tester would test together: a form, or an editor's toolbar.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::components::Component;
use super::places::Places;
use super::square::Proof;
use crate::config::Credit;
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::risk::{Form, Purpose, Subject, wording};
use crate::text::hash;

#[derive(Default)]
pub struct Features<'c, 'e> {
    members: FxHashMap<String, Vec<&'c Component<'e>>>,
    of_square: FxHashMap<&'c SquareId, String>,
    forms: FxHashMap<String, Form>,
}

/// `None` for a control that stands alone.
fn feature_of(component: &Component, control: &Control, places: &Places) -> Option<String> {
    let page = component
        .tally
        .pages
        .first()
        .filter(|_| !component.is_shared);

    let part = match &control.form {
        _ if control.traits.edits_text => "editor".to_owned(),
        Some(form) if control.takes_a_value() || form.submits => {
            let action = form.action.as_deref().and_then(|url| places.of(url));
            format!("{} {:?}", form.key, action.map(|place| place.pattern))
        }
        // Many apps have no `form` element, only fields and a button that saves them.
        None if control.takes_a_value() && !control.traits.in_record && !control.shared
            || wording::is_bare_verb(control.label())
                && Purpose::of(&Subject::control("", control, None)) == Purpose::Saves =>
        {
            format!("{:?}", control.dialog)
        }
        _ => return None,
    };
    Some(hash(format!("{page:?} {part}"))[..8].to_owned())
}

impl<'c, 'e> Features<'c, 'e> {
    pub fn new(components: &'c [Component<'e>], places: &Places, credit: Credit) -> Self {
        let mut features = Self::default();
        for component in components {
            if let Some(feature) = component
                .tally
                .control()
                .and_then(|control| feature_of(component, control, places))
            {
                features
                    .members
                    .entry(feature.clone())
                    .or_default()
                    .push(component);
                features.of_square.insert(&component.id, feature);
            }
        }
        for (feature, members) in &features.members {
            let controls = members
                .iter()
                .filter_map(|member| member.tally.control())
                .collect_vec();
            let tested = members.iter().filter(|member| {
                member
                    .tally
                    .credits
                    .state
                    .is_credited(Proof::Proven, credit)
            });
            let tested = tested
                .filter_map(|member| member.tally.control())
                .collect_vec();
            features
                .forms
                .insert(feature.clone(), Form::of(&controls, &tested));
        }
        features
    }

    /// Empty for a control that stands alone.
    pub fn of(&self, square: &SquareId) -> &str {
        self.of_square.get(square).map_or("", String::as_str)
    }

    pub fn form(&self, square: &SquareId) -> Option<Form> {
        self.forms.get(self.of(square)).copied()
    }

    /// The fields of a field's form that no snapshot showed together with it. A radio button also counts for the fields that it hides.
    pub fn never_with(&self, field: &Component) -> Vec<SquareId> {
        let own = &field.tally.shown_with;
        let others = self
            .members
            .get(self.of(&field.id))
            .into_iter()
            .flatten()
            .filter(|_| !own.is_empty());
        let hides = |choice: &Component, other: &Component| {
            other
                .tally
                .control()
                .is_some_and(|control| choice.tally.hides.contains(control.key.as_str()))
        };
        let apart = others.filter(|other| {
            !other.tally.shown_with.is_empty() && other.tally.shown_with.is_disjoint(own)
                || hides(field, other)
                || hides(other, field)
        });
        apart.map(|other| other.id.clone()).collect()
    }
}
