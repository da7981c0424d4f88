//! What one trace showed: the pages and controls that a test saw, and its steps among them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::observation::{NOTHING, Observation, Reliance};
use super::probe::ProbeRun;
use super::request::{Request, SignIn};
use super::sight::{EarlierValue, SeenReadout, Sight, Topic};
use super::statement::Statement;
use super::walk::Walk;
use crate::config::ConsoleLevel;
use crate::dom::changes::Change;
use crate::dom::description::Description;
use crate::dom::outline::{Control, SecretKind};
use crate::text::is_default;

/// All that is kept of one trace.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    /// What was not read from its trace, and would be if the trace were collected again.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks: Vec<Fact>,
    /// A hash of the config's selectors when it was collected.
    pub rules: String,
    /// The name of the trace's folder or file, by which a report refers to it.
    pub name: String,
    /// The test's place and titles as the runner gave them, such as `a.spec.ts:3 › cart › adds`.
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    /// Whether Playwright's own runner wrote it. Only then does `error` tell how the test ended.
    pub from_runner: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub partial: bool,
    /// What `collect --label` called its run.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Counts the `collect` calls up to the one that brought it. The workspace's inventory knows it.
    #[serde(skip)]
    pub collection: usize,
    /// Its `testIdAttribute`, unless that is the default.
    #[serde(skip_serializing_if = "is_default")]
    pub test_id_attribute: Option<String>,
    /// Milliseconds since 1970.
    pub started_at: Option<i64>,
    pub duration_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub browser: String,
    /// As the browser announced it to the app.
    #[serde(skip_serializing_if = "is_default")]
    pub browser_version: String,
    #[serde(skip_serializing_if = "is_default")]
    pub base_url: Option<String>,
    /// Its browser began with a `storageState` that is not empty.
    #[serde(skip_serializing_if = "is_default")]
    pub has_a_saved_login: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
    /// The test skipped itself after it had started.
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: bool,
    /// The file under the workspace's screenshots that shows its failure, unless a secret kept it out.
    #[serde(skip_serializing_if = "is_default")]
    pub screenshot: Option<String>,
    /// The file there that shows how it ended, unless a secret or the budget kept it out.
    #[serde(skip_serializing_if = "is_default")]
    pub last_screen: Option<String>,
    /// The trace's format, if it is newer than this release knows.
    #[serde(skip_serializing_if = "is_default")]
    pub newer_format: Option<u32>,
    /// The test used a page, but the trace has no DOM snapshot of it.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_snapshots: bool,
    /// Playwright left the deep parts of a page out.
    #[serde(skip_serializing_if = "is_default")]
    pub has_cut_snapshots: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub missing_sheets: Vec<String>,
    pub controls: Vec<Arc<Control>>,
    pub views: Vec<View>,
    #[serde(skip_serializing_if = "is_default")]
    pub readouts: Vec<SeenReadout>,
    /// The view that each snapshot of the trace became. Only `collect` has it, to choose pictures.
    #[serde(skip)]
    pub snapshot_views: Vec<Option<u32>>,
    pub steps: Vec<Step>,
    /// `judge::request` finds these whenever recordings are loaded.
    #[serde(skip)]
    pub sign_ins: Vec<SignIn>,
    /// The specs and helpers that its steps are in, by their paths on the machine that ran it.
    #[serde(skip_serializing_if = "is_default")]
    pub files: Vec<String>,
    /// A hash of each of those files, if `collect` had them at hand.
    #[serde(skip_serializing_if = "is_default")]
    pub file_hashes: Vec<String>,
    /// A hash of the test and of the helpers that took its steps, if `collect` had their files at hand.
    #[serde(skip_serializing_if = "is_default")]
    pub code_digest: Option<String>,
    /// The helpers that its test calls, each with the index of the file that took its steps.
    #[serde(skip_serializing_if = "is_default")]
    pub helpers: Vec<(u32, String)>,
    /// Those with which its test gets ready, if `collect` had its spec at hand.
    #[serde(skip_serializing_if = "is_default")]
    pub statements: Vec<Statement>,
    /// Its checks would all have passed before its actions.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_prove_nothing: bool,
    /// Each of its tries, if the test was one of probes.
    #[serde(skip_serializing_if = "is_default")]
    pub tries: Vec<ProbeRun>,
    /// Present if the explorer made it, and no test.
    #[serde(skip_serializing_if = "is_default")]
    pub walk: Option<Walk>,
    #[serde(skip_serializing_if = "is_default")]
    pub console: Vec<ConsoleMessage>,
    #[serde(rename = "replies", skip_serializing_if = "is_default")]
    pub responses: Vec<Response>,
    /// Each with how many steps had taken effect by then.
    #[serde(skip_serializing_if = "is_default")]
    pub interventions: Vec<(u32, Intervention)>,
    /// The long random strings that its trace showed to be ids, and that masking leaves.
    #[serde(skip_serializing_if = "is_default")]
    pub ids: Vec<String>,
    /// The variables whose values were masked in it, each with what masking left of its value.
    #[serde(skip_serializing_if = "is_default")]
    pub variables: BTreeMap<String, String>,
}

