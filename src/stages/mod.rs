//! The wiring of each stage: read the workspace, call the pure code, write the workspace.

pub mod analyze;
pub mod collect;
mod drafts;
pub mod github;
pub mod inspect;
mod pictures;
pub mod plan;
mod plan_services;
mod progress;
pub mod report;
mod store;
mod stored;
mod story;
mod unfinished;
mod wait;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::config::{Config, TargetSystem, environment};
use crate::evidence::mask::Masker;
use crate::exit::Exit;
use crate::ingest::Variables;
use crate::lang::{Lang, tr};
use crate::terminal;
use crate::workspace::{Workspace, files};

/// What every stage is given.
pub struct Setting<'a> {
    pub config: &'a Config,
    pub system: Option<&'a TargetSystem>,
    pub workspace: Workspace,
    pub variables: Variables,
    /// Knows the config's secrets. Evidence is masked against those of the traces too.
    pub masker: Masker,
    pub lang: Lang,
    pub json: bool,
    /// The global flags that the next stage needs as well.
    pub flags: String,
}

impl Setting<'_> {
    fn lock(&self) -> Result<std::fs::File> {
        let lock = self.lock_to_clear()?;
        self.workspace.require_whole()?;
        Ok(lock)
    }

    fn lock_to_clear(&self) -> Result<std::fs::File> {
        self.workspace
            .lock(|| terminal::say("Waiting for another stage to finish with the workspace"))
    }

    fn suggest(&self, stage: &str) {
        let flags = &self.flags;
        terminal::say(tr!(
            self.lang,
            "Next: othello {stage}{flags}",
            "次のコマンド: othello {stage}{flags}"
        ));
    }

    fn print(&self, document: &impl Serialize) {
        if self.json {
            terminal::print_json(document);
        }
    }

    /// The iteration of the last analysis, provided that no evidence has come since.
    fn last_analyzed(&self) -> Result<Option<u32>> {
        let open = self.workspace.current_iteration();
        if self.workspace.has_evidence(open) {
            let flags = &self.flags;
            return Err(Exit::Input.because(format!("the evidence of iteration {open} is not analyzed yet; run `othello analyze{flags}` first")));
        }
        Ok(Some(open - 1).filter(|&closed| closed > 0))
    }
}

/// `SOURCE_DATE_EPOCH` pins it.
fn now() -> Result<String> {
    let seconds = match environment::variable("SOURCE_DATE_EPOCH") {
        Some(pinned) => pinned.parse().ok(),
        None => Some(jiff::Timestamp::now().as_second()),
    };
    let time = seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    time.map(|time| time.to_string()).ok_or_else(|| {
        Exit::Usage.because("SOURCE_DATE_EPOCH must be a number of seconds since 1970")
    })
}

/// Dates a document. If the file at `path` says the same, its date is kept, so that repeating a stage changes nothing.
fn stamp<T: Serialize>(
    path: &Path,
    document: &mut T,
    field: &str,
    place: fn(&mut T) -> &mut String,
) -> Result<()> {
    let old = std::fs::read_to_string(path).unwrap_or_default();
    let mut lines = old
        .lines()
        .filter_map(|line| line.trim().strip_prefix(&format!("\"{field}\": \"")));
    if let Some(earlier) = lines.next().and_then(|rest| rest.split('"').next()) {
        earlier.clone_into(place(document));
        if files::to_json(document)? == old.as_bytes() {
            return Ok(());
        }
    }
    *place(document) = now()?;
    Ok(())
}
