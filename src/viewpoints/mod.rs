//! Which test viewpoints apply to each page and form, and which of those the suite covers.

mod app;
pub mod catalogue;
pub mod corrections;
mod forms;
pub mod matrix;
pub mod record;
mod rules;
pub mod sheet;
mod steps;
mod submission;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::app::App;
use self::catalogue::{CATALOGUE, Entry};
use self::record::{State, Viewpoint, ViewpointTarget};
use self::rules::Need;
use self::sheet::Row;
use self::walk::Walk;
use crate::board::Board;
use crate::board::square::Square;
use crate::config::Priority;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::recording::Fact;
use crate::suite::{Outcome, Suite};

/// `rows` are those of the team's sheet, if there is one. Nothing is judged on evidence that cannot tell.
pub fn judge(board: &Board, suite: &Suite, rows: Option<&[Row]>) -> Vec<Viewpoint> {
    let recordings = board.current_recordings(suite);
    let passing = recordings
        .filter(|recorded| recorded.outcome == Outcome::Passing)
        .collect_vec();
    let lacks_details = passing
        .iter()
        .any(|recorded| !recorded.recording.has(Fact::StepDetails));
    if !board.is_measured || !board.has_denominator || lacks_details {
        return Vec::new();
    }
    let app = App::new(board);
    let walks = passing
        .iter()
        .map(|recorded| Walk::new(&app, recorded, &suite.tests[recorded.test].id));
    let walks = walks.collect_vec();
    let measured: BTreeMap<_, _> = CATALOGUE
        .iter()
        .map(|entry| (entry.id, measure(entry, &app, &walks)))
        .collect();
    let own = CATALOGUE.iter().map(Row::of_entry).collect_vec();
    let judge_row = |row: &Row| Viewpoint {
        id: row.id.clone(),
        name: row.name.clone(),
        name_ja: row.name_ja.clone(),
        priority: row.priority,
        rules: row.rules.iter().map(|entry| entry.id.to_owned()).collect(),
        notes: row.notes.clone(),
        targets: match (row.priority, &row.rules[..]) {
            (Priority::NotApplicable, _) => Vec::new(),
            (_, []) => claims(row, suite, &walks),
            (_, rules) => rules
                .iter()
                .flat_map(|entry| measured[entry.id].clone())
                .collect(),
        },
    };
    rows.unwrap_or(&own).iter().map(judge_row).collect()
}

/// What the tests did for one square.
#[derive(Default)]
struct Done<'a> {
    tests: BTreeSet<&'a TestId>,
    values: BTreeSet<String>,
    page: Option<&'a str>,
}

/// A viewpoint also applies wherever a test has covered it.
fn measure<'a>(entry: &Entry, app: &'a App, walks: &'a [Walk]) -> Vec<ViewpointTarget> {
    let mut squares: BTreeMap<&SquareId, (Need, Done)> = BTreeMap::new();
    for need in (entry.applies)(app) {
        squares.insert(need.square.id(), (need, Done::default()));
    }
    for walk in walks {
        for hit in (entry.covers)(walk) {
            let unforeseen = || (Need::from(hit.square), Done::default());
            let (_, done) = squares.entry(hit.square.id()).or_insert_with(unforeseen);
            done.tests.insert(walk.test);
            done.values.extend(hit.value);
            done.page = done
                .page
                .or(walk.page_at(hit.step).map(|page| &*page.pattern));
        }
    }
    let target = |(need, done): (Need, Done)| {
        let (page, name) = match need.square {
            Square::Page(page) => (&*page.pattern, &*page.pattern),
            Square::Control(control) if control.shared => ("", control.label_or_role()),
            Square::Control(control) | Square::Readout(control) => {
                let tested_on = done
                    .page
                    .filter(|page| control.pages.iter().any(|own| own == page));
                (
                    tested_on.unwrap_or(need.square.page()),
                    control.label_or_role(),
                )
            }
        };
        let is_covered = !done.tests.is_empty() && done.values.len() >= need.least_values;
        ViewpointTarget {
            square: Some(need.square.id().clone()),
            state: if is_covered {
                State::Covered
            } else {
                State::Missing
            },
            tests: done.tests.into_iter().cloned().collect(),
            rule: entry.id.to_owned(),
            page: page.to_owned(),
            name: name.to_owned(),
            values: need
                .values
                .into_iter()
                .filter(|value| !done.values.contains(value))
                .collect(),
            form: app
                .form_among_several(need.square)
                .unwrap_or_default()
                .to_owned(),
            correction: String::new(),
            times_planned: 0,
        }
    };
    squares
        .into_values()
        .map(target)
        .sorted_by(|a, b| (&a.page, &a.name).cmp(&(&b.page, &b.name)))
        .collect()
}

/// A row without a rule is claimed by the passing tests that have its tag, each on the page of its last check.
fn claims(row: &Row, suite: &Suite, walks: &[Walk]) -> Vec<ViewpointTarget> {
    let tagged = suite.current().filter(|test| {
        let run = &test.latest().test;
        run.succeeded() && run.tags.iter().any(|tag| record::is_tag_of(tag, &row.id))
    });
    let by_page = tagged.into_group_map_by(|test| {
        let walk = walks.iter().find(|walk| *walk.test == test.id)?;
        let page = walk
            .checks()
            .filter_map(|(step, _)| walk.page_at(step))
            .last()?;
        Some((&page.id, &page.pattern))
    });
    let mut targets = by_page
        .into_iter()
        .sorted_by_key(|(page, _)| *page)
        .map(|(page, tests)| ViewpointTarget {
            square: page.map(|(id, _)| id.clone()),
            state: State::Claimed,
            tests: tests.iter().map(|test| test.id.clone()).collect(),
            page: page.map(|(_, pattern)| pattern.clone()).unwrap_or_default(),
            ..ViewpointTarget::default()
        });
    let first = targets.next().unwrap_or_default();
    [first].into_iter().chain(targets).collect()
}
