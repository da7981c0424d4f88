//! Puts the tries of probes into tests. Tries that only look share a test, a sign-in and often a page. Such a test is a tour.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::probe::{Probe, ProbeKind, Variation};
use crate::board::route::RouteStep;
use crate::config::Hazard;
use crate::evidence::mask::marks;
use crate::evidence::recording::Call;
use crate::judge::purpose::harm;
use crate::judge::volatile::{self, Content};
use crate::playwright::code;

/// The drafts of a tour follow each other in one test too, which a reviewer must be able to read.
pub const TRIES_OF_A_TOUR: usize = 8;

/// The numbers of a probe and of one of its viewpoints.
pub type Try = (usize, usize);

impl Probe {
    /// The route, and for a page the step that opens it.
    fn way_there(&self) -> impl Iterator<Item = &RouteStep> + Clone {
        let opening = (self.kind == ProbeKind::Page).then_some(&self.action);
        self.route.iter().chain(opening)
    }

    /// The place of the step from which the way can be taken again in the same tab. `None` if only a new test can take it.
    pub fn start(&self) -> Option<usize> {
        let steps = self.way_there().collect_vec();
        let start = steps.iter().rposition(|step| step.action == Call::Goto)?;
        let changes_nothing = |step: &&RouteStep| {
            step.writes.is_empty() && !step.unique && step.tab == 0 && step.opens_tab.is_none()
        };
        let is_plain = steps.iter().all(changes_nothing) && self.action.tab == 0;
        let signs_in_later = steps[start..].iter().any(|step| step.signs_in);
        (is_plain && !signs_in_later).then_some(start)
    }

    /// The steps of the route that follow its last address.
    pub fn clicks(&self) -> &[RouteStep] {
        let after = self.start().map_or(0, |start| start + 1);
        self.route.get(after..).unwrap_or_default()
    }

    pub fn start_address(&self) -> Option<&str> {
        self.way_there().nth(self.start()?)?.url.as_deref()
    }

    /// Whether it may go on from another try, and not only from a page that has just been loaded.
    pub fn may_follow(&self) -> bool {
        let is_a_click = |step: &RouteStep| step.action == Call::Click && !step.accepts_dialog;
        let only_looks = self.kind != ProbeKind::Form && self.permits.is_empty();
        only_looks
            && !self.needs_a_load
            && self.action.locator.is_some()
            && self.clicks().iter().all(is_a_click)
    }

    /// Makes the probe of a page open it without its link. False if it cannot, or does so already.
    pub fn go_by_address(&mut self) -> bool {
        let is_openable =
            |address: &String| !marks::is_in(address) && !volatile::holds(address, Content::MadeUp);
        let address = self.leads_to.take().filter(is_openable);
        let (Some(address), Some(start), Call::Click) = (address, self.start(), self.action.action)
        else {
            return false;
        };
        let origin = self.access.origin.as_deref().unwrap_or_default();
        self.action = RouteStep {
            wait_for: self.route[start].wait_for.take(),
            ..RouteStep::goto(&format!("{origin}{address}"))
        };
        self.route.truncate(start);
        self.label.clear();
        true
    }

    pub fn enters_a_value(&self) -> bool {
        !self.inputs.is_empty() || matches!(self.action.action, Call::Fill | Call::Select)
    }

    /// The steps that its tour takes only once, such as a sign-in.
    fn beginning(&self) -> Vec<String> {
        let steps = self.way_there().take(self.start().unwrap_or_default());
        if steps.clone().all(|step| step.action == Call::Goto) {
            return Vec::new();
        }
        steps.filter_map(code::call).collect()
    }

    fn needs_its_own_tests(&self) -> bool {
        let signs_out = harm::named_by(&self.label) == Some(Hazard::SignOut);
        let writes = !self.permits.is_empty() || self.accepts;
        self.kind == ProbeKind::Access || self.start().is_none() || writes || signs_out
    }

    /// Whether the same hooks and fixtures get the two ready.
    pub fn starts_like(&self, other: &Self) -> bool {
        let login = |probe: &Self| (probe.access.storage_state.clone(), probe.access.signed_out);
        login(self) == login(other)
            && self.style.shares_a_file_with(&other.style)
            && self.style.parameters() == other.style.parameters()
    }
}

