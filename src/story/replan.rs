//! What to do with the test tasks that a story has already.

use serde::Serialize;

use super::entry::Entry;
use super::issue::{Issue, Status};
use super::plan::Plan;
use crate::lang::{Lang, tr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Action {
    Keep,
    Update,
    Obsolete,
    Create,
}

#[derive(Debug)]
pub struct Operation<'a> {
    pub action: Action,
    /// `None` for a task that is yet to be created.
    pub task: Option<&'a Issue>,
    pub reason: String,
}

/// `stamp` stands in the text of a task that holds this very plan, however a tracker or a person has reformatted it.
pub fn replan<'a>(plan: &Plan, tasks: &'a [Issue], stamp: &str, lang: Lang) -> Vec<Operation<'a>> {
    let tasks: Vec<_> = tasks.iter().filter(|task| task.is_test_task()).collect();
    let is_needed =
        plan.tests().any(Entry::is_to_write) || !tasks.iter().any(|task| task.is_settled());
    let unstarted = || {
        tasks
            .iter()
            .filter(|task| task.status.is_unstarted() && is_needed)
    };
    let holder = unstarted()
        .find(|task| task.body.contains(stamp))
        .or(unstarted().next());
    let operation = |task: &&'a Issue| {
        let status = &task.status;
        let (action, reason) = match holder {
            _ if task.status.is_under_way() => (
                Action::Keep,
                tr!(
                    lang,
                    "work in progress ({status}) is not replanned",
                    "作業中（{status}）のため、計画し直しません"
                ),
            ),
            _ if !task.status.is_unstarted() => (
                Action::Keep,
                tr!(
                    lang,
                    "a {status} task is never changed",
                    "{status} のタスクは変更しません"
                ),
            ),
            Some(holder) if holder.handle != task.handle => {
                let id = &holder.id;
                (
                    Action::Obsolete,
                    tr!(
                        lang,
                        "{id} holds the story's test plan",
                        "このストーリーのテスト計画は {id} にあります"
                    ),
                )
            }
            Some(_) if task.body.contains(stamp) => (
                Action::Keep,
                tr!(lang, "it holds this plan already", "この計画と同じ内容です"),
            ),
            Some(_) => (
                Action::Update,
                tr!(lang, "the plan has changed", "計画が変わりました"),
            ),
            None => (
                Action::Obsolete,
                tr!(
                    lang,
                    "every planned test exists, or belongs to another task",
                    "計画したテストはすべて作成済みか、別のタスクに含まれています"
                ),
            ),
        };
        Operation {
            action,
            task: Some(*task),
            reason,
        }
    };
    let mut operations: Vec<_> = tasks.iter().map(operation).collect();
    if is_needed && holder.is_none() && !tasks.iter().any(|task| task.status.is_under_way()) {
        let reason = match tasks
            .iter()
            .rfind(|task| task.status == Status::Done)
            .map(|task| &task.id)
        {
            Some(done) => tr!(
                lang,
                "a follow-up to {done}, which lacks some of the planned tests",
                "{done} に含まれないテストのフォローアップです"
            ),
            None => tr!(
                lang,
                "the story has no test task",
                "このストーリーにはテストタスクがありません"
            ),
        };
        operations.push(Operation {
            action: Action::Create,
            task: None,
            reason,
        });
    }
    operations
}
