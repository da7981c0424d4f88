//! Turns an approach into the steps of a route, which can be run again on another day.

use itertools::Itertools;

use super::{Approach, Router, arrival, is_repeated, only_shows_more};
use crate::board::recordings::Examined;
use crate::board::route::{RouteStep, UNIQUE, Wait};
use crate::board::route_secrets::{WRONG_PASSWORD, is_a_wrong_password, variable_for};
use crate::board::writes;
use crate::dom::locator::parts::{Locator, Part};
use crate::evidence::mask::MASK;
use crate::evidence::recording::{Call, Fact, Recording, Step, View};

fn loads_a_document(recording: &Recording, index: usize) -> bool {
    let until = recording.steps[index + 1..].iter().position(is_repeated);
    let until = until.map_or(usize::MAX, |distance| index + 1 + distance);
    let mut views = recording
        .views
        .iter()
        .filter(|view| (index + 1..=until).contains(&(view.after as usize)));
    recording.has(Fact::PageLoads)
        && views.any(|view| !view.same_document && view.host_url.is_none())
}

/// Playwright waits for an element, but not for the response to the step before.
fn wait_before(examined: &Examined, index: usize) -> Option<Wait> {
    let (recording, steps) = (examined.recording(), &examined.recording().steps);
    let last = steps[..index]
        .iter()
        .rposition(is_repeated)
        .filter(|last| examined.writes.iter().any(|(step, _)| step == last))?;
    let url = |step: &Step| recording.view(step.view).map(|view| &view.url);
    let stays_on_the_page =
        url(&steps[last]) == url(&steps[index]) && steps[index].control.is_some();
    let mut assertions = steps[last + 1..index]
        .iter()
        .filter(|step| step.is_passed_assertion() && step.tab == steps[index].tab);
    assertions
        .rfind(|_| stays_on_the_page || steps[index].call == Call::Goto)
        .and_then(|assertion| {
            let has_value = match assertion.matcher.as_deref()? {
                "toHaveValue" => true,
                "toBeVisible" | "toBeEnabled" => false,
                "toHaveText" | "toContainText" if !stays_on_the_page => false,
                _ => return None,
            };
            let locator = Locator::from(
                assertion
                    .target
                    .clone()
                    .filter(|code| !code.contains(MASK))?,
            );
            let is_cleared = has_value && assertion.value.as_deref().is_none_or(str::is_empty);
            (!is_cleared && !matches!(locator.0[..], [Part::Code(_)])).then_some(Wait {
                locator,
                has_value,
                is_hidden: false,
            })
        })
}

impl Router<'_, '_> {
    /// The steps, and the number of the tab that then shows `view`. The test's opening takes its first `opened` steps.
    pub fn steps(
        &self,
        approach: &Approach,
        examined: &Examined,
        view: &View,
        opened: usize,
    ) -> (Vec<RouteStep>, u32) {
        let recording = examined.recording();
        let mut tabs = vec![approach.tab];
        let mut renumber = |tab: u32| {
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
            tabs.iter().take_while(|&&other| other != tab).count() as u32
        };
        let fixture = |index: usize| {
            recording.steps[index]
                .fixture
                .clone()
                .filter(|_| !approach.ends_in_a_fixture(recording))
        };
        let mut route = vec![RouteStep {
            fixture: approach
                .from
                .checked_sub(1)
                .filter(|_| approach.login.is_none())
                .and_then(fixture),
            in_opening: opened > 0 && approach.from <= opened,
            ..RouteStep::goto(&self.address(approach.start))
        }];
        let mut account = None;
        // How many of the last steps only went from page to page.
        let mut wandered = 0;
        for index in
            (approach.from..approach.to).filter(|&index| is_repeated(&recording.steps[index]))
        {
            let step = &recording.steps[index];
            let mut next = self.step(step, recording, account);
            next.tab = renumber(step.tab);
            if is_a_wrong_password(recording, index) {
                (next.value, next.value_env) = (Some(WRONG_PASSWORD.to_owned()), None);
            }
            let mut sign_ins = recording.sign_ins.iter().filter(|own| own.is_repeatable);
            match sign_ins.find(|sign_in| sign_in.steps.contains(&index)) {
                Some(sign_in) => next.signs_in = sign_in.sent_values.contains(&index),
                None => next.writes = writes::risked_by(step, self.places),
            }
            next.wait_for = wait_before(examined, index).filter(|_| route.len() > 1);
            next.opens_tab = step.observed().opens_tab.map(&mut renumber);
            next.loads = step.call.is_operation() && loads_a_document(recording, index);
            let loaded = arrival(recording, index)
                .filter(|view| !view.same_document && recording.has(Fact::PageLoads));
            if let Some(view) = loaded.filter(|view| wandered > 0 && self.can_be_opened(&view.url))
            {
                route.truncate(route.len() - wandered);
                (next, wandered) = (
                    RouteStep {
                        tab: next.tab,
                        ..RouteStep::goto(&self.address(&view.url))
                    },
                    0,
                );
            }
            wandered = if loaded.is_some() || only_shows_more(recording, step) {
                wandered + 1
            } else {
                0
            };
            if step.call == Call::Fill && step.secret.is_none() {
                account = step.value.as_deref();
            }
            next.fixture = fixture(index);
            next.in_opening = index < opened;
            route.push(next);
        }
        route.extend(
            route
                .last()
                .and_then(|last| self.past_a_redirect(last, view)),
        );
        (route, renumber(view.tab))
    }

