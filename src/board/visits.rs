//! What a test did on an origin that is not known to be the app's: how it came, whether it worked there, and how it left.

use std::collections::BTreeMap;

use url::Url;

use crate::evidence::recording::{Call, Recording, Step, View};
use crate::judge::request::login_pages;
use crate::urls::pattern::site_of;

/// How a tab came to another origin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// The test opened an address there.
    Opened,
    /// The test followed a link that points there.
    Linked,
    /// A form, a script or a redirect sent it there.
    Sent,
}

/// One stay of one tab on another origin.
pub struct Visit<'e> {
    pub recording: &'e Recording,
    pub site: String,
    /// The first address of the stay.
    pub url: Url,
    pub arrival: Arrival,
    /// The pages that the tab showed, without those that only sign in or take a payment.
    pub pages: Vec<&'e View>,
    /// How many steps operated something there.
    pub operations: usize,
    /// One of those steps was on one of `pages`.
    pub has_worked: bool,
    /// The app handed the tab over, and the other origin then handed it back, as a payment provider does.
    pub is_round_trip: bool,
}

/// The indexes of the views of one stay, with those of its frames, and the view that came next in its tab.
struct Stay<'e> {
    site: String,
    views: Vec<u32>,
    next: Option<&'e View>,
}

/// The host and the port of a URL, which are equal for addresses that a site redirects between.
pub fn site(url: &str) -> Option<String> {
    site_of(&Url::parse(url).ok()?)
}

/// The visits of a recording. `is_the_apps` is given a site, as [`site_of`] names it.
pub fn find<'e>(recording: &'e Recording, is_the_apps: &dyn Fn(&str) -> bool) -> Vec<Visit<'e>> {
    let stays = stays(recording, is_the_apps);
    let visits = stays
        .into_iter()
        .filter_map(|stay| visit(recording, stay, is_the_apps));
    visits.collect()
}

fn stays<'e>(recording: &'e Recording, is_the_apps: &dyn Fn(&str) -> bool) -> Vec<Stay<'e>> {
    let mut ended = Vec::new();
    let mut by_tab: BTreeMap<u32, Stay> = BTreeMap::new();
    // Most views repeat the address of the one before.
    let (mut last_url, mut last_site) = ("", None);
    for (index, view) in (0..).zip(&recording.views) {
        if view.tab_url() != last_url {
            (last_url, last_site) = (view.tab_url(), site(view.tab_url()));
        }
        let Some(site) = &last_site else {
            continue;
        };
        if let Some(stay) = by_tab.get_mut(&view.tab)
            && stay.site == *site
        {
            stay.views.push(index);
            continue;
        }
        if let Some(stay) = by_tab.remove(&view.tab) {
            let next = Some(view);
            ended.push(Stay { next, ..stay });
        }
        if !is_the_apps(site) {
            let stay = Stay {
                site: site.clone(),
                views: vec![index],
                next: None,
            };
            by_tab.insert(view.tab, stay);
        }
    }
    ended.extend(by_tab.into_values());
    ended
}

fn visit<'e>(
    recording: &'e Recording,
    stay: Stay<'e>,
    is_the_apps: &dyn Fn(&str) -> bool,
) -> Option<Visit<'e>> {
    let views: Vec<&View> = stay
        .views
        .iter()
        .filter_map(|&index| recording.view(Some(index)))
        .collect();
    let first = views.first()?;
    let gateways: Vec<&str> = views
        .iter()
        .filter(|view| is_a_gateway(recording, view, is_the_apps))
        .map(|view| view.tab_url())
        .collect();
    let is_ordinary = |view: &View| view.shows_a_page() && !gateways.contains(&view.tab_url());
    let operations: Vec<(usize, &Step)> = recording
        .operations()
        .filter(|(_, step)| step.view.is_some_and(|view| stay.views.contains(&view)))
        .collect();
    let arrival = arrival(recording, first, &stay.site);
    let is_handed_back = operations
        .last()
        .is_some_and(|&(last, _)| hands_back(recording, &stay, last, is_the_apps));
    Some(Visit {
        recording,
        url: Url::parse(first.tab_url()).ok()?,
        arrival,
        operations: operations.len(),
        has_worked: operations
            .iter()
            .any(|(_, step)| recording.view(step.view).is_some_and(is_ordinary)),
        pages: views
            .iter()
            .copied()
            .filter(|view| view.host_url.is_none() && is_ordinary(view))
            .collect(),
        is_round_trip: arrival != Arrival::Opened && is_handed_back,
        site: stay.site,
    })
}

/// Whether a view belongs to a page that signs in or takes a payment, or that was told where in the app to return to.
fn is_a_gateway(recording: &Recording, view: &View, is_the_apps: &dyn Fn(&str) -> bool) -> bool {
    let asks_for_a_secret = recording.controls_in(view).any(|control| {
        control
            .field
            .as_ref()
            .is_some_and(|field| field.secret.is_some())
    });
    let Ok(url) = Url::parse(view.tab_url()) else {
        return asks_for_a_secret;
    };
    let has_a_way_back = url.query_pairs().any(|(name, value)| {
        name == "SAMLRequest" || site(&value).is_some_and(|site| is_the_apps(&site))
    });
    asks_for_a_secret || has_a_way_back || login_pages::is_hinted_at_by(url.path())
}

fn arrival(recording: &Recording, first: &View, visited: &str) -> Arrival {
    let Some(cause) = recording.last_action(first.after) else {
        return Arrival::Opened;
    };
    let step = &recording.steps[cause];
    let points_there = |url: Option<&str>| url.and_then(site).is_some_and(|site| site == visited);
    let link = recording.control(step.control);
    if step.call == Call::Goto && points_there(step.value.as_deref()) {
        Arrival::Opened
    } else if points_there(link.and_then(|link| link.href.as_deref())) {
        Arrival::Linked
    } else {
        Arrival::Sent
    }
}

/// Whether the last operation of a stay ended it and gave the turn back to the app. A mere link to the app does not count.
fn hands_back(
    recording: &Recording,
    stay: &Stay,
    last_operation: usize,
    is_the_apps: &dyn Fn(&str) -> bool,
) -> bool {
    let is_in_the_app = |url: &str| site(url).is_some_and(|site| is_the_apps(&site));
    let step = &recording.steps[last_operation];
    let link = recording.control(step.control);
    if link
        .and_then(|link| link.href.as_deref())
        .is_some_and(is_in_the_app)
    {
        return false;
    }
    match stay.next {
        Some(next) => {
            is_in_the_app(next.tab_url())
                && recording.last_action(next.after) == Some(last_operation)
        }
        // A popup hands back by closing, and the test then goes on in the tab that opened it.
        None => {
            let later = &recording.steps[last_operation + 1..];
            let is_a_popup = recording
                .steps
                .iter()
                .any(|opener| opener.observed().opens_tab == Some(step.tab));
            let mut looked_at = later
                .iter()
                .filter_map(|later| recording.view(later.view))
                .peekable();
            is_a_popup && looked_at.peek().is_some() && looked_at.all(|view| view.tab != step.tab)
        }
    }
}
