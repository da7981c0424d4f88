//! What came of the addresses that the explorer asked for: which pages open for which login, and which are no pages at all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::square::Logins;
use crate::evidence::recording::{Call, Recording, View};
use crate::text::fingerprint;

/// What `opens_for` and `closed_to` call the walk without a login.
pub const SIGNED_OUT: &str = "(guest)";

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
        let all = self.0.get(pattern)?;
        // Many apps send a guest to sign in before they look at the address.
        let mut telling = all
            .iter()
            .filter(|own| **own != (Landing::Refusal, Some(SIGNED_OUT)));
        Some(telling.next_back().or(all.last())?.0)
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

/// So many addresses that look the same are no pages.
const DEAD_ENDS_FROM: usize = 3;

/// A router knows pages that this edition of the app lacks. For each it shows the same notice, and nothing links to them.
pub fn dead_ends<'e>(
    places: &Places,
    recordings: impl Iterator<Item = &'e Recording>,
) -> BTreeSet<Rc<str>> {
    let (mut real, mut looks) = (FxHashSet::default(), FxHashMap::default());
    let pattern = |url: &str| Some(places.of(url)?.pattern);
    for recording in recordings {
        for view in recording.pages() {
            let Some(own) = pattern(&view.url) else {
                continue;
            };
            let controls = recording.controls_in(view);
            let links = controls.filter_map(|control| pattern(control.href.as_deref()?));
            real.extend(links.filter(|target| *target != own));
            if recording.walk.is_none() {
                real.insert(own);
            } else if !view.heading.is_empty() && !recording.asks_for_password(view) {
                let content = recording
                    .controls_in(view)
                    .filter(|own| !own.shared && own.href.is_none());
                looks.insert(
                    own,
                    fingerprint((&view.heading, content.map(|own| &own.name).collect_vec())),
                );
            }
        }
    }
    looks.retain(|page, _| !real.contains(page));
    let counts = looks.values().copied().counts();
    looks.retain(|_, look| counts[look] >= DEAD_ENDS_FROM);
    looks.into_keys().collect()
}

/// `index` is that of the step that asked for the page with this pattern.
fn landing(recording: &Recording, index: usize, pattern: &str, places: &Places) -> Landing {
    let step = &recording.steps[index];
    let reply = step.requests().iter().find(|request| request.is_page);
    let is_a_file = reply.is_some_and(|reply| reply.status == 200 && !reply.is_html);
    let failure = step.failure.as_ref();
    if is_a_file || failure.is_some_and(|own| own.message.contains("Download is starting")) {
        return Landing::File;
    }
    // A redirect to the page that was open already gives no new view.
    let is_shown = |view: &&View| view.after as usize <= index + 1 && view.host_url.is_none();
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

/// Many apps show a guest their sign-in at whatever address was asked for. That form is no part of the page.
pub fn discard_sign_ins_in_place(walks: &mut [Recording]) {
    let is_a_guests = |own: &Recording| own.walk.as_ref().is_some_and(|walk| walk.signed_out);
    let (mut without_one, mut with_one) = (FxHashSet::default(), FxHashSet::default());
    for recording in walks.iter().filter(|own| !is_a_guests(own)) {
        for view in recording.pages() {
            if recording.asks_for_password(view) {
                with_one.insert(view.url.clone());
            } else if !view.controls.is_empty() {
                without_one.insert(view.url.clone());
            }
        }
    }
    for recording in walks.iter_mut().filter(|own| is_a_guests(own)) {
        for at in 0..recording.views.len() {
            let view = &recording.views[at];
            let needs_a_login = without_one.contains(&view.url) && !with_one.contains(&view.url);
            recording.views[at].discarded |= needs_a_login && recording.asks_for_password(view);
        }
    }
}
