//! The test task: eleven sections. Other tools look for the English headings, so a Japanese task keeps them in comments.

mod context;
mod follow_up;
pub mod sections;
mod tests_planned;

use self::sections::Inputs;
use super::entry::Layer;
use super::markdown::escape;
use super::replan::{Action, Operation};
use crate::lang::{Lang, tr};
use crate::text::hash;
use crate::text::markdown::longest_backtick_run;

pub struct Task {
    pub title: String,
    pub body: String,
    /// A word in the body that changes whenever the plan does.
    pub stamp: String,
}

fn body(inputs: &Inputs) -> String {
    let sections = [
        ("Context", "背景", context::context(inputs)),
        (
            "Risk Priority Matrix",
            "リスク優先度マトリクス",
            tests_planned::matrix(inputs),
        ),
        (
            "E2E Tests",
            "E2E テスト",
            tests_planned::layer(inputs, Layer::E2e),
        ),
        (
            "Integration Tests",
            "結合テスト",
            tests_planned::layer(inputs, Layer::Integration),
        ),
        (
            "Unit Tests",
            "単体テスト",
            tests_planned::layer(inputs, Layer::Unit),
        ),
        (
            "Critical Path Coverage",
            "重要経路の網羅",
            tests_planned::critical_path(inputs),
        ),
        (
            "Definition of Done",
            "完了条件",
            follow_up::definition_of_done(inputs),
        ),
        (
            "Existing Tests to Fix/Update",
            "修正・更新する既存テスト",
            follow_up::existing_tests(inputs),
        ),
        (
            "Infrastructure Changes",
            "インフラの変更",
            follow_up::infrastructure(inputs),
        ),
        (
            "Documentation Updates",
            "ドキュメントの更新",
            follow_up::documentation(inputs),
        ),
        (
            "Legacy Code Cleanup",
            "不要なコードの整理",
            follow_up::cleanup(inputs),
        ),
    ];
    sections
        .map(|(en, ja, text)| {
            tr!(
                inputs.lang,
                "## {en}\n\n{text}\n",
                "## {ja}\n\n<!--\n## {en}\n-->\n\n{text}\n"
            )
        })
        .join("\n")
}

pub fn render(inputs: &Inputs) -> Task {
    let title = format!("Tests for Story: {}", inputs.plan.story.title);
    // Viewpoints come and go with any test, and are no change of plan.
    let plan = body(&Inputs {
        viewpoints: &[],
        ..*inputs
    });
    let (stamp, body) = (
        format!("othello-{}", hash(format!("{title}\n{plan}"))),
        body(inputs),
    );
    Task {
        title,
        body: format!("{body}\n---\n\nPlan: `{stamp}`\n"),
        stamp,
    }
}

impl Task {
    /// The task as a document of its own.
    pub fn preview(&self) -> String {
        format!("# {}\n\n{}", escape(&self.title), self.body)
    }
}

/// What is said on a task that is replanned. The earlier text is kept, since a person may have added to it.
pub fn comment(operation: &Operation, lang: Lang) -> String {
    let (action, task, reason) = (&operation.action, operation.task, &operation.reason);
    let (id, earlier) = task.map_or(("", ""), |task| (&task.id, task.body.trim()));
    if *action == Action::Obsolete {
        return tr!(
            lang,
            "Othello canceled {id}: {reason}.\n",
            "Othello が {id} をキャンセルしました: {reason}\n"
        );
    }
    let fence = "`".repeat(longest_backtick_run(earlier).max(2) + 1);
    tr!(
        lang,
        "Othello replanned {id}: {reason}. It read as follows before.\n\n{fence}\n{earlier}\n{fence}\n",
        "Othello が {id} を計画し直しました: {reason}。変更前の内容は次のとおりです。\n\n{fence}\n{earlier}\n{fence}\n"
    )
}
