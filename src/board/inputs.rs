//! What a board is built from.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::evidence::ids::SquareId;
use crate::evidence::run::AgentReport;
use crate::evidence::{Discovery, Iteration, PlanRecord};

pub struct Inputs<'a> {
    pub config: &'a Config,
    pub iterations: &'a [Iteration],
    /// The URL of the config's target system.
    pub target_url: Option<&'a str>,
    pub baseline_ids: Option<BTreeSet<&'a SquareId>>,
}

impl<'a> Inputs<'a> {
    pub fn plans(&self) -> impl DoubleEndedIterator<Item = &'a PlanRecord> {
        self.iterations.iter().flat_map(|iteration| &iteration.plan)
    }

    pub fn agent_reports(&self) -> impl DoubleEndedIterator<Item = &'a AgentReport> {
        let runs = self.iterations.iter().flat_map(|iteration| &iteration.runs);
        runs.flat_map(|run| &run.agent)
    }

    /// What the latest sitemap or crawl found.
    pub fn discovered(&self) -> &'a [Discovery] {
        let latest = self.plans().rfind(|plan| !plan.discovered.is_empty());
        latest.map_or(&[], |plan| &plan.discovered)
    }
}
