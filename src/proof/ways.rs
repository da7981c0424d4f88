//! The ways in which one test's use of a square can be broken. A fault that no test could notice is left out.

use std::rc::Rc;

use crate::board::Board;
use crate::board::advice::ProofNote;
use crate::board::square::{ControlSquare, PageSquare, Square, State};
use crate::config::FaultKind;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::{Intent, Request};
use crate::evidence::sight::{EarlierValue, ReadReadout};
use crate::judge::notice::Action;
use crate::judge::purpose::Purpose;
use crate::judge::volatile::is_one_off;
use crate::urls;

pub struct Way<'b> {
    pub kind: FaultKind,
    /// Never empty.
    pub steps: Vec<usize>,
    /// All of them are broken at once.
    pub requests: Vec<&'b Request>,
    /// The index of a check, and the readout in which it finds wrong data.
    pub readout: Option<(usize, &'b ReadReadout)>,
}

impl Way<'_> {
    pub fn new(kind: FaultKind, steps: Vec<usize>) -> Self {
        Self {
            kind,
            steps,
            requests: Vec::new(),
            readout: None,
        }
    }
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

/// What a form sends while it is being typed into is a preview or a check. An app's API may have any origin.
fn is_a_write_of(control: &ControlSquare, step: &Step, request: &Request) -> bool {
    request.writes() && (!step.call.is_typing() || control.form.is_none())
}

impl<'b> Usage<'b> {
    pub fn new(board: &'b Board, recording: &'b Recording, mut steps: Vec<usize>) -> Self {
        steps.retain(|&step| {
            let step = &recording.steps[step];
            step.line.is_some() && (is_interceptable(step) || step.call == Call::Assertion)
        });
        Self {
            board,
            recording,
            steps,
        }
    }

