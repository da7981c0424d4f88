//! Are controls on different pages, or with different keys, one component?
//!
//! Comparing every pair would take too long. Each rule gives a control signs instead, and two
//! controls that get the same sign from one rule are one, unless they were seen to do different things.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dom::identity::fold_label;
use crate::dom::outline::{Control, WidgetPart};
use crate::judge::table::{Rule, rule};
use crate::text::fingerprint;
use crate::urls::{self, without_query};
use crate::words::{ANY_MENU, BARE_VERB, DISMISSAL, ROW_SELECTION};

/// One control on one page, with what all tests showed of it.
pub struct Member<'m> {
    pub control: &'m Control,
    pub page: &'m str,
    /// The heading that the page had.
    pub heading: &'m str,
    /// Its key in the first of its languages, if it is in the frame of the app.
    pub frame_key: Option<&'m str>,
    /// A group of the config has it, and no evidence changes that.
    pub is_in_a_group: bool,
    /// The pattern of the address that it asks for or leads to.
    pub target: Option<Rc<str>>,
    /// The pattern of the address that its form is sent to.
    pub action: Option<Rc<str>>,
    /// The hashes of its label and markup, each with one of its neighbours.
    pub surroundings: &'m BTreeSet<&'m str>,
    /// The requests that operating it caused.
    pub writes: &'m BTreeSet<&'m str>,
    /// A hash of the control that brought it into view.
    pub opener: Option<u64>,
    /// Its label has a word that a test made up.
    pub quotes_test_data: bool,
    /// It saves, deletes, ends or pays.
    pub changes_data: bool,
}

/// The members that are one control.
pub struct Joined<'m> {
    /// Their indexes, in order.
    pub members: Vec<usize>,
    /// It is in the frame of the app, and counts once for all pages.
    pub is_shared: bool,
    /// The hash of its surroundings that most members have, which stays when one of its pages is not seen.
    pub surroundings: Option<&'m str>,
}

/// What a rule needs to know of the whole app.
struct Survey<'m> {
    /// The keys of the frame's controls that most pages have.
    everywhere: FxHashSet<&'m str>,
    /// For a dialog with fields, by page and title, a hash of those.
    dialogs: FxHashMap<(&'m str, &'m str), u64>,
    /// Surroundings that several controls of one page have, and that so tell nothing.
    ambiguous: FxHashSet<&'m str>,
    /// Two versions of the reader made the evidence, and their keys differ.
    has_two_readers: bool,
    /// The [`spot`] of each member.
    spots: FxHashSet<u64>,
}

type Signs = Vec<u64>;
type Ask = fn(&Member, &Survey) -> Signs;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, two_readers_saw_it_in_one_place),
    rule!(Seen, are_named_for_a_tests_data),
    rule!(Seen, are_choices_that_one_control_shows),
    rule!(Markup, are_in_the_frame_of_the_app),
    rule!(Markup, head_the_columns_of_one_page),
    rule!(Markup, are_boxes_with_one_name),
    rule!(Markup, have_the_same_spot),
    rule!(Markup, unfold_the_same_part),
    rule!(Markup, ask_for_the_same_address),
    rule!(Markup, are_in_forms_with_one_action),
    rule!(Markup, are_in_dialogs_with_the_same_fields),
    rule!(Classes, have_the_same_surroundings),
    rule!(Words, differ_only_by_a_plural),
    rule!(Words, select_rows),
];

