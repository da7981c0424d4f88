//! Judges a probe's run, and makes a draft of it if its action had a visible effect.

use serde::{Deserialize, Serialize};
use url::Url;

use super::assertions::{self, expected_text, expected_url};
use super::probe::{Act, Probe, Trial};
use super::spec;
use crate::board::pairing::Execution;
use crate::board::square::Access;
use crate::config::ConsoleLevel;
use crate::dom::js_string;
use crate::evidence::NoteKind;
use crate::evidence::recording::{Call, Effect, Recording};
use crate::lang::{Text, text};
use crate::planning::code::{self, page_variable};
use crate::text::{one_line, shorten};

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
    pub squares: Vec<String>,
    pub body: Vec<String>,
}

impl DraftTest {
    pub fn assertions(&self) -> Option<&[String]> {
        self.body.rsplit(String::is_empty).next()
    }
}

/// Why a trial gave no draft.
pub struct Refusal {
    pub kind: NoteKind,
    pub text: Text,
}

pub fn from_trial(
    probe: &Probe,
    trial: &Trial,
    execution: &Execution,
) -> Result<DraftTest, Refusal> {
    let refuse = |kind, text| Err(Refusal { kind, text });
    let recording = execution.deciding_recordings().first();
    let Some((recording, effect)) = recording
        .and_then(|recording| Some((*recording, recording.effect.as_ref()?)))
        .filter(|_| execution.test.succeeded())
    else {
        let error = execution
            .test
            .attempts
            .last()
            .and_then(|attempt| attempt.error.as_deref())
            .unwrap_or("it left no trace");
        let error = shorten(&one_line(error), 200);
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
    let (before, after) = (
        Url::parse(&effect.url_before).ok(),
        effect
            .url_after
            .as_deref()
            .and_then(|url| Url::parse(url).ok()),
    );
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
    let was_done = |act: &&Act| {
        !act.is_optional
            || recording
                .steps
                .iter()
                .any(|step| step.line == Some(act.line) && step.operates())
    };
    let acts: Vec<_> = trial.acts.iter().filter(was_done).collect();
    let page = page_variable(probe.access.tab);
    let mut outcome = Outcome::of(
        effect,
        &page,
        before.as_ref(),
        after.as_ref(),
        &acts,
        probe.access.origin.is_none(),
    );
    if let Some(field) = trial
        .left_empty
        .as_ref()
        .filter(|_| outcome.assertions.is_empty())
    {
        // The browser itself refused the form, and put the focus on the field.
        outcome.assertions = vec![
            format!("await expect({page}.{field}).toBeFocused();"),
            format!(
                "await expect({page}.{field}).toHaveJSProperty('validity.valueMissing', true);"
            ),
        ];
    }
    if outcome.assertions.is_empty() {
        outcome.await_request(recording, effect, &page);
    }
    if outcome.assertions.is_empty() {
        return refuse(
            NoteKind::NoEffect,
            text!(
                "a probe operated it and saw no visible effect",
                "プローブで操作しましたが、画面に変化がありませんでした"
            ),
        );
    }
    let mut body = spec::route_lines(&probe.route, &probe.access);
    let mut actions: Vec<_> = acts
        .iter()
        .filter_map(|act| code::call(&spec::on_origin(&act.step, &probe.access)))
        .map(|call| format!("await {call};"))
        .collect();
    if let Some(last) = actions.last_mut().filter(|_| after.is_none()) {
        last.pop();
        last.push_str(".catch(() => {}); // The tab may close before Playwright hears back.");
    }
    actions.splice(
        actions.len().saturating_sub(1)..actions.len().saturating_sub(1),
        outcome.waits,
    );
    body.extend(
        actions
            .into_iter()
            .chain([String::new()])
            .chain(outcome.assertions),
    );
    Ok(DraftTest {
        title: trial.title.clone(),
        squares: acts.iter().map(|act| act.square.clone()).collect(),
        body,
    })
}

/// An exception or an error reply that followed the action. It must never be written down as expected.
fn fault(recording: &Recording, effect: &Effect) -> Option<String> {
    let thrown = recording.console.iter().find(|message| {
        message.level == ConsoleLevel::Exception
            && (message.after > effect.first_step || message.count > 1)
    });
    let mut replies = recording
        .replies
        .iter()
        .filter(|reply| reply.after > effect.first_step);
    let refused = replies.find(|reply| {
        reply.status >= 500 || (reply.is_page && reply.method == "GET" && reply.status >= 400)
    });
    let thrown = thrown.map(|message| {
        format!(
            "uncaught exception \"{}\"",
            shorten(&one_line(&message.text), 120)
        )
    });
    refused
        .map(|reply| format!("HTTP {}", reply.status))
        .or(thrown)
}

#[derive(Default)]
struct Outcome {
    /// Statements that must come before the last action.
    waits: Vec<String>,
    assertions: Vec<String>,
}

impl Outcome {
    fn of(
        effect: &Effect,
        page: &str,
        before: Option<&Url>,
        after: Option<&Url>,
        acts: &[&Act],
        has_base_url: bool,
    ) -> Self {
        let mut outcome = Self::default();
        let Some(after) = after else {
            outcome
                .waits
                .push(format!("const closed = {page}.waitForEvent('close');"));
            outcome.assertions = vec![
                "await closed;".to_owned(),
                format!("expect({page}.isClosed()).toBe(true);"),
            ];
            return outcome;
        };
        if let Some(name) = &effect.download {
            outcome
                .waits
                .push(format!("const download = {page}.waitForEvent('download');"));
            let expected = expected_text(name).unwrap_or_else(|| "/./".to_owned());
            let matcher = if expected.starts_with('/') {
                "toMatch"
            } else {
                "toBe"
            };
            outcome.assertions.push(format!(
                "expect((await download).suggestedFilename()).{matcher}({expected});"
            ));
        }
        let shown_in = if effect.opens_popup { "opened" } else { page };
        if effect.opens_popup {
            outcome
                .waits
                .push(format!("const opening = {page}.waitForEvent('popup');"));
            outcome
                .assertions
                .push("const opened = await opening;".to_owned());
        }
        let place = |url: &Url| {
            (
                url.path().to_owned(),
                url.fragment()
                    .filter(|fragment| fragment.starts_with(['/', '!']))
                    .map(str::to_owned),
            )
        };
        let is_same_page =
            !effect.opens_popup && before.is_some_and(|before| place(before) == place(after));
        let is_plain = has_base_url
            && after.query().is_none()
            && after.fragment().is_none()
            && !after.path().split('/').any(crate::board::pattern::is_id);
        let is_form = acts.len() > 1;
        let mut seen = assertions::for_changes(&effect.changes, shown_in, is_same_page, !is_form);
        if is_form && (!seen.is_empty() || before != Some(after)) {
            // The form went through, so a value that is still there was kept by the app.
            seen = assertions::for_changes(&effect.changes, shown_in, is_same_page, true);
        }
        if !is_same_page
            || (before.is_some_and(|before| before.query() != after.query())
                && after.query().is_some())
        {
            outcome.assertions.push(format!(
                "await expect({shown_in}).toHaveURL({});",
                if is_plain {
                    js_string(after.path())
                } else {
                    expected_url(after, is_same_page)
                }
            ));
        }
        outcome.assertions.extend(seen);
        // A lone field holds what was entered, even a date, which is volatile only when the app writes it.
        if let [Act { step, .. }] = acts
            && let (Call::Fill, Some(locator), Some(value), true) = (
                step.action,
                &step.locator,
                &step.value,
                outcome.assertions.is_empty(),
            )
            && effect.changes.iter().any(|change| change.value == *value)
        {
            outcome.assertions.push(format!(
                "await expect({page}.{locator}).toHaveValue({});",
                js_string(value)
            ));
        }
        outcome
    }

    /// Nothing on the page changed, but the action sent data.
    fn await_request(&mut self, recording: &Recording, effect: &Effect, page: &str) {
        let mut sent = recording.replies.iter().filter(|reply| {
            reply.after > effect.first_step && reply.method != "GET" && reply.status < 400
        });
        let own = |url: &Url| {
            Url::parse(&effect.url_before).is_ok_and(|before| before.origin() == url.origin())
        };
        let Some((reply, url)) =
            sent.find_map(|reply| Some((reply, Url::parse(&reply.url).ok().filter(own)?)))
        else {
            return;
        };
        let (method, expected) = (js_string(&reply.method), expected_url(&url, false));
        self.waits.push(format!("const reply = {page}.waitForResponse((response) => response.request().method() === {method} && {expected}.test(response.url()));"));
        self.assertions.push(format!(
            "expect((await reply).status()).toBe({});",
            reply.status
        ));
    }
}
