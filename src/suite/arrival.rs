//! Where a run from the reporter belongs. No script stands by to say so, as one does for the stages.

use std::collections::BTreeSet;

use super::merging::has_only_failures_of;
use crate::evidence::run::{Run, Selection, Status};

/// Notes what a new run is to the earlier ones, of which the latest comes first.
/// `still_exists` says whether the project still has the config at a path.
pub fn relate(run: &mut Run, earlier: &[Run], still_exists: impl Fn(&str) -> bool) {
    let configs = earlier
        .iter()
        .flat_map(|old| old.other_configs.iter().chain([&old.config]));
    let others: BTreeSet<_> = configs.filter(|config| **config != run.config).collect();
    let others = others.into_iter().filter(|config| still_exists(config));
    run.other_configs = others.cloned().collect();
    if is_a_rerun(run, earlier) {
        run.selection = Selection::LastFailed;
        run.partial = true;
    }
}

/// Whether a run is one more shard of the run that the open iteration has some shards of.
pub fn continues(run: &Run, open: &[Run]) -> bool {
    let Some(shard) = run.shard else {
        return false;
    };
    let is_a_rerun = is_a_rerun(run, open);
    let is_a_sibling = |other: &Run| {
        let is_another_shard = other.shard.is_some_and(|other| {
            other.total == shard.total && (other.current != shard.current || is_a_rerun)
        });
        is_another_shard
            && (&other.config, &other.tags, &other.commit) == (&run.config, &run.tags, &run.commit)
    };
    let mut reports = open.iter().filter(|other| other.agent.is_none()).peekable();
    reports.peek().is_some() && reports.all(is_a_sibling)
}

/// Whether a report tells again of a run that the reporter has handed over.
pub fn retells(report: &Run, earlier: &Run) -> bool {
    earlier.from_reporter
        && report.started_at.is_some()
        && (report.started_at, report.shard, &report.label)
            == (earlier.started_at, earlier.shard, &earlier.label)
}

/// Older versions of Playwright and its watch mode do not say that they run the failed tests again.
fn is_a_rerun(run: &Run, earlier: &[Run]) -> bool {
    if run.selection != Selection::All {
        return run.selection == Selection::LastFailed;
    }
    let is_the_same_job = |old: &&Run| (&old.config, old.shard) == (&run.config, run.shard);
    let Some(last) = earlier.iter().find(is_the_same_job) else {
        return false;
    };
    let leaves_out_tests = match &run.listing {
        Some(listing) if run.shard.is_none() => !listing.left_out.is_empty(),
        _ => last.tests.iter().any(|test| test.status == Status::Passed),
    };
    leaves_out_tests && has_only_failures_of(run, last)
}
