//! Makes one square of the controls that `judge/sameness` finds to be one component, wherever it appears.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::features::grouping::Conduct;
use super::gathered::{ControlKey, ControlTally};
use super::tally::Tally;
use super::test_data::TestData;
use crate::dom::outline::{Control, WidgetPart};
use crate::evidence::ids::SquareId;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::control::ControlFacts;
use crate::judge::sameness::components::{self, Joined, Member};
use crate::text::fingerprint;
use crate::urls;

/// The controls of one square.
pub struct Component<'e> {
    pub id: SquareId,
    /// The ids that its parts would have on their own.
    pub other_ids: Vec<SquareId>,
    pub members: Vec<ControlKey<'e>>,
    pub is_shared: bool,
    pub tally: ControlTally<'e>,
}

/// One control on one page, and what was gathered about it.
type Entry<'t, 'e> = (&'t ControlKey<'e>, &'t ControlTally<'e>);

/// In the order in which the controls were met.
pub fn join<'e>(
    tally: &Tally<'_, 'e>,
    data: &TestData<'e>,
    has_two_readers: bool,
) -> Vec<Component<'e>> {
    let sorted = tally.controls.iter().sorted_by_key(|(key, _)| *key);
    let (entries, members): (Vec<_>, Vec<_>) = sorted
        .filter_map(|entry| Some((entry, member(entry, tally, data)?)))
        .unzip();
    components::join(&members, has_two_readers)
        .iter()
        .map(|joined| merge(joined, &entries, tally))
        .sorted_by_key(|component| component.tally.order)
        .collect()
}

/// Which of the squares were operated, and which showed which.
pub fn conduct(components: &[Component]) -> Conduct {
    let ids = components
        .iter()
        .flat_map(|own| own.members.iter().map(|key| (key, &own.id)));
    let ids = FxHashMap::from_iter(ids);
    let mut conduct = Conduct::default();
    for Component { id, tally, .. } in components {
        let openers = tally.openers.iter().filter_map(|key| ids.get(key).copied());
        conduct
            .openers
            .insert(id.clone(), openers.unique().cloned().collect());
        if tally.seen.was_operated {
            conduct.operated.insert(id.clone());
        }
    }
    conduct
}

/// What the judge needs to know of a control.
fn member<'t>((key, own): Entry<'t, 't>, tally: &Tally, data: &TestData) -> Option<Member<'t>> {
    let (control, page) = (own.control()?, own.pages.first()?);
    let pattern = |url: Option<&str>| Some(tally.places.of(url?)?.pattern);
    let asked_for = control
        .target
        .as_deref()
        .map(|url| urls::without_file_ending(url).0);
    Some(Member {
        control,
        page,
        heading: &own.credits.occurrence.as_ref()?.view.heading,
        frame_key: match key {
            ControlKey::Shared(_, key) => Some(key),
            _ => None,
        },
        is_in_a_group: matches!(key, ControlKey::Group(_)),
        target: pattern(asked_for).or(pattern(control.href.as_deref())),
        action: pattern(
            control
                .form
                .as_ref()
                .and_then(|form| form.action.as_deref()),
        ),
        surroundings: &own.component,
        writes: &own.writes,
        opener: own.openers.first().map(fingerprint),
        quotes_test_data: data.is_quoted_in(control.label()),
        changes_data: matches!(
            ControlFacts::alone(control).purpose(),
            Purpose::Saves | Purpose::Deletes | Purpose::Ends | Purpose::Pays
        ),
    })
}

fn merge<'e>(joined: &Joined, entries: &[Entry<'_, 'e>], all: &Tally) -> Component<'e> {
    let (keys, parts): (Vec<_>, Vec<_>) = joined.members.iter().map(|&at| entries[at]).unzip();
    let mut tally = ControlTally {
        order: usize::MAX,
        ..ControlTally::default()
    };
    for own in parts {
        tally.order = tally.order.min(own.order);
        tally.credits.add(&own.credits);
        tally.add_names(own.names.iter().copied());
        tally.add_field(own.field);
        tally.pages.extend(own.pages.iter().cloned());
        tally.writes.extend(&own.writes);
        tally.seen.add(own.seen);
        tally.openers.extend(own.openers.iter().cloned());
        tally.shown_with.extend(&own.shown_with);
        tally.hides.extend(&own.hides);
        tally.variants = tally.variants.max(own.variants);
        tally.used.extend(own.used.iter().cloned());
    }
    // Each column and each option is a variant of the whole.
    let part = tally.control().and_then(|own| own.traits.widget_part);
    let are_boxes = tally
        .control()
        .and_then(Control::name_of_its_boxes)
        .is_some()
        && keys.len() > tally.pages.len();
    if are_boxes || matches!(part, Some(WidgetPart::Choice | WidgetPart::ColumnButton)) {
        tally.variants = tally.variants.max(tally.names.len() as u32);
    }
    // The first id is the square's own, so those that name no page come first.
    let (mut ids, mut on_pages) = (Vec::new(), Vec::new());
    if let Some(hash) = joined.surroundings
        && !joined.is_shared
    {
        ids.push(SquareId::control(None, &format!("component {hash}")));
    }
    for key in &keys {
        match key.shared_id() {
            Some(id) if joined.is_shared => ids.push(id),
            _ => on_pages.push(key.id(all.config)),
        }
    }
    let mut ids = ids.into_iter().chain(on_pages).unique();
    Component {
        id: ids.next().unwrap_or_default(),
        other_ids: ids.collect(),
        members: keys.into_iter().cloned().collect(),
        is_shared: joined.is_shared,
        tally,
    }
}
