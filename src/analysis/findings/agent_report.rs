//! An agent's result file that contradicts itself or the report.

use std::collections::BTreeSet;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::evidence::run::Status;
use crate::lang::tr;

pub fn find(context: &Context, _: &Coverage) -> Vec<Finding> {
    let number = context.iteration.number;
    let executions = || {
        context
            .suite
            .tests
            .iter()
            .filter_map(|test| test.in_iteration(number))
    };
    let measured: BTreeSet<_> = executions()
        .filter(|execution| execution.is_measured())
        .flat_map(|execution| {
            execution
                .names()
                .map(|name| (name, execution.test.status == Status::Failed))
        })
        .collect();
    let mut findings = Vec::new();
    for run in &context.iteration.runs {
        let Some(report) = &run.agent else { continue };
        let listed = |wanted: fn(Status) -> bool| {
            run.tests
                .iter()
                .filter(|test| wanted(test.status))
                .map(|test| test.attempts.len() as u64)
                .sum::<u64>()
        };
        let passed = listed(|status| status == Status::Passed);
        let failed = listed(|status| status == Status::Failed);
        let source = &run.source;
        for (key, said, listed) in [
            ("tests_executed", report.tests_executed, listed(Status::ran)),
            ("tests_passed", report.tests_passed, passed),
            ("tests_failed", report.tests_failed, failed),
        ] {
            if let Some(said) = said.filter(|&said| said != listed) {
                let text = tr!(
                    both,
                    "{source} says {key} is {said}, but its details show {listed}",
                    "{source} の {key} は {said} ですが、明細は {listed} 件です"
                );
                findings.push(Finding::new(FindingKind::CountMismatch, text));
            }
        }
        let is_unconfirmed = |test: &&crate::evidence::run::TestRun| {
            !measured.is_empty()
                && test.status == Status::Passed
                && !measured.contains(&(test.id().to_string(), false))
        };
        for test in run.tests.iter().filter(is_unconfirmed) {
            let text = tr!(
                both,
                "{source} says that this test passed, but the report does not",
                "{source} では成功とされていますが、レポートでは確認できません"
            );
            findings.push(Finding::new(FindingKind::UnconfirmedResult, text).in_test(&test.id()));
        }
    }
    findings
}
