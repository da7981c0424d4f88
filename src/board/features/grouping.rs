//! Gives each square the id of its feature.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::square::{ControlSquare, PageSquare};
use crate::dom::identity::fold_label;
use crate::dom::label_marks::bare_label;
use crate::evidence::ids::SquareId;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::label::is_a_command;
use crate::text::hash;
use crate::urls::without_query;
use crate::words::BARE_VERB;

/// Two forms that begin with so many of the same fields are one, wherever they are.
const TELLING_FIELDS: usize = 4;

/// What operating the controls has shown.
#[derive(Default)]
pub struct Conduct {
    /// The controls that brought each one into view.
    pub openers: FxHashMap<SquareId, Vec<SquareId>>,
    /// Those that a test or the explorer operated.
    pub operated: FxHashSet<SquareId>,
}

/// What holds the squares of one feature together.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Group<'s> {
    /// A form that stores, by its fields or else by its id.
    Form(String),
    /// A dialog without such a form, by its page and its title.
    Dialog(&'s str, &'s str),
    /// A control that does something by itself, by its page and its words.
    Action(&'s str, String),
    /// The fields and buttons that search, filter and sort on a page.
    Filters(&'s str),
    /// A page with its readouts, and the controls that only change what it shows.
    Page(&'s str),
    /// The rest of the header and the side bar.
    Frame,
}

impl<'s> Group<'s> {
    /// Each item of a list may have its own "Remove field". A bare "Remove" is another in each section.
    fn action(control: &'s ControlSquare) -> Self {
        let label = control.label();
        let words = if label.is_empty() {
            control.id.to_string()
        } else if BARE_VERB.is_in(label) || control.unnamed && !is_a_command(label) {
            format!("{} {}", fold_label(label), fold_label(&control.section))
        } else {
            fold_label(label)
        };
        // Signing out is the same on every page.
        let is_everywhere = control.purpose == Purpose::SignsOut;
        Self::Action(
            if is_everywhere {
                ""
            } else {
                first_page(control)
            },
            words,
        )
    }

    fn id(&self) -> String {
        let facts = match self {
            Self::Form(form) => format!("form {form}"),
            Self::Dialog(page, title) => format!("dialog {page} {}", fold_label(title)),
            Self::Action(page, words) => format!("action {page} {words}"),
            Self::Filters(page) => format!("filters {page}"),
            Self::Page(page) => format!("page {page}"),
            Self::Frame => "frame".to_owned(),
        };
        hash(facts)[..10].to_owned()
    }
}

pub fn assign(
    pages: &mut [PageSquare],
    controls: &mut [ControlSquare],
    readouts: &mut [ControlSquare],
    conduct: &Conduct,
) {
    let mut groups = first_groups(controls, conduct);
    let openers = join_openers(&mut groups, controls, conduct);
    let main_forms = main_forms(&groups, controls, readouts);
    let final_id = |group: &Group| match group {
        Group::Page(page) | Group::Filters(page) => main_forms.get(page).unwrap_or(&group).id(),
        _ => group.id(),
    };
    let of_controls = groups.iter().map(final_id).collect_vec();
    for page in pages.iter_mut() {
        page.feature = final_id(&Group::Page(&page.pattern));
    }
    // A file belongs to the control that downloads it.
    let of_downloads = controls
        .iter()
        .zip(&of_controls)
        .map(|(own, id)| ((first_page(own), &own.locator), id));
    let of_downloads = FxHashMap::from_iter(of_downloads);
    let of_readouts = readouts.iter().map(|own| {
        let control = of_downloads.get(&(first_page(own), &own.locator));
        control.map_or_else(|| Group::Page(first_page(own)).id(), |&id| id.clone())
    });
    let of_readouts = of_readouts.collect_vec();
    for (at, (control, id)) in controls.iter_mut().zip(of_controls).enumerate() {
        control.feature = id;
        control.opens = openers.contains(&at);
    }
    for (readout, id) in readouts.iter_mut().zip(of_readouts) {
        readout.feature = id;
    }
}

fn first_page(control: &ControlSquare) -> &str {
    control.pages.first().map_or("", String::as_str)
}

/// The group of each control, by what it is and where it stands.
fn first_groups<'s>(controls: &'s [ControlSquare], conduct: &Conduct) -> Vec<Group<'s>> {
    let in_forms = controls
        .iter()
        .filter(|own| !own.form_id.is_empty() && !own.minor);
    let forms = in_forms.into_group_map_by(|own| &*own.form_id);
    let names = names_of_storing_forms(&forms);
    // A form's other buttons, such as "Add a row", stand in its dialog or its `form` element.
    let mut surroundings = FxHashMap::default();
    let storing = forms.iter().filter(|(id, _)| names.contains_key(*id));
    for (id, parts) in storing.sorted_by_key(|(id, parts)| (parts.len(), **id)) {
        surroundings.extend(
            parts
                .iter()
                .filter_map(|own| Some((surrounding(own)?, &names[id]))),
        );
    }
    let group = |control: &'s ControlSquare| {
        let page = first_page(control);
        let around = surrounding(control).and_then(|around| surroundings.get(&around));
        let is_grave = matches!(control.purpose, Purpose::Deletes | Purpose::Endangers);
        let is_unknown =
            control.purpose == Purpose::Unknown && !conduct.operated.contains(&control.id);
        let is_an_action = control.purpose.changes_data()
            || control.purpose == Purpose::Downloads
            || is_unknown && is_a_command(control.label());
        if let Some(form) = names
            .get(&*control.form_id)
            .or(around.copied().filter(|_| !is_grave))
        {
            Group::Form(form.clone())
        } else if let Some(title) = control.dialog.as_deref().filter(|_| around.is_none()) {
            Group::Dialog(page, title)
        } else if is_an_action || page.is_empty() {
            Group::action(control)
        } else if control.shared {
            Group::Frame
        } else if matches!(control.purpose, Purpose::TakesValue | Purpose::Filters) {
            Group::Filters(page)
        } else {
            Group::Page(page)
        }
    };
    controls.iter().map(group).collect()
}

