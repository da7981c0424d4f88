//! What every output of `report` is made from.

use crate::analysis::gates::Gate;
use crate::analysis::output::{Coverage, ExecutionRecord};
use crate::config::Config;
use crate::lang::Lang;
use crate::store::pictures::StoredPictures;

/// All that a report is made from.
pub struct Report<'a> {
    pub coverage: &'a Coverage,
    /// One for each iteration, in order.
    pub executions: &'a [ExecutionRecord],
    pub gates: &'a [Gate],
    pub pictures: &'a StoredPictures,
    pub config: &'a Config,
    pub lang: Lang,
}
