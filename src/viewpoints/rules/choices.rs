//! Choosing: among options, with an effect on other fields, or between yes and no.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Hit, Need, hits, needs};
use crate::board::square::ControlSquare;
use crate::evidence::recording::{Recording, Step};
use crate::judge::outcome::Outcome;
use crate::judge::purpose::Purpose;
use crate::viewpoints::app::App;
use crate::viewpoints::walk::Walk;
use crate::words;

/// A longer list is one of records, such as users or countries, and nobody tests each.
const MOST_OPTIONS: usize = 8;

fn kind(square: &ControlSquare) -> &str {
    square.field.as_ref().map_or("", |field| &field.kind)
}

fn radio_group(square: &ControlSquare) -> Option<(&str, &[String], &str)> {
    let name = square
        .field
        .as_ref()
        .filter(|field| field.kind == "radio")?
        .constraint("name")?;
    Some((&square.form_id, &square.pages, name))
}

/// Each select, and the first button of each group of radio buttons, with the options and their number.
fn choices<'a>(app: &'a App) -> Vec<(&'a ControlSquare, Vec<String>, usize)> {
    let mut groups: BTreeMap<_, Vec<&ControlSquare>> = BTreeMap::new();
    let mut all = Vec::new();
    for square in app.board.controls.iter().filter(|square| !square.disabled) {
        match (radio_group(square), &square.field) {
            (Some(group), _) => groups.entry(group).or_default().push(square),
            (_, Some(field)) if field.kind == "select" => all.push((
                square,
                field.chosen.iter().chain(&field.options).cloned().collect(),
                field.option_count as usize,
            )),
            _ => {}
        }
    }
    all.extend(groups.into_values().map(|group| {
        let names = group
            .iter()
            .flat_map(|square| &square.names)
            .unique()
            .cloned()
            .collect_vec();
        let number = names.len();
        (group[0], names, number)
    }));
    all.retain(|(.., number)| (2..=MOST_OPTIONS).contains(number));
    all
}

pub fn short_choices<'a>(app: &'a App) -> Vec<Need<'a>> {
    let need = |(square, values, least_values): (&'a ControlSquare, _, _)| Need {
        square: square.into(),
        values,
        least_values,
    };
    choices(app).into_iter().map(need).collect()
}

/// The square that stands for a choice, if the viewpoint applies to it.
fn head_of<'a>(app: &'a App, member: &'a ControlSquare) -> Option<&'a ControlSquare> {
    let Some(group) = radio_group(member) else {
        let number = member.field.as_ref()?.option_count as usize;
        return (2..=MOST_OPTIONS).contains(&number).then_some(member);
    };
    let members = app
        .board
        .controls
        .iter()
        .filter(|square| !square.disabled && radio_group(square) == Some(group))
        .collect_vec();
    let number = members
        .iter()
        .flat_map(|square| &square.names)
        .unique()
        .count();
    members
        .first()
        .copied()
        .filter(|_| (2..=MOST_OPTIONS).contains(&number))
}

pub fn each_option<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let accepted = walk
        .submissions
        .iter()
        .filter(|sent| sent.is(Outcome::Accepted));
    // What a form held when it was sent includes the options that it started with.
    let sent = accepted.flat_map(|sent| {
        let held = walk
            .step(sent.step)
            .element
            .iter()
            .flat_map(|element| &element.form);
        held.filter_map(|held| {
            Some((
                sent.step,
                *sent.form.fields.iter().find(|field| held.is_of(field))?,
                held.choice.clone()?,
            ))
        })
    });
    let chosen = walk
        .trials
        .iter()
        .filter(|trial| !trial.is_one_of_several)
        .filter_map(|trial| {
            let step = walk.step(trial.step);
            let radio = walk
                .control(step)
                .filter(|_| trial.field.kind == "radio")
                .map(|radio| radio.name.clone());
            Some((trial.step, trial.square, step.detail.clone().or(radio)?))
        });
    let hit = |(step, member, option)| {
        Some(Hit {
            square: head_of(walk.app, member)?.into(),
            step,
            value: Some(option),
        })
    };
    sent.chain(chosen).filter_map(hit).collect()
}

fn is_a_choice(square: &ControlSquare) -> bool {
    matches!(kind(square), "radio" | "checkbox" | "select")
}