    pub fn ways_to_break(&self, square: Square) -> Vec<Way<'b>> {
        let dead = Some(Way::new(FaultKind::DeadControl, self.steps.clone()));
        let all = match square {
            Square::Page(page) => [vec![dead], self.of_page(page)]
                .into_iter()
                .flatten()
                .collect(),
            // A test that would not notice that a control is dead would notice nothing else either.
            Square::Control(control) if control.state != State::Tested => vec![dead],
            Square::Control(control) => [vec![dead], self.of_control(control)]
                .into_iter()
                .flatten()
                .collect(),
            Square::Readout(readout) => vec![self.of_readout(readout)],
        };
        all.into_iter()
            .flatten()
            .filter(|way| !way.steps.is_empty())
            .collect()
    }

    /// Why a write of a control cannot be lost.
    pub fn obstacle(&self, control: &ControlSquare) -> Option<ProofNote> {
        self.steps.iter().find_map(|&index| {
            let step = &self.recording.steps[index];
            let mut writes = step
                .requests()
                .iter()
                .filter(|request| is_a_write_of(control, step, request));
            writes.find_map(|request| {
                if request.is_frame() {
                    Some(ProofNote::WritesOverASocket)
                } else {
                    let is_missing = request.status < 400
                        && request.reply.is_none()
                        && self.stores(control, index, request);
                    is_missing.then_some(ProofNote::ReplyCannotBeReplayed)
                }
            })
        })
    }

    /// The requests of a kind, and each step that sends one.
    fn by_request(
        &self,
        kind: FaultKind,
        is_wanted: impl Fn(usize, &Request) -> bool,
    ) -> Option<Way<'b>> {
        let mut way = Way::new(kind, Vec::new());
        for &index in &self.steps {
            let requests = self.recording.steps[index].requests().iter();
            let mut wanted = requests
                .filter(|own| own.status < 400 && !own.is_frame() && is_wanted(index, own))
                .peekable();
            way.steps.extend(wanted.peek().map(|_| index));
            way.requests.extend(wanted);
        }
        Some(way).filter(|way| !way.steps.is_empty())
    }

    fn of_page(&self, page: &PageSquare) -> Vec<Option<Way<'b>>> {
        let page_at = |request: &Request| {
            self.board
                .places
                .of(&request.url)
                .map(|place| place.pattern)
        };
        let loads_it = |index: usize, request: &Request| {
            let mut all = self.recording.steps[index].requests().iter();
            let answers_a_form = all.any(|other| other.is_page && other.submits());
            // What a redirect leads to is no request of its own. A page in a frame must not be broken through the one around it.
            let is_its_own = |pattern: Rc<str>| *pattern == page.pattern || request.status >= 300;
            request.is_page && !answers_a_form && page_at(request).is_some_and(is_its_own)
        };
        vec![
            self.by_request(FaultKind::FailedRequest, loads_it),
            self.by_request(FaultKind::WrongData, |_, request| request.shown.is_some()),
        ]
    }

    fn of_control(&self, control: &ControlSquare) -> Vec<Option<Way<'b>>> {
        let step = |index: usize| &self.recording.steps[index];
        let is_write = |index, request: &Request| is_a_write_of(control, step(index), request);
        let is_read = |index, request: &Request| self.is_read_for(step(index), request);
        vec![
            self.by_request(FaultKind::LostWrite, |index, request| {
                is_write(index, request)
                    && request.reply.is_some()
                    && self.stores(control, index, request)
            }),
            self.lost_field(),
            self.by_request(FaultKind::FailedRequest, is_write)
                .or_else(|| self.by_request(FaultKind::FailedRequest, is_read)),
            self.by_request(FaultKind::WrongData, |index, request| {
                request.shown.is_some() && is_read(index, request)
            }),
        ]
    }

    /// A box that stays as it was is just a dead one, and so is a choice in a form that the browser sends itself.
    fn lost_field(&self) -> Option<Way<'b>> {
        let mut way = Way::new(FaultKind::LostField, Vec::new());
        for &index in &self.steps {
            let (entry, step) = (
                Action::new(self.recording, index),
                &self.recording.steps[index],
            );
            let is_new = step.secret.is_none()
                && step
                    .earlier_value
                    .is_some_and(|value| value != EarlierValue::Same);
            let sender = entry
                .sender()
                .filter(|sender| is_new && !sender.is_refused());
            let Some((sender, value)) = sender.zip(step.value.as_ref()) else {
                continue;
            };
            let has_words = value
                .chars()
                .filter(|letter| letter.is_alphabetic())
                .count()
                > 2
                && step.call == Call::Fill;
            let takes_it = |request: &&Request| {
                let is_in_it =
                    !has_words || request.carries.iter().any(|word| value.contains(word));
                let can_differ =
                    step.call == Call::Fill || step.call == Call::Select && !request.is_page;
                request.writes()
                    && !request.is_frame()
                    && can_differ
                    && (request.is_page || is_in_it)
            };
            let mut writes = sender.step().requests().iter().filter(takes_it).peekable();
            way.steps.extend(writes.peek().map(|_| index));
            way.requests.extend(writes);
        }
        Some(way)
    }

    /// The first check that reads it. The fault begins with the action before that.
    fn of_readout(&self, readout: &ControlSquare) -> Option<Way<'b>> {
        let steps = &self.recording.steps;
        let is_it = |read: &&ReadReadout| {
            let mut pages = readout
                .pages
                .iter()
                .map(|page| Some(page.as_str()))
                .chain([None]);
            pages.any(|page| SquareId::readout(page, &read.key) == readout.id)
        };
        self.steps.iter().find_map(|&check| {
            let read = steps[check].sight.as_ref()?.readouts.iter().find(is_it)?;
            let action = steps[..check]
                .iter()
                .rposition(|step| is_interceptable(step) && step.line.is_some())?;
            Some(Way {
                readout: Some((check, read)),
                ..Way::new(FaultKind::WrongData, vec![action])
            })
        })
    }

    /// Whether a step asked for something that the page then showed.
    fn is_read_for(&self, step: &Step, request: &Request) -> bool {
        // What a page loads by itself may come just after the test has begun to type.
        let carries =
            |value: &String| urls::parameters(&request.url).any(|(_, sent)| sent.contains(value));
        let is_asked_for = !step.call.is_typing() || step.value.as_ref().is_some_and(carries);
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
            Purpose::TakesValue => step.call.is_typing() || control.form.is_some(),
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
        !is_a_query && !only_moves_on
    }

    fn leaves_its_page(&self, step: &Step) -> bool {
        let page = |url: &str| self.board.places.of(url).map(|place| place.pattern);
        let after = step.observed().url.as_deref();
        after
            .zip(self.recording.view(step.view))
            .is_some_and(|(after, view)| page(after) != page(view.tab_url()))
    }
}
