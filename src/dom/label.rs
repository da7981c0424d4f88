//! The words by which a person finds a control, with or without an accessible name.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Page;
use super::label_marks::is_a_mark;
use super::tree::{Element, NodeId, NodeKind};
use crate::judge::volatile::looks_generated;
use crate::text::{fold_space, shorten, words};
use crate::words::{FIELD_CLASS, LABEL_CLASS, SCREEN_READER_CLASS, TITLE_CLASS, TOOLTIP_ATTRIBUTE};

/// A longer text is a sentence, and labels nothing.
const MAX_CAPTION_LENGTH: usize = 80;
/// How many levels above a field its caption may be, and how many nodes away.
const MAX_CAPTION_HEIGHT: usize = 7;
const MAX_CAPTION_DISTANCE: usize = 120;
/// How many levels a title may lie below the part of the page that it heads.
const MAX_TITLE_DEPTH: usize = 4;
const MAX_TITLES_TRIED: usize = 12;

pub struct Labels<'a> {
    page: &'a Page<'a>,
    known: RefCell<FxHashMap<NodeId, Rc<str>>>,
    /// The words of each title, and those of each named part of the page.
    section_names: RefCell<FxHashMap<(NodeId, bool), String>>,
    fields: OnceCell<Vec<NodeId>>,
    titles: OnceCell<Vec<NodeId>>,
}

impl<'a> Labels<'a> {
    pub fn new(page: &'a Page<'a>) -> Self {
        Self {
            page,
            known: RefCell::default(),
            section_names: RefCell::default(),
            fields: OnceCell::new(),
            titles: OnceCell::new(),
        }
    }

    /// What the control says, or what stands beside it. Empty if it shows only an icon.
    pub fn wording(&self, id: NodeId) -> Rc<str> {
        if let Some(known) = self.known.borrow().get(&id) {
            return known.clone();
        }
        let page = self.page;
        let sources: [&dyn Fn() -> Option<String>; 6] = [
            &|| {
                self.label_over_placeholder(id)
                    .or_else(|| Some(self.spoken_name(id)))
            },
            &|| Some(page.text(*page.labels(id).first()?)),
            &|| self.tooltip(id),
            &|| Some(self.caption(id)?.1),
            &|| page.doc.attr(id, "placeholder").map(fold_space),
            &|| self.own_text(id),
        ];
        let mut found = sources.iter().filter_map(|source| source());
        let wording: Rc<str> = found
            .find(|text| !text.is_empty())
            .unwrap_or_default()
            .into();
        self.known.borrow_mut().insert(id, wording.clone());
        wording
    }

    /// Its wording, or else the name of its icon, or else what the markup calls it.
    pub fn label(&self, id: NodeId) -> String {
        let (page, wording) = (self.page, self.wording(id));
        if !wording.is_empty() {
            return self.without_its_badge(id, &wording).to_owned();
        }
        let row = page.lineage(id).take(4).find(|&up| self.is_wide_row(up));
        if let Some(row) = row.filter(|_| page.role(id) == Some("checkbox")) {
            let is_header = page
                .doc
                .child_elements(row)
                .filter(|&cell| page.doc.tag(cell) == "th")
                .nth(1)
                .is_some();
            return if is_header {
                "select all rows"
            } else {
                "select row"
            }
            .to_owned();
        }
        let attribute = |name| {
            page.doc
                .attr(id, name)
                .filter(|value| !looks_generated(value))
        };
        let in_markup = || {
            [page.test_id_attribute(id), "name", "id"]
                .into_iter()
                .find_map(attribute)
        };
        let by_class = || {
            page.lineage(id)
                .take(3)
                .find_map(|up| page.meaningful_class(up))
        };
        let icon = page.icon(id).map(|icon| icon.name);
        icon.or_else(|| in_markup().or_else(by_class).map(words))
            .unwrap_or_default()
    }