    /// Where a script sends a visitor may depend on what the browser remembers, such as the last project. So the route opens that page itself.
    fn past_a_redirect(&self, last: &RouteStep, view: &View) -> Option<RouteStep> {
        let asked = last.url.as_deref()?;
        let reached = self.address(&view.url);
        let path = |address: &str| {
            address
                .split('?')
                .next()
                .unwrap_or_default()
                .trim_end_matches('/')
                .to_owned()
        };
        let was_sent_on = last.action == Call::Goto
            && view.same_document
            && view.host_url.is_none()
            && last.opens_tab.is_none()
            && path(asked) != path(&reached);
        (was_sent_on && self.exists_from_the_start(&view.url) && self.can_be_opened(&view.url))
            .then(|| RouteStep {
                tab: last.tab,
                ..RouteStep::goto(&reached)
            })
    }

    fn step(&self, step: &Step, recording: &Recording, account: Option<&str>) -> RouteStep {
        let control = recording.control(step.control);
        let mut next = match control {
            Some(control) => RouteStep {
                css: step.css.clone(),
                ..RouteStep::on(control, step.call, 0)
            },
            None => RouteStep {
                action: step.call,
                locator: step.target.clone().map(Locator::from),
                ..RouteStep::default()
            },
        };
        // A test that takes the first of several records means any of them, and not the one that it happened to get.
        let own = step
            .target
            .clone()
            .map(Locator::from)
            .filter(|own| own.0.last() == Some(&Part::First));
        if own.is_some() && control.is_some_and(|control| control.traits.in_record) {
            next.locator = own;
        }
        match &step.secret {
            Some(secret) => next.value_env = Some(variable_for(secret, control, account)),
            None if matches!(step.call, Call::Goto | Call::Request) => {
                next.url = step.value.as_deref().map(|url| self.address(url))
            }
            None => {
                next.value.clone_from(&step.value);
                // A test may type asterisks too.
                let is_masked = step.stand_in.is_some()
                    || !step.call.is_typing()
                        && step
                            .value
                            .as_ref()
                            .is_some_and(|value| value.contains(MASK));
                if is_masked {
                    self.data.secrets.resolve_value(&mut next);
                }
            }
        }
        next.to = recording
            .control(step.also)
            .filter(|_| step.call == Call::Drag)
            .map(|end| end.locator.clone());
        next.accepts_dialog = step.observed().accepts_dialog();
        next.note_test_id(recording);
        next
    }

    /// Takes this run's random words and the marks of secrets out of a route, and out of the locator of its gap.
    pub fn without_one_off_data(&self, route: &mut [RouteStep], mut locator: Option<&mut Locator>) {
        let mut suffixes: Vec<String> = Vec::new();
        let mut replace = |text: &mut String| {
            let found = self.data.suffixes_in(text).map(str::to_owned).collect_vec();
            for suffix in &found {
                let known = suffixes
                    .iter()
                    .position(|known| known.eq_ignore_ascii_case(suffix));
                let number = known.unwrap_or_else(|| {
                    suffixes.push(suffix.clone());
                    suffixes.len() - 1
                });
                *text = text.replace(suffix, &format!("{UNIQUE}{}", number + 1));
            }
            !found.is_empty()
        };
        for step in route.iter_mut() {
            step.unique = step
                .texts_mut()
                .map(&mut replace)
                .filter(|&found| found)
                .count()
                > 0;
        }
        for text in locator.iter_mut().flat_map(|locator| locator.texts_mut()) {
            replace(text);
        }
        self.data.secrets.resolve(route, locator);
    }
}
