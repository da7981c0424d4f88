//! Takes the drafts folder from one iteration to the next.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::budget::Budget;
use super::file_names;
use super::known::endpoint;
use super::probe::{Probe, ProbeKind, Variation, way_to};
use super::proving::TriedFault;
use super::reasons::Reason;
use super::review::Review;
use super::round::{Next, Round};
use super::run::{Ran, Tries};
use super::sent::Sent;
use super::setting::Setting;
use super::state::{Draft, DraftsState};
use super::{data, reasons, spec};
use crate::board::features::Feature;
use crate::board::square::{Square, State};
use crate::evidence::ids::SquareId;
use crate::evidence::{DRAFT_TAG, DraftNote, NoteKind};
use crate::suite::Suite;
use crate::suite::execution::Execution;
use crate::text::hash;

/// How many probes of its own a gap gets, as better routes to it turn up.
const MAX_TURNS: u8 = 2;
/// The basis of a reason that no change would remove.
const FINAL: &str = "final";

pub struct Drafter<'a> {
    pub setting: Setting<'a>,
    /// The iteration that was analyzed last.
    pub iteration: u32,
    /// That analysis decided that the loop goes on.
    pub loop_goes_on: bool,
    pub suite: &'a Suite<'a>,
    /// The specs in the drafts folder, by their paths from it.
    pub existing: &'a BTreeMap<String, String>,
    /// Reads a spec by its path from Playwright's test folder.
    pub read_spec: &'a dyn Fn(&str) -> Option<String>,
    /// Whether there is time for new probes and drafts, and not only for repairs.
    pub explores: bool,
    pub budget: Budget,
    pub features: Vec<Feature<'a>>,
    /// Those that have been tried.
    pub faults: &'a [TriedFault],
}

#[derive(Default)]
pub struct Outcome {
    pub state: DraftsState,
    /// New content for each file, or `None` to remove it.
    pub files: BTreeMap<String, Option<String>>,
    /// The files and lines of the tests that the next iteration needs to run.
    pub to_run: Vec<String>,
    pub drafted: usize,
    pub repaired: usize,
    pub taken_back: usize,
    /// About how long it will take to finish what has been begun.
    pub ms_needed: u64,
    /// Probes have changed the data on which the drafts passed.
    pub must_run_all: bool,
    /// Nothing is left to try, and the last analysis knows what became of each draft.
    pub is_settled: bool,
    /// What the last iteration's probes and drafts sent, if it ran any.
    pub sent: Option<Sent>,
    /// The last iteration had probes, and ran none of them.
    pub probes_did_not_run: bool,
}

