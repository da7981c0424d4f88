//! Which runs are of the same tests in the same setting, and which only use the same names.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::execution::Execution;
use crate::evidence::Iteration;
use crate::evidence::ids::TestId;
use crate::evidence::run::{Run, Selection};
use crate::text::join_non_empty;

/// A result replaces or repeats another only within one of these.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Environment {
    pub label: String,
    tags: String,
    package: String,
}

impl Environment {
    pub fn labelled(label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..Self::default()
        }
    }

    pub fn name(&self) -> String {
        join_non_empty(&[&self.label, &self.package, &self.tags], " ")
    }
}

/// How much of the path of a config tells the packages of a monorepo apart.
/// The rest is where a machine keeps its checkout, which may differ from shard to shard.
#[derive(Default)]
pub struct Environments {
    depth: usize,
    same_file_name: bool,
}

fn ending(config: &str, depth: usize) -> Vec<&str> {
    config.split('/').tail(depth).collect()
}

/// How many parts from their ends tell two configs apart.
fn depth_between(one: &str, other: &str) -> Option<usize> {
    (0..64).find(|&depth| ending(one, depth) != ending(other, depth))
}

/// The runs that say which package they are of. A rerun belongs to a package, and makes none.
fn told(iteration: &Iteration) -> Vec<&Run> {
    iteration
        .runs
        .iter()
        .filter(|run| !run.config.is_empty() && run.selection != Selection::LastFailed)
        .collect()
}

/// Only the different shards of one run may name one config by different paths.
fn are_two_packages(one: &Run, other: &Run) -> bool {
    let are_shards_of_one_run = one
        .shard
        .zip(other.shard)
        .is_some_and(|(one, other)| one.total == other.total && one.current != other.current);
    (&one.label, &one.tags) == (&other.label, &other.tags) && !are_shards_of_one_run
}

impl Environments {
    pub fn new(iterations: &[Iteration]) -> Self {
        let needed = |runs: Vec<&Run>| {
            let configs = runs
                .into_iter()
                .unique_by(|run| (&run.label, &run.tags, run.shard, &run.config))
                .collect_vec();
            let depths = configs
                .iter()
                .array_combinations()
                .filter(|[one, other]| are_two_packages(one, other));
            depths
                .filter_map(|[one, other]| depth_between(&one.config, &other.config))
                .max()
        };
        // The reporter gives each config's run an iteration of its own.
        let from_others = iterations.iter().flat_map(told).flat_map(|run| {
            let others = run.other_configs.iter();
            others.filter_map(|other| depth_between(&run.config, other))
        });
        let depth = iterations
            .iter()
            .map(told)
            .filter_map(needed)
            .chain(from_others)
            .max()
            .unwrap_or_default();
        let names: BTreeSet<_> = iterations
            .iter()
            .flat_map(told)
            .map(|run| ending(&run.config, 1))
            .collect();
        Self {
            depth,
            same_file_name: names.len() == 1,
        }
    }

    /// The ids, each with its label, that two environments use. Only those are made longer, so that other ids stay as they are.
    /// `iterations` has the results of each iteration.
    pub fn shared_names(&self, iterations: &[Vec<Execution>]) -> BTreeSet<(TestId, String)> {
        let mut shared = BTreeSet::new();
        let mut earlier_configs: BTreeMap<_, BTreeSet<&String>> = BTreeMap::new();
        for executions in iterations {
            let mut environments = BTreeMap::new();
            for execution in executions {
                let Some(run) = execution.run.filter(|run| !run.config.is_empty()) else {
                    continue;
                };
                let (name, own) = (
                    (execution.test.id(), run.label.clone()),
                    self.environment_of(run),
                );
                let first = environments.entry(name.clone()).or_insert(own.clone());
                let configs = earlier_configs.entry(name.clone()).or_default();
                if *first != own
                    || run
                        .other_configs
                        .iter()
                        .any(|other| configs.contains(other))
                {
                    shared.insert(name);
                }
                configs.insert(&run.config);
            }
        }
        shared
    }

    pub fn environment_of(&self, run: &Run) -> Environment {
        let mut package = ending(&run.config, self.depth);
        if self.same_file_name {
            package.pop();
        }
        Environment {
            label: run.label.clone(),
            tags: run.tags.join(" "),
            package: package.join("/"),
        }
    }
}
