//! Reads all the inputs of one call. Nothing is masked until every secret among them is known.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use super::archive::{Archive, read_file};
use super::bad_input::{BadInput, contained};
use super::discover::{Found, Kind};
use super::emulation::Emulation;
use super::fault_results;
use super::formats::blob;
use super::formats::parsed::Parsed;
use super::job::{OpenBlob, Source, TraceJob, name_of};
use super::last_screens::{self, LastScreen};
use super::paths::trace_name;
use super::pictures::{PictureWriter, Shortlist};
use super::source_files::{self, SourceFiles};
use super::trace::picture::SheetParts;
use super::trace::screenshots::LastPicture;
use super::trace::{self, PageCache};
use crate::config::Config;
use crate::evidence::mask::{Masker, Secrets, Variables};
use crate::evidence::recording::{READER_VERSION, Recording};
use crate::evidence::verdict::Verdict;
use crate::lang::translated;
use crate::store::writer::{NewEvidence, PackedRecording, labelled};
use crate::store::{FORMAT_VERSION, json};
use crate::text::hash;
use crate::workspace::{Workspace, files};

#[derive(Default)]
pub struct Batch {
    pub evidence: NewEvidence,
    pub workspaces: Vec<PathBuf>,
    pub verdicts: Vec<(String, Verdict)>,
    /// The files that were read well.
    pub good: Vec<PathBuf>,
    pub bad: Vec<BadInput>,
    last_screens: Vec<LastScreen>,
}

impl Batch {
    pub fn add_fault_results(&mut self, path: PathBuf) {
        match fault_results::read(&path) {
            Ok(verdicts) => {
                self.verdicts.extend(verdicts);
                self.good.push(path);
            }
            Err(cause) => self.bad.push(BadInput::unreadable(path, cause)),
        }
    }
}

