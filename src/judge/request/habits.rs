//! What all tests together have shown of the app's requests.

use rustc_hash::FxHashSet;

use super::vocabulary::is_safe;
use crate::evidence::recording::Recording;
use crate::evidence::request::{Declaration, Request};
use crate::urls::pattern::with_ids;
use crate::urls::without_query;

/// A method, a URL without its query and its ids, and an operation.
type Endpoint = (String, String, String);

/// The evidence about one request that lies in the others.
#[derive(Default)]
pub struct Habits {
    /// What pages send as they load, although its method is not safe.
    sent_on_load: FxHashSet<Endpoint>,
    /// Those of them whose reply a page has shown.
    shown_on_load: FxHashSet<Endpoint>,
    /// The ids of the persisted GraphQL documents that have been seen to be queries.
    queries: FxHashSet<String>,
}

fn endpoint(request: &Request) -> Endpoint {
    let place = with_ids(without_query(&request.url));
    (request.method.clone(), place, request.operation.clone())
}

impl Habits {
    pub fn new<'e>(recordings: impl Iterator<Item = &'e Recording>) -> Self {
        let mut habits = Self::default();
        for step in recordings.flat_map(|recording| &recording.steps) {
            for request in step.requests() {
                habits.learn(request, step.call.navigates());
            }
        }
        habits
    }

    pub(super) fn learn(&mut self, request: &Request, is_on_load: bool) {
        // A server of GraphQL runs no mutation that comes by GET.
        let is_a_query = match request.declares {
            Some(Declaration::GraphqlQuery) => true,
            Some(Declaration::PersistedOperation) => {
                request.method == "GET" && request.status < 300
            }
            _ => false,
        };
        if is_a_query && !request.document.is_empty() {
            self.queries.insert(request.document.clone());
        }
        // A reload may send a form again, and one frame without a name is not like the next.
        let is_a_nameless_frame = request.is_frame() && request.operation.is_empty();
        let is_a_habit = !request.is_page && !is_a_nameless_frame;
        if is_on_load && is_a_habit && !is_safe(&request.method) && request.status < 400 {
            self.sent_on_load.insert(endpoint(request));
            if request.shown.is_some() {
                self.shown_on_load.insert(endpoint(request));
            }
        }
    }

    pub(super) fn is_sent_on_load(&self, request: &Request) -> bool {
        !is_safe(&request.method) && self.sent_on_load.contains(&endpoint(request))
    }

    pub(super) fn is_shown_on_load(&self, request: &Request) -> bool {
        self.shown_on_load.contains(&endpoint(request))
    }

    pub(super) fn is_a_query(&self, document: &str) -> bool {
        self.queries.contains(document)
    }
}
