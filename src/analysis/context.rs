//! What an analysis is made from.

use super::baseline::PastAnalysis;
use super::history::History;
use crate::board::Board;
use crate::board::inputs::Inputs;
use crate::evidence::Iteration;
use crate::evidence::verdict::Verdicts;
use crate::suite::Suite;
use crate::viewpoints::sheet::Row;

pub struct Request<'a> {
    pub inputs: &'a Inputs<'a>,
    pub suite: &'a Suite<'a>,
    /// The latest of the inputs' iterations.
    pub iteration: &'a Iteration,
    /// The analyses of the iterations before it, in order.
    pub earlier: &'a [PastAnalysis],
    pub baseline: Option<&'a PastAnalysis>,
    pub verdicts: &'a Verdicts,
    /// Those of the team's sheet, if the config names one.
    pub viewpoint_rows: Option<&'a [Row]>,
    pub max_iterations: u32,
    pub set_aside: &'a [crate::evidence::set_aside::SetAside],
}

/// All that a rule may look at.
pub struct Context<'a> {
    pub request: &'a Request<'a>,
    pub board: &'a Board<'a>,
    pub history: History<'a>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Request<'a>;

    fn deref(&self) -> &Self::Target {
        self.request
    }
}
