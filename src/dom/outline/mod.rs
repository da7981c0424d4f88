//! A page reduced to what the board needs: its links and controls.

pub mod content;
mod control;
pub mod form_field;
mod keys;
pub mod limits;
mod link;
mod marks;
pub mod overview;
mod readouts;
mod scope;
mod slot;
mod stated;
pub mod target;
mod toolbar;
mod traits;
mod widget;

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

pub use self::control::{Control, FormPart};
use self::keys::Identity;
pub use self::readouts::{Readout, ShownReadout};
use self::scope::Scopes;
use self::slot::Slots;
pub use self::widget::WidgetPart;
pub use super::field::{Field, SecretKind};
use super::identity::{Clues, Items, fold_label, name_or_text};
use super::label::Labels;
use super::tree::NodeId;
use super::{Page, UserSelector};
use crate::text::{hash, shorten};
use crate::urls;

/// How many names of one control are kept.
pub const MAX_NAMES: usize = 100;
const MAX_NAME_LENGTH: usize = 200;
/// How many links are kept of those that differ only in their numbers or query.
const MAX_LINKS_ALIKE: usize = 2;

pub struct Outliner<'a> {
    page: &'a Page<'a>,
    items: &'a Items<'a>,
    labels: &'a Labels<'a>,
    clues: &'a Clues<'a>,
    scopes: Scopes<'a>,
    identities: OnceCell<Vec<Identity>>,
    /// The keys that several of the page's forms have.
    shared_form_keys: OnceCell<FxHashSet<String>>,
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
        let labels = Labels::new(page);
        let clues = Clues::new(page, &items, &labels, shows_one_record);
        work(&Outliner {
            page,
            items: &items,
            labels: &labels,
            clues: &clues,
            scopes: Scopes::new(&clues),
            identities: OnceCell::new(),
            shared_form_keys: OnceCell::new(),
            slots: Slots::default(),
            selectors,
        })
    }

    /// The identity of each of the page's operables.
    fn identities(&self) -> &[Identity] {
        self.identities
            .get_or_init(|| keys::identify(self.clues, &self.scopes, self.page.operables()))
    }

    /// The visible links and controls, with each repeated control once.
    pub fn controls(&self) -> Vec<Control> {
        let mut controls: Vec<Control> = Vec::new();
        let mut by_key = FxHashMap::default();
        let mut links_alike: FxHashMap<String, (usize, FxHashSet<Url>)> = FxHashMap::default();
        for (&id, identity) in self.page.operables().iter().zip(self.identities()) {
            if let Some(mut url) = link::destination(self.page, id) {
                if urls::route_of(&url).is_none() {
                    url.set_fragment(None);
                }
                let kind = url
                    .as_str()
                    .replace(|letter: char| letter.is_ascii_digit(), "");
                let (first, alike) = links_alike
                    .entry(kind)
                    .or_insert((controls.len(), FxHashSet::default()));
                let is_numbered = url
                    .as_str()
                    .split(['/', '=', '&', '?'])
                    .any(|part| part.parse::<u64>().is_ok());
                if alike.insert(url) && (alike.len() <= MAX_LINKS_ALIKE || !is_numbered) {
                    controls.push(self.describe(id, identity));
                }
                if alike.len() > 1 && is_numbered {
                    controls[*first].variants = alike.len() as u32;
                }
                continue;
            }
            if link::around(self.page, id).is_some() {
                continue;
            }
            let at = *by_key.entry(identity.key.clone()).or_insert(controls.len());
            let Some(first) = controls.get_mut(at) else {
                controls.push(self.describe(id, identity));
                continue;
            };
            first.variants = first.variants.max(1) + 1;
            let mut name = self.name(id);
            if first.disabled && !self.page.is_disabled(id) {
                let (other_names, variants) =
                    (std::mem::take(&mut first.other_names), first.variants);
                name = std::mem::replace(
                    first,
                    Control {
                        other_names,
                        variants,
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

    /// The first heading of the page's own content.
    pub fn heading(&self) -> String {
        let page = self.page;
        let headings = page
            .doc
            .element_ids()
            .filter(|&id| page.role(id) == Some("heading") && page.is_visible(id));
        let own = headings
            .filter(|&id| page.dialog_around(id).is_none())
            .take(8)
            .min_by_key(|&id| self.scopes.inside(id).shared);
        own.map(|id| shorten(&self.labels.title_text(id), MAX_NAME_LENGTH))
            .unwrap_or_default()
    }

    /// One element as a control, even if it is hidden or only a test's click made it one.
    pub fn control(&self, id: NodeId) -> Control {
        let operables = self.page.operables();
        match operables.binary_search(&id) {
            Ok(at) => self.describe(id, &self.identities()[at]),
            Err(at) => {
                let with_it = [&operables[..at], &[id], &operables[at..]].concat();
                self.describe(id, &keys::identify(self.clues, &self.scopes, &with_it)[at])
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
        let href = link::destination(page, id).map(String::from);
        let (name, in_record) = (self.name(id), self.items.is_in_record(id));
        let label = shorten(&self.labels.label(id), MAX_NAME_LENGTH);
        let locator = page.locator(id);
        let mut control = Control {
            key: identity.key.to_string(),
            slot: self.slots.slot_of(page.doc, id, href.is_none()),
            role: page.role(id).unwrap_or("generic").to_owned(),
            label: if label == name { String::new() } else { label },
            name,
            locator,
            href,
            markup: hash(page.markup(id))[..8].to_owned(),
            shared: identity.shared,
            footer: identity.footer,
            disabled: page.is_disabled(id),
            form: self.form_part(id),
            field: Field::of(page, id).map(|field| field.with_notes(page, id)),
            dialog: page
                .dialog_around(id)
                .map(|dialog| shorten(&page.dialog_title(dialog), MAX_NAME_LENGTH)),
            selectors: self.selectors_around(id),
            ..Control::default()
        };
        if let Some(href) = &control.href {
            control.traits.is_default_tab = link::is_default_tab(page, id, href);
            control.traits.in_record = in_record;
            control.traits.opens_tab = doc.attr(id, "target") == Some("_blank");
            return control;
        }
        control.target = link::target(page, id).map(String::from);
        control.traits = traits::read(page, self.labels, id, in_record);
        control.section = self.labels.section(id).unwrap_or_default();
        if in_record {
            control.locator_of_kind = page.locator_of_kind(id, identity.quotes_data);
        }
        if self.clues.is_caption_button(id) {
            control.component = vec![control.markup.clone()];
        } else if self.clues.shows_a_time(id) {
            control.component = vec![control.key.clone()];
        } else if !in_record && !self.items.is_in_table(id) {
            let label_of = |other| fold_label(&self.labels.label(other));
            control.component = traits::component(page, id, &control.traits, label_of);
        }
        control
    }

    pub fn readouts(&self) -> Vec<ShownReadout> {
        let finder = readouts::Finder {
            page: self.page,
            section_of: &|id| self.labels.section(id),
            selectors_around: &|id| self.selectors_around(id),
        };
        finder.readouts()
    }

    /// Those of the config's selectors that match an element or something around it.
    fn selectors_around(&self, id: NodeId) -> Vec<String> {
        let page = self.page;
        let matching = self.selectors.iter().filter(|(_, selector)| {
            page.lineage(id)
                .any(|up| page.doc.element(up).is_some() && page.matches(up, selector))
        });
        matching.map(|(source, _)| source.clone()).collect()
    }

    fn first_fields(&self, form: NodeId) -> String {
        let (page, operables) = (self.page, self.page.operables());
        let inside = operables[operables.partition_point(|&id| id < form)..]
            .iter()
            .take_while(|&&id| page.doc.contains(form, id));
        let mut labels = inside
            .filter(|&&id| page.takes_a_value(id))
            .take(2)
            .map(|&id| fold_label(&self.labels.label(id)));
        hash(labels.join("|"))[..6].to_owned()
    }

    /// Forms with no id and no action may have nothing but their fields to tell them apart.
    fn form_key(&self, form: NodeId) -> String {
        let doc = self.page.doc;
        let key_of = |form| keys::form_key(self.clues, &self.scopes, form);
        let shared = self.shared_form_keys.get_or_init(|| {
            let forms = doc
                .element_ids()
                .filter(|&id| doc.tag(id) == "form" && doc.attr(id, "action").is_none());
            let shown = forms.filter(|&id| self.page.is_visible(id));
            shown.map(key_of).duplicates().collect()
        });
        let key = key_of(form);
        if shared.contains(&key) {
            hash(key + &self.first_fields(form))[..8].to_owned()
        } else {
            key
        }
    }

    fn form_part(&self, id: NodeId) -> Option<FormPart> {
        let (page, doc) = (self.page, self.page.doc);
        let form = page
            .form_owner(id)
            .filter(|_| matches!(doc.tag(id), "input" | "select" | "textarea" | "button"))?;
        let kind = doc.attr(id, "type").map(str::to_ascii_lowercase);
        let has_the_method = |method| {
            doc.element(form)
                .is_some_and(|form| form.attr_is("method", method))
        };
        Some(FormPart {
            key: self.form_key(form),
            posts: has_the_method("post"),
            gets: has_the_method("get"),
            searches: page.lineage(form).any(|up| page.role(up) == Some("search")),
            action: doc
                .attr(form, "action")
                .filter(|action| !action.trim_start_matches('#').is_empty())
                .and_then(|action| page.resolve_url(action))
                .map(String::from),
            fields: self.first_fields(form),
            submits: matches!(
                (doc.tag(id), kind.as_deref()),
                ("button", None) | (_, Some("submit" | "image"))
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_forms_without_an_id_or_an_action_are_two() {
        let markup = "<div><form><input aria-label=Find></form></div>
            <div><form><label>Title <input required></label><button>Save</button></form></div>";
        let controls = crate::dom::testing::controls(markup);
        let key = |at: usize| &controls[at].form.as_ref().unwrap().key;
        assert_ne!(key(0), key(1));
        assert_eq!(key(1), key(2));
    }
}
