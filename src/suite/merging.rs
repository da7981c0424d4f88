//! Makes one result of all that an iteration says about one test.
//!
//! A failure gives way only to a run that is known to have followed it. Any other result stands beside it, as a repeat does.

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

/// Clocks decide only between the runs of one `collect`.
fn order(run: &Run) -> (usize, Option<u32>, Option<i64>) {
    (
        run.collection,
        run.joined.as_ref().map(|(_, iteration)| *iteration),
        run.started_at,
    )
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
            .into_group_map_by(|run| (environments.of(run), run.shard))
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
                    order(later.run) > order(first.run) && !later.tests.is_disjoint(&first.tests)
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
            .max_by_key(|later| order(later.run));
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
        let may_follow = |own: &Execution| own.partial || self.is_rerun(own);
        let (mut later, mut firsts): (Vec<_>, Vec<_>) = distinct.into_iter().partition(may_follow);
        if firsts.is_empty() {
            (later, firsts) = later.into_iter().partition(|own| self.is_rerun(own));
        }
        let follows_them = |own: &Execution| {
            !firsts.is_empty() && firsts.iter().all(|first| self.follows(own, first))
        };
        let (mut later, beside): (Vec<_>, Vec<_>) = later.into_iter().partition(follows_them);
        firsts.extend(beside);
        later.sort_by_key(|own| (own.run.map(|run| run.collection), own.started_at));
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
        Some((
            later.into_iter().fold(firsts, |first, next| {
                combined(first, next, TestRun::add_rerun)
            }),
            is_unclear,
        ))
    }

    fn follows(&self, later: &Execution, first: &Execution) -> bool {
        let by_clock = later.started_at > first.started_at;
        match later
            .run
            .zip(first.run)
            .map(|(later, first)| later.collection.cmp(&first.collection))
        {
            Some(Ordering::Greater) => true,
            Some(Ordering::Less) => by_clock && self.is_rerun(later),
            _ => by_clock,
        }
    }
}

/// Older reports do not say that they are of `--last-failed`. It has what had failed, and leaves out what had passed.
fn is_rerun_of(later: &Summary, first: &Summary) -> bool {
    let failed: BTreeSet<_> = ordinary(first.run)
        .filter(|test| test.needs_a_rerun())
        .map(TestRun::id)
        .collect();
    let leaves_out_a_pass = ordinary(first.run).any(|test| test.status == Status::Passed);
    later.run.selection == Selection::All
        && leaves_out_a_pass
        && !later.tests.is_empty()
        && later.tests.is_subset(&failed)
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
