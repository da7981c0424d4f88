//! What a board is built from.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::evidence::ids::SquareId;
use crate::evidence::{Discovery, Iteration};

pub struct Inputs<'a> {
    pub config: &'a Config,
    pub iterations: &'a [Iteration],
    /// The URL of the config's target system.
    pub target_url: Option<&'a str>,
    pub baseline_ids: Option<BTreeSet<&'a SquareId>>,
}

impl Inputs<'_> {
    /// What the latest sitemap or crawl found.
    pub fn discovered(&self) -> &[Discovery] {
        let mut plans = self
            .iterations
            .iter()
            .filter_map(|iteration| iteration.plan.as_ref());
        plans
            .rfind(|plan| !plan.discovered.is_empty())
            .map_or(&[], |plan| &plan.discovered)
    }
}
