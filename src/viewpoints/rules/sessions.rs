//! Who may open a page, and what happens when the login or the record is gone.

use std::collections::BTreeSet;

use super::{Hit, Need, hits, needs};
use crate::board::square::PageSquare;
use crate::evidence::recording::{Call, Intervention, View};
use crate::judge::outcome::expects_an_error;
use crate::judge::purpose::Purpose;
use crate::viewpoints::app::{App, has_login};
use crate::viewpoints::forms::FormKind;
use crate::viewpoints::walk::Walk;

fn private_pages<'a>(app: &'a App) -> impl Iterator<Item = &'a PageSquare> {
    let has_logins = app.has_logins();
    app.opened_pages().filter(move |page| {
        has_logins && !app.public.contains(&*page.pattern) && !app.logins.contains(&*page.pattern)
    })
}

fn pages_that_store<'a>(app: &'a App) -> BTreeSet<&'a str> {
    let forms = app
        .forms_that(FormKind::Stores)
        .filter(|form| !form.buttons[0].shared);
    forms.map(|form| form.square().page()).collect()
}

/// A page that only signed-in tests opened may still be public. One that changes data is not, nor is any if guests see only the way in.
pub fn guarded_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    let storing = pages_that_store(app);
    let is_all_private = app
        .opened_pages()
        .filter(|page| app.public.contains(&*page.pattern))
        .all(|page| app.logins.contains(&*page.pattern) || storing.contains(&*page.pattern));
    needs(private_pages(app).filter(|page| {
        is_all_private
            || storing.contains(&*page.pattern)
            || app.board.audiences.contains_key(&*page.pattern)
    }))
}

pub fn restricted_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(private_pages(app).filter(|page| app.board.audiences.contains_key(&*page.pattern)))
}

pub fn private_forms<'a>(app: &'a App) -> Vec<Need<'a>> {
    let storing = pages_that_store(app);
    needs(private_pages(app).filter(|page| storing.contains(&*page.pattern)))
}

pub fn pages_of_records<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(
        app.opened_pages()
            .filter(|page| page.pattern.contains("/:") && !page.pattern.ends_with(":locale")),
    )
}

#[derive(PartialEq)]
enum Refusal {
    NeedsLogin,
    Forbidden,
    NotFound,
}

/// Why an address that a step went to was not shown.
fn refusal(walk: &Walk, index: usize, url: &str) -> Option<Refusal> {
    let step = walk.step(index);
    let status = step
        .requests()
        .iter()
        .rfind(|request| request.is_page)
        .map_or(200, |request| request.status);
    let has_signed_out = (0..index).any(|at| {
        walk.operated(at)
            .iter()
            .any(|control| control.purpose == Purpose::SignsOut)
    });
    let by_login = if has_login(walk.recorded, index) && !has_signed_out {
        Refusal::Forbidden
    } else {
        Refusal::NeedsLogin
    };
    // Many apps answer 404 for what a user may not see. Then another test has seen it, and this one has not.
    let is_hidden = || {
        let viewers = walk.app.views().filter(|(_, view)| view.url == url);
        let viewers: BTreeSet<_> = viewers.map(|(recorded, _)| recorded.test).collect();
        !viewers.is_empty() && !viewers.contains(&walk.recorded.test)
    };
    match status {
        401 | 403 => Some(by_login),
        404 if is_hidden() => Some(by_login),
        404 | 410 => Some(Refusal::NotFound),
        _ if walk.url_after(index).is_some_and(|url| walk.is_login(url)) && !walk.is_login(url) => {
            Some(Refusal::NeedsLogin)
        }
        _ => {
            let is_sent_away = walk.page_after(index).map(|page| &page.id)
                != walk.app.page_at(url).map(|page| &page.id);
            let mut checks = walk.checks_after(index).filter(|_| is_sent_away);
            if checks.clone().any(expects_an_error) {
                return Some(by_login);
            }
            checks.find(|check| check.matches_by("toHaveURL"))?;
            why_sent_away(walk, url, by_login)
        }
    }
}

/// An app may send a visitor on without a word. Who else has seen that address tells why.
fn why_sent_away(walk: &Walk, url: &str, by_login: Refusal) -> Option<Refusal> {
    let page = walk.app.page_at(url)?;
    let is_of_the_page = |view: &View| {
        walk.app
            .page_at(&view.url)
            .is_some_and(|own| own.id == page.id)
    };
    let views = Vec::from_iter(walk.app.views().filter(|(_, view)| is_of_the_page(view)));
    let of_the_address = Vec::from_iter(views.iter().filter(|(_, view)| view.url == url));
    let names_a_record = page.pattern.contains("/:") || url.contains('?');
    if of_the_address.is_empty() {
        return (names_a_record && !views.is_empty()).then_some(Refusal::NotFound);
    }
    let mut viewers = of_the_address.into_iter();
    viewers
        .all(|(recorded, view)| has_login(recorded, view.after as usize))
        .then_some(by_login)
}

fn refused<'a>(walk: &'a Walk, wanted: Refusal) -> impl Iterator<Item = (usize, &'a PageSquare)> {
    walk.actions().filter_map(move |(index, step)| {
        let url = step
            .value
            .as_deref()
            .filter(|_| step.call == Call::Goto && walk.is_checked(index))?;
        (refusal(walk, index, url)? == wanted).then_some((index, walk.app.page_at(url)?))
    })
}

pub fn direct_access<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    hits(refused(walk, Refusal::NeedsLogin))
}

pub fn unknown_record<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    hits(refused(walk, Refusal::NotFound))
}

/// A signed-in user is refused a page, or is seen to lack the link to one that is for others.
pub fn roles<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let absent = walk
        .checks()
        .filter(|(index, check)| check.expects_absence() && has_login(walk.recorded, *index));
    let unlinked = absent.filter_map(|(index, check)| {
        let link = check
            .element
            .as_ref()
            .filter(|element| element.role == "link")?;
        let mut restricted = walk
            .app
            .board
            .audiences
            .keys()
            .filter_map(|pattern| walk.app.page(pattern));
        Some((
            index,
            restricted.find(|page| page.name.eq_ignore_ascii_case(&link.name))?,
        ))
    });
    hits(refused(walk, Refusal::Forbidden).chain(unlinked))
}

pub fn expired_session<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let ended = walk.interventions(Intervention::EndsSession).min();
    let thrown_out = walk.actions().filter(|&(index, step)| {
        let is_told = step.requests().iter().any(|request| request.status == 401);
        let is_sent_to_login = walk.url_after(index).is_some_and(|url| walk.is_login(url))
            && ended.is_some_and(|at| at <= index);
        let was_inside = || {
            has_login(walk.recorded, index)
                && !walk.url_at(index).is_none_or(|url| walk.is_login(url))
        };
        (is_told || is_sent_to_login) && was_inside() && walk.is_checked(index)
    });
    hits(thrown_out.filter_map(|(index, _)| Some((index, walk.page_at(index)?))))
}
