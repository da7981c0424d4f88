//! What came of one action of a test, and what a later step relied on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::request::Request;
use crate::dom::changes::Change;
use crate::text::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consequence {
    /// The pages that it loaded, and the requests that scripts sent before the next action.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<Request>,
    /// The tab's URL afterwards, if that changed.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// The most telling changes on the page. `None` if they were not looked for.
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Option<Vec<Arc<Change>>>,
}

/// What a check or an action looked at, held against the page as it was before each earlier action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reliance {
    /// The last action before which it would have failed.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<u32>,
    /// Other actions that changed the number that it checks, or which record it picks.
    #[serde(skip_serializing_if = "is_default")]
    pub shaped_by: Vec<u32>,
    /// The snapshots cannot tell, so it may rely on any earlier action.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unknown: bool,
}
