//! The fields that belong with a button, with what they hold and what is said of them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Control, Field, Outliner, stated};
use crate::dom::Page;
use crate::dom::tree::NodeId;
use crate::text::{is_default, shorten};
use crate::words::REQUIRED_MARK;

const MAX_FIELDS: usize = 120;
const MAX_HINT_LENGTH: usize = 300;
const MAX_VALUE_LENGTH: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FormField {
    pub control: Control,
    /// Its `name`, which the radio buttons of one group share; or else its id or its label.
    pub handle: String,
    /// Its text, the value of its chosen option, or `true` for a checked box. A secret's is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub value: String,
    /// Its description, and the other words in its group.
    #[serde(skip_serializing_if = "is_default")]
    pub hint: String,
    /// An attribute or a mark on its label says so.
    pub is_required: bool,
    /// The browser checks its value before the app sees it.
    pub is_validated: bool,
    /// It holds more than `value` tells: several options, a long text, or a text with markup.
    pub holds_more: bool,
}

impl Page<'_> {
    /// A button outside any `form` has the fields of the nearest part of the page that has some.
    pub(in crate::dom) fn fields_with(&self, button: NodeId) -> Vec<NodeId> {
        let form = self.form_owner(button);
        let is_a_field =
            |&id: &NodeId| self.form_owner(id) == form && Field::kind_of(self, id).is_some();
        if form.is_some() {
            return self
                .operables()
                .iter()
                .copied()
                .filter(is_a_field)
                .take(MAX_FIELDS)
                .collect();
        }
        let is_boundary = |up| {
            self.is_dialog(up) || matches!(self.doc.tag(up), "main" | "nav" | "aside" | "body")
        };
        let parts = self
            .doc
            .ancestors(button)
            .take_while_inclusive(|&up| !is_boundary(up));
        let mut parts = parts.map(|up| {
            self.operables_in(up)
                .filter(is_a_field)
                .take(MAX_FIELDS)
                .collect_vec()
        });
        parts.find(|fields| !fields.is_empty()).unwrap_or_default()
    }
}

impl Field {
    /// Adds what the page says of it in words.
    pub(super) fn with_notes(mut self, page: &Page, id: NodeId) -> Self {
        self.marked_required = !self.required && is_marked_required(page, id);
        if self.is_typed_into() {
            let placeholder = self.constraint("placeholder").unwrap_or_default();
            let words = format!("{} | {placeholder} | {}", page.name(id), hint(page, id));
            self.stated_limits = stated::limits(&words, self.kind == "number");
        }
        self
    }
}

fn is_marked_required(page: &Page, id: NodeId) -> bool {
    let is_marked = |text: &str| text.contains(['*', '＊', '※']) || REQUIRED_MARK.is_in(text);
    let is_called_so = |up| {
        page.doc
            .element(up)
            .is_some_and(|up| up.is_called(&REQUIRED_MARK))
    };
    let labels = page.labels(id);
    labels.iter().any(|&label| is_marked(&page.text(label)))
        || page.lineage(id).take(2).chain(labels).any(is_called_so)
}

impl Outliner<'_> {
    pub fn form_fields(&self, button: NodeId) -> Vec<FormField> {
        let page = self.page;
        let form = page.form_owner(button);
        let is_validated = form.is_some_and(|form| page.doc.attr(form, "novalidate").is_none());
        let own = page.fields_with(button).into_iter();
        own.map(|id| self.form_field(id, is_validated)).collect()
    }

    fn form_field(&self, id: NodeId, is_validated: bool) -> FormField {
        let (page, control) = (self.page, self.control(id));
        let field = control.field.clone().unwrap_or_default();
        let value = if field.secret.is_some() {
            String::new()
        } else {
            value_of(page, id, &field)
        };
        let has_markup = field.kind == "editable"
            && !value.is_empty()
            && page.doc.child_elements(id).next().is_some();
        FormField {
            handle: page.field_handle(id),
            hint: shorten(&hint(page, id), MAX_HINT_LENGTH),
            is_required: field.is_required(),
            is_validated,
            holds_more: page.doc.attr(id, "multiple").is_some()
                || value.len() > MAX_VALUE_LENGTH
                || has_markup,
            value: shorten(&value, MAX_VALUE_LENGTH),
            control,
        }
    }

    /// Whether most of these fields are on the page.
    pub fn has_fields(&self, fields: &[FormField]) -> bool {
        let shown = self
            .page
            .operables()
            .iter()
            .map(|&id| self.page.field_handle(id))
            .collect_vec();
        fields
            .iter()
            .filter(|field| shown.contains(&field.handle))
            .count()
            * 2
            > fields.len()
    }
}

fn value_of(page: &Page, id: NodeId, field: &Field) -> String {
    let element = |id| page.doc.element(id);
    match &*field.kind {
        "checkbox" | "radio" if element(id).is_some_and(|own| own.is_chosen()) => "true".to_owned(),
        "checkbox" | "radio" | "file" => String::new(),
        "select" => {
            let chosen = page.chosen_option(id);
            let value = |option| {
                page.doc
                    .attr(option, "value")
                    .map_or_else(|| page.name(option).to_string(), str::to_owned)
            };
            chosen.map(value).unwrap_or_default()
        }
        "editable" => page.text(id),
        _ => element(id).map_or("", |own| own.current_value()).to_owned(),
    }
}

fn hint(page: &Page, id: NodeId) -> String {
    let doc = page.doc;
    let named = doc
        .element(id)
        .into_iter()
        .flat_map(|own| own.words("aria-describedby"));
    let described = named.filter_map(|name| page.by_id(id, name));
    let has_no_control = |&at: &NodeId| page.operables_in(at).next().is_none();
    let following = page.lineage(id).take(2).flat_map(|from| {
        let later = std::iter::successors(doc.next_element(from), |&at| doc.next_element(at));
        later
            .take(2)
            .take_while(|at| has_no_control(at) && doc.tag(*at) != "label")
    });
    let texts = described
        .chain(following)
        .unique()
        .filter(|&at| page.is_visible(at))
        .map(|at| page.text(at));
    doc.attr(id, "title")
        .map(str::to_owned)
        .into_iter()
        .chain(texts)
        .join(" ")
}
