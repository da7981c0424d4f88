//! The requests by which a test's steps changed the app's data.

use itertools::Itertools;

use super::places::Places;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::Request;
use crate::urls::pattern::{tidy, with_ids};

/// Whether a request writes, or tries to, and goes to the app.
pub fn is_to_the_app(request: &Request, places: &Places) -> bool {
    // A socket belongs to the app whose pages have the same address, with `http` for `ws`.
    let as_page = request
        .url
        .strip_prefix("ws")
        .map(|rest| format!("http{rest}"));
    request.writes()
        && places
            .of(as_page.as_ref().unwrap_or(&request.url))
            .is_some()
}

/// The method, the path without its ids, and any operation, as in `POST /graphql#addNote`.
fn endpoint(request: &Request) -> Option<String> {
    let path = with_ids(&tidy(url::Url::parse(&request.url).ok()?.path()));
    let endpoint = format!("{} {path}#{}", request.method_acted_on(), request.operation);
    Some(endpoint.trim_end_matches('#').to_owned())
}

fn endpoints(step: &Step, is_wanted: impl Fn(&Request) -> bool) -> Vec<String> {
    if !step.operates() {
        return Vec::new();
    }
    let wanted = step
        .requests()
        .iter()
        .filter(|request| request.status < 400 && is_wanted(request));
    wanted.filter_map(endpoint).unique().collect()
}

/// The endpoint of each write, with the index of the step that caused it, in order. A request of the test's own has none.
pub fn in_recording(recording: &Recording, places: &Places) -> Vec<(usize, String)> {
    let mut writes = Vec::new();
    for (index, step) in recording.steps.iter().enumerate() {
        if step.call == Call::Request {
            writes.push((index, String::new()));
        }
        let own = endpoints(step, |request| is_to_the_app(request, places));
        writes.extend(own.into_iter().map(|endpoint| (index, endpoint)));
    }
    writes
}

/// The endpoints at which repeating a step may change the app's data. Frames of which nothing is known are left to the guard.
pub fn risked_by(step: &Step, places: &Places) -> Vec<String> {
    endpoints(step, |request| {
        let is_doubtful = request.may_write() && !request.writes() && !request.is_frame();
        is_doubtful || is_to_the_app(request, places)
    })
}
