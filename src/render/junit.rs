//! JUnit XML that GitLab, Jenkins, Azure and CircleCI all read.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::Report;
use crate::analysis::gates::FailOn;
use crate::analysis::output::{CriterionState, CriterionStatus, Failure, TestRecord};
use crate::board::square::{Proof, Square};
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::text::{excerpt, join_non_empty, one_line, printable};

pub fn render(report: &Report) -> Result<String> {
    let coverage = report.coverage;
    let mut files: BTreeMap<(&str, String), Vec<&TestRecord>> = BTreeMap::new();
    for test in &coverage.test_records {
        files
            .entry((&test.file, test.environment_and_project()))
            .or_default()
            .push(test);
    }
    let mut names = BTreeMap::new();
    let mut junit = quick_junit::Report::new("othello");
    for ((file, project), tests) in files {
        let name = join_non_empty(&[&project, file], " › ");
        let started_at = tests
            .iter()
            .filter_map(|test| test.started_at.as_deref())
            .min();
        let cases = tests.into_iter().map(|test| test_case(test, &mut names));
        let cases = cases.collect();
        junit.add_test_suite(suite(
            if name.is_empty() { "tests" } else { &name },
            started_at.unwrap_or(&coverage.analysis_date),
            cases,
        ));
    }
    let problems = coverage
        .evidence
        .problems_in(report.lang)
        .iter()
        .zip(1..)
        .map(|(problem, number): (_, u32)| {
            own_case(
                "evidence",
                &format!("evidence problem {number}"),
                unsuccessful(NonSuccessKind::Error, problem),
            )
        });
    let gates = report.gates.iter().map(|gate| {
        let reason = [std::slice::from_ref(&gate.message), &gate.details]
            .concat()
            .join("\n");
        own_case(
            "gates",
            &format!("gate {}", gate.name),
            if gate.passed {
                TestCaseStatus::success()
            } else {
                unsuccessful(NonSuccessKind::Failure, &reason)
            },
        )
    });
    let own: Vec<_> = problems
        .chain(gates)
        .chain(coverage.criteria.iter().map(criterion_case))
        .chain(proof_cases(report))
        .collect();
    if !own.is_empty() {
        junit.add_test_suite(suite("othello", &coverage.analysis_date, own));
    }
    junit.set_time(total(junit.test_suites.iter().map(|suite| suite.time)));
    Ok(junit.to_string()?)
}

fn suite(name: &str, started_at: &str, cases: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(one_line(name));
    suite.timestamp = started_at.parse().ok();
    suite.set_time(total(cases.iter().map(|case| case.time)));
    suite.add_test_cases(cases);
    suite
}

fn total(times: impl Iterator<Item = Option<Duration>>) -> Duration {
    times
        .flatten()
        .fold(Duration::ZERO, Duration::saturating_add)
}

fn skipped(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(one_line(message));
    status
}

fn own_case(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname(format!("othello.{class}"))
        .set_time(Duration::ZERO);
    case
}

/// A criterion without a test is skipped: nothing about the app has gone wrong.
fn criterion_case(criterion: &CriterionStatus) -> TestCase {
    let status = match criterion.state {
        CriterionState::Passing => TestCaseStatus::success(),
        CriterionState::Failing => unsuccessful(
            NonSuccessKind::Failure,
            &tr!(
                "failing: one of its tests does not pass\n{}",
                "失敗中: 成功していないテストがあります\n{}",
                criterion.tests.iter().join("\n")
            ),
        ),
        CriterionState::Missing => skipped(&tr!(
            "missing: no test with this tag ran and checked something",
            "未作成: このタグを持ち、検証を行ったテストがありません"
        )),
    };
    own_case(
        "criteria",
        &one_line(&format!("{} {}", criterion.tag, criterion.title)),
        status,
    )
}

