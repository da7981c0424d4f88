//! What the app calls each of its pages.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use itertools::Itertools;

use super::gathered::PageTally;
use super::test_data::TestData;
use crate::dom::outline::Control;
use crate::text::pattern;
use crate::urls;
use crate::words::BARE_VERB;

/// A heading that so many pages have is that of their section, or of the app.
const PAGES_OF_A_SECTION: usize = 3;

pub struct Titles<'a, 'e> {
    pages_by_heading: HashMap<&'e str, usize>,
    data: &'a TestData<'e>,
}

impl<'a, 'e> Titles<'a, 'e> {
    pub fn new(pages: &BTreeMap<Rc<str>, PageTally<'e>>, data: &'a TestData<'e>) -> Self {
        Self {
            pages_by_heading: pages.values().filter_map(PageTally::heading).counts(),
            data,
        }
    }

    /// Empty for a record's page, since its heading and the links to it are that record's name.
    pub fn of(&self, pattern: &str, page: &PageTally) -> String {
        if urls::names_a_record(pattern) {
            return String::new();
        }
        // Below a record, a heading that changes from one record to the next is that record's name.
        let is_below_a_record = urls::paths_above(pattern).take(1).any(urls::names_a_record);
        let headings = page.headings.keys().filter(|own| !own.is_empty());
        let varies = headings.count() > 1;
        let names_records = is_below_a_record && page.records.len() > 1 && varies;
        let heading = page.heading().filter(|heading| {
            self.pages_by_heading[heading] < PAGES_OF_A_SECTION && !names_records
        });
        let link = page.link.filter(|link| names_its_page(link));
        // A heading that varies may greet the user.
        let mut titles = [heading, link.map(Control::label)];
        if varies {
            titles.reverse();
        }
        let mut titles = titles.into_iter().flatten();
        let is_telling = |title: &&str| {
            title.contains(char::is_alphabetic)
                && !title.starts_with('/')
                && !self.data.is_quoted_in(title)
                && !BARE_VERB.is_in(title)
        };
        without_its_count(titles.find(is_telling).unwrap_or_default()).to_owned()
    }
}

/// "6 speakers" and "Tokens (3)" count the rows of one day.
fn without_its_count(title: &str) -> &str {
    pattern!(COUNTED, r"^(?:\d{1,3} )?(.*?)(?: ?[(（]\d+[)）])?$");
    let words = COUNTED.captures(title).and_then(|found| found.get(1));
    words.map_or(title, |words| words.as_str())
}

/// A link in a row of data names a record, and a link to an anchor names a place on the page.
fn names_its_page(link: &Control) -> bool {
    let url = link
        .href
        .as_deref()
        .and_then(|href| url::Url::parse(href).ok());
    let has_an_anchor =
        url.is_some_and(|url| url.fragment().is_some() && urls::route_of(&url).is_none());
    !link.traits.unnamed && !link.traits.in_record && !has_an_anchor
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_has_no_count_of_rows() {
        for (heading, title) in [
            ("6 speakers", "speakers"),
            ("Tokens (3)", "Tokens"),
            ("2027 budget", "2027 budget"),
        ] {
            assert_eq!(super::without_its_count(heading), title);
        }
    }
}
