//! Playwright locators that match one element each, and read as a person would write them.

mod catalog;
mod found;
pub mod indexes;
pub mod parts;
mod path;
mod query;
mod select;
pub mod selector;
#[cfg(test)]
mod tests;

use self::indexes::Container;
use self::parts::{Locator, Part};
use self::query::Query;
use super::Page;
use super::tree::NodeId;

impl Page<'_> {
    pub fn locator(&self, id: NodeId) -> Locator {
        // A row's name is all its cells, any of which may change.
        if self.role(id) == Some("row")
            && let Some(by_one_cell) = self.container(id, Container::Meaning)
        {
            return by_one_cell;
        }
        // Each query may build an index, so the later ones are made only if they are needed.
        let mut queries = Vec::new();
        for query in self.visible_queries(id) {
            if query.is_unique() {
                return query.part.into();
            }
            queries.push(query);
        }
        let described = queries.len();
        self.narrowed(id, &queries, Container::Meaning)
            .or_else(|| self.attribute_queries(id).find_map(|query| query.alone()))
            .or_else(|| {
                let by_markup = self.class_query(id).into_iter().chain(self.tag_query(id));
                queries.extend(self.attribute_queries(id).chain(by_markup));
                let plain = &queries[described..];
                let alone = plain.iter().find_map(Query::alone);
                alone.or_else(|| self.narrowed(id, plain, Container::Meaning))
            })
            .or_else(|| self.narrowed(id, &queries, Container::Markup))
            .or_else(|| queries.iter().find_map(|query| self.filtered(id, query)))
            .unwrap_or_else(|| {
                match queries
                    .iter()
                    .min_by_key(|query| query.found.nodes().len())
                    .filter(|_| described > 0)
                {
                    Some(query) => self.by_position(id, query),
                    None => Part::Css(self.css_path(id)).into(),
                }
            })
    }

    /// Finds the first of the element's kind, and quotes no record's data.
    pub fn locator_of_kind(&self, id: NodeId, quotes_data: bool) -> Option<Locator> {
        let queries = self.visible_queries(id).filter(|_| !quotes_data);
        let own = queries
            .chain(self.icon_query(id))
            .next()
            .or_else(|| self.role_query(id))
            .or_else(|| self.tag_query(id))?;
        let first = *own.found.nodes().first()?;
        if first == id {
            return Some(own.locator().nth(0));
        }
        // Others that come before it, such as the box in a table's header, are of another kind.
        let scopes = self
            .doc
            .ancestors(id)
            .filter(|&up| own.found.count_before(up, id) == 0);
        let scope = scopes
            .filter_map(|up| {
                self.class_query(up)
                    .or_else(|| self.tag_query(up))
                    .filter(|outer| outer.found.nodes()[0] == up)
            })
            .last()?;
        Some(scope.locator().then(own.part).nth(0))
    }

    /// Counts within the nearest part of the page that has a name, so that the rest may change.
    fn by_position(&self, id: NodeId, query: &Query) -> Locator {
        let is_in_one_tree = |up: &NodeId| self.doc.scope(*up) == self.doc.scope(id);
        let mut ancestors = self.doc.ancestors(id).take_while(is_in_one_tree);
        match ancestors.find_map(|up| Some((up, self.container(up, Container::Meaning)?))) {
            Some((up, outer)) => outer
                .then(query.part.clone())
                .nth(query.found.count_before(up, id)),
            None => query.locator().nth(query.found.position(self.doc, id)),
        }
    }

    /// One of the queries, inside the outermost ancestor in which it finds only the element.
    fn narrowed(&self, id: NodeId, queries: &[Query], container: Container) -> Option<Locator> {
        queries.iter().find_map(|query| {
            let alone_in = |&ancestor: &NodeId| query.found.count_below(self.doc, ancestor) == 1;
            let ancestors: Vec<_> = self.doc.ancestors(id).take_while(alone_in).collect();
            let outer = ancestors
                .into_iter()
                .rev()
                .find_map(|ancestor| self.container(ancestor, container))?;
            Some(outer.then(query.part.clone()))
        })
    }

    fn container(&self, id: NodeId, container: Container) -> Option<Locator> {
        if let Some(known) = self.locators.containers.borrow().get(&(id, container)) {
            return known.clone();
        }
        let queries = match container {
            Container::Meaning => self.container_queries(id),
            Container::Markup => {
                let component = self
                    .doc
                    .tag(id)
                    .contains('-')
                    .then(|| self.tag_query(id))
                    .flatten();
                self.id_query(id)
                    .into_iter()
                    .chain(component)
                    .chain(self.class_query(id))
                    .collect()
            }
        };
        let unique = queries.iter().find_map(Query::alone);
        let locator = unique.or_else(|| queries.iter().find_map(|query| self.filtered(id, query)));
        self.locators
            .containers
            .borrow_mut()
            .insert((id, container), locator.clone());
        locator
    }

    fn filtered(&self, id: NodeId, query: &Query) -> Option<Locator> {
        let text = query.found.telling_text(self, id)?;
        Some(query.locator().then(Part::HasText(text)))
    }
}
