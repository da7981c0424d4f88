//! Who can reach each page, as far as the tests' users and the links between pages show it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::gathered::PageTally;
use crate::judge::purpose::page;
use crate::risk::Audience;
use crate::words;

/// The pages that not every user can reach.
pub fn find(pages: &BTreeMap<Rc<str>, PageTally>) -> BTreeMap<Rc<str>, Audience> {
    let users: BTreeSet<_> = pages
        .values()
        .flat_map(|page| &page.users)
        .flatten()
        .collect();
    let only_user = |page: &PageTally| {
        let user = page
            .users
            .iter()
            .exactly_one()
            .ok()?
            .filter(|_| users.len() > 1)?;
        let file = user.rsplit('/').next()?;
        let in_navigation = page.link.is_some_and(|link| link.shared);
        if words::ADMINISTRATION.is_in(file) && in_navigation {
            Some(Audience::Administrators)
        } else {
            in_navigation.then_some(Audience::OneUser)
        }
    };
    let by_user = pages
        .iter()
        .filter_map(|(pattern, page)| Some((pattern.clone(), only_user(page)?)));
    by_user
        .chain(
            administration(pages)
                .into_iter()
                .map(|pattern| (pattern.clone(), Audience::Administrators)),
        )
        .collect()
}

/// The pages that say that they are for administrators, and those that only they lead to.
fn administration<'p>(pages: &'p BTreeMap<Rc<str>, PageTally>) -> BTreeSet<&'p Rc<str>> {
    let named = BTreeSet::from_iter(page::administration(pages.keys()));
    let links = pages
        .iter()
        .flat_map(|(to, page)| page.linked_from.iter().map(move |from| (from, to)))
        .into_group_map();
    let reached = |from: Vec<&'p Rc<str>>, avoided: &BTreeSet<&Rc<str>>| {
        let (mut found, mut open) = (BTreeSet::new(), from);
        while let Some(page) = open.pop() {
            if !avoided.contains(page) && found.insert(page) {
                open.extend(links.get(page).into_iter().flatten());
            }
        }
        found
    };
    let behind = reached(named.iter().copied().collect(), &BTreeSet::new());
    let is_open = |(pattern, page): &(&Rc<str>, &PageTally)| {
        !behind.contains(pattern)
            || &***pattern == "/"
            || page.users.contains(&None)
            || page.linked_from.len() * 5 >= links.len() * 4
    };
    let open = reached(
        pages
            .iter()
            .filter(is_open)
            .map(|(pattern, _)| pattern)
            .collect(),
        &named,
    );
    &behind - &open
}