/// The page, with the title of the dialog or else the key of the `form` element that a control is in.
fn surrounding(control: &ControlSquare) -> Option<(&str, &str)> {
    let form = control.form.as_ref().map(|form| &*form.key);
    Some((first_page(control), control.dialog.as_deref().or(form)?))
}

/// By their ids. A button that stands outside its `form` element gets the name of the largest form there that has none.
fn names_of_storing_forms<'s>(
    forms: &HashMap<&'s str, Vec<&'s ControlSquare>>,
) -> FxHashMap<&'s str, String> {
    let stores = |parts: &[&ControlSquare]| parts.iter().any(|own| own.purpose.changes_data());
    let place = |parts: &[&'s ControlSquare]| (first_page(parts[0]), parts[0].dialog.as_deref());
    let by_size = forms
        .iter()
        .sorted_by_key(|(id, parts)| (parts.len(), **id));
    let (storing, others): (Vec<_>, Vec<_>) = by_size.partition(|(_, parts)| stores(parts));
    let without_a_button = others.into_iter().filter(|(_, parts)| {
        parts.len() > 1 && parts.iter().all(|own| own.purpose == Purpose::TakesValue)
    });
    let without_a_button = FxHashMap::from_iter(without_a_button.map(|form| (place(form.1), form)));
    let mut names = FxHashMap::default();
    for (&id, parts) in storing {
        let is_only_a_button = parts
            .iter()
            .all(|own| own.purpose != Purpose::TakesValue && own.form.is_none());
        let fields = without_a_button
            .get(&place(parts))
            .filter(|_| is_only_a_button);
        let (&main_id, main_parts) = fields.copied().unwrap_or((&id, parts));
        let name = name_of_form(main_id, main_parts);
        names.extend([(main_id, name.clone()), (id, name)]);
    }
    names
}

/// The same for a form that makes a record and for the one that edits it.
fn name_of_form(id: &str, parts: &[&ControlSquare]) -> String {
    let fields = parts
        .iter()
        .filter(|own| own.purpose == Purpose::TakesValue);
    let labels = fields.map(|own| fold_label(bare_label(own.label())));
    let labels = labels.take(TELLING_FIELDS).collect_vec();
    match labels.len() {
        TELLING_FIELDS => labels.join("|"),
        2.. => format!("{} {}", area(first_page(parts[0])), labels.join("|")),
        _ => id.to_owned(),
    }
}

/// `/tags` for `/tags/new` and for `/tags/:id/edit`.
fn area(page: &str) -> &str {
    let mut area = without_query(page).trim_end_matches('/');
    while let Some((start, last)) = area.rsplit_once('/')
        && (last.starts_with(':') || BARE_VERB.is_in(last))
    {
        area = start;
    }
    area
}

