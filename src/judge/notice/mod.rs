//! Would a later step of a test fail if one of its actions had done nothing?
//!
//! A control is tested if some step would. The fault runner finds out for sure, and so checks these rules.

mod action;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::action::Action;
use super::outcome::expects_an_error;
use super::table::{Rule, decide, rule};
use super::volatile::has_a_number;
use crate::evidence::recording::Call;
use crate::evidence::sight::{EarlierValue, Topic};
use crate::lang::{Lang, tr};

/// What a later step would do without the action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Fails,
    /// It rests on the action in a way that the page does not show.
    MayFail,
    /// It seems to check the action, and says nothing of the app.
    Passes(WhyNot),
}

/// Why something that a passing test came to is not tested. The later a reason stands here, the nearer the test came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhyNot {
    NoAssertion,
    HeldBefore,
    ContentUnchecked,
    ContentUnread,
    Overruled,
    SameValue,
    NeverSent,
    OnlyReadBack,
    NeverRead,
}

impl WhyNot {
    pub fn explain(self, lang: Lang) -> String {
        match self {
            Self::NoAssertion => tr!(
                lang,
                "A passing test got here and asserted nothing afterwards.",
                "成功したテストが操作しましたが、その後に何も検証していません。"
            ),
            Self::HeldBefore => tr!(
                lang,
                "A test operates it, but the later checks would pass if it did nothing.",
                "テストは操作していますが、何も起こらなくても、その後の検証は成功します。"
            ),
            Self::ContentUnchecked => tr!(
                lang,
                "A test opens it, but checks nothing of its own content.",
                "テストは開いていますが、このページ固有の内容を検証していません。"
            ),
            Self::ContentUnread => tr!(
                lang,
                "A test sees it, but no assertion reads its data.",
                "テスト中に表示されますが、そのデータを検証するアサーションがありません。"
            ),
            Self::Overruled => tr!(
                lang,
                "A test chooses it, and then another option of its group.",
                "テストは選択した後、同じグループの別の選択肢を選んでいます。"
            ),
            Self::SameValue => tr!(
                lang,
                "A test enters the value that it already had.",
                "テストは、すでに入っていた値と同じ値を入力しています。"
            ),
            Self::NeverSent => tr!(
                lang,
                "A test enters a value, but never sends it.",
                "テストは値を入力していますが、送信していません。"
            ),
            Self::OnlyReadBack => tr!(
                lang,
                "A test only reads back what it entered, before the app has used it.",
                "テストは、アプリが値を使う前に、入力した値を読み返しているだけです。"
            ),
            Self::NeverRead => tr!(
                lang,
                "A test enters a value and sends it, but no check looks for that value.",
                "テストは値を入力して送信していますが、その値を検証していません。"
            ),
        }
    }
}

impl Action<'_> {
    /// `None` if nothing ties the later step with this index to the action.
    pub fn noticed_by(self, later: usize) -> Option<Notice> {
        let later = Self::new(self.recording, later);
        decide(RULES, |ask| ask(self, later)).map(|ruling| ruling.answer)
    }

    /// Each step up to the test's last assertion that has to do with the action.
    pub fn notices(self) -> impl Iterator<Item = (usize, Notice)> {
        let later = self.later().map(|later| later.index);
        later.filter_map(move |later| Some((later, self.noticed_by(later)?)))
    }

    /// Whether the step is a check that finds only what the test itself has put into a field.
    pub fn reads_an_entry_back(self) -> bool {
        let notice = self.cause().and_then(|cause| cause.noticed_by(self.index));
        notice == Some(Notice::Passes(WhyNot::OnlyReadBack))
    }

    /// `None` if a later step would notice.
    pub fn why_not_tested(self) -> Option<WhyNot> {
        let mut stated = None;
        for (_, notice) in self.notices() {
            match notice {
                Notice::Fails | Notice::MayFail => return None,
                Notice::Passes(why) => stated = Some(why),
            }
        }
        Some(if self.later().next().is_none() {
            WhyNot::NoAssertion
        } else if let Some(why) = stated {
            why
        } else if !self.is_an_entry() || self.writes() {
            WhyNot::HeldBefore
        } else if self.sender().is_some() {
            WhyNot::NeverRead
        } else {
            WhyNot::NeverSent
        })
    }
}

