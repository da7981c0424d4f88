//! Goes through the recordings: first for the pages and controls that they reveal, then for the credit that they earn.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::approach::{Router, UNREPLAYABLE};
use super::credits::{Occurrence, Use};
use super::earning::Earning;
use super::gathered::{ControlKey, ControlTally, PageTally, ReadoutTally};
use super::links::Actions;
use super::locales::Translations;
use super::origins::Standing;
use super::places::{Place, Places};
use super::recordings::Examined;
use super::square::IdleCause;
use crate::cache::memoized;
use crate::config::coverage::Matcher;
use crate::config::{CoverageConfig, Group};
use crate::dom::outline::Control;
use crate::evidence::DRAFT_TAG;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Call, Step, View};
use crate::judge::volatile::is_id;
use crate::suite::Outcome;
use crate::text::fingerprint;
use crate::urls;
use crate::urls::pattern::tidy;

/// How many records of one page are kept, for the drafts that check who may open them.
const MOST_ADDRESSES: usize = 4;
/// What seeing only a link to a page adds to the way there. Having been on the page is better.
const ONLY_LINKED: u32 = 100;
/// What a link that only a guest saw adds, since the page may need a login. It is less than signing in takes.
const AS_A_GUEST: u32 = 4;
/// What an open dialog adds for the controls outside it. Its markup need not say that it covers them.
const BEHIND_A_DIALOG: u32 = 15;

/// Its page, unless it is shared; and its key, which a page has none of.
type IgnoredSquare<'e> = (Option<Rc<str>>, &'e str);