/// Every member is in one of the results, alone if no rule joins it to another.
pub fn join<'m>(members: &'m [Member<'m>], has_two_readers: bool) -> Vec<Joined<'m>> {
    let survey = Survey::new(members, has_two_readers);
    let mut joined = Vec::new();
    for set in linked_by_signs(members, &survey) {
        let of_set = || set.iter().map(|&at| &members[at]);
        if send_different_requests(of_set()) && !survey.is_everywhere(&members[set[0]]) {
            joined.extend(set.iter().map(|&at| Joined {
                members: vec![at],
                is_shared: false,
                surroundings: None,
            }));
            continue;
        }
        let counts = of_set()
            .flat_map(|member| survey.telling_surroundings(member))
            .counts();
        let commonest = counts
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .max_by_key(|&(hash, count)| (count, hash));
        joined.push(Joined {
            is_shared: of_set().any(|member| survey.counts_once(member)),
            surroundings: commonest.map(|(hash, _)| hash),
            members: set,
        });
    }
    joined
}

/// Whatever they look like, controls that were seen to send different requests are not one.
fn send_different_requests<'m>(set: impl Iterator<Item = &'m Member<'m>>) -> bool {
    let writes = set
        .map(|member| member.writes)
        .filter(|writes| !writes.is_empty());
    writes
        .tuple_windows()
        .any(|(one, other)| one.is_disjoint(other))
}

/// The indexes of the members that have a sign in common, directly or through others.
fn linked_by_signs(members: &[Member], survey: &Survey) -> Vec<Vec<usize>> {
    // Each member points to an earlier one of its set, and the first of a set to itself.
    let mut earlier = Vec::from_iter(0..members.len());
    let first_of_set = |earlier: &mut [usize], mut at: usize| {
        while earlier[at] != at {
            earlier[at] = earlier[earlier[at]];
            at = earlier[at];
        }
        at
    };
    let mut first_with = FxHashMap::default();
    for (at, member) in members
        .iter()
        .enumerate()
        .filter(|(_, member)| !member.is_in_a_group)
    {
        for (number, rule) in RULES.iter().enumerate() {
            for sign in (rule.ask)(member, survey) {
                let own = first_of_set(&mut earlier, at);
                let other = first_of_set(
                    &mut earlier,
                    *first_with.entry((number, sign)).or_insert(at),
                );
                earlier[own.max(other)] = own.min(other);
            }
        }
    }
    let sets = (0..members.len()).into_group_map_by(|&at| first_of_set(&mut earlier, at));
    sets.into_values().collect()
}

fn sign(facts: impl Hash) -> Signs {
    vec![fingerprint(facts)]
}

/// A control that was read by two versions of Othello has two keys, but one place and one name.
fn two_readers_saw_it_in_one_place(
    &Member { control, page, .. }: &Member,
    survey: &Survey,
) -> Signs {
    if !survey.has_two_readers {
        return Signs::new();
    }
    sign((page, &control.slot, &control.role, &control.name))
}

/// Each test's record gives the control another label, but its markup stays.
fn are_named_for_a_tests_data(member: &Member, _: &Survey) -> Signs {
    let control = member.control;
    if !member.quotes_test_data || control.traits.in_record {
        return Signs::new();
    }
    sign((member.page, &control.role, &control.markup))
}

/// The options of a list differ only in data.
fn are_choices_that_one_control_shows(member: &Member, _: &Survey) -> Signs {
    let is_a_choice = member.control.traits.widget_part == Some(WidgetPart::Choice);
    if !is_a_choice || !member.writes.is_empty() {
        return Signs::new();
    }
    member.opener.map(sign).unwrap_or_default()
}

/// They sort by one column or another.
fn head_the_columns_of_one_page(&Member { control, page, .. }: &Member, _: &Survey) -> Signs {
    if control.traits.widget_part != Some(WidgetPart::ColumnButton) {
        return Signs::new();
    }
    sign((page, &control.dialog, &control.markup))
}

/// The form sends them as the values of one field, such as the people who share a bill.
fn are_boxes_with_one_name(&Member { control, page, .. }: &Member, _: &Survey) -> Signs {
    let name = control.name_of_its_boxes();
    name.map(|name| sign((page, &control.dialog, name)))
        .unwrap_or_default()
}

fn are_in_the_frame_of_the_app(member: &Member, survey: &Survey) -> Signs {
    if !survey.counts_once(member) {
        return Signs::new();
    }
    sign(member.frame_key)
}

/// Their pages differ only in their queries, or one is a dialog's, with an address below that of the page behind it.
fn have_the_same_spot(member: &Member, survey: &Survey) -> Signs {
    let mut spots = vec![spot(member.page, member)];
    if !acts_on_its_page(member.control) {
        let above = urls::paths_above(member.page).map(|above| spot(above, member));
        spots.extend(above.filter(|there| survey.spots.contains(there)));
    }
    spots
}

