//! Which runs are of the same tests in the same setting, and which only use the same names.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::evidence::Iteration;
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

fn ending(run: &Run, depth: usize) -> Vec<&str> {
    run.config.split('/').tail(depth).collect()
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
                .filter_map(|[one, other]| {
                    (0..64).find(|&depth| ending(one, depth) != ending(other, depth))
                })
                .max()
        };
        let depth = iterations
            .iter()
            .map(told)
            .filter_map(needed)
            .max()
            .unwrap_or_default();
        let names: BTreeSet<_> = iterations
            .iter()
            .flat_map(told)
            .map(|run| ending(run, 1))
            .collect();
        Self {
            depth,
            same_file_name: names.len() == 1,
        }
    }

    pub fn of(&self, run: &Run) -> Environment {
        let mut package = ending(run, self.depth);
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
