//! The single calls that can find an element, perhaps among others.

use std::rc::Rc;

use itertools::Itertools;

use super::found::opening;
use super::indexes::{Facet, Found};
use super::parts::{Locator, Part, Source, Wording};
use crate::dom::Page;
use crate::dom::css::{escape_identifier, quote};
use crate::dom::role::is_presentational;
use crate::dom::tree::{NodeId, NodeKind};
use crate::judge::volatile::{Content, holds, looks_generated, undated_parts};
use crate::text::pattern;
use crate::words::STATE_ATTRIBUTE;

pub struct Query {
    pub part: Part,
    pub found: Rc<Found>,
}

impl Query {
    fn new(part: Part, found: Rc<Found>) -> Option<Self> {
        Some(Self { part, found })
    }

    pub fn is_unique(&self) -> bool {
        self.found.nodes().len() == 1
    }

    pub fn locator(&self) -> Locator {
        self.part.clone().into()
    }

    /// Its locator, if that finds only one element.
    pub fn alone(&self) -> Option<Locator> {
        self.is_unique().then(|| self.locator())
    }
}

type Maker<'a> = fn(&Page<'a>, NodeId) -> Option<Query>;

impl<'a> Page<'a> {
    /// The queries by what a user perceives, and by test id, best first.
    pub(super) fn visible_queries(&self, id: NodeId) -> impl Iterator<Item = Query> {
        // ARIA gives these inputs no role, and Playwright's choice for them has changed over time.
        let known_by_label = self.doc.element(id).is_some_and(|element| {
            matches!(
                element.input_type(),
                "color"
                    | "date"
                    | "datetime-local"
                    | "file"
                    | "month"
                    | "password"
                    | "time"
                    | "week"
            )
        });
        let mut makers: [Maker<'a>; 6] = [
            Self::name_query,
            Self::test_id_query,
            Self::label_query,
            Self::placeholder_query,
            Self::text_query,
            Self::unnamed_query,
        ];
        if known_by_label {
            makers[..4].rotate_left(1);
        }
        makers.into_iter().filter_map(move |make| make(self, id))
    }

    /// The queries for a part of the page that a person would narrow a search to.
    pub(super) fn container_queries(&self, id: NodeId) -> Vec<Query> {
        let makers: &[Maker<'a>] = match self.role(id) {
            // Their names are those of the records that they show.
            Some("row" | "listitem" | "main") => &[Self::test_id_query, Self::role_query],
            Some(
                "alert" | "alertdialog" | "article" | "banner" | "complementary" | "contentinfo"
                | "dialog" | "form" | "grid" | "group" | "list" | "listbox" | "menu" | "menubar"
                | "navigation" | "radiogroup" | "region" | "search" | "table" | "tablist"
                | "tabpanel" | "toolbar" | "tree" | "treegrid",
            ) => &[Self::name_query, Self::test_id_query, Self::role_query],
            _ if matches!(self.doc.tag(id), "form" | "section") => {
                &[Self::test_id_query, Self::id_query, Self::tag_query]
            }
            _ => &[Self::test_id_query],
        };
        makers.iter().filter_map(|make| make(self, id)).collect()
    }

