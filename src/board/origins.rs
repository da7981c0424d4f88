//! Which origins are the app's: the one that tests start from, those that the config lists, and those where tests do their work.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use url::Url;

use super::visits::{self, Arrival, Visit, site};
use crate::config::CoverageConfig;
use crate::evidence::recording::{Call, Recording};
use crate::urls::origin::{OriginPattern, are_under_one_domain, owned_domain};
use crate::urls::pattern::path_of;

/// All sites here are named as [`site`] names them.
pub struct Origins {
    /// The app's main sites. The patterns of their pages have no origin.
    main: BTreeSet<String>,
    /// The origins that the config lists.
    listed: Vec<OriginPattern>,
    /// The sites that the tests showed to be the app's too, each with the origin that begins its patterns.
    found: BTreeMap<String, String>,
    /// The origins beyond the main and the listed ones that tests used, by name.
    pub others: Vec<OtherOrigin>,
}

/// An origin that tests used, and that the config does not list.
pub struct OtherOrigin {
    /// Such as `https://pay.example`, or `https://*.example.com` for the subdomains of tenants.
    pub name: String,
    pub standing: Standing,
    /// How many steps operated something there.
    pub operations: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is taken for a part of the app, and its pages and controls count.
    Counted,
    /// Tests only passed through it, as through a provider of sign-ins or payments.
    ThirdParty,
    /// The config's ignore rule with this index covers it.
    Ignored(usize),
}

impl Origins {
    /// `targets` are URLs that are known to be the app's.
    pub fn new<'e>(
        config: &CoverageConfig,
        targets: &[&str],
        recordings: impl IntoIterator<Item = &'e Recording>,
    ) -> Self {
        Self {
            main: main_sites(targets, recordings),
            listed: config.origins.clone(),
            found: BTreeMap::new(),
            others: Vec::new(),
        }
    }

    /// The origins of a board that is finished, for work that has its pages at hand and not its evidence.
    /// Each of the `urls` that is on no further origin of the board is taken to be on a main one.
    pub fn of_board<'p>(
        patterns: impl Iterator<Item = &'p str>,
        app_url: Option<&str>,
        urls: &[&str],
    ) -> Self {
        let further = patterns.filter_map(OriginPattern::of_page);
        let listed = further
            .unique_by(|origin| origin.name.clone())
            .collect_vec();
        let mut main = main_sites(urls, []);
        main.retain(|site| !listed.iter().any(|origin| origin.matches(site)));
        main.extend(main_sites(app_url.as_slice(), []));
        Self {
            main,
            listed,
            found: BTreeMap::new(),
            others: Vec::new(),
        }
    }

    /// What the patterns of a site's pages begin with, which is nothing for a main site. `None` if it is not the app's.
    pub fn prefix_of(&self, site: &str) -> Option<&str> {
        if self.main.contains(site) {
            return Some("");
        }
        let listed = self.listed.iter().find(|origin| origin.matches(site));
        let name = listed.map(|origin| &origin.name).or(self.found.get(site));
        name.map(String::as_str)
    }

    /// The listed origins that cover neither a main site nor one of these.
    pub fn unused(&self, met: &BTreeSet<String>) -> Vec<String> {
        let is_used = |origin: &OriginPattern| {
            met.iter()
                .chain(&self.main)
                .any(|site| origin.matches(site))
        };
        let unused = self.listed.iter().filter(|origin| !is_used(origin));
        unused.map(|origin| origin.name.clone()).collect()
    }

    /// Judges each other origin that these recordings visited.
    pub fn weigh_visits(&mut self, config: &CoverageConfig, recordings: &[&Recording]) {
        let is_the_apps = |site: &str| self.prefix_of(site).is_some();
        let visits = recordings
            .iter()
            .flat_map(|recording| visits::find(recording, &is_the_apps));
        let mut visits = visits.collect_vec();
        let homes = self.main.iter().map(|site| format!("http://{site}"));
        let homes = homes.filter_map(|url| Url::parse(&url).ok()).collect_vec();
        let is_a_relative = |visit: &Visit| {
            homes
                .iter()
                .any(|home| are_under_one_domain(home, &visit.url))
        };
        // If no test shows the app at all, the traces may be those of another app, and must give no figure.
        let mut pages = recordings.iter().flat_map(|recording| recording.pages());
        if !pages.any(|page| site(&page.url).is_some_and(|site| is_the_apps(&site))) {
            visits.retain(is_a_relative);
        }
        let relatives = visits
            .iter()
            .filter(|visit| is_a_relative(visit))
            .collect_vec();
        let tenants = tenants(&relatives);

        let mut by_name: BTreeMap<String, Vec<&Visit>> = BTreeMap::new();
        for visit in &visits {
            let origin = visit.url.origin().ascii_serialization();
            let name = tenants.get(visit.site.as_str()).cloned().unwrap_or(origin);
            by_name.entry(name).or_default().push(visit);
        }
        for (name, visits) in by_name {
            let is_a_tenant = tenants.contains_key(visits[0].site.as_str());
            let is_own = if is_a_relative(visits[0]) {
                is_own_subdomain(&visits, is_a_tenant)
            } else {
                is_own_origin(&visits)
            };
            let operations = visits.iter().map(|visit| visit.operations).sum();
            let standing = match config.ignoring(&format!("{name}/")) {
                Some(rule) if is_ignored_whole(config, rule, &name) => Standing::Ignored(rule),
                _ if is_own => Standing::Counted,
                _ if operations > 0 => Standing::ThirdParty,
                // A test only saw that a link leads there.
                _ => continue,
            };
            if standing == Standing::Counted {
                let sites = visits
                    .iter()
                    .map(|visit| (visit.site.clone(), name.clone()));
                self.found.extend(sites);
            }
            self.others.push(OtherOrigin {
                name,
                standing,
                operations,
            });
        }
    }
}