/// Puts the link to a page before its controls, a menu before its entries, and the pages that one page links to side by side.
pub fn sort(probes: &mut [Probe]) {
    let pages = probes.iter().filter(|own| own.kind == ProbeKind::Page);
    let parents = BTreeMap::from_iter(
        pages.filter_map(|own| Some((own.page.clone(), own.start_address()?.to_owned()))),
    );
    probes.sort_by_cached_key(|probe| {
        let address = probe.start_address().unwrap_or_default().to_owned();
        let steps = probe.clicks().iter().chain([&probe.action]);
        (
            // A page that a form's first try has seen is not trusted any more.
            probe.kind == ProbeKind::Form,
            parents.get(&probe.page).unwrap_or(&address).clone(),
            probe.page.clone(),
            probe.kind != ProbeKind::Page,
            (address, probe.enters_a_value()),
            steps.filter_map(code::target).collect_vec(),
        )
    });
}

/// The tries of each test. `probes` are sorted.
pub fn tests(probes: &[Probe]) -> Vec<Vec<Try>> {
    let (mut tours, mut others) = (Vec::<Vec<Try>>::new(), Vec::new());
    for (at, probe) in probes.iter().enumerate() {
        let tries = (0..probe.viewpoints.len()).map(|number| (at, number));
        if probe.tries_flaws && probe.start().is_some() {
            // A value that is taken has a route of its own, so it can only begin a test.
            let is_taken =
                |&(_, number): &Try| matches!(probe.viewpoints[number], Variation::Taken(_));
            let tries = tries.sorted_by_key(|own| !is_taken(own)).collect_vec();
            others.extend(tries.chunks(TRIES_OF_A_TOUR).map(<[Try]>::to_vec));
        } else if probe.needs_its_own_tests() {
            others.extend(tries.map(|own| vec![own]));
        } else {
            let fits = |tour: &&mut Vec<Try>| {
                let first = &probes[tour[0].0];
                first.starts_like(probe) && first.beginning() == probe.beginning()
            };
            match tours.iter_mut().rfind(fits) {
                Some(tour) if tour.len() < TRIES_OF_A_TOUR => tour.extend(tries),
                _ => tours.push(tries.collect()),
            }
        }
    }
    tours.into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::Locator;

    fn click(name: &str) -> RouteStep {
        RouteStep {
            locator: Some(Locator::from(format!("getByText('{name}')"))),
            ..RouteStep::default()
        }
    }

    fn probe(page: &str, clicks: &[&str]) -> Probe {
        let (action, way) = clicks.split_last().unwrap();
        let way = way.iter().map(|name| click(name));
        Probe {
            page: page.to_owned(),
            label: (*action).to_owned(),
            route: [RouteStep::goto(page)].into_iter().chain(way).collect(),
            action: click(action),
            viewpoints: vec![Variation::Valid],
            ..Probe::default()
        }
    }

    fn labels(mut probes: Vec<Probe>) -> Vec<String> {
        sort(&mut probes);
        let names = |test: Vec<Try>| test.iter().map(|own| &probes[own.0].label).join(" ");
        tests(&probes).into_iter().map(names).collect()
    }

    #[test]
    fn a_link_comes_before_the_controls_of_its_page_and_a_menu_before_its_entries() {
        let link = Probe {
            kind: ProbeKind::Page,
            page: "/teams".to_owned(),
            ..probe("/", &["Teams"])
        };
        let all = [&["Sort"][..], &["More", "Archive"], &["More"]].map(|own| probe("/teams", own));
        let all = all.into_iter().chain([link]).collect();
        assert_eq!(labels(all), ["Teams More Archive Sort"]);
    }

    #[test]
    fn what_may_write_or_sign_out_shares_no_test() {
        let permitted = Probe {
            permits: vec!["^POST /stars#$".to_owned()],
            viewpoints: vec![Variation::Valid; 2],
            ..probe("/", &["Star"])
        };
        let mut after_a_write = probe("/", &["Add", "Undo"]);
        after_a_write.route[1].writes = vec!["POST /notes".to_owned()];
        let others = ["Help", "Log out", "Tips"].map(|name| probe("/", &[name]));
        let all = others.into_iter().chain([permitted, after_a_write]);
        assert_eq!(
            labels(all.collect()),
            ["Help Tips", "Undo", "Log out", "Star", "Star"]
        );
    }
}
