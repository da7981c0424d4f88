//! The assertion that would have noticed a fault, from what the trace shows of the step's effect.

use itertools::Itertools;
use url::Url;

use super::faults::Fault;
use super::placing::{Placer, Statements};
use crate::board::Board;
use crate::board::advice::Suggestion;
use crate::board::square::{ControlSquare, Square};
use crate::config::FaultKind;
use crate::dom::changes::{Aspect, Change};
use crate::dom::locator::parts::Wording;
use crate::dom::outline::Readout;
use crate::dom::{Locator, Part, Source};
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::Request;
use crate::evidence::sight::EarlierValue;
use crate::judge::assertion::{Action, Deed, Sign};
use crate::judge::notice;
use crate::judge::purpose::Purpose;
use crate::judge::volatile::is_lasting;
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::change::{assertion_of, will_last};
use crate::playwright::expected::{text_of, url_of};
use crate::text::js::js_string;
use crate::urls;

const REPLY: &str = "reply";

/// How many of the steps that came to a touched square are looked at.
const MAX_USES: usize = 8;

pub fn to_notice(fault: &Fault, square: Square, placer: &mut Placer) -> Option<Suggestion> {
    let (recording, way) = (fault.recorded.recording, &fault.way);
    let at_step = |&index: &usize| {
        let step = Scene { recording, index };
        let response = || step.response(way.requests.last()?);
        let statements = match (way.kind, square) {
            (_, Square::Readout(readout)) => step.around(step.data_of(readout)?),
            (FaultKind::DeadControl, Square::Page(_)) => {
                step.around(step.heading().or(step.url())?)
            }
            (FaultKind::DeadControl, _) => step.work_of_a_control(),
            (FaultKind::LostField, _) => step.storing_of_entry(),
            (FaultKind::FailedRequest, Square::Page(_)) => {
                step.around(step.heading().or(response())?)
            }
            (FaultKind::FailedRequest, _) => step.around(response()?),
            (FaultKind::WrongData, _) => step.around(step.shown_text()?),
            (FaultKind::LostWrite, _) => {
                let deletes = matches!(square, Square::Control(control) if control.purpose == Purpose::Deletes);
                step.second_look(response()?, deletes)
            }
        };
        placer.place(fault.recorded, statements?)
    };
    way.steps.iter().find_map(at_step)
}

/// The assertion with which one of the tests that came to a touched square would test it.
pub fn to_test(square: Square, board: &Board, placer: &mut Placer) -> Option<Suggestion> {
    let uses = &board.reached.get(square.id())?.uses;
    uses.iter().take(MAX_USES).find_map(|used| {
        let recorded = board.test_recordings[used.recording];
        let step = Scene {
            recording: recorded.recording,
            index: used.step,
        };
        let statements = match square {
            Square::Page(_) => step.around(step.heading()?),
            Square::Control(_) => step.work_of_a_control(),
            Square::Readout(readout) => step.around(step.data_of(readout)?),
        };
        placer.place(recorded, statements?)
    })
}

/// One step of a test, for which an assertion is sought.
#[derive(Clone, Copy)]
struct Scene<'r> {
    recording: &'r Recording,
    index: usize,
}

