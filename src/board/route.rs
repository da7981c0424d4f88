//! The steps that lead to a gap.

use serde::{Deserialize, Serialize};

use crate::dom::locator::parts::{Locator, Part};
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Recording};
pub use crate::judge::volatile::UNIQUE;
use crate::text::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteStep {
    pub action: Call,
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// Absent for a key sent to whatever has the focus, and for a step that cannot be replayed.
    #[serde(skip_serializing_if = "is_default")]
    pub locator: Option<Locator>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub css: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The environment variable that holds the value or the whole URL, if that is a secret.
    #[serde(skip_serializing_if = "is_default")]
    pub value_env: Option<String>,
    /// The environment variables that hold parts of it. Its URL and its value have `${NAME}` in their places.
    #[serde(skip_serializing_if = "is_default")]
    pub variables: Vec<String>,
    /// The locator of where a drag ends.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Locator>,
    /// The tab that it acts in. The route begins in tab 0.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub opens_tab: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub accepts_dialog: bool,
    /// The project's `testIdAttribute`, if the locator needs it and it is not the default.
    #[serde(skip_serializing_if = "is_default")]
    pub test_id_attribute: Option<String>,
    /// What the test waited for before it, since the step before had sent data.
    #[serde(skip_serializing_if = "is_default")]
    pub wait_for: Option<Wait>,
    /// It has [`UNIQUE`] where the test had a random word or a timestamp.
    #[serde(skip_serializing_if = "is_default")]
    pub unique: bool,
    /// It makes the browser load another document.
    #[serde(skip_serializing_if = "is_default")]
    pub loads: bool,
    /// Its value is sent to sign in.
    #[serde(skip_serializing_if = "is_default")]
    pub signs_in: bool,
    /// The method and the path of each request by which it changed the app's data. A sign-in has none.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<String>,
    /// The fixture that takes it. A test that uses the fixture leaves the step out.
    #[serde(skip_serializing_if = "is_default")]
    pub fixture: Option<String>,
    /// The `opening` of its route takes it. A test that begins with those statements leaves the step out.
    #[serde(skip_serializing_if = "is_default")]
    pub in_opening: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    pub locator: Locator,
    /// The field must hold something, and not only be visible.
    #[serde(skip_serializing_if = "is_default")]
    pub has_value: bool,
    /// It must go away, as the password's field does once a sign-in has gone through.
    #[serde(skip_serializing_if = "is_default")]
    pub is_hidden: bool,
}

impl Wait {
    pub fn until_hidden(locator: Locator) -> Self {
        Self {
            locator,
            has_value: false,
            is_hidden: true,
        }
    }
}

impl RouteStep {
    /// Every text of it that may quote the app's data.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let locators = self
            .locator
            .iter_mut()
            .chain(&mut self.to)
            .chain(self.wait_for.as_mut().map(|wait| &mut wait.locator))
            .flat_map(Locator::texts_mut);
        [
            &mut self.url,
            &mut self.name,
            &mut self.css,
            &mut self.value,
        ]
        .into_iter()
        .flatten()
        .chain(locators)
    }

    pub fn note_test_id(&mut self, recording: &Recording) {
        let mut parts = self
            .locator
            .iter()
            .chain(&self.to)
            .flat_map(|locator| &locator.0);
        let is_needed = parts.any(|part| matches!(part, Part::TestId(_)));
        self.test_id_attribute = recording.test_id_attribute.clone().filter(|_| is_needed);
    }

    pub fn goto(address: &str) -> Self {
        Self {
            action: Call::Goto,
            url: Some(address.to_owned()),
            ..Self::default()
        }
    }

    pub fn on(control: &Control, action: Call, tab: u32) -> Self {
        Self {
            action,
            locator: Some(control.locator.clone()),
            role: Some(control.role.clone()),
            name: Some(control.name.clone()),
            tab,
            ..Self::default()
        }
    }
}
