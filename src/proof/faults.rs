//! The faults of each tested square: which step of which test each one breaks.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::forecast::Forecast;
use super::identity::Identity;
use crate::board::square::{Square, State};
use crate::board::{Board, TestRecording, Tested, Use};
use crate::config::FaultKind;
use crate::evidence::consequence::Request;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::run::Status;
use crate::playwright::expected::is_one_off;
use crate::risk::{Purpose, Risk};
use crate::suite::Suite;
use crate::urls;

/// One way to break one square. It is noticed once any test notices.
pub struct Target<'b> {
    pub square: Square<'b>,
    pub kind: FaultKind,
    pub risk: &'b Risk,
    /// One for each test that could notice, the likeliest first. Never empty.
    pub faults: Vec<Fault<'b>>,
}

pub struct Fault<'b> {
    /// It stays the same until the test's steps change.
    pub key: String,
    pub kind: FaultKind,
    pub recorded: TestRecording<'b>,
    /// Each time that the test uses the square, since a real break would spare none. Never empty.
    pub steps: Vec<usize>,
    pub request: Option<&'b Request>,
    pub forecast: Forecast,
}

/// The recordings that use a square, each with those of its steps that a later step could notice.
fn uses<'b>(board: &'b Board, tested: &Tested) -> Vec<(TestRecording<'b>, Vec<usize>)> {
    let in_one = |uses: &[Use]| {
        let recorded = board.test_recordings[uses[0].recording];
        let steps = &recorded.recording.steps;
        let last_check = steps.iter().rposition(Step::is_passed_assertion);
        // What follows the last check is clean-up, and must not be left undone for nothing.
        let own = uses
            .iter()
            .map(|used| used.step)
            .filter(|&step| Some(step) < last_check);
        Some((recorded, own.collect_vec())).filter(|(_, own)| !own.is_empty())
    };
    tested
        .uses
        .chunk_by(|a, b| a.recording == b.recording)
        .filter_map(in_one)
        .collect()
}

fn tested<'b>(board: &'b Board) -> impl Iterator<Item = (Square<'b>, &'b Tested)> {
    let squares = board
        .squares()
        .filter(|square| square.state() == State::Tested);
    squares.filter_map(|square| Some((square, board.tested.get(square.id())?)))
}

/// The tested controls on whose work no later step depends, in any test.
pub fn likely_unnoticed(board: &Board) -> BTreeSet<SquareId> {
    let is_likely = |(square, tested): &(Square, &Tested)| {
        let is_unheeded = |used: &Use| {
            Forecast::of(
                board.test_recordings[used.recording].recording,
                &[used.step],
            )
            .is_silent()
        };
        matches!(square, Square::Control(_))
            && !tested.uses.is_empty()
            && tested.uses.iter().all(is_unheeded)
    };
    tested(board)
        .filter(is_likely)
        .map(|(square, _)| square.id().clone())
        .collect()
}

/// The riskiest first.
pub fn targets<'b>(board: &'b Board, suite: &Suite, kinds: &[FaultKind]) -> Vec<Target<'b>> {
    let (mut identities, mut targets) = (FxHashMap::default(), Vec::new());
    for (square, tested) in tested(board) {
        let mut faults = Vec::new();
        for (recorded, steps) in uses(board, tested) {
            let test = &suite.tests[recorded.test];
            // Only the runner's own traces say where a step is.
            let is_fit = recorded.execution.test.status == Status::Passed
                && !recorded.recording.files.is_empty();
            for (kind, steps, request) in ways_to_break(board, square, recorded.recording, steps)
                .into_iter()
                .filter(|_| is_fit)
            {
                let identity = identities
                    .entry(std::ptr::from_ref(recorded.recording))
                    .or_insert_with(|| Identity::new(&test.id, recorded.recording));
                let is_of_a_page = matches!(square, Square::Page(_)) && request.is_some();
                let fault = Fault {
                    key: identity.key(kind, &steps, is_of_a_page),
                    forecast: Forecast::under(kind, recorded.recording, &steps, is_of_a_page),
                    kind,
                    recorded,
                    steps,
                    request,
                };
                faults.push((identity.digest, fault));
            }
        }
        // A page is broken by its own request if any test sends one, and else by the step that leads to it.
        let has_a_request = faults
            .iter()
            .any(|(_, fault)| fault.kind == FaultKind::FailedRequest);
        let is_spare = |kind| {
            matches!(square, Square::Page(_))
                && kind == FaultKind::DeadControl
                && has_a_request
                && kinds.contains(&FaultKind::FailedRequest)
        };
        faults.retain(|(_, fault)| kinds.contains(&fault.kind) && !is_spare(fault.kind));
        faults.sort_by_key(|(_, fault)| (fault.kind, fault.rank()));
        // Another browser runs the same steps.
        let faults = faults.into_iter().unique_by(|(digest, fault)| {
            (
                *digest,
                fault.kind,
                &fault.recorded.execution.test.file,
                fault.recorded.execution.test.line,
            )
        });
        for (kind, faults) in &faults.map(|(_, fault)| fault).chunk_by(|fault| fault.kind) {
            targets.push(Target {
                square,
                kind,
                risk: &tested.risk,
                faults: faults.collect(),
            });
        }
    }
    targets.sort_by_key(|target| Reverse(target.risk.priority));
    targets
}