/// Something that a trace tells, and that a recording in an old workspace may lack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// The labels of controls that have no name, and which controls are one component.
    Labels,
    /// Whether a view came with a new document.
    PageLoads,
    /// The files that its steps are written in.
    SourceFiles,
    /// The requests that each action caused, and which actions each step relied on.
    Requests,
    /// What each step entered and checked, as closely as the viewpoints need it.
    StepDetails,
    /// What each check looked at, and the readouts.
    Sights,
}

/// What a test did to the browser that no user does on a page.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intervention {
    /// It cleared the cookies or the storage.
    EndsSession,
    /// It aborted a request, or went offline.
    CutsNetwork,
}

impl Recording {
    pub fn has(&self, fact: Fact) -> bool {
        !self.lacks.contains(&fact)
    }

    /// The views that show a page of their own.
    pub fn pages(&self) -> impl Iterator<Item = &View> {
        self.views.iter().filter(|view| view.shows_a_page())
    }

    /// The steps that operated something, each with its index.
    pub fn operations(&self) -> impl Iterator<Item = (usize, &Step)> {
        let steps = self.steps.iter().enumerate();
        steps.filter(|(_, step)| step.operates())
    }

    /// Whether all that a statement does is to open a page whose address comes from an earlier call.
    pub fn opens_a_result(&self, statement: &Statement) -> bool {
        matches!(&self.steps[statement.steps.clone()], [only] if only.call == Call::Goto)
            && statement
                .repeatable()
                .is_some_and(|own| own.uses_a_result())
    }

    /// The indexes of the steps that open what the test has just made, each with the code that does it.
    pub fn opened_results(&self) -> impl Iterator<Item = (usize, &str)> {
        let opening = self
            .statements
            .iter()
            .filter(|own| self.opens_a_result(own));
        opening.filter_map(|own| Some((own.steps.start, &**own.repeatable()?.code.last()?)))
    }

    /// The index of the last action among the first steps.
    pub fn last_action(&self, steps_done: u32) -> Option<usize> {
        let earlier = self.steps.get(..steps_done as usize)?;
        earlier.iter().rposition(|step| step.call.is_action())
    }

    /// What pages sent by themselves as they loaded, each with the URL of its page.
    pub fn requests_on_load(&self) -> impl Iterator<Item = (&Request, &str)> {
        let loads = self.steps.iter().filter(|step| step.call.navigates());
        loads.flat_map(|step| {
            let requests = step.requests().iter();
            let page = requests.clone().rfind(|request| request.is_page);
            let page = step
                .observed()
                .url
                .as_deref()
                .or(page.map(|page| page.url.as_str()))
                .unwrap_or_default();
            requests
                .filter(|request| !request.is_page)
                .map(move |request| (request, page))
        })
    }

    /// Whether operating a control sent a request that may have changed the app's data.
    pub fn has_written(&self) -> bool {
        let mut requests = self.operations().flat_map(|(_, step)| step.requests());
        requests.any(Request::may_write)
    }

    pub fn asks_for_password(&self, view: &View) -> bool {
        let mut fields = self
            .controls_in(view)
            .filter_map(|control| control.field.as_ref());
        fields.any(|field| field.secret == Some(SecretKind::Password))
    }

    pub fn control(&self, index: Option<u32>) -> Option<&Control> {
        self.controls.get(index? as usize).map(|control| &**control)
    }

    pub fn view(&self, index: Option<u32>) -> Option<&View> {
        self.views.get(index? as usize)
    }

