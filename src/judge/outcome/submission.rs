//! What is known of a form that was sent, whether a test or a probe sent it.

use itertools::Itertools;

use super::news::{Message, News};
use crate::dom::changes::{Aspect, Change};
use crate::dom::description::Held;
use crate::dom::outline::Control;
use crate::evidence::observation::Observation;
use crate::evidence::probe::ProbeRun;
use crate::evidence::recording::{Call, Intervention, Recording, Step, View};
use crate::evidence::request::Request;
use crate::urls;

/// One sending of a form, or any other step that hands something in.
#[derive(Clone)]
pub struct Submission<'a> {
    pub seen: &'a Observation,
    /// The form was still there afterwards, or was shown again.
    pub form_stays: bool,
    /// A field broke a constraint of its HTML, such as `required`.
    pub has_an_invalid_field: bool,
    /// The form's HTML says that sending it loads a page.
    pub should_load: bool,
    /// The form showed what was entered when it was opened again.
    pub values_came_back: bool,
    /// Something had been typed on the form's page.
    pub has_entries: bool,
    pub had_a_password_field: bool,
    /// The page afterwards, if it has a password field.
    pub password_page: Option<&'a View>,
    /// What the test had done to the browser.
    pub interventions: Vec<Intervention>,
    /// The test's passing checks before its next action.
    pub checks: Vec<&'a Step>,
    /// The same form with input that was meant to be refused, and that the browser let through.
    pub with_bad_input: Vec<Submission<'a>>,
}

impl<'a> Submission<'a> {
    /// A form that stays on its page, and of which nothing else is known.
    pub fn new(seen: &'a Observation) -> Self {
        Self {
            seen,
            form_stays: true,
            has_an_invalid_field: false,
            should_load: false,
            values_came_back: false,
            has_entries: false,
            had_a_password_field: false,
            password_page: None,
            interventions: Vec::new(),
            checks: Vec::new(),
            with_bad_input: Vec::new(),
        }
    }

