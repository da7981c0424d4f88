//! The single calls that can find an element, perhaps among others.

use std::rc::Rc;

use super::found::opening;
use super::indexes::{Facet, Found};
use super::parts::{Locator, Part, Source, Wording};
use crate::dom::Page;
use crate::dom::css::{escape_identifier, quote};
use crate::dom::role::is_presentational;
use crate::dom::tree::NodeId;
use crate::text::generated::{looks_generated, mentions_random_id};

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
            Some("row" | "listitem") => &[Self::test_id_query, Self::role_query],
            Some(
                "alert" | "alertdialog" | "article" | "banner" | "complementary" | "contentinfo"
                | "dialog" | "form" | "grid" | "group" | "list" | "listbox" | "main" | "menu"
                | "menubar" | "navigation" | "radiogroup" | "region" | "search" | "table"
                | "tablist" | "tabpanel" | "toolbar" | "tree" | "treegrid",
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
        let others = ["name", "href"]
            .into_iter()
            .filter_map(move |name| self.attribute_query(id, name));
        self.id_query(id).into_iter().chain(others)
    }

    fn wording(&self, id: NodeId, facet: Facet, text: &str) -> Option<(Wording, Rc<Found>)> {
        if text.is_empty() || mentions_random_id(text) {
            return None;
        }
        let catalog = self.catalog(facet);
        let found = catalog.get(text).filter(|found| found.contains(id))?;
        let part = Some(opening(text)).filter(|part| catalog.is_unambiguous(part));
        let (text, exact) = (part.unwrap_or(text).to_owned(), part.is_none());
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

    fn role_query(&self, id: NodeId) -> Option<Query> {
        let role = self.findable_role(id)?;
        Query::new(Part::Role(role.into()), self.with_role(role))
    }

    fn unnamed_query(&self, id: NodeId) -> Option<Query> {
        let name = self.name(id);
        (name.is_empty() || mentions_random_id(&name)).then(|| self.role_query(id))?
    }

    fn test_id_query(&self, id: NodeId) -> Option<Query> {
        let (value, found) = self.stable_attribute(id, self.env.test_id_attribute)?;
        Query::new(Part::TestId(value.into()), found)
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
        let by_text = || {
            let text = self.source_text(id);
            // Longer texts are not in the catalog, so it cannot vouch for a partial match.
            let (_, found) = self.wording(id, Facet::Text, &text)?;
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

    /// By the first class, which tends to say what the element is; later ones give its state.
    pub(super) fn class_query(&self, id: NodeId) -> Option<Query> {
        let class = self.doc.element(id)?.words("class").next();
        let class =
            class.filter(|&class| !looks_generated(class) && escape_identifier(class) == class)?;
        let found = self.catalog(Facet::Class).get(class)?;
        Query::new(Part::Css(format!(".{class}")), found)
    }

    pub(super) fn tag_query(&self, id: NodeId) -> Option<Query> {
        let tag = self.doc.tag(id);
        let found = self.catalog(Facet::Tag).get(tag)?;
        Query::new(Part::Css(escape_identifier(tag)), found)
    }
}
