//! What came of one action of a test, and what a later step relied on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub status: u16,
    /// The name of its GraphQL operation.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: String,
    /// Its method, or its GraphQL mutation, says that it may change data.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: bool,
    /// The reply was a page, or a part of one.
    #[serde(skip_serializing_if = "is_default")]
    pub is_html: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_page: bool,
    /// The words of entered texts that its body holds, one for each text.
    #[serde(skip_serializing_if = "is_default")]
    pub carries: Vec<String>,
    /// Present for a write whose reply the fault runner can record and give again.
    #[serde(skip_serializing_if = "is_default")]
    pub reply: Option<Replayable>,
    #[serde(skip_serializing_if = "is_default")]
    pub shown: Option<Shown>,
}

/// A reply of which nothing is stored, since it may hold any of the app's data.
/// Earlier releases stored its `body` and its `location` here, and those are not read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayable {}

/// The part of a JSON reply that the page then showed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    /// The JSON pointer of the list that holds the texts, or else of each text.
    pub pointers: Vec<String>,
    pub texts: Vec<String>,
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