pub struct Collector<'a> {
    pub config: &'a Config,
    pub workspace: &'a Workspace,
    pub variables: &'a Variables,
    pub cache: PageCache,
    pub partial: bool,
    pub label: &'a str,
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
        let open = |trace: usize| {
            jobs[trace].open(&mut None)?.context(translated(
                "the trace has gone",
                "トレースがなくなっています",
            ))
        };
        if self.config.report.pictures && !batch.evidence.recordings.is_empty() {
            let writer = PictureWriter {
                workspace: self.workspace,
                cache: &self.cache,
                sheets: SheetParts::default(),
                masker: &masker,
                budget_bytes: self.config.report.picture_budget_bytes(),
                open: &open,
                emulation: &|trace| jobs[trace].emulation,
            };
            writer.add(shortlist)?;
        }
        let (screens, budget) = (
            std::mem::take(&mut batch.last_screens),
            self.config.report.workbook_picture_bytes(),
        );
        last_screens::store(screens, budget, self.workspace, &masker, &open)?;
        Ok((batch, masker))
    }

    /// Returns the traces to read: those among the inputs, and those that only a report names.
    fn read_runs(&self, inputs: Vec<(PathBuf, Kind)>, batch: &mut Batch) -> Vec<TraceJob> {
        let (mut jobs, mut attached) = (Vec::new(), Vec::new());
        for (path, kind) in inputs {
            if self.fail_fast && !batch.bad.is_empty() {
                return Vec::new();
            }
            let job = |source| TraceJob {
                path: path.clone(),
                source,
                emulation: Emulation::default(),
            };
            match kind {
                Kind::Trace => jobs.push(job(Source::Zip)),
                Kind::UnzippedTrace => jobs.push(job(Source::Unzipped)),
                Kind::Workspace => batch.workspaces.push(path),
                Kind::FaultResults => batch.add_fault_results(path),
                _ => match contained(|| self.read_run(&path, kind)) {
                    Ok((hash, Parsed { run, traces })) => {
                        attached
                            .extend(traces.into_iter().map(|trace| (path.clone(), kind, trace)));
                        batch.evidence.runs.push((hash, run));
                        batch.good.push(path);
                    }
                    Err(cause) => batch.bad.push(BadInput::unreadable(path, cause)),
                },
            }
        }
        let emulations = attached
            .iter()
            .map(|(report, _, trace)| (trace_name(&trace.path), (&**report, trace.emulation)))
            .into_group_map();
        for job in &mut jobs {
            job.emulate_as(emulations.get(&job.name()).map_or(&[], Vec::as_slice));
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
                        emulation: trace.emulation,
                        source: Source::InBlob(trace.path.replace('\\', "/")),
                    }),
                    _ if given.contains(&trace_name(&trace.path)) => None,
                    _ => TraceJob::attached_to(&report, trace),
                }),
        );
        jobs
    }

    fn read_run(&self, path: &Path, kind: Kind) -> Result<(String, Parsed)> {
        let (hash, mut parsed) = if let Kind::Run(format) = kind {
            let bytes = read_file(path)?;
            (hash(&bytes), (format.parse)(&bytes)?)
        } else {
            let mut archive = Archive::open_zip(path)?;
            (archive.hash()?, blob::parse(&mut archive)?)
        };
        parsed.run.format_version = FORMAT_VERSION;
        parsed.run.source = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        parsed.run.partial |= self.partial;
        // A list of the tests shows what was left out, whatever the cause.
        parsed.run.has_only = parsed.run.listing.is_none() && source_files::has_only(&parsed.run);
        self.label.clone_into(&mut parsed.run.label);
        Ok((labelled(hash, self.label), parsed))
    }

    fn read_traces(&self, jobs: &[TraceJob], shortlist: &Shortlist, batch: &mut Batch) -> Secrets {
        let (done, sources) = (AtomicUsize::new(0), SourceFiles::default());
        let stopped = AtomicBool::new(self.fail_fast && !batch.bad.is_empty());
        let read = |blob: &mut OpenBlob, (number, job): (usize, &TraceJob)| {
            let mut secrets = Secrets::default();
            let result = contained(|| {
                if stopped.load(Ordering::Relaxed) {
                    return Ok(None);
                }
                let Some((hash, mut recording, last)) = self.read_trace(job, blob, &mut secrets)?
                else {
                    return Ok(None);
                };
                recording.file_hashes = sources.hashes(&recording.files);
                if self.config.report.pictures && job.may_be_copied_from() {
                    shortlist.offer(number, &hash, &recording);
                }
                let screen = match last.zip(recording.last_screen.clone()) {
                    Some((last, file)) => Some(LastScreen {
                        trace: number,
                        entry: last.entry,
                        file,
                        has_failed: recording.error.is_some(),
                        words: json::pack(&last.words)?,
                    }),
                    None => None,
                };
                Ok(Some((PackedRecording::new(hash, &recording)?, screen)))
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
                Ok(Some((recording, screen))) => {
                    batch.last_screens.extend(screen);
                    batch.evidence.recordings.push(recording);
                    batch.good.push(job.path.clone());
                }
                Err(cause) => batch
                    .bad
                    .push(BadInput::unreadable(job.path.clone(), cause)),
            }
        }
        // The HTML report keeps a copy of each trace, under a name that says nothing.
        let is_hash = |name: &str| name.bytes().all(|letter| letter.is_ascii_hexdigit());
        batch.evidence.recordings.sort_by(|a, b| {
            (&a.hash, is_hash(&a.name), &a.name).cmp(&(&b.hash, is_hash(&b.name), &b.name))
        });
        batch.evidence.recordings.dedup_by(|a, b| a.hash == b.hash);
        all_secrets
    }

    /// The trace's hash, what it shows and its last picture, unless it is missing or of another run.
    fn read_trace(
        &self,
        job: &TraceJob,
        blob: &mut OpenBlob,
        secrets: &mut Secrets,
    ) -> Result<Option<(String, Recording, Option<LastPicture>)>> {
        let Some(mut archive) = job.open(blob)? else {
            return Ok(None);
        };
        let hash = archive.hash()?;
        let (mut recording, screenshots) = trace::read(
            &mut archive,
            job.emulation,
            &self.cache,
            self.variables,
            secrets,
        )?;
        if let Source::Attached { attempt, .. } = &job.source
            && !attempt.was_running_at(recording.started_at)
        {
            return Ok(None);
        }
        if let Some((ending, bytes)) = screenshots.failure
            && self.config.keeps_screenshots()
            && job.may_be_copied_from()
        {
            let file = format!("failure-{hash}.{ending}");
            files::write(&self.workspace.screenshot(&file), bytes)?;
            recording.screenshot = Some(file);
        }
        let keeps_last = self.config.report.workbook_picture_bytes() > 0
            && (self.config.screenshot_on_error || recording.error.is_none())
            && job.may_be_copied_from();
        let last = screenshots.last.filter(|_| keeps_last);
        recording.last_screen = last
            .as_ref()
            .map(|last| format!("last-{hash}.{}", last.ending));
        recording.format_version = FORMAT_VERSION;
        recording.reader = READER_VERSION;
        recording.rules = self.config.selectors_hash();
        recording.name = job.name();
        recording.partial = self.partial;
        self.label.clone_into(&mut recording.label);
        Ok(Some((labelled(hash, self.label), recording, last)))
    }
}