pub struct Tally<'a, 'e> {
    pub config: &'e CoverageConfig,
    pub places: &'a Places<'a>,
    pub action_links: Actions,
    /// The patterns that are only another address of a page.
    pub aliases: BTreeSet<Rc<str>>,
    /// The pages and keys of controls that a script has yet to set up.
    pub unfinished: FxHashSet<(Rc<str>, &'e str)>,
    /// See [`super::earning::routine_checks`].
    pub routine_checks: Rc<FxHashSet<&'e str>>,
    /// The page, the key and the section of each readout that a trace shows.
    pub shown_readouts: FxHashSet<(Rc<str>, &'e str, String)>,
    pub translations: Translations<'e>,
    pub pages: BTreeMap<Rc<str>, PageTally<'e>>,
    pub controls: FxHashMap<ControlKey<'e>, ControlTally<'e>>,
    pub readouts: FxHashMap<SquareId, ReadoutTally<'e>>,
    /// The squares that each of the config's ignores has kept off the board.
    pub ignored: Vec<BTreeSet<IgnoredSquare<'e>>>,
    pub used_groups: BTreeSet<usize>,
    /// The actions that name no control, with the index of their test.
    pub unattributed: Vec<(usize, &'e Step)>,
}

/// What tells one record's page from the next: its path, and the ids in its query.
fn record_of(address: &str) -> String {
    memoized!(String, address, || {
        let ids = urls::parameters(address)
            .filter(|(name, value)| is_id(value) && !urls::is_incidental(name, value));
        [tidy(address)]
            .into_iter()
            .chain(ids.map(|(_, value)| value))
            .join(" ")
    })
}

/// Of two links that are as near, a person would test one with a name, and not one that only leads back.
fn rank_of_link(at: &Occurrence, target: &Place) -> impl Ord + use<> {
    let leads_back = at.page.starts_with(&*target.pattern);
    let is_unnamed = at.control.is_some_and(|link| link.traits.unnamed);
    (at.rank.0, at.rank.1, leads_back, is_unnamed, at.rank)
}

impl<'a, 'e> Tally<'a, 'e> {
    pub fn new(config: &'e CoverageConfig, places: &'a Places<'a>) -> Self {
        let mut ignored = vec![BTreeSet::new(); config.ignore.len()];
        for origin in &places.origins.others {
            if let Standing::Ignored(rule) = origin.standing {
                ignored[rule].insert((Some(origin.name.as_str().into()), ""));
            }
        }
        Self {
            config,
            places,
            action_links: Actions::default(),
            aliases: BTreeSet::new(),
            unfinished: FxHashSet::default(),
            routine_checks: Rc::default(),
            shown_readouts: FxHashSet::default(),
            translations: Translations::default(),
            pages: BTreeMap::new(),
            controls: FxHashMap::default(),
            readouts: FxHashMap::default(),
            ignored,
            used_groups: BTreeSet::new(),
            unattributed: Vec::new(),
        }
    }

    /// The first of the config's ignores that matches. A rule may name a record that evidence has folded.
    pub fn ignoring(
        &self,
        place: &Place,
        matches: impl Fn(Matcher, &str) -> bool,
    ) -> Option<usize> {
        let pages = [&*place.pattern, &place.unfolded];
        self.config
            .ignore
            .iter()
            .position(|rule| pages.iter().any(|page| matches(rule.matcher(), page)))
    }

    /// Puts a page on the board, unless the config ignores it.
    pub fn page(&mut self, place: &Place) -> Option<&mut PageTally<'e>> {
        if let Some(rule) = self.ignoring(place, |rule, page| rule.matches_page(page)) {
            self.ignored[rule].insert((Some(place.pattern.clone()), ""));
            return None;
        }
        if !self.pages.contains_key(&place.pattern) {
            let is_group = |group: &Group| {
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

    /// `None` if the config ignores the control.
    pub fn key(&mut self, control: &'e Control, place: &Place) -> Option<ControlKey<'e>> {
        let key = self.translations.key_of(control, place);
        let page = place.pattern.clone();
        if self.is_ignored(
            control,
            place,
            ((!control.shared).then(|| page.clone()), key),
        ) {
            return None;
        }
        let group = self.config.groups.iter().position(|group| {
            let matcher = group.matcher();
            !matcher.is_for_pages()
                && [&*page, &place.unfolded]
                    .iter()
                    .any(|page| matcher.matches_control(page, &control.name, &control.selectors))
        });
        self.used_groups.extend(group);
        Some(match group {
            Some(group) => ControlKey::Group(group),
            None if control.shared => ControlKey::Shared(page, key),
            None => ControlKey::Own(page, key),
        })
    }

    fn is_ignored(&mut self, control: &Control, place: &Place, square: IgnoredSquare<'e>) -> bool {
        let rule = self.ignoring(place, |rule, page| {
            rule.matches_control(page, &control.name, &control.selectors)
        });
        // A shared control is not taken off the board by one page's being ignored.
        if let Some(rule) = rule.filter(|&rule| {
            square.0.is_some() || !self.config.ignore[rule].matcher().is_for_pages()
        }) {
            self.ignored[rule].insert(square);
        }
        rule.is_some()
    }

    pub fn reveal(&mut self, examined: &'e Examined<'e>, router: &Router<'_, 'e>) {
        let (recorded, settled, user) = (
            examined.recorded,
            &examined.settled,
            examined.recorded.user(),
        );
        let approaches = router.approaches(examined);
        let places = self.places;
        let occurrence = |view: &'e View, place: &Place| {
            let &approach = approaches.get(view.after as usize)?;
            let rank = (false, approach.length, recorded.outcome, recorded.test);
            Some(Occurrence {
                rank,
                examined,
                view,
                approach,
                page: place.pattern.clone(),
                control: None,
            })
        };
        for view in recorded.recording.pages() {
            let Some(place) = places.of_view(view) else {
                continue;
            };
            if let Some((page, at)) = self.page(&place).zip(occurrence(view, &place)) {
                page.credits.see(&at);
                page.is_opened = true;
                if page.addresses.len() < MOST_ADDRESSES && router.can_be_opened(&view.url) {
                    let address = || place.address.clone();
                    page.addresses
                        .entry(record_of(&place.address))
                        .or_insert_with(address);
                }
                page.users.insert(user);
                page.records.entry(record_of(&place.address)).or_default();
            }
        }
        for (number, view) in settled.views() {
            let Some(place) = places.of_view(view) else {
                continue;
            };
            let Some(at) = occurrence(view, &place) else {
                continue;
            };
            // Another site's frame, such as a video player, counts only where a test operated it.
            if view.url.starts_with("http") && places.of(&view.url).is_none() {
                continue;
            }
            if let Some(page) = self.pages.get_mut(&place.pattern)
                && settled.carried(number).next().is_none()
            {
                *page.headings.entry(&view.heading).or_default() += 1;
            }
            let fields = settled
                .controls(number)
                .filter(|control| control.field.is_some());
            let (lasting, mut fleeting) = (settled.lasting(number), at.clone());
            fleeting.rank.1 += UNREPLAYABLE;
            let shown_with = fingerprint(fields.map(|field| &field.key).collect_vec());
            let has_a_dialog = settled
                .controls(number)
                .any(|control| control.dialog.is_some());
            let mut covered = at.clone();
            covered.rank.1 += BEHIND_A_DIALOG;
            for control in settled.controls(number) {
                if self
                    .unfinished
                    .contains(&(place.pattern.clone(), &control.key))
                {
                    continue;
                }
                let at = match () {
                    // It only stood in for data that was on its way.
                    () if !lasting.contains(control.key.as_str()) && control.traits.busy => {
                        continue;
                    }
                    () if !lasting.contains(control.key.as_str()) => &fleeting,
                    () if has_a_dialog && control.dialog.is_none() => &covered,
                    () => &at,
                };
                let tally = self.reveal_control(control, &place, at, user, router);
                tally
                    .filter(|_| control.field.is_some())
                    .map(|tally| tally.shown_with.insert(shown_with));
            }
            for (control, home) in settled.carried(number) {
                let Some(home) = places.of_view(home) else {
                    continue;
                };
                let mut at = Occurrence {
                    page: home.pattern.clone(),
                    ..at.clone()
                };
                at.rank.1 += UNREPLAYABLE / 2;
                self.reveal_control(control, &home, &at, user, router);
            }
        }
        // A test may operate what is no control by its markup, or was hidden until then.
        for (index, step) in recorded.recording.operations() {
            for (control, home) in examined.operated(step) {
                let view = recorded
                    .recording
                    .view(step.view)
                    .filter(|view| view.shows_a_page());
                if let Some((view, place)) = view.zip(places.of_view(home))
                    && let Some(mut at) = occurrence(view, &place)
                {
                    at.rank.1 += 1;
                    let tally = self.reveal_control(control, &place, &at, user, router);
                    if let Some(tally) = tally.filter(|_| {
                        control
                            .field
                            .as_ref()
                            .is_some_and(|field| field.kind == "radio")
                    }) {
                        tally.hides.extend(examined.fields_hidden_by(index));
                    }
                }
            }
        }
    }

    /// The explorer opens a page by its address. A test that follows the link to it also shows that the link works.
    pub fn prefer_links(&mut self) {
        for page in self.pages.values_mut() {
            let opened = page.credits.occurrence.as_ref();
            let Some(opened) = opened.filter(|at| at.examined.recording().walk.is_some()) else {
                continue;
            };
            let link = page
                .links_on_walks
                .get(&(opened.examined.recorded.user(), &opened.view.url));
            let longest = opened.rank.1 + ONLY_LINKED + AS_A_GUEST + 1;
            if let Some(link) = link.filter(|link| link.rank.1 <= longest) {
                page.credits.occurrence = Some(link.clone());
            }
        }
    }

    fn reveal_control(
        &mut self,
        control: &'e Control,
        place: &Place,
        at: &Occurrence<'e>,
        user: Option<&'e str>,
        router: &Router<'_, 'e>,
    ) -> Option<&mut ControlTally<'e>> {
        let mut occurrence = Occurrence {
            control: Some(control),
            ..at.clone()
        };
        occurrence.rank.0 = control.disabled;
        if !router.is_at_hand(control, at.examined.recorded.recording, &at.approach) {
            occurrence.rank.1 += UNREPLAYABLE;
        }
        if let Some(href) = &control.href {
            let target = self
                .places
                .of(href)
                .filter(|target| !self.aliases.contains(&target.pattern))?;
            if !self.action_links.has(control, &target.pattern) {
                let is_signed_in = at.approach.signs_in
                    || at.approach.login.is_some()
                    || at.examined.recorded.storage_state().is_some()
                    || at.examined.recorded.user() == Some(super::SAVED_LOGIN)
                    || user.is_some() && at.examined.recording().walk.is_some();
                occurrence.rank.1 += ONLY_LINKED + if is_signed_in { 0 } else { AS_A_GUEST };
                if !self.is_ignored(control, place, (None, &control.key))
                    && let Some(page) = self.page(&target)
                {
                    page.credits.see(&occurrence);
                    if target.pattern != place.pattern {
                        if at.examined.recording().walk.is_some() {
                            let best = page
                                .links_on_walks
                                .entry((user, href))
                                .or_insert_with(|| occurrence.clone());
                            if rank_of_link(&occurrence, &target) < rank_of_link(best, &target) {
                                *best = occurrence.clone();
                            }
                        }
                        page.link = page.link.filter(|link| !link.footer).or(Some(control));
                    }
                    page.linked_from.insert(place.pattern.clone());
                    page.users.insert(user);
                    page.records.entry(record_of(&target.address)).or_default();
                    page.listed = page.listed.max(control.variants);
                }
                return None;
            }
        }
        let key = self.key(control, place)?;
        let order = self.controls.len();
        let tally = self.controls.entry(key).or_insert_with(|| ControlTally {
            order,
            ..ControlTally::default()
        });
        tally.credits.see(&occurrence);
        tally.pages.insert(place.pattern.clone());
        tally.add_names(
            [&control.name]
                .into_iter()
                .chain(&control.other_names)
                .map(String::as_str),
        );
        tally.add_field(control.field.as_ref());
        tally
            .component
            .extend(control.component.iter().map(String::as_str));
        let options = control.field.as_ref().map_or(0, |field| field.option_count);
        tally.variants = tally.variants.max(if options > 0 {
            options
        } else {
            control.variants
        });
        Some(tally)
    }

    fn note_idle_steps(&mut self, examined: &'e Examined<'e>) {
        let recorded = examined.recorded;
        for (index, step) in recorded.recording.steps.iter().enumerate() {
            let cause = match step.call {
                Call::Check if step.no_op => IdleCause::AlreadyChecked,
                Call::Uncheck if step.no_op => IdleCause::AlreadyUnchecked,
                _ if step.operates() && examined.is_overruled(index) => IdleCause::Overruled,
                _ => continue,
            };
            for (control, home) in examined.operated(step) {
                let place = self.places.of_view(home);
                let key = place.and_then(|place| self.key(control, &place));
                if let Some(tally) = key.and_then(|key| self.controls.get_mut(&key)) {
                    tally
                        .credits
                        .idle_step
                        .get_or_insert((recorded.test, cause));
                }
            }
        }
    }

    /// `number` is the recording's place among the board's.
    pub fn credit(&mut self, number: usize, examined: &'e Examined<'e>) {
        let recorded = examined.recorded;
        let (test, recording, outcome) = (recorded.test, recorded.recording, recorded.outcome);
        let is_draft = recorded.execution.test.has_tag(DRAFT_TAG);
        let routine_checks = Rc::clone(&self.routine_checks);
        let earning = Earning::new(examined, &routine_checks);
        let use_of = |step| {
            (outcome == Outcome::Passing).then_some(Use {
                recording: number,
                step,
            })
        };
        let mut shown = FxHashMap::default();
        for (view_number, view) in (0..).zip(&recording.views) {
            if view.shows_a_page()
                && let Some(place) = self.places.of(&view.url)
                && let Some(page) = self.pages.get_mut(&place.pattern)
            {
                page.credits
                    .credit(test, earning.by_showing(view_number, view), is_draft);
                let last = shown.insert((view.tab, view.host_url.is_some()), place.pattern.clone());
                let cause = recording
                    .last_action(view.after)
                    .filter(|_| last.as_ref() != Some(&place.pattern));
                page.credits.uses.extend(cause.and_then(use_of));
                *page.records.entry(record_of(&place.address)).or_default() |=
                    outcome == Outcome::Passing;
            }
        }
        if outcome == Outcome::Passing {
            self.note_idle_steps(examined);
        }
        for (index, step) in recording.operations() {
            let view = recording.view(step.view);
            if step.control.is_none() && view.is_none_or(|view| self.places.of_view(view).is_some())
            {
                self.unattributed.push((test, step));
            }
            for (control, home) in examined.operated(step) {
                let Some(place) = self.places.of_view(home) else {
                    continue;
                };
                if let Some(tally) = self
                    .key(control, &place)
                    .and_then(|key| self.controls.get_mut(&key))
                {
                    tally
                        .credits
                        .credit(test, earning.by_operating(index), is_draft);
                    // Enter in a field is the work of its form's button.
                    let only_submits =
                        step.call == Call::Press && step.also.is_some() && control.takes_a_value();
                    tally
                        .credits
                        .uses
                        .extend(use_of(index).filter(|_| !only_submits));
                    tally.writes.extend(
                        examined
                            .writes
                            .iter()
                            .filter(|(cause, _)| *cause == index)
                            .map(|(_, request)| request.as_str()),
                    );
                    let chosen = step.value.clone().filter(|_| step.call == Call::Select);
                    tally.used.extend(
                        (outcome == Outcome::Passing)
                            .then(|| chosen.unwrap_or_else(|| control.locator.to_string())),
                    );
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
                    page.credits
                        .credit(test, earning.after(index + 1, || None), is_draft);
                }
            }
        }
    }
}
