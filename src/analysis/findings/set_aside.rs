//! The gaps that someone has declined to test. They still count, so a reviewer must decide.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::evidence::set_aside::SetAside;
use crate::lang::{Lang, Text};

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let gaps = coverage.gaps();
    let finding = |entry: &SetAside| {
        let gap = gaps.iter().find(|gap| entry.squares.contains(gap.id()))?;
        let text = Text {
            en: entry.describe(Lang::En),
            ja: entry.describe(Lang::Ja),
        };
        Some(Finding::new(FindingKind::SetAside, text).on_page(gap.page()))
    };
    coverage.set_aside.iter().filter_map(finding).collect()
}
