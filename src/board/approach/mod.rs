//! The recorded way to each moment of a test, cut as short as it safely can be.

mod steps;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::inherited::Inherited;
use super::places::Places;
use super::recordings::Examined;
use super::test_data::TestData;
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Recording, Step, View};
use crate::evidence::request::Request;
use crate::evidence::run::Project;
use crate::judge::volatile::{has_a_made_up_name, unique_suffix};

/// What a step that cannot be replayed adds to a route's length.
pub const UNREPLAYABLE: u32 = 40;
/// What a secret adds, since a login file saves whoever follows the route from needing one.
const SECRET: u32 = 5;
/// What a route's first write adds, since whoever follows it leaves one more record behind.
const WRITE: u32 = 10;
/// What the explorer's way adds, since it leaves out the test that it went on from. A test's own way is complete.
const EXPLORED: u32 = 8;

/// What the way of the explorer's guest adds. An earlier page may have let it in, as a demo's does, where a login is sure to.
const AS_A_GUEST: u32 = 1;

/// How a recording gets to one moment: open `start`, then repeat the steps from `from` on.
#[derive(Clone, Copy)]
pub struct Approach<'e> {
    start: &'e str,
    tab: u32,
    pub from: usize,
    pub to: usize,
    pub length: u32,
    /// Nothing before this moment can have changed the app or the browser.
    pub is_stateless: bool,
    pub signs_in: bool,
    /// The project whose saved login stands for the steps of a setup test.
    pub login: Option<&'e Project>,
}

impl Approach<'_> {
    /// Whether the fixtures that come before the test would go past it.
    pub fn ends_in_a_fixture(&self, recording: &Recording) -> bool {
        let mut later = recording.steps[self.to..]
            .iter()
            .filter(|step| is_repeated(step));
        let mut earlier = recording.steps[..self.to]
            .iter()
            .filter(|step| is_repeated(step));
        later.next().is_some_and(|step| step.fixture.is_some())
            && earlier.all(|step| step.fixture.is_some())
    }
}

pub struct Router<'a, 'e> {
    pub places: &'a Places<'a>,
    pub data: &'a TestData<'e>,
    pub inherited: Inherited<'e>,
    /// The tests from whose walks no route can start.
    pub lost_logins: FxHashSet<usize>,
    pub always_at_hand: RefCell<FxHashSet<*const Control>>,
}

fn is_repeated(step: &Step) -> bool {
    step.call.is_action() && step.failure.is_none() && !leaves_the_app(step)
}

fn leaves_the_app(step: &Step) -> bool {
    step.call == Call::Goto && step.value.as_deref() == Some("about:blank")
}

/// The view that a step led to, if all that it did was to follow a link there.
fn arrival(recording: &Recording, index: usize) -> Option<&View> {
    let step = &recording.steps[index];
    let link = recording
        .control(step.control)
        .filter(|_| step.call == Call::Click && step.observed().opens_tab.is_none())?;
    let later = &recording.views[recording
        .views
        .partition_point(|view| view.after as usize <= index)..];
    let mut next = later
        .iter()
        .filter(|view| view.tab == step.tab && view.host_url.is_none())
        .take(8);
    next.find(|view| Some(&view.url) == link.href.as_ref())
}

/// Whether a step's control was on the page once this many steps were done.
fn is_at_hand_after(steps_done: usize, step: &Step, recording: &Recording) -> bool {
    let mut views = recording.views.iter();
    let shown = views.rfind(|view| view.after as usize <= steps_done && view.host_url.is_none());
    let control = step.control.filter(|_| step.call != Call::Press);
    shown
        .zip(control)
        .is_some_and(|(view, control)| view.controls.contains(&control))
}

fn only_shows_more(recording: &Recording, step: &Step) -> bool {
    let opens = recording
        .control(step.control)
        .is_some_and(|control| control.traits.opens && !control.takes_a_value());
    matches!(step.call, Call::Hover | Call::Focus) || step.call == Call::Click && opens
}

