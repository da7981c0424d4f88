//! What one `plan --drafts` leaves for the next.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::check::Check;
use super::probe::Probe;
use super::style::Style;
use crate::evidence::DraftNote;
use crate::evidence::ids::{SquareId, TestId};

/// `analyze` reads a part of it, as a `DraftsRecord`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DraftsState {
    pub format_version: u32,
    /// The iteration that is to run its specs.
    pub iteration: u32,
    #[serde(rename = "open_probes")]
    pub probes: Vec<Probe>,
    /// The drafts of this loop, which Othello may still repair.
    pub files: Vec<Draft>,
    /// Drafts that have not been seen to pass, and of which only the file is known. One that fails is taken back.
    #[serde(skip_serializing)]
    pub unconfirmed_files: Vec<String>,
    pub notes: Vec<DraftNote>,
    /// The drafts that this plan changed or took back.
    pub withdrawn: Vec<TestId>,
    /// How often each gap has had a probe of its own.
    pub turns: BTreeMap<SquareId, u8>,
    /// The style of each file that Othello has written, since a later route may begin in it.
    pub styles: BTreeMap<String, Style>,
    /// The last iteration in which a probe may have changed the app's data. It is 0 again when the whole suite is due.
    pub written_in: u32,
    /// The gaps that the suite itself had left.
    pub first_gaps: BTreeSet<SquareId>,
    /// How many other gaps have had a probe.
    pub revealed: usize,
    /// The forms that have had a probe for their viewpoints, and the logins that have had one for their access.
    pub viewpoints_tried: BTreeSet<String>,
    /// For each endpoint that forms write to, the gap whose probe tries what it refuses.
    pub refusals: BTreeMap<String, SquareId>,
    pub data_persists: bool,
    pub data_is_reset: bool,
    /// How many forms that store have had a probe.
    pub forms: usize,
    /// The endpoints that probes have seen pages write to as they load.
    pub background: BTreeSet<String>,
}

/// What probes and drafts have taken on.
#[derive(Default)]
pub struct Drafting {
    pub squares: BTreeSet<SquareId>,
    /// The arguments that make Playwright run only the probes and drafts that need to run.
    pub to_run: Vec<String>,
    /// Why a gap has no draft.
    pub notes: BTreeMap<SquareId, DraftNote>,
}

/// The tests of one feature, which are written to one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// From the drafts folder. Empty until it has been given a name.
    pub file: String,
    pub page: String,
    /// The id of its feature, and the title of its tests.
    pub feature: String,
    pub name: String,
    /// What its file is to be called, without the ending.
    pub stem: String,
    pub style: Style,
    /// The statements that set its login.
    pub login: Vec<String>,
    pub cases: Vec<Case>,
    pub lines: Vec<(u32, Line)>,
}

/// What a line of a draft does, by the numbers of its case, its part, and its step or check.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Line {
    Step(usize, usize, usize),
    Check(usize, usize, usize),
}

impl Line {
    pub fn case(self) -> usize {
        let (Self::Step(number, ..) | Self::Check(number, ..)) = self;
        number
    }
}

impl Draft {
    /// The cases of each test.
    pub fn tests(&self) -> impl Iterator<Item = &[Case]> {
        self.cases.chunk_by(|_, next| next.sequel.is_some())
    }

    pub fn tests_mut(&mut self) -> impl Iterator<Item = &mut [Case]> {
        self.cases.chunk_by_mut(|_, next| next.sequel.is_some())
    }

    /// A case that has lost the one before it takes its own route.
    pub fn mend_sequels(&mut self) {
        let mut before = String::new();
        for case in &mut self.cases {
            case.sequel.take_if(|sequel| sequel.after != before);
            before.clone_from(&case.id);
        }
    }
}

impl DraftsState {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.files.iter().flat_map(|draft| &draft.cases)
    }

    pub fn has_given_up(&self, square: &SquareId) -> bool {
        self.notes.iter().any(|note| note.square == *square)
    }

    /// Keeps a probe for another round. Fields that have found the same button go on as one.
    pub fn keep(&mut self, mut probe: Probe) {
        let is_alike = |other: &&mut Probe| {
            other.tries_a_button()
                && probe.tries_a_button()
                && other.action_square == probe.action_square
        };
        match self.probes.iter_mut().find(is_alike) {
            Some(other) => other.inputs.append(&mut probe.inputs),
            None => self.probes.push(probe),
        }
    }

    /// Whether a draft with this login takes the same steps.
    pub fn has_a_twin(&self, case: &Case, login: &[String]) -> bool {
        let drafts = self.files.iter().filter(|draft| draft.login == login);
        let mut cases = drafts.flat_map(|draft| &draft.cases);
        cases.any(|other| other.has_the_steps_of(case))
    }

    /// Puts new cases after the one that they go on from, or else into the file that their feature has, if it has one.
    pub fn add(&mut self, mut new: Draft) {
        let is_made = |check: &Check| {
            let mut made = self.cases().flat_map(|case| &case.parts[0].checks);
            made.any(|other| other.assertion == check.assertion)
        };
        new.cases[0].parts[0]
            .checks
            .retain(|check| !check.is_an_extra || !is_made(check));
        let after = new.cases[0].sequel.as_ref().map(|own| &own.after);
        let leads_to_it = |draft: &&mut Draft| {
            draft
                .cases
                .last()
                .is_some_and(|last| Some(&last.id) == after)
        };
        if let Some(draft) = self.files.iter_mut().find(leads_to_it) {
            return draft.cases.append(&mut new.cases);
        }
        new.cases[0].sequel = None;
        let is_alike = |draft: &&mut Draft| {
            draft.feature == new.feature
                && draft.login == new.login
                && draft.style.shares_a_file_with(&new.style)
        };
        match self.files.iter_mut().find(is_alike) {
            Some(draft) => draft.cases.append(&mut new.cases),
            None => self.files.push(new),
        }
    }

    /// The gaps that a probe or a draft that has yet to run is working on.
    pub fn squares(&self) -> impl Iterator<Item = &SquareId> {
        let drafted = self.cases().filter(|case| !case.has_passed);
        self.probes
            .iter()
            .flat_map(Probe::squares)
            .chain(drafted.flat_map(|case| &case.squares))
    }

    /// Leaves to the agent only what no probe or draft is working on, and tells it what the probes learnt.
    pub fn brief(&self) -> Drafting {
        let note = |note: &DraftNote| (note.square.clone(), note.clone());
        Drafting {
            squares: self.squares().cloned().collect(),
            notes: self.notes.iter().map(note).collect(),
            to_run: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::route::RouteStep;
    use crate::drafts::part::Part;

    fn case(gap: &str, address: &str) -> Case {
        Case {
            subject: gap.to_owned(),
            parts: vec![Part {
                steps: vec![RouteStep::goto(address)],
                ..Part::default()
            }],
            ..Case::default()
        }
    }

    #[test]
    fn a_twin_has_the_same_steps_and_login_whatever_its_gap() {
        let mut state = DraftsState::default();
        state.add(Draft {
            cases: vec![case("one", "/teams")],
            ..Draft::default()
        });
        assert!(state.has_a_twin(&case("two", "/teams"), &[]));
        assert!(!state.has_a_twin(&case("one", "/users"), &[]));
        assert!(!state.has_a_twin(&case("one", "/teams"), &["test.use({})".to_owned()]));
    }
}