/// Such as a group of a side bar that no markup declares to be one. What it shows counts by itself.
fn unfold_the_same_part(&Member { control, .. }: &Member, _: &Survey) -> Signs {
    let is_plain = control.role != "tab" && control.dialog.is_none() && !control.traits.in_record;
    if !control.traits.unfolds || !is_plain || acts_on_its_page(control) {
        return Signs::new();
    }
    sign((fold_label(control.label()), &control.markup, &control.slot))
}

/// A feed's address is its record's with an ending, so the ending counts too.
/// Where a control names its address, the later rules about its looks say nothing.
fn ask_for_the_same_address(member: &Member, _: &Survey) -> Signs {
    let (Some(target), control) = (&member.target, member.control) else {
        return Signs::new();
    };
    let ending = control
        .target
        .as_deref()
        .map(|url| urls::without_file_ending(url).1);
    sign((
        target,
        ending,
        &control.traits.method,
        fold_label(control.label()),
    ))
}

/// The forms also begin with the same fields. A button's key may name its page, so its label counts instead.
fn are_in_forms_with_one_action(member: &Member, _: &Survey) -> Signs {
    let control = member.control;
    let (Some(form), Some(action), None) = (&control.form, &member.action, &member.target) else {
        return Signs::new();
    };
    if control.submits() {
        sign((action, &form.fields, fold_label(control.label())))
    } else if is_input(control) {
        sign((action, &form.fields, &control.key))
    } else {
        Signs::new()
    }
}

fn are_in_dialogs_with_the_same_fields(member: &Member, survey: &Survey) -> Signs {
    let (Some(title), None) = (&member.control.dialog, &member.target) else {
        return Signs::new();
    };
    let fields = survey.dialogs.get(&(member.page, title));
    fields
        .map(|fields| sign((fields, &member.control.key)))
        .unwrap_or_default()
}

/// They have the same label and markup, beside the same neighbour.
fn have_the_same_surroundings(member: &Member, survey: &Survey) -> Signs {
    if member.target.is_some() {
        return Signs::new();
    }
    survey
        .telling_surroundings(member)
        .into_iter()
        .map(fingerprint)
        .collect()
}

/// A count may come into a label, and make it plural.
fn differ_only_by_a_plural(&Member { control, page, .. }: &Member, _: &Survey) -> Signs {
    if control.takes_a_value() || acts_on_its_page(control) {
        return Signs::new();
    }
    let label = fold_label(control.label());
    sign((
        page,
        &control.dialog,
        &control.slot,
        &control.role,
        label.trim_end_matches('s'),
    ))
}

/// Selecting a row does the same in every list. What is then done with the row is another control.
fn select_rows(member: &Member, _: &Survey) -> Signs {
    let control = member.control;
    if control.role != "checkbox" || member.target.is_some() {
        return Signs::new();
    }
    let label = fold_label(control.label());
    if !ROW_SELECTION.has_word(&label) {
        return Signs::new();
    }
    sign((&control.markup, label))
}

