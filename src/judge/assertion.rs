//! Which assertion would notice that this step failed?
//!
//! The judge weighs each sign that the step left. Proof suggests the best one, and a draft asserts the best few.

use std::sync::Arc;

use itertools::Itertools;

use super::table::{Rule, decide, rule};
use super::volatile::{has_a_number, is_an_amount, is_lasting};
use crate::dom::Locator;
use crate::dom::changes::{Aspect, Change};
use crate::dom::outline::Control;
use crate::evidence::observation::Observation;
use crate::text::words;

/// Something that a test could assert after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign<'a> {
    Download(&'a str),
    Alert(&'a str),
    Popup,
    Change(&'a Change),
    /// The tab has another address.
    Address,
    /// The server answered the step's request.
    Reply,
}

/// How much an assertion of a sign is worth, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    /// It says what the step was for.
    Strong,
    Fair,
    /// It says little, or may not hold on another day.
    Weak,
    /// It would hold without the step, or records a refusal.
    Nothing,
}

/// What kind of step is to be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    OpensAPage,
    /// It fills in a field, or a whole form and sends it.
    EntersValues,
    OperatesAControl,
}

/// A step, and what came of it.
pub struct Action<'a> {
    pub deed: Deed,
    pub seen: &'a Observation,
    /// The locator and the label of the control that the step operated.
    pub locator: Option<&'a Locator>,
    pub label: &'a str,
    /// All controls that its test saw.
    pub controls: &'a [Arc<Control>],
    pub writes: bool,
    /// The tab's path is the same afterwards.
    pub stays_on_its_page: bool,
    /// The app may hold other records when the assertion runs.
    pub data_may_change: bool,
}

impl<'a> Action<'a> {
    /// The signs that are worth an assertion, the best first.
    pub fn signs(&self) -> Vec<(Sign<'a>, Worth)> {
        let seen = self.seen;
        let mut signs = Vec::from_iter(seen.download.as_deref().map(Sign::Download));
        signs.extend(seen.alert().map(Sign::Alert));
        signs.extend(seen.opens_tab.map(|_| Sign::Popup));
        // Of two changes of one aspect, the control's own comes first, then a message with a tone, then a sum of money.
        let changes = seen.changes().sorted_by_key(|change| {
            let is_an_amount = is_an_amount(&change.value);
            (
                change.kind,
                !self.is_own(change),
                change.tone.is_none(),
                !is_an_amount,
            )
        });
        signs.extend(changes.map(Sign::Change));
        signs.extend(seen.url.as_ref().map(|_| Sign::Address));
        signs.push(Sign::Reply);
        let weigh = |sign| Some((sign, decide(RULES, |ask| ask(self, sign))?.answer));
        let weighed = signs.into_iter().filter_map(weigh);
        let worthwhile = weighed.filter(|(_, worth)| *worth != Worth::Nothing);
        worthwhile.sorted_by_key(|(_, worth)| *worth).collect()
    }

    /// Whether a change is to the control that the step operated.
    pub fn is_own(&self, change: &Change) -> bool {
        self.locator == Some(&change.locator)
    }
}

impl<'a> Sign<'a> {
    /// The change, if it is of one of these aspects.
    fn change_of(self, aspects: &[Aspect]) -> Option<&'a Change> {
        match self {
            Self::Change(change) if aspects.contains(&change.kind) => Some(change),
            _ => None,
        }
    }
}

type Ask = fn(&Action, Sign) -> Option<Worth>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, browser_itself_reacted),
    rule!(Seen, any_page_has_some_text),
    rule!(Seen, typing_alone_showed_it),
    rule!(Seen, any_load_would_remove_it),
    rule!(Seen, entry_is_shown),
    rule!(Seen, control_only_holds_its_value),
    rule!(Seen, text_repeats_the_label),
    rule!(Seen, text_will_not_last),
    rule!(Seen, other_records_would_change_it),
    rule!(Seen, address_changed),
    rule!(Seen, server_only_replied),
    rule!(Markup, field_is_marked_invalid),
    rule!(Markup, control_is_only_an_icon),
    rule!(Markup, page_announces_it),
    rule!(Markup, page_shows_it),
];

