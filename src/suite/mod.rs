//! The tests of all iterations, each with one result for each iteration that ran it.

pub mod arrival;
mod bare_traces;
mod environments;
pub mod execution;
mod merging;
pub mod pairing;
mod roster;
pub mod superseded;
pub mod wholeness;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::environments::{Environment, Environments};
use self::execution::Execution;
use self::merging::Runs;
use self::roster::Roster;
use crate::evidence::Iteration;
use crate::evidence::ids::TestId;
use crate::evidence::recording::Recording;
use crate::evidence::run::Status;
use crate::text::join_non_empty;

pub struct Suite<'e> {
    /// In order of id.
    pub tests: Vec<Test<'e>>,
    /// The last word on which tests exist.
    roster: Option<Roster<'e>>,
    /// The last iteration with a trace from Playwright's runner that no report names.
    last_unreported: Option<u32>,
    environments: Environments,
    /// The tests that the latest iteration ran several times, with no word of how the runs are related.
    pub ambiguous: Vec<TestId>,
}

pub struct Test<'e> {
    pub id: TestId,
    /// Never empty; the oldest comes first.
    pub history: Vec<Execution<'e>>,
    /// A later run of the whole suite did not have it, or Playwright no longer lists it.
    pub gone: bool,
}

/// What one recording of a test may earn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passing,
    Failing,
    /// It only reveals squares.
    None,
}

impl<'e> Test<'e> {
    pub fn latest(&self) -> &Execution<'e> {
        &self.history[self.history.len() - 1]
    }

    pub fn in_iteration(&self, iteration: u32) -> Option<&Execution<'e>> {
        self.history
            .iter()
            .rfind(|execution| execution.iteration == iteration)
    }

    /// The recordings that the board is built from, each with the run that it belongs to.
    pub fn recordings(&self) -> Vec<(&Execution<'e>, &'e Recording, Outcome)> {
        let latest = self.latest();
        let earns = !self.gone && !latest.is_probe() && latest.test.status.ran();
        let passing = latest.passing_attempt();
        let mut recordings = Vec::new();
        for (attempt, traces) in latest.recordings.iter().enumerate() {
            let outcome = match passing {
                Some(passing) if earns && passing == attempt => Outcome::Passing,
                None if earns => Outcome::Failing,
                _ => Outcome::None,
            };
            recordings.extend(traces.iter().map(|&recording| (latest, recording, outcome)));
        }
        // Skipping a test, or running it without a trace, must not take its gaps off the board.
        if !latest.shows_its_pages()
            && let Some(earlier) = self.history.iter().rfind(|own| own.shows_its_pages())
        {
            recordings.extend(
                earlier
                    .all_recordings()
                    .map(|recording| (earlier, recording, Outcome::None)),
            );
        }
        recordings
    }

    /// The iterations of the results that a later analysis may still read.
    pub fn telling_iterations(&self) -> impl Iterator<Item = u32> {
        let results = || self.history.iter().rev();
        // A rerun is judged together with the result before it.
        let latest = results().take(if self.latest().is_of_last_failed() {
            2
        } else {
            1
        });
        let last_pass = results().find(|own| own.passing_attempt().is_some() && own.is_traced());
        latest
            .chain(results().find(|own| own.shows_its_pages()))
            .chain(last_pass)
            .map(|own| own.iteration)
    }
}

impl<'e> Suite<'e> {
    pub fn new(iterations: &'e [Iteration]) -> Self {
        let environments = Environments::new(iterations);
        let paired = iterations.iter().map(pairing::pair).collect_vec();
        let environment = |execution: &Execution| {
            execution.run.map_or_else(
                || Environment::labelled(execution.label()),
                |run| environments.environment_of(run),
            )
        };
        let shared_names = environments.shared_names(&paired);
        let mut tests: BTreeMap<TestId, Test> = BTreeMap::new();
        let (mut roster, mut last_unreported, mut ambiguous) = (None, None, Vec::new());
        for (iteration, executions) in iterations.iter().zip(paired) {
            let unreported = || {
                executions
                    .iter()
                    .filter(|execution| execution.run.is_none())
            };
            if unreported().any(|own| own.all_recordings().any(|trace| trace.from_runner)) {
                last_unreported = Some(iteration.number);
            }
            let has_whole_traces = unreported().any(|execution| !execution.partial);
            if let Some(next) = Roster::new(iteration, has_whole_traces) {
                // Those that this iteration has run come back below.
                for test in tests.values_mut() {
                    test.gone = test.gone || !next.spares(test.latest());
                }
                roster = Some(next);
            }
            let runs = Runs::new(&iteration.runs, &environments);
            let mut by_id: BTreeMap<TestId, (Vec<Execution>, bool)> = BTreeMap::new();
            for mut execution in executions {
                let (own, plain_id) = (environment(&execution), execution.test.id());
                let is_listed = !runs.was_removed(&execution, &plain_id)
                    || execution.test.status == Status::Failed;
                let name = if shared_names.contains(&(plain_id, own.label.clone())) {
                    own.name()
                } else {
                    own.label
                };
                if !name.is_empty() && execution.is_measured() {
                    execution.test.to_mut().environment =
                        join_non_empty(&[&name, &execution.test.environment], " ");
                }
                let (same, is_kept) = by_id.entry(execution.test.id()).or_default();
                same.push(execution);
                *is_kept |= is_listed;
            }
            ambiguous.clear();
            for (id, (same, is_kept)) in by_id {
                let Some((execution, is_unclear)) = runs.merge(same) else {
                    continue;
                };
                ambiguous.extend(is_unclear.then(|| id.clone()));
                let test = tests.entry(id.clone()).or_insert(Test {
                    id,
                    history: Vec::new(),
                    gone: false,
                });
                let execution = merging::after(test.history.last(), execution);
                test.history.push(execution);
                test.gone = !is_kept;
            }
        }
        let mut tests = tests.into_values().collect_vec();
        // Othello itself has changed or removed these, though no run of the whole suite may have shown it.
        for iteration in iterations {
            let withdrawn = iteration.drafts.iter().flat_map(|drafts| &drafts.withdrawn);
            for at in withdrawn
                .filter_map(|id| tests.binary_search_by(|test| test.id.cmp(id)).ok())
                .collect_vec()
            {
                tests[at].gone |= tests[at].latest().iteration < iteration.number;
            }
        }
        // An agent's report about a test that has also been measured adds no second test.
        let measured = tests
            .iter()
            .filter(|test| test.latest().is_measured())
            .flat_map(|test| test.latest().names());
        let measured: BTreeSet<_> = measured.collect();
        for test in &mut tests {
            test.gone |= !test.latest().is_measured() && measured.contains(&*test.id);
        }
        Self {
            tests,
            roster,
            last_unreported,
            environments,
            ambiguous,
        }
    }

    /// Whether some run has told which tests exist, so that one that it lacks is gone.
    pub fn has_a_whole_run(&self) -> bool {
        self.roster.is_some()
    }

    /// The tests that the suite has now.
    pub fn current(&self) -> impl Iterator<Item = &Test<'e>> {
        self.tests.iter().filter(|test| !test.gone)
    }

    pub fn has_traces(&self) -> bool {
        self.tests
            .iter()
            .flat_map(|test| &test.history)
            .any(|execution| execution.all_recordings().next().is_some())
    }
}
