//! Reads all the inputs of one call. Nothing is masked until every secret among them is known.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::album::{Album, Shortlist};
use super::archive::{Archive, read_file};
use super::discover::{Found, Kind};
use super::job::{OpenBlob, Source, TraceJob, name_of};
use super::trace::{self, PageMemory};
use super::{BadInput, Parsed, Variables, agent, blob, contained, junit, report, trace_name};
use crate::config::Config;
use crate::evidence::mask::{Masker, Secrets};
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::text::digest;
use crate::workspace::Workspace;
use crate::workspace::files::{self, FORMAT_VERSION};

/// A recording that is not yet masked. It must not reach the disk, so it waits in memory, packed.
pub struct Document {
    pub digest: String,
    pub name: String,
    pub packed: Vec<u8>,
}

impl Document {
    pub fn new(digest: String, recording: &Recording) -> Result<Self> {
        Ok(Self {
            digest,
            name: recording.name.clone(),
            packed: files::pack(&serde_json::to_string(recording)?)?,
        })
    }
}

#[derive(Default)]
pub struct Batch {
    /// Each with the digest of its file.
    pub runs: Vec<(String, Run)>,
    pub recordings: Vec<Document>,
    pub workspaces: Vec<PathBuf>,
    /// The files that were read well.
    pub good: Vec<PathBuf>,
    pub bad: Vec<BadInput>,
}

