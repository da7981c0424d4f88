//! Evidence into squares, with their states, risk and routes.

pub mod advice;
mod approach;
mod audience;
mod builder;
mod components;
mod conduct;
mod credits;
mod earning;
pub mod expectation;
pub mod features;
mod forms;
mod gathered;
mod inherited;
pub mod inputs;
mod links;
mod locales;
mod openers;
pub mod opening;
pub mod origins;
mod other_programs;
pub mod past;
pub mod pictures;
pub mod places;
mod query_pages;
mod readouts;
mod recordings;
pub mod route;
pub mod route_secrets;
mod screen_codes;
mod settled;
mod signs;
mod slugs;
pub mod square;
pub mod squares;
mod tally;
mod test_data;
pub mod throwaways;
mod titles;
mod visits;
pub mod walks;
mod ways;
mod wording;
pub mod writes;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::approach::Router;
pub use self::builder::Reached;
use self::builder::SquareBuilder;
use self::credits::Credits;
pub use self::credits::Use;
use self::inherited::Inherited;
use self::inputs::Inputs;
use self::locales::Translations;
use self::origins::Origins;
use self::past::{Today, Translation};
use self::places::Places;
pub use self::recordings::{SAVED_LOGIN, TestRecording};
use self::square::{ControlSquare, PageSquare, Square, SquareMut, State};
use self::tally::Tally;
use self::test_data::TestData;
use self::walks::{Landing, Landings};

use crate::config::Config;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::recording::{Call, Fact};
use crate::evidence::run::Status;
use crate::risk::Audience;
use crate::suite::{Outcome, Suite};

pub struct Board<'a> {
    pub pages: Vec<PageSquare>,
    pub controls: Vec<ControlSquare>,
    pub readouts: Vec<ControlSquare>,
    /// Credit comes from traces, and not from an agent's report.
    pub is_measured: bool,
    /// There is something to hold the credited squares against.
    pub has_denominator: bool,
    /// The squares that passing tests came to.
    pub reached: BTreeMap<SquareId, Reached>,
    pub logins: Vec<square::Login>,
    /// The pages that not every user can reach.
    pub audiences: BTreeMap<Rc<str>, Audience>,

    pub places: Places<'a>,
    pub test_recordings: Vec<TestRecording<'a>>,
    /// Each of the explorer's recordings, with the test that it went on from.
    pub walks: Vec<TestRecording<'a>>,
    pub unattributed: Vec<Unattributed>,
    pub ignored: Vec<Ignored>,
    /// The config's rules that matched nothing.
    pub unused_rules: Vec<String>,
    /// Each pattern that might fold some pages, with those pages.
    pub suggestions: Vec<(String, Vec<String>)>,
    /// The baseline's board, and those of the earlier iterations, in today's ids.
    pub baseline: Option<Translation<'a>>,
    pub earlier: Vec<Translation<'a>>,
}

impl<'a> Board<'a> {
    pub fn squares(&self) -> impl Iterator<Item = Square<'_>> {
        let pages = self.pages.iter().map(Square::Page);
        let controls = self.controls.iter().map(Square::Control);
        pages
            .chain(controls)
            .chain(self.readouts.iter().map(Square::Readout))
    }

    pub fn squares_mut(&mut self) -> impl Iterator<Item = SquareMut<'_>> {
        let pages = self.pages.iter_mut().map(|own| SquareMut {
            id: &own.id,
            state: own.state,
            proof: &mut own.proof,
            notes: &mut own.notes,
            gap: &mut own.gap,
        });
        let others = self.controls.iter_mut().chain(&mut self.readouts);
        pages.chain(others.map(|own| SquareMut {
            id: &own.id,
            state: own.state,
            proof: &mut own.proof,
            notes: &mut own.notes,
            gap: &mut own.gap,
        }))
    }

    /// What [`Self::current_recordings`] gives, and then the explorer's recordings.
    pub fn recordings_and_walks<'s>(
        &'s self,
        suite: &'s Suite,
    ) -> impl Iterator<Item = &'s TestRecording<'a>> {
        self.current_recordings(suite).chain(&self.walks)
    }

    /// The recordings of the latest run of each test that the suite still has.
    pub fn current_recordings<'s>(
        &'s self,
        suite: &'s Suite,
    ) -> impl Iterator<Item = &'s TestRecording<'a>> {
        self.test_recordings.iter().filter(|recorded| {
            let test = &suite.tests[recorded.test];
            !test.gone && std::ptr::addr_eq(recorded.execution, test.latest())
        })
    }
}

/// An action that names no control, such as a click at coordinates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unattributed {
    pub test: TestId,
    pub action: Call,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ignored {
    pub rule: String,
    pub reason: String,
    pub squares: usize,
}