impl<'e> Router<'_, 'e> {
    /// The way to each moment of a recording: before its first step, after it, and so on.
    pub fn approaches(&self, examined: &Examined<'e>) -> Vec<Approach<'e>> {
        let recording = examined.recording();
        let first = recording
            .views
            .iter()
            .find(|view| view.host_url.is_none() && view.url != "about:blank");
        // A test that opens no page itself inherits one, in a state that the trace does not show.
        let (start, tab) = first.map_or(("", 0), |view| (view.url.as_str(), view.tab));
        let mut approach = Approach {
            start,
            tab,
            from: 0,
            to: 0,
            length: 1 + UNREPLAYABLE / 4,
            is_stateless: true,
            signs_in: false,
            login: None,
        };
        let mut approaches = vec![approach];
        let is_a_users_walk = recording.walk.as_ref().is_some_and(|walk| !walk.signed_out);
        let has_lost_its_login =
            is_a_users_walk && self.lost_logins.contains(&examined.recorded.test);
        let mut set_up = UNREPLAYABLE * u32::from(has_lost_its_login);
        let mut loaded = 0;
        // Like the explorer, a probe or a draft operates one control after another, whether or not the next needs it.
        let is_othellos = recording.walk.is_some() || examined.recorded.execution.is_othellos();
        let only_looks = |step: &Step| {
            matches!(step.call, Call::Click | Call::Press)
                && !step.requests().iter().any(Request::may_write)
        };
        for (index, step) in recording.steps.iter().enumerate() {
            let opened = step.value.as_deref().filter(|_| step.call == Call::Goto);
            let linked = arrival(recording, index).map(|view| view.url.as_str());
            // Where masking has taken a part of the address, the route follows the link as the test did.
            let destination = opened.or(linked.filter(|url| !self.data.secrets.is_unknown_in(url)));
            approach.to = index + 1;
            // The explorer changes nothing, so each of its loads is a fresh start, and so is each step that a load alone allows.
            if recording.walk.is_some() {
                if opened.is_some() {
                    (approach.is_stateless, loaded) = (true, index + 1);
                } else if is_at_hand_after(loaded, step, recording) {
                    approach = Approach {
                        from: index,
                        to: index + 1,
                        ..approaches[loaded]
                    };
                }
            }
            // A probe does so to begin afresh.
            if leaves_the_app(step) && !recording.tries.is_empty() && !approach.signs_in {
                approach.is_stateless |= examined.first_write() > index;
            }
            let after_the_load = approaches[loaded.min(index)];
            if is_othellos
                && recording.walk.is_none()
                && loaded > 0
                && after_the_load.from == after_the_load.to
                && recording.steps[loaded.min(index)..index]
                    .iter()
                    .filter(|own| is_repeated(own))
                    .all(only_looks)
                && is_at_hand_after(loaded, step, recording)
            {
                approach = Approach {
                    from: index,
                    to: index + 1,
                    ..after_the_load
                };
            }
            match destination {
                _ if !is_repeated(step) => {}
                // The test's opening repeats this step with a record of its own, so the route must go on from there.
                Some(start) if recording.opened_results().any(|(at, _)| at == index) => {
                    if approach.is_stateless {
                        (approach.start, approach.tab) = (start, step.tab);
                        (approach.from, approach.length) = (index + 1, WRITE);
                    }
                    approach.length += 1;
                    approach.is_stateless = false;
                }
                // Requests before the first page are the suite's set-up, which its fixtures repeat.
                _ if step.call == Call::Request && approach.from == 0 && approach.is_stateless => {
                    set_up = UNREPLAYABLE / 4
                }
                Some(start) if approach.is_stateless => {
                    if recording.walk.is_none() {
                        loaded = index + 1;
                    }
                    let length = 1
                        + set_up
                        + EXPLORED * u32::from(is_othellos)
                        + AS_A_GUEST * u32::from(examined.recorded.is_signed_out())
                        + UNREPLAYABLE * u32::from(!self.exists_from_the_start(start));
                    approach = Approach {
                        start,
                        tab: step.tab,
                        from: approach.to,
                        length,
                        ..approach
                    };
                }
                _ => {
                    let is_lost = opened.is_some_and(|url| !self.can_be_opened(url));
                    let is_blind = matches!(step.call, Call::BlindClick | Call::Request);
                    let needs_other_data = recording
                        .control(step.control)
                        .is_some_and(|control| !self.is_at_hand(control, recording, &approach));
                    approach.length += if is_lost || is_blind || needs_other_data {
                        UNREPLAYABLE
                    } else {
                        1
                    } + SECRET * u32::from(step.secret.is_some());
                    let mut writes = examined.writes.iter().map(|&(cause, _)| cause);
                    let first_write = writes.find(|&cause| cause >= approach.from);
                    approach.length += WRITE * u32::from(first_write == Some(index));
                    // A route knows a file's name, and not what was in it.
                    approach.length += UNREPLAYABLE / 4 * u32::from(step.call == Call::Upload);
                    approach.is_stateless &= only_shows_more(recording, step) || linked.is_some();
                    approach.signs_in |= step.enters_a_password();
                }
            }
            approaches.push(approach);
        }
        if let Some(saved) = self.by_saved_login(examined, approach) {
            let last_action = recording
                .steps
                .iter()
                .rposition(is_repeated)
                .unwrap_or_default();
            approaches[last_action + 1..].fill(saved);
        }
        approaches
    }

    /// The rest of an approach that signs in by a form, from the page that the sign-in led to.
    pub fn after_the_sign_in(
        &self,
        approach: &Approach<'e>,
        recording: &'e Recording,
    ) -> Option<Approach<'e>> {
        let end = *recording.sign_ins.last()?.steps.end() + 1;
        let later = recording.steps.get(end..approach.to)?;
        let from = end + later.iter().position(is_repeated).unwrap_or(later.len());
        let pages = recording.pages().filter(|view| view.host_url.is_none());
        let landing = pages
            .take_while(|view| view.after as usize <= from)
            .last()?;
        let is_in = landing.after as usize >= end && !recording.asks_for_password(landing);
        (approach.signs_in && is_in && self.can_be_opened(&landing.url)).then_some(Approach {
            start: &landing.url,
            tab: landing.tab,
            from,
            signs_in: false,
            ..*approach
        })
    }

    /// Where a setup test ends, the login that it saves leads at once.
    fn by_saved_login(&self, examined: &Examined<'e>, last: Approach<'e>) -> Option<Approach<'e>> {
        let login = examined
            .recorded
            .execution
            .saved_login()
            .filter(|_| !last.is_stateless)?;
        let view = examined
            .recording()
            .pages()
            .filter(|view| view.host_url.is_none())
            .last()?;
        // A dialog that greets a new login does not come again.
        let is_greeted = examined
            .recording()
            .controls_in(view)
            .any(|control| control.dialog.is_some());
        let is_in = !is_greeted
            && !examined.recording().asks_for_password(view)
            && self.can_be_opened(&view.url);
        is_in.then_some(Approach {
            start: &view.url,
            tab: view.tab,
            from: last.to,
            to: last.to,
            length: 2,
            is_stateless: true,
            signs_in: false,
            login: Some(login),
        })
    }

    /// Whether the address is the same on every run.
    pub fn can_be_opened(&self, url: &str) -> bool {
        !self.data.secrets.is_unknown_in(url) && !self.data.has_new_id(&self.address(url))
    }

    fn exists_from_the_start(&self, url: &str) -> bool {
        let address = self.address(url);
        !self.data.secrets.is_unknown_in(url)
            && self.data.makers_of(&address).is_empty()
            && !self.data.is_quoted_in(&address)
            && !has_a_made_up_name(&address)
    }

    /// Whether a fresh app shows the control at the end of an approach, or only one on which another test has run.
    pub fn is_at_hand(
        &self,
        control: &'e Control,
        recording: &Recording,
        approach: &Approach,
    ) -> bool {
        if self.inherited.has(recording, &control.key) {
            return false;
        }
        // Tests share their controls, and most name no test's data.
        if self
            .always_at_hand
            .borrow()
            .contains(&std::ptr::from_ref(control))
        {
            return true;
        }
        let address = control
            .href
            .as_deref()
            .map(|href| self.address(href))
            .unwrap_or_default();
        let mut makers = self
            .data
            .makers_of(&address)
            .into_iter()
            .chain(self.data.maker_of(control))
            .peekable();
        let is_own = |maker: &Recording| std::ptr::eq(maker, recording) && !approach.is_stateless;
        let is_entered = |suffix: &str| {
            recording.steps[..approach.to]
                .iter()
                .filter(|step| is_repeated(step))
                .any(|step| {
                    step.value
                        .as_ref()
                        .is_some_and(|value| value.contains(suffix))
                })
        };
        let name = if control.locator_of_kind.is_some() {
            ""
        } else {
            control.name.as_str()
        };

        let texts = [name, &address].into_iter();
        let mut suffixes = texts
            .flat_map(|text| self.data.suffixes_in(text))
            .peekable();
        if makers.peek().is_none() && suffixes.peek().is_none() {
            self.always_at_hand.borrow_mut().insert(control);
        }
        makers.all(is_own) && suffixes.all(is_entered)
    }

    pub fn address(&self, url: &str) -> String {
        self.places
            .of(url)
            .map_or_else(|| url.to_owned(), |place| place.address.to_string())
    }

    /// Whether a text has nothing that a test made up for one run.
    pub fn is_lasting(&self, text: &str) -> bool {
        !self.data.is_quoted_in(text) && unique_suffix(text).is_none()
    }
}
