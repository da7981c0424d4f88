//! What a tracker holds about one story, whichever tracker it is.

use super::phrase::key;
use crate::lang::tr;
use crate::words;

#[derive(Clone, Debug)]
pub struct Issue {
    /// As people know it: `US001`, `T003` or `SHOP-42`.
    pub id: String,
    /// What the tracker knows it by: a path or a UUID.
    pub handle: String,
    /// A path or a web address.
    pub url: String,
    pub title: String,
    pub status: Status,
    pub labels: Vec<String>,
    pub body: String,
}

impl Issue {
    pub fn is_settled(&self) -> bool {
        self.status == Status::Done || self.status.is_under_way()
    }

    pub fn is_test_task(&self) -> bool {
        self.labels.iter().any(|label| key(label) == "tests")
    }
}

#[derive(Clone, Debug)]
pub struct Comment {
    /// Where a person finds it.
    pub place: String,
    pub body: String,
}

#[derive(Debug)]
pub struct TrackedStory {
    pub story: Issue,
    pub tasks: Vec<Issue>,
    /// The oldest first.
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "title_case")]
pub enum Status {
    Backlog,
    Todo,
    InProgress,
    ToReview,
    ToRework,
    Done,
    Canceled,
    /// As it was typed. Such a task is left alone, like one in progress.
    #[strum(transparent)]
    Other(String),
}

impl Status {
    pub fn named(name: &str) -> Self {
        let statuses = [
            (&words::TASK_IN_BACKLOG, Self::Backlog),
            (&words::TASK_TO_DO, Self::Todo),
            (&words::TASK_IN_PROGRESS, Self::InProgress),
            (&words::TASK_IN_REVIEW, Self::ToReview),
            (&words::TASK_IN_REWORK, Self::ToRework),
            (&words::TASK_DONE, Self::Done),
            (&words::TASK_CANCELED, Self::Canceled),
        ];
        let key = key(name);
        match statuses
            .into_iter()
            .find(|(concept, _)| concept.is_all_of(&key))
        {
            Some((_, status)) => status,
            None if name.trim().is_empty() => Self::Other(tr!("no status", "ステータスなし")),
            None => Self::Other(name.trim().to_owned()),
        }
    }

    pub fn is_unstarted(&self) -> bool {
        matches!(self, Self::Backlog | Self::Todo)
    }

    pub fn is_under_way(&self) -> bool {
        !self.is_unstarted() && !matches!(self, Self::Done | Self::Canceled)
    }
}
