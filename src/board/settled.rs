//! Which controls a page really has, given that snapshots also catch it while it changes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dom::outline::Control;
use crate::evidence::recording::{Recording, View};
use crate::judge::sameness::states::Replacement;
use crate::urls::{document_and_route, without_query};

/// Views and controls are named by their indexes in the recording.
pub struct Settled<'e> {
    recording: &'e Recording,
    /// The views that gave way to another before the test took a step.
    passing: FxHashSet<u32>,
    /// For a control that a view has kept from the page before, a view of that page.
    carried: FxHashMap<(u32, u32), u32>,
    /// For a control that is another one at work, that other one.
    busy: FxHashMap<u32, u32>,
}

/// A control, and a view of the page that it belongs to.
pub type Sighting<'e> = (&'e Control, &'e View);

impl<'e> Settled<'e> {
    pub fn new(recording: &'e Recording) -> Self {
        Self {
            recording,
            passing: passing(recording),
            carried: carried(recording)
                .into_iter()
                .chain(behind_drawers(recording))
                .collect(),
            busy: busy(recording),
        }
    }

    /// The views that a test could have acted on, with their indexes.
    pub fn views(&self) -> impl Iterator<Item = (u32, &'e View)> {
        let views = (0..).zip(&self.recording.views);
        views.filter(|(at, view)| view.shows_a_page() && !self.passing.contains(at))
    }

    /// The controls that a script had yet to set up as their page loaded, and that became others.
    pub fn unfinished(&self) -> Vec<Sighting<'e>> {
        let recording = self.recording;
        let plain = |view: &'e View| {
            recording
                .controls_in(view)
                .filter(|control| control.href.is_none())
        };
        let mut unfinished = Vec::new();
        let mut loading: Option<&View> = None;
        for view in recording
            .views
            .iter()
            .filter(|view| view.host_url.is_none())
        {
            let is_untouched = |last: &&View| {
                recording
                    .steps
                    .get(last.after as usize..view.after as usize)
                    .is_some_and(|steps| !steps.iter().any(|step| step.call.is_action()))
            };
            let last = loading
                .filter(|last| view.same_document && last.url == view.url)
                .filter(is_untouched);
            if let Some(last) = last {
                let (keys, slots): (FxHashSet<_>, FxHashSet<_>) = plain(view)
                    .map(|control| (&control.key, &control.slot))
                    .unzip();
                let replaced = plain(last).filter(|old| {
                    !keys.contains(&old.key) && (old.traits.implied || slots.contains(&old.slot))
                });
                unfinished.extend(replaced.map(|control| (control, last)));
            }
            loading = (!view.same_document || last.is_some()).then_some(view);
        }
        unfinished
    }

    /// The controls that a view shows of another page.
    pub fn carried(&self, at: u32) -> impl Iterator<Item = Sighting<'e>> {
        let listed = self
            .recording
            .view(Some(at))
            .into_iter()
            .flat_map(|view| &view.controls);
        listed
            .filter(move |&&control| self.carried.contains_key(&(at, control)))
            .filter_map(move |&control| self.sighting(at, control))
    }

    /// The keys that are left once a view has stopped changing by itself.
    pub fn lasting(&self, at: u32) -> FxHashSet<&'e str> {
        let (recording, view) = (self.recording, &self.recording.views[at as usize]);
        let actions = recording
            .steps
            .iter()
            .skip(view.after as usize)
            .position(|step| step.call.is_action());
        let until = actions.map_or(u32::MAX, |steps| view.after + steps as u32);
        let later = recording.views[at as usize..]
            .iter()
            .take_while(|later| later.after <= until);
        let last = later
            .filter(|later| {
                frame(later) == frame(view) && later.url == view.url && !later.controls.is_empty()
            })
            .last();
        recording
            .controls_in(last.unwrap_or(view))
            .map(|control| control.key.as_str())
            .collect()
    }

    pub fn sighting(&self, view: u32, control: u32) -> Option<Sighting<'e>> {
        let home = self.carried.get(&(view, control)).unwrap_or(&view);
        let control = self.busy.get(&control).unwrap_or(&control);
        self.recording
            .control(Some(*control))
            .zip(self.recording.view(Some(*home)))
    }

    /// The controls that a view has of its own, at rest.
    pub fn controls(&self, at: u32) -> impl Iterator<Item = &'e Control> {
        let listed = self
            .recording
            .view(Some(at))
            .into_iter()
            .flat_map(|view| &view.controls);
        let own = listed.filter(move |&&control| {
            !self.carried.contains_key(&(at, control)) && !self.busy.contains_key(&control)
        });
        own.filter_map(|&control| self.recording.control(Some(control)))
    }

    /// Those of them that belong to its content, and are no links to pages.
    pub fn content(&self, at: u32) -> impl Iterator<Item = &'e Control> {
        self.controls(at).filter(|control| is_content(control))
    }
}

