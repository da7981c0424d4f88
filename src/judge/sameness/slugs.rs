//! Which segments of paths name records of one page, like `/article/some-title`, and not pages, like `/article/create`?

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use crate::judge::table::{Rule, rule};
use crate::judge::volatile::is_id;

/// With so many pages below it that a known record has too, a name is a record's.
const SHARED_SUBPAGES: usize = 3;
/// With so many, and the same labels on their links, two names are records' on no other evidence.
const SHARED_LINKS: usize = 5;
/// So many names that one link leads to, each in a test of its own, are those tests' records.
const PRIVATE_NAMES: usize = 4;

/// What all tests showed of one path.
#[derive(Default)]
pub struct PageFacts<'e> {
    /// A hash of each set of its own controls that the page was seen with.
    pub control_sets: BTreeSet<u64>,
    pub is_visited: bool,
    /// The indexes of the recordings that have a link to it.
    pub linked_in: BTreeSet<usize>,
    /// Where the links to it stand in their pages' content.
    pub link_slots: BTreeSet<&'e str>,
    pub link_names: BTreeSet<&'e str>,
    /// The app's navigation lists it, as it does pages and not records.
    pub in_navigation: bool,
    /// A row or a card links to it.
    pub in_record: bool,
}

/// A page, by the segments of its path that are still to be judged.
pub type Page<'f> = (&'f [&'f str], &'f PageFacts<'f>);

/// For each name that was found to be a record's, the prefixes that it follows as one.
pub type KnownRecords<'f> = HashMap<&'f str, Vec<&'f str>>;

type Names<'f> = BTreeSet<&'f str>;

/// The segments that follow one beginning of a path.
pub struct Level<'f> {
    pub prefix: &'f str,
    /// The prefix is only the origin.
    pub is_root: bool,
    /// For each segment, the pages at and below it.
    pub pages: BTreeMap<&'f str, Vec<Page<'f>>>,
    /// Whether a segment is the name that a test gave a record.
    pub is_made_by_a_test: &'f dyn Fn(&str) -> bool,
    pub known_records: &'f KnownRecords<'f>,
}

/// Finds names of records. It is given those that the earlier rules found.
type Find = for<'f> fn(&Level<'f>, &Names) -> Names<'f>;

const RULES: &[Rule<Find>] = &[
    rule!(Seen, a_test_gave_the_name),
    rule!(Seen, one_link_has_another_name_in_each_test),
    rule!(Seen, their_pages_have_the_same_controls),
    rule!(Seen, several_of_their_subpages_are_alike),
    rule!(Seen, name_records_in_other_paths),
    rule!(Markup, are_codes_in_the_rows_of_one_list),
    rule!(Markup, their_pages_have_the_same_links),
    rule!(Markup, has_the_subpages_of_a_record),
    rule!(Markup, is_listed_with_records),
];

impl<'f> Level<'f> {
    /// The segments that name records. Any other stays a page of its own.
    pub fn records(&self) -> Names<'f> {
        let mut records = Names::new();
        for rule in RULES {
            records.extend((rule.ask)(self, &records));
        }
        records
    }

    /// `/about` and `/terms` are never one page, and what follows a record is what is done to it: `edit`, `history`.
    pub fn may_list_records(&self) -> bool {
        let last = self.prefix.rsplit('/').next().unwrap_or_default();
        !self.is_root && !last.ends_with('#') && !last.starts_with(':')
    }

    pub fn names(&self) -> impl Iterator<Item = &'f str> {
        self.pages.keys().copied().filter(|name| {
            name.contains(char::is_alphanumeric) && !name.starts_with(':') && !name.ends_with('#')
        })
    }

    /// The facts of the page that ends in this segment.
    pub fn own(&self, name: &str) -> impl Iterator<Item = &'f PageFacts<'f>> {
        let pages = self.pages[name].iter();
        pages
            .filter(|(rest, _)| rest.is_empty())
            .map(|(_, facts)| *facts)
    }

    fn outside_navigation(&self) -> impl Iterator<Item = &'f str> {
        self.names()
            .filter(|name| !self.own(name).any(|facts| facts.in_navigation))
    }

    fn subpages(&self, name: &str) -> BTreeSet<&'f [&'f str]> {
        let paths = self.pages[name].iter().map(|(rest, _)| *rest);
        paths.filter(|rest| !rest.is_empty()).collect()
    }

    fn link_slots(&self, name: &str) -> impl Iterator<Item = &'f str> {
        self.own(name)
            .flat_map(|facts| facts.link_slots.iter().copied())
    }
}

