//! A problem that stands in the workspace while `collect` runs, so that the evidence of one that
//! was killed, or ran out of disk, is incomplete until it is run again.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::json::{self, FORMAT_VERSION};
use crate::evidence::mask::Masker;
use crate::evidence::{Problem, ProblemKind};
use crate::lang::tr;
use crate::text::{hash, shorten};
use crate::workspace::{Item, Workspace, files};

pub struct Unfinished<'a> {
    workspace: &'a Workspace,
    iteration: u32,
    path: PathBuf,
}

impl<'a> Unfinished<'a> {
    pub fn begin(workspace: &'a Workspace, masker: &Masker, inputs: &[PathBuf]) -> Result<Self> {
        let iteration = workspace.current_iteration();
        // However they are spelt and ordered, the same inputs have the same mark.
        let whole = |path: &PathBuf| PathBuf::from_iter(files::absolute(path).components());
        let places: BTreeSet<_> = inputs.iter().map(whole).collect();
        let path = workspace.item(
            iteration,
            Item::Problem,
            &hash(format!("unfinished {places:?}")),
        );
        let names: Vec<_> = inputs.iter().map(|path| path.to_string_lossy()).collect();
        let problem = Problem {
            format_version: FORMAT_VERSION,
            kind: ProblemKind::Unfinished,
            input: shorten(&masker.mask(&names.join(" ")), 300),
            cause: tr!(
                "`collect` did not finish; run it again on the same paths",
                "`collect` が終了していません。同じパスでもう一度実行してください"
            ),
        };
        json::write(&path, &problem)?;
        Ok(Self {
            workspace,
            iteration,
            path,
        })
    }

    pub fn end(self) -> Result<()> {
        files::remove(&self.path)?;
        self.workspace.remove_if_unused(self.iteration);
        Ok(())
    }
}
