//! Reads a trace's streams.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::events::{
    ContextOptions, Event, FrameSnapshot, NetworkEvent, Phase, SnapshotEvent, entry_name,
};
use super::model::{Display, PageMessage, RawCall, Snapshot, Trace};
use super::snapshot::FrameHistory;
use super::sockets::Sockets;
use super::{hover_focus, probe};
use crate::dom::environment::DEFAULT_TEST_ID;
use crate::evidence::mask::Secrets;
use crate::evidence::request::HELD_BACK;
use crate::evidence::walk::Walk;
use crate::ingest::archive::Archive;
use crate::ingest::emulation::Emulation;
use crate::lang::tr;

pub const OLDEST_FORMAT: u32 = 6;
pub const NEWEST_FORMAT: u32 = 10;

impl Trace {
    pub fn read(
        archive: &mut Archive,
        emulation: Emulation,
        secrets: &mut Secrets,
    ) -> Result<Self> {
        let mut reader = Reader {
            trace: Self::default(),
            frames: FxHashMap::default(),
            display: display(&ContextOptions::default(), emulation, None),
            emulation,
            scheme_changes: FxHashMap::default(),
            page_displays: FxHashMap::default(),
            secrets,
        };
        let mut shifts = FxHashMap::default();
        let mut names = archive.names_ending(".trace");
        names.sort_by_key(|name| name != "test.trace");
        for name in names {
            let is_runner = name == "test.trace";
            let (mark, started_at) = (reader.trace.mark(), reader.trace.started_at);
            reader.trace.from_runner |= is_runner;
            let mut calls = Calls::default();
            archive.for_each_line(&name, |line| {
                let outcome = reader.take_line(line, &mut calls);
                // A newer format is read as far as possible.
                outcome.or_else(|error| {
                    if reader.trace.version > Some(NEWEST_FORMAT) {
                        Ok(())
                    } else {
                        Err(error)
                    }
                })
            })?;
            let all = if is_runner {
                &mut reader.trace.runner_steps
            } else {
                &mut reader.trace.calls
            };
            all.extend(calls.list);
            if reader.trace.from_runner && !is_runner {
                shifts.insert(
                    name.replace(".trace", ".network"),
                    reader.trace.align_since(mark),
                );
                reader.trace.started_at = started_at.or(reader.trace.started_at);
            }
        }
        let Reader {
            mut trace, secrets, ..
        } = reader;
        for name in archive.names_ending(".network") {
            let mut sockets = Sockets::default();
            archive.for_each_line(&name, |line| {
                match serde_json::from_str(line) {
                    Ok(NetworkEvent {
                        snapshot: Some(mut entry),
                    }) => {
                        entry.start = entry
                            .start
                            .map(|start| start + shifts.get(&name).unwrap_or(&0.0));
                        // Nothing but the trace says what the explorer has held back.
                        if trace.walk.is_some() && entry.is_aborted {
                            entry.response.status = HELD_BACK.into();
                        }
                        sockets.add(&entry);
                        trace.network.add(entry, secrets)
                    }
                    Err(error) if trace.version <= Some(NEWEST_FORMAT) => return Err(error.into()),
                    _ => {}
                }
                Ok(())
            })?;
            trace.network.exchanges.extend(sockets.sent_frames(archive));
        }
        ensure!(
            trace.version.is_some() || !trace.runner_steps.is_empty() || !trace.calls.is_empty(),
            tr!(
                "the trace holds no events",
                "トレースにイベントがありません"
            )
        );
        if let Some(version) = trace.version {
            ensure!(
                version >= OLDEST_FORMAT,
                tr!(
                    "its format, {version}, is too old; record it with Playwright 1.40 or later",
                    "形式（{version}）が古すぎます。Playwright 1.40 以降で記録してください"
                )
            );
        }
        trace.put_in_order();
        hover_focus::follow(&mut trace);
        Ok(trace)
    }

    /// The streams' numbers are not in order.
    fn put_in_order(&mut self) {
        self.calls.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.snapshots.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.messages.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.pages.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.network.put_in_order();
        let mut by_id: FxHashMap<_, _> = self
            .calls
            .iter_mut()
            .map(|call| (call.id.clone(), call))
            .collect();
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            if let Some(call) = by_id.get_mut(&snapshot.call_id) {
                call.snapshots.push(index);
                call.page_id.get_or_insert_with(|| snapshot.page_id.clone());
            }
        }
    }
}

#[derive(Default)]
struct Calls {
    list: Vec<RawCall>,
    by_id: FxHashMap<String, usize>,
}

#[derive(Default)]
struct Frame {
    history: FrameHistory,
    documents: u32,
    edited_sheets: Rc<FxHashMap<String, String>>,
}

struct Reader<'a> {
    trace: Trace,
    frames: FxHashMap<String, Frame>,
    display: Rc<Display>,
    emulation: Emulation,
    /// Whether each call of `emulateMedia` with a color scheme makes its page dark.
    scheme_changes: FxHashMap<String, bool>,
    /// The display of each page that such a call has changed.
    page_displays: FxHashMap<String, Rc<Display>>,
    secrets: &'a mut Secrets,
}

