//! What a story's plan is made from: the tracker, the project's test configs and the last analysis.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::analysis::coverage::Coverage;
use crate::analysis::criteria::State;
use crate::analysis::records::TestRecord;
use crate::config::environment::variable;
use crate::config::{TrackerKind, web_url};
use crate::exit::Exit;
use crate::services::linear::api::Api;
use crate::services::linear::{self, Linear};
use crate::services::tracker::files::{Files, read_text};
use crate::services::tracker::{Tracker, Wanted};
use crate::stages::{Setting, now};
use crate::story::conventions::{Conventions, is_config};
use crate::story::issue::Dossier;
use crate::story::suite::ExistingTest;
use crate::workspace::files;

pub fn tracker<'a>(&Setting { config, .. }: &Setting<'a>) -> Result<Box<dyn Tracker + 'a>> {
    let files = Files {
        folder: &config.tracker.folder,
        now: now()?,
    };
    if config.tracker.kind == TrackerKind::Files {
        return Ok(Box::new(files));
    }
    let key = variable("LINEAR_API_KEY").ok_or_else(|| {
        Exit::Usage.because("`tracker.kind` is linear, but LINEAR_API_KEY is not set")
    })?;
    let url = variable("LINEAR_API_URL").unwrap_or_else(|| linear::URL.to_owned());
    web_url(&url).map_err(|cause| Exit::Usage.because(format!("LINEAR_API_URL: {cause}")))?;
    Ok(Box::new(Linear {
        api: Api::new(url, key, config.timeout_seconds),
        team: config.tracker.team.clone().or_else(|| files.team_id()),
    }))
}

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
pub fn dossier(
    Setting { masker, .. }: &Setting,
    tracker: &dyn Tracker,
    named: &str,
) -> Result<Dossier> {
    let mut dossier = match named {
        "" => tracker.read(&Wanted::Current {
            branch: branch().trim(),
        })?,
        _ => tracker.read(&Wanted::Named(named))?,
    };
    let issues = dossier
        .tasks
        .iter_mut()
        .chain([&mut dossier.story])
        .flat_map(|issue| [&mut issue.title, &mut issue.body]);
    for text in issues.chain(dossier.comments.iter_mut().map(|comment| &mut comment.body)) {
        *text = masker.mask(text);
    }
    Ok(dossier)
}

pub fn conventions(
    Setting { config, masker, .. }: &Setting,
    warnings: &mut Vec<String>,
) -> Conventions {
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

/// The tests that pass or fail. The others cover nothing.
pub fn existing_tests(coverage: &Coverage) -> Vec<ExistingTest> {
    let existing = |test: &TestRecord| {
        let failure = match State::of_test(test) {
            State::Missing => return None,
            State::Passing => None,
            State::Failing => Some(
                test.failures
                    .last()
                    .map_or("test.fail()", |failure| &failure.message)
                    .to_owned(),
            ),
        };
        Some(ExistingTest {
            id: test.id.clone(),
            title: test.title.clone(),
            place: test.file.clone(),
            tags: test.tags.clone(),
            expected: test
                .checks
                .iter()
                .filter(|check| !check.matcher.starts_with("not"))
                .filter_map(|check| check.expected.clone())
                .collect(),
            failure,
        })
    };
    coverage.test_records.iter().filter_map(existing).collect()
}
