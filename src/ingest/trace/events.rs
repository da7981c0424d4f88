//! The lines of a trace's streams, in every format from 6 on.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Any line of a `.trace` stream. Which fields it has depends on its type.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Event<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub version: Option<u32>,
    pub browser_name: Option<String>,
    pub options: Option<ContextOptions>,
    pub test_id_attribute_name: Option<String>,
    pub wall_time: Option<f64>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub api_name: Option<String>,
    #[serde(borrow)]
    pub call_id: Cow<'a, str>,
    pub step_id: Option<String>,
    pub parent_id: Option<String>,
    pub page_id: Option<String>,
    #[serde(borrow)]
    pub class: Cow<'a, str>,
    #[serde(borrow)]
    pub method: Cow<'a, str>,
    pub start_time: Option<f64>,
    pub end_time: Option<f64>,
    pub time: Option<f64>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<Value>,
    #[serde(borrow)]
    pub message: Option<Cow<'a, str>>,
    pub message_type: Option<String>,
    pub text: Option<String>,
    #[serde(borrow)]
    pub stack: Option<&'a RawValue>,
    pub attachments: Option<Vec<Attachment>>,
    pub annotations: Option<Vec<Value>>,
    #[serde(borrow)]
    pub snapshot: Option<&'a RawValue>,
    pub timestamp: Option<f64>,
    pub sha1: Option<String>,
    pub file: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContextOptions {
    #[serde(rename = "baseURL")]
    pub base_url: Option<String>,
    pub color_scheme: Option<String>,
    pub has_touch: Option<bool>,
    pub storage_state: Value,
    pub is_mobile: Option<bool>,
    pub http_credentials: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment {
    pub name: String,
    pub content_type: String,
    sha1: Option<String>,
    file: Option<String>,
}

impl Attachment {
    pub fn entry(&self) -> Option<String> {
        entry_name(self.file.as_deref(), self.sha1.as_deref())
    }
}

/// Formats up to 8 name a body by its hash, and later ones by its whole entry name.
pub fn entry_name(file: Option<&str>, sha1: Option<&str>) -> Option<String> {
    file.map(str::to_owned)
        .or_else(|| Some(format!("resources/{}", sha1?)))
}

#[derive(Deserialize)]
pub struct SnapshotEvent<'a> {
    #[serde(borrow)]
    pub snapshot: FrameSnapshot<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameSnapshot<'a> {
    #[serde(default)]
    pub call_id: String,
    phase: Option<String>,
    snapshot_name: Option<String>,
    #[serde(default)]
    pub page_id: String,
    pub frame_id: String,
    pub frame_url: String,
    #[serde(borrow)]
    pub html: &'a RawValue,
    pub viewport: Option<Viewport>,
    #[serde(default)]
    pub timestamp: f64,
    #[serde(default)]
    pub resource_overrides: Vec<ResourceOverride>,
    #[serde(default)]
    pub is_main_frame: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Before,
    Action,
    After,
}

impl FrameSnapshot<'_> {
    pub fn phase(&self) -> Phase {
        let name = self
            .phase
            .as_deref()
            .or(self.snapshot_name.as_deref())
            .unwrap_or_default();
        match name.split('@').next() {
            Some("before") => Phase::Before,
            Some("action" | "input") => Phase::Action,
            _ => Phase::After,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Viewport {
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize)]
pub struct ResourceOverride {
    pub url: String,
    sha1: Option<String>,
    file: Option<String>,
}

impl ResourceOverride {
    pub fn entry(&self) -> Option<String> {
        entry_name(self.file.as_deref(), self.sha1.as_deref())
    }
}

/// A line of a `.network` stream.
#[derive(Deserialize)]
pub struct NetworkEvent<'a> {
    #[serde(borrow)]
    pub snapshot: Option<HarEntry<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HarEntry<'a> {
    pub pageref: String,
    #[serde(rename = "_frameref")]
    pub frame: String,
    #[serde(rename = "_monotonicTime")]
    pub start: Option<f64>,
    /// The time of day at which it began.
    #[serde(rename = "startedDateTime", borrow)]
    pub started_at: Cow<'a, str>,
    #[serde(rename = "time")]
    pub duration: Option<f64>,
    #[serde(rename = "_resourceType")]
    pub resource_type: Option<String>,
    /// The test answered it with `page.route`.
    #[serde(rename = "_wasFulfilled")]
    pub is_mocked: bool,
    /// A route aborted it.
    #[serde(rename = "_wasAborted")]
    pub is_aborted: bool,
    #[serde(borrow)]
    pub request: HarMessage<'a>,
    #[serde(borrow)]
    pub response: HarMessage<'a>,
}

/// A request or a response.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HarMessage<'a> {
    pub method: String,
    pub url: String,
    pub status: i32,
    #[serde(rename = "redirectURL")]
    pub redirect_url: String,
    #[serde(borrow)]
    pub headers: Vec<HarPair<'a>>,
    #[serde(borrow)]
    pub cookies: Vec<HarPair<'a>>,
    pub content: HarContent,
    #[serde(rename = "postData")]
    pub post_data: Option<HarContent>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HarPair<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub value: Cow<'a, str>,
    pub http_only: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HarContent {
    #[serde(rename = "mimeType")]
    pub mime_type: String,
    pub size: f64,
    #[serde(rename = "_sha1")]
    sha1: Option<String>,
    #[serde(rename = "_file")]
    file: Option<String>,
}

impl HarContent {
    pub fn entry(&self) -> Option<String> {
        entry_name(self.file.as_deref(), self.sha1.as_deref())
    }
}
