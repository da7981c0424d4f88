//! Dialogs, whether or not their markup says that they are.

use super::Page;
use super::tree::{NodeId, NodeKind};
use crate::text::fold_space;
use crate::words::DIALOG_CLASS;

impl Page<'_> {
    /// By its role, or else by floating above the page under the name of one.
    pub fn is_dialog(&self, id: NodeId) -> bool {
        match self.role(id) {
            Some(role) => matches!(role, "dialog" | "alertdialog"),
            None => *self
                .memo(id)
                .floats_as_a_dialog
                .get_or_init(|| self.floats_as_a_dialog(id)),
        }
    }

    fn floats_as_a_dialog(&self, id: NodeId) -> bool {
        let doc = self.doc;
        let is_named = |node| {
            doc.element(node)
                .is_some_and(|element| !element.is("body") && element.is_called(&DIALOG_CLASS))
        };
        let holds_another = || {
            doc.descendants(id)
                .any(|inner| matches!(self.role(inner), Some("dialog" | "alertdialog" | "main")))
        };
        (is_named(id) || doc.parent(id).is_some_and(is_named))
            && !self.is_operable(id)
            && self.floats(id)
            && !holds_another()
    }

    pub fn dialog_around(&self, id: NodeId) -> Option<NodeId> {
        self.lineage(id).find(|&up| self.is_dialog(up))
    }

    /// Its name, or else its heading, or else the first thing that it says.
    pub fn dialog_title(&self, dialog: NodeId) -> String {
        let name = self.name(dialog);
        if !name.is_empty() {
            return name.to_string();
        }
        let shown = || {
            self.doc
                .descendants(dialog)
                .filter(|&id| self.is_rendered(id))
        };
        let heading = shown().find(|&id| self.role(id) == Some("heading"));
        let first_words = || {
            shown().find_map(|id| match self.doc.kind(id) {
                NodeKind::Text(text)
                    if text.contains(char::is_alphabetic) && !self.is_in_a_control(id) =>
                {
                    Some(fold_space(text))
                }
                _ => None,
            })
        };
        heading
            .map(|id| self.text(id))
            .or_else(first_words)
            .unwrap_or_default()
    }
}
