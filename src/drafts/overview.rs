//! The checks of what a page or a dialog says outside its tables and lists.

use itertools::Itertools;

use super::assertions::Scene;
use super::check::Check;
use crate::dom::outline::overview::Overview;
use crate::dom::{Locator, Part};
use crate::judge::volatile::{is_lasting, is_one_off};
use crate::playwright::assertion::{Assertion, Expected, Matcher};
use crate::playwright::change::will_last;
use crate::urls;

const MAX_FACTS: usize = 12;
const MAX_LINKS: usize = 8;
/// The heading of a page has a check of its own, and so few others say nothing by their order.
const FEWEST_HEADINGS: usize = 3;
const MAX_HEADINGS: usize = 10;

/// Whether a link leads to a page of the app that has the same address on another database.
fn leads_to_a_fixed_place(href: &str) -> bool {
    let is_of_the_app = url::Url::parse(href).is_err() && !href.starts_with("//");
    let is_a_page = !href.is_empty() && !href.starts_with('#') || href.starts_with("#/");
    is_of_the_app && is_a_page && is_lasting(href) && !urls::parts(href).any(|own| is_one_off(&own))
}

impl Scene<'_> {
    /// For an action that only opened a page or a dialog.
    pub fn of_overview(&self) -> Vec<Check> {
        let only_opens = self.run.report.writes.is_empty() && !self.probe.enters_a_value();
        let Some(overview) = self.run.probed.overview.as_ref().filter(|_| only_opens) else {
            return Vec::new();
        };
        let check = |locator: &Locator, matcher, needs_same_data| Check {
            needs_same_data,
            is_an_extra: true,
            ..Check::new(
                Assertion::Element(self.tab(), locator.clone(), matcher),
                String::new(),
            )
        };
        let mut checks = Vec::new();
        if !self.data_persists && is_sure(&overview.scope) {
            let headings = overview.scope.clone().then(Part::Role("heading".into()));
            checks.extend(of_headings(overview).map(|own| check(&headings, own, true)));
            let facts = overview.facts.iter().filter(|fact| is_lasting(fact));
            let facts = facts.take(MAX_FACTS).cloned().map(Matcher::ContainsText);
            checks.extend(facts.map(|own| check(&overview.scope, own, true)));
        }
        let links = overview.links.iter();
        let links =
            links.filter(|(locator, href)| is_sure(locator) && leads_to_a_fixed_place(href));
        checks.extend(links.take(MAX_LINKS).map(|(locator, href)| {
            check(
                locator,
                Matcher::Attribute("href".into(), href.clone()),
                false,
            )
        }));
        checks
    }
}

fn is_sure(locator: &Locator) -> bool {
    let names_its_address = locator.to_string().contains("[href");
    !locator.is_positional() && will_last(locator, false) && !names_its_address
}

fn of_headings(overview: &Overview) -> Option<Matcher> {
    let named = overview.headings.iter();
    let named = named.filter(|own| is_lasting(own) && own.contains(char::is_alphabetic));
    let rows = named
        .take(MAX_HEADINGS)
        .map(|own| vec![Expected::Text(own.clone())]);
    let rows = rows.collect_vec();
    (rows.len() >= FEWEST_HEADINGS).then_some(Matcher::ContainsTexts(rows))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_link_is_checked_only_if_its_address_is_the_same_on_any_database() {
        for href in ["/talks/new", "export.csv", "?state=draft", "#/inbox"] {
            assert!(super::leads_to_a_fixed_place(href), "{href}");
        }
        for href in [
            "",
            "#",
            "#top",
            "/talks/17",
            "https://other.test/",
            "mailto:a@b.test",
        ] {
            assert!(!super::leads_to_a_fixed_place(href), "{href}");
        }
    }
}