/// Puts each opener into one group with what it opens. Returns the indexes of those openers.
fn join_openers<'s>(
    groups: &mut [Group<'s>],
    controls: &'s [ControlSquare],
    conduct: &Conduct,
) -> FxHashSet<usize> {
    let index_of = FxHashMap::from_iter(controls.iter().enumerate().map(|(at, own)| (&own.id, at)));
    let mut shown: FxHashMap<usize, Vec<Group>> = FxHashMap::default();
    let mut showing_a_button = FxHashSet::default();
    for (control, group) in controls.iter().zip(&*groups).filter(|(own, _)| !own.minor) {
        let openers = conduct.openers.get(&control.id).into_iter().flatten();
        for &opener in openers.filter_map(|id| index_of.get(id)) {
            shown.entry(opener).or_default().push(group.clone());
            if control.purpose != Purpose::TakesValue {
                showing_a_button.insert(opener);
            }
        }
    }
    let (mut openers, mut first_openers) = (FxHashSet::default(), FxHashMap::default());
    for (opener, shown) in shown.into_iter().sorted() {
        let control = &controls[opener];
        let counts = shown.into_iter().counts();
        let Some((opened, _)) = counts
            .into_iter()
            .max_by_key(|(group, count)| (*count, Reverse(group.clone())))
        else {
            continue;
        };
        // A tab or a field shows a part of what it is in, "Cancel" shows what was behind it, and signing out shows the sign-in.
        let is_inside = matches!(groups[opener], Group::Form(_) | Group::Dialog(..));
        if is_inside
            || control.role == "tab"
            || matches!(
                control.purpose,
                Purpose::TakesValue | Purpose::Dismisses | Purpose::SignsOut
            )
        {
            continue;
        }
        match opened {
            Group::Form(_) => groups[opener] = opened,
            // Many actions may share one "Are you sure?", so a dialog goes to its first opener.
            Group::Dialog(..) => {
                groups[opener] = Group::action(control);
                first_openers.entry(opened).or_insert(control);
            }
            Group::Filters(_) if !control.purpose.changes_data() => {
                groups[opener] = opened;
                continue;
            }
            _ => continue,
        }
        // "More options" only unfolds some of its form's fields.
        if showing_a_button.contains(&opener) {
            openers.insert(opener);
        }
    }
    for group in groups {
        if let Some(&opener) = first_openers.get(group) {
            *group = Group::action(opener);
        }
    }
    openers
}

/// For each page that shows no data and is there for a form, the largest form that it has of its own.
fn main_forms<'g, 's>(
    groups: &'g [Group<'s>],
    controls: &'s [ControlSquare],
    readouts: &[ControlSquare],
) -> FxHashMap<&'s str, &'g Group<'s>> {
    let with_data = FxHashSet::from_iter(readouts.iter().map(first_page));
    let parts = controls.iter().zip(groups).filter(|(own, group)| {
        matches!(group, Group::Form(_))
            && !own.form_id.is_empty()
            && !own.shared
            && !with_data.contains(first_page(own))
    });
    let sizes = parts.map(|(own, group)| (first_page(own), group)).counts();
    let by_size = sizes
        .into_iter()
        .sorted_by_key(|&(form, size)| (size, form));
    by_size.map(|(form, _)| form).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The feature of the first field of each form. A form is given as its page and the labels of its fields.
    fn features_of(forms: &[(&str, &[&str])]) -> Vec<String> {
        let part = |page: &str, label: &str, purpose| ControlSquare {
            id: SquareId::control(Some(page), label),
            label: label.to_owned(),
            pages: vec![page.to_owned()],
            form_id: page.to_owned(),
            purpose,
            ..ControlSquare::default()
        };
        let mut controls = Vec::new();
        for (page, fields) in forms {
            controls.extend(
                fields
                    .iter()
                    .map(|label| part(page, label, Purpose::TakesValue)),
            );
            controls.push(part(page, "Save", Purpose::Saves));
        }
        assign(&mut [], &mut controls, &mut [], &Conduct::default());
        let firsts = controls.into_iter().unique_by(|own| own.form_id.clone());
        firsts.map(|own| own.feature).collect()
    }

    #[test]
    fn one_action_in_each_item_of_a_list_is_one_feature() {
        for (label, is_one) in [("Remove field", true), ("Remove", false)] {
            let mut controls = ["Title", "Notes"].map(|section| ControlSquare {
                id: SquareId::control(Some("/editor"), section),
                label: label.to_owned(),
                section: section.to_owned(),
                pages: vec!["/editor".to_owned()],
                purpose: Purpose::Deletes,
                ..ControlSquare::default()
            });
            assign(&mut [], &mut controls, &mut [], &Conduct::default());
            assert_eq!(controls[0].feature == controls[1].feature, is_one);
        }
    }

    #[test]
    fn one_form_is_one_feature_on_all_its_pages() {
        let (short, long) = (
            &["Name", "Note"][..],
            &["Name", "URL", "Interval", "Retries"][..],
        );
        for (forms, is_one) in [
            ([("/add", long), ("/edit/:id", long)], true),
            ([("/tags/new", short), ("/tags/:id/edit", short)], true),
            ([("/tags/new", short), ("/rooms/new", short)], false),
            ([("/tags/new", short), ("/tags/:id/edit", long)], false),
        ] {
            assert_eq!(features_of(&forms).iter().all_equal(), is_one, "{forms:?}");
        }
    }
}
