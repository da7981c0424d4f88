//! Playwright's JSON report into a run.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::command_line::CommandLine;
use super::outcome::{self, Annotation, RawAttempt, RawError};
use super::parsed::{AttachedTrace, Parsed};
use crate::evidence::PROBE_TAG;
use crate::evidence::listing::{ListedTest, Listing};
use crate::evidence::paths::parts_of;
use crate::evidence::run::{Project, Run, Selection, Shard, Status, TestRun};
use crate::ingest::emulation::Emulation;
use crate::ingest::json::{parse_after_banner, timestamp};
use crate::lang::tr;
use crate::text::{pattern, shorten};

#[derive(Deserialize)]
struct Report {
    config: ReportConfig,
    suites: Vec<Suite>,
    #[serde(default)]
    errors: Vec<RawError>,
    #[serde(default)]
    stats: Value,
    othello: Option<ReporterFacts>,
}

/// What Othello's reporter adds to a report.
#[derive(Deserialize)]
struct ReporterFacts {
    commit: Option<String>,
    /// The report of `playwright test --list`. There is none if the user has declared the run whole.
    listed: Option<Box<Report>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReportConfig {
    config_file: Option<String>,
    root_dir: String,
    shard: Option<Shard>,
    filtered_projects: Vec<Value>,
    projects: Vec<Value>,
    tags: Vec<String>,
    argv: Vec<String>,
    metadata: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    title: String,
    specs: Vec<Spec>,
    suites: Vec<Suite>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    title: String,
    line: Option<u32>,
    tags: Vec<String>,
    tests: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    project_name: String,
    /// What `test.use` has set. Only Othello's reporter tells it.
    #[serde(rename = "use")]
    settings: Value,
    expected_status: String,
    annotations: Vec<Annotation>,
    results: Vec<RawAttempt>,
}

pub fn recognises(head: &str) -> bool {
    pattern!(
        REPORT,
        r#"(?m)^\s*\{\s*"(config"\s*:\s*(\{|\z)|suites"|errors"\s*:[^\x00]*"suites"|stats"\s*:[^\x00]*"suites")"#
    );
    let is_cut_off = !head.trim_end().ends_with('}');
    REPORT.is_match(head)
        && (head.contains("\"rootDir\"") || head.contains("\"suites\"") || is_cut_off)
}

pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let Report {
        config,
        suites,
        errors,
        stats,
        othello,
    } = parse_after_banner(bytes).context(tr!(
        "it is not one whole Playwright JSON report",
        "完全な Playwright の JSON レポートではありません"
    ))?;
    let mut parsed = tests_of(suites, &config);
    let projects: Vec<_> = config
        .filtered_projects
        .iter()
        .map(|settings| project(settings, config.config_file.as_deref()))
        .collect();
    let tests = outcome::merge_runs(
        parsed.run.tests,
        &projects,
        config.projects.iter().any(repeats),
    );
    let mut run = Run {
        started_at: stats["startTime"].as_str().and_then(timestamp),
        duration_ms: stats["duration"].as_f64().unwrap_or_default() as u64,
        shard: config.shard,
        errors: errors.iter().map(RawError::message).collect(),
        test_dir: config
            .config_file
            .as_deref()
            .and_then(|file| below_config(file, &config.root_dir))
            .unwrap_or_default(),
        output_dir: config.projects.first().and_then(|settings| {
            below_config(
                config.config_file.as_deref()?,
                settings["outputDir"].as_str()?,
            )
        }),
        projects,
        config: parts_of(config.config_file.as_deref().unwrap_or(&config.root_dir)).join("/"),
        build: build(&config.metadata),
        commit: commit(&config.metadata),
        tags: config.tags.clone(),
        tests,
        ..Run::default()
    };
    match othello {
        Some(facts) => add_reporter_facts(&mut run, &config, facts),
        None => add_command_line(&mut run, &config),
    }
    run.partial |= run.selection == Selection::LastFailed;
    run.tests.sort_by_cached_key(TestRun::id);
    parsed.run = run;
    Ok(parsed)
}

