//! One difference between two snapshots.

use serde::{Deserialize, Serialize};

use crate::dom::locator::parts::Locator;
use crate::dom::messages::Tone;
use crate::text::is_default;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub kind: Aspect,
    /// Matches only the element; for `Rows`, its rows.
    pub locator: Locator,
    /// The element's text, name, value, state or count.
    pub value: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tone: Option<Tone>,
    /// The handle of the field that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: Option<String>,
    /// A CSS path, by which two texts are known to stand in the same place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: String,
    /// It is part of a list or a table, which other data would change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_record: bool,
    /// The markup has line breaks or runs of spaces where the value has one space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_spread: bool,
    /// What the field held before, or what the text said if only its numbers changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier: Option<String>,
}

impl Change {
    pub fn new(kind: Aspect, locator: Locator, value: &str) -> Self {
        Self {
            kind,
            locator,
            value: value.to_owned(),
            tone: None,
            field: None,
            place: String::new(),
            in_record: false,
            is_spread: false,
            earlier: None,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Aspect::Message | Aspect::Text)
    }
}

/// In the order of how much each says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    /// A field is marked as invalid.
    Invalid,
    /// The page shows a value that was entered.
    Echo,
    Message,
    Title,
    Dialog,
    Heading,
    Rows,
    FirstRow,
    Pressed,
    Expanded,
    Selected,
    Text,
    Control,
    Enabled,
    Checked,
    Value,
    /// It was visible, and no longer is.
    Gone,
    /// The title of the tab.
    TabTitle,
}
