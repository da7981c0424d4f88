//! Where on a page a control sits: its form, dialog and landmarks.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::{fold_label, fold_token, without_data};
use super::item::Items;
use crate::dom::Page;
use crate::dom::tree::{Document, NodeId};
use crate::judge::volatile::looks_generated;
use crate::text::words;

/// No title quotes a longer text.
const LONGEST_QUOTED_BYTES: usize = 400;

#[derive(Clone, Default)]
pub struct Scope {
    /// The enclosing parts, outermost first.
    pub path: Rc<str>,
    /// In the header, navigation or footer that the app's pages share.
    pub shared: bool,
    pub footer: bool,
    /// Inside the page's own content, where a `nav` or a `header` is not the app's.
    content: bool,
    /// Inside a row or card, whose forms and groups are named for its record.
    in_item: bool,
}

pub struct Scopes<'a> {
    page: &'a Page<'a>,
    items: &'a Items<'a>,
    inside: RefCell<FxHashMap<NodeId, Scope>>,
    page_data: OnceCell<(Vec<String>, Option<AhoCorasick>)>,
    opened_from_shared: OnceCell<FxHashSet<NodeId>>,
}

impl<'a> Scopes<'a> {
    pub fn new(page: &'a Page<'a>, items: &'a Items<'a>) -> Self {
        Self {
            page,
            items,
            inside: RefCell::default(),
            page_data: OnceCell::new(),
            opened_from_shared: OnceCell::new(),
        }
    }

    /// The scope of whatever is inside `id`.
    pub fn inside(&self, id: NodeId) -> Scope {
        let line = self.page.lineage(id);
        let mut scope = Scope::default();
        let mut unknown = Vec::new();
        for up in line {
            if let Some(known) = self.inside.borrow().get(&up) {
                scope = known.clone();
                break;
            }
            unknown.push(up);
        }
        for down in unknown.into_iter().rev() {
            self.enter(&mut scope, down);
            self.inside.borrow_mut().insert(down, scope.clone());
        }
        scope
    }

    fn enter(&self, scope: &mut Scope, id: NodeId) {
        let tag = self.page.doc.tag(id);
        let role = if tag == "form" {
            "form"
        } else if self.page.role(id).is_none() && self.page.is_dialog(id) {
            "dialog"
        } else {
            self.page.role(id).unwrap_or_default()
        };
        let is_popup = matches!(role, "dialog" | "alertdialog" | "menu" | "listbox");
        if !scope.shared {
            if is_popup && self.opened_from_shared().contains(&id) {
                scope.shared = true;
            } else if is_popup || opens_content(tag, role) {
                scope.content = true;
            } else if !scope.content
                && let Some(part) = self.shared_part(id)
            {
                // Pages wrap the same header differently.
                *scope = Scope {
                    shared: true,
                    footer: part == "contentinfo" && tag != "aside",
                    ..Scope::default()
                };
                return;
            }
        }
        let is_part = is_popup
            || matches!(
                role,
                "form" | "region" | "search" | "navigation" | "tabpanel" | "toolbar"
            )
            || matches!(role, "group" | "radiogroup" | "table" | "grid" | "tree")
                && tag != "details";
        if is_popup || (is_part && !scope.in_item) {
            let label = self.label(id, role);
            // An unnamed group says nothing, and some libraries add one only while it has focus.
            if !(label.is_empty() && role == "group") {
                scope.path = format!("{}/{role}:{label}", scope.path).into();
            }
        }
        scope.in_item |= self.items.is_item(id);
    }

