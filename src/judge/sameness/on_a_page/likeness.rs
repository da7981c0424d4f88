//! What is a control known by, on the next load and in another row? Controls with different likenesses are never one.

use crate::dom::identity::{
    Clues, NUMBER, first_field, fold_label, fold_token, stable_attr, without_data,
};
use crate::dom::tree::NodeId;
use crate::judge::table::{Rule, decide, rule};
use crate::text::{hash, words};
use crate::words::WIZARD_STEP;

/// What a control is taken for before it is compared with its look-alikes.
pub struct Likeness {
    pub text: String,
    /// Its label without its record's data. Look-alikes that differ here may be different fields.
    pub label: String,
    /// One of a set that is one control however it is laid out, such as the days of a calendar.
    pub is_one_of_a_set: bool,
    /// Its label is, or holds, the data of its record.
    pub quotes_data: bool,
}

/// A control, with what the rules need to know of it.
struct Candidate<'c> {
    clues: &'c Clues<'c>,
    id: NodeId,
    role: &'c str,
    /// The forms, dialogs and other parts around it.
    path: &'c str,
    is_shared: bool,
    /// The row, list item or article around it.
    item: Option<NodeId>,
    is_in_a_data_row: bool,
    /// The texts of its record, which its label or its id may quote.
    data: Vec<String>,
    /// Its label without those texts.
    label: String,
    label_quotes_data: bool,
    /// That label without counts, dates and punctuation.
    folded: String,
}

/// What a control is known by, besides its role.
#[derive(Debug, PartialEq)]
enum KnownBy {
    /// The set that it is one of.
    Set(String),
    /// Something that only it and its look-alikes have.
    Own(String),
}

/// Stands for a label that is all data.
const ANY_LABEL: &str = "*";

type Ask = fn(&Candidate) -> Option<KnownBy>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, shows_only_a_time),
    rule!(Markup, is_the_caption_of_a_field),
    rule!(Markup, is_a_choice_in_a_list),
    rule!(Markup, is_one_of_many_pictures),
    rule!(Markup, is_only_a_number_or_a_date),
    rule!(Markup, has_a_test_id),
    rule!(Markup, has_an_id),
    rule!(Markup, has_a_name_attribute),
    rule!(Markup, is_a_box_named_for_its_record),
    rule!(Markup, is_the_title_of_its_row),
    rule!(Classes, shows_only_an_icon),
    rule!(Words, steps_through_a_wizard),
    rule!(Words, has_a_label),
];

/// `path` names the parts around the control, and `is_shared` says that it is in the frame of every page.
pub fn likeness(clues: &Clues, id: NodeId, path: &str, is_shared: bool) -> Likeness {
    let control = Candidate::new(clues, id, path, is_shared);
    let ruling = decide(RULES, |ask| ask(&control));
    let (text, is_one_of_a_set) = match ruling.map(|ruling| ruling.answer) {
        Some(KnownBy::Set(text)) => (text, true),
        Some(KnownBy::Own(text)) => (text, false),
        None => (String::new(), false),
    };
    let text = format!("{}|{text}", control.role);
    Likeness {
        quotes_data: is_one_of_a_set || control.label_quotes_data || text.contains("|*|"),
        text,
        label: control.label,
        is_one_of_a_set,
    }
}

impl<'c> Candidate<'c> {
    fn new(clues: &'c Clues<'c>, id: NodeId, path: &'c str, is_shared: bool) -> Self {
        let mut data = Vec::new();
        if !is_shared {
            data = clues.items.data_around(id);
            data.extend_from_slice(&clues.subject);
        }
        let wording = clues.labels.wording(id);
        let label = without_data(&wording, &data);
        let item = clues.items.item_of(id);
        Self {
            clues,
            id,
            role: clues.page.role(id).unwrap_or(clues.page.doc.tag(id)),
            path,
            is_shared,
            item,
            is_in_a_data_row: item.is_some_and(|row| clues.items.is_data_row(row)),
            data,
            label_quotes_data: *label != *wording,
            folded: fold_label(&label),
            label,
        }
    }

    fn set(&self) -> KnownBy {
        KnownBy::Set(format!("{}|set", self.path))
    }

    fn labelled(&self, label: &str, wizard_step: &str) -> KnownBy {
        let (path, is_in_an_item) = (self.path, self.item.is_some());
        KnownBy::Own(format!("{path}|{is_in_an_item}|{label}|{wizard_step}"))
    }

