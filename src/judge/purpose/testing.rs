//! Reads controls from markup, for the tests of this judge.

use super::seen::Seen;
use crate::dom::outline::{Control, Outliner};
use crate::dom::testing::with_page;

pub const NOTHING: Seen = Seen {
    was_operated: false,
    wrote: false,
    sent_a_delete: false,
    question: None,
    downloaded: false,
    changed_the_query: false,
};

pub const WROTE: Seen = Seen {
    wrote: true,
    ..NOTHING
};

/// The controls of a page, as `collect` stores them.
pub fn controls(markup: &str) -> Vec<Control> {
    with_page(markup, |page| {
        Outliner::with(page, &[], |outliner| outliner.controls())
    })
}