fn display(
    options: &ContextOptions,
    emulation: Emulation,
    test_id_attribute: Option<String>,
) -> Rc<Display> {
    let scheme = options.color_scheme.as_deref();
    Rc::new(Display {
        dark: scheme.map_or(emulation.dark, |scheme| scheme == "dark"),
        touch: options.has_touch.unwrap_or(emulation.touch) || options.is_mobile == Some(true),
        test_id_attribute: test_id_attribute.unwrap_or_else(|| DEFAULT_TEST_ID.into()),
    })
}

/// Parameters that nest too deep to parse are arguments of `evaluate`, which do not matter here.
fn parse(raw: Option<&RawValue>) -> Value {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default()
}

fn error_message(error: &Value) -> String {
    let places = [
        &error["message"],
        &error["error"]["message"],
        &error["value"]["s"],
    ];
    places
        .into_iter()
        .find_map(Value::as_str)
        .map_or_else(|| error.to_string(), str::to_owned)
}

impl Reader<'_> {
    fn take_line(&mut self, line: &str, calls: &mut Calls) -> Result<()> {
        // Snapshots are most of a trace. Knowing one by its start saves a pass over it.
        if line.starts_with(r#"{"type":"frame-snapshot","snapshot":{"#) {
            let SnapshotEvent { snapshot } = serde_json::from_str(line)?;
            return self.take_snapshot(snapshot);
        }
        self.take(serde_json::from_str(line)?, calls)
    }

    fn take(&mut self, event: Event, calls: &mut Calls) -> Result<()> {
        match &*event.kind {
            "context-options" => self.take_header(event),
            "frame-snapshot" => {
                let snapshot = event
                    .snapshot
                    .context(tr!("it has no snapshot", "スナップショットがありません"))?;
                self.take_snapshot(serde_json::from_str(snapshot.get())?)?;
            }
            "before" => {
                self.started_by(event.wall_time);
                calls
                    .by_id
                    .insert(event.call_id.to_string(), calls.list.len());
                let call = begin_call(event);
                if call.method == "emulateMedia"
                    && let Some(scheme) = call.text("colorScheme")
                {
                    self.scheme_changes
                        .insert(call.id.clone(), scheme == "dark");
                }
                calls.list.push(call);
            }
            "input" | "log" | "after" => {
                let pictures = event.attachments.iter().flatten();
                let picture = pictures
                    .filter(|file| file.name == "screenshot")
                    .find_map(|file| Some((file.entry()?, file.content_type.clone())));
                self.trace.screenshot = self.trace.screenshot.take().or(picture);
                let files = event.attachments.iter().flatten();
                let reports = files.filter(|file| file.name == probe::ATTACHMENT);
                let entries = reports.filter_map(|report| report.entry());
                self.trace.probe_reports.extend(entries);
                if let Some(&index) = calls.by_id.get(&*event.call_id) {
                    continue_call(&mut calls.list[index], &event);
                }
            }
            "screencast-frame" => {
                let frame = event
                    .timestamp
                    .zip(entry_name(event.file.as_deref(), event.sha1.as_deref()));
                if frame > self.trace.last_frame {
                    self.trace.last_frame = frame;
                }
            }
            "error" => self.trace.errors.extend(event.message.map(String::from)),
            "console" => self.trace.messages.push(PageMessage {
                time: event.time.unwrap_or_default(),
                page_id: event.page_id,
                level: event.message_type.unwrap_or_default(),
                text: event.text.unwrap_or_default(),
            }),
            "event" if matches!(&*event.method, "page" | "pageError" | "download" | "dialog") => {
                self.take_page_event(event)
            }
            _ => {}
        }
        Ok(())
    }

    fn started_by(&mut self, wall_time: Option<f64>) {
        self.trace.started_at = [self.trace.started_at, wall_time]
            .into_iter()
            .flatten()
            .reduce(f64::min);
    }

    fn take_header(&mut self, event: Event) {
        self.started_by(event.wall_time);
        let trace = &mut self.trace;
        let options = event.options.unwrap_or_default();
        trace.version = trace.version.max(event.version);
        let annotations = event.annotations.iter().flatten();
        trace
            .annotations
            .extend(annotations.filter_map(|note| note["type"].as_str().map(str::to_owned)));
        match event.title.as_deref().and_then(Walk::from_title) {
            Some(walk) => trace.walk = Some(walk),
            None => trace.title = trace.title.take().or(event.title),
        }
        let is_saved = |part| !options.storage_state[part][0].is_null();
        trace.has_a_saved_login |= is_saved("cookies") || is_saved("origins");
        trace.base_url = trace.base_url.take().or(options.base_url.clone());
        if trace.browser.is_empty() {
            trace.browser = event.browser_name.unwrap_or_default();
        }
        if let Some(password) = options
            .http_credentials
            .as_ref()
            .and_then(|login| login["password"].as_str())
        {
            self.secrets.add(password);
        }
        self.display = display(&options, self.emulation, event.test_id_attribute_name);
    }

    fn take_page_event(&mut self, event: Event) {
        let (params, time) = (parse(event.params), event.time.unwrap_or_default());
        let named = params["pageId"]
            .as_str()
            .or(params["page"]["guid"].as_str());
        let page_id = event.page_id.or(named.map(str::to_owned));
        if event.method == "page" {
            self.trace.pages.extend(page_id.map(|id| (time, id)));
        } else if event.method == "download" {
            let name = params["suggestedFilename"].as_str().unwrap_or_default();
            self.trace.downloads.push((time, name.to_owned()));
        } else if event.method == "dialog" {
            let text = |name: &str| params[name].as_str().unwrap_or_default().to_owned();
            self.trace
                .dialogs
                .push((time, text("type"), text("message")));
        } else {
            let text = error_message(&params["error"]);
            self.trace.messages.push(PageMessage {
                time,
                page_id,
                level: "exception".into(),
                text,
            });
        }
    }

    /// Only its snapshots tell which page a call of `emulateMedia` was for.
    fn display_of(&mut self, snapshot: &FrameSnapshot) -> Rc<Display> {
        if let Some(&dark) = self.scheme_changes.get(&snapshot.call_id)
            && snapshot.phase() != Phase::Before
        {
            let changed = Display {
                dark,
                touch: self.display.touch,
                test_id_attribute: self.display.test_id_attribute.clone(),
            };
            self.page_displays
                .insert(snapshot.page_id.clone(), Rc::new(changed));
        }
        let changed = self.page_displays.get(&snapshot.page_id);
        changed.unwrap_or(&self.display).clone()
    }

    fn take_snapshot(&mut self, snapshot: FrameSnapshot) -> Result<()> {
        let display = self.display_of(&snapshot);
        let frame = self.frames.entry(snapshot.frame_id.clone()).or_default();
        let decoded = frame.history.decode(snapshot.html.get(), self.secrets)?;
        self.trace.has_cut_snapshots |= decoded.is_cut;
        if decoded.is_new_document {
            frame.documents += 1;
            frame.edited_sheets = Rc::default();
        }
        for edited in &snapshot.resource_overrides {
            if let Some(entry) = edited.entry() {
                Rc::make_mut(&mut frame.edited_sheets).insert(edited.url.clone(), entry);
            }
        }
        if let Some(root) = decoded.root {
            self.trace.snapshots.push(Snapshot {
                phase: snapshot.phase(),
                call_id: snapshot.call_id,
                page_id: snapshot.page_id,
                frame_id: snapshot.frame_id,
                is_main: snapshot.is_main_frame,
                url: snapshot.frame_url,
                time: snapshot.timestamp,
                size: snapshot
                    .viewport
                    .map_or((1280, 720), |size| (size.width as u32, size.height as u32)),
                document: frame.documents,
                root,
                hover_focus: Default::default(),
                display,
                edited_sheets: frame.edited_sheets.clone(),
            });
        }
        Ok(())
    }
}

