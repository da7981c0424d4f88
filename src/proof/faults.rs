//! The faults of each tested square: which step of which test each one breaks.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::forecast::Forecast;
use super::identity::Identity;
use super::ways::{Usage, Way};
use crate::board::advice::ProofNote;
use crate::board::square::{Square, State};
use crate::board::{Board, Reached, TestRecording, Use};
use crate::config::FaultKind;
use crate::evidence::DRAFT_TAG;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::Step;
use crate::evidence::run::Status;
use crate::risk::Risk;
use crate::suite::Suite;

/// The traces say that no test would notice such a control, so a few tests are enough to check that.
const TESTS_OF_A_TOUCHED_CONTROL: usize = 3;

/// One way to break one square. It is noticed once any test notices.
pub struct Breakage<'b> {
    pub square: Square<'b>,
    pub kind: FaultKind,
    pub risk: &'b Risk,
    /// One for each test that could notice, the likeliest first. Never empty.
    pub faults: Vec<Fault<'b>>,
}

pub struct Fault<'b> {
    /// It stays the same until the test's steps change.
    pub key: String,
    pub recorded: TestRecording<'b>,
    /// It has each time that the test uses the square, since a real break would spare none.
    pub way: Way<'b>,
    pub forecast: Forecast,
}

/// The recordings that use a square, each with those of its steps that a later step could notice.
fn uses<'b>(board: &'b Board, reached: &Reached) -> Vec<(TestRecording<'b>, Vec<usize>)> {
    let in_one = |uses: &[Use]| {
        let recorded = board.test_recordings[uses[0].recording];
        let steps = &recorded.recording.steps;
        let last_check = steps.iter().rposition(Step::is_passed_assertion);
        // What follows the last check is clean-up, and must not be left undone for nothing.
        let own = uses
            .iter()
            .map(|used| used.step)
            .filter(|&step| Some(step) <= last_check);
        Some((recorded, own.collect_vec())).filter(|(_, own)| !own.is_empty())
    };
    reached
        .uses
        .chunk_by(|a, b| a.recording == b.recording)
        .filter_map(in_one)
        .collect()
}

/// The squares that are tested, and the controls that the traces may have wronged.
fn to_prove<'b>(board: &'b Board) -> impl Iterator<Item = (Square<'b>, &'b Reached)> {
    let squares = board
        .squares()
        .filter(|square| !square.is_minor())
        .filter(|square| square.state() == State::Tested || matches!(square, Square::Control(_)));
    squares.filter_map(|square| Some((square, board.reached.get(square.id())?)))
}

/// The tested controls with a write that cannot be lost, each with the reason.
pub fn obstacles(board: &Board) -> Vec<(SquareId, ProofNote)> {
    let obstacle = |(square, reached): (Square, &Reached)| {
        let Square::Control(control) = square else {
            return None;
        };
        let all = uses(board, reached)
            .into_iter()
            .filter(|_| control.state == State::Tested);
        let usages = all.map(|(recorded, steps)| Usage::new(board, recorded.recording, steps));
        let note = usages
            .into_iter()
            .find_map(|usage| usage.obstacle(control))?;
        Some((control.id.clone(), note))
    };
    to_prove(board).filter_map(obstacle).collect()
}

/// The riskiest first.
pub fn targets<'b>(board: &'b Board, suite: &Suite, kinds: &[FaultKind]) -> Vec<Breakage<'b>> {
    let (mut identities, mut targets) = (FxHashMap::default(), Vec::new());
    for (square, reached) in to_prove(board) {
        let mut faults = Vec::new();
        for (recorded, steps) in uses(board, reached) {
            let test = &suite.tests[recorded.test];
            // Only the runner's own traces say where a step is.
            let is_fit = recorded.execution.test.status == Status::Passed
                && !recorded.recording.files.is_empty();
            if !is_fit {
                continue;
            }
            let usage = Usage::new(board, recorded.recording, steps);
            for way in usage.ways_to_break(square) {
                let identity = identities
                    .entry(std::ptr::from_ref(recorded.recording))
                    .or_insert_with(|| Identity::new(&test.id, recorded.recording));
                let is_of_a_page = matches!(square, Square::Page(_)) && !way.requests.is_empty();
                let forecast = Forecast::under(&way, recorded.recording, is_of_a_page);
                let fault = Fault {
                    key: identity.key(&way, is_of_a_page, &forecast),
                    forecast,
                    recorded,
                    way,
                };
                faults.push((identity.digest, fault));
            }
        }
        // A page is broken by its own request if any test sends one, and else by the step that leads to it.
        let has_a_request = faults
            .iter()
            .any(|(_, fault)| fault.way.kind == FaultKind::FailedRequest);
        let is_spare = |kind| {
            matches!(square, Square::Page(_))
                && kind == FaultKind::DeadControl
                && has_a_request
                && kinds.contains(&FaultKind::FailedRequest)
        };
        faults.retain(|(_, fault)| {
            // A draft that follows a link is there to show that the link works.
            let follows_a_link = fault.recorded.execution.test.has_tag(DRAFT_TAG)
                && fault.recorded.recording.steps[fault.way.steps[0]].operates();
            kinds.contains(&fault.way.kind) && (follows_a_link || !is_spare(fault.way.kind))
        });
        faults.sort_by_key(|(_, fault)| (fault.way.kind, fault.rank()));
        // Another browser runs the same steps.
        let faults = faults.into_iter().unique_by(|(digest, fault)| {
            (
                *digest,
                fault.way.kind,
                &fault.recorded.execution.test.file,
                fault.recorded.execution.test.line,
            )
        });
        let most = if square.state() == State::Tested {
            usize::MAX
        } else {
            TESTS_OF_A_TOUCHED_CONTROL
        };
        for (kind, faults) in &faults
            .map(|(_, fault)| fault)
            .take(most)
            .chunk_by(|fault| fault.way.kind)
        {
            targets.push(Breakage {
                square,
                kind,
                risk: &reached.risk,
                faults: faults.collect(),
            });
        }
    }
    targets.sort_by_key(|target| Reverse(target.risk.priority));
    targets
}

impl Fault<'_> {
    /// Lower for a test that is likelier to notice, and then for a quicker one. A setup test needs a run of its own.
    fn rank(&self) -> (bool, bool, bool, u64) {
        let execution = self.recorded.execution;
        let projects = execution.run.map_or(&[][..], |run| &run.projects);
        let forecast = &self.forecast;
        (
            forecast.expected.is_empty(),
            execution.test.is_setup(projects),
            forecast.possible.is_empty(),
            self.recorded.recording.duration_ms,
        )
    }
}
