//! How each of a story's criteria stands, by the tests that carry its tag.

use super::context::Context;
use super::output::{Coverage, CriterionState, CriterionStatus, Reason, TestRecord};
use crate::board::inputs::Inputs;
use crate::evidence::criterion::Criterion;
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::risk::Level;

impl CriterionState {
    /// A test that was skipped, or whose trace shows no check, proves nothing.
    pub fn of_test(test: &TestRecord) -> Self {
        let is_traced = !test.steps_digest.is_empty();
        if !test.status.ran() {
            Self::Missing
        } else if test.status == Status::Failed || test.expected_to_fail {
            Self::Failing
        } else if is_traced && test.checks.is_empty() {
            Self::Missing
        } else {
            Self::Passing
        }
    }

    pub fn among_tests(criterion: &Criterion, tests: &[TestRecord]) -> Self {
        tests_of(criterion, tests)
            .map(Self::of_test)
            .max()
            .unwrap_or(Self::Missing)
    }

    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Missing => tr!(lang, "missing", "未作成"),
            Self::Passing => tr!(lang, "passing", "成功"),
            Self::Failing => tr!(lang, "failing", "失敗"),
        }
    }
}

impl CriterionStatus {
    pub fn rank(&self, lang: Lang) -> String {
        let priority = self.priority;
        match self.must {
            true => tr!(lang, "{priority} (must)", "{priority}（必須）"),
            false => priority.to_string(),
        }
    }

    pub fn holds_the_loop(&self) -> bool {
        self.must && self.state == CriterionState::Missing
    }
}

pub fn tests_of<'a>(
    criterion: &Criterion,
    tests: &'a [TestRecord],
) -> impl Iterator<Item = &'a TestRecord> {
    tests.iter().filter(|test| is_tagged(test, &criterion.tag))
}

pub fn is_tagged(test: &TestRecord, tag: &str) -> bool {
    test.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
}

/// Each plan hands on the criteria of the one before.
fn planned<'a>(inputs: &Inputs<'a>) -> &'a [Criterion] {
    inputs.plans().last().map_or(&[], |plan| &plan.criteria)
}

pub fn judge(inputs: &Inputs, tests: &[TestRecord]) -> Vec<CriterionStatus> {
    let judge = |criterion: &Criterion| {
        let priority = criterion.impact.saturating_mul(criterion.probability);
        CriterionStatus {
            id: criterion.tag.trim_start_matches('@').to_owned(),
            tag: criterion.tag.clone(),
            story: criterion.story.clone(),
            title: criterion.title.clone(),
            priority,
            must: Level::of_priority(priority) == Level::High,
            state: CriterionState::among_tests(criterion, tests),
            tests: tests_of(criterion, tests)
                .map(|test| test.id.clone())
                .collect(),
        }
    };
    planned(inputs).iter().map(judge).collect()
}

/// Whether a criterion passes that passed in no earlier iteration.
pub fn one_newly_passes(context: &Context, tests: &[TestRecord]) -> bool {
    planned(context.inputs).iter().any(|criterion| {
        let passes =
            |tests| CriterionState::among_tests(criterion, tests) == CriterionState::Passing;
        passes(tests)
            && !context
                .earlier
                .iter()
                .any(|earlier| passes(&earlier.test_records))
    })
}

/// Whether a loop that has stopped goes on after all. Each criterion can bring that about once, so the loop still ends.
pub fn reopen(coverage: &Coverage, criteria: &[Criterion]) -> bool {
    let is_new = |criterion: &&Criterion| {
        coverage
            .criteria
            .iter()
            .all(|known| known.tag != criterion.tag)
    };
    let is_missing = |criterion| {
        CriterionState::among_tests(criterion, &coverage.test_records) == CriterionState::Missing
    };
    coverage.decision.reason != Reason::MaxIterations
        && criteria.iter().filter(is_new).any(is_missing)
}

/// The failing, then the missing, then the passing.
pub fn by_urgency(criteria: &[CriterionStatus]) -> Vec<&CriterionStatus> {
    let mut sorted: Vec<_> = criteria.iter().collect();
    sorted.sort_by_key(|criterion| {
        (
            criterion.state == CriterionState::Passing,
            criterion.state == CriterionState::Missing,
        )
    });
    sorted
}

/// The counts, as every output shows them.
pub fn describe(criteria: &[CriterionStatus], lang: Lang) -> String {
    let count = |state| {
        criteria
            .iter()
            .filter(|criterion| criterion.state == state)
            .count()
    };
    let [passing, failing, missing] = [
        CriterionState::Passing,
        CriterionState::Failing,
        CriterionState::Missing,
    ]
    .map(count);
    let all = criteria.len();
    tr!(
        lang,
        "{all} ({passing} passing, {failing} failing, {missing} missing)",
        "{all} 件（成功 {passing}、失敗 {failing}、未作成 {missing}）"
    )
}
