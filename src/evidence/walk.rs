//! A walk is one part of an exploration: what the explorer saw with one login, after the body of one test.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::ids::TestId;
use super::recording::Recording;
use crate::text::is_default;

/// What templates/explore/walk.cjs puts into the title of each of its traces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walk {
    /// When its exploration was planned, in milliseconds since 1970.
    pub exploration: i64,
    /// The test that it went on from.
    pub test: TestId,
    /// Whom that test signed in as, if that is known.
    #[serde(skip_serializing_if = "is_default")]
    pub login: Option<String>,
    /// It left the test's browser context for one without a login.
    #[serde(skip_serializing_if = "is_default")]
    pub signed_out: bool,
    /// The patterns of the app's own router.
    #[serde(skip_serializing_if = "is_default")]
    pub routes: Vec<String>,
}

impl Walk {
    /// `None` for the title of any other trace.
    pub fn from_title(title: &str) -> Option<Self> {
        serde_json::from_str(title.strip_prefix("othello-walk ")?).ok()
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
