//! Controls that a screen reader cannot name, and that a test cannot find by role and name.

use itertools::Itertools;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::{Lang, count, tr};

const EXAMPLES: usize = 5;

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let unnamed = coverage.controls.iter().filter(|control| control.unnamed);
    let by_page = unnamed
        .filter_map(|control| Some((control.pages.first()?, control)))
        .into_group_map();
    let findings = by_page.into_iter().map(|(page, unnamed)| {
        let (number, controls) = (unnamed.len(), count(unnamed.len(), "control"));
        let examples = |lang: Lang| {
            let first = unnamed.iter().take(EXAMPLES);
            first
                .map(|control| {
                    format!(
                        "{} {}",
                        lang.role(&control.role),
                        lang.quote(control.label_or_role())
                    )
                })
                .join(", ")
        };
        let (examples, examples_ja) = (examples(Lang::En), examples(Lang::Ja));
        let text = tr!(
            both,
            "{page} has {controls} with no accessible name: {examples}",
            "{page} に、アクセシブルな名前のないコントロールが {number} 個あります: {examples_ja}"
        );
        Finding::new(FindingKind::UnnamedControl, text).on_page(page)
    });
    findings.collect()
}
