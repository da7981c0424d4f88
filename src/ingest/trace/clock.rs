//! A remote browser has a clock of its own. Its events are moved onto the runner's.

use rustc_hash::FxHashMap;

use super::model::{RawCall, Trace};

/// How many of each kind of event a trace has so far.
pub struct Mark([usize; 5]);

impl Trace {
    pub fn mark(&self) -> Mark {
        Mark([
            self.calls.len(),
            self.snapshots.len(),
            self.messages.len(),
            self.pages.len(),
            self.downloads.len(),
        ])
    }

    /// Moves the events since `mark`, which are those of one stream, and returns by how much.
    pub fn align_since(
        &mut self,
        Mark([calls, snapshots, messages, pages, downloads]): Mark,
    ) -> f64 {
        let shift = shift(&self.runner_steps, &self.calls[calls..]);
        let of_calls = self.calls[calls..].iter_mut().flat_map(|call| {
            [&mut call.start]
                .into_iter()
                .chain(&mut call.end)
                .chain(call.navigations.iter_mut().map(|(time, _)| time))
        });
        let of_snapshots = self.snapshots[snapshots..]
            .iter_mut()
            .map(|snapshot| &mut snapshot.time);
        let of_messages = self.messages[messages..]
            .iter_mut()
            .map(|message| &mut message.time);
        let others = self.pages[pages..]
            .iter_mut()
            .chain(&mut self.downloads[downloads..])
            .map(|(time, _)| time);
        of_calls
            .chain(of_snapshots)
            .chain(of_messages)
            .chain(others)
            .for_each(|time| *time += shift);
        shift
    }
}

/// Each call lies within the runner's step that made it. That holds even if the machines disagree on the time of day.
fn shift(steps: &[RawCall], calls: &[RawCall]) -> f64 {
    /// How far the readings of one clock may seem to disagree, in milliseconds.
    const SLACK: f64 = 50.0;
    let by_id: FxHashMap<_, _> = steps.iter().map(|step| (&step.id, step)).collect();
    // The oldest format ties them by nothing but the caller's time of day.
    let by_wall_time: FxHashMap<_, _> = steps
        .iter()
        .filter_map(|step| Some(((step.wall_time?.to_bits(), &step.title), step)))
        .collect();
    let step_of = |call: &RawCall| {
        by_id
            .get(call.step_id.as_ref().unwrap_or(&call.id))
            .or_else(|| by_wall_time.get(&(call.wall_time?.to_bits(), &call.title)))
            .copied()
    };
    let pairs = calls.iter().filter_map(|call| Some((step_of(call)?, call)));
    let least = pairs
        .map(|(step, call)| step.start - call.start)
        .reduce(f64::max);
    // On one clock, some call follows its step at once.
    let is_off = |least: &f64| least.abs() > SLACK;
    least.filter(is_off).unwrap_or_default()
}
