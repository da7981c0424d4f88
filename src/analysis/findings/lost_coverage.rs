//! A test that still passes, and no longer tests a square that has become a gap.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::baseline;
use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::board::square::Square;
use crate::lang::{Lang, tr};

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let gaps: BTreeMap<_, _> = coverage
        .gaps()
        .into_iter()
        .map(|gap| (gap.id(), gap))
        .collect();
    // For each earlier analysis and each test of it, the squares that it credited and that are gaps now.
    let mut lost: BTreeMap<_, Vec<&Square>> = BTreeMap::new();
    let boards = context.board.baseline.iter().chain(&context.board.earlier);
    for (analysis, before) in context
        .baseline
        .into_iter()
        .chain(context.earlier)
        .zip(boards)
    {
        for (square, ids) in baseline::lost(before, coverage) {
            for test in &square.tests {
                lost.entry((std::ptr::from_ref(analysis), test))
                    .or_default()
                    .extend(ids.iter().find_map(|id| gaps.get(id)));
            }
        }
    }
    lost.retain(|_, gaps| !gaps.is_empty());
    let judged = coverage.traced_passing_tests();
    let weakened = judged.filter_map(|test| {
        let former = context.history.past_of(test).iter().find(|former| {
            former.record.passes() && former.record.steps_digest != test.steps_digest
        })?;
        let squares = lost.get(&(std::ptr::from_ref(former.analysis), &former.record.id))?;
        let list = |lang| {
            squares
                .iter()
                .take(5)
                .map(|square| square.describe(lang))
                .join(", ")
        };
        let (en, ja) = (list(Lang::En), list(Lang::Ja));
        Some(
            Finding::new(
                FindingKind::LostCoverage,
                tr!(
                    both,
                    "the test no longer tests {en}",
                    "{ja} をテストしなくなっています"
                ),
            )
            .in_test(&test.id)
            .weakening(),
        )
    });
    weakened.collect()
}
