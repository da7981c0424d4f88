//! Where on a page a control sits: its form, dialog and landmarks.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dom::Page;
use crate::dom::identity::Clues;
use crate::dom::tree::NodeId;
use crate::judge::sameness::on_a_page::frame::{Frame, frame, is_a_lone_button};
use crate::judge::sameness::on_a_page::parts::Part;

/// The parts of a page that are around an element.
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

/// Works out the scopes of one page, each element's once.
pub struct Scopes<'a> {
    page: &'a Page<'a>,
    clues: &'a Clues<'a>,
    has_main: bool,
    inside: RefCell<FxHashMap<NodeId, Scope>>,
    opened_from_shared: OnceCell<FxHashSet<NodeId>>,
}

impl<'a> Scopes<'a> {
    pub fn new(clues: &'a Clues<'a>) -> Self {
        let mut elements = clues.page.doc.elements();
        Self {
            page: clues.page,
            clues,
            has_main: elements
                .any(|(_, element)| element.is("main") || element.attr_is("role", "main")),
            inside: RefCell::default(),
            opened_from_shared: OnceCell::new(),
        }
    }

    /// The scope that a control is in.
    pub fn around(&self, id: NodeId) -> Scope {
        let parent = self.page.flat_parent(id);
        let mut scope = parent.map(|parent| self.inside(parent)).unwrap_or_default();
        scope.shared |= self.has_main && scope.path.is_empty() && is_a_lone_button(self.page, id);
        scope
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
                && let Some(part) = frame(self.page, id)
            {
                // Pages wrap the same header differently.
                *scope = Scope {
                    shared: true,
                    footer: part == Frame::Footer && tag != "aside",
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
            let label = Part {
                clues: self.clues,
                id,
                role,
            }
            .known_by();
            // An unnamed group says nothing, and some libraries add one only while it has focus.
            if !(label.is_empty() && role == "group") {
                scope.path = format!("{}/{role}:{label}", scope.path).into();
            }
        }
        scope.in_item |= self.clues.items.is_item(id);
    }

    /// Menus and dialogs that a shared control opens. Libraries put them at the end of the body.
    fn opened_from_shared(&self) -> &FxHashSet<NodeId> {
        self.opened_from_shared.get_or_init(|| {
            let (page, doc) = (self.page, self.page.doc);
            let is_shared = |id| {
                let outermost = doc.ancestors(id).filter_map(|up| {
                    let is_content = opens_content(doc.tag(up), page.role(up).unwrap_or_default());
                    (is_content || frame(page, up).is_some()).then_some(!is_content)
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
}

fn opens_content(tag: &str, role: &str) -> bool {
    matches!(role, "main" | "article") || tag == "section"
}
