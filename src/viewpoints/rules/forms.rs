//! Sending a form: its acceptance, its refusal, and what may go wrong around it.

use itertools::Itertools;

use super::{Hit, Need, hits, needs};
use crate::board::square::Square;
use crate::dom::outline::limits::{Format, Limit};
use crate::evidence::recording::{Call, Intervention, Step};
use crate::judge::outcome::{Outcome, expects_an_error};
use crate::judge::purpose::Purpose;
use crate::viewpoints::app::App;
use crate::viewpoints::forms::{Form, FormKind, has_handle};
use crate::viewpoints::submission::{Submission, entered_text, is_required, shows};
use crate::viewpoints::walk::Walk;

fn forms_where<'a>(app: &'a App, is_wanted: impl Fn(&Form) -> bool) -> Vec<Need<'a>> {
    needs(
        app.forms
            .iter()
            .filter(|form| is_wanted(form))
            .map(Form::square),
    )
}

fn sent_where<'a>(walk: &'a Walk, is_wanted: impl Fn(&Submission) -> bool) -> Vec<Hit<'a>> {
    let sent = walk
        .submissions
        .iter()
        .filter(|sent| sent.form.kind != FormKind::Reads && is_wanted(sent));
    hits(sent.map(|sent| (sent.step, sent.form.square())))
}

pub fn forms_with_fields<'a>(app: &'a App) -> Vec<Need<'a>> {
    forms_where(app, |form| {
        form.kind != FormKind::Reads && !form.fields.is_empty()
    })
}

pub fn storing_forms<'a>(app: &'a App) -> Vec<Need<'a>> {
    forms_where(app, |form| form.kind == FormKind::Stores)
}

pub fn forms_with_text<'a>(app: &'a App) -> Vec<Need<'a>> {
    // A form that asks only for a password or an address, or for a name to confirm a deletion, shows nothing again.
    let keeps = |form: &Form| {
        !matches!(
            form.buttons[0].purpose,
            Purpose::Deletes | Purpose::Endangers
        )
    };
    forms_where(app, |form| {
        form.kind == FormKind::Stores
            && keeps(form)
            && form.inputs().any(|(square, field)| {
                field.secret.is_none()
                    && !matches!(Format::of(field, square.label()), Some(Format::Email))
            })
    })
}

/// Those with a field that can be wrong.
pub fn validated_forms<'a>(app: &'a App) -> Vec<Need<'a>> {
    let can_refuse = |form: &Form| {
        form.inputs().any(|(square, field)| {
            is_required(square)
                || field.secret.is_some()
                || Format::of(field, square.label()).is_some()
                || [Limit::MinLength, Limit::MinValue, Limit::MaxValue]
                    .iter()
                    .any(|limit| limit.of(field).is_some())
        })
    };
    forms_where(app, |form| form.kind != FormKind::Reads && can_refuse(form))
}

pub fn forms_sent_by_enter<'a>(app: &'a App) -> Vec<Need<'a>> {
    let has_a_line = |form: &Form| {
        form.inputs()
            .any(|(_, field)| !matches!(&*field.kind, "textarea" | "editable"))
    };
    forms_where(app, |form| {
        form.kind != FormKind::Reads && form.buttons[0].form.is_some() && has_a_line(form)
    })
}

pub fn valid_input<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    sent_where(walk, |sent| {
        sent.is(Outcome::Accepted) && !sent.form.fields.is_empty()
    })
}

pub fn error_message<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    sent_where(walk, |sent| {
        let alerts = walk.step(sent.step).observed().alert().is_some();
        sent.is(Outcome::Refused) && (alerts || walk.checks_after(sent.step).any(expects_an_error))
    })
}

pub fn error_correction<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let pairs = walk.submissions.iter().tuple_windows();
    let corrected = pairs.filter(|(first, second)| {
        let starts_again = (first.step..second.step).any(|at| walk.step(at).call.navigates());
        std::ptr::eq(first.form, second.form)
            && first.outcome == Some(Outcome::Refused)
            && second.is(Outcome::Accepted)
            && !starts_again
    });
    hits(corrected.map(|(_, second)| (second.step, second.form.square())))
}