/// A plain report tells only through its command line that it is of some of the tests.
fn add_command_line(run: &mut Run, config: &ReportConfig) {
    let Some(command) = CommandLine::new(&config.argv) else {
        return;
    };
    let folders = config.projects.iter();
    let folders: Vec<_> = folders.filter_map(|own| own["testDir"].as_str()).collect();
    run.selection = command.selection(&folders);
    if command.names_projects() {
        run.unrun_projects = config.unchosen_projects(&run.tests);
    }
}

fn add_reporter_facts(run: &mut Run, config: &ReportConfig, facts: ReporterFacts) {
    if let Some(commit) = facts.commit {
        run.commit = short_commit(&commit);
    }
    run.listing = facts.listed.map(|listed| compare(run, config, *listed));
    let listing = run.listing.as_ref();
    run.partial = listing.is_some_and(|own| own.error.is_some() || !own.left_out.is_empty());
    // Without a command line, `All` leaves it to the earlier runs to show that this is a rerun.
    run.selection = match CommandLine::new(&config.argv) {
        Some(command) if command.reruns_failures() => Selection::LastFailed,
        Some(_) if run.partial || listing.is_none() => Selection::Filtered,
        _ => Selection::All,
    };
}

/// Holds the tests that exist against those of a run. One that is marked as skipped needs no run, and is added to it.
fn compare(run: &mut Run, config: &ReportConfig, listed: Report) -> Listing {
    if let Some(error) = listed.errors.first() {
        return Listing {
            error: Some(error.message()),
            ..Listing::default()
        };
    }
    let mut tests = tests_of(listed.suites, &listed.config).run.tests;
    let mut unlisted_projects = listed.config.unchosen_projects(&tests);
    // Only a Playwright that names the chosen projects has any that run only when they are named.
    if listed.config.filtered_projects.is_empty() {
        unlisted_projects.clear();
    }
    unlisted_projects.retain(|name| run.tests.iter().all(|test| test.project != *name));
    // `--browser` puts projects of its own in the place of a config's only one.
    if let [only] = Vec::from_iter(names(&listed.config.projects))[..]
        && names(&config.projects).all(|name| name != only)
    {
        let in_project = |name: &str, test: &TestRun| TestRun {
            project: name.to_owned(),
            ..test.clone()
        };
        let copies = names(&config.projects)
            .flat_map(|name| tests.iter().map(move |test| in_project(name, test)));
        tests = copies.collect();
    }
    let mut known: BTreeSet<_> = run.tests.iter().map(TestRun::listing_key).collect();
    tests.retain(|test| known.insert(test.listing_key()));
    let (skipped, left_out): (Vec<_>, Vec<_>) = tests
        .into_iter()
        .partition(|test| test.status == Status::Skipped);
    run.tests.extend(skipped);
    Listing {
        left_out: left_out.iter().map(as_listed).collect(),
        unlisted_projects,
        error: None,
    }
}

fn as_listed(test: &TestRun) -> ListedTest {
    let mut place = format!("{}:{}", test.file, test.line.unwrap_or_default());
    if !test.project.is_empty() {
        place = format!("[{}] {place}", test.project);
    }
    ListedTest {
        key: test.listing_key(),
        place,
        is_probe: test.has_tag(PROBE_TAG),
    }
}

impl ReportConfig {
    /// A project's `use`, which a plain report has from Playwright 1.66 on.
    fn use_of(&self, project: &str) -> &Value {
        let mut projects = self.filtered_projects.iter();
        let settings = projects.find(|settings| settings["name"] == project);
        settings.map_or(&Value::Null, |settings| &settings["use"])
    }

