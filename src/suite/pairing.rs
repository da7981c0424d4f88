//! Joins one iteration's reports with its traces, which may have been collected apart and in any order.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bare_traces::{as_tests, title_of};
use super::execution::Execution;
use crate::evidence::Iteration;
use crate::evidence::recording::Recording;
use crate::evidence::run::Outcome;
use crate::text::pattern;

/// The index of an execution, and of one of its attempts.
type Place = (usize, usize);

pub fn pair(iteration: &Iteration) -> Vec<Execution<'_>> {
    let reported = iteration
        .runs
        .iter()
        .flat_map(|run| run.tests.iter().enumerate().map(move |test| (run, test)));
    let (mut executions, claimed): (Vec<_>, Vec<_>) = reported
        .map(|(run, (position, test))| Execution {
            position,
            iteration: iteration.number,
            run: Some(run),
            test: Cow::Borrowed(test),
            recordings: vec![Vec::new(); test.attempts.len()],
            claim: test.claim.as_ref(),
            started_at: test
                .attempts
                .iter()
                .filter_map(|attempt| attempt.started_at)
                .max()
                .or(run.started_at),
            partial: run.partial,
        })
        .partition(Execution::is_measured);
    let mut recordings: Vec<_> = iteration.recordings.iter().collect();
    recordings.sort_by_key(|recording| recording.started_at);
    let bare = attach(&mut executions, recordings);
    let mut bare = attach_in_order(&mut executions, bare);
    // A test that was interrupted leaves a trace that its report does not list. It still did not run.
    let mut cut_short: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for execution in executions
        .iter()
        .filter(|execution| !execution.test.status.ran())
    {
        cut_short
            .entry(&execution.test.titles)
            .or_default()
            .extend(execution.run);
    }
    bare.retain(|recording| {
        let mut runs = cut_short
            .get(&title_of(recording).titles)
            .into_iter()
            .flatten();
        !runs.any(|run| run.covers(recording.started_at))
    });
    executions.extend(as_tests(iteration.number, bare));

    if executions
        .iter()
        .all(|execution| execution.run.is_none() && execution.partial)
    {
        executions.extend(claimed);
        return executions;
    }
    // Beside a report, an agent's report only adds notes to the report's tests.
    let claims: FxHashMap<_, _> = claimed
        .iter()
        .map(|execution| (execution.test.id().to_string(), execution.claim))
        .collect();
    for execution in &mut executions {
        execution.claim = execution.names().find_map(|name| *claims.get(&name)?);
    }
    executions
}

