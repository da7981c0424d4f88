//! Turns snapshots into views, and tells a page that a test opened from one that flashed by.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assertions::Timed;
use super::cache::Outline;
use super::model::{Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use crate::dom::Part;
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, View};
use crate::evidence::sight::SeenReadout;
use crate::text::{fingerprint, hash};
use crate::urls::document_and_route;

/// A moment at which a tab is known to have been at a URL.
struct UrlVisit<'t> {
    time: f64,
    tab: u32,
    url: &'t str,
    has_snapshot: bool,
    flashed: bool,
}

/// Where each tab was, and when.
pub struct Tabs<'t> {
    ids: Vec<&'t str>,
    urls: Vec<UrlVisit<'t>>,
}

impl<'t> Tabs<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        let mut tabs = Self {
            ids: Vec::new(),
            urls: Vec::new(),
        };
        let opened = trace.pages.iter().map(|(time, id)| (*time, id));
        let mut appearances: Vec<_> = opened
            .chain(
                trace
                    .snapshots
                    .iter()
                    .map(|snapshot| (snapshot.time, &snapshot.page_id)),
            )
            .collect();
        appearances.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, id) in appearances {
            if tabs.number(id).is_none() {
                tabs.ids.push(id);
            }
        }
        for snapshot in trace.snapshots.iter().filter(|snapshot| snapshot.is_main) {
            tabs.note(snapshot.time, &snapshot.page_id, &snapshot.url, true);
        }
        tabs.add_logged_navigations(trace);
        tabs.add_last_loads(trace);
        tabs.urls.sort_by(|a, b| a.time.total_cmp(&b.time));
        tabs
    }

    pub fn number(&self, page_id: &str) -> Option<u32> {
        self.ids
            .iter()
            .position(|id| *id == page_id)
            .map(|at| at as u32)
    }

    fn note(&mut self, time: f64, page_id: &str, url: &'t str, has_snapshot: bool) {
        if let Some(tab) = self.number(page_id) {
            self.urls.push(UrlVisit {
                time,
                tab,
                url,
                has_snapshot,
                flashed: false,
            });
        }
    }

    /// The destination of a `waitForURL` may appear nowhere but in its log.
    fn add_logged_navigations(&mut self, trace: &'t Trace) {
        for call in &trace.calls {
            for (time, url) in &call.navigations {
                let (earlier, later) = trace.snapshots.split_at(
                    trace
                        .snapshots
                        .partition_point(|snapshot| snapshot.time < *time),
                );
                let shown = later.iter().take(64).find(|snapshot| snapshot.url == *url);
                let page_id = call
                    .page_id
                    .as_ref()
                    .or(shown.or(earlier.last()).map(|snapshot| &snapshot.page_id));
                if let Some(page_id) =
                    page_id.filter(|_| shown.is_none_or(|snapshot| snapshot.is_main))
                {
                    self.note(*time, page_id, url, false);
                }
            }
        }
    }

    /// A page that loaded after its tab's last snapshot, such as a popup that was only awaited.
    fn add_last_loads(&mut self, trace: &'t Trace) {
        for page_id in self.ids.clone() {
            let last = trace
                .snapshots
                .iter()
                .rfind(|snapshot| snapshot.is_main && snapshot.page_id == page_id);
            let mut loads = trace
                .network
                .exchanges
                .iter()
                .filter(|load| load.is_page && load.page_id == page_id)
                .peekable();
            let Some(main_frame) = last
                .map(|snapshot| &snapshot.frame_id)
                .or(loads.peek().map(|load| &load.frame_id))
            else {
                continue;
            };
            for load in loads
                .filter(|load| load.frame_id == *main_frame && load.is_html && load.status == 200)
            {
                if last.is_none_or(|snapshot| snapshot.time < load.start) {
                    self.note(load.end, page_id, &load.url, false);
                }
            }
        }
    }

    /// The tab that the test last looked at.
    pub fn active_at(&self, time: f64) -> u32 {
        self.until(time)
            .iter()
            .rfind(|visited| visited.has_snapshot)
            .map_or(0, |visited| visited.tab)
    }

    fn until(&self, time: f64) -> &[UrlVisit<'t>] {
        &self.urls[..self.urls.partition_point(|visited| visited.time <= time)]
    }

    fn visit_at(&self, tab: u32, time: f64) -> Option<&UrlVisit<'t>> {
        self.until(time).iter().rfind(|visited| visited.tab == tab)
    }

    pub fn url_at(&self, tab: u32, time: f64) -> Option<&'t str> {
        self.visit_at(tab, time).map(|visited| visited.url)
    }

    /// A visit flashed by if the tab moved on before the test acted or checked anything there.
    pub fn mark_flashes(&mut self, steps: &[Timed]) {
        let holds = |timed: &&Timed| {
            let is_about_this_page = timed.call.is_some_and(|call| !call.snapshots.is_empty())
                || timed.step.matcher.as_deref() == Some("waitForURL");
            (timed.step.call.is_action() && timed.step.call != Call::Request)
                || (timed.step.call == Call::Assertion && is_about_this_page)
        };
        for tab in 0..self.ids.len() as u32 {
            let times: Vec<f64> = steps
                .iter()
                .filter(|timed| timed.step.tab == tab)
                .filter(holds)
                .map(|timed| timed.time)
                .collect();
            let mut own: Vec<_> = self
                .urls
                .iter_mut()
                .filter(|visited| visited.tab == tab)
                .collect();
            let mut visits = own
                .chunk_by_mut(|a, b| document_and_route(a.url) == document_and_route(b.url))
                .peekable();
            while let (Some(visit), Some(next)) = (visits.next(), visits.peek()) {
                let first_step = times.get(times.partition_point(|&time| time < visit[0].time));
                let flashed = first_step.is_none_or(|&time| time >= next[0].time);
                visit
                    .iter_mut()
                    .for_each(|visited| visited.flashed = flashed);
            }
        }
    }
}