impl<'r> Scene<'r> {
    fn step(self) -> &'r Step {
        &self.recording.steps[self.index]
    }

    fn tab(self) -> Tab {
        Tab::from(self.step().tab)
    }

    fn around(self, assertion: Assertion) -> Option<Statements> {
        Some(Statements {
            step: self.index,
            before: Vec::from_iter(assertion.wait(REPLY)),
            after: vec![assertion.code(REPLY)],
        })
    }

    /// The signs that the step left, the best first.
    fn signs(self) -> impl Iterator<Item = Sign<'r>> {
        let (step, recording) = (self.step(), self.recording);
        let control = recording.control(step.control);
        let action = Action {
            deed: Deed::OperatesAControl,
            seen: step.observed(),
            locator: control.map(|control| &control.locator),
            label: control.map_or("", |control| control.label()),
            controls: &recording.controls,
            writes: step.requests().iter().any(Request::submits),
            stays_on_its_page: !self.leaves_its_page(),
            data_may_change: true,
        };
        action.signs().into_iter().map(|(sign, _)| sign)
    }

    fn leaves_its_page(self) -> bool {
        let before = self.recording.view(self.step().view);
        let before = before.map(|view| urls::without_query(view.tab_url()));
        let after = self.step().observed().url.as_deref();
        after.is_some_and(|url| Some(urls::without_query(url)) != before)
    }

    /// The best assertion that can be written so that it holds on another day.
    fn effect(self) -> Option<Statements> {
        let tab = self.tab();
        let written = |sign| match sign {
            Sign::Download(name) => Some(Assertion::Downloads(tab, text_of(name, false)?)),
            // The test has its own handler for dialogs, or relies on having none.
            Sign::Alert(_) => None,
            // A page that outlives its tests is new to the trace of each.
            Sign::Popup if self.step().observed().opens_tab == Some(self.step().tab) => None,
            Sign::Popup => Some(Assertion::OpensPopup(tab)),
            // The browser keeps a field's value whether or not the app works.
            Sign::Change(change) if Some(&change.locator) == self.field() => None,
            Sign::Change(change) => lasting_assertion(change, tab),
            Sign::Address => self.url(),
            Sign::Reply => {
                let mut requests = self.step().requests().iter();
                self.response_to(requests.find(|own| own.submits() || own.shown.is_some())?)
            }
        };
        self.around(self.signs().find_map(written)?)
    }

    fn work_of_a_control(self) -> Option<Statements> {
        if self.step().earlier_value == Some(EarlierValue::Same) {
            return None;
        }
        self.storing_of_entry()
            .or_else(|| self.arrival_of_entry())
            .or_else(|| self.effect())
    }

    /// The later step that hands this entry to the app.
    fn sender(self) -> Option<Self> {
        let index = notice::Action::new(self.recording, self.index)
            .sender()?
            .index;
        Some(Self { index, ..self })
    }

    /// The statement that gives the variable `entered` what an entry put in, as of this step.
    fn read(self, entry: Self) -> Option<String> {
        let step = entry.step();
        let value = step.value.as_deref().filter(|value| {
            step.call == Call::Fill && step.secret.is_none() && !value.is_empty()
        })?;
        // In a helper the field is not yet filled when the test's own statement begins.
        if self.step().caller.is_some() {
            return is_lasting(value).then(|| format!("const entered = {};", js_string(value)));
        }
        let mut shown = self
            .recording
            .controls_in(self.recording.view(self.step().view)?);
        let field = shown.find(|control| Some(&control.locator) == entry.field())?;
        let has_a_value = field.field.as_ref()?.kind != "editable";
        has_a_value.then(|| {
            format!(
                "const entered = await {}.{}.inputValue();",
                self.tab(),
                field.locator
            )
        })
    }

    fn echoes(self, entry: Self) -> bool {
        self.step().changes().any(|change| {
            change.kind == Aspect::Echo && Some(&change.value) == entry.step().value.as_ref()
        })
    }

    /// The page shows the entry once it is sent.
    fn storing_of_entry(self) -> Option<Statements> {
        let sender = self.sender().filter(|sender| sender.echoes(self))?;
        let value = self.step().value.as_deref()?;
        let (before, after) = if is_lasting(value) {
            (Vec::new(), shows(sender.tab(), &js_string(value)))
        } else {
            // A dead field is empty, and any text holds an empty one.
            let is_filled = "expect(entered).not.toBe('');".to_owned();
            (
                vec![sender.read(self)?, is_filled],
                shows(sender.tab(), "entered"),
            )
        };
        Some(Statements {
            step: sender.index,
            before,
            after: vec![after],
        })
    }

    /// Where the page does not show an entry, the address or the request does.
    fn arrival_of_entry(self) -> Option<Statements> {
        let (value, sender) = (self.step().value.as_deref()?, self.sender()?);
        let url = sender.step().observed().url.as_deref().unwrap_or_default();
        if is_lasting(value) && urls::parameters(url).any(|(_, sent)| sent == value) {
            let is_own = |pair: &str| {
                url::form_urlencoded::parse(pair.as_bytes()).any(|(_, sent)| sent == value)
            };
            return sender.around(Assertion::Url(
                sender.tab(),
                url_of(&Url::parse(url).ok()?, &is_own),
            ));
        }
        let mut requests = sender
            .step()
            .requests()
            .iter()
            .filter(|request| request.submits());
        let (request, word) = requests.find_map(|request| {
            Some((
                request,
                request.carries.iter().find(|word| value.contains(*word))?,
            ))
        })?;
        let word = js_string(&request.spelling.spell(word));
        Some(Statements {
            after: vec![format!(
                "expect((await {REPLY}).request().postData()).toContain({word});"
            )],
            ..sender.around(sender.response_to(request)?)?
        })
    }

    fn data_of(self, square: &ControlSquare) -> Option<Assertion> {
        let mut shown = self
            .recording
            .readouts
            .iter()
            .filter(|seen| self.recording.last_action(seen.after) == Some(self.index));
        let seen = shown
            .find(|seen| seen.readout.role == square.role && seen.readout.label == square.label)?;
        let Readout {
            locator, sample, ..
        } = &seen.readout;
        let is_here = self.recording.view(Some(seen.view))?.tab == self.step().tab;
        let matcher = Matcher::ContainsText(
            sample
                .clone()
                .filter(|_| is_here && will_last(locator, true))?,
        );
        Some(Assertion::Element(self.tab(), locator.clone(), matcher))
    }

    fn field(self) -> Option<&'r Locator> {
        let control = self.recording.control(self.step().control)?;
        Some(&control.locator).filter(|locator| control.field.is_some() && will_last(locator, true))
    }

    fn url(self) -> Option<Assertion> {
        let url = Url::parse(self.step().observed().url.as_ref()?).ok()?;
        let before = self
            .recording
            .view(self.step().view)
            .map_or("", |view| view.tab_url());
        Some(Assertion::Url(
            self.tab(),
            url_of(&url, &|pair| !before.contains(pair)),
        ))
    }

    fn heading(self) -> Option<Assertion> {
        let view = self
            .recording
            .pages()
            .find(|view| view.after as usize > self.index && view.host_url.is_none())?;
        let text = Some(view.heading.clone())
            .filter(|text| !text.is_empty() && is_lasting(text) && view.tab == self.step().tab)?;
        let locator = Locator::from(Part::Named(
            "heading".into(),
            Wording { text, exact: false },
        ));
        Some(Assertion::Element(
            self.tab(),
            locator.nth(0),
            Matcher::Visible,
        ))
    }

    fn response(self, wanted: &Request) -> Option<Assertion> {
        let mut own = self.step().requests().iter();
        self.response_to(own.rfind(|request| {
            request.method == wanted.method
                && request.intent == wanted.intent
                && request.shown.is_some() == wanted.shown.is_some()
        })?)
    }

    fn response_to(self, request: &Request) -> Option<Assertion> {
        let url = url_of(&Url::parse(&request.url).ok()?, &|_| true);
        Some(Assertion::Response(
            self.tab(),
            request.method.clone(),
            url,
            request.status,
        ))
    }

    fn shown_text(self) -> Option<Assertion> {
        let shown = self
            .step()
            .requests()
            .iter()
            .find_map(|request| request.shown.as_ref())?;
        let texts = shown
            .texts
            .iter()
            .sorted_by_key(|text| (!is_lasting(text), text.len() < 6));
        let by_text = match texts.filter_map(|text| text_of(text, true)).next()? {
            Expected::Text(text) => Part::By(Source::Text, Wording { text, exact: true }),
            pattern => Part::Code(format!("getByText({})", pattern.code())),
        };
        Some(Assertion::Element(
            self.tab(),
            Locator::from(by_text).nth(0),
            Matcher::Visible,
        ))
    }

    /// Looks for the change on a fresh copy of the page, in a tab of its own so that the test can go on as before.
    fn second_look(self, response: Assertion, deletes: bool) -> Option<Statements> {
        let (page, opened) = (self.tab(), Tab::Opened);
        let Statements {
            step,
            mut before,
            mut after,
        } = self.around(response)?;
        let has_moved = self.leaves_its_page();
        if deletes && has_moved && self.step().requests().iter().any(|request| request.is_page) {
            before.insert(0, format!("const address = {page}.url();"));
            after.push(format!(
                "expect((await {page}.request.get(address)).status()).toBe(404);"
            ));
            return Some(Statements {
                step,
                before,
                after,
            });
        }
        let earlier = (0..self.index).rev().map(|index| Self { index, ..self });
        let entries = earlier
            .take_while(|entry| !entry.step().call.navigates())
            .filter_map(|entry| Some((entry, self.read(entry)?)));
        // A value that is new on each run cannot be left from an earlier one.
        let entry = entries.filter(|_| !deletes).min_by_key(|(entry, _)| {
            (
                entry.step().value.as_deref().is_none_or(is_lasting),
                !self.echoes(*entry),
            )
        });
        let outlasts_a_load = |change: &Change| {
            !matches!(
                change.kind,
                Aspect::Message
                    | Aspect::Dialog
                    | Aspect::Expanded
                    | Aspect::Selected
                    | Aspect::Enabled
                    | Aspect::Gone
                    | Aspect::TabTitle
            )
        };
        before.splice(0..0, entry.iter().map(|(_, read)| read.clone()));
        let check = match entry.map(|(entry, _)| entry) {
            Some(entry) if self.echoes(entry) => {
                after.push(shows(page, "entered"));
                shows(opened, "entered")
            }
            // The page that it led to is the same with or without the change.
            _ if has_moved => return None,
            // A field that had a value shows what is stored. One that was empty may be so again on the next visit.
            Some(entry) if entry.step().earlier_value == Some(EarlierValue::Other) => {
                format!(
                    "await expect({opened}.{}).toHaveValue(entered);",
                    entry.field()?
                )
            }
            Some(_) => return None,
            None => {
                let stored = |sign| match sign {
                    Sign::Change(change) if outlasts_a_load(change) => {
                        lasting_assertion(change, opened)
                    }
                    _ => None,
                };
                self.signs().find_map(stored)?.code(REPLY)
            }
        };
        after.extend([
            format!("const {opened} = await {page}.context().newPage();"),
            format!("await {opened}.goto({page}.url());"),
            check,
            format!("await {opened}.close();"),
        ]);
        Some(Statements {
            step,
            before,
            after,
        })
    }
}

/// `None` if the change cannot be found on another day.
fn lasting_assertion(change: &Change, tab: Tab) -> Option<Assertion> {
    // The test may make its entry up anew, so `storing_of_entry` reads it from its field.
    if change.kind == Aspect::Echo {
        return None;
    }
    // The number in a message is often that of the new record.
    let is_exact = change.kind != Aspect::Message;
    match assertion_of(change, tab, is_exact)? {
        Assertion::Element(_, locator, _) if !will_last(&locator, true) => None,
        assertion => Some(assertion),
    }
}

/// `text` is code.
fn shows(tab: Tab, text: &str) -> String {
    format!("await expect({tab}.getByText({text}).first()).toBeVisible();")
}
