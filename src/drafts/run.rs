//! What one try of a probe saw.

use std::collections::HashMap;

use itertools::Itertools;
use url::Url;

use super::probe::{Probe, Variation};
use crate::board::route::UNIQUE;
use crate::config::ConsoleLevel;
use crate::dom::changes::{Aspect, Change};
use crate::dom::outline::Control;
use crate::evidence::observation::Observation;
use crate::evidence::probe::{ProbeRun, Report, StepReport};
use crate::evidence::recording::{Recording, Step};
use crate::judge::outcome::{Outcome, Submission};
use crate::lang::tr;
use crate::suite::execution::Execution;
use crate::text::excerpt;
use crate::urls;

/// Stands for a name that the next run will not have. The judges take it for an id, and so no draft expects it.
const ANY_ID: &str = "7c9e6679-7425-40de-944b-e07fc1f90ae7";
/// A shorter name may be a part of any text.
const SHORTEST_NAME: usize = 5;

/// The names in the address of what the probe's opening has made, such as that of its own user.
fn names_from_its_opening<'e>(probe: &Probe, recording: &'e Recording) -> Vec<&'e str> {
    let names = recording.opened_results().flat_map(|(at, code)| {
        let url = recording.steps[at].value.as_deref().unwrap_or_default();
        // The first three parts of a URL are its origin.
        let segments = urls::without_query(url).split('/').skip(3);
        segments.filter(move |name| !code.contains(name))
    });
    let is_fixed = |name: &str| probe.page.split('/').contains(&name);
    names
        .filter(|name| name.len() >= SHORTEST_NAME && !is_fixed(name))
        .collect()
}

pub struct Run<'e> {
    pub viewpoint: Variation,
    pub recording: &'e Recording,
    /// With [`UNIQUE`] in place of the word that this run made up.
    pub probed: ProbeRun,
    pub report: Report,
    /// That word, which the recording still has.
    pub unique: String,
    /// The number of the input that each of the report's inputs is about.
    numbers: Vec<usize>,
}

impl<'e> Run<'e> {
    pub fn new(
        probe: &Probe,
        viewpoint: &Variation,
        (recording, stored): (&'e Recording, &ProbeRun),
    ) -> Option<Self> {
        let unique = Some(&stored.report.unique).filter(|word| word.len() >= SHORTEST_NAME)?;
        let mut text = serde_json::to_string(stored).ok()?;
        for name in names_from_its_opening(probe, recording) {
            text = text.replace(name, ANY_ID);
        }
        let mut probed: ProbeRun = serde_json::from_str(&text.replace(unique, UNIQUE)).ok()?;
        let report = probed.report.clone();
        // Only the probe knows which writes the page would have sent without the action.
        let is_own = |url: &str| {
            let mut own = stored.report.own_writes().filter(|write| write.sent);
            own.any(|write| urls::without_query(&write.url) == urls::without_query(url))
        };
        let requests = stored.observation.requests.iter();
        let own = requests.filter(|request| !request.submits() || is_own(&request.url));
        probed.observation.requests = own.cloned().collect();
        let numbers = probe
            .entries(viewpoint)
            .into_iter()
            .map(|(number, _)| number)
            .collect();
        Some(Self {
            viewpoint: viewpoint.clone(),
            recording,
            probed,
            report,
            unique: unique.clone(),
            numbers,
        })
    }

    pub fn seen(&self) -> &Observation {
        &self.probed.observation
    }

    pub fn submission(&self) -> Submission<'_> {
        Submission::by_probe(self.recording, &self.probed)
    }

    /// The submission beside those of `spoilt`, which are the runs that were meant to be refused.
    pub fn compared_with<'a>(&'a self, spoilt: &[&'a Run]) -> Submission<'a> {
        let others = spoilt.iter().map(|run| run.submission());
        Submission {
            with_bad_input: others.filter(|own| !own.is_refused_by_browser()).collect(),
            ..self.submission()
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(
            self.submission().outcome(),
            Some(Outcome::Refused | Outcome::Broken)
        )
    }

    pub fn input(&self, number: usize) -> Option<&StepReport> {
        self.report
            .inputs
            .get(self.numbers.iter().position(|&own| own == number)?)
    }

    /// The last step that operated a control before the probe's look at the result.
    pub fn action(&self) -> Option<&'e Step> {
        let steps = self.probed.first_step as usize..self.probed.last_step as usize;
        let all = self.recording.operations();
        let own = all.filter(|(index, _)| steps.contains(index));
        own.last().map(|(_, step)| step)
    }

    /// The control that has this accessible name.
    pub fn control_named(&self, name: &str) -> Option<&'e Control> {
        let mut controls = self.recording.controls.iter().map(|control| &**control);
        controls.find(|control| control.name == name)
    }

    /// The words that a person sees for an accessible name, which may spell out an icon.
    pub fn label_for<'a>(&'a self, name: &'a str) -> &'a str {
        let control = self.control_named(name).filter(|_| !name.is_empty());
        control.map_or(name, Control::label)
    }

