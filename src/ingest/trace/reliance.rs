//! Which earlier action each step relies on. Its condition is followed back through the snapshots until it fails.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::assertions::Timed;
use super::condition::{Answer, Condition, Finding};
use super::events::Phase;
use super::model::{Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::targets;
use crate::dom::Page;
use crate::evidence::observation::Reliance;
use crate::evidence::recording::Call;
use crate::text::fingerprint;

/// How many actions back a step is followed. A test may have thousands of both.
const MAX_DISTANCE: usize = 40;

/// One step on its way back.
struct Search<'t> {
    step: usize,
    is_a_check: bool,
    condition: Condition<'t>,
    /// The snapshots of its frame.
    frame: &'t [usize],
    /// The actions that it has not yet passed.
    earlier: &'t [usize],
    /// The one that it has just passed, unless it is still at its own snapshot.
    passed: Option<usize>,
    seen: Option<u64>,
    distance: usize,
}

pub fn find(trace: &Trace, reader: &SnapshotReader, steps: &mut [Timed]) {
    let actions = steps
        .iter()
        .positions(|timed| timed.step.call.is_action())
        .collect_vec();
    let frames = (0..trace.snapshots.len())
        .into_group_map_by(|&index| trace.snapshots[index].frame_id.as_str());
    let mut waiting: BTreeMap<usize, Vec<Search>> = BTreeMap::new();
    for (step, timed) in steps.iter_mut().enumerate() {
        let earlier = &actions[..actions.partition_point(|&action| action < step)];
        let condition = timed.call.and_then(Condition::from_call);
        match (
            condition.zip(own_snapshot(trace, timed)),
            timed.step.failure.is_some(),
        ) {
            (_, true) => {}
            (Some((condition, snapshot)), _) => waiting.entry(snapshot).or_default().push(Search {
                step,
                is_a_check: timed.step.call == Call::Assertion,
                condition,
                frame: &frames[trace.snapshots[snapshot].frame_id.as_str()],
                earlier,
                passed: None,
                seen: None,
                distance: 0,
            }),
            (None, _) => timed.step.reliance = without_a_condition(timed, earlier),
        }
    }
    // Going back in time, each snapshot is worked out only once.
    while let Some((index, searches)) = waiting.pop_last() {
        let findings = ask_all(reader, &trace.snapshots[index], &searches);
        for (mut search, Finding { answer, element }) in searches.into_iter().zip(findings) {
            let step = &mut steps[search.step].step;
            if search.describes() {
                step.element = element;
            }
            if search.note(answer, &mut step.reliance)
                && let Some(next) = search.step_back(trace, steps, index)
            {
                waiting.entry(next).or_default().push(search);
            }
        }
    }
}

fn ask_all(reader: &SnapshotReader, snapshot: &Snapshot, searches: &[Search]) -> Vec<Finding> {
    let (identity, recent) = (reader.identity(snapshot), &reader.cache.findings);
    let key = |search: &Search| {
        Some(fingerprint((
            identity?,
            search.condition.key,
            search.describes(),
        )))
    };
    let known = |search: &Search| match search.condition.by_url(&snapshot.url) {
        None => recent.get(key(search)?),
        answer => Some(Finding {
            answer,
            element: None,
        }),
    };
    let ask = |search: &Search, page: &Page| {
        let element = search.describes().then(|| search.condition.describe(page));
        let finding = Finding {
            element: element.flatten().map(Box::new),
            answer: search.condition.ask(page),
        };
        if let Some(key) = key(search) {
            recent.insert(key, finding.clone());
        }
        finding
    };
    let all_known: Option<_> = searches.iter().map(known).collect();
    all_known.unwrap_or_else(|| {
        reader.with_page(snapshot, |page| {
            let find = |search| known(search).unwrap_or_else(|| ask(search, page));
            searches.iter().map(find).collect()
        })
    })
}

