//! Reads the workspace's evidence back.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::inventory::Inventory;
use super::{json, migration};
use crate::dom::changes::Change;
use crate::dom::outline::Control;
use crate::evidence::Iteration;
use crate::evidence::recording::Recording;
use crate::evidence::run::Run;
use crate::sync::lock;
use crate::workspace::{Item, Workspace};

pub fn read_all<T: DeserializeOwned + Send>(
    workspace: &Workspace,
    iteration: u32,
    item: Item,
) -> Result<Vec<T>> {
    let read = |hash: &String| json::read(&workspace.item(iteration, item, hash));
    workspace
        .items(iteration, item)
        .par_iter()
        .map(read)
        .collect()
}

pub struct Loader<'a> {
    workspace: &'a Workspace,
    /// See [`Inventory::order`].
    order: BTreeMap<(u32, String), usize>,
    controls: Pool<Control>,
    changes: Pool<Change>,
}

/// Most tests see the same things, so each is held once.
struct Pool<T>(Mutex<FxHashSet<Arc<T>>>);

impl<T: Eq + Hash> Pool<T> {
    fn share<'v>(&self, values: impl Iterator<Item = &'v mut Arc<T>>)
    where
        T: 'v,
    {
        for value in values {
            let mut known = lock(&self.0);
            let shared = known.get(value).cloned().unwrap_or_else(|| {
                known.insert(value.clone());
                value.clone()
            });
            drop(known);
            *value = shared;
        }
    }
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            order: Inventory::read(workspace)?.order(),
            controls: Pool(Mutex::default()),
            changes: Pool(Mutex::default()),
        })
    }

    /// 0 in a workspace that has no inventory.
    fn collection(&self, iteration: u32, hash: &str) -> usize {
        let number = self.order.get(&(iteration, hash.to_owned()));
        number.copied().unwrap_or_default()
    }

    /// An iteration's evidence, and the hashes of the recordings that belong in it.
    pub fn without_recordings(&self, number: u32) -> Result<(Iteration, Vec<String>)> {
        let workspace = self.workspace;
        let mut runs: Vec<Run> = read_all(workspace, number, Item::Run)?;
        for (run, hash) in runs.iter_mut().zip(workspace.items(number, Item::Run)) {
            run.collection = self.collection(number, &hash);
        }
        let iteration = Iteration {
            number,
            plan: super::plan(workspace, number)?,
            drafts: super::drafts(workspace, number)?,
            runs,
            recordings: Vec::new(),
            problems: read_all(workspace, number, Item::Problem)?,
        };
        Ok((iteration, workspace.items(number, Item::Recording)))
    }

    /// A recording's fields up to its controls: which test it is of, and how that ended.
    pub fn heading(&self, iteration: u32, hash: &str) -> Result<Recording> {
        json::read_up_to(
            &self.workspace.item(iteration, Item::Recording, hash),
            "controls",
            migration::recording::migrate,
        )
    }

    pub fn recording(&self, iteration: u32, hash: &str) -> Result<Recording> {
        let mut recording = super::recording(self.workspace, iteration, hash)?;
        recording.collection = self.collection(iteration, hash);
        // Parsed lists have room to spare, at every level, and their copies have none.
        recording.controls = recording.controls.to_vec();
        recording.steps = recording.steps.to_vec();
        recording.views = recording.views.to_vec();
        self.controls.share(recording.controls.iter_mut());
        let observations = recording
            .steps
            .iter_mut()
            .flat_map(|step| &mut step.observation);
        self.changes
            .share(observations.flat_map(|own| &mut own.changes).flatten());
        Ok(recording)
    }
}
