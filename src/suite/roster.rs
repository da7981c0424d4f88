//! Which tests exist, according to one iteration.

use std::collections::{BTreeMap, BTreeSet};

use super::execution::Execution;
use crate::evidence::Iteration;
use crate::evidence::listing::ListedTest;

/// What an iteration says of the tests that it did not run. Any that it does not spare is gone.
pub struct Roster<'e> {
    pub iteration: &'e Iteration,
    /// The tests that Playwright listed and that no run of the iteration has, by their keys.
    left_out: BTreeMap<&'e str, &'e ListedTest>,
    /// The project's configs of which the iteration has no run.
    other_configs: BTreeSet<&'e str>,
    unlisted_projects: BTreeSet<&'e str>,
}

impl<'e> Roster<'e> {
    /// `None` if the iteration says nothing of other tests: all its runs are partial, and none has a list.
    pub fn new(iteration: &'e Iteration, has_whole_traces: bool) -> Option<Self> {
        let runs = &iteration.runs;
        let listings = || {
            let all = runs.iter().flat_map(|run| &run.listing);
            all.filter(|listing| listing.error.is_none())
        };
        let has_a_whole_run = has_whole_traces || runs.iter().any(|run| !run.partial);
        if !has_a_whole_run && listings().next().is_none() {
            return None;
        }
        let listed = listings().flat_map(|listing| &listing.left_out);
        let mut left_out: BTreeMap<_, _> = listed.map(|test| (&*test.key, test)).collect();
        if !left_out.is_empty() {
            // One shard runs what another leaves out.
            for test in runs.iter().flat_map(|run| &run.tests) {
                left_out.remove(&*test.listing_key());
            }
        }
        let others = runs.iter().flat_map(|run| &run.other_configs);
        let others = others.filter(|other| runs.iter().all(|run| run.config != **other));
        let unlisted = listings().flat_map(|listing| &listing.unlisted_projects);
        Some(Self {
            iteration,
            left_out,
            other_configs: others.map(String::as_str).collect(),
            unlisted_projects: unlisted.map(String::as_str).collect(),
        })
    }

    /// Whether a test whose latest result is from an earlier iteration still exists.
    pub fn spares(&self, latest: &Execution) -> bool {
        self.is_of_another_config(latest)
            || self.unlisted_projects.contains(&*latest.test.project)
            || !self.left_out.is_empty() && self.left_out.contains_key(&*latest.test.listing_key())
    }

    /// The tests that exist, and that have none of these results.
    pub fn lacking<'s>(
        &self,
        results: impl Iterator<Item = &'s Execution<'s>>,
    ) -> Vec<&'e ListedTest> {
        let mut lacking = self.left_out.clone();
        lacking.retain(|_, test| !test.is_probe);
        if !lacking.is_empty() {
            for result in results.filter(|result| !self.is_of_another_config(result)) {
                lacking.remove(&*result.test.listing_key());
            }
        }
        lacking.into_values().collect()
    }

    fn is_of_another_config(&self, result: &Execution) -> bool {
        let run = result.run;
        run.is_some_and(|run| self.other_configs.contains(&*run.config))
    }
}
