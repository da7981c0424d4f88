//! Keeps a workspace that the reporter fills from growing with every run.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::baseline::PastAnalysis;
use crate::evidence::Iteration;
use crate::suite::Suite;

/// How many of the latest iterations stay in any case, for the report's history.
const RECENT: usize = 5;

/// The iterations that no later analysis would learn anything from. `analyses` are the earlier ones, each with its iteration.
pub fn needless<'a>(
    iterations: &[Iteration],
    suite: &Suite,
    analyses: impl Iterator<Item = (u32, &'a PastAnalysis)>,
) -> BTreeSet<u32> {
    let older = iterations.iter().rev().skip(RECENT);
    let mut needless: BTreeSet<_> = older.map(|iteration| iteration.number).collect();
    for number in suite
        .tests
        .iter()
        .flat_map(|test| test.telling_iterations())
    {
        needless.remove(&number);
    }
    // The latest run of a config says which of its tests are gone, even if it ran none.
    let mut configs = BTreeMap::new();
    for iteration in iterations {
        let runs = iteration.runs.iter();
        configs.extend(runs.map(|run| (&run.config, iteration.number)));
    }
    for number in configs.values() {
        needless.remove(number);
    }
    // To tell whether a test was weakened, it is held against its first record and its first pass.
    let mut seen = BTreeSet::new();
    for (number, analysis) in analyses {
        for test in &analysis.test_records {
            if seen.insert((&test.id, test.passes())) {
                needless.remove(&number);
            }
        }
    }
    needless
}
