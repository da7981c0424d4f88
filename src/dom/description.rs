//! An element as a person would tell another where to look.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Page;
use super::label_marks::bare_label;
use super::messages::Tone;
use super::outline::Field;
use super::surroundings::Subject;
use super::tree::{NodeId, NodeKind};
use crate::text::{fold_space, is_default, shorten};

const MAX_TEXT_LENGTH: usize = 200;
const MAX_RECORD_LENGTH: usize = 60;
/// A title is held against so many other records of its list.
const MAX_OTHER_RECORDS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    #[serde(skip_serializing_if = "is_default")]
    pub role: String,
    /// Its accessible name, or else its text.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The first words of the row or card that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub record: String,
    /// The heading of its box, if that tells it from the same control in other boxes.
    #[serde(skip_serializing_if = "is_default")]
    pub card: String,
    #[serde(skip_serializing_if = "is_default")]
    pub subject: Option<Subject>,
    #[serde(skip_serializing_if = "is_default")]
    pub tone: Option<Tone>,
    /// The handle of the field that it is, or that its message is about.
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub takes_a_value: bool,
    /// For a button, the fields of its form that were empty or held a choice.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Vec<Held>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Held {
    pub handle: String,
    pub name: String,
    /// The label of its chosen option or radio button. `None` if it was empty.
    #[serde(skip_serializing_if = "is_default")]
    pub choice: Option<String>,
}

impl Page<'_> {
    /// A message is about its field. A notice appears wherever there is room, so what stands before it says nothing.
    fn subject_of_text(
        &self,
        id: NodeId,
        field: Option<NodeId>,
        is_a_notice: bool,
    ) -> Option<Subject> {
        let label = field.map(|field| self.name(field));
        match label.filter(|label| !label.is_empty()) {
            Some(label) => Some(Subject::Field(shorten(
                bare_label(&label),
                MAX_RECORD_LENGTH,
            ))),
            None if is_a_notice => None,
            None => self.caption_of_text(id).map(Subject::Caption),
        }
    }

    pub fn describe(&self, id: NodeId) -> Description {
        let takes_a_value = self.takes_a_value(id);
        let name = match self.name(id) {
            name if name.is_empty() && !takes_a_value => self.text(id),
            name => name.to_string(),
        };
        let is_a_text = !takes_a_value && !self.is_operable(id);
        let (field, tone, subject) = if is_a_text {
            let (field, tone) = (self.field_of_message(id), self.tone_within(id));
            let is_a_notice = tone.is_some() || matches!(self.role(id), Some("status" | "alert"));
            (field, tone, self.subject_of_text(id, field, is_a_notice))
        } else {
            (takes_a_value.then_some(id), None, None)
        };
        Description {
            card: String::new(),
            subject,
            role: self.role(id).unwrap_or_default().to_owned(),
            name: shorten(&name, MAX_TEXT_LENGTH),
            record: self.record_title(id),
            tone,
            field: field.map(|field| self.field_handle(field)),
            takes_a_value,
            form: match self.role(id) == Some("button") && self.is_disabled(id) {
                true => self.held_values(id),
                false => Vec::new(),
            },
        }
    }

    /// A field's message that seems hidden. A snapshot lacks the validity by which a style sheet may show it.
    pub fn describe_a_hidden_message(&self, id: NodeId) -> Option<Description> {
        let found = self.describe(id);
        let name = shorten(&self.source_text(id), MAX_TEXT_LENGTH);
        matches!(found.subject, Some(Subject::Field(_))).then_some(Description { name, ..found })
    }

    /// Empty outside a row or a card.
    fn record_title(&self, id: NodeId) -> String {
        let title = self
            .record_around(id)
            .and_then(|record| self.words_in(record, id).next());
        shorten(&title.unwrap_or_default(), MAX_RECORD_LENGTH)
    }

    /// The first words of a control's row or card that no other one has, so that a person finds it.
    pub fn telling_title(&self, id: NodeId) -> String {
        let Some(record) = self.record_around(id) else {
            return String::new();
        };
        let all = self
            .doc
            .parent(record)
            .into_iter()
            .flat_map(|list| self.doc.child_elements(list));
        let others = all.filter(|&other| other != record).take(MAX_OTHER_RECORDS);
        let common = FxHashSet::from_iter(others.flat_map(|other| self.words_in(other, id)));
        match self.words_in(record, id).find(|own| !common.contains(own)) {
            Some(title) => shorten(&title, MAX_RECORD_LENGTH),
            None => self.record_title(id),
        }
    }

    fn record_around(&self, id: NodeId) -> Option<NodeId> {
        let is_a_record = |&up: &NodeId| matches!(self.role(up), Some("row" | "article"));
        self.doc.ancestors(id).find(is_a_record)
    }

    /// The texts with letters in a record, but for those of the element `own`.
    fn words_in(&self, record: NodeId, own: NodeId) -> impl Iterator<Item = String> {
        let doc = self.doc;
        let texts = doc
            .descendants(record)
            .filter_map(move |inner| match doc.kind(inner) {
                NodeKind::Text(text) if !doc.contains(own, inner) && self.is_rendered(inner) => {
                    Some(fold_space(text))
                }
                _ => None,
            });
        texts.filter(|text| text.contains(char::is_alphabetic))
    }

    /// Of the fields that belong with a button or a field, those that are empty or hold a choice.
    pub fn held_values(&self, member: NodeId) -> Vec<Held> {
        let held = |id: NodeId| {
            let (field, element) = (Field::of(self, id)?, self.doc.element(id)?);
            let choice = match &*field.kind {
                "radio" if element.is_chosen() => Some(self.name(id).to_string()),
                "select" => self
                    .chosen_option(id)
                    .filter(|&option| self.doc.attr(option, "value") != Some(""))
                    .map(|option| self.name(option).to_string()),
                "checkbox" if !element.is_chosen() => None,
                "editable" if self.text(id).is_empty() => None,
                // A snapshot does not hold the chosen file.
                "radio" | "checkbox" | "editable" | "file" => return None,
                _ if element.current_value().is_empty() => None,
                _ => return None,
            };
            Some(Held {
                handle: self.field_handle(id),
                name: shorten(&self.name(id), MAX_TEXT_LENGTH),
                choice,
            })
        };
        self.fields_with(member)
            .into_iter()
            .filter_map(held)
            .collect()
    }

    /// What a text field or a select holds, as its value and as the words that it shows.
    pub fn value_and_label(&self, id: NodeId) -> Option<[String; 2]> {
        let element = self.doc.element(id)?;
        if element.is("select") {
            let option = self.chosen_option(id)?;
            let label = self.name(option).to_string();
            let value = self.doc.attr(option, "value").unwrap_or(&label);
            return Some([value.to_owned(), label]);
        }
        let value = match &*element.tag {
            "input" | "textarea" => element.current_value().to_owned(),
            _ if self.is_editable(id) => self.text(id),
            _ => return None,
        };
        Some([value.clone(), value])
    }

    pub(super) fn chosen_option(&self, select: NodeId) -> Option<NodeId> {
        let mut inner = self.doc.descendants(select);
        inner.find(|&id| self.doc.element(id).is_some_and(|own| own.is_chosen()))
    }

    /// The value and the label of each option of a select.
    pub fn option_labels(&self, select: NodeId) -> Vec<(String, String)> {
        let options = self
            .doc
            .descendants(select)
            .filter(|&id| self.doc.tag(id) == "option");
        let pair = |id| {
            let label = self.name(id).to_string();
            (
                self.doc.attr(id, "value").unwrap_or(&label).to_owned(),
                label,
            )
        };
        options.map(pair).collect()
    }
}
