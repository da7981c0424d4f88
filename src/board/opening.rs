//! How a test gets ready in the project's own words: its sign-in, and the calls, API requests and hooks that set it up.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::recordings::Examined;
use crate::evidence::recording::{Call, Step};
use crate::evidence::statement::{Preparer, Snippet, Statement};
use crate::text::is_default;

/// The statements with which a new test can begin as a recorded one did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Opening {
    /// The spec that they are from, from Playwright's test folder. Their imports start there.
    pub spec: String,
    #[serde(flatten)]
    pub whole: Snippet,
    /// If they change the app's data, those of them that only sign in.
    #[serde(skip_serializing_if = "is_default")]
    pub without_writes: Option<Snippet>,
    #[serde(skip_serializing_if = "is_default")]
    pub signs_in: bool,
    /// Whom they sign in as.
    #[serde(skip_serializing_if = "is_default")]
    pub account: Option<String>,
}

/// An opening in the test that it comes from.
pub struct Opened {
    pub opening: Opening,
    /// How many of the test's steps are done when it ends.
    pub steps_done: usize,
    /// It does nothing else, so it suits any test with its login.
    pub only_signs_in: bool,
}

impl Opened {
    pub fn read(test: &Examined) -> Option<Self> {
        let recording = test.recording();
        let steps = |statement: &Statement| &recording.steps[statement.steps.clone()];
        let by_form = form_sign_in(test);
        let statements = &recording.statements[..length(test, by_form)];
        let names_an_account = |own| steps(own).iter().any(|step| step.account.is_some());
        let writes = |own: &Statement| {
            let sets_up = |step: &Step| step.call == Call::Request && step.account.is_none();
            let mut on_pages = test.writes.iter().map(|(index, _)| index);
            own.prepares == Some(Preparer::Helper) && !own.in_hook
                || steps(own).iter().any(sets_up)
                || on_pages.any(|&at| own.steps.contains(&at) && recording.steps[at].operates())
        };
        // The check after a sign-in is what waits for it.
        let is_for_signing_in = |at: usize, own| {
            let is_of_the_form = by_form.is_some_and(|end| at <= end && !steps(own).is_empty());
            (is_of_the_form || names_an_account(own)) && !writes(own)
        };
        let numbered = || statements.iter().enumerate();
        let of_the_form = numbered().filter(|&(at, own)| is_for_signing_in(at, own));
        let credentials = Snippet::join(of_the_form.filter_map(|(_, own)| own.repeatable())).code;
        // A fixture may sign in by a cookie. A helper that gets the sign-in's values makes its account.
        let is_a_fixtures = |own: &Statement| own.prepares == Some(Preparer::Fixture);
        let makes_the_account = |own: &Statement| {
            let mut code = own.repeatable().into_iter().flat_map(|own| &own.code);
            own.prepares.is_some() && code.any(|line| credentials.contains(line))
        };
        let signing_in = numbered().filter(|&(at, own)| {
            is_for_signing_in(at, own) || is_a_fixtures(own) || makes_the_account(own)
        });
        let mut sign_in = Snippet::join(signing_in.filter_map(|(_, own)| own.repeatable()));
        let mut whole = Snippet::join(statements.iter().filter_map(Statement::repeatable));
        let steps_done = statements.iter().map(|own| own.steps.end).max()?;
        if by_form.is_some() {
            for snippet in [&mut whole, &mut sign_in] {
                wait_for_the_sign_in(snippet, test, steps_done);
            }
        }
        // A hook's own requests run before each of the project's tests, so they need no permission.
        // A part of a hook does, since it may clear data that the rest would have seeded again.
        let is_routine = |own: &Statement| {
            let is_a_request = |step: &Step| step.call == Call::Request && step.caller.is_none();
            own.in_hook && steps(own).iter().all(is_a_request) || makes_the_account(own)
        };
        let mut all = statements.iter();
        let needs_permission =
            all.any(|own| own.repeatable().is_none() || writes(own) && !is_routine(own));
        let repeatable = || statements.iter().filter(|own| own.repeatable().is_some());
        let may_sign_in_unseen = repeatable().any(|own| is_a_fixtures(own) && !own.in_hook);
        (!whole.code.is_empty()).then(|| Self {
            steps_done,
            only_signs_in: whole == sign_in && (by_form.is_some() || !may_sign_in_unseen),
            opening: Opening {
                account: test.account.map(str::to_owned),
                spec: test.recorded.execution.test.file.clone(),
                whole,
                without_writes: needs_permission.then_some(sign_in),
                signs_in: by_form.is_some()
                    || may_sign_in_unseen
                    || repeatable().any(names_an_account),
            },
        })
    }
}

/// The tests whose login a new test cannot get, as when they make their own account.
pub fn lost_logins(examined: &[Examined]) -> FxHashSet<usize> {
    let is_lost = |test: &&Examined| {
        let recording = test.recording();
        let is_signed_in = recording.walk.is_none() && test.account.is_some();
        is_signed_in
            && test.recorded.storage_state().is_none()
            && recording.sign_ins.is_empty()
            && Opened::read(test).is_none_or(|own| !own.opening.signs_in)
    };
    let tests = examined.iter().filter(is_lost);
    tests.map(|test| test.recorded.test).collect()
}

/// How many statements it takes the test to sign in by a form, if they can all be repeated.
fn form_sign_in(test: &Examined) -> Option<usize> {
    let recording = test.recording();
    let sign_in = recording.sign_ins.first().filter(|own| own.is_repeatable)?;
    let mut statements = recording.statements.iter();
    let last = statements.position(|own| own.steps.contains(sign_in.steps.end()))?;
    let mut needed = recording.statements[..=last].iter();
    let can_be_repeated = needed.all(|own| own.repeatable().is_some() || own.steps.is_empty());
    can_be_repeated.then_some(last + 1)
}

/// How many of the test's statements get it ready. Its own work begins with its first operation or check.
fn length(test: &Examined, by_form: Option<usize>) -> usize {
    let recording = test.recording();
    let mut length = by_form.unwrap_or_default();
    for (at, statement) in recording.statements.iter().enumerate().skip(length) {
        let steps = &recording.steps[statement.steps.clone()];
        let only_checks = !steps.is_empty() && steps.iter().all(Step::is_passed_assertion);
        if only_checks && by_form == Some(at) && statement.repeatable().is_some() {
            length += 1;
        } else if only_checks || steps.iter().any(Step::operates) {
            break;
        } else if steps.iter().any(|step| step.call == Call::Request)
            || statement.in_hook && steps.is_empty()
            || statement.prepares.is_some()
            || recording.opens_a_result(statement)
        {
            length = at + 1;
        }
    }
    length
}

/// Opening a page at once would cut a sign-in short, which the test's own next click did not.
fn wait_for_the_sign_in(snippet: &mut Snippet, test: &Examined, steps_done: usize) {
    let recording = test.recording();
    let steps = &recording.steps[..steps_done];
    let password = steps.iter().rfind(|step| step.enters_a_password());
    let password = password.and_then(|step| recording.control(step.control));
    if let Some(field) = password.filter(|_| steps.last().is_some_and(Step::operates))
        && snippet.fixtures.iter().any(|own| own.ends_with("page"))
    {
        let locator = &field.locator;
        let wait = format!("await expect(page.{locator}).toBeHidden();");
        snippet.code.push(wait);
    }
}
