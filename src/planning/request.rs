//! What a plan is made from.

use crate::analysis::output::Coverage;
use crate::board::square::Access;
use crate::config::{Config, TargetSystem};
use crate::drafts::Drafting;
use crate::evidence::Discovery;
use crate::evidence::criterion::Criterion;
use crate::lang::Lang;

pub struct Request<'a> {
    pub config: &'a Config,
    pub system: Option<&'a TargetSystem>,
    /// The last analysis, if there is one.
    pub coverage: Option<&'a Coverage>,
    /// What a sitemap or a crawl found for this plan.
    pub discovered: &'a [Discovery],
    pub criteria: &'a [Criterion],
    pub drafting: &'a Drafting,
    pub iteration: u32,
    pub target_url: Option<&'a str>,
    pub browser: &'a str,
    /// Where an agent that runs the tests itself may leave its result.
    pub result_path: String,
    /// The global flags that a command in the plan needs.
    pub flags: &'a str,
    pub lang: Lang,
}

impl Request<'_> {
    /// The folder for a new spec: that of `beside`, or else of the suite's first spec.
    pub fn spec_folder(&self, beside: Option<&Access>) -> String {
        let first = self.coverage.and_then(|coverage| {
            coverage
                .test_records
                .iter()
                .map(|test| &test.file)
                .min_by_key(|file| file.matches('/').count())
        });
        let file = beside
            .map(|access| &access.file)
            .or(first)
            .filter(|file| !file.is_empty());
        file.map_or("tests/", |file| {
            file.trim_end_matches(|letter| letter != '/')
        })
        .to_owned()
    }
}