/// Whether a rule that covers the root of an origin covers the other pages there too.
fn is_ignored_whole(config: &CoverageConfig, rule: usize, origin: &str) -> bool {
    let any_page = format!("{origin}/:any/:page");
    config.ignore[rule].matcher().matches_page(&any_page)
}

/// A host under the app's own domain is the app's, unless it only signs in, or a test only saw that a link leads there.
fn is_own_subdomain(visits: &[&Visit], is_a_tenant: bool) -> bool {
    visits.iter().any(|visit| {
        let is_wanted = is_a_tenant || visit.has_worked || visit.arrival != Arrival::Linked;
        is_wanted && !visit.pages.is_empty()
    })
}

/// Any other origin is the app's if a test goes there of its own accord, or works there and no visit shows a provider's round trip.
fn is_own_origin(visits: &[&Visit]) -> bool {
    let is_opened = |visit: &&Visit| visit.arrival == Arrival::Opened && !visit.pages.is_empty();
    let is_a_provider = visits.iter().any(|visit| visit.is_round_trip);
    visits.iter().any(is_opened) || !is_a_provider && visits.iter().any(|visit| visit.has_worked)
}

/// The subdomains that are named for a tenant, each with the wildcard that stands for them all, such as `https://*.example.com`.
/// A tenant's name is data: it has a number, a test typed it, or another subdomain shows the same page.
fn tenants<'v>(relatives: &[&'v Visit]) -> BTreeMap<&'v str, String> {
    let mut sites_by_page: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for visit in relatives {
        for view in visit.pages.iter().filter(|view| !view.controls.is_empty()) {
            let path = Url::parse(&view.url).map(|url| path_of(&url)).ok();
            let controls = visit.recording.controls_in(view);
            let keys: BTreeSet<_> = controls.map(|control| &control.key).collect();
            sites_by_page
                .entry((path, keys))
                .or_default()
                .insert(&visit.site);
        }
    }
    let have_twins: BTreeSet<&str> = sites_by_page
        .into_values()
        .filter(|sites| sites.len() > 1)
        .flatten()
        .collect();
    let mut tenants = BTreeMap::new();
    for visit in relatives {
        let host = visit.url.domain().unwrap_or_default();
        let Some((label, _)) = host.split_once('.') else {
            continue;
        };
        let is_data = label.contains(|letter: char| letter.is_ascii_digit())
            || was_typed(label, visit.recording)
            || have_twins.contains(visit.site.as_str());
        if is_data && owned_domain(&visit.url) != Some(host) {
            let origin = visit.url.origin().ascii_serialization();
            let wildcard = origin.replacen(&format!("://{label}."), "://*.", 1);
            tenants.insert(visit.site.as_str(), wildcard);
        }
    }
    tenants
}

/// Whether a test named something so, as "Acme Inc" becomes `acme-inc`. Signing in as `admin` names nothing.
fn was_typed(label: &str, recording: &Recording) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "")
    };
    let asks_for_password = |view| recording.asks_for_password(view);
    recording.steps.iter().any(|step| {
        step.call.is_typing()
            && step
                .value
                .as_deref()
                .is_some_and(|value| letters(value) == letters(label))
            && !recording.view(step.view).is_some_and(asks_for_password)
    })
}

/// The sites of the targets and of the base URLs. With no base URL, the app is where most tests begin.
fn main_sites<'e>(
    targets: &[&str],
    recordings: impl IntoIterator<Item = &'e Recording>,
) -> BTreeSet<String> {
    let mut sites: BTreeSet<_> = targets.iter().filter_map(|url| site(url)).collect();
    let mut first_stops: BTreeMap<String, usize> = BTreeMap::new();
    for recording in recordings {
        let opened = recording
            .steps
            .iter()
            .filter(|step| step.call == Call::Goto)
            .filter_map(|step| step.value.as_deref());
        let mut visited = opened.chain(recording.views.iter().map(|view| view.url.as_str()));
        if let Some(base) = recording.base_url.as_deref().and_then(site) {
            sites.insert(base);
        } else if let Some(first) = visited.find_map(site) {
            *first_stops.entry(first).or_default() += 1;
        }
    }
    // The app's port may change from run to run.
    let host = |site: &str| {
        site.rsplit_once(':')
            .map_or(site, |(host, _)| host)
            .to_owned()
    };
    let mut hosts: BTreeSet<_> = sites.iter().map(|site| host(site)).collect();
    if !first_stops.keys().any(|first| sites.contains(first)) {
        let busiest = first_stops.iter().max_by_key(|(_, tests)| **tests);
        hosts.extend(busiest.map(|(site, _)| host(site)));
    }
    let first_stops = first_stops.into_keys();
    sites.extend(first_stops.filter(|first| hosts.contains(&host(first))));
    sites
}
