//! A team's own word on cells of the matrix, from `viewpoints.corrections` in the config.

use super::record::{State, Viewpoint, ViewpointTarget};
use crate::config::viewpoints::{CorrectedState, Correction};

fn is_about(correction: &Correction, target: &ViewpointTarget) -> bool {
    let (url, name) = (correction.url.as_ref(), correction.name.as_ref());
    url.is_none_or(|url| url.matches_page(&target.page))
        && name.is_none_or(|name| name.matches(&target.name))
}

/// Returns the indexes of the corrections that fit no cell.
pub fn apply(corrections: &[Correction], viewpoints: &mut [Viewpoint]) -> Vec<usize> {
    let mut unused = Vec::new();
    for (index, correction) in corrections.iter().enumerate() {
        let is_named = |own: &&mut Viewpoint| {
            [&own.id, &own.name, &own.name_ja].contains(&&correction.viewpoint)
        };
        let mut is_used = false;
        for viewpoint in viewpoints.iter_mut().filter(is_named) {
            viewpoint.targets.retain_mut(|target| {
                if !is_about(correction, target) {
                    return true;
                }
                is_used = true;
                target.correction.clone_from(&correction.reason);
                target.state = match correction.state {
                    // Only a trace can make a cell covered.
                    CorrectedState::Covered => target.state.max(State::Claimed),
                    CorrectedState::Missing => State::Missing,
                    CorrectedState::NotApplicable => return false,
                };
                true
            });
        }
        unused.extend((!is_used).then_some(index));
    }
    unused
}
