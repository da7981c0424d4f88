//! What the markup says of a message: whether it is good or bad news, and which field it is about.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Page;
use super::tree::NodeId;
use crate::words::{BAD_NEWS_CLASS, ERROR_CLASS, GOOD_NEWS_CLASS, MESSAGE_CLASS, NOTICE_CLASS};

/// How many levels up the box of a message, or the group of a field, may be.
const MAX_HEIGHT: usize = 4;

/// What the class names of a message say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Error,
    Success,
    /// They say only that it is a message.
    Plain,
}

impl Page<'_> {
    /// Whether it is an alert, or a live region that floats above the page, as the box for toasts does.
    pub(super) fn is_for_messages(&self, id: NodeId) -> bool {
        let is_live = self.role(id) == Some("status")
            || self
                .doc
                .attr(id, "aria-live")
                .is_some_and(|how| how != "off");
        let floats = || {
            let mut near = self
                .lineage(id)
                .take(MAX_HEIGHT)
                .chain(self.doc.child_elements(id));
            near.any(|own| self.floats(own)) && self.dialog_around(id).is_none()
        };
        self.role(id) == Some("alert") || is_live && floats()
    }

    pub(super) fn tone(&self, id: NodeId) -> Option<Tone> {
        let around = || self.lineage(id).take(MAX_HEIGHT);
        let is_called = |up, class| self.doc.element(up).is_some_and(|up| up.is_called(class));
        let is_boxed = around().any(|up| {
            is_called(up, &MESSAGE_CLASS) || matches!(self.role(up), Some("alert" | "status"))
        });
        let tone_of = |up| {
            if is_called(up, &ERROR_CLASS) || is_boxed && is_called(up, &BAD_NEWS_CLASS) {
                return Some(Tone::Error);
            }
            if is_boxed && is_called(up, &GOOD_NEWS_CLASS) {
                return Some(Tone::Success);
            }
            (is_boxed && is_called(up, &NOTICE_CLASS)).then_some(Tone::Plain)
        };
        let mut own =
            around().take_while(|&up| !matches!(self.doc.tag(up), "form" | "main" | "body"));
        own.find_map(tone_of)
    }

    /// A live region often has no looks of its own, and holds a box that has. What is red in a row is its data, or its button.
    pub(super) fn tone_within(&self, id: NodeId) -> Option<Tone> {
        let is_a_record = matches!(self.role(id), Some("table" | "rowgroup" | "row"));
        let inner = self.doc.descendants(id).take(12).filter(|_| !is_a_record);
        let inner =
            inner.filter(|&inner| self.doc.element(inner).is_some() && self.is_visible(inner));
        std::iter::once(id)
            .chain(inner)
            .find_map(|node| self.tone(node))
    }

    /// The controls that an element is or holds.
    pub(super) fn operables_in(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let all = self.operables();
        let later = all[all.partition_point(|&other| other < id)..]
            .iter()
            .copied();
        later.take_while(move |&other| other == id || self.doc.contains(id, other))
    }

    /// The visible fields in an element, with one for each group of radio buttons.
    fn fields_in(&self, id: NodeId) -> Vec<NodeId> {
        let fields = self
            .operables_in(id)
            .filter(|&other| self.takes_a_value(other));
        fields
            .unique_by(|&field| self.field_handle(field))
            .take(2)
            .collect()
    }

    /// The field that names a message as its description, or else stands alone in its group, or right before it.
    pub(super) fn field_of_message(&self, id: NodeId) -> Option<NodeId> {
        let around = || self.lineage(id).take(MAX_HEIGHT);
        let ids = around()
            .filter_map(|up| self.doc.attr(up, "id"))
            .collect_vec();
        let names_it = |&field: &NodeId| {
            let element = self.doc.element(field).into_iter();
            let mut named = element.flat_map(|own| {
                own.words("aria-describedby")
                    .chain(own.words("aria-errormessage"))
            });
            named.any(|name| ids.contains(&name))
        };
        let in_a_group = || {
            let groups =
                around().take_while(|&up| !matches!(self.doc.tag(up), "form" | "main" | "body"));
            let fields = groups
                .map(|up| self.fields_in(up))
                .find(|fields| !fields.is_empty())?;
            fields.into_iter().exactly_one().ok()
        };
        let right_before = || {
            let earlier = std::iter::successors(self.doc.previous_element(id), |&at| {
                self.doc.previous_element(at)
            });
            let has_a_control = |&at: &NodeId| self.operables_in(at).next().is_some();
            let nearest = earlier.take(3).find(has_a_control)?;
            self.fields_in(nearest).into_iter().exactly_one().ok()
        };
        let described = self.operables().iter().copied().find(names_it);
        described.or_else(in_a_group).or_else(right_before)
    }

    /// What a field is known by before and after its form is sent, when its label may have gained a message.
    pub(super) fn field_handle(&self, id: NodeId) -> String {
        let attribute = ["name", "id"]
            .into_iter()
            .find_map(|name| self.doc.attr(id, name));
        attribute.map_or_else(|| self.name(id).to_string(), str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::Tone;
    use crate::dom::testing::{find, with_page};

    #[test]
    fn a_message_belongs_to_the_field_that_names_it_or_stands_by_it() {
        let markup = "<form><p id=top class='flash error'>Not saved</p><p id=named>Too short</p>
            <input name=a aria-describedby=named>
            <div><input name=b><ul class=errorlist><li id=grouped>Taken</li></ul></div>
            <label>C <input name=c></label><small>Hint</small><p id=next>Bad</p>
            <button>Go</button><p id=last class='alert alert-success'>Saved</p></form>";
        with_page(markup, |page| {
            for (message, field, tone) in [
                ("top", None, Some(Tone::Error)),
                ("named", Some("a"), None),
                ("grouped", Some("b"), Some(Tone::Error)),
                ("next", Some("c"), None),
                ("last", None, Some(Tone::Success)),
            ] {
                let id = find(page, message);
                let found = page
                    .field_of_message(id)
                    .map(|field| page.field_handle(field));
                assert_eq!(
                    (found.as_deref(), page.tone(id)),
                    (field, tone),
                    "{message}"
                );
            }
        });
    }

    #[test]
    fn a_red_mark_in_a_row_is_no_error_message() {
        let red = "<span class='text-danger'>Late</span>";
        let markup =
            format!("<table><tr id=row><td>{red}</td></tr></table><div id=box>{red}</div>");
        crate::dom::testing::with_page(&markup, |page| {
            let tone = |id| page.tone_within(crate::dom::testing::find(page, id));
            assert_eq!([tone("row"), tone("box")], [None, Some(Tone::Error)]);
        });
    }
}
