//! Which controls are the same control: on the next load, under another label, or in another row.

mod fold;
mod item;
mod palette;
mod scope;
#[cfg(test)]
mod tests;

use std::cell::{LazyCell, OnceCell};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::fold::fold_label;
use self::fold::{NUMBER, fold_token, without_data};
pub use self::item::Items;
use self::scope::{Scope, Scopes, first_field, stable_attr};
use super::Page;
use super::label::Labels;
use super::tree::NodeId;
use crate::text::{hash, pattern, shorten, words};

/// How many earlier look-alikes a control is compared with. Rows repeat with a shorter period.
const MAX_TWINS: usize = 16;

#[derive(Clone, Debug)]
pub struct Identity {
    /// The same for the same control on one page.
    pub key: Rc<str>,
    pub shared: bool,
    pub footer: bool,
    /// Its label is, or holds, the data of its record.
    pub quotes_data: bool,
}

/// One of the distinct controls that have a likeness: the index of its latest member, and its key.
type Twin = (usize, Rc<str>);

/// What a control is taken for before it is compared with its look-alikes.
struct Likeness {
    text: String,
    /// Its label without its record's data. Look-alikes that differ here are different fields.
    label: String,
    /// One of a set that is one control however it is laid out, such as the days of a calendar.
    one_of_a_set: bool,
}

pub struct Identifier<'a> {
    page: &'a Page<'a>,
    items: &'a Items<'a>,
    labels: &'a Labels<'a>,
    scopes: Scopes<'a>,
    /// The markup of the buttons that serve as the labels of fields.
    caption_buttons: OnceCell<FxHashSet<String>>,
    /// The choices of emoji and icon pickers.
    palettes: FxHashSet<NodeId>,
    /// The title of a page that shows one record, which its controls may quote.
    subject: Vec<String>,
    has_main: bool,
}

impl<'a> Identifier<'a> {
    pub fn new(
        page: &'a Page<'a>,
        items: &'a Items<'a>,
        labels: &'a Labels<'a>,
        shows_one_record: bool,
    ) -> Self {
        let headings = page
            .doc
            .elements()
            .filter(|(_, element)| shows_one_record && element.is("h1"));
        Self {
            page,
            items,
            labels,
            caption_buttons: OnceCell::new(),
            palettes: palette::choices(page, labels),
            scopes: Scopes::new(page, items),
            has_main: page
                .doc
                .elements()
                .any(|(_, element)| element.is("main") || element.attr_is("role", "main")),
            subject: headings
                .map(|(id, _)| page.text(id))
                .filter(|text| !text.is_empty())
                .collect(),
        }
    }

    /// The identity of each of `controls`, which are in document order.
    pub fn identify(&self, controls: &[NodeId]) -> Vec<Identity> {
        let scopes: Vec<_> = controls.iter().map(|&id| self.scope_of(id)).collect();
        let likenesses: Vec<_> = controls
            .iter()
            .zip(&scopes)
            .map(|(&id, scope)| self.likeness(id, scope))
            .collect();
        let mut twins: FxHashMap<(bool, &str), Vec<Twin>> = FxHashMap::default();
        let mut identities = Vec::with_capacity(controls.len());
        for (index, (likeness, scope)) in likenesses.iter().zip(&scopes).enumerate() {
            let distinct = twins.entry((scope.shared, &likeness.text)).or_default();
            let number = distinct.len();
            let same = distinct
                .iter_mut()
                .skip(number.saturating_sub(MAX_TWINS))
                .find(|(earlier, _)| self.repeats(controls, &likenesses, *earlier, index));
            let key = if let Some((latest, key)) = same {
                *latest = index;
                key.clone()
            } else {
                let key: Rc<str> = hash(format!("{}|{number}", likeness.text)).into();
                distinct.push((index, key.clone()));
                key
            };
            identities.push(Identity {
                key,
                shared: scope.shared,
                footer: scope.footer,
                quotes_data: likeness.one_of_a_set
                    || likeness.text.contains("|*|")
                    || *likeness.label != *self.labels.wording(controls[index]),
            });
        }
        identities
    }

    /// The same for all the fields of one form.
    pub fn form_key(&self, form: NodeId) -> String {
        // A row may have several forms, which its scope does not tell apart.
        let in_row = self
            .items
            .item_of(form)
            .and_then(|_| first_field(self.page, form));
        hash(format!("{}{in_row:?}", self.scopes.inside(form).path))[..8].to_owned()
    }

    pub fn is_shared(&self, id: NodeId) -> bool {
        self.scopes.inside(id).shared
    }

    fn scope_of(&self, id: NodeId) -> Scope {
        let page = self.page;
        let mut scope = page
            .flat_parent(id)
            .map(|parent| self.scopes.inside(parent))
            .unwrap_or_default();
        // A named button beside the main content, in no part of its own, belongs to the frame around every page.
        let stands_alone = || {
            page.doc
                .ancestors(id)
                .all(|up| matches!(page.role(up), None | Some("generic" | "document")))
        };
        scope.shared |= self.has_main
            && scope.path.is_empty()
            && page.role(id) == Some("button")
            && stable_attr(page, id, "id").is_some()
            && stands_alone();
        scope
    }

