//! Tests whose titles differ only in a number, such as the rows of an outline: "Example #1", "Example #2".
//! Swapping or inserting a row gives the others new titles, so each is known by what it does.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::output::{Assertion, TestRecord};
use crate::evidence::ids::TestId;

/// What has become of an earlier test whose title may now be another's.
#[derive(Clone, Copy)]
pub enum Fate<'a> {
    /// It is this test of today.
    Is(&'a TestId),
    /// It is only a later record of a row that had moved, and whose first record stands for it.
    Repeated,
    /// No test of today is it.
    Gone,
}

/// The fates of those earlier tests that have numbered tests of their kind today. `earlier` has the oldest first,
/// and with each the age of the analysis in which its id first appeared.
pub fn follow<'a>(
    earlier: &[(usize, &'a TestRecord)],
    now: &'a [TestRecord],
) -> BTreeMap<&'a TestId, Fate<'a>> {
    let mut families = now
        .iter()
        .filter_map(|test| Some((family(test)?, test)))
        .into_group_map();
    let past_families = earlier
        .iter()
        .filter_map(|&(age, test)| Some((family(test)?, (age, test))))
        .into_group_map();
    let mut fates = BTreeMap::new();
    for (family, past) in past_families {
        if let Some(rows) = families.remove(&family) {
            fates.extend(follow_family(&past, rows));
        }
    }
    fates
}

/// The test's place and title without their numbers. `None` if its title has no number.
fn family(test: &TestRecord) -> Option<[String; 4]> {
    let title = test.title.replace(char::is_numeric, "");
    if title == test.title {
        return None;
    }
    let place = [&test.environment, &test.project, &test.file];
    let [environment, project, file] = place.map(String::clone);
    Some([environment, project, file, title])
}

fn steps_and_checks(test: &TestRecord) -> String {
    let checks = test.checks.iter().map(Assertion::describe).join("\n");
    format!("{}\n{checks}", test.steps_digest)
}

fn steps(test: &TestRecord) -> String {
    test.steps_digest.clone()
}

fn follow_family<'a>(
    past: &[(usize, &'a TestRecord)],
    rows: Vec<&'a TestRecord>,
) -> BTreeMap<&'a TestId, Fate<'a>> {
    let titles_in_use: BTreeSet<_> = rows.iter().map(|row| &row.id).collect();
    let mut pairing = Pairing {
        free: rows,
        fates: BTreeMap::new(),
    };
    let mut older_rows = BTreeSet::new();
    for generation in past.chunk_by(|one, other| one.0 == other.0) {
        let tests = generation.iter().map(|&(_, test)| test).collect_vec();
        // A test that did not run has no steps to be known by.
        let traced = tests
            .iter()
            .copied()
            .filter(|test| !test.steps_digest.is_empty());
        let traced = traced.collect_vec();
        pairing.pair(&traced, steps_and_checks);
        for test in &traced {
            if older_rows.contains(&steps_and_checks(test)) {
                pairing.fates.entry(&test.id).or_insert(Fate::Repeated);
            }
        }
        older_rows.extend(traced.iter().map(|test| steps_and_checks(test)));
        // An expected value may differ in each run.
        pairing.pair(&traced, steps);
    }
    let tests = past.iter().map(|&(_, test)| test).collect_vec();
    pairing.pair(&tests, |test| test.id.to_string());
    // A row that lost its title to another, and was also changed, is among the rows that are left.
    let displaced = tests
        .iter()
        .copied()
        .filter(|test| titles_in_use.contains(&test.id));
    pairing.pair(&displaced.collect_vec(), |_| String::new());
    for test in tests {
        pairing.fates.entry(&test.id).or_insert(Fate::Gone);
    }
    pairing.fates
}

struct Pairing<'a> {
    /// Today's rows that no earlier test has been paired with yet.
    free: Vec<&'a TestRecord>,
    fates: BTreeMap<&'a TestId, Fate<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs each test that has no fate yet with a free row that has the same key, and if it can with the one of its own title.
    fn pair(&mut self, tests: &[&'a TestRecord], key: fn(&TestRecord) -> String) {
        let mut by_key: BTreeMap<String, BTreeSet<&TestId>> = BTreeMap::new();
        for row in &self.free {
            by_key.entry(key(row)).or_default().insert(&row.id);
        }
        let mut taken = BTreeSet::new();
        for keeps_its_title in [true, false] {
            for test in tests {
                if self.fates.contains_key(&test.id) {
                    continue;
                }
                let Some(alike) = by_key.get_mut(&key(test)) else {
                    continue;
                };
                let row = if keeps_its_title {
                    alike.take(&test.id)
                } else {
                    alike.pop_first()
                };
                if let Some(row) = row {
                    self.fates.insert(&test.id, Fate::Is(row));
                    taken.insert(row);
                }
            }
        }
        self.free.retain(|row| !taken.contains(&row.id));
    }
}
