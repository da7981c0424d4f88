//! What the squares of an earlier analysis are today. A square that only changed its id is the same square.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::components::Component;
use super::places::Places;
use super::recordings::Examined;
use super::square::{Proof, State};
use super::tally::Tally;
use crate::config::Credit;
use crate::dom::identity::fold_label;
use crate::dom::locator::parts::Locator;
use crate::dom::outline::Control;
use crate::evidence::ids::{SquareId, TestId};
use crate::judge::sameness::earlier::EarlierControl;
use crate::lang::{Lang, tr};
use crate::urls::pattern::{is_of_family, with_ids};
use crate::urls::without_query;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PastSquare {
    pub id: SquareId,
    pub state: State,
    pub proof: Proof,
    pub owed_to_proof: bool,
    pub minor: bool,
    pub tests: Vec<TestId>,
    other_ids: Vec<SquareId>,
    pattern: String,
    role: String,
    name: String,
    names: Vec<String>,
    pages: Vec<String>,
    locator: Option<Locator>,
    shared: bool,
    access: Option<PastAccess>,
}

/// The test in which the way to a gap was recorded.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct PastAccess {
    test: TestId,
}

impl PastSquare {
    /// The tests that are known to have come across it.
    pub fn finders(&self) -> impl Iterator<Item = &TestId> {
        let recorded = self.access.iter().map(|access| &access.test);
        self.tests.iter().chain(recorded)
    }

    /// All but its tests.
    fn facts(&self) -> impl PartialEq {
        let Self {
            id,
            state,
            proof,
            owed_to_proof: _,
            tests: _,
            other_ids,
            pattern,
            role,
            name,
            names,
            pages,
            locator,
            shared,
            minor: _,
            access: _,
        } = self;
        (
            id, state, proof, other_ids, pattern, role, name, names, pages, locator, shared,
        )
    }

    pub fn describe(&self, lang: Lang) -> String {
        let (role, name) = (lang.role(&self.role), &self.name);
        match self.pages.first() {
            Some(page) => tr!(
                lang,
                "{role} \"{name}\" ({page})",
                "{role}「{name}」（{page}）"
            ),
            None if self.pattern.is_empty() => self.name.clone(),
            None => self.pattern.clone(),
        }
    }
}

/// The squares of an earlier analysis.
#[derive(Debug)]
pub struct PastBoard {
    /// Its ids were made by other rules, so a square of today's may have had any of them.
    pub has_other_ids: bool,
    /// It has none of the controls that only the markup around them gives away.
    pub lacks_implied_controls: bool,
    /// Any later assertion made a square tested, and readouts were not looked for.
    pub has_loose_credit: bool,
    pub is_explored: bool,
    pub pages: Vec<PastSquare>,
    pub controls: Vec<PastSquare>,
    pub readouts: Vec<PastSquare>,
}

impl PastBoard {
    pub fn squares(&self) -> impl Iterator<Item = &PastSquare> {
        self.pages
            .iter()
            .chain(&self.controls)
            .chain(&self.readouts)
    }

    /// Keeps only the tests that are `wanted`, and drops each square without one that `next` has too.
    pub fn cut_down(&mut self, next: &Self, wanted: impl Fn(&TestId) -> bool) {
        let mut later = FxHashMap::default();
        if next.has_other_ids == self.has_other_ids {
            later.extend(next.squares().map(|square| (&square.id, square)));
        }
        for squares in [&mut self.pages, &mut self.controls, &mut self.readouts] {
            squares.retain_mut(|square| {
                square.tests.retain(&wanted);
                square.tests.shrink_to_fit();
                !square.tests.is_empty()
                    || later
                        .get(&square.id)
                        .is_none_or(|later| later.facts() != square.facts())
            });
            squares.shrink_to_fit();
        }
    }
}

/// An earlier board in today's ids.
#[derive(Default)]
pub struct Translation<'p> {
    /// Each earlier square with those that stand for it today. It has none if it should never have been a square.
    pub kept: Vec<(&'p PastSquare, BTreeSet<SquareId>)>,
    pub vanished: Vec<&'p PastSquare>,
    /// Today's squares that the app had then too, whether or not they were told apart.
    pub known: FxHashSet<SquareId>,
    pub has_loose_credit: bool,
    /// Otherwise nothing says whether the app had then what only the explorer finds today.
    pub is_explored: bool,
}

impl Translation<'_> {
    /// Today's squares that had credit.
    pub fn credited(&self, credit: Credit) -> BTreeSet<&SquareId> {
        self.kept
            .iter()
            .filter(|(old, _)| old.state.is_credited(old.proof, credit))
            .flat_map(|(_, ids)| ids)
            .collect()
    }
}

/// A control as a snapshot showed it, and its square if it has one.
struct Seen<'e> {
    control: &'e Control,
    square: Option<SquareId>,
    /// The page that it is a link to.
    page: Option<Rc<str>>,
}