/// Builds a recording's controls and views.
#[derive(Default)]
pub struct Views {
    pub controls: Vec<Arc<Control>>,
    pub views: Vec<View>,
    pub readouts: Vec<SeenReadout>,
    /// The address and the key of each of those.
    met: FxHashSet<u64>,
    pub missing_sheets: BTreeSet<String>,
    /// The view that each snapshot became, unless its frame was hidden.
    pub of_snapshot: Vec<Option<u32>>,
    numbers: FxHashMap<Arc<Control>, u32>,
    /// For each iframe: its parent frame, and the way into it from there if it is visible.
    frames: FxHashMap<String, (String, Option<Part>)>,
    latest: FxHashMap<String, (Arc<Outline>, u32)>,
    documents: FxHashMap<String, u32>,
}

impl Views {
    pub fn build(trace: &Trace, reader: &SnapshotReader, tabs: &Tabs, steps: &[Timed]) -> Self {
        let mut views = Self {
            of_snapshot: vec![None; trace.snapshots.len()],
            ..Self::default()
        };
        let after = |time: f64| steps.partition_point(|timed| timed.time <= time) as u32;
        let mut unseen = tabs
            .urls
            .iter()
            .filter(|visited| !visited.has_snapshot)
            .peekable();
        let mut add_unseen = |views: &mut Self, before: f64| {
            while let Some(visited) = unseen.next_if(|visited| visited.time < before) {
                views.views.push(View {
                    url: visited.url.to_owned(),
                    tab: visited.tab,
                    after: after(visited.time),
                    flashed: visited.flashed,
                    error_page: trace.network.is_error_page(visited.url, visited.time),
                    ..View::default()
                });
            }
        };
        let numbered: Vec<_> = trace.snapshots.iter().enumerate().collect();
        for round in
            numbered.chunk_by(|(_, a), (_, b)| a.call_id == b.call_id && a.phase == b.phase)
        {
            add_unseen(&mut views, round[0].1.time);
            // Whether an iframe is visible is known only once its parent has been looked at.
            let (main, inner): (Vec<_>, Vec<_>) =
                round.iter().partition(|(_, snapshot)| snapshot.is_main);
            for &(index, snapshot) in main.into_iter().chain(inner) {
                let tab = tabs.number(&snapshot.page_id).unwrap_or_default();
                let host = tabs
                    .visit_at(tab, round[round.len() - 1].1.time)
                    .filter(|_| !snapshot.is_main);
                let view = View {
                    url: snapshot.url.clone(),
                    host_url: host.map(|host| host.url.to_owned()),
                    tab,
                    after: after(snapshot.time),
                    flashed: host
                        .or(tabs.visit_at(tab, snapshot.time))
                        .is_some_and(|visited| visited.flashed),
                    error_page: trace.network.is_error_page(&snapshot.url, snapshot.time),
                    ..View::default()
                };
                views.of_snapshot[index] = views.add(snapshot, view, reader);
            }
        }
        add_unseen(&mut views, f64::INFINITY);
        views
    }

