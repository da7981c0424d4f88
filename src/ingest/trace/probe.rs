//! Reads the run of a probe. A probe names each of its looks at the page in an assertion's selector.

use std::sync::Arc;

use itertools::Itertools;

use super::assertions::Timed;
use super::model::{RawCall, Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::{observations, requests, targets};
use crate::dom::outline::content::Content;
use crate::dom::outline::form_field::FormField;
use crate::evidence::observation::Observation;
use crate::evidence::probe::{ProbeRun, Reopened, Report};
use crate::evidence::recording::{Call, Recording, Step};
use crate::urls;

pub const ATTACHMENT: &str = "othello-probe";

/// The index of the step that is the look of this name, and its call.
fn look<'t>(steps: &[Timed<'t>], name: &str) -> Option<(usize, &'t RawCall)> {
    let mark = format!("othello-{name}");
    let passed = steps.iter().enumerate();
    let mut passed = passed.filter(|(_, timed)| timed.step.is_passed_assertion());
    passed.find_map(|(index, timed)| {
        let call = timed.call?;
        call.selector()?.contains(&mark).then_some((index, call))
    })
}

/// `None` if the trace is not a probe's.
pub fn read(trace: &Trace, reader: &SnapshotReader, steps: &[Timed]) -> Option<ProbeRun> {
    let attachment = reader.entry(trace.probe_report.as_ref()?)?;
    let mut report: Report = serde_json::from_slice(&attachment).ok()?;
    if let Some(failure) = &mut report.failure {
        failure.message = super::clean_error(&failure.message);
    }
    let shown = |name| -> Option<(usize, &Snapshot)> {
        let (index, call) = look(steps, name)?;
        let snapshot = trace.snapshots_of(call).rfind(|own| own.is_main)?;
        Some((index, snapshot))
    };
    let mut run = ProbeRun {
        report,
        ..ProbeRun::default()
    };
    let Some((first_step, before)) = shown("before") else {
        return Some(run);
    };
    run.first_step = first_step as u32;
    run.url_before.clone_from(&before.url);
    run.language = language_of(before);
    // A choice may bring up further fields.
    let looks = ["form", "filled"].map(|name| form_at(trace, reader, steps, name));
    let fields = looks.into_iter().flatten().flatten();
    run.form = fields
        .unique_by(|field| (field.handle.clone(), field.control.key.clone()))
        .collect();
    let Some((last_step, after)) = shown("after") else {
        return Some(run);
    };
    run.last_step = last_step as u32;
    run.observation = observe(trace, reader, &steps[..=last_step], before, after);
    // The probe hears of dialogs itself, since older traces lack their messages.
    let dialogs = &run.report.dialogs;
    let alert = dialogs.iter().find(|dialog| dialog.kind == "alert");
    run.observation.dialog = alert.or(dialogs.first()).cloned();
    run.form_stays = run.observation.opens_tab.is_none()
        && reader.with_outliner(after, |_, outliner| outliner.has_fields(&run.form));
    let mut addresses = run.observation.requests.iter().filter(|own| own.is_page);
    run.switches_language = addresses.any(|own| urls::language::is_switched_by(&own.url))
        || after.url == before.url && language_of(after) != run.language;
    run.contents_before = contents(reader, before);
    run.contents = contents(reader, after);
    for content in &mut run.contents {
        let mut earlier = run.contents_before.iter();
        content.is_new = !earlier.any(|other| other.has_the_data_of(content));
    }
    let index = |name| Some(look(steps, name)?.0 as u32);
    let reopened = index("reopened").zip(form_at(trace, reader, steps, "reopened"));
    run.reopened = reopened.map(|(end, fields)| Reopened {
        steps: run.last_step + 1..end,
        fields,
    });
    run.removal = index("removing")
        .zip(index("removed"))
        .map(|(start, end)| start + 1..end);
    Some(run)
}

fn language_of(snapshot: &Snapshot) -> String {
    let document = snapshot.root.document();
    let root = document.element_ids().next();
    let language = root.and_then(|root| document.attr(root, "lang"));
    language.unwrap_or_default().to_owned()
}

fn contents(reader: &SnapshotReader, snapshot: &Snapshot) -> Vec<Content> {
    reader.with_outliner(snapshot, |page, outliner| {
        let shown = outliner.readouts();
        shown.iter().map(|own| own.content(page)).collect()
    })
}

/// What came of the probe's inputs and its action together. The last of `steps` is its look at `after`.
fn observe(
    trace: &Trace,
    reader: &SnapshotReader,
    steps: &[Timed],
    before: &Snapshot,
    after: &Snapshot,
) -> Observation {
    let entries = steps.iter().map(|timed| &timed.step);
    let entries =
        entries.filter(|step| matches!(step.call, Call::Fill | Call::Select | Call::Upload));
    let entered = Vec::from_iter(entries.filter_map(|step| step.value.as_deref()).unique());
    let is_same_tab = after.page_id == before.page_id;
    let changes = observations::compare(reader, is_same_tab.then_some(before), after, &entered);
    let exchanges = trace.network.between(before.time, after.time);
    let download = trace.downloads.iter().find(|(time, _)| *time > before.time);
    let last_tab = steps.last().map(|timed| timed.step.tab);
    Observation {
        requests: requests::of_action(exchanges, reader, &requests::Action::default()),
        url: (after.url != before.url).then(|| after.url.clone()),
        changes: Some(changes.into_iter().map(Arc::new).collect()),
        opens_tab: if is_same_tab { None } else { last_tab },
        download: download.map(|(_, name)| name.clone()),
        dialog: None,
    }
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
    let Some(run) = &recording.probe else {
        return;
    };
    let report = &run.report;
    if report.lacks().is_some() {
        recording.console.clear();
    }
    let is_disturbed = report.has_held_back() || report.leaves_the_app;
    let last_sound_step = if !report.visits.is_empty() {
        // A login that is turned away sees a sign-in or an error in place of each page.
        recording.console.clear();
        recording.responses.clear();
        0
    } else if is_disturbed || report.has_changed_a_record() || run.switches_language {
        run.first_step
    } else if report.inputs.is_empty() && report.own_writes().next().is_none() {
        return;
    } else {
        let mut steps = recording.steps.iter().take(run.last_step as usize);
        let action = steps.rposition(Step::operates);
        action.map_or(run.first_step, |action| action as u32)
    };
    for view in &mut recording.views {
        view.discarded |= view.after > last_sound_step;
    }
    if is_disturbed {
        let console = &mut recording.console;
        console.retain(|message| message.after <= last_sound_step);
    }
}