impl<'a> Drafter<'a> {
    pub fn advance(mut self, mut last: DraftsState) -> Outcome {
        let iteration = self.iteration;
        // A draft that fails after its loop has found something.
        if last.iteration != iteration {
            last.files
                .retain(|draft| draft.cases.iter().any(|case| !case.has_passed));
        }
        let probes = std::mem::take(&mut last.probes);
        let tries = Tries::of(self.ran_last());
        let runs = probes
            .iter()
            .map(|probe| tries.of_probe(probe, last.iteration));
        let runs = runs.collect_vec();
        let known = &mut self.setting.known;
        known.background.append(&mut last.background);
        let ran = || {
            probes
                .iter()
                .zip(&runs)
                .filter_map(|(probe, ran)| Some((probe, &ran.as_ref()?.1)))
        };
        known.data_persists |= last.data_persists || ran().any(|(_, runs)| data::persists(runs));
        let visits = ran()
            .flat_map(|(_, runs)| runs)
            .flat_map(|run| &run.report.visits);
        known.open_addresses = visits
            .filter(|own| own.has_opened())
            .map(|own| own.address.clone())
            .collect();
        let mut additions = ran().filter(|(probe, _)| probe.makes_a_record());
        known.data_is_reset = !known.data_persists
            && (last.data_is_reset || additions.any(|(_, runs)| data::is_reset(runs)));
        let notes_before = last.notes.len();
        let mut outcome = Outcome {
            probes_did_not_run: !probes.is_empty() && runs.iter().all(Option::is_none),
            sent: Sent::by(self.ran_last()),
            ..Outcome::default()
        };
        if self.ran_last().any(Execution::is_a_probe_that_wrote) {
            last.written_in = iteration;
        }
        if self.setting.known.data_is_reset {
            last.written_in = 0;
        }
        outcome.state = DraftsState {
            iteration: iteration + 1,
            data_persists: self.setting.known.data_persists,
            data_is_reset: self.setting.known.data_is_reset,
            withdrawn: Vec::new(),
            ..last
        };
        outcome
            .state
            .notes
            .retain(|note| !self.explores || self.still_holds(note));
        self.review(&mut outcome);
        // Probes that no project runs must not keep a finished loop alive.
        let goes_on = self.explores && (self.loop_goes_on || !outcome.probes_did_not_run);
        let mut claimed = BTreeSet::from_iter(probes.iter().flat_map(Probe::squares).cloned());
        for (probe, runs) in probes.into_iter().zip(runs) {
            // A form gets its refusals even if its first draft has met the loop's target.
            if goes_on || probe.tries_flaws && runs.is_some() {
                self.follow_up(probe, runs, &mut claimed, &mut outcome);
            }
        }
        if goes_on {
            if self.budget.is_spent(&outcome.state) {
                outcome.state.probes.clear();
            }
            self.probe_access(&mut outcome.state);
            self.probe_gaps(&mut outcome.state);
        }
        outcome
            .state
            .background
            .clone_from(&self.setting.known.background);
        self.write(&mut outcome);
        if outcome.to_run.is_empty() && !outcome.must_run_all && self.budget.has_a_limit() {
            outcome.is_settled = outcome.state.withdrawn.is_empty()
                && outcome.state.notes.len() <= notes_before
                && self.ran_last().all(|run| !run.is_probe());
            // An analysis needs some test to have run, and any draft will do.
            let first = outcome.state.files.first().filter(|_| !outcome.is_settled);
            let first = first.map(|draft| format!("{}:{}", draft.file, draft.cases[0].line));
            outcome.to_run.extend(first);
        }
        outcome.ms_needed = self.budget.ms_needed(&outcome.state);
        outcome
    }

