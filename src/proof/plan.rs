//! The plan that the fault runner follows. templates/faults/journal.cjs describes the same types.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::Standing;
use super::faults::{self, Breakage, Fault};
use super::record::breakage;
use super::source::place_of;
use super::ways::is_interceptable;
use crate::board::square::Proof;
use crate::board::{Board, TestRecording};
use crate::config::{Config, FaultKind};
use crate::evidence::recording::{Call, Step};
use crate::evidence::request::Request;
use crate::evidence::sight::ReadReadout;
use crate::evidence::verdict::Verdicts;
use crate::judge::notice::Action;
use crate::judge::request::vocabulary::{VOCABULARY, Vocabulary};
use crate::lang::Lang;
use crate::playwright::expected::request_of;
use crate::playwright::runner::{RunnableTest, secret_names};
use crate::suite::Suite;
use crate::text::{excerpt, hash};

/// What a failing step waits, and a new worker takes, beyond the test's own time.
const OVERHEAD_MS: u64 = 700;

const SURE_TESTS: usize = 5;

pub struct Options {
    pub budget_ms: Option<u64>,
    /// Faults without a clear verdict are tried again.
    pub retries: bool,
    /// Each test gets the faults of its own actions and checks that need few runs, and no others.
    pub is_quick: bool,
    /// If there are any, only the tests of these specs and folders get faults.
    pub specs: Vec<String>,
    pub lang: Lang,
}

#[derive(Serialize)]
pub struct FaultPlan {
    /// Whoever writes the file sets it.
    pub format_version: u32,
    /// Changes with the faults, so that an interrupted run goes on only with its own plan.
    id: String,
    lang: Lang,
    budget_ms: Option<u64>,
    vocabulary: &'static Vocabulary,
    /// A pattern for the names of the variables whose values the runner keeps out of its log.
    secret_names: String,
    pub tests: Vec<PlannedTest>,
    pub targets: Vec<PlannedTarget>,
    /// How many targets have their verdict, and how many do not fit the budget.
    pub decided: usize,
    pub over_budget: usize,
}

#[derive(Serialize)]
pub struct PlannedTarget {
    label: String,
    faults: Vec<String>,
    pub ms: u64,
}

#[derive(Serialize)]
pub struct PlannedTest {
    #[serde(flatten)]
    test: RunnableTest,
    is_first: bool,
    is_a_draft: bool,
    waits: BTreeMap<String, u64>,
    faults: Vec<PlannedFault>,
}

#[derive(Serialize)]
struct PlannedFault {
    key: String,
    kind: FaultKind,
    calls: Vec<PlannedCall>,
    requests: Vec<PlannedRequest>,
    lasts: bool,
    readout: Option<ReadReadout>,
    field: Option<String>,
    excused: Vec<PlannedCall>,
    next: Option<String>,
    is_silent: bool,
    expected: Vec<String>,
    possible: Vec<String>,
}

#[derive(Serialize)]
struct PlannedCall {
    method: &'static str,
    place: String,
    nth: usize,
}

#[derive(PartialEq, Eq, Hash, Clone, Serialize)]
struct PlannedRequest {
    method: String,
    url: String,
    operation: String,
    status: u16,
    is_page: bool,
    pointers: Vec<String>,
}

