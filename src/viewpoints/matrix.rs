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
    pub rows: Vec<(Place<'v>, Vec<Cell<'v>>)>,
}

/// A page, or one of several forms on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'v> {
    pub page: &'v str,
    form: &'v str,
}

impl Place<'_> {
    pub fn label(self, lang: Lang) -> String {
        match self.form {
            "" => page_label(self.page, lang),
            form => format!("{} {}", page_label(self.page, lang), lang.quote(form)),
        }
    }
}

/// It has no targets where its viewpoint does not apply.
#[derive(Clone)]
pub struct Cell<'v> {
    pub viewpoint: &'v Viewpoint,
    pub targets: Vec<&'v ViewpointTarget>,
}

impl<'v> Matrix<'v> {
    /// In the order of the catalogue, or of the team's sheet.
    pub fn by_page(viewpoints: &'v [Viewpoint]) -> Self {
        Self::new(viewpoints.iter(), |_| "")
    }

    /// The most urgent viewpoints come first, and each of a page's forms has a row of its own.
    pub fn by_form(viewpoints: &'v [Viewpoint]) -> Self {
        let urgent_first = viewpoints.iter().sorted_by_key(|own| own.priority);
        Self::new(urgent_first, |target| &target.form)
    }

    fn new(
        viewpoints: impl Iterator<Item = &'v Viewpoint>,
        form_of: fn(&ViewpointTarget) -> &str,
    ) -> Self {
        let columns = viewpoints
            .filter(|viewpoint| !viewpoint.targets.is_empty())
            .collect_vec();
        let empty = |&viewpoint| Cell {
            viewpoint,
            targets: Vec::new(),
        };
        let mut rows: BTreeMap<Place, Vec<Cell>> = BTreeMap::new();
        for (column, viewpoint) in columns.iter().enumerate() {
            for target in &viewpoint.targets {
                let row = rows
                    .entry(Place {
                        page: &target.page,
                        form: form_of(target),
                    })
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

    /// What the config says of it.
    pub fn corrections(&self) -> impl Iterator<Item = &'v str> {
        let reasons = self.targets.iter().map(|target| &*target.correction);
        reasons.filter(|reason| !reason.is_empty()).unique()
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
            .chain(self.corrections().map(str::to_owned))
            .chain(self.what_to_write(lang))
            .chain(tests)
            .join("\n")
    }
}