fn a_test_gave_the_name<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    level
        .names()
        .filter(|name| (level.is_made_by_a_test)(name))
        .collect()
}

/// Each test may make a user of its own, to whose page "My profile" then leads.
fn one_link_has_another_name_in_each_test<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    let mut links: BTreeMap<_, BTreeMap<usize, Names>> = BTreeMap::new();
    for name in level.names() {
        let tests = level.own(name).flat_map(|facts| &facts.linked_in);
        let Ok(&test) = tests.unique().exactly_one() else {
            continue;
        };
        for link in level
            .own(name)
            .flat_map(|facts| facts.link_slots.iter().cartesian_product(&facts.link_names))
        {
            links
                .entry(link)
                .or_default()
                .entry(test)
                .or_default()
                .insert(name);
        }
    }
    let by_test = links
        .into_values()
        .filter(|tests| tests.len() >= PRIVATE_NAMES);
    by_test.flat_map(BTreeMap::into_values).flatten().collect()
}

/// The largest group of names whose pages were seen with the same controls.
fn their_pages_have_the_same_controls<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    if !level.may_list_records() {
        return Names::new();
    }
    let mut groups: BTreeMap<_, Names> = BTreeMap::new();
    for name in level.outside_navigation() {
        for (rest, facts) in level.pages[name]
            .iter()
            .filter(|(_, facts)| !facts.in_navigation)
        {
            for controls in &facts.control_sets {
                groups.entry((*rest, controls)).or_default().insert(name);
            }
        }
    }
    let groups = groups.into_values().filter(|names| names.len() > 1);
    groups.max_by_key(Names::len).unwrap_or_default()
}

/// Tenants may stand at the root, as in `/flat/edit`. Two areas of an app may share a sign-in and its reset, but hardly more.
fn several_of_their_subpages_are_alike<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    let looks = |name: &'f str| {
        let below = level.pages[name]
            .iter()
            .filter(|(rest, _)| !rest.is_empty());
        below
            .flat_map(|&(rest, facts)| facts.control_sets.iter().map(move |set| (rest, *set)))
            .unique()
    };
    let counts = level.names().flat_map(looks).counts();
    let has_enough = |name: &&'f str| {
        let alike = looks(name).filter(|look| counts[look] > 1);
        alike.unique_by(|(rest, _)| *rest).count() >= SHARED_SUBPAGES
    };
    level.names().filter(has_enough).collect()
}

/// `/admin/events/spring` and `/spring/schedule` are about one event. A single name may be chance.
fn name_records_in_other_paths<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    let with_their_prefixes = level.names().flat_map(|name| {
        let prefixes = level.known_records.get(name).into_iter().flatten();
        prefixes.map(move |&prefix| (prefix, name))
    });
    let groups = with_their_prefixes.into_group_map().into_values();
    groups.filter(|names| names.len() > 1).flatten().collect()
}

/// Such as `XK7Q2P` and `bread-knife_14`. A table of an admin area may list pages too, but those are named by words.
fn are_codes_in_the_rows_of_one_list<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    let is_a_code = |name: &&str| {
        let is_in_capitals =
            name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        (is_in_capitals || name.contains(char::is_numeric)) && !is_id(name)
    };
    let in_rows = level.names().filter(is_a_code);
    let in_rows = in_rows
        .filter(|name| level.may_list_records() && level.own(name).any(|facts| facts.in_record));
    let lists = in_rows.flat_map(|name| level.link_slots(name).map(move |slot| (slot, name)));
    let lists = lists.into_group_map().into_values();
    lists.filter(|names| names.len() > 1).flatten().collect()
}

