//! What a board is built from.

use super::past::PastBoard;
use crate::config::Config;
use crate::evidence::recording::Recording;
use crate::evidence::run::AgentReport;
use crate::evidence::{Discovery, DraftNote, Iteration, PlanRecord};

pub struct Inputs<'a> {
    pub config: &'a Config,
    pub iterations: &'a [Iteration],
    /// The recordings of the latest exploration.
    pub walks: &'a [Recording],
    /// The URL of the config's target system.
    pub target_url: Option<&'a str>,
    pub baseline: Option<&'a PastBoard>,
    /// The boards of the iterations before, in order.
    pub earlier: Vec<&'a PastBoard>,
}

impl<'a> Inputs<'a> {
    /// What the latest `plan --drafts` gave up.
    pub fn draft_notes(&self) -> &[DraftNote] {
        let latest = self
            .iterations
            .iter()
            .rev()
            .find_map(|iteration| iteration.drafts.as_ref());
        latest.map_or(&[], |drafts| &drafts.notes)
    }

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
