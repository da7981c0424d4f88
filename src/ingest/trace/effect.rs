//! What a probe's action changed. A probe names each of its looks at the page in an assertion's selector.

use itertools::Itertools;

use super::assertions::Timed;
use super::model::{RawCall, Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::{consequences, targets};
use crate::dom::outline::form_field::FormField;
use crate::evidence::effect::{Effect, Report};
use crate::evidence::recording::{Call, Recording, Step};

pub const ATTACHMENT: &str = "othello-probe";

/// The step of one look, and its index.
fn look<'t>(steps: &[Timed<'t>], name: &str) -> Option<(usize, &'t RawCall)> {
    let mark = format!("othello-{name}");
    steps.iter().enumerate().find_map(|(index, timed)| {
        let call = timed.call.filter(|_| timed.step.is_passed_assertion())?;
        call.selector()?.contains(&mark).then_some((index, call))
    })
}

pub fn of_probe(trace: &Trace, reader: &SnapshotReader, steps: &[Timed]) -> Option<Effect> {
    let mut report: Report =
        serde_json::from_slice(&reader.entry(trace.probe_report.as_ref()?)?).ok()?;
    if let Some(failure) = &mut report.failure {
        failure.message = super::clean_error(&failure.message);
    }
    let shown = |name| -> Option<(usize, &Snapshot)> {
        let (index, call) = look(steps, name)?;
        Some((
            index,
            trace
                .snapshots_of(call)
                .rfind(|snapshot| snapshot.is_main)?,
        ))
    };
    let mut effect = Effect {
        report: Some(report),
        ..Effect::default()
    };
    let Some((first_step, before)) = shown("before") else {
        return Some(effect);
    };
    effect.first_step = first_step as u32;
    effect.url_before.clone_from(&before.url);
    let document = before.root.document();
    let language = document
        .element_ids()
        .next()
        .and_then(|root| document.attr(root, "lang"));
    effect.language = language.unwrap_or_default().to_owned();
    // A choice may bring up further fields.
    let looks = ["form", "filled"].map(|name| form_at(trace, reader, steps, name));
    let fields = looks.into_iter().flatten().flatten();
    effect.form = fields
        .unique_by(|field| (field.handle.clone(), field.control.key.clone()))
        .collect();
    let mut downloads = trace.downloads.iter();
    effect.download = downloads
        .find(|(time, _)| *time > before.time)
        .map(|(_, name)| name.clone());
    let Some((last_step, after)) = shown("after") else {
        return Some(effect);
    };
    effect.last_step = last_step as u32;
    effect.url_after = Some(after.url.clone());
    effect.opens_popup = after.page_id != before.page_id;
    let entered = steps[..last_step]
        .iter()
        .filter(|timed| matches!(timed.step.call, Call::Fill | Call::Select | Call::Upload));
    let entered = entered
        .filter_map(|timed| timed.step.value.as_deref())
        .unique()
        .collect_vec();
    let before = Some(before).filter(|_| !effect.opens_popup);
    effect.changes = consequences::compare(reader, before, after, &entered);
    effect.form_stays = before.is_some()
        && reader.with_outliner(after, |_, outliner| outliner.has_fields(&effect.form));
    Some(effect)
}

fn form_at(
    trace: &Trace,
    reader: &SnapshotReader,
    steps: &[Timed],
    name: &str,
) -> Option<Vec<FormField>> {
    let hit = targets::of_assertion(trace, look(steps, name)?.1)?;
    let snapshot = Some(&trace.snapshots[hit.snapshot]).filter(|snapshot| snapshot.is_main)?;
    reader.with_outliner(snapshot, |page, outliner| {
        Some(outliner.form_fields(page.doc.node(hit.node)?))
    })
}

/// A form or a write may have been refused or held back, so only its draft may reveal what comes after it.
pub fn discard_side_effects(recording: &mut Recording) {
    let Some((effect, Some(report))) = recording
        .effect
        .as_ref()
        .map(|effect| (effect, &effect.report))
    else {
        return;
    };
    if report.lacks().is_some() {
        recording.console.clear();
    }
    let is_disturbed = report.has_held_back() || report.leaves_the_app;
    let last = match () {
        () if is_disturbed || report.has_changed_a_record() => effect.first_step,
        () if report.inputs.is_empty() && report.own_writes().next().is_none() => return,
        () => {
            let mut steps = recording.steps.iter().take(effect.last_step as usize);
            steps
                .rposition(Step::operates)
                .map_or(effect.first_step, |action| action as u32)
        }
    };
    for view in recording.views.iter_mut().filter(|view| view.after > last) {
        view.discarded = true;
    }
    if is_disturbed {
        recording.console.retain(|message| message.after <= last);
    }
}
