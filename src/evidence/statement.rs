//! The statements with which a test begins, in a form that another spec can repeat.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::mask::marks;
use crate::text::is_default;

/// A statement of a test's `beforeEach` hooks, or one of the first of its own body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statement {
    /// The indexes of the steps that it took.
    pub steps: Range<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub in_hook: bool,
    /// It takes no step, and gets something ready before the test opens its first page.
    #[serde(skip_serializing_if = "is_default")]
    pub prepares: Option<Preparer>,
    /// `None` if it needs something that only its own spec has, such as a variable that changes.
    pub snippet: Option<Snippet>,
}

/// What a statement calls to make an account or a record, out of the browser's sight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preparer {
    Fixture,
    Helper,
}

/// Statements, with all that they need in order to run in another file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snippet {
    pub code: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fixtures: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub imports: Vec<Import>,
    /// The constants and functions of its spec that it uses.
    #[serde(skip_serializing_if = "is_default")]
    pub declarations: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    /// As its spec has it, such as `signIn`, `type Page` or `* as helpers`.
    pub name: String,
    pub module: String,
    /// It stands outside any braces.
    #[serde(skip_serializing_if = "is_default")]
    pub is_whole: bool,
}

impl Statement {
    /// A snippet in which a secret was masked would not do what its test did.
    pub fn repeatable(&self) -> Option<&Snippet> {
        let has_a_secret = |snippet: &Snippet| {
            let mut texts = snippet.code.iter().chain(&snippet.declarations);
            texts.any(|text| marks::is_in(text))
        };
        self.snippet.as_ref().filter(|own| !has_a_secret(own))
    }
}

impl Snippet {
    /// For the snippet of one statement, whether that uses what an earlier call gave, such as the id of a new record.
    pub fn uses_a_result(&self) -> bool {
        let mut declarations = self.code.iter().rev().skip(1);
        declarations.any(|code| code.contains("await "))
    }

    /// One after the other. What several of them need is there once.
    pub fn join<'s>(all: impl Iterator<Item = &'s Self> + Clone) -> Self {
        let texts = |of: fn(&Self) -> &Vec<String>| all.clone().flat_map(of).unique().cloned();
        Self {
            code: texts(|own| &own.code).collect(),
            fixtures: texts(|own| &own.fixtures).collect(),
            declarations: texts(|own| &own.declarations).collect(),
            imports: all.flat_map(|own| &own.imports).unique().cloned().collect(),
        }
    }
}
