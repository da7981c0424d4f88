//! Makes one result of all that an iteration says about one test.
//!
//! A failure gives way only to a run that is known to have followed it. Any other result stands beside it, as a repeat does.
//! A pass that follows a failure is a repair if the code has changed in between, and else shows that the test is flaky.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::environments::Environments;
use super::execution::Execution;
use crate::evidence::ids::TestId;
use crate::evidence::run::{Run, Selection, Status, TestRun};

/// What the reports of one iteration are to each other.
pub struct Runs<'e> {
    /// Those that ran only what another had left failing.
    reruns: FxHashSet<*const Run>,
    /// For a run of the whole suite, the later ones of the same suite.
    successors: FxHashMap<*const Run, Vec<Summary<'e>>>,
}

#[derive(Clone)]
struct Summary<'e> {
    run: &'e Run,
    tests: std::rc::Rc<BTreeSet<TestId>>,
    projects: BTreeSet<&'e str>,
}

fn ordinary(run: &Run) -> impl Iterator<Item = &TestRun> {
    run.tests
        .iter()
        .filter(|test| !test.is_setup(&run.projects))
}

impl<'e> Runs<'e> {
    pub fn new(runs: &'e [Run], environments: &Environments) -> Self {
        let mut related = Self {
            reruns: FxHashSet::default(),
            successors: FxHashMap::default(),
        };
        let reports = runs.iter().filter(|run| run.agent.is_none());
        for same in reports
            .into_group_map_by(|run| (environments.environment_of(run), run.shard))
            .into_values()
            .filter(|same| same.len() > 1)
        {
            let summary = |run: &'e Run| Summary {
                run,
                tests: BTreeSet::from_iter(ordinary(run).map(TestRun::id)).into(),
                projects: run.tests.iter().map(|test| &*test.project).collect(),
            };
            let all = same.into_iter().map(summary).collect_vec();
            related.reruns.extend(
                all.iter()
                    .filter(|later| all.iter().any(|first| is_rerun_of(later, first)))
                    .map(|later| std::ptr::from_ref(later.run)),
            );
            let whole = all
                .iter()
                .filter(|own| {
                    !own.run.partial
                        && own.run.selection == Selection::All
                        && own.run.shard.is_none()
                        && own.run.errors.is_empty()
                        && !related.reruns.contains(&std::ptr::from_ref(own.run))
                })
                .collect_vec();
            for first in &whole {
                let later = whole.iter().filter(|later| {
                    later.run.order() > first.run.order() && !later.tests.is_disjoint(&first.tests)
                });
                related
                    .successors
                    .insert(first.run, later.map(|&later| later.clone()).collect());
            }
        }
        related
    }

    fn is_rerun(&self, execution: &Execution) -> bool {
        execution.is_of_last_failed()
            || execution
                .run
                .is_some_and(|run| self.reruns.contains(&std::ptr::from_ref(run)))
    }

    /// Whether a later run of the whole suite no longer had the test.
    pub fn was_removed(&self, execution: &Execution, id: &TestId) -> bool {
        let Some(run) = execution
            .run
            .filter(|run| !execution.test.is_setup(&run.projects))
        else {
            return false;
        };
        let later = self
            .successors
            .get(&std::ptr::from_ref(run))
            .into_iter()
            .flatten();
        let last = later
            .filter(|later| later.projects.contains(&*execution.test.project))
            .max_by_key(|later| later.run.order());
        last.is_some_and(|last| !last.tests.contains(id))
    }

    /// The one result, and whether it rests on runs of which nothing says how they are related.
    pub fn merge(&self, mut all: Vec<Execution<'e>>) -> Option<(Execution<'e>, bool)> {
        if all.len() == 1 {
            return Some((all.pop()?, false));
        }
        // A timed report tells more than JUnit XML of the same run.
        all.sort_by_cached_key(|own| {
            (
                own.test
                    .attempts
                    .iter()
                    .all(|attempt| attempt.started_at.is_none()),
                own.started_at,
                own.run.map(|run| run.source.clone()),
            )
        });
        let mut distinct: Vec<Execution> = Vec::new();
        for execution in all {
            match distinct
                .iter_mut()
                .find(|known| is_the_same_result(known, &execution))
            {
                Some(known) if !known.is_traced() => *known = execution,
                Some(_) => {}
                None => distinct.push(execution),
            }
        }
        let joined = distinct
            .iter()
            .filter_map(|own| own.run?.joined.clone())
            .collect_vec();
        distinct.retain(|own| {
            own.run
                .and_then(|run| run.joined.as_ref())
                .is_none_or(|(source, iteration)| {
                    joined
                        .iter()
                        .all(|(other, later)| other != source || later <= iteration)
                })
        });
        let may_follow = |own: &Execution| {
            let mut others = distinct.iter();
            own.partial
                || self.is_rerun(own)
                || others.any(|first| self.follows(own, first) && own.has_other_code_than(first))
        };
        let may_follow = distinct.iter().map(may_follow).collect_vec();
        let (mut later, mut firsts) = (Vec::new(), Vec::new());
        for (execution, may_follow) in distinct.into_iter().zip(may_follow) {
            if may_follow {
                later.push(execution);
            } else {
                firsts.push(execution);
            }
        }
        if firsts.is_empty() {
            let place = |own: &Execution| (self.is_rerun(own), own.collection());
            let start = later.iter().map(place).min();
            (firsts, later) = later.into_iter().partition(|own| Some(place(own)) == start);
        }
        let follows_them = |own: &Execution| firsts.iter().all(|first| self.follows(own, first));
        let (mut later, beside): (Vec<_>, Vec<_>) = later.into_iter().partition(follows_them);
        firsts.extend(beside);
        later.sort_by_key(|own| (own.collection(), own.started_at));
        let is_setup =
            |own: &Execution| own.test.is_setup(own.run.map_or(&[], |run| &run.projects));
        let is_a_repeat = |own: &&Execution| {
            own.run.is_none()
                && own
                    .all_recordings()
                    .any(|trace| trace.name.contains("-repeat"))
        };
        let is_unclear = firsts
            .iter()
            .filter(|own| !is_a_repeat(own) && !is_setup(own))
            .count()
            > 1;
        let firsts = firsts
            .into_iter()
            .reduce(|first, next| combined(first, next, TestRun::add_repeat))?;
        Some((later.into_iter().fold(firsts, followed_by), is_unclear))
    }

    fn follows(&self, later: &Execution, first: &Execution) -> bool {
        // Each shard runs the setup tests for itself.
        let shards = [later, first].map(|own| own.run.and_then(|run| run.shard));
        if matches!(shards, [Some(one), Some(other)] if one != other) && !self.is_rerun(later) {
            return false;
        }
        let by_clock = later.started_at > first.started_at;
        match later.collection().cmp(&first.collection()) {
            Ordering::Greater => true,
            Ordering::Less => by_clock && self.is_rerun(later),
            Ordering::Equal => by_clock,
        }
    }
}