pub fn build<'a>(inputs: &'a Inputs<'a>, suite: &'a Suite<'a>) -> Board<'a> {
    let coverage = &inputs.config.coverage;
    let test_recordings = recordings::of_suite(suite);
    let walks = recordings::of_walks(inputs.walks, &test_recordings, suite);
    let all = [&*test_recordings, &walks].concat();
    let recordings = || all.iter().map(|recorded| recorded.recording);
    let planned = inputs.plans().map(|plan| &plan.target_url);
    let targets = planned.chain(inputs.agent_reports().map(|report| &report.target_url));
    let targets: Vec<_> = targets
        .filter_map(Option::as_deref)
        .chain(inputs.target_url)
        .collect();
    let mut origins = Origins::new(
        coverage,
        &targets,
        test_recordings.iter().map(|recorded| recorded.recording),
    );
    // Where a probe happens to lead says nothing of what the suite is meant to test.
    let of_tests = test_recordings
        .iter()
        .filter(|recorded| !recorded.execution.is_probe());
    let of_tests = of_tests.map(|recorded| recorded.recording).collect_vec();
    origins.weigh_visits(coverage, &of_tests);
    let mut places = Places::new(coverage, origins);
    let routes = inputs.walks.iter().flat_map(|own| &own.walk);
    places.follow_routes(
        routes
            .flat_map(|walk| &walk.routes)
            .unique()
            .cloned()
            .collect(),
    );

    let examined = recordings::examine(&all, &places);
    let data = TestData::new(&places, &examined);
    places.keep_names(&data.made_up_slugs() | &screen_codes::find(&places, &examined));
    let slugs = slugs::find(&places, &examined, &data);
    places.fold_slugs(slugs.records);
    places.split_by(query_pages::find(&places, &examined, &data));
    if !inputs.walks.is_empty() {
        let dead_ends = walks::dead_ends(&places, recordings());
        places.leave_out(&dead_ends | &other_programs::patterns(&places, all.iter().copied()));
    }
    let router = Router {
        always_at_hand: Default::default(),
        places: &places,
        data: &data,
        inherited: Inherited::new(&examined),
        lost_logins: opening::lost_logins(&examined),
    };

    let mut tally = Tally::new(coverage, &places);
    tally.action_links = links::actions(&places, recordings());
    tally.aliases = links::default_tabs(&places, recordings());
    let landings = Landings::new(inputs.walks, &places);
    let views = recordings().flat_map(|recording| recording.pages());
    let opened = BTreeSet::from_iter(views.filter_map(|view| Some(places.of(&view.url)?.pattern)));
    let unopened = |landing| {
        landings
            .only(landing)
            .filter(|own| !opened.contains(*own))
            .cloned()
    };
    tally.aliases.extend(unopened(Landing::Elsewhere));
    unopened(Landing::File).for_each(|file| tally.action_links.add(file));
    let unfinished = examined
        .iter()
        .flat_map(|examined| examined.settled.unfinished());
    tally.unfinished = unfinished
        .filter_map(|(control, view)| Some((places.of(&view.url)?.pattern, &*control.key)))
        .collect();
    tally.routine_checks = earning::routine_checks(&examined, &places).into();
    tally.translations = Translations::find(&places, &Vec::from_iter(recordings()));
    examined
        .iter()
        .for_each(|examined| tally.reveal(examined, &router));
    let shown = tally.pages.keys().cloned().collect();
    let discovered = inputs.discovered().iter().filter(|page| page.works());
    let mut knows_pages = false;
    let known = coverage
        .known_pages
        .iter()
        .filter_map(|page| places.named_on_any_origin(page));
    for place in known.chain(discovered.filter_map(|page| places.discovered(&page.url, &shown))) {
        knows_pages |= tally.page(&place).is_some();
    }
    examined
        .iter()
        .enumerate()
        .filter(|(_, examined)| examined.recorded.outcome != Outcome::None)
        .for_each(|(number, examined)| tally.credit(number, examined));
    recordings().for_each(|recording| tally.note_shown_readouts(recording));
    for (number, examined) in examined.iter().enumerate() {
        tally.add_readouts(number, examined, &router);
        tally.note_conduct(examined);
        tally.note_openers(examined);
    }
    let is_measured = suite.has_traces();
    let claimed = if is_measured {
        Vec::new()
    } else {
        credit_claims(&mut tally, suite)
    };

    let is_mixed = !recordings()
        .map(|recording| recording.has(Fact::Labels))
        .all_equal();
    let components = components::join(&tally, &data, is_mixed);
    let has_past = inputs.baseline.is_some() || !inputs.earlier.is_empty();
    let today = if has_past {
        Today::new(&mut tally, &components, &examined)
    } else {
        Today::default()
    };
    let baseline = inputs.baseline.map(|past| today.translate(past, &places));
    let earlier = inputs
        .earlier
        .iter()
        .map(|past| today.translate(past, &places))
        .collect();
    tally.prefer_links();
    let mut builder =
        SquareBuilder::new(inputs, suite, &tally, &router, &examined, baseline.as_ref());
    let mut pages = builder.pages(&landings);
    let mut controls = builder.controls(&components);
    controls.extend(
        claimed
            .iter()
            .map(|(name, credits)| builder.feature(name, credits)),
    );
    let mut readouts = builder.readouts();
    let conduct = components::conduct(&components);
    features::grouping::assign(&mut pages, &mut controls, &mut readouts, &conduct);
    let has_agent_report = suite.current().any(|test| !test.latest().is_measured());
    let sees_the_app = |recorded: &TestRecording| {
        recorded.outcome != Outcome::None
            && recorded
                .recording
                .views
                .iter()
                .any(|view| view.shows_a_page() && places.of(&view.url).is_some())
    };
    let has_denominator = if is_measured {
        test_recordings.iter().any(sees_the_app)
    } else {
        has_agent_report && (knows_pages || !claimed.is_empty())
    };
    let unattributed = tally.unattributed.iter().map(|&(test, step)| Unattributed {
        test: suite.tests[test].id.clone(),
        action: step.call,
        line: step.line,
    });
    let ignored = coverage
        .ignore
        .iter()
        .zip(&tally.ignored)
        .map(|(rule, squares)| Ignored {
            rule: rule.matcher().describe(),
            reason: rule.reason.clone(),
            squares: squares.len(),
        });
    let (unattributed, ignored) = (unattributed.collect(), ignored.collect());
    let unused_rules = if is_measured {
        unused_rules(inputs.config, &tally, &builder)
    } else {
        Vec::new()
    };
    Board {
        logins: builder.ways.logins(),
        pages,
        controls,
        readouts,
        is_measured,
        has_denominator,
        reached: builder.reached,
        audiences: builder.audiences,
        unattributed,
        ignored,
        unused_rules,
        suggestions: slugs.suggestions,
        baseline,
        earlier,
        test_recordings,
        walks,
        places,
    }
}

