//! Gathers what each control was seen to do, for the judge of its purpose. A probe earns no credit, but it shows that too.

use super::places::Places;
use super::recordings::Examined;
use super::tally::Tally;
use crate::evidence::probe::ProbeRun;
use crate::evidence::recording::Step;
use crate::evidence::request::Intent;
use crate::judge::purpose::seen::Seen;

impl<'e> Tally<'_, 'e> {
    pub fn note_conduct(&mut self, examined: &'e Examined<'e>) {
        for (index, step) in examined.recording().operations() {
            let mut seen = Seen::default();
            for (_, request) in examined.writes.iter().filter(|(cause, _)| *cause == index) {
                seen.add_write(request.split(' ').next().unwrap_or_default());
            }
            add_what_a_probe_reports(&mut seen, examined, index, self.places);
            for (control, home) in examined.operated(step) {
                let place = self.places.of_view(home);
                let key = place.and_then(|place| self.key(control, &place));
                if let Some(tally) = key.and_then(|key| self.controls.get_mut(&key)) {
                    tally.seen.add(seen);
                    tally.seen.add_observation(step.observed(), &home.url);
                }
            }
        }
    }
}

/// If the step at `index` is a probe's action, adds its questions and its writes, also those that were held back.
fn add_what_a_probe_reports<'e>(
    seen: &mut Seen<'e>,
    examined: &Examined<'e>,
    index: usize,
    places: &Places,
) {
    let recording = examined.recording();
    let ends_with_it = |probe: &&ProbeRun| {
        let mut steps = recording.steps.iter().take(probe.last_step as usize);
        steps.rposition(Step::operates) == Some(index) && index >= probe.first_step as usize
    };
    let Some(probe) = recording.tries.iter().find(ends_with_it) else {
        return;
    };
    for dialog in &probe.report.dialogs {
        seen.add_dialog(dialog);
    }
    // A message to a socket may only ask for data.
    for write in probe
        .report
        .own_writes()
        .filter(|write| !write.is_a_message())
    {
        if write.intent == Intent::Writes && places.of(&write.url).is_some() {
            seen.add_write(&write.method);
        }
    }
}
