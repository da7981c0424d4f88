//! What a form field accepts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cache::memoized;
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId};
use crate::text::{is_default, shorten};
use crate::words::{CARD_SECRET, ONE_TIME_CODE, PASSWORD, SECRET_FIELD};

const MAX_OPTIONS: usize = 8;

/// What the markup says of a control that takes a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// An input's type, or `select`, `textarea` or `editable`.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub secret: Option<SecretKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// No attribute says so, but its label or its group is marked as required.
    #[serde(skip_serializing_if = "is_default")]
    pub marked_required: bool,
    /// The `min`, `max`, `minlength` and `maxlength` that its label or its hint states in words.
    #[serde(skip_serializing_if = "is_default")]
    pub stated_limits: BTreeMap<String, String>,
    /// Attributes such as `min` and `pattern`, and hints such as `autocomplete`.
    #[serde(skip_serializing_if = "is_default")]
    pub constraints: BTreeMap<String, String>,
    /// The first labels of a select that are enabled, have a value and are not chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<String>,
    /// The label of the option that is chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Option<String>,
    /// How many options of a select can be chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub option_count: u32,
    /// The markup has this box or radio button checked to begin with.
    #[serde(skip_serializing_if = "is_default")]
    pub checked: bool,
}

/// Why the value of a field is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretKind {
    Password,
    Card,
    Code,
    /// The value of a variable that the config names, in a field of any kind.
    Credential,
}

impl SecretKind {
    /// Judges a field's label or name, or the selector that a test looked for it with.
    pub fn named_by(text: &str) -> Option<Self> {
        memoized!(Option<SecretKind>, text, || {
            if CARD_SECRET.is_in(text) {
                Some(Self::Card)
            } else if ONE_TIME_CODE.is_in(text) {
                Some(Self::Code)
            } else if PASSWORD.is_in(text) || SECRET_FIELD.is_in(text) {
                Some(Self::Password)
            } else {
                None
            }
        })
    }

    /// Judges a field by its markup alone.
    pub fn in_markup(element: &Element) -> Option<Self> {
        let kind = element.attr("type").unwrap_or("text").to_ascii_lowercase();
        if kind == "password" {
            return Some(Self::Password);
        }
        if !takes_text(&kind) {
            return None;
        }
        let hints = ["autocomplete", "name", "id", "aria-label", "placeholder"];
        let mut hints = hints.iter().filter_map(|hint| element.attr(hint));
        hints.find_map(Self::named_by)
    }
}

fn takes_text(kind: &str) -> bool {
    matches!(
        kind,
        "text" | "tel" | "number" | "password" | "textarea" | "editable" | ""
    )
}

impl Field {
    pub fn is_a_box(&self) -> bool {
        matches!(&*self.kind, "checkbox" | "radio")
    }

    pub fn is_typed_into(&self) -> bool {
        !self.is_a_box() && !matches!(&*self.kind, "select" | "file")
    }

    pub fn is_read_only(&self) -> bool {
        self.constraints.contains_key("readonly")
    }

    /// An attribute such as `min` or `placeholder`, unless it is empty.
    pub fn constraint(&self, name: &str) -> Option<&str> {
        let value = self.constraints.get(name).map(String::as_str);
        value.filter(|value| !value.is_empty())
    }

    pub fn is_required(&self) -> bool {
        self.required || self.marked_required
    }

    /// `min`, `max`, `minlength` or `maxlength`, from its attribute or else from the words beside it.
    pub fn limit(&self, name: &str) -> Option<&str> {
        self.constraint(name)
            .or_else(|| Some(self.stated_limits.get(name)?))
    }

    pub(super) fn kind_of(page: &Page, id: NodeId) -> Option<String> {
        let element = page.doc.element(id)?;
        let kind = match &*element.tag {
            "input" => element.attr("type").unwrap_or("text").to_ascii_lowercase(),
            tag @ ("select" | "textarea") => tag.to_owned(),
            _ if element
                .attr("contenteditable")
                .is_some_and(|value| value != "false") =>
            {
                "editable".to_owned()
            }
            _ => return None,
        };
        Some(kind).filter(|kind| !matches!(kind.as_str(), "submit" | "button" | "reset" | "image"))
    }

    pub fn of(page: &Page, id: NodeId) -> Option<Self> {
        let (element, kind) = (page.doc.element(id)?, Self::kind_of(page, id)?);
        let attributes = [
            "min",
            "max",
            "step",
            "minlength",
            "maxlength",
            "pattern",
            "accept",
            "readonly",
            "autocomplete",
            "inputmode",
            "placeholder",
            "name",
            "class",
        ];
        let constraints = attributes
            .iter()
            .filter_map(|&name| Some((name.to_owned(), shorten(element.attr(name)?, 200))));
        let secret =
            || SecretKind::in_markup(element).or_else(|| SecretKind::named_by(&page.name(id)));
        Some(Self {
            secret: takes_text(&kind).then(secret).flatten(),
            required: element.has_attr("required") || element.attr("aria-required") == Some("true"),
            constraints: constraints.collect(),
            options: options(page, id),
            chosen: choices(page, id)
                .find(|(_, option)| option.live.selected == Some(true))
                .map(|(option, _)| page.name(option).to_string()),
            option_count: choices(page, id).count() as u32,
            checked: element.has_attr("checked"),
            kind,
            ..Self::default()
        })
    }
}

fn choices<'p>(page: &'p Page, select: NodeId) -> impl Iterator<Item = (NodeId, &'p Element)> {
    let inner = page
        .doc
        .descendants(select)
        .filter_map(|id| Some((id, page.doc.element(id)?)));
    inner.filter(|(_, option)| {
        option.is("option") && !option.has_attr("disabled") && option.attr("value") != Some("")
    })
}

fn options(page: &Page, select: NodeId) -> Vec<String> {
    let others = choices(page, select).filter(|(_, option)| option.live.selected != Some(true));
    others
        .take(MAX_OPTIONS)
        .map(|(id, _)| page.name(id).to_string())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::SecretKind;

    #[test]
    fn secret_fields_are_known_by_english_and_japanese_wording() {
        for (text, kind) in [
            ("user[password]", Some(SecretKind::Password)),
            ("新しいパスワード", Some(SecretKind::Password)),
            ("cardNumber", Some(SecretKind::Card)),
            ("cc-csc", Some(SecretKind::Card)),
            ("one-time-code", Some(SecretKind::Code)),
            ("認証コード", Some(SecretKind::Code)),
            ("Passenger", None),
            ("Shipping", None),
            ("Postal code", None),
            ("Name on card", None),
        ] {
            assert_eq!(SecretKind::named_by(text), kind, "{text}");
        }
    }
}