impl<'m> Survey<'m> {
    fn new(members: &[Member<'m>], has_two_readers: bool) -> Self {
        let shared = members.iter().filter(|member| member.control.shared);
        let pages = shared.clone().map(|member| member.page).unique().count();
        let mut counts = shared.counts_by(|member| member.control.key.as_str());
        counts.retain(|_, count| *count * 5 >= pages * 3);
        let mut fields: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let (mut met, mut ambiguous) = (FxHashSet::default(), FxHashSet::default());
        for &Member {
            control,
            page,
            surroundings,
            ..
        } in members
        {
            if let Some(title) = control.dialog.as_deref()
                && control.takes_a_value()
            {
                fields.entry((page, title)).or_default().push(&control.key);
            }
            if !is_part_of_a_widget(control) {
                ambiguous.extend(
                    surroundings
                        .iter()
                        .filter(|&&hash| !met.insert((page, hash))),
                );
            }
        }
        Self {
            everywhere: counts.into_keys().collect(),
            dialogs: fields
                .into_iter()
                .map(|(dialog, keys)| (dialog, fingerprint(keys)))
                .collect(),
            ambiguous,
            has_two_readers,
            spots: members
                .iter()
                .map(|member| spot(member.page, member))
                .collect(),
        }
    }

    fn is_everywhere(&self, member: &Member) -> bool {
        member.control.shared && self.everywhere.contains(member.control.key.as_str())
    }

    fn counts_once(&self, member: &Member) -> bool {
        member.frame_key.is_some()
            && (self.is_everywhere(member) || !acts_on_its_page(member.control))
    }

    /// The surroundings by which a member may be joined to others.
    fn telling_surroundings<'o>(&self, member: &Member<'o>) -> Vec<&'o str> {
        if member.surroundings.is_empty() || is_tied_to_its_page(member) {
            return Vec::new();
        }
        let surroundings = member.surroundings.iter().copied();
        surroundings
            .filter(|hash| !self.ambiguous.contains(hash))
            .collect()
    }
}

/// The parts of a form or a dialog, and whatever acts on its page's data, look alike on pages where they do different things.
fn is_tied_to_its_page(member: &Member) -> bool {
    let control = member.control;
    let label = fold_label(control.label());
    let only_cancels = !control.traits.unnamed && !label.contains(' ') && DISMISSAL.is_in(&label);
    is_input(control)
        || matches!(
            control.traits.widget_part,
            Some(WidgetPart::Choice | WidgetPart::ColumnButton)
        )
        || control.target.is_some()
        || control.traits.icon_only && member.changes_data
        || acts_on_its_page(control)
        || only_cancels
        || control.dialog.is_some() && !is_part_of_a_widget(control)
}

/// "Save", "Delete" and "More" act on whatever their page shows, even from a header that many pages have.
fn acts_on_its_page(control: &Control) -> bool {
    !control.takes_a_value()
        && !control.traits.edits_text
        && (BARE_VERB.is_in(control.label()) || ANY_MENU.is_in(control.label()))
}

/// Such as an editor's button or a stepper's arrow, which a page may have several times.
fn is_part_of_a_widget(control: &Control) -> bool {
    control.traits.edits_text
        || control.traits.in_toolbar
        || control.traits.unnamed
        || control.traits.icon_only
        || control.role == "separator"
}

fn is_input(control: &Control) -> bool {
    control.submits() || control.takes_a_value() && !control.traits.edits_text
}