    /// The words of an attribute, without those of the control's record: `add-blue-mug` is `add`.
    fn attribute(&self, name: &str) -> Option<String> {
        let own = fold_token(stable_attr(self.clues.page, self.id, name)?);
        // A field that is labelled by its row's text alone is a field of a form, not of a record.
        if self.clues.is_field(self.id) && !self.is_in_a_data_row && self.is_labelled_by_data() {
            return Some(own);
        }
        let mut data = Vec::from_iter(self.data.iter().map(|datum| fold_token(datum)));
        data.retain(|datum| !datum.is_empty());
        Some(words(&without_data(&own, &data)))
    }

    fn is_labelled_by_data(&self) -> bool {
        !self.label_quotes_data && self.data.contains(&self.label)
    }

    /// The item around it, if the control has a label that could be all data.
    fn item_that_may_name_it(&self) -> Option<NodeId> {
        if self.label.is_empty() || self.label_quotes_data {
            return None;
        }
        self.item
    }
}

/// "Just now" and "yesterday" in a `time` element are one control.
fn shows_only_a_time(control: &Candidate) -> Option<KnownBy> {
    let is_a_time = control.clues.shows_a_time(control.id);
    is_a_time.then(|| KnownBy::Set("time".to_owned()))
}

/// Some forms make each field's label a button, which opens the same menu for that field.
fn is_the_caption_of_a_field(control: &Candidate) -> Option<KnownBy> {
    let is_a_caption = control.clues.is_caption_button(control.id);
    is_a_caption.then(|| KnownBy::Set("caption".to_owned()))
}

/// The choices of a listbox or a grid are one control, like those of a native select.
fn is_a_choice_in_a_list(control: &Candidate) -> Option<KnownBy> {
    matches!(control.role, "option" | "gridcell" | "row").then(|| control.set())
}

/// An emoji picker or an icon picker.
fn is_one_of_many_pictures(control: &Candidate) -> Option<KnownBy> {
    let is_in_a_palette = control.clues.palettes.contains(&control.id);
    is_in_a_palette.then(|| control.set())
}

/// The pages of a pager, or the days of a calendar. The fields "1" and "2" of a form are two.
fn is_only_a_number_or_a_date(control: &Candidate) -> Option<KnownBy> {
    let is_in_a_form = control.clues.is_field(control.id) && !control.is_in_a_data_row;
    (control.folded == NUMBER && !is_in_a_form).then(|| control.set())
}

fn has_a_test_id(control: &Candidate) -> Option<KnownBy> {
    let test_id = control.attribute(control.clues.page.test_id_attribute(control.id))?;
    Some(KnownBy::Own(format!("test id|{test_id}")))
}

fn has_an_id(control: &Candidate) -> Option<KnownBy> {
    Some(KnownBy::Own(format!("id|{}", control.attribute("id")?)))
}

/// The choices that share a name differ in their values, except in a table, where the value is the row's id.
fn has_a_name_attribute(control: &Candidate) -> Option<KnownBy> {
    let name = control.attribute("name")?;
    let mut value = String::new();
    if matches!(control.role, "radio" | "checkbox" | "button") && !control.is_in_a_data_row {
        value = control.attribute("value").unwrap_or_default();
    }
    Some(KnownBy::Own(format!(
        "{}|name|{name}={value}",
        control.path
    )))
}

/// The box of a to-do item, which has a button beside it, or a box that has the text of its row for a label.
fn is_a_box_named_for_its_record(control: &Candidate) -> Option<KnownBy> {
    let (page, id) = (control.clues.page, control.id);
    let item = control.item_that_may_name_it()?;
    if control.role != "checkbox" || !page.is_operable(id) {
        return None;
    }
    let is_a_button = |other| page.is_operable(other) && page.role(other) == Some("button");
    let has_actions = page.doc.tag(item) != "tr" && page.doc.descendants(item).any(is_a_button);
    let repeats_its_row =
        control.is_in_a_data_row && control.clues.items.data_around(id).contains(&control.label);
    (has_actions || repeats_its_row).then(|| control.labelled(ANY_LABEL, ""))
}

/// It fills the first cell of a row of data, or it is a cell that only a test's click made a control.
fn is_the_title_of_its_row(control: &Candidate) -> Option<KnownBy> {
    let (page, doc, id) = (control.clues.page, control.clues.page.doc, control.id);
    let row = control.item_that_may_name_it()?;
    if !control.is_in_a_data_row {
        return None;
    }
    if !page.is_operable(id) {
        return Some(control.labelled(ANY_LABEL, ""));
    }
    if matches!(control.role, "checkbox" | "columnheader") || doc.tag(doc.parent(row)?) == "thead" {
        return None;
    }
    let cell = doc
        .children(row)
        .find(|&cell| !page.text(cell).is_empty())?;
    let fills_it = doc.contains(cell, id) && *page.text(cell) == *page.name(id);
    (fills_it && page.role(cell) != Some("columnheader")).then(|| control.labelled(ANY_LABEL, ""))
}

