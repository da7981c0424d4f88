//! Finds the steps by which a test signs in. They are the one write that a draft may repeat without permission,
//! so a form that makes an account or changes a password must never pass for one.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::dom::outline::SecretKind;
use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::request::SignIn;
use crate::judge::purpose::harm;
use crate::judge::purpose::label::{self, Topic};
use crate::judge::volatile::unique_suffix;
use crate::urls;
use crate::words::{SIGN_IN, SIGN_UP, STORING};

/// Besides its password, a sign-in asks for an account, and at most for a tenant too.
const MAX_NAMES: usize = 2;

/// A form in which a test sent one password, and of which nothing says that it is for anything but signing in.
struct Candidate<'e> {
    sign_in: SignIn,
    page: &'e str,
    account: Option<&'e str>,
    /// Its markup or its words say that it signs in.
    says_so: bool,
}

/// The sign-ins of each recording.
pub(super) fn find(recordings: &[&Recording]) -> Vec<Vec<SignIn>> {
    let candidates = recordings.iter().map(|recording| candidates(recording));
    let candidates = candidates.collect_vec();
    // An account can be made only once, so a form that several tests send alike does not make one.
    let uses = recordings
        .iter()
        .zip(&candidates)
        .flat_map(|(recording, own)| {
            let with_account = own.iter().filter(|form| form.account.is_some());
            with_account.map(|form| (form.page, form.account, test_of(recording)))
        });
    let repeated: FxHashSet<_> = uses
        .unique()
        .map(|(page, account, _)| (page, account))
        .duplicates()
        .collect();
    let of_recording = |own: Vec<Candidate>| {
        own.into_iter()
            .filter(|form| form.says_so || repeated.contains(&(form.page, form.account)))
            .map(|form| form.sign_in)
            .collect()
    };
    candidates.into_iter().map(of_recording).collect()
}

/// What the recordings of one test have in common, even if the test has moved to another line.
fn test_of(recording: &Recording) -> &str {
    let title = recording.title.as_deref().unwrap_or(&recording.name);
    title.split_once(" › ").map_or(title, |(_, titles)| titles)
}

/// What a test entered as its name: to sign in, or else with its first password, as when it signs up. It may also sign in by an API request.
pub fn account(recording: &Recording) -> Option<&str> {
    let steps = &recording.steps;
    let beside_a_password = || {
        let password = steps.iter().position(Step::enters_a_password)?;
        steps[..password]
            .iter()
            .rposition(|step| step.call == Call::Fill)
    };
    let signed_in_with = recording.sign_ins.iter().find_map(|own| own.account);
    match signed_in_with.or_else(beside_a_password) {
        Some(entered) => steps[entered].value.as_deref(),
        None => steps.iter().rev().find_map(|step| step.account.as_deref()),
    }
}

fn candidates(recording: &Recording) -> Vec<Candidate<'_>> {
    let passwords = recording.steps.iter().positions(Step::enters_a_password);
    passwords
        .filter_map(|password| candidate(recording, password))
        .collect()
}

/// Whether a step hands a form in, and does not only fill it.
pub(super) fn hands_in(step: &Step, recording: &Recording) -> bool {
    if step.call == Call::Press {
        let key = step.value.as_deref().unwrap_or_default();
        return key.ends_with("Enter");
    }
    let control = recording.control(step.control);
    step.operates()
        && !step.call.is_typing()
        && control.is_none_or(|control| !control.takes_a_value())
}

/// The step that sends what was entered at `entered`. A button that only shows the password sends nothing.
pub fn sender(recording: &Recording, entered: usize) -> Option<usize> {
    let later = recording.steps.iter().enumerate().skip(entered + 1);
    let mut later = later.take_while(|(_, step)| !step.call.navigates());
    let is_a_toggle = |step: &Step| {
        let control = recording.control(step.control);
        control.is_some_and(|control| label::topic(control.label()) == Some(Topic::Dismissal))
    };
    let found = later.find(|(_, step)| hands_in(step, recording) && !is_a_toggle(step));
    found.map(|(index, _)| index)
}