/// Today's board, by all that an earlier one may have known its squares by.
#[derive(Default)]
pub struct Today<'e> {
    by_id: FxHashMap<SquareId, BTreeSet<SquareId>>,
    pages: BTreeSet<Rc<str>>,
    /// By page, and by name without its data.
    seen: FxHashMap<String, BTreeMap<Rc<str>, Vec<Seen<'e>>>>,
    /// The links that are controls, by the page that they seem to lead to.
    by_target: FxHashMap<Rc<str>, BTreeSet<SquareId>>,
    /// The controls that only the markup around them gives away.
    implied: Vec<SquareId>,
    /// Each readout with its label and its pages.
    readouts: BTreeMap<SquareId, (String, BTreeSet<Rc<str>>)>,
}

impl<'e> Today<'e> {
    pub fn new(
        tally: &mut Tally<'_, 'e>,
        components: &[Component<'e>],
        recordings: &[Examined<'e>],
    ) -> Self {
        let places = tally.places;
        let mut today = Self {
            pages: tally.pages.keys().cloned().collect(),
            readouts: tally
                .readouts
                .iter()
                .map(|(id, own)| (id.clone(), (own.readout.label.clone(), own.pages.clone())))
                .collect(),
            ..Self::default()
        };
        let mut squares = FxHashMap::default();
        for Component {
            id,
            members,
            tally: merged,
            ..
        } in components
        {
            today
                .by_id
                .entry(id.clone())
                .or_default()
                .insert(id.clone());
            for member in members {
                squares.insert(member, id);
                for alias in member
                    .shared_id()
                    .into_iter()
                    .chain([member.id(tally.config)])
                {
                    today.by_id.entry(alias).or_default().insert(id.clone());
                }
            }
            today.implied.extend(
                merged
                    .control()
                    .filter(|control| control.traits.implied)
                    .map(|_| id.clone()),
            );
        }
        let mut met = FxHashSet::default();
        for examined in recordings {
            let recording = examined.recording();
            let listed = (0..)
                .zip(&recording.views)
                .flat_map(|(at, view)| view.controls.iter().map(move |&control| (at, control)));
            let operated = recording
                .operations()
                .filter_map(|(_, step)| step.view.zip(step.control));
            for (view, index) in listed.chain(operated) {
                let (Some(control), Some(place)) = (
                    recording.control(Some(index)),
                    places.of_view(&recording.views[view as usize]),
                ) else {
                    continue;
                };
                let Some((real, home)) = examined.settled.sighting(view, index) else {
                    continue;
                };
                let Some(home) = places.of_view(home).filter(|home| {
                    met.insert((
                        place.pattern.clone(),
                        home.pattern.clone(),
                        std::ptr::from_ref(control),
                    ))
                }) else {
                    continue;
                };
                let square = tally
                    .key(real, &home)
                    .and_then(|key| squares.get(&key).map(|&id| id.clone()));
                let linked = control
                    .href
                    .as_deref()
                    .and_then(|href| places.of(href))
                    .filter(|target| today.pages.contains(&target.pattern));
                if let Some(target) = control
                    .target
                    .as_ref()
                    .or(control.href.as_ref())
                    .and_then(|url| places.of(url))
                {
                    today
                        .by_target
                        .entry(target.pattern)
                        .or_default()
                        .extend(square.clone());
                }
                for name in [&control.name]
                    .into_iter()
                    .chain(&control.other_names)
                    .map(|name| fold_label(name))
                    .unique()
                {
                    today
                        .seen
                        .entry(name)
                        .or_default()
                        .entry(place.pattern.clone())
                        .or_default()
                        .push(Seen {
                            control,
                            square: square.clone(),
                            page: linked.as_ref().map(|target| target.pattern.clone()),
                        });
                }
            }
        }
        today
    }

    pub fn translate<'p>(&self, past: &'p PastBoard, places: &Places) -> Translation<'p> {
        let has_other_ids = past.has_other_ids;
        let mut translation = Translation {
            has_loose_credit: past.has_loose_credit,
            is_explored: past.is_explored,
            ..Translation::default()
        };
        if past.has_loose_credit {
            translation.known.extend(self.readouts.keys().cloned());
        }
        if past.lacks_implied_controls {
            translation.known.extend(self.implied.iter().cloned());
        }
        let patterns = past
            .pages
            .iter()
            .map(|page| &page.pattern)
            .chain(past.controls.iter().flat_map(|control| &control.pages));
        let pages: FxHashMap<_, _> = patterns
            .unique()
            .map(|pattern| {
                (
                    pattern.as_str(),
                    self.pages_of(pattern, places, has_other_ids),
                )
            })
            .collect();
        for old in past.squares() {
            let found = if old.role == "feature" {
                Some(BTreeSet::from([old.id.clone()]))
            } else if old.id.is_readout() {
                self.readout(old)
            } else if old.id.is_page() {
                self.page(
                    old,
                    &pages[old.pattern.as_str()],
                    has_other_ids,
                    &mut translation.known,
                )
            } else {
                self.control(old, &pages, has_other_ids, &mut translation.known)
            };
            match found {
                Some(ids) => {
                    translation.known.extend(ids.iter().cloned());
                    translation.kept.push((old, ids));
                }
                None => translation.vanished.push(old),
            }
        }
        translation
    }

