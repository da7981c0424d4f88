//! Which evidence of an earlier iteration a later result has made needless.
//!
//! A test's last traced pass says all that the board or a diagnosis asks of the runs before it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::execution::Execution;
use super::pairing;
use crate::evidence::Iteration;
use crate::evidence::recording::Recording;
use crate::evidence::run::TestRun;
use crate::text::fingerprint;

/// It is shown the iterations from the latest to the first.
#[derive(Default)]
pub struct LaterPasses(FxHashSet<u64>);

/// How much of a recording is still needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Nothing,
    /// Only what pairs it with its test.
    Heading,
    Whole,
}

impl LaterPasses {
    /// Drops the results that are superseded, and says what is needed of each recording.
    pub fn prune(&mut self, iteration: &mut Iteration) -> Vec<Need> {
        let mut dropped: FxHashSet<*const TestRun> = FxHashSet::default();
        let mut of_recording = FxHashMap::<*const Recording, Need>::default();
        let may_drop = has_independent_results(iteration);
        let executions = pairing::pair(iteration);
        // One of these tells whether the iteration had a run of the whole suite.
        let bare = executions.iter().filter(|own| own.run.is_none());
        let witness = bare.min_by_key(|own| own.partial);
        let by_id = executions.iter().into_group_map_by(|own| own.test.id());
        for (id, same) in by_id {
            let key = fingerprint((
                id,
                same.iter()
                    .map(|own| setting(own))
                    .sorted()
                    .dedup()
                    .collect_vec(),
            ));
            let is_superseded = self.0.contains(&key);
            if same.iter().all(|own| is_a_traced_pass(own)) {
                self.0.insert(key);
            }
            for execution in same {
                let is_witness = witness.is_some_and(|own| std::ptr::eq(own, execution));
                let need = if !is_superseded {
                    Need::Whole
                } else if may_drop && !is_witness && !execution.is_probe() {
                    dropped.insert(&*execution.test);
                    Need::Nothing
                } else {
                    Need::Heading
                };
                for recording in execution.all_recordings() {
                    let known = of_recording.entry(recording).or_insert(need);
                    *known = need.max(*known);
                }
            }
        }
        // A trace that belongs to no test could find one once others are gone.
        let unpaired = if dropped.is_empty() {
            Need::Whole
        } else {
            Need::Nothing
        };
        let need = |own: &Recording| {
            *of_recording
                .get(&std::ptr::from_ref(own))
                .unwrap_or(&unpaired)
        };
        let needs = iteration.recordings.iter().map(need).collect();
        drop(executions);
        for run in &mut iteration.runs {
            let mut is_dropped = run
                .tests
                .iter()
                .map(|test| dropped.contains(&std::ptr::from_ref(test)))
                .collect_vec()
                .into_iter();
            run.tests.retain(|_| is_dropped.next() == Some(false));
            run.tests.shrink_to_fit();
        }
        needs
    }
}

/// What may tell two tests of one name apart.
fn setting<'e>(execution: &Execution<'e>) -> (&'e str, Option<(&'e [String], &'e str)>) {
    let of_run = execution.run.map(|run| (&run.tags[..], &*run.config));
    (execution.label(), of_run)
}

fn is_a_traced_pass(execution: &Execution) -> bool {
    execution.passing_attempt().is_some()
        && !execution.is_of_last_failed()
        && execution
            .deciding_recordings()
            .iter()
            .any(|recording| !recording.lacks_snapshots)
}

/// Reruns, agents' reports and a library's traces are understood only beside the other results of their iteration.
fn has_independent_results(iteration: &Iteration) -> bool {
    let runs = || iteration.runs.iter();
    runs().all(|run| run.agent.is_none())
        && runs()
            .map(|run| (&run.label, &run.tags, run.shard))
            .all_unique()
        && iteration.recordings.iter().all(|own| own.from_runner)
}
