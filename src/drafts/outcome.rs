//! Whether the app accepted a form.

use itertools::Itertools;

use super::run::Run;
use crate::dom::changes::{Aspect, Change};
use crate::dom::messages::Tone;
use crate::risk::wording;
use crate::text::pattern;
use crate::urls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    Rejected,
    Unknown,
}

// Wording decides only where the reply, the markup and the comparison do not.
pattern!(
    THANKING,
    r"(?i)\b(thanks?|success\w*|saved|created|added|updated|sent|applied|completed?|done|welcome)\b|ありがとう|しました|完了|受け?付け"
);

impl Run<'_> {
    fn texts(&self) -> impl Iterator<Item = &Change> {
        self.effect.changes.iter().filter(|change| change.is_text())
    }

    fn alerts(&self) -> impl Iterator<Item = &str> {
        let alerts = self
            .report
            .dialogs
            .iter()
            .filter(|dialog| dialog.kind == "alert");
        alerts.map(|dialog| dialog.message.as_str())
    }

    fn has_written(&self) -> bool {
        self.report
            .own_writes()
            .any(|write| write.status.is_some_and(|status| status < 400))
    }

    /// The browser itself did not send the form.
    pub fn is_refused_by_browser(&self) -> bool {
        let has_objected = self
            .report
            .inputs
            .iter()
            .any(|input| input.refusal.is_some());
        has_objected
            && !self.has_moved()
            && self.effect.form_stays
            && self.report.own_writes().next().is_none()
    }

    /// What the page newly has against the form.
    pub fn complaints(&self) -> impl Iterator<Item = &Change> {
        let is_unsent = !self.has_written() && !self.has_moved();
        self.effect
            .changes
            .iter()
            .filter(move |change| match (change.kind, change.tone) {
                (Aspect::Invalid, _) => true,
                (_, Some(tone)) => tone == Tone::Error,
                _ if !change.is_text() || change.in_record => false,
                _ if change.field.is_some()
                    && is_unsent
                    && !THANKING.is_match(&change.value)
                    && !self.has_a_result() =>
                {
                    self.effect.form_stays
                }
                (Aspect::Text, _) if !self.effect.form_stays => false,
                _ => wording::refuses(&change.value),
            })
    }

    fn has_a_result(&self) -> bool {
        let shows = |kind| self.changes(kind).next().is_some();
        shows(Aspect::Echo)
            || shows(Aspect::Dialog)
            || shows(Aspect::Heading)
            || shows(Aspect::Title)
    }

    pub fn refusing_alert(&self) -> Option<&str> {
        self.alerts().find(|message| wording::refuses(message))
    }

    fn is_refused(&self) -> bool {
        pattern!(FAILURE, r"(?i)[/?&](errors?|fail(ed|ure)?)\b");
        let after = self.effect.url_after.as_deref().unwrap_or_default();
        let is_sent_away = FAILURE.is_match(after)
            || urls::is_login(after)
                && !urls::is_login(&self.effect.url_before)
                && !self.is_thanked();
        self.is_refused_by_browser()
            || self
                .report
                .own_writes()
                .any(|write| write.says_error || write.status >= Some(400))
            || self.complaints().next().is_some()
            || self.refusing_alert().is_some()
            || self.has_moved() && is_sent_away
    }

    fn is_thanked(&self) -> bool {
        let is_read = |change: &&Change| {
            change.kind == Aspect::Message || self.is_on_the_same_page() && !change.in_record
        };
        self.texts().any(|text| text.tone == Some(Tone::Success))
            || self
                .texts()
                .filter(is_read)
                .map(|text| &*text.value)
                .chain(self.alerts())
                .any(|text| THANKING.is_match(text))
    }

    fn answer(&self) -> (Option<&str>, Vec<&str>) {
        let said = self.effect.changes.iter().filter(|change| {
            change.is_text() || matches!(change.kind, Aspect::Title | Aspect::Heading)
        });
        (
            self.effect.url_after.as_deref().map(urls::without_query),
            said.map(|change| &*change.value)
                .chain(self.alerts())
                .collect_vec(),
        )
    }

    /// `spoilt` are the runs that were meant to be refused.
    pub fn outcome(&self, spoilt: &[&Run]) -> Outcome {
        if self.is_refused() {
            return Outcome::Rejected;
        }
        if self.is_thanked() || self.report.has_changed_a_record() || self.effect.download.is_some()
        {
            return Outcome::Accepted;
        }
        let spoilt = spoilt
            .iter()
            .filter(|other| !other.is_refused_by_browser())
            .collect_vec();
        let is_in_place_of_a_refusal = spoilt.iter().any(|other| {
            let mut complaints = other.complaints();
            complaints.any(|complaint| self.texts().any(|text| text.place == complaint.place))
        });
        let is_answered_alike = spoilt.iter().any(|other| other.answer() == self.answer());
        let is_shown = self.changes(Aspect::Echo).next().is_some();
        // A page that answers a POST itself is, as a rule, the form again.
        let is_stored = self.report.own_writes().any(|write| {
            write
                .status
                .is_some_and(|status| !write.is_page || status >= 300)
        });
        let has_an_answer =
            self.texts().any(|text| !text.in_record) || self.alerts().next().is_some();
        match () {
            () if is_shown && !is_in_place_of_a_refusal => Outcome::Accepted,
            () if !self.effect.form_stays && !is_answered_alike => Outcome::Accepted,
            // The app gave a bad input the same answer: it takes either, or neither.
            () if is_answered_alike
                && self.effect.form_stays
                && has_an_answer
                && !self.has_moved() =>
            {
                Outcome::Rejected
            }
            () if is_in_place_of_a_refusal => Outcome::Unknown,
            () if !self.effect.form_stays
                || is_stored
                || self.has_moved() && !self.has_written() =>
            {
                Outcome::Accepted
            }
            () if self.has_written() => Outcome::Unknown,
            () if self.has_a_result() || self.changes(Aspect::Rows).next().is_some() => {
                Outcome::Accepted
            }
            () if self
                .texts()
                .any(|text| text.value.contains(char::is_numeric)) =>
            {
                Outcome::Accepted
            }
            () if has_an_answer && spoilt.iter().any(|other| other.is_refused()) => {
                Outcome::Accepted
            }
            () => Outcome::Unknown,
        }
    }
}
