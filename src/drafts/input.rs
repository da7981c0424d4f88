//! A field in a probe, and the entries to try in it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::setting::Setting;
use super::values::{self, Blank, dates};
use crate::board::route::{RouteStep, UNIQUE};
use crate::config::{ValueRule, typed};
use crate::dom::Locator;
use crate::dom::label_marks::bare_label;
use crate::dom::outline::Field;
use crate::dom::outline::form_field::FormField;
use crate::evidence::ids::SquareId;
use crate::evidence::mask::MASK;
use crate::evidence::recording::Call;
use crate::judge::purpose::harm;
use crate::judge::volatile::{is_lasting, made_up_word, unique_suffix};
use crate::playwright::template;
use crate::text::words;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Entry {
    /// The field keeps what it holds.
    Leave,
    Text(String),
    /// The value of an environment variable.
    Variable(String),
    Option(String),
    Check(bool),
    Click,
    File(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The gap that it is to close.
    pub square: Option<SquareId>,
    pub label: String,
    pub handle: String,
    pub locator: Locator,
    pub field: Field,
    pub held: String,
    pub is_required: bool,
    pub is_validated: bool,
    /// The first is the one to try now.
    pub entries: Vec<Entry>,
    /// The config gave its value.
    pub is_given: bool,
    /// For a radio button, the one of its group that was checked.
    pub former: Option<Locator>,
    /// What the app last had against it.
    pub objection: Option<String>,
    pub refusals: u8,
}

/// Where a field is, and why a probe wants it.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    pub page: &'a str,
    /// The URL of the page, once a probe has seen it.
    pub address: &'a str,
    pub language: &'a str,
    pub square: Option<&'a SquareId>,
    /// Its form holds an existing record.
    pub is_edit: bool,
}

pub fn is_for(rule: &ValueRule, field: &FormField, page: &str) -> bool {
    let control = &field.control;
    let name = control
        .field
        .as_ref()
        .and_then(|field| field.constraint("name"));
    let labels = [control.label(), &control.name, bare_label(control.label())];

    rule.label
        .as_ref()
        .is_none_or(|wanted| labels.iter().any(|label| wanted.matches(label)))
        && rule
            .name
            .as_ref()
            .is_none_or(|wanted| name.is_some_and(|name| wanted.matches(name)))
        && rule
            .selector
            .as_ref()
            .is_none_or(|wanted| control.selectors.contains(wanted))
        && rule
            .page
            .as_ref()
            .is_none_or(|wanted| wanted.matches_page(page))
}

/// It is read-only, or what is typed into it only narrows a list. Sending its form would show nothing about it.
pub fn is_a_picker(role: &str, field: Option<&Field>) -> bool {
    field.is_some_and(|field| {
        field.is_read_only() || role == "combobox" && field.kind == "text" && !field.required
    })
}

fn given(rule: &ValueRule, field: &Field) -> Entry {
    let value = rule
        .value
        .clone()
        .unwrap_or_default()
        .replace("{unique}", UNIQUE);
    match (&rule.env, &*field.kind) {
        (Some(name), _) => Entry::Variable(name.clone()),
        (None, "checkbox") => Entry::Check(typed::flag(&value) != Some(false)),
        (None, "radio") if typed::flag(&value) == Some(false) => Entry::Leave,
        (None, "radio") => Entry::Check(true),
        (None, "select") => Entry::Option(value),
        (None, "file") => Entry::File(value),
        (None, _) => Entry::Text(value),
    }
}

/// What the user's tests typed into a field of the same label and name.
fn typed_by_tests(field: &FormField, blank: Blank, setting: &Setting) -> Vec<Entry> {
    let name = |field: Option<&Field>| {
        field.map(|field| (field.kind.clone(), field.constraints.get("name").cloned()))
    };
    let form =
        |control: &crate::dom::outline::Control| control.form.as_ref().map(|form| form.key.clone());
    let same = setting.known.typed.iter().filter(|typed| {
        typed.control.label() == field.control.label()
            && name(typed.control.field.as_ref()) == name(Some(blank.field))
    });
    let same = same.sorted_by_key(|typed| form(typed.control) != form(&field.control));
    let entries = same.take(1).flat_map(|typed| {
        if let Some(secret) = &typed.step.secret {
            let variable = secret
                .variable
                .clone()
                .filter(|name| (setting.is_set)(name));
            return Vec::from_iter(variable.map(Entry::Variable));
        }
        let value = dates::relative(
            typed.step.value.as_deref().unwrap_or_default().trim_end(),
            blank.today,
        );
        let texts = match made_up_word(&value) {
            Some(suffix) if value.contains(char::is_lowercase) || !value.is_ascii() => {
                vec![value.replace(suffix, UNIQUE)]
            }
            _ if blank.may_need_to_be_unique() => vec![values::made_unique(&value), value],
            _ => vec![value],
        };
        texts.into_iter().map(Entry::Text).collect()
    });
    entries
        .filter(|entry| !matches!(entry, Entry::Text(text) if text.contains(MASK)))
        .collect()
}

