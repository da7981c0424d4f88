//! Turns what a probe's action did into assertions that will hold on another day.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::expected::{self, has_a_number, is_lasting, text_of, url_of};
use super::probe::{Kind, Probe};
use super::run::Run;
use crate::board::route::{RouteStep, UNIQUE};
use crate::config::Hazard;
use crate::dom::changes::{Aspect, Change};
use crate::dom::locator::parts::{Locator, Part};
use crate::evidence::recording::Call;
use crate::lang::{Lang, tr};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::template;
use crate::risk::hazard;
use crate::risk::wording::{Topic, topic};
use crate::text::{pattern, shorten};

pattern!(AMOUNT, r"[$€£¥￥]\s?\d|\d\s?[円€]");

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

/// A page's text, short and without its data, for a title.
fn quote(text: &str, lang: Lang) -> String {
    pattern!(DATA, r"unique0[0-9]*|[0-9]([0-9.,:/-]*[0-9])?");
    let lasting = if is_lasting(text) {
        text.to_owned()
    } else {
        expected::shape(text)
    };
    let text = shorten(DATA.replace_all(&lasting, "…").trim(), 50);
    tr!(lang, "\"{text}\"", "「{text}」")
}

impl Scene<'_> {
    fn tab(&self) -> Tab {
        if self.run.effect.opens_popup {
            Tab::Opened
        } else {
            Tab::from(self.probe.action.tab)
        }
    }

    /// The checks to make, and further ones to fall back on.
    pub fn checks(&self) -> (Vec<Check>, Vec<Check>) {
        let (mut checks, mut spares, mut kinds) = (self.of_events(), Vec::new(), Vec::new());
        if self.run.effect.url_after.is_none() {
            return (checks, spares);
        }
        let is_own = |change: &Change| self.probe.action.locator.as_ref() == Some(&change.locator);
        let rank = |change: &&Change| {
            (
                change.kind,
                !is_own(change),
                change.tone.is_none(),
                !AMOUNT.is_match(&change.value),
                !change.value.contains(UNIQUE),
            )
        };
        for change in self.run.effect.changes.iter().sorted_by_key(rank) {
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
            Aspect::Echo => 6,
            Aspect::Message if kind == Kind::Page => 0,
            Aspect::Message => 2,
            Aspect::Title | Aspect::Dialog => 1,
            Aspect::Heading if is_same_page => 1,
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
                if AMOUNT.is_match(&change.value)
                    && !self.data_persists
                    && (is_same_page || !change.in_record) =>
            {
                3
            }
            Aspect::Control if hazard::named_by(&self.probe.label) == Some(Hazard::SignOut) => {
                usize::from(topic(&change.value) == Some(Topic::Credentials))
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
            Aspect::Gone => usize::from(kinds.is_empty() || is_own && kinds.len() < 2),
            Aspect::TabTitle => usize::from(
                !is_same_page
                    && !kinds.contains(&Aspect::Title)
                    && !kinds.contains(&Aspect::Heading),
            ),
        }
    }

    /// What is not on the page: a download, an alert, a tab that opens or closes.
    fn of_events(&self) -> Vec<Check> {
        let (effect, report, lang) = (&self.run.effect, &self.run.report, self.lang);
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
            && !after.path().split('/').any(expected::is_one_off);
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
                url_of(&after, &|pair| {
                    is_same_page && !was_there(pair) && is_repeated(pair)
                })
            }
        };
        if other.is_some_and(|other| url_of(&other, &|_| false) != url_of(&after, &|_| false)) {
            return None;
        }
        let path = crate::urls::pattern::path_of(&after)
            .split('/')
            .map(|part| {
                if expected::is_one_off(part) {
                    ":id"
                } else {
                    part
                }
            })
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
            .filter(|response| response.after > self.run.effect.first_step);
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

    /// What a step entered, as the test writes it, if it comes to this text.
    fn entered(&self, text: &str) -> Option<&str> {
        let today = self.run.report.today.unwrap_or_default();
        let steps = self
            .steps
            .iter()
            .filter(|step| matches!(step.action, Call::Fill | Call::Select | Call::Upload));
        steps
            .filter_map(|step| step.value.as_deref())
            .find(|value| template::fill_in(value, UNIQUE, today) == text)
    }

    pub fn of_change(&self, change: &Change) -> Option<Check> {
        let is_twin = |other: &&Change| {
            expected::shape(&other.value) == expected::shape(&change.value)
                && (change.is_text()
                    || expected::shape(&other.locator.to_string())
                        == expected::shape(&change.locator.to_string()))
        };
        let twins = self
            .again
            .map(|again| again.changes(change.kind).filter(is_twin).collect_vec());
        if twins.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let is_repeated = twins.map(|twins| twins.iter().any(|twin| twin.value == change.value));
        // A price may depend on the day of the week.
        let is_dated = self
            .steps
            .iter()
            .any(|step| step.value.as_deref().is_some_and(template::has_a_day))
            || self
                .probe
                .inputs
                .iter()
                .any(|input| super::values::dates::find(&input.held).is_some());
        let is_doubtful = is_repeated == Some(false)
            || change.is_text() && is_dated
            || is_repeated.is_none()
                && change.kind == Aspect::Text
                && !AMOUNT.is_match(&change.value);
        let (exact, loose) = (self.assertion(change, true), self.assertion(change, false));
        let is_data = matches!(change.kind, Aspect::Rows | Aspect::FirstRow)
            || change.in_record && self.probe.action.locator.as_ref() != Some(&change.locator);
        let looser = loose.filter(|_| !is_data);
        let needs_same_data = exact != looser;
        let assertion = if is_doubtful && has_a_number(&change.value) || self.data_persists {
            looser.clone()
        } else {
            exact
        }?;
        let needs_same_data = needs_same_data && Some(&assertion) != looser.as_ref();
        let is_the_outcome =
            self.probe.kind == Kind::Form && change.tone.is_some() && !needs_same_data;
        Some(Check {
            assertion,
            proves: self.proves(change),
            needs_same_data,
            looser: looser.filter(|_| needs_same_data),
            is_the_outcome,
        })
    }

    fn assertion(&self, change: &Change, is_exact: bool) -> Option<Assertion> {
        let (mut locator, value) = (change.locator.clone(), &change.value);
        let matcher = match change.kind {
            Aspect::Echo => {
                let entered = self.entered(value)?;
                locator
                    .texts_mut()
                    .for_each(|text| entered.clone_into(text));
                if !entered.contains(UNIQUE) && !locator.is_positional() {
                    // An earlier run may have left the same value.
                    locator = locator.nth(0);
                }
                return Some(Assertion::Element(self.tab(), locator, Matcher::Visible));
            }
            Aspect::TabTitle => {
                return Some(Assertion::Title(self.tab(), text_of(value, is_exact)?));
            }
            Aspect::Message | Aspect::Heading | Aspect::Text if locator.quotes(value) => {
                match text_of(value, is_exact)? {
                    Expected::Text(_) => {
                        return Some(Assertion::Element(self.tab(), locator, Matcher::Visible));
                    }
                    pattern => {
                        let (role, pattern) = (change.kind == Aspect::Heading, pattern.code());
                        let code = if role {
                            format!("getByRole('heading', {{ name: {pattern} }})")
                        } else {
                            format!("getByText({pattern})")
                        };
                        return Some(Assertion::Element(
                            self.tab(),
                            Locator::from(Part::Code(code)).nth(0),
                            Matcher::Visible,
                        ));
                    }
                }
            }
            Aspect::Title | Aspect::Message | Aspect::Heading | Aspect::Text => {
                Matcher::Text(text_of(value, is_exact)?)
            }
            Aspect::Dialog | Aspect::Control => Matcher::Visible,
            Aspect::Rows => Matcher::Count(value.parse().ok()?),
            Aspect::FirstRow => {
                Matcher::ContainsText(Some(value.clone()).filter(|value| is_lasting(value))?)
            }
            Aspect::Selected if value != "true" => return None,
            Aspect::Invalid => Matcher::Attribute("aria-invalid".into(), value.clone()),
            Aspect::Pressed => Matcher::Attribute("aria-pressed".into(), value.clone()),
            Aspect::Expanded => Matcher::Attribute("aria-expanded".into(), value.clone()),
            Aspect::Selected => Matcher::Attribute("aria-selected".into(), value.clone()),
            Aspect::Enabled => Matcher::Enabled(value == "true"),
            Aspect::Checked => Matcher::Checked(value == "true"),
            Aspect::Value => Matcher::Value(self.value(value)?),
            Aspect::Gone => Matcher::Hidden,
        };
        let texts = locator.texts_mut().map(|text| text.clone()).collect_vec();
        let is_sure = texts
            .iter()
            .all(|text| is_lasting(text) && (is_exact || !has_a_number(text)));
        (is_sure || self.probe.action.locator.as_ref() == Some(&locator))
            .then(|| Assertion::Element(self.tab(), locator, matcher))
    }

    /// A day that was picked from a calendar is in whichever month the calendar shows.
    fn value(&self, value: &str) -> Option<Expected> {
        pattern!(DIGITS, r"[0-9]+");
        if let Some(text) = self
            .entered(value)
            .or(Some(value).filter(|value| is_lasting(value)))
        {
            return Some(Expected::Text(text.to_owned()));
        }
        super::values::dates::find(value)?;
        let numbers = DIGITS.find_iter(value).collect_vec();
        let picked = numbers
            .iter()
            .rfind(|number| number.as_str().parse::<u32>().ok() == self.probe.label.parse().ok());
        let (start, day, end) = picked.map_or((value, "", ""), |day| {
            (&value[..day.start()], day.as_str(), &value[day.end()..])
        });
        Some(Expected::Pattern(format!(
            "^{}{day}{}$",
            expected::escape(start, false),
            expected::escape(end, false)
        )))
    }

    fn proves(&self, change: &Change) -> String {
        let (lang, is_on) = (self.lang, change.value == "true");
        let said = quote(&change.value, lang);
        let pick = |en: &str, ja: &str| lang.pick(en, ja).to_owned();
        match change.kind {
            Aspect::Echo => pick("shows what was entered", "入力した値が表示される"),
            Aspect::Dialog if change.value.is_empty() => pick("opens a dialog", "ダイアログが開く"),
            Aspect::Dialog => tr!(lang, "opens the dialog {said}", "ダイアログ{said}が開く"),
            Aspect::Rows => pick("changes the list", "一覧が変わる"),
            Aspect::FirstRow => tr!(lang, "puts {said} first", "{said}が先頭になる"),
            Aspect::Pressed | Aspect::Checked if is_on => pick("turns it on", "オンになる"),
            Aspect::Pressed | Aspect::Checked => pick("turns it off", "オフになる"),
            Aspect::Expanded if is_on => pick("expands it", "展開される"),
            Aspect::Expanded => pick("collapses it", "折りたたまれる"),
            Aspect::Selected => pick("selects it", "選択される"),
            Aspect::Enabled if is_on => pick("enables a control", "別の要素が有効になる"),
            Aspect::Enabled => pick("disables a control", "別の要素が無効になる"),
            Aspect::Value => pick("sets the value", "値が設定される"),
            Aspect::Gone => tr!(lang, "hides {said}", "{said}が消える"),
            Aspect::Invalid => String::new(),
            _ if !said.contains(char::is_alphabetic) => String::new(),
            _ => tr!(lang, "shows {said}", "{said}が表示される"),
        }
    }
}
