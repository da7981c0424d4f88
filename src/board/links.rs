//! Links that turn out to lead to no page of their own.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::places::Places;
use crate::config::Hazard;
use crate::dom::identity::fold_label;
use crate::dom::outline::Control;
use crate::evidence::recording::Recording;
use crate::judge::purpose::harm;

/// Links that count as controls, by the pattern that they seem to lead to and their label.
#[derive(Default)]
pub struct Actions(BTreeSet<(Rc<str>, Option<String>)>);

impl Actions {
    /// Takes every link to this pattern for a control.
    pub fn add(&mut self, target: Rc<str>) {
        self.0.insert((target, None));
    }

    pub fn has(&self, link: &Control, target: &Rc<str>) -> bool {
        let mut labels = self
            .0
            .range((target.clone(), None)..)
            .take_while(|(pattern, _)| pattern == target);
        labels.any(|(_, label)| {
            label
                .as_ref()
                .is_none_or(|label| *label == fold_label(&link.name))
        })
    }
}

/// The links that tests followed, and whose page never showed. Whatever leads to signing out does so, however it is labelled.
pub fn actions<'e>(places: &Places, recordings: impl Iterator<Item = &'e Recording>) -> Actions {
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
                .any(|text: &str| harm::named_by(text) == Some(Hazard::SignOut));
            let stayed = recording
                .view(step.view)
                .is_some_and(|from| from.url == landing.url);
            // A page that sends a guest to sign in is still a page, and still untested.
            if signs_out || stayed || !recording.asks_for_password(landing) {
                followed.insert((place.pattern, (!signs_out).then(|| fold_label(&link.name))));
            }
        }
    }
    followed.retain(|(pattern, _)| !real.contains(pattern));
    Actions(followed)
}

/// The patterns of first tabs, which show what their page shows without them. One that a test opened stays a page.
pub fn default_tabs<'e>(
    places: &Places,
    recordings: impl Iterator<Item = &'e Recording>,
) -> BTreeSet<Rc<str>> {
    let (mut tabs, mut opened) = (BTreeSet::new(), BTreeSet::new());
    let pattern = |url: &str| Some(places.of(url)?.pattern);
    for recording in recordings {
        let links = recording
            .controls
            .iter()
            .filter(|link| link.traits.is_default_tab);
        tabs.extend(links.filter_map(|link| pattern(link.href.as_deref()?)));
        if recording.walk.is_none() {
            opened.extend(recording.pages().filter_map(|view| pattern(&view.url)));
        }
    }
    &tabs - &opened
}