    /// "Optional" is a badge if it has an element of its own in the label. Otherwise it may be a part of the label's words.
    fn without_its_badge<'t>(&self, id: NodeId, wording: &'t str) -> &'t str {
        let (page, doc) = (self.page, self.page.doc);
        let labels = page.labels(id).into_iter();
        let parts = labels.flat_map(|label| doc.child_elements(label));
        let mut badges = parts
            .map(|part| page.text(part))
            .filter(|text| text.starts_with(char::is_alphabetic) && is_a_mark(text));
        let rest = badges.find_map(|badge| wording.strip_suffix(&badge));
        rest.map(str::trim_end)
            .filter(|rest| !rest.is_empty())
            .unwrap_or(wording)
    }

    /// Its accessible name, without the names of its icons.
    pub fn spoken_name(&self, id: NodeId) -> String {
        self.without_icons(id, &self.page.name(id))
    }

    /// A placeholder names a field only for want of a label, and is often just an example.
    fn label_over_placeholder(&self, id: NodeId) -> Option<String> {
        let placeholder = self.page.doc.attr(id, "placeholder")?;
        let (node, text) =
            (fold_space(placeholder) == *self.page.name(id)).then(|| self.caption(id))??;
        self.is_in_a_label(node, id).then_some(text)
    }

    fn without_icons(&self, id: NodeId, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let mut rest = text.to_owned();
        for ligature in self.page.ligatures(id) {
            // An icon is drawn at either end, and the same word within the text is a word.
            let at = if rest.trim_end().ends_with(&ligature) {
                rest.rfind(&ligature)
            } else {
                rest.find(&ligature)
            };
            if let Some(at) = at {
                rest.replace_range(at..at + ligature.len(), " ");
            }
        }
        // An icon font's own characters show as boxes anywhere else.
        fold_space(&rest.replace(|letter| matches!(letter, '\u{e000}'..='\u{f8ff}'), " "))
    }

    fn tooltip(&self, id: NodeId) -> Option<String> {
        let doc = self.page.doc;
        let is_tooltip = |name: &str| {
            name == "title"
                || name.starts_with("data-")
                    && TOOLTIP_ATTRIBUTE.list().any(|end| name.ends_with(end))
        };
        let wrapper = doc
            .parent(id)
            .filter(|&parent| doc.child_elements(parent).nth(1).is_none());
        let holders = std::iter::once(id)
            .chain(doc.descendants(id).take(3))
            .chain(wrapper);
        let mut attributes = holders
            .filter_map(|node| doc.element(node))
            .flat_map(|element| &element.attributes);
        let is_words = |text: &str| {
            text.contains(char::is_alphabetic)
                && (text.contains(' ') || text.len() < 16 && !looks_generated(text))
        };
        let (_, text) = attributes.find(|(name, text)| is_tooltip(name) && is_words(text))?;
        Some(fold_space(text))
    }

    fn own_text(&self, id: NodeId) -> Option<String> {
        let element = self.page.doc.element(id)?;
        let is_the_users = element.is_field() || self.page.is_editable(id);
        let text = (!is_the_users).then(|| self.without_icons(id, &self.page.text(id)))?;
        Some(shorten(&text, MAX_CAPTION_LENGTH))
    }

    /// The text beside a field that nothing ties to it, and the node that holds the text.
    pub fn caption(&self, id: NodeId) -> Option<(NodeId, String)> {
        let (page, doc) = (self.page, self.page.doc);
        if !page.takes_a_value(id) {
            return None;
        }
        let earlier =
            std::iter::successors(doc.previous_sibling(id), |&node| doc.previous_sibling(node));
        let label = earlier
            .take(2)
            .find(|&node| doc.element(node).is_some())
            .filter(|&node| doc.tag(node) == "label" && page.labelled_control(node).is_none());
        let by_label = label.and_then(|label| {
            doc.descendants(label)
                .find_map(|node| Some((node, self.short_text(node)?)))
        });
        if by_label.is_some() {
            return by_label;
        }
        let is_chosen = matches!(page.role(id), Some("checkbox" | "radio" | "switch"));
        // Any other widget shows its own words, unless a label stands over it.
        let needs_a_label = !doc.element(id)?.is_field() && !page.is_editable(id);
        let blocks = doc.ancestors(id).take(MAX_CAPTION_HEIGHT);
        let mut blocks = blocks.take_while(|&block| {
            self.is_only_field_in(block, id) && !(is_chosen && self.is_wide_row(block))
        });
        blocks.find_map(|block| {
            let before = (block.index()..id.index())
                .rev()
                .take(MAX_CAPTION_DISTANCE)
                .filter_map(|index| doc.node(index));
            let after = (id.index()..)
                .map_while(|index| doc.node(index))
                .take(MAX_CAPTION_DISTANCE);
            let after = after
                .take_while(|&node| is_chosen && doc.contains(block, node))
                .filter(|&node| !doc.contains(id, node));
            let texts = after
                .chain(before)
                .filter_map(|node| Some((node, self.short_text(node)?)))
                .filter(|(_, text)| !is_a_mark(text));
            let (labels, others): (Vec<_>, Vec<_>) =
                texts.partition(|&(node, _)| self.is_in_a_label(node, id));
            labels
                .into_iter()
                .chain(
                    others
                        .into_iter()
                        .filter(|(node, _)| !needs_a_label && !page.is_in_a_control(*node)),
                )
                .next()
        })
    }

    /// A row of a table of data, as opposed to one that holds a label and its field.
    fn is_wide_row(&self, id: NodeId) -> bool {
        self.page.role(id) == Some("row") && self.page.doc.child_elements(id).nth(2).is_some()
    }

    /// The label that a block of a form begins with.
    pub fn heading_label(&self, block: NodeId, control: NodeId) -> Option<String> {
        let mut nodes = self
            .page
            .doc
            .descendants(block)
            .take_while(|&node| node < control)
            .take(MAX_CAPTION_DISTANCE);
        let (node, text) = nodes.find_map(|node| Some((node, self.short_text(node)?)))?;
        let page = self.page;
        let owner = page
            .doc
            .ancestors(node)
            .take(3)
            .find_map(|label| page.labelled_control(label));
        // A to-do item, too, has a label, for its box.
        let is_a_fields =
            owner.is_none_or(|owner| owner == control && page.role(owner) != Some("checkbox"));
        (is_a_fields && self.is_in_a_label(node, control)).then_some(text)
    }

    /// Whether it shows nothing but a picture, whatever name it has.
    pub fn is_icon_only(&self, id: NodeId) -> bool {
        let page = self.page;
        let is_only_for_readers = |node| {
            page.doc
                .ancestors(node)
                .take(2)
                .filter_map(|up| page.doc.element(up))
                .any(|element| element.is_called(&SCREEN_READER_CLASS))
        };
        let mut texts = page
            .doc
            .descendants(id)
            .take(MAX_CAPTION_DISTANCE)
            .filter(|&node| self.short_text(node).is_some());
        page.icon(id).is_some() && texts.all(is_only_for_readers)
    }

    fn is_only_field_in(&self, block: NodeId, field: NodeId) -> bool {
        let (page, doc) = (self.page, self.page.doc);
        let fields = self.fields.get_or_init(|| {
            page.operables()
                .iter()
                .copied()
                .filter(|&id| page.takes_a_value(id))
                .collect()
        });
        let inside = fields[fields.partition_point(|&id| id < block)..].iter();
        let mut inside = inside.take_while(|&&id| doc.contains(block, id));
        doc.tag(block) != "body"
            && inside.all(|&id| doc.contains(id, field) || doc.contains(field, id))
    }

    fn short_text(&self, node: NodeId) -> Option<String> {
        let (page, doc) = (self.page, self.page.doc);
        let NodeKind::Text(text) = doc.kind(node) else {
            return None;
        };
        let is_icon = || {
            doc.ancestors(node)
                .nth(1)
                .is_some_and(|up| page.ligatures(up).iter().any(|icon| icon == text.trim()))
        };
        let fits =
            text.contains(char::is_alphabetic) && text.trim().chars().count() <= MAX_CAPTION_LENGTH;
        (fits && page.is_rendered(node) && !is_icon()).then(|| fold_space(text))
    }

    /// `field` is what the label would be for.
    fn is_in_a_label(&self, text: NodeId, field: NodeId) -> bool {
        let doc = self.page.doc;
        let around = doc
            .ancestors(text)
            .take_while(|&up| !doc.contains(up, field));
        around.filter_map(|up| doc.element(up)).any(|element| {
            matches!(&*element.tag, "label" | "th" | "dt") || is_called_a_label(element)
        })
    }

    /// The title of the part of the page that the control is in.
    pub fn section(&self, id: NodeId) -> Option<String> {
        let (page, doc) = (self.page, self.page.doc);
        let wording = self.wording(id);
        let tells_more = |text: &String| !text.is_empty() && !wording.contains(text.as_str());
        let titles = self.titles.get_or_init(|| {
            doc.element_ids()
                .filter(|&node| self.is_title(node))
                .collect()
        });
        let earlier = titles[..titles.partition_point(|&title| title < id)]
            .iter()
            .rev()
            .take(MAX_TITLES_TRIED);
        let heads_it = |title: NodeId| {
            let part = doc
                .ancestors(title)
                .take(MAX_TITLE_DEPTH)
                .find(|&up| doc.contains(up, id));
            // What is no heading by its markup is one only if its part begins with it.
            let begins = |part| {
                doc.descendants(part)
                    .take_while(|&node| node < title)
                    .all(|node| self.short_text(node).is_none() && !page.takes_a_value(node))
            };
            !doc.contains(title, id)
                && part.is_some_and(|part| page.role(title) == Some("heading") || begins(part))
        };
        let titled = earlier
            .filter(|&&title| heads_it(title))
            .map(|&title| (title, self.section_name(title, true)));
        let named = page
            .lineage(id)
            .skip(1)
            .filter(|&up| {
                !matches!(
                    page.role(up),
                    None | Some("row" | "cell" | "gridcell" | "columnheader" | "table" | "main")
                ) && !page.is_operable(up)
            })
            .map(|up| (up, self.section_name(up, false)));
        // Whichever begins last is the innermost.
        let nearest = titled
            .merge_by(named, |a, b| a.0 > b.0)
            .map(|(_, text)| text);
        let caption = self
            .caption(id)
            .filter(|_| page.labels(id).is_empty())
            .map(|(_, text)| text);
        // A button that shows only an icon is found by the field that it sends.
        let form = page
            .form_owner(id)
            .filter(|_| wording.is_empty() && !page.takes_a_value(id));
        let field = form.and_then(|form| {
            page.operables().iter().rfind(|&&other| {
                other < id && doc.contains(form, other) && page.takes_a_value(other)
            })
        });
        let caption = caption.or_else(|| Some(self.label(*field?)));
        let section = caption.into_iter().chain(nearest).find(tells_more)?;
        Some(shorten(&section, MAX_CAPTION_LENGTH))
    }

    fn section_name(&self, id: NodeId, is_a_title: bool) -> String {
        let read = || match is_a_title {
            true => self.title_text(id),
            false => self.spoken_name(id),
        };
        let mut known = self.section_names.borrow_mut();
        known.entry((id, is_a_title)).or_insert_with(read).clone()
    }

    /// A title's words, without those of the buttons that stand in it after them.
    pub fn title_text(&self, id: NodeId) -> String {
        let page = self.page;
        let whole = self.without_icons(id, &page.text(id));
        let mut text = whole.as_str();
        for control in page.operables_in(id).collect_vec().into_iter().rev() {
            let label = self.without_icons(control, &page.text(control));
            let rest = text.strip_suffix(&label).map(str::trim_end);
            // A link may be the title itself, or its last words.
            let is_an_extra =
                page.role(control) != Some("link") || !page.flows_with_its_line(control);
            text = rest
                .filter(|rest| is_an_extra && rest.contains(char::is_alphabetic))
                .unwrap_or(text);
        }
        text.to_owned()
    }

    fn is_title(&self, id: NodeId) -> bool {
        let page = self.page;
        page.doc.element(id).is_some_and(|element| {
            let is_loose_label = || {
                (element.is("label")
                    || is_called_a_label(element)
                    || element.is_called(&TITLE_CLASS))
                    && page.labelled_control(id).is_none()
                    && !page.is_in_a_control(id)
                    && page
                        .doc
                        .descendants(id)
                        .nth(MAX_CAPTION_DISTANCE / 4)
                        .is_none()
            };
            (page.role(id) == Some("heading") || element.is("legend") || is_loose_label())
                && page.is_rendered(id)
        })
    }
}