    /// The queries by an id or another attribute that will still hold on the next load.
    pub(super) fn attribute_queries(&self, id: NodeId) -> impl Iterator<Item = Query> {
        let attributes = self
            .doc
            .element(id)
            .into_iter()
            .flat_map(|element| &element.attributes);
        let hooks = attributes
            .map(|(name, _)| &**name)
            .filter(move |name| self.is_hook(id, name));
        let others = ["name", "href", "title"]
            .into_iter()
            .chain(hooks)
            .filter_map(move |name| self.attribute_query(id, name));
        let composed: [Maker<'a>; 2] = [Self::choice_query, Self::icon_query];
        self.id_query(id)
            .into_iter()
            .chain(others)
            .chain(composed.into_iter().filter_map(move |make| make(self, id)))
    }

    /// A `data-` attribute that names something, and holds no state or number.
    fn is_hook(&self, id: NodeId, name: &str) -> bool {
        pattern!(STATE, &STATE_ATTRIBUTE.any());
        let value = self.doc.attr(id, name).unwrap_or_default();
        let is_words = value.len() < 40
            && value.contains(char::is_alphabetic)
            && !value.contains(char::is_numeric)
            && (value.len() < 16
                || value.contains([' ', '#', '/'])
                || value == value.to_lowercase());
        name.starts_with("data-")
            && is_words
            && !matches!(value, "true" | "false")
            && !STATE.is_match(name)
    }

    /// One of the radio buttons or boxes that share a name.
    fn choice_query(&self, id: NodeId) -> Option<Query> {
        let (name, found) = self.stable_attribute(id, "name")?;
        let value = self
            .doc
            .attr(id, "value")
            .filter(|_| matches!(self.role(id), Some("radio" | "checkbox" | "button")))?;
        let alike = found
            .nodes()
            .iter()
            .copied()
            .filter(|&other| self.doc.attr(other, "value") == Some(value));
        let css = format!("[name={}][value={}]", quote(name), quote(value));
        Query::new(Part::Css(css), Found::new(alike.collect()).into())
    }

    pub(super) fn icon_query(&self, id: NodeId) -> Option<Query> {
        let css = self.icon_selector(id)?;
        let found = self.catalog(Facet::Icon).get(&css)?;
        Query::new(Part::Css(css), found)
    }

    /// Such as `button:has(.icon-trash)`, for a control that shows nothing else.
    pub(super) fn icon_selector(&self, id: NodeId) -> Option<String> {
        let holds_one = self.doc.child_elements(id).next().is_some()
            && self.is_operable(id)
            && matches!(self.doc.tag(id), "a" | "button");
        let icon = holds_one.then(|| self.icon(id))??.css?;
        Some(format!("{}:has({icon})", self.doc.tag(id)))
    }

    fn wording(&self, id: NodeId, facet: Facet, text: &str) -> Option<(Wording, Rc<Found>)> {
        if text.is_empty() || holds(text, Content::Id) {
            return None;
        }
        let catalog = self.catalog(facet);
        let found = catalog.get(text).filter(|found| found.contains(id))?;
        // Tomorrow the text has another date.
        let steady = undated_parts(text)
            .into_iter()
            .map(str::trim)
            .max_by_key(|part| part.len())?;
        let part =
            Some(opening(steady)).filter(|part| !part.is_empty() && catalog.is_unambiguous(part));
        let (text, exact) = match part {
            Some(part) => (part.to_owned(), false),
            None if steady == text.trim() => (text.to_owned(), true),
            None => return None,
        };
        Some((Wording { text, exact }, found))
    }

    fn query_by(&self, id: NodeId, source: Source, facet: Facet, text: &str) -> Option<Query> {
        let (wording, found) = self.wording(id, facet, text)?;
        Query::new(Part::By(source, wording), found)
    }

    fn findable_role(&self, id: NodeId) -> Option<&'static str> {
        self.role(id)
            .filter(|&role| !is_presentational(role) && self.is_exposed(id))
    }

    fn name_query(&self, id: NodeId) -> Option<Query> {
        let role = self.findable_role(id)?;
        let (name, found) = self.wording(id, Facet::Name(role), &self.name(id))?;
        Query::new(Part::Named(role.into(), name), found)
    }

    pub(super) fn role_query(&self, id: NodeId) -> Option<Query> {
        let role = self.findable_role(id)?;
        Query::new(Part::Role(role.into()), self.with_role(role))
    }

    fn unnamed_query(&self, id: NodeId) -> Option<Query> {
        let name = self.name(id);
        (name.is_empty() || holds(&name, Content::Id) || undated_parts(&name).len() > 1)
            .then(|| self.role_query(id))?
    }

