//! The drafts that keep each login from the pages that it is kept from today.

use std::collections::BTreeSet;

use itertools::Itertools;
use url::Url;

use super::case::Case;
use super::check::Check;
use super::part::Part;
use super::probe::{Probe, Variation};
use super::run::Run;
use super::setting::Setting;
use crate::board::square::PageSquare;
use crate::board::walks::SIGNED_OUT;
use crate::dom::outline::SecretKind;
use crate::evidence::probe::Visit;
use crate::lang::tr;
use crate::playwright::assertion::{Assertion, Barrier};
use crate::playwright::expected::place_of;
use crate::urls;

/// A test gets as many pages as took this long, which leaves room within Playwright's 30 seconds.
const MS_OF_A_TEST: u32 = 10_000;
const PAGES_OF_A_TEST: usize = 40;

/// The beginning of the titles of a login's tests.
pub fn subject(probe: &Probe, setting: &Setting) -> String {
    match probe.short_login() {
        Some(name) => tr!(
            setting.lang,
            "the login \"{name}\"",
            "ログイン「{name}」では"
        ),
        None => tr!(
            setting.lang,
            "someone who is signed out",
            "ログインしていないと"
        ),
    }
}

fn page_of<'s>(visit: &Visit, probe: &Probe, setting: &Setting<'s>) -> Option<&'s PageSquare> {
    let origin = probe.access.origin.as_deref().unwrap_or_default();
    let is_asked_for = |url: &String| visit.address == origin.to_owned() + url && url != "/";
    let mut pages = setting.squares.pages.iter();
    pages.find(|page| page.urls.iter().chain([&page.url]).any(is_asked_for))
}

/// What kept the login from a page. `None` if nothing did, or nothing that a test should expect.
fn barrier(visit: &Visit, page: &PageSquare, probe: &Probe, setting: &Setting) -> Option<Barrier> {
    let squares = setting.squares;
    let landed = Url::parse(&visit.url).ok()?;
    let path = |url: &Url| urls::pattern::path_of(url).trim_end_matches('/').to_owned();
    let has_moved = path(&landed.join(&visit.address).ok()?) != path(&landed);
    let has_its_own_password = squares.controls.iter().any(|control| {
        let secret = control.field.as_ref().and_then(|field| field.secret);
        secret == Some(SecretKind::Password) && control.pages.contains(&page.pattern)
    });
    // Many apps hide a page with a 404 or a redirect, which only another login tells from a page that is gone.
    // The record that the explorer saw may be gone by now, so it must have opened in this run, unless the login is kept from all of them.
    let is_there = !page.pattern.contains(':')
        || setting.known.open_addresses.contains(&visit.address)
        || probe.label != SIGNED_OUT && page.logins.closed_to.contains(&probe.label);
    let opens_for_another = is_there && page.logins.opens_for.iter().any(|own| *own != probe.label);
    // A sign-in page sends on whoever is signed in already.
    let is_hidden =
        opens_for_another && !has_its_own_password && !page.logins.opens_for.contains(&probe.label);
    // The query names the page that was asked for, so any will do.
    let elsewhere = || place_of(&landed);
    let status = if visit.by_server {
        Barrier::Answers
    } else {
        Barrier::Status
    };
    let leads_to = if visit.by_server {
        Barrier::Redirects
    } else {
        Barrier::LeadsTo
    };
    match visit.status? {
        code @ (401 | 403) => Some(status(code)),
        404 if opens_for_another || !page.tests.is_empty() && !page.pattern.contains(':') => {
            Some(status(404))
        }
        400.. => None,
        _ if has_moved && (visit.asks_for_password || is_hidden) => Some(leads_to(elsewhere())),
        _ if visit.asks_for_password && !has_its_own_password => Some(Barrier::AsksForPassword),
        _ => None,
    }
}

/// One test for each way in which the login was turned away, or several where that takes long.
pub fn cases(probe: &Probe, run: &Run, setting: &Setting) -> Vec<Case> {
    let mut groups: Vec<(Barrier, Vec<&Visit>)> = Vec::new();
    let mut kept_from = BTreeSet::new();
    for visit in &run.report.visits {
        let Some(page) = page_of(visit, probe, setting) else {
            continue;
        };
        let Some(barrier) = barrier(visit, page, probe, setting) else {
            continue;
        };
        // A second record adds something only if it is someone's.
        let is_the_first = kept_from.insert(&page.pattern);
        if !is_the_first && !setting.known.open_addresses.contains(&visit.address) {
            continue;
        }
        let has_room = |(own, visits): &&mut (Barrier, Vec<&Visit>)| {
            let ms: u32 = visits.iter().map(|visit| visit.ms).sum();
            *own == barrier && visits.len() < PAGES_OF_A_TEST && ms < MS_OF_A_TEST
        };
        match groups.iter_mut().find(has_room) {
            Some((_, visits)) => visits.push(visit),
            None => groups.push((barrier, vec![visit])),
        }
    }
    let case = |(barrier, visits): (Barrier, Vec<&Visit>)| {
        let addresses = visits.iter().map(|visit| visit.address.clone()).sorted();
        let addresses = addresses.collect_vec();
        let first = urls::without_query(&addresses[0]);
        let proves = match addresses.len() {
            1 => tr!(setting.lang, "is kept from {first}", " {first} を開けない"),
            _ => tr!(
                setting.lang,
                "is kept from {first} and other pages",
                " {first} などを開けない"
            ),
        };
        Case {
            subject: subject(probe, setting),
            group: probe.square.clone(),
            viewpoint: Variation::Access,
            fixtures: probe.style.parameters(),
            parts: vec![Part {
                steps: probe.route.clone(),
                checks: vec![Check::new(Assertion::KeptFrom(addresses, barrier), proves)],
                ..Part::default()
            }],
            ..Case::default()
        }
    };
    groups.into_iter().map(case).collect()
}