fn is_content(control: &Control) -> bool {
    !control.shared && control.href.is_none()
}

/// Stands for the view's frame.
fn frame(view: &View) -> (u32, Option<&str>) {
    (view.tab, view.host_url.as_ref().map(|_| view.url.as_str()))
}

fn passing(recording: &Recording) -> FxHashSet<u32> {
    let used: FxHashSet<_> = recording
        .steps
        .iter()
        .filter_map(|step| step.view)
        .collect();
    let mut latest: FxHashMap<_, (u32, &View)> = FxHashMap::default();
    // A view without a snapshot knows no controls, and so replaces none.
    let shown = (0..)
        .zip(&recording.views)
        .filter(|(_, view)| !view.controls.is_empty());
    let replaced = shown.filter_map(|(at, view)| {
        latest.insert(frame(view), (at, view)).filter(|(_, old)| {
            old.after == view.after && (view.after as usize) < recording.steps.len()
        })
    });
    replaced
        .map(|(at, _)| at)
        .filter(|at| !used.contains(at))
        .collect()
}

/// A router changes the URL before the next page renders.
fn carried(recording: &Recording) -> FxHashMap<(u32, u32), u32> {
    type Spot<'e> = (&'e str, &'e str);
    let content = |view: &View| -> Vec<(u32, &Control)> {
        let controls = view
            .controls
            .iter()
            .filter_map(|&at| Some((at, recording.control(Some(at))?)));
        controls
            .filter(|(_, control)| is_content(control))
            .collect()
    };
    let mut carried = FxHashMap::default();
    let mut tabs: FxHashMap<u32, (u32, &View, FxHashMap<Spot, u32>)> = FxHashMap::default();
    let shown = (0..)
        .zip(&recording.views)
        .filter(|(_, view)| view.host_url.is_none() && !view.controls.is_empty());
    for (at, view) in shown {
        // An open menu may hide its page from the outline, and the page is back when the menu's link changes the URL.
        let is_hidden_by_a_menu = tabs.get(&view.tab).is_some_and(|(_, last, _)| {
            let has_a_dialog = recording.controls_in(view).any(|own| own.dialog.is_some());
            view.same_document
                && view.heading.is_empty()
                && !last.heading.is_empty()
                && last.url == view.url
                && !has_a_dialog
        });
        if is_hidden_by_a_menu {
            continue;
        }
        let mut homes: FxHashMap<Spot, u32> = FxHashMap::default();
        if let Some((last_at, last, last_homes)) = tabs.remove(&view.tab)
            && view.same_document
        {
            let has_moved = document_and_route(&last.url) != document_and_route(&view.url)
                && last.shows_a_page();
            let (before, now) = (content(last), content(view));
            let spots: FxHashSet<Spot> = before
                .iter()
                .map(|(_, old)| (&*old.key, &*old.slot))
                .collect();
            let stayed: Vec<_> = now
                .iter()
                .filter(|(_, own)| spots.contains(&(&*own.key, &*own.slot)))
                .collect();
            let is_mostly_there = stayed.len() * 5 >= before.len() * 4 || stayed.len() == now.len();
            let is_still_shown = last.heading == view.heading && (is_mostly_there || !has_moved);
            for &&(index, control) in stayed
                .iter()
                .filter(|(_, own)| is_still_shown || own.dialog.is_some())
            {
                let spot = (&*control.key, &*control.slot);
                if let Some(home) = last_homes
                    .get(&spot)
                    .copied()
                    .or(has_moved.then_some(last_at))
                {
                    homes.insert(spot, home);
                    carried.insert((at, index), home);
                }
            }
        }
        tabs.insert(view.tab, (at, view, homes));
    }
    carried
}

