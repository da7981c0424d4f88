//! Turns one change of a page into an assertion that will hold on another day.

use itertools::Itertools;

use super::assertions::Scene;
use super::check::Check;
use super::probe::ProbeKind;
use crate::board::route::UNIQUE;
use crate::dom::changes::{Aspect, Change};
use crate::dom::locator::parts::{Locator, Part};
use crate::evidence::recording::Call;
use crate::judge::volatile::{has_a_number, is_an_amount, is_lasting, lasting_parts, read_date};
use crate::lang::tr;
use crate::playwright::assertion::{Assertion, Expected, Matcher};
use crate::playwright::change::{assertion_of, will_last};
use crate::playwright::expected::{self, quote};
use crate::playwright::template;
use crate::text::js::regex_escape;
use crate::text::pattern;

/// What an action put into a field's text, if the rest of that text may be another on the next run.
fn inserted(change: &Change) -> Option<Expected> {
    let earlier = change.earlier.as_deref().filter(|text| !is_lasting(text))?;
    let (start, end) = change.value.split_once(earlier)?;
    let new = [start.trim(), end.trim()]
        .into_iter()
        .find(|part| !part.is_empty())?;
    (is_lasting(new) && !earlier.contains(new)).then(|| Expected::Pattern(regex_escape(new)))
}

impl Scene<'_> {
    /// What a step entered, as the test writes it, if it comes to this text.
    pub fn entered(&self, text: &str) -> Option<&str> {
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
        let is_repeated = twins.map(|twins| {
            twins
                .iter()
                .any(|twin| lasting_parts(&twin.value) == lasting_parts(&change.value))
        });
        // A price may depend on the day of the week.
        let is_dated = self
            .steps
            .iter()
            .any(|step| step.value.as_deref().is_some_and(template::has_a_day))
            || self
                .probe
                .inputs
                .iter()
                .any(|input| read_date(&input.held).is_some());
        let is_doubtful = is_repeated == Some(false)
            || change.is_text() && is_dated
            || is_repeated.is_none() && change.kind == Aspect::Text && !is_an_amount(&change.value);
        let (exact, loose) = (self.assertion(change, true), self.assertion(change, false));
        let is_data = matches!(change.kind, Aspect::Rows | Aspect::FirstRow)
            || change.in_record
                && change.kind != Aspect::Echo
                && self.probe.action.locator.as_ref() != Some(&change.locator);
        let looser = loose.filter(|_| !is_data);
        let needs_same_data = exact != looser;
        let assertion = if is_doubtful && has_a_number(&change.value) || self.data_persists {
            looser.clone()
        } else {
            exact
        }?;
        let needs_same_data = needs_same_data && Some(&assertion) != looser.as_ref();
        let is_the_outcome =
            self.probe.kind == ProbeKind::Form && change.tone.is_some() && !needs_same_data;
        Some(Check {
            assertion,
            proves: self.proves(change),
            needs_same_data,
            looser: looser.filter(|_| needs_same_data),
            is_the_outcome,
            is_an_extra: false,
            is_of_a_list: change.in_record
                && (change.kind == Aspect::Text
                    || change.kind == Aspect::Echo && !change.value.contains(UNIQUE)),
            is_a_message: change.kind == Aspect::Message
                || change.kind == Aspect::Echo && !change.in_record,
        })
    }

    fn assertion(&self, change: &Change, is_exact: bool) -> Option<Assertion> {
        let (mut locator, value) = (change.locator.clone(), &change.value);
        let assertion = match change.kind {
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
            Aspect::Value => {
                let earlier = change.earlier.as_deref().and_then(|earlier| {
                    self.entered(earlier)
                        .or(Some(earlier).filter(|text| is_lasting(text)))
                });
                let value = self.value(value).filter(|_| {
                    is_exact
                        || !has_a_number(value)
                        || self.probe.kind != ProbeKind::Control
                        || read_date(value).is_some()
                });
                let matcher = value
                    .or_else(|| inserted(change))
                    .map(Matcher::Value)
                    .or_else(|| Some(Matcher::OtherValue(earlier?.to_owned())))?;
                Assertion::Element(self.tab(), locator, matcher)
            }
            _ => assertion_of(change, self.tab(), is_exact)?,
        };
        let is_sure = |locator: &Locator| {
            will_last(locator, is_exact) || self.probe.action.locator.as_ref() == Some(locator)
        };
        match &assertion {
            Assertion::Element(_, locator, _) if !is_sure(locator) => None,
            _ => Some(assertion),
        }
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
        read_date(value)?;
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
        let value = match change.kind {
            Aspect::Control | Aspect::Gone => self.run.label_for(&change.value),
            _ => &change.value,
        };
        let said = quote(value, lang);
        let name = match change.locator.0.last() {
            Some(Part::Named(_, name) | Part::By(_, name)) => {
                quote(self.run.label_for(&name.text), lang)
            }
            _ => tr!(lang, "a control", "別の要素"),
        };
        let is_another = self.probe.action.locator.as_ref() != Some(&change.locator);
        match change.kind {
            Aspect::Echo => tr!(lang, "shows what was entered", "入力した値が表示される"),
            Aspect::Dialog if change.value.is_empty() => {
                tr!(lang, "opens a dialog", "ダイアログが開く")
            }
            Aspect::Dialog => tr!(lang, "opens the dialog {said}", "ダイアログ{said}が開く"),
            Aspect::Rows => tr!(lang, "changes the list", "一覧が変わる"),
            Aspect::FirstRow => tr!(lang, "puts {said} first", "{said}が先頭になる"),
            Aspect::Checked | Aspect::Value if self.probe.kind == ProbeKind::Form => String::new(),
            Aspect::Pressed | Aspect::Checked if is_another => match is_on {
                true => tr!(lang, "turns on {name}", "{name}がオンになる"),
                false => tr!(lang, "turns off {name}", "{name}がオフになる"),
            },
            Aspect::Pressed | Aspect::Checked if is_on => tr!(lang, "turns it on", "オンになる"),
            Aspect::Pressed | Aspect::Checked => tr!(lang, "turns it off", "オフになる"),
            Aspect::Expanded if is_on => tr!(lang, "expands it", "展開される"),
            Aspect::Expanded => tr!(lang, "collapses it", "折りたたまれる"),
            Aspect::Selected => tr!(lang, "selects it", "選択される"),
            Aspect::Enabled if is_on => tr!(lang, "enables {name}", "{name}が有効になる"),
            Aspect::Enabled => tr!(lang, "disables {name}", "{name}が無効になる"),
            Aspect::Value => tr!(lang, "sets the value", "値が設定される"),
            // Its icon is part of its name.
            Aspect::Control if value == self.probe.label => {
                tr!(lang, "changes its state", "状態が変わる")
            }
            Aspect::Gone => tr!(lang, "hides {said}", "{said}が消える"),
            Aspect::Invalid => String::new(),
            _ if !said.contains(char::is_alphabetic) => String::new(),
            _ => tr!(lang, "shows {said}", "{said}が表示される"),
        }
    }
}
