//! Goes through the recordings: first for the squares that they reveal, then for the credit that they earn.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::places::{Place, Places};
use super::route::{self, Approach};
use super::square::State;
use crate::config::CoverageConfig;
use crate::dom::outline::{Control, MAX_NAMES};
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Call, Recording, Step, View};
use crate::suite::Outcome;
use crate::suite::pairing::Execution;

/// One recording, and the test that it belongs to.
#[derive(Clone, Copy)]
pub struct TestRecording<'e> {
    /// The test's index in the suite.
    pub test: usize,
    pub execution: &'e Execution<'e>,
    pub recording: &'e Recording,
    pub outcome: Outcome,
}

/// The best-known moment at which a square was in reach.
#[derive(Clone)]
pub struct Occurrence<'e> {
    /// Lower is better.
    rank: (bool, u32, Outcome, usize),
    pub recorded: TestRecording<'e>,
    pub view: &'e View,
    pub approach: Approach<'e>,
    pub page: Rc<str>,
    /// The control, or the link to the page. `None` if the view is the page itself.
    pub control: Option<&'e Control>,
}

#[derive(Default)]
pub struct Credits<'e> {
    pub state: State,
    /// The state that it would have if there were no drafts.
    pub without_drafts: State,
    /// Indexes into the suite, in order.
    pub tests: Vec<usize>,
    pub occurrence: Option<Occurrence<'e>>,
}

impl<'e> Credits<'e> {
    fn see(&mut self, occurrence: &Occurrence<'e>) {
        if self
            .occurrence
            .as_ref()
            .is_none_or(|best| occurrence.rank < best.rank)
        {
            self.occurrence = Some(occurrence.clone());
        }
    }

    pub fn credit(&mut self, test: usize, state: State, is_draft: bool) {
        if !is_draft {
            self.without_drafts = self.without_drafts.max(state);
        }
        self.state = self.state.max(state);
        if self.tests.last() != Some(&test) {
            self.tests.push(test);
        }
    }
}

#[derive(Default)]
pub struct PageTally<'e> {
    pub credits: Credits<'e>,
    pub address: Rc<str>,
    /// A link to it; one outside the footer if there is one.
    pub link: Option<&'e Control>,
}

#[derive(Default)]
pub struct ControlTally<'e> {
    pub id: SquareId,
    /// How many controls had been met before it.
    pub order: usize,
    pub credits: Credits<'e>,
    pub names: BTreeSet<&'e str>,
    pub pages: BTreeSet<Rc<str>>,
    /// The label of the config's group that it stands for.
    pub label: Option<&'e str>,
}

/// A square's page, unless it is shared; and its key, which a page has none of.
type SquareKey<'e> = (Option<Rc<str>>, &'e str);

/// A control's page, unless it is shared; and its key, or the number of its group.
type ControlKey<'e> = (Option<Rc<str>>, Result<&'e str, usize>);

fn id_of(config: &CoverageConfig, page: Option<&str>, key: Result<&str, usize>) -> SquareId {
    let key = key.map_or_else(
        |group| config.groups[group].matcher().describe(),
        str::to_owned,
    );
    SquareId::control(page, &key)
}

