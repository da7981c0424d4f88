//! What a person would see to be different between two snapshots of a tab.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::locator::parts::{Locator, Wording};
use super::tree::{NodeId, NodeKind};
use super::{Page, Part, Source};

/// Longer text is prose, which a test should not repeat.
const MAX_TEXT_LENGTH: usize = 120;
const MAX_OF_A_KIND: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub kind: Aspect,
    /// Matches only the element; for `Rows`, its rows.
    pub locator: Locator,
    /// The element's text, name, value, state or count.
    pub value: String,
}

/// In the order of how much each says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Title,
    Dialog,
    Message,
    Heading,
    Rows,
    FirstRow,
    Pressed,
    Expanded,
    Selected,
    Text,
    Control,
    Checked,
    Value,
    /// It was visible, and no longer is.
    Gone,
}

struct Fact {
    aspect: Aspect,
    node: NodeId,
    /// What it is the value of, in words that fit both snapshots.
    subject: String,
    value: String,
}

/// `before` is `None` for a tab that has just opened. On another page, nothing is said to be gone.
pub fn between(before: Option<&Page>, after: &Page, is_same_page: bool) -> Vec<Change> {
    let (old, new) = (before.map(facts).unwrap_or_default(), facts(after));
    let identity = |fact: &Fact| (fact.aspect, fact.subject.clone(), fact.value.clone());
    let known: FxHashSet<_> = old.iter().map(identity).collect();
    let had: FxHashSet<_> = old
        .iter()
        .map(|fact| (fact.aspect, &fact.subject))
        .collect();
    let texts = new.iter().counts_by(|fact| fact.value.as_str());
    let mut counts: FxHashMap<Aspect, usize> = FxHashMap::default();
    let mut changes = Vec::new();
    for fact in new.iter().filter(|fact| !known.contains(&identity(fact))) {
        // A state counts only where it changed, not on a control that has just appeared.
        let is_state = matches!(
            fact.aspect,
            Aspect::Pressed | Aspect::Expanded | Aspect::Selected | Aspect::Checked | Aspect::Value
        );
        let count = counts.entry(fact.aspect).or_default();
        if *count == MAX_OF_A_KIND
            || (is_state && !(is_same_page && had.contains(&(fact.aspect, &fact.subject))))
        {
            continue;
        }
        if let Some(locator) = locate(after, fact, texts[fact.value.as_str()] == 1) {
            *count += 1;
            changes.push(Change {
                kind: fact.aspect,
                locator,
                value: fact.value.clone(),
            });
        }
    }
    if let Some(before) = before.filter(|_| is_same_page) {
        let names: Vec<_> = new
            .iter()
            .filter(|fact| matches!(fact.aspect, Aspect::Dialog | Aspect::Control))
            .map(|fact| fact.value.to_lowercase())
            .collect();
        // A locator that takes part of a name would find any element whose name holds it.
        let is_gone = |fact: &&Fact| {
            matches!(fact.aspect, Aspect::Dialog | Aspect::Control)
                && !fact.value.is_empty()
                && !names
                    .iter()
                    .any(|name| name.contains(&fact.value.to_lowercase()))
        };
        let gone = old.iter().filter(is_gone).take(MAX_OF_A_KIND);
        changes.extend(gone.filter_map(|fact| {
            Some(Change {
                kind: Aspect::Gone,
                locator: locate(before, fact, true)?,
                value: fact.value.clone(),
            })
        }));
    }
    changes.sort_by_key(|change| change.kind);
    changes
}

fn locate(page: &Page, fact: &Fact, is_unique_text: bool) -> Option<Locator> {
    let own = || Some(page.locator(fact.node)).filter(|locator| !locator.is_positional());
    match fact.aspect {
        Aspect::Title => Some(Part::MainHeading.into()),
        Aspect::Message => {
            let role = page.role(fact.node)?;
            let alike = page
                .doc
                .elements()
                .filter(|&(id, _)| page.role(id) == Some(role) && page.is_visible(id));
            match alike.count() {
                1 => Some(Part::Role(role.into()).into()),
                _ => own(),
            }
        }
        Aspect::Rows | Aspect::FirstRow => {
            let rows = own()?.then(Part::Role(row_role(page.role(fact.node)?)?.into()));
            let all = rows_of(page, fact.node).into_iter();
            let headers = all.take_while(|&row| is_header(page, row)).count();
            Some(match fact.aspect {
                Aspect::Rows => rows,
                _ => rows.nth(headers),
            })
        }
        Aspect::Text
            if page
                .doc
                .attr(fact.node, page.test_id_attribute(fact.node))
                .is_none() =>
        {
            let text = fact.value.clone();
            is_unique_text.then(|| Part::By(Source::Text, Wording { text, exact: true }).into())
        }
        _ => own(),
    }
}

