//! One assertion of a draft, with what a repair may do to it.

use serde::{Deserialize, Serialize};

use crate::playwright::assertion::{Assertion, Matcher};

/// One assertion of a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub assertion: Assertion,
    /// What it proves, as the end of a title. Empty if another check says it better.
    pub proves: String,
    /// It holds only while the app's data stays as it is.
    pub needs_same_data: bool,
    /// What still holds when the data does not.
    pub looser: Option<Assertion>,
    /// It is what shows that the app accepted or refused a form, so no repair may drop it.
    pub is_the_outcome: bool,
    /// It reads a message, which is gone once the page is loaded again.
    #[serde(default)]
    pub is_a_message: bool,
    /// It reads a part of a list that is not the test's own record.
    #[serde(default)]
    pub is_of_a_list: bool,
    /// It says nothing of the action, so one draft with it is enough.
    #[serde(default)]
    pub is_an_extra: bool,
}

impl Check {
    pub fn new(assertion: Assertion, proves: String) -> Self {
        Self {
            assertion,
            proves,
            needs_same_data: false,
            looser: None,
            is_the_outcome: false,
            is_a_message: false,
            is_of_a_list: false,
            is_an_extra: false,
        }
    }

    pub fn reads_a_list(&self) -> bool {
        matches!(
            self.assertion,
            Assertion::Element(
                _,
                _,
                Matcher::Count(_)
                    | Matcher::ContainsText(_)
                    | Matcher::Texts(_)
                    | Matcher::ContainsTexts(_)
            )
        )
    }

    /// `None` if nothing of it holds on other data.
    pub fn on_any_data(self) -> Option<Self> {
        match self.needs_same_data {
            true => Some(Self::new(self.looser?, self.proves)),
            false => Some(self),
        }
    }
}