type Way<'b> = (FaultKind, Vec<usize>, Option<&'b Request>);

fn ways_to_break<'b>(
    board: &Board,
    square: Square,
    recording: &'b Recording,
    mut steps: Vec<usize>,
) -> Vec<Way<'b>> {
    steps.retain(|&step| {
        recording.steps[step].line.is_some() && is_interceptable(&recording.steps[step])
    });
    let first = |is_wanted: &dyn Fn(&Step, &Request) -> bool| {
        let own = |&index: &usize| {
            let step = &recording.steps[index];
            let mut requests = step.requests().iter();
            Some((
                index,
                requests.find(|request| request.status < 400 && is_wanted(step, request))?,
            ))
        };
        let (_, request) = steps.iter().find_map(own)?;
        Some((
            steps
                .iter()
                .filter_map(own)
                .map(|(index, _)| index)
                .collect_vec(),
            request,
        ))
    };
    let is_the_apps =
        |request: &Request| request.shown.is_some() || board.places.of(&request.url).is_some();
    let (write, read, shown) = match square {
        Square::Page(_) => (
            None,
            first(&|step, request| {
                request.is_page
                    && !request.writes
                    && is_the_apps(request)
                    && !step
                        .requests()
                        .iter()
                        .any(|other| other.is_page && other.writes)
            }),
            first(&|_, request| request.shown.is_some()),
        ),
        Square::Control(control) => {
            let is_own_write = |request: &Request| {
                request.writes
                    && board
                        .writes
                        .own(&request.method, &request.url, request.status, &board.places)
                        .is_some()
            };
            let is_own_read = |step: &Step, request: &Request| {
                // What a page loads by itself may come just after the test has begun to type.
                let is_asked_for = !matches!(step.call, Call::Fill | Call::Type)
                    || step.value.as_ref().is_some_and(|value| {
                        urls::parameters(&request.url).any(|(_, sent)| sent.contains(value))
                    });
                let stays = request.is_page || !leaves_its_page(board, recording, step);
                !request.writes
                    && (request.is_html || request.shown.is_some())
                    && is_the_apps(request)
                    && is_asked_for
                    && stays
            };
            let write = first(&|step, request| {
                is_own_write(request)
                    && (!matches!(step.call, Call::Fill | Call::Type) || control.form.is_none())
            });
            // A search may be sent by POST.
            let stores = |request: &Request| {
                request.method != "POST"
                    || request.status != 200
                    || !request.operation.is_empty()
                    || !matches!(
                        control.purpose,
                        Purpose::Filters
                            | Purpose::Shows
                            | Purpose::TakesValue
                            | Purpose::Downloads
                            | Purpose::FormatsText
                    )
            };
            // A button that only moves on may be a form all the same, with nothing in it to store.
            let only_moves_on = |steps: &[usize], request: &Request| {
                let follows_input = recording.steps[..steps[0]]
                    .iter()
                    .rev()
                    .take_while(|step| !step.call.navigates() && step.requests().is_empty())
                    .any(Step::operates);
                let names_a_record = request.url.split('/').skip(3).any(is_one_off);
                request.is_page
                    && !follows_input
                    && !names_a_record
                    && control.purpose != Purpose::Deletes
                    && leaves_its_page(board, recording, &recording.steps[steps[0]])
            };
            let read = write.clone().or_else(|| first(&is_own_read));
            (
                write.filter(|(steps, request)| {
                    request.reply.is_some() && stores(request) && !only_moves_on(steps, request)
                }),
                read,
                first(&|step, request| request.shown.is_some() && is_own_read(step, request)),
            )
        }
    };
    let by_request = [
        (FaultKind::LostWrite, write),
        (FaultKind::FailedRequest, read),
        (FaultKind::WrongData, shown),
    ];
    let by_request = by_request
        .into_iter()
        .filter_map(|(kind, found)| found.map(|(steps, request)| (kind, steps, Some(request))));
    let dead = (!steps.is_empty()).then(|| (FaultKind::DeadControl, steps.clone(), None));
    dead.into_iter().chain(by_request).collect()
}

/// Whether the runner sees it as an action.
pub fn is_interceptable(step: &Step) -> bool {
    step.call.navigates() || step.call.is_operation() && step.call != Call::BlindClick
}

fn leaves_its_page(board: &Board, recording: &Recording, step: &Step) -> bool {
    let page = |url: &str| board.places.of(url).map(|place| place.pattern);
    let after = step
        .consequence
        .as_ref()
        .and_then(|consequence| consequence.url.as_deref());
    after
        .zip(recording.view(step.view))
        .is_some_and(|(after, view)| page(after) != page(view.tab_url()))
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
