//! What a tracker holds about one story, whichever tracker it is.

use super::phrase::key;
use crate::lang::tr;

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
        match key(name).as_str() {
            "backlog" | "バックログ" => Self::Backlog,
            "todo" | "未着手" => Self::Todo,
            "inprogress" | "進行中" | "作業中" | "対応中" => Self::InProgress,
            "toreview" | "inreview" | "レビュー待ち" | "レビュー中" => Self::ToReview,
            "torework" | "差し戻し" | "要修正" => Self::ToRework,
            "done" | "完了" => Self::Done,
            "canceled" | "cancelled" | "キャンセル" | "中止" => Self::Canceled,
            _ if name.trim().is_empty() => Self::Other(tr!("no status", "ステータスなし")),
            _ => Self::Other(name.trim().to_owned()),
        }
    }

    pub fn is_unstarted(&self) -> bool {
        matches!(self, Self::Backlog | Self::Todo)
    }

    pub fn is_under_way(&self) -> bool {
        !self.is_unstarted() && !matches!(self, Self::Done | Self::Canceled)
    }
}
