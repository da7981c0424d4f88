//! What a trace tells about secrets: which values are secrets, and which texts and ids only look like them.

pub mod in_code;
pub mod on_pages;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::assertions::Timed;
use super::model::Trace;
use super::snapshot_reader::SnapshotReader;
use crate::dom::outline::Control;
use crate::evidence::mask::names::calls_it_an_id;
use crate::evidence::mask::randomness::is_hex;
use crate::evidence::mask::shapes::{LONG_WORD, is_called_a_hash};
use crate::evidence::mask::{Secrets, is_like_a_label};
use crate::evidence::recording::{Call, Recording};
use crate::text::{fingerprint, pattern};

/// A larger reply is a list of records or a file, and not the answer that hands out a token.
const MAX_SEARCHED_BYTES: usize = 256 << 10;

/// Adds whatever a request or a reply calls a token or a password.
pub fn learn_from_bodies(trace: &Trace, reader: &SnapshotReader, secrets: &mut Secrets) {
    let searched = &reader.cache.searched_bodies;
    for exchange in &trace.network.exchanges {
        let reply = exchange.received.as_ref();
        let is_data = exchange.is_json || exchange.is_api && !exchange.is_html;
        let reply = reply.filter(|_| is_data && exchange.size <= MAX_SEARCHED_BYTES);
        for entry in reply.into_iter().chain(&exchange.sent) {
            // An entry is named for its content, and the secrets of all traces are put together.
            if searched.get(fingerprint(entry)).is_some() {
                continue;
            }
            searched.insert(fingerprint(entry), ());
            let bytes = reader.entry(entry).unwrap_or_default();
            let body = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SEARCHED_BYTES)]);
            secrets.add_from_json(&body);
            if !body.contains(['"', ' ']) {
                secrets.add_from_urls(&format!("?{body}"));
            }
        }
    }
}

/// `timed` are the recording's steps with the values that they really entered.
pub fn learn_from_recording(recording: &Recording, timed: &[Timed], secrets: &mut Secrets) {
    let steps = &recording.steps;
    // Some apps keep the account's name in a cookie, which does not make it a secret.
    for at in steps.iter().positions(|step| step.enters_a_password()) {
        let earlier = steps[..at].iter().rev().take(3);
        let in_the_open = earlier.filter(|step| step.call == Call::Fill && step.secret.is_none());
        for name in in_the_open.filter_map(|step| step.value.as_deref()) {
            secrets.add_account(name);
        }
    }
    urls_of(recording).for_each(|url| secrets.add_from_urls(url));
    let entries = steps.iter().zip(timed).enumerate();
    let entered = entries
        .filter(|(_, (step, _))| step.secret.is_some() && step.call.is_typing())
        .filter_map(|(at, (_, timed))| Some((at, timed.step.value.as_deref()?)))
        .collect_vec();
    learn_own_texts(recording, &entered, secrets);
}

fn urls_of(recording: &Recording) -> impl Iterator<Item = &String> {
    let of_controls = recording.controls.iter().flat_map(|control| {
        let action = control.form.iter().flat_map(|form| &form.action);
        control.href.iter().chain(&control.target).chain(action)
    });
    recording
        .views
        .iter()
        .map(|view| &view.url)
        .chain(of_controls)
}

/// `entered` has each secret that the test typed, with the index of its step.
fn learn_own_texts(recording: &Recording, entered: &[(usize, &str)], secrets: &mut Secrets) {
    let own = &mut secrets.own_texts;
    recording
        .base_url
        .iter()
        .for_each(|url| own.add_origin(url));
    let mut met = FxHashSet::default();
    for view in &recording.views {
        // A text that first shows a secret after it was typed may be the secret itself.
        let may_repeat_one = |text: &str| {
            let mut earlier = entered.iter().filter(|(at, _)| *at < view.after as usize);
            earlier.any(|(_, secret)| {
                text.contains(secret) && !(text == *secret && is_like_a_label(text))
            })
        };
        own.add_origin(&view.url);
        let new = view.controls.iter().filter(|&&index| met.insert(index));
        let controls = new
            .filter_map(|&index| recording.control(Some(index)))
            .collect_vec();
        let urls = controls.iter().filter_map(|control| control.href.as_ref());
        for url in urls.chain([&view.url]) {
            for path in paths_in(url) {
                own.add_path(&path);
                for segment in path.split('/').filter(|segment| !may_repeat_one(segment)) {
                    own.add_label(segment);
                }
            }
        }
        let labels = controls
            .into_iter()
            .flat_map(labels_of)
            .chain([&view.heading]);
        labels
            .filter(|label| !may_repeat_one(label))
            .for_each(|label| own.add_label(label));
    }
    let checks = recording
        .steps
        .iter()
        .filter(|step| step.call == Call::Assertion);
    let expected = checks.flat_map(|check| {
        check
            .value
            .iter()
            .chain(check.element.as_ref().map(|element| &element.name))
    });
    expected
        .chain(&recording.title)
        .for_each(|sentence| own.add_prose(sentence));
}

fn labels_of(control: &Control) -> impl Iterator<Item = &String> {
    let options = control.field.iter().flat_map(|field| &field.options);
    [&control.name, &control.label, &control.section]
        .into_iter()
        .chain(&control.dialog)
        .chain(options)
}

/// The path of a URL, and that of its route.
fn paths_in(url: &str) -> impl Iterator<Item = String> {
    let after_origin = url.splitn(4, '/').nth(3).unwrap_or_default();
    after_origin.split('#').map(|part| {
        let path = crate::urls::without_query(part);
        percent_decode_str(path).decode_utf8_lossy().into_owned()
    })
}

/// The long random strings of a recording that it shows to be ids or made-up names.
pub fn ids_in(recording: &Recording) -> Vec<String> {
    pattern!(MADE_UP, r"^\pL[\pL ]* ([A-Za-z0-9]{32,})$");
    /// Git shortens a hash to no fewer digits.
    const SHORTEST_HASH: usize = 7;
    let mut ids = Vec::new();
    for url in urls_of(recording) {
        for word in LONG_WORD
            .find_iter(url)
            .filter(|word| is_hex(word.as_str()))
        {
            let is_its_short_form = |name: &str| {
                (SHORTEST_HASH..=12).contains(&name.len()) && word.as_str().starts_with(name)
            };
            let mut names = recording
                .controls
                .iter()
                .map(|control| control.name.as_str());
            if is_called_a_hash(url, word.range()) || names.any(is_its_short_form) {
                ids.push(word.as_str().to_owned());
            }
        }
    }
    for step in recording.steps.iter().filter(|step| step.call.is_typing()) {
        let value = step.value.as_deref().unwrap_or_default();
        let label = recording.control(step.control).map_or("", Control::label);
        if let Some(name) = MADE_UP.captures(value) {
            ids.push(name[1].to_owned());
        } else if value.len() >= 32 && is_hex(value) && calls_it_an_id(label) {
            ids.push(value.to_owned());
        }
    }
    ids
}