    fn test_id_query(&self, id: NodeId) -> Option<Query> {
        let (value, found) = self.stable_attribute(id, self.test_id_attribute(id))?;
        let under = |name: &str| self.catalog(Facet::Attribute(name.into())).get(value);
        let all = self
            .env
            .test_id_attribute
            .split(',')
            .filter_map(under)
            .collect_vec();
        let merged = || {
            Found::new(
                all.iter()
                    .flat_map(|found| found.nodes())
                    .copied()
                    .sorted()
                    .dedup()
                    .collect(),
            )
            .into()
        };
        Query::new(
            Part::TestId(value.into()),
            if all.len() > 1 { merged() } else { found },
        )
    }

    fn label_query(&self, id: NodeId) -> Option<Query> {
        let texts = self.label_texts(id, self.doc.element(id)?);
        self.query_by(id, Source::Label, Facet::Label, texts.first()?)
    }

    fn placeholder_query(&self, id: NodeId) -> Option<Query> {
        let text = self
            .doc
            .attr(id, "placeholder")
            .filter(|text| !text.contains(char::is_control))?;
        let facet = Facet::Attribute("placeholder".into());
        self.query_by(id, Source::Placeholder, facet, text)
    }

    /// For an element that has no name to go by. The text of an editor is the user's, and changes.
    fn text_query(&self, id: NodeId) -> Option<Query> {
        let named = self.findable_role(id).is_some() && !self.name(id).is_empty();
        if named || self.is_editable(id) || matches!(self.doc.tag(id), "select" | "textarea") {
            return None;
        }
        // A closed drop-down holds all its options, which change with the data.
        let holds_hidden_text = || {
            self.doc.descendants(id).any(|node| {
                matches!(self.doc.kind(node), NodeKind::Text(text) if !text.trim().is_empty())
                    && !self.is_rendered(node)
            })
        };
        let by_text = || {
            let text = self.source_text(id);
            // Longer texts are not in the catalog, so it cannot vouch for a partial match.
            let (_, found) = self
                .wording(id, Facet::Text, &text)
                .filter(|_| undated_parts(&text).len() == 1 && !holds_hidden_text())?;
            Query::new(Part::By(Source::Text, Wording { text, exact: true }), found)
        };
        let by_title = || {
            let title = self.doc.attr(id, "title")?;
            self.query_by(id, Source::Title, Facet::Attribute("title".into()), title)
        };
        by_text().or_else(by_title)
    }

    fn stable_attribute(&self, id: NodeId, name: &str) -> Option<(&str, Rc<Found>)> {
        let value = self
            .doc
            .attr(id, name)
            .filter(|value| !value.is_empty() && !looks_generated(value))?;
        Some((
            value,
            self.catalog(Facet::Attribute(name.into())).get(value)?,
        ))
    }

    pub(super) fn id_query(&self, id: NodeId) -> Option<Query> {
        let (value, found) = self.stable_attribute(id, "id")?;
        let is_plain = escape_identifier(value) == value;
        let css = if is_plain {
            format!("#{value}")
        } else {
            format!("[id={}]", quote(value))
        };
        Query::new(Part::Css(css), found)
    }

    pub(super) fn attribute_query(&self, id: NodeId, name: &str) -> Option<Query> {
        // A link's query may hold a token.
        let (value, found) = self
            .stable_attribute(id, name)
            .filter(|(value, _)| !value.contains('?') && opening(value) == *value)?;
        let css = format!("[{}={}]", escape_identifier(name), quote(value));
        Query::new(Part::Css(css), found)
    }

    pub(super) fn class_query(&self, id: NodeId) -> Option<Query> {
        let class = self.meaningful_class(id)?;
        let found = self.catalog(Facet::Class).get(class)?;
        Query::new(Part::Css(format!(".{class}")), found)
    }

    pub(super) fn tag_query(&self, id: NodeId) -> Option<Query> {
        let tag = self.doc.tag(id);
        let found = self.catalog(Facet::Tag).get(tag)?;
        Query::new(Part::Css(escape_identifier(tag)), found)
    }
}
