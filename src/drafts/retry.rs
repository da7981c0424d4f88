//! Which entries of a probe will not do, and what to try in their place.

use itertools::Itertools;
use jiff::civil::Date;

use super::input::{Entry, Input};
use super::probe::Probe;
use super::run::Run;
use super::values;
use crate::board::route::UNIQUE;
use crate::dom::changes::{Aspect, Change};
use crate::judge::volatile::has_a_number;
use crate::text::words;

/// Whether a message is about a field: by its place, or because it names it.
pub fn is_about(complaint: &Change, input: &Input) -> bool {
    match &complaint.field {
        Some(handle) => *handle == input.handle,
        None => names(&complaint.value, input),
    }
}

fn names(message: &str, input: &Input) -> bool {
    let (message, label) = (words(message), words(&input.label));
    match label.is_ascii() {
        true => label.len() > 1 && format!(" {message} ").contains(&format!(" {label} ")),
        false => message.contains(&label),
    }
}

fn objection(run: &Run, number: usize, input: &Input) -> Option<String> {
    let by_browser = run
        .input(number)
        .and_then(|report| report.refusal.clone())
        .filter(|_| run.submission().is_refused_by_browser());
    let own = run
        .submission()
        .complaints()
        .into_iter()
        .filter(|complaint| is_about(complaint, input))
        .collect_vec();
    let said = own
        .iter()
        .filter(|complaint| complaint.kind != Aspect::Invalid)
        .map(|complaint| &complaint.value)
        .join(" ");
    let alert = run
        .submission()
        .refusing_alert()
        .filter(|message| names(message, input))
        .map(str::to_owned);
    by_browser.or((!own.is_empty()).then_some(said)).or(alert)
}

/// Moves on to the input's next entry. False if it has none.
fn advance(input: &mut Input, today: Date) -> bool {
    let objection = input.objection.as_deref().unwrap_or_default();
    let text = input.text().unwrap_or_default();
    let suggested = input
        .blank(today)
        .after(objection, text)
        .filter(|_| input.field.is_typed_into() && input.refusals < 3);
    input.is_required |= !input.is_set();
    input.refusals += 1;
    if !input.entries.is_empty() {
        input.entries.remove(0);
    }
    input
        .entries
        .splice(0..0, suggested.clone().map(Entry::Text));
    let can_stay = !input.held.is_empty() && !input.field.is_typed_into();
    if input.is_required && !can_stay {
        input.entries.retain(|entry| *entry != Entry::Leave);
        return !input.entries.is_empty();
    }
    // A form can do without an optional field, which is cheaper than guessing on.
    if input.entries.is_empty()
        || suggested.is_none() && (input.refusals > 1 || input.blank(today).is_a_guess())
    {
        input.leave();
    }
    true
}

/// Changes the probe's entries. An error is the number of the input that needs a value, if one is to blame.
pub fn after_refusal(probe: &mut Probe, run: &Run, today: Date) -> Result<(), Option<usize>> {
    let mut is_blamed = false;
    for (number, input) in probe.inputs.iter_mut().enumerate() {
        if let Some(said) = objection(run, number, input) {
            (input.objection, is_blamed) = (Some(said), true);
            if probe.is_edit && !input.held.is_empty() && input.field.is_typed_into() {
                if input.text().is_none_or(|text| text == input.held) {
                    return Err(Some(number));
                }
                input.entries = vec![Entry::Text(input.held.clone())];
            } else if !advance(input, today) {
                return Err(Some(number));
            }
        }
    }
    if is_blamed {
        return Ok(());
    }
    // The app names no field, so the likeliest causes are tried in turn.
    let said = run
        .submission()
        .complaints()
        .into_iter()
        .filter(|complaint| complaint.is_text())
        .map(|complaint| &*complaint.value)
        .chain(run.submission().refusing_alert())
        .join(" ");
    let is_alone = probe.inputs.iter().filter(|input| input.is_set()).count() == 1;
    let is_extra =
        |input: &Input| input.is_set() && !input.is_required && !input.is_given && !is_alone;
    let first_typed = probe
        .inputs
        .iter()
        .position(|input| input.field.is_typed_into() && input.is_set());
    for is_typed in [true, false] {
        let extras = probe.inputs.iter_mut().enumerate();
        let extras = extras.filter(|(at, input)| {
            Some(*at) != first_typed && is_extra(input) && input.field.is_typed_into() == is_typed
        });
        let left = extras.map(|(_, input)| {
            input.objection = Some(String::new());
            input.leave();
        });
        if left.count() > 0 {
            return Ok(());
        }
    }
    let open = probe.inputs.iter_mut().filter(|input| {
        input.entries.len() > 1 && input.refusals < 2 && input.objection.as_deref() != Some("")
    });
    let open = open.filter(|input| (input.is_set() || input.held.is_empty()) && !probe.is_edit);
    let advanced = open.map(|input| {
        (input.objection, input.is_required) = (Some(said.clone()), true);
        advance(input, today)
    });
    match advanced.count() {
        0 => {
            let suspect = probe
                .inputs
                .iter()
                .position(|input| input.is_set() && input.field.is_typed_into());
            suspect.inspect(|&at| {
                probe.inputs[at].objection = Some(said.clone()).filter(|_| is_alone)
            });
            Err(suspect)
        }
        _ => Ok(()),
    }
}

/// The form went through once and not twice, so a value must be new each time. False if they all are.
pub fn after_collision(probe: &mut Probe, run: &Run, today: Date) -> bool {
    let blamed = probe
        .inputs
        .iter()
        .enumerate()
        .map(|(number, input)| objection(run, number, input).is_some())
        .collect_vec();
    let suspects = probe
        .inputs
        .iter_mut()
        .zip(&blamed)
        .filter(|(_, own)| **own || !blamed.contains(&true));
    // What a record holds is not Othello's to vary.
    let suspects = suspects.filter(|(input, _)| !probe.is_edit || input.held.is_empty());
    let changed = suspects.filter_map(|(input, _)| {
        let text = input
            .text()
            .filter(|text| text.contains(char::is_alphabetic) && !text.contains("{today"))?;
        let unique = Some(values::made_unique(text))
            .filter(|unique| unique != text && input.blank(today).allows(unique))?;
        input.entries[0] = Entry::Text(unique);
        Some(())
    });
    changed.count() > 0
}

/// "Nothing matches" holds only until a record that matches is added. For a new word, it always holds.
/// A count can be left out of a check, so a search that gets one keeps its text. False if nothing changed.
pub fn after_a_search(probe: &mut Probe, run: &Run, today: Date) -> bool {
    let is_a_verdict =
        |change: &Change| change.is_text() && !change.in_record && !has_a_number(&change.value);
    if run.report.own_writes().next().is_some() || !run.seen().changes().any(is_a_verdict) {
        return false;
    }
    let word = format!("sample{UNIQUE}");
    let search = probe.inputs.iter_mut().find(|input| {
        let blank = input.blank(today);
        let is_a_sample = |text| !input.is_given && blank.is_a_sample_search(text);
        input.text().is_some_and(is_a_sample) && blank.allows(&word)
    });
    search
        .map(|input| input.entries = vec![Entry::Text(word)])
        .is_some()
}
