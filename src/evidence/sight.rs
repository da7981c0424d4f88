//! What a check looked at, and the readouts that it could have looked at.

use serde::{Deserialize, Serialize};

use crate::dom::outline::Readout;
use crate::text::is_default;

/// What a passing check says something about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Something that any page has, such as a body, a heading or a title.
    AnyPage,
    Address,
    /// An event, such as a response or a popup.
    Event,
    /// Something is not there.
    Absence,
    /// The header, the navigation or the footer.
    Frame,
    /// A part of the page's own content is there.
    Presence,
    /// The text, the value, the state or the number of some of the page's own content.
    Content,
    /// The content of a file that was downloaded.
    File,
    /// The trace cannot say, as for a screenshot or a script's result.
    #[default]
    Unknown,
}

/// What a check looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sight {
    pub topic: Topic,
    /// The view that it found its element in.
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<u32>,
    /// The readouts with whose data changed it would fail.
    #[serde(skip_serializing_if = "is_default")]
    pub readouts: Vec<ReadReadout>,
}

/// A readout, where a check found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReadReadout {
    pub key: String,
    pub css: String,
    /// Only its digits are data.
    pub is_a_figure: bool,
}

impl Sight {
    pub fn about(topic: Topic) -> Self {
        Self {
            topic,
            ..Self::default()
        }
    }
}

/// A readout, when a test first came across it at one address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeenReadout {
    pub readout: Readout,
    pub view: u32,
    /// How many steps had taken effect.
    pub after: u32,
}

/// What a field held when a step entered something into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlierValue {
    Empty,
    /// The very value that the step entered.
    Same,
    Other,
}
