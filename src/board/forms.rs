//! Gathers the controls of each form, and those of each editor's toolbar.

use rustc_hash::FxHashMap;

use super::components::Component;
use super::places::Places;
use super::square::Proof;
use crate::config::Credit;
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::control::ControlFacts;
use crate::judge::purpose::form::Form;
use crate::judge::purpose::seen::Seen;
use crate::risk::FormUse;
use crate::text::hash;
use crate::words;

/// The forms and toolbars of the board, each under a hash.
#[derive(Default)]
pub struct Forms<'c, 'e> {
    members: FxHashMap<String, Vec<&'c Component<'e>>>,
    of_square: FxHashMap<&'c SquareId, String>,
    judged: FxHashMap<String, (Form, FormUse)>,
}

/// `None` for a control that stands alone.
fn form_of(component: &Component, control: &Control, places: &Places) -> Option<String> {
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
            || words::BARE_VERB.is_in(control.label())
                && ControlFacts::alone(control).purpose() == Purpose::Saves =>
        {
            format!("{:?}", control.dialog)
        }
        _ => return None,
    };
    Some(hash(format!("{page:?} {part}"))[..8].to_owned())
}

/// What a form is for, and how much of it has credit.
fn judge_form(members: &[&Component], credit: Credit) -> (Form, FormUse) {
    let (mut controls, mut seen, mut used) = (Vec::new(), Seen::default(), FormUse::None);
    for Component { tally, .. } in members {
        let Some(control) = tally.control() else {
            continue;
        };
        controls.push(control);
        let has_credit = tally.credits.state.is_credited(Proof::Proven, credit);
        if !control.takes_a_value() {
            seen.add(tally.seen);
        }
        if has_credit && !control.takes_a_value() {
            used = FormUse::Sent;
        } else if has_credit && used == FormUse::None {
            used = FormUse::OnlyFields;
        }
    }
    (Form::new(&controls, seen), used)
}

impl<'c, 'e> Forms<'c, 'e> {
    pub fn new(components: &'c [Component<'e>], places: &Places, credit: Credit) -> Self {
        let mut forms = Self::default();
        for component in components {
            if let Some(id) = component
                .tally
                .control()
                .and_then(|control| form_of(component, control, places))
            {
                forms.members.entry(id.clone()).or_default().push(component);
                forms.of_square.insert(&component.id, id);
            }
        }
        for (id, members) in &forms.members {
            forms.judged.insert(id.clone(), judge_form(members, credit));
        }
        forms
    }

    /// Empty for a control that stands alone.
    pub fn id_of(&self, square: &SquareId) -> &str {
        self.of_square.get(square).map_or("", String::as_str)
    }

    /// An empty form for a control that stands alone.
    pub fn form(&self, square: &SquareId) -> (Form, FormUse) {
        self.judged
            .get(self.id_of(square))
            .copied()
            .unwrap_or_default()
    }

    /// The fields of a field's form that no snapshot showed together with it. A radio button also counts for the fields that it hides.
    pub fn never_with(&self, field: &Component) -> Vec<SquareId> {
        let own = &field.tally.shown_with;
        let others = self
            .members
            .get(self.id_of(&field.id))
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