    /// The projects that have none of these tests, and that the report does not name as chosen.
    fn unchosen_projects(&self, tests: &[TestRun]) -> Vec<String> {
        let with_tests = tests.iter().map(|test| &*test.project);
        let chosen: BTreeSet<_> = names(&self.filtered_projects).chain(with_tests).collect();
        let unchosen = names(&self.projects).filter(|name| !chosen.contains(name));
        unchosen.map(str::to_owned).collect()
    }
}

fn names(projects: &[Value]) -> impl Iterator<Item = &str> {
    projects.iter().filter_map(|own| own["name"].as_str())
}

/// The team's own `build`, or else the commit that Playwright notes in CI.
pub fn build(metadata: &Value) -> String {
    let mut places = ["/build", "/gitCommit/shortHash", "/ci/commitHash"].into_iter();
    let named = places.find_map(|place| match metadata.pointer(place)? {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    });
    shorten(&named.unwrap_or_default(), 100)
}

/// The commit that Playwright notes in CI, or with `captureGitInfo`.
pub fn commit(metadata: &Value) -> String {
    let mut places = ["/gitCommit/hash", "/ci/commitHash"].into_iter();
    let hash = places.find_map(|place| metadata.pointer(place)?.as_str());
    short_commit(hash.unwrap_or_default())
}

fn short_commit(hash: &str) -> String {
    hash.chars().take(12).collect()
}

/// Every test as the report lists it, repeats included, and their traces.
fn tests_of(files: Vec<Suite>, config: &ReportConfig) -> Parsed {
    let mut parsed = Parsed::default();
    for file in files {
        let place = TestRun {
            file: file.title.replace('\\', "/"),
            ..TestRun::default()
        };
        gather(file, &place, config, &mut parsed);
    }
    parsed
}

fn gather(suite: Suite, place: &TestRun, config: &ReportConfig, parsed: &mut Parsed) {
    let within = |title: &str| {
        let mut inner = place.clone();
        inner
            .titles
            .extend((!title.is_empty()).then(|| title.to_owned()));
        inner
    };
    for spec in suite.specs {
        for test in spec.tests {
            let emulation = Emulation::new(&test.settings, config.use_of(&test.project_name));
            let mut traces = Vec::new();
            let named = TestRun {
                project: test.project_name,
                line: spec.line,
                tags: spec.tags.clone(),
                ..within(&spec.title)
            };
            let judged = outcome::judge(
                named,
                &test.expected_status,
                &test.annotations,
                test.results,
                &mut traces,
            );
            for trace in traces {
                parsed.traces.push(AttachedTrace { emulation, ..trace });
            }
            parsed.run.tests.push(judged);
        }
    }
    for inner in suite.suites {
        let place = within(&inner.title);
        gather(inner, &place, config, parsed);
    }
}

/// An absolute path of the recording machine, relative to the folder of Playwright's config.
fn below_config(config_file: &str, path: &str) -> Option<String> {
    let config = parts_of(config_file);
    Some(
        parts_of(path)
            .strip_prefix(config.split_last()?.1)?
            .join("/"),
    )
}

pub fn project(settings: &Value, config_file: Option<&str>) -> Project {
    let relative = |path: &str| {
        config_file
            .and_then(|file| below_config(file, path))
            .unwrap_or_else(|| path.replace('\\', "/"))
    };
    Project {
        name: settings["name"].as_str().unwrap_or_default().to_owned(),
        // A state that is given inline holds cookies, and is not kept.
        storage_state: settings["use"]["storageState"].as_str().map(relative),
        dependencies: Vec::deserialize(&settings["dependencies"]).unwrap_or_default(),
    }
}

pub fn repeats(settings: &Value) -> bool {
    settings["repeatEach"].as_u64() > Some(1)
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixture, mutated_document};

    #[test]
    fn a_damaged_report_never_panics() {
        for name in ["blob-json", "shard-1", "aborted-timeout"] {
            let report = fixture(&format!("lab/recorded/{name}/report.json"));
            check(100, mutated_document(report), |report| {
                drop(super::parse(&report.bytes));
            });
        }
    }
}
