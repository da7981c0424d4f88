//! A page reduced to what the board needs: its links and controls.

mod field;
mod link;
mod marks;
mod slot;
pub mod target;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use self::field::{Field, SecretKind};
use self::slot::Slots;
use super::identity::{Identifier, Identity, Items, name_or_text};
use super::locator::parts::Locator;
use super::tree::NodeId;
use super::{Page, UserSelector};
use crate::text::{is_default, shorten};
use crate::urls;

/// How many names of one control are kept.
pub const MAX_NAMES: usize = 100;
const MAX_NAME_LENGTH: usize = 200;
/// How many links are kept of those that differ only in their numbers or query.
const MAX_LINKS_ALIKE: usize = 2;

/// A control, or a link to a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Its identity within its page.
    pub key: String,
    /// Its place in the markup, which a translation does not change.
    pub slot: String,
    pub role: String,
    pub name: String,
    /// What it is called in other rows or cards.
    #[serde(skip_serializing_if = "is_default")]
    pub other_names: Vec<String>,
    pub locator: Locator,
    /// Where it leads, if it is a link to a page.
    #[serde(skip_serializing_if = "is_default")]
    pub href: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub footer: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<FormPart>,
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<Field>,
    /// The name of the dialog that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<String>,
    /// Those of the config's selectors that match it or something around it.
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct FormPart {
    pub key: String,
    #[serde(skip_serializing_if = "is_default")]
    pub posts: bool,
    /// Whether this control submits the form.
    #[serde(skip_serializing_if = "is_default")]
    pub submits: bool,
}

pub struct Outliner<'a> {
    page: &'a Page<'a>,
    identifier: Identifier<'a>,
    identities: OnceCell<Vec<Identity>>,
    slots: Slots,
    selectors: &'a [(String, UserSelector)],
}

impl<'a> Outliner<'a> {
    pub fn with<T>(
        page: &Page,
        selectors: &[(String, UserSelector)],
        work: impl FnOnce(&Outliner) -> T,
    ) -> T {
        let items = Items::new(page);
        let depth = |url: url::Url| {
            format!("{}{}", url.path(), url.fragment().unwrap_or_default())
                .trim_matches('/')
                .matches('/')
                .count()
        };
        let shows_one_record = page
            .resolve_url("")
            .is_some_and(|url| url.query().is_some() || depth(url) > 0);
        let identifier = Identifier::new(page, &items, shows_one_record);
        work(&Outliner {
            page,
            identifier,
            identities: OnceCell::new(),
            slots: Slots::default(),
            selectors,
        })
    }

    /// The identity of each of the page's operables.
    fn identities(&self) -> &[Identity] {
        self.identities
            .get_or_init(|| self.identifier.identify(self.page.operables()))
    }

    /// The visible links and controls, with each repeated control once.
    pub fn controls(&self) -> Vec<Control> {
        let operables = self.page.operables();
        let mut controls: Vec<Control> = Vec::new();
        let mut by_key = FxHashMap::default();
        let mut links_alike: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
        for (&id, identity) in operables.iter().zip(self.identities()) {
            if let Some(url) = link::destination(self.page, id) {
                let route = urls::route_of(&url).unwrap_or_default();
                let place = format!("{}#{route}", &url[..url::Position::AfterPath]);
                let alike = links_alike
                    .entry(place.replace(|letter: char| letter.is_ascii_digit(), ""))
                    .or_default();
                let is_numbered =
                    |place: &str| place.split('/').any(|part| part.parse::<u64>().is_ok());
                if !alike.contains(&place)
                    && (alike.len() < MAX_LINKS_ALIKE || !is_numbered(&place))
                {
                    alike.insert(place);
                    controls.push(self.describe(id, identity));
                }
                continue;
            }
            let at = *by_key.entry(identity.key.clone()).or_insert(controls.len());
            let Some(first) = controls.get_mut(at) else {
                controls.push(self.describe(id, identity));
                continue;
            };
            let mut name = self.name(id);
            if first.disabled && !self.page.is_disabled(id) {
                let other_names = std::mem::take(&mut first.other_names);
                name = std::mem::replace(
                    first,
                    Control {
                        other_names,
                        ..self.describe(id, identity)
                    },
                )
                .name;
            }
            if name != first.name
                && first.other_names.len() < MAX_NAMES
                && !first.other_names.contains(&name)
            {
                first.other_names.push(name);
            }
        }
        controls
    }

    /// One element as a control, even if it is hidden or only a test's click made it one.
    pub fn control(&self, id: NodeId) -> Control {
        let operables = self.page.operables();
        match operables.binary_search(&id) {
            Ok(at) => self.describe(id, &self.identities()[at]),
            Err(at) => {
                let with_it = [&operables[..at], &[id], &operables[at..]].concat();
                self.describe(id, &self.identifier.identify(&with_it)[at])
            }
        }
    }

    fn name(&self, id: NodeId) -> String {
        let mut name = name_or_text(self.page, id);
        if name.is_empty()
            && let Some(&label) = self.page.labels(id).first()
        {
            // A hidden input has no name, but the label that stands in for it has.
            name = self.page.text(label);
        }
        shorten(&name, MAX_NAME_LENGTH)
    }

    fn describe(&self, id: NodeId, identity: &Identity) -> Control {
        let (page, doc) = (self.page, self.page.doc);
        let line = || std::iter::successors(Some(id), |&id| page.flat_parent(id));
        let matching = self.selectors.iter().filter(|(_, selector)| {
            line().any(|up| doc.element(up).is_some() && page.matches(up, selector))
        });
        let href = link::destination(page, id).map(String::from);
        let dialog = line().find(|&up| matches!(page.role(up), Some("dialog" | "alertdialog")));
        Control {
            key: identity.key.to_string(),
            slot: self.slots.of(page.doc, id, href.is_none()),
            role: page.role(id).unwrap_or("generic").to_owned(),
            name: self.name(id),
            other_names: Vec::new(),
            locator: page.locator(id),
            href,
            shared: identity.shared,
            footer: identity.footer,
            disabled: page.is_disabled(id),
            form: self.form_part(id),
            field: Field::of(page, id),
            dialog: dialog.map(|dialog| shorten(&page.name(dialog), MAX_NAME_LENGTH)),
            selectors: matching.map(|(source, _)| source.clone()).collect(),
        }
    }

    fn form_part(&self, id: NodeId) -> Option<FormPart> {
        let (page, doc) = (self.page, self.page.doc);
        let form = page
            .form_owner(id)
            .filter(|_| matches!(doc.tag(id), "input" | "select" | "textarea" | "button"))?;
        let kind = doc.attr(id, "type").map(str::to_ascii_lowercase);
        Some(FormPart {
            key: self.identifier.form_key(form),
            posts: doc
                .attr(form, "method")
                .is_some_and(|method| method.eq_ignore_ascii_case("post")),
            submits: matches!(
                (doc.tag(id), kind.as_deref()),
                ("button", None) | (_, Some("submit" | "image"))
            ),
        })
    }
}
