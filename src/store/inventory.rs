//! The workspace's list of its own evidence, by which it knows the order of collection and notices a loss.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::json::{self, FORMAT_VERSION};
use crate::evidence::run::Run;
use crate::evidence::{Problem, ProblemKind};
use crate::lang::tr;
use crate::text::hash;
use crate::workspace::{Item, Workspace, files};

const EXAMPLES: usize = 3;

/// The list of the files that each `collect` stored. A workspace without one gets it at the next `collect`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inventory {
    format_version: u32,
    collections: Vec<Collection>,
}

/// What one `collect` added to one iteration.
#[derive(Serialize, Deserialize)]
struct Collection {
    iteration: u32,
    /// It had a run of the whole suite, which needs nothing from earlier iterations.
    is_whole: bool,
    files: BTreeSet<(Item, String)>,
}

impl Inventory {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        Ok(json::read_if_present(&workspace.inventory())?.unwrap_or_default())
    }

    /// Each file with the number of its collection, from 1, and its iteration.
    pub fn files(&self) -> impl Iterator<Item = (usize, u32, Item, &str)> {
        let collections = (1..).zip(&self.collections);
        collections.flat_map(|(number, own)| {
            own.files
                .iter()
                .map(move |(item, hash)| (number, own.iteration, *item, hash.as_str()))
        })
    }

    /// Lists the files that are new, and forgets the problems that were `mended`.
    pub fn update(workspace: &Workspace, mended: &[String]) -> Result<()> {
        let mut inventory = Self::read(workspace)?;
        for collection in &mut inventory.collections {
            collection
                .files
                .retain(|(item, hash)| *item != Item::Problem || !mended.contains(hash));
        }
        let listed: BTreeSet<_> = inventory
            .files()
            .map(|(_, iteration, item, hash)| (iteration, item, hash.to_owned()))
            .collect();
        for iteration in workspace.iterations() {
            let present = [Item::Run, Item::Recording, Item::Problem]
                .into_iter()
                .flat_map(|item| {
                    workspace
                        .items(iteration, item)
                        .into_iter()
                        .map(move |hash| (item, hash))
                });
            let is_lasting = |hash: &str| {
                json::read(&workspace.item(iteration, Item::Problem, hash))
                    .is_ok_and(|problem: Problem| problem.kind == ProblemKind::Unreadable)
            };
            let new = present.filter(|(item, hash)| {
                !listed.contains(&(iteration, *item, hash.clone()))
                    && (*item != Item::Problem || is_lasting(hash))
            });
            let files: BTreeSet<_> = new.collect();
            let is_whole =
                files
                    .iter()
                    .filter(|(item, _)| *item == Item::Run)
                    .any(|(item, hash)| {
                        json::read(&workspace.item(iteration, *item, hash))
                            .is_ok_and(|run: Run| !run.partial && run.other_configs.is_empty())
                    });
            inventory
                .collections
                .extend((!files.is_empty()).then_some(Collection {
                    iteration,
                    is_whole,
                    files,
                }));
        }
        inventory.format_version = FORMAT_VERSION;
        if inventory.collections.is_empty() {
            return Ok(());
        }
        json::write(&workspace.inventory(), &inventory)
    }

    /// Names the files that are gone and still needed.
    pub fn losses(&self, workspace: &Workspace) -> Option<Problem> {
        let needed_from = self
            .collections
            .iter()
            .filter(|own| own.is_whole)
            .map(|own| own.iteration)
            .max();
        let needed = self
            .files()
            .filter(|(_, iteration, ..)| Some(*iteration) >= needed_from);
        let paths = needed.map(|(_, iteration, item, hash)| workspace.item(iteration, item, hash));
        let lost = paths.filter(|path| !path.exists()).collect_vec();
        let names = lost
            .iter()
            .take(EXAMPLES)
            .map(|path| {
                path.iter()
                    .tail(2)
                    .map(|part| part.to_string_lossy())
                    .join("/")
            })
            .join(", ");
        let more = lost
            .len()
            .checked_sub(EXAMPLES)
            .filter(|&more| more > 0)
            .map(|more| tr!(" and {more} more", " ほか {more} 件"));
        (!lost.is_empty()).then(|| Problem {
            format_version: FORMAT_VERSION,
            kind: ProblemKind::Lost,
            input: names + &more.unwrap_or_default(),
            cause: tr!(
                "lost from the workspace; collect the same inputs again, or a new run",
                "ワークスペースから失われています。同じ入力か、新しい実行結果を取り込んでください"
            ),
        })
    }

    /// Keeps word of any loss in the latest iteration, so that its evidence is incomplete.
    pub fn check(workspace: &Workspace) -> Result<()> {
        let inventory = Self::read(workspace)?;
        let Some(latest) = inventory.collections.iter().map(|own| own.iteration).max() else {
            return Ok(());
        };
        let path = workspace.item(latest, Item::Problem, &hash("lost"));
        match inventory.losses(workspace) {
            Some(problem) => json::write(&path, &problem),
            None => files::remove(&path),
        }
    }

    /// Stops listing an iteration, so that its files are not missed.
    pub fn forget(workspace: &Workspace, iteration: u32) -> Result<()> {
        let mut inventory = Self::read(workspace)?;
        let collections = &mut inventory.collections;
        collections.retain(|own| own.iteration != iteration);
        json::write(&workspace.inventory(), &inventory)
    }

    /// The number of the collection that brought each file, by the file's iteration and hash.
    pub fn order(&self) -> BTreeMap<(u32, String), usize> {
        let files = self.files();
        files
            .map(|(number, iteration, _, hash)| ((iteration, hash.to_owned()), number))
            .collect()
    }
}
