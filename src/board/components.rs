//! Joins the controls that are one component, so that it is one square wherever it appears.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tallies::{ControlKey, ControlTally};
use super::tally::Tally;
use super::test_data::TestData;
use crate::dom::identity::fold_label;
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::risk::wording::{self, Topic};
use crate::risk::{Purpose, Subject};
use crate::text::fingerprint;
use crate::urls::{self, without_query};

/// The controls of one square.
pub struct Component<'e> {
    pub id: SquareId,
    /// The ids that its parts would have on their own.
    pub other_ids: Vec<SquareId>,
    pub members: Vec<ControlKey<'e>>,
    pub is_shared: bool,
    pub tally: ControlTally<'e>,
}

struct Member<'t, 'e> {
    key: &'t ControlKey<'e>,
    tally: &'t ControlTally<'e>,
    control: &'e Control,
    page: &'t str,
}

struct Evidence<'t, 'e> {
    tally: &'t Tally<'t, 'e>,
    data: &'t TestData<'e>,
    /// The keys of the shared controls that most pages have.
    everywhere: FxHashSet<&'e str>,
    /// For a dialog with fields, by page and title, a hash of those.
    dialogs: FxHashMap<(&'t str, &'e str), u64>,
    /// Component hashes that several controls of one page have, and that so tell nothing.
    ambiguous: FxHashSet<&'e str>,
    /// Some recordings lack facts that others have, so one control may have two keys.
    is_mixed: bool,
    /// The [`spot`] of each control.
    spots: FxHashSet<u64>,
}

/// In the order in which the controls were met.
pub fn join<'e>(tally: &Tally<'_, 'e>, data: &TestData<'e>, is_mixed: bool) -> Vec<Component<'e>> {
    let members = tally.controls.iter().filter_map(|(key, tally)| {
        Some(Member {
            key,
            tally,
            control: tally.control()?,
            page: tally.pages.first()?,
        })
    });
    let members = members.sorted_by_key(|member| member.key).collect_vec();
    let evidence = Evidence::new(tally, data, &members, is_mixed);
    let mut leaders = (0..members.len()).collect_vec();
    let leader = |leaders: &mut [usize], mut at: usize| {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    };
    let mut first_with = FxHashMap::default();
    for (at, member) in members.iter().enumerate() {
        for sign in evidence.signs(member) {
            let (own, other) = (
                leader(&mut leaders, at),
                leader(&mut leaders, *first_with.entry(sign).or_insert(at)),
            );
            leaders[own.max(other)] = own.min(other);
        }
    }
    let sets = members
        .iter()
        .enumerate()
        .map(|(at, member)| (leader(&mut leaders, at), member))
        .into_group_map();
    let components = sets.into_values().flat_map(|set| {
        match do_different_things(&set) && !evidence.is_everywhere(set[0]) {
            true => set
                .iter()
                .map(|&member| evidence.merge(&[member], false))
                .collect(),
            false => {
                vec![evidence.merge(&set, set.iter().any(|member| evidence.counts_once(member)))]
            }
        }
    });
    components
        .sorted_by_key(|component| component.tally.order)
        .collect()
}

/// Whatever they look like, two controls that were seen to send different requests are two.
fn do_different_things(set: &[&Member]) -> bool {
    let writes = set
        .iter()
        .map(|member| &member.tally.writes)
        .filter(|writes| !writes.is_empty());
    writes
        .tuple_windows()
        .any(|(one, other)| one.is_disjoint(other))
}

/// "Save", "Delete" and "More" act on whatever their page shows, even from a header that all pages have.
fn acts_on_its_page(control: &Control) -> bool {
    !control.takes_a_value()
        && !control.traits.edits_text
        && (wording::is_bare_verb(control.label()) || wording::names_any_menu(control.label()))
}

