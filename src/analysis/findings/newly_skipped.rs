//! A test that used to run, and is now skipped or expected to fail.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::evidence::run::Status;
use crate::lang::tr;

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let silenced = coverage.test_records.iter().filter_map(|test| {
        let used_to_count = context
            .history
            .past_of(test)
            .iter()
            .any(|former| former.record.status.ran() && !former.record.expected_to_fail);
        let how = match test.status {
            Status::Skipped => test.skip.as_deref().unwrap_or("skip"),
            _ if test.expected_to_fail => "test.fail()",
            _ => return None,
        };
        let text = tr!(
            both,
            "the test used to run, and is now switched off ({how})",
            "以前は実行されていたテストが無効になっています（{how}）"
        );
        used_to_count.then(|| {
            Finding::new(FindingKind::NewlySkipped, text)
                .in_test(&test.id)
                .weakening()
        })
    });
    silenced.collect()
}
