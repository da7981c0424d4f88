//! Whether the app keeps what one test enters for the next. A form that is sent by two tests in a row tells.

use super::probe::Variation;
use super::run::Run;
use crate::board::route::UNIQUE;
use crate::dom::changes::{Aspect, Change};
use crate::dom::outline::content::Content;

/// The first two tries of a form, if both sent valid input.
fn twice<'r, 'e>(runs: &'r [Run<'e>]) -> Option<(&'r Run<'e>, &'r Run<'e>)> {
    match runs {
        [first, again, ..] if again.viewpoint == Variation::Valid => Some((first, again)),
        _ => None,
    }
}

fn shows(content: &Content, word: &str) -> bool {
    let mut cells = content.rows.iter().flatten();
    cells.any(|cell| cell.text.contains(word))
}

/// Whether the second test found the record that the first had added.
pub fn persists(runs: &[Run]) -> bool {
    let Some((first, again)) = twice(runs) else {
        return false;
    };
    let has_grown = |rows: &Change| {
        let mut later = again.changes(Aspect::Rows);
        later.any(|other| other.locator == rows.locator && other.value != rows.value)
    };
    let mut contents = again.probed.contents.iter();
    first.changes(Aspect::Rows).any(has_grown) || contents.any(|own| shows(own, &first.unique))
}

/// Whether a list that showed the first test's record showed only the second's in its place. The form must be one that adds.
pub fn is_reset(runs: &[Run]) -> bool {
    let Some((first, again)) = twice(runs).filter(|_| !persists(runs)) else {
        return false;
    };
    let mut lists = first.probed.contents.iter().filter(|own| lists_it(own));
    lists.any(|list| {
        let mut later = again.probed.contents.iter().filter(|own| lists_it(own));
        later.any(|other| other.key == list.key && other.count == list.count)
    })
}

/// Whether a table is seen whole, and has the test's own record beside others. A record's own page would look the same on any data.
fn lists_it(content: &Content) -> bool {
    let is_a_table = content.rows.len() > 1 && content.rows.iter().all(|row| row.len() > 2);
    is_a_table && content.is_whole() && shows(content, UNIQUE)
}
