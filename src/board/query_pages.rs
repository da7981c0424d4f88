//! Gathers what tests showed of each parameter, so that `judge/sameness` can tell which name pages.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::places::{Parameters, Places};
use super::recordings::Examined;
use super::test_data::TestData;
use crate::judge::sameness::parameters::Parameter;
use crate::text::{fingerprint, words};
use crate::urls;
use crate::urls::pattern::could_name_a_page;

/// The parameters that name pages.
pub fn find(places: &Places, recordings: &[Examined], data: &TestData) -> Parameters {
    let mut addresses: BTreeMap<Rc<str>, BTreeSet<Rc<str>>> = BTreeMap::new();
    // Each parameter, with how many of its path's distinct addresses have it.
    let mut facts: BTreeMap<(Rc<str>, String), (Parameter, usize)> = BTreeMap::new();
    let mut note = |url: &str, add: &dyn Fn(&mut Parameter, &str)| {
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
            let (facts, count) = facts.entry((place.pattern.clone(), name)).or_default();
            *count += usize::from(is_new);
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
                    facts.is_in_navigation |= control.shared;
                    facts.names_records |= control.traits.in_record;
                });
            }
        }
    }
    let mut parameters = Parameters::default();
    for ((pattern, name), (facts, count)) in facts {
        let parameter = Parameter {
            is_always_there: count == addresses[&pattern].len(),
            is_a_field: field_names.contains(&name),
            path: pattern.to_string(),
            name,
            ..facts
        };
        if parameter.names_pages() {
            parameters
                .entry(pattern)
                .or_default()
                .insert(parameter.name);
        }
    }
    parameters
}