pub fn plan(
    board: &Board,
    suite: &Suite,
    config: &Config,
    verdicts: &Verdicts,
    options: &Options,
) -> FaultPlan {
    let mut all = faults::targets(board, suite, &config.proof.faults);
    if !options.specs.is_empty() {
        let is_named = |fault: &Fault| {
            options
                .specs
                .iter()
                .any(|spec| fault.recorded.execution.lies_in(spec))
        };
        all.iter_mut()
            .for_each(|target| target.faults.retain(is_named));
        all.retain(|target| !target.faults.is_empty());
    }
    let standing = Standing::new(&all, verdicts);
    if options.is_quick {
        all = all.into_iter().flat_map(for_each_test).collect();
    }
    let is_due = |fault: &&Fault| {
        standing
            .verdict_on(fault)
            .is_none_or(|verdict| options.retries && !verdict.outcome.is_conclusive())
    };
    let open = all
        .iter()
        .filter(|target| standing.proof(target) == Proof::Untried);
    let open = open.map(|target| {
        (
            target,
            first_few(target.faults.iter().filter(is_due).collect()),
        )
    });
    let open = open.filter(|(_, faults)| !faults.is_empty()).collect_vec();
    let (mut tests, mut targets, mut total_ms) = (Vec::<PlannedTest>::new(), Vec::new(), 0);
    let runs = suite.current().map(|test| &*test.latest().test);
    let in_files = runs.into_group_map_by(|test| (&test.project, &test.file));
    let (mut positions, mut earlier) = (BTreeMap::new(), Vec::new());
    for (target, faults) in &open {
        let ms = estimate(faults, |test| positions.contains_key(&test));
        if !targets.is_empty()
            && options
                .budget_ms
                .is_some_and(|budget| total_ms + ms > budget)
        {
            continue;
        }
        total_ms += ms;
        for fault in faults {
            let position = *positions.entry(fault.recorded.test).or_insert_with(|| {
                let own = &fault.recorded.execution.test;
                let mut others = in_files
                    .get(&(&own.project, &own.file))
                    .into_iter()
                    .flatten();
                let is_first =
                    !others.any(|other| other.line <= own.line && other.titles != own.titles);
                tests.push(PlannedTest::new(fault.recorded, is_first, suite));
                tests.len() - 1
            });
            let planned = &mut tests[position].faults;
            if planned.iter().all(|other| other.key != fault.key) {
                planned.push(PlannedFault::new(fault, target));
            }
            earlier.push((
                &fault.key,
                verdicts.get(&fault.key).map(|verdict| verdict.at),
            ));
        }
        let what = breakage(target.kind, target.square.id().is_page(), options.lang);
        targets.push(PlannedTarget {
            label: format!(
                "{}, {what}",
                excerpt(&target.square.describe(options.lang), 120)
            ),
            faults: faults.iter().map(|fault| fault.key.clone()).collect(),
            ms,
        });
    }
    FaultPlan {
        format_version: 0,
        id: hash(serde_json::json!(earlier).to_string()),
        lang: options.lang,
        budget_ms: options.budget_ms,
        vocabulary: &VOCABULARY,
        secret_names: secret_names(),
        decided: all.len() - open.len(),
        over_budget: open.len() - targets.len(),
        tests,
        targets,
    }
}

/// The quick faults of a target, each by itself, so that no test is spared because another has noticed.
fn for_each_test(target: Breakage) -> impl Iterator<Item = Breakage> {
    let is_quick = |fault: &Fault| {
        let (recording, first) = (fault.recorded.recording, fault.way.steps[0]);
        let mut sign_ins = recording.sign_ins.iter();
        if sign_ins.any(|sign_in| sign_in.steps.contains(&first)) {
            return false;
        }
        // A step that only leads to the next is not what its test is about.
        let is_checked = |&at: &usize| {
            recording
                .steps
                .get(at + 1)
                .is_some_and(|next| !next.call.is_action())
        };
        if !fault.way.steps.iter().any(is_checked) {
            return false;
        }
        let action = Action::new(recording, first);
        let mut actions = recording
            .operations()
            .map(|(at, _)| Action::new(recording, at));
        match fault.way.kind {
            FaultKind::DeadControl => action.sender().is_none_or(|sender| sender.index == first),
            FaultKind::LostWrite => !actions.any(|own| own.writes() && own.is_refused()),
            _ => next_step(fault).is_some(),
        }
    };
    let quick = target.faults.into_iter().filter(is_quick);
    quick.map(move |fault| Breakage {
        faults: vec![fault],
        ..target
    })
}

/// A control that thousands of tests use needs few of them. If these do not notice, the next plan has the next ones.
fn first_few<'f, 'b>(mut faults: Vec<&'f Fault<'b>>) -> Vec<&'f Fault<'b>> {
    if faults
        .get(SURE_TESTS)
        .is_some_and(|fault| !fault.forecast.expected.is_empty())
    {
        faults.truncate(SURE_TESTS);
    }
    faults
}

/// The runs up to the first test that is expected to notice, and that test's run without a fault.
fn estimate(faults: &[&Fault], is_planned: impl Fn(usize) -> bool) -> u64 {
    let runs = faults
        .iter()
        .take_while_inclusive(|fault| fault.forecast.expected.is_empty());
    let cost = |fault: &&Fault| {
        // A lost write is answered with the reply that the run without a fault got.
        let has_use_for_one = !fault.forecast.is_silent() || fault.way.kind == FaultKind::LostWrite;
        let needs_a_control = has_use_for_one && !is_planned(fault.recorded.test);
        // A fault that needs no run of its own shares one with the others of its test.
        let is_shared = fault.forecast.is_silent() && is_planned(fault.recorded.test)
            || next_step(fault).is_some();
        let runs = u64::from(!is_shared) + u64::from(needs_a_control);
        fault.recorded.recording.duration_ms * runs + OVERHEAD_MS
    };
    runs.map(cost).sum()
}

