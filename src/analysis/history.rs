//! What each test used to be: in the baseline, or else when the workspace first saw it.

use std::collections::{BTreeMap, BTreeSet};

use super::baseline::PastAnalysis;
use super::numbered_tests::{self, Fate};
use super::output::TestRecord;
use crate::evidence::DRAFT_TAG;
use crate::evidence::ids::TestId;
use crate::evidence::run::Status;

/// A test as an earlier analysis had it.
#[derive(Clone, Copy)]
pub struct PastTest<'a> {
    pub record: &'a TestRecord,
    pub analysis: &'a PastAnalysis,
    /// It is from the baseline, or else from the first iteration: no agent of this loop wrote it.
    pub is_original: bool,
}

type PastTests<'a> = BTreeMap<&'a TestId, Vec<PastTest<'a>>>;

pub struct History<'a> {
    /// For each test of today, its first record and then its first that passed.
    past: PastTests<'a>,
    /// Tests that are gone, and that no new test stands for.
    pub removed: Vec<&'a TestRecord>,
    pub is_empty: bool,
}

impl<'a> History<'a> {
    pub fn new(
        baseline: Option<&'a PastAnalysis>,
        earlier: &'a [PastAnalysis],
        now: &'a [TestRecord],
    ) -> Self {
        let mut past = PastTests::new();
        let mut last_seen: BTreeMap<&TestId, usize> = BTreeMap::new();
        let mut first_seen = BTreeMap::new();
        for (age, analysis) in baseline.into_iter().chain(earlier).enumerate() {
            for record in analysis
                .test_records
                .iter()
                .filter(|record| !record.is_reported)
            {
                let known = past.entry(&record.id).or_default();
                if known.is_empty()
                    || (record.passes() && !known.iter().any(|former| former.record.passes()))
                {
                    known.push(PastTest {
                        record,
                        analysis,
                        is_original: age == 0,
                    });
                }
                first_seen.entry(&record.id).or_insert(age);
                last_seen.insert(&record.id, age);
            }
        }
        let (gone, mut renamed) = take_out_the_gone(&mut past, &first_seen, now);
        let mut removed = Vec::new();
        // A renamed project or file renames every test, so the likely successors are looked up.
        let mut by_steps: BTreeMap<&str, Vec<&TestRecord>> = BTreeMap::new();
        let is_new = |test: &&TestRecord| first_seen.get(&test.id) != Some(&0);
        let newcomers: Vec<_> = now.iter().filter(is_new).collect();
        for test in newcomers
            .iter()
            .filter(|test| !test.steps_digest.is_empty())
        {
            by_steps.entry(&test.steps_digest).or_default().push(test);
        }
        for (id, old) in gone {
            let Some(record) = old.last().map(|former| former.record) else {
                continue;
            };
            // Only a test that came after this one was last seen can be this one.
            let is_newcomer = |test: &&TestRecord| {
                first_seen
                    .get(&test.id)
                    .is_none_or(|first| Some(first) > last_seen.get(id))
                    && !renamed.contains(&test.id)
            };
            let likest = |tests: &[&'a TestRecord]| {
                let candidates = tests.iter().copied().filter(is_newcomer);
                candidates
                    .map(|test| (likeness(record, test), test))
                    .filter(|(score, _)| *score > 0)
                    .max_by_key(|(score, _)| *score)
            };
            let same_steps = by_steps.get(record.steps_digest.as_str());
            let successor = same_steps
                .and_then(|tests| likest(tests))
                .or_else(|| likest(&newcomers));
            match successor {
                Some((_, test)) => {
                    renamed.insert(&test.id);
                    past.insert(&test.id, old);
                }
                // Othello itself takes back a draft that never passed.
                None if record.status.ran()
                    && (record.status == Status::Passed || !record.has_tag(DRAFT_TAG)) =>
                {
                    removed.push(record)
                }
                None => {}
            }
        }
        Self {
            past,
            removed,
            is_empty: baseline.is_none() && earlier.is_empty(),
        }
    }

    pub fn past_of(&self, test: &TestRecord) -> &[PastTest<'a>] {
        self.past.get(&test.id).map_or(&[], Vec::as_slice)
    }
}

/// Leaves in `past` the tests that are still there, under today's ids. Returns the others, and the ids that are thus accounted for.
fn take_out_the_gone<'a>(
    past: &mut PastTests<'a>,
    first_seen: &BTreeMap<&TestId, usize>,
    now: &'a [TestRecord],
) -> (PastTests<'a>, BTreeSet<&'a TestId>) {
    let records = past.values().filter_map(|records| records.last());
    let mut by_age: Vec<_> = records
        .map(|former| (first_seen[&former.record.id], former.record))
        .collect();
    by_age.sort_by_key(|(age, _)| *age);
    let fates = numbered_tests::follow(&by_age, now);
    let present: BTreeSet<_> = now.iter().map(|test| &test.id).collect();
    let (mut gone, mut moved_to) = (PastTests::new(), BTreeSet::new());
    for (id, records) in std::mem::take(past) {
        match fates.get(id) {
            Some(&Fate::Is(today)) => {
                moved_to.insert(today);
                past.insert(today, records);
            }
            Some(Fate::Repeated) => {}
            None if present.contains(id) => drop(past.insert(id, records)),
            None | Some(Fate::Gone) => drop(gone.insert(id, records)),
        }
    }
    (gone, moved_to)
}

/// How surely `new` is `old` under another name; 0 if it is not.
fn likeness(old: &TestRecord, new: &TestRecord) -> usize {
    let shared = old
        .checks
        .iter()
        .filter(|check| new.checks.contains(check))
        .count();
    let has_same_steps = !old.steps_digest.is_empty() && old.steps_digest == new.steps_digest;
    let has_same_checks = shared > 0 && shared * 2 >= old.checks.len();
    let has_same_name = old.title == new.title;
    if has_same_steps || has_same_checks || has_same_name {
        1 + shared
            + 10 * usize::from(has_same_name)
            + usize::from(old.project == new.project)
            + usize::from(old.environment == new.environment)
    } else {
        0
    }
}
