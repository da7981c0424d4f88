//! A Playwright trace into a recording. The trace formats differ here and nowhere else.

mod assertions;
mod cache;
mod calls;
mod clock;
mod condition;
mod events;
mod graphql;
mod hover_focus;
pub mod inspect;
mod message;
mod model;
mod network;
mod observations;
pub mod picture;
mod probe;
mod reads;
mod reliance;
mod requests;
pub mod screenshots;
mod secrets;
mod shown;
mod snapshot;

mod snapshot_reader;
mod sockets;
mod steps;
mod streams;
mod targets;
#[cfg(test)]
mod tests;
mod topic;
mod views;
mod walk;

use anyhow::Result;
use itertools::Itertools;

pub use self::cache::PageCache;
pub use self::calls::clean_error;
use self::model::Trace;
use self::screenshots::Screenshots;
use self::snapshot_reader::SnapshotReader;
use self::streams::NEWEST_FORMAT;
use self::views::{Tabs, Views};
use super::archive::Archive;
use super::emulation::Emulation;
use crate::config::ConsoleLevel;
use crate::dom::environment::DEFAULT_TEST_ID;
use crate::evidence::mask::{Secrets, Variables};
use crate::evidence::recording::{ConsoleMessage, Intervention, Recording, Response};
use crate::text::{printable, shorten};

/// How many distinct console messages and responses of one test are kept.
const MAX_MESSAGES: usize = 200;
const MAX_MESSAGE_LENGTH: usize = 500;

pub fn read(
    archive: &mut Archive,
    emulation: Emulation,
    cache: &PageCache,
    variables: &Variables,
    secrets: &mut Secrets,
) -> Result<(Recording, Screenshots)> {
    let trace = Trace::read(archive, emulation, secrets)?;
    let mut tabs = Tabs::new(&trace);
    let mut timed = steps::in_order(&trace, &tabs);
    let files = steps::locate(&mut timed);
    tabs.mark_flashes(&timed);
    let times: Vec<f64> = timed.iter().map(|timed| timed.time).collect();
    let moment = Moment {
        tabs: &tabs,
        step_times: &times,
    };

    let reader = SnapshotReader::new(cache, &trace, archive);
    let mut views = Views::build(&trace, &reader, &tabs, &timed);
    let tries = probe::read(&trace, &reader, &timed);
    let is_a_test = tries.is_empty() && trace.walk.is_none();
    if is_a_test {
        reliance::find(&trace, &reader, &views.of_snapshot, &mut timed);
    }
    let checks_prove_nothing = is_a_test && reliance::checks_prove_nothing(&timed);
    let written_ids = secrets::in_code::learn(&trace, &reader, &timed, secrets);
    secrets::learn_from_bodies(&trace, &reader, secrets);
    let screenshots = screenshots::find(&trace, &reader);
    let mut attribution = steps::Attribution {
        trace: &trace,
        reader: &reader,
        views: &mut views,
        variables,
        secrets,
        focus: None,
        last_secret: None,
    };
    let mut steps: Vec<_> = timed
        .iter()
        .map(|timed| attribution.attribute(timed))
        .collect();
    let controls = &attribution.views.controls;
    observations::add(&trace, &reader, &timed, controls, &mut steps);

    let errors = Vec::from_iter(trace.errors.iter().map(|message| clean_error(message)));
    for failure in steps.iter_mut().filter_map(|step| step.failure.as_mut()) {
        failure.is_uncaught = errors.contains(&failure.message);
    }
    // Without the runner, nothing but a failed last step says that a test failed.
    let last_failure = steps
        .last()
        .and_then(|step| step.failure.as_ref())
        .filter(|_| !trace.from_runner);
    let is_marked = |kind: &str| trace.annotations.iter().any(|own| own == kind);
    let surprise_pass = is_marked("fail").then(|| "Expected to fail, but passed.".to_owned());
    let error = trace
        .errors
        .first()
        .or(last_failure.map(|failure| &failure.message))
        .or(surprise_pass.as_ref());
    let skipped = |message: &String| message.contains("Test is skipped");
    let mut recording = Recording {
        title: trace.title.clone(),
        from_runner: trace.from_runner,
        started_at: trace.started_at.map(|time| time as i64),
        duration_ms: duration(&trace),
        browser: trace.browser.clone(),
        browser_version: browser_version(&trace).unwrap_or_default(),
        base_url: trace.base_url.clone(),
        has_a_saved_login: trace.has_a_saved_login,
        test_id_attribute: trace
            .snapshots
            .last()
            .map(|snapshot| snapshot.display.test_id_attribute.clone())
            .filter(|name| name != DEFAULT_TEST_ID),
        error: error.map(|message| clean_error(message)),
        skipped: is_marked("skip")
            || is_marked("fixme")
            || trace
                .runner_steps
                .iter()
                .filter_map(|step| step.error.as_ref())
                .any(skipped),
        newer_format: trace.version.filter(|&version| version > NEWEST_FORMAT),
        lacks_snapshots: lacks_snapshots(&trace),
        has_cut_snapshots: trace.has_cut_snapshots,
        missing_sheets: views.missing_sheets.into_iter().collect(),
        controls: views.controls,
        views: views.views,
        readouts: views.readouts,
        snapshot_views: views.of_snapshot,
        steps,
        files,
        checks_prove_nothing,
        tries,
        walk: trace.walk.clone(),
        console: console(&trace, &moment),
        responses: responses(&trace, &moment),
        interventions: interventions(&trace, &moment),
        ..Recording::default()
    };
    secrets::learn_from_recording(&recording, &timed, secrets);
    let ids = written_ids.into_iter().chain(secrets::ids_in(&recording));
    recording.ids = ids.unique().collect();
    probe::discard_side_effects(&mut recording);
    if recording.walk.is_some() {
        walk::discard_side_effects(&mut recording);
    }
    Ok((recording, screenshots))
}

