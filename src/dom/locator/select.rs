//! Finds what a test's own selector would find on a snapshot.

use itertools::Itertools;

use super::selector::{Engine, Selector, TextMatch};
use crate::dom::Page;
use crate::dom::tree::{Document, NodeId};

impl Page<'_> {
    /// In document order.
    pub fn select(&self, selector: &Selector) -> Vec<NodeId> {
        self.select_within(selector, Document::ROOT)
    }

    fn select_within(&self, selector: &Selector, root: NodeId) -> Vec<NodeId> {
        let step = |found: Vec<NodeId>, engine| {
            let mut found = self.apply(engine, found, root);
            found.sort_unstable();
            found.dedup();
            found
        };
        selector.0.iter().fold(vec![root], step)
    }

    fn apply(&self, engine: &Engine, scopes: Vec<NodeId>, root: NodeId) -> Vec<NodeId> {
        let doc = self.doc;
        let those = |is_wanted: &dyn Fn(NodeId) -> bool| {
            scopes
                .iter()
                .copied()
                .filter(|&id| is_wanted(id))
                .collect_vec()
        };
        // A scope that lies in another adds nothing.
        let outermost = || {
            let join = |outer, next| {
                if doc.contains(outer, next) {
                    Ok(outer)
                } else {
                    Err((outer, next))
                }
            };
            scopes.iter().copied().coalesce(join)
        };
        let below = |is_wanted: &dyn Fn(NodeId) -> bool| {
            let all = outermost().flat_map(|scope| doc.descendants(scope));
            all.filter(|&id| doc.element(id).is_some() && is_wanted(id))
                .collect_vec()
        };
        match engine {
            Engine::Css(css) => below(&|id| self.matches(id, css)),
            Engine::Role(role, name, states) => below(&|id| {
                self.role(id) == Some(role)
                    && states
                        .iter()
                        .all(|(key, value)| self.has_state(id, key, value))
                    && (self.is_exposed(id)
                        || states.iter().any(|(key, _)| key == "include-hidden"))
                    && name.as_ref().is_none_or(|name| name.fits(&self.name(id)))
            }),
            Engine::Text(text) => outermost()
                .flat_map(|scope| self.smallest_with(text, scope))
                .collect(),
            Engine::Label(text) => below(&|id| {
                let labels = doc.element(id).map(|element| self.label_texts(id, element));
                labels.iter().flatten().any(|label| text.fits(label))
            }),
            Engine::Attribute(names, text) => below(&|id| {
                let mut values = names.split(',').filter_map(|name| doc.attr(id, name));
                values.any(|value| text.fits(value))
            }),
            Engine::HasText(text, has) => those(&|id| text.fits(&self.source_text(id)) == *has),
            Engine::Has(inner, has) => {
                those(&|id| self.select_within(inner, id).is_empty() != *has)
            }
            Engine::Or(other) => [self.select_within(other, root), scopes].concat(),
            Engine::And(other) => {
                let others = self.select_within(other, root);
                those(&|id| others.binary_search(&id).is_ok())
            }
            Engine::Within(inner) => outermost()
                .flat_map(|scope| self.select_within(inner, scope))
                .collect(),
            Engine::Visible(is_visible) => those(&|id| self.is_visible(id) == *is_visible),
            Engine::Nth(..0) => Vec::from_iter(scopes.last().copied()),
            Engine::Nth(position) => Vec::from_iter(scopes.get(position.unsigned_abs()).copied()),
            Engine::Parent => scopes.iter().filter_map(|&id| doc.parent(id)).collect(),
        }
    }

    /// The elements that have the text, and no child that has it too.
    fn smallest_with(&self, wanted: &TextMatch, scope: NodeId) -> Vec<NodeId> {
        let (mut open, mut holders) = (vec![scope], Vec::new());
        while let Some(id) = open.pop() {
            let text = self.source_text(id);
            let fits = wanted.fits(&text);
            let may_be_inside = match wanted {
                TextMatch::Whole(whole) => text.contains(whole),
                TextMatch::Part(..) => fits,
                TextMatch::Pattern(_) => !text.is_empty(),
            };
            holders.extend((fits && self.doc.element(id).is_some()).then_some(id));
            if may_be_inside {
                let children = self.doc.children(id);
                open.extend(children.filter(|&child| {
                    self.doc.children(child).next().is_some() || self.doc.tag(child) == "input"
                }));
            }
        }
        holders.sort_unstable();
        let next = holders.iter().skip(1).map(Some).chain([None]);
        let is_smallest = |&(&id, next): &(&NodeId, Option<&NodeId>)| {
            next.is_none_or(|&next| !self.doc.contains(id, next))
        };
        holders
            .iter()
            .zip(next)
            .filter(is_smallest)
            .map(|(&id, _)| id)
            .collect()
    }

    pub fn is_checked(&self, id: NodeId) -> bool {
        let field = self
            .labelled_control(id)
            .filter(|_| self.doc.tag(id) == "label");
        let element = self.doc.element(field.unwrap_or(id));
        element.is_some_and(|element| {
            element
                .live
                .checked
                .unwrap_or_else(|| element.attr_is("aria-checked", "true"))
        })
    }

    /// One of the options of `getByRole`.
    fn has_state(&self, id: NodeId, key: &str, wanted: &str) -> bool {
        let told = self.doc.attr(id, &format!("aria-{key}"));
        let is_on = match key {
            "level" => return told.or(self.doc.tag(id).strip_prefix('h')) == Some(wanted),
            "checked" => self.is_checked(id),
            "disabled" => self.is_disabled(id),
            "selected" | "pressed" | "expanded" => {
                told == Some("true")
                    || self
                        .doc
                        .element(id)
                        .is_some_and(|element| element.live.selected == Some(true))
            }
            _ => return true,
        };
        is_on == (wanted == "true")
    }
}

