//! Gaps that a test seems to operate, and does not.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::board::square::{ControlSquare, Square};
use crate::lang::{Lang, tr};

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let finding = |control: &ControlSquare| {
        let (step, square) = (control.idle_step.as_ref()?, Square::Control(control));
        let [(en, why), (ja, why_ja)] =
            [Lang::En, Lang::Ja].map(|lang| (square.describe(lang), step.cause.explain(lang)));
        let text = tr!(
            both,
            "{en} is not tested. {why}",
            "{ja}は未テストです。{why_ja}"
        );
        Some(
            Finding::new(FindingKind::IdleStep, text)
                .in_test(&step.test)
                .on_page(square.page()),
        )
    };
    coverage.controls.iter().filter_map(finding).collect()
}