    /// What the frame of a step, or the tab that it opened, showed once the step with the index `last` was done.
    pub fn last_view(&self, step: &Step, last: usize) -> Option<&View> {
        let opened = step.observed().opens_tab;
        let is_framed = |view: &View| view.host_url.is_some();
        let in_a_frame = opened.is_none() && self.view(step.view).is_some_and(is_framed);
        self.views.iter().rfind(|view| {
            view.after as usize <= last + 1
                && view.tab == opened.unwrap_or(step.tab)
                && is_framed(view) == in_a_frame
        })
    }

    pub fn controls_in<'r>(&'r self, view: &'r View) -> impl Iterator<Item = &'r Control> {
        view.controls
            .iter()
            .filter_map(|&index| self.control(Some(index)))
    }
}

/// What a frame showed, stored when it first differs from what it showed before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub url: String,
    /// The URL of the tab, if this is an iframe.
    #[serde(skip_serializing_if = "is_default")]
    pub host_url: Option<String>,
    /// Tabs are numbered in the order in which they appear.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    /// How many steps had taken effect when it was seen.
    pub after: u32,
    /// The page moved on by itself before the test did anything with it.
    #[serde(skip_serializing_if = "is_default")]
    pub flashed: bool,
    /// The server answered with an error status.
    #[serde(skip_serializing_if = "is_default")]
    pub error_page: bool,
    /// A probe or the explorer saw it after sending a form, or after a write. It may show a refusal, and reveals nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub discarded: bool,
    /// No new document was loaded since the frame's last view, so a script made the change.
    #[serde(skip_serializing_if = "is_default")]
    pub same_document: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    /// Indexes into the recording's controls.
    pub controls: Vec<u32>,
}

impl View {
    pub fn tab_url(&self) -> &str {
        self.host_url.as_ref().unwrap_or(&self.url)
    }

    pub fn shows_a_page(&self) -> bool {
        !self.flashed && !self.error_page && !self.discarded
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub call: Call,
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    /// The view of the target's frame at the moment of input.
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<u32>,
    /// The control that it acted on, or that a check looked at.
    #[serde(skip_serializing_if = "is_default")]
    pub control: Option<u32>,
    /// A second control that it operated: the form's submit button, or where a drag ended.
    #[serde(skip_serializing_if = "is_default")]
    pub also: Option<u32>,
    /// The test's own locator, or else its selector.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// A CSS selector that matches only the control.
    #[serde(skip_serializing_if = "is_default")]
    pub css: Option<String>,
    /// The URL opened, the text, key or option entered, or what a check expected.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub secret: Option<SecretValue>,
    /// If masking changed the text that it typed into an ordinary field, a text of the same length and format.
    #[serde(skip_serializing_if = "is_default")]
    pub stand_in: Option<String>,
    /// For an API request that sends a password, whom it names, or else its path.
    #[serde(skip_serializing_if = "is_default")]
    pub account: Option<String>,
    /// What a check asserted or waited for, such as `toHaveText`, `not.toBeVisible` or `waitForURL`.
    #[serde(skip_serializing_if = "is_default")]
    pub matcher: Option<String>,
    /// What it looked at or acted on.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<Box<Description>>,
    /// The label of the option that it chose, the method of its request, or the attribute or style that it checked.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: Option<String>,
    /// It expects the opposite of what its matcher says, as `waitFor({ state: 'hidden' })` does.
    #[serde(skip_serializing_if = "is_default")]
    pub is_inverted: bool,
    /// How many characters it entered, if its value is shortened, or is a secret within one of its field's limit.
    #[serde(skip_serializing_if = "is_default")]
    pub length: Option<u32>,
    /// The width of its window, if that is a phone's.
    #[serde(skip_serializing_if = "is_default")]
    pub narrow_width: Option<u32>,
    /// It changed nothing, like `check()` on a ticked box.
    #[serde(skip_serializing_if = "is_default")]
    pub no_op: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub failure: Option<StepFailure>,
    /// Its line in the spec or helper.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    /// The fixture that took it.
    #[serde(skip_serializing_if = "is_default")]
    pub fixture: Option<String>,
    /// The index of the file that `line` is in.
    #[serde(skip_serializing_if = "is_default")]
    pub file: u32,
    /// For a step in a helper, the file and the line that called the helper.
    #[serde(skip_serializing_if = "is_default")]
    pub caller: Option<(u32, u32)>,
    /// What the test calls the page of an action, such as `page` or `cart.page`.
    #[serde(skip_serializing_if = "is_default")]
    pub page_code: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub duration_ms: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub reliance: Reliance,
    /// Only a check has one, if the trace says what it looked at.
    #[serde(skip_serializing_if = "is_default")]
    pub sight: Option<Sight>,
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_value: Option<EarlierValue>,
    /// Only an action has one.
    #[serde(skip_serializing_if = "is_default")]
    pub observation: Option<Box<Observation>>,
}

impl Step {
    pub fn operates(&self) -> bool {
        self.call.is_operation() && !self.no_op && self.failure.is_none()
    }