    fn repeats(
        &self,
        controls: &[NodeId],
        likenesses: &[Likeness],
        earlier: usize,
        later: usize,
    ) -> bool {
        if likenesses[later].one_of_a_set {
            return true;
        }
        let (first, second) = (controls[earlier], controls[later]);
        let Some((a, b)) = self.items.branches(first, second) else {
            // One control inside its look-alike, as in a tree.
            return true;
        };
        // Some apps mount one dialog twice, and the one covers the other.
        if self.items.is_data_row(a) && self.items.is_data_row(b)
            || self.page.is_dialog(a) && self.page.is_dialog(b)
        {
            return true;
        }
        // "Address line 1" and "Address line 2" are two fields; "Open order 1" and "Open order 2" are not.
        let labels_differ = likenesses[earlier].label != likenesses[later].label;
        let is_same_wording =
            fold_label(&likenesses[earlier].label) == fold_label(&likenesses[later].label);
        let is_a_box = self.page.role(second) == Some("checkbox");
        // The box that selects a row shows no words, and its name has the row's number.
        if is_a_box
            && is_same_wording
            && labels_differ
            && self.page.labels(second).is_empty()
            && self.items.are_records(a, b)
        {
            return true;
        }
        // The blocks of a form look like records, but each begins with its own label.
        let headings = (
            self.labels.heading_label(a, first),
            self.labels.heading_label(b, second),
        );
        if let (Some(one), Some(other)) = headings
            && fold_label(&one) != fold_label(&other)
            && self.page.doc.tag(a) != "tr"
            && !(self.items.is_item(a)
                && self.items.looks_like_card(a)
                && self.items.looks_like_card(b))
        {
            return false;
        }
        if (labels_differ && self.is_field(second) && !self.items.is_item(a))
            || !self.items.are_records(a, b)
        {
            return false;
        }
        // One test id on every button of a toolbar does not make them one button.
        let is_alone = || {
            self.items
                .texts_in(b)
                .iter()
                .all(|(text, _)| self.page.doc.contains(second, *text))
        };
        if labels_differ && is_alone() && !is_same_wording {
            return false;
        }
        let held_by = |branch: NodeId| {
            let start = controls.partition_point(|&id| id < branch);
            let inside = (start..controls.len())
                .take_while(move |&at| self.page.doc.contains(branch, controls[at]));
            // Links are named for their records, so they never agree.
            inside
                .filter(|&at| self.page.doc.tag(controls[at]) != "a")
                .map(|at| &likenesses[at].text)
                .take(64)
        };
        let covers =
            |outer, inner| held_by(inner).all(|text| held_by(outer).any(|other| other == text));
        self.items.is_item(a) || covers(a, b) || covers(b, a)
    }

    /// "Just now" and "2 hours ago" are one control.
    pub fn shows_a_time(&self, id: NodeId) -> bool {
        let (page, doc) = (self.page, self.page.doc);
        let time = doc
            .child_elements(id)
            .exactly_one()
            .ok()
            .filter(|&time| doc.attr(time, "datetime").is_some());
        time.is_some_and(|time| page.text(time) == page.text(id))
    }

    fn is_field(&self, id: NodeId) -> bool {
        matches!(self.page.doc.tag(id), "input" | "select" | "textarea")
            && self.page.role(id) != Some("button")
    }

    fn likeness(&self, id: NodeId, scope: &Scope) -> Likeness {
        let page = self.page;
        let role = page.role(id).unwrap_or(page.doc.tag(id));
        let name = self.labels.wording(id).to_string();
        let item = self.items.item_of(id);
        let mut data = if scope.shared {
            Vec::new()
        } else {
            self.items.data_around(id)
        };
        data.extend(self.subject.iter().filter(|_| !scope.shared).cloned());
        let label = without_data(&name, &data);
        let mut folded = fold_label(&label);
        let in_data_row = item.is_some_and(|row| self.items.is_data_row(row));

        if self.is_caption_button(id) || self.shows_a_time(id) {
            return Likeness {
                text: format!(
                    "{role}|{}",
                    if self.shows_a_time(id) {
                        "time"
                    } else {
                        "caption"
                    }
                ),
                label,
                one_of_a_set: true,
            };
        }
        // The choices of a listbox are one control, like those of a native select.
        let one_of_a_set = matches!(role, "option" | "gridcell" | "row")
            || self.palettes.contains(&id)
            || (folded == NUMBER && (!self.is_field(id) || in_data_row));
        if one_of_a_set {
            return Likeness {
                text: format!("{role}|{}|set", scope.path),
                label,
                one_of_a_set,
            };
        }
        // A field that is labelled by its row's text alone is a field of a form, not of a record.
        let is_plain_field =
            self.is_field(id) && !in_data_row && label == name && data.contains(&name);
        let data_words = LazyCell::new(|| {
            let data = data.iter().filter(|_| !is_plain_field);
            let folded = data.map(|datum| fold_token(datum));
            folded.filter(|datum| !datum.is_empty()).collect_vec()
        });
        let token = |attribute| {
            let own = fold_token(stable_attr(page, id, attribute)?);
            Some(words(&without_data(&own, &data_words)))
        };
        let text = if let Some(test_id) = token(page.test_id_attribute(id)) {
            format!("{role}|test id|{test_id}")
        } else if let Some(own_id) = token("id") {
            format!("{role}|id|{own_id}")
        } else if let Some(field_name) = token("name") {
            let is_choice = matches!(role, "radio" | "checkbox" | "button") && !in_data_row;
            let value = is_choice
                .then(|| token("value"))
                .flatten()
                .unwrap_or_default();
            format!("{role}|{}|name|{field_name}={value}", scope.path)
        } else {
            if item
                .is_some_and(|item| self.is_named_for_record(id, item, in_data_row, label == name))
            {
                folded = "*".into();
            } else if folded.is_empty() {
                // The shared parts have no path, and one icon may serve several of them.
                folded = self.icon_of(id)
                    + &if scope.shared {
                        page.markup(id)
                    } else {
                        String::new()
                    };
            }
            format!(
                "{role}|{}|{}|{folded}|{}",
                scope.path,
                item.is_some(),
                self.wizard_step(id, &folded)
            )
        };
        Likeness {
            text,
            label,
            one_of_a_set,
        }
    }

