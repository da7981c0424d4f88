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

/// The index of the last action before a request.
fn cause(recording: &Recording, response: &Response) -> Option<usize> {
    let earlier = recording.steps.get(..response.after as usize)?;
    earlier.iter().rposition(|step| step.call.is_action())
}

impl Writes {
    pub fn new<'e>(places: &Places, recordings: impl Iterator<Item = &'e Recording>) -> Self {
        let mut background = FxHashSet::default();
        for recording in recordings {
            let is_unasked = |response: &&Response| {
                cause(recording, response).is_none_or(|step| recording.steps[step].call.navigates())
            };
            background.extend(
                recording
                    .responses
                    .iter()
                    .filter(is_unasked)
                    .filter_map(|response| endpoint(response, places)),
            );
        }
        // One endpoint that serves every purpose, as GraphQL's does, may have written each time.
        background.retain(|endpoint: &String| !endpoint.contains("graphql"));
        Self { background }
    }

    /// Each write but a sign-in, with the index of the step that caused it, in order.
    pub fn of(&self, recording: &Recording, places: &Places) -> Vec<(usize, String)> {
        let by_pages = recording.responses.iter().filter_map(|response| {
            let step =
                cause(recording, response).filter(|&step| recording.steps[step].operates())?;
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
