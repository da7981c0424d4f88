//! Which pseudo-classes an element is in.

use percent_encoding::percent_decode_str;

use super::dialect::PseudoClass;
use crate::dom::Page;
use crate::dom::tree::{Document, Element, NodeId};

impl Page<'_> {
    pub(super) fn is_in_state(&self, id: NodeId, element: &Element, state: &PseudoClass) -> bool {
        match state {
            PseudoClass::Checked => element.is_chosen(),
            PseudoClass::Default => {
                element.has_attr("checked")
                    || element.has_attr("selected")
                    || self
                        .form_owner(id)
                        .and_then(|form| self.default_button(form))
                        == Some(id)
            }
            PseudoClass::Defined => element.live.defined || !element.tag.contains('-'),
            PseudoClass::Disabled => self.is_natively_disabled(id),
            PseudoClass::Enabled => {
                (element.can_be_disabled() || element.is("fieldset"))
                    && !self.is_natively_disabled(id)
            }
            PseudoClass::Indeterminate => element.is("progress") && !element.has_attr("value"),
            PseudoClass::Invalid => self.validity(id) == Some(false),
            PseudoClass::Valid => self.validity(id) == Some(true),
            PseudoClass::Link => matches!(&*element.tag, "a" | "area") && element.has_attr("href"),
            PseudoClass::Modal => element.live.modal,
            PseudoClass::Open => {
                matches!(&*element.tag, "details" | "dialog") && element.has_attr("open")
            }
            PseudoClass::Optional => element.is_field() && !element.has_attr("required"),
            PseudoClass::Required => element.is_field() && element.has_attr("required"),
            PseudoClass::PlaceholderShown => {
                element.takes_text()
                    && element.has_attr("placeholder")
                    && element.current_value().is_empty()
            }
            PseudoClass::PopoverOpen => element.live.popover_open,
            PseudoClass::ReadOnly => !self.is_writable(id, element),
            PseudoClass::ReadWrite => self.is_writable(id, element),
            PseudoClass::Target => self.is_target(id, element),
            PseudoClass::Dir(direction) => {
                let rtl = self
                    .inherited_attr(id, "dir")
                    .is_some_and(|dir| dir.eq_ignore_ascii_case("rtl"));
                **direction == *if rtl { "rtl" } else { "ltr" }
            }
            PseudoClass::Lang(range) => self.inherited_attr(id, "lang").is_some_and(|language| {
                let language = language.to_ascii_lowercase();
                language
                    .strip_prefix(&**range)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            }),
            PseudoClass::Focus => self.env.hover_focus.focus == Some(id.index()),
            PseudoClass::FocusWithin => self.holds(id, self.env.hover_focus.focus),
            PseudoClass::Hover => self.holds(id, self.env.hover_focus.pointer),
            // `:host-context()` holds a selector, so the matcher deals with it.
            PseudoClass::HostContext(_) | PseudoClass::Unrecorded => false,
        }
    }

    fn holds(&self, id: NodeId, index: Option<usize>) -> bool {
        let last = self.doc.descendants(id).next_back().unwrap_or(id);
        index.is_some_and(|index| (id.index()..=last.index()).contains(&index))
    }

    fn inherited_attr(&self, id: NodeId, name: &str) -> Option<&str> {
        std::iter::once(id)
            .chain(self.doc.ancestors(id))
            .find_map(|node| self.doc.attr(node, name))
    }

    fn is_writable(&self, id: NodeId, element: &Element) -> bool {
        if element.takes_text() {
            !element.has_attr("readonly") && !self.is_natively_disabled(id)
        } else {
            self.is_editable(id)
        }
    }

    fn is_target(&self, id: NodeId, element: &Element) -> bool {
        let Some((_, fragment)) = self.env.url.split_once('#') else {
            return false;
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        match self.by_id(Document::ROOT, &fragment) {
            Some(target) => target == id,
            None => {
                !fragment.is_empty() && element.is("a") && element.attr("name") == Some(&fragment)
            }
        }
    }
}
