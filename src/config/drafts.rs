//! The `drafts` section: how far `plan --drafts` may go.

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct DraftsConfig {
    /// Kinds of control that probes may operate although they are left alone by default.
    pub allow: Vec<Hazard>,
    /// Where the specs import `test` and `expect` from: a package, or a path from the drafts folder.
    #[default("@playwright/test")]
    pub test_module: String,
    /// How long a probe lets the page settle after its action.
    #[default(400)]
    pub settle_ms: u32,
    /// How many scenarios one iteration probes.
    #[default(300)]
    pub max_probes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Hazard {
    Delete,
    Pay,
    SignOut,
    /// A form with a password field, which could lock the suite out.
    Credentials,
}