impl<'t, 'e> Evidence<'t, 'e> {
    fn new(
        tally: &'t Tally<'t, 'e>,
        data: &'t TestData<'e>,
        members: &[Member<'t, 'e>],
        is_mixed: bool,
    ) -> Self {
        let shared = members.iter().filter(|member| member.control.shared);
        let pages = shared.clone().map(|member| member.page).unique().count();
        let counts = shared.counts_by(|member| member.control.key.as_str());
        let fields = members
            .iter()
            .filter(|member| member.control.takes_a_value());
        let dialogs = fields
            .filter_map(|member| {
                Some((
                    (member.page, member.control.dialog.as_deref()?),
                    &member.control.key,
                ))
            })
            .into_group_map();
        let named = members
            .iter()
            .filter(|member| !is_part_of_a_widget(member.control));
        let hashes = named.flat_map(|member| {
            member
                .tally
                .component
                .iter()
                .map(|&hash| (member.page, hash))
        });
        Self {
            tally,
            data,
            is_mixed,
            spots: members
                .iter()
                .map(|member| spot(member.page, member))
                .collect(),
            everywhere: counts
                .into_iter()
                .filter(|(_, count)| count * 5 >= pages * 3)
                .map(|(key, _)| key)
                .collect(),
            dialogs: dialogs
                .into_iter()
                .map(|(dialog, keys)| (dialog, fingerprint(keys)))
                .collect(),
            ambiguous: hashes.duplicates().map(|(_, hash)| hash).collect(),
        }
    }

    fn is_everywhere(&self, member: &Member) -> bool {
        member.control.shared && self.everywhere.contains(member.control.key.as_str())
    }

    fn counts_once(&self, member: &Member) -> bool {
        matches!(member.key, ControlKey::Shared(..))
            && (self.is_everywhere(member) || !acts_on_its_page(member.control))
    }

    /// Controls that have a sign in common are one.
    fn signs(&self, member: &Member<'t, 'e>) -> Vec<u64> {
        let (control, page) = (member.control, member.page);
        let (role, label) = (&control.role, fold_label(control.label()));
        let pattern = |url: Option<&str>| Some(self.tally.places.of(url?)?.pattern);
        let mut signs = Vec::new();
        match member.key {
            ControlKey::Group(_) => return signs,
            ControlKey::Shared(_, key) if self.counts_once(member) => {
                signs.push(fingerprint(("shared", key)))
            }
            _ => {}
        }
        if self.is_mixed {
            signs.push(fingerprint((
                "place",
                page,
                &control.slot,
                role,
                &control.name,
            )));
        }
        // A count may come into a label, and make it plural.
        if !control.takes_a_value() && !acts_on_its_page(control) {
            signs.push(fingerprint((
                page,
                &control.dialog,
                &control.slot,
                role,
                label.trim_end_matches('s'),
            )));
        }
        // A dialog may have a URL below that of the page behind it.
        let above = without_query(page)
            .rsplit_once('/')
            .map(|(above, _)| spot(above, member));
        signs.extend(above.filter(|spot| self.spots.contains(spot) && !acts_on_its_page(control)));
        signs.push(spot(page, member));
        if self.data.is_quoted_in(control.label()) && !control.traits.in_record {
            signs.push(fingerprint(("named for data", page, role, &control.markup)));
        }
        // A feed's address is its record's with an ending.
        let (page_url, ending) = control
            .target
            .as_deref()
            .map(urls::without_file_ending)
            .unzip();
        if let Some(target) = pattern(page_url).or(pattern(control.href.as_deref())) {
            signs.push(fingerprint((
                "request",
                target,
                ending,
                &control.traits.method,
                label,
            )));
            return signs;
        }
        // Selecting a row does the same in every list. What is then done with the row is another control.
        if role == "checkbox"
            && matches!(
                &*label,
                "select" | "select all" | "select row" | "select all rows"
            )
        {
            signs.push(fingerprint(("selection", &control.markup, &label)));
        }

        if let Some(form) = control.form.as_ref().filter(|_| is_input(control))
            && let Some(action) = pattern(form.action.as_deref())
        {
            signs.push(fingerprint((
                "form",
                action,
                &form.fields,
                if control.submits() {
                    &label
                } else {
                    &control.key
                },
            )));
        }
        if let Some(title) = control.dialog.as_deref()
            && let Some(fields) = self.dialogs.get(&(page, title))
        {
            signs.push(fingerprint(("dialog", fields, &control.key)));
        }
        signs.extend(
            self.component_hashes(member)
                .map(|hash| fingerprint(("component", hash))),
        );
        signs
    }

