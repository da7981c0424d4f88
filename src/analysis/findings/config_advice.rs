//! Rules that match nothing, and patterns that the config might want.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::tr;

pub fn find(context: &Context, _: &Coverage) -> Vec<Finding> {
    let unused = context.board.unused_rules.iter().map(|rule| {
        Finding::new(
            FindingKind::UnusedRule,
            tr!(
                both,
                "the rule {rule} matches nothing",
                "ルール {rule} は何にも一致しません"
            ),
        )
    });
    let suggested = context.board.suggestions.iter().map(|(pattern, pages)| {
        let (number, examples) = (pages.len(), pages[..pages.len().min(3)].join(", "));
        let text = tr!(both,
            "{number} pages fit {pattern}, such as {examples}. If they are one page, list that under `coverage.patterns`",
            "{number} ページが {pattern} に当てはまります（例: {examples}）。同じページであれば `coverage.patterns` に追加してください"
        );
        Finding::new(FindingKind::PatternSuggestion, text)
    });
    unused.chain(suggested).collect()
}
