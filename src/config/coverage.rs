//! The `coverage` section: what is on the board, and what counts as one square.

use itertools::Itertools;
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::urls;
use crate::urls::origin::OriginPattern;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CoverageConfig {
    pub credit: Credit,
    /// Such as `/article/:slug`. The first that fits a URL names its page.
    pub patterns: Vec<String>,
    /// Pages that exist, whether or not a test has seen them.
    pub known_pages: Vec<String>,
    /// Further origins that belong to the app.
    pub origins: Vec<OriginPattern>,
    pub ignore: Vec<Ignore>,
    pub groups: Vec<Group>,
    /// What an agent's result file is held against when there are no traces.
    pub features: Vec<String>,
    /// Playwright projects whose tests use no browser, and so need no trace.
    pub untraced_projects: Vec<String>,
}

impl CoverageConfig {
    /// The index of the first rule that keeps this page off the board.
    pub fn ignoring(&self, pattern: &str) -> Option<usize> {
        let mut rules = self.ignore.iter();
        rules.position(|rule| rule.matcher().matches_page(pattern))
    }
}

/// The least state that counts as covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    #[default]
    Tested,
    Touched,
    /// Tested, and its faults were noticed.
    Proven,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub url: Option<Wildcard>,
    pub name: Option<Wildcard>,
    pub selector: Option<String>,
    pub reason: String,
}

impl Ignore {
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.url, &self.name, &self.selector)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub url: Option<Wildcard>,
    pub name: Option<Wildcard>,
    pub selector: Option<String>,
    /// What to call the group's one square.
    pub label: Option<String>,
    pub reason: String,
}

impl Group {
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.url, &self.name, &self.selector)
    }
}

/// The conditions of a rule. All that are given must hold.
#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub url: Option<&'a Wildcard>,
    pub name: Option<&'a Wildcard>,
    pub selector: Option<&'a str>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(
        url: &'a Option<Wildcard>,
        name: &'a Option<Wildcard>,
        selector: &'a Option<String>,
    ) -> Self {
        Self {
            url: url.as_ref(),
            name: name.as_ref(),
            selector: selector.as_deref(),
        }
    }

    pub fn is_for_pages(self) -> bool {
        self.name.is_none() && self.selector.is_none()
    }

    pub fn matches_page(self, pattern: &str) -> bool {
        self.is_for_pages() && self.url.is_some_and(|url| url.matches_page(pattern))
    }

    /// `selectors` are those that the control was found to match when it was collected.
    pub fn matches_control(self, pattern: &str, name: &str, selectors: &[String]) -> bool {
        self.url.is_none_or(|url| url.matches_page(pattern))
            && self.name.is_none_or(|wanted| wanted.matches(name))
            && self
                .selector
                .is_none_or(|wanted| selectors.iter().any(|found| found == wanted))
    }

    pub fn describe(self) -> String {
        describe_conditions(&[
            ("url", self.url.map(|url| url.source.as_str())),
            ("name", self.name.map(|name| name.source.as_str())),
            ("selector", self.selector),
        ])
    }
}

/// Those that are given, as the config has them.
pub(super) fn describe_conditions(conditions: &[(&str, Option<&str>)]) -> String {
    let described = |&(key, value): &(&str, Option<&str>)| Some(format!("{key}: {}", value?));
    conditions.iter().filter_map(described).join(", ")
}

/// Text in which `*` stands for anything. Letter case is ignored.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Wildcard {
    pub source: String,
    regex: Regex,
}

impl Wildcard {
    /// A rule for a path covers the pages that its queries name.
    pub fn matches_page(&self, pattern: &str) -> bool {
        self.matches(pattern) || self.matches(urls::without_query(pattern))
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

impl TryFrom<String> for Wildcard {
    type Error = regex::Error;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        // Page patterns have no trailing slash, and `/admin/*` is meant to cover `/admin` too.
        let trimmed = &*super::typed::composed(source.trim());
        let (stem, tail) = match trimmed.trim_end_matches('*').strip_suffix('/') {
            Some(stem) if trimmed.ends_with('*') => (stem, "(/.*)?"),
            Some(stem) => (stem, "/?"),
            None => (trimmed, ""),
        };
        // A label that is copied from a page may bring a no-break or a full-width space.
        let spaced = |part: &str| {
            part.split(char::is_whitespace)
                .map(regex::escape)
                .join(r"\s")
        };
        let literal: Vec<_> = stem.split('*').map(spaced).collect();
        let regex = RegexBuilder::new(&format!("^{}{tail}$", literal.join(".*")))
            .case_insensitive(true)
            .build()?;
        Ok(Self { source, regex })
    }
}

#[cfg(test)]
mod tests {
    use super::Wildcard;

    #[test]
    fn a_folder_wildcard_covers_the_folder_and_all_below_it() {
        let admin = Wildcard::try_from("/admin/*".to_owned()).unwrap();
        assert!(admin.matches("/admin") && admin.matches("/Admin/users/:id"));
        assert!(!admin.matches("/administrators"));
    }

    #[test]
    fn one_kind_of_space_is_as_good_as_another() {
        let name = Wildcard::try_from("Full\u{a0}name".to_owned()).unwrap();
        assert!(name.matches("Full name") && !name.matches("Fullname"));
    }

    #[test]
    fn only_the_star_is_special() {
        let name = Wildcard::try_from("Cart (*)".to_owned()).unwrap();
        assert!(name.matches("Cart (2)") && !name.matches("Cart 2"));
    }
}
