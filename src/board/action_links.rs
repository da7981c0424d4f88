//! Links that turn out to lead to no page, such as "Sign out" or a link that a script takes over.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::places::Places;
use crate::config::Hazard;
use crate::dom::outline::SecretKind;
use crate::evidence::recording::{Recording, View};
use crate::risk::hazard;

/// The patterns that tests followed a link to, and that never showed. Their links count as controls.
pub fn find<'e>(
    places: &Places,
    recordings: impl Iterator<Item = &'e Recording>,
) -> BTreeSet<Rc<str>> {
    let (mut followed, mut real) = (BTreeSet::new(), BTreeSet::new());
    for recording in recordings {
        let shown = recording
            .views
            .iter()
            .filter(|view| !view.flashed)
            .map(|view| &view.url);
        let refused = recording
            .responses
            .iter()
            .filter(|response| response.is_page && response.status >= 400)
            .map(|response| &response.url);
        let seen = shown.chain(refused).filter_map(|url| places.of(url));
        real.extend(seen.map(|place| place.pattern));
        for (index, step) in recording.operations() {
            let Some(link) = recording.control(step.control) else {
                continue;
            };
            let Some(place) = link.href.as_deref().and_then(|href| places.of(href)) else {
                continue;
            };
            // Without a later look at the tab, nobody knows where the link led.
            let later = recording.steps[index + 1..]
                .iter()
                .find_map(|later| recording.view(later.view));
            let Some(landing) = later else { continue };
            let signs_out = [&link.name, &*place.pattern]
                .into_iter()
                .any(|text: &str| hazard::named_by(text) == Some(Hazard::SignOut));
            let stayed = recording
                .view(step.view)
                .is_some_and(|from| from.url == landing.url);
            if signs_out || stayed || !asks_for_password(recording, landing) {
                followed.insert(place.pattern);
            }
        }
    }
    &followed - &real
}

/// A page that sends a guest to sign in is still a page, and still untested.
fn asks_for_password(recording: &Recording, view: &View) -> bool {
    let mut fields = recording
        .controls_in(view)
        .filter_map(|control| control.field.as_ref());
    fields.any(|field| field.secret == Some(SecretKind::Password))
}
