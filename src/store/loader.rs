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
    prepare: impl Fn(T) -> T + Sync,
) -> Result<Vec<T>> {
    let read = |hash: &String| json::read(&workspace.item(iteration, item, hash)).map(&prepare);
    workspace
        .items(iteration, item)
        .par_iter()
        .map(read)
        .collect()
}

pub struct Loader<'a> {
    workspace: &'a Workspace,
    /// Most tests see the same controls, so each is held once.
    controls: Mutex<FxHashSet<Arc<Control>>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            controls: Mutex::default(),
        }
    }

    /// The evidence of every iteration up to `last`.
    pub fn up_to(self, last: u32) -> Result<Vec<Iteration>> {
        let numbers = self.workspace.iterations().into_iter();
        numbers
            .filter(|&number| number <= last)
            .map(|number| self.iteration(number))
            .collect()
    }

    pub fn iteration(&self, number: u32) -> Result<Iteration> {
        let workspace = self.workspace;
        let inventory = Inventory::read(workspace)?;
        let order = inventory.order(number);
        let mut runs: Vec<Run> = read_all(workspace, number, Item::Run, |run| run)?;
        for (run, hash) in runs.iter_mut().zip(workspace.items(number, Item::Run)) {
            run.collection = order.get(&*hash).copied().unwrap_or_default();
        }
        Ok(Iteration {
            number,
            plan: json::read_if_present(&workspace.plan_record(number))?,
            drafts: json::read_if_present(&workspace.drafts_state(number))?,
            runs,
            recordings: read_all(workspace, number, Item::Recording, |recording| {
                self.shrink(recording)
            })?,
            problems: read_all(workspace, number, Item::Problem, |problem| problem)?,
        })
    }

    fn shrink(&self, mut recording: Recording) -> Recording {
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
        recording
    }
}
