//! Starting over.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Workspace, files};
use crate::lang::tr;
use crate::text::pattern;

impl Workspace {
    /// Removes Othello's own files and nothing else, but spares those in `inputs`.
    /// `others` are the reports and the runners, whose names it does not know.
    pub fn clear(&self, others: Vec<PathBuf>, inputs: &[PathBuf]) -> Result<()> {
        let spared: Vec<_> = inputs
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let (numbers, doomed) = (self.iterations(), self.stored_files(others));
        files::write(&self.clearing_mark(), "")?;
        for path in doomed {
            if path
                .canonicalize()
                .is_ok_and(|path| !spared.contains(&path))
            {
                files::remove(&path)?;
            }
        }
        numbers
            .into_iter()
            .for_each(|number| self.remove_if_unused(number));
        let _ = std::fs::remove_dir(self.faults_folder());
        let _ = std::fs::remove_dir(self.explore_folder());
        files::remove(&self.clearing_mark())
    }

    /// The paths of Othello's own files, some of which may not exist.
    pub fn stored_files(&self, others: Vec<PathBuf>) -> Vec<PathBuf> {
        pattern!(
            OURS,
            r"^(?x:(instruction|result|coverage|execution)_iteration-\d+\.(json|md|mcp\.json)
            | (run|trace|problem|page|sheet|failure|last)-[0-9a-f]{16}\.(json|json\.gz|png|jpeg)
            | story-(summary\.json|[A-Za-z0-9]+-?\d+\.(md|claude\.json))
            | (plan|drafts)\.json | coverage\.json | \.othello-.*\.tmp)$"
        );
        let numbers = self.iterations();
        let iterations: Vec<_> = numbers.iter().map(|&n| self.iteration_folder(n)).collect();
        let paths = &self.paths;
        // Agents' old results go first, so that a rerun cannot take one for the open iteration's.
        let folders = [
            &paths.logs,
            &paths.results,
            &paths.reports,
            &paths.test_instructions,
            &paths.screenshots,
        ];
        let mut all = [
            others,
            self.fault_results(),
            self.explorers_traces(),
            self.walks().into_iter().map(|(_, path)| path).collect(),
            vec![
                self.inventory(),
                self.verdicts(),
                self.fingerprints(),
                self.run_mark(),
            ],
        ]
        .concat();
        for folder in folders
            .map(|folder| self.folder(folder))
            .iter()
            .chain(&iterations)
        {
            let names = files::names_in(folder)
                .into_iter()
                .filter(|name| OURS.is_match(name));
            all.extend(names.map(|name| folder.join(name)));
        }
        all
    }

    fn clearing_mark(&self) -> PathBuf {
        // Not hidden, since CI uploaders skip hidden files.
        self.root.join("othello-was-clearing")
    }

    /// Half of the evidence would pass for all of it.
    pub fn require_whole(&self) -> Result<()> {
        ensure!(
            !self.clearing_mark().exists(),
            tr!(
                "{} is half cleared, since a stage with --fresh did not finish; run that stage again",
                "--fresh 付きのステージが終了しなかったため、{} は消去の途中です。そのステージをもう一度実行してください",
                self.root.display()
            )
        );
        Ok(())
    }
}
