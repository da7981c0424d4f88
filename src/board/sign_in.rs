//! Finds the steps by which a test signs in. They are the one write that a draft may repeat without permission,
//! so a form that makes an account or changes a password must never pass for one.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::dom::outline::SecretKind;
use crate::evidence::recording::{Call, Recording, Step};
use crate::judge::purpose::harm;
use crate::judge::purpose::label;
use crate::judge::volatile::unique_suffix;
use crate::urls;
use crate::words;

/// Besides its password, a sign-in asks for an account, and at most for a tenant too.
const MAX_NAMES: usize = 2;

/// One sign-in of a test, by the indexes of its steps.
pub struct SignIn {
    /// From the account's name to the last step that sends something.
    pub steps: RangeInclusive<usize>,
    /// The steps whose values are each sent by a request of their own.
    pub sent_values: Vec<usize>,
}

/// A form in which a test sent one password, and of which nothing says that it is for anything but signing in.
struct Candidate<'e> {
    sign_in: SignIn,
    page: &'e str,
    account: Option<&'e str>,
    /// Its markup or its words say that it signs in.
    says_so: bool,
}

/// The sign-ins of each recording. Each comes with the number of its test.
pub fn find(all: &[(usize, &Recording)]) -> Vec<Vec<SignIn>> {
    let candidates = all.iter().map(|(_, recording)| candidates(recording));
    let candidates = candidates.collect_vec();
    // An account can be made only once, so a form that several tests send alike does not make one.
    let uses = all.iter().zip(&candidates).flat_map(|(&(test, _), own)| {
        let with_account = own.iter().filter(|form| form.account.is_some());
        with_account.map(move |form| (form.page, form.account, test))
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

fn candidates(recording: &Recording) -> Vec<Candidate<'_>> {
    let passwords = recording.steps.iter().positions(Step::enters_a_password);
    passwords
        .filter_map(|password| candidate(recording, password))
        .collect()
}

/// Whether a step hands a form in, and does not only fill it.
fn sends(step: &Step, recording: &Recording) -> bool {
    if step.call == Call::Press {
        return step
            .value
            .as_deref()
            .is_some_and(|key| key.ends_with("Enter"));
    }
    let control = recording.control(step.control);
    step.operates()
        && !step.call.is_typing()
        && control.is_none_or(|control| !control.takes_a_value())
}

/// The step that sends what was entered at `entered`. A button that only shows the password sends nothing.
fn sender(recording: &Recording, entered: usize) -> Option<usize> {
    let later = recording.steps.iter().enumerate().skip(entered + 1);
    let mut later = later.take_while(|(_, step)| !step.call.navigates());
    let is_a_toggle = |step: &Step| {
        let label = recording.control(step.control).map(|own| own.label());
        label.and_then(label::topic) == Some(label::Topic::Dismissal)
    };
    let found = later.find(|(_, step)| sends(step, recording) && !is_a_toggle(step));
    found.map(|(index, _)| index)
}

fn candidate(recording: &Recording, password: usize) -> Option<Candidate<'_>> {
    let steps = &recording.steps;
    let own = recording.control(steps[password].control)?;
    let view = recording.view(steps[password].view)?;
    let sent = sender(recording, password)?;
    let button = recording.control(steps[sent].also.or(steps[sent].control));
    let label = button.map_or("", |button| button.label());

    let form_key = own.form.as_ref().map(|form| &form.key);
    let fields = recording
        .controls_in(view)
        .filter(|control| control.form.as_ref().map(|form| &form.key) == form_key)
        .filter_map(|control| control.field.as_ref());
    let passwords = fields.filter(|field| field.secret == Some(SecretKind::Password));
    let autocomplete = own.field.as_ref()?.constraint("autocomplete");
    let names = names_before(recording, password, sent);
    let account = names.last().and_then(|&at| steps[at].value.as_deref());
    let page = urls::without_query(&view.url);
    let place = [
        view.heading.as_str(),
        page.trim_end_matches('/').rsplit('/').next()?,
    ];

    let does_something_else = |text: &str| {
        words::SIGN_UP.is_in(text)
            || label::adds(text)
            || words::STORING.is_in(text)
            || harm::named_by(text).is_some()
    };
    // "Sign in or create an account" may head a page whose button signs in.
    let is_called_otherwise = does_something_else(label)
        || !words::SIGN_IN.is_in(label) && place.into_iter().any(does_something_else);
    let takes_a_new_password = passwords.count() > 1
        || autocomplete == Some("new-password") && !words::SIGN_IN.is_in(label);
    if is_called_otherwise
        || takes_a_new_password
        || names.len() > MAX_NAMES
        || account.and_then(unique_suffix).is_some()
    {
        return None;
    }

    let first = names.first().copied().unwrap_or(password);
    let mut sent_values = vec![password];
    // Some sign-ins send the account first, and only then ask for its password.
    if let Some(&name) = names.last()
        && sender(recording, name) != Some(sent)
    {
        sent_values.insert(0, name);
    }
    let code = one_time_code_after(recording, sent);
    sent_values.extend(code);
    let last = code.map_or(sent, |code| sender(recording, code).unwrap_or(code));
    Some(Candidate {
        sign_in: SignIn {
            steps: first..=last,
            sent_values,
        },
        page,
        account,
        says_so: words::SIGN_IN.is_in(label)
            || place.into_iter().any(|text| words::SIGN_IN.is_in(text))
            || autocomplete == Some("current-password") && !names.is_empty(),
    })
}

/// The steps that typed a name into a password's form or, if it has no such field, into the form just before it.
fn names_before(recording: &Recording, password: usize, sent: usize) -> Vec<usize> {
    let mut names = Vec::new();
    let mut forms = 1;
    for (index, step) in recording.steps[..sent].iter().enumerate().rev() {
        let is_sent = index < password && sends(step, recording);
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
            || view.is_some_and(|view| {
                words::SIGN_IN.is_in(&view.url) || words::SIGN_IN.is_in(&view.heading)
            })
    };
    if forms == 2 && !names.iter().all(asks_for_account) {
        names.clear();
    }
    names
}

fn one_time_code_after(recording: &Recording, sent: usize) -> Option<usize> {
    let mut later = recording.steps.iter().enumerate().skip(sent + 1);
    let (index, step) = later.find(|(_, step)| {
        step.call.is_typing() || step.call.navigates() || sends(step, recording)
    })?;
    (step.secret.as_ref()?.kind == SecretKind::Code).then_some(index)
}
