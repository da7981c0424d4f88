//! How long the loop still needs, and which further probes fit into the time that it has.

use super::case::Case;
use super::probe::{Probe, ProbeKind};
use super::state::DraftsState;
use crate::suite::Suite;
use crate::suite::execution::Execution;

/// A probe waits for its page to come to rest, so it takes this long however quick the project's tests are.
const LEAST_MS_OF_A_TRY: u64 = 1300;
/// A gap that only needs a look is tried, run as a draft and run with its faults.
const TRIES_OF_A_LOOK: u64 = 3;
/// The time of a form with its refusals, from its first probe to its proof, in tries.
const TRIES_OF_A_FORM: u64 = 24;
/// A draft that stores runs twice more, for a lost write.
const TRIES_OF_A_WRITE: u64 = 7;
/// A probe of access has a limit on its time, and its drafts ask for fewer pages than it does.
const MS_OF_A_LOGIN: u64 = 60_000;
const MS_OF_AN_ADDRESS: u64 = 500;
/// What the starts of Playwright and the stages take until the end of a loop, in tries.
const TRIES_IN_RESERVE: u64 = 30;
/// With more than this to spare, one iteration takes on only two thirds of it, since its estimates may be wrong.
const MS_OF_ONE_WAVE: u64 = 4 * 60_000;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// The time that is left, if there is a limit.
    left_ms: Option<u64>,
    /// What one try adds to a run of Playwright, with as many workers as the project has.
    ms_of_a_try: u64,
}

/// The time that the new probes of one iteration may still take on.
pub struct Room {
    budget: Budget,
    for_all: u64,
    /// For gaps that only need a look, and for forms.
    for_each_kind: [u64; 2],
}

fn tries_of_probe(probe: &Probe) -> u64 {
    match probe.kind {
        ProbeKind::Access => 0,
        _ if probe.tries_flaws => 2 * probe.viewpoints.len() as u64,
        _ if probe.may_store || !probe.permits.is_empty() => {
            TRIES_OF_A_FORM + probe.inputs.len() as u64 / 2
        }
        _ => TRIES_OF_A_LOOK,
    }
}

fn tries_of_draft(case: &Case) -> u64 {
    let of_proof = if case.parts.len() > 1 {
        TRIES_OF_A_WRITE
    } else {
        1
    };
    u64::from(!case.has_passed) + of_proof * u64::from(!case.has_had_its_faults)
}

impl Budget {
    /// Before any probe has run, a try is taken to be as long as one of the project's tests.
    pub fn new(left_ms: Option<u64>, suite: &Suite) -> Self {
        let all = suite.tests.iter().flat_map(|test| &test.history);
        let all = all.filter(|run| run.test.status.ran());
        let (probes, tests): (Vec<_>, Vec<_>) = all.partition(|run| run.is_probe());
        let recordings = probes.iter().flat_map(|run| run.all_recordings());
        let (runs, tries) = match recordings.map(|own| own.tries.len()).sum() {
            0 => (&tests, tests.len()),
            tries => (&probes, tries),
        };
        let ms_of = |run: &&Execution| {
            let Some(whole) = run.run else {
                return run.duration_ms();
            };
            let attempts = whole.tests.iter().flat_map(|test| &test.attempts);
            let of_all: u64 = attempts.map(|attempt| attempt.duration_ms).sum();
            run.duration_ms() * whole.duration_ms.min(of_all) / of_all.max(1)
        };
        let ms: u64 = runs.iter().map(ms_of).sum();
        Self {
            left_ms,
            ms_of_a_try: (ms / tries.max(1) as u64).max(LEAST_MS_OF_A_TRY),
        }
    }

    pub fn has_a_limit(self) -> bool {
        self.left_ms.is_some()
    }

    /// To run and prove the drafts that are written.
    fn ms_of_drafts(self, state: &DraftsState) -> u64 {
        // On data that persists, they all run once more at the end.
        let tries = |case| tries_of_draft(case) + u64::from(state.data_persists);
        self.ms_of_a_try * state.cases().map(tries).sum::<u64>()
    }

    /// To finish all that has been begun.
    pub fn ms_needed(self, state: &DraftsState) -> u64 {
        let probes: u64 = state.probes.iter().map(tries_of_probe).sum();
        let addresses = state.probes.iter().map(|own| own.addresses.len() as u64);
        let access: u64 = addresses
            .map(|number| MS_OF_A_LOGIN.min(number * MS_OF_AN_ADDRESS))
            .sum();
        self.ms_of_drafts(state) + self.ms_of_a_try * probes + access
    }

    /// While both forms and other gaps wait, each get half of it.
    pub fn room(self, state: &DraftsState, both_wait: bool) -> Room {
        let needed = self.ms_needed(state) + TRIES_IN_RESERVE * self.ms_of_a_try;
        let for_all = match self.left_ms.map(|left| left.saturating_sub(needed)) {
            None => u64::MAX,
            Some(spare) if spare > MS_OF_ONE_WAVE => spare * 2 / 3,
            Some(spare) => spare,
        };
        Room {
            budget: self,
            for_all,
            for_each_kind: [if both_wait { for_all / 2 } else { for_all }; 2],
        }
    }

    /// Even the open probes must be left, or their drafts would crowd out the proof.
    pub fn is_spent(self, state: &DraftsState) -> bool {
        self.left_ms
            .is_some_and(|left| self.ms_of_drafts(state) > left)
    }
}

impl Room {
    /// Takes a probe's time, if there is enough. However small a budget is, it is good for one probe.
    pub fn admits(&mut self, probe: &Probe, state: &DraftsState) -> bool {
        let ms = self.budget.ms_of_a_try * tries_of_probe(probe);
        let for_its_kind = &mut self.for_each_kind[usize::from(probe.may_store)];
        if ms > self.for_all.min(*for_its_kind) {
            return state.turns.is_empty() && state.probes.is_empty();
        }
        self.for_all -= ms;
        *for_its_kind -= ms;
        true
    }
}
