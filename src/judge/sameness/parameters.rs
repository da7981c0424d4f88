//! Does a parameter name pages, as in `/?page=news`, or filter one page?

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::judge::table::{Rule, decide, rule};
use crate::text::pattern;
use crate::words::{ACTION_PARAMETER, PAGE_PARAMETER};

/// What all tests showed of one parameter of one path.
#[derive(Default)]
pub struct Parameter {
    pub path: String,
    pub name: String,
    pub values: BTreeSet<String>,
    /// No address of the path lacks it.
    pub is_always_there: bool,
    /// The app has a field of this name, so a user may set it as a filter.
    pub is_a_field: bool,
    pub is_in_navigation: bool,
    /// A value is a record's name, or a row or a card links to it.
    pub names_records: bool,
    /// For each value that a test opened, the page's heading without the value, and a hash of its controls if it has any.
    pub opened: BTreeMap<String, (String, Option<u64>)>,
}

/// Answers whether each value is a page of its own.
type Ask = fn(&Parameter) -> Option<bool>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, has_only_one_value),
    rule!(Seen, its_values_name_records),
    rule!(Seen, its_pages_have_the_same_controls),
    rule!(Seen, its_pages_have_different_headings),
    rule!(Seen, no_address_lacks_it),
    rule!(Markup, the_navigation_gives_it_to_one_script),
    rule!(Words, is_called_a_page),
    rule!(Words, is_called_an_action),
];

impl Parameter {
    pub fn names_pages(&self) -> bool {
        decide(RULES, |ask| ask(self)).is_some_and(|ruling| ruling.answer)
    }
}

fn has_only_one_value(parameter: &Parameter) -> Option<bool> {
    (parameter.values.len() < 2).then_some(false)
}

fn its_values_name_records(parameter: &Parameter) -> Option<bool> {
    parameter.names_records.then_some(false)
}

fn its_pages_have_the_same_controls(parameter: &Parameter) -> Option<bool> {
    let opened = parameter.opened.values();
    let controls = Vec::from_iter(opened.filter_map(|(_, controls)| *controls));
    (controls.len() > 1 && controls.iter().all_equal()).then_some(false)
}

fn its_pages_have_different_headings(parameter: &Parameter) -> Option<bool> {
    let mut headings = parameter.opened.values().map(|(heading, _)| heading);
    (!parameter.is_a_field && !headings.all_equal()).then_some(true)
}

fn no_address_lacks_it(parameter: &Parameter) -> Option<bool> {
    (!parameter.is_a_field && parameter.is_always_there).then_some(true)
}

/// Older apps serve every page from `/` or from one script, such as `/index.php`.
fn the_navigation_gives_it_to_one_script(parameter: &Parameter) -> Option<bool> {
    pattern!(SCRIPT, r"^/$|\.(php|cgi|aspx?|jsp|do)$");
    let is_routed = parameter.is_in_navigation && SCRIPT.is_match(&parameter.path);
    (!parameter.is_a_field && is_routed).then_some(true)
}

/// A pager may have a field called `page` too, so such a field proves nothing.
fn is_called_a_page(parameter: &Parameter) -> Option<bool> {
    PAGE_PARAMETER.has_word(&parameter.name).then_some(true)
}

fn is_called_an_action(parameter: &Parameter) -> Option<bool> {
    (!parameter.is_a_field && ACTION_PARAMETER.has_word(&parameter.name)).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::check_table;

    fn plain(name: &str) -> Parameter {
        Parameter {
            path: "/".to_owned(),
            name: name.to_owned(),
            values: ["news", "help"].map(String::from).into(),
            ..Parameter::default()
        }
    }

    fn opened(name: &str, pages: [(&str, u64); 2]) -> Parameter {
        let mut parameter = plain(name);
        let pages = pages.map(|(heading, controls)| (heading.to_owned(), Some(controls)));
        parameter
            .opened
            .extend(parameter.values.iter().cloned().zip(pages));
        parameter
    }

    #[test]
    fn each_parameter_is_judged_by_its_rule() {
        let different = [("Latest", 1), ("Questions", 2)];
        let cases = [
            (
                "one tab",
                Parameter {
                    values: ["news".to_owned()].into(),
                    ..plain("tab")
                },
                Some((false, "has_only_one_value")),
            ),
            (
                "a wiki",
                Parameter {
                    names_records: true,
                    ..plain("page")
                },
                Some((false, "its_values_name_records")),
            ),
            (
                "tabs that filter",
                opened("tab", [("Open", 1), ("Closed", 1)]),
                Some((false, "its_pages_have_the_same_controls")),
            ),
            (
                "two screens",
                opened("view", different),
                Some((true, "its_pages_have_different_headings")),
            ),
            (
                "a search",
                Parameter {
                    is_a_field: true,
                    ..opened("q", different)
                },
                None,
            ),
            (
                "a router",
                Parameter {
                    is_always_there: true,
                    ..plain("r")
                },
                Some((true, "no_address_lacks_it")),
            ),
            (
                "a menu",
                Parameter {
                    is_in_navigation: true,
                    ..plain("m")
                },
                Some((true, "the_navigation_gives_it_to_one_script")),
            ),
            ("tabs", plain("tab"), Some((true, "is_called_a_page"))),
            ("actions", plain("do"), Some((true, "is_called_an_action"))),
            ("a filter", plain("colour"), None),
        ];
        check_table(RULES, &cases, |ask, parameter| ask(parameter));
    }
}
