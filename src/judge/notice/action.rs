//! A step among the others of its test.

use crate::dom::changes::{Aspect, Change};
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::Intent;
use crate::evidence::sight::Topic;
use crate::judge::outcome::{Outcome, Submission};
use crate::judge::volatile::has_a_number;
use crate::urls;

/// How many steps before or after an action are looked at. A test may have thousands.
const HORIZON: usize = 200;

#[derive(Clone, Copy)]
pub struct Action<'r> {
    pub recording: &'r Recording,
    pub index: usize,
}

impl<'r> Action<'r> {
    pub fn new(recording: &'r Recording, index: usize) -> Self {
        Self { recording, index }
    }

    pub fn step(self) -> &'r Step {
        &self.recording.steps[self.index]
    }

    pub fn control(self) -> Option<&'r Control> {
        self.recording.control(self.step().control)
    }

    /// The `name` attribute of the field that it operates.
    pub fn field_name(self) -> Option<&'r str> {
        self.control()?.field.as_ref()?.constraint("name")
    }

    pub(super) fn controls_in_view(self) -> impl Iterator<Item = &'r Control> {
        let view = self.recording.view(self.step().view).into_iter();
        view.flat_map(move |view| self.recording.controls_in(view))
    }

    fn among(self, indexes: impl Iterator<Item = usize>) -> impl Iterator<Item = Self> {
        let steps = indexes
            .take(HORIZON)
            .map(move |index| Self { index, ..self });
        steps.filter(|step| step.step().failure.is_none())
    }

    /// The steps after it. What follows the last assertion is clean-up.
    pub(super) fn later(self) -> impl Iterator<Item = Self> {
        let last = self
            .recording
            .steps
            .iter()
            .rposition(Step::is_passed_assertion);
        self.among(self.index + 1..last.map_or(0, |last| last + 1))
    }

    /// Itself, and the steps between it and a later one.
    pub(super) fn until(self, later: Self) -> impl Iterator<Item = Self> {
        self.among(self.index..later.index)
    }

    fn later_actions(self) -> impl Iterator<Item = Self> {
        let later = self.among(self.index + 1..self.recording.steps.len());
        later.filter(|later| later.step().is_a_users())
    }

    pub(super) fn next_action(self) -> Option<Self> {
        self.later_actions().next()
    }

    /// The first action after the entries that follow it, unless that opens a page.
    pub(super) fn next_click(self) -> Option<Self> {
        let next = self.later_actions().find(|later| !later.is_an_entry());
        next.filter(|next| {
            next.step().operates() && next.control().is_none_or(|own| own.href.is_none())
        })
    }

    /// The action without which the step would have failed.
    pub fn cause(self) -> Option<Self> {
        let index = self.step().reliance.needs? as usize;
        Some(Self { index, ..self })
    }

    /// Whether it changes the app's data, or who is signed in.
    pub fn writes(self) -> bool {
        let mut requests = self.step().requests().iter();
        requests.any(|request| matches!(request.intent, Intent::Writes | Intent::SignsIn))
    }

    pub fn is_refused(self) -> bool {
        Submission::by_step(self.recording, self.index).outcome() == Some(Outcome::Refused)
    }

    /// Whether what the tab shows afterwards came from the app anew.
    pub fn replaces_the_page(self) -> bool {
        let step = self.step();
        let loads = step.requests().iter().any(|request| request.is_page);
        step.call.navigates() || step.observed().has_moved() || loads
    }

    pub(super) fn closes_something(self) -> bool {
        let control = self.control();
        let is_own = |change: &Change| control.is_some_and(|own| own.locator == change.locator);
        let is_in_a_dialog = control.is_some_and(|own| own.dialog.is_some());
        let mut gone = self
            .step()
            .changes()
            .filter(|change| change.kind == Aspect::Gone);
        gone.any(|change| is_own(change) || is_in_a_dialog && !self.is_an_entry())
            || self.step().value.as_deref() == Some("Escape")
    }

    /// Whether it puts a value into a form, for a later action to use.
    pub fn is_an_entry(self) -> bool {
        let takes_it = |control: &Control| {
            let is_an_option = matches!(
                &*control.role,
                "option" | "menuitemradio" | "menuitemcheckbox"
            );
            control.takes_a_value() || is_an_option
        };
        let step = self.step();
        step.operates() && step.also.is_none() && self.control().is_some_and(takes_it)
    }

    /// A button may choose something too, as a day of a calendar does.
    pub(super) fn is_a_choice_or_an_entry(self) -> bool {
        let only_moves =
            self.replaces_the_page() || self.control().is_none_or(|own| own.traits.opens);
        self.is_an_entry() || !only_moves && !self.writes() && !self.sends()
    }

    pub(super) fn is_a_choice(self) -> bool {
        self.is_an_entry() && !self.step().call.is_typing() && self.step().call != Call::Upload
    }

    pub(super) fn enters_a_number(self) -> bool {
        let value = self.step().value.as_deref().filter(|_| self.is_an_entry());
        value.is_some_and(|value| has_a_number(value) && !value.contains(char::is_alphabetic))
    }

    /// What it entered or chose, in lower case.
    fn entered(self) -> impl Iterator<Item = String> {
        let step = self.step();
        let has_a_value = step.call.is_typing() || matches!(step.call, Call::Select | Call::Upload);
        let texts = if has_a_value {
            // The value of an option is often an id, which a test never looks for.
            [step.detail.as_deref().or(step.value.as_deref()), None]
        } else {
            [None, self.control().map(Control::label)]
        };
        texts
            .into_iter()
            .flatten()
            .map(|text| text.trim().to_lowercase())
    }

    /// Whether the step looks for what an entry put in.
    pub fn mentions(self, entry: Self) -> bool {
        let step = self.step();
        let expected = step.value.iter().filter(|_| step.call == Call::Assertion);
        let said = Vec::from_iter(expected.chain(&step.target).map(|text| text.to_lowercase()));
        entry
            .entered()
            .any(|own| said.iter().any(|text| has_as_a_whole(text, &own)))
    }

    /// Whether the step is a check of the value or the state of the field that an entry went into.
    pub(super) fn reads_the_field_of(self, entry: Self) -> bool {
        let (check, own) = (self.step(), entry.step());
        let field = check
            .element
            .as_ref()
            .filter(|element| element.takes_a_value);
        let name = field.and_then(|element| element.field.as_deref());
        let is_its_field = check.target.is_some() && check.target == own.target
            || self
                .control()
                .zip(entry.control())
                .is_some_and(|(a, b)| a.key == b.key)
            || name.is_some() && name == entry.field_name() && !entry.is_a_choice();
        check.call == Call::Assertion && check.topic() >= Topic::Content && is_its_field
    }

    /// Whether the step checks something that depends on the app's data.
    pub(super) fn looks_at_content(self) -> bool {
        let is_of_any_data = matches!(self.step().topic(), Topic::AnyPage | Topic::Frame);
        self.step().call == Call::Assertion && !is_of_any_data
    }

    fn sends(self) -> bool {
        let step = self.step();
        let presses_enter = step.call == Call::Press && step.value.as_deref() == Some("Enter");
        let presses_the_button =
            step.call != Call::Focus && self.control().is_some_and(Control::submits);
        step.also.is_some() || presses_enter || presses_the_button
    }

    /// The later action that hands an entry to the app.
    pub fn sender(self) -> Option<Self> {
        if !self.is_an_entry() {
            return None;
        }
        for later in self
            .later_actions()
            .take_while(|later| later.step().operates())
        {
            let downloads = later.step().observed().download.is_some();
            let stores = later.writes() && !later.is_an_entry();
            if later.sends() || stores || downloads || later.asks_for(self) {
                return Some(later);
            }
            if later.replaces_the_page()
                || later.control()?.dialog.is_some() && later.closes_its_dialog()
            {
                return None;
            }
        }
        None
    }

    /// Whether what it entered was handed in before its page was left, or its page is still there at a later step.
    pub(super) fn lasts_until(self, later: Self) -> bool {
        let hands_in = |step: Self| step.writes() || step.sends() || step.asks_for(self);
        let end = self
            .until(later)
            .find(|&step| hands_in(step) || step.index > self.index && step.replaces_the_page());
        end.is_none_or(hands_in)
    }

    fn closes_its_dialog(self) -> bool {
        let title = self.control().and_then(|control| control.dialog.as_ref());
        let mut changes = self.step().changes();
        changes.any(|change| {
            change.kind == Aspect::Gone && Some(&change.value) == title && !self.is_an_entry()
        })
    }

    /// Whether the query of an address that the step asked for holds an entry.
    fn asks_for(self, entry: Self) -> bool {
        let seen = self.step().observed();
        let addresses = seen
            .requests
            .iter()
            .map(|request| &request.url)
            .chain(&seen.url);
        let mut sent = addresses.flat_map(|url| urls::parameters(url));
        sent.any(|(_, value)| !value.is_empty() && Some(&value) == entry.step().value.as_ref())
    }

    /// The entries that the step sends, the last one first.
    pub fn earlier_entries(self) -> impl Iterator<Item = Self> {
        let earlier = self.among((0..self.index).rev());
        let on_this_page = earlier.take_while(|step| {
            step.is_an_entry() || !step.replaces_the_page() && !step.writes() && !step.sends()
        });
        on_this_page.filter(|step| step.is_an_entry())
    }

    pub(super) fn is_required(self) -> bool {
        self.step().secret.is_some() || self.control().is_some_and(is_marked_required)
    }

    pub(super) fn form_marks_what_it_requires(self) -> bool {
        let form = |control: &'r Control| control.form.as_ref().map(|form| &form.key);
        let own = self.control().and_then(form);
        let mut fields = self.controls_in_view().filter(|other| form(other) == own);
        fields.any(is_marked_required)
    }
}

fn is_marked_required(control: &Control) -> bool {
    control
        .field
        .as_ref()
        .is_some_and(|field| field.is_required())
}

/// Whether a text holds a part that is not merely a piece of a longer word or number. `12.50` holds `12.5`.
fn has_as_a_whole(text: &str, part: &str) -> bool {
    let is_a_piece = |(start, _): (usize, &str)| {
        let (before, after) = (&text[..start], &text[start + part.len()..]);
        let after = if part.contains('.') {
            after.trim_start_matches('0')
        } else {
            after
        };
        let joins = |outer: Option<char>, inner: Option<char>| {
            outer.zip(inner).is_some_and(|(outer, inner)| {
                outer.is_ascii_digit() && inner.is_ascii_digit()
                    || outer.is_ascii_alphabetic() && inner.is_ascii_alphabetic()
            })
        };
        joins(before.chars().last(), part.chars().next())
            || joins(after.chars().next(), part.chars().last())
    };
    !part.is_empty() && !text.match_indices(part).all(is_a_piece)
}