fn row_role(container: &str) -> Option<&'static str> {
    match container {
        "table" | "grid" | "treegrid" => Some("row"),
        "list" => Some("listitem"),
        _ => None,
    }
}

fn rows_of(page: &Page, container: NodeId) -> Vec<NodeId> {
    let role = page.role(container).and_then(row_role);
    page.doc
        .descendants(container)
        .filter(|&id| page.role(id) == role && page.is_visible(id))
        .collect()
}

fn is_header(page: &Page, row: NodeId) -> bool {
    page.doc
        .children(row)
        .any(|cell| page.role(cell) == Some("columnheader"))
}

fn facts(page: &Page) -> Vec<Fact> {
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
    let mut facts = Vec::new();
    // The last element whose text has been told as a whole.
    let mut told: Option<NodeId> = None;
    for id in visible {
        let role = page.role(id).unwrap_or_default();
        let subject = || format!("{role} {}", page.name(id));
        let mut add = |aspect, subject: String, value: String| {
            let may_be_blank = matches!(aspect, Aspect::Dialog | Aspect::Value);
            if (may_be_blank || !value.is_empty()) && value.chars().count() <= MAX_TEXT_LENGTH {
                facts.push(Fact {
                    aspect,
                    node: id,
                    subject,
                    value,
                });
            }
        };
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
                told = told.filter(|_| is_told).or(Some(id));
            }
            _ if is_told => {}
            "alert" | "status" | "heading" => {
                let aspect = match role {
                    "heading" if has_one_title && is_title(id) => Aspect::Title,
                    "heading" => Aspect::Heading,
                    _ => Aspect::Message,
                };
                add(aspect, String::new(), page.text(id));
                told = Some(id);
            }
            _ if has_own_text(page, id)
                && !doc
                    .descendants(id)
                    .any(|inner| doc.attr(inner, page.test_id_attribute(inner)).is_some()) =>
            {
                add(
                    Aspect::Text,
                    doc.attr(id, page.test_id_attribute(id))
                        .unwrap_or_default()
                        .to_owned(),
                    page.text(id),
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
        && doc.children(id).any(has_words)
        && doc.descendants(id).all(is_plain)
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
    let mut states: Vec<_> = told
        .iter()
        .filter_map(|&(name, aspect)| Some((aspect, element.attr(name)?.to_owned())))
        .collect();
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
    let is_typed_into = super::outline::Field::of(page, id)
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

#[cfg(test)]
mod tests {
    use super::{Aspect, between};
    use crate::dom::testing::with_page;

    fn changes(before: &str, after: &str) -> Vec<(Aspect, String)> {
        let changes = with_page(before, |before| {
            with_page(after, |after| between(Some(before), after, true))
        });
        changes
            .into_iter()
            .map(|change| (change.kind, change.value))
            .collect()
    }

    #[test]
    fn only_what_differs_is_a_change() {
        let page = |notice: &str, items: &str, pressed: bool| {
            format!(
                "<h1>Tea</h1>{notice}<ul aria-label='Teas'>{items}</ul><button aria-pressed='{pressed}'>Hot</button>"
            )
        };
        let before = page("<button>Undo</button>", "<li>Sencha</li>", false);
        assert_eq!(changes(&before, &before), []);
        assert_eq!(
            changes(
                &before,
                &page(
                    "<p role='status'>Added <b>one</b></p>",
                    "<li>Sencha</li><li>Hojicha</li>",
                    true
                )
            ),
            [
                (Aspect::Message, "Added one"),
                (Aspect::Rows, "2"),
                (Aspect::Pressed, "true"),
                (Aspect::Text, "Hojicha"),
                (Aspect::Gone, "Undo")
            ]
            .map(|(kind, value)| (kind, value.to_owned()))
        );
    }
}