    /// The control of the same role that stood beside the one that it operated.
    pub fn neighbour(&self) -> Option<&'e Control> {
        let recording = self.recording;
        let action = self.action()?;
        let own = recording.control(action.control)?;
        let shown = Vec::from_iter(recording.controls_in(recording.view(action.view)?));
        let at = shown.iter().position(|other| other.key == own.key)?;
        [shown.get(at + 1), shown[..at].last()]
            .into_iter()
            .flatten()
            .find(|other| other.role == own.role && !other.disabled)
            .copied()
    }

    pub fn changes(&self, kind: Aspect) -> impl Iterator<Item = &Change> {
        self.seen()
            .changes()
            .filter(move |change| change.kind == kind)
    }

    pub fn urls(&self) -> (Option<Url>, Option<Url>) {
        let after = self.probed.url_after().and_then(|url| Url::parse(url).ok());
        (Url::parse(&self.probed.url_before).ok(), after)
    }

    /// Whether the address changed at all, or another tab took over.
    pub fn has_moved(&self) -> bool {
        self.seen().has_moved() || self.probed.url_after().is_none()
    }

    /// A run that failed has no last URL, so `has_moved` alone would count it too.
    pub fn has_navigated(&self) -> bool {
        self.has_moved() && self.report.failure.is_none()
    }

    /// Whether its form only led to another address, as a search does.
    pub fn only_reads(&self) -> bool {
        self.has_moved() && self.report.own_writes().next().is_none()
    }

    /// Whether its action led to another page or to a dialog.
    pub fn opens_something(&self) -> bool {
        self.has_navigated() || self.changes(Aspect::Dialog).next().is_some()
    }

    pub fn is_on_the_same_page(&self) -> bool {
        let place = |url: Option<Url>| url.as_ref().map(urls::pattern::path_of);
        let (before, after) = self.urls();
        self.seen().opens_tab.is_none() && place(before) == place(after)
    }

    /// An exception or an error response that followed the action. It must never be written down as expected.
    pub fn fault(&self) -> Option<String> {
        let (recording, first) = (self.recording, self.probed.first_step);
        let is_own = |after: u32| after > first && after <= self.probed.last_step;
        // Some clients throw when the server refuses their input. One that throws after it has saved has still saved.
        let is_answered = self.report.own_writes().any(|write| write.status.is_some());
        // A page that loads may throw whatever led to it, and that is a finding of its own.
        let has_loaded = self.seen().requests.iter().any(|request| request.is_page);
        let thrown = recording
            .console
            .iter()
            .filter(|_| !is_answered && !has_loaded)
            .find(|message| message.level == ConsoleLevel::Exception && is_own(message.after));
        let refused = recording.responses.iter().find(|response| {
            let is_an_error = response.status >= 500
                || response.is_page && response.method == "GET" && response.status >= 400;
            is_an_error
                && is_own(response.after)
                && (response.is_page || urls::is_same_site(&response.url, &response.page_url))
        });
        let thrown = thrown.map(|message| {
            tr!(
                "uncaught exception \"{}\"",
                "未処理の例外「{}」",
                excerpt(&message.text, 120)
            )
        });
        refused
            .map(|response| format!("HTTP {}", response.status))
            .or(thrown)
    }
}

/// The executions of the test with a probe's first try, and what its tries saw.
pub type Ran<'e> = (Vec<&'e Execution<'e>>, Vec<Run<'e>>);

/// The tests of one iteration, by their titles.
pub struct Tries<'e>(HashMap<&'e str, Vec<&'e Execution<'e>>>);

impl<'e> Tries<'e> {
    pub fn of(executions: impl Iterator<Item = &'e Execution<'e>>) -> Self {
        let probes = executions.filter(|run| run.is_probe());
        Self(probes.into_group_map_by(|run| run.test.titles.last().map_or("", String::as_str)))
    }

    /// `None` if it did not run, or if its test ended before its turn.
    pub fn of_probe(&self, probe: &Probe, iteration: u32) -> Option<Ran<'e>> {
        let tries_in = |run: &'e Execution<'e>| {
            let recordings = run.deciding_recordings().iter().take(1);
            recordings.flat_map(|&own| own.tries.iter().map(move |stored| (own, stored)))
        };
        let run = |(number, viewpoint)| {
            let id = probe.id_of_try(iteration, number);
            // It may also have run in projects that were not meant.
            let all = self.0.values().flatten();
            let all = all
                .sorted_by_key(|run| (run.test.project != probe.access.project, &run.test.project));
            let mut tries = all.flat_map(|&run| tries_in(run));
            Run::new(probe, viewpoint, tries.find(|own| own.1.report.id == id)?)
        };
        let executions = self.0.get(&*probe.test)?;
        let runs = probe.viewpoints.iter().enumerate().map(run).collect_vec();
        if runs.first()?.is_some() {
            return Some((executions.clone(), runs.into_iter().flatten().collect()));
        }
        let has_no_report = executions.iter().all(|&run| tries_in(run).next().is_none());
        has_no_report.then(|| (executions.clone(), Vec::new()))
    }
}
