//! Joins one iteration's reports with its traces, which may have been collected apart and in any order.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::evidence::ids::TestId;
use crate::evidence::mask::MASK;
use crate::evidence::recording::{Recording, Step};
use crate::evidence::run::{Attempt, Claim, Outcome, Project, Run, Status, TestRun};
use crate::evidence::{Iteration, PROBE_TAG};
use crate::text::{pattern, words};

/// One run of one test.
pub struct Execution<'e> {
    pub iteration: u32,
    /// `None` for traces that came with no report.
    pub run: Option<&'e Run>,
    pub test: Cow<'e, TestRun>,
    /// The traces of each attempt.
    pub recordings: Vec<Vec<&'e Recording>>,
    /// What an agent says of it.
    pub claim: Option<&'e Claim>,
    pub started_at: Option<i64>,
    pub partial: bool,
    /// Its place in its report.
    pub position: usize,
}

impl<'e> Execution<'e> {
    pub fn is_measured(&self) -> bool {
        self.test.claim.is_none()
    }

    /// A probe only explores: it earns nothing, and is not one of the suite's tests.
    pub fn is_probe(&self) -> bool {
        self.test.has_tag(PROBE_TAG)
    }

    pub fn duration_ms(&self) -> u64 {
        self.test
            .attempts
            .iter()
            .map(|attempt| attempt.duration_ms)
            .fold(0, u64::saturating_add)
    }

    /// The steps of the deciding attempt.
    pub fn steps(&self) -> impl Iterator<Item = (&'e Recording, &'e Step)> {
        self.deciding_recordings()
            .iter()
            .flat_map(|&recording| recording.steps.iter().map(move |step| (recording, step)))
    }

    pub fn passing_attempt(&self) -> Option<usize> {
        let passed =
            |attempt: &Attempt| self.test.succeeded() && attempt.outcome == Outcome::Passed;
        self.test.attempts.iter().rposition(passed)
    }

    /// The attempt that says most about the result: the one that passed, or else the last that ran.
    pub fn deciding_attempt(&self) -> Option<usize> {
        self.passing_attempt().or_else(|| {
            self.test
                .attempts
                .iter()
                .rposition(|attempt| attempt.outcome != Outcome::Skipped)
        })
    }

    pub fn deciding_recordings(&self) -> &[&'e Recording] {
        self.deciding_attempt()
            .map_or(&[], |attempt| &self.recordings[attempt])
    }

    pub fn all_recordings(&self) -> impl DoubleEndedIterator<Item = &'e Recording> {
        self.recordings.iter().flatten().copied()
    }

    /// A test that failed tells enough through any attempt's trace; one that passed needs that attempt's.
    pub fn is_traced(&self) -> bool {
        match self.passing_attempt() {
            Some(attempt) => !self.recordings[attempt].is_empty(),
            None => self.all_recordings().next().is_some(),
        }
    }

    /// What an agent might call it.
    pub fn names(&self) -> impl Iterator<Item = String> + use<> {
        let titles = &self.test.titles;
        [
            titles.last().cloned().unwrap_or_default(),
            titles.join(" › "),
            titles.join(" > "),
            titles.join(" "),
            self.test.id().to_string(),
        ]
        .into_iter()
    }

    /// The spec's path from the folder of Playwright's config.
    pub fn path(&self) -> String {
        match self.run.filter(|run| !run.test_dir.is_empty()) {
            Some(run) => format!("{}/{}", run.test_dir, self.test.file),
            None => self.test.file.clone(),
        }
    }

    /// For a setup test, a project that starts from the login that it saves.
    pub fn saved_login(&self) -> Option<&'e Project> {
        let projects = self.run?.projects.iter().filter(|project| {
            project.storage_state.is_some() && project.dependencies.contains(&self.test.project)
        });
        let projects: Vec<_> = projects
            .unique_by(|project| &project.storage_state)
            .collect();
        // With several users, the files are named for them, as the tests are.
        let title = words(&self.test.title());
        let is_named = |project: &&Project| {
            let file = project
                .storage_state
                .as_deref()
                .and_then(|path| path.rsplit('/').next());
            let stem = words(
                file.and_then(|file| file.split('.').next())
                    .unwrap_or_default(),
            );
            format!(" {title} ").contains(&format!(" {stem} "))
        };
        projects
            .iter()
            .copied()
            .filter(|project| projects.len() == 1 || is_named(project))
            .exactly_one()
            .ok()
    }

    pub fn storage_state(&self) -> Option<&'e str> {
        self.run?
            .projects
            .iter()
            .find(|project| project.name == self.test.project)?
            .storage_state
            .as_deref()
    }
}