/// An unnoticed square fails only where a gate says so, since the app itself works.
fn proof_cases(
    &Report {
        coverage,
        gates,
        lang,
        ..
    }: &Report,
) -> Vec<TestCase> {
    let is_gated = gates
        .iter()
        .any(|gate| gate.name == FailOn::Unnoticed.to_string());
    let unnoticed = coverage
        .unnoticed()
        .into_iter()
        .into_group_map_by(|(square, _)| square.id());
    let case = |square: Square| {
        let faults = unnoticed.get(square.id()).into_iter().flatten();
        let reason = faults
            .flat_map(|(_, fault)| {
                [vec![fault.describe(square, lang)], fault.advice(lang)].concat()
            })
            .join("\n");
        let status = match square.proof() {
            Proof::Untried => return None,
            Proof::Proven => TestCaseStatus::success(),
            Proof::Unnoticed if is_gated => unsuccessful(NonSuccessKind::Failure, &reason),
            Proof::Unnoticed => skipped(&reason),
        };
        // The name is the same in either language, so that CI keeps its history.
        let name = format!("{} [{}]", square.describe(Lang::En), square.id());
        Some(own_case("proof", &one_line(&name), status))
    };
    coverage.squares().filter_map(case).collect()
}

/// `names` counts the cases that have each class and name so far.
fn test_case(test: &TestRecord, names: &mut BTreeMap<(String, String), usize>) -> TestCase {
    let mut retried = test.failures.as_slice();
    let mut status = match test.status {
        Status::Passed | Status::Flaky => TestCaseStatus::success(),
        Status::Failed => match retried.split_off_last() {
            Some(last) if !last.message.is_empty() => unsuccessful(kind(last), &last.message),
            last => unsuccessful(last.map_or(NonSuccessKind::Failure, kind), "failed"),
        },
        Status::Skipped => skipped(test.skip.as_deref().unwrap_or("skipped")),
        Status::NotRun => skipped(
            test.skip
                .as_deref()
                .unwrap_or(&tr!("did not run", "未実行")),
        ),
    };
    status.add_reruns(retried.iter().map(|failure| {
        let mut rerun = TestRerun::new(kind(failure));
        rerun
            .set_message(headline(&failure.message))
            .set_description(body(&failure.message));
        rerun
    }));
    // GitLab drops a case whose name another has, and Jenkins splits a class name at its last dot.
    let name = match &*test.environment_and_project() {
        "" => test.title.clone(),
        project => format!("{} [{project}]", test.title),
    };
    let part = |text: &str, default: &str| {
        one_line(if text.is_empty() { default } else { text }).replace('.', "_")
    };
    let class = format!(
        "{}.{}",
        part(&test.project, "tests"),
        part(&test.file, "reported")
    );
    // Titles may differ only in characters that XML cannot hold.
    let name = one_line(&name);
    let namesakes = names.entry((class.clone(), name.clone())).or_default();
    *namesakes += 1;
    let name = match *namesakes {
        1 => name,
        number => format!("{name} #{number}"),
    };
    let mut case = TestCase::new(name, status);
    case.set_classname(class);
    case.set_time(Duration::try_from_secs_f64(test.duration_seconds).unwrap_or_default());
    if !test.file.is_empty() {
        case.extra
            .insert("file".into(), one_line(&test.file).into());
    }
    case.extra.extend(
        test.line
            .map(|line| ("line".into(), line.to_string().into())),
    );
    case
}

fn kind(failure: &Failure) -> NonSuccessKind {
    if failure.is_error {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    }
}

/// Azure shows the `message`, and GitLab the body.
fn unsuccessful(kind: NonSuccessKind, reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(headline(reason))
        .set_description(body(reason));
    status
}

fn headline(reason: &str) -> String {
    excerpt(reason.trim().lines().next().unwrap_or_default(), 500)
}

/// quick-junit drops tabs.
fn body(reason: &str) -> String {
    printable(reason).replace('\t', "    ")
}
