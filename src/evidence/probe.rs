//! One try of a probe: what its trace shows, and what the probe itself reports.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::observation::{Dialog, Observation};
use super::request::{FRAME, Intent};
use crate::dom::outline::content::Content;
use crate::dom::outline::form_field::FormField;
use crate::dom::outline::overview::Overview;
use crate::text::is_default;

/// A probe looks at a page, fills in a form if there is one, operates a control, and looks again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProbeRun {
    /// The index of the step at which the probe looked at the page before acting.
    pub first_step: u32,
    /// The same for its look after the action. It is 0 if the probe failed or its tab closed.
    pub last_step: u32,
    pub url_before: String,
    /// What came of the inputs and the action together.
    pub observation: Observation,
    /// The fields that belong with the control, as they were before the probe touched them.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Vec<FormField>,
    /// Most of these fields are still there after the action.
    pub form_stays: bool,
    /// The page's `lang` attribute.
    pub language: String,
    /// The action switched the app to another language.
    #[serde(skip_serializing_if = "is_default")]
    pub switches_language: bool,
    /// What the readouts showed before the action, and after it.
    #[serde(skip_serializing_if = "is_default")]
    pub contents_before: Vec<Content>,
    #[serde(skip_serializing_if = "is_default")]
    pub contents: Vec<Content>,
    /// What the page or the dialog says that the action led to.
    #[serde(skip_serializing_if = "is_default")]
    pub overview: Option<Overview>,
    #[serde(skip_serializing_if = "is_default")]
    pub reopened: Option<Reopened>,
    /// The indexes of the steps by which it removed the record that it had made.
    #[serde(skip_serializing_if = "is_default")]
    pub removal: Option<Range<u32>>,
    pub report: Report,
}

/// The form in which a probe found the record that it had made, and the indexes of its steps there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reopened {
    pub steps: Range<u32>,
    pub fields: Vec<FormField>,
}

/// What came of asking for one address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    pub address: String,
    /// `None` if no page came.
    pub status: Option<u16>,
    /// Where the browser ended up.
    pub url: String,
    pub asks_for_password: bool,
    /// The server's answer told, so no page was opened.
    pub by_server: bool,
    pub ms: u32,
}

impl Visit {
    pub fn has_opened(&self) -> bool {
        self.status.is_some_and(|code| code < 400) && self.url.ends_with(&self.address)
    }
}

impl ProbeRun {
    /// The URL of the tab afterwards, or of the popup if one opened. `None` if the probe could not look.
    pub fn url_after(&self) -> Option<&str> {
        let url = self.observation.url.as_ref().unwrap_or(&self.url_before);
        (self.last_step > 0).then_some(url)
    }
}

/// How a try went on from the one before it, without a load. templates/probe/way.cjs describes the same type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shortcut {
    /// The id of that try.
    pub after: String,
    pub lead: Vec<Lead>,
    /// How many of the clicks on its page it left out.
    pub skipped: usize,
    /// Nothing had been operated on its page.
    pub is_fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lead {
    Escape,
    Back,
}

/// What templates/probe/othello-probe.cjs attaches to its test for each try.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// What its plan calls the try, and its place among those of its test.
    pub id: String,
    pub number: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub shortcut: Option<Shortcut>,
    /// The word by which this run made its names unique.
    pub unique: String,
    pub today: Option<jiff::civil::Date>,
    pub failure: Option<Failure>,
    pub inputs: Vec<StepReport>,
    pub action: StepReport,
    /// What the page sent or tried to send, from the probe's first step of its own to its look after the action.
    pub writes: Vec<Write>,
    /// The same for its route, for putting a record back, and for what pages send by themselves.
    #[serde(skip_serializing_if = "is_default")]
    pub other_writes: Vec<Write>,
    /// The page threw an exception at some time, perhaps on the route.
    #[serde(skip_serializing_if = "is_default")]
    pub has_thrown: bool,
    pub dialogs: Vec<Dialog>,
    pub opens_chooser: bool,
    pub leaves_the_app: bool,
    /// Its control was the chosen one of several, such as the open tab.
    pub was_chosen: bool,
    pub control_stays: bool,
    /// It changed a record, and could not change it back.
    pub is_not_restored: bool,
    /// The start of the file that the action downloaded, if that is CSV or JSON.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// Only a probe of a login's access has these.
    #[serde(skip_serializing_if = "is_default")]
    pub visits: Vec<Visit>,
}

impl Report {
    /// Whether the probe stopped the app from doing what it would have done.
    pub fn has_held_back(&self) -> bool {
        self.writes.iter().any(|write| !write.sent) || self.declined().is_some()
    }

    /// The first write that the page had to do without, apart from the action's own.
    pub fn lacks(&self) -> Option<&Write> {
        self.other_writes.iter().find(|write| !write.sent)
    }

    pub fn declined(&self) -> Option<&Dialog> {
        self.dialogs.iter().find(|dialog| !dialog.accepted)
    }

    /// The writes that the action itself caused.
    pub fn own_writes(&self) -> impl Iterator<Item = &Write> {
        self.writes.iter().filter(|write| !write.is_unasked)
    }

    pub fn has_changed_a_record(&self) -> bool {
        self.inputs.iter().any(StepReport::was_changed)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub stage: Stage,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Route,
    Action,
}

/// A box's value is `true` or `false`. A secret's is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepReport {
    pub done: bool,
    /// Something covered it, so that only a key could operate it.
    pub by_keyboard: bool,
    /// Its locator matched several elements, and the first was taken.
    pub is_ambiguous: bool,
    pub before: Option<String>,
    pub entered: Option<String>,
    /// Its value when the form was opened again.
    pub reopened: Option<String>,
    /// The browser's own objection to its value.
    pub refusal: Option<String>,
    /// The name of that objection, such as `valueMissing`.
    pub validity: Option<String>,
}

impl StepReport {
    pub fn was_kept(&self) -> bool {
        self.reopened.is_some() && self.reopened == self.entered
    }

    pub fn was_changed(&self) -> bool {
        self.was_kept() && self.before.is_some() && self.before != self.entered
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Write {
    /// `SOCKET` or `WORKER` if it is a message to one, and no request.
    pub method: String,
    pub url: String,
    /// What tells it from other writes to the same URL, such as the name of its GraphQL mutation.
    pub operation: String,
    #[serde(skip_serializing_if = "is_default")]
    pub signs_in: bool,
    /// The page that the action led to sent it.
    pub is_unasked: bool,
    pub is_page: bool,
    pub sent: bool,
    pub status: Option<u16>,
    /// What `judge::request` takes it for, if it is among the action's writes.
    #[serde(skip)]
    pub intent: Intent,
}

impl Write {
    pub fn is_a_message(&self) -> bool {
        matches!(&*self.method, FRAME | "WORKER")
    }

    /// Whether its method is one for a record that exists.
    pub fn replaces(&self) -> bool {
        matches!(&*self.method, "PUT" | "PATCH")
    }
}