fn browser_itself_reacted(_: &Action, sign: Sign) -> Option<Worth> {
    let is_an_event = matches!(sign, Sign::Download(_) | Sign::Alert(_) | Sign::Popup);
    is_an_event.then_some(Worth::Strong)
}

/// All of a page's text is new when it opens, and none of that says which page it is.
fn any_page_has_some_text(action: &Action, sign: Sign) -> Option<Worth> {
    sign.change_of(&[Aspect::Echo, Aspect::Message, Aspect::Text])?;
    (action.deed == Deed::OpensAPage).then_some(Worth::Nothing)
}

/// A preview shows what was typed, whatever is clicked afterwards.
fn typing_alone_showed_it(action: &Action, sign: Sign) -> Option<Worth> {
    sign.change_of(&[Aspect::Echo])?;
    let is_idle =
        action.deed == Deed::OperatesAControl && !action.writes && action.stays_on_its_page;
    is_idle.then_some(Worth::Nothing)
}

/// Loading a page closes its menus.
fn any_load_would_remove_it(action: &Action, sign: Sign) -> Option<Worth> {
    sign.change_of(&[Aspect::Gone])?;
    (action.seen.has_moved() && !action.writes).then_some(Worth::Nothing)
}

fn entry_is_shown(_: &Action, sign: Sign) -> Option<Worth> {
    sign.change_of(&[Aspect::Echo]).map(|_| Worth::Strong)
}

/// That a box is ticked says least about what it is for.
fn control_only_holds_its_value(action: &Action, sign: Sign) -> Option<Worth> {
    let change = sign.change_of(&[Aspect::Checked, Aspect::Value])?;
    action.is_own(change).then_some(Worth::Weak)
}

/// A tooltip appears under the pointer, even if the control is dead.
fn text_repeats_the_label(action: &Action, sign: Sign) -> Option<Worth> {
    let change = sign.change_of(&[Aspect::Text])?;
    let repeats = words(action.label).contains(&words(&change.value));
    repeats.then_some(Worth::Nothing)
}

fn text_will_not_last(_: &Action, sign: Sign) -> Option<Worth> {
    let change = sign.change_of(&[Aspect::Text])?;
    (!is_lasting(&change.value)).then_some(Worth::Weak)
}

/// A message keeps its words when its number changes, so it is no such data.
fn other_records_would_change_it(action: &Action, sign: Sign) -> Option<Worth> {
    let Sign::Change(change) = sign else {
        return None;
    };
    let is_data = change.in_record && !action.is_own(change)
        || matches!(change.kind, Aspect::Rows | Aspect::FirstRow)
        || change.kind != Aspect::Message && has_a_number(&change.value);
    (is_data && action.data_may_change).then_some(Worth::Weak)
}

fn address_changed(action: &Action, sign: Sign) -> Option<Worth> {
    if sign != Sign::Address {
        None
    } else if action.stays_on_its_page {
        Some(Worth::Fair)
    } else {
        Some(Worth::Strong)
    }
}

/// A reply does not show that a user saw anything.
fn server_only_replied(_: &Action, sign: Sign) -> Option<Worth> {
    (sign == Sign::Reply).then_some(Worth::Weak)
}

fn field_is_marked_invalid(_: &Action, sign: Sign) -> Option<Worth> {
    sign.change_of(&[Aspect::Invalid]).map(|_| Worth::Nothing)
}

/// The name of such a control is that of its icon, which changes with the app's looks.
fn control_is_only_an_icon(action: &Action, sign: Sign) -> Option<Worth> {
    let change = sign.change_of(&[Aspect::Control])?;
    let control = action
        .controls
        .iter()
        .find(|own| own.name == change.value)?;
    control.traits.unnamed.then_some(Worth::Weak)
}

fn page_announces_it(_: &Action, sign: Sign) -> Option<Worth> {
    let announcements = [
        Aspect::Message,
        Aspect::Title,
        Aspect::Dialog,
        Aspect::Heading,
    ];
    sign.change_of(&announcements).map(|_| Worth::Strong)
}

fn page_shows_it(_: &Action, sign: Sign) -> Option<Worth> {
    matches!(sign, Sign::Change(_)).then_some(Worth::Fair)
}

#[cfg(test)]
mod tests {
    use super::Worth::{Fair, Nothing, Strong, Weak};
    use super::*;
    use crate::dom::Part;
    use crate::evidence::observation::NOTHING;
    use crate::judge::testing::check_table;

