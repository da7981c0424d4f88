//! Passing tests that prove less than they seem to. Only a weakness that is new trips the gate.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind, Weakness};
use crate::lang::tr;

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let mut findings = Vec::new();
    for test in &coverage.test_records {
        for weakness in &test.weaknesses {
            let (kind, text) = match weakness {
                Weakness::NoCheck => (
                    FindingKind::NoCheck,
                    tr!(
                        both,
                        "the test acts, and checks nothing about the app",
                        "操作するだけで、アプリの状態を何も検証していません"
                    ),
                ),
                Weakness::WeakCheck => (
                    FindingKind::WeakCheck,
                    tr!(
                        both,
                        "all of the test's assertions would have passed before its actions",
                        "すべての検証が、操作の前でも成功する内容です"
                    ),
                ),
                Weakness::SwallowedFailure => (
                    FindingKind::SwallowedFailure,
                    tr!(
                        both,
                        "an assertion failed, and the test passed all the same",
                        "アサーションが失敗しているのに、テストは成功しています"
                    ),
                ),
            };
            let was_there =
                context.history.past_of(test).iter().any(|former| {
                    former.is_original && former.record.weaknesses.contains(weakness)
                });
            findings.push(Finding {
                weakens: !context.history.is_empty && !was_there,
                ..Finding::new(kind, text).in_test(&test.id)
            });
        }
    }
    findings
}
