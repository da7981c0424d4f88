//! How the project's own tests are written, as read from the one whose route a draft follows.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::evidence::statement::Snippet;
use crate::playwright::spec_names::folder_and_ending;

pub const PLAYWRIGHT: &str = "@playwright/test";

/// What a draft copies from the spec whose route it follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// The spec that it was read from, from Playwright's test folder.
    pub spec: String,
    /// Where `test` comes from, as that spec has it. Empty for Playwright's own.
    pub module: String,
    pub module_has_expect: bool,
    pub uses_require: bool,
    /// The fixture that is the test's page, unless it is `page`.
    pub page: Option<String>,
    /// The fixtures that it takes for what they do, such as signing in.
    pub fixtures: Vec<String>,
    /// Its `test.use` statements.
    pub options: Vec<String>,
    /// What gets each test ready. The paths of its imports start at Playwright's test folder.
    pub opening: Snippet,
}

/// A project picks its specs by folder or by the ending of their names, so a new spec copies both from its seed.
pub fn file_name(stem: &str, seed: &str) -> String {
    let (folder, ending) = folder_and_ending(seed);
    let is_plain = |part: &&str| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    };
    let folder: String = folder
        .unwrap_or_default()
        .split('/')
        .filter(is_plain)
        .map(|part| format!("{part}/"))
        .collect();
    format!("{folder}{stem}{ending}")
}

impl Style {
    /// Leaves to the fixtures and to the test's opening the steps that they take.
    pub fn adopt(&mut self, route: &mut Vec<RouteStep>, access: &Access, may_write: bool) {
        self.adopt_fixtures(route, access);
        self.opening = Snippet::default();
        let Some(opening) = &access.opening else {
            return;
        };
        let harmless = opening.without_writes.as_ref().filter(|_| !may_write);
        self.opening = harmless.unwrap_or(&opening.whole).clone();
        for import in &mut self.opening.imports {
            import.module = rerooted(&import.module, &opening.spec, &[]);
        }
        if !self.opening.code.is_empty() {
            route.retain(|step| !step.in_opening);
            // An opening waits for its own sign-in.
            if let Some(first) = route.first_mut().filter(|_| opening.signs_in) {
                first.wait_for.take_if(|wait| wait.is_hidden);
            }
        }
    }

    fn adopt_fixtures(&mut self, route: &mut Vec<RouteStep>, access: &Access) {
        if access.without_fixtures {
            *self = Self {
                spec: self.spec.clone(),
                uses_require: self.uses_require,
                ..Self::default()
            };
        }
        if self.module.is_empty() {
            return;
        }
        let taken = route
            .iter()
            .take_while(|step| step.fixture.is_some())
            .count();
        for fixture in route.drain(..taken).filter_map(|step| step.fixture) {
            if fixture != "page"
                && self.page.as_ref() != Some(&fixture)
                && !self.fixtures.contains(&fixture)
            {
                self.fixtures.push(fixture);
            }
        }
    }

    pub fn shares_a_file_with(&self, other: &Self) -> bool {
        let place = |style: &Self| {
            (
                file_name("", &style.spec),
                style.module_from(&[]),
                style.options.clone(),
                style.opening.code.clone(),
            )
        };
        place(self) == place(other)
    }

    /// What a test's function takes.
    pub fn parameters(&self) -> String {
        let page = self
            .page
            .as_ref()
            .map_or_else(|| "page".to_owned(), |fixture| format!("{fixture}: page"));
        [&page].into_iter().chain(&self.fixtures).join(", ")
    }

    /// The module as a spec must name it that lies in these folders below the test folder.
    pub fn module_from(&self, folders: &[&str]) -> String {
        rerooted(&self.module, &self.spec, folders)
    }
}

/// A module that `spec` imports, as a spec must name it that lies in these folders below the test folder.
pub fn rerooted(module: &str, spec: &str, folders: &[&str]) -> String {
    if !module.starts_with('.') {
        return module.to_owned();
    }
    let mut path = spec.split('/').dropping_back(1).collect_vec();
    for part in module.split('/').filter(|&part| part != ".") {
        match path.last() {
            Some(&last) if part == ".." && last != ".." => drop(path.pop()),
            _ => path.push(part),
        }
    }
    let shared = folders
        .iter()
        .zip(&path)
        .take_while(|(one, other)| one == other)
        .count();
    let up = if shared == folders.len() {
        "./".to_owned()
    } else {
        "../".repeat(folders.len() - shared)
    };
    up + &path[shared..].join("/")
}