impl Search<'_> {
    /// A check's element is described from its own snapshot, which is at hand only here.
    fn describes(&self) -> bool {
        self.is_a_check && self.passed.is_none()
    }

    /// Returns whether to go further back.
    fn note(&mut self, answer: Option<Answer>, reliance: &mut Reliance) -> bool {
        // The step passed, so a "no" from its own snapshot means that the snapshots are misread.
        let Some(answer) = answer.filter(|answer| answer.holds || self.passed.is_some()) else {
            reliance.is_unknown |= reliance.needs.is_none();
            return false;
        };
        let action = self.passed.map(|action| action as u32);
        if !answer.holds && reliance.needs.is_none() {
            reliance.needs = action;
        } else if answer.seen != self.seen {
            reliance.shaped_by.extend(action);
        }
        self.seen = answer.seen;
        reliance.needs.is_none() || answer.seen.is_some()
    }

    /// The next earlier state of its frame that an action began from.
    fn step_back(&mut self, trace: &Trace, steps: &mut [Timed], from: usize) -> Option<usize> {
        loop {
            let action = *self.earlier.split_off_last()?;
            let time = steps[action].time;
            let before = self
                .frame
                .partition_point(|&index| trace.snapshots[index].time <= time);
            let reliance = &mut steps[self.step].step.reliance;
            self.distance += 1;
            self.passed = Some(action);
            if self.distance > MAX_DISTANCE {
                reliance.is_unknown |= reliance.needs.is_none();
                return None;
            }
            let Some(&snapshot) = self.frame[..before].last() else {
                // Its tab or frame was not there yet.
                reliance.needs.get_or_insert(action as u32);
                return None;
            };
            let (then, now) = (&trace.snapshots[snapshot], &trace.snapshots[from]);
            if snapshot < from && (then.root.shape != now.root.shape || then.url != now.url) {
                return Some(snapshot);
            }
        }
    }
}

/// The snapshot that shows what the step found.
fn own_snapshot(trace: &Trace, timed: &Timed) -> Option<usize> {
    let call = timed.call?;
    let (hit, phase) = match timed.step.call {
        Call::Assertion => (targets::of_assertion(trace, call), Phase::After),
        _ => (targets::of_action(trace, call), Phase::Before),
    };
    let is_in_a_frame = call
        .selector()
        .is_some_and(|selector| selector.contains("enter-frame"));
    let mut main = call.snapshots.iter().copied().filter(|&index| {
        let snapshot = &trace.snapshots[index];
        snapshot.is_main
            && !is_in_a_frame
            && (snapshot.phase == phase || snapshot.phase == Phase::Action)
    });
    hit.map(|hit| hit.snapshot).or_else(|| main.next_back())
}

fn without_a_condition(timed: &Timed, earlier: &[usize]) -> Reliance {
    let matcher = timed.step.matcher.as_deref().unwrap_or_default();
    let awaits_an_event =
        matcher.starts_with("waitFor") && !matches!(matcher, "waitFor" | "waitForFunction");
    let looks_at_something = timed
        .call
        .is_none_or(|call| call.selector().is_some() || timed.step.call == Call::Assertion);
    Reliance {
        needs: earlier
            .last()
            .filter(|_| awaits_an_event)
            .map(|&action| action as u32),
        shaped_by: Vec::new(),
        is_unknown: !awaits_an_event && looks_at_something,
    }
}

/// Whether a test's checks would all have passed before its actions. What cannot be judged is taken to prove something.
pub fn checks_prove_nothing(steps: &[Timed]) -> bool {
    // Whatever came before the last page that the test opened and acted on was only set-up.
    let (mut opened, mut first_operation, mut follows_one) = (0, None, false);
    for (index, Timed { step, .. }) in steps.iter().enumerate() {
        if step.call == Call::Goto {
            opened = index;
        } else if step.operates() && first_operation.is_none_or(|first| first < opened) {
            first_operation = Some(index);
        } else if let Some(first) = first_operation.filter(|_| step.is_passed_assertion()) {
            let reliance = &step.reliance;
            if reliance.is_unknown || reliance.needs >= Some(first as u32) {
                return false;
            }
            follows_one = true;
        }
    }
    follows_one
}