/// A device's user agent may name another browser than the one that runs, and then says nothing.
fn browser_version(trace: &Trace) -> Option<String> {
    let product = match &*trace.browser {
        "firefox" => "Firefox/",
        "webkit" => "Version/",
        _ => "Chrome/",
    };
    let (_, rest) = trace.network.user_agent.as_ref()?.split_once(product)?;
    Some(shorten(rest.split(' ').next()?, 40))
}

fn interventions(trace: &Trace, moment: &Moment) -> Vec<(u32, Intervention)> {
    let all = trace
        .calls
        .iter()
        .filter_map(|call| Some((moment.steps_done(call.start), call.intervention()?)));
    // A draft that holds writes back aborts them, which is no test of a lost connection.
    let is_guarded = trace.calls.iter().any(|call| call.starts_the_guard());
    let all = all.filter(|(_, kind)| !is_guarded || *kind != Intervention::CutsNetwork);
    all.dedup().take(MAX_MESSAGES).collect()
}

fn duration(trace: &Trace) -> u64 {
    let all = || trace.runner_steps.iter().chain(&trace.calls);
    let start = all().map(|call| call.start).reduce(f64::min);
    let end = all().filter_map(|call| call.end).reduce(f64::max);
    start
        .zip(end)
        .map_or(0, |(start, end)| (end - start) as u64)
}

/// Snapshots were switched off, or the DOM was too deep for Playwright to record.
fn lacks_snapshots(trace: &Trace) -> bool {
    let on_page = trace
        .calls
        .iter()
        .filter(|call| call.error.is_none() && (call.method == "goto" || call.had_input));
    let shows_a_page = |index: &usize| trace.snapshots[*index].url != "about:blank";
    let (seen, unseen): (Vec<_>, Vec<_>) =
        on_page.partition(|call| call.snapshots.iter().any(shows_a_page));
    let shows_nothing = !(0..trace.snapshots.len()).any(|index| shows_a_page(&index));
    let goes_nowhere = unseen.iter().all(|call| {
        call.text("url") == Some("about:blank") || !call.snapshots.is_empty() && call.had_input
    });
    let newer_and_unread =
        trace.version > Some(NEWEST_FORMAT) && !trace.browser.is_empty() && shows_nothing;
    newer_and_unread || (!goes_nowhere && (shows_nothing || unseen.len() > seen.len() + 2))
}

