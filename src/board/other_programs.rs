//! Programs that come with an app and are no part of it, such as a viewer for the reference of its API.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::recordings::TestRecording;

/// A page with fewer links and controls is only a plain one, such as the terms of use.
const SIZE_OF_A_PROGRAM: usize = 50;
/// A page with links to so many of the app's pages has its frame. One may be the way back.
const LINKS_OF_THE_FRAME: usize = 3;

/// What the explorer saw at one address, under all its `#/routes`.
#[derive(Default)]
struct Document {
    patterns: BTreeSet<Rc<str>>,
    leads_to: FxHashSet<String>,
    size: usize,
}

fn document_of(pattern: &str) -> String {
    pattern.split('#').next().unwrap_or_default().to_owned()
}

/// The patterns of large pages that no test opens, that the footer links to, and that lack the app's frame.
pub fn patterns<'e>(
    places: &Places,
    recordings: impl Iterator<Item = TestRecording<'e>>,
) -> BTreeSet<Rc<str>> {
    let mut documents: FxHashMap<String, Document> = FxHashMap::default();
    let (mut tested, mut in_the_footer) = (FxHashSet::default(), FxHashSet::default());
    for recorded in recordings {
        let recording = recorded.recording;
        for view in recording.pages() {
            let Some(place) = places.of(&view.url) else {
                continue;
            };
            let name = document_of(&place.pattern);
            let document = documents.entry(name.clone()).or_default();
            document.patterns.insert(place.pattern);
            document.size = document.size.max(view.controls.len());
            for link in recording.controls_in(view) {
                let target = link.href.as_deref().and_then(|url| places.of(url));
                let target = target.map(|own| document_of(&own.pattern));
                if let Some(target) = target.filter(|own| *own != name) {
                    in_the_footer.extend(link.footer.then(|| target.clone()));
                    document.leads_to.insert(target);
                }
            }
            if recording.walk.is_none() && !recorded.execution.is_othellos() {
                tested.insert(name);
            }
        }
    }
    documents.retain(|name, own| {
        let is_aside = in_the_footer.contains(name) && !tested.contains(name);
        is_aside && own.size >= SIZE_OF_A_PROGRAM && own.leads_to.len() < LINKS_OF_THE_FRAME
    });
    documents
        .into_values()
        .flat_map(|own| own.patterns)
        .collect()
}
