//! What the task's sections are made from, and their lists.

use itertools::Itertools;

use crate::lang::Lang;
use crate::story::conventions::Conventions;
use crate::story::entry::ExistingTest;
use crate::story::plan::Plan;

/// A viewpoint that no test covers on a page.
pub struct MissingViewpoint {
    pub page: String,
    /// Its name, and the test to write for it.
    pub advice: String,
}

/// All that the task's text is made from.
pub struct Inputs<'a> {
    pub plan: &'a Plan,
    pub conventions: &'a Conventions,
    /// `None` if the workspace has no analysis.
    pub tests: Option<&'a [ExistingTest]>,
    /// The most urgent comes first.
    pub viewpoints: &'a [MissingViewpoint],
    pub lang: Lang,
}

pub fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).join("\n")
}

/// A list, or the sentence that says why there is none.
pub fn bullets_or(items: impl IntoIterator<Item = String>, nothing: &str) -> String {
    Some(bullets(items))
        .filter(|list| !list.is_empty())
        .unwrap_or_else(|| nothing.to_owned())
}

/// A list under a bold label; nothing if it is empty.
pub fn labelled_list(label: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    Some(bullets(items))
        .filter(|list| !list.is_empty())
        .map(|list| format!("**{label}**\n\n{list}"))
}