    /// What the step with this index handed in.
    pub fn by_step(recording: &'a Recording, index: usize) -> Self {
        let step = &recording.steps[index];
        let later = recording.steps[index + 1..].iter();
        let until_the_next_action = Vec::from_iter(later.take_while(|step| !step.is_a_users()));
        let before = recording.view(step.view);
        let after = recording.last_view(step, index + until_the_next_action.len());
        let shown = |view: Option<&'a View>| {
            let views = view.into_iter();
            views.flat_map(|view| recording.controls_in(view))
        };
        let button = recording.control(step.also.or(step.control));
        let form = button.and_then(|button| button.form.as_ref());
        let mut held = step.element.iter().flat_map(|element| &element.form);
        let has_an_invalid_field =
            held.any(|held| shown(before).any(|own| is_left_empty(own, held)));
        // A session that ends later says nothing of this step. A route may be set at any time, and cuts the network only when it is used.
        let interventions = recording.interventions.iter();
        let interventions = interventions.filter(|(steps_done, kind)| {
            *steps_done as usize <= index || *kind == Intervention::CutsNetwork
        });
        Self {
            form_stays: button.is_none_or(|own| shown(after).any(|other| other.key == own.key)),
            has_an_invalid_field,
            should_load: step.call != Call::Upload
                && form.is_some_and(|form| form.posts || form.action.is_some()),
            interventions: interventions.map(|(_, kind)| *kind).collect(),
            checks: until_the_next_action
                .into_iter()
                .filter(|step| step.is_passed_assertion())
                .collect(),
            ..Self::between(recording, step.observed(), index, before, after)
        }
    }

    /// What a probe handed in. `run` is that of the recording.
    pub fn by_probe(recording: &'a Recording, run: &'a ProbeRun) -> Self {
        let view_at =
            |index: u32| recording.last_view(recording.steps.get(index as usize)?, index as usize);
        let (before, after) = (view_at(run.first_step), view_at(run.last_step));
        let mut inputs = run.report.inputs.iter();
        Self {
            form_stays: run.form_stays,
            has_an_invalid_field: inputs.any(|input| input.refusal.is_some()),
            values_came_back: run.report.has_changed_a_record(),
            ..Self::between(
                recording,
                &run.observation,
                run.last_step as usize,
                before,
                after,
            )
        }
    }

    /// What the pages before and after the step with this index show.
    fn between(
        recording: &'a Recording,
        seen: &'a Observation,
        index: usize,
        before: Option<&'a View>,
        after: Option<&'a View>,
    ) -> Self {
        let is_an_entry = |step: &Step| {
            let page = recording.view(step.view).map(|view| &view.url);
            step.call.is_typing() && page == before.map(|view| &view.url)
        };
        let earlier = recording.steps[..index].iter().rev();
        Self {
            has_entries: earlier
                .take_while(|step| !step.call.navigates())
                .any(is_an_entry),
            had_a_password_field: before.is_some_and(|view| recording.asks_for_password(view)),
            password_page: after.filter(|view| recording.asks_for_password(view)),
            ..Self::new(seen)
        }
    }

    /// The requests that handed something in.
    pub(super) fn sent(&self) -> impl Iterator<Item = &'a Request> + use<'a> {
        self.seen.requests.iter().filter(|own| own.submits())
    }

    /// The statuses of those, and of the pages that were loaded.
    pub(super) fn statuses(&self) -> impl Iterator<Item = u16> + use<'a> {
        let requests = self.seen.requests.iter();
        let telling = requests.filter(|request| request.submits() || request.is_page);
        telling.map(|request| request.status)
    }

    pub(super) fn has_reached_the_server(&self) -> bool {
        self.sent()
            .any(|request| matches!(request.status, 100..400))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.seen.changes().filter(|change| change.is_text())
    }

    /// Whether the page shows what was entered, or has gone on to a further part.
    pub(super) fn shows_a_result(&self) -> bool {
        let aspects = [Aspect::Echo, Aspect::Dialog, Aspect::Heading, Aspect::Title];
        aspects.into_iter().any(|own| self.seen.has_changed(own))
    }

    /// Whether the app said anything in words.
    pub(super) fn has_an_answer(&self) -> bool {
        self.texts().any(|text| !text.in_record) || self.seen.alert().is_some()
    }

    /// Where the form led, and all that the app said there.
    fn answer(&self) -> (Option<&str>, Vec<&str>) {
        let changes = self.seen.changes();
        let said = changes
            .filter(|own| own.is_text() || matches!(own.kind, Aspect::Title | Aspect::Heading));
        let said = said.map(|change| &*change.value).chain(self.seen.alert());
        (
            self.seen.url.as_deref().map(urls::without_query),
            said.collect_vec(),
        )
    }

    /// Whether the app gave bad input the same answer, and so takes either or neither.
    pub fn is_answered_like_bad_input(&self) -> bool {
        let mut others = self.with_bad_input.iter();
        self.has_an_answer() && others.any(|other| other.answer() == self.answer())
    }

    /// Whether a new text stands just where the app refused bad input.
    pub(super) fn speaks_in_place_of_a_refusal(&self) -> bool {
        let mut refusals = self.with_bad_input.iter().flat_map(Self::complaints);
        refusals.any(|refusal| self.texts().any(|text| text.place == refusal.place))
    }

    fn news_of(&self, change: &Change) -> Option<News> {
        // A list that the form led to may have red rows of its own.
        if change.in_record && !self.form_stays {
            return None;
        }
        let mut message = Message::in_looks_of(change);
        // On another page every text is new, so only a message speaks of the form.
        let speaks_of_the_form = change.kind == Aspect::Message
            || change.kind == Aspect::Text && (self.form_stays || !self.seen.has_moved());
        if speaks_of_the_form && !change.in_record {
            // In `Added "Bad apples"`, the entered words are not the app's.
            let mut text = change.value.clone();
            for echo in self.seen.changes().filter(|own| own.kind == Aspect::Echo) {
                text = text.replace(&echo.value, " ");
            }
            message.text = text.into();
        }
        message.news()
    }

    /// Whether any message of the app's, or any that the test checked, is such news.
    pub(super) fn has_news(&self, wanted: News) -> bool {
        let on_the_page = self.seen.changes().map(|change| self.news_of(change));
        let alert = self.seen.alert().map(Message::in_alert);
        let found = self
            .checks
            .iter()
            .filter_map(|check| Message::found_by(check));
        let found = found.filter(|message| self.form_stays || message.tone.is_some());
        let mut all = on_the_page.chain(found.chain(alert).map(|message| message.news()));
        all.any(|news| news == Some(wanted))
    }

    /// Whether a new text beside a field is all that came of a form that was not sent.
    pub(super) fn only_points_at_a_field(&self, change: &Change) -> bool {
        change.is_text()
            && change.field.is_some()
            && !change.in_record
            && self.news_of(change).is_none()
            && self.form_stays
            && !self.has_reached_the_server()
            && !self.seen.has_moved()
            && !self.shows_a_result()
    }

    /// What the page newly has against the form.
    pub fn complaints(&self) -> Vec<&'a Change> {
        let complains = |change: &&Change| {
            self.news_of(change) == Some(News::Bad) || self.only_points_at_a_field(change)
        };
        self.seen.changes().filter(complains).collect()
    }

    /// The message of the alert, if it is bad news.
    pub fn refusing_alert(&self) -> Option<&'a str> {
        let alert = self.seen.alert();
        alert.filter(|text| Message::in_alert(text).news() == Some(News::Bad))
    }

    /// Whether the browser itself did not send the form.
    pub fn is_refused_by_browser(&self) -> bool {
        self.has_an_invalid_field
            && self.form_stays
            && !self.seen.has_moved()
            && self.sent().next().is_none()
    }
}

/// Whether `held` says that this control is empty although it is required.
fn is_left_empty(control: &Control, held: &Held) -> bool {
    let Some(field) = &control.field else {
        return false;
    };
    let is_the_same = field.constraint("name") == Some(&held.handle)
        || !held.name.is_empty() && control.name == held.name;
    is_the_same && held.choice.is_none() && field.is_required()
}
