//! What is known of a gap when its risk is scored.

use crate::dom::outline::{Control, Readout};
use crate::judge::purpose::Purpose;
use crate::judge::purpose::form::Form;
use crate::judge::purpose::page::PageFacts;

/// A gap: a page, or a control or a readout on it.
#[derive(Default)]
pub struct Subject<'a> {
    /// The pattern of its page.
    pub page: &'a str,
    pub control: Option<&'a Control>,
    pub readout: Option<&'a Readout>,
    pub purpose: Purpose,
    /// It is on several pages, so what is known of one says nothing about it.
    pub is_shared: bool,
    /// It is a control in the footer, or a page that only the footer links to.
    pub is_in_the_footer: bool,
    /// Its form, or an empty one.
    pub form: Form,
    pub form_use: FormUse,
    /// Only its label gave it its purpose, and operating it neither sent a write nor opened a dialog or a form.
    pub is_refuted: bool,
    pub audience: Audience,
    pub signs: Signs,
}

impl<'a> Subject<'a> {
    pub fn page(facts: PageFacts<'a>) -> Self {
        Self {
            page: facts.path,
            purpose: facts.purpose(),
            audience: if facts.is_for_administrators {
                Audience::Administrators
            } else {
                Audience::Anyone
            },
            ..Self::default()
        }
    }
}

/// How much of a form has credit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FormUse {
    #[default]
    None,
    OnlyFields,
    /// One of its buttons has credit.
    Sent,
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
    /// Many of the tests open its page, or the one above that.
    pub is_central: bool,
}
