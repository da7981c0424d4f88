//! What a page shows, as facts that can be looked for on another snapshot.

use super::change::Aspect;
use crate::dom::Page;
use crate::dom::tree::{NodeId, NodeKind};
use crate::text::fold_space;

/// Longer text is prose, which a test should not repeat.
const MAX_TEXT_LENGTH: usize = 120;
const MAX_MESSAGE_LENGTH: usize = 300;

pub struct Fact {
    pub aspect: Aspect,
    pub node: NodeId,
    /// What it is the value of, in words that fit both snapshots.
    pub subject: String,
    pub value: String,
}

pub fn row_role(container: &str) -> Option<&'static str> {
    match container {
        "table" | "grid" | "treegrid" => Some("row"),
        "list" => Some("listitem"),
        _ => None,
    }
}

pub fn rows_of(page: &Page, container: NodeId) -> Vec<NodeId> {
    let role = page.role(container).and_then(row_role);
    page.doc
        .descendants(container)
        .filter(|&id| page.role(id) == role && page.is_visible(id))
        .collect()
}

pub fn is_header(page: &Page, row: NodeId) -> bool {
    page.doc
        .children(row)
        .any(|cell| page.role(cell) == Some("columnheader"))
}

pub fn facts(page: &Page) -> Vec<Fact> {
    let doc = page.doc;
    let is_title = |id| {
        page.role(id) == Some("heading")
            && doc
                .attr(id, "aria-level")
                .map_or(doc.tag(id) == "h1", |level| level == "1")
    };
    let visible: Vec<_> = doc
        .element_ids()
        .filter(|&id| page.is_visible(id))
        .collect();
    let has_one_title = visible.iter().filter(|&&id| is_title(id)).count() == 1;
    let tab_title = doc.element_ids().find(|&id| doc.tag(id) == "title");
    let mut facts = Vec::from_iter(tab_title.map(|node| {
        let value = fold_space(&doc.text_content(node));
        Fact {
            aspect: Aspect::TabTitle,
            node,
            subject: String::new(),
            value,
        }
    }));
    // The last element whose text has been told as a whole.
    let mut told: Option<NodeId> = None;
    for id in visible {
        let role = page.role(id).unwrap_or_default();
        let subject = || format!("{role} {}", page.name(id));
        let mut add = |aspect, subject: String, value: String| {
            let may_be_blank = matches!(aspect, Aspect::Dialog | Aspect::Value);
            let longest = if aspect == Aspect::Message {
                MAX_MESSAGE_LENGTH
            } else {
                MAX_TEXT_LENGTH
            };
            if (may_be_blank || !value.is_empty()) && value.chars().count() <= longest {
                facts.push(Fact {
                    aspect,
                    node: id,
                    subject,
                    value,
                });
            }
        };
        // Playwright compares the text of the markup, hidden parts and all.
        let said = || fold_space(&doc.text_content(id));
        let is_told = told.is_some_and(|outer| doc.contains(outer, id));
        match role {
            "dialog" | "alertdialog" => {
                add(Aspect::Dialog, String::new(), page.name(id).to_string())
            }
            "table" | "grid" | "treegrid" | "list" => {
                let rows = rows_of(page, id);
                add(Aspect::Rows, subject(), rows.len().to_string());
                let first = rows
                    .iter()
                    .find(|&&row| !is_header(page, row))
                    .into_iter()
                    .flat_map(|&row| doc.descendants(row));
                let title = first.into_iter().find(|&part| {
                    matches!(page.role(part), Some("heading" | "link" | "rowheader"))
                        && page.is_visible(part)
                });
                add(
                    Aspect::FirstRow,
                    subject(),
                    title.map(|title| page.text(title)).unwrap_or_default(),
                );
            }
            _ if page.is_operable(id) => {
                add(Aspect::Control, role.to_owned(), page.name(id).to_string());
                states(page, id)
                    .into_iter()
                    .for_each(|(aspect, value)| add(aspect, subject(), value));
                if doc.attr(id, "aria-invalid") == Some("true") {
                    add(Aspect::Invalid, page.field_handle(id), "true".to_owned());
                }
                told = told.filter(|_| is_told).or(Some(id));
            }
            _ if is_told || is_part_of_a_word(page, id) => {}
            "heading" if page.tone(id).is_some() => {
                add(Aspect::Message, String::new(), said());
                told = Some(id);
            }
            "alert" | "status" | "heading" => {
                let aspect = match role {
                    "heading" if has_one_title && is_title(id) => Aspect::Title,
                    "heading" => Aspect::Heading,
                    _ => Aspect::Message,
                };
                add(aspect, String::new(), said());
                told = Some(id);
            }
            _ if has_own_text(page, id)
                && !doc
                    .descendants(id)
                    .any(|inner| doc.attr(inner, page.test_id_attribute(inner)).is_some()) =>
            {
                add(
                    if page.tone(id).is_some() {
                        Aspect::Message
                    } else {
                        Aspect::Text
                    },
                    doc.attr(id, page.test_id_attribute(id))
                        .unwrap_or_default()
                        .to_owned(),
                    said(),
                )
            }
            _ => {}
        }
    }
    facts
}

