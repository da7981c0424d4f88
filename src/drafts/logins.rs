//! Probes that find out which pages each login is kept from.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::access::subject;
use super::drafter::Drafter;
use super::first_try;
use super::probe::{Probe, ProbeKind, Variation};
use super::setting::Setting;
use super::state::DraftsState;
use crate::board::SAVED_LOGIN;
use crate::board::square::{Access, Login, PageSquare, Route, Unopened};
use crate::board::walks::SIGNED_OUT;
use crate::evidence::ids::SquareId;
use crate::evidence::mask::marks;
use crate::judge::volatile::{self, Content};

/// The pages that a login may be kept from, the riskiest first.
fn addresses(login: &str, origin: &str, setting: &Setting) -> Vec<String> {
    let is_worth_a_try = |page: &&PageSquare| {
        let mut logins = page.logins.opens_for.iter();
        let is_open = logins.any(|own| own == login || own == SIGNED_OUT);
        // A page that stands for records may open for a login, and yet not for each record.
        let has_others = page.pattern.contains(':');
        let exists = !matches!(page.unopened, Some(Unopened::Error | Unopened::MayDoHarm));
        exists && (!is_open || has_others)
    };
    let can_be_asked_for = |page: &PageSquare, url: &str| {
        let is_lasting = !marks::is_in(url) && !volatile::holds(url, Content::MadeUp);
        let is_harmless = setting.judge.link(&page.name, url).hazards().is_empty();
        url.starts_with('/') && !url.contains("/:") && is_lasting && is_harmless
    };
    let pages = setting.squares.pages.iter().filter(is_worth_a_try);
    let pages = pages.sorted_by_key(|page| {
        (
            page.logins.closed_to.is_empty(),
            u8::MAX - page.gap.priority(),
        )
    });
    // Each page is asked for before any is for a second record.
    let all = pages.flat_map(|page| {
        let urls = [&page.url].into_iter().chain(&page.urls).unique();
        urls.filter(|url| can_be_asked_for(page, url)).enumerate()
    });
    let all = all.sorted_by_key(|(rank, _)| *rank);
    all.map(|(_, url)| format!("{origin}{url}")).collect()
}

/// Someone who has not signed in, in the project and the spec of a login.
fn guest(beside: &Login) -> Login {
    let access = Access {
        signed_out: beside.way.access.signed_out
            || beside.way.access.storage_state.is_some()
            || beside.name == SAVED_LOGIN,
        storage_state: None,
        opening: None,
        ..beside.way.access.clone()
    };
    Login {
        name: SIGNED_OUT.to_owned(),
        is_a_throwaway: false,
        way: Route {
            steps: Vec::new(),
            access,
        },
    }
}

impl Drafter<'_> {
    /// Gives one probe to each login that the next run has too, and one to a guest.
    pub(super) fn probe_access(&self, state: &mut DraftsState) {
        let setting = &self.setting;
        let guest = setting.logins.first().map(guest);
        let lasting = setting.logins.iter().filter(|own| !own.is_a_throwaway);
        for login in guest.iter().chain(lasting) {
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
