//! The ways in which one test's use of a square can be broken. A fault that no test could notice is left out.

use itertools::Itertools;

use crate::board::square::{ControlSquare, Square};
use crate::board::{Board, writes};
use crate::config::FaultKind;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::{Intent, Request};
use crate::judge::purpose::Purpose;
use crate::judge::volatile::is_one_off;
use crate::urls;

pub struct Way<'b> {
    pub kind: FaultKind,
    /// Never empty.
    pub steps: Vec<usize>,
    pub request: Option<&'b Request>,
}

/// The steps at which one test uses a square.
pub struct Usage<'b> {
    board: &'b Board<'b>,
    recording: &'b Recording,
    steps: Vec<usize>,
}

/// Whether the runner sees it as an action.
pub fn is_interceptable(step: &Step) -> bool {
    step.call.navigates() || step.call.is_operation() && step.call != Call::BlindClick
}

fn is_typing(step: &Step) -> bool {
    step.call.is_typing()
}

impl<'b> Usage<'b> {
    pub fn new(board: &'b Board, recording: &'b Recording, mut steps: Vec<usize>) -> Self {
        steps.retain(|&step| {
            recording.steps[step].line.is_some() && is_interceptable(&recording.steps[step])
        });
        Self {
            board,
            recording,
            steps,
        }
    }

    pub fn ways_to_break(&self, square: Square) -> Vec<Way<'b>> {
        let dead = Way {
            kind: FaultKind::DeadControl,
            steps: self.steps.clone(),
            request: None,
        };
        let by_request = match square {
            Square::Page(_) => self.of_page(),
            Square::Control(control) => self.of_control(control),
        };
        let all = [Some(dead)].into_iter().chain(by_request).flatten();
        all.filter(|way| !way.steps.is_empty()).collect()
    }

    /// The first request of its kind, and each step that sends one.
    fn by_request(
        &self,
        kind: FaultKind,
        is_wanted: impl Fn(&Step, &Request) -> bool,
    ) -> Option<Way<'b>> {
        let own = |&index: &usize| {
            let step = &self.recording.steps[index];
            let mut requests = step.requests().iter();
            Some((
                index,
                requests.find(|request| request.status < 400 && is_wanted(step, request))?,
            ))
        };
        let found = self.steps.iter().filter_map(own).collect_vec();
        Some(Way {
            kind,
            request: Some(found.first()?.1),
            steps: found.iter().map(|(index, _)| *index).collect(),
        })
    }

    fn of_page(&self) -> Vec<Option<Way<'b>>> {
        let loads_it = |step: &Step, request: &Request| {
            let answers_a_form = step
                .requests()
                .iter()
                .any(|other| other.is_page && other.submits());
            request.is_page && !answers_a_form && self.board.places.of(&request.url).is_some()
        };
        vec![
            self.by_request(FaultKind::FailedRequest, loads_it),
            self.by_request(FaultKind::WrongData, |_, request| request.shown.is_some()),
        ]
    }

    fn of_control(&self, control: &ControlSquare) -> Vec<Option<Way<'b>>> {
        // What a form sends while it is being typed into is a preview or a check.
        let is_write = |step: &Step, request: &Request| {
            !request.is_frame()
                && (!is_typing(step) || control.form.is_none())
                && writes::is_to_the_app(request, &self.board.places)
        };
        let is_read = |step: &Step, request: &Request| self.is_read_for(step, request);
        let lost = self.by_request(FaultKind::LostWrite, is_write);
        vec![
            lost.filter(|way| {
                way.request
                    .is_some_and(|request| self.stores(control, way.steps[0], request))
            }),
            self.by_request(FaultKind::FailedRequest, is_write)
                .or_else(|| self.by_request(FaultKind::FailedRequest, is_read)),
            self.by_request(FaultKind::WrongData, |step, request| {
                request.shown.is_some() && self.is_read_for(step, request)
            }),
        ]
    }

    /// Whether a step asked for something that the page then showed.
    fn is_read_for(&self, step: &Step, request: &Request) -> bool {
        // What a page loads by itself may come just after the test has begun to type.
        let carries =
            |value: &String| urls::parameters(&request.url).any(|(_, sent)| sent.contains(value));
        let is_asked_for = !is_typing(step) || step.value.as_ref().is_some_and(carries);
        let is_shown = request.shown.is_some()
            || request.is_html && self.board.places.of(&request.url).is_some();
        matches!(request.intent, Intent::Reads | Intent::Unknown)
            && is_shown
            && is_asked_for
            && (request.is_page || !self.leaves_its_page(step))
    }

    /// Whether a write leaves something behind that a test could miss.
    fn stores(&self, control: &ControlSquare, index: usize, request: &Request) -> bool {
        let step = &self.recording.steps[index];
        let only_reads = match control.purpose {
            Purpose::TakesValue => is_typing(step) || control.form.is_some(),
            Purpose::Filters | Purpose::Shows | Purpose::Downloads | Purpose::FormatsText => true,
            _ => false,
        };
        // A search may be sent by POST.
        let is_a_query = only_reads
            && request.method == "POST"
            && request.status == 200
            && request.declares.is_none();
        let earlier = self.recording.steps[..index].iter().rev();
        let mut on_this_page =
            earlier.take_while(|step| !step.call.navigates() && step.requests().is_empty());
        // A button that only moves on may be a form all the same, with no input and no record.
        let only_moves_on = request.is_page
            && control.purpose != Purpose::Deletes
            && !on_this_page.any(Step::operates)
            && !request.url.split('/').skip(3).any(is_one_off)
            && self.leaves_its_page(step);
        request.reply.is_some() && !is_a_query && !only_moves_on
    }

    fn leaves_its_page(&self, step: &Step) -> bool {
        let page = |url: &str| self.board.places.of(url).map(|place| place.pattern);
        let after = step.observed().url.as_deref();
        after
            .zip(self.recording.view(step.view))
            .is_some_and(|(after, view)| page(after) != page(view.tab_url()))
    }
}
