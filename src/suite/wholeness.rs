//! Whether the suite's results are known to be those of all its tests.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Suite;
use super::execution::Execution;
use super::roster::Roster;
use crate::evidence::Iteration;
use crate::evidence::run::{Run, Selection, Shard};

/// How many missing shards of one run are named.
const MAX_SHARDS: usize = 100;

/// A reason to think that some tests may be missing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// With the name of its environment.
    MissingShard(String, Shard),
    /// Nothing was collected but a `--last-failed` run.
    LoneRerun,
    /// Playwright's runner wrote traces that no report names.
    NoReport,
    /// There are only traces of a library or of an MCP server.
    NoResults,
    NoWholeRun,
    /// A run was collected as whole, though its command line chose tests.
    Filtered,
    /// A run was collected as whole, though one of its specs has `test.only`.
    Only,
    ProjectsLeftOut(Vec<String>),
    /// With the places of the tests.
    TestsLeftOut(Vec<String>),
    /// With the reason why Playwright gave no list of the tests.
    NotListed(String),
    SeveralCommits(Vec<String>),
}

impl Doubt {
    /// Whether the results are sound for the tests that were chosen, as opposed to some having been lost.
    pub fn comes_of_a_choice(&self) -> bool {
        !matches!(
            self,
            Self::MissingShard(..) | Self::LoneRerun | Self::NoReport
        )
    }
}

/// The shards that these runs lack, each with the name of its environment.
/// A rerun of a shard's failed tests does not stand in for the shard.
pub fn missing_shards<'r>(
    runs: impl Iterator<Item = &'r Run>,
    environment: impl Fn(&Run) -> String,
) -> Vec<(String, Shard)> {
    let mut present: BTreeMap<_, BTreeSet<u32>> = BTreeMap::new();
    for run in runs.filter(|run| run.selection != Selection::LastFailed) {
        if let Some(shard) = run.shard {
            let numbers = present.entry((environment(run), shard.total));
            numbers.or_default().insert(shard.current);
        }
    }
    let mut missing = Vec::new();
    for ((name, total), found) in present {
        let numbers = (1..=total).filter(|number| !found.contains(number));
        let shards = numbers.map(|current| (name.clone(), Shard { total, current }));
        missing.extend(shards.take(MAX_SHARDS));
    }
    missing
}

impl Suite<'_> {
    /// None is left only if the last run that says which tests exist is whole, together with the runs after it.
    pub fn doubts(&self, iterations: &[Iteration]) -> BTreeSet<Doubt> {
        let mut doubts = BTreeSet::new();
        let Some(latest) = iterations.last() else {
            return doubts;
        };
        let start = self.roster.as_ref().map(|roster| roster.iteration.number);
        let name = |run: &Run| self.environments.environment_of(run).name();
        let mut shards = missing_shards(latest.runs.iter(), name);
        if let Some(roster) = &self.roster {
            // A later partial run mends a whole one only by bringing the shard that it lacked.
            let since = iterations.iter().filter(|own| Some(own.number) >= start);
            let still_missing = missing_shards(since.flat_map(|own| &own.runs), name);
            let whole = roster.iteration.runs.iter().filter(|run| !run.partial);
            let lacked = missing_shards(whole, name).into_iter();
            shards.extend(lacked.filter(|shard| still_missing.contains(shard)));
        }
        let shards = shards.into_iter();
        doubts.extend(shards.map(|(name, shard)| Doubt::MissingShard(name, shard)));
        if self.last_unreported.is_some() && self.last_unreported >= start {
            doubts.insert(Doubt::NoReport);
        }
        let mut results = self.tests.iter().flat_map(|test| &test.history);
        if !self.tests.is_empty() && results.all(Execution::is_of_last_failed) {
            doubts.insert(Doubt::LoneRerun);
        }
        let listings = latest.runs.iter().flat_map(|run| &run.listing);
        let errors = listings.filter_map(|listing| listing.error.clone());
        // What stopped the run has mostly stopped the listing too, and is said once.
        if latest.runs.iter().all(|run| run.errors.is_empty()) {
            doubts.extend(errors.map(Doubt::NotListed));
        }
        if !doubts.is_empty() {
            return doubts;
        }
        match &self.roster {
            Some(roster) => doubts.extend(self.left_out_of(roster, latest)),
            None => doubts.extend(self.without_a_whole_run(iterations)),
        }
        doubts.extend(self.several_commits(latest));
        doubts
    }

    fn without_a_whole_run(&self, iterations: &[Iteration]) -> Option<Doubt> {
        let runs = || iterations.iter().flat_map(|iteration| &iteration.runs);
        if self.tests.is_empty() {
            None
        } else if runs().any(|run| run.agent.is_none()) {
            Some(Doubt::NoWholeRun)
        } else if runs().next().is_some() {
            // An agent that works without Playwright's runner has no suite but the tests that it reports.
            None
        } else {
            Some(Doubt::NoResults)
        }
    }

    fn left_out_of(&self, roster: &Roster, latest: &Iteration) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let runs = &roster.iteration.runs;
        let whole = || runs.iter().filter(|run| !run.partial);
        let never_began = |run: &Run| run.tests.is_empty() && !run.errors.is_empty();
        if roster.iteration.number < latest.number && whole().any(never_began) {
            doubts.push(Doubt::NoWholeRun);
        }
        let environments = |selection| -> BTreeSet<_> {
            let chosen = whole().filter(|run| run.selection == selection);
            chosen
                .map(|run| self.environments.environment_of(run))
                .collect()
        };
        if !environments(Selection::Filtered).is_subset(&environments(Selection::All)) {
            doubts.push(Doubt::Filtered);
        }
        if whole().any(|run| run.has_only) {
            doubts.push(Doubt::Only);
        }

        // The jobs of a matrix each run some of the projects.
        let mut projects: BTreeSet<_> = whole().flat_map(|run| &run.unrun_projects).collect();
        for project in runs.iter().flat_map(|run| &run.projects) {
            projects.remove(&project.name);
        }
        for test in self.current() {
            projects.remove(&test.latest().test.project);
        }
        if !projects.is_empty() {
            let names = projects.into_iter().cloned();
            doubts.push(Doubt::ProjectsLeftOut(names.collect()));
        }

        let lacking = roster.lacking(self.current().map(|test| test.latest()));
        if !lacking.is_empty() {
            let places = lacking.iter().map(|test| test.place.clone());
            doubts.push(Doubt::TestsLeftOut(places.sorted().collect()));
        }
        doubts
    }

    /// A result says nothing of a commit that it did not run on. Environments that did not run now may lag behind.
    fn several_commits(&self, latest: &Iteration) -> Option<Doubt> {
        let mut commits: BTreeMap<_, BTreeSet<&String>> = BTreeMap::new();
        for run in latest.runs.iter().sorted_by_key(|run| run.order()) {
            commits.insert(
                self.environments.environment_of(run),
                BTreeSet::from([&run.commit]),
            );
        }
        let results = self.current().map(|test| test.latest());
        let runs = results
            .filter(|result| !result.is_probe())
            .filter_map(|result| result.run);
        for run in runs.unique_by(|run| std::ptr::from_ref(*run)) {
            if let Some(known) = commits.get_mut(&self.environments.environment_of(run)) {
                known.insert(&run.commit);
            }
        }
        commits.into_values().find_map(|known| {
            let named = known.into_iter().filter(|commit| !commit.is_empty());
            let named = named.cloned().collect_vec();
            (named.len() > 1).then_some(Doubt::SeveralCommits(named))
        })
    }
}
