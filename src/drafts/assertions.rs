//! Chooses what a draft asserts, of all that a probe's action did.

use itertools::Itertools;

use super::check::Check;
use super::probe::{Probe, ProbeKind};
use super::run::Run;
use crate::board::route::{RouteStep, UNIQUE};
use crate::dom::changes::{Aspect, Change};
use crate::evidence::recording::Call;
use crate::judge::assertion::{Action, Deed, Sign, Worth};
use crate::judge::volatile::{is_an_amount, is_lasting, is_one_off};
use crate::lang::{Lang, tr};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::expected::{self, quote, text_of, url_of};
use crate::words;

const MAX_ECHOES: usize = 6;
const MAX_MESSAGES: usize = 2;
const MAX_AMOUNTS: usize = 3;

/// The run of a probe from which a draft's checks are made.
pub struct Scene<'a> {
    pub probe: &'a Probe,
    pub run: &'a Run<'a>,
    /// The same case once more.
    pub again: Option<&'a Run<'a>>,
    /// Every step of the test.
    pub steps: &'a [RouteStep],
    pub data_persists: bool,
    pub lang: Lang,
}

impl Scene<'_> {
    pub fn tab(&self) -> Tab {
        if self.run.seen().opens_tab.is_some() {
            Tab::Opened
        } else {
            Tab::from(self.probe.action.tab)
        }
    }

    /// The probe's action, as the judge of assertions takes it.
    fn action(&self) -> Action<'_> {
        Action {
            deed: match self.probe.kind {
                ProbeKind::Page | ProbeKind::Access => Deed::OpensAPage,
                ProbeKind::Form | ProbeKind::Field => Deed::EntersValues,
                ProbeKind::Control => Deed::OperatesAControl,
            },
            seen: self.run.seen(),
            locator: self.probe.action.locator.as_ref(),
            label: &self.probe.label,
            controls: &self.run.recording.controls,
            writes: self.run.report.own_writes().next().is_some(),
            stays_on_its_page: self.run.is_on_the_same_page(),
            data_may_change: self.data_persists,
        }
    }

    /// The checks to make, and further ones to fall back on.
    pub fn checks(&self) -> (Vec<Check>, Vec<Check>) {
        let (mut checks, mut spares) = (self.of_events(), Vec::new());
        if self.run.probed.url_after().is_none() {
            return (checks, spares);
        }
        let action = self.action();
        let mut chosen: Vec<Aspect> = Vec::new();
        for (sign, worth) in action.signs() {
            if sign == Sign::Address {
                checks.extend(self.of_url());
            }
            let Sign::Change(change) = sign else {
                continue;
            };
            let Some(check) = self.of_change(change) else {
                continue;
            };
            if checks.iter().any(|own| own.assertion == check.assertion) {
                continue;
            }
            let alike = chosen.iter().filter(|&&own| own == change.kind).count();
            if alike < self.room_for(&action, change, worth, &chosen) {
                chosen.push(change.kind);
                checks.push(check);
            } else if spares.len() < 2 && change.kind < Aspect::Enabled && !check.needs_same_data {
                spares.push(check);
            }
        }
        if action.writes && action.stays_on_its_page && !chosen.contains(&Aspect::Gone) {
            checks.extend(self.of_vanished_control());
        }
        if chosen.is_empty() {
            checks.extend(self.of_own_tick());
        }
        let readings = self.of_readouts();
        if !readings.is_empty() {
            // A readout's cells say all that its length, its first row and single texts in it do.
            checks.retain(|check| !check.reads_a_list() && !check.is_of_a_list);
            if self.probe.is_narrowed {
                checks.retain(|check| matches!(check.assertion, Assertion::Url(..)));
                checks.iter_mut().for_each(|check| check.proves.clear());
            }
            checks.extend(readings);
        }
        if checks.is_empty() || self.probe.kind == ProbeKind::Form && chosen.is_empty() {
            checks.splice(0..0, self.of_reply());
        }
        if checks.is_empty() && self.data_persists {
            checks.extend(self.on_this_data());
        }
        // The address that a test has just opened says nothing of its page.
        if self.probe.action.action == Call::Goto && checks.len() > 1 {
            checks.retain(|own| {
                !matches!(own.assertion, Assertion::Url(..)) || !own.proves.is_empty()
            });
        }
        if !checks.is_empty() {
            checks.extend(self.of_overview());
        }
        (checks, spares)
    }

    /// That the control itself is gone, as a deleted row's button is, if each try saw that.
    fn of_vanished_control(&self) -> Option<Check> {
        let mut runs = [self.run].into_iter().chain(self.again);
        if runs.any(|run| run.report.control_stays) || self.probe.kind != ProbeKind::Control {
            return None;
        }
        let control = self.probe.action.locator.clone()?;
        let assertion = Assertion::Element(self.tab(), control, Matcher::Hidden);
        Some(Check::new(assertion, String::new()))
    }

    /// Where a page has other boxes of the same name, only the probe can tell what became of its own.
    fn of_own_tick(&self) -> Option<Check> {
        let is_ticked = self.run.report.action.entered.as_deref() == Some("true");
        if !is_ticked || !self.probe.starts_unchecked {
            return None;
        }
        let own = self.probe.action.locator.clone()?;
        self.of_change(&Change::new(Aspect::Checked, own, "true"))
    }

    /// A check of what may be data is better than none, and a repair follows if it is.
    fn on_this_data(&self) -> Option<Check> {
        let scene = Self {
            data_persists: false,
            ..*self
        };
        let check = scene
            .checks()
            .0
            .into_iter()
            .find(|own| !own.reads_a_list())?;
        Some(Check::new(check.assertion, check.proves))
    }

    /// How many checks of the change's aspect a draft has room for, beside those of the `chosen` aspects.
    /// The judge says what each is worth. This only keeps a draft short.
    fn room_for(&self, action: &Action, change: &Change, worth: Worth, chosen: &[Aspect]) -> usize {
        let has = |aspect| chosen.contains(&aspect);
        let is_a_form = self.probe.kind == ProbeKind::Form;
        let is_in_place = action.stays_on_its_page && action.deed != Deed::OpensAPage;
        let is_own = action.is_own(change);
        let states = [
            Aspect::Pressed,
            Aspect::Expanded,
            Aspect::Selected,
            Aspect::Rows,
        ];
        let has_little = chosen.iter().all(|aspect| states.contains(aspect));
        let is_wanted = match change.kind {
            // A list that grows with every run may one day have the new row on its second page.
            Aspect::Echo if change.in_record && self.data_persists => {
                let mut messages = self.run.changes(Aspect::Message);
                return if messages.any(|own| own.value.contains(UNIQUE)) {
                    0
                } else {
                    MAX_ECHOES
                };
            }
            Aspect::Echo => return MAX_ECHOES,
            Aspect::Message => return MAX_MESSAGES,
            Aspect::Text
                if is_an_amount(&change.value)
                    && !self.data_persists
                    && (is_in_place || !change.in_record) =>
            {
                return MAX_AMOUNTS;
            }
            // The main heading may be the same on each page of the app.
            Aspect::Title | Aspect::Heading if !self.probe.title.is_empty() => {
                let is_the_first = !has(Aspect::Title) && !has(Aspect::Heading);
                is_the_first && change.value.contains(&self.probe.title)
            }
            Aspect::Title | Aspect::Dialog => true,
            Aspect::Heading => {
                is_in_place
                    || self.names_its_page(change) && chosen.len() < 2 && !has(Aspect::Title)
            }
            Aspect::Rows | Aspect::FirstRow => {
                action.stays_on_its_page || is_a_form && !action.writes
            }
            // A text of which only the numbers changed may be a clock.
            Aspect::Text if worth == Worth::Weak && !is_lasting(&change.value) => {
                let is_the_result = change.earlier.is_none() || is_a_form && !self.data_persists;
                is_the_result && chosen.is_empty() && !self.run.has_moved()
            }
            // A button that edits a text is shown to work by that text.
            Aspect::Text
                if self.probe.kind == ProbeKind::Control
                    && action.seen.has_changed(Aspect::Value) =>
            {
                false
            }
            // A page without a heading may have the title of the whole app, too.
            Aspect::Text if self.probe.kind == ProbeKind::Page => chosen.is_empty(),
            Aspect::Text => is_in_place && (has_little || is_a_form && !has(Aspect::Message)),
            Aspect::Pressed | Aspect::Expanded | Aspect::Selected => is_own || chosen.is_empty(),
            // Signing out is shown to work by the offer to sign in.
            Aspect::Control if words::SIGN_OUT.is_in(action.label) => {
                words::SIGN_IN.is_in(&change.value)
            }
            Aspect::Control => {
                has_little
                    && (action.stays_on_its_page || !action.seen.has_changed(Aspect::TabTitle))
            }
            Aspect::Enabled => chosen.len() < 2 && !is_a_form,
            // Once a form has loaded a page, a value that is still there came back from the app.
            Aspect::Checked | Aspect::Value if is_a_form && self.run.has_moved() => return 2,
            Aspect::Checked | Aspect::Value => !is_a_form,
            Aspect::Gone => chosen.is_empty() || is_own && chosen.len() < 2,
            Aspect::TabTitle => !is_in_place && !has(Aspect::Title) && !has(Aspect::Heading),
            Aspect::Invalid => false,
        };
        usize::from(is_wanted)
    }

    /// A page has many headings, and its own is the one that its tab or its link repeats.
    fn names_its_page(&self, heading: &Change) -> bool {
        let titles = self.run.changes(Aspect::TabTitle).map(|title| &title.value);
        let mut names = titles.chain([&self.probe.label]);
        !self.run.seen().has_changed(Aspect::TabTitle)
            || names.any(|name| name.contains(&heading.value))
    }

    /// What is not on the page: a download, an alert, a tab that opens or closes.
    fn of_events(&self) -> Vec<Check> {
        let (seen, lang) = (self.run.seen(), self.lang);
        let tab = Tab::from(self.probe.action.tab);
        let expected = |text| text_of(text, false).unwrap_or(Expected::Pattern(".".into()));
        let mut checks = Vec::new();
        if let Some(name) = &seen.download {
            let proves = tr!(lang, "downloads a file", "ファイルがダウンロードされる");
            checks.push(Check::new(
                Assertion::Downloads(tab, expected(name)),
                proves,
            ));
            checks.extend(self.of_file());
        }
        if let Some(message) = seen.alert()
            && !self.probe.accepts
        {
            let said = quote(message, lang);
            let proves = tr!(lang, "alerts {said}", "{said}と通知される");
            checks.push(Check::new(
                Assertion::Alerts(tab, expected(message)),
                proves,
            ));
        }
        if self.run.report.opens_chooser {
            let proves = tr!(lang, "asks for a file", "ファイルの選択を求められる");
            checks.push(Check::new(Assertion::AsksForFile(tab), proves));
        }
        if seen.opens_tab.is_some() {
            checks.push(Check::new(Assertion::OpensPopup(tab), String::new()));
        }
        if self.run.probed.url_after().is_none() {
            let proves = tr!(lang, "closes its tab", "タブが閉じる");
            checks.push(Check::new(Assertion::Closes(tab), proves));
        }
        checks
    }

    fn of_url(&self) -> Option<Check> {
        let (before, after) = self.run.urls();
        let after = after.filter(|after| after.has_host() && self.run.has_moved())?;
        let is_same_page = self.run.is_on_the_same_page();
        let is_plain = self.probe.access.origin.is_none()
            && after.query().or(after.fragment()).is_none()
            && !after.path().split('/').any(is_one_off);
        let other = self.again.and_then(|again| again.urls().1);
        let url = match after.fragment() {
            _ if is_plain && other.as_ref().is_none_or(|other| *other == after) => {
                Expected::Text(after.path().to_owned())
            }
            Some(anchor)
                if is_same_page
                    && before
                        .as_ref()
                        .is_some_and(|before| before.query() == after.query()) =>
            {
                Expected::Pattern(format!(
                    "#{}$",
                    expected::escape(
                        Some(anchor).filter(|anchor| !anchor.is_empty() && is_lasting(anchor))?,
                        false
                    )
                ))
            }
            _ => {
                let was_there = |pair: &str| {
                    before
                        .iter()
                        .filter_map(|before| before.query())
                        .any(|query| query.split('&').contains(&pair))
                };
                let is_repeated = |pair: &str| {
                    other
                        .iter()
                        .all(|other| other.query().unwrap_or_default().split('&').contains(&pair))
                };
                let is_entered = |pair: &str| {
                    url::form_urlencoded::parse(pair.as_bytes())
                        .any(|(_, value)| self.entered(&value).is_some())
                };
                let has_entries = after.query().unwrap_or_default().split('&').any(is_entered);
                let is_news = |pair: &str| {
                    if has_entries {
                        is_entered(pair)
                    } else {
                        is_same_page && !was_there(pair)
                    }
                };
                match url_of(&after, &|pair| is_news(pair) && is_repeated(pair)) {
                    // A new page's script may add a query a moment later.
                    Expected::Pattern(source) if !is_same_page && source.ends_with('$') => {
                        Expected::Pattern(format!("{}([?#]|$)", source.trim_end_matches('$')))
                    }
                    url => url,
                }
            }
        };
        if other.is_some_and(|other| url_of(&other, &|_| false) != url_of(&after, &|_| false)) {
            return None;
        }
        let path = crate::urls::pattern::path_of(&after)
            .split('/')
            .map(|part| if is_one_off(part) { ":id" } else { part })
            .join("/");
        let proves = match is_same_page {
            _ if self.probe.action.action == Call::Goto
                && self.probe.action.url.as_deref() == Some(after.path()) =>
            {
                String::new()
            }
            true => tr!(self.lang, "changes the address", "URL が変わる"),
            false => tr!(self.lang, "leads to {path}", "{path} に移動する"),
        };
        Some(Check::new(Assertion::Url(self.tab(), url), proves))
    }

    pub fn of_reply(&self) -> Option<Check> {
        let write = self
            .run
            .report
            .own_writes()
            .find(|write| write.status.is_some())?;
        let url = url::Url::parse(&write.url).ok()?;
        // A form that overrides its method still posts.
        let mut sent = self.run.probed.observation.requests.iter();
        let sent = sent.find(|request| request.submits() && Some(request.status) == write.status);
        let method = sent
            .map_or(&write.method, |request| &request.method)
            .clone();
        let assertion = Assertion::Response(
            Tab::from(self.probe.action.tab),
            method,
            url_of(&url, &|_| false),
            write.status?,
        );
        Some(Check::new(
            assertion,
            tr!(
                self.lang,
                "is accepted by the server",
                "サーバーに受理される"
            ),
        ))
    }
}
