//! What came of each action: its requests, and the changes on its page.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::assertions::Timed;
use super::model::{Snapshot, Trace};
use super::requests;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::changes::{self, Aspect, Change, echoes};
use crate::evidence::consequence::Consequence;
use crate::evidence::recording::Step;
use crate::text::fingerprint;
use crate::urls;

/// How many actions of one test have their changes looked for.
const MAX_COMPARISONS: usize = 100;
const CHANGES_OF_A_KIND: usize = 3;
const RECENT_ENTRIES: usize = 12;

/// `steps` are those of `timed`, once their controls are known.
pub fn add(trace: &Trace, reader: &SnapshotReader, timed: &[Timed], steps: &mut [Step]) {
    let actions = steps
        .iter()
        .positions(|step| step.call.is_action())
        .collect_vec();
    let needed: FxHashSet<_> = steps
        .iter()
        .filter_map(|step| step.reliance.needs)
        .collect();
    let ends = actions
        .iter()
        .skip(1)
        .map(|&next| timed[next].time)
        .chain([f64::MAX]);
    let (exchanges, mut allowance) = (&trace.network.exchanges, 0..MAX_COMPARISONS);
    let mut entered = Vec::new();
    for (&index, end) in actions.iter().zip(ends) {
        let (step, start) = (&steps[index], timed[index].time);
        let Some(page_id) = timed[index].call.and_then(|call| call.page_id.as_deref()) else {
            continue;
        };
        let shown_at = |time: f64| {
            let earlier = &trace.snapshots[..trace
                .snapshots
                .partition_point(|snapshot| snapshot.time <= time)];
            earlier
                .iter()
                .rfind(|snapshot| snapshot.is_main && snapshot.page_id == page_id)
        };
        let (before, after) = (
            shown_at(start),
            shown_at(end).filter(|after| after.time > start),
        );
        let sent_by = |time: f64| exchanges.partition_point(|exchange| exchange.start < time);
        let recent = entered
            .iter()
            .rev()
            .take(RECENT_ENTRIES)
            .copied()
            .collect_vec();
        let requests = requests::of_action(
            &exchanges[sent_by(start)..sent_by(end)],
            reader,
            before,
            after,
            &recent,
        );
        let is_typing = step.call.is_typing();
        if step.call.navigates() {
            entered.clear();
        } else if is_typing && step.secret.is_none() {
            entered.extend(timed[index].step.value.as_deref());
        }
        // Comparing pages is slow. It is done where a test may have missed something, and for what it stored.
        let is_in_doubt = step.operates() && !is_typing && !needed.contains(&(index as u32));
        let is_wanted =
            is_in_doubt || step.operates() && requests.iter().any(|request| request.writes);
        let pair = before
            .zip(after)
            .filter(|_| is_wanted && allowance.next().is_some());
        steps[index].consequence = Some(Box::new(Consequence {
            requests,
            url: after
                .map(|after| after.url.clone())
                .filter(|url| before.is_none_or(|before| before.url != *url)),
            changes: pair.map(|(before, after)| most_telling(reader, before, after, &recent)),
        }));
    }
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
            let echo = |value: &&str| echoes::of(value, old.filter(|_| is_same_page), new);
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
