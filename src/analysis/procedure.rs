//! What a test did, in enough detail for a person to repeat it. `report` puts it into sentences.

use serde::{Deserialize, Serialize};

use crate::board::route_secrets::{WRONG_PASSWORD, is_a_wrong_password};
use crate::dom::label_marks::bare_label;
use crate::dom::surroundings::Subject;
use crate::evidence::observation::Dialog;
use crate::evidence::recording::{Call, Intervention, Recording, SecretValue, Step};
use crate::suite::execution::Execution;
use crate::text::is_default;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Procedure {
    #[serde(skip_serializing_if = "is_default")]
    pub started_at: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub browser: String,
    #[serde(skip_serializing_if = "is_default")]
    pub build: String,
    /// The file of the login that it started from.
    #[serde(skip_serializing_if = "is_default")]
    pub storage_state: Option<String>,
    /// The account with which a setup test saved that login.
    #[serde(skip_serializing_if = "is_default")]
    pub account: Option<String>,
    /// The width of its window, if that is a phone's.
    #[serde(skip_serializing_if = "is_default")]
    pub narrow_width: Option<u32>,
    /// A file in the workspace's screenshots folder.
    #[serde(skip_serializing_if = "is_default")]
    pub last_screen: Option<String>,
    pub steps: Vec<ManualStep>,
}

/// An action or a check. The fields that it shares with evidence mean the same.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ManualStep {
    pub call: Call,
    /// What the test did to the browser right before it.
    #[serde(skip_serializing_if = "is_default")]
    pub interventions: Vec<Intervention>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: String,
    /// The words by which a person finds its element.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The row, or else the dialog, that the element is in.
    #[serde(skip_serializing_if = "is_default")]
    pub record: String,
    #[serde(skip_serializing_if = "is_default")]
    pub in_dialog: String,
    #[serde(skip_serializing_if = "is_default")]
    pub card: String,
    /// For an API request that sends a password, whom it names.
    #[serde(skip_serializing_if = "is_default")]
    pub account: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub subject: Option<Subject>,
    /// The test's own locator, if no words are known.
    #[serde(skip_serializing_if = "is_default")]
    pub locator: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub length: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub secret: Option<SecretValue>,
    #[serde(skip_serializing_if = "is_default")]
    pub matcher: Option<String>,
    /// An option's label, an attribute's name, where a drag ended, or the URL that a check saw.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub is_inverted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Box<Dialog>>,
    #[serde(skip_serializing_if = "is_default")]
    pub download: Option<String>,
    /// The status with which the server, or a mock of it, failed.
    #[serde(skip_serializing_if = "is_default")]
    pub server_error: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
}

impl Procedure {
    pub fn from_execution(execution: &Execution, started_at: Option<String>) -> Self {
        let recordings = execution.deciding_recordings();
        let browser = recordings
            .iter()
            .find(|recording| !recording.browser.is_empty());
        let browser = browser.map(|own| format!("{} {}", own.browser, own.browser_version));
        let mut steps = Vec::with_capacity(recordings.iter().map(|own| own.steps.len()).sum());
        steps.extend(recordings.iter().flat_map(|recording| steps_of(recording)));
        Self {
            started_at,
            browser: browser.unwrap_or_default().trim_end().to_owned(),
            build: execution
                .run
                .map(|run| run.build.clone())
                .unwrap_or_default(),
            storage_state: execution.storage_state().map(str::to_owned),
            account: None,
            narrow_width: execution.steps().find_map(|(_, step)| step.narrow_width),
            last_screen: recordings
                .iter()
                .rev()
                .find_map(|recording| recording.last_screen.clone()),
            steps,
        }
    }
}

fn steps_of(recording: &Recording) -> impl Iterator<Item = ManualStep> {
    let steps = recording.steps.iter().zip(0..);
    steps
        .filter(|(step, _)| step.call != Call::EmptyAssertion)
        .map(|(step, index)| {
            let before = recording
                .interventions
                .iter()
                .filter(|(steps_done, _)| *steps_done == index);
            let mut own = ManualStep {
                interventions: before.map(|(_, kind)| *kind).collect(),
                ..ManualStep::from_step(step, recording)
            };
            if step.length.is_none() && is_a_wrong_password(recording, index as usize) {
                (own.value, own.secret) = (Some(WRONG_PASSWORD.to_owned()), None);
            }
            // A count is of all the rows, and not of the first one's.
            if step
                .matcher
                .as_ref()
                .is_some_and(|name| name.ends_with("toHaveCount"))
                && step.value.as_deref() != Some("0")
            {
                own.record.clear();
            }
            own
        })
}

impl ManualStep {
    fn from_step(step: &Step, recording: &Recording) -> Self {
        let (control, element) = (recording.control(step.control), step.element.as_deref());
        let (role, name) = match (control, element) {
            (Some(control), _) => (&*control.role, control.label()),
            (None, Some(element)) => (&*element.role, &*element.name),
            (None, None) => ("", ""),
        };
        let is_a_field = control.map_or(element.is_some_and(|own| own.takes_a_value), |own| {
            own.takes_a_value()
        });
        let is_of_url = step
            .matcher
            .as_ref()
            .is_some_and(|matcher| matcher.ends_with("URL"));
        let seen_url = recording
            .view(step.view)
            .filter(|_| is_of_url && step.failure.is_none())
            .map(|view| view.tab_url());
        let drag_end = recording
            .control(step.also)
            .filter(|_| step.call == Call::Drag)
            .map(|end| end.label());
        let own = step
            .requests()
            .iter()
            .filter(|request| request.submits() || request.is_page);
        Self {
            call: step.call,
            interventions: Vec::new(),
            role: match control.and_then(|control| control.field.as_ref()) {
                Some(field) if field.is_typed_into() || field.kind == "file" => "textbox",
                None if control.is_some_and(|control| control.traits.icon_only) => "icon",
                _ if is_a_field && role.is_empty() => "textbox",
                _ => role,
            }
            .to_owned(),
            name: if is_a_field { bare_label(name) } else { name }.to_owned(),
            record: element.map(|own| own.record.clone()).unwrap_or_default(),
            account: step.account.clone().filter(|own| !own.starts_with('/')),
            card: element.map(|own| own.card.clone()).unwrap_or_default(),
            subject: element.and_then(|own| own.subject.clone()),
            in_dialog: control
                .and_then(|control| control.dialog.clone())
                .unwrap_or_default(),
            locator: step.target.clone().filter(|_| name.is_empty()),
            value: step.value.clone(),
            length: step.length,
            secret: step.secret.clone(),
            matcher: step.matcher.clone(),
            detail: step
                .detail
                .as_deref()
                .or(seen_url)
                .or(drag_end)
                .map(str::to_owned),
            is_inverted: step.is_inverted,
            tab: step.tab,
            dialog: step.observed().dialog.clone().map(Box::new),
            download: step.observed().download.clone(),
            server_error: own
                .map(|request| request.status)
                .find(|&status| status >= 500),
            failed: step.failure.is_some(),
        }
    }
}
