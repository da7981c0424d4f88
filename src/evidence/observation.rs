//! What the app was seen to do in answer to one action, and what later steps relied on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::request::Request;
use crate::dom::changes::{Aspect, Change};
use crate::text::is_default;

/// All that came of one action before the next. The judges answer their questions from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    /// The pages that the action loaded, and the requests that scripts sent.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<Request>,
    /// The tab's URL afterwards, if that changed.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// What changed on the page. `None` if the pages were not compared.
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Option<Vec<Arc<Change>>>,
    /// The number of the tab that the action opened.
    #[serde(skip_serializing_if = "is_default")]
    pub opens_tab: Option<u32>,
    /// The name of the file that the action downloaded.
    #[serde(skip_serializing_if = "is_default")]
    pub download: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Dialog>,
}

/// Stands in for the observation of a step that has none, such as a check.
pub static NOTHING: Observation = Observation {
    requests: Vec::new(),
    url: None,
    changes: None,
    opens_tab: None,
    download: None,
    dialog: None,
};

impl Observation {
    /// There are none if the pages were not compared.
    pub fn changes(&self) -> impl Iterator<Item = &Change> + Clone {
        self.changes.iter().flatten().map(Arc::as_ref)
    }

    pub fn has_changed(&self, aspect: Aspect) -> bool {
        self.changes().any(|change| change.kind == aspect)
    }

    /// Whether the address changed at all, or another tab took over.
    pub fn has_moved(&self) -> bool {
        self.url.is_some() || self.opens_tab.is_some()
    }

    /// The message of the alert that the action raised. A question is no alert.
    pub fn alert(&self) -> Option<&str> {
        let dialog = self.dialog.as_ref()?;
        (dialog.kind == "alert").then_some(&dialog.message)
    }

    pub fn dialogs(&self) -> impl Iterator<Item = &Dialog> {
        self.dialog.iter().flat_map(Dialog::in_order)
    }

    pub fn accepts_dialog(&self) -> bool {
        self.dialogs().next().is_some_and(|dialog| dialog.accepted)
    }
}

/// An alert, a confirm box or a prompt. Older traces show only how the test answered it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialog {
    pub kind: String,
    pub message: String,
    pub accepted: bool,
    /// The box that the same action raised before it, as the question before "Deleted".
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<Box<Dialog>>,
}

impl Dialog {
    /// The action's boxes, in the order in which they came up.
    pub fn in_order(&self) -> impl Iterator<Item = &Self> {
        self.first.as_deref().into_iter().chain([self])
    }
}

/// The earlier actions that a check or an action depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reliance {
    /// The last action before which the step would have failed.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<u32>,
    /// Other actions that changed the number that the step checks, or which record it picks.
    #[serde(skip_serializing_if = "is_default")]
    pub shaped_by: Vec<u32>,
    /// The snapshots cannot tell, so the step may rely on any earlier action.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unknown: bool,
}

impl Reliance {
    /// Adds what another condition of the same step depends on.
    pub fn add(&mut self, other: Self) {
        let earlier = self.needs.min(other.needs);
        self.needs = self.needs.max(other.needs);
        let also = earlier.filter(|_| earlier != self.needs);
        self.shaped_by
            .extend(other.shaped_by.into_iter().chain(also));
        self.is_unknown |= other.is_unknown;
    }
}
