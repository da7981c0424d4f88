//! What one recording has earned for each control, page and readout that it came to.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::recordings::Examined;
use super::square::State;
use crate::evidence::recording::{Call, Fact, Recording, Step, View};
use crate::evidence::sight::Topic;
use crate::judge::notice::{Action, Notice, WhyNot};
use crate::suite::Outcome;

/// A state, and the reason if it is only touched.
#[derive(Clone, Copy)]
pub struct Earned {
    pub state: State,
    pub why_not: Option<WhyNot>,
}

impl From<State> for Earned {
    fn from(state: State) -> Self {
        Self {
            state,
            why_not: None,
        }
    }
}

/// What is found on so many different pages is no page's own.
const ROUTINE_FROM: usize = 3;

/// The locators that checks only waited for, on page after page, as a helper does that waits for any page to be drawn.
pub fn routine_checks<'e>(all: &[Examined<'e>], places: &Places) -> FxHashSet<&'e str> {
    let of_recording = |examined: &Examined<'e>| {
        let recording = examined.recording();
        recording.steps.iter().filter_map(move |step| {
            let sight = step
                .sight
                .as_ref()
                .filter(|own| own.topic == Topic::Presence)?;
            let page = places.of_view(recording.view(sight.view)?)?;
            Some((step.target.as_deref()?, page.pattern))
        })
    };
    let found = all.iter().flat_map(of_recording).unique();
    let pages = found.counts_by(|(locator, _)| locator).into_iter();
    let routine = pages.filter(|&(_, pages)| pages >= ROUTINE_FROM);
    routine.map(|(locator, _)| locator).collect()
}

pub struct Earning<'x, 'e> {
    examined: &'x Examined<'e>,
    routine_checks: &'x FxHashSet<&'e str>,
    last_check: Option<usize>,
    /// The views of whose own content an assertion says something.
    checked_views: FxHashSet<u32>,
    /// For each tab its views, each as the number of steps before it and its own number.
    latest_views: FxHashMap<u32, Vec<(u32, u32)>>,
}

impl<'x, 'e> Earning<'x, 'e> {
    pub fn new(examined: &'x Examined<'e>, routine_checks: &'x FxHashSet<&'e str>) -> Self {
        let recording = examined.recording();
        let mut earning = Self {
            examined,
            routine_checks,
            last_check: recording.steps.iter().rposition(Step::is_passed_assertion),
            checked_views: FxHashSet::default(),
            latest_views: FxHashMap::default(),
        };
        for (number, view) in (0..).zip(&recording.views) {
            if view.host_url.is_none() {
                earning
                    .latest_views
                    .entry(view.tab)
                    .or_default()
                    .push((view.after, number));
            }
        }
        let steps = 0..recording.steps.len();
        for index in steps {
            let Some(view) = earning.view_checked_by(index) else {
                continue;
            };
            earning.checked_views.insert(view);
            // What a frame shows is content of the page around it too.
            if recording.views[view as usize].host_url.is_some() {
                earning.checked_views.extend(earning.view_of_tab(index));
            }
        }
        earning
    }

    fn recording(&self) -> &'e Recording {
        self.examined.recording()
    }

    /// What the tab of a step showed at that step.
    fn view_of_tab(&self, index: usize) -> Option<u32> {
        let views = self.latest_views.get(&self.recording().steps[index].tab)?;
        let earlier = views.partition_point(|&(after, _)| after as usize <= index + 1);
        views[..earlier].last().map(|&(_, number)| number)
    }

    pub fn view_of_check(&self, index: usize) -> Option<u32> {
        let sight = self.recording().steps[index].sight.as_ref();
        sight
            .and_then(|sight| sight.view)
            .or_else(|| self.view_of_tab(index))
    }

    /// A step checks a page by asserting its content, or by operating a control of its own whose work is asserted.
    fn view_checked_by(&self, index: usize) -> Option<u32> {
        let (recording, action) = (self.recording(), Action::new(self.recording(), index));
        let step = action.step();
        if step.operates() {
            let is_asserted = |(later, notice): (usize, Notice)| {
                let later = &recording.steps[later];
                notice == Notice::Fails
                    && later.call == Call::Assertion
                    && later.topic() != Topic::AnyPage
            };
            let is_its_own = action.control().is_some_and(|control| !control.shared);
            return step
                .view
                .filter(|_| is_its_own && action.notices().any(is_asserted));
        }
        let view = self
            .view_of_check(index)
            .filter(|_| step.is_passed_assertion())?;
        let is_its_title = || {
            let heading = &recording.views[view as usize].heading;
            let element = step.element.as_ref().filter(|_| !heading.is_empty());
            element.is_some_and(|element| element.name == *heading)
        };
        let is_routine = || {
            self.routine_checks
                .contains(step.target.as_deref().unwrap_or_default())
        };
        match step.topic() {
            Topic::Presence if is_routine() => None,
            Topic::Content if action.reads_an_entry_back() => None,
            Topic::Presence | Topic::Content | Topic::Unknown => Some(view),
            // Some apps put a page's title into the bar at the top.
            Topic::Frame if is_its_title() => Some(view),
            _ => None,
        }
    }

    /// For something that happened once `steps_done` steps had taken effect.
    pub fn after(&self, steps_done: usize, why_not: impl FnOnce() -> Option<WhyNot>) -> Earned {
        if self.examined.recorded.outcome != Outcome::Passing {
            return State::Failing.into();
        }
        let why_not = if self.last_check < Some(steps_done) {
            Some(WhyNot::NoAssertion)
        } else if self.recording().has(Fact::Sights) && !self.recording().lacks_snapshots {
            why_not()
        } else {
            // Nothing tells what its checks looked at, so any of them may have looked at this.
            None
        };
        Earned {
            state: if why_not.is_some() {
                State::Touched
            } else {
                State::Tested
            },
            why_not,
        }
    }

    pub fn by_operating(&self, index: usize) -> Earned {
        let earned = self.after(index + 1, || {
            Action::new(self.recording(), index).why_not_tested()
        });
        if earned.state >= State::Touched && self.examined.is_overruled(index) {
            return Earned {
                state: State::Touched,
                why_not: Some(WhyNot::Overruled),
            };
        }
        earned
    }

    pub fn by_showing(&self, number: u32, view: &View) -> Earned {
        let is_checked = self.checked_views.contains(&number);
        if is_checked && self.examined.recorded.outcome == Outcome::Passing {
            return State::Tested.into();
        }
        self.after(view.after as usize, || Some(WhyNot::ContentUnchecked))
    }
}
