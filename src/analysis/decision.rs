//! Whether the loop goes on.

use std::collections::BTreeSet;

use super::context::Context;
use super::criteria;
use super::output::{Coverage, CriterionStatus, Decision, Reason};
use crate::config::CoverageThreshold;
use crate::evidence::DRAFT_TAG;
use crate::lang::{Lang, count, tr};
use crate::risk::Level;
use crate::suite::Test;
use crate::suite::execution::Execution;

const CLOSE_HIGH_RISK: &str = "coverage_threshold: { continue_if_high_risk: true }";

impl Coverage {
    /// Why the loop goes on or stops.
    pub fn explain_decision(&self, lang: Lang) -> String {
        let target = self.coverage_summary.target_percentage;
        match self.decision.reason {
            _ if self.decision.then.is_some() => tr!(
                lang,
                "some drafts need a repair or another run",
                "修正または再実行が必要なドラフトがあります"
            ),
            Reason::Complete => tr!(lang, "no gap is left", "未テストの箇所はありません"),
            Reason::AllSetAside => tr!(
                lang,
                "each gap that is left has been set aside",
                "残りの未テスト箇所はすべて保留されています"
            ),
            Reason::TargetReached => tr!(
                lang,
                "the target of {target}% is met",
                "目標の {target}% を達成しました"
            ),
            Reason::MaxIterations => tr!(
                lang,
                "the last planned iteration is done",
                "イテレーションの上限に達しました"
            ),
            Reason::AgentIdle => tr!(
                lang,
                "the iteration brought no new or changed test. Warning: the agent may have failed",
                "テストの追加も変更もありませんでした。警告: エージェントが失敗した可能性があります",
            ),
            Reason::NoImprovement => tr!(
                lang,
                "the iteration tested and revealed nothing new",
                "新たにテストされた箇所も、見つかった箇所もありませんでした"
            ),
            Reason::Continue => tr!(lang, "there is more to do", "まだ取り組む余地があります"),
        }
    }

    pub fn describe_decision(&self, lang: Lang) -> String {
        let (name, why) = (
            self.decision.reason.to_string(),
            self.explain_decision(lang),
        );
        match (self.decision.goes_on, lang) {
            (true, _) => tr!(lang, "continue: {why}", "続行: {why}"),
            (false, Lang::En) => format!("stop ({name}): {why}"),
            (false, Lang::Ja) => format!("終了: {why}"),
        }
    }

    pub fn high_risk_gaps(&self) -> usize {
        let gaps = self
            .squares()
            .filter(|&square| self.board().is_a_gap(square));
        gaps.filter(|gap| Level::of_priority(gap.gap().priority()) == Level::High)
            .count()
    }

    /// What a loop that has met its target leaves behind, and the way to go on.
    pub fn describe_open_risks(&self, lang: Lang) -> Option<String> {
        let number = self.high_risk_gaps();
        let gaps = count(number, "high-risk gap");
        (self.decision.reason == Reason::TargetReached && number > 0).then(|| tr!(
            lang,
            "That leaves {gaps}. To go on until none is left, put this in the config: {CLOSE_HIGH_RISK}",
            "高リスクの未テスト箇所が {number} 件残っています。なくなるまで続けるには、設定に次を追加してください: {CLOSE_HIGH_RISK}"
        ))
    }

    /// `plan` asks again, since the config may have changed since the analysis.
    pub fn meets(&self, threshold: &CoverageThreshold) -> bool {
        self.coverage_summary.percentage >= Some(threshold.target_percentage)
            && !(threshold.continue_if_high_risk && self.high_risk_gaps() > 0)
    }
}

pub fn decide(context: &Context, coverage: &Coverage) -> Decision {
    let summary = &coverage.coverage_summary;
    let is_trusted =
        coverage.evidence.is_sound() && !coverage.findings.iter().any(|finding| finding.weakens);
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
    } else if figure.is_some() && coverage.meets(&context.inputs.config.coverage_threshold) {
        Reason::TargetReached
    } else if figure.is_some() && coverage.is_all_set_aside() {
        Reason::AllSetAside
    } else if planned >= context.max_iterations as usize {
        Reason::MaxIterations
    } else if has_news
        || new_probes(context).next().is_some()
        || criteria::one_newly_passes(context, &coverage.test_records)
    {
        Reason::Continue
    } else if was_planned && !brought_tests(context, coverage) {
        // Having nothing left to probe is no failure of an agent.
        if context.iteration.drafts.is_some() && coverage.evidence.is_sound() {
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

/// Whether a draft of this loop has failed, proves nothing, or has not run since the probes last changed the app's data.
fn has_unsound_drafts(context: &Context) -> bool {
    let Some(drafts) = &context.iteration.drafts else {
        return false;
    };
    let has_written = new_probes(context).any(Execution::is_a_probe_that_wrote);
    context.suite.current().map(Test::latest).any(|run| {
        let is_unsound = if run.iteration == context.iteration.number {
            run.test.status.has_failed() || run.checks_prove_nothing()
        } else {
            has_written || run.iteration <= drafts.written_in
        };
        is_unsound
            && run.test.has_tag(DRAFT_TAG)
            && drafts.files.iter().any(|draft| run.test.is_in(&draft.file))
    })
}

/// The probes that ran for the first time in this iteration.
fn new_probes<'c>(context: &'c Context) -> impl Iterator<Item = &'c Execution<'c>> {
    let first_runs = context.suite.tests.iter().filter_map(|test| {
        let mut runs = test.history.iter();
        runs.find(|run| run.is_probe() && run.test.status.ran())
    });
    first_runs.filter(|first| first.iteration == context.iteration.number)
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
