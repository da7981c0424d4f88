//! What every stage is given.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;

use crate::config::{Config, TargetSystem};
use crate::drafts::guard;
use crate::evidence::mask::{Masker, Variables};
use crate::exit::{Exit, explain_error};
use crate::lang::{Lang, tr};
use crate::playwright::runner::PLAN_FILE;
use crate::playwright::scripts::{EXPLORER, FAULT_RUNNER};
use crate::render::OUTPUTS;
use crate::store::inventory::Inventory;
use crate::workspace::Workspace;

/// Takes what a stage has to say while it is still at work.
pub trait Log {
    fn say(&self, line: &str);
    fn warn(&self, line: &str);
}

pub struct Context<'a> {
    pub config: &'a Config,
    pub system: Option<&'a TargetSystem>,
    pub workspace: &'a Workspace,
    pub variables: &'a Variables,
    /// Knows the config's secrets. Evidence is masked against those of the traces too.
    pub masker: &'a Masker,
    pub lang: Lang,
    /// The global flags that the next stage needs as well.
    pub flags: &'a str,
    pub log: &'a dyn Log,
}

impl Context<'_> {
    pub fn say(&self, line: impl AsRef<str>) {
        self.log.say(line.as_ref());
    }

    pub fn warn(&self, line: impl AsRef<str>) {
        self.log.warn(line.as_ref());
    }

    /// An error with all its causes, and no secret.
    pub fn explain(&self, error: &anyhow::Error) -> String {
        self.masker.mask(&explain_error(error))
    }

    pub fn lock(&self) -> Result<File> {
        let lock = self.lock_to_clear()?;
        self.require_usable()?;
        Ok(lock)
    }

    /// For a stage that writes nothing into the workspace.
    pub fn lock_to_read(&self) -> Result<Option<File>> {
        let lock = self.workspace.lock_to_read(|| self.say_that_it_waits())?;
        self.require_usable()?;
        Ok(lock)
    }

    fn require_usable(&self) -> Result<()> {
        self.workspace.require_whole()?;
        Inventory::check(self.workspace)
    }

    fn say_that_it_waits(&self) {
        self.say(tr!(
            "Waiting for another stage to finish with the workspace",
            "別のステージがワークスペースを使い終わるのを待っています"
        ));
    }

    pub fn lock_to_clear(&self) -> Result<File> {
        let lock = self.workspace.lock(|| self.say_that_it_waits())?;
        self.ignore_in_git()?;
        Ok(lock)
    }

    /// Taking the lock does this too.
    pub fn ignore_in_git(&self) -> Result<()> {
        self.workspace.ignore_in_git(&self.outputs())
    }

    pub fn clear(&self, spared: &[PathBuf]) -> Result<()> {
        self.workspace.clear(self.outputs(), spared)
    }

    /// The paths of the reports and of the runners' files.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let reports = OUTPUTS
            .iter()
            .map(|output| output.path(self.workspace, None));
        let runner = FAULT_RUNNER
            .iter()
            .map(|script| script.name())
            .chain([PLAN_FILE]);
        let runner = runner.map(|name| self.workspace.faults_folder().join(name));
        let explorer = EXPLORER.iter().map(|script| script.name());
        let explorer = explorer.chain([PLAN_FILE, guard::MODULE]);
        let explorer = explorer.map(|name| self.workspace.explore_folder().join(name));
        reports.chain(runner).chain(explorer).collect()
    }

    /// The iteration of the last analysis, provided that no evidence has come since.
    pub fn last_analyzed(&self) -> Result<Option<u32>> {
        let (open, flags) = (self.workspace.current_iteration(), self.flags);
        if self.workspace.has_evidence(open) {
            return Err(Exit::Input.because(tr!(
                "the last test run is not analyzed yet; run `othello analyze{flags}` first",
                "直前の実行結果が未分析です。先に `othello analyze{flags}` を実行してください"
            )));
        }
        Ok(Some(open - 1).filter(|&closed| closed > 0))
    }
}