/// A control with no label is known by its type, its placeholder and its icon.
fn shows_only_an_icon(control: &Candidate) -> Option<KnownBy> {
    if !control.folded.is_empty() {
        return None;
    }
    let (page, id) = (control.clues.page, control.id);
    let own = ["type", "placeholder"].map(|name| page.doc.attr(id, name).unwrap_or_default());
    let mut looks = format!("{own:?}");
    // The icon of a box or a switch shows its state.
    if !page.takes_a_value(id) {
        let name = page.icon(id).map(|icon| icon.name);
        looks.extend(name.or_else(|| page.icon_shape(id).map(hash)));
    }
    // The frame has no path, and one icon may serve several of its parts.
    if control.is_shared {
        looks += &page.markup(id);
    }
    Some(control.labelled(&looks, ""))
}

/// A wizard shows one "Next" at a time, and each is known by the first field of its step.
fn steps_through_a_wizard(control: &Candidate) -> Option<KnownBy> {
    let page = control.clues.page;
    let form = page.form_owner(control.id)?;
    if !WIZARD_STEP.is_in(&control.folded) {
        return None;
    }
    Some(control.labelled(&control.folded, &first_field(page, form)?))
}

fn has_a_label(control: &Candidate) -> Option<KnownBy> {
    Some(control.labelled(&control.folded, ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::{find, with_clues};
    use crate::judge::testing::check_table;

    #[test]
    fn each_control_is_known_by_its_rule() {
        let set = |text: &str, rule| Some((KnownBy::Set(text.to_owned()), rule));
        let own = |text: &str, rule| Some((KnownBy::Own(text.to_owned()), rule));
        let faces = ('😀'..)
            .take(30)
            .map(|face| format!("<button id=1>{face}</button>"));
        let faces = String::from_iter(faces);
        let captioned =
            "<div><button id=1 class=caption><span class=field-label>Due</span></button><input></div>".repeat(2);
        let cases = [
            (
                "<button id=1><time datetime=2027-05-01>yesterday</time></button>",
                set("time", "shows_only_a_time"),
            ),
            (&captioned, set("caption", "is_the_caption_of_a_field")),
            (
                "<div id=1 role=option>Kettle</div>",
                set("/form|set", "is_a_choice_in_a_list"),
            ),
            (&faces, set("/form|set", "is_one_of_many_pictures")),
            (
                "<button id=1 aria-label='Monday, May 3, 2027'>3</button>",
                set("/form|set", "is_only_a_number_or_a_date"),
            ),
            (
                "<li><h3>Blue Mug</h3><button id=1 data-testid=add-blue-mug>Add</button></li>",
                own("test id|add", "has_a_test_id"),
            ),
            (
                "<button id=follow name=go>Unfollow</button>",
                own("id|follow", "has_an_id"),
            ),
            (
                "<input id=1 type=radio name=ship value=fast>",
                own("/form|name|ship=fast", "has_a_name_attribute"),
            ),
            (
                "<li><label><input id=1 type=checkbox>Buy tea</label><button>Remove</button></li>",
                own("/form|true|*|", "is_a_box_named_for_its_record"),
            ),
            (
                "<table><thead></thead><tbody><tr><td><button id=1>Kettle</button></td></tr></tbody></table>",
                own("/form|true|*|", "is_the_title_of_its_row"),
            ),
            (
                "<button id=1><i class='bi bi-trash'></i></button>",
                own(r#"/form|false|["", ""]trash|"#, "shows_only_an_icon"),
            ),
            (
                "<form><input name=city><button id=1>Next</button></form>",
                own("/form|false|next|city", "steps_through_a_wizard"),
            ),
            (
                "<button id=1>Cart (3)</button>",
                own("/form|false|cart|", "has_a_label"),
            ),
        ];
        let cases = cases.map(|(markup, answer)| (answer.as_ref().unwrap().1, markup, answer));
        check_table(RULES, &cases, |ask, markup| {
            with_clues(markup, |clues| {
                let name = if markup.contains("id=1") {
                    "1"
                } else {
                    "follow"
                };
                ask(&Candidate::new(
                    clues,
                    find(clues.page, name),
                    "/form",
                    false,
                ))
            })
        });
    }
}
