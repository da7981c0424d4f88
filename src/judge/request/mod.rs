//! Does a request, or a socket's frame, read, write, sign in or only report?

pub mod addresses;
mod habits;
pub mod login_pages;
mod rules;
pub mod sign_in;
pub mod vocabulary;

use rayon::prelude::*;

use self::habits::Habits;
use self::rules::{Cause, Question, RULES, SEEN_AS_A_QUERY};
use self::vocabulary::is_safe;
use super::table::{Ruling, decide};
use crate::evidence::probe::ProbeRun;
use crate::evidence::recording::Recording;
use crate::evidence::request::{Intent, Request};

/// Finds the sign-ins of all recordings, and gives each request its intent.
pub fn judge_all(mut recordings: Vec<&mut Recording>) {
    let all = Vec::from_iter(recordings.iter().map(|recording| &**recording));
    let habits = Habits::new(all.iter().copied());
    let sign_ins = sign_in::find(&all);
    let each = recordings.par_iter_mut().zip(sign_ins);
    each.for_each(|(recording, sign_ins)| {
        recording.sign_ins = sign_ins;
        for index in 0..recording.steps.len() {
            let rulings = judge_step(recording, index, &habits);
            let requests = recording.steps[index].requests_mut();
            requests
                .iter_mut()
                .zip(rulings)
                .for_each(|(request, ruling)| note(request, ruling));
        }
        for probe in &mut recording.tries {
            judge_probe(probe, &habits);
        }
    });
}

fn note(request: &mut Request, ruling: Option<Ruling<Intent>>) {
    if let Some(ruling) = ruling {
        (request.intent, request.rule) = (ruling.answer, ruling.rule);
    }
}

/// A probe's script reports whatever it was not told to let go, sent or not, and leaves it to the judge to say what that is.
fn judge_probe(probe: &mut ProbeRun, habits: &Habits) {
    let cause = Cause::default();
    for request in &mut probe.observation.requests {
        note(request, ask(request, &cause, habits));
    }
    for write in &mut probe.report.writes {
        let request = Request {
            method: write.method.clone(),
            url: write.url.clone(),
            operation: write.operation.clone(),
            ..Request::default()
        };
        write.intent =
            ask(&request, &cause, habits).map_or(Intent::Unknown, |ruling| ruling.answer);
    }
}

/// The ruling on each request of a step.
fn judge_step(recording: &Recording, index: usize, habits: &Habits) -> Vec<Option<Ruling<Intent>>> {
    let step = &recording.steps[index];
    let requests = step.requests();
    let mut sign_ins = recording.sign_ins.iter();
    let is_in_a_sign_in = sign_ins.any(|sign_in| sign_in.steps.contains(&index));
    let control = recording.control(step.control);
    let cause = Cause {
        // A page may send a one-time code as soon as its last digit is typed.
        signs_in: is_in_a_sign_in && (sign_in::hands_in(step, recording) || step.secret.is_some()),
        is_likeliest_carrier: false,
        label: control.map_or("", |control| control.label()),
        page: recording.view(step.view).map_or("", |view| &view.url),
    };
    let mut carrier = None;
    if cause.signs_in && !requests.iter().any(|request| request.carries_password) {
        let is_unexplained = |request: &Request| {
            let intent = ask(request, &Cause::default(), habits).map(|ruling| ruling.answer);
            !is_safe(&request.method) && intent.is_none_or(|intent| intent == Intent::Writes)
        };
        carrier = requests.iter().position(is_unexplained);
    }
    let rule_on = |(at, request)| {
        let cause = Cause {
            is_likeliest_carrier: carrier == Some(at),
            ..cause
        };
        ask(request, &cause, habits)
    };
    requests.iter().enumerate().map(rule_on).collect()
}

fn ask(request: &Request, cause: &Cause, habits: &Habits) -> Option<Ruling<Intent>> {
    let question = Question {
        request,
        cause,
        habits,
    };
    decide(RULES, |ask| ask(&question))
}

/// What a request is for, as far as it shows that by itself.
pub fn judge_alone(request: &Request) -> Intent {
    let ruling = ask(request, &Cause::default(), &Habits::default());
    ruling.map_or(Intent::Unknown, |ruling| ruling.answer)
}

/// Whether a persisted operation was seen to be a query. Only then may a guard let it go: a name proves nothing,
/// and a page may send a mutation as it loads.
pub fn is_a_proven_query(request: &Request) -> bool {
    request.rule == SEEN_AS_A_QUERY
}