/// The indexes of the later checks that expect something that was entered.
fn echoes<'a>(walk: &'a Walk, sent: &'a Submission) -> impl Iterator<Item = usize> {
    let later = walk
        .later_checks(sent.step)
        .filter(|_| sent.outcome == Some(Outcome::Accepted) && sent.form.kind == FormKind::Stores);
    let is_an_echo = |check: &Step| {
        sent.entries.iter().any(|&(at, square)| {
            let (entry, of_field) = (
                walk.step(at),
                check
                    .shown()
                    .filter(|element| element.takes_a_value)
                    .and_then(|element| element.field.as_deref()),
            );
            let is_of_choice = of_field.is_some_and(|handle| has_handle(square, handle))
                && !entry.call.is_typing();
            is_of_choice
                || entered_text(entry)
                    .or(entry.detail.as_deref())
                    .is_some_and(|text| shows(check, text))
        })
    };
    later
        .filter(move |(_, check)| is_an_echo(check))
        .map(|(at, _)| at)
}

pub fn data_shown_again<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    // A field that still holds what was typed into it shows nothing.
    let is_anew = |sent: &Submission, at: usize| {
        walk.step(at)
            .shown()
            .is_some_and(|element| !element.takes_a_value)
            || (sent.step..at).any(|between| {
                walk.step(between)
                    .requests()
                    .iter()
                    .any(|request| request.is_page)
            })
    };
    sent_where(walk, |sent| echoes(walk, sent).any(|at| is_anew(sent, at)))
}

pub fn persistence<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let loads_again = |at: usize| {
        let step = walk.step(at);
        let follows_a_link = walk
            .control(step)
            .is_some_and(|control| control.href.is_some())
            && step.requests().iter().any(|request| request.is_page);
        matches!(step.call, Call::Reload | Call::Goto) || follows_a_link
    };
    sent_where(walk, |sent| {
        echoes(walk, sent).any(|at| (sent.step + 1..at).any(loads_again))
    })
}

pub fn double_submit<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    sent_where(walk, |sent| {
        let step = walk.step(sent.step);
        let follows_itself = walk
            .submissions
            .iter()
            .any(|first| first.step + 1 == sent.step && std::ptr::eq(first.form, sent.form));
        let is_of_button = |check: &Step| {
            check.matches_by("toBeDisabled")
                && check
                    .shown()
                    .is_some_and(|element| element.role == "button")
        };
        let is_locked = sent.outcome != Some(Outcome::Refused)
            && walk
                .checks_after(sent.step)
                .next()
                .is_some_and(is_of_button);
        sent.is_checked && (step.call == Call::Dblclick || follows_itself || is_locked)
    })
}

pub fn enter_key<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    sent_where(walk, |sent| {
        sent.is_checked
            && walk.step(sent.step).also.is_some()
            && matches!(walk.step(sent.step).call, Call::Press | Call::Type)
    })
}

/// For the form that was sent or filled right before, or else for the page that was left.
pub fn going_back<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let returns = walk
        .actions()
        .tuple_windows()
        .filter(|(_, (index, step))| step.call == Call::GoBack && walk.is_checked(*index));
    hits(returns.filter_map(|((before, _), (index, _))| {
        let form = walk
            .operated(before)
            .iter()
            .find_map(|member| walk.app.form_of(member))
            .filter(|form| form.kind == FormKind::Stores);
        Some((
            before,
            form.map(Form::square)
                .or(walk.page_at(index).map(Square::Page))?,
        ))
    }))
}

pub fn server_error<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let cuts = walk.interventions(Intervention::CutsNetwork).collect_vec();
    let failed = walk.actions().filter(|&(index, step)| {
        let mut own = step
            .requests()
            .iter()
            .filter(|request| walk.app.board.places.of(&request.url).is_some());
        let is_told = walk.checks_after(index).any(expects_an_error);
        let is_cut = cuts
            .iter()
            .any(|&at| at == index + 1 || at <= index && step.requests().is_empty());
        // A failing request that the test never notices is not what it is about.
        own.any(|request| {
            request.status >= 500
                && (is_told || (request.submits() || request.is_page) && walk.is_checked(index))
        }) || is_cut && is_told
    });
    hits(failed.filter_map(|(index, _)| {
        let form = walk
            .submissions
            .iter()
            .find(|sent| sent.step == index)
            .map(|sent| sent.form.square());
        let page = || walk.app.page_at(walk.url_after(index)?).map(Square::Page);
        Some((index, form.or_else(page)?))
    }))
}
