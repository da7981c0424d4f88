//! The tests of all iterations, each with its runs in order of time.

pub mod pairing;

use std::collections::{BTreeMap, BTreeSet};

use self::pairing::Execution;
use crate::evidence::Iteration;
use crate::evidence::ids::TestId;
use crate::evidence::recording::Recording;

pub struct Suite<'e> {
    /// In order of id.
    pub tests: Vec<Test<'e>>,
    /// Some run was of the whole suite, so a test that it lacks is gone.
    pub has_a_whole_run: bool,
}

pub struct Test<'e> {
    pub id: TestId,
    /// Never empty; the oldest comes first.
    pub history: Vec<Execution<'e>>,
    /// A later run of the whole suite did not have it.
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
        let is_telling = |execution: &&Execution| {
            execution.test.status.ran()
                && execution
                    .all_recordings()
                    .any(|recording| !recording.lacks_snapshots)
        };
        if !is_telling(&latest)
            && let Some(earlier) = self.history.iter().rfind(is_telling)
        {
            recordings.extend(
                earlier
                    .all_recordings()
                    .map(|recording| (earlier, recording, Outcome::None)),
            );
        }
        recordings
    }
}

impl<'e> Suite<'e> {
    pub fn new(iterations: &'e [Iteration]) -> Self {
        let mut histories: BTreeMap<TestId, Vec<Execution>> = BTreeMap::new();
        let mut last_whole = None;
        let mut clock = i64::MIN;
        for iteration in iterations {
            let mut executions = pairing::pair(iteration);
            // A run that does not say when it started is taken to follow all that came before it.
            clock = executions
                .iter()
                .filter_map(|execution| execution.started_at)
                .fold(clock, i64::max);
            for execution in &mut executions {
                execution.started_at.get_or_insert(clock);
            }
            let whole_runs = iteration
                .runs
                .iter()
                .filter(|run| !run.partial)
                .map(|run| run.started_at);
            let whole_traces = executions
                .iter()
                .filter(|execution| execution.run.is_none() && !execution.partial);
            if let Some(time) = whole_runs
                .chain(whole_traces.map(|execution| execution.started_at))
                .max()
            {
                last_whole = Some((iteration.number, time.unwrap_or(clock)));
            }
            for execution in executions {
                histories
                    .entry(execution.test.id())
                    .or_default()
                    .push(execution);
            }
        }
        let mut tests: Vec<_> = histories
            .into_iter()
            .map(|(id, mut history)| {
                history.sort_by_key(|execution| {
                    (
                        execution.started_at,
                        execution.iteration,
                        execution.is_traced(),
                    )
                });
                let predates = |(iteration, time)| {
                    history.iter().all(|run: &Execution| {
                        run.iteration < iteration && run.started_at <= Some(time)
                    })
                };
                Test {
                    id,
                    gone: last_whole.is_some_and(predates),
                    history,
                }
            })
            .collect();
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
            has_a_whole_run: last_whole.is_some(),
        }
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