/// Projects, say, each have the same row of tabs.
fn their_pages_have_the_same_links<'f>(level: &Level<'f>, _: &Names) -> Names<'f> {
    if level.is_root {
        return Names::new();
    }
    // Each page right below a name, with each label of the links to it.
    let links = |name: &str| {
        let below = level.pages[name].iter().filter(|(rest, _)| rest.len() == 1);
        below
            .flat_map(|&(rest, facts)| facts.link_names.iter().map(move |label| (rest, *label)))
            .unique()
    };
    let counts = level.names().flat_map(links).counts();
    let shares_enough = |name: &&str| {
        let shared = links(name).filter(|link| counts[link] > 1);
        shared.unique_by(|(rest, _)| *rest).count() >= SHARED_LINKS
    };
    level.names().filter(shares_enough).collect()
}

fn has_the_subpages_of_a_record<'f>(level: &Level<'f>, records: &Names) -> Names<'f> {
    let of_records = BTreeSet::from_iter(records.iter().flat_map(|name| level.subpages(name)));
    let shares_enough = |name: &&str| {
        let own = level.subpages(name);
        let shared = own.intersection(&of_records).count();
        // A staff area may have `login`, `me` and `reset` as each tenant has, among many pages of its own.
        shared >= own.len().clamp(2, SHARED_SUBPAGES)
            && shared * 2 >= own.len().min(of_records.len())
    };
    // Some records' names look like ids, as `team-557517` does.
    let ids = level.pages.keys().copied().filter(|name| *name == ":id");
    level.names().chain(ids).filter(shares_enough).collect()
}