/// It is given the action, and then the later step.
type Ask = fn(Action, Action) -> Option<Notice>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, field_had_that_value),
    rule!(Seen, check_only_reads_the_field_back),
    rule!(Seen, step_failed_before_it),
    rule!(Seen, step_looks_for_the_entry),
    rule!(Seen, step_finds_what_it_stored),
    rule!(Seen, it_changed_what_the_step_counts),
    rule!(Seen, step_met_a_control_that_it_brought),
    rule!(Seen, it_cleared_the_way),
    rule!(Seen, entry_was_refused),
    rule!(Seen, entry_was_a_query),
    rule!(Seen, entry_went_into_a_figure),
    rule!(Markup, form_requires_the_entry),
    rule!(Unopposed, form_may_require_the_entry),
    rule!(Unopposed, step_saw_the_data_after_it),
    rule!(Unopposed, trace_cannot_say),
];

fn field_had_that_value(action: Action, _: Action) -> Option<Notice> {
    let is_the_same = action.step().earlier_value == Some(EarlierValue::Same);
    (is_the_same && !action.writes()).then_some(Notice::Passes(WhyNot::SameValue))
}

/// The browser keeps what is typed into a field, whether or not the app ever looks at it.
fn check_only_reads_the_field_back(action: Action, later: Action) -> Option<Notice> {
    let is_the_browsers = action.control()?.field.is_some() && later.reads_the_field_of(action);
    let mut since = action.until(later);
    let is_untouched = !since.any(|step| step.writes() || step.replaces_the_page());
    (is_the_browsers && is_untouched).then_some(Notice::Passes(WhyNot::OnlyReadBack))
}

fn step_failed_before_it(action: Action, later: Action) -> Option<Notice> {
    (later.cause()?.index == action.index).then_some(Notice::Fails)
}

fn step_looks_for_the_entry(action: Action, later: Action) -> Option<Notice> {
    let has_come_since = later.cause()?.index > action.index && action.is_a_choice_or_an_entry();
    let looks_for_it = || later.mentions(action) || later.reads_the_field_of(action);
    // Another field may have been given the same value.
    let is_its_own = || action.lasts_until(later) && !later.reads_an_entry_back();
    (has_come_since && looks_for_it() && is_its_own()).then_some(Notice::Fails)
}

/// A field that still has its new value after a reload has had it in every snapshot since it was filled.
fn step_finds_what_it_stored(action: Action, later: Action) -> Option<Notice> {
    let entry = later.cause().filter(|cause| cause.index < action.index)?;
    let is_read_anew = action.until(later).skip(1).any(Action::replaces_the_page);
    (action.writes() && entry.is_an_entry() && is_read_anew).then_some(Notice::Fails)
}

/// An entry that was never sent is gone once the test opens another page, whatever its locator finds there.
fn it_changed_what_the_step_counts(action: Action, later: Action) -> Option<Notice> {
    let shaped_by = &later.step().reliance.shaped_by;
    let has_lasted = || !action.is_an_entry() || action.lasts_until(later);
    (shaped_by.contains(&(action.index as u32)) && has_lasted()).then_some(Notice::MayFail)
}

/// The same locator, such as that of a Save button, found another control before the action.
fn step_met_a_control_that_it_brought(action: Action, later: Action) -> Option<Notice> {
    let is_next = later.step().operates() && action.next_action()?.index == later.index;
    let target = later.control().filter(|_| is_next)?;
    let was_there = action.controls_in_view().any(|own| own.key == target.key);
    (!was_there && action.step().observed().has_moved()).then_some(Notice::MayFail)
}

/// A trace has no layout, so whatever the action closed may have covered the next control.
fn it_cleared_the_way(action: Action, later: Action) -> Option<Notice> {
    let is_a_click = later.step().operates() && !later.step().call.is_typing();
    let is_on_that_page = || !action.until(later).skip(1).any(Action::replaces_the_page);
    (is_a_click && action.closes_something() && is_on_that_page()).then_some(Notice::MayFail)
}