/// Whether a label, a heading or a path names other work for which a form may take a password.
fn names_other_work(text: &str) -> bool {
    SIGN_UP.is_in(text)
        || STORING.is_in(text)
        || label::adds(text)
        || harm::named_by(text).is_some()
}

fn candidate(recording: &Recording, password: usize) -> Option<Candidate<'_>> {
    let steps = &recording.steps;
    let own = recording.control(steps[password].control)?;
    let view = recording.view(steps[password].view)?;
    let sent = sender(recording, password)?;
    let button = recording.control(steps[sent].also.or(steps[sent].control));
    let label = button.map_or("", |button| button.label());
    let button_says_so = SIGN_IN.is_in(label);

    let form_key = own.form.as_ref().map(|form| &form.key);
    let fields = recording
        .controls_in(view)
        .filter(|control| control.form.as_ref().map(|form| &form.key) == form_key)
        .filter_map(|control| control.field.as_ref());
    let passwords = fields.filter(|field| field.secret == Some(SecretKind::Password));
    let autocomplete = own.field.as_ref()?.constraint("autocomplete");
    let takes_a_new_password =
        passwords.count() > 1 || autocomplete == Some("new-password") && !button_says_so;

    let page = urls::without_query(&view.url);
    let last_segment = page.trim_end_matches('/').rsplit('/').next()?;
    let place = [view.heading.as_str(), last_segment];
    // "Sign in or create an account" may head a page whose button signs in.
    let is_called_otherwise =
        names_other_work(label) || !button_says_so && place.into_iter().any(names_other_work);

    let names = names_before(recording, password, sent);
    let account = names.last().and_then(|&at| steps[at].value.as_deref());
    let is_repeatable = names.len() <= MAX_NAMES && account.and_then(unique_suffix).is_none();
    if takes_a_new_password || is_called_otherwise || !is_repeatable && !button_says_so {
        return None;
    }

    let mut sent_values = vec![password];
    // Some sign-ins send the account first, and only then ask for its password.
    if let Some(&name) = names.last()
        && sender(recording, name) != Some(sent)
    {
        sent_values.insert(0, name);
    }
    let code = one_time_code_after(recording, sent);
    sent_values.extend(code);
    let first = names.first().copied().unwrap_or(password);
    let last = code.map_or(sent, |code| sender(recording, code).unwrap_or(code));
    Some(Candidate {
        sign_in: SignIn {
            steps: first..=last,
            account: names.iter().copied().rfind(|&name| name < password),
            sent_values,
            is_repeatable,
        },
        page,
        account,
        says_so: button_says_so
            || place.into_iter().any(|text| SIGN_IN.is_in(text))
            || autocomplete == Some("current-password") && !names.is_empty(),
    })
}

/// The steps that typed a name into a password's form or, if it has no such field, into the form just before it.
fn names_before(recording: &Recording, password: usize, sent: usize) -> Vec<usize> {
    let mut names = Vec::new();
    let mut forms = 1;
    for (index, step) in recording.steps[..sent].iter().enumerate().rev() {
        let is_sent = index < password && hands_in(step, recording);
        if step.call.navigates() || is_sent && (!names.is_empty() || forms == 2) {
            break;
        }
        if is_sent {
            forms += 1;
        } else if step.call.is_typing() && !step.enters_a_password() {
            names.insert(0, index);
        }
    }
    // The form before is part of the sign-in only if it asked for an account.
    let asks_for_account = |&index: &usize| {
        let control = recording.control(recording.steps[index].control);
        let view = recording.view(recording.steps[index].view);
        let field = control.and_then(|control| control.field.as_ref());
        field.and_then(|field| field.constraint("autocomplete")) == Some("username")
            || view.is_some_and(|view| SIGN_IN.is_in(&view.url) || SIGN_IN.is_in(&view.heading))
    };
    if forms == 2 && !names.iter().all(asks_for_account) {
        names.clear();
    }
    names
}

fn one_time_code_after(recording: &Recording, sent: usize) -> Option<usize> {
    let mut later = recording.steps.iter().enumerate().skip(sent + 1);
    let (index, step) = later.find(|(_, step)| {
        step.call.is_typing() || step.call.navigates() || hands_in(step, recording)
    })?;
    (step.secret.as_ref()?.kind == SecretKind::Code).then_some(index)
}
