//! Links between nodes other than parent and child: ids, labels and slots.

use rustc_hash::FxHashMap;

use super::Page;
use super::page::scoped;
use super::tree::{Element, NodeId};

fn is_labelable(element: &Element) -> bool {
    match &*element.tag {
        "input" => element.input_type() != "hidden",
        "button" | "meter" | "output" | "progress" | "select" | "textarea" => true,
        _ => false,
    }
}

impl Page<'_> {
    /// The first element with this id in the tree that holds `from`.
    pub fn by_id(&self, from: NodeId, id: &str) -> Option<NodeId> {
        self.relations()
            .ids
            .get(&scoped(self.doc.scope(from), id))
            .copied()
    }

    /// The elements that an attribute such as `aria-labelledby` lists, each once.
    pub(super) fn references(&self, from: NodeId, attribute: &str) -> Vec<NodeId> {
        let Some(list) = self.doc.attr(from, attribute) else {
            return Vec::new();
        };
        let mut seen = rustc_hash::FxHashSet::default();
        list.split_ascii_whitespace()
            .filter_map(|name| self.by_id(from, name))
            .filter(|&target| seen.insert(target))
            .collect()
    }

    /// The `label` elements of a control, in document order.
    pub fn labels(&self, id: NodeId) -> Vec<NodeId> {
        let relations = self.relations();
        let by_control = relations.labels_by_control.get_or_init(|| {
            let mut by_control = FxHashMap::<_, Vec<_>>::default();
            for &label in &relations.label_elements {
                if let Some(control) = self.labelled_control(label) {
                    by_control.entry(control).or_default().push(label);
                }
            }
            by_control
        });
        by_control.get(&id).cloned().unwrap_or_default()
    }

    /// The control that a click on this `label` operates.
    pub fn labelled_control(&self, label: NodeId) -> Option<NodeId> {
        let doc = self.doc;
        let element = doc.element(label).filter(|element| element.is("label"))?;
        match element.attr("for") {
            // A snapshot does not say which custom elements are form controls; `for` suggests it.
            Some(name) => self.by_id(label, name).filter(|&target| {
                doc.element(target)
                    .is_some_and(|target| is_labelable(target) || target.live.defined)
            }),
            None => doc
                .light_descendants(label)
                .find(|&id| doc.element(id).is_some_and(is_labelable)),
        }
    }

    /// The slot that shows a shadow host's child.
    pub(super) fn assigned_slot(&self, id: NodeId) -> Option<NodeId> {
        let root = self
            .doc
            .shadow_root(self.doc.parent(id)?)
            .filter(|&root| root != id)?;
        let name = self.doc.attr(id, "slot").unwrap_or("");
        self.relations().slots.get(&scoped(root, name)).copied()
    }

    /// The host's children that a slot shows. Empty for any other node.
    pub(super) fn assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        let host = self.doc.host(slot).filter(|_| self.doc.tag(slot) == "slot");
        host.into_iter()
            .flat_map(|host| self.doc.children(host))
            .filter(|&child| self.assigned_slot(child) == Some(slot))
            .collect()
    }

    /// Whether the node is a shadow host's child that no slot shows.
    pub(super) fn is_unslotted(&self, id: NodeId) -> bool {
        let root = self
            .doc
            .parent(id)
            .and_then(|parent| self.doc.shadow_root(parent));
        root.is_some_and(|root| root != id) && self.assigned_slot(id).is_none()
    }

    /// The parent as rendered: a slotted node's slot, and the host in place of a shadow root.
    /// The root element has none.
    pub fn flat_parent(&self, id: NodeId) -> Option<NodeId> {
        self.assigned_slot(id).or_else(|| self.parent_element(id))
    }

    /// `testIdAttribute` may list several names. This is the first of them that the element has.
    pub fn test_id_attribute(&self, id: NodeId) -> &str {
        let names = self.env.test_id_attribute;
        names
            .split(',')
            .find(|name| self.doc.attr(id, name).is_some())
            .unwrap_or(names)
    }

    /// The node, and then its ancestors as they are rendered.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone + '_ {
        std::iter::successors(Some(id), |&id| self.flat_parent(id))
    }

    /// The parent element, or the host for the top of a shadow tree.
    pub(super) fn parent_element(&self, id: NodeId) -> Option<NodeId> {
        self.doc
            .ancestors(id)
            .find(|&ancestor| self.doc.element(ancestor).is_some())
    }

    /// The children as rendered: a host's shadow tree, and a slot's assigned nodes.
    pub(super) fn flat_children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let assigned = self.assigned_nodes(id);
        let holder = assigned
            .is_empty()
            .then(|| self.doc.shadow_root(id).unwrap_or(id));
        assigned.into_iter().chain(
            holder
                .into_iter()
                .flat_map(|holder| self.doc.children(holder)),
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{find, with_page};

    #[test]
    fn ids_and_labels_stay_within_their_tree() {
        let markup = "<label id=outer for=field>Outer</label>
            <x-a id=host><template shadowrootmode=open>
              <label id=inner for=field>Inner</label><input id=field>
            </template></x-a>";
        with_page(markup, |page| {
            assert_eq!(page.by_id(find(page, "host"), "field"), None);
            assert_eq!(page.labelled_control(find(page, "outer")), None);
            assert_eq!(page.labels(find(page, "field")), [find(page, "inner")]);
        });
    }

    #[test]
    fn a_wrapping_label_belongs_to_its_first_control() {
        let markup = "<label id=l><input type=hidden><input id=a><input id=b></label>";
        with_page(markup, |page| {
            assert_eq!(
                page.labelled_control(find(page, "l")),
                Some(find(page, "a"))
            );
            assert_eq!(page.labels(find(page, "b")), []);
        });
    }

    #[test]
    fn the_flat_parent_is_the_slot_and_then_the_host() {
        let markup =
            "<x-a id=host><template shadowrootmode=open><slot id=s name=n></slot></template>
            <b id=b slot=n></b></x-a>";
        with_page(markup, |page| {
            assert_eq!(page.flat_parent(find(page, "b")), Some(find(page, "s")));
            assert_eq!(page.flat_parent(find(page, "s")), Some(find(page, "host")));
        });
    }
}
