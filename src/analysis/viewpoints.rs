//! The viewpoints of one analysis, with the routes that a plan needs for those that are missing.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::context::Request;
use super::output::Coverage;
use crate::board::Board;
use crate::board::square::Route;
use crate::config::{Config, Priority};
use crate::evidence::ids::SquareId;
use crate::viewpoints::record::{self, Viewpoint};
use crate::viewpoints::{self, corrections};

pub fn judge(board: &mut Board, request: &Request) -> (Vec<Viewpoint>, BTreeMap<SquareId, Route>) {
    let mut all = viewpoints::judge(board, request.suite, request.viewpoint_rows);
    if !all.is_empty() {
        let unused = corrections::apply(&request.inputs.config.viewpoints.corrections, &mut all);
        let name = |index| format!("viewpoints.corrections[{index}]");
        board.unused_rules.extend(unused.into_iter().map(name));
    }
    let asked = request
        .inputs
        .plans()
        .flat_map(|plan| &plan.viewpoints)
        .counts();
    for viewpoint in all.iter_mut().filter(|_| !asked.is_empty()) {
        let times = viewpoint
            .targets
            .iter()
            .map(|target| asked.get(&viewpoint.key_of(target)).copied())
            .collect_vec();
        for (target, times) in viewpoint.targets.iter_mut().zip(times) {
            target.times_planned = times.unwrap_or_default() as u32;
        }
    }
    let squares = record::missing(&all, Priority::P3)
        .filter_map(|(_, target)| target.square.as_ref())
        .unique();
    let routes = squares
        .filter_map(|square| Some((square.clone(), board.reached.get(square)?.route.clone()?)));
    let routes = routes.collect();
    (all, routes)
}

impl Coverage {
    /// Whether the config wants a viewpoint that is missing.
    pub fn lacks_a_viewpoint(&self, config: &Config) -> bool {
        let lowest = config.viewpoints.target;
        lowest.is_some_and(|lowest| record::missing(&self.viewpoints, lowest).next().is_some())
    }
}
