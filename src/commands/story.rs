//! `othello plan --story`

use std::path::PathBuf;

use anyhow::Result;

use super::claude;
use super::context::Context;
use crate::analysis::output::{Coverage, CriterionState, TestRecord};
use crate::config::environment::{self, variable};
use crate::config::{Config, Priority, TrackerKind};
use crate::evidence::criterion::Criterion;
use crate::exit::Exit;
use crate::lang::{Lang, tr};
use crate::services::linear::api::Api;
use crate::services::linear::{self, Linear};
use crate::store::{self, Dated};
use crate::story::artifact::{Artifact, Payload};
use crate::story::entry::ExistingTest;
use crate::story::plan::Plan;
use crate::story::replan::{self, Operation};
use crate::story::task::sections::{Inputs, MissingViewpoint};
use crate::story::tracker::Tracker;
use crate::story::tracker::files::Files;
use crate::story::{filing, sources, task};
use crate::urls::web_url;
use crate::viewpoints::record;
use crate::workspace::files;

/// The story's part in one call of `plan`.
#[derive(Default)]
pub struct StoryRun<'a> {
    /// The story's id or path. An empty one asks for the current story.
    pub named: Option<&'a str>,
    pub apply: bool,
    /// The story's id, once it is known.
    pub id: Option<String>,
    pub payload: Payload,
}

impl StoryRun<'_> {
    /// The criteria to track from now on: those of earlier plans, with this story's in the place of its earlier ones.
    pub fn criteria(
        &mut self,
        context: &Context,
        coverage: Option<&Coverage>,
    ) -> Result<Vec<Criterion>> {
        let last = store::plans(context.workspace).next().transpose()?;
        let mut earlier = last.unwrap_or_default().criteria;
        let Some(named) = self.named else {
            return Ok(earlier);
        };
        let planned = self.plan(context, named.trim(), coverage)?;
        earlier.retain(|criterion| Some(&criterion.story) != self.id.as_ref());
        Ok([planned, earlier].concat())
    }

    fn plan(
        &mut self,
        context: &Context,
        named: &str,
        coverage: Option<&Coverage>,
    ) -> Result<Vec<Criterion>> {
        let (config, masker, lang) = (context.config, context.masker, context.lang);
        let tracker = tracker(config)?;
        let tracked_story = sources::tracked_story(masker, &*tracker, named)?;
        self.id = Some(tracked_story.story.id.clone());
        let mut plan = Plan::read(&tracked_story, &config.risk, lang)?;
        claude::refine_story(context, &mut plan);
        let tests = coverage.map(existing_tests);
        plan.select(
            tests.as_deref().unwrap_or_default(),
            &tracked_story.tasks,
            lang,
        );

        let conventions = sources::conventions(config, masker, &mut plan.warnings);
        let task = task::render(&Inputs {
            plan: &plan,
            conventions: &conventions,
            tests: tests.as_deref(),
            viewpoints: &missing_viewpoints(coverage, lang),
            lang,
        });
        let preview = context.workspace.story_plan(&plan.story.id, "md");
        files::write(&preview, task.preview())?;
        let operations = replan::replan(&plan, &tracked_story.tasks, &task.stamp, lang);
        for Operation { task, reason, .. } in &operations {
            let under_way = task.filter(|task| task.status.is_under_way());
            plan.warnings
                .extend(under_way.map(|task| format!("{}: {reason}", task.id)));
        }
        plan.warnings.iter().for_each(|line| context.warn(line));
        for line in filing::describe(&plan, &operations, lang) {
            context.say(line);
        }

        let (holder, place) = (filing::holder(&operations), preview.display().to_string());
        self.payload = Payload::new(&plan, &operations, holder, false);
        context.say(if self.apply {
            let created = filing::apply(lang, &*tracker, &plan.story, &operations, task)?;
            let holder = created.as_ref().or(holder);
            self.payload = Payload::new(&plan, &operations, holder, true);
            let place = holder.map_or(&place, |task| &task.url);
            tr!(lang, "The test task is at {place}", "テストタスク: {place}")
        } else {
            tr!(
                lang,
                "A preview of the test task is at {place}. The tracker changes only with --apply",
                "テストタスクのプレビュー: {place}（--apply を付けるまでトラッカーは変更しません）"
            )
        });
        Ok(plan.criteria())
    }

    /// Writes the summary artifact, however the stage has ended.
    pub fn finish(
        self,
        context: &Context,
        outcome: Result<Exit>,
        run_id: Option<&str>,
        path: Option<PathBuf>,
    ) -> Result<Exit> {
        let Some(named) = self.named else {
            return outcome;
        };
        let outcome =
            outcome.map_err(|error| Exit::for_error(&error).because(context.explain(&error)));
        let payload = match &outcome {
            Ok(_) => self.payload,
            Err(error) => self.payload.failed(error.to_string()),
        };
        let given = if named.is_empty() { "unknown" } else { named };
        let mut artifact = Artifact::new(run_id, self.id.as_deref().unwrap_or(given), payload);
        let path = match path {
            Some(path) => path,
            None => {
                // A stage that failed early has not made the workspace yet.
                context.ignore_in_git()?;
                context.workspace.story_summary()
            }
        };
        let written = store::write_dated(&path, &mut artifact);
        outcome.and_then(|exit| written.map(|()| exit))
    }
}

