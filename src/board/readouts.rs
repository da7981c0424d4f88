//! Gathers the readouts that the tests came across, and those that their assertions read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::approach::Router;
use super::credits::{Credits, Occurrence, Use};
use super::earning::{Earned, Earning};
use super::gathered::ReadoutTally;
use super::places::Place;
use super::recordings::Examined;
use super::square::State;
use super::tally::Tally;
use crate::dom::identity::fold_label;
use crate::dom::outline::{Control, Readout};
use crate::evidence::DRAFT_TAG;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Fact, Recording, Step, View};
use crate::evidence::sight::Topic;
use crate::judge::notice::WhyNot;
use crate::suite::Outcome;
use crate::urls;

const DOWNLOAD: &str = "download";

/// A readout where one recording came across it.
struct Shown<'e> {
    readout: Cow<'e, Readout>,
    view: &'e View,
    steps_done: u32,
    /// The indexes of the checks that read it.
    readers: Vec<usize>,
}

impl<'e> Tally<'_, 'e> {
    pub fn note_shown_readouts(&mut self, recording: &'e Recording) {
        for seen in &recording.readouts {
            let view = recording.view(Some(seen.view));
            if let Some(place) = view.and_then(|view| self.places.of_view(view)) {
                let section = fold_label(&seen.readout.section);
                self.shown_readouts
                    .insert((place.pattern, &seen.readout.key, section));
            }
        }
    }

    /// A page stays behind a drawer that has an address below its own, and while the next page loads.
    fn home_of(&self, readout: &Readout, page: &Rc<str>) -> Rc<str> {
        let shown: &FxHashSet<(Rc<str>, &str, String)> = &self.shown_readouts;
        let section = fold_label(&readout.section);
        let above = urls::paths_above(page).map(Rc::<str>::from);
        let showing =
            above.filter(|above| shown.contains(&(above.clone(), &readout.key, section.clone())));
        let home = showing
            .last()
            .filter(|_| !section.is_empty() || !readout.headers.is_empty());
        home.unwrap_or_else(|| page.clone())
    }

    /// `number` is the recording's place among the board's.
    pub fn add_readouts(
        &mut self,
        number: usize,
        examined: &'e Examined<'e>,
        router: &Router<'_, 'e>,
    ) {
        let (recorded, recording) = (examined.recorded, examined.recording());
        let earning = Earning::new(examined, &self.routine_checks);
        let all = Vec::from_iter(on_pages(examined, &earning).chain(downloads(examined)));
        if all.is_empty() {
            return;
        }
        let approaches = router.approaches(examined);
        for shown in all {
            let place = self.places.of_view(shown.view);
            let Some((place, &approach)) = place.zip(approaches.get(shown.steps_done as usize))
            else {
                continue;
            };
            let original = self.translations.original_of(&shown.readout);
            let readout = original.map_or(shown.readout, Cow::Borrowed);
            let Some(credits) = self.readout(readout, &place) else {
                continue;
            };
            credits.see(&Occurrence {
                rank: (
                    original.is_some(),
                    approach.length,
                    recorded.outcome,
                    recorded.test,
                ),
                examined,
                view: shown.view,
                approach,
                page: place.pattern,
                control: None,
            });
            let earned = match recorded.outcome {
                Outcome::None => continue,
                Outcome::Passing if shown.readers.is_empty() => Earned {
                    state: State::Touched,
                    why_not: Some(WhyNot::ContentUnread),
                },
                Outcome::Passing => State::Tested.into(),
                _ => State::Failing.into(),
            };
            credits.credit(
                recorded.test,
                earned,
                recorded.execution.test.has_tag(DRAFT_TAG),
            );
            if recorded.outcome == Outcome::Passing {
                let steps = shown
                    .readers
                    .into_iter()
                    .chain(recording.last_action(shown.steps_done));
                credits.uses.extend(steps.map(|step| Use {
                    recording: number,
                    step,
                }));
            }
        }
    }

    /// Puts a readout on the board, unless the config ignores it or its page.
    fn readout(&mut self, readout: Cow<'e, Readout>, place: &Place) -> Option<&mut Credits<'e>> {
        let is_ignored = self.ignoring(place, |rule, page| {
            rule.matches_control(page, &readout.label, &readout.selectors)
        });
        if is_ignored.is_some() {
            return None;
        }
        let home = self.home_of(&readout, &place.pattern);
        let page = Some(&*home).filter(|_| !readout.shared);
        let order = self.readouts.len();
        let entry = self.readouts.entry(SquareId::readout(page, &readout.key));
        let tally = entry.or_insert_with(|| ReadoutTally {
            order,
            readout,
            pages: BTreeSet::new(),
            credits: Credits::default(),
        });
        tally.pages.insert(home);
        Some(&mut tally.credits)
    }
}

fn on_pages<'e>(examined: &Examined<'e>, earning: &Earning) -> impl Iterator<Item = Shown<'e>> {
    let recording = examined.recording();
    let checks = recording.steps.iter().enumerate();
    let checks = checks.filter(|(_, step)| step.is_passed_assertion());
    let checks = checks.filter_map(|(index, step)| {
        Some((index, step, recording.view(earning.view_of_check(index))?))
    });
    let checks = Vec::from_iter(checks);
    recording.readouts.iter().filter_map(move |seen| {
        let view = recording
            .view(Some(seen.view))
            .filter(|view| view.shows_a_page())?;
        let on_its_page = checks
            .iter()
            .filter(|(_, _, checked)| checked.url == view.url);
        let readers = on_its_page.filter(|(_, check, _)| reads(check, &seen.readout));
        Some(Shown {
            readout: Cow::Borrowed(&seen.readout),
            view,
            steps_done: seen.after,
            readers: readers.map(|(index, ..)| *index).collect(),
        })
    })
}

fn reads(check: &Step, readout: &Readout) -> bool {
    match &check.sight {
        Some(sight) => sight.readouts.iter().any(|read| read.key == readout.key),
        // The trace does not say what a picture shows, or what such a locator found.
        None => {
            check.target.is_some()
                || check
                    .matcher
                    .as_ref()
                    .is_some_and(|name| name.ends_with("shot"))
        }
    }
}

/// The files that the test downloaded. Each is known by the control that gave it.
fn downloads<'e>(examined: &Examined<'e>) -> impl Iterator<Item = Shown<'e>> {
    let recording = examined.recording();
    let operations = recording
        .operations()
        .filter(|_| recording.has(Fact::Sights));
    operations.filter_map(move |(index, step)| {
        step.observed().download.as_ref()?;
        let reads_it = |check: &Step| {
            check.topic() == Topic::File && check.reliance.needs == Some(index as u32)
        };
        let later = recording.steps.iter().enumerate().skip(index + 1);
        let checks = later.filter(|(_, check)| check.is_passed_assertion() && reads_it(check));
        Some(Shown {
            readout: Cow::Owned(file_of(recording.control(step.control)?)),
            view: recording.view(step.view)?,
            steps_done: index as u32 + 1,
            readers: checks.map(|(index, _)| index).collect(),
        })
    })
}

fn file_of(control: &Control) -> Readout {
    Readout {
        key: format!("{DOWNLOAD} {}", control.key),
        shared: control.shared,
        role: DOWNLOAD.to_owned(),
        label: control.label().to_owned(),
        section: control.section.clone(),
        locator: control.locator.clone(),
        selectors: control.selectors.clone(),
        ..Readout::default()
    }
}
