//! How long the loop still needs, and which further probes fit into the time that it has.

use super::case::Case;
use super::probe::{Probe, ProbeKind, Variation};
use super::state::DraftsState;
use crate::evidence::Iteration;

/// A probe waits for its page to come to rest, so it takes this long however quick the project's tests are.
const LEAST_MS_OF_A_RUN: u64 = 1500;
/// A draft runs when it is new, with the whole suite, and twice for its proof.
const RUNS_OF_A_DRAFT: u64 = 4;
/// A form that stores has three rounds of probes, and drafts for its refusals.
const RUNS_OF_A_FORM: u64 = 22;
/// Each field is broken in two ways.
const RUNS_OF_A_FIELD: u64 = 2;
/// A probe of access has a limit on its time, and its drafts ask for fewer pages than it does.
const MS_OF_A_LOGIN: u64 = 60_000;
const MS_OF_AN_ADDRESS: u64 = 500;
/// The share of the time that forms get while other gaps wait too, in percent.
const SHARE_OF_FORMS: u64 = 70;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// The time that is left, if there is a limit.
    pub left_ms: Option<u64>,
    /// The time that one test adds to a run of Playwright, with as many workers as the project has.
    pub ms_of_a_run: u64,
}

fn runs_of_probe(probe: &Probe) -> u64 {
    match probe.kind {
        ProbeKind::Access => 0,
        _ if probe.tries_flaws => 2 * probe.viewpoints.len() as u64,
        _ if probe.may_store => RUNS_OF_A_FORM + RUNS_OF_A_FIELD * probe.inputs.len() as u64,
        _ => 2 + RUNS_OF_A_DRAFT,
    }
}

fn runs_of_draft(case: &Case) -> u64 {
    let fields = case.squares.len() as u64 * u64::from(case.viewpoint == Variation::Valid);
    RUNS_OF_A_DRAFT - u64::from(case.has_passed) + RUNS_OF_A_FIELD * fields.saturating_sub(1)
}

impl Budget {
    pub fn new(left_ms: Option<u64>, iterations: &[Iteration]) -> Self {
        let runs = || iterations.iter().flat_map(|iteration| &iteration.runs);
        let tests = runs()
            .flat_map(|run| &run.tests)
            .filter(|test| test.status.ran());
        let ms: u64 = runs().map(|run| run.duration_ms).sum();
        Self {
            left_ms,
            ms_of_a_run: (ms / tests.count().max(1) as u64).max(LEAST_MS_OF_A_RUN),
        }
    }

    /// To run and prove the drafts that are written.
    fn ms_of_drafts(self, state: &DraftsState) -> u64 {
        self.ms_of_a_run * state.cases().map(runs_of_draft).sum::<u64>()
    }

    /// To finish all that has been begun.
    pub fn ms_needed(self, state: &DraftsState) -> u64 {
        let probes: u64 = state.probes.iter().map(runs_of_probe).sum();
        let addresses = state.probes.iter().map(|own| own.addresses.len() as u64);
        let access: u64 = addresses
            .map(|number| MS_OF_A_LOGIN.min(number * MS_OF_AN_ADDRESS))
            .sum();
        self.ms_of_drafts(state) + self.ms_of_a_run * probes + access
    }

    pub fn has_room_for(self, probe: &Probe, state: &DraftsState, others_wait: bool) -> bool {
        let needed = self.ms_needed(state) + self.ms_of_a_run * runs_of_probe(probe);
        let share = if probe.may_store && others_wait {
            SHARE_OF_FORMS
        } else {
            100
        };
        let is_the_first = state.probes.is_empty() && state.files.is_empty();
        is_the_first || self.left_ms.is_none_or(|left| needed * 100 <= left * share)
    }

    /// Even the open probes must be left, or their drafts would crowd out the proof.
    pub fn is_spent(self, state: &DraftsState) -> bool {
        self.left_ms
            .is_some_and(|left| self.ms_of_drafts(state) > left)
    }
}
