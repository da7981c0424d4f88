//! Chooses the tests that walks go on from, so that each login and each kind of record is reached.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::board::{Board, TestRecording, throwaways};
use crate::evidence::recording::Call;
use crate::judge::purpose::label::{Topic, topic};
use crate::suite::{Outcome, Suite};

/// Each walk runs a test, and later ones find little.
const MOST_STARTS: usize = 6;

/// A test that ends on a page of the app.
pub struct Start<'e> {
    pub recorded: TestRecording<'e>,
    pub login: Option<&'e str>,
    may_lack_its_login: bool,
    /// It made its login for itself, as other tests do.
    has_a_throwaway_login: bool,
    /// The patterns of the pages that it opened, or saw a link to.
    pages: BTreeSet<Rc<str>>,
    /// Those that its last page links to.
    next_pages: BTreeSet<Rc<str>>,
}

impl<'e> Start<'e> {
    fn of(recorded: TestRecording<'e>, board: &Board) -> Option<Self> {
        let (recording, execution) = (recorded.recording, recorded.execution);
        let projects = execution.run.map_or(&[][..], |run| &run.projects);
        // A test that opens no page itself needs the one before it.
        let first = recording.steps.iter().find(|step| step.is_a_users())?;
        let can_run_alone = recorded.outcome == Outcome::Passing
            && recording.from_runner
            && !execution.test.is_setup(projects)
            && first.call == Call::Goto;
        let last = recording
            .views
            .iter()
            .rfind(|view| view.host_url.is_none())?;
        if !can_run_alone || !last.shows_a_page() || board.places.of(&last.url).is_none() {
            return None;
        }
        let pattern = |url: &String| Some(board.places.of(url)?.pattern);
        let links = recording.controls.iter().flat_map(|link| &link.href);
        let urls = recording.pages().map(|view| &view.url).chain(links);
        let last_links = recording.controls_in(last).flat_map(|link| &link.href);
        let next_pages = BTreeSet::from_iter(last_links.filter_map(pattern));
        let mut operated = recording
            .operations()
            .filter_map(|(_, step)| recording.control(step.control));
        let has_signed_out = operated.any(|control| topic(control.label()) == Some(Topic::SignOut));
        // A test that ends on a password may have lost its session.
        let may_lack_its_login =
            recorded.user().is_some() && (has_signed_out || recording.asks_for_password(last));
        Some(Self {
            recorded,
            login: recorded.user(),
            may_lack_its_login,
            has_a_throwaway_login: false,
            pages: urls.filter_map(pattern).collect(),
            next_pages,
        })
    }

    fn has_the_login_of(&self, other: &Self) -> bool {
        self.login == other.login || self.has_a_throwaway_login && other.has_a_throwaway_login
    }

    /// How many pages only this test would lead a walk to. Any walk can open a page that needs no record and no other login.
    fn gain(&self, chosen: &[Self]) -> usize {
        let is_new = |page: &&Rc<str>| !chosen.iter().any(|other| other.pages.contains(*page));
        let is_a_new_login = !chosen.iter().any(|other| other.has_the_login_of(self));
        if is_a_new_login && (self.login.is_some() || chosen.is_empty()) {
            return self.pages.len();
        }
        // What a test has done to its own account may give it pages that others lack.
        let is_its_own = |page: &&Rc<str>| {
            page.contains("/:") || self.has_a_throwaway_login && self.next_pages.contains(*page)
        };
        self.pages.iter().filter(is_new).filter(is_its_own).count()
    }
}

/// The first walk operates most controls, so it should have a login that a new test can get.
/// Then those that change no data come first, and among them the one that sees most.
pub fn choose<'e>(board: &Board<'e>, suite: &Suite) -> Vec<Start<'e>> {
    let recordings = board.current_recordings(suite);
    let mut open = Vec::from_iter(recordings.filter_map(|&own| Start::of(own, board)));
    let throwaways = throwaways::logins(board.current_recordings(suite).copied());
    for start in &mut open {
        start.has_a_throwaway_login = start.login.is_some_and(|own| throwaways.contains(own));
    }
    let mut chosen = Vec::new();
    while chosen.len() < MOST_STARTS {
        let worth = |start: &Start| {
            let gain = start.gain(&chosen);
            // A route leaves out the test of its walk, so it cannot get to a record which that test has made.
            let only_reads = !start.recorded.recording.has_written();
            (
                gain > 0 && !start.may_lack_its_login,
                gain > 0 && start.recorded.recording.has_a_saved_login,
                gain > 0 && start.login.is_some() && !start.has_a_throwaway_login,
                gain > 0 && only_reads,
                gain,
                Reverse(start.recorded.test),
            )
        };
        let best = (0..open.len()).max_by_key(|&at| worth(&open[at]));
        let Some(best) = best.filter(|&at| open[at].gain(&chosen) > 0) else {
            break;
        };
        chosen.push(open.remove(best));
    }
    chosen
}
