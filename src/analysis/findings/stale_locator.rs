//! A failed test whose locator matched nothing, although the app had done nothing wrong.

use itertools::Itertools;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::evidence::run::Status;
use crate::lang::tr;

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let failed = coverage.tests_with(Status::Failed);
    failed
        .filter_map(|test| {
            let diagnosis = test
                .diagnosis
                .as_ref()
                .filter(|diagnosis| diagnosis.matched_nothing && diagnosis.cause.is_none())?;
            let (step, call) = (diagnosis.step, &diagnosis.call);
            let nearest = diagnosis
                .nearest
                .iter()
                .map(|candidate| &candidate.locator)
                .join("; ");
            let text = if nearest.is_empty() {
                tr!(
                    both,
                    "step {step}, {call}, matched nothing",
                    "ステップ {step}（{call}）に一致する要素がありません"
                )
            } else {
                tr!(
                    both,
                    "step {step}, {call}, matched nothing. Nearest: {nearest}",
                    "ステップ {step}（{call}）に一致する要素がありません。近い候補: {nearest}"
                )
            };
            Some(Finding {
                page: diagnosis.page.clone(),
                ..Finding::new(FindingKind::StaleLocator, text).in_test(&test.id)
            })
        })
        .collect()
}
