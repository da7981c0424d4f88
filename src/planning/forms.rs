//! The parts of a form that one test can fill in and send.

use itertools::Itertools;

use crate::analysis::output::Coverage;
use crate::board::square::{ControlSquare, Square};

/// The name that the radio buttons of one group share.
fn radio_group(control: &ControlSquare) -> Option<&String> {
    control
        .field
        .as_ref()
        .filter(|field| field.kind == "radio")?
        .constraints
        .get("name")
}

/// The fields of a control's form, then a submit button; nothing if the control is neither.
pub fn form_around<'c>(coverage: &'c Coverage, control: &ControlSquare) -> Vec<&'c ControlSquare> {
    let takes_part = |part: &ControlSquare| {
        let form = part.form.as_ref();
        form.is_some_and(|form| form.submits || part.field.is_some())
    };
    if !takes_part(control) {
        return Vec::new();
    }
    let parts = coverage
        .controls
        .iter()
        .filter(|part| part.feature == control.feature && takes_part(part))
        .collect_vec();
    // Where two parts rule each other out, the gap itself stays, then what its route chose, then other gaps.
    let claim = |part: &&ControlSquare| {
        let is_a_gap = part.field.is_some() && !coverage.is_credited(Square::Control(part));
        let is_on_the_route = control
            .gap
            .route
            .iter()
            .flatten()
            .any(|step| step.locator.as_ref() == Some(&part.locator));
        (
            part.id != control.id,
            !is_on_the_route || part.field.is_none(),
            part.field.as_ref().is_some_and(|field| field.checked),
            !is_a_gap,
        )
    };
    let mut chosen: Vec<&ControlSquare> = Vec::new();
    for part in parts.iter().copied().sorted_by_key(claim) {
        let rules_out = |other: &&ControlSquare| {
            other.never_with.contains(&part.id)
                || other.field.is_none() && part.field.is_none()
                || radio_group(part).is_some_and(|group| radio_group(other) == Some(group))
        };
        if !chosen.iter().any(rules_out) {
            chosen.push(part);
        }
    }
    let chosen = parts
        .into_iter()
        .filter(|part| chosen.iter().any(|own| own.id == part.id));
    chosen.sorted_by_key(|part| part.field.is_none()).collect()
}
