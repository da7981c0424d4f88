//! A request or a socket's frame that a step caused. `judge::request` says what it is for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::text::is_default;

/// Stands for the method of a frame that a page sent to a socket.
pub const FRAME: &str = "SOCKET";
/// Stands for the status of a request that the explorer kept from being sent.
pub const HELD_BACK: u16 = 0;

/// What is kept of a request and its reply. Neither body is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// As it was sent, or [`FRAME`].
    pub method: String,
    pub url: String,
    /// For a frame it is that of the connection, and says nothing of how the frame was answered.
    pub status: u16,
    /// The method that the server acts on, if a header or a field such as `_method` names another.
    #[serde(skip_serializing_if = "is_default")]
    pub overriding_method: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub declares: Option<Declaration>,
    /// What tells it from other requests to the same URL, as names with commas between them.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: String,
    /// The end of the id under which the server keeps its GraphQL document.
    #[serde(skip_serializing_if = "is_default")]
    pub document: String,
    /// The reply was a page, or a part of one.
    #[serde(skip_serializing_if = "is_default")]
    pub is_html: bool,
    /// A frame of the browser navigated to it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_page: bool,
    /// It was sent in a way that gives the page no reply: by `sendBeacon`, by a link's `ping`, or as the browser's own report.
    #[serde(skip_serializing_if = "is_default")]
    pub is_beacon: bool,
    /// The words of entered texts that its body holds, one for each text.
    #[serde(skip_serializing_if = "is_default")]
    pub carries: Vec<String>,
    /// How its body writes those words.
    #[serde(skip_serializing_if = "is_default")]
    pub spelling: Spelling,
    /// It sends a password that the test had typed.
    #[serde(skip_serializing_if = "is_default")]
    pub carries_password: bool,
    /// Its JSON reply names an error, whatever its status. Only what was handed in is searched for that.
    #[serde(skip_serializing_if = "is_default")]
    pub says_error: bool,
    /// Present for a write whose reply the fault runner can record and give again.
    #[serde(skip_serializing_if = "is_default")]
    pub reply: Option<Replayable>,
    #[serde(skip_serializing_if = "is_default")]
    pub shown: Option<Shown>,
    /// The judge's answer. It rests on all tests, so it is worked out whenever recordings are loaded.
    #[serde(skip)]
    pub intent: Intent,
    /// The name of the rule that gave that answer. It is empty if none did.
    #[serde(skip)]
    pub rule: &'static str,
}

impl Request {
    pub fn method_acted_on(&self) -> &str {
        self.overriding_method.as_deref().unwrap_or(&self.method)
    }

    pub fn is_frame(&self) -> bool {
        self.method == FRAME
    }

    /// Whether it changes the app's data, or tries to.
    pub fn writes(&self) -> bool {
        self.intent == Intent::Writes
    }

    /// Whether it writes, or is not known to do anything else.
    pub fn may_write(&self) -> bool {
        matches!(self.intent, Intent::Writes | Intent::Unknown)
    }

    /// Whether it hands something in, as a write or a sign-in does, so that its status is the server's answer to that.
    pub fn submits(&self) -> bool {
        matches!(self.intent, Intent::Writes | Intent::SignsIn) && !self.is_frame()
    }
}

/// What a request is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    Reads,
    Writes,
    /// It signs in, or keeps a login going.
    SignsIn,
    /// It is none of the user's work, as statistics are not.
    Reports,
    /// It may write. It is neither counted as a write nor let through as a read.
    #[default]
    Unknown,
}

/// What a request says of itself, in the terms of a standard.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Declaration {
    /// It has GraphQL queries, and nothing else.
    GraphqlQuery,
    GraphqlMutation,
    /// It names a GraphQL document that the server keeps, which may be a query or a mutation.
    PersistedOperation,
    /// It is OAuth's request for the token of a login that exists.
    TokenRequest,
}

/// The ways in which a body writes letters beyond ASCII.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    #[default]
    Plain,
    Percent,
    PercentShiftJis,
    PercentEucJp,
    JsonEscapes,
    UpperCaseJsonEscapes,
}

impl Spelling {
    /// A word of letters, as such a body has it.
    pub fn spell(self, word: &str) -> String {
        let in_a_form = |encoding: &'static encoding_rs::Encoding| {
            url::form_urlencoded::byte_serialize(&encoding.encode(word).0).collect()
        };
        let units = word.encode_utf16();
        match self {
            _ if word.is_ascii() => word.to_owned(),
            Self::Plain => word.to_owned(),
            Self::Percent => in_a_form(encoding_rs::UTF_8),
            Self::PercentShiftJis => in_a_form(encoding_rs::SHIFT_JIS),
            Self::PercentEucJp => in_a_form(encoding_rs::EUC_JP),
            Self::JsonEscapes => units.map(|unit| format!("\\u{unit:04x}")).collect(),
            Self::UpperCaseJsonEscapes => units.map(|unit| format!("\\u{unit:04X}")).collect(),
        }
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

/// One sign-in of a test, by the indexes of its steps.
#[derive(Clone, Debug)]
pub struct SignIn {
    /// From the account's name to the last step that sends something.
    pub steps: RangeInclusive<usize>,
    /// The step that typed the account's name.
    pub account: Option<usize>,
    /// The steps whose values are each sent by a request of their own.
    pub sent_values: Vec<usize>,
    /// It asks for nothing but a lasting account and its secrets, so a draft can do the same.
    pub is_repeatable: bool,
}
