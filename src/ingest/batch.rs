//! Reads all the inputs of one call. Nothing is masked until every secret among them is known.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use super::agent_secrets;
use super::archive::{Archive, read_file};
use super::bad_input::{BadInput, contained};
use super::discover::{Found, InputKind};
use super::emulation::Emulation;
use super::fault_results;
use super::formats::blob;
use super::formats::parsed::Parsed;
use super::job::{OpenBlob, Source, TraceJob, name_of};
use super::pictures::{PictureWriter, Shortlist};
use super::screenshots::{self, PendingScreenshot};
use super::source_files::{self, SourceFiles};
use super::trace::picture::SheetParts;
use super::trace::screenshots::Screenshots;
use super::trace::{self, PageCache};
use crate::config::Config;
use crate::evidence::mask::{Masker, Secrets, Variables};
use crate::evidence::paths::trace_name;
use crate::evidence::recording::Recording;
use crate::evidence::verdict::Verdict;
use crate::lang::tr;
use crate::store::secrets::Remembered;
use crate::store::writer::{NewEvidence, PackedRecording, labelled};
use crate::store::{FORMAT_VERSION, json};
use crate::sync::lock;
use crate::workspace::Workspace;

/// How much of a report is searched for the secrets of Playwright's config, which comes first.
const CONFIG_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Batch {
    pub evidence: NewEvidence,
    /// The explorer's recordings, each with its exploration.
    pub walks: Vec<(i64, PackedRecording)>,
    pub workspaces: Vec<PathBuf>,
    pub verdicts: Vec<(String, Verdict)>,
    /// The files that were read well.
    pub good: Vec<PathBuf>,
    pub bad: Vec<BadInput>,
    /// The secrets that the workspace's other evidence must not show either.
    pub unmistakable_secrets: Secrets,
    screenshots: Vec<PendingScreenshot>,
    /// The index of each run that an agent reported, with its file.
    agent_results: Vec<(usize, PathBuf)>,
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
        let mut secrets = self.variables.secrets();
        let jobs = self.read_runs(found.inputs, &mut batch, &mut secrets);
        let shortlist = Shortlist::default();
        self.read_traces(&jobs, &shortlist, &mut batch, &mut secrets);
        self.recall_secrets(&batch.workspaces, &mut secrets);
        batch.unmistakable_secrets = secrets.unmistakable();
        let masker = Masker::new(secrets);
        for (index, path) in &batch.agent_results {
            let own_file = self.workspace.has_agent_result_at(path).then_some(&**path);
            agent_secrets::mask(&mut batch.evidence.runs[*index].1, own_file, &masker)?;
        }
        let open = |trace: usize| {
            jobs[trace]
                .open(&mut None)?
                .context(tr!("the trace has gone", "トレースがなくなっています"))
        };
        let has_recordings = !batch.evidence.recordings.is_empty() || !batch.walks.is_empty();
        if self.config.report.pictures && has_recordings {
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
            std::mem::take(&mut batch.screenshots),
            self.config.report.workbook_picture_bytes(),
        );
        screenshots::store(screens, budget, self.workspace, &masker, &open)?;
        Ok((batch, masker))
    }

    /// Adds the secrets of earlier calls, and those of the workspaces that are being joined.
    fn recall_secrets(&self, joined: &[PathBuf], secrets: &mut Secrets) {
        let others = joined
            .iter()
            .filter_map(|path| self.workspace.recognise(path));
        let others = others.flat_map(|other| Remembered::read(&other).fingerprints);
        secrets.remembered = Remembered::read(self.workspace).fingerprints;
        secrets.remembered.extend(others);
        secrets.has_unread_evidence = !joined.is_empty();
    }

    /// Returns the traces to read: those among the inputs, and those that only a report names.
    fn read_runs(
        &self,
        inputs: Vec<(PathBuf, InputKind)>,
        batch: &mut Batch,
        secrets: &mut Secrets,
    ) -> Vec<TraceJob> {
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
                InputKind::Trace => jobs.push(job(Source::Zip)),
                InputKind::UnzippedTrace => jobs.push(job(Source::Unzipped)),
                InputKind::Workspace => batch.workspaces.push(path),
                InputKind::FaultResults => batch.add_fault_results(path),
                _ => match contained(|| self.read_run(&path, kind, secrets)) {
                    Ok((hash, Parsed { run, traces })) => {
                        attached
                            .extend(traces.into_iter().map(|trace| (path.clone(), kind, trace)));
                        if run.agent.is_some() {
                            batch
                                .agent_results
                                .push((batch.evidence.runs.len(), path.clone()));
                        }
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
                    InputKind::Blob => Some(TraceJob {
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

    fn read_run(
        &self,
        path: &Path,
        kind: InputKind,
        secrets: &mut Secrets,
    ) -> Result<(String, Parsed)> {
        let (hash, mut parsed) = if let InputKind::Run(format) = kind {
            let bytes = read_file(path)?;
            secrets.add_from_report(&String::from_utf8_lossy(
                &bytes[..bytes.len().min(CONFIG_BYTES)],
            ));
            (agent_secrets::lasting_hash(&bytes), (format.parse)(&bytes)?)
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

    fn read_traces(
        &self,
        jobs: &[TraceJob],
        shortlist: &Shortlist,
        batch: &mut Batch,
        all_secrets: &mut Secrets,
    ) {
        // Each trace has hundreds of the app's own texts, and most are those of every other.
        let own_texts = Mutex::new(std::mem::take(&mut all_secrets.own_texts));
        let (done, sources) = (AtomicUsize::new(0), SourceFiles::default());
        let stopped = AtomicBool::new(self.fail_fast && !batch.bad.is_empty());
        let read = |blob: &mut OpenBlob, (number, job): (usize, &TraceJob)| {
            let mut secrets = Secrets::default();
            let result = contained(|| {
                if stopped.load(Ordering::Relaxed) {
                    return Ok(None);
                }
                let Some((hash, mut recording, shots)) =
                    self.read_trace(job, blob, &mut secrets)?
                else {
                    return Ok(None);
                };
                sources.describe(&mut recording);
                if self.config.report.pictures && job.may_be_copied_from() {
                    shortlist.offer(number, &hash, &recording);
                }
                let screen = pending_screenshots(number, &recording, shots)?;
                let exploration = recording.walk.as_ref().map(|walk| walk.exploration);
                Ok(Some((
                    PackedRecording::new(hash, &recording)?,
                    screen,
                    exploration,
                )))
            });
            stopped.fetch_or(self.fail_fast && result.is_err(), Ordering::Relaxed);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            lock(&own_texts).merge(std::mem::take(&mut secrets.own_texts));
            (result, secrets)
        };
        let results: Vec<_> = jobs
            .par_iter()
            .enumerate()
            .map_init(|| None, read)
            .collect();
        all_secrets.own_texts = std::mem::take(&mut lock(&own_texts));
        for (job, (result, secrets)) in jobs.iter().zip(results) {
            all_secrets.merge(secrets);
            match result {
                Ok(None) => {}
                Ok(Some((recording, _, Some(exploration)))) => {
                    batch.walks.push((exploration, recording));
                    batch.good.push(job.path.clone());
                }
                Ok(Some((recording, screen, None))) => {
                    batch.screenshots.extend(screen);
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
    }

    /// The trace's hash, what it shows and its screenshots, unless it is missing or of another run.
    fn read_trace(
        &self,
        job: &TraceJob,
        blob: &mut OpenBlob,
        secrets: &mut Secrets,
    ) -> Result<Option<(String, Recording, Screenshots)>> {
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
        if let Some((_, ending)) = &screenshots.failure
            && self.config.keeps_screenshots()
            && job.may_be_copied_from()
        {
            recording.screenshot = Some(format!("failure-{hash}.{ending}"));
        }
        if let Some((_, ending)) = &screenshots.last
            && self.config.report.workbook_picture_bytes() > 0
            && (self.config.screenshot_on_error || recording.error.is_none())
            && job.may_be_copied_from()
        {
            recording.last_screen = Some(format!("last-{hash}.{ending}"));
        }
        recording.rules = self.config.selectors_hash();
        recording.name = job.name();
        recording.partial = self.partial;
        self.label.clone_into(&mut recording.label);
        Ok(Some((labelled(hash, self.label), recording, screenshots)))
    }
}

/// The screenshots that a recording has named files for.
fn pending_screenshots(
    trace: usize,
    recording: &Recording,
    screenshots: Screenshots,
) -> Result<Vec<PendingScreenshot>> {
    let both = [
        (screenshots.failure, &recording.screenshot, false),
        (screenshots.last, &recording.last_screen, true),
    ];
    let mut pending = Vec::new();
    for (found, file, is_for_the_workbook) in both {
        if let (Some((entry, _)), Some(file)) = (found, file) {
            pending.push(PendingScreenshot {
                trace,
                entry,
                file: file.clone(),
                has_failed: recording.error.is_some(),
                is_for_the_workbook,
                text: json::pack(&serde_json::to_string(&screenshots.text)?)?,
            });
        }
    }
    Ok(pending)
}
