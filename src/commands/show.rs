//! `othello show` and `othello set-aside`, which work on the latest analysis.

use anyhow::Result;
use itertools::Itertools;

use super::context::Context;
use crate::analysis::lookup::Found;
use crate::analysis::output::Coverage;
use crate::evidence::set_aside::{Ground, SetAside};
use crate::exit::Exit;
use crate::lang::tr;
use crate::store::{self, set_aside};
use crate::text::one_line;

/// With what is set aside now, which may be more than when it was made.
pub fn latest_analysis(context: &Context) -> Result<Coverage> {
    let flags = context.flags;
    let last = context.workspace.closed_iterations().pop().ok_or_else(|| {
        Exit::Input.because(tr!(
            "nothing has been analyzed yet; run the tests, `othello collect{flags}` and `othello analyze{flags}` first",
            "分析結果がまだありません。先にテストを実行し、`othello collect{flags}` と `othello analyze{flags}` を実行してください"
        ))
    })?;
    let mut coverage: Coverage = store::analysis(context.workspace, last)?;
    coverage.set_aside = set_aside::read()?;
    Ok(coverage)
}

/// Returns the new entry. Without a ground and a reason, it takes an earlier one back.
pub fn set_aside(
    context: &Context,
    query: &str,
    why: Option<(Ground, &str)>,
) -> Result<Option<SetAside>> {
    let (coverage, lang) = (latest_analysis(context)?, context.lang);
    let (name, gaps) = match coverage.look_up(query) {
        Found::Square(square) => (
            square.describe(lang),
            Vec::from_iter(coverage.board().is_a_gap(square).then_some(square)),
        ),
        Found::Features(features) if features.len() == 1 => {
            (features[0].describe(lang), features[0].gaps.clone())
        }
        _ => {
            return Err(Exit::Usage.because(tr!(
                "\"{query}\" does not name exactly one feature; `othello show` gives the ids",
                "「{query}」では機能を 1 つに特定できません。ID は `othello show` で確認できます"
            )));
        }
    };
    if gaps.is_empty() {
        return Err(Exit::Usage.because(tr!(
            "{name} has no gap",
            "{name} に未テストの箇所はありません"
        )));
    }
    let squares = gaps.iter().map(|gap| gap.id().clone()).collect_vec();
    let mut all = coverage.set_aside.clone();
    for entry in &mut all {
        entry.squares.retain(|id| !squares.contains(id));
    }
    all.retain(|entry| !entry.squares.is_empty());
    let entry = why.map(|(ground, reason)| SetAside {
        name,
        ground,
        reason: context.masker.mask(&one_line(reason)),
        squares,
    });
    all.extend(entry.clone());
    set_aside::write(&all)?;
    Ok(entry)
}