impl Input {
    pub fn new(source: &FormField, occasion: Occasion, setting: &Setting) -> Self {
        let control = &source.control;
        let field = control.field.clone().unwrap_or_default();
        let (label, held) = (bare_label(control.label()), source.value.as_str());
        let blank = Blank {
            field: &field,
            label,
            hint: &source.hint,
            language: occasion.language,
            today: setting.known.today,
        };
        let rule = setting
            .config
            .values
            .iter()
            .find(|rule| is_for(rule, source, occasion.page));
        let is_wanted = occasion.square.is_some();
        let mut by_tests = Vec::new();
        let others = match &*field.kind {
            _ if field.is_read_only() => Vec::from_iter(is_wanted.then_some(Entry::Click)),
            // What it holds is a secret, of which only the mask is known.
            _ if held.contains(MASK) => Vec::new(),
            "checkbox" => vec![Entry::Check(held.is_empty() || source.is_required)],
            // `check()` does nothing to a button that is checked already.
            "radio" => vec![if held.is_empty() {
                Entry::Check(true)
            } else {
                Entry::Click
            }],
            "select" => {
                let harmless = field
                    .options
                    .iter()
                    .filter(|option| !option.trim().is_empty() && harm::named_by(option).is_none());
                // An option with a made-up name is another test's record.
                harmless
                    .sorted_by_key(|option| !is_lasting(option))
                    .filter(|option| !option.contains(UNIQUE) && unique_suffix(option).is_none())
                    .take(3)
                    .cloned()
                    .map(Entry::Option)
                    .collect()
            }
            "file" => Vec::from_iter(file_for(&field, label).map(Entry::File)),
            _ if occasion.is_edit && !held.is_empty() => {
                // Other tests may know the record by its texts, and the app may make its address of one.
                let is_free = !words(occasion.address).contains(&words(held));
                let other = blank
                    .is_free_text()
                    .then(|| values::made_unique(held))
                    .or_else(|| values::other_number(&field, held))
                    .or_else(|| values::next_to(held, blank.today));
                let other = other.filter(|other| is_free && blank.allows(other));
                other
                    .into_iter()
                    .chain([held.to_owned()])
                    .map(Entry::Text)
                    .collect()
            }
            _ => {
                by_tests = typed_by_tests(source, blank, setting);
                let own = [
                    values::other_number(&field, held),
                    Some(dates::relative(held, blank.today)),
                ];
                let own = own.into_iter().flatten().filter(|_| !held.is_empty());
                let mut texts = own.chain(blank.texts()).collect_vec();
                // Entering what a field holds already would not show that it works.
                if is_wanted && !held.is_empty() {
                    let is_held = |text: &String| template::fill_in(text, "", blank.today) == held;
                    texts.sort_by_key(is_held);
                }
                texts.into_iter().map(Entry::Text).collect()
            }
        };
        let is_needed = source.is_required && held.is_empty() && field.kind != "radio"
            || !by_tests.is_empty() && held.is_empty();
        let leaves = rule.is_none() && !is_wanted && !is_needed;
        let entries = leaves
            .then_some(Entry::Leave)
            .into_iter()
            .chain(rule.map(|rule| given(rule, &field)));
        Self {
            square: occasion.square.cloned(),
            label: if label.is_empty() {
                source.handle.clone()
            } else {
                label.to_owned()
            },
            handle: source.handle.clone(),
            locator: control.locator.clone(),
            held: held.to_owned(),
            is_required: source.is_required,
            is_validated: source.is_validated && field.required,
            entries: entries.chain(by_tests).chain(others).unique().collect(),
            is_given: rule.is_some(),
            field,
            ..Self::default()
        }
    }

    pub fn entry(&self) -> &Entry {
        self.entries.first().unwrap_or(&Entry::Leave)
    }

    pub fn is_set(&self) -> bool {
        *self.entry() != Entry::Leave
    }

    /// A required field that was empty cannot be made so again.
    pub fn can_be_put_back(&self) -> bool {
        !self.is_required || !self.held.is_empty()
    }

    pub fn leave(&mut self) {
        self.entries.retain(|entry| *entry != Entry::Leave);
        self.entries.insert(0, Entry::Leave);
    }

    pub fn text(&self) -> Option<&str> {
        match self.entry() {
            Entry::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn blank(&self, today: jiff::civil::Date) -> Blank<'_> {
        Blank {
            field: &self.field,
            label: &self.label,
            hint: "",
            language: "",
            today,
        }
    }

    /// `None` if the entry leaves the field alone.
    pub fn step(&self, entry: &Entry, tab: u32) -> Option<RouteStep> {
        let (action, value) = match entry {
            Entry::Leave => return None,
            Entry::Text(text) => (Call::Fill, Some(text)),
            Entry::Variable(_) => (Call::Fill, None),
            Entry::Option(label) => (Call::Select, Some(label)),
            Entry::Check(true) => (Call::Check, None),
            Entry::Check(false) => (Call::Uncheck, None),
            Entry::Click => (Call::Click, None),
            Entry::File(name) => (Call::Upload, Some(name)),
        };
        let texts = value.cloned().into_iter().chain([self.locator.to_string()]);
        Some(RouteStep {
            action,
            tab,
            locator: Some(self.locator.clone()),
            unique: texts
                .into_iter()
                .any(|text| text.contains(UNIQUE) || template::has_a_day(&text)),
            value: value.cloned(),
            value_env: if let Entry::Variable(name) = entry {
                Some(name.clone())
            } else {
                None
            },
            ..RouteStep::default()
        })
    }
}

/// `None` if the field wants a format of which Othello has no sample.
fn file_for(field: &Field, label: &str) -> Option<String> {
    let accepted = field.constraint("accept").unwrap_or_default();
    if crate::words::PICTURE.is_in(if accepted.is_empty() { label } else { accepted }) {
        return Some("sample.png".to_owned());
    }
    let mut kinds = accepted.split(',').map(str::trim);
    let takes_text =
        kinds.any(|kind| matches!(kind, "" | ".txt" | "text/plain" | "text/*" | "*/*"));
    takes_text.then(|| "sample.txt".to_owned())
}