/// Only letters and digits survive every runner's way of turning a test's name into a folder's.
fn bare_name(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The attempts that a trace may belong to, each with how far its start lies from the trace's.
fn candidates(
    recording: &Recording,
    executions: &[Execution],
    by_name: &FxHashMap<String, Vec<Place>>,
) -> Vec<(u64, Place)> {
    pattern!(BROWSER, r"(?i)[-_](chromium|chrome|msedge|firefox|webkit)$");
    let attempt = |&(at, number): &Place| &executions[at].test.attempts[number];
    let fitting = |name: String, strictly: bool| -> Vec<(u64, Place)> {
        let places = by_name.get(&name).into_iter().flatten();
        // A report and its traces may have been collected apart, with a label on only one of them.
        let places = places.filter(|(at, _)| {
            recording.label.is_empty() || ["", &recording.label].contains(&executions[*at].label())
        });
        let places =
            places.filter(|place| !strictly || attempt(place).was_running_at(recording.started_at));
        places
            .filter_map(|place| Some((attempt(place).distance_to(recording.started_at)?, *place)))
            .collect()
    };
    let mut candidates = fitting(recording.name.clone(), false);
    let is_as_near = |distance| {
        by_name.get(&recording.name).is_none_or(|named| {
            named
                .iter()
                .any(|place| attempt(place).distance_to(recording.started_at) == Some(distance))
        })
    };
    let titled = fitting(
        format!("title {}", title_of(recording).titles.join(" › ")),
        true,
    );
    candidates.extend(
        titled
            .into_iter()
            .filter(|(distance, _)| *distance != u64::MAX && is_as_near(*distance)),
    );
    // Java names a trace's folder for its class, its method and its browser.
    for name in [&*recording.name, &BROWSER.replace(&recording.name, "")] {
        if candidates.is_empty() && !recording.from_runner {
            candidates = fitting(format!("loose {}", bare_name(name)), false);
        }
    }
    candidates
}

/// Gives each trace to the attempt that names it or has its title, and returns the rest.
fn attach<'e>(
    executions: &mut [Execution<'e>],
    recordings: Vec<&'e Recording>,
) -> Vec<&'e Recording> {
    let mut by_name: FxHashMap<String, Vec<Place>> = FxHashMap::default();
    for (at, execution) in executions.iter().enumerate() {
        for (number, attempt) in execution.test.attempts.iter().enumerate() {
            let Some(name) = &attempt.trace else { continue };
            let test = &execution.test;
            for name in [
                name.clone(),
                format!("title {}", test.title()),
                format!("loose {}", bare_name(name)),
                format!("loose {}", bare_name(&test.title())),
            ] {
                by_name.entry(name).or_default().push((at, number));
            }
        }
    }
    // Jobs that run at the same time have traces of the same name. The likeliest pairs are made first.
    let mut pairs = Vec::new();
    for (index, recording) in recordings.iter().enumerate() {
        for (distance, (at, number)) in candidates(recording, executions, &by_name) {
            let has_passed = executions[at].test.attempts[number].outcome == Outcome::Passed;
            let disagrees = recording.from_runner && has_passed == recording.error.is_some();
            pairs.push(((disagrees, distance), index, (at, number)));
        }
    }
    let mut owners: FxHashMap<usize, Option<Place>> = FxHashMap::default();
    for (_, index, (at, number)) in pairs.into_iter().sorted().dedup() {
        let (recording, owner) = (recordings[index], owners.entry(index).or_default());
        // A library writes a trace for each context; the runner writes one for the attempt.
        let is_taken = recording.from_runner && !executions[at].recordings[number].is_empty();
        if !is_taken
            && owner.is_none_or(|owner| is_the_same_attempt(executions, owner, (at, number)))
        {
            executions[at].recordings[number].push(recording);
            owner.get_or_insert((at, number));
        }
    }
    // A trace that lost its attempt to another, and ended otherwise, is of a run whose report is missing.
    let hides_a_failure = |index: usize| recordings[index].error.is_some();
    let left = (0..recordings.len()).filter(|&index| {
        owners
            .get(&index)
            .is_none_or(|owner| owner.is_none() && hides_a_failure(index))
    });
    left.map(|index| recordings[index]).collect()
}

/// Two reports of one run name the same attempt twice. JUnit XML gives it no time.
fn is_the_same_attempt(executions: &[Execution], one: Place, other: Place) -> bool {
    let [(one, first), (other, second)] =
        [one, other].map(|(at, number)| (&executions[at], &executions[at].test.attempts[number]));
    let times_agree = match (first.started_at, second.started_at) {
        (None, None) => one.started_at == other.started_at,
        (Some(a), Some(b)) => a == b,
        _ => true,
    };
    let is_one_report = one
        .run
        .zip(other.run)
        .is_some_and(|(a, b)| std::ptr::eq(a, b));
    times_agree && !is_one_report && first.outcome == second.outcome
}

/// pytest spells a Japanese test name in Latin letters for its folder. As many tests as traces then pair up in order.
fn attach_in_order<'e>(
    executions: &mut [Execution<'e>],
    recordings: Vec<&'e Recording>,
) -> Vec<&'e Recording> {
    let is_waiting = |execution: &&mut Execution| {
        let is_untimed = matches!(execution.test.attempts.as_slice(), [only] if only.started_at.is_none() && only.trace.is_some());
        is_untimed
            && !execution.is_traced()
            && !execution.test.titles.iter().all(|title| title.is_ascii())
    };
    let waiting: Vec<_> = executions.iter_mut().filter(is_waiting).collect();
    if waiting.len() != recordings.len() || recordings.iter().any(|recording| recording.from_runner)
    {
        return recordings;
    }
    for (execution, recording) in waiting.into_iter().zip(recordings) {
        execution.recordings[0].push(recording);
    }
    Vec::new()
}
