//! The steps of one passing test, and the questions that the rules ask of them.

use super::app::App;
use super::forms::has_handle;
use crate::board::square::{ControlSquare, PageSquare};
use crate::board::{TestRecording, writes};
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Intervention, Recording, Step};
use crate::judge::outcome::expects_an_error;
use crate::judge::request::login_pages;

/// How many steps later a check may come and still count for a step. A test may have thousands of both.
const MAX_REACH: usize = 200;

pub struct Steps<'a> {
    pub app: &'a App<'a>,
    pub recorded: &'a TestRecording<'a>,
    pub recording: &'a Recording,
}

impl<'a> Steps<'a> {
    pub fn step(&self, index: usize) -> &'a Step {
        &self.recording.steps[index]
    }

    /// The steps that a user would take.
    pub fn actions(&self) -> impl Iterator<Item = (usize, &'a Step)> + use<'a> {
        self.recording
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.is_a_users())
    }

    pub fn checks(&self) -> impl Iterator<Item = (usize, &'a Step)> + use<'a> {
        self.recording
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.is_passed_assertion())
    }

    /// The checks that may bear on a step, each with its index.
    pub fn later_checks(&self, index: usize) -> impl Iterator<Item = (usize, &'a Step)> + use<'a> {
        let later = self.recording.steps.iter().enumerate().skip(index + 1);
        later
            .take(MAX_REACH)
            .filter(|(_, step)| step.is_passed_assertion())
    }

    /// The checks between a step and the next action.
    pub fn checks_after(&self, index: usize) -> impl Iterator<Item = &'a Step> + Clone + use<'a> {
        let later = self.recording.steps[index + 1..].iter();
        later
            .take_while(|step| !step.is_a_users())
            .filter(|step| step.is_passed_assertion())
    }

    /// The checks of a field's own message, from a step on it until the test enters it again or does more than fill fields.
    pub fn checks_of_its_message(
        &self,
        index: usize,
        field: &'a ControlSquare,
    ) -> impl Iterator<Item = &'a Step> {
        let fills_another = move |at: usize| {
            let is_another = |own: &&ControlSquare| own.field.is_some() && own.id != field.id;
            self.step(at).call != Call::Press && self.operated(at).iter().any(is_another)
        };
        let later = self.recording.steps.iter().enumerate().skip(index + 1);
        let later = later.take_while(move |&(at, step)| !step.is_a_users() || fills_another(at));
        later.take(MAX_REACH).map(|(_, step)| step).filter(|check| {
            let about = check.shown().and_then(|element| element.field.as_deref());
            check.is_passed_assertion()
                && about.is_some_and(|own| has_handle(field, own))
                && expects_an_error(check)
        })
    }

    pub fn is_checked(&self, index: usize) -> bool {
        self.checks_after(index).next().is_some()
    }

    /// Whether a later step of a test that checks something would have failed without this one.
    pub fn is_relied_on(&self, index: usize) -> bool {
        let last_check = self.later_checks(index).last().map_or(index, |(at, _)| at);
        self.recording.steps[index..=last_check]
            .iter()
            .any(|step| step.reliance.needs == Some(index as u32))
    }

    pub fn operated(&self, index: usize) -> &'a [&'a ControlSquare] {
        self.app.operated_by(self.recording, index)
    }

    pub fn control(&self, step: &Step) -> Option<&'a Control> {
        self.recording.control(step.control)
    }

    pub fn url_at(&self, index: usize) -> Option<&'a str> {
        Some(self.recording.view(self.step(index).view)?.tab_url())
    }

    /// The page on which a step was taken.
    pub fn page_at(&self, index: usize) -> Option<&'a PageSquare> {
        let view = self
            .recording
            .view(self.step(index).view)
            .filter(|view| !view.error_page)?;
        self.app.page_at(view.tab_url())
    }

    /// Where the tab was once a step had taken effect.
    pub fn url_after(&self, index: usize) -> Option<&'a str> {
        let step = self.step(index);
        let popup = step.observed().opens_tab.and_then(|tab| {
            self.recording
                .pages()
                .find(|view| view.tab == tab && view.url != "about:blank")
        });
        let moved_to = step.observed().url.as_deref();
        popup
            .map(|view| &*view.url)
            .or(moved_to)
            .or_else(|| self.url_at(index))
    }

    pub fn page_after(&self, index: usize) -> Option<&'a PageSquare> {
        let status = self
            .step(index)
            .requests()
            .iter()
            .rfind(|request| request.is_page)
            .map(|request| request.status);
        self.app
            .page_at(self.url_after(index)?)
            .filter(|_| status < Some(400))
    }

    /// Whether a step changed data, or tried to.
    pub fn writes(&self, step: &Step) -> bool {
        let mut requests = step.requests().iter();
        requests.any(|request| writes::is_to_the_app(request, &self.app.board.places))
    }

    pub fn is_login(&self, url: &str) -> bool {
        login_pages::is_one_in(self.recording, url)
    }

    /// How many steps had taken effect at each intervention of a kind.
    pub fn interventions(&self, kind: Intervention) -> impl Iterator<Item = usize> + use<'a> {
        let all = self.recording.interventions.iter();
        all.filter(move |(_, own)| *own == kind)
            .map(|(steps_done, _)| *steps_done as usize)
    }
}
