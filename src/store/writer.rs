//! Puts new evidence into the workspace.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::inventory::Inventory;
use super::json::{self, FORMAT_VERSION};
use super::loader::read_all;
use super::migration;
use crate::evidence::mask::Masker;
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::evidence::{Problem, ProblemKind};
use crate::text::{hash, join_non_empty};
use crate::workspace::{Item, Workspace, files};

/// Writes into one iteration.
pub struct Writer<'a> {
    pub workspace: &'a Workspace,
    pub iteration: u32,
    pub masker: &'a Masker,
}

impl Writer<'_> {
    /// The latest iteration that has each item of a kind, or has lost it.
    fn known(&self, item: Item, inventory: &Inventory) -> BTreeMap<String, u32> {
        let listed = inventory
            .files()
            .filter(|(_, _, own, _)| *own == item)
            .map(|(_, iteration, _, hash)| (hash.to_owned(), iteration));
        let of_iteration = |iteration| {
            self.workspace
                .items(iteration, item)
                .into_iter()
                .map(move |hash| (hash, iteration))
        };
        let present = self
            .workspace
            .iterations()
            .into_iter()
            .flat_map(of_iteration);
        listed
            .chain(present)
            .sorted_by_key(|(_, iteration)| *iteration)
            .collect()
    }

    fn write(&self, item: Item, hash: &str, json: &str) -> Result<()> {
        let path = self.workspace.item(self.iteration, item, hash);
        files::write(&path, &*self.masker.mask_json(json)?)
    }

    fn write_recording(&self, iteration: u32, recording: &PackedRecording) -> Result<()> {
        let path = self
            .workspace
            .item(iteration, Item::Recording, &recording.hash);
        recording.write(&path, self.masker)
    }

    /// Whether reading its trace again would add nothing to a stored recording.
    fn is_stored_whole(&self, iteration: u32, hash: &str, rules: &str) -> Result<bool> {
        if !self
            .workspace
            .item(iteration, Item::Recording, hash)
            .exists()
        {
            return Ok(false);
        }
        let stored = super::recording(self.workspace, iteration, hash)?;
        Ok(stored.rules == rules && stored.lacks.is_empty())
    }

    /// Returns how many reports and how many traces were new.
    pub fn add(&self, evidence: &NewEvidence, rules: &str) -> Result<(usize, usize)> {
        let inventory = Inventory::read(self.workspace)?;
        let (known_runs, known_recordings) = (
            self.known(Item::Run, &inventory),
            self.known(Item::Recording, &inventory),
        );
        let is_open = |known: &BTreeMap<String, u32>, hash: &String| {
            known
                .get(hash)
                .is_none_or(|&iteration| iteration == self.iteration)
        };
        let runs: Vec<_> = evidence
            .runs
            .iter()
            .filter(|(hash, _)| is_open(&known_runs, hash))
            .collect();
        let attempts = runs
            .iter()
            .flat_map(|(_, run)| &run.tests)
            .flat_map(|test| &test.attempts);
        let named: FxHashSet<_> = attempts
            .filter_map(|attempt| attempt.trace.as_ref())
            .collect();
        // JUnit XML names no trace exactly. It takes those that came before it with no report at all.
        let mut attempts = runs
            .iter()
            .filter(|(_, run)| run.agent.is_none())
            .flat_map(|(_, run)| &run.tests)
            .flat_map(|test| &test.attempts);
        let has_junit =
            attempts.any(|attempt| attempt.trace.is_some() && attempt.started_at.is_none());
        let stays = |recording: &PackedRecording, earlier: u32| {
            let is_adopted = has_junit && self.workspace.items(earlier, Item::Run).is_empty();
            earlier != self.iteration && !named.contains(&recording.name) && !is_adopted
        };
        let store = |recording: &PackedRecording| match known_recordings.get(&recording.hash) {
            Some(&earlier) if stays(recording, earlier) => {
                if self.is_stored_whole(earlier, &recording.hash, rules)? {
                    Ok(())
                } else {
                    self.write_recording(earlier, recording)
                }
            }
            _ => self.write_recording(self.iteration, recording),
        };
        evidence.recordings.par_iter().try_for_each(store)?;
        for (hash, run) in &evidence.runs {
            let iteration = known_runs.get(hash).copied().unwrap_or(self.iteration);
            if iteration == self.iteration
                || !self.workspace.item(iteration, Item::Run, hash).exists()
            {
                Self { iteration, ..*self }.write(Item::Run, hash, &serde_json::to_string(run)?)?;
            }
        }
        let new_recordings = evidence
            .recordings
            .iter()
            .filter(|recording| !known_recordings.contains_key(&recording.hash));
        let new_runs = runs.iter().filter(|run| !known_runs.contains_key(&run.0));
        Ok((new_runs.count(), new_recordings.count()))
    }

    /// Adds another workspace's evidence to what was read, as if its sources had been given.
    pub fn join(
        &self,
        other: &Workspace,
        partial: bool,
        label: &str,
        evidence: &mut NewEvidence,
    ) -> Result<Vec<Problem>> {
        other.require_whole()?;
        let (mut runs, mut recordings, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        let source = hash(
            other
                .iterations()
                .into_iter()
                .flat_map(|iteration| other.items(iteration, Item::Run))
                .join(" "),
        );
        let is_a_loop = other
            .iterations()
            .into_iter()
            .filter(|&iteration| other.has_evidence(iteration))
            .count()
            > 1;
        let inner = |own: &str| join_non_empty(&[label, own], " ");
        for iteration in other
            .iterations()
            .into_iter()
            .filter(|&iteration| !other.is_empty(iteration))
        {
            for hash in other.items(iteration, Item::Run) {
                let mut run: Run = json::read(&other.item(iteration, Item::Run, &hash))?;
                run.partial |= partial;
                run.label = inner(&run.label);
                run.joined = run
                    .joined
                    .or(is_a_loop.then(|| (source.clone(), iteration)));
                runs.push((labelled(hash, label), run));
            }
            let repack = |hash: String| {
                let mut recording = super::recording(other, iteration, &hash)?;
                recording.partial |= partial;
                recording.label = inner(&recording.label);
                PackedRecording::new(labelled(hash, label), &recording)
            };
            let hashes = other.items(iteration, Item::Recording).into_par_iter();
            recordings.extend(hashes.map(repack).collect::<Result<Vec<_>>>()?);
            problems = read_all(other, iteration, Item::Problem)?;
        }
        problems.retain(|problem: &Problem| problem.kind != ProblemKind::Lost);
        problems.extend(Inventory::read(other)?.losses(other));
        self.workspace.copy_pictures_from(other)?;
        evidence.runs.extend(runs);
        evidence.recordings.extend(recordings);
        // A shard may be given twice. The first copy stays.
        evidence.recordings.sort_by(|a, b| a.hash.cmp(&b.hash));
        evidence.recordings.dedup_by(|a, b| a.hash == b.hash);
        Ok(problems)
    }

    fn problem_hash(input: &Path) -> String {
        hash(
            files::absolute(input)
                .to_string_lossy()
                .trim_end_matches(['/', '\\']),
        )
    }

    pub fn note_problem(&self, input: &Path, cause: &str, kind: ProblemKind) -> Result<()> {
        let problem = Problem {
            format_version: FORMAT_VERSION,
            kind,
            input: input.display().to_string(),
            cause: cause.to_owned(),
        };
        let json = serde_json::to_string(&problem)?;
        self.write(Item::Problem, &Self::problem_hash(input), &json)
    }

    /// The hashes of the problems that these inputs, now read well, put an end to.
    pub fn mended_by(&self, good: &[PathBuf]) -> Result<Vec<String>> {
        let inventory = Inventory::read(self.workspace)?;
        let listed = inventory.files().filter(|(_, iteration, item, _)| {
            (*iteration, *item) == (self.iteration, Item::Problem)
        });
        let standing = self
            .workspace
            .items(self.iteration, Item::Problem)
            .into_iter()
            .chain(listed.map(|(.., hash)| hash.to_owned()));
        let standing = standing.unique().collect_vec();
        if standing.is_empty() {
            return Ok(standing);
        }
        let read: FxHashSet<_> = good
            .iter()
            .flat_map(|path| path.ancestors())
            .map(Self::problem_hash)
            .collect();
        let found_nothing = |hash: &String| {
            json::read(&self.workspace.item(self.iteration, Item::Problem, hash))
                .is_ok_and(|problem: Problem| problem.kind == ProblemKind::NothingFound)
        };
        Ok(standing
            .into_iter()
            .filter(|hash| read.contains(hash) || !good.is_empty() && found_nothing(hash))
            .collect())
    }

    pub fn clear_problems(&self, hashes: &[String]) -> Result<()> {
        hashes.iter().try_for_each(|hash| {
            files::remove(&self.workspace.item(self.iteration, Item::Problem, hash))
        })
    }

    /// Whether no iteration has had one of these reports.
    pub fn has_new_run(&self, evidence: &NewEvidence) -> Result<bool> {
        let known = self.known(Item::Run, &Inventory::read(self.workspace)?);
        Ok(evidence
            .runs
            .iter()
            .any(|(hash, _)| !known.contains_key(hash)))
    }
}

/// A recording that is not yet masked. It must not reach the disk, so it waits in memory, packed.
pub struct PackedRecording {
    pub hash: String,
    pub name: String,
    pub packed: Vec<u8>,
}

impl PackedRecording {
    pub fn new(hash: String, recording: &Recording) -> Result<Self> {
        Ok(Self {
            hash,
            name: recording.name.clone(),
            packed: json::pack(&migration::recording::to_json(recording)?)?,
        })
    }

    pub(super) fn write(&self, path: &Path, masker: &Masker) -> Result<()> {
        match masker.mask_json(&json::unpack(&self.packed)?)? {
            Cow::Borrowed(_) => files::write(path, &self.packed),
            Cow::Owned(masked) => files::write(path, json::pack(&masked)?),
        }
    }
}

/// What one `collect` has read.
#[derive(Default)]
pub struct NewEvidence {
    /// Each with the hash of its file.
    pub runs: Vec<(String, Run)>,
    pub recordings: Vec<PackedRecording>,
}

/// One file under two labels is two pieces of evidence.
pub fn labelled(file_hash: String, label: &str) -> String {
    if label.is_empty() {
        file_hash
    } else {
        hash(format!("{file_hash} {label}"))
    }
}