impl PlannedTest {
    fn new(recorded: TestRecording, is_first: bool, suite: &Suite) -> Self {
        let recording = recorded.recording;
        let timed = recording
            .steps
            .iter()
            .filter_map(|step| Some((place_of(recording, step)?, u64::from(step.duration_ms))));
        let whole = ("test".to_owned(), recording.duration_ms);

        Self {
            test: RunnableTest::new(recorded.execution, &suite.tests[recorded.test].id),
            is_first,
            is_a_draft: recorded.execution.is_othellos(),
            waits: timed
                .chain([whole])
                .into_grouping_map()
                .max()
                .into_iter()
                .collect(),
            faults: Vec::new(),
        }
    }
}

impl PlannedFault {
    fn new(fault: &Fault, target: &Breakage) -> Self {
        let recording = fault.recorded.recording;
        let place = |&index: &usize| place_of(recording, &recording.steps[index]);
        let call = |index: &usize| {
            let step = &recording.steps[*index];
            let earlier = recording.steps[..*index]
                .iter()
                .filter(|other| is_counted_with(other, step) && other.line == step.line);
            Some(PlannedCall {
                method: methods_of(step.call),
                nth: earlier
                    .filter(|other| place_of(recording, other) == place(index))
                    .count(),
                place: place(index)?,
            })
        };
        let request = |request: &&Request| {
            Some(PlannedRequest {
                method: request.method.clone(),
                url: request_of(&url::Url::parse(&request.url).ok()?),
                operation: request.operation.clone(),
                status: request.status,
                is_page: request.is_page,
                pointers: request
                    .shown
                    .iter()
                    .flat_map(|shown| shown.pointers.clone())
                    .collect(),
            })
        };
        let way = &fault.way;
        let places = |steps: &[usize]| steps.iter().filter_map(place).unique().collect();
        Self {
            key: fault.key.clone(),
            kind: way.kind,
            calls: way.steps.iter().filter_map(call).collect(),
            requests: way.requests.iter().filter_map(request).unique().collect(),
            lasts: target.square.id().is_page(),
            readout: way.readout.map(|(_, readout)| readout.clone()),
            field: Action::new(recording, way.steps[0])
                .field_name()
                .map(str::to_owned),
            excused: fault.forecast.excused.iter().filter_map(call).collect(),
            next: next_step(fault).as_ref().and_then(place),
            is_silent: fault.forecast.is_silent(),
            expected: places(&fault.forecast.expected),
            possible: places(&fault.forecast.where_it_may_fail(recording)),
        }
    }
}

/// The step that fails at once under a fault, if the runner can take the fault back then, and let the test go on.
fn next_step(fault: &Fault) -> Option<usize> {
    let (way, steps) = (&fault.way, &fault.recorded.recording.steps);
    let first = way.steps[0];
    let next = way.readout.map_or(first + 1, |(check, _)| check);
    let can_be_taken_back = way.readout.is_some()
        || way.kind == FaultKind::DeadControl
        || way.kind == FaultKind::FailedRequest && steps[first].call == Call::Goto;
    (can_be_taken_back
        && fault.forecast.expected.contains(&next)
        && is_sent_to_the_browser(&steps[next]))
    .then_some(next)
}

fn is_sent_to_the_browser(step: &Step) -> bool {
    step.target.is_some() || matches!(step.matcher.as_deref(), Some("toHaveURL" | "toHaveTitle"))
}

/// The runner counts the actions of a line, and apart from those its assertions on the page.
fn is_counted_with(other: &Step, step: &Step) -> bool {
    if step.call == Call::Assertion {
        other.call == Call::Assertion && is_sent_to_the_browser(other)
    } else {
        is_interceptable(other)
    }
}

/// A pattern for the names that Playwright's protocol has for an action.
fn methods_of(call: Call) -> &'static str {
    match call {
        Call::Goto | Call::Reload | Call::GoBack | Call::GoForward => "^go|reload",
        Call::Fill => "fill",
        Call::Type => "[tT]ype|InsertText",
        Call::Press => "[pP]ress",
        Call::Check | Call::Uncheck => "check",
        Call::Select => "selectOption",
        Call::Upload => "setInputFile|^drop",
        Call::Drag => "dragAndDrop",
        Call::Dispatch => "dispatchEvent",
        Call::Assertion => "expect",
        _ => "click|tap",
    }
}
