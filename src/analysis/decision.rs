//! Whether the loop goes on.

use std::collections::BTreeSet;

use super::context::Context;
use super::criteria;
use super::output::{Coverage, CriterionStatus, Decision, Reason};
use crate::evidence::DRAFT_TAG;

use crate::lang::Lang;
use crate::suite::Test;

impl Reason {
    pub fn explain(self, lang: Lang) -> &'static str {
        match self {
            Self::Complete => lang.pick("no gap is left", "未テストのマスはありません"),
            Self::TargetReached => lang.pick("the target is met", "目標を達成しました"),
            Self::MaxIterations => lang.pick("the last planned iteration is done", "イテレーションの上限に達しました"),
            Self::AgentIdle => lang.pick(
                "the iteration brought no new or changed test. Warning: the agent may have failed",
                "テストの追加も変更もありませんでした。警告: エージェントが失敗した可能性があります",
            ),
            Self::NoImprovement => lang.pick("the iteration tested and revealed nothing new", "新たにテストされたマスも、見つかったマスもありませんでした"),
            Self::Continue => lang.pick("there is more to do", "まだ取り組む余地があります"),
        }
    }
}

impl Decision {
    pub fn describe(self, lang: Lang) -> String {
        let (name, why) = (self.reason.to_string(), self.reason.explain(lang));
        if self.then.is_some() {
            crate::lang::tr!(
                lang,
                "continue: some drafts need a repair or another run",
                "続行: 修正または再実行が必要なドラフトがあります"
            )
        } else if self.goes_on {
            crate::lang::tr!(lang, "continue: {why}", "続行: {why}")
        } else {
            crate::lang::tr!(lang, "stop ({name}): {why}", "終了: {why}")
        }
    }
}

pub fn decide(context: &Context, coverage: &Coverage) -> Decision {
    let summary = &coverage.coverage_summary;
    let is_trusted =
        coverage.evidence.complete && !coverage.findings.iter().any(|finding| finding.weakens);
    let lacks_a_test = coverage
        .criteria
        .iter()
        .any(CriterionStatus::holds_the_loop)
        || coverage.lacks_a_viewpoint(context.inputs.config);
    let has_news = has_a_new_unnoticed_fault(context, coverage);
    let figure = summary
        .percentage
        .filter(|_| is_trusted && !lacks_a_test && !has_news);
    let planned = context.inputs.plans().count();
    let was_planned = context.iteration.plan.is_some();
    let reason = if figure.is_some() && summary.gaps() == 0 {
        Reason::Complete
    } else if figure.is_some_and(|figure| figure >= summary.target_percentage) {
        Reason::TargetReached
    } else if planned >= context.max_iterations as usize {
        Reason::MaxIterations
    } else if has_news
        || ran_a_new_probe(context)
        || criteria::one_newly_passes(context, &coverage.test_records)
    {
        Reason::Continue
    } else if was_planned && !brought_tests(context, coverage) {
        // Having nothing left to probe is no failure of an agent.
        if context.iteration.drafts.is_some() && coverage.evidence.complete {
            Reason::NoImprovement
        } else {
            Reason::AgentIdle
        }
    } else if was_planned
        && context
            .inputs
            .config
            .coverage_threshold
            .stop_if_no_improvement
        && !made_progress(context, coverage)
    {
        Reason::NoImprovement
    } else {
        Reason::Continue
    };
    let then =
        Some(reason).filter(|&reason| reason != Reason::Continue && has_unsound_drafts(context));
    let reason = if then.is_some() {
        Reason::Continue
    } else {
        reason
    };
    Decision {
        goes_on: reason == Reason::Continue,
        reason,
        then,
    }
}

/// Each holds the loop until one plan has asked for it.
fn has_a_new_unnoticed_fault(context: &Context, coverage: &Coverage) -> bool {
    let asked: BTreeSet<_> = context
        .inputs
        .plans()
        .flat_map(|plan| &plan.faults)
        .collect();
    coverage
        .unnoticed()
        .iter()
        .any(|(_, fault)| !asked.contains(&fault.id))
}

/// Whether a draft of this loop has failed, or has not run since the probes last changed the app's data.
fn has_unsound_drafts(context: &Context) -> bool {
    let files = || {
        context
            .iteration
            .drafts
            .iter()
            .flat_map(|drafts| &drafts.files)
    };
    let has_probed = ran_a_new_probe(context);
    context.suite.current().map(Test::latest).any(|run| {
        let has_run = run.iteration == context.iteration.number;
        let is_unsound = if has_run {
            run.test.status.has_failed()
        } else {
            has_probed
        };
        is_unsound
            && run.test.has_tag(DRAFT_TAG)
            && files().any(|draft| run.test.is_in(&draft.file))
    })
}

fn ran_a_new_probe(context: &Context) -> bool {
    context.suite.tests.iter().any(|test| {
        let mut runs = test
            .history
            .iter()
            .filter(|run| run.is_probe() && run.test.status.ran());
        runs.next()
            .is_some_and(|first| first.iteration == context.iteration.number)
    })
}

fn brought_tests(context: &Context, coverage: &Coverage) -> bool {
    let before = context
        .earlier
        .last()
        .into_iter()
        .flat_map(|earlier| &earlier.test_records);
    let before: BTreeSet<_> = before.map(|test| (&test.id, &test.steps_digest)).collect();
    let mut ran_now = coverage
        .test_records
        .iter()
        .filter(|test| test.iteration == coverage.iteration && test.status.ran());
    ran_now.any(|test| !before.contains(&(&test.id, &test.steps_digest)))
}

/// Held against every earlier iteration, so that a square which comes and goes cannot keep the loop alive.
fn made_progress(context: &Context, coverage: &Coverage) -> bool {
    let credit = coverage.coverage_summary.credit;
    let earlier = &context.board.earlier;
    let seen: BTreeSet<_> = earlier.iter().flat_map(|earlier| &earlier.known).collect();
    let credited: BTreeSet<_> = earlier
        .iter()
        .flat_map(|earlier| earlier.credited(credit))
        .collect();
    let wants_viewpoints = context.inputs.config.viewpoints.target.is_some();
    let most_viewpoints = coverage.trend.iter().map(|point| point.viewpoints).max();
    wants_viewpoints && Some(coverage.coverage_summary.viewpoints.done()) > most_viewpoints
        || coverage.squares().any(|square| {
            !seen.contains(square.id())
                || (coverage.is_credited(square) && !credited.contains(square.id()))
        })
}