pub struct Collector<'a> {
    pub config: &'a Config,
    pub workspace: &'a Workspace,
    pub variables: &'a Variables,
    pub memory: PageMemory,
    pub partial: bool,
    pub fail_fast: bool,
    /// Told how many traces are done, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Collector<'_> {
    /// Also stores the pictures, and fails only if it cannot. The masker knows every secret of the batch.
    pub fn read(&self, found: Found) -> Result<(Batch, Masker)> {
        let mut batch = Batch {
            bad: found.bad,
            ..Batch::default()
        };
        let jobs = self.read_runs(found.inputs, &mut batch);
        let shortlist = Shortlist::default();
        let masker = Masker::new(self.read_traces(&jobs, &shortlist, &mut batch));
        if self.config.report.pictures && !batch.recordings.is_empty() {
            let album = Album {
                workspace: self.workspace,
                memory: &self.memory,
                masker: &masker,
                budget_bytes: self.config.report.picture_budget_bytes(),
                open: &|trace| jobs[trace].open(&mut None)?.context("the trace has gone"),
            };
            album.add(shortlist)?;
        }
        Ok((batch, masker))
    }

    /// Returns the traces to read: those among the inputs, and those that only a report names.
    fn read_runs(&self, inputs: Vec<(PathBuf, Kind)>, batch: &mut Batch) -> Vec<TraceJob> {
        let (mut jobs, mut attached) = (Vec::new(), Vec::new());
        for (path, kind) in inputs {
            if self.fail_fast && !batch.bad.is_empty() {
                return Vec::new();
            }
            match kind {
                Kind::Trace => jobs.push(TraceJob {
                    path,
                    source: Source::Zip,
                }),
                Kind::UnzippedTrace => jobs.push(TraceJob {
                    path,
                    source: Source::Unzipped,
                }),
                Kind::Workspace => batch.workspaces.push(path),
                _ => match contained(|| self.read_run(&path, kind)) {
                    Ok((digest, Parsed { run, traces })) => {
                        attached
                            .extend(traces.into_iter().map(|trace| (path.clone(), kind, trace)));
                        batch.runs.push((digest, run));
                        batch.good.push(path);
                    }
                    Err(cause) => batch.bad.push(BadInput::unreadable(path, cause)),
                },
            }
        }
        let given = jobs
            .iter()
            .map(|job| &job.path)
            .chain(batch.bad.iter().map(|bad| &bad.path));
        let given: BTreeSet<_> = given.map(|path| name_of(path)).collect();
        jobs.extend(
            attached
                .into_iter()
                .filter_map(|(report, kind, trace)| match kind {
                    Kind::Blob => Some(TraceJob {
                        path: report,
                        source: Source::InBlob(trace.path.replace('\\', "/")),
                    }),
                    _ if given.contains(&trace_name(&trace.path)) => None,
                    _ => TraceJob::attached_to(&report, trace),
                }),
        );
        jobs
    }

    fn read_run(&self, path: &Path, kind: Kind) -> Result<(String, Parsed)> {
        let (digest, mut parsed) = if kind == Kind::Blob {
            let mut archive = Archive::open_zip(path)?;
            (archive.digest()?, blob::parse(&mut archive)?)
        } else {
            let bytes = read_file(path)?;
            let parse = match kind {
                Kind::Report => report::parse,
                Kind::Junit => junit::parse,
                _ => agent::parse,
            };
            (digest(&bytes), parse(&bytes)?)
        };
        parsed.run.format_version = FORMAT_VERSION;
        parsed.run.source = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        parsed.run.partial |= self.partial;
        Ok((digest, parsed))
    }

    fn read_traces(&self, jobs: &[TraceJob], shortlist: &Shortlist, batch: &mut Batch) -> Secrets {
        let done = AtomicUsize::new(0);
        let stopped = AtomicBool::new(self.fail_fast && !batch.bad.is_empty());
        let read = |blob: &mut OpenBlob, (number, job): (usize, &TraceJob)| {
            let mut secrets = Secrets::default();
            let result = contained(|| {
                if stopped.load(Ordering::Relaxed) {
                    return Ok(None);
                }
                let Some((digest, recording)) = self.read_trace(job, blob, &mut secrets)? else {
                    return Ok(None);
                };
                if self.config.report.pictures && job.may_be_copied_from() {
                    shortlist.offer(number, &digest, &recording);
                }
                Document::new(digest, &recording).map(Some)
            });
            stopped.fetch_or(self.fail_fast && result.is_err(), Ordering::Relaxed);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            (result, secrets)
        };
        let results: Vec<_> = jobs
            .par_iter()
            .enumerate()
            .map_init(|| None, read)
            .collect();
        let mut all_secrets = self.variables.secrets();
        for (job, (result, secrets)) in jobs.iter().zip(results) {
            all_secrets.merge(secrets);
            match result {
                Ok(None) => {}
                Ok(Some(document)) => {
                    batch.recordings.push(document);
                    batch.good.push(job.path.clone());
                }
                Err(cause) => batch
                    .bad
                    .push(BadInput::unreadable(job.path.clone(), cause)),
            }
        }
        // The HTML report keeps a copy of each trace, under a name that says nothing.
        let is_hash = |name: &str| name.bytes().all(|letter| letter.is_ascii_hexdigit());
        batch.recordings.sort_by(|a, b| {
            (&a.digest, is_hash(&a.name), &a.name).cmp(&(&b.digest, is_hash(&b.name), &b.name))
        });
        batch.recordings.dedup_by(|a, b| a.digest == b.digest);
        all_secrets
    }

    /// The trace's digest and what it shows, unless it is missing or of another run.
    fn read_trace(
        &self,
        job: &TraceJob,
        blob: &mut OpenBlob,
        secrets: &mut Secrets,
    ) -> Result<Option<(String, Recording)>> {
        let Some(mut archive) = job.open(blob)? else {
            return Ok(None);
        };
        let digest = archive.digest()?;
        let (mut recording, screenshot) =
            trace::read(&mut archive, &self.memory, self.variables, secrets)?;
        if let Source::Attached { attempt, .. } = &job.source
            && !attempt.was_running_at(recording.started_at)
        {
            return Ok(None);
        }
        if let Some(screenshot) = screenshot
            && self.config.keeps_screenshots()
            && job.may_be_copied_from()
        {
            let file = format!("failure-{digest}.{}", screenshot.extension);
            files::write(&self.workspace.screenshot(&file), screenshot.bytes)?;
            recording.screenshot = Some(file);
        }
        recording.format_version = FORMAT_VERSION;
        recording.rules = self.config.selectors_digest();
        recording.name = job.name();
        recording.partial = self.partial;
        Ok(Some((digest, recording)))
    }
}
