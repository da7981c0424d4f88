//! The viewpoints laid out by page.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::record::{State, Viewpoint, ViewpointTarget};
use crate::evidence::ids::TestId;
use crate::lang::{Lang, tr};

pub struct Matrix<'v> {
    /// The viewpoints that apply somewhere.
    pub columns: Vec<&'v Viewpoint>,
    /// Each page, with a cell for each column. The whole app comes first, as an empty page.
    pub rows: Vec<(&'v str, Vec<Cell<'v>>)>,
}

/// It has no targets where its viewpoint does not apply.
#[derive(Clone)]
pub struct Cell<'v> {
    pub viewpoint: &'v Viewpoint,
    pub targets: Vec<&'v ViewpointTarget>,
}

impl<'v> Matrix<'v> {
    pub fn new(viewpoints: &'v [Viewpoint]) -> Self {
        let columns = viewpoints
            .iter()
            .filter(|viewpoint| !viewpoint.targets.is_empty())
            .collect_vec();
        let empty = |&viewpoint| Cell {
            viewpoint,
            targets: Vec::new(),
        };
        let mut rows: BTreeMap<&str, Vec<Cell>> = BTreeMap::new();
        for (column, viewpoint) in columns.iter().enumerate() {
            for target in &viewpoint.targets {
                let row = rows
                    .entry(&target.page)
                    .or_insert_with(|| columns.iter().map(empty).collect());
                row[column].targets.push(target);
            }
        }
        Self {
            rows: rows.into_iter().collect(),
            columns,
        }
    }
}

pub fn page_label(page: &str, lang: Lang) -> String {
    if page.is_empty() {
        tr!(lang, "(whole app)", "（アプリ全体）")
    } else {
        page.to_owned()
    }
}

impl<'v> Cell<'v> {
    pub fn state(&self) -> Option<State> {
        self.targets.iter().map(|target| target.state).min()
    }

    /// Such as `2/3`, if only some of its targets are missing.
    pub fn share(&self) -> Option<String> {
        let (done, all) = (
            self.targets
                .iter()
                .filter(|target| target.state != State::Missing)
                .count(),
            self.targets.len(),
        );
        (0 < done && done < all).then(|| format!("{done}/{all}"))
    }

    pub fn tests(&self) -> impl Iterator<Item = &'v TestId> {
        self.targets
            .iter()
            .flat_map(|target| &target.tests)
            .unique()
    }

    pub fn what_to_write(&self, lang: Lang) -> impl Iterator<Item = String> {
        let missing = self
            .targets
            .iter()
            .filter(|target| target.state == State::Missing);
        missing
            .map(move |target| self.viewpoint.what_to_write(target, lang))
            .unique()
    }

    /// Its state, then a line for each test and for each thing to write.
    pub fn describe(&self, lang: Lang) -> String {
        let state = self.state().map(|state| state.label(lang).to_owned());
        let tests = self
            .tests()
            .map(|test| tr!(lang, "Test: {test}", "テスト: {test}"));
        let heading = state.into_iter().chain(self.share()).join(" ");
        [heading]
            .into_iter()
            .chain(self.what_to_write(lang))
            .chain(tests)
            .join("\n")
    }
}
