//! Keeps a test that no longer runs from raising the figure, and a test that was only renamed from lowering it.
//!
//! Within a workspace, the old traces of a test keep its squares on the board. A baseline has no traces, so its squares are only counted.

use std::collections::{BTreeMap, BTreeSet};

use super::baseline::PastAnalysis;
use super::coverage::percentage;
use super::output::{Coverage, TestRecord};
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::run::Status;
use crate::suite::Suite;

/// Adds to the total each square of the baseline that has vanished together with a test that found it.
pub fn count_vanished(coverage: &mut Coverage, baseline: &PastAnalysis) {
    let Some(changes) = &coverage.baseline else {
        return;
    };
    let known: BTreeSet<_> = baseline.test_records.iter().map(|test| &test.id).collect();
    let running = coverage.test_records.iter().filter(|test| is_running(test));
    let (old, new): (Vec<_>, Vec<_>) = running.partition(|test| known.contains(&test.id));
    let still_running: BTreeSet<_> = old.iter().map(|test| &test.id).collect();
    let new_steps: BTreeSet<_> = new.iter().map(|test| &test.steps_digest).collect();
    let vanished: BTreeSet<_> = changes.vanished.iter().map(|square| &square.id).collect();
    let pages = pages_of_tests([baseline]);
    let is_renamed = |test: &TestRecord| {
        let opened = pages.get(&test.id);
        new_steps.contains(&test.steps_digest)
            && opened.is_none_or(|own| own.is_disjoint(&vanished))
    };
    let left_out: BTreeSet<_> = baseline
        .test_records
        .iter()
        .filter(|test| !still_running.contains(&test.id) && !is_renamed(test))
        .map(|test| &test.id)
        .collect();
    let summary = &mut coverage.coverage_summary;
    for square in baseline.board.squares() {
        if !vanished.contains(&square.id) || !square.finders().any(|test| left_out.contains(test)) {
            continue;
        }
        summary.only_in_baseline += 1;
        if square.id.is_page() {
            summary.unvisited_pages += 1;
        } else if square.id.is_readout() {
            summary.untested_readouts += 1;
        } else {
            summary.untested_elements += 1;
        }
    }
    if summary.percentage.is_some() {
        summary.percentage = percentage(summary.credited(), summary.squares());
    }
}

/// How many tests are skipped, and have never run in this workspace, in any project.
pub fn count_never_run(suite: &Suite) -> usize {
    let (mut seen, mut skipped) = (BTreeSet::new(), BTreeSet::new());
    for test in suite.current() {
        let own = &test.latest().test;
        if test.history.iter().any(|run| run.test.status.ran()) {
            seen.insert((&own.file, &own.titles));
        } else if own.status == Status::Skipped {
            skipped.insert((&own.file, &own.titles));
        }
    }
    skipped.difference(&seen).count()
}

fn is_running(test: &TestRecord) -> bool {
    test.status.ran() && !test.expected_to_fail && !test.steps_digest.is_empty()
}

/// The tests that went just as another came with the same steps, checks and pages. That one finds all that they found.
pub fn renamed(analyses: &[PastAnalysis]) -> BTreeSet<&TestId> {
    let mut last_seen = BTreeMap::new();
    let mut arrivals: BTreeMap<_, Vec<&TestRecord>> = BTreeMap::new();
    for (age, analysis) in analyses.iter().enumerate() {
        for test in &analysis.test_records {
            let is_new = last_seen.insert(&test.id, (age, test)).is_none();
            if is_new && is_running(test) {
                let alike = arrivals.entry((age, &test.steps_digest));
                alike.or_default().push(test);
            }
        }
    }
    let (pages, none) = (pages_of_tests(analyses), BTreeSet::new());
    let opened_by = |test: &TestRecord| pages.get(&test.id).unwrap_or(&none);
    let has_a_successor = |&(age, old): &(usize, &TestRecord)| {
        let alike = arrivals.get(&(age + 1, &old.steps_digest));
        let mut alike = alike.into_iter().flatten();
        alike.any(|new| new.checks == old.checks && opened_by(old).is_subset(opened_by(new)))
    };
    let renamed = last_seen.into_values().filter(has_a_successor);
    renamed.map(|(_, test)| &test.id).collect()
}

/// The pages that each test has opened. The digest of its steps leaves out numbers, so it may not tell two pages apart.
fn pages_of_tests<'a>(
    analyses: impl IntoIterator<Item = &'a PastAnalysis>,
) -> BTreeMap<&'a TestId, BTreeSet<&'a SquareId>> {
    let mut pages: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for page in analyses.into_iter().flat_map(|own| &own.board.pages) {
        for test in &page.tests {
            pages.entry(test).or_default().insert(&page.id);
        }
    }
    pages
}
