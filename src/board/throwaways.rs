//! The accounts that tests make for themselves. They are all alike, and the next run has others.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::recordings::TestRecording;

/// With so many tests that prepare something and then use an account that no other has, that is the suite's habit.
const HABIT_FROM: usize = 3;

/// In a suite without that habit, an account of one test is a role that few tests need.
pub fn logins<'e>(recordings: impl Iterator<Item = TestRecording<'e>>) -> FxHashSet<&'e str> {
    let by_form =
        recordings.filter(|own| own.recording.walk.is_none() && !own.recording.has_a_saved_login);
    let mut accounts = by_form
        .filter_map(|own| Some((own.user()?, own)))
        .into_group_map();
    accounts.retain(|_, users| users.iter().map(|own| own.test).all_equal());
    let prepares = |users: &&Vec<TestRecording>| {
        let mut statements = users[0].recording.statements.iter();
        statements.any(|own| own.prepares.is_some() && !own.in_hook)
    };
    if accounts.values().filter(prepares).count() < HABIT_FROM {
        return FxHashSet::default();
    }
    accounts.into_keys().collect()
}