    /// Whether a user would take this step: it operates a control, or opens a page.
    pub fn is_a_users(&self) -> bool {
        self.operates() || self.call.navigates() && self.failure.is_none()
    }

    /// What came of the step.
    pub fn observed(&self) -> &Observation {
        self.observation.as_deref().unwrap_or(&NOTHING)
    }

    pub fn requests(&self) -> &[Request] {
        &self.observed().requests
    }

    pub fn requests_mut(&mut self) -> &mut [Request] {
        match &mut self.observation {
            Some(observation) => &mut observation.requests,
            None => &mut [],
        }
    }

    /// There are none if they were not looked for.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.observed().changes()
    }

    pub fn topic(&self) -> Topic {
        let sight = self.sight.as_ref();
        sight.map_or(Topic::Unknown, |sight| sight.topic)
    }

    pub fn enters_a_password(&self) -> bool {
        let kind = self.secret.as_ref().map(|secret| secret.kind);
        kind == Some(SecretKind::Password)
    }

    pub fn is_passed_assertion(&self) -> bool {
        self.call == Call::Assertion && self.failure.is_none()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Call {
    Goto,
    Reload,
    GoBack,
    GoForward,
    #[default]
    Click,
    Dblclick,
    RightClick,
    Fill,
    Type,
    Press,
    Check,
    Uncheck,
    Select,
    Upload,
    Drag,
    Dispatch,
    /// A click at coordinates or from a script.
    BlindClick,
    Hover,
    Focus,
    /// An API request that changes data.
    Request,
    /// An assertion or a wait that observes the app.
    #[serde(rename = "expect")]
    #[strum(to_string = "expect")]
    Assertion,
    /// An assertion that observes nothing, such as `expect(true)`.
    #[serde(rename = "empty_expect")]
    #[strum(to_string = "empty_expect")]
    EmptyAssertion,
    /// Any other call. It is a step only if it failed.
    Other,
}

impl Call {
    pub fn navigates(self) -> bool {
        matches!(
            self,
            Self::Goto | Self::Reload | Self::GoBack | Self::GoForward
        )
    }

    pub fn is_operation(self) -> bool {
        (Self::Click..=Self::BlindClick).contains(&self)
    }

    pub fn is_typing(self) -> bool {
        matches!(self, Self::Fill | Self::Type)
    }

    /// Whether a route has to repeat it.
    pub fn is_action(self) -> bool {
        self <= Self::Request
    }
}

/// Stands for a value that was masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecretValue {
    pub kind: SecretKind,
    /// The environment variable that held the same value when it was collected.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variable: Option<String>,
    /// The step before it entered the same secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepFailure {
    pub kind: FailureKind,
    pub message: String,
    /// The locator or ref matched no element.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matched_nothing: bool,
    /// The runner gave it as an error of the test, so the test did not catch it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_uncaught: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FailureKind {
    /// The call was refused as written: a bad selector, or one that matches several elements.
    Validation,
    Execution,
    Timeout,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConsoleMessage {
    pub level: ConsoleLevel,
    pub text: String,
    /// The URL of the tab.
    pub page_url: String,
    pub count: u32,
    /// How many steps had taken effect when it first came.
    pub after: u32,
}

impl ConsoleMessage {
    /// The browser's own note of an error response, which the recording's responses tell better.
    pub fn is_about_a_response(&self) -> bool {
        self.text
            .starts_with("Failed to load resource: the server responded")
    }
}

/// An error response, a redirect of a page, or the response to a request that changes data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub method: String,
    pub url: String,
    pub status: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_page: bool,
    /// The URL of the tab when the request was made.
    pub page_url: String,
    /// How many steps had taken effect by then.
    pub after: u32,
}
