//! Controls that a test found in place only because an earlier test had changed the app.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::recordings::Examined;
use crate::evidence::recording::{Recording, View};

/// By the address of each recording, the keys of such controls.
#[derive(Default)]
pub struct Inherited<'e>(FxHashMap<*const Recording, FxHashSet<&'e str>>);

impl<'e> Inherited<'e> {
    /// They were there when a test arrived at a URL, and not when the first test of the same user arrived there.
    pub fn new(recordings: &[Examined<'e>]) -> Self {
        let mut inherited = Self::default();
        let mut first_visits: FxHashMap<_, FxHashSet<&str>> = FxHashMap::default();
        for examined in recordings
            .iter()
            .sorted_by_key(|examined| examined.recording().started_at)
        {
            for (url, keys) in arrivals(examined) {
                let first = first_visits
                    .entry((url, examined.recorded.user()))
                    .or_insert_with(|| keys.clone());
                inherited
                    .0
                    .entry(examined.recording())
                    .or_default()
                    .extend(keys.difference(first));
            }
        }
        inherited
    }

    pub fn has(&self, recording: &Recording, key: &str) -> bool {
        self.0
            .get(&std::ptr::from_ref(recording))
            .is_some_and(|keys| keys.contains(key))
    }
}

/// What each URL showed before the test did anything there, as long as the test had changed nothing.
fn arrivals<'e>(examined: &Examined<'e>) -> Vec<(&'e str, FxHashSet<&'e str>)> {
    let recording = examined.recording();
    let views = examined.settled.views().filter(|(_, view)| {
        view.host_url.is_none()
            && !view.controls.is_empty()
            && view.after as usize <= examined.first_write()
    });
    let visits = views.chunk_by(|(_, view)| view.url.as_str());
    let on_arrival = |(url, visit)| {
        let visit: Vec<(u32, &View)> = Vec::from_iter(visit);
        let start = visit[0].1.after as usize;
        let actions = recording
            .steps
            .iter()
            .skip(start)
            .position(|step| step.call.is_action());
        let until = actions.map_or(usize::MAX, |steps| start + steps);
        let untouched = visit
            .into_iter()
            .filter(|(_, view)| view.after as usize <= until);
        (
            url,
            untouched
                .flat_map(|(at, _)| examined.settled.controls(at))
                .map(|control| control.key.as_str())
                .collect(),
        )
    };
    visits.into_iter().map(on_arrival).collect()
}
