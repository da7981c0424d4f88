//! A test that is gone, and was not just renamed.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::tr;

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    // A test may be absent because only part of the suite ran, or because its shard was lost.
    let is_conclusive = context.suite.has_a_whole_run() && coverage.evidence.complete;
    let removed = context.history.removed.iter().filter(|_| is_conclusive);
    removed
        .map(|test| {
            Finding::new(
                FindingKind::Removed,
                tr!(both,
                    "the test has been removed, and what only it found still counts as untested. If the feature is gone too, make a new baseline or use `collect --fresh`",
                    "テストが削除されています。このテストだけが見つけた箇所は、未テストとして数えます。機能も削除した場合は、ベースラインを作り直すか `collect --fresh` を使ってください"
                ),
            )
            .in_test(&test.id)
            .weakening()
        })
        .collect()
}