/// An element whose whole text is what `getByText` would compare: nothing in it is a field or hidden.
fn has_own_text(page: &Page, id: NodeId) -> bool {
    let doc = page.doc;
    let has_words = |child| matches!(doc.kind(child), NodeKind::Text(text) if text.chars().any(char::is_alphanumeric));
    let is_plain = |inner| {
        doc.element(inner).is_none()
            || (matches!(doc.tag(inner), "a" | "b" | "em" | "i" | "span" | "strong")
                && page.is_rendered(inner))
    };
    !matches!(doc.tag(id), "label" | "legend" | "option" | "th")
        && doc
            .children(id)
            .any(|child| has_words(child) || is_part_of_a_word(page, child))
        && doc.descendants(id).all(is_plain)
}

/// Markup may split a word, and a secret is masked only as a whole.
fn is_part_of_a_word(page: &Page, id: NodeId) -> bool {
    let doc = page.doc;
    let is_inline = |node| doc.element(node).is_none() || page.flows_with_its_line(node);
    let text = |node| match doc.kind(node) {
        NodeKind::Text(text) => text.to_string(),
        _ => doc.text_content(node),
    };
    let is_in_a_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let joins = |left: Option<NodeId>, right: Option<NodeId>| {
        left.zip(right).is_some_and(|(left, right)| {
            is_inline(left)
                && is_inline(right)
                && text(left).ends_with(is_in_a_word)
                && text(right).starts_with(is_in_a_word)
        })
    };
    joins(doc.previous_sibling(id), Some(id)) || joins(Some(id), doc.next_sibling(id))
}

fn states(page: &Page, id: NodeId) -> Vec<(Aspect, String)> {
    let Some(element) = page.doc.element(id) else {
        return Vec::new();
    };
    let told = [
        ("aria-pressed", Aspect::Pressed),
        ("aria-expanded", Aspect::Expanded),
        ("aria-selected", Aspect::Selected),
        ("aria-checked", Aspect::Checked),
    ];
    let can_be_checked = matches!(
        page.role(id),
        Some("checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
    );
    let mut states: Vec<_> = told
        .iter()
        .filter(|(_, aspect)| *aspect != Aspect::Checked || can_be_checked)
        .filter_map(|&(name, aspect)| Some((aspect, element.attr(name)?.to_owned())))
        .collect();
    states.push((Aspect::Enabled, (!page.is_disabled(id)).to_string()));
    let is_choice = |&option: &NodeId| {
        page.doc
            .element(option)
            .is_some_and(|option| option.live.selected == Some(true))
    };
    let chosen = || {
        page.doc.descendants(id).find(is_choice).map(|option| {
            page.doc
                .attr(option, "value")
                .map_or_else(|| page.name(option).to_string(), str::to_owned)
        })
    };
    let is_typed_into = crate::dom::field::Field::of(page, id)
        .is_some_and(|field| field.secret.is_none() && field.kind != "file");
    match element.live.checked {
        Some(checked) => states.push((Aspect::Checked, checked.to_string())),
        None if element.is("select") && !element.has_attr("multiple") => {
            states.extend(chosen().map(|value| (Aspect::Value, value)))
        }
        None if is_typed_into => states.extend(
            element
                .live
                .value
                .as_deref()
                .map(|value| (Aspect::Value, value.to_owned())),
        ),
        None => {}
    }
    states
}
