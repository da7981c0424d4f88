//! Random pipelines, whose jobs are copies of one recorded pass and one recorded failure.

use jiff::{SignedDuration, Timestamp};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::gate;
use crate::support::property::Trials;
use crate::support::{Project, edited_trace, lab, read_json, the, with_clock_moved};

/// Whether each attempt of one repeat of a test passed.
type Attempts = Vec<bool>;

#[derive(Clone, Debug)]
struct Shard {
    /// Each test's repeats.
    tests: Vec<Vec<Attempts>>,
    /// Whether the failed tests pass in a `--last-failed` run, if there is one.
    rerun: Option<bool>,
    clock_minutes: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    LoseInput,
    CutInput,
    LoseStored,
    CutStored,
}

fn fails(attempts: &Attempts) -> bool {
    attempts.last() == Some(&false)
}

impl Shard {
    fn any() -> impl Strategy<Value = Self> {
        let attempts = prop_oneof![12 => Just(vec![true]), 2 => Just(vec![false, true]), 2 => Just(vec![false, false])];
        let rerun = proptest::option::weighted(0.7, proptest::bool::weighted(0.7));
        (vec(vec(attempts, 1..=2), 1..=2), rerun, -600..600_i64).prop_map(
            |(tests, rerun, clock_minutes)| Self {
                tests,
                rerun,
                clock_minutes,
            },
        )
    }

    fn has_failures(&self) -> bool {
        self.tests.iter().flatten().any(fails)
    }
}

/// Writes jobs' folders, as Playwright would.
struct Jobs<'p> {
    project: &'p Project,
    folders: Vec<String>,
    /// Each file, and whether the pipeline can tell that it needs it.
    files: Vec<(String, bool)>,
    /// Seconds from the recording to the next attempt.
    elapsed: i64,
}

fn move_time(time: &mut Value, seconds: i64) {
    let moved =
        time.as_str().unwrap().parse::<Timestamp>().unwrap() + SignedDuration::from_secs(seconds);
    *time = json!(moved.to_string());
}

fn template(passes: bool) -> (String, Value) {
    let folder = lab(if passes {
        "packages/admin"
    } else {
        "packages/web"
    });
    let report = read_json(format!("{folder}/report.json"));
    let spec = the(&report["suites"][0]["specs"], "title", "home works").clone();
    (format!("{folder}/smoke-home-works/trace.zip"), spec)
}

impl Jobs<'_> {
    fn write(&mut self, path: String, content: impl AsRef<[u8]>, is_needed: bool) {
        self.project.write(&path, content);
        self.files.push((path, is_needed));
    }

    /// `root` is the package's folder on the job's machine.
    fn run(
        &mut self,
        root: &str,
        shard: &Value,
        clock: i64,
        tests: &[(String, Vec<Attempts>)],
        is_rerun: bool,
    ) {
        let folder = format!("job-{}", self.folders.len());
        let mut report = read_json(lab("packages/web/report.json"));
        report = serde_json::from_str(&report.to_string().replace("/ci/web", root)).unwrap();
        report["config"]["shard"] = shard.clone();
        let repeats = tests.iter().map(|(_, repeats)| repeats.len()).max();
        report["config"]["projects"][0]["repeatEach"] = json!(repeats);
        if is_rerun {
            report["config"]["argv"]
                .as_array_mut()
                .unwrap()
                .push(json!("--last-failed"));
        }
        let began = self.elapsed;
        move_time(&mut report["stats"]["startTime"], clock + began);
        let mut specs = Vec::new();
        for (title, repeats) in tests {
            for (repeat, attempts) in repeats.iter().enumerate() {
                let mut spec = template(!fails(attempts)).1;
                let mut results = Vec::new();
                for (retry, &passes) in attempts.iter().enumerate() {
                    let (trace, recorded) = template(passes);
                    let suffix = |word, number| {
                        if number == 0 {
                            String::new()
                        } else {
                            format!("-{word}{number}")
                        }
                    };
                    let path = format!(
                        "smoke-{title}{}{}/trace.zip",
                        suffix("retry", retry),
                        suffix("repeat", repeat)
                    );
                    let mut result = recorded["tests"][0]["results"][0].clone();
                    move_time(&mut result["startTime"], clock + self.elapsed);
                    result["retry"] = json!(retry);
                    result["attachments"] = json!([{ "name": "trace", "contentType": "application/zip", "path": format!("{root}/test-results/{path}") }]);
                    let trace = edited_trace(&trace, |_, text| {
                        with_clock_moved(&text, clock + self.elapsed).replace("home works", title)
                    });
                    self.write(
                        format!("{folder}/{path}"),
                        trace,
                        passes && repeats.len() == 1,
                    );
                    self.elapsed += 60;
                    results.push(result);
                }
                if attempts == &[false, true] {
                    spec["tests"][0]["status"] = json!("flaky");
                }
                spec["title"] = json!(title);
                spec["id"] = json!(format!("{title}-{repeat}"));
                spec["tests"][0]["results"] = json!(results);
                specs.push(spec);
            }
        }
        report["suites"][0]["specs"] = json!(specs);
        report["stats"]["duration"] = json!((self.elapsed - began) * 1000);
        // Without its report, the only job of a package looks like a project that has no reporter.
        self.write(
            format!("{folder}/report.json"),
            report.to_string(),
            !shard.is_null() && !is_rerun,
        );
        self.folders.push(folder);
    }

    /// Every package has the same test names.
    fn run_package(&mut self, name: &str, shards: &[Shard]) {
        for (number, shard) in (1..).zip(shards) {
            let root = format!("/runner-{number}/packages/{name}");
            let place = if shards.len() == 1 {
                json!(null)
            } else {
                json!({ "current": number, "total": shards.len() })
            };
            let clock = shard.clock_minutes * 60;
            let named = |(index, repeats): (usize, &Vec<Attempts>)| {
                (format!("case{number}{index}"), repeats.clone())
            };
            let mut tests: Vec<_> = shard.tests.iter().enumerate().map(named).collect();
            self.run(&root, &place, clock, &tests, false);
            if let Some(passes) = shard.rerun.filter(|_| shard.has_failures()) {
                for (_, repeats) in &mut tests {
                    *repeats = repeats
                        .iter()
                        .filter(|attempts| fails(attempts))
                        .map(|_| vec![passes])
                        .collect();
                }
                self.run(&root, &place, clock, &tests, true);
            }
        }
    }
}

