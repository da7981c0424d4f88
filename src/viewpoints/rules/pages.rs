//! Opening a page: what it shows, the ways to it, and a phone's window.

use super::{Hit, Need, hits, needs};
use crate::evidence::recording::{Call, Step};
use crate::judge::outcome::Outcome;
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

fn changes_the_page(walk: &Walk, index: usize) -> bool {
    walk.page_after(index).map(|page| &page.id) != walk.page_at(index).map(|page| &page.id)
}

/// Whether a step only went to another page.
fn opens_a_page(walk: &Walk, index: usize) -> bool {
    let step = walk.step(index);
    let sends_a_form = walk.submissions.iter().any(|sent| sent.step == index);
    matches!(step.call, Call::Click | Call::Dblclick)
        && changes_the_page(walk, index)
        && !sends_a_form
        && !walk.writes(step)
}

/// Whether a step sent a form that the app took, and the test then checked more of the next page than its message.
fn is_led_on_by_a_form(walk: &Walk, index: usize) -> bool {
    let mut sent = walk.submissions.iter();
    let mut checked = walk.checks_after(index).filter_map(Step::shown);
    sent.any(|own| own.step == index && own.is(Outcome::Accepted))
        && changes_the_page(walk, index)
        && checked.any(|own| own.tone.is_none() && !matches!(&*own.role, "status" | "alert"))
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
        let has_arrived = asked_for.is_some_and(|asked| asked.id == page.id)
            || opens_a_page(walk, index)
            || is_led_on_by_a_form(walk, index);
        let looks = walk.checks_after(index).any(|check| {
            check.shown().is_some()
                || check.matches_by("toHaveTitle")
                || check.matches_by("toHaveScreenshot")
        });
        (has_arrived && looks).then_some((index, page))
    });
    let in_frames = walk.checks().filter_map(|(index, check)| {
        let view = walk.recording.view(check.sight.as_ref()?.view)?;
        view.host_url.as_ref().and(check.shown())?;
        Some((index, walk.app.page_at(&view.url)?))
    });
    hits(arrivals.chain(in_frames))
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
