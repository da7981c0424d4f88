//! Finds the parameters that name a page, as in `/?page=news`, beside those that filter one.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::places::{Parameters, Places};
use super::recordings::Examined;
use super::test_data::TestData;
use crate::text::{fingerprint, pattern, words};
use crate::urls;
use crate::urls::pattern::could_name_a_page;

#[derive(Default)]
struct Facts {
    values: BTreeSet<String>,
    /// How many of the path's distinct addresses have the parameter.
    addresses: usize,
    in_navigation: bool,
    /// A value is a record's name, or a row or a card links to it.
    names_records: bool,
    /// For each value that a test opened, the page's heading without the value, and a hash of its controls if it has any.
    opened: BTreeMap<String, (String, Option<u64>)>,
}

pub fn find(places: &Places, recordings: &[Examined], data: &TestData) -> Parameters {
    let mut addresses: BTreeMap<Rc<str>, BTreeSet<Rc<str>>> = BTreeMap::new();
    let mut facts: BTreeMap<(Rc<str>, String), Facts> = BTreeMap::new();
    let mut note = |url: &str, add: &dyn Fn(&mut Facts, &str)| {
        let Some(place) = places.of(url).filter(|place| !place.is_configured) else {
            return;
        };
        let is_new = addresses
            .entry(place.pattern.clone())
            .or_default()
            .insert(place.address.clone());
        for (name, value) in urls::parameters(&place.address)
            .filter(|(name, value)| could_name_a_page(value) && !urls::is_incidental(name, value))
        {
            let facts = facts.entry((place.pattern.clone(), name)).or_default();
            facts.addresses += usize::from(is_new);
            facts.names_records |= data.is_slug(&value);
            add(facts, &value);
            facts.values.insert(value);
        }
    };
    let mut field_names = BTreeSet::new();
    for examined in recordings {
        for (at, view) in examined.settled.views() {
            note(&view.url, &|facts, value| {
                let keys: BTreeSet<_> = examined
                    .settled
                    .content(at)
                    .map(|control| &control.key)
                    .collect();
                let heading = words(&view.heading).replace(&words(value), "");
                facts.opened.insert(
                    value.to_owned(),
                    (heading, (!keys.is_empty()).then(|| fingerprint(keys))),
                );
            });
        }
        for control in &examined.recording().controls {
            field_names.extend(
                control
                    .field
                    .iter()
                    .filter_map(|field| field.constraints.get("name")),
            );
            if let Some(href) = &control.href {
                note(href, &|facts, _| {
                    facts.in_navigation |= control.shared;
                    facts.names_records |= control.traits.in_record;
                });
            }
        }
    }
    let mut parameters = Parameters::default();
    for ((pattern, name), facts) in facts {
        let is_required = facts.addresses == addresses[&pattern].len();
        if facts.name_pages(&pattern, &name, is_required, field_names.contains(&name)) {
            parameters.entry(pattern).or_default().insert(name);
        }
    }
    parameters
}

impl Facts {
    fn name_pages(&self, pattern: &str, name: &str, is_required: bool, is_a_field: bool) -> bool {
        pattern!(FRONT_CONTROLLER, r"^/$|\.(php|cgi|aspx?|jsp|do)$");
        let control_sets = self
            .opened
            .values()
            .filter_map(|(_, controls)| *controls)
            .collect_vec();
        let look_the_same = control_sets.len() > 1 && control_sets.iter().all_equal();
        if self.values.len() < 2 || self.names_records || look_the_same {
            return false;
        }
        let headings_differ = !self.opened.values().map(|(heading, _)| heading).all_equal();
        let is_the_router = self.in_navigation && FRONT_CONTROLLER.is_match(pattern);
        matches!(name, "page" | "tab" | "section")
            || !is_a_field
                && (headings_differ
                    || is_required
                    || is_the_router
                    || matches!(name, "action" | "do"))
    }
}
