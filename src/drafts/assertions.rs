//! Chooses what a draft asserts, of all that a probe's action did.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::probe::{Kind, Probe};
use super::run::Run;
use crate::board::route::{RouteStep, UNIQUE};
use crate::config::Hazard;
use crate::dom::changes::{Aspect, Change};
use crate::judge::volatile::{is_an_amount, is_lasting, is_one_off};
use crate::lang::{Lang, tr};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::expected::{self, quote, text_of, url_of};
use crate::risk::hazard;
use crate::risk::wording::{Topic, topic};
use crate::text::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub assertion: Assertion,
    /// What it proves, as the end of a title. Empty if another check says it better.
    pub proves: String,
    /// It holds only while the app's data stays as it is.
    pub needs_same_data: bool,
    /// What still holds when the data does not.
    pub looser: Option<Assertion>,
    /// It is what shows that the app accepted or refused a form, so no repair may drop it.
    pub is_the_outcome: bool,
}

impl Check {
    pub fn new(assertion: Assertion, proves: String) -> Self {
        Self {
            assertion,
            proves,
            needs_same_data: false,
            looser: None,
            is_the_outcome: false,
        }
    }

    /// `None` if nothing of it holds on other data.
    pub fn on_any_data(self) -> Option<Self> {
        match self.needs_same_data {
            true => Some(Self::new(self.looser?, self.proves)),
            false => Some(self),
        }
    }
}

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

    /// The checks to make, and further ones to fall back on.
    pub fn checks(&self) -> (Vec<Check>, Vec<Check>) {
        let (mut checks, mut spares, mut kinds) = (self.of_events(), Vec::new(), Vec::new());
        if self.run.probed.url_after().is_none() {
            return (checks, spares);
        }
        let is_own = |change: &Change| self.probe.action.locator.as_ref() == Some(&change.locator);
        let is_an_icon = |change: &Change| {
            let control = || self.run.control_named(&change.value);
            change.kind == Aspect::Control && control().is_some_and(|own| own.traits.unnamed)
        };
        let rank = |change: &&Change| {
            (
                change.kind,
                !is_own(change),
                is_an_icon(change),
                change.tone.is_none(),
                !is_an_amount(&change.value),
                !change.value.contains(UNIQUE),
            )
        };
        for change in self.run.seen().changes().sorted_by_key(rank) {
            let Some(check) = self
                .of_change(change)
                .filter(|check| checks.iter().all(|own| own.assertion != check.assertion))
            else {
                continue;
            };
            let earlier = kinds.iter().filter(|&&kind| kind == change.kind).count();
            if earlier < self.room_for(change, &kinds, is_own(change)) {
                kinds.push(change.kind);
                checks.push(check);
            } else if spares.len() < 2 && change.kind < Aspect::Enabled && !check.needs_same_data {
                spares.push(check);
            }
        }
        let writes = self.run.report.own_writes().next().is_some();
        if writes
            && self.run.is_on_the_same_page()
            && self.probe.kind == Kind::Control
            && !self.run.report.control_stays
            && !kinds.contains(&Aspect::Gone)
        {
            let control = self
                .probe
                .action
                .locator
                .clone()
                .filter(|_| self.again.is_some_and(|again| !again.report.control_stays));
            checks.extend(control.map(|control| {
                Check::new(
                    Assertion::Element(self.tab(), control, Matcher::Hidden),
                    String::new(),
                )
            }));
        }
        // The page has other boxes of the same name, so only the probe can tell what became of this one.
        let own = self.probe.action.locator.clone().filter(|_| {
            kinds.is_empty() && self.run.report.action.entered.as_deref() == Some("true")
        });
        let own = own
            .map(|own| Change::new(Aspect::Checked, own, "true"))
            .filter(|_| self.probe.starts_unchecked);
        checks.extend(own.and_then(|own| self.of_change(&own)));
        checks.extend(self.of_url());
        if checks.is_empty() || self.probe.kind == Kind::Form && kinds.is_empty() {
            checks.splice(0..0, self.of_reply());
        }
        // What may be data is better than nothing, and a repair follows if it is.
        if checks.is_empty() && self.data_persists {
            let on_this_data = Self {
                data_persists: false,
                ..*self
            }
            .checks()
            .0
            .into_iter();
            let counts = |check: &Check| {
                matches!(
                    check.assertion,
                    Assertion::Element(_, _, Matcher::Count(_) | Matcher::ContainsText(_))
                )
            };
            checks.extend(
                on_this_data
                    .filter(|check| !counts(check))
                    .take(1)
                    .map(|check| Check::new(check.assertion, check.proves)),
            );
        }
        (checks, spares)
    }

    /// How many checks of its kind a test can do with, beside those that it has.
    fn room_for(&self, change: &Change, kinds: &[Aspect], is_own: bool) -> usize {
        let (is_same_page, kind) = (self.run.is_on_the_same_page(), self.probe.kind);
        let writes = self.run.report.own_writes().next().is_some();
        let has_little = kinds.iter().all(|kind| {
            matches!(
                kind,
                Aspect::Pressed | Aspect::Expanded | Aspect::Selected | Aspect::Rows
            )
        });
        match change.kind {
            Aspect::Invalid => 0,
            Aspect::Echo
                if kind == Kind::Page
                    || kind == Kind::Control
                        && self.run.report.writes.is_empty()
                        && is_same_page =>
            {
                0
            }
            // A list that grows with every run may one day have the new row on its second page.
            Aspect::Echo
                if change.in_record
                    && self.data_persists
                    && self
                        .run
                        .changes(Aspect::Message)
                        .any(|message| message.value.contains(UNIQUE)) =>
            {
                0
            }
            Aspect::Echo => 6,
            Aspect::Message if kind == Kind::Page => 0,
            Aspect::Message => 2,
            Aspect::Title | Aspect::Dialog => 1,
            Aspect::Heading if is_same_page && kind != Kind::Page => 1,
            // A page has many headings, and its own is the one that its tab or its link repeats.
            Aspect::Heading => {
                let mut names = self
                    .run
                    .changes(Aspect::TabTitle)
                    .map(|title| &title.value)
                    .peekable();
                let is_its_own = names.peek().is_none()
                    || names
                        .chain([&self.probe.label])
                        .any(|name| name.contains(&change.value));
                usize::from(is_its_own && kinds.len() < 2 && !kinds.contains(&Aspect::Title))
            }
            Aspect::Rows | Aspect::FirstRow => {
                usize::from(is_same_page || kind == Kind::Form && !writes)
            }
            Aspect::Text
                if is_an_amount(&change.value)
                    && !self.data_persists
                    && (is_same_page || !change.in_record) =>
            {
                3
            }
            Aspect::Control if hazard::named_by(&self.probe.label) == Some(Hazard::SignOut) => {
                usize::from(topic(&change.value) == Some(Topic::Credentials))
            }
            // A tooltip repeats the control's name, and a button that edits a text is shown to work by that text.
            Aspect::Text
                if kind == Kind::Page
                    || words(&self.probe.label).contains(&words(&change.value)) =>
            {
                0
            }
            Aspect::Text
                if !is_lasting(&change.value)
                    && (kind != Kind::Form
                        || self.run.has_moved()
                        || self.data_persists
                        || !kinds.is_empty()) =>
            {
                0
            }
            Aspect::Text
                if kind == Kind::Control && self.run.changes(Aspect::Value).next().is_some() =>
            {
                0
            }
            Aspect::Text => usize::from(
                is_same_page
                    && (has_little || kind == Kind::Form && !kinds.contains(&Aspect::Message)),
            ),
            Aspect::Pressed | Aspect::Expanded | Aspect::Selected => {
                usize::from(is_own || kinds.is_empty())
            }
            Aspect::Control => usize::from(
                has_little && (is_same_page || self.run.changes(Aspect::TabTitle).next().is_none()),
            ),
            Aspect::Enabled => usize::from(kinds.len() < 2 && kind != Kind::Form),
            // Once a form has loaded a page, a value that is still there came back from the app.
            Aspect::Checked | Aspect::Value if kind == Kind::Form => {
                2 * usize::from(self.run.has_moved())
            }
            Aspect::Checked | Aspect::Value => 1,
            // Any load of the page closes its menus.
            Aspect::Gone if self.run.has_moved() && !writes => 0,
            Aspect::Gone => usize::from(kinds.is_empty() || is_own && kinds.len() < 2),
            Aspect::TabTitle => usize::from(
                (!is_same_page || kind == Kind::Page)
                    && !kinds.contains(&Aspect::Title)
                    && !kinds.contains(&Aspect::Heading),
            ),
        }
    }

    /// What is not on the page: a download, an alert, a tab that opens or closes.
    fn of_events(&self) -> Vec<Check> {
        let (effect, report, lang) = (&self.run.probed, &self.run.report, self.lang);
        let (tab, any) = (Tab::from(self.probe.action.tab), || {
            Expected::Pattern(".".into())
        });
        let alert = report
            .dialogs
            .iter()
            .find(|dialog| dialog.kind == "alert" && !self.probe.accepts);
        let alert = alert.map(|alert| {
            (
                text_of(&alert.message, false).unwrap_or_else(any),
                quote(&alert.message, lang),
            )
        });
        let download = effect
            .download
            .as_deref()
            .map(|name| text_of(name, false).unwrap_or_else(any));
        let events = [
            download.map(|name| {
                (
                    Assertion::Downloads(tab, name),
                    tr!(lang, "downloads a file", "ファイルがダウンロードされる"),
                )
            }),
            alert.map(|(message, said)| {
                (
                    Assertion::Alerts(tab, message),
                    tr!(lang, "alerts {said}", "{said}と通知される"),
                )
            }),
            report.opens_chooser.then(|| {
                (
                    Assertion::AsksForFile(tab),
                    tr!(lang, "asks for a file", "ファイルの選択を求められる"),
                )
            }),
            effect
                .opens_popup
                .then(|| (Assertion::OpensPopup(tab), String::new())),
            effect.url_after.is_none().then(|| {
                (
                    Assertion::Closes(tab),
                    tr!(lang, "closes its tab", "タブが閉じる"),
                )
            }),
        ];
        events
            .into_iter()
            .flatten()
            .map(|(assertion, proves)| Check::new(assertion, proves))
            .collect()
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
        let mut sent = self
            .run
            .recording
            .responses
            .iter()
            .filter(|response| response.after > self.run.probed.first_step);
        let sent =
            sent.find(|response| response.method != "GET" && Some(response.status) == write.status);
        let method = sent
            .map_or(&write.method, |response| &response.method)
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