fn entry_was_refused(action: Action, later: Action) -> Option<Notice> {
    let is_an_answer = later.cause()?.index == action.sender()?.index;
    let named = later
        .step()
        .element
        .as_ref()
        .and_then(|message| message.field.as_deref());
    let is_about_it = named
        .zip(action.field_name())
        .is_none_or(|(named, own)| named == own);
    let is_a_refusal =
        || expects_an_error(later.step()) || action.sender().is_some_and(Action::is_refused);
    (is_an_answer && is_about_it && is_a_refusal()).then_some(Notice::MayFail)
}

/// A search, a filter or an export stores nothing, so what comes of it is made of its entries.
fn entry_was_a_query(action: Action, later: Action) -> Option<Notice> {
    let sender = action.sender()?;
    let stores = sender.writes() && sender.step().observed().download.is_none();
    let is_its_result = later.cause()?.index == sender.index && later.looks_at_content();
    (!stores && is_its_result).then_some(Notice::MayFail)
}

/// A total or a date may be made of an entry without repeating it.
fn entry_went_into_a_figure(action: Action, later: Action) -> Option<Notice> {
    let sender = action.sender().or(action.next_click())?;
    let is_a_figure = later.cause()?.index >= sender.index
        && later.step().topic() == Topic::Content
        && later.step().value.as_deref().is_some_and(has_a_number);
    let is_explained = || {
        let mut numbers = sender
            .earlier_entries()
            .filter(|entry| entry.enters_a_number());
        numbers.any(|entry| later.mentions(entry))
    };
    let may_count = action.enters_a_number() || action.is_a_choice();
    (is_a_figure && may_count && !is_explained()).then_some(Notice::MayFail)
}

fn form_requires_the_entry(action: Action, later: Action) -> Option<Notice> {
    let is_needed =
        action.is_required() && action.step().earlier_value != Some(EarlierValue::Other);
    let sender = action
        .sender()
        .filter(|sender| is_needed && sender.index < later.index)?;
    sender
        .noticed_by(later.index)
        .filter(|notice| !matches!(notice, Notice::Passes(_)))
}

/// A form that marks no field as required still needs something, and asks for that first.
fn form_may_require_the_entry(action: Action, later: Action) -> Option<Notice> {
    let sender = action
        .sender()
        .filter(|sender| sender.index < later.index)?;
    let was_empty = action.step().earlier_value != Some(EarlierValue::Other);
    let is_the_first = || {
        sender
            .earlier_entries()
            .last()
            .is_some_and(|first| first.index == action.index)
    };
    let is_needed = was_empty
        && !action.is_a_choice()
        && is_the_first()
        && !action.form_marks_what_it_requires();
    let notice = sender.noticed_by(later.index).filter(|_| is_needed)?;
    (!matches!(notice, Notice::Passes(_))).then_some(Notice::MayFail)
}

/// What a write left in the app shows only on a later page, and no snapshot has that page without it.
fn step_saw_the_data_after_it(action: Action, later: Action) -> Option<Notice> {
    let has_come_since = later.cause()?.index > action.index;
    let may_be_data = later.step().operates() || later.looks_at_content();
    let has_stored = || action.writes() && !action.is_refused();
    (has_come_since && may_be_data && has_stored()).then_some(Notice::MayFail)
}

/// A screenshot, a script or a request of the test's own may have seen anything. So may the locator of the next action,
/// but that is no reason to credit an entry, which seldom brings the next control.
fn trace_cannot_say(action: Action, later: Action) -> Option<Notice> {
    let is_next = || {
        action
            .next_action()
            .is_some_and(|next| next.index == later.index)
    };
    let may_rest_on_it = later.step().call == Call::Assertion || is_next() && !action.is_an_entry();
    (later.step().reliance.is_unknown && may_rest_on_it).then_some(Notice::MayFail)
}