fn tracker(config: &Config) -> Result<Box<dyn Tracker + '_>> {
    let files = Files {
        folder: &config.tracker.folder,
        now: environment::now()?,
    };
    if config.tracker.kind == TrackerKind::Files {
        return Ok(Box::new(files));
    }
    let key = variable("LINEAR_API_KEY").ok_or_else(|| {
        Exit::Usage.because(tr!(
            "`tracker.kind` is linear, but LINEAR_API_KEY is not set",
            "`tracker.kind` が linear ですが、LINEAR_API_KEY が設定されていません"
        ))
    })?;
    let url = variable("LINEAR_API_URL").unwrap_or_else(|| linear::URL.to_owned());
    web_url(&url).map_err(|cause| Exit::Usage.because(format!("LINEAR_API_URL: {cause}")))?;
    Ok(Box::new(Linear {
        api: Api::new(url, key, config.request_seconds()),
        team: config.tracker.team.clone().or_else(|| files.team_id()),
    }))
}

/// The tests that pass or fail. The others cover nothing.
fn existing_tests(coverage: &Coverage) -> Vec<ExistingTest> {
    let pages = coverage.pages_by_test();
    let existing = |test: &TestRecord| {
        let failure = match CriterionState::of_test(test) {
            CriterionState::Missing => return None,
            CriterionState::Passing => None,
            CriterionState::Failing => Some(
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
                .flat_map(|check| check.expected.iter().chain(&check.target))
                .cloned()
                .collect(),
            pages: pages.get(&test.id).cloned().unwrap_or_default(),
            failure,
        })
    };
    coverage.test_records.iter().filter_map(existing).collect()
}

fn missing_viewpoints(coverage: Option<&Coverage>, lang: Lang) -> Vec<MissingViewpoint> {
    let viewpoints = coverage.map_or(&[][..], |coverage| &coverage.viewpoints);
    let mut missing = Vec::new();
    for (viewpoint, target) in record::missing(viewpoints, Priority::P1) {
        let (title, test) = (viewpoint.title(lang), viewpoint.what_to_write(target, lang));
        missing.push(MissingViewpoint {
            page: target.page.clone(),
            advice: format!("{title}: {test}"),
        });
    }
    missing
}

impl Dated for Artifact {
    const DATE_FIELD: &str = "produced_at";

    fn date_mut(&mut self) -> &mut String {
        &mut self.produced_at
    }
}