fn begin_call(event: Event) -> RawCall {
    #[derive(Deserialize)]
    struct StackFrame {
        #[serde(default)]
        file: String,
        line: u32,
        #[serde(default)]
        column: u32,
    }
    let stack: Option<Vec<StackFrame>> = event
        .stack
        .and_then(|raw| serde_json::from_str(raw.get()).ok());
    let mut frames = stack.into_iter().flatten();
    let (own, caller) = (
        frames.next(),
        frames.rfind(|frame| !frame.file.contains("node_modules")),
    );
    RawCall {
        id: event.call_id.into_owned(),
        class: event.class.into_owned(),
        method: event.method.into_owned(),
        title: event.title.or(event.api_name).unwrap_or_default(),
        subtitle: event.subtitle,
        params: parse(event.params),
        step_id: event.step_id,
        parent_id: event.parent_id,
        page_id: event.page_id,
        line: own.as_ref().map(|frame| frame.line),
        column: own.as_ref().map_or(0, |frame| frame.column),
        caller_column: caller.as_ref().map_or(0, |frame| frame.column),
        file: own.map(|frame| frame.file).unwrap_or_default(),
        caller: caller.map(|frame| (frame.file, frame.line)),
        start: event.start_time.unwrap_or_default(),
        wall_time: event.wall_time,
        ..RawCall::default()
    }
}

fn continue_call(call: &mut RawCall, event: &Event) {
    match &*event.kind {
        "input" => call.had_input = true,
        "log" => {
            let message = event.message.as_deref().unwrap_or_default().trim_start();
            if let Some(preview) = message.strip_prefix("locator resolved to ") {
                call.resolved_to = Some(preview.to_owned());
            } else if let Some(url) = message.strip_prefix("navigated to \"") {
                call.navigations.push((
                    event.time.unwrap_or(call.start),
                    url.trim_end_matches('"').to_owned(),
                ));
            }
        }
        _ => {
            call.end = event.end_time.or(Some(call.start));
            call.error = event.error.as_ref().map(error_message);
            if call.method.starts_with("expect") {
                call.matches = parse(event.result)["matches"].as_bool();
            }
        }
    }
}
