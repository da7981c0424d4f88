//! What the tests have earned for one square, and the best way to it.

use std::rc::Rc;

use itertools::Itertools;

use super::approach::Approach;
use super::earning::Earned;
use super::recordings::Examined;
use super::square::{IdleCause, Notes, State};
use crate::dom::outline::Control;
use crate::evidence::recording::View;
use crate::judge::notice::WhyNot;
use crate::suite::Outcome;

/// The best-known moment at which a square was in reach.
#[derive(Clone)]
pub struct Occurrence<'e> {
    /// Lower is better.
    pub rank: (bool, u32, Outcome, usize),
    pub examined: &'e Examined<'e>,
    pub view: &'e View,
    pub approach: Approach<'e>,
    pub page: Rc<str>,
    /// The control, or the link to the page. `None` if the view is the page itself.
    pub control: Option<&'e Control>,
}

/// A step of a passing test that operated a control, or led to a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    /// An index into the board's recordings.
    pub recording: usize,
    pub step: usize,
}

#[derive(Default)]
pub struct Credits<'e> {
    pub state: State,
    /// The most telling reason for which a test only touched it.
    pub why_not: Option<WhyNot>,
    /// The state that it would have if there were no drafts.
    pub without_drafts: State,
    /// Indexes into the suite, in order.
    pub tests: Vec<usize>,
    /// Those of them that test it.
    pub testers: Vec<usize>,
    pub uses: Vec<Use>,
    /// The first passing test with a step that could not test it.
    pub idle_step: Option<(usize, IdleCause)>,
    pub occurrence: Option<Occurrence<'e>>,
    /// A test came across it, and not only the explorer.
    pub is_seen_by_a_test: bool,
}

impl<'e> Credits<'e> {
    pub fn see(&mut self, occurrence: &Occurrence<'e>) {
        self.is_seen_by_a_test |= occurrence.examined.recording().walk.is_none();
        if self
            .occurrence
            .as_ref()
            .is_none_or(|best| occurrence.rank < best.rank)
        {
            self.occurrence = Some(occurrence.clone());
        }
    }

    pub fn is_found_by_exploring(&self) -> bool {
        self.occurrence.is_some() && !self.is_seen_by_a_test
    }

    pub fn notes(&self) -> Notes {
        let only_touches =
            |test| self.state == State::Tested && self.testers.binary_search(test).is_err();
        Notes {
            only_touched_by: self.tests.iter().positions(only_touches).collect(),
            why_not: self.why_not.filter(|_| self.state == State::Touched),
            found_by_exploring: self.is_found_by_exploring(),
            ..Notes::default()
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.state = self.state.max(other.state);
        self.without_drafts = self.without_drafts.max(other.without_drafts);
        self.why_not = self.why_not.max(other.why_not);
        self.is_seen_by_a_test |= other.is_seen_by_a_test;
        self.uses.extend(&other.uses);
        self.idle_step = self.idle_step.or(other.idle_step);
        self.tests = self
            .tests
            .iter()
            .merge(&other.tests)
            .copied()
            .dedup()
            .collect();
        self.testers = self
            .testers
            .iter()
            .merge(&other.testers)
            .copied()
            .dedup()
            .collect();
        other
            .occurrence
            .iter()
            .for_each(|occurrence| self.see(occurrence));
    }

    pub fn credit(&mut self, test: usize, Earned { state, why_not }: Earned, is_draft: bool) {
        self.why_not = self.why_not.max(why_not);
        if !is_draft {
            self.without_drafts = self.without_drafts.max(state);
        }
        self.state = self.state.max(state);
        if state == State::Tested && self.testers.last() != Some(&test) {
            self.testers.push(test);
        }
        if self.tests.last() != Some(&test) {
            self.tests.push(test);
        }
    }
}