/// With no trace in the workspace, an agent's report credits the known pages and the config's features.
fn credit_claims<'a>(tally: &mut Tally<'_, 'a>, suite: &Suite) -> Vec<(&'a str, Credits<'a>)> {
    let mut features: Vec<_> = tally
        .config
        .features
        .iter()
        .map(|name| (name.trim(), Credits::default()))
        .collect();
    // With nothing to hold them against, the pages are listed all the same, and there is no figure.
    let lists_any_page = tally.pages.is_empty() && features.is_empty();
    for (index, test) in suite
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| !test.gone)
    {
        let test = &test.latest().test;
        let Some(claim) = test.claim.as_ref().filter(|_| test.status.ran()) else {
            continue;
        };
        let state = if test.status == Status::Failed {
            State::Failing
        } else {
            State::Tested
        };
        for place in claim
            .visited_urls
            .iter()
            .filter_map(|url| tally.places.named_on_any_origin(url))
            .collect::<Vec<_>>()
        {
            let page = if lists_any_page {
                tally.page(&place)
            } else {
                tally.pages.get_mut(&place.pattern)
            };
            page.into_iter()
                .for_each(|page| page.credits.credit(index, state.into(), false));
        }
        let named = features
            .iter_mut()
            .filter(|(name, _)| claim.feature.as_deref().map(str::trim) == Some(name));
        named.for_each(|(_, credits)| credits.credit(index, state.into(), false));
    }
    features
}

fn unused_rules(config: &Config, tally: &Tally, builder: &SquareBuilder) -> Vec<String> {
    let used = (tally.ignored.iter().map(|squares| !squares.is_empty()))
        .chain((0..config.coverage.groups.len()).map(|group| tally.used_groups.contains(&group)))
        .chain((0..config.risk.len()).map(|rule| builder.used_risk_rules.contains(&rule)));
    let rules = config
        .rules()
        .zip(used)
        .filter(|(_, is_used)| !is_used)
        .map(|((key, matcher, _), _)| format!("{key} ({})", matcher.describe()));
    let patterns = tally
        .places
        .unused_patterns()
        .into_iter()
        .map(|pattern| format!("coverage.patterns ({pattern})"));
    let origins = tally
        .places
        .unused_origins()
        .into_iter()
        .map(|origin| format!("coverage.origins ({origin})"));
    rules.chain(patterns).chain(origins).collect()
}
