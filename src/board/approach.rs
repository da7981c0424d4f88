//! The recorded way to each moment of a test, cut as short as it safely can be.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::inherited::Inherited;
use super::places::Places;
use super::recordings::Examined;
use super::route::{RouteStep, UNIQUE, Wait};
use super::route_secrets::{WRONG_PASSWORD, is_a_wrong_password, variable_for};
use super::test_data::TestData;
use super::writes;
use crate::dom::locator::parts::{Locator, Part};
use crate::dom::outline::Control;
use crate::evidence::mask::MASK;
use crate::evidence::recording::{Call, Fact, Recording, Step, View};
use crate::evidence::run::Project;
use crate::judge::volatile::unique_suffix;

/// What a step that cannot be replayed adds to a route's length.
pub const UNREPLAYABLE: u32 = 40;
/// What a secret adds, since a login file saves whoever follows the route from needing one.
const SECRET: u32 = 5;
/// What a route's first write adds, since whoever follows it leaves one more record behind.
const WRITE: u32 = 10;
/// What the explorer's way adds, since it leaves out the test that it went on from. A test's own way is complete.
const EXPLORED: u32 = 8;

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
    step.call.is_action() && step.failure.is_none()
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

fn loads_a_document(recording: &Recording, index: usize) -> bool {
    let until = recording.steps[index + 1..].iter().position(is_repeated);
    let until = until.map_or(usize::MAX, |distance| index + 1 + distance);
    let mut views = recording
        .views
        .iter()
        .filter(|view| (index + 1..=until).contains(&(view.after as usize)));
    recording.has(Fact::PageLoads)
        && views.any(|view| !view.same_document && view.host_url.is_none())
}

fn only_shows_more(recording: &Recording, step: &Step) -> bool {
    let opens = recording
        .control(step.control)
        .is_some_and(|control| control.traits.opens && !control.takes_a_value());
    matches!(step.call, Call::Hover | Call::Focus) || step.call == Call::Click && opens
}

