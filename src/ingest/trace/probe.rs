//! Reads the tries of a test of probes. A try names each of its looks at the page in an assertion's selector.

use std::sync::Arc;

use itertools::Itertools;

use super::assertions::Timed;
use super::model::{RawCall, Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::{observations, requests, targets};
use crate::dom::changes::Aspect;
use crate::dom::outline::content::Content;
use crate::dom::outline::form_field::FormField;
use crate::evidence::observation::Observation;
use crate::evidence::probe::{ProbeRun, Reopened, Report};
use crate::evidence::recording::{Call, Recording, Step};
use crate::urls;

pub const ATTACHMENT: &str = "othello-probe";

/// The index of the step that is a try's look of this name, and its call.
fn look<'t>(steps: &[Timed<'t>], number: u32, name: &str) -> Option<(usize, &'t RawCall)> {
    let mark = format!("othello-{number}-{name}");
    let passed = steps.iter().enumerate();
    let mut passed = passed.filter(|(_, timed)| timed.step.is_passed_assertion());
    passed.find_map(|(index, timed)| {
        let call = timed.call?;
        call.selector()?.contains(&mark).then_some((index, call))
    })
}

/// There are none if the trace is not one of probes.
pub fn read(trace: &Trace, reader: &SnapshotReader, steps: &[Timed]) -> Vec<ProbeRun> {
    let attachments = trace.probe_reports.iter();
    let attachments = attachments.filter_map(|name| reader.entry(name));
    let reports = attachments.filter_map(|json| serde_json::from_slice::<Report>(&json).ok());
    let reports = reports.sorted_by_key(|report| report.number);
    let reports = reports.dedup_by(|one, next| one.number == next.number);
    reports
        .map(|report| read_try(trace, reader, steps, report))
        .collect()
}

fn read_try(
    trace: &Trace,
    reader: &SnapshotReader,
    steps: &[Timed],
    mut report: Report,
) -> ProbeRun {
    let number = report.number;
    if let Some(failure) = &mut report.failure {
        failure.message = super::clean_error(&failure.message);
    }
    let shown = |name| -> Option<(usize, &Snapshot)> {
        let (index, call) = look(steps, number, name)?;
        let snapshot = trace.snapshots_of(call).rfind(|own| own.is_main)?;
        Some((index, snapshot))
    };
    let mut run = ProbeRun {
        report,
        ..ProbeRun::default()
    };
    let Some((first_step, before)) = shown("before") else {
        return run;
    };
    run.first_step = first_step as u32;
    run.url_before.clone_from(&before.url);
    run.language = language_of(before);
    // A choice may bring up further fields.
    let looks = ["form", "filled"].map(|name| form_at(trace, reader, look(steps, number, name)?.1));
    let fields = looks.into_iter().flatten().flatten();
    run.form = fields
        .unique_by(|field| (field.handle.clone(), field.control.key.clone()))
        .collect();
    let Some((last_step, after)) = shown("after") else {
        return run;
    };
    run.last_step = last_step as u32;
    // What the route of the first try entered may show too. Later tries enter nothing on their way.
    let start = if number == 0 { 0 } else { first_step };
    run.observation = observe(trace, reader, &steps[start..=last_step], before, after);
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
    let seen = &run.observation;
    if seen.has_moved()
        || seen.has_changed(Aspect::Dialog)
        || seen.requests.iter().any(|own| own.is_page)
    {
        run.overview = reader.with_outliner(after, |_, outliner| outliner.overview());
    }
    let index = |name| Some(look(steps, number, name)?.0 as u32);
    let reopened = look(steps, number, "reopened");
    let reopened =
        reopened.and_then(|(end, call)| Some((end as u32, form_at(trace, reader, call)?)));
    run.reopened = reopened.map(|(end, fields)| Reopened {
        steps: run.last_step + 1..end,
        fields,
    });
    run.removal = index("removing")
        .zip(index("removed"))
        .map(|(start, end)| start + 1..end);
    run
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
    let mut downloads = trace.downloads.iter();
    let download = downloads.find(|(time, _)| (before.time..after.time).contains(time));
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

fn form_at(trace: &Trace, reader: &SnapshotReader, look: &RawCall) -> Option<Vec<FormField>> {
    let hit = targets::of_assertion(trace, look)?;
    let snapshot = Some(&trace.snapshots[hit.snapshot]).filter(|snapshot| snapshot.is_main)?;
    reader.with_outliner(snapshot, |page, outliner| {
        Some(outliner.form_fields(page.doc.node(hit.node)?))
    })
}

/// A form or a write may have been refused or held back, so only its draft may reveal what comes after it.
pub fn discard_side_effects(recording: &mut Recording) {
    for (at, run) in recording.tries.iter().enumerate() {
        let report = &run.report;
        let mut later = recording.tries[at + 1..].iter().map(|own| own.first_step);
        let end = later.find(|&start| start > 0).unwrap_or(u32::MAX);
        let start = recording.tries[..at].iter().map(|own| own.last_step).max();
        let is_disturbed = report.has_held_back() || report.leaves_the_app;
        // The page is not to blame for the errors that come of a request which it had to do without.
        let excused = if report.lacks().is_some() || !report.visits.is_empty() {
            start.unwrap_or_default()..end
        } else if is_disturbed {
            run.first_step + 1..end
        } else {
            0..0
        };
        let console = &mut recording.console;
        console.retain(|message| !excused.contains(&message.after));
        let last_sound_step = if !report.visits.is_empty() {
            // A login that is turned away sees a sign-in or an error in place of each page.
            recording.responses.clear();
            0
        } else if is_disturbed || report.has_changed_a_record() || run.switches_language {
            run.first_step
        } else if report.inputs.is_empty() && report.own_writes().next().is_none() {
            continue;
        } else {
            let mut steps = recording.steps.iter().take(run.last_step as usize);
            let action = steps.rposition(Step::operates);
            action.map_or(run.first_step, |action| action as u32)
        };
        for view in &mut recording.views {
            view.discarded |= view.after > last_sound_step;
        }
    }
}