    fn add(&mut self, snapshot: &Snapshot, mut view: View, reader: &SnapshotReader) -> Option<u32> {
        let is_target = || !snapshot.root.targets_of(&snapshot.call_id).is_empty();
        let is_visible = snapshot.is_main
            || (self.way_into(&snapshot.frame_id).is_some()
                && snapshot.size.0.min(snapshot.size.1) > 1);
        if !is_visible && !is_target() {
            return None;
        }
        let outline = reader.outline(snapshot);
        let last_document = self
            .documents
            .insert(snapshot.frame_id.clone(), snapshot.document);
        view.same_document = last_document == Some(snapshot.document);
        view.heading.clone_from(&outline.heading);
        let latest = self.latest.get(&snapshot.frame_id).cloned();
        let is_same_place = |at: u32| {
            let old = &self.views[at as usize];
            (&old.url, &old.host_url, old.flashed, old.error_page)
                == (&view.url, &view.host_url, view.flashed, view.error_page)
        };
        let latest = latest.filter(|(_, at)| is_same_place(*at));
        if let Some((_, at)) = latest
            .as_ref()
            .filter(|(old, _)| Arc::ptr_eq(old, &outline))
        {
            return Some(*at);
        }
        for (frame_id, way_in) in &outline.frames {
            self.frames.insert(
                frame_id.clone(),
                (snapshot.frame_id.clone(), way_in.clone()),
            );
        }
        self.missing_sheets
            .extend(outline.missing_sheets.iter().cloned());
        view.controls = outline
            .controls
            .iter()
            .map(|control| self.number(control, snapshot))
            .collect();
        let after = view.after;
        let at = latest
            .map(|(_, at)| at)
            .filter(|&at| {
                let old = &self.views[at as usize];
                old.controls == view.controls && old.heading == view.heading
            })
            .unwrap_or_else(|| {
                self.views.push(view);
                self.views.len() as u32 - 1
            });
        self.add_readouts(&outline, snapshot, at, after);
        self.latest.insert(snapshot.frame_id.clone(), (outline, at));
        Some(at)
    }

    fn add_readouts(&mut self, outline: &Outline, snapshot: &Snapshot, view: u32, after: u32) {
        let has_flashed = self.views[view as usize].flashed;
        for shown in &outline.readouts {
            let identity = fingerprint((&snapshot.url, has_flashed, &shown.readout.key));
            if self.met.insert(identity) {
                let mut readout = shown.readout.clone();
                let way_in = self.way_into(&snapshot.frame_id).unwrap_or_default();
                readout.locator.0.splice(..0, way_in);
                self.readouts.push(SeenReadout {
                    readout,
                    view,
                    after,
                });
            }
        }
    }

    /// The start of a locator from the tab into a frame, if the frame and all around it are visible.
    fn way_into(&self, frame_id: &str) -> Option<Vec<Part>> {
        let line = std::iter::successors(self.frames.get(frame_id), |(parent, _)| {
            self.frames.get(parent)
        });
        let parts: Vec<_> = line
            .take(16)
            .map(|(_, way_in)| way_in.clone())
            .collect::<Option<_>>()?;
        (!parts.is_empty()).then(|| parts.into_iter().rev().collect())
    }

    /// The control's index in the recording.
    pub fn number(&mut self, control: &Arc<Control>, snapshot: &Snapshot) -> u32 {
        let mut control = control.clone();
        if !snapshot.is_main {
            let framed = Arc::make_mut(&mut control);
            let way_in = self.way_into(&snapshot.frame_id).unwrap_or_default();
            for locator in framed
                .locator_of_kind
                .iter_mut()
                .chain([&mut framed.locator])
            {
                locator.0.splice(..0, way_in.clone());
            }
            put_in_frame(framed, snapshot);
        }
        *self.numbers.entry(control).or_insert_with_key(|control| {
            self.controls.push(control.clone());
            self.controls.len() as u32 - 1
        })
    }
}

/// Gives a control the identity that it has in an iframe.
pub fn put_in_frame(control: &mut Control, frame: &Snapshot) {
    control.shared = false;
    control.component.clear();
    if !frame.url.starts_with("http") {
        // It has no page of its own, and must not be taken for a control of its host.
        control.key = hash(format!("frame {}", control.key));
    }
}
