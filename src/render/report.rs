//! What every output of `report` is made from.

use std::collections::BTreeMap;

use crate::analysis::gates::Gate;
use crate::analysis::output::{Coverage, ExecutionRecord};
use crate::analysis::procedure::Procedure;
use crate::config::Config;
use crate::lang::Lang;
use crate::store::pictures::StoredPictures;

/// All that a report is made from.
pub struct Report<'a> {
    pub coverage: &'a Coverage,
    /// One for each iteration, in order. Only the last has all of its tests.
    pub executions: &'a [ExecutionRecord],
    pub gates: &'a [Gate],
    pub pictures: &'a StoredPictures,
    /// The way from the report to each trace and spec of a failed test, if that file is at hand.
    pub file_links: &'a BTreeMap<String, String>,
    /// What `--build` calls the build.
    pub build: Option<&'a str>,
    pub config: &'a Config,
    pub lang: Lang,
}

impl<'a> Report<'a> {
    pub fn build_of(&self, procedure: Option<&'a Procedure>) -> &'a str {
        self.build
            .or(procedure.map(|own| &*own.build))
            .unwrap_or_default()
    }
}

/// In this machine's time zone, which it names.
pub fn local_time(timestamp: &str) -> String {
    let time = timestamp
        .parse::<jiff::Timestamp>()
        .map(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()));
    time.map(|time| time.strftime("%Y-%m-%d %H:%M %Z").to_string())
        .unwrap_or_default()
}

/// Reads all that ran in an iteration.
pub type ReadExecution<'a> = &'a dyn Fn(u32) -> anyhow::Result<ExecutionRecord>;