/// A badge, too, is often called a label.
fn is_called_a_label(element: &Element) -> bool {
    element.is_called(&LABEL_CLASS) && element.is_called(&FIELD_CLASS)
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::controls;

    #[test]
    #[rustfmt::skip]
    fn a_badge_is_no_part_of_a_label() {
        for (markup, label) in [
            ("<label for=a>Notes <small>Optional</small></label><input id=a>", "Notes"),
            ("<label for=a>Make it Optional</label><input id=a>", "Make it Optional"),
            ("<div><label for=gone>Tracks <b>Optional</b></label><p><input></p></div>", "Tracks"),
            ("<div><label>Tracks <b>Optional</b></label><hr><hr><p><input></p></div>", "Tracks"),
        ] {
            assert_eq!(controls(markup)[0].label(), label, "{markup}");
        }
    }

    #[test]
    fn the_buttons_in_a_title_are_no_part_of_it() {
        for (title, section) in [
            ("Rooms <button>New room</button>", "Rooms"),
            ("Rooms <a href=/new style='display: block'>New</a>", "Rooms"),
            ("Rooms of <a href=/a>Hall A</a>", "Rooms of Hall A"),
        ] {
            let markup = format!("<div><h2>{title}</h2><button>Save</button></div>");
            assert_eq!(controls(&markup).pop().unwrap().section, section);
        }
    }
}
