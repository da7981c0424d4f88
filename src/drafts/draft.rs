//! Judges a probe's run, and makes a draft of it if its action had a visible effect.

use serde::{Deserialize, Serialize};
use url::Url;

use super::assertions::{self, expected_text, expected_url};
use super::probe::{Action, Probe, ProbeTest};
use crate::board::square::Access;
use crate::config::ConsoleLevel;
use crate::evidence::NoteKind;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Call, Effect, Recording};
use crate::lang::{Text, text};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::code;
use crate::suite::execution::Execution;
use crate::text::excerpt;
use crate::text::generated::is_id;
use crate::urls;

/// The tests that are written to one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// From the drafts folder.
    pub file: String,
    pub page: String,
    pub access: Access,
    pub tests: Vec<DraftTest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DraftTest {
    pub title: String,
    pub squares: Vec<SquareId>,
    pub body: Vec<String>,
}

/// A draft's test before it is printed.
pub struct Case {
    pub title: String,
    pub actions: Vec<Action>,
    pub assertions: Vec<Assertion>,
}

impl Case {
    pub fn print(self, probe: &Probe) -> DraftTest {
        let route = probe.on_origin(&probe.route);
        let actions = probe.on_origin(self.actions.iter().map(|action| &action.step));
        DraftTest {
            title: self.title,
            squares: self
                .actions
                .into_iter()
                .map(|action| action.square)
                .collect(),
            body: code::test_body(&route, &actions, &self.assertions),
        }
    }
}

/// Why a probe's test gave no draft.
pub struct Refusal {
    pub kind: NoteKind,
    pub text: Text,
}

pub fn from_probe(probe: &Probe, test: &ProbeTest, execution: &Execution) -> Result<Case, Refusal> {
    let refuse = |kind, text| Err(Refusal { kind, text });
    let recording = execution.deciding_recordings().first();
    let Some((recording, effect)) = recording
        .and_then(|recording| Some((*recording, recording.effect.as_ref()?)))
        .filter(|_| execution.passing_attempt().is_some())
    else {
        let error = execution
            .test
            .attempts
            .last()
            .and_then(|attempt| attempt.error.as_deref())
            .unwrap_or("it left no trace");
        let error = excerpt(error, 200);
        return refuse(
            NoteKind::ProbeFailed,
            text!(
                "a probe could not operate it: {error}",
                "プローブで操作できませんでした: {error}"
            ),
        );
    };
    if let Some(fault) = fault(recording, effect) {
        return refuse(
            NoteKind::ProbeError,
            text!(
                "a probe met {fault}, so no draft was written",
                "プローブで {fault} が発生したため、ドラフトは作成していません"
            ),
        );
    }
    let before = Url::parse(&effect.url_before).ok();
    let after = effect
        .url_after
        .as_deref()
        .and_then(|url| Url::parse(url).ok());
    if after
        .as_ref()
        .zip(before.as_ref())
        .is_some_and(|(after, before)| before.has_host() && after.origin() != before.origin())
    {
        return refuse(
            NoteKind::LeftAlone,
            text!(
                "it leads away from the app's origin",
                "アプリのオリジンの外に移動します"
            ),
        );
    }
    let was_done = |action: &&Action| {
        !action.is_optional
            || recording
                .steps
                .iter()
                .any(|step| step.line == Some(action.line) && step.operates())
    };
    let actions: Vec<_> = test.actions.iter().filter(was_done).cloned().collect();
    let tab = Tab::from(probe.access.tab);
    let mut assertions = match &after {
        Some(after) => of_effect(effect, &probe.access, before.as_ref(), after, &actions),
        None => vec![Assertion::Closes(tab)],
    };
    if let Some(field) = test.left_empty.as_ref().filter(|_| assertions.is_empty()) {
        // The browser itself refused the form, and put the focus on the field.
        let on_field = |matcher| Assertion::Element(tab, field.clone(), matcher);
        assertions.extend([Matcher::Focused, Matcher::ValueMissing].map(on_field));
    }
    if assertions.is_empty() {
        assertions.extend(of_request(recording, effect, tab));
    }
    if assertions.is_empty() {
        return refuse(
            NoteKind::NoEffect,
            text!(
                "a probe operated it and saw no visible effect",
                "プローブで操作しましたが、画面に変化がありませんでした"
            ),
        );
    }
    Ok(Case {
        title: test.title.clone(),
        actions,
        assertions,
    })
}

