//! From the board to findings, the comparison with a baseline, and the decision.

pub mod baseline;
pub mod cause;
pub mod completeness;
pub mod console;
pub mod context;
pub mod coverage;
pub mod criteria;
pub mod decision;
pub mod diagnosis;
mod doubts;
pub mod execution;
pub mod findings;
pub mod gates;
mod history;
pub mod idiom;
pub mod left_out;
pub mod lookup;
mod numbered_tests;
pub mod output;
pub mod past;
pub mod procedure;
pub mod records;
mod viewpoints;

use std::collections::BTreeMap;

use self::context::{Context, Request};
use self::history::History;
use self::output::{
    Coverage, Decision, ExecutionRecord, Summary, TestCounts, TestRecord, TrendPoint, Uncovered,
};
use crate::board::features::{Feature, FeatureCounts};
use crate::board::inputs::Inputs;
use crate::board::{self, Board};
use crate::evidence::recording::{Fact, Recording};
use crate::store::{FORMAT_VERSION, ID_SCHEME};
use crate::viewpoints::record::Counts;
use crate::{proof, urls};

pub fn analyze<'a>(request: &'a Request<'a>) -> (Coverage, ExecutionRecord) {
    let (inputs, suite, iteration, earlier) = (
        request.inputs,
        request.suite,
        request.iteration,
        request.earlier,
    );
    let config = inputs.config;
    let mut board = board::build(inputs, suite);
    let faults = proof::judge(&mut board, suite, config, request.verdicts);
    let (viewpoints, routes) = viewpoints::judge(&mut board, request);
    let last_records = earlier
        .last()
        .or(request.baseline)
        .into_iter()
        .flat_map(|last| &last.test_records);
    let last_records: BTreeMap<_, _> = last_records.map(|record| (&record.id, record)).collect();
    let counted = suite.current().filter(|test| !test.latest().is_probe());
    let test_records: Vec<_> = counted
        .map(|test| TestRecord::from_test(test, last_records.get(&test.id).copied(), &board.places))
        .collect();
    let mut coverage = Coverage {
        format_version: FORMAT_VERSION,
        id_scheme: ID_SCHEME,
        analysis_date: String::new(),
        iteration: iteration.number,
        total_scenarios_executed: inputs
            .iterations
            .iter()
            .filter(|iteration| !iteration.runs.is_empty() || !iteration.recordings.is_empty())
            .count(),
        target_url: target_url(inputs, &board),
        browser: browser(inputs),
        coverage_summary: Summary::for_board(
            &board,
            config.coverage.credit,
            config.coverage_threshold.target_percentage,
        ),
        tests: TestCounts::from_statuses(test_records.iter().map(|test| test.status)),
        evidence: completeness::judge(
            iteration,
            inputs.iterations,
            suite,
            &board,
            &config.coverage,
        ),
        decision: Decision::default(),
        in_loop: inputs.plans().next().is_some(),
        trend: earlier
            .last()
            .map(|last| last.trend.clone())
            .unwrap_or_default(),
        flipped: Vec::new(),
        baseline: None,
        findings: Vec::new(),
        criteria: criteria::judge(inputs, &test_records),
        console: console::gather(&board, suite, &config.console),
        exploration: Vec::new(),
        features: Vec::new(),
        pages: std::mem::take(&mut board.pages),
        controls: std::mem::take(&mut board.controls),
        readouts: std::mem::take(&mut board.readouts),
        has_loose_credit: board
            .test_recordings
            .iter()
            .any(|recorded| !recorded.recording.has(Fact::Sights)),
        faults,
        viewpoints,
        routes,
        logins: board.logins.clone(),
        idiom: idiom::Idiom::of(board.current_recordings(suite)),
        set_aside: request.set_aside.to_vec(),
        uncovered: Uncovered::default(),
        test_records,
        unattributed: std::mem::take(&mut board.unattributed),
        ignored: std::mem::take(&mut board.ignored),
    };
    coverage.coverage_summary.viewpoints = Counts::from_viewpoints(&coverage.viewpoints);
    coverage.console.truncate(config.console.max_messages);
    let features = coverage.board().features();
    (coverage.coverage_summary.features, coverage.features) = (
        FeatureCounts::new(&features),
        features.iter().map(Feature::record).collect(),
    );
    coverage.uncovered = Uncovered::from_gaps(&coverage.gaps());
    let before = board
        .earlier
        .last()
        .map(|last| last.credited(config.coverage.credit))
        .unwrap_or_default();
    let flipped = coverage
        .squares()
        .filter(|square| !square.is_minor())
        .filter(|&square| coverage.is_credited(square) && !before.contains(square.id()));
    coverage.flipped = flipped.map(|square| square.id().to_owned()).collect();
    coverage.baseline = request
        .baseline
        .zip(board.baseline.as_ref())
        .map(|(baseline, before)| baseline::compare(baseline, before, &coverage));
    if let Some(baseline) = request.baseline {
        left_out::count_vanished(&mut coverage, baseline);
    } else {
        coverage.coverage_summary.never_run = left_out::count_never_run(suite);
    }
    // All or nothing would be a claim about what is missing. A loop may be meant for some of the tests, and needs its figure.
    let is_whole = coverage.evidence.complete || coverage.in_loop && coverage.evidence.is_sound();
    let is_believable = |figure: &f64| is_whole || (0.0 < *figure && *figure < 100.0);
    coverage.coverage_summary.percentage =
        coverage.coverage_summary.percentage.filter(is_believable);

    let context = Context {
        request,
        board: &board,
        history: History::new(request.baseline, earlier, &coverage.test_records),
    };
    coverage.findings = findings::find(&context, &coverage);
    if let Some(baseline) = request.baseline {
        baseline.mark_old_findings(&mut coverage.findings);
    }
    coverage.decision = decision::decide(&context, &coverage);
    let (execution, tests) = execution::record(&context, &coverage);
    let summary = &coverage.coverage_summary;
    coverage.trend.push(TrendPoint {
        iteration: iteration.number,
        percentage: summary.percentage,
        credited: summary.credited(),
        squares: summary.squares(),
        flipped: coverage.flipped.len(),
        tests,
        healed: execution.healer_actions,
        viewpoints: summary.viewpoints.done(),
        duration_seconds: execution.duration_seconds,
    });
    (coverage, execution)
}

