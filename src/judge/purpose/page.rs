//! What a page is for. Nobody may have seen it yet, so its path and the link to it are often all there is.

use super::Purpose;
use super::label::{Topic, topic};
use crate::config::Hazard;
use crate::judge::table::{Rule, Ruling, decide, rule};
use crate::words;

/// What is known of a page.
#[derive(Clone, Copy, Default)]
pub struct PageFacts<'a> {
    pub path: &'a str,
    /// The label of a link to it, unless that is a record's own text.
    pub link: &'a str,
    pub is_for_administrators: bool,
    /// What the config's `hazards` call it.
    pub declared: Option<Hazard>,
}

/// The function of a rule.
type Ask = fn(PageFacts) -> Option<Purpose>;

const RULES: &[Rule<Ask>] = &[
    rule!(Config, config_names_the_pages_hazard),
    rule!(Words, path_or_link_names_a_new_account),
    rule!(Words, path_ends_in_what_grants_access),
    rule!(Words, path_or_link_has_a_topic),
    rule!(Words, path_ends_in_a_verb),
];

impl<'a> PageFacts<'a> {
    /// A page of which only the path is known.
    pub fn at(path: &'a str) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    pub fn ruling(self) -> Option<Ruling<Purpose>> {
        decide(RULES, |ask| ask(self))
    }

    pub fn purpose(self) -> Purpose {
        self.ruling()
            .map_or(Purpose::Unknown, |ruling| ruling.answer)
    }

    /// The parts of the path that are no record's id, from the last to the first.
    fn names(self) -> impl Iterator<Item = &'a str> {
        let parts = self.path.rsplit(['/', '=']);
        parts.filter(|part| !part.starts_with(':'))
    }
}

/// Whether a page would be about who users are and what they may do, if only administrators could reach it.
pub fn manages_access(path: &str) -> bool {
    let page = PageFacts {
        is_for_administrators: true,
        ..PageFacts::at(path)
    };
    page.purpose() == Purpose::Authorises
}

/// Those of an app's paths that say that they are for administrators. An app that is all under `/admin` has no such part.
pub fn administration<Path: AsRef<str>>(paths: impl ExactSizeIterator<Item = Path>) -> Vec<Path> {
    let all = paths.len();
    let named = Vec::from_iter(paths.filter(|path| words::ADMINISTRATION.is_in(path.as_ref())));
    if named.len() * 2 > all {
        Vec::new()
    } else {
        named
    }
}

/// A rule under `hazards` matches it.
fn config_names_the_pages_hazard(page: PageFacts) -> Option<Purpose> {
    page.declared.map(Purpose::from)
}

/// It is `/register` or "Sign up", and names nothing else to register.
fn path_or_link_names_a_new_account(page: PageFacts) -> Option<Purpose> {
    let makes_one = words::NEW_ACCOUNT.is_in(page.path) || words::NEW_ACCOUNT.is_in(page.link);
    makes_one.then_some(Purpose::Authorises)
}

/// Its last noun is `members`, `roles` or `tokens`; or `users`, on a page for administrators.
fn path_ends_in_what_grants_access(page: PageFacts) -> Option<Purpose> {
    let noun = page.names().find(|name| !words::BARE_VERB.is_in(name))?;
    let is_administered = page.is_for_administrators || words::ADMINISTRATION.is_in(page.path);
    let grants = words::ACCESS_PAGE.is_in(noun) || is_administered && words::USER_LIST.is_in(noun);
    (grants && topic(page.path) != Some(Topic::Deletion)).then_some(Purpose::Authorises)
}

/// Its path, or else its link, is about paying, deleting, signing in or out, saving or looks.
fn path_or_link_has_a_topic(page: PageFacts) -> Option<Purpose> {
    match topic(page.path).or_else(|| topic(page.link))? {
        Topic::Payment => Some(Purpose::Pays),
        Topic::Deletion => Some(Purpose::Deletes),
        Topic::Credentials => Some(Purpose::Authorises),
        Topic::SignOut => Some(Purpose::SignsOut),
        Topic::Saving | Topic::Ending => Some(Purpose::Saves),
        Topic::Cosmetic => Some(Purpose::Decorates),
        Topic::Dismissal => None,
    }
}

/// Its path ends in `new`, `edit` or `import`.
fn path_ends_in_a_verb(page: PageFacts) -> Option<Purpose> {
    let last = page.names().next()?;
    (words::BARE_VERB.is_in(last) || words::MOVING.is_in(last)).then_some(Purpose::Saves)
}

#[cfg(test)]
mod tests {
    use super::Purpose::*;
    use super::*;
    use crate::judge::testing::check_table;

    #[test]
    fn each_page_has_its_purpose() {
        let at = PageFacts::at;
        let linked = |path, link| PageFacts { link, ..at(path) };
        let declared = PageFacts {
            declared: Some(Hazard::Delete),
            ..at("/about")
        };
        #[rustfmt::skip]
        let cases = [
            ("the config", declared, Some((Deletes, "config_names_the_pages_hazard"))),
            ("an account", at("/accounts/register"), Some((Authorises, "path_or_link_names_a_new_account"))),
            ("a translated sign-up", at("/ja/signup.html"), Some((Authorises, "path_or_link_names_a_new_account"))),
            ("a settlement", linked("/settlements/register", "Register settlement"), Some((Saves, "path_or_link_has_a_topic"))),
            ("a new record", linked("/items/new", "新規登録"), Some((Saves, "path_or_link_has_a_topic"))),
            ("roles", at("/roles/:id/edit"), Some((Authorises, "path_ends_in_what_grants_access"))),
            ("managed users", at("/admin/users"), Some((Authorises, "path_ends_in_what_grants_access"))),
            ("users to browse", at("/explore/users"), None),
            ("a deletion", at("/account/delete"), Some((Deletes, "path_or_link_has_a_topic"))),
            ("only the link tells", linked("/step/3", "お支払いへ"), Some((Pays, "path_or_link_has_a_topic"))),
            ("an import", at("/issues/import"), Some((Saves, "path_ends_in_a_verb"))),
        ];
        check_table(RULES, &cases, |ask, &page| ask(page));
    }
}
