//! Which of today's squares is a control of an earlier analysis, such as a baseline?

use std::collections::BTreeSet;

use crate::dom::Locator;
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::judge::table::{Rule, decide, rule};

type Squares = BTreeSet<SquareId>;

/// A control of an earlier analysis, and what today has that might be it.
pub struct EarlierControl<'e> {
    pub id: &'e SquareId,
    pub name: &'e str,
    pub pages: &'e [String],
    pub locator: Option<&'e Locator>,
    pub is_shared: bool,
    /// Today's squares that have one of its ids, or have a part with one.
    pub with_its_id: Squares,
    /// Today's controls with its name and its role, on the pages that its own have become. Each has its square.
    pub namesakes: Vec<(&'e Control, &'e SquareId)>,
}

type Ask = fn(&EarlierControl) -> Option<Squares>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, has_its_id_or_its_key),
    rule!(Markup, has_its_locator),
    rule!(Words, has_its_name_and_its_role),
];

impl EarlierControl<'_> {
    /// `None` if no rule finds it among today's controls.
    pub fn squares_today(&self) -> Option<Squares> {
        decide(RULES, |ask| ask(self)).map(|ruling| ruling.answer)
    }

    fn namesakes_where(&self, fits: impl Fn(&Control) -> bool) -> Squares {
        let fitting = self.namesakes.iter().filter(|(control, _)| fits(control));
        fitting.map(|(_, square)| (*square).clone()).collect()
    }
}

fn unless_empty(squares: Squares) -> Option<Squares> {
    (!squares.is_empty()).then_some(squares)
}

/// An id is made of a page and a key, so a control whose page has another pattern now would have had that id then.
fn has_its_id_or_its_key(earlier: &EarlierControl) -> Option<Squares> {
    let with_its_key = earlier.namesakes_where(|control| {
        let mut pages = earlier.pages.iter();
        pages.any(|page| SquareId::control(Some(page), &control.key) == *earlier.id)
    });
    unless_empty(&earlier.with_its_id | &with_its_key)
}

/// Controls without a name, or on several pages, may have been taken for one, whose locator is that of any of them.
fn has_its_locator(earlier: &EarlierControl) -> Option<Squares> {
    if earlier.name.is_empty() || earlier.is_shared {
        return None;
    }
    unless_empty(earlier.namesakes_where(|control| Some(&control.locator) == earlier.locator))
}

fn has_its_name_and_its_role(earlier: &EarlierControl) -> Option<Squares> {
    unless_empty(earlier.namesakes_where(|_| true))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::controls;
    use crate::judge::testing::check_table;

    #[test]
    fn each_earlier_control_is_found_by_its_rule() {
        let today = controls("<button id=top>Save</button><button id=bottom>Save</button>");
        let id_on = |page, key: &str| SquareId::control(Some(page), key);
        let squares = [0, 1].map(|at| id_on("/notes/:slug", &today[at].key));
        let pages = ["/notes/tea".to_owned()];
        let (moved, gone) = (
            id_on(&pages[0], &today[0].key),
            id_on(&pages[0], "another key"),
        );
        let earlier = |id, locator, namesakes| EarlierControl {
            id,
            name: "Save",
            pages: &pages,
            locator,
            is_shared: false,
            with_its_id: Squares::new(),
            namesakes: today.iter().zip(&squares).take(namesakes).collect(),
        };
        let found = |ids: &[SquareId], rule| Some((ids.iter().cloned().collect(), rule));
        let cases = [
            (
                "its page was folded",
                earlier(&moved, None, 2),
                found(&squares[..1], "has_its_id_or_its_key"),
            ),
            (
                "its key changed too",
                earlier(&gone, Some(&today[1].locator), 2),
                found(&squares[1..], "has_its_locator"),
            ),
            (
                "only its name is left",
                earlier(&gone, None, 2),
                found(&squares, "has_its_name_and_its_role"),
            ),
            ("it has gone", earlier(&gone, None, 0), None),
        ];
        check_table(RULES, &cases, |ask, earlier| ask(earlier));
    }
}
