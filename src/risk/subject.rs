//! What is known of a gap when its risk is judged.

use super::wording::Topic;
use crate::config::Hazard;
use crate::dom::outline::{Control, SecretKind};

/// A gap: a page, or a control on it.
#[derive(Default)]
pub struct Subject<'a> {
    pub page: &'a str,
    /// The control; for a page, a link that leads to it.
    pub control: Option<&'a Control>,
    pub is_page: bool,
    /// It is on several pages, so what is known of one says nothing about it.
    pub is_shared: bool,
    /// A test that earned it no credit showed that it changes data.
    pub has_written: bool,
    /// What the config's `hazards` call it.
    pub declared: Option<Hazard>,
    pub form: Option<Form>,
    pub audience: Audience,
    pub signs: Signs,
}

impl<'a> Subject<'a> {
    pub fn page(page: &'a str, link: Option<&'a Control>) -> Self {
        Self {
            page,
            control: link,
            is_page: true,
            ..Self::default()
        }
    }

    pub fn control(page: &'a str, control: &'a Control, form: Option<Form>) -> Self {
        Self {
            page,
            control: Some(control),
            form,
            ..Self::default()
        }
    }
}

/// What a form means for each of its controls.
#[derive(Clone, Copy)]
pub struct Form {
    pub fields: usize,
    /// It takes a card or a password.
    pub topic: Option<Topic>,
    pub only_reads: bool,
    pub is_tested: bool,
    /// One of its buttons is tested.
    pub is_sent: bool,
}

impl Form {
    /// `tested` are those of its controls that have credit.
    pub fn of(controls: &[&Control], tested: &[&Control]) -> Self {
        let topics = controls
            .iter()
            .filter_map(|control| topic_of_field(control));
        let mut markup = controls.iter().filter_map(|control| control.form.as_ref());
        Self {
            fields: controls
                .iter()
                .filter(|control| control.takes_a_value())
                .count(),
            topic: topics.min_by_key(|&topic| topic != Topic::Payment),
            only_reads: markup.any(|form| form.action.is_some() && !form.posts),
            is_tested: !tested.is_empty(),
            is_sent: tested.iter().any(|control| !control.takes_a_value()),
        }
    }
}

/// Who can reach a page.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    Anyone,
    /// The navigation offered it to only one of the suite's users.
    OneUser,
    Administrators,
}

/// What the evidence says about the gap's neighbourhood.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub script_errors: bool,
    pub server_errors: bool,
    pub unsteady_tests: bool,
    pub is_new: bool,
}

/// What the kind of a field says about its form.
pub fn topic_of_field(control: &Control) -> Option<Topic> {
    control.field.as_ref()?.secret.map(|secret| match secret {
        SecretKind::Card => Topic::Payment,
        _ => Topic::Credentials,
    })
}