    /// Whether all of a control's label is data: a row's title, or a to-do item's check box.
    fn is_named_for_record(
        &self,
        id: NodeId,
        item: NodeId,
        in_data_row: bool,
        quotes_nothing: bool,
    ) -> bool {
        let (page, doc) = (self.page, self.page.doc);
        if !quotes_nothing || self.labels.wording(id).is_empty() {
            return false;
        }
        if !page.is_operable(id) {
            // A test clicked the row itself, or a cell of it.
            return in_data_row;
        }
        let mut others = doc
            .descendants(item)
            .filter(|&other| other != id && page.is_operable(other));
        if page.role(id) == Some("checkbox") {
            let is_list_with_actions =
                doc.tag(item) != "tr" && others.any(|other| page.role(other) == Some("button"));
            return is_list_with_actions
                || (in_data_row
                    && self
                        .items
                        .data_around(id)
                        .contains(&self.labels.wording(id).to_string()));
        }
        let first_cell = || doc.children(item).find(|&cell| !page.text(cell).is_empty());
        let fills = |cell| doc.contains(cell, id) && *page.text(cell) == *page.name(id);
        in_data_row
            && page.role(id) != Some("columnheader")
            && doc
                .parent(item)
                .is_some_and(|body| doc.tag(body) != "thead")
            && first_cell()
                .is_some_and(|cell| fills(cell) && !matches!(page.role(cell), Some("columnheader")))
    }

    /// Some forms make each field's label a button, which opens the same menu for that field.
    pub fn is_caption_button(&self, id: NodeId) -> bool {
        let page = self.page;
        let markups = self.caption_buttons.get_or_init(|| {
            let captions = page
                .operables()
                .iter()
                .filter(|&&field| page.labels(field).is_empty())
                .filter_map(|&field| self.labels.caption(field));
            let button = |(text, _)| {
                page.doc
                    .ancestors(text)
                    .take(5)
                    .find(|&up| page.role(up) == Some("button"))
            };
            let counts = captions
                .filter_map(button)
                .counts_by(|button| page.markup(button));
            counts
                .into_iter()
                .filter(|(_, count)| *count > 1)
                .map(|(markup, _)| markup)
                .collect()
        });
        !markups.is_empty() && markups.contains(&page.markup(id))
    }

    /// All that tells one nameless button from the next.
    fn icon_of(&self, id: NodeId) -> String {
        let (page, doc) = (self.page, self.page.doc);
        let own =
            ["type", "placeholder"].map(|attribute| doc.attr(id, attribute).unwrap_or_default());
        // The icon of a box or a switch shows its state.
        let icon = || {
            page.icon(id)
                .map(|icon| icon.name)
                .or_else(|| page.icon_shape(id).map(hash))
        };
        let icon = (!page.takes_a_value(id)).then(icon).flatten();
        format!("{own:?}{}", icon.unwrap_or_default())
    }

    /// A wizard shows one "Next" at a time, and each is another control.
    fn wizard_step(&self, id: NodeId, folded: &str) -> String {
        pattern!(
            STEPS,
            r"^(next|continue|back|previous)( step)?$|^(次へ|前へ|戻る|続ける)"
        );
        let form = self.page.form_owner(id).filter(|_| STEPS.is_match(folded));
        form.and_then(|form| first_field(self.page, form))
            .unwrap_or_default()
    }
}

/// The accessible name; for an element that takes none from its content, its text.
pub fn name_or_text(page: &Page, id: NodeId) -> String {
    let name = page.name(id);
    let shows_a_label = page.doc.tag(id) == "summary" || !page.is_operable(id);
    if name.is_empty() && shows_a_label {
        return shorten(&page.text(id), 80);
    }
    name.to_string()
}
