//! From the board to findings, the comparison with a baseline, and the decision.

pub mod baseline;
pub mod completeness;
pub mod console;
pub mod context;
pub mod coverage;
pub mod criteria;
pub mod decision;
pub mod diagnosis;
pub mod execution;
pub mod findings;
pub mod gates;
mod history;
pub mod output;
pub mod records;

use std::collections::{BTreeMap, BTreeSet};

use self::context::{Context, Request};
use self::history::History;
use self::output::{
    Coverage, Decision, ExecutionRecord, Summary, TestCounts, TestRecord, TrendPoint, Uncovered,
};
use crate::board::inputs::Inputs;
use crate::board::square::ID_SCHEME;
use crate::board::{self, Board};
use crate::evidence::Iteration;
use crate::store::FORMAT_VERSION;
use crate::urls;

pub fn analyze<'a>(request: &'a Request<'a>) -> (Coverage, ExecutionRecord) {
    let Request {
        inputs,
        suite,
        iteration,
        earlier,
        ..
    } = *request;
    let config = inputs.config;
    let mut board = board::build(inputs, suite);
    let last_records = earlier
        .last()
        .or(request.baseline)
        .into_iter()
        .flat_map(|last| &last.test_records);
    let last_records: BTreeMap<_, _> = last_records.map(|record| (&record.id, record)).collect();
    let counted = suite.current().filter(|test| !test.latest().is_probe());
    let test_records: Vec<_> = counted
        .map(|test| TestRecord::of(test, last_records.get(&test.id).copied(), &board.places))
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
        coverage_summary: Summary::of(
            &board,
            config.coverage.credit,
            config.coverage_threshold.target_percentage,
        ),
        tests: TestCounts::of(test_records.iter().map(|test| test.status)),
        evidence: completeness::judge(iteration, suite, &board, &config.coverage),
        decision: Decision::default(),
        trend: earlier
            .last()
            .map(|last| last.trend.clone())
            .unwrap_or_default(),
        flipped: Vec::new(),
        baseline: None,
        findings: Vec::new(),
        criteria: criteria::judge(inputs.iterations, &test_records),
        console: console::gather(&board, suite, &config.console),
        pages: std::mem::take(&mut board.pages),
        controls: std::mem::take(&mut board.controls),
        uncovered: Uncovered::default(),
        test_records,
        unattributed: std::mem::take(&mut board.unattributed),
        ignored: std::mem::take(&mut board.ignored),
    };
    // All or nothing would be a claim about what is missing.
    let is_believable =
        |figure: &f64| coverage.evidence.complete || (0.0 < *figure && *figure < 100.0);
    coverage.coverage_summary.percentage =
        coverage.coverage_summary.percentage.filter(is_believable);
    coverage.console.truncate(config.console.max_messages);
    coverage.uncovered = Uncovered::of(&coverage.gaps());
    let before: BTreeSet<_> = earlier
        .last()
        .into_iter()
        .flat_map(|last| last.credited(config.coverage.credit))
        .collect();
    let flipped = coverage
        .squares()
        .filter(|&square| coverage.is_credited(square) && !before.contains(square.id()));
    coverage.flipped = flipped.map(|square| square.id().to_owned()).collect();
    coverage.baseline = request
        .baseline
        .map(|baseline| baseline::compare(baseline, &coverage));

    let context = Context {
        request,
        board: &board,
        history: History::new(request.baseline, earlier, &coverage.test_records),
    };
    coverage.findings = findings::find(&context, &coverage);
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
        duration_seconds: execution.duration_seconds,
    });
    (coverage, execution)
}

/// What the last plan was for, or else where the tests went.
fn target_url(inputs: &Inputs, board: &Board) -> Option<String> {
    let latest_first = || inputs.iterations.iter().rev();
    let planned = latest_first().find_map(|iteration| iteration.plan.as_ref()?.target_url.clone());
    let recordings = || latest_first().flat_map(|iteration| &iteration.recordings);
    let visited = || {
        let view = recordings()
            .flat_map(|recording| &recording.views)
            .find(|view| board.places.of(&view.url).is_some())?;
        urls::origin_of(&view.url)
    };
    let reported = || {
        latest_first()
            .flat_map(|iteration| &iteration.runs)
            .find_map(|run| run.agent.as_ref()?.target_url.clone())
    };
    let base = || {
        latest_first().find_map(|iteration| {
            iteration
                .recordings
                .iter()
                .filter_map(|recording| recording.base_url.clone())
                .min()
        })
    };
    planned
        .or(inputs.target_url.map(str::to_owned))
        .or_else(base)
        .or_else(visited)
        .or_else(reported)
}

fn browser(inputs: &Inputs) -> String {
    let of_iteration = |iteration: &Iteration| {
        let planned = iteration.plan.as_ref().map(|plan| plan.browser.clone());
        let recorded = || {
            iteration
                .recordings
                .iter()
                .map(|recording| recording.browser.clone())
                .filter(|name| !name.is_empty())
                .min()
        };
        planned.or_else(recorded).or_else(|| {
            iteration
                .runs
                .iter()
                .find_map(|run| run.agent.as_ref()?.browser.clone())
        })
    };
    inputs
        .iterations
        .iter()
        .rev()
        .find_map(of_iteration)
        .unwrap_or_else(|| inputs.config.default_browser.clone())
}
