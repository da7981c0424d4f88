//! What the recordings so far tell about the app, beyond its board.

use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::civil::Date;
use rustc_hash::FxHashMap;
use url::Url;

use crate::dom::outline::Control;
use crate::evidence::DRAFT_TAG;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::{Intent, Request};
use crate::judge::outcome::{self, Submission};
use crate::judge::purpose::harm::Judge;
use crate::judge::request::{is_a_proven_query, sign_in};
use crate::judge::volatile::unique_suffix;
use crate::playwright::expected::any_record;
use crate::suite::{Outcome, Suite};
use crate::text::js::regex_escape;

/// What one of the user's passing tests entered into a field, in a form that went through.
pub struct Typed<'e> {
    pub control: &'e Control,
    pub step: &'e Step,
}

/// What the user's own tests have shown that a probe can use.
#[derive(Default)]
pub struct Known<'e> {
    pub typed: Vec<Typed<'e>>,
    /// The endpoints that pages write to as they load.
    pub background: BTreeSet<String>,
    /// The paths at which pages renew a login as they load.
    pub renewals: BTreeSet<String>,
    /// The persisted GraphQL operations that were seen to be queries, each as `path#operation`.
    pub queries: BTreeSet<String>,
    /// The addresses that opened for the probe of some login.
    pub open_addresses: BTreeSet<String>,
    /// One test has seen what another entered.
    pub data_persists: bool,
    /// Each test was seen to start from the same data, so that nothing which a draft changes lasts.
    pub data_is_reset: bool,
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
    let sent = sign_in::sender(recording, index);
    sent.is_some_and(|sent| {
        Submission::by_step(recording, sent).outcome() == Some(outcome::Outcome::Accepted)
    })
}

fn path_of(request: &Request) -> Option<String> {
    Some(Url::parse(&request.url).ok()?.path().to_owned())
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
    /// What writes must be shown to work twice, unless it starts from the same data each time.
    pub fn valid_tries(&self) -> usize {
        if self.data_is_reset { 1 } else { 2 }
    }

    fn learn_requests(&mut self, recording: &Recording, judge: Judge) {
        for (request, page) in recording.requests_on_load() {
            let (method, operation) = (request.method_acted_on(), &request.operation);
            let address = format!("{}#{operation}", request.url);
            if matches!(method, "POST" | "PUT" | "PATCH")
                && judge.link("", &address).hazards().is_empty()
            {
                self.background
                    .extend(endpoint(method, &request.url, operation, page));
            }
            // The guard knows OAuth's own requests wherever they go.
            if request.intent == Intent::SignsIn && request.declares.is_none() {
                self.renewals.extend(path_of(request));
            }
        }
        let requests = recording.steps.iter().flat_map(Step::requests);
        for query in requests.filter(|request| is_a_proven_query(request)) {
            let path = path_of(query);
            self.queries
                .extend(path.map(|path| format!("{path}#{}", query.operation)));
        }
    }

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
            known.learn_requests(recording, judge);
            for (index, step) in recording.operations() {
                let is_typed = step.call.is_typing()
                    && step.value.as_ref().is_some_and(|value| !value.is_empty());
                if let Some(control) = recording.control(step.control)
                    && is_typed
                    && went_through(recording, index)
                {
                    known.typed.push(Typed { control, step });
                }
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