pub fn pair(iteration: &Iteration) -> Vec<Execution<'_>> {
    let reported = iteration
        .runs
        .iter()
        .flat_map(|run| run.tests.iter().enumerate().map(move |test| (run, test)));
    let (mut executions, claimed): (Vec<_>, Vec<_>) = reported
        .map(|(run, (position, test))| Execution {
            position,
            iteration: iteration.number,
            run: Some(run),
            test: Cow::Borrowed(test),
            recordings: vec![Vec::new(); test.attempts.len()],
            claim: test.claim.as_ref(),
            started_at: test
                .attempts
                .iter()
                .filter_map(|attempt| attempt.started_at)
                .max()
                .or(run.started_at),
            partial: run.partial,
        })
        .partition(Execution::is_measured);
    let mut recordings: Vec<_> = iteration.recordings.iter().collect();
    recordings.sort_by_key(|recording| recording.started_at);
    let bare = attach(&mut executions, recordings);
    let mut bare = attach_in_order(&mut executions, bare);
    // A test that was interrupted leaves a trace that its report does not list. It still did not run.
    let mut cut_short: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for execution in executions
        .iter()
        .filter(|execution| !execution.test.status.ran())
    {
        cut_short
            .entry(&execution.test.titles)
            .or_default()
            .extend(execution.run);
    }
    bare.retain(|recording| {
        let mut runs = cut_short
            .get(&title_of(recording).titles)
            .into_iter()
            .flatten();
        !runs.any(|run| run.covers(recording.started_at))
    });
    executions.extend(as_tests(iteration.number, bare));

    if executions
        .iter()
        .all(|execution| execution.run.is_none() && execution.partial)
    {
        executions.extend(claimed);
        return executions;
    }
    // Beside a report, an agent's report only adds notes to the report's tests.
    let claims: FxHashMap<_, _> = claimed
        .iter()
        .map(|execution| (execution.test.id().to_string(), execution.claim))
        .collect();
    for execution in &mut executions {
        execution.claim = execution.names().find_map(|name| *claims.get(&name)?);
    }
    executions
}

/// Only letters and digits survive every runner's way of turning a test's name into a folder's.
fn bare_name(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Gives each trace to the attempt that names it or has its title, and returns the rest.
fn attach<'e>(
    executions: &mut [Execution<'e>],
    recordings: Vec<&'e Recording>,
) -> Vec<&'e Recording> {
    let mut by_name: FxHashMap<String, Vec<(usize, usize)>> = FxHashMap::default();
    for (at, execution) in executions.iter().enumerate() {
        for (number, attempt) in execution.test.attempts.iter().enumerate() {
            let Some(name) = &attempt.trace else { continue };
            let test = &execution.test;
            for name in [
                name.clone(),
                format!("title {}", test.title()),
                format!("loose {}", bare_name(name)),
                format!("loose {}", bare_name(&test.title())),
            ] {
                by_name.entry(name).or_default().push((at, number));
            }
        }
    }
    let mut left = Vec::new();
    for recording in recordings {
        let attempt = |&(at, number): &(usize, usize)| &executions[at].test.attempts[number];
        let fitting = |name: String, strictly: bool| -> Vec<(u64, (usize, usize))> {
            let places = by_name.get(&name).into_iter().flatten();
            let places = places
                .filter(|place| !strictly || attempt(place).was_running_at(recording.started_at));
            places
                .filter_map(|place| {
                    Some((attempt(place).distance_to(recording.started_at)?, *place))
                })
                .collect()
        };
        let mut candidates = fitting(recording.name.clone(), false);
        candidates.extend(
            fitting(
                format!("title {}", title_of(recording).titles.join(" › ")),
                true,
            )
            .into_iter()
            .filter(|(distance, _)| {
                *distance != u64::MAX
                    && by_name.get(&recording.name).is_none_or(|named| {
                        named.iter().any(|place| {
                            attempt(place).distance_to(recording.started_at) == Some(*distance)
                        })
                    })
            }),
        );
        if candidates.is_empty() && !recording.from_runner {
            candidates = fitting(format!("loose {}", bare_name(&recording.name)), false);
        }
        let Some(nearest) = candidates.iter().map(|(distance, _)| *distance).min() else {
            left.push(recording);
            continue;
        };
        // Two reports of one run name the same attempt twice.
        for (_, (at, number)) in candidates
            .into_iter()
            .filter(|(distance, _)| *distance == nearest)
        {
            let execution = &mut executions[at];
            let attempt = &execution.test.attempts[number];
            let held = &mut execution.recordings[number];
            // A library writes a trace for each context; the runner writes one for the attempt.
            held.retain(|other| {
                !std::ptr::eq(*other, recording)
                    && (!recording.from_runner
                        || attempt.distance_to(other.started_at) < Some(nearest))
            });
            if held.is_empty() || !recording.from_runner {
                held.push(recording);
            }
        }
    }
    left
}

