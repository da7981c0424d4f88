//! What is typed into a field: nothing, the wrong format, a boundary, or a kind of character.

use itertools::Itertools;

use super::{Hit, Need, hits, needs};
use crate::board::square::ControlSquare;
use crate::dom::outline::Field;
use crate::dom::outline::limits::{Format, Limit, plain_value};
use crate::evidence::recording::Call;
use crate::judge::outcome::{self, Outcome, expects_an_error};
use crate::text::pattern;
use crate::viewpoints::app::App;
use crate::viewpoints::forms::{Form, FormKind, is_a_password, takes_input};
use crate::viewpoints::submission::{Trial, empty_fields, entered_format, is_required};
use crate::viewpoints::walk::Walk;
use crate::words;

fn inputs<'a>(app: &'a App) -> impl Iterator<Item = (&'a ControlSquare, &'a Field)> {
    let typed = app
        .board
        .controls
        .iter()
        .filter(|square| takes_input(square));
    typed.filter_map(|square| Some((square, square.field.as_ref()?)))
}

/// A select without an empty option, like a radio button, cannot be left empty.
pub fn required_fields<'a>(app: &'a App) -> Vec<Need<'a>> {
    let seen_empty = app
        .board
        .test_recordings
        .iter()
        .flat_map(|recorded| &recorded.recording.steps)
        .flat_map(|step| &step.element)
        .flat_map(|element| &element.form);
    let seen_empty = seen_empty
        .filter(|held| held.choice.is_none())
        .unique_by(|held| (&held.handle, &held.name))
        .collect_vec();
    let can_be_empty =
        |square: &ControlSquare| match square.field.as_ref().map(|field| &*field.kind) {
            Some("select") => {
                square.field.as_ref().is_some_and(|field| field.required)
                    && seen_empty.iter().any(|held| held.is_of(square))
            }
            Some("checkbox" | "file") => square.field.as_ref().is_some_and(|field| field.required),
            _ => takes_input(square),
        };
    let fields = app
        .forms
        .iter()
        .filter(|form| form.kind != FormKind::Reads)
        .flat_map(|form| &form.fields);
    needs(
        fields
            .copied()
            .filter(|square| is_required(square) && can_be_empty(square)),
    )
}

pub fn required_input<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let refused = walk
        .submissions
        .iter()
        .filter(|sent| sent.is(Outcome::Refused));
    let by_sending = refused.flat_map(|sent| {
        let mut empty = empty_fields(walk.step(sent.step), sent.form);
        // Without a message for each, a refusal shows only that the first is required.
        if sent.blamed.is_empty() {
            empty = Vec::from_iter(empty.into_iter().find(|field| is_required(field)));
        } else {
            empty.retain(|field| sent.blamed.iter().any(|blamed| blamed.id == field.id));
        }
        empty.into_iter().map(|field| (sent.step, field))
    });
    let by_button = walk
        .checks()
        .filter(|(_, check)| check.matches_by("toBeDisabled"))
        .filter_map(|(index, check)| {
            let (page, name) = (walk.page_at(index)?, &check.element.as_ref()?.name);
            let is_its_form = |form: &&Form| {
                form.buttons.iter().any(|button| {
                    button.names.contains(name) && button.pages.contains(&page.pattern)
                })
            };
            let empty = empty_fields(check, walk.app.forms.iter().find(is_its_form)?);
            Some((
                index,
                empty
                    .iter()
                    .copied()
                    .find(|field| is_required(field))
                    .or(empty.into_iter().exactly_one().ok())?,
            ))
        });
    let emptied = walk.trials.iter().filter(|trial| {
        let step = walk.step(trial.step);
        step.call == Call::Fill
            && step.value.as_deref() == Some("")
            && (walk.checks_after(trial.step))
                .chain(walk.checks_of_its_message(trial.step, trial.square))
                .any(expects_an_error)
    });
    hits(
        by_sending
            .chain(by_button)
            .chain(emptied.map(|trial| (trial.step, trial.square))),
    )
}

pub fn formatted_fields<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(
        inputs(app)
            .filter(|(square, field)| Format::of(field, square.label()).is_some())
            .map(|(square, _)| square),
    )
}

pub fn format<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let is_malformed = |trial: &&Trial| {
        let entered = entered_format(walk.step(trial.step))
            .zip(Format::of(trial.field, trial.square.label()));
        entered.is_some_and(|(text, format)| !format.allows(text))
    };
    hits(
        walk.trials
            .iter()
            .filter(is_malformed)
            .map(|trial| (trial.step, trial.square)),
    )
}

pub fn limited_fields<'a>(app: &'a App, limit: Limit) -> Vec<Need<'a>> {
    let need = |(square, field): (&'a ControlSquare, &Field)| {
        let boundary = limit.of(field)?;
        let mut values = vec![boundary.outside, boundary.inside];
        if limit.is_upper() {
            values.reverse();
        }
        Some(Need {
            values,
            ..Need::from(square)
        })
    };
    inputs(app).filter_map(need).collect()
}

pub fn boundary<'a>(walk: &'a Walk, limit: Limit) -> Vec<Hit<'a>> {
    let hit = |trial: &Trial<'a>| {
        let (step, known) = (
            walk.step(trial.step),
            trial
                .square
                .field
                .as_ref()
                .and_then(|field| limit.of(field))?,
        );
        let tried = match (limit.is_a_length(), step.length) {
            (true, Some(length)) => length.to_string(),
            (true, None) => entered_format(step)?.chars().count().to_string(),
            (false, _) => plain_value(entered_format(step)?),
        };
        let then = limit.of(trial.field);
        let then = then.as_ref().unwrap_or(&known);
        let (is_inside, is_outside) = (
            tried == then.inside && !trial.is_one_of_several,
            tried == then.outside,
        );
        let value = if is_inside {
            known.inside
        } else {
            known.outside
        };
        (is_inside || is_outside).then(|| Hit {
            square: trial.square.into(),
            step: trial.step,
            value: Some(value),
        })
    };
    walk.trials.iter().filter_map(hit).collect()
}

