//! Carries out what was decided about a story's test tasks, and says what that was.

use anyhow::Result;

use super::issue::{Issue, Status};
use super::plan::Plan;
use super::replan::{Action, Operation};
use super::task::{self, Task};
use super::tracker::{TaskText, Tracker};
use crate::lang::{Lang, tr};
use crate::text::shorten;

/// Returns the task that it created.
pub fn apply(
    lang: Lang,
    tracker: &dyn Tracker,
    story: &Issue,
    operations: &[Operation],
    Task { title, body, .. }: Task,
) -> Result<Option<Issue>> {
    let (draft, mut created) = (TaskText { title, body }, None);
    for operation in operations {
        let explain = |task| tracker.comment(task, &task::comment(operation, lang));
        match (operation.action, operation.task) {
            (Action::Create, _) => created = Some(tracker.create(story, &draft)?),
            (Action::Update, Some(task)) => {
                explain(task).and_then(|()| tracker.update(task, &draft))?
            }
            (Action::Obsolete, Some(task)) => explain(task).and_then(|()| tracker.cancel(task))?,
            _ => {}
        }
    }
    Ok(created)
}

/// The lines of the log.
pub fn describe(plan: &Plan, operations: &[Operation], lang: Lang) -> Vec<String> {
    let mut lines = Vec::new();
    let (Issue { id, title, .. }, scenarios, tests) =
        (&plan.story, plan.entries.len(), plan.tests().count());
    lines.push(tr!(
        lang,
        "{id} {title}: {tests} tests selected from {scenarios} scenarios",
        "{id} {title}: シナリオ {scenarios} 件からテストを {tests} 件選びました"
    ));
    for entry in plan.tests() {
        let layer = entry
            .choice
            .layer
            .map(|layer| layer.label(lang))
            .unwrap_or_default();
        let note = if entry.covered_by.is_empty() {
            String::new()
        } else {
            tr!(lang, " (has a test)", "（テストあり）")
        };
        lines.push(format!(
            "  {:>2}  {layer:<11} {} {}{note}",
            entry.score.priority(),
            entry.tag,
            shorten(&entry.title, 100)
        ));
    }
    for operation in operations {
        let (action, task, reason) = (operation.action, operation.task, &operation.reason);
        let task = task.map(|task| format!(" {}", task.id)).unwrap_or_default();
        lines.push(format!("{action}{task}: {reason}"));
    }
    lines
}

/// The task that holds the story's plan, of those that are kept.
pub fn holder<'a>(operations: &[Operation<'a>]) -> Option<&'a Issue> {
    let kept = operations
        .iter()
        .filter(|operation| matches!(operation.action, Action::Keep | Action::Update));
    let tasks = kept
        .filter_map(|operation| operation.task)
        .filter(|task| task.status != Status::Canceled);
    tasks.max_by_key(|task| (task.status.is_unstarted(), task.status.is_under_way()))
}
