//! Where each trace of a call is, and how to open it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::archive::Archive;
use super::emulation::Emulation;
use super::formats::parsed::AttachedTrace;
use crate::evidence::paths::{parts_of, trace_name};
use crate::evidence::run::Attempt;
use crate::lang::tr;
use crate::workspace::files;

pub struct TraceJob {
    pub path: PathBuf,
    pub source: Source,
    pub emulation: Emulation,
}

pub enum Source {
    Zip,
    Unzipped,
    /// An entry of the blob report at `path`.
    InBlob(String),
    /// Not among the inputs, but where a report says. By now it may be another run's.
    Attached {
        attempt: Attempt,
        /// It lies neither under the report's folder nor under the working folder.
        is_outside: bool,
    },
}

/// The blob report that was opened last. Its traces come one after another.
pub type OpenBlob = Option<(PathBuf, Archive)>;

impl TraceJob {
    /// A run folder that was moved keeps its traces near its report. The old path is tried last.
    pub fn attached_to(
        report: &Path,
        AttachedTrace {
            path,
            attempt,
            emulation,
        }: AttachedTrace,
    ) -> Option<Self> {
        let mut parts = parts_of(&path);
        parts.retain(|part| *part != "..");
        let folder = report.parent()?;
        let tails = (2..=parts.len().min(4))
            .map(|length| PathBuf::from_iter(&parts[parts.len() - length..]));
        let nearby = tails.flat_map(|tail| [folder.join(&tail), folder.join("..").join(&tail)]);
        let path = nearby.chain([folder.join(&path)]).find(|path| {
            path.extension().is_some_and(|ending| ending == "zip") && path.is_file()
        })?;
        let real = path.canonicalize().ok()?;
        let holds_it = |root: PathBuf| root.canonicalize().is_ok_and(|root| real.starts_with(root));
        let is_outside = ![folder.join("."), ".".into()].into_iter().any(holds_it);
        Some(Self {
            path,
            emulation,
            source: Source::Attached {
                attempt,
                is_outside,
            },
        })
    }

    /// Takes the emulation of a trace that reports name. If several do, the nearest report is its own.
    pub fn emulate_as(&mut self, named: &[(&Path, Emulation)]) {
        let own = files::absolute(&self.path);
        let nearness = |report: &Path| {
            let report = files::absolute(report);
            let parts = own.iter().zip(&report);
            parts.take_while(|(one, other)| one == other).count()
        };
        if let Some((_, emulation)) = named.iter().max_by_key(|(report, _)| nearness(report)) {
            self.emulation = *emulation;
        }
    }

    pub fn name(&self) -> String {
        match &self.source {
            Source::InBlob(entry) => trace_name(entry),
            _ => name_of(&self.path),
        }
    }

    /// A report can name any path, so a trace that is elsewhere is measured, but gives no picture or screenshot.
    pub fn may_be_copied_from(&self) -> bool {
        !matches!(
            self.source,
            Source::Attached {
                is_outside: true,
                ..
            }
        )
    }

    /// `None` if a blob report lacks the trace that it names.
    pub fn open(&self, blob: &mut OpenBlob) -> Result<Option<Archive>> {
        match &self.source {
            Source::Zip | Source::Attached { .. } => Archive::open_zip(&self.path).map(Some),
            Source::Unzipped => Ok(Some(Archive::Unzipped(self.path.clone()))),
            Source::InBlob(entry) => {
                let (_, outer) = match blob.take().filter(|(path, _)| *path == self.path) {
                    Some(open) => blob.insert(open),
                    None => blob.insert((self.path.clone(), Archive::open_zip(&self.path)?)),
                };
                let inner = outer.read(entry)?.map(Archive::from_bytes);
                inner
                    .transpose()
                    .with_context(|| tr!("its entry {entry}", "エントリー {entry}"))
            }
        }
    }
}

pub fn name_of(path: &Path) -> String {
    trace_name(&files::absolute(path).to_string_lossy())
}