/// A test's result in a new iteration, given its last one. Only a rerun of the same code makes a failure flaky.
pub fn after<'e>(last: Option<&Execution<'e>>, next: Execution<'e>) -> Execution<'e> {
    let Some(last) = last else {
        return next;
    };
    let mends_a_failure = last.test.status == Status::Failed && next.test.succeeded();
    if !mends_a_failure || !next.is_of_last_failed() {
        return next;
    }
    let (iteration, run) = (next.iteration, next.run);
    Execution {
        iteration,
        run,
        ..followed_by(last.clone(), next)
    }
}

fn followed_by<'e>(first: Execution<'e>, next: Execution<'e>) -> Execution<'e> {
    if next.test.status.ran() && next.has_other_code_than(&first) {
        Execution {
            partial: first.partial && next.partial,
            ..next
        }
    } else {
        combined(first, next, TestRun::add_rerun)
    }
}

/// Older reports do not say that they are of `--last-failed`. It has what had failed, and leaves out what had passed.
fn is_rerun_of(later: &Summary, first: &Summary) -> bool {
    let leaves_out_a_pass = ordinary(first.run).any(|test| test.status == Status::Passed);
    later.run.selection == Selection::All
        && leaves_out_a_pass
        && has_only_failures_of(later.run, first.run)
}

/// Whether a run has tests, and another had left each of them failing. Setup tests and skipped ones do not count.
pub fn has_only_failures_of(later: &Run, first: &Run) -> bool {
    let failed: BTreeSet<_> = ordinary(first)
        .filter(|test| test.needs_a_rerun())
        .map(TestRun::id)
        .collect();
    let mut tests = ordinary(later)
        .filter(|test| test.status != Status::Skipped)
        .peekable();
    tests.peek().is_some() && tests.all(|test| failed.contains(&test.id()))
}

/// One run may be told by several reports.
fn is_the_same_result(one: &Execution, other: &Execution) -> bool {
    let has_one_trace = one.all_recordings().any(|own| {
        other
            .all_recordings()
            .any(|theirs| std::ptr::eq(own, theirs))
    });
    let times = |own: &Execution| {
        own.test
            .attempts
            .iter()
            .map(|attempt| attempt.started_at)
            .collect_vec()
    };
    let is_timed = times(one).iter().any(Option::is_some);
    one.test.status == other.test.status
        && (has_one_trace || is_timed && times(one) == times(other) || !one.test.status.ran())
}

fn combined<'e>(
    mut first: Execution<'e>,
    next: Execution<'e>,
    add: fn(&mut TestRun, TestRun),
) -> Execution<'e> {
    add(first.test.to_mut(), next.test.into_owned());
    first.recordings.extend(next.recordings);
    Execution {
        started_at: first.started_at.max(next.started_at),
        partial: first.partial && next.partial,
        run: first.run.or(next.run),
        claim: first.claim.or(next.claim),
        ..first
    }
}
