//! The tests of a form that differ from its valid case in one value, for the viewpoints that it lacks.

use itertools::Itertools;

use super::input::Input;
use super::probe::{Probe, Variation};
use super::setting::{MissingViewpoint, Setting};
use crate::board::route::UNIQUE;
use crate::dom::label_marks::bare_label;
use crate::dom::outline::limits::{Format, Limit};

/// How many tests beyond its usual ones a form gets.
const MAX_VARIATIONS: usize = 12;
const MAX_LENGTH: usize = 1000;

/// The tests that a form lacks. `inputs` are those that its valid case types into, with their numbers.
pub fn wanted(probe: &Probe, inputs: &[(usize, &Input)], setting: &Setting) -> Vec<Variation> {
    let of_target = |target: &MissingViewpoint| {
        let own = inputs
            .iter()
            .find(|(_, input)| input.label == bare_label(target.name));
        let free = inputs.iter().find(|(_, input)| {
            input.is_set()
                && input.field.constraint("pattern").is_none()
                && input.blank(setting.known.today).is_free_text()
        });
        let free = free.filter(|_| target.square == Some(&probe.action_square));
        let with = |characters: &str| {
            free.map(|&(at, input)| {
                Variation::Characters(
                    at,
                    with_characters(input, characters),
                    target.rule.to_owned(),
                )
            })
        };
        match (target.rule, own) {
            ("required_input", Some(&(at, _))) if setting.wants_viewpoints => {
                vec![Variation::Empty(at)]
            }
            _ if probe.is_edit => Vec::new(),
            ("format", Some(&(at, _))) if setting.wants_viewpoints => {
                vec![Variation::Malformed(at)]
            }
            ("full_width", _) => Vec::from_iter(with("ＡＢ１２漢字")),
            ("half_width", _) => Vec::from_iter(with("ﾊﾝｶｸ")),
            ("symbols", _) => Vec::from_iter(with("<b>&\"")),
            (rule, Some(&(at, input))) => boundaries(at, input, rule),
            _ => Vec::new(),
        }
    };
    let on_page = setting
        .missing_viewpoints
        .iter()
        .filter(|target| target.page == probe.page);
    on_page
        .flat_map(of_target)
        .unique()
        .take(MAX_VARIATIONS)
        .collect()
}

fn with_characters(input: &Input, characters: &str) -> String {
    let room = Limit::MaxLength
        .of(&input.field)
        .and_then(|limit| limit.inside.parse().ok())
        .unwrap_or(usize::MAX);
    let text = format!("{characters}{UNIQUE}");
    if text.chars().count() <= room {
        text
    } else {
        characters.chars().take(room).collect()
    }
}

/// The limit of a date may move with the day, and a text with a format cannot simply be made longer.
fn boundaries(at: usize, input: &Input, rule: &str) -> Vec<Variation> {
    let (field, limit) = (
        &input.field,
        Limit::ALL
            .into_iter()
            .find(|limit| limit.to_string() == rule),
    );
    let is_plain =
        field.secret.is_none() && field.kind != "date" && Format::of(field, &input.label).is_none();
    let Some((limit, boundary)) = limit
        .filter(|_| is_plain)
        .and_then(|limit| Some((limit, limit.of(field)?)))
    else {
        return Vec::new();
    };
    let value = |side: String| match limit.is_a_length() {
        false => Some(side),
        true => {
            let length = side
                .parse::<usize>()
                .ok()
                .filter(|&length| length <= MAX_LENGTH)?;
            // The word that stands for it is as long as `UNIQUE`.
            Some(length.checked_sub(UNIQUE.len()).map_or_else(
                || "x".repeat(length),
                |rest| format!("{UNIQUE}{}", "x".repeat(rest)),
            ))
        }
    };
    // The browser itself cuts off what exceeds a `maxlength`.
    let can_exceed = limit != Limit::MaxLength || field.constraint("maxlength").is_none();
    let outside = value(boundary.outside)
        .filter(|_| can_exceed)
        .map(|text| Variation::PastLimit(at, text, limit));
    let inside = value(boundary.inside).map(|text| Variation::AtLimit(at, text, limit));
    inside.into_iter().chain(outside).collect()
}

/// Whether a form's valid case would cover something that the suite's own tests of it do not.
pub fn needs_a_valid_case(probe: &Probe, setting: &Setting) -> bool {
    let sets_a_gap = probe.inputs.iter().any(|input| input.square.is_some());
    sets_a_gap
        || setting.missing_viewpoints.iter().any(|target| {
            target.square == Some(&probe.action_square)
                && matches!(target.rule, "valid_input" | "data_shown_again")
        })
}
