//! The `hazards` section: what the app's own wording does not give away as dangerous.

use serde::{Deserialize, Serialize};

use super::coverage::{Matcher, Wildcard};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Hazard {
    Delete,
    Pay,
    /// A message, an invitation or a webhook, which reaches someone outside the app.
    Send,
    SignOut,
    /// A form with a password field, which could lock the suite out.
    Credentials,
    /// Any change to the app's data. A write of another kind needs this one too.
    Write,
}

impl Hazard {
    /// Whoever allows deleting can throw the data away, so `delete` includes `write`.
    pub fn is_among(self, allowed: &[Self]) -> bool {
        allowed.contains(&self) || self == Self::Write && allowed.contains(&Self::Delete)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HazardRule {
    pub url: Option<Wildcard>,
    pub name: Option<Wildcard>,
    pub selector: Option<String>,
    pub kind: Hazard,
}

impl HazardRule {
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.url, &self.name, &self.selector)
    }
}
