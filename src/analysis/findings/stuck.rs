//! Gaps that plans have asked for in vain.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::{Lang, tr};

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let stuck = coverage.squares().filter(|square| square.gap().is_stuck());
    stuck
        .map(|square| {
            let (en, ja) = (square.describe(Lang::En), square.describe(Lang::Ja));
            let times = square.gap().times_planned;
            let text = tr!(
                both,
                "{en} was planned {times} times and is still a gap",
                "{ja} は {times} 回計画されましたが、未テストのままです"
            );
            Finding::new(FindingKind::Stuck, text).on_page(square.page())
        })
        .collect()
}