fn spoil(project: &Project, path: &str, damage: Damage) {
    let bytes = std::fs::read(project.path(path)).unwrap();
    match damage {
        Damage::LoseInput | Damage::LoseStored => std::fs::remove_file(project.path(path)).unwrap(),
        Damage::CutInput | Damage::CutStored => project.write(path, &bytes[..bytes.len() / 2]),
    }
}

#[test]
fn the_gate_passes_only_and_always_on_a_whole_passing_pipeline() {
    use Damage::*;
    let damage = prop_oneof![3 => Just(LoseInput), 1 => Just(CutInput), 1 => Just(LoseStored), 1 => Just(CutStored)];
    let pipelines = (
        vec(vec(Shard::any(), 1..=3), 1..=2),
        // The `collect` call that each job goes to.
        vec(0..3_usize, 12),
        proptest::option::weighted(0.4, (damage, any::<Index>())),
    );
    let trials = Trials {
        cases: 48,
        seed: 1,
        shrink_steps: 60,
    };
    trials.check(pipelines, |(packages, calls, damage)| {
        let project = Project::new();
        let mut jobs = Jobs {
            project: &project,
            folders: Vec::new(),
            files: Vec::new(),
            elapsed: 0,
        };
        for (name, shards) in ["web", "admin"].iter().zip(&packages) {
            jobs.run_package(name, shards);
        }
        let mut lacks_evidence = damage.is_some();
        if let Some((kind @ (LoseInput | CutInput), index)) = damage {
            let (path, is_needed) = index.get(&jobs.files);
            spoil(&project, path, kind);
            lacks_evidence = kind == CutInput || *is_needed;
        }
        for call in 0..3 {
            let own = jobs
                .folders
                .iter()
                .zip(&calls)
                .filter(|(_, own)| **own == call);
            let arguments = Vec::from_iter(
                ["collect"]
                    .into_iter()
                    .chain(own.map(|(folder, _)| folder.as_str())),
            );
            if arguments.len() > 1 {
                project.run(&arguments);
            }
        }
        if let Some((kind @ (LoseStored | CutStored), index)) = damage {
            let stored: Vec<_> = project
                .workspace()
                .into_keys()
                .filter(|name| name.starts_with("logs/iteration-"))
                .collect();
            spoil(
                &project,
                &format!("othello-out/{}", index.get(&stored)),
                kind,
            );
        }
        project.run(&["analyze"]);
        let verdict = gate(&project);
        let ends_failing = packages
            .iter()
            .flatten()
            .any(|shard| shard.has_failures() && shard.rerun != Some(true));
        if ends_failing || lacks_evidence {
            prop_assert_ne!(verdict.code, 0, "{}", verdict.stderr);
        } else if damage.is_none() {
            prop_assert_eq!(verdict.code, 0, "{}", verdict.stderr);
            let tests: usize = packages
                .iter()
                .flatten()
                .map(|shard| shard.tests.len())
                .sum();
            prop_assert_eq!(&project.analyze()["tests"]["total"], &json!(tests));
        }
        Ok(())
    });
}
