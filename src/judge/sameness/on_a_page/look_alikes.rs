//! Are two controls with the same likeness one control that is repeated for each record, or two?

use super::likeness::Likeness;
use crate::dom::identity::{Clues, fold_label};
use crate::dom::tree::NodeId;
use crate::judge::table::{Rule, decide, rule};

/// How many of the controls of two cards are compared.
const MAX_CONTROLS_COMPARED: usize = 64;

/// Two look-alikes. Each array has the earlier one first.
pub struct Pair<'p> {
    clues: &'p Clues<'p>,
    /// All the page's controls, in the order of the document, and their likenesses.
    all: (&'p [NodeId], &'p [Likeness]),
    controls: [NodeId; 2],
    /// Their labels, without the data of their records.
    labels: [&'p str; 2],
    /// For each, the largest element that holds it and not the other.
    blocks: [NodeId; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    One,
    Two,
}

type Ask = fn(&Pair) -> Option<Count>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, one_holds_the_other),
    rule!(Markup, are_in_rows_of_data),
    rule!(Markup, are_in_copies_of_a_dialog),
    rule!(Markup, are_not_in_one_list),
    rule!(Markup, select_numbered_rows),
    rule!(Markup, are_under_different_labels),
    rule!(Markup, are_fields_with_different_labels),
    rule!(Markup, have_only_their_different_labels),
    rule!(Markup, are_in_items_of_a_list),
    rule!(Classes, are_in_cards_with_the_same_controls),
];

impl<'p> Pair<'p> {
    /// `indexes` are those of the two in `controls` and in `likenesses`.
    pub fn new(
        clues: &'p Clues<'p>,
        controls: &'p [NodeId],
        likenesses: &'p [Likeness],
        indexes: [usize; 2],
    ) -> Self {
        let both = indexes.map(|index| controls[index]);
        let blocks = clues.items.branches(both[0], both[1]);
        Self {
            clues,
            all: (controls, likenesses),
            controls: both,
            labels: indexes.map(|index| likenesses[index].label.as_str()),
            blocks: blocks.map_or(both, Into::into),
        }
    }

    /// If no rule knows, they stay apart, so that a test of one gives no credit to the other.
    pub fn is_one_control(&self) -> bool {
        decide(RULES, |ask| ask(self)).is_some_and(|ruling| ruling.answer == Count::One)
    }

    fn labels_differ(&self) -> bool {
        self.labels[0] != self.labels[1]
    }

    fn labels_differ_in_words(&self) -> bool {
        self.labels_differ() && fold_label(self.labels[0]) != fold_label(self.labels[1])
    }

    /// The likenesses of the controls in a block. Links are left out: they are named for their records, and never agree.
    fn likenesses_in(&self, block: NodeId) -> Vec<&str> {
        let (doc, (controls, likenesses)) = (self.clues.page.doc, self.all);
        let start = controls.partition_point(|&id| id < block);
        (start..controls.len())
            .take_while(|&at| doc.contains(block, controls[at]))
            .filter(|&at| doc.tag(controls[at]) != "a")
            .map(|at| likenesses[at].text.as_str())
            .take(MAX_CONTROLS_COMPARED)
            .collect()
    }
}

/// As the items of a tree do.
fn one_holds_the_other(pair: &Pair) -> Option<Count> {
    let [first, second] = pair.controls;
    pair.clues
        .page
        .doc
        .contains(first, second)
        .then_some(Count::One)
}

fn are_in_rows_of_data(pair: &Pair) -> Option<Count> {
    let is_a_row = |&block: &NodeId| pair.clues.items.is_data_row(block);
    pair.blocks.iter().all(is_a_row).then_some(Count::One)
}

/// Some apps mount one dialog twice, and the one covers the other.
fn are_in_copies_of_a_dialog(pair: &Pair) -> Option<Count> {
    let is_a_dialog = |&block: &NodeId| pair.clues.page.is_dialog(block);
    pair.blocks.iter().all(is_a_dialog).then_some(Count::One)
}

/// Their blocks are two parts of a layout, and not rows or cards.
fn are_not_in_one_list(pair: &Pair) -> Option<Count> {
    let [first, second] = pair.blocks;
    (!pair.clues.items.are_records(first, second)).then_some(Count::Two)
}

/// The box that selects a row shows no words, and its name has the row's number.
fn select_numbered_rows(pair: &Pair) -> Option<Count> {
    let (page, later) = (pair.clues.page, pair.controls[1]);
    let is_a_bare_box = page.role(later) == Some("checkbox") && page.labels(later).is_empty();
    (is_a_bare_box && pair.labels_differ() && !pair.labels_differ_in_words()).then_some(Count::One)
}

/// The blocks of a form look like records, but each begins with its own label. A row or a card begins with its data.
fn are_under_different_labels(pair: &Pair) -> Option<Count> {
    let (
        Clues {
            page,
            items,
            labels,
            ..
        },
        [first, second],
    ) = (pair.clues, pair.blocks);
    let one = labels.heading_label(first, pair.controls[0])?;
    let other = labels.heading_label(second, pair.controls[1])?;
    if fold_label(&one) == fold_label(&other) || page.doc.tag(first) == "tr" {
        return None;
    }
    let are_cards =
        items.is_item(first) && items.looks_like_card(first) && items.looks_like_card(second);
    (!are_cards).then_some(Count::Two)
}