/// pytest spells a Japanese test name in Latin letters for its folder. As many tests as traces then pair up in order.
fn attach_in_order<'e>(
    executions: &mut [Execution<'e>],
    recordings: Vec<&'e Recording>,
) -> Vec<&'e Recording> {
    let is_waiting = |execution: &&mut Execution| {
        let is_untimed = matches!(execution.test.attempts.as_slice(), [only] if only.started_at.is_none() && only.trace.is_some());
        is_untimed && !execution.is_traced() && !execution.test.id().is_ascii()
    };
    let waiting: Vec<_> = executions.iter_mut().filter(is_waiting).collect();
    if waiting.len() != recordings.len() || recordings.iter().any(|recording| recording.from_runner)
    {
        return recordings;
    }
    for (execution, recording) in waiting.into_iter().zip(recordings) {
        execution.recordings[0].push(recording);
    }
    Vec::new()
}

pattern!(RETRY, r"(-retry\d+)?(-repeat\d+)?$");

/// The test that a trace says it belongs to.
fn title_of(recording: &Recording) -> TestRun {
    pattern!(TITLE, r"(?s)^(.+?):(\d+) › (.+?)( \(retry #\d+\))?$");
    pattern!(UNSAFE, r"[\x00-\x2c\x2e\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+");
    let folder = RETRY.replace(&recording.name, "");
    let Some(parts) = recording
        .title
        .as_deref()
        .and_then(|title| TITLE.captures(title))
    else {
        return TestRun {
            titles: vec![folder.into_owned()],
            ..TestRun::default()
        };
    };
    // Only the folder tells the project: its name is the end of the title, then the project's.
    // A secret was masked in both after the folder was named.
    let [title, folder] = [&parts[3], &*folder].map(|text| text.replace(MASK, "secret"));
    let in_folder: Vec<char> = UNSAFE
        .replace_all(&title.replace(" › ", " "), "-")
        .chars()
        .collect();
    let ending = String::from_iter(&in_folder[in_folder.len().saturating_sub(12)..]);
    let project = folder
        .rsplit_once(&format!("{ending}-"))
        .filter(|_| !folder.ends_with(&ending))
        .map(|(_, project)| project);
    TestRun {
        project: project.unwrap_or_default().to_owned(),
        file: parts[1].replace('\\', "/"),
        line: parts[2].parse().ok(),
        titles: parts[3].split(" › ").map(str::to_owned).collect(),
        ..TestRun::default()
    }
}

/// Makes tests of traces that no report names. A test's retries are its attempts.
fn as_tests(iteration: u32, recordings: Vec<&Recording>) -> impl Iterator<Item = Execution<'_>> {
    let mut tests: BTreeMap<TestId, (TestRun, Vec<&Recording>)> = BTreeMap::new();
    for recording in recordings {
        let test = title_of(recording);
        let (_, attempts) = tests.entry(test.id()).or_insert((test, Vec::new()));
        if recording.from_runner && !recording.name.contains("-retry") {
            // The first attempt of a later run.
            attempts.clear();
        }
        attempts.push(recording);
    }
    tests.into_values().map(move |(mut test, recordings)| {
        let attempt = |recording: &&Recording| Attempt {
            outcome: match recording.error {
                _ if recording.skipped => Outcome::Skipped,
                Some(_) => Outcome::Failed,
                None => Outcome::Passed,
            },
            started_at: recording.started_at,
            duration_ms: recording.duration_ms,
            error: recording.error.clone(),
            trace: Some(recording.name.clone()),
        };
        test.attempts = recordings.iter().map(attempt).collect();
        test.tags = test
            .titles
            .iter()
            .flat_map(|title| title.split_whitespace())
            .filter(|word| word.starts_with('@'))
            .map(str::to_owned)
            .collect();
        test.status = match test.attempts.last().map(|attempt| attempt.outcome) {
            Some(Outcome::Passed)
                if recordings
                    .iter()
                    .any(|recording| recording.name.contains("-retry")) =>
            {
                Status::Flaky
            }
            Some(Outcome::Passed) => Status::Passed,
            Some(Outcome::Failed) => Status::Failed,
            _ => Status::Skipped,
        };
        Execution {
            iteration,
            run: None,
            position: 0,
            started_at: recordings
                .iter()
                .filter_map(|recording| recording.started_at)
                .max(),
            // A library's or an MCP server's trace says nothing of the rest of the suite.
            partial: recordings
                .iter()
                .any(|recording| recording.partial || !recording.from_runner),
            recordings: recordings
                .into_iter()
                .map(|recording| vec![recording])
                .collect(),
            test: Cow::Owned(test),
            claim: None,
        }
    })
}
