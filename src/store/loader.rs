//! Reads the workspace's evidence back.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::inventory::Inventory;
use super::json;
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
    inventory: Inventory,
    /// Most tests see the same controls, so each is held once.
    controls: Mutex<FxHashSet<Arc<Control>>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            inventory: Inventory::read(workspace)?,
            controls: Mutex::default(),
        })
    }

    /// An iteration's evidence, and the hashes of the recordings that belong in it.
    pub fn without_recordings(&self, number: u32) -> Result<(Iteration, Vec<String>)> {
        let workspace = self.workspace;
        let order = self.inventory.order(number);
        let mut runs: Vec<Run> = read_all(workspace, number, Item::Run)?;
        for (run, hash) in runs.iter_mut().zip(workspace.items(number, Item::Run)) {
            run.collection = order.get(&*hash).copied().unwrap_or_default();
        }
        let iteration = Iteration {
            number,
            plan: json::read_if_present(&workspace.plan_record(number))?,
            drafts: json::read_if_present(&workspace.drafts_state(number))?,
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
        )
    }

    pub fn recording(&self, iteration: u32, hash: &str) -> Result<Recording> {
        let mut recording: Recording =
            json::read(&self.workspace.item(iteration, Item::Recording, hash))?;
        recording.controls.shrink_to_fit();
        recording.steps.shrink_to_fit();
        recording.views.shrink_to_fit();
        for view in &mut recording.views {
            view.controls.shrink_to_fit();
        }
        for control in &mut recording.controls {
            let mut known = lock(&self.controls);
            let shared = known.get(control).cloned().unwrap_or_else(|| {
                known.insert(control.clone());
                control.clone()
            });
            drop(known);
            *control = shared;
        }
        Ok(recording)
    }
}