/// A link to it stands in a list that has links to records, and none to a page that was seen to be no record.
fn is_listed_with_records<'f>(level: &Level<'f>, records: &Names) -> Names<'f> {
    let mut lists = BTreeSet::from_iter(records.iter().flat_map(|name| level.link_slots(name)));
    for name in level.outside_navigation() {
        if !records.contains(name) && level.own(name).any(|facts| facts.is_visited) {
            for slot in level.link_slots(name) {
                lists.remove(slot);
            }
        }
    }
    let is_listed = |name: &&str| level.link_slots(name).any(|slot| lists.contains(slot));
    level.outside_navigation().filter(is_listed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::check_table;

    /// The pages below `/projects`. A test made `mine`, and each other name shows one sort of evidence.
    fn site() -> Vec<(Vec<&'static str>, PageFacts<'static>)> {
        let opened = |controls| PageFacts {
            is_visited: true,
            control_sets: BTreeSet::from([controls]),
            ..PageFacts::default()
        };
        let listed = |slot| PageFacts {
            link_slots: BTreeSet::from([slot]),
            ..PageFacts::default()
        };
        let mut site = vec![
            (vec!["mine"], listed("card")),
            (vec!["listed"], listed("card")),
            (vec!["help"], listed("toolbar")),
            (vec!["tea"], opened(1)),
            (vec!["mug"], opened(1)),
            (vec!["new"], opened(2)),
            (
                vec!["settings"],
                PageFacts {
                    in_navigation: true,
                    ..opened(1)
                },
            ),
        ];
        for name in ["flat", "demo"] {
            let pages = [("bills", 3), ("invite", 4), ("export", 5)];
            site.extend(pages.map(|(page, controls)| {
                (
                    vec![name, page],
                    PageFacts {
                        in_navigation: true,
                        ..opened(controls)
                    },
                )
            }));
        }
        let tests_of_names = [
            ("ann", 1..2),
            ("bob", 2..3),
            ("cem", 3..4),
            ("dan", 4..5),
            ("team", 5..7),
        ];
        for (name, tests) in tests_of_names {
            let facts = PageFacts {
                in_navigation: true,
                linked_in: tests.collect(),
                link_names: BTreeSet::from(["My profile"]),
                ..listed("header")
            };
            site.push((vec![name], facts));
        }
        // Below the records of several tests, one name stands for the pages of them all.
        site.extend((1..5).map(|test| {
            let facts = PageFacts {
                linked_in: BTreeSet::from([test]),
                link_names: BTreeSet::from(["Import"]),
                ..listed("toolbar")
            };
            (vec!["import"], facts)
        }));
        for name in ["spring", "autumn", "admin"] {
            site.push((vec![name], PageFacts::default()));
        }
        for name in ["bread-knife_14", "ALICE", "groups"] {
            site.push((
                vec![name],
                PageFacts {
                    in_record: true,
                    ..listed(if name == "groups" { "index" } else { "row" })
                },
            ));
        }
        for name in ["mine", "theirs", ":id"] {
            site.extend(["edit", "history"].map(|page| (vec![name, page], PageFacts::default())));
        }
        for name in ["alpha", "beta"] {
            for tab in ["issues", "wiki", "files", "news", "roadmap"] {
                site.push((
                    vec![name, tab],
                    PageFacts {
                        link_names: BTreeSet::from([tab]),
                        ..PageFacts::default()
                    },
                ));
            }
        }
        site
    }

    #[test]
    fn a_few_shared_subpages_among_many_make_no_record() {
        let facts = PageFacts::default();
        let tenant = ["login", "me", "reset", "talks", "people", "plan", "news"];
        let staff = ["login", "me", "reset", "events", "teams", "mail", "logs"];
        let [tenant, staff] =
            [&tenant, &staff].map(|pages| pages.chunks(1).map(|rest| (rest, &facts)).collect());
        let level = Level {
            prefix: "",
            is_root: true,
            pages: BTreeMap::from([("mine", tenant), ("staff", staff)]),
            is_made_by_a_test: &|name| name == "mine",
            known_records: &HashMap::new(),
        };
        assert_eq!(level.records(), Names::from(["mine"]));
    }

    #[test]
    fn each_record_is_found_by_its_rule() {
        let site = site();
        let pages = site
            .iter()
            .map(|(path, facts)| (path[0], (&path[1..], facts)));
        let level = Level {
            prefix: "/projects",
            is_root: false,
            pages: pages.into_group_map().into_iter().collect(),
            is_made_by_a_test: &|name| name == "mine",
            known_records: &HashMap::from([
                ("spring", vec!["/events"]),
                ("autumn", vec!["/events"]),
                ("admin", vec!["/users"]),
            ]),
        };
        let cases = [
            ("mine", Some("a_test_gave_the_name")),
            ("ann", Some("one_link_has_another_name_in_each_test")),
            ("team", None),
            ("import", None),
            ("tea", Some("their_pages_have_the_same_controls")),
            ("flat", Some("several_of_their_subpages_are_alike")),
            ("spring", Some("name_records_in_other_paths")),
            ("bread-knife_14", Some("are_codes_in_the_rows_of_one_list")),
            ("admin", None),
            ("groups", None),
            ("alpha", Some("their_pages_have_the_same_links")),
            ("theirs", Some("has_the_subpages_of_a_record")),
            (":id", Some("has_the_subpages_of_a_record")),
            ("listed", Some("is_listed_with_records")),
            ("new", None),
            ("help", None),
            ("settings", None),
        ];
        for (name, rule) in cases {
            assert_eq!(level.records().contains(name), rule.is_some(), "{name}");
        }
        let cases = cases.map(|(name, rule)| (name, name, rule.map(|rule| ((), rule))));
        check_table(RULES, &cases, |find, name| {
            let known = Names::from(if *name == "mine" { ["tea"] } else { ["mine"] });
            find(&level, &known).contains(name).then_some(())
        });
    }
}
