//! Puts a batch into the workspace.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::stored::read_all;
use crate::evidence::mask::Masker;
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::evidence::{Problem, ProblemKind};
use crate::ingest::{Batch, Document};
use crate::text::digest;
use crate::workspace::files::{self, FORMAT_VERSION};
use crate::workspace::{Item, Workspace};

/// Writes into one iteration.
pub struct Store<'a> {
    pub workspace: &'a Workspace,
    pub iteration: u32,
    pub masker: &'a Masker,
}

impl Store<'_> {
    /// The latest iteration that has each item of a kind.
    fn known(&self, item: Item) -> BTreeMap<String, u32> {
        let of_iteration = |iteration| {
            self.workspace
                .items(iteration, item)
                .into_iter()
                .map(move |digest| (digest, iteration))
        };
        self.workspace
            .iterations()
            .into_iter()
            .flat_map(of_iteration)
            .collect()
    }

    fn write(&self, item: Item, digest: &str, json: &str) -> Result<()> {
        files::write(
            &self.workspace.item(self.iteration, item, digest),
            self.masker.mask_json(json)?.as_bytes(),
        )
    }

    fn write_recording(&self, iteration: u32, document: &Document) -> Result<()> {
        let path = self
            .workspace
            .item(iteration, Item::Recording, &document.digest);
        match self.masker.mask_json(&files::unpack(&document.packed)?)? {
            Cow::Borrowed(_) => files::write(&path, &document.packed),
            Cow::Owned(masked) => files::write(&path, files::pack(&masked)?),
        }
    }

    /// Returns how many reports and how many traces were new.
    pub fn add(&self, batch: &Batch, rules: &str) -> Result<(usize, usize)> {
        let (known_runs, known_recordings) = (self.known(Item::Run), self.known(Item::Recording));
        let is_open = |known: &BTreeMap<String, u32>, digest: &String| {
            known
                .get(digest)
                .is_none_or(|&iteration| iteration == self.iteration)
        };
        let runs: Vec<_> = batch
            .runs
            .iter()
            .filter(|(digest, _)| is_open(&known_runs, digest))
            .collect();
        let attempts = runs
            .iter()
            .flat_map(|(_, run)| &run.tests)
            .flat_map(|test| &test.attempts);
        let named: FxHashSet<_> = attempts
            .filter_map(|attempt| attempt.trace.as_ref())
            .collect();
        let store = |document: &Document| match known_recordings.get(&document.digest) {
            Some(&earlier) if earlier != self.iteration && !named.contains(&document.name) => {
                let stored: Recording = files::read_json(&self.workspace.item(
                    earlier,
                    Item::Recording,
                    &document.digest,
                ))?;
                if stored.rules == rules {
                    Ok(())
                } else {
                    self.write_recording(earlier, document)
                }
            }
            _ => self.write_recording(self.iteration, document),
        };
        batch.recordings.par_iter().try_for_each(store)?;
        for (digest, run) in &runs {
            self.write(Item::Run, digest, &serde_json::to_string(run)?)?;
        }
        let new_recordings = batch
            .recordings
            .iter()
            .filter(|document| !known_recordings.contains_key(&document.digest));
        Ok((
            runs.iter()
                .filter(|(digest, _)| !known_runs.contains_key(digest))
                .count(),
            new_recordings.count(),
        ))
    }

    /// Adds another workspace's evidence to a batch, as if its sources had been given.
    pub fn join(
        &self,
        other: &Workspace,
        partial: bool,
        batch: &mut Batch,
    ) -> Result<Vec<Problem>> {
        other.require_whole()?;
        let (mut runs, mut recordings, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for iteration in other
            .iterations()
            .into_iter()
            .filter(|&iteration| !other.is_empty(iteration))
        {
            for digest in other.items(iteration, Item::Run) {
                let run: Run = files::read_json(&other.item(iteration, Item::Run, &digest))?;
                runs.push((
                    digest,
                    Run {
                        partial: run.partial || partial,
                        ..run
                    },
                ));
            }
            let repack = |digest: String| {
                let mut recording: Recording =
                    files::read_json(&other.item(iteration, Item::Recording, &digest))?;
                recording.partial |= partial;
                Document::new(digest, &recording)
            };
            let digests = other.items(iteration, Item::Recording).into_par_iter();
            recordings.extend(digests.map(repack).collect::<Result<Vec<_>>>()?);
            problems = read_all(other, iteration, Item::Problem, |problem| problem)?;
        }
        self.workspace.copy_pictures_from(other)?;
        batch.runs.extend(runs);
        batch.recordings.extend(recordings);
        // A shard may be given twice. The first copy stays.
        batch.recordings.sort_by(|a, b| a.digest.cmp(&b.digest));
        batch.recordings.dedup_by(|a, b| a.digest == b.digest);
        Ok(problems)
    }

    fn problem_digest(input: &Path) -> String {
        digest(
            std::path::absolute(input)
                .as_deref()
                .unwrap_or(input)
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
        self.write(
            Item::Problem,
            &Self::problem_digest(input),
            &serde_json::to_string(&problem)?,
        )
    }

    /// Forgets the problems that these inputs, now read well, put an end to.
    pub fn clear_problems<'p>(&self, good: impl Iterator<Item = &'p Path>) -> Result<()> {
        let standing = self.workspace.items(self.iteration, Item::Problem);
        if standing.is_empty() {
            return Ok(());
        }
        let mended: FxHashSet<_> = good
            .flat_map(Path::ancestors)
            .map(Self::problem_digest)
            .collect();
        for digest in standing {
            let path = self.workspace.item(self.iteration, Item::Problem, &digest);
            let problem: Problem = files::read_json(&path)?;
            if mended.contains(&digest)
                || (problem.kind == ProblemKind::NothingFound
                    && self.workspace.has_evidence(self.iteration))
            {
                files::remove(&path)?;
            }
        }
        Ok(())
    }
}
