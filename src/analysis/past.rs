//! The analyses of earlier iterations. Each but the last is cut down to what no other one tells.

use std::collections::{BTreeMap, BTreeSet};

use super::baseline::PastAnalysis;
use super::output::TestRecord;
use crate::evidence::ids::TestId;

pub struct Past {
    analyses: Vec<PastAnalysis>,
    /// Each test of the analyses that have been cut down, and whether it has passed.
    seen: BTreeMap<TestId, bool>,
    /// Whether a story's criterion has ever passed is asked of every analysis.
    criteria_tags: BTreeSet<String>,
}

impl Past {
    pub fn new(criteria_tags: BTreeSet<String>) -> Self {
        Self {
            analyses: Vec::new(),
            seen: BTreeMap::new(),
            criteria_tags,
        }
    }

    pub fn push(&mut self, next: PastAnalysis) {
        if let Some(analysis) = self.analyses.last_mut() {
            let measured = |record: &&TestRecord| !record.is_reported;
            let stays: BTreeSet<_> = next
                .test_records
                .iter()
                .filter(measured)
                .map(|record| &record.id)
                .collect();
            // A test is held against its first record, and against its first that passed.
            let mut firsts = BTreeSet::new();
            for record in analysis.test_records.iter().filter(measured) {
                if self
                    .seen
                    .get(&record.id)
                    .is_none_or(|has_passed| record.passes() && !has_passed)
                {
                    self.seen.insert(record.id.clone(), record.passes());
                    firsts.insert(record.id.clone());
                }
            }
            analysis.test_records.retain(|record| {
                firsts.contains(&record.id)
                    || !stays.contains(&record.id)
                    || self
                        .criteria_tags
                        .iter()
                        .any(|tag| super::criteria::is_tagged(record, tag))
            });
            analysis.test_records.shrink_to_fit();
            analysis
                .board
                .cut_down(&next.board, |test| firsts.contains(test));
            (analysis.trend, analysis.faults) = Default::default();
        }
        self.analyses.push(next);
    }

    pub fn into_analyses(self) -> Vec<PastAnalysis> {
        self.analyses
    }
}
