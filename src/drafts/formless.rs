//! Many apps have no `form` element. A field there is tested with the button that saves it.

use super::check::Check;
use super::first_try;
use super::probe::{Probe, ProbeKind};
use super::reasons::{self, Reason};
use super::run::Run;
use super::setting::Setting;
use crate::board::square::{ControlSquare, Square};
use crate::dom::changes::Aspect;
use crate::evidence::recording::Call;
use crate::judge::purpose::label;
use crate::playwright::assertion::{Assertion, Expected, Matcher};

/// Whether the checks only read back what was typed, which the browser alone sees to.
pub fn only_read_back(probe: &Probe, checks: &[Check]) -> bool {
    let action = &probe.action;
    let reads_back = |check: &Check| match &check.assertion {
        Assertion::Element(_, locator, Matcher::Value(Expected::Text(text))) => {
            action.locator.as_ref() == Some(locator) && action.value.as_ref() == Some(text)
        }
        _ => false,
    };
    action.action == Call::Fill && checks.iter().all(reads_back)
}

/// The button of its feature that the field enabled; or any, if the field did nothing by itself.
fn awaited_button<'c>(
    field: &ControlSquare,
    run: &Run,
    setting: &Setting<'c>,
) -> Option<&'c ControlSquare> {
    let buttons = setting.squares.controls.iter().filter(|other| {
        other.form_id == field.form_id && other.role == "button" && label::hands_in(other.label())
    });
    let mut buttons = buttons.filter(|_| !field.form_id.is_empty() && field.form.is_none());
    let mut changes = run.seen().changes();
    if changes.all(|change| matches!(change.kind, Aspect::Value | Aspect::Checked)) {
        let view = run.recording.view(run.action()?.view)?;
        let is_shown = |button: &&ControlSquare| {
            let mut shown = run.recording.controls_in(view);
            shown.any(|control| control.locator == button.locator)
        };
        return buttons.find(is_shown);
    }
    buttons.find(|button| {
        run.changes(Aspect::Enabled)
            .any(|change| change.locator == button.locator && change.value == "true")
    })
}

/// Makes the probe of a field that waits for a button one of that button's form. False if it waits for none.
pub fn join_its_button(probe: &mut Probe, run: &Run, setting: &Setting) -> Result<bool, Reason> {
    let is_unsent = probe.kind == ProbeKind::Field
        && probe.inputs.is_empty()
        && run.report.own_writes().next().is_none()
        && !run.has_moved();
    if !is_unsent {
        return Ok(false);
    }
    let mut squares = setting.squares.all();
    let Some(Square::Control(field)) = squares.find(|square| *square.id() == probe.square) else {
        return Ok(false);
    };
    let Some(button) = awaited_button(field, run, setting) else {
        return Ok(false);
    };
    first_try::operate(field, &[field, button], probe, setting, &|_| false)?;
    probe.has_joined = probe.kind == ProbeKind::Form;
    Ok(probe.has_joined)
}

/// The first try with the button shows whether it takes the fields, or only stands beside them as "Create" does beside a filter.
pub fn require_a_form(run: &Run) -> Result<(), Reason> {
    let only_opens = run.opens_something() && run.report.own_writes().next().is_none();
    let has_no_fields = run.probed.form.is_empty() && run.report.failure.is_none();
    match only_opens || has_no_fields {
        true => Err(reasons::only_holds_its_text()),
        false => Ok(()),
    }
}
