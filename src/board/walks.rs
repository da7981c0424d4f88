//! What came of the addresses that the explorer asked for: which pages open for which login, and which are no pages at all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::places::Places;
use super::square::Logins;
use crate::evidence::recording::{Call, Recording, View};

/// What `opens_for` and `closed_to` call the walk without a login.
const SIGNED_OUT: &str = "(signed out)";

/// What asking for an address led to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Landing {
    /// The browser went on to another page, which is no sign-in.
    Elsewhere,
    /// The server failed, or has no such page.
    Error,
    /// The app asked for a login, or answered 401 or 403.
    Refusal,
    File,
    Page,
}

/// By the pattern that was asked for: each landing, with the login if that is known.
#[derive(Default)]
pub struct Landings<'e>(BTreeMap<Rc<str>, BTreeSet<(Landing, Option<&'e str>)>>);

impl<'e> Landings<'e> {
    pub fn new(walks: &'e [Recording], places: &Places) -> Self {
        let mut landings = Self::default();
        for recording in walks {
            let login = recording.walk.as_ref().and_then(|walk| {
                let guest = walk.signed_out.then_some(SIGNED_OUT);
                guest.or(walk.login.as_deref())
            });
            for (index, step) in recording.steps.iter().enumerate() {
                let url = step.value.as_deref().filter(|_| step.call == Call::Goto);
                if let Some(place) = url.and_then(|url| places.of(url)) {
                    let landing = landing(recording, index, &place.pattern, places);
                    let known = landings.0.entry(place.pattern).or_default();
                    known.insert((landing, login));
                }
            }
        }
        landings
    }

    /// The best that came of asking for a page. `None` if the explorer did not.
    pub fn best(&self, pattern: &str) -> Option<Landing> {
        Some(self.0.get(pattern)?.last()?.0)
    }

    /// The patterns of which nothing better came.
    pub fn only(&self, landing: Landing) -> impl Iterator<Item = &Rc<str>> {
        let patterns = self.0.keys();
        patterns.filter(move |pattern| self.best(pattern) == Some(landing))
    }

    pub fn logins(&self, pattern: &str) -> Logins {
        let with = |is_wanted: &dyn Fn(Landing) -> bool| {
            let all = self.0.get(pattern).into_iter().flatten();
            let wanted = all.filter(|(landing, _)| is_wanted(*landing));
            BTreeSet::from_iter(wanted.filter_map(|(_, login)| login.map(str::to_owned)))
        };
        let opens_for = with(&|landing| landing == Landing::Page);
        // Many apps hide a page from a user with a 404 or a redirect, which only another login tells from a broken link.
        let exists = self.best(pattern) == Some(Landing::Page);
        let closed_to = with(&|landing| exists || landing == Landing::Refusal);
        Logins {
            closed_to: Vec::from_iter(&closed_to - &opens_for),
            opens_for: Vec::from_iter(opens_for),
        }
    }
}

/// `index` is that of the step that asked for the page with this pattern.
fn landing(recording: &Recording, index: usize, pattern: &str, places: &Places) -> Landing {
    let step = &recording.steps[index];
    let reply = step.requests().iter().find(|request| request.is_page);
    let is_a_file = reply.is_some_and(|reply| reply.status == 200 && !reply.is_html);
    if is_a_file || step.observed().download.is_some() {
        return Landing::File;
    }
    let is_shown = |view: &&View| view.after as usize == index + 1 && view.host_url.is_none();
    let view = recording.views.iter().rfind(is_shown);
    let is_refused = reply.is_some_and(|reply| matches!(reply.status, 401 | 403));
    let Some(view) = view.filter(|view| !view.error_page && step.failure.is_none()) else {
        return if is_refused {
            Landing::Refusal
        } else {
            Landing::Error
        };
    };
    let has_arrived = places
        .of(&view.url)
        .is_some_and(|place| &*place.pattern == pattern);
    if has_arrived && !view.discarded {
        Landing::Page
    } else if recording.asks_for_password(view) {
        Landing::Refusal
    } else {
        Landing::Elsewhere
    }
}
