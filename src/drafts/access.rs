//! The drafts that keep each login from the pages that it is kept from today.

use std::collections::BTreeMap;

use itertools::Itertools;
use url::Url;

use super::assertions::Check;
use super::case::{Case, Part};
use super::drafter::Drafter;
use super::first_try;
use super::probe::{Probe, ProbeKind, Variation};
use super::run::Run;
use super::setting::Setting;
use super::state::DraftsState;
use crate::board::square::{Access, Login, PageSquare, Route, Unopened};
use crate::board::walks::SIGNED_OUT;
use crate::dom::outline::SecretKind;
use crate::evidence::ids::SquareId;
use crate::evidence::mask::marks;
use crate::evidence::probe::Visit;
use crate::judge::volatile::{self, Content};
use crate::lang::tr;
use crate::playwright::assertion::{Assertion, Barrier, Expected};
use crate::playwright::expected::url_of;
use crate::urls;

/// A test gets as many pages as took this long, which leaves room within Playwright's 30 seconds.
const MS_OF_A_TEST: u32 = 10_000;
const PAGES_OF_A_TEST: usize = 40;

/// The pages that a login may be kept from, the riskiest first.
fn addresses(login: &str, origin: &str, setting: &Setting) -> Vec<String> {
    let is_worth_a_try = |page: &&PageSquare| {
        let is_lasting = !marks::is_in(&page.url) && !volatile::holds(&page.url, Content::MadeUp);
        let is_harmless = setting
            .judge
            .link(&page.name, &page.url)
            .hazards()
            .is_empty();
        let is_open = page
            .logins
            .opens_for
            .iter()
            .any(|own| own == login || own == SIGNED_OUT);
        // A page that stands for records may open for a login, and yet not for each record.
        let has_others = page.pattern.contains(':');
        let exists = !matches!(page.unopened, Some(Unopened::Error | Unopened::MayDoHarm));
        let is_an_address = page.url.starts_with('/') && !page.url.contains("/:");
        is_an_address && is_lasting && is_harmless && exists && (!is_open || has_others)
    };
    let pages = setting.squares.pages.iter().filter(is_worth_a_try);
    let pages = pages.sorted_by_key(|page| {
        (
            page.logins.closed_to.is_empty(),
            u8::MAX - page.gap.priority(),
        )
    });
    pages.map(|page| format!("{origin}{}", page.url)).collect()
}

/// Someone who has not signed in, in the project and the spec of a login.
fn guest(beside: &Login) -> Login {
    let access = Access {
        signed_out: beside.way.access.signed_out || beside.way.access.storage_state.is_some(),
        storage_state: None,
        opening: None,
        ..beside.way.access.clone()
    };
    Login {
        name: SIGNED_OUT.to_owned(),
        way: Route {
            steps: Vec::new(),
            access,
        },
    }
}

impl Drafter<'_> {
    /// Gives one probe to each login, and one to a guest.
    pub(super) fn probe_access(&self, state: &mut DraftsState) {
        let setting = &self.setting;
        let guest = setting.logins.first().map(guest);
        for login in guest.iter().chain(setting.logins) {
            let id = SquareId::feature(&format!("access {}", login.name));
            let access = &login.way.access;
            let origin = access.origin.as_deref().unwrap_or_default();
            let mut probe = Probe {
                square: id.clone(),
                action_square: id,
                kind: ProbeKind::Access,
                label: login.name.clone(),
                route: login.way.steps.clone(),
                addresses: addresses(&login.name, origin, setting),
                viewpoints: vec![Variation::Access],
                style: self.style_of(access, state, &mut BTreeMap::new()),
                access: access.clone(),
                ..Probe::default()
            };
            if login.name == SIGNED_OUT {
                // A fixture that a test asks for may be what signs it in.
                (probe.style.page, probe.style.fixtures) = Default::default();
            }
            probe
                .style
                .adopt(&mut probe.route, access, setting.config.may_write());
            let can_sign_in =
                probe.route.is_empty() || first_try::prepare_route(&mut probe, setting).is_ok();
            let is_drafted = self
                .existing
                .values()
                .any(|spec| spec.contains(&subject(&probe, setting)));
            if can_sign_in
                && !is_drafted
                && !probe.addresses.is_empty()
                && state.viewpoints_tried.insert(probe.square.to_string())
            {
                state.probes.push(probe);
            }
        }
    }
}

fn subject(probe: &Probe, setting: &Setting) -> String {
    let file = probe.label.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = file.trim_end_matches(".json").split('@').next();
    match name.filter(|_| probe.label != SIGNED_OUT) {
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

/// What kept the login from a page. `None` if nothing did, or nothing that a test should expect.
fn barrier(visit: &Visit, probe: &Probe, setting: &Setting) -> Option<Barrier> {
    let squares = setting.squares;
    let page = squares
        .pages
        .iter()
        .find(|page| visit.address.ends_with(&page.url) && page.url != "/")?;
    let landed = Url::parse(&visit.url).ok()?;
    let path = |url: &Url| urls::pattern::path_of(url).trim_end_matches('/').to_owned();
    let has_moved = path(&landed.join(&visit.address).ok()?) != path(&landed);
    let has_its_own_password = squares.controls.iter().any(|control| {
        let secret = control.field.as_ref().and_then(|field| field.secret);
        secret == Some(SecretKind::Password) && control.pages.contains(&page.pattern)
    });
    // Many apps hide a page with a 404 or a redirect, which only another login tells from a page that is gone.
    let opens_for_another = page.logins.opens_for.iter().any(|own| *own != probe.label);
    // A sign-in page sends on whoever is signed in already.
    let is_hidden =
        opens_for_another && !has_its_own_password && !page.logins.opens_for.contains(&probe.label);
    // The query names the page that was asked for.
    let mut place = landed.clone();
    place.set_query(None);
    let source = url_of(&place, &|_| false).code();
    let source = source[1..source.len() - 1]
        .trim_end_matches("([?#]|$)")
        .trim_end_matches('$');
    let elsewhere = || Expected::Pattern(format!("{source}([?#]|$)"));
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
    for visit in &run.report.visits {
        let Some(barrier) = barrier(visit, probe, setting) else {
            continue;
        };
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
