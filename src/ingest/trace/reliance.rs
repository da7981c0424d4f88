//! Which earlier action each step relies on. Its condition is followed back through the snapshots until it fails.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::assertions::Timed;
use super::condition::{Answer, Condition, Finding};
use super::events::Phase;
use super::model::{RawCall, Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::{targets, topic};
use crate::dom::Page;
use crate::evidence::observation::Reliance;
use crate::evidence::recording::{Call, Step};
use crate::evidence::sight::{Sight, Topic};
use crate::text::fingerprint;

/// How many actions back a step is followed. A test may have thousands of both.
const MAX_DISTANCE: usize = 40;

/// One condition of a step on its way back. An assertion on a value has one for each thing that it read.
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
    /// What the test read in its own snapshot.
    reading: Option<u64>,
    distance: usize,
    found: Reliance,
}

/// `views` has the view that each snapshot became.
pub fn find(trace: &Trace, reader: &SnapshotReader, views: &[Option<u32>], steps: &mut [Timed]) {
    let actions = steps
        .iter()
        .positions(|timed| timed.step.call.is_action())
        .collect_vec();
    let frames = (0..trace.snapshots.len())
        .into_group_map_by(|&index| trace.snapshots[index].frame_id.as_str());
    let mut waiting: BTreeMap<usize, Vec<Search>> = BTreeMap::new();
    for (step, timed) in steps.iter_mut().enumerate() {
        if timed.step.failure.is_some() {
            continue;
        }
        let earlier = &actions[..actions.partition_point(|&action| action < step)];
        let Some(conditions) = conditions(trace, timed) else {
            without_a_condition(timed, earlier);
            continue;
        };
        for (condition, snapshot) in conditions {
            waiting.entry(snapshot).or_default().push(Search {
                step,
                is_a_check: timed.step.call == Call::Assertion,
                condition,
                frame: &frames[trace.snapshots[snapshot].frame_id.as_str()],
                earlier,
                passed: None,
                seen: None,
                reading: None,
                distance: 0,
                found: Reliance::default(),
            });
        }
    }
    // Going back in time, each snapshot is worked out only once.
    while let Some((index, searches)) = waiting.pop_last() {
        let findings = ask_all(reader, &trace.snapshots[index], &searches);
        for (mut search, finding) in searches.into_iter().zip(findings) {
            let answer = finding.answer;
            if search.passed.is_none() {
                describe(&mut steps[search.step].step, finding, views[index]);
            }
            if search.note(answer)
                && let Some(next) = search.step_back(trace, steps, index)
            {
                waiting.entry(next).or_default().push(search);
            } else {
                steps[search.step].step.reliance.add(search.found);
            }
        }
    }
}

/// What a step needed in order to pass, each with the snapshot that shows what it found. `None` if the trace cannot say.
fn conditions<'t>(trace: &'t Trace, timed: &Timed<'t>) -> Option<Vec<(Condition<'t>, usize)>> {
    let step = &timed.step;
    if let Some(call) = timed.call {
        let snapshot = own_snapshot(trace, call, step.call == Call::Assertion)?;
        return Some(vec![(Condition::from_call(call)?, snapshot)]);
    }
    let shown_last = || {
        let mut snapshots = trace.snapshots.iter();
        snapshots.rposition(|snapshot| snapshot.is_main && snapshot.time <= timed.time)
    };
    if step.topic() == Topic::Address {
        let condition = Condition::from_url_part(timed.source?, step.value.as_deref()?)?;
        return Some(vec![(condition, shown_last()?)]);
    }
    let of_read = |&read: &&'t RawCall| {
        let condition = Condition::from_read(read, step)?;
        let own = own_snapshot(trace, read, true);
        Some((
            condition,
            own.or_else(|| shown_last().filter(|_| read.selector().is_none()))?,
        ))
    };
    let all: Vec<_> = timed.reads.iter().map(of_read).collect::<Option<_>>()?;
    (!all.is_empty()).then_some(all)
}

/// Tells a step what its own snapshot showed. Of several things that it read, the most telling describes it.
fn describe(step: &mut Step, finding: Finding, view: Option<u32>) {
    step.earlier_value = finding.earlier_value;
    let Some(mut sight) = finding.sight else {
        return;
    };
    sight.view = view;
    let mut element = finding.element;
    if let Some(other) = step.sight.take() {
        sight.readouts.extend(other.readouts);
        if other.topic > sight.topic {
            (sight.topic, element) = (other.topic, step.element.take());
        }
    }
    (step.sight, step.element) = (Some(sight), element);
}

