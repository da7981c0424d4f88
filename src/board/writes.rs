//! The requests by which a test's steps changed the app's data.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::places::Places;
use crate::evidence::recording::{Call, Recording, Response};
use crate::urls;
use crate::urls::pattern::{tidy, with_ids};

pub struct Writes {
    /// What pages send by themselves as they load, such as statistics, or a query by POST.
    background: FxHashSet<String>,
}

/// The method and the path, without ids.
fn endpoint(response: &Response, places: &Places) -> Option<String> {
    let place = places
        .of(&response.url)
        .filter(|_| response.method != "GET" && response.status < 400)?;
    Some(format!(
        "{} {}",
        response.method,
        with_ids(&tidy(&place.address))
    ))
}

impl Writes {
    pub fn new<'e>(places: &Places, recordings: impl Iterator<Item = &'e Recording>) -> Self {
        let unasked = recordings.flat_map(Recording::unasked_responses);
        let mut background: FxHashSet<_> = unasked
            .filter_map(|response| endpoint(response, places))
            .collect();
        // One endpoint that serves every purpose, as GraphQL's does, may have written each time.
        background.retain(|endpoint: &String| !endpoint.contains("graphql"));
        Self { background }
    }

    /// Each write but a sign-in, with the index of the step that caused it, in order.
    pub fn of(&self, recording: &Recording, places: &Places) -> Vec<(usize, String)> {
        let by_pages = recording.responses.iter().filter_map(|response| {
            let step = recording
                .cause_of(response)
                .filter(|&step| recording.steps[step].operates())?;
            let endpoint = endpoint(response, places).filter(|endpoint| {
                !self.background.contains(endpoint) && !urls::is_login(endpoint)
            })?;
            Some((step, endpoint))
        });
        let steps = recording.steps.iter().enumerate();
        let by_test = steps
            .filter(|(_, step)| step.call == Call::Request)
            .map(|(at, _)| (at, String::new()));
        by_pages.chain(by_test).sorted().collect()
    }
}