/// A hash of where a control would be on a page, under the same heading.
fn spot(
    page: &str,
    &Member {
        control, heading, ..
    }: &Member,
) -> u64 {
    fingerprint((
        without_query(page),
        fold_label(heading),
        &control.dialog,
        &control.slot,
        &control.key,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::controls;
    use crate::judge::testing::check_table;

    /// Two pages, each as its pattern and its markup.
    type Pages = [(&'static str, &'static str); 2];

    /// Runs `check` on the controls of two pages. It is also given the index of each page's first control.
    fn with_members<T>(pages: &Pages, check: impl FnOnce(Vec<Member>, [usize; 2]) -> T) -> T {
        let controls = pages.map(|(page, markup)| (page, controls(markup)));
        let all = Vec::from_iter(controls.iter().flat_map(|(page, own)| {
            own.iter().map(move |control| {
                (
                    *page,
                    control,
                    BTreeSet::from_iter(control.component.iter().map(String::as_str)),
                )
            })
        }));
        let no_writes = BTreeSet::new();
        let members = all.iter().map(|(page, control, surroundings)| Member {
            control,
            page,
            heading: "",
            frame_key: control.shared.then_some(&control.key),
            is_in_a_group: false,
            target: control.target.as_deref().map(Rc::from),
            action: control
                .form
                .as_ref()
                .and_then(|form| form.action.as_deref())
                .map(Rc::from),
            surroundings,
            writes: &no_writes,
            opener: Some(1),
            quotes_test_data: control.name.contains("3f9a1c"),
            changes_data: false,
        });
        check(members.collect(), [0, controls[0].1.len()])
    }

    #[test]
    fn each_component_is_joined_by_its_rule() {
        let on_two_pages = |markup| [("/a", markup), ("/b", markup)];
        let cases: [(Pages, _); _] = [
            (
                [
                    ("/a", "<input id=old aria-label=City>"),
                    ("/a", "<input id=new aria-label=City>"),
                ],
                Some("two_readers_saw_it_in_one_place"),
            ),
            (
                [
                    ("/a", "<button>Tea 3f9a1c</button>"),
                    ("/a", "<button>Mug 3f9a1c</button>"),
                ],
                Some("are_named_for_a_tests_data"),
            ),
            (
                [
                    ("/a", "<p role=option>Red</p>"),
                    ("/a", "<b></b><i role=option>Blue</i>"),
                ],
                Some("are_choices_that_one_control_shows"),
            ),
            (
                [
                    (
                        "/a",
                        "<table><tr><th scope=col><button>Name</button></table>",
                    ),
                    (
                        "/a",
                        "<table><tr><th scope=col><button>Age</button></table>",
                    ),
                ],
                Some("head_the_columns_of_one_page"),
            ),
            (
                [
                    ("/a", "<input type=checkbox name=for aria-label=Ann>"),
                    ("/a", "<p><input type=checkbox name=for aria-label=Bob></p>"),
                ],
                Some("are_boxes_with_one_name"),
            ),
            (
                on_two_pages("<header><form><input aria-label=Find></form></header>"),
                Some("are_in_the_frame_of_the_app"),
            ),
            (
                [
                    ("/a", "<input aria-label=Find>"),
                    ("/a/:id", "<input aria-label=Find>"),
                ],
                Some("have_the_same_spot"),
            ),
            (
                on_two_pages("<button aria-expanded=false>Configure</button>"),
                Some("unfold_the_same_part"),
            ),
            (
                on_two_pages("<a href=/all.csv download>Export</a>"),
                Some("ask_for_the_same_address"),
            ),
            (
                on_two_pages("<form action=/notes><input aria-label=Note></form>"),
                Some("are_in_forms_with_one_action"),
            ),
            (
                on_two_pages("<div role=dialog aria-label=Share><input aria-label=To></div>"),
                Some("are_in_dialogs_with_the_same_fields"),
            ),
            (
                on_two_pages(
                    "<div class=zoom><button>Zoom in</button><button>Zoom out</button></div>",
                ),
                Some("have_the_same_surroundings"),
            ),
            (
                [
                    ("/a", "<button>Move page</button>"),
                    ("/a", "<button>Move pages</button>"),
                ],
                Some("differ_only_by_a_plural"),
            ),
            (
                on_two_pages("<input type=checkbox aria-label='Select all'>"),
                Some("select_rows"),
            ),
            (
                on_two_pages(
                    "<div class=actions><button>Save</button><button>Cancel</button></div>",
                ),
                None,
            ),
            (on_two_pages("<form><input aria-label=Note></form>"), None),
        ];
        let cases = cases.map(|(pages, rule)| (pages[0].1, pages, rule.map(|rule| ((), rule))));
        check_table(RULES, &cases, |ask, pages| {
            with_members(pages, |members, firsts| {
                let survey = Survey::new(&members, true);
                let [one, other] = firsts.map(|at| ask(&members[at], &survey));
                one.iter().any(|sign| other.contains(sign)).then_some(())
            })
        });
    }

    #[test]
    fn controls_that_sent_different_requests_are_not_joined() {
        let form = "<form action=/save><button>Store it</button></form>";
        for (requests, expected) in [(["POST /a", "POST /a"], 1), (["POST /a", "POST /b"], 2)] {
            let writes = requests.map(|request| BTreeSet::from([request]));
            let joined = with_members(&[("/a", form), ("/b", form)], |members, _| {
                let members = members.into_iter().zip(&writes);
                let members =
                    Vec::from_iter(members.map(|(member, writes)| Member { writes, ..member }));
                join(&members, false).len()
            });
            assert_eq!(joined, expected);
        }
    }
}
