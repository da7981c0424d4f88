//! Random pipelines, whose jobs are copies of one recorded pass and one recorded failure.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use super::gate;
use super::jobs::{Attempts, Checkout, Jobs, Launch, fails};
use crate::support::property::Trials;
use crate::support::{Project, items};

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

/// Every package has the same test names.
fn run_package(jobs: &mut Jobs, name: &str, shards: &[Shard]) {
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
        jobs.run(&root, &place, clock, &tests, false);
        if let Some(passes) = shard.rerun.filter(|_| shard.has_failures()) {
            for (_, repeats) in &mut tests {
                *repeats = repeats
                    .iter()
                    .filter(|attempts| fails(attempts))
                    .map(|_| vec![passes])
                    .collect();
            }
            jobs.run(&root, &place, clock, &tests, true);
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
        let mut jobs = Jobs::new(&project);
        for (name, shards) in ["web", "admin"].iter().zip(&packages) {
            run_package(&mut jobs, name, shards);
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

const CONFIGS: [&str; 2] = ["main", "smoke"];
/// The tests that each config starts with. The first is in both.
const TITLES: [&[&str]; 2] = [&["cart", "login", "help"], &["cart", "about"]];

/// Which of a config's tests a run with the reporter has.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Choice {
    Whole,
    Shards,
    /// Those whose bit is set.
    Filter(u8),
    LastFailed,
    /// The global setup fails.
    Aborted,
}

/// What a developer does to a test before a run.
#[derive(Clone, Copy, Debug)]
enum Edit {
    SkipOrUnskip(Index),
    Delete(Index),
}

#[derive(Clone, Debug)]
struct Turn {
    config: usize,
    edit: Option<Edit>,
    choice: Choice,
    /// The tests whose bit is set fail.
    failures: u8,
}

impl Turn {
    fn any() -> impl Strategy<Value = Self> {
        use Choice::*;
        let edit = prop_oneof![
            3 => any::<Index>().prop_map(Edit::SkipOrUnskip),
            1 => any::<Index>().prop_map(Edit::Delete),
        ];
        let choice = prop_oneof![
            3 => Just(Whole),
            1 => Just(Shards),
            4 => (0..8_u8).prop_map(Filter),
            2 => Just(LastFailed),
            1 => Just(Aborted),
        ];
        let config = prop_oneof![3 => Just(0), 1 => Just(1)];
        let failures = prop_oneof![3 => Just(0), 1 => 0..8_u8];
        let edit = proptest::option::weighted(0.3, edit);
        (config, edit, choice, failures).prop_map(|(config, edit, choice, failures)| Self {
            config,
            edit,
            choice,
            failures,
        })
    }
}

/// What is true of one config, worked out without Othello.
#[derive(Default)]
struct Truth {
    listed: Vec<&'static str>,
    skipped: Vec<&'static str>,
    /// Each test's status, as of its last run.
    statuses: BTreeMap<&'static str, &'static str>,
}

impl Truth {
    fn edit(&mut self, edit: Edit) {
        match edit {
            // Each config keeps its first test, so that there is always something to run.
            _ if self.listed.len() == 1 => {}
            Edit::Delete(index) => drop(self.listed.remove(1 + index.index(self.listed.len() - 1))),
            Edit::SkipOrUnskip(index) => {
                let title = *index.get(&self.listed[1..]);
                match self.skipped.iter().position(|own| *own == title) {
                    Some(at) => drop(self.skipped.remove(at)),
                    None => self.skipped.push(title),
                }
            }
        }
    }

    /// The tests that a turn runs, each with whether it passes.
    fn run(&mut self, turn: &Turn) -> Vec<(&'static str, bool)> {
        self.statuses.retain(|title, _| self.listed.contains(title));
        let mut ran = Vec::new();
        for (bit, &title) in self.listed.iter().enumerate() {
            let has_failed = self.statuses.get(title) == Some(&"failed");
            let is_chosen = match turn.choice {
                Choice::Whole | Choice::Shards => true,
                Choice::Filter(bits) => bits >> bit & 1 == 1,
                Choice::LastFailed => has_failed,
                Choice::Aborted => false,
            };
            let passes = turn.failures >> bit & 1 == 0;
            let status = if self.skipped.contains(&title) {
                "skipped"
            } else if !is_chosen {
                continue;
            } else if !passes {
                "failed"
            } else if turn.choice == Choice::LastFailed {
                "flaky"
            } else {
                "passed"
            };
            self.statuses.insert(title, status);
            if status != "skipped" {
                ran.push((title, passes));
            }
        }
        ran
    }
}

#[test]
fn through_the_reporter_the_gate_passes_only_on_a_whole_suite_and_no_page_leaves_the_total() {
    let trials = Trials {
        cases: 10,
        seed: 1,
        shrink_steps: 60,
    };
    trials.check(vec(Turn::any(), 3..=10), |turns| {
        let project = Project::with_config("report: { pictures: false }");
        let mut checkout = Checkout(Jobs::new(&project));
        let mut truths = TITLES.map(|titles| Truth {
            listed: titles.to_vec(),
            ..Truth::default()
        });
        let mut opened = Vec::new();
        for turn in &turns {
            let truth = &mut truths[turn.config];
            if let Some(edit) = turn.edit {
                truth.edit(edit);
            }
            let ran = truth.run(turn);
            opened.extend(ran.iter().map(|(title, _)| format!("/{title}")));
            // Playwright fails a `--last-failed` run that finds no test.
            let is_aborted = turn.choice == Choice::Aborted
                || turn.choice == Choice::LastFailed && ran.is_empty();
            let mut launch = Launch {
                config: CONFIGS[turn.config],
                listed: &truth.listed,
                skipped: &truth.skipped,
                ran: &ran,
                last_failed: turn.choice == Choice::LastFailed,
                error: is_aborted.then_some("it did not start"),
                ..Launch::default()
            };
            let flags = ["--fail-on", "failed"];
            if turn.choice == Choice::Shards {
                (launch.shard, launch.ran) = (Some(2), &ran[1..]);
                checkout.launch(&launch, &flags).exits(0).says("wait for");
                prop_assert_ne!(gate(&project).code, 0);
                (launch.shard, launch.ran) = (Some(1), &ran[..1]);
            }
            let verdict = checkout.launch(&launch, &flags);

            let is_whole = !is_aborted && truth.statuses.len() == truth.listed.len();
            let all = || truths.iter().flat_map(|truth| &truth.statuses);
            let count = |wanted: &str| all().filter(|(_, status)| **status == wanted).count();
            let expected = i32::from(!is_whole || count("failed") > 0);
            prop_assert_eq!(verdict.code, expected, "{}", verdict.stderr);
            prop_assert_eq!(gate(&project).code, expected);

            let coverage = checkout.coverage();
            for status in ["passed", "failed", "flaky", "skipped"] {
                prop_assert_eq!(
                    &coverage["tests"][status],
                    &json!(count(status)),
                    "{}",
                    status
                );
            }
            for page in &opened {
                let passes = |(title, status): (&&str, &&str)| {
                    page[1..] == **title && ["passed", "flaky"].contains(status)
                };
                let mut pages = items(&coverage["pages"]).iter();
                let square = pages.find(|square| square["pattern"] == **page);
                let is_tested = square.map(|square| square["state"] == "tested");
                prop_assert_eq!(is_tested, Some(all().any(passes)), "{}", page);
            }
        }
        Ok(())
    });
}
