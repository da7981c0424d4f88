//! One run of one test, with its traces.

use std::borrow::Cow;

use itertools::Itertools;

use crate::evidence::recording::{Recording, Step};
use crate::evidence::run::{Attempt, Claim, Outcome, Project, Run, Selection, TestRun};
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::text::words;

/// One run of one test.
#[derive(Clone)]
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
    pub fn label(&self) -> &'e str {
        let of_trace = || Some(&self.all_recordings().next()?.label);
        self.run
            .map(|run| &run.label)
            .or_else(of_trace)
            .map_or("", String::as_str)
    }

    /// The number of the `collect` call that brought it.
    pub fn collection(&self) -> usize {
        let of_trace = || Some(self.all_recordings().next()?.collection);
        let of_run = self.run.map(|run| run.collection);
        of_run.or_else(of_trace).unwrap_or_default()
    }

    /// Whether it is known to have run other code than an earlier result: another commit, or an edited spec or helper.
    pub fn has_other_code_than(&self, earlier: &Self) -> bool {
        let differ = |one: &str, other: &str| !one.is_empty() && !other.is_empty() && one != other;
        let commits = self.run.zip(earlier.run);
        if commits.is_some_and(|(own, other)| differ(&own.commit, &other.commit)) {
            return true;
        }
        let files = |result: &Self| -> Vec<(&'e String, &'e String)> {
            let traces = result.all_recordings().next_back().into_iter();
            traces
                .flat_map(|trace| trace.files.iter().zip(&trace.file_hashes))
                .collect()
        };
        let pairs = files(self).into_iter().cartesian_product(files(earlier));
        pairs
            .filter(|((path, _), (earlier_path, _))| path == earlier_path)
            .any(|((_, hash), (_, earlier_hash))| differ(hash, earlier_hash))
    }

    /// Whether its traces show what the test finds. One that is marked `test.fail()` may stop anywhere.
    pub fn shows_its_pages(&self) -> bool {
        let shows_a_page =
            |trace: &Recording| !trace.lacks_snapshots && trace.pages().next().is_some();
        self.test.status.ran()
            && !self.test.expected_to_fail
            && self.all_recordings().any(shows_a_page)
    }

    pub fn is_of_last_failed(&self) -> bool {
        self.run
            .is_some_and(|run| run.selection == Selection::LastFailed)
    }

    pub fn is_measured(&self) -> bool {
        self.test.claim.is_none()
    }

    /// A probe only explores: it earns nothing, and is not one of the suite's tests.
    pub fn is_probe(&self) -> bool {
        self.test.has_tag(PROBE_TAG)
    }

    /// Whether it is a probe or a draft.
    pub fn is_othellos(&self) -> bool {
        self.is_probe() || self.test.has_tag(DRAFT_TAG)
    }

    /// Drafts that passed before such a probe must show that they still do.
    pub fn is_a_probe_that_wrote(&self) -> bool {
        self.is_probe() && self.all_recordings().any(Recording::has_written)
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

    /// Whether all its checks would have passed before its actions.
    pub fn checks_prove_nothing(&self) -> bool {
        let mut recordings = self.deciding_recordings().iter();
        self.passing_attempt().is_some()
            && self.is_traced()
            && recordings.all(|recording| recording.checks_prove_nothing)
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

    /// Whether a path that a user typed names its spec, or a folder above it.
    pub fn lies_in(&self, named: &str) -> bool {
        crate::evidence::paths::names(named, &self.path())
    }

    /// Where Playwright put one of its traces, from the folder of its config.
    pub fn trace_path(&self, recording: &Recording) -> String {
        let folder = self.run.and_then(|run| run.output_dir.as_deref());
        format!(
            "{}/{}/trace.zip",
            folder.unwrap_or("test-results"),
            recording.name
        )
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