/// What the last plan was for, or else where the tests went.
fn target_url(inputs: &Inputs, board: &Board) -> Option<String> {
    let runs = || inputs.iterations.iter().rev().map(|last| &last.recordings);
    let base = |run: &Vec<Recording>| run.iter().flat_map(|own| own.base_url.clone()).min();
    let mut views = runs().flatten().flat_map(|recording| &recording.views);
    let planned = inputs.plans().rev().map(|plan| plan.target_url.clone());
    let reported = inputs.agent_reports().flat_map(|report| &report.target_url);
    (planned.flatten().next())
        .or(inputs.target_url.map(str::to_owned))
        .or_else(|| runs().find_map(base))
        .or_else(|| urls::origin_of(&views.find(|view| board.places.of(&view.url).is_some())?.url))
        .or(reported.last().cloned())
}

fn browser(inputs: &Inputs) -> String {
    let named = inputs.iterations.iter().rev().find_map(|iteration| {
        let planned = iteration.plan.as_ref().map(|plan| &plan.browser);
        let recorded = iteration.recordings.iter().map(|own| &own.browser);
        let mut reports = iteration.runs.iter().flat_map(|run| &run.agent);
        planned
            .or(recorded.filter(|name| !name.is_empty()).min())
            .or(reports.find_map(|report| report.browser.as_ref()))
    });
    named.unwrap_or(&inputs.config.default_browser).clone()
}