/// "Address line 1" and "Address line 2" are two fields; "Open order 1" and "Open order 2" are not.
fn are_fields_with_different_labels(pair: &Pair) -> Option<Count> {
    let are_fields = pair.clues.is_field(pair.controls[1]);
    let are_in_items = pair.clues.items.is_item(pair.blocks[0]);
    (pair.labels_differ() && are_fields && !are_in_items).then_some(Count::Two)
}

/// One test id on every button of a toolbar does not make them one button.
fn have_only_their_different_labels(pair: &Pair) -> Option<Count> {
    if !pair.labels_differ_in_words() {
        return None;
    }
    let texts = pair.clues.items.texts_in(pair.blocks[1]);
    let is_its_own = |text: NodeId| pair.clues.page.doc.contains(pair.controls[1], text);
    texts
        .iter()
        .all(|(text, _)| is_its_own(*text))
        .then_some(Count::Two)
}

/// The markup itself says that their blocks are repeated.
fn are_in_items_of_a_list(pair: &Pair) -> Option<Count> {
    pair.clues
        .items
        .is_item(pair.blocks[0])
        .then_some(Count::One)
}

/// Their blocks have the same class, and one has all the controls of the other.
fn are_in_cards_with_the_same_controls(pair: &Pair) -> Option<Count> {
    let [first, second] = pair.blocks.map(|block| pair.likenesses_in(block));
    let has_all = |outer: &[&str], inner: &[&str]| inner.iter().all(|text| outer.contains(text));
    (has_all(&first, &second) || has_all(&second, &first)).then_some(Count::One)
}

#[cfg(test)]
mod tests {
    use super::Count::{One, Two};
    use super::*;
    use crate::dom::testing::{find, with_clues};
    use crate::judge::sameness::on_a_page::likeness::likeness;
    use crate::judge::testing::check_table;

    #[test]
    fn each_pair_is_judged_by_its_rule() {
        let cases = [
            (
                "<div id=1 role=treeitem aria-label=Folder><div id=2 role=treeitem aria-label=Folder></div></div>",
                Some((One, "one_holds_the_other")),
            ),
            (
                "<table><thead></thead><tbody><tr><td><button id=1 name=go>Start</button></td></tr><tr><td><button id=2 name=go>Stop</button></td></tr></tbody></table>",
                Some((One, "are_in_rows_of_data")),
            ),
            (
                "<div role=dialog><button id=1>OK</button></div><div role=dialog><button id=2>OK</button></div>",
                Some((One, "are_in_copies_of_a_dialog")),
            ),
            (
                "<div><h2>Profile</h2><button id=1>Save</button></div><div><h2>Billing</h2><button id=2>Save</button></div>",
                Some((Two, "are_not_in_one_list")),
            ),
            (
                "<div><input id=1 type=checkbox aria-label='Select task 1'>1</div><div><input id=2 type=checkbox aria-label='Select task 2'>2</div>",
                Some((One, "select_numbered_rows")),
            ),
            (
                "<div><div class=field-label>Tags</div><button id=1>Add</button></div><div><div class=field-label>Files</div><button id=2>Add</button></div><div></div>",
                Some((Two, "are_under_different_labels")),
            ),
            (
                "<p><label>Line 1<input id=1></label></p><p><label>Line 2<input id=2></label></p>",
                Some((Two, "are_fields_with_different_labels")),
            ),
            (
                "<li><button id=1 data-testid=tool>Copy</button></li><li><button id=2 data-testid=tool>Cut</button></li>",
                Some((Two, "have_only_their_different_labels")),
            ),
            (
                "<li>Tea<button id=1>Edit</button><button>Pin</button></li><li>Mug<button id=2>Edit</button><button>Unpin</button></li>",
                Some((One, "are_in_items_of_a_list")),
            ),
            (
                "<div class=card>Tea $4<button id=1>Add</button></div><div class=card>Mug $9<button id=2>Add</button></div>",
                Some((One, "are_in_cards_with_the_same_controls")),
            ),
            (
                "<div>Tea $4<button id=1>Add</button><button>Pin</button></div><div>Total $9<button id=2>Add</button><button>Pay</button></div>",
                None,
            ),
        ];
        let cases = cases.map(|(markup, answer)| (markup, markup, answer));
        check_table(RULES, &cases, |ask, markup| {
            with_clues(markup, |clues| {
                let all = clues.page.operables();
                let likenesses =
                    Vec::from_iter(all.iter().map(|&id| likeness(clues, id, "", false)));
                let indexes =
                    ["1", "2"].map(|id| all.binary_search(&find(clues.page, id)).unwrap());
                assert_eq!(
                    likenesses[indexes[0]].text, likenesses[indexes[1]].text,
                    "{markup}"
                );
                ask(&Pair::new(clues, all, &likenesses, indexes))
            })
        });
    }
}
