//! The requests by which a test's steps changed the app's data.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::places::Places;
use crate::evidence::recording::{Call, Recording};
use crate::urls;
use crate::urls::pattern::{tidy, with_ids};

pub struct Writes {
    /// What pages send by themselves as they load, such as statistics, or a query by POST.
    background: FxHashSet<String>,
}

/// The method and the path, without ids.
fn endpoint(method: &str, url: &str, status: u16, places: &Places) -> Option<String> {
    let place = places.of(url).filter(|_| method != "GET" && status < 400)?;
    Some(format!("{method} {}", with_ids(&tidy(&place.address))))
}

impl Writes {
    pub fn new<'e>(places: &Places, recordings: impl Iterator<Item = &'e Recording>) -> Self {
        let unasked = recordings.flat_map(Recording::unasked_responses);
        let mut background: FxHashSet<_> = unasked
            .filter_map(|response| {
                endpoint(&response.method, &response.url, response.status, places)
            })
            .collect();
        // One endpoint that serves every purpose, as GraphQL's does, may have written each time.
        background.retain(|endpoint: &String| !endpoint.contains("graphql"));
        Self { background }
    }

    /// The endpoint of a write to the app, unless it is a sign-in or pages send it by themselves.
    pub fn own(&self, method: &str, url: &str, status: u16, places: &Places) -> Option<String> {
        endpoint(method, url, status, places)
            .filter(|endpoint| !self.background.contains(endpoint) && !urls::is_login(endpoint))
    }

    /// Each write but a sign-in, with the index of the step that caused it, in order.
    pub fn of(&self, recording: &Recording, places: &Places) -> Vec<(usize, String)> {
        let by_pages = recording.responses.iter().filter_map(|response| {
            let step = recording
                .last_action(response.after)
                .filter(|&step| recording.steps[step].operates())?;
            Some((
                step,
                self.own(&response.method, &response.url, response.status, places)?,
            ))
        });
        let steps = recording.steps.iter().enumerate();
        let by_test = steps
            .filter(|(_, step)| step.call == Call::Request)
            .map(|(at, _)| (at, String::new()));
        by_pages.chain(by_test).sorted().collect()
    }
}
