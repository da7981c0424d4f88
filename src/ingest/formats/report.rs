//! Playwright's JSON report into a run.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::outcome::{self, Annotation, RawAttempt, RawError};
use super::parsed::Parsed;
use crate::evidence::run::{Project, Run, Selection, Shard, TestRun};
use crate::ingest::json::{parse_after_banner, timestamp};
use crate::ingest::paths::parts_of;
use crate::lang::translated;
use crate::text::{pattern, shorten};

#[derive(Deserialize)]
struct Report {
    config: ReportConfig,
    suites: Vec<Suite>,
    #[serde(default)]
    errors: Vec<RawError>,
    #[serde(default)]
    stats: Value,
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
    } = parse_after_banner(bytes).context(translated(
        "it is not one whole Playwright JSON report",
        "完全な Playwright の JSON レポートではありません",
    ))?;
    let mut parsed = Parsed::default();

    for file in suites {
        let place = TestRun {
            file: file.title.replace('\\', "/"),
            ..TestRun::default()
        };
        gather(file, &place, &mut parsed);
    }
    let projects: Vec<_> = config
        .filtered_projects
        .iter()
        .map(|settings| project(settings, config.config_file.as_deref()))
        .collect();
    let mut tests = outcome::merge_runs(
        parsed.run.tests,
        &projects,
        config.projects.iter().any(repeats),
    );
    let selection = selection(&config.argv);
    tests.sort_by_cached_key(TestRun::id);
    parsed.run = Run {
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
        selection,
        partial: selection == Selection::LastFailed,
        config: parts_of(config.config_file.as_deref().unwrap_or(&config.root_dir)).join("/"),
        build: build(&config.metadata),
        tags: config.tags,
        tests,
        ..Run::default()
    };
    Ok(parsed)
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

fn gather(suite: Suite, place: &TestRun, parsed: &mut Parsed) {
    let within = |title: &str| {
        let mut inner = place.clone();
        inner
            .titles
            .extend((!title.is_empty()).then(|| title.to_owned()));
        inner
    };
    for spec in suite.specs {
        for test in spec.tests {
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
                &mut parsed.traces,
            );
            parsed.run.tests.push(judged);
        }
    }
    for inner in suite.suites {
        let place = within(&inner.title);
        gather(inner, &place, parsed);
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

fn selection(argv: &[String]) -> Selection {
    pattern!(
        FILTER,
        r"^(-[gG]$|--(grep|only-changed|test-list))|^[^-].*(\.(spec|test)\b|/$)"
    );
    let arguments = || argv.iter().skip_while(|argument| *argument != "test");
    if arguments().any(|argument| argument == "--last-failed") {
        Selection::LastFailed
    } else if arguments().any(|argument| FILTER.is_match(argument)) {
        Selection::Filtered
    } else {
        Selection::All
    }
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
