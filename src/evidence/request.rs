//! A request that a step caused.

use serde::{Deserialize, Serialize};

use crate::text::is_default;

/// What is kept of a request and its reply.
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
    /// Its JSON reply names an error, whatever its status.
    #[serde(skip_serializing_if = "is_default")]
    pub says_error: bool,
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

impl Request {
    /// Whether it hands something in, as a write or a sign-in does, so that its status is the server's answer to that.
    pub fn submits(&self) -> bool {
        self.writes
    }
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
