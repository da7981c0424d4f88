//! Evidence that leaves open how the runs are related.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::{count, tr};

pub fn find(context: &Context, _: &Coverage) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(first) = context.suite.ambiguous.first() {
        let (number, tests) = (
            context.suite.ambiguous.len(),
            count(context.suite.ambiguous.len(), "test"),
        );
        let text = tr!(
            both,
            "several runs of {tests} were collected together. A failure in any of them counts, and a test that the last one lacks is removed. If they are different environments, collect each with `--label NAME`. If one replaces another, run `analyze` between them",
            "{number} 件のテストについて、複数回の実行がまとめて取り込まれています。どれかで失敗していれば失敗とし、最後の実行にないテストは削除されたものとします。環境が異なる場合は `--label 名前` を付けて collect してください。実行し直した場合は、間に `analyze` を実行してください"
        );
        findings.push(Finding::new(FindingKind::UnlabelledRuns, text).in_test(first));
    }
    findings
}