/// Playwright waits for an element, but not for the response to the step before.
fn wait_before(examined: &Examined, index: usize) -> Option<Wait> {
    let (recording, steps) = (examined.recording(), &examined.recording().steps);
    let last = steps[..index]
        .iter()
        .rposition(is_repeated)
        .filter(|last| examined.writes.iter().any(|(step, _)| step == last))?;
    let url = |step: &Step| recording.view(step.view).map(|view| &view.url);
    let stays_on_the_page =
        url(&steps[last]) == url(&steps[index]) && steps[index].control.is_some();
    let mut assertions = steps[last + 1..index]
        .iter()
        .filter(|step| step.is_passed_assertion() && step.tab == steps[index].tab);
    assertions
        .rfind(|_| stays_on_the_page || steps[index].call == Call::Goto)
        .and_then(|assertion| {
            let has_value = match assertion.matcher.as_deref()? {
                "toHaveValue" => true,
                "toBeVisible" | "toBeEnabled" => false,
                "toHaveText" | "toContainText" if !stays_on_the_page => false,
                _ => return None,
            };
            let locator = Locator::from(
                assertion
                    .target
                    .clone()
                    .filter(|code| !code.contains(MASK))?,
            );
            let is_cleared = has_value && assertion.value.as_deref().is_none_or(str::is_empty);
            (!is_cleared && !matches!(locator.0[..], [Part::Code(_)])).then_some(Wait {
                locator,
                has_value,
                is_hidden: false,
            })
        })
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
            match destination {
                _ if !is_repeated(step) => {}
                // Requests before the first page are the suite's set-up, which its fixtures repeat.
                _ if step.call == Call::Request && approach.from == 0 && approach.is_stateless => {
                    set_up = UNREPLAYABLE / 4
                }
                Some(start) if approach.is_stateless => {
                    let length = 1
                        + set_up
                        + EXPLORED * u32::from(recording.walk.is_some())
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

    /// The steps, and the number of the tab that then shows `view`. The test's opening takes its first `opened` steps.
    pub fn steps(
        &self,
        approach: &Approach,
        examined: &Examined,
        view: &View,
        opened: usize,
    ) -> (Vec<RouteStep>, u32) {
        let recording = examined.recording();
        let mut tabs = vec![approach.tab];
        let mut renumber = |tab: u32| {
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
            tabs.iter().take_while(|&&other| other != tab).count() as u32
        };
        let fixture = |index: usize| {
            recording.steps[index]
                .fixture
                .clone()
                .filter(|_| !approach.ends_in_a_fixture(recording))
        };
        let mut route = vec![RouteStep {
            fixture: approach
                .from
                .checked_sub(1)
                .filter(|_| approach.login.is_none())
                .and_then(fixture),
            in_opening: opened > 0 && approach.from <= opened,
            ..RouteStep::goto(&self.address(approach.start))
        }];
        let mut account = None;
        // How many of the last steps only went from page to page.
        let mut wandered = 0;
        for index in
            (approach.from..approach.to).filter(|&index| is_repeated(&recording.steps[index]))
        {
            let step = &recording.steps[index];
            let mut next = self.step(step, recording, account);
            next.tab = renumber(step.tab);
            if is_a_wrong_password(recording, index) {
                (next.value, next.value_env) = (Some(WRONG_PASSWORD.to_owned()), None);
            }
            let mut sign_ins = recording.sign_ins.iter().filter(|own| own.is_repeatable);
            match sign_ins.find(|sign_in| sign_in.steps.contains(&index)) {
                Some(sign_in) => next.signs_in = sign_in.sent_values.contains(&index),
                None => next.writes = writes::risked_by(step, self.places),
            }
            next.wait_for = wait_before(examined, index).filter(|_| route.len() > 1);
            next.opens_tab = step.observed().opens_tab.map(&mut renumber);
            next.loads = step.call.is_operation() && loads_a_document(recording, index);
            let loaded = arrival(recording, index)
                .filter(|view| !view.same_document && recording.has(Fact::PageLoads));
            if let Some(view) = loaded.filter(|view| wandered > 0 && self.can_be_opened(&view.url))
            {
                route.truncate(route.len() - wandered);
                (next, wandered) = (
                    RouteStep {
                        tab: next.tab,
                        ..RouteStep::goto(&self.address(&view.url))
                    },
                    0,
                );
            }
            wandered = if loaded.is_some() || only_shows_more(recording, step) {
                wandered + 1
            } else {
                0
            };
            if step.call == Call::Fill && step.secret.is_none() {
                account = step.value.as_deref();
            }
            next.fixture = fixture(index);
            next.in_opening = index < opened;
            route.push(next);
        }
        route.extend(
            route
                .last()
                .and_then(|last| self.past_a_redirect(last, view)),
        );
        (route, renumber(view.tab))
    }

    /// Where a script sends a visitor may depend on what the browser remembers, such as the last project. So the route opens that page itself.
    fn past_a_redirect(&self, last: &RouteStep, view: &View) -> Option<RouteStep> {
        let asked = last.url.as_deref()?;
        let reached = self.address(&view.url);
        let path = |address: &str| {
            address
                .split('?')
                .next()
                .unwrap_or_default()
                .trim_end_matches('/')
                .to_owned()
        };
        let was_sent_on = last.action == Call::Goto
            && view.same_document
            && view.host_url.is_none()
            && last.opens_tab.is_none()
            && path(asked) != path(&reached);
        (was_sent_on && self.exists_from_the_start(&view.url) && self.can_be_opened(&view.url))
            .then(|| RouteStep {
                tab: last.tab,
                ..RouteStep::goto(&reached)
            })
    }

    fn step(&self, step: &Step, recording: &Recording, account: Option<&str>) -> RouteStep {
        let control = recording.control(step.control);
        let mut next = match control {
            Some(control) => RouteStep {
                css: step.css.clone(),
                ..RouteStep::on(control, step.call, 0)
            },
            None => RouteStep {
                action: step.call,
                locator: step.target.clone().map(Locator::from),
                ..RouteStep::default()
            },
        };
        // A test that takes the first of several records means any of them, and not the one that it happened to get.
        let own = step
            .target
            .clone()
            .map(Locator::from)
            .filter(|own| own.0.last() == Some(&Part::First));
        if own.is_some() && control.is_some_and(|control| control.traits.in_record) {
            next.locator = own;
        }
        match &step.secret {
            Some(secret) => next.value_env = Some(variable_for(secret, control, account)),
            None if matches!(step.call, Call::Goto | Call::Request) => {
                next.url = step.value.as_deref().map(|url| self.address(url))
            }
            None => {
                next.value.clone_from(&step.value);
                // A test may type asterisks too.
                let is_masked = step.stand_in.is_some()
                    || !step.call.is_typing()
                        && step
                            .value
                            .as_ref()
                            .is_some_and(|value| value.contains(MASK));
                if is_masked {
                    self.data.secrets.resolve_value(&mut next);
                }
            }
        }
        next.to = recording
            .control(step.also)
            .filter(|_| step.call == Call::Drag)
            .map(|end| end.locator.clone());
        next.accepts_dialog = step.observed().accepts_dialog();
        next.note_test_id(recording);
        next
    }

    /// Takes this run's random words and the marks of secrets out of a route, and out of the locator of its gap.
    pub fn without_one_off_data(&self, route: &mut [RouteStep], mut locator: Option<&mut Locator>) {
        let mut suffixes: Vec<String> = Vec::new();
        let mut replace = |text: &mut String| {
            let found = self.data.suffixes_in(text).map(str::to_owned).collect_vec();
            for suffix in &found {
                let known = suffixes
                    .iter()
                    .position(|known| known.eq_ignore_ascii_case(suffix));
                let number = known.unwrap_or_else(|| {
                    suffixes.push(suffix.clone());
                    suffixes.len() - 1
                });
                *text = text.replace(suffix, &format!("{UNIQUE}{}", number + 1));
            }
            !found.is_empty()
        };
        for step in route.iter_mut() {
            step.unique = step
                .texts_mut()
                .map(&mut replace)
                .filter(|&found| found)
                .count()
                > 0;
        }
        for text in locator.iter_mut().flat_map(|locator| locator.texts_mut()) {
            replace(text);
        }
        self.data.secrets.resolve(route, locator);
    }
}