/// Says where a test was at some time.
struct Moment<'a> {
    tabs: &'a Tabs<'a>,
    step_times: &'a [f64],
}

impl Moment<'_> {
    fn steps_done(&self, time: f64) -> u32 {
        self.step_times.partition_point(|&step| step <= time) as u32
    }

    /// A page's scripts run before its first snapshot, so a later load outranks the last snapshot.
    fn page_url(&self, trace: &Trace, page_id: Option<&str>, time: f64) -> String {
        let tab = page_id
            .and_then(|id| self.tabs.number(id))
            .unwrap_or_else(|| self.tabs.active_at(time));
        let snapshots = &trace.snapshots[..trace
            .snapshots
            .partition_point(|snapshot| snapshot.time <= time)];
        let shown = snapshots
            .iter()
            .rfind(|snapshot| snapshot.is_main && self.tabs.number(&snapshot.page_id) == Some(tab));
        let load = trace.network.exchanges.iter().rfind(|load| {
            let is_newer = shown.map_or(Some(load.page_id.as_str()) == page_id, |shown| {
                shown.frame_id == load.frame_id && shown.time < load.start
            });
            load.is_page && load.is_html && load.start < time && is_newer
        });
        load.map(|load| load.url.as_str())
            .or(self.tabs.url_at(tab, time))
            .unwrap_or_default()
            .to_owned()
    }
}

fn console(trace: &Trace, moment: &Moment) -> Vec<ConsoleMessage> {
    let mut kept: Vec<ConsoleMessage> = Vec::new();
    let mut messages: Vec<_> = trace
        .messages
        .iter()
        .filter_map(|message| Some((console_level(&message.level)?, message)))
        .collect();
    // Chatter must not crowd out an error.
    messages.sort_by_key(|(level, _)| *level);
    for (level, message) in messages {
        let text = shorten(&printable(&message.text), MAX_MESSAGE_LENGTH);
        let page_url = moment.page_url(trace, message.page_id.as_deref(), message.time);
        if let Some(same) = kept
            .iter_mut()
            .find(|old| old.level == level && old.text == text && old.page_url == page_url)
        {
            same.count += 1;
        } else if kept.len() < MAX_MESSAGES {
            kept.push(ConsoleMessage {
                level,
                text,
                page_url,
                count: 1,
                after: moment.steps_done(message.time),
            });
        } else {
            break;
        }
    }
    kept
}

fn console_level(name: &str) -> Option<ConsoleLevel> {
    Some(match name {
        "exception" => ConsoleLevel::Exception,
        "error" | "assert" => ConsoleLevel::Error,
        "warning" | "warn" => ConsoleLevel::Warning,
        "info" => ConsoleLevel::Info,
        "debug" | "trace" => ConsoleLevel::Debug,
        // The browser's own hints, and the brackets of a group.
        "verbose" | "endGroup" | "clear" => return None,
        _ => ConsoleLevel::Log,
    })
}

fn responses(trace: &Trace, moment: &Moment) -> Vec<Response> {
    let notable = trace.network.exchanges.iter().filter(|exchange| {
        !exchange.frame_id.is_empty()
            && (exchange.method != "GET" || (exchange.status >= 300 && exchange.status != 304))
    });
    let responses = notable.take(MAX_MESSAGES).map(|exchange| Response {
        method: exchange.method.clone(),
        url: shorten(&exchange.url, MAX_MESSAGE_LENGTH),
        status: exchange.status,
        is_page: exchange.is_page,
        page_url: moment.page_url(trace, Some(&exchange.page_id), exchange.start),
        after: moment.steps_done(exchange.start),
    });
    responses.collect()
}