/// What takes the place of a control that was just operated may be the same control, at work.
fn busy(recording: &Recording) -> FxHashMap<u32, u32> {
    let mut busy = FxHashMap::default();
    let mut operations = recording.operations().peekable();
    while let Some((index, step)) = operations.next() {
        let until = operations.peek().map_or(u32::MAX, |&(next, _)| next as u32);
        let Some((first, before)) = step.view.zip(recording.view(step.view)) else {
            continue;
        };
        let later = recording.views[first as usize + 1..]
            .iter()
            .take_while(|view| view.after <= until);
        let later =
            later.filter(|view| view.after as usize > index && frame(view) == frame(before));
        for at in [step.control, step.also].into_iter().flatten() {
            let Some(pressed) = recording.control(Some(at)).filter(|control| {
                control.href.is_none() && (!control.takes_a_value() || control.role == "checkbox")
            }) else {
                continue;
            };
            let in_its_place = |view: &View| {
                view.controls.iter().find_map(|&other| {
                    let control = recording.control(Some(other)).filter(|control| {
                        control.slot == pressed.slot && control.role == pressed.role
                    })?;
                    Some((other, control))
                })
            };
            let states: Vec<_> = later
                .clone()
                .take_while(|view| view.same_document || view.url == before.url)
                .filter_map(in_its_place)
                .collect();
            let came_back = states
                .last()
                .is_some_and(|(_, last)| last.key == pressed.key);
            let others = states.iter().filter(|(_, state)| {
                let replacement = Replacement {
                    operated: pressed,
                    now: state,
                    came_back,
                };
                state.key != pressed.key && replacement.is_the_same_control()
            });
            busy.extend(others.map(|&(other, _)| (other, at)));
        }
    }
    busy
}

/// A drawer may have a URL below that of its page, which stays behind it.
fn behind_drawers(recording: &Recording) -> Vec<((u32, u32), u32)> {
    let (mut behind, mut is_open) = (Vec::new(), false);
    let mut last: Option<(u32, &View)> = None;
    let mut page = None;
    for (at, view) in (0..)
        .zip(&recording.views)
        .filter(|(_, view)| view.host_url.is_none() && !view.controls.is_empty())
    {
        let is_above = |(_, other): &(u32, &View)| {
            without_query(&view.url)
                .strip_prefix(without_query(&other.url))
                .is_some_and(|rest| rest.starts_with('/'))
        };
        page = if view.same_document {
            last.filter(is_above).or(page.filter(is_above))
        } else {
            None
        };
        last = Some((at, view));
        let has_drawer = recording
            .controls_in(view)
            .any(|control| control.dialog.is_some());
        is_open = has_drawer
            && page.is_some_and(|(_, page)| {
                page.shows_a_page() && (is_open || page.heading == view.heading)
            });
        if is_open && let Some((home, _)) = page {
            let is_behind = |control: &&u32| {
                recording
                    .control(Some(**control))
                    .is_some_and(|control| control.dialog.is_none() && control.href.is_none())
            };
            behind.extend(
                view.controls
                    .iter()
                    .filter(is_behind)
                    .map(|&control| ((at, control), home)),
            );
        }
    }
    behind
}
