//! What is gathered about one page, about one control on one page, and about one readout.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::credits::{Credits, Occurrence};
use crate::config::CoverageConfig;
use crate::dom::outline::{Control, Field, MAX_NAMES, Readout};
use crate::evidence::ids::SquareId;
use crate::judge::purpose::seen::Seen;

#[derive(Default)]
pub struct PageTally<'e> {
    pub credits: Credits<'e>,
    pub address: Rc<str>,
    /// A trace shows it, and not only a link to it.
    pub is_opened: bool,
    /// How many of its views have each main heading.
    pub headings: BTreeMap<&'e str, usize>,
    /// A link to it from another page; one outside the footer if there is one.
    pub link: Option<&'e Control>,
    /// For each login and address, the best moment at which the explorer saw a link to it.
    pub links_on_walks: BTreeMap<(Option<&'e str>, &'e str), Occurrence<'e>>,
    pub linked_from: BTreeSet<Rc<str>>,
    /// The users who saw it or a link to it. `None` is a guest.
    pub users: BTreeSet<Option<&'e str>>,
    /// The records that it shows, and whether a passing test opened each.
    pub records: FxHashMap<String, bool>,
    /// The address of each of the first records that traces show.
    pub addresses: BTreeMap<String, Rc<str>>,
    /// The most records that one page linked to.
    pub listed: u32,
}

impl<'e> PageTally<'e> {
    /// The one that it had most often. A view may still show that of the page before, or none while it loads.
    pub fn heading(&self) -> Option<&'e str> {
        let headings = self.headings.iter().filter(|(text, _)| !text.is_empty());
        let commonest = headings.max_by_key(|(_, count)| **count);
        commonest.map(|(&heading, _)| heading)
    }
}

pub struct ReadoutTally<'e> {
    /// How many readouts had been met before it.
    pub order: usize,
    pub readout: Cow<'e, Readout>,
    pub pages: BTreeSet<Rc<str>>,
    /// Its uses are the checks that read it, and the actions that showed it.
    pub credits: Credits<'e>,
}

/// One control on one page.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ControlKey<'e> {
    Own(Rc<str>, &'e str),
    Shared(Rc<str>, &'e str),
    /// All the controls of one of the config's groups.
    Group(usize),
}

impl ControlKey<'_> {
    pub fn id(&self, config: &CoverageConfig) -> SquareId {
        match self {
            Self::Own(page, key) => SquareId::control(Some(page), key),
            Self::Shared(page, key) => SquareId::control(Some(page), &format!("shared {key}")),
            Self::Group(group) => {
                SquareId::control(None, &config.groups[*group].matcher().describe())
            }
        }
    }

    /// Its id if it counts once for the whole app.
    pub fn shared_id(&self) -> Option<SquareId> {
        match self {
            Self::Shared(_, key) => Some(SquareId::control(None, key)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ControlTally<'e> {
    /// How many controls had been met before it.
    pub order: usize,
    pub credits: Credits<'e>,
    pub names: BTreeSet<&'e str>,
    pub pages: BTreeSet<Rc<str>>,
    pub component: BTreeSet<&'e str>,
    /// Scripts add limits to a field, so this is the one with the most.
    pub field: Option<&'e Field>,
    /// The requests that operating it caused.
    pub writes: BTreeSet<&'e str>,
    pub seen: Seen<'e>,
    /// The controls that brought it into view.
    pub openers: BTreeSet<ControlKey<'e>>,
    /// For a field, a hash of each set of fields that it was shown in.
    pub shown_with: BTreeSet<u64>,
    /// The keys of the fields that went away when it was chosen.
    pub hides: BTreeSet<&'e str>,
    /// How many rows or options it stands for, and those that passing tests used.
    pub variants: u32,
    pub used: BTreeSet<String>,
}

impl<'e> ControlTally<'e> {
    pub fn control(&self) -> Option<&'e Control> {
        self.credits.occurrence.as_ref()?.control
    }

    pub fn add_names(&mut self, names: impl IntoIterator<Item = &'e str>) {
        for name in names {
            if self.names.insert(name) && self.names.len() > MAX_NAMES {
                self.names.pop_last();
            }
        }
    }

    pub fn add_field(&mut self, field: Option<&'e Field>) {
        self.field = field.into_iter().chain(self.field).max_by_key(|field| {
            (
                field.constraints.len(),
                field.stated_limits.len(),
                field.marked_required,
            )
        });
    }
}
