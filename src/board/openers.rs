//! Notes which control brought each other one into view, as a button does a dialog, a menu or a form.

use rustc_hash::FxHashSet;

use super::gathered::ControlKey;
use super::recordings::Examined;
use super::tally::Tally;
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Step};

impl<'e> Tally<'_, 'e> {
    pub fn note_openers(&mut self, examined: &'e Examined<'e>) {
        let recording = examined.recording();
        for (index, step) in recording.operations() {
            // What follows a write is its result, and what follows a link is a page.
            let wrote = examined.writes.iter().any(|(cause, _)| *cause == index);
            let operated = examined.operated(step).next();
            let Some((opener, home)) = operated.filter(|(own, _)| own.href.is_none()) else {
                continue;
            };
            if wrote || opener.submits() || step.call == Call::Press {
                continue;
            }
            let place = self.places.of_view(home);
            let Some(opener) = place.and_then(|place| self.key(opener, &place)) else {
                continue;
            };
            let shown = self.shown_by(examined, index, step);
            for key in shown.iter().filter(|key| **key != opener) {
                if let Some(tally) = self.controls.get_mut(key) {
                    tally.openers.insert(opener.clone());
                }
            }
        }
    }

    /// The controls that brought a dialog or a field into view.
    pub fn form_openers(&self) -> FxHashSet<&ControlKey<'e>> {
        let is_part_of_one =
            |control: &Control| control.dialog.is_some() || control.field.is_some();
        let parts = self
            .controls
            .values()
            .filter(|own| own.control().is_some_and(is_part_of_one));
        parts.flat_map(|own| &own.openers).collect()
    }

    /// The controls that were there before the next action, and not before this step.
    fn shown_by(
        &mut self,
        examined: &Examined<'e>,
        index: usize,
        step: &Step,
    ) -> Vec<ControlKey<'e>> {
        let recording = examined.recording();
        let later = recording.steps.iter().enumerate().skip(index + 1);
        let mut actions = later.filter(|(_, later)| later.call.is_action());
        let until = actions.next().map_or(u32::MAX, |(next, _)| next as u32);
        let end = recording.views.partition_point(|view| view.after <= until);
        let mut views = recording.views[..end].iter().enumerate().rev();
        let after = views.find(|(_, view)| {
            view.after as usize <= index
                || view.tab == step.tab && view.host_url.is_none() && !view.controls.is_empty()
        });
        let after = after.filter(|(_, view)| view.after as usize > index);
        let (Some(before), Some((number, after))) = (recording.view(step.view), after) else {
            return Vec::new();
        };
        let Some(place) = self.places.of_view(after) else {
            return Vec::new();
        };
        // A button that goes back only shows the page before again.
        let earlier = recording.views[..step.view.unwrap_or_default() as usize].iter();
        let mut addresses = earlier.rev().map(|view| &view.url);
        if addresses.find(|url| **url != before.url) == Some(&after.url) {
            return Vec::new();
        }
        let known = FxHashSet::from_iter(recording.controls_in(before).map(|own| &own.key));
        let shown = examined.settled.content(number as u32);
        shown
            .filter(|own| !known.contains(&own.key))
            .filter_map(|own| self.key(own, &place))
            .collect()
    }
}
