//! Opening a page: what it shows, the ways to it, and a phone's window.

use super::{Hit, Need, hits, needs};
use crate::evidence::recording::Call;
use crate::viewpoints::app::App;
use crate::viewpoints::walk::Walk;

pub fn every_page<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(&app.board.pages)
}

pub fn opened_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(app.opened_pages())
}

pub fn linked_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(app.board.pages.iter().filter(|page| page.locator.is_some()))
}

/// Whether a step only went to another page.
fn opens_a_page(walk: &Walk, index: usize) -> bool {
    let step = walk.step(index);
    let sends_a_form = walk.submissions.iter().any(|sent| sent.step == index);
    let is_another =
        walk.page_after(index).map(|page| &page.id) != walk.page_at(index).map(|page| &page.id);
    matches!(step.call, Call::Click | Call::Dblclick)
        && is_another
        && !sends_a_form
        && !walk.writes(step)
}

pub fn initial_display<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let arrivals = walk.actions().filter_map(|(index, step)| {
        let page = walk.page_after(index)?;
        let asked_for = step
            .value
            .as_deref()
            .filter(|_| step.call == Call::Goto)
            .and_then(|url| walk.app.page_at(url));
        // Being sent elsewhere is what such a test is about.
        let has_arrived =
            asked_for.is_some_and(|asked| asked.id == page.id) || opens_a_page(walk, index);
        let looks = walk.checks_after(index).any(|check| {
            check.shown().is_some()
                || check.matches_by("toHaveTitle")
                || check.matches_by("toHaveScreenshot")
        });
        (has_arrived && looks).then_some((index, page))
    });
    hits(arrivals)
}

pub fn navigation<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let followed = walk
        .actions()
        .filter(|&(index, _)| opens_a_page(walk, index) && walk.is_checked(index));
    hits(followed.filter_map(|(index, _)| Some((index, walk.page_after(index)?))))
}

pub fn phone_viewport<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let narrow = walk
        .checks()
        .filter(|(_, check)| check.narrow_width.is_some() && !check.matches_by("toHaveURL"));
    hits(narrow.filter_map(|(index, _)| Some((index, walk.page_at(index)?))))
}
