//! The assertion that would have noticed a fault, from what the trace shows of the step's effect.

use itertools::Itertools;
use url::Url;

use super::faults::Fault;
use super::record::Suggestion;
use super::source::path_of;
use crate::board::square::Square;
use crate::config::FaultKind;
use crate::dom::changes::{Aspect, Change};
use crate::dom::locator::parts::Wording;
use crate::dom::{Locator, Part, Source};
use crate::evidence::mask::MASK;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::Request;
use crate::judge::assertion::{Action, Deed, Sign};
use crate::judge::volatile::is_lasting;
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::change::{assertion_of, will_last};
use crate::playwright::expected::{text_of, url_of};

use crate::judge::purpose::Purpose;
use crate::text::js::js_string;
use crate::urls;

const REPLY: &str = "reply";

/// The statements before and after the step with this index.
type Statements = (usize, Vec<String>, Vec<String>);

pub fn to_notice(fault: &Fault, square: Square) -> Option<Suggestion> {
    let recording = fault.recorded.recording;
    let at_step = |&index: &usize| {
        let step = Scene { recording, index };
        match (fault.kind, square) {
            (FaultKind::DeadControl, Square::Page(_)) => step.around(step.url()?),
            (FaultKind::DeadControl, _) => step.arrival_of_entry().or_else(|| step.effect()),
            (FaultKind::FailedRequest, Square::Page(_)) => {
                step.around(step.heading().or(step.response(fault))?)
            }
            (FaultKind::FailedRequest, _) => step.around(step.response(fault)?),
            (FaultKind::WrongData, _) => step.around(step.shown_text()?),
            (FaultKind::LostWrite, _) => {
                let deletes = matches!(square, Square::Control(control) if control.purpose == Purpose::Deletes);
                step.second_look(step.response(fault)?, deletes)
            }
        }
    };
    let (index, before, after) = fault.steps.iter().find_map(at_step)?;
    let step = &recording.steps[index];
    // A helper may serve other tests, so its caller is the better place unless the helper goes on to do more.
    let next = recording.steps[index + 1..]
        .iter()
        .find(|next| next.call.is_action());
    let caller = step
        .caller
        .filter(|_| before.is_empty() && next.is_none_or(|next| next.caller != step.caller));
    let (file, line) = caller.unwrap_or((step.file, step.line?));
    let has_a_secret = before
        .iter()
        .chain(&after)
        .any(|statement| statement.contains(MASK));
    (!has_a_secret).then(|| Suggestion {
        file: path_of(fault.recorded, file),
        line,
        before,
        after,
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
        Some((
            self.index,
            Vec::from_iter(assertion.wait(REPLY)),
            vec![assertion.code(REPLY)],
        ))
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
            Sign::Popup => Some(Assertion::OpensPopup(tab)),
            Sign::Change(change) => lasting_assertion(change, tab),
            Sign::Address => self.url(),
            Sign::Reply => self.own_value().or_else(|| {
                let mut requests = self.step().requests().iter();
                self.response_to(requests.find(|own| own.submits() || own.shown.is_some())?)
            }),
        };
        self.around(self.signs().find_map(written)?)
    }

    /// The statement that reads a field, if it is still there when this step is taken.
    fn read(self, entry: Self) -> Option<String> {
        let mut shown = self
            .recording
            .controls_in(self.recording.view(self.step().view)?);
        let field = shown.find(|control| Some(&control.locator) == entry.field())?;
        let is_text = entry.step().call == Call::Fill
            && entry.step().secret.is_none()
            && field.field.as_ref()?.kind != "editable";
        is_text.then(|| {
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

    /// That a field holds its value proves little, so this follows the value into the app.
    fn arrival_of_entry(self) -> Option<Statements> {
        let (value, holds_it) = (self.step().value.as_deref()?, self.own_value());
        let later = (self.index + 1..self.recording.steps.len())
            .take(50)
            .map(|index| Self { index, ..self });
        later
            .take_while(|later| !later.step().call.navigates())
            .find_map(|later| {
                let url = later.step().observed().url.as_deref().unwrap_or_default();
                if is_lasting(value) && urls::parameters(url).any(|(_, sent)| sent == value) {
                    let is_own = |pair: &str| {
                        url::form_urlencoded::parse(pair.as_bytes()).any(|(_, sent)| sent == value)
                    };
                    return later.around(Assertion::Url(
                        later.tab(),
                        url_of(&Url::parse(url).ok()?, &is_own),
                    ));
                }
                let (read, mut before) = (later.read(self)?, vec![holds_it.as_ref()?.code(REPLY)]);
                if later.echoes(self) {
                    before.push(read);
                    return Some((later.index, before, vec![shows_the_entry(later.tab())]));
                }
                let mut requests = later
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
                before.extend(later.response_to(request)?.wait(REPLY));
                Some((
                    later.index,
                    before,
                    vec![format!(
                        "expect((await {REPLY}).request().postData()).toContain({});",
                        js_string(&request.spelling.spell(word))
                    )],
                ))
            })
    }

    fn field(self) -> Option<&'r Locator> {
        let control = self.recording.control(self.step().control)?;
        Some(&control.locator).filter(|locator| control.field.is_some() && will_last(locator, true))
    }

    fn own_value(self) -> Option<Assertion> {
        let step = self.step();
        let is_editor = self.recording.control(step.control)?.field.as_ref()?.kind == "editable";
        let text = step.value.as_deref().and_then(|value| text_of(value, true));
        let matcher = match (step.call, text.filter(|_| step.secret.is_none())) {
            (Call::Check | Call::Uncheck, _) => Matcher::Checked(step.call == Call::Check),
            (Call::Fill | Call::Type, Some(text)) if is_editor => Matcher::Text(text),
            (Call::Fill, Some(text)) => Matcher::Value(text),
            (Call::Fill | Call::Type | Call::Upload, _) if !is_editor => {
                Matcher::OtherValue(String::new())
            }
            _ => return None,
        };
        Some(Assertion::Element(
            self.tab(),
            self.field()?.clone(),
            matcher,
        ))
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

    fn response(self, fault: &Fault) -> Option<Assertion> {
        let wanted = fault.request?;
        let mut own = self.step().requests().iter();
        self.response_to(own.find(|request| {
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
        let (_, mut before, mut after) = self.around(response)?;
        let has_moved = self.leaves_its_page();
        if deletes && has_moved && self.step().requests().iter().any(|request| request.is_page) {
            before.insert(0, format!("const address = {page}.url();"));
            after.push(format!(
                "expect((await {page}.request.get(address)).status()).toBe(404);"
            ));
            return Some((self.index, before, after));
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
        let changes = self.step().changes().collect_vec();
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
                after.push(shows_the_entry(page));
                shows_the_entry(opened)
            }
            // The page that it led to is the same with or without the change.
            _ if has_moved => return None,
            Some(entry)
                if !changes.is_empty()
                    && changes
                        .iter()
                        .all(|change| Some(&change.locator) != entry.field()) =>
            {
                format!(
                    "await expect({opened}.{}).toHaveValue(entered);",
                    entry.field()?
                )
            }
            Some(_) => format!("await expect.poll(() => {opened}.content()).toContain(entered);"),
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
        Some((self.index, before, after))
    }
}

/// `None` if the change cannot be found on another day.
fn lasting_assertion(change: &Change, tab: Tab) -> Option<Assertion> {
    // The test may make its entry up anew, so `arrival_of_entry` reads it from its field.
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

fn shows_the_entry(tab: Tab) -> String {
    format!("await expect({tab}.getByText(entered).first()).toBeVisible();")
}
