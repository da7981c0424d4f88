//! Observes each action of a test: its requests, where it led, and the changes on its page.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::assertions::Timed;
use super::model::{Snapshot, Trace};
use super::requests;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::changes::{self, Aspect, Change, echoes};
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Step};
use crate::evidence::request::Request;
use crate::text::fingerprint;
use crate::urls;

/// How many actions of one test have their changes looked for.
const MAX_COMPARISONS: usize = 100;
const CHANGES_OF_A_KIND: usize = 3;
const RECENT_ENTRIES: usize = 12;

/// `steps` are those of `timed`, once it is known which of `controls` they operated.
pub fn add(
    trace: &Trace,
    reader: &SnapshotReader,
    timed: &[Timed],
    controls: &[Arc<Control>],
    steps: &mut [Step],
) {
    let actions = Vec::from_iter(steps.iter().positions(|step| step.call.is_action()));
    let needed = FxHashSet::from_iter(steps.iter().filter_map(|step| step.reliance.needs));
    let next_starts = actions.iter().skip(1).map(|&next| timed[next].time);
    let mut comparisons = 0;
    let mut password = None;
    let mut entered: Vec<&str> = Vec::new();
    for (&index, end) in actions.iter().zip(next_starts.chain([f64::MAX])) {
        let (step, start) = (&mut steps[index], timed[index].time);
        let Some(page_id) = timed[index].call.and_then(|call| call.page_id.as_deref()) else {
            continue;
        };
        let before = shown_at(trace, page_id, start);
        let after = shown_at(trace, page_id, end).filter(|after| after.time > start);
        let value = timed[index].step.value.as_deref();
        // A page may show the name of a file as soon as it is chosen.
        if step.call == Call::Upload {
            entered.extend(value);
        }
        let recent = Vec::from_iter(entered.iter().rev().take(RECENT_ENTRIES).copied());
        if step.call.navigates() {
            entered.clear();
        } else if step.call.is_typing() && step.secret.is_none() {
            entered.extend(value);
        }

        let exchanges = trace.network.between(start, end);
        if step.enters_a_password() {
            password = value;
        }
        // What a probe's pages showed is observed once, around its action.
        let (before, after) = if trace.probe_reports.is_empty() {
            (before, after)
        } else {
            (None, None)
        };
        let action = requests::Action {
            before,
            after,
            navigates: step.call.navigates(),
            entered: &recent,
            password,
        };
        let requests = requests::of_action(exchanges, reader, &action);
        let is_needed = needed.contains(&(index as u32));
        let should_compare =
            trace.walk.is_none() && is_worth_comparing(step, &requests, controls, is_needed);
        let observation = step.observation.get_or_insert_default();
        observation.requests = requests;
        let Some(after) = after else {
            continue;
        };
        if before.is_none_or(|before| before.url != after.url) {
            observation.url = Some(after.url.clone());
        }
        if let Some(before) = before
            && should_compare
            && comparisons < MAX_COMPARISONS
        {
            comparisons += 1;
            observation.changes = Some(most_telling(reader, before, after, &recent));
        }
    }
}

/// The last snapshot of a tab up to this time.
fn shown_at<'t>(trace: &'t Trace, page_id: &str, time: f64) -> Option<&'t Snapshot> {
    let snapshots = &trace.snapshots;
    let earlier = &snapshots[..snapshots.partition_point(|snapshot| snapshot.time <= time)];
    let is_of_the_tab = |snapshot: &&Snapshot| snapshot.is_main && snapshot.page_id == page_id;
    earlier.iter().rfind(is_of_the_tab)
}

/// Comparing pages is slow. It is done where the step handed something in, since the outcome is judged by
/// the changes, and where no later step needs it, since the test may have missed what it did.
fn is_worth_comparing(
    step: &Step,
    requests: &[Request],
    controls: &[Arc<Control>],
    is_needed: bool,
) -> bool {
    let mut operated = step.control.iter().chain(&step.also);
    let hands_in = step.call == Call::Upload
        || requests
            .iter()
            .any(|request| request.submits() || request.writes())
        || operated.any(|&index| controls[index as usize].submits());
    step.operates() && (hands_in || !is_needed && !step.call.is_typing())
}

fn most_telling(
    reader: &SnapshotReader,
    before: &Snapshot,
    after: &Snapshot,
    entered: &[&str],
) -> Vec<Arc<Change>> {
    if before.root.shape == after.root.shape {
        return Vec::new();
    }
    let pair = reader.identity(before).zip(reader.identity(after));
    let key = pair.map(|pair| fingerprint((pair, entered)));
    if let Some(known) = key.and_then(|key| reader.cache.changes.get(key)) {
        return known;
    }
    let all = compare(reader, Some(before), after, entered);
    let by_kind = all.into_iter().chunk_by(|change| change.kind);
    let first = by_kind.into_iter().flat_map(|(kind, alike)| {
        alike.take(if kind == Aspect::Echo {
            RECENT_ENTRIES
        } else {
            CHANGES_OF_A_KIND
        })
    });
    let changes = first
        .map(|change| Change {
            place: String::new(),
            ..change
        })
        .map(Arc::new)
        .collect_vec();
    if let Some(key) = key {
        reader.cache.changes.insert(key, changes.clone());
    }
    changes
}

/// `before` is `None` for a tab that has just opened. What was `entered` is looked for too.
pub fn compare(
    reader: &SnapshotReader,
    before: Option<&Snapshot>,
    after: &Snapshot,
    entered: &[&str],
) -> Vec<Change> {
    let document = |snapshot: &Snapshot| urls::document_and_route(&snapshot.url).0.to_owned();
    let is_same_page = before.is_some_and(|before| document(before) == document(after));
    reader.with_page(after, |new| {
        let since = |old: Option<&Page>| {
            let echo = |value: &&str| echoes::find(value, old.filter(|_| is_same_page), new);
            let echoes = entered.iter().unique().filter_map(echo);
            echoes
                .chain(changes::between(old, new, is_same_page))
                .collect()
        };
        match before {
            Some(before) => reader.with_page(before, |old| since(Some(old))),
            None => since(None),
        }
    })
}