    fn ran_last(&self) -> impl Iterator<Item = &'a Execution<'a>> + use<'a> {
        let iteration = self.iteration;
        let runs = self
            .suite
            .tests
            .iter()
            .filter_map(move |test| test.in_iteration(iteration));
        runs.filter(|run| run.test.status.ran())
    }

    /// A hash of what must change for a gap to get another turn.
    fn basis(&self, kind: NoteKind, square: &SquareId) -> String {
        match kind {
            NoteKind::NeedsValue => {
                let rules = self.setting.config.values.iter();
                let rules = rules.map(|rule| (rule.conditions(), &rule.value, &rule.env));
                hash(serde_json::json!(rules.collect_vec()).to_string())
            }
            NoteKind::NotAllowed => {
                let rules = self.setting.judge.rules.iter();
                hash(rules.map(|rule| rule.matcher().describe()).join("\n"))
            }
            NoteKind::ProbeFailed => self.open_gap(square).map(way_to).unwrap_or_default(),
            NoteKind::NotItsRecord => self.setting.known.data_is_reset.to_string(),
            _ => FINAL.to_owned(),
        }
    }

    /// A reason without a basis needs no probe, and is worked out afresh each time.
    fn still_holds(&self, note: &DraftNote) -> bool {
        let is_allowed = note.kind == NoteKind::NotAllowed
            && note
                .hazards
                .iter()
                .all(|hazard| hazard.is_among(&self.setting.config.allow));
        note.basis == FINAL
            || !is_allowed
                && !note.basis.is_empty()
                && note.basis == self.basis(note.kind, &note.square)
    }

    fn open_gap(&self, square: &SquareId) -> Option<Square<'a>> {
        let squares = self.setting.squares;
        let found = squares.all().find(|gap| gap.id() == square);
        found.filter(|&gap| squares.is_a_gap(gap) && gap.state() != State::Tested)
    }

    fn lacks_a_draft(&self, square: &SquareId, state: &DraftsState) -> bool {
        let mut drafted = state.cases().flat_map(|case| &case.squares);
        self.open_gap(square).is_some() && !drafted.contains(square)
    }

    fn give_up(&self, square: &SquareId, reason: &Reason, state: &mut DraftsState) {
        if self.open_gap(square).is_some() && !state.has_given_up(square) {
            let has_had_its_turns = state.turns.get(square) >= Some(&MAX_TURNS);
            let basis = match reason.kind {
                NoteKind::ProbeFailed if has_had_its_turns => FINAL.to_owned(),
                kind => self.basis(kind, square),
            };
            state.notes.push(reason.note(square, basis));
        }
    }

    fn review(&self, outcome: &mut Outcome) {
        let is_in =
            |file: &str, run: &Execution| run.test.has_tag(DRAFT_TAG) && run.test.is_in(file);
        let is_ours = |file: &str| {
            self.existing
                .get(file)
                .is_none_or(|content| spec::is_untouched(content))
        };
        let mut review = Review::default();
        for file in std::mem::take(&mut outcome.state.unconfirmed_files) {
            let runs = self
                .ran_last()
                .filter(|run| is_in(&file, run))
                .collect_vec();
            if is_ours(&file) && runs.iter().any(|run| run.test.status.has_failed()) {
                review
                    .withdrawn
                    .extend(runs.iter().map(|run| run.test.id()));
                review.taken_back += runs.len();
                outcome.files.insert(file, None);
            }
        }
        // A file that ran and is gone was deleted by its reviewer.
        let is_kept = |draft: &Draft| {
            self.existing.contains_key(&draft.file)
                || draft.cases.iter().all(|case| !case.has_passed)
        };
        outcome
            .state
            .files
            .retain(|draft| is_ours(&draft.file) && is_kept(draft));
        for draft in &mut outcome.state.files {
            let file = draft.file.clone();
            let ids = |title: &str| {
                let tests = self
                    .suite
                    .tests
                    .iter()
                    .filter(|test| is_in(&file, test.latest()));
                tests
                    .filter(|test| {
                        test.latest()
                            .test
                            .titles
                            .last()
                            .is_some_and(|own| own == title)
                    })
                    .map(|test| test.id.clone())
                    .collect()
            };
            let runs = self
                .ran_last()
                .filter(|run| is_in(&file, run))
                .collect_vec();
            review.draft(
                draft,
                &runs,
                &ids,
                self.faults,
                self.setting.known.data_persists,
            );
        }
        for (square, reason) in &review.given_up {
            if !outcome.state.has_given_up(square) {
                outcome
                    .state
                    .notes
                    .push(reason.note(square, FINAL.to_owned()));
            }
        }
        (outcome.repaired, outcome.taken_back) = (review.repaired, review.taken_back);
        outcome.state.withdrawn = review.withdrawn;
    }

    pub(super) fn is_free(
        &self,
        square: &SquareId,
        claimed: &BTreeSet<SquareId>,
        state: &DraftsState,
    ) -> bool {
        !claimed.contains(square)
            && !state.has_given_up(square)
            && matches!(self.open_gap(square), Some(Square::Control(_)))
    }

    fn follow_up(
        &mut self,
        mut probe: Probe,
        ran: Option<Ran>,
        claimed: &mut BTreeSet<SquareId>,
        outcome: &mut Outcome,
    ) {
        let Some((executions, runs)) = ran else {
            outcome.state.probes.push(probe);
            return;
        };
        // A form may be on several pages, and have several buttons.
        let first_write = runs.first().and_then(|run| {
            let write = run.report.own_writes().next()?;
            endpoint(
                &write.method,
                &write.url,
                &write.operation,
                &run.probed.url_before,
            )
        });
        let owner = first_write
            .filter(|_| probe.kind == ProbeKind::Form)
            .map(|endpoint| {
                outcome
                    .state
                    .refusals
                    .entry(endpoint)
                    .or_insert(probe.square.clone())
                    .clone()
            });
        let state = &outcome.state;
        let has_refusals =
            |other: &Probe| other.action_square == probe.action_square && other.has_seen_its_form;
        let with_refusals = probe.only_for_viewpoints
            || owner.is_none_or(|owner| owner == probe.square)
                && !state.probes.iter().any(has_refusals)
                && !state.cases().any(|case| {
                    case.viewpoint != Variation::Valid && case.action_square == probe.action_square
                })
                && (probe.square == probe.action_square
                    || probe
                        .inputs
                        .iter()
                        .filter(|input| input.square.is_some())
                        .count()
                        > 1);
        let is_free = |square: &SquareId| self.is_free(square, claimed, state);
        let mut round = Round {
            setting: &self.setting,
            runs: &runs,
            is_free: &is_free,
            with_refusals,
            left: Vec::new(),
            sequels: Vec::new(),
        };
        let next = if runs.is_empty() {
            Err(reasons::left_no_report(executions[0]))
        } else {
            round.judge(&mut probe)
        };
        let (left, sequels) = (round.left, round.sequels);
        claimed.extend(probe.squares().cloned());
        for (square, reason) in &left {
            self.give_up(square, reason, &mut outcome.state);
        }
        if probe.kind == ProbeKind::Page {
            self.setting.known.background.extend(probe.permits.clone());
        }
        if next.is_ok() {
            outcome.state.probes.extend(sequels);
        }
        match next {
            Ok(Next::Again) => outcome.state.keep(probe),
            Ok(Next::Draft(cases)) if cases.is_empty() => {}
            Ok(Next::Draft(mut cases))
                if cases[0].squares.contains(&probe.square)
                    || probe.kind == ProbeKind::Access
                    || cases[0]
                        .squares
                        .iter()
                        .any(|own| self.lacks_a_draft(own, &outcome.state)) =>
            {
                let is_chosen = executions
                    .iter()
                    .all(|run| run.storage_state() == probe.access.storage_state.as_deref());
                let login = if is_chosen {
                    Vec::new()
                } else {
                    spec::login(&probe.access, &self.setting)
                };
                if !cases[0].squares.contains(&probe.square) {
                    self.give_up(&probe.square, &reasons::was_not_set(), &mut outcome.state);
                }
                if outcome.state.has_a_twin(&cases[0], &login) {
                    self.give_up(&probe.square, &reasons::has_a_twin(), &mut outcome.state);
                }
                cases.retain(|case| !outcome.state.has_a_twin(case, &login));
                outcome.drafted += cases.len();
                if !cases.is_empty() {
                    outcome.state.add(Draft {
                        login,
                        cases,
                        ..file_names::draft_for(
                            &probe,
                            &self.features,
                            self.setting.squares.pages,
                            self.setting.lang,
                        )
                    });
                }
            }
            Ok(Next::Draft(_)) => {
                self.give_up(&probe.square, &reasons::was_not_set(), &mut outcome.state)
            }
            // Another probe has meanwhile found a way that is still to be tried.
            Err(reason)
                if reason.kind == NoteKind::ProbeFailed
                    && outcome.state.turns.get(&probe.square) < Some(&MAX_TURNS)
                    && self.basis(reason.kind, &probe.square) != probe.way => {}
            // A route that failed says nothing of the routes to the form's other gaps.
            Err(reason)
                if reason.kind == NoteKind::ProbeFailed
                    && probe.rounds <= 1
                    && probe.square != probe.action_square =>
            {
                self.give_up(&probe.square, &reason, &mut outcome.state);
            }
            Err(reason) => probe
                .squares()
                .for_each(|square| self.give_up(square, &reason, &mut outcome.state)),
        }
    }
}