    fn shared_part(&self, id: NodeId) -> Option<&'static str> {
        if let Some(role @ ("banner" | "navigation" | "contentinfo")) = self.page.role(id) {
            return Some(role);
        }
        // Older pages say the same with an id or a class. `card-header` and the like must not count.
        // Another role, such as `group`, does not make a page's footer any less its footer.
        if self.page.doc.tag(id) == "footer" && !self.page.is_in_section(id) {
            return Some("contentinfo");
        }
        let element = self
            .page
            .doc
            .element(id)
            .filter(|element| element.is("div") || element.is("ul"))?;
        let is_outer = self.page.doc.ancestors(id).nth(5).is_none();
        let classes = element
            .attr("class")
            .filter(|_| is_outer)
            .unwrap_or_default()
            .split_whitespace();
        classes.chain(element.attr("id")).find_map(|token| {
            let token = words(token);
            let bare = ["site ", "global ", "app "]
                .iter()
                .find_map(|prefix| token.strip_prefix(prefix));
            match bare.unwrap_or(&token) {
                "header" | "masthead" | "topbar" => Some("banner"),
                "nav" | "navbar" | "navigation" | "gnav" => Some("navigation"),
                "footer" => Some("contentinfo"),
                _ => None,
            }
        })
    }

    /// Menus and dialogs that a shared control opens. Libraries put them at the end of the body.
    fn opened_from_shared(&self) -> &FxHashSet<NodeId> {
        self.opened_from_shared.get_or_init(|| {
            let (page, doc) = (self.page, self.page.doc);
            let is_shared = |id| {
                let outermost = doc.ancestors(id).filter_map(|up| {
                    let is_content = opens_content(doc.tag(up), page.role(up).unwrap_or_default());
                    (is_content || self.shared_part(up).is_some()).then_some(!is_content)
                });
                outermost.last() == Some(true)
            };
            let named = |id, attribute| page.by_id(id, doc.attr(id, attribute)?);
            let pairs = doc.elements().flat_map(|(id, _)| {
                let controlled = named(id, "aria-controls").map(|popup| (id, popup));
                let labelled = named(id, "aria-labelledby").map(|opener| (opener, id));
                controlled.into_iter().chain(labelled)
            });
            pairs
                .filter(|&(opener, _)| is_shared(opener))
                .map(|(_, popup)| popup)
                .collect()
        })
    }

    fn label(&self, id: NodeId, role: &str) -> String {
        let page = self.page;
        let token = stable_attr(page, id, page.test_id_attribute(id))
            .or_else(|| stable_attr(page, id, "id"));
        // A page may have one place in which it shows all its dialogs.
        if let Some(token) = token.filter(|_| page.role(id).is_some() || role == "form") {
            return fold_token(token);
        }
        let is_dialog = matches!(role, "dialog" | "alertdialog");
        let mut name = if is_dialog {
            page.dialog_title(id)
        } else {
            page.name(id).to_string()
        };
        if is_dialog || role == "menu" {
            name = without_data(&name, &self.page_data_in(&name));
        } else if role == "form" && !name.is_empty() {
            name = without_data(
                &name,
                self.items
                    .texts_in(id)
                    .iter()
                    .map(|(_, text)| text.clone())
                    .collect::<Vec<_>>()
                    .as_slice(),
            );
        }
        if name.is_empty() && role == "form" {
            return first_field(page, id).unwrap_or_default();
        }
        fold_label(&name)
    }

    /// The text of the page's records that the title of a dialog or a menu quotes, longest first.
    /// Every row of a long table may have a menu, so all the texts are searched for at once.
    fn page_data_in(&self, title: &str) -> Vec<String> {
        let (texts, searcher) = self.page_data.get_or_init(|| {
            let doc = self.page.doc;
            let items = doc.element_ids().filter(|&id| self.items.is_item(id));
            let is_control = |text| {
                doc.ancestors(text)
                    .take(3)
                    .any(|up| self.page.role(up) == Some("button"))
            };
            let mut texts = Vec::new();
            for item in items.filter(|&id| self.items.item_of(id).is_none()) {
                let data = self.items.texts_in(item);
                texts.extend(
                    data.iter()
                        .filter(|(node, _)| !is_control(*node))
                        .map(|(_, text)| text.clone()),
                );
            }
            let mut seen = FxHashSet::default();
            texts.retain(|text| text.len() <= LONGEST_QUOTED_BYTES && seen.insert(text.clone()));
            texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
            let searcher = AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .build(&texts);
            (texts, searcher.ok())
        });
        let hits = searcher
            .iter()
            .flat_map(|searcher| searcher.find_overlapping_iter(title));
        let quoted: BTreeSet<_> = hits.map(|hit| hit.pattern().as_usize()).collect();
        quoted.into_iter().map(|at| texts[at].clone()).collect()
    }
}

fn opens_content(tag: &str, role: &str) -> bool {
    matches!(role, "main" | "article") || tag == "section"
}

/// An attribute that will be the same on the next load.
pub fn stable_attr<'d>(page: &Page<'d>, id: NodeId, name: &str) -> Option<&'d str> {
    let doc: &'d Document = page.doc;
    doc.attr(id, name)
        .filter(|value| value.chars().any(char::is_alphabetic) && !looks_generated(value))
}

/// Tells unnamed forms apart, and the steps of a wizard.
pub fn first_field(page: &Page, form: NodeId) -> Option<String> {
    let doc = page.doc;
    let mut fields = doc
        .descendants(form)
        .filter(|&id| matches!(doc.tag(id), "input" | "select" | "textarea"));
    let field = fields.find(|&id| page.is_visible(id))?;
    stable_attr(page, field, "name").map(fold_token)
}