/// Whether a step made fields come or go, and the page stay.
fn changes_fields(recording: &Recording, index: usize) -> bool {
    let step = &recording.steps[index];
    let fields = |view| {
        recording
            .controls_in(view)
            .filter(|control| control.field.is_some())
            .map(|control| (&control.key, control.disabled))
            .collect_vec()
    };
    let next = recording
        .views
        .iter()
        .find(|view| view.after as usize > index && view.tab == step.tab);
    let next =
        next.filter(|view| view.same_document && recording.last_action(view.after) == Some(index));
    recording
        .view(step.view)
        .zip(next)
        .is_some_and(|(before, after)| before.url == after.url && fields(before) != fields(after))
}

pub fn governing_choices<'a>(app: &'a App) -> Vec<Need<'a>> {
    let recordings = app
        .board
        .test_recordings
        .iter()
        .map(|recorded| recorded.recording);
    let seen = recordings.flat_map(|recording| {
        let chosen = recording.operations().flat_map(move |(index, _)| {
            app.operated_by(recording, index)
                .iter()
                .map(move |&square| (index, square))
        });
        chosen.filter(move |&(index, square)| {
            is_a_choice(square) && app.form_of(square).is_some() && changes_fields(recording, index)
        })
    });
    needs(seen.map(|(_, square)| square))
}

pub fn dependent_fields<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    hits(walk.actions().filter_map(|(index, step)| {
        let &choice = walk
            .operated(index)
            .iter()
            .find(|square| is_a_choice(square))?;
        let own = walk.control(step)?;
        let is_of_another_field = |check: &Step| {
            check
                .element
                .as_ref()
                .is_some_and(|element| element.takes_a_value && element.name != own.name)
        };
        walk.checks_after(index)
            .any(is_of_another_field)
            .then_some((index, choice))
    }))
}

/// Whether a question came up in a box of the browser's own.
fn asks(step: &Step) -> bool {
    step.observed()
        .dialogs()
        .any(|dialog| matches!(&*dialog.kind, "confirm" | ""))
}

fn cancels(square: &ControlSquare) -> bool {
    square.purpose == Purpose::Dismisses && words::DECLINING.is_in(square.label())
}

fn is_grave(square: &ControlSquare) -> bool {
    matches!(
        square.purpose,
        Purpose::Deletes | Purpose::Endangers | Purpose::Ends | Purpose::Pays
    )
}

/// The controls that ask in a box of the browser's own, by their markup or as a test saw.
fn asking_controls<'a>(app: &'a App) -> impl Iterator<Item = &'a ControlSquare> {
    let seen = app.board.test_recordings.iter().flat_map(move |recorded| {
        let asked = recorded
            .recording
            .operations()
            .filter(|(_, step)| asks(step));
        asked.filter_map(move |(index, _)| {
            app.operated_by(recorded.recording, index).first().copied()
        })
    });
    app.board
        .controls
        .iter()
        .filter(|square| square.asks_first && square.dialog.is_none())
        .chain(seen)
}

pub fn questions<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(
        asking_controls(app).chain(
            app.board
                .controls
                .iter()
                .filter(|square| square.dialog.is_some() && is_grave(square)),
        ),
    )
}

pub fn ways_out<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(asking_controls(app).chain(app.board.controls.iter().filter(|square| cancels(square))))
}

/// The answers to a question: the browser's own, or a button in a dialog together with the control that opened it.
fn answers<'a>(walk: &'a Walk, is_yes: bool) -> Vec<Hit<'a>> {
    let (mut found, mut opener) = (Vec::new(), None);
    for (index, step) in walk.actions() {
        opener.take_if(|_| step.call.navigates());
        let Some(&square) = walk.operated(index).first() else {
            continue;
        };

        let answers = match is_yes {
            _ if asks(step) => step.observed().accepts_dialog() == is_yes,
            true => is_grave(square) && (square.dialog.is_some() || opener.is_some()),
            false => cancels(square),
        };
        if answers && (walk.is_checked(index) || walk.is_relied_on(index)) {
            found.extend(opener);
            found.extend(
                (opener.is_none() || square.dialog.is_some() || !is_yes).then_some((index, square)),
            );
        }
        if square.purpose != Purpose::TakesValue {
            opener = (square.asks_first && !answers && !asks(step)).then_some((index, square));
        }
    }
    hits(found)
}

pub fn confirm<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    answers(walk, true)
}

pub fn cancel<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    answers(walk, false)
}
