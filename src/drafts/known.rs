//! What the recordings so far tell about the app, beyond its board.

use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::civil::Date;
use rustc_hash::FxHashMap;
use url::Url;

use crate::dom::outline::Control;
use crate::evidence::DRAFT_TAG;
use crate::evidence::recording::{Call, Recording, Step};
use crate::judge::purpose::harm::Judge;
use crate::judge::volatile::unique_suffix;
use crate::playwright::expected::any_record;
use crate::suite::{Outcome, Suite};
use crate::text::js::regex_escape;
use crate::text::{pattern, words};

/// What one of the user's passing tests entered into a field, in a form that went through.
pub struct Typed<'e> {
    pub control: &'e Control,
    pub step: &'e Step,
}

#[derive(Default)]
pub struct Known<'e> {
    pub typed: Vec<Typed<'e>>,
    /// The endpoints that pages write to as they load.
    pub background: BTreeSet<String>,
    /// The paths at which pages renew a login as they load.
    pub renewals: BTreeSet<String>,
    /// One test has seen what another entered.
    pub data_persists: bool,
    /// The day of the latest recording.
    pub today: Date,
}

/// An expression for the requests that do the same to any record. The probes' script has the other half.
pub fn endpoint(method: &str, url: &str, operation: &str, page_url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let is_own =
        Url::parse(page_url).is_ok_and(|page| page.origin() == url.origin() || !page.has_host());
    let origin = if is_own {
        String::new()
    } else {
        regex_escape(&url.origin().ascii_serialization())
    };
    let path = any_record(url.path()).join("/");
    Some(format!(
        "^{} {origin}{path}#{}$",
        regex_escape(method),
        regex_escape(operation)
    ))
}

/// Whether the form that a step typed into was then accepted. A test of a refusal types bad values on purpose.
fn went_through(recording: &Recording, index: usize) -> bool {
    let steps = &recording.steps;
    let sends = |step: &Step| {
        step.operates()
            && (step.call == Call::Press
                || recording
                    .control(step.control)
                    .is_none_or(|control| !control.takes_a_value()))
    };
    let Some(sent) = (index..steps.len()).find(|&at| sends(&steps[at])) else {
        return false;
    };
    let until = (sent + 1..steps.len())
        .find(|&at| steps[at].call.is_action())
        .unwrap_or(steps.len());
    let is_next = |after: u32| (sent + 1..=until).contains(&(after as usize));
    let mut writes = recording
        .responses
        .iter()
        .filter(|response| is_next(response.after) && response.method != "GET");
    let from = recording.view(steps[sent].view).map(|view| &view.url);
    let has_moved = recording
        .views
        .iter()
        .any(|view| is_next(view.after) && view.host_url.is_none() && Some(&view.url) != from);
    match writes.next() {
        // A page that answers a POST itself is the form again, with its objections.
        Some(write) if write.is_page => (300..400).contains(&write.status),
        Some(write) => write.status < 400,
        None => has_moved,
    }
}

fn background_of<'r>(
    recording: &'r Recording,
    judge: Judge<'r>,
) -> impl Iterator<Item = String> + 'r {
    let unasked = recording.unasked_responses().filter(move |response| {
        matches!(&*response.method, "POST" | "PUT" | "PATCH")
            && !response.is_page
            && judge.link("", &response.url).hazards().is_empty()
    });
    unasked.filter_map(|response| endpoint(&response.method, &response.url, "", &response.page_url))
}

/// A page that trades a saved login for a fresh token is still signing in.
fn renewals_of(recording: &Recording) -> impl Iterator<Item = String> {
    pattern!(
        RENEWAL,
        r"\b(o?auth2?|token|session|jwt) (token )?(refresh|renew)( token)?$|\b(refresh|renew) (token|session)$"
    );
    let posts = recording.unasked_responses();
    let posts = posts.filter(|response| response.method == "POST" && !response.is_page);
    let paths =
        posts.filter_map(|response| Some(Url::parse(&response.url).ok()?.path().to_owned()));
    paths.filter(|path| RENEWAL.is_match(&words(path)))
}

fn has_shared_data(recordings: &[&Recording]) -> bool {
    let mut typists: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (number, recording) in recordings.iter().enumerate() {
        let typed = recording
            .steps
            .iter()
            .filter(|step| step.call == Call::Fill);
        for suffix in typed.filter_map(|step| unique_suffix(step.value.as_deref()?)) {
            typists.entry(suffix).or_default().push(number);
        }
    }
    recordings.iter().enumerate().any(|(number, recording)| {
        let mut shown = recording
            .controls
            .iter()
            .filter_map(|control| unique_suffix(&control.name));
        shown.any(|suffix| {
            typists
                .get(suffix)
                .is_some_and(|own| own.iter().all_equal() && own[0] != number)
        })
    })
}

impl<'e> Known<'e> {
    pub fn new(suite: &Suite<'e>, judge: Judge) -> Self {
        let all = suite
            .tests
            .iter()
            .flat_map(|test| test.recordings())
            .collect_vec();
        let own = all.iter().filter(|(run, _, outcome)| {
            *outcome == Outcome::Passing && !run.test.has_tag(DRAFT_TAG)
        });
        let mut known = Self::default();
        for &(_, recording, _) in own {
            known.background.extend(background_of(recording, judge));
            known.renewals.extend(renewals_of(recording));
            for (index, step) in recording.operations() {
                let is_typed = step.call.is_typing()
                    && step.value.as_ref().is_some_and(|value| !value.is_empty());
                let control = recording
                    .control(step.control)
                    .filter(|_| is_typed && went_through(recording, index));
                known
                    .typed
                    .extend(control.map(|control| Typed { control, step }));
            }
        }
        let recordings = all.iter().map(|&(_, recording, _)| recording).collect_vec();
        known.data_persists = has_shared_data(&recordings);
        let latest = recordings
            .iter()
            .filter_map(|recording| recording.started_at)
            .max();
        let latest =
            jiff::Timestamp::from_millisecond(latest.unwrap_or_default()).unwrap_or_default();
        known.today = jiff::tz::Offset::UTC.to_datetime(latest).date();
        known
    }
}