pub struct Tally<'e> {
    pub config: &'e CoverageConfig,
    pub places: &'e Places<'e>,
    pub action_links: BTreeSet<Rc<str>>,
    pub translations: FxHashMap<(Rc<str>, &'e str), &'e str>,
    pub pages: BTreeMap<Rc<str>, PageTally<'e>>,
    pub controls: FxHashMap<ControlKey<'e>, ControlTally<'e>>,
    /// The squares that each of the config's ignores has kept off the board.
    pub ignored: Vec<BTreeSet<SquareKey<'e>>>,
    pub used_groups: BTreeSet<usize>,
    /// The actions that name no control, with the index of their test.
    pub unattributed: Vec<(usize, &'e Step)>,
}

impl<'e> Tally<'e> {
    pub fn new(config: &'e CoverageConfig, places: &'e Places<'e>) -> Self {
        Self {
            config,
            places,
            action_links: BTreeSet::new(),
            translations: FxHashMap::default(),
            pages: BTreeMap::new(),
            controls: FxHashMap::default(),
            ignored: vec![BTreeSet::new(); config.ignore.len()],
            used_groups: BTreeSet::new(),
            unattributed: Vec::new(),
        }
    }

    /// Puts a page on the board, unless the config ignores it.
    pub fn page(&mut self, place: &Place) -> Option<&mut PageTally<'e>> {
        if !self.pages.contains_key(&place.pattern) {
            if let Some(rule) = self.config.ignoring(&place.pattern) {
                self.ignored[rule].insert((Some(place.pattern.clone()), ""));
                return None;
            }
            let is_group = |group: &crate::config::Group| {
                group.matcher().is_for_pages()
                    && group
                        .url
                        .as_ref()
                        .is_some_and(|url| *url.source == *place.pattern)
            };
            self.used_groups
                .extend(self.config.groups.iter().position(is_group));
        }
        let first_seen = || PageTally {
            address: place.address.clone(),
            ..PageTally::default()
        };
        Some(
            self.pages
                .entry(place.pattern.clone())
                .or_insert_with(first_seen),
        )
    }

    /// The page that a view's controls are on. A frame with no URL of the app's is part of its host.
    fn place_of(&self, view: &View) -> Option<Place> {
        self.places
            .of(&view.url)
            .or_else(|| self.places.of(view.host_url.as_deref()?))
    }

    /// `None` if the config ignores the control.
    fn key(&mut self, control: &'e Control, place: &Place) -> Option<ControlKey<'e>> {
        let key = self
            .translations
            .get(&(place.locale.clone(), control.key.as_str()))
            .copied()
            .unwrap_or(&control.key);
        let page = (!control.shared).then(|| place.pattern.clone());
        if self.is_ignored(control, place, (page.clone(), key)) {
            return None;
        }
        let group = self.config.groups.iter().position(|group| {
            let matcher = group.matcher();
            !matcher.is_for_pages()
                && matcher.matches_control(&place.pattern, &control.name, &control.selectors)
        });
        self.used_groups.extend(group);
        Some(group.map_or((page, Ok(key)), |group| (None, Err(group))))
    }

    /// `None` if the config ignores the control.
    pub fn square_id(&mut self, control: &'e Control, place: &Place) -> Option<SquareId> {
        let (page, key) = self.key(control, place)?;
        Some(id_of(self.config, page.as_deref(), key))
    }

    fn is_ignored(&mut self, control: &Control, place: &Place, square: SquareKey<'e>) -> bool {
        let rule = self.config.ignore.iter().position(|rule| {
            rule.matcher()
                .matches_control(&place.pattern, &control.name, &control.selectors)
        });
        // A shared control is not taken off the board by one page's being ignored.
        if let Some(rule) = rule.filter(|&rule| {
            square.0.is_some() || !self.config.ignore[rule].matcher().is_for_pages()
        }) {
            self.ignored[rule].insert(square);
        }
        rule.is_some()
    }

    pub fn reveal(&mut self, recorded: TestRecording<'e>) {
        let recording = recorded.recording;
        let approaches = route::approaches(recording);
        let operated = |number: usize| {
            let steps = recording
                .steps
                .iter()
                .filter(move |step| step.operates() && step.view == Some(number as u32));
            steps
                .flat_map(|step| [step.control, step.also])
                .filter_map(|control| recording.control(control))
        };
        for (number, view) in recording
            .views
            .iter()
            .enumerate()
            .filter(|(_, view)| view.shows_a_page())
        {
            let (Some(place), Some(&approach)) =
                (self.place_of(view), approaches.get(view.after as usize))
            else {
                continue;
            };
            let rank = (false, approach.length, recorded.outcome, recorded.test);
            let occurrence = Occurrence {
                rank,
                recorded,
                view,
                approach,
                page: place.pattern.clone(),
                control: None,
            };
            if let Some(page) = self.page(&place) {
                page.credits.see(&occurrence);
            }
            // Another site's frame, such as a video player, counts only where a test operated it.
            let is_foreign = view.url.starts_with("http") && self.places.of(&view.url).is_none();
            for control in recording
                .controls_in(view)
                .filter(|_| !is_foreign)
                .chain(operated(number))
            {
                self.reveal_control(control, &place, &occurrence);
            }
        }
    }

    fn reveal_control(&mut self, control: &'e Control, place: &Place, at: &Occurrence<'e>) {
        let mut occurrence = Occurrence {
            control: Some(control),
            ..at.clone()
        };
        occurrence.rank.0 = control.disabled;
        if let Some(href) = &control.href {
            let Some(target) = self.places.of(href) else {
                return;
            };
            if !self.action_links.contains(&target.pattern) {
                // The page may need a login, and it cannot hurt. Having been there is better still.
                let is_signed_in =
                    at.approach.signs_in || at.recorded.execution.storage_state().is_some();
                occurrence.rank.1 += if is_signed_in { 100 } else { 110 };
                if !self.is_ignored(control, place, (None, &control.key))
                    && let Some(page) = self.page(&target)
                {
                    page.credits.see(&occurrence);
                    page.link = page.link.filter(|link| !link.footer).or(Some(control));
                }
                return;
            }
        }
        let Some(key) = self.key(control, place) else {
            return;
        };
        let order = self.controls.len();
        let tally = self.controls.entry(key).or_insert_with_key(|(page, key)| {
            let group = key.err().map(|group| &self.config.groups[group]);
            ControlTally {
                id: id_of(self.config, page.as_deref(), *key),
                order,
                label: group.and_then(|group| group.label.as_deref()),
                ..ControlTally::default()
            }
        });
        tally.credits.see(&occurrence);
        if !tally.pages.contains(&place.pattern) {
            tally.pages.insert(place.pattern.clone());
        }
        for name in std::iter::once(&control.name).chain(&control.other_names) {
            if tally.names.insert(name) && tally.names.len() > MAX_NAMES {
                tally.names.pop_last();
            }
        }
    }

    pub fn credit(&mut self, recorded: TestRecording<'e>) {
        let (test, recording, outcome) = (recorded.test, recorded.recording, recorded.outcome);
        let is_draft = recorded.execution.test.has_tag(crate::evidence::DRAFT_TAG);
        let last_check = recording.steps.iter().rposition(Step::is_passed_assertion);
        // What was earned by something that happened once `steps_done` steps had taken effect.
        let earned = |steps_done: usize| match outcome {
            Outcome::Passing if last_check >= Some(steps_done) => State::Tested,
            Outcome::Passing => State::Touched,
            _ => State::Failing,
        };
        for view in recording.pages() {
            if let Some(page) = self
                .places
                .of(&view.url)
                .and_then(|place| self.pages.get_mut(&place.pattern))
            {
                page.credits
                    .credit(test, earned(view.after as usize), is_draft);
            }
        }
        for (index, step) in recording.operations() {
            let view = recording.view(step.view);
            let place = view.and_then(|view| self.place_of(view));
            if step.control.is_none() && (view.is_none() || place.is_some()) {
                self.unattributed.push((test, step));
            }
            let Some(place) = place else { continue };
            for control in [step.control, step.also]
                .into_iter()
                .filter_map(|control| recording.control(control))
            {
                if let Some(tally) = self
                    .key(control, &place)
                    .and_then(|key| self.controls.get_mut(&key))
                {
                    tally.credits.credit(test, earned(index + 1), is_draft);
                }
                // The test ended as it followed a link, before the page could be seen.
                let is_last = step.call == Call::Click
                    && recording.steps.len() == index + 1
                    && recording
                        .views
                        .iter()
                        .all(|view| view.after as usize <= index);
                let target = control
                    .href
                    .as_deref()
                    .filter(|_| is_last)
                    .and_then(|href| self.places.of(href));
                if let Some(page) = target.and_then(|target| self.pages.get_mut(&target.pattern)) {
                    page.credits.credit(test, earned(index + 1), is_draft);
                }
            }
        }
    }
}
