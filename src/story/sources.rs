//! What a story's plan is made from: the tracker and the project's test configs.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::conventions::{Conventions, is_config};
use super::issue::TrackedStory;
use super::tracker::files::read_text;
use super::tracker::{Tracker, Wanted};
use crate::config::Config;
use crate::config::environment::variable;
use crate::evidence::mask::Masker;
use crate::workspace::files;

/// A pull request is checked out without a branch, so CI names it.
fn branch() -> String {
    let from_git = || {
        String::from_utf8(
            Command::new("git")
                .args(["branch", "--show-current"])
                .output()
                .ok()?
                .stdout,
        )
        .ok()
    };
    let named = ["GITHUB_HEAD_REF", "CI_COMMIT_REF_NAME"]
        .into_iter()
        .find_map(variable);
    named.or_else(from_git).unwrap_or_default()
}

/// Testers paste passwords into their notes, so all of it is masked.
pub fn tracked_story(masker: &Masker, tracker: &dyn Tracker, named: &str) -> Result<TrackedStory> {
    let mut tracked_story = match named {
        "" => tracker.read(&Wanted::Current {
            branch: branch().trim(),
        })?,
        _ => tracker.read(&Wanted::Named(named))?,
    };
    let issues = tracked_story
        .tasks
        .iter_mut()
        .chain([&mut tracked_story.story])
        .flat_map(|issue| [&mut issue.title, &mut issue.body]);
    for text in issues.chain(
        tracked_story
            .comments
            .iter_mut()
            .map(|comment| &mut comment.body),
    ) {
        *text = masker.mask(text);
    }
    Ok(tracked_story)
}

pub fn conventions(config: &Config, masker: &Masker, warnings: &mut Vec<String>) -> Conventions {
    let folder = config
        .playwright_agent
        .vscode_workspace
        .as_deref()
        .unwrap_or(Path::new("."));
    let mut names = files::names_in(folder);
    names.retain(|name| is_config(name));
    names.extend(
        folder
            .join(Conventions::GUIDE)
            .exists()
            .then(|| Conventions::GUIDE.to_owned()),
    );
    let mut texts = Vec::new();
    for name in names {
        match read_text(&folder.join(&name)) {
            Ok(text) => texts.push((name, masker.mask(&text))),
            Err(cause) => warnings.push(format!("{cause:#}")),
        }
    }
    Conventions::read(&texts)
}
