//! Which snapshots are worth a picture. This needs only the recordings, not the DOM.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dom::outline::Control;
use crate::evidence::picture::{behind_a_dialog, cover};
use crate::evidence::recording::{Recording, View};
use crate::judge::volatile::is_one_off;
use crate::sync::lock;
use crate::text::{fingerprint, pattern};

/// A snapshot, and what a picture of it would show.
pub struct Candidate {
    /// Which of the call's traces has it, and that trace's hash.
    pub trace: usize,
    pub hash: String,
    pub snapshot: usize,
    pub host_url: Option<String>,
    taken_at: Option<i64>,
    place: String,
    shows: Vec<u64>,
}

impl Candidate {
    /// The newest comes first, and in one trace the last, in which the page has settled most.
    fn rank(&self) -> (Reverse<Option<i64>>, &str, Reverse<usize>, usize) {
        let (taken_at, snapshot) = (Reverse(self.taken_at), Reverse(self.snapshot));
        (taken_at, &self.hash, snapshot, self.trace)
    }
}

/// Near enough to a page's pattern, which only the board knows.
fn place_of(url: &str) -> String {
    pattern!(NOT_THE_PLACE, r"^[a-z]+://[^/]*|\?[^#]*|#([^/!].*)?$");
    let place = NOT_THE_PLACE.replace_all(url, "");
    let segments = place.split('/');
    let pattern = segments.map(|segment| if is_one_off(segment) { ":id" } else { segment });
    Vec::from_iter(pattern).join("/")
}

/// A number for the page itself and for each of its squares, sorted.
/// A control with no dialog in front of it has a second number, so that a clear picture is kept too.
pub fn contents<'c>(url: &str, controls: impl Iterator<Item = &'c Control>) -> Vec<u64> {
    let (place, controls) = (place_of(url), Vec::from_iter(controls));
    let mut numbers = vec![fingerprint(&place)];
    for (control, is_behind) in controls
        .iter()
        .zip(behind_a_dialog(controls.iter().copied()))
    {
        let is_link = control.href.is_some();
        let number = fingerprint((
            (!control.shared && !is_link).then_some(&place),
            &control.key,
        ));
        numbers.push(number);
        numbers.extend((!is_behind && !is_link).then_some(!number));
    }
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Of the candidates that show the same, the best so far.
#[derive(Default)]
pub struct Shortlist(Mutex<FxHashMap<u64, Candidate>>);

impl Shortlist {
    pub fn offer(&self, trace: usize, hash: &str, recording: &Recording) {
        let mut seen_views = FxHashSet::default();
        for (snapshot, &number) in recording.snapshot_views.iter().enumerate().rev() {
            let is_worth_it = |view: &&View| {
                seen_views.insert(number)
                    && view.shows_a_page()
                    && (!view.controls.is_empty()
                        || view.host_url.is_none() && view.url != "about:blank")
            };
            let Some(view) = recording.view(number).filter(is_worth_it) else {
                continue;
            };
            let candidate = Candidate {
                trace,
                hash: hash.to_owned(),
                snapshot,
                host_url: view.host_url.clone(),
                taken_at: recording.started_at,
                place: place_of(&view.url),
                shows: contents(&view.url, recording.controls_in(view)),
            };
            let (key, mut best) = (fingerprint(&candidate.shows), lock(&self.0));
            if best
                .get(&key)
                .is_none_or(|rival| candidate.rank() < rival.rank())
            {
                best.insert(key, candidate);
            }
        }
    }

    pub fn into_candidates(self) -> Vec<Candidate> {
        let mut candidates: Vec<_> = lock(&self.0)
            .drain()
            .map(|(_, candidate)| candidate)
            .collect();
        candidates.sort_by(|a, b| a.rank().cmp(&b.rank()));
        candidates
    }
}

/// The few candidates that show everything, most needed first. Of equals, the earlier is taken.
pub fn choose(candidates: &[Candidate]) -> Vec<&Candidate> {
    let mut places: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for candidate in candidates {
        places.entry(&candidate.place).or_default().push(candidate);
    }
    let mut covered = FxHashSet::default();
    let mut siblings: FxHashMap<&str, usize> = FxHashMap::default();
    let mut chosen = Vec::new();
    for (place, candidates) in places {
        // A thousand articles in one folder must not crowd out the other pages.
        let folder = place
            .trim_end_matches('/')
            .rsplit_once('/')
            .unwrap_or_default()
            .0;
        let earlier = siblings.entry(folder).or_default();
        *earlier += 1;
        let sets: Vec<_> = candidates
            .iter()
            .map(|candidate| &candidate.shows[..])
            .collect();
        let needed = cover(&sets, &mut covered).into_iter().enumerate();
        chosen.extend(needed.map(|(round, at)| (round + *earlier / 20, candidates[at])));
    }
    chosen.sort_by_key(|(turn, _)| *turn);
    chosen.into_iter().map(|(_, candidate)| candidate).collect()
}

#[cfg(test)]
mod tests {
    use super::place_of;

    #[test]
    fn a_place_drops_origin_query_anchor_and_ids_but_keeps_a_route() {
        assert_eq!(place_of("http://h:1/orders/42?a=1#top"), "/orders/:id");
        assert_eq!(
            place_of("http://h/app.html#/step2/a1b2c3?x"),
            "/app.html#/step2/:id"
        );
    }
}