fn ask_all(reader: &SnapshotReader, snapshot: &Snapshot, searches: &[Search]) -> Vec<Finding> {
    let (identity, recent) = (reader.identity(snapshot), &reader.cache.findings);
    let key = |search: &Search| {
        let is_own = search.passed.is_none();
        Some(fingerprint((identity?, search.condition.key, is_own)))
    };
    let known = |search: &Search| match search.condition.by_url(&snapshot.url) {
        None => recent.get(key(search)?),
        answer => Some(Finding {
            answer,
            sight: Some(Sight::about(Topic::Address)),
            ..Finding::default()
        }),
    };
    let ask = |search: &Search, page: &Page| {
        let condition = &search.condition;
        let mut finding = Finding {
            answer: condition.ask(page),
            ..Finding::default()
        };
        // A step's element is described from its own snapshot, which is at hand only here.
        if search.passed.is_none() && search.is_a_check {
            finding.element = condition.describe(page).map(Box::new);
            let is_misread = finding.answer.is_some_and(|answer| !answer.holds);
            finding.sight = (!is_misread).then(|| topic::sight(condition, page, snapshot, reader));
        } else if search.passed.is_none() {
            finding.earlier_value = condition.earlier_value(page);
        }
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
    /// Returns whether to go further back.
    fn note(&mut self, answer: Option<Answer>) -> bool {
        let found = &mut self.found;
        // The step passed, so a "no" from its own snapshot means that the snapshots are misread.
        let Some(answer) = answer.filter(|answer| answer.holds || self.passed.is_some()) else {
            found.is_unknown |= found.needs.is_none();
            return false;
        };
        let action = self.passed.map(|action| action as u32);
        if action.is_none() {
            self.reading = answer.reading;
        }
        let holds = answer.holds && answer.reading == self.reading;
        if !holds && found.needs.is_none() {
            found.needs = action;
        } else if answer.seen != self.seen {
            found.shaped_by.extend(action);
        }
        self.seen = answer.seen;
        found.needs.is_none() || answer.seen.is_some()
    }

    /// The next earlier state of its frame that an action began from.
    fn step_back(&mut self, trace: &Trace, steps: &[Timed], from: usize) -> Option<usize> {
        loop {
            let action = *self.earlier.split_off_last()?;
            let time = steps[action].time;
            let before = self
                .frame
                .partition_point(|&index| trace.snapshots[index].time <= time);
            self.distance += 1;
            self.passed = Some(action);
            if self.distance > MAX_DISTANCE {
                // So many actions changed nothing for it that it says nothing of them.
                return None;
            }
            let Some(&snapshot) = self.frame[..before].last() else {
                // Its tab or frame was not there yet.
                self.found.needs.get_or_insert(action as u32);
                return None;
            };
            let state = |own: &Snapshot| (own.root.shape, own.root.values, fingerprint(&own.url));
            let (then, now) = (&trace.snapshots[snapshot], &trace.snapshots[from]);
            if snapshot < from && state(then) != state(now) {
                return Some(snapshot);
            }
        }
    }
}

/// The snapshot that shows what a call found.
fn own_snapshot(trace: &Trace, call: &RawCall, is_a_check: bool) -> Option<usize> {
    let (hit, phase) = if is_a_check {
        (targets::of_assertion(trace, call), Phase::After)
    } else {
        (targets::of_action(trace, call), Phase::Before)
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

/// An event, an address or a file comes of the last action. Of anything else, nothing is known.
fn without_a_condition(timed: &mut Timed, earlier: &[usize]) {
    let step = &mut timed.step;
    match step.matcher.as_deref().unwrap_or_default() {
        "waitForURL" | "toHaveURL" => step.sight = Some(Sight::about(Topic::Address)),
        "waitFor" | "waitForFunction" => {}
        matcher if matcher.starts_with("waitFor") => step.sight = Some(Sight::about(Topic::Event)),
        _ => {}
    }
    if step.topic() == Topic::Unknown {
        let looks_at_something = step.call == Call::Assertion
            || timed.call.is_some_and(|call| call.selector().is_some());
        step.reliance.is_unknown = looks_at_something;
    } else {
        step.reliance.needs = earlier.last().map(|&action| action as u32);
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