    fn kept<T>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }

    fn changed(aspect: Aspect, value: &str) -> Sign<'static> {
        Sign::Change(kept(Change::new(aspect, Part::MainHeading.into(), value)))
    }

    fn click() -> Action<'static> {
        Action {
            deed: Deed::OperatesAControl,
            seen: &NOTHING,
            locator: None,
            label: "Pin this note",
            controls: &[],
            writes: false,
            stays_on_its_page: true,
            data_may_change: true,
        }
    }

    #[test]
    #[rustfmt::skip]
    fn each_rule_decides_its_cases() {
        let moved = kept(Observation { url: Some("/b".into()), ..Observation::default() });
        let mut icon = Control { name: "x-lg".into(), ..Control::default() };
        icon.traits.unnamed = true;
        let own = Some(kept(Locator::from(Part::MainHeading)));
        let cases = [
            ("a download", (click(), Sign::Download("a.csv")), Some((Strong, "browser_itself_reacted"))),
            ("a banner", (Action { deed: Deed::OpensAPage, ..click() }, changed(Aspect::Message, "Sale")), Some((Nothing, "any_page_has_some_text"))),
            ("a preview", (click(), changed(Aspect::Echo, "Tea")), Some((Nothing, "typing_alone_showed_it"))),
            ("a closed menu", (Action { seen: moved, ..click() }, changed(Aspect::Gone, "Log")), Some((Nothing, "any_load_would_remove_it"))),
            ("a deleted row", (Action { seen: moved, writes: true, ..click() }, changed(Aspect::Gone, "Tea")), Some((Fair, "page_shows_it"))),
            ("a new row", (Action { writes: true, ..click() }, changed(Aspect::Echo, "Tea")), Some((Strong, "entry_is_shown"))),
            ("its own tick", (Action { locator: own, ..click() }, changed(Aspect::Checked, "true")), Some((Weak, "control_only_holds_its_value"))),
            ("another tick", (click(), changed(Aspect::Checked, "true")), Some((Fair, "page_shows_it"))),
            ("a tooltip", (click(), changed(Aspect::Text, "Pin")), Some((Nothing, "text_repeats_the_label"))),
            ("an age", (click(), changed(Aspect::Text, "Edited yesterday")), Some((Weak, "text_will_not_last"))),
            ("a count", (click(), changed(Aspect::Text, "3 notes")), Some((Weak, "other_records_would_change_it"))),
            ("a count of seeded data", (Action { data_may_change: false, ..click() }, changed(Aspect::Rows, "3")), Some((Fair, "page_shows_it"))),
            ("a query", (click(), Sign::Address), Some((Fair, "address_changed"))),
            ("a path", (Action { stays_on_its_page: false, ..click() }, Sign::Address), Some((Strong, "address_changed"))),
            ("a reply", (click(), Sign::Reply), Some((Weak, "server_only_replied"))),
            ("a refusal", (click(), changed(Aspect::Invalid, "true")), Some((Nothing, "field_is_marked_invalid"))),
            ("an icon", (Action { controls: kept([Arc::new(icon)]), ..click() }, changed(Aspect::Control, "x-lg")), Some((Weak, "control_is_only_an_icon"))),
            ("a message", (click(), changed(Aspect::Message, "Pinned 1 note")), Some((Strong, "page_announces_it"))),
        ];
        check_table(RULES, &cases, |ask, (action, sign)| ask(action, *sign));
    }

    #[test]
    fn a_new_page_is_known_by_its_title_then_its_address_and_last_by_its_controls() {
        let changes = [(Aspect::Control, "Pay"), (Aspect::Title, "Cart")]
            .map(|(aspect, value)| Arc::new(Change::new(aspect, Locator::default(), value)));
        let seen = Observation {
            url: Some("/cart".into()),
            changes: Some(changes.to_vec()),
            ..Observation::default()
        };
        let action = Action {
            seen: &seen,
            stays_on_its_page: false,
            ..click()
        };
        let order = action.signs().into_iter().map(|(sign, _)| sign);
        let [control, title] = changes.each_ref().map(|change| Sign::Change(change));
        assert_eq!(
            order.collect_vec(),
            [title, Sign::Address, control, Sign::Reply]
        );
    }
}