/// An exception or an error response that followed the action. It must never be written down as expected.
fn fault(recording: &Recording, effect: &Effect) -> Option<String> {
    let thrown = recording.console.iter().find(|message| {
        message.level == ConsoleLevel::Exception
            && (message.after > effect.first_step || message.count > 1)
    });
    let mut responses = recording.responses.iter().filter(|response| {
        response.after > effect.first_step && urls::is_same_site(&response.url, &effect.url_before)
    });
    let refused = responses.find(|response| {
        response.status >= 500
            || (response.is_page && response.method == "GET" && response.status >= 400)
    });
    let thrown =
        thrown.map(|message| format!("uncaught exception \"{}\"", excerpt(&message.text, 120)));
    refused
        .map(|response| format!("HTTP {}", response.status))
        .or(thrown)
}

fn of_effect(
    effect: &Effect,
    access: &Access,
    before: Option<&Url>,
    after: &Url,
    actions: &[Action],
) -> Vec<Assertion> {
    let (tab, mut all) = (Tab::from(access.tab), Vec::new());
    if let Some(name) = &effect.download {
        let name = expected_text(name).unwrap_or(Expected::Pattern(".".into()));
        all.push(Assertion::Downloads(tab, name));
    }
    all.extend(effect.opens_popup.then_some(Assertion::OpensPopup(tab)));
    let shown_in = if effect.opens_popup { Tab::Opened } else { tab };
    let place = |url| (Url::path(url), urls::route_of(url));
    let is_same_page = !effect.opens_popup && before.map(place) == Some(place(after));
    let has_new_query = after.query().is_some() && before.and_then(Url::query) != after.query();
    if !is_same_page || has_new_query {
        let is_plain = access.origin.is_none()
            && after.query().or(after.fragment()).is_none()
            && !after.path().split('/').any(is_id);
        let url = if is_plain {
            Expected::Text(after.path().to_owned())
        } else {
            expected_url(after, is_same_page)
        };
        all.push(Assertion::Url(shown_in, url));
    }

    let seen = |values| assertions::for_changes(&effect.changes, shown_in, is_same_page, values);
    // Once a form has gone through, a value that is still there was kept by the app.
    let checks_values = actions.len() <= 1 || !seen(false).is_empty() || before != Some(after);
    all.extend(seen(checks_values));
    // A lone field holds what was entered, even a date, which is volatile only when the app writes it.
    if let ([Action { step, .. }], []) = (actions, &all[..])
        && let (Call::Fill, Some(field), Some(value)) = (step.action, &step.locator, &step.value)
        && effect.changes.iter().any(|change| change.value == *value)
    {
        let matcher = Matcher::Value(value.clone());
        all.push(Assertion::Element(tab, field.clone(), matcher));
    }
    all
}

/// Nothing on the page changed, but the action may have sent data.
fn of_request(recording: &Recording, effect: &Effect, tab: Tab) -> Option<Assertion> {
    let origin = Url::parse(&effect.url_before).ok()?.origin();
    recording.responses.iter().find_map(|response| {
        let url = Url::parse(&response.url).ok()?;
        let is_sent = response.after > effect.first_step && response.method != "GET";
        (is_sent && response.status < 400 && url.origin() == origin).then(|| {
            Assertion::Response(
                tab,
                response.method.clone(),
                expected_url(&url, false),
                response.status,
            )
        })
    })
}
