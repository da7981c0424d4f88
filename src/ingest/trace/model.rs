//! A trace in memory, in a form that no longer differs by format.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::events::Phase;
use super::network::Network;
use super::snapshot::Node;
use crate::evidence::walk::Walk;

/// A call to the browser, or a step of the runner.
#[derive(Default)]
pub struct RawCall {
    /// The caller's time of day, which only the oldest format has.
    pub wall_time: Option<f64>,
    pub id: String,
    pub class: String,
    pub method: String,
    pub title: String,
    pub subtitle: Option<String>,
    pub params: Value,
    pub step_id: Option<String>,
    pub parent_id: Option<String>,
    pub page_id: Option<String>,
    pub line: Option<u32>,
    pub column: u32,
    /// The file of that line.
    pub file: String,
    /// The outermost file and line of its stack, if a helper made it.
    pub caller: Option<(String, u32)>,
    pub caller_column: u32,
    pub start: f64,
    pub end: Option<f64>,
    pub had_input: bool,
    pub error: Option<String>,
    /// An expect's `matches`, in the formats that report failure that way.
    pub matches: Option<bool>,
    /// The latest `locator resolved to <...>` of its log.
    pub resolved_to: Option<String>,
    /// Each `navigated to` of its log, with the time.
    pub navigations: Vec<(f64, String)>,
    /// Indexes into the trace's snapshots.
    pub snapshots: Vec<usize>,
}

/// The browser context's settings that a page's look depends on.
#[derive(Hash)]
pub struct Display {
    pub dark: bool,
    pub touch: bool,
    pub test_id_attribute: String,
}

pub struct Snapshot {
    pub call_id: String,
    pub phase: Phase,
    pub page_id: String,
    pub frame_id: String,
    pub is_main: bool,
    pub url: String,
    pub time: f64,
    pub size: (u32, u32),
    /// Counts the documents that its frame has loaded.
    pub document: u32,
    pub root: Rc<Node>,
    pub hover_focus: crate::dom::HoverFocus,
    pub display: Rc<Display>,
    /// The entries that hold the sheets which a script has edited, by URL.
    pub edited_sheets: Rc<FxHashMap<String, String>>,
}

pub struct PageMessage {
    pub time: f64,
    pub page_id: Option<String>,
    /// The console's level, or `exception`.
    pub level: String,
    pub text: String,
}

#[derive(Default)]
pub struct Trace {
    pub version: Option<u32>,
    pub title: Option<String>,
    pub browser: String,
    pub base_url: Option<String>,
    pub has_a_saved_login: bool,
    /// Milliseconds since 1970.
    pub started_at: Option<f64>,
    pub from_runner: bool,
    pub errors: Vec<String>,
    /// The types of the test's annotations, such as `skip`. Older formats have none.
    pub annotations: Vec<String>,
    /// The entry and the content type of the screenshot taken on failure.
    pub screenshot: Option<(String, String)>,
    /// The entry in which a probe says what it saw.
    pub probe_reports: Vec<String>,
    /// Present if the explorer recorded it.
    pub walk: Option<Walk>,
    pub runner_steps: Vec<RawCall>,
    pub calls: Vec<RawCall>,
    /// In time order.
    pub snapshots: Vec<Snapshot>,
    pub has_cut_snapshots: bool,
    pub messages: Vec<PageMessage>,
    /// When each page opened, and its id.
    pub pages: Vec<(f64, String)>,
    /// When each download began, and its file's name.
    pub downloads: Vec<(f64, String)>,
    /// When each alert or question came up, its type and its message.
    pub dialogs: Vec<(f64, String, String)>,
    /// The time and the entry of the screencast's last frame.
    pub last_frame: Option<(f64, String)>,
    pub network: Network,
}

impl Trace {
    pub fn snapshots_of(&self, call: &RawCall) -> impl DoubleEndedIterator<Item = &Snapshot> {
        call.snapshots.iter().map(|&index| &self.snapshots[index])
    }
}