    /// Those by which it may be joined. A form's parts, and whatever acts on its page's data, have none.
    fn component_hashes(&self, member: &Member<'t, 'e>) -> impl Iterator<Item = &'e str> {
        let control = member.control;
        let label = fold_label(control.label());
        let changes_data = matches!(
            Purpose::of(&Subject::control(member.page, control, None)),
            Purpose::Saves | Purpose::Deletes | Purpose::Ends | Purpose::Pays
        );
        let only_cancels = wording::topic(&label) == Some(Topic::Dismissal)
            && !label.contains(' ')
            && !control.traits.unnamed;
        let is_tied = is_input(control)
            || control.target.is_some()
            || control.traits.icon_only && changes_data
            || acts_on_its_page(control)
            || only_cancels
            || control.dialog.is_some() && !is_part_of_a_widget(control);
        member
            .tally
            .component
            .iter()
            .copied()
            .filter(move |hash| !is_tied && !self.ambiguous.contains(hash))
    }

    /// An id that stays when one of a component's pages is not seen.
    fn component_id(&self, set: &[&Member<'t, 'e>]) -> Option<SquareId> {
        let counts = set
            .iter()
            .flat_map(|member| self.component_hashes(member))
            .counts();
        let (hash, _) = counts
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .max_by_key(|&(hash, count)| (count, hash))?;
        Some(SquareId::control(None, &format!("component {hash}")))
    }

    fn merge(&self, set: &[&Member<'t, 'e>], is_shared: bool) -> Component<'e> {
        let mut tally = ControlTally {
            order: usize::MAX,
            ..ControlTally::default()
        };
        for own in set.iter().map(|member| member.tally) {
            tally.order = tally.order.min(own.order);
            tally.credits.add(&own.credits);
            tally.add_names(own.names.iter().copied());
            tally.add_field(own.field);
            tally.pages.extend(own.pages.iter().cloned());
            tally.writes.extend(&own.writes);
            tally.shown_with.extend(&own.shown_with);
            tally.hides.extend(&own.hides);
            tally.variants = tally.variants.max(own.variants);
            tally.used.extend(own.used.iter().cloned());
        }
        let ids = set.iter().map(|member| {
            member
                .key
                .shared_id()
                .filter(|_| is_shared)
                .map_or_else(|| (1, member.key.id(self.tally.config)), |id| (0, id))
        });
        let ids = ids.sorted_by_key(|(rank, _)| *rank).map(|(_, id)| id);
        let mut ids = self
            .component_id(set)
            .filter(|_| !is_shared)
            .into_iter()
            .chain(ids)
            .unique();
        Component {
            id: ids.next().unwrap_or_default(),
            other_ids: ids.collect(),
            members: set.iter().map(|member| member.key.clone()).collect(),
            is_shared,
            tally,
        }
    }
}

/// Such as an editor's button or a stepper's arrow, which a page may have several times.
fn is_part_of_a_widget(control: &Control) -> bool {
    control.traits.edits_text
        || control.traits.in_toolbar
        || control.traits.unnamed
        || control.traits.icon_only
        || control.role == "separator"
}

/// A hash of where a control would be on a page, under the same heading.
fn spot(page: &str, member: &Member) -> u64 {
    let heading = member
        .tally
        .credits
        .occurrence
        .as_ref()
        .map(|at| fold_label(&at.view.heading));
    fingerprint((
        without_query(page),
        heading,
        &member.control.dialog,
        &member.control.slot,
        &member.control.key,
    ))
}

fn is_input(control: &Control) -> bool {
    control.submits() || control.takes_a_value() && !control.traits.edits_text
}
