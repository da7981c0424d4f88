//! What to test next: a card for each feature, the riskiest first.

use itertools::Itertools;

use super::display::{Few, capitalize, link_to};
use super::entry::{Describer, Entry, why_untested};
use crate::analysis::procedure::Procedure;
use crate::board::features::Feature;
use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::board::square::{Square, State};
use crate::dom::label_marks::bare_label;
use crate::drafts::skeleton::SkeletonWriter;
use crate::lang::tr;
use crate::render::Report;
use crate::render::sentences::ManualTest;
use crate::text::shorten;

const SHOWN_AT_FIRST: usize = 5;
const MAX_CARDS: usize = 200;
const NAMES_PER_CARD: usize = 12;

pub struct Cards<'a> {
    pub first: Vec<Card<'a>>,
    pub later: Vec<Card<'a>>,
    /// How many more features are only on the board.
    pub left_out: usize,
}

pub struct Card<'a> {
    /// That of its feature.
    pub name: String,
    /// The riskiest of its gaps.
    pub lead: Entry<'a>,
    pub why_untested: Option<String>,
    /// The name and the link of its other gaps.
    pub others: Few<(String, String)>,
    /// The ids of all its gaps, as JSON.
    pub ids: String,
    pub steps: Vec<String>,
    pub code: String,
    /// A spec that starts as this test has to.
    pub file: &'a str,
}

/// The login that a route starts from, with its account if a test of the run tells that.
fn start_of(access: Option<&Access>, route: &[RouteStep], report: &Report) -> Procedure {
    let signed_in = access.filter(|access| !access.signed_out);
    let storage_state = signed_in.and_then(|access| access.storage_state.clone());
    let runs = report.executions.iter();
    let tests = runs.flat_map(|run| &run.playwright_agent_results.test_details);
    let mut alike = tests
        .filter(|test| storage_state.is_some() && test.procedure.storage_state == storage_state);
    let mut account = alike.find_map(|test| test.procedure.account.clone());
    // A helper may sign in by a request, which is no step of the route.
    if let Some(opening) = access.and_then(|access| access.opening.as_ref())
        && opening.signs_in
        && !route.iter().any(|step| step.in_opening)
    {
        account.clone_from(&opening.account);
    }
    Procedure {
        account,
        storage_state,
        ..Procedure::default()
    }
}

impl<'a> Cards<'a> {
    pub fn new(report: &'a Report<'a>, describer: &Describer<'a>) -> Self {
        let Report {
            coverage,
            config,
            lang,
            ..
        } = *report;
        let analyzed = coverage.analysis_date.parse().unwrap_or_default();
        let today = jiff::tz::Offset::UTC.to_datetime(analyzed).date();
        let writer = SkeletonWriter::new(coverage.board(), config, today, lang);
        // What lacks only proof needs no new test.
        let mut features = coverage.board().features();
        features.retain_mut(|feature| {
            feature.gaps.retain(|gap| gap.state() != State::Tested);
            !feature.gaps.is_empty()
        });
        let card = |feature: &Feature<'a>| {
            let (members, lead) = (&feature.gaps, feature.gaps[0]);
            let access = lead.gap().access.as_ref();
            let name = |square: &Square| match square {
                Square::Page(page) => shorten(&page.pattern, 60),
                Square::Control(control) | Square::Readout(control) => {
                    shorten(bare_label(control.label_or_role()), 40)
                }
            };
            let skeleton = writer.write(lead);
            let steps = skeleton.iter().flat_map(|skeleton| {
                let test = ManualTest::of_route(
                    &skeleton.steps,
                    start_of(access, &skeleton.steps, report),
                    today,
                    lang,
                );
                let expected = tr!(
                    lang,
                    "Expected: {}.",
                    "期待結果: {}。",
                    capitalize(&skeleton.expected)
                );
                [test.precondition, test.steps, vec![expected]].concat()
            });
            let others = members[1..]
                .iter()
                .map(|other| (name(other), link_to(other.id())));
            let mut others = Few::first(others, NAMES_PER_CARD, lang);
            others.rest = others.rest.map(|_| {
                tr!(
                    lang,
                    "and {} more",
                    "ほか {} 件",
                    members.len() - 1 - NAMES_PER_CARD
                )
            });
            Card {
                name: feature.name.clone(),
                lead: describer.entry(lead),
                why_untested: why_untested(lead, lang),
                others,
                ids: serde_json::json!(members.iter().map(|member| member.id()).collect_vec())
                    .to_string(),
                steps: steps.collect(),
                code: skeleton
                    .map(|skeleton| skeleton.code(lang))
                    .unwrap_or_default(),
                file: access.map_or("", |access| &access.file),
            }
        };
        let mut cards = features.iter().take(MAX_CARDS).map(card);
        Self {
            first: cards.by_ref().take(SHOWN_AT_FIRST).collect(),
            later: cards.collect(),
            left_out: features.len().saturating_sub(MAX_CARDS),
        }
    }
}