#[cfg(test)]
mod tests {
    use super::Selector;
    use crate::dom::testing::with_page;

    #[test]
    fn a_selector_finds_what_playwright_would() {
        let markup = "<h1 id=a>Teas</h1><ul><li id=b>Sencha <button id=c aria-pressed=true>Add</button></li>\
            <li id=d><b id=e>Hoji &gt;&gt; cha</b><button id=f hidden>Add</button></li></ul>\
            <label>Name <input id=g placeholder='Your name' data-testid=who></label>";
        for (selector, expected) in [
            (r#"internal:role=button[name="add"i]"#, "c"),
            (r#"internal:role=button[name="add"s]"#, ""),
            (
                r#"internal:role=button[include-hidden=true][name=/^A/]"#,
                "cf",
            ),
            ("internal:role=button[pressed=false]", ""),
            ("internal:role=heading[level=1]", "a"),
            (r#"internal:text="hoji >> CHA"i"#, "e"),
            (r#"internal:text="Add"s >> visible=true"#, "c"),
            ("text=sencha", "b"),
            (r#"internal:label="Name"s"#, "g"),
            (r#"internal:attr=[placeholder="your"i]"#, "g"),
            (r#"internal:testid=[data-testid="who"s]"#, "g"),
            (r#"ul > li >> internal:has-text="Sencha"i >> button"#, "c"),
            (
                r#"li >> internal:has-not="internal:role=button >> nth=0""#,
                "d",
            ),
            (r#"h1 >> internal:or="li" >> nth=-1"#, "d"),
            ("button:visible >> ..", "b"),
            ("iframe >> internal:control=enter-frame >> h1", "a"),
        ] {
            let found: String = with_page(markup, |page| {
                let found = page.select(&Selector::parse(selector).expect(selector));
                found
                    .into_iter()
                    .filter_map(|id| page.doc.attr(id, "id"))
                    .collect()
            });
            assert_eq!(found, expected, "{selector}");
        }
        assert!(Selector::parse("xpath=//h1").is_none() && Selector::parse("a:near(b)").is_none());
    }
}