fn is_free_text(square: &ControlSquare, field: &Field) -> bool {
    matches!(&*field.kind, "text" | "textarea" | "editable")
        && field.secret.is_none()
        && !matches!(Format::of(field, square.label()), Some(Format::Email))
}

/// One field of a form is enough for a kind of character.
pub fn forms_with_free_text<'a>(app: &'a App) -> Vec<Need<'a>> {
    let forms = app.forms_that(FormKind::Stores).filter(|form| {
        form.inputs()
            .any(|(square, field)| is_free_text(square, field))
    });
    needs(forms.map(Form::square))
}

fn characters<'a>(walk: &'a Walk, kind: &regex::Regex) -> Vec<Hit<'a>> {
    let typed = walk.trials.iter().filter(|trial| {
        !trial.is_one_of_several
            && entered_format(walk.step(trial.step)).is_some_and(|text| kind.is_match(text))
    });
    hits(typed.filter_map(|trial| {
        let form = walk
            .app
            .form_of(trial.square)
            .filter(|form| form.kind == FormKind::Stores)?;
        Some((trial.step, form.square()))
    }))
}

pub fn full_width<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    pattern!(WIDE, r"[\p{Han}\p{Hiragana}\p{Hangul}ァ-ヶ！-～]");
    characters(walk, &WIDE)
}

pub fn half_width<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    pattern!(KANA, r"[ｦ-ﾟ]");
    characters(walk, &KANA)
}

/// Those that markup, queries and encodings trip over. An apostrophe inside a word is ordinary prose.
pub fn symbols<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    pattern!(
        SYMBOL,
        r#"[<>"&\\\p{Emoji_Presentation}①-⑳㈱]|\B'|'\B|[!#$%^*]{3}"#
    );
    characters(walk, &SYMBOL)
}

pub fn spaces<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    pattern!(AT_AN_END, r"^[ 　]|[ 　]$");
    characters(walk, &AT_AN_END)
}

/// The second of two fields that must agree: a password typed again, or the end of a period.
fn pair<'a>(form: &Form<'a>) -> Option<(&'a ControlSquare, &'a ControlSquare)> {
    let is_a_pair =
        |&((first, a), (second, b)): &((&ControlSquare, &Field), (&ControlSquare, &Field))| {
            let repeats = words::REPETITION.is_in(second.label())
                && (is_a_password(first) && is_a_password(second)
                    || a.kind == "email" && b.kind == "email");
            let ends =
                words::PERIOD_END.is_in(second.label()) || words::DEADLINE.is_in(second.label());
            repeats || a.kind == "date" && b.kind == "date" && ends
        };
    let found = form.inputs().tuple_windows().find(is_a_pair);
    found.map(|((first, _), (second, _))| (first, second))
}

pub fn paired_fields<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(
        app.forms_that(FormKind::Stores)
            .filter_map(pair)
            .map(|(_, second)| second),
    )
}

pub fn agreement<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    hits(
        walk.submissions
            .iter()
            .filter(|sent| sent.is(Outcome::Refused))
            .filter_map(|sent| {
                let (first, second) = pair(sent.form)?;
                let entry = |square: &ControlSquare| {
                    Some(walk.step(sent.entries.iter().find(|(_, own)| own.id == square.id)?.0))
                };
                let (a, b) = (entry(first)?, entry(second)?);
                let disagree = match &b.secret {
                    Some(secret) => !secret.repeats,
                    None if second.field.as_ref()?.kind == "date" => b.value < a.value,
                    None => a.value != b.value,
                };
                disagree.then_some((sent.step, second))
            }),
    )
}

pub fn file_fields<'a>(app: &'a App, must_limit_type: bool) -> Vec<Need<'a>> {
    let is_wanted = |field: &Field| {
        field.kind == "file"
            && (!must_limit_type
                || field
                    .constraint("accept")
                    .is_some_and(|types| types != "*/*" && types != "*"))
    };
    needs(
        app.board
            .controls
            .iter()
            .filter(|square| square.field.as_ref().is_some_and(is_wanted)),
    )
}

/// The uploads that the app took, or those that it refused.
pub fn uploads<'a>(walk: &'a Walk, are_refused: bool) -> Vec<Hit<'a>> {
    let wanted = if are_refused {
        Outcome::Refused
    } else {
        Outcome::Accepted
    };
    let uploads = walk.actions().filter(|(_, step)| step.call == Call::Upload);
    hits(uploads.filter_map(|(index, _)| {
        let &square = walk.operated(index).first()?;
        (outcome_of_upload(walk, index, square)? == wanted).then_some((index, square))
    }))
}

/// A page may refuse a file as soon as it is chosen. Otherwise the form that sends the file decides.
fn outcome_of_upload(walk: &Walk, index: usize, field: &ControlSquare) -> Option<Outcome> {
    walk.later_checks(index).next()?;
    let at_once = outcome::Submission::by_step(walk.recording, index).outcome();
    let mut submissions = walk.submissions.iter();
    let sent = submissions.find(|sent| sent.entries.iter().any(|&(step, _)| step == index));
    match sent {
        Some(sent) if at_once != Some(Outcome::Refused) => {
            let is_about_the_file = sent.blamed.iter().all(|blamed| blamed.id == field.id);
            if sent.is_checked && is_about_the_file {
                sent.outcome
            } else {
                None
            }
        }
        _ => at_once,
    }
}
