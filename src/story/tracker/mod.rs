//! What `plan --story` needs of a tracker.

pub mod files;

use anyhow::Result;

use super::issue::{Issue, TrackedStory};
use crate::exit::Exit;
use crate::lang::tr;

/// Which story to read.
pub enum Wanted<'a> {
    /// An id or a path from the command line.
    Named(&'a str),
    /// The story in this git branch's name, or else the only one in To Review.
    Current { branch: &'a str },
}

pub struct TaskText {
    pub title: String,
    pub body: String,
}

pub trait Tracker {
    fn read(&self, wanted: &Wanted) -> Result<TrackedStory>;
    /// Adds a test task to the story, in Backlog.
    fn create(&self, story: &Issue, draft: &TaskText) -> Result<Issue>;
    fn update(&self, task: &Issue, draft: &TaskText) -> Result<()>;
    fn cancel(&self, task: &Issue) -> Result<()>;
    fn comment(&self, task: &Issue, text: &str) -> Result<()>;
}

/// The number of a story's id, such as `US001`, in a branch's name or at the start of a title.
pub fn story_number(text: &str) -> Option<u32> {
    crate::text::pattern!(ID, r"(?:^|[^a-z0-9])us-?([0-9]+)");
    ID.captures(&crate::story::phrase::fold(text))?[1]
        .parse()
        .ok()
}

/// Splits `US001: Title`.
pub fn split_title(title: &str) -> Option<(String, &str)> {
    crate::text::pattern!(
        TITLE,
        r"^\W*([A-Za-zＡ-Ｚａ-ｚ]+-?[0-9０-９]+)\s*(?:[:：.\]–—-]|\s)\s*(.*)$"
    );
    let (_, [id, rest]) = TITLE.captures(title)?.extract();
    Some((crate::story::phrase::fold(id).to_uppercase(), rest))
}

/// `names` are those of the stories in To Review.
pub fn no_single_story(names: &[&str], place: &str) -> anyhow::Error {
    let found = match names {
        [] => tr!("no story is", "ストーリーはありません"),
        _ => tr!(
            "{} are all",
            "ストーリーが複数あります（{}）",
            names.join(", ")
        ),
    };
    Exit::Input.because(tr!("the git branch names no story of {place}, and {found} in To Review; name one, as in `--story US001`", "git のブランチ名に {place} のストーリーが含まれず、To Review の{found}。`--story US001` のように指定してください"))
}
