//! The `drafts` section: how far `plan --drafts` may go, and what it enters.

use serde::Deserialize;
use smart_default::SmartDefault;

use super::coverage::{Wildcard, describe_conditions};
use super::hazards::Hazard;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct DraftsConfig {
    /// What probes and drafts may do besides reading and signing in.
    pub allow: Vec<Hazard>,
    pub values: Vec<ValueRule>,
    /// Where the specs import `test` and `expect` from: a package, or a path from the drafts folder.
    pub test_module: Option<String>,
    /// How long a page must be quiet before a probe looks at it.
    #[default(400)]
    pub settle_ms: u32,
    /// How many scenarios one iteration probes.
    #[default(300)]
    pub max_probes: usize,
    /// How many probes one loop gives to the gaps that only probes and drafts have revealed.
    #[default(300)]
    pub max_revealed: usize,
}

impl DraftsConfig {
    pub fn may_write(&self) -> bool {
        Hazard::Write.is_among(&self.allow)
    }
}

/// What to enter into the fields that meet all of its conditions.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueRule {
    pub label: Option<Wildcard>,
    /// The field's `name` attribute.
    pub name: Option<Wildcard>,
    pub selector: Option<String>,
    pub page: Option<Wildcard>,
    pub value: Option<String>,
    /// The environment variable that holds the value, if that is a secret.
    pub env: Option<String>,
}

impl ValueRule {
    pub fn conditions(&self) -> String {
        let source =
            |wildcard: &'_ Option<Wildcard>| wildcard.as_ref().map(|own| own.source.clone());
        describe_conditions(&[
            ("page", source(&self.page).as_deref()),
            ("label", source(&self.label).as_deref()),
            ("name", source(&self.name).as_deref()),
            ("selector", self.selector.as_deref()),
        ])
    }
}
