//! Playwright's blob report into a run.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::outcome::{self, Annotation, RawAttachment, RawAttempt, RawError};
use super::parsed::Parsed;
use super::report;
use crate::evidence::paths::parts_of;
use crate::evidence::run::{Run, TestRun};
use crate::ingest::archive::Archive;
use crate::lang::tr;
use crate::text::pattern;

#[derive(Deserialize)]
struct Line {
    method: String,
    #[serde(default)]
    params: Value,
}

#[derive(Default)]
struct Case {
    test: TestRun,
    expected: String,
    annotations: Vec<Annotation>,
    attempts: Vec<RawAttempt>,
}

#[derive(Default)]
struct Replay {
    run: Run,
    cases: FxHashMap<String, Case>,
    ended: bool,
    has_repeats: bool,
}

/// The entry that holds a blob report's events. Playwright 1.40 puts the shard's number in its name.
pub fn events_entry(archive: &Archive) -> Option<String> {
    pattern!(EVENTS, r"^report(-[^/]*)?\.jsonl$");
    let names = archive.names_ending(".jsonl");
    names.into_iter().find(|name| EVENTS.is_match(name))
}

pub fn parse(archive: &mut Archive) -> Result<Parsed> {
    let mut replay = Replay::default();
    let entry = events_entry(archive).unwrap_or_default();
    archive.for_each_line(&entry, |line| {
        // Steps are nearly all of a report, and the traces tell them better.
        if !line.starts_with(r#"{"method":"onStep"#) {
            replay.take(serde_json::from_str(line)?)?;
        }
        Ok(())
    })?;
    let Replay {
        mut run,
        cases,
        ended,
        has_repeats,
    } = replay;
    if !ended {
        run.errors.push(tr!(
            "the report stops before the end of the run",
            "レポートが実行の途中で終わっています"
        ));
    }
    let mut traces = Vec::new();
    let cases = BTreeMap::from_iter(cases).into_values();
    let judge = |case: Case| {
        outcome::judge(
            case.test,
            &case.expected,
            &case.annotations,
            case.attempts,
            &mut traces,
        )
    };
    run.tests = outcome::merge_runs(cases.map(judge).collect(), &run.projects, has_repeats);
    run.tests.sort_by_cached_key(TestRun::id);
    Ok(Parsed { run, traces })
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Replay {
    fn take(&mut self, Line { method, params }: Line) -> serde_json::Result<()> {
        let test_id = params["testId"]
            .as_str()
            .or(params["test"]["testId"].as_str());
        let case = test_id.and_then(|id| self.cases.get_mut(id));
        match (method.as_str(), case) {
            // Older blobs have their shard only here.
            ("onBlobReportMetadata", _) => self.run.shard = Option::deserialize(&params["shard"])?,
            ("onConfigure", _) => {
                let config = &params["config"];
                self.run.shard = Option::deserialize(&config["shard"])?.or(self.run.shard);
                // The config's path is relative to the test folder: each `..` is one of that folder's names.
                let file = text(&config["configFile"]);
                let file = parts_of(&file);
                let depth = file.iter().take_while(|part| **part == "..").count();
                let root = text(&config["rootDir"]);
                let root = parts_of(&root);
                let (above, below) = root.split_at(root.len().saturating_sub(depth));
                self.run.test_dir = below.join("/");
                self.run.config = [above, &file[depth..]].concat().join("/");
                self.run.build = super::report::build(&config["metadata"]);
                self.run.commit = report::commit(&config["metadata"]);
                self.run.tags = Vec::deserialize(&config["tags"]).unwrap_or_default();
            }
            ("onProject", _) => {
                let project = report::project(&params["project"], None);
                for file in params["project"]["suites"].as_array().into_iter().flatten() {
                    let place = TestRun {
                        project: project.name.clone(),
                        file: text(&file["title"]).replace('\\', "/"),
                        ..TestRun::default()
                    };
                    self.list(file, &place);
                }
                self.has_repeats |= report::repeats(&params["project"]);
                self.run.projects.push(project);
            }
            ("onTestBegin", Some(case)) => case
                .attempts
                .push(RawAttempt::deserialize(&params["result"])?),
            ("onAttach", Some(case)) => {
                if let Some(attempt) = case.attempts.last_mut() {
                    attempt
                        .attachments
                        .extend(Vec::<RawAttachment>::deserialize(&params["attachments"])?);
                }
            }
            ("onTestEnd", Some(case)) => {
                let mut ended = RawAttempt::deserialize(&params["result"])?;
                let begun = case.attempts.pop().unwrap_or_default();
                ended.start_time = begun.start_time;
                ended.attachments.extend(begun.attachments);
                case.attempts.push(ended);
                case.expected = text(&params["test"]["expectedStatus"]);
                case.annotations
                    .extend(Vec::deserialize(&params["test"]["annotations"]).unwrap_or_default());
            }
            ("onError", _) => self
                .run
                .errors
                .push(RawError::deserialize(&params["error"])?.message()),
            ("onEnd", _) => {
                let result = &params["result"];
                self.ended = true;
                self.run.started_at = result["startTime"].as_i64();
                self.run.duration_ms = result["duration"].as_f64().unwrap_or_default() as u64;
            }
            _ => {}
        }
        Ok(())
    }

    /// Newer blobs have one list of `entries`; older ones have `suites` and `tests`.
    fn list(&mut self, suite: &Value, place: &TestRun) {
        for entry in ["entries", "suites", "tests"]
            .iter()
            .filter_map(|list| suite[list].as_array())
            .flatten()
        {
            let mut test = place.clone();
            test.titles
                .extend(Some(text(&entry["title"])).filter(|title| !title.is_empty()));
            let Some(id) = entry["testId"].as_str() else {
                self.list(entry, &test);
                continue;
            };
            test.line = Option::deserialize(&entry["location"]["line"]).unwrap_or_default();
            test.tags = Vec::deserialize(&entry["tags"]).unwrap_or_default();
            self.cases.insert(
                id.to_owned(),
                Case {
                    test,
                    ..Case::default()
                },
            );
        }
    }
}