    /// New markup gives a readout a new id, and leaves it its label and its page.
    fn readout(&self, old: &PastSquare) -> Option<BTreeSet<SquareId>> {
        if self.readouts.contains_key(&old.id) {
            return Some(BTreeSet::from([old.id.clone()]));
        }
        let alike = self.readouts.iter().filter(|(_, (label, pages))| {
            *label == old.name && old.pages.iter().any(|page| pages.contains(page.as_str()))
        });
        let ids = BTreeSet::from_iter(alike.map(|(id, _)| id.clone()));
        // A table is no readout while it is empty, so one that no test read may come and go with the data.
        Some(ids).filter(|ids| !ids.is_empty() || old.state != State::Tested)
    }

    /// Evidence may since have folded a page with others, or split it.
    fn pages_of(&self, pattern: &str, places: &Places, has_other_ids: bool) -> BTreeSet<Rc<str>> {
        if !has_other_ids && let Some(same) = self.pages.get(pattern) {
            return BTreeSet::from([same.clone()]);
        }
        let folded = places
            .named(pattern)
            .map_or(pattern.into(), |place| place.pattern);
        let alike = folded.replace(":id", ":slug");
        let is_part = |page: &&Rc<str>| {
            let path = without_query(page);
            let is_a_member = || {
                pattern.contains(":slug") && is_of_family(path, pattern)
                    || path.replace(":id", ":slug") == alike
                    || with_ids(path) == pattern
            };
            path == &*folded || path == pattern || !self.pages.contains(&folded) && is_a_member()
        };
        let start = folded.split(':').next().unwrap_or_default();
        let near = self
            .pages
            .range(Rc::<str>::from(start)..)
            .take_while(|page| page.starts_with(start));
        near.filter(is_part)
            .cloned()
            .chain([folded.clone()])
            .collect()
    }

    fn page(
        &self,
        old: &PastSquare,
        pages: &BTreeSet<Rc<str>>,
        has_other_ids: bool,
        known: &mut FxHashSet<SquareId>,
    ) -> Option<BTreeSet<SquareId>> {
        let ids: BTreeSet<_> = pages
            .intersection(&self.pages)
            .map(|page| SquareId::page(page))
            .collect();
        // What looked like a link to a page may have turned out to be a control.
        let controls = pages
            .iter()
            .filter_map(|page| self.by_target.get(page))
            .collect_vec();
        if has_other_ids {
            known.extend(controls.iter().copied().flatten().cloned());
        }
        let was_a_link = old.state == State::Untested
            && controls.iter().any(|ids| has_other_ids || !ids.is_empty());
        let as_controls = || was_a_link.then(|| controls.into_iter().flatten().cloned().collect());
        Some(ids).filter(|ids| !ids.is_empty()).or_else(as_controls)
    }

    fn control(
        &self,
        old: &PastSquare,
        pages: &FxHashMap<&str, BTreeSet<Rc<str>>>,
        has_other_ids: bool,
        known: &mut FxHashSet<SquareId>,
    ) -> Option<BTreeSet<SquareId>> {
        let by_id: BTreeSet<_> = old
            .other_ids
            .iter()
            .chain([&old.id])
            .filter_map(|id| self.by_id.get(id))
            .flatten()
            .cloned()
            .collect();
        let moved = old.pages.iter().flat_map(|page| {
            pages[page.as_str()]
                .iter()
                .filter(move |now| has_other_ids || ***now != **page)
        });
        let names = old
            .names
            .iter()
            .chain([&old.name])
            .map(|name| fold_label(name))
            .unique();
        let on_pages = names
            .filter_map(|name| self.seen.get(&name))
            .flat_map(|by_page| {
                let everywhere = by_page
                    .values()
                    .flatten()
                    .filter(|seen| has_other_ids && old.shared && seen.control.shared);
                moved
                    .clone()
                    .filter_map(|page| by_page.get(page))
                    .flatten()
                    .chain(everywhere)
            });
        // A button that is only the face of a link has given way to the link.
        let alike = on_pages
            .filter(|seen| {
                seen.control.role == old.role || old.role == "button" && seen.control.href.is_some()
            })
            .collect_vec();
        let namesakes = alike
            .iter()
            .filter_map(|seen| Some((seen.control, seen.square.as_ref()?)));
        known.extend(namesakes.clone().map(|(_, square)| square.clone()));
        known.extend(
            alike
                .iter()
                .filter_map(|seen| seen.page.as_deref())
                .map(SquareId::page),
        );
        let earlier = EarlierControl {
            id: &old.id,
            name: &old.name,
            pages: &old.pages,
            locator: old.locator.as_ref(),
            is_shared: old.shared,
            with_its_id: by_id,
            namesakes: namesakes.collect(),
        };
        earlier
            .squares_today()
            .or_else(|| (has_other_ids && !alike.is_empty()).then(BTreeSet::new))
    }
}
