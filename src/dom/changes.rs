//! What a person would see to be different between two snapshots of a tab.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::locator::parts::{Locator, Wording};
use super::messages::Tone;
use super::tree::{NodeId, NodeKind};
use super::{Page, Part, Source};
use crate::text::is_default;

/// Longer text is prose, which a test should not repeat.
const MAX_TEXT_LENGTH: usize = 120;
const MAX_MESSAGE_LENGTH: usize = 300;
const MAX_OF_A_KIND: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub kind: Aspect,
    /// Matches only the element; for `Rows`, its rows.
    pub locator: Locator,
    /// The element's text, name, value, state or count.
    pub value: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tone: Option<Tone>,
    /// The handle of the field that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: Option<String>,
    /// A CSS path, by which two texts are known to stand in the same place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: String,
    /// It is part of a list or a table, which other data would change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_record: bool,
}

impl Change {
    pub fn new(kind: Aspect, locator: Locator, value: &str) -> Self {
        Self {
            kind,
            locator,
            value: value.to_owned(),
            tone: None,
            field: None,
            place: String::new(),
            in_record: false,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Aspect::Message | Aspect::Text)
    }
}

/// In the order of how much each says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    /// A field is marked as invalid.
    Invalid,
    /// The page shows a value that was entered.
    Echo,
    Message,
    Title,
    Dialog,
    Heading,
    Rows,
    FirstRow,
    Pressed,
    Expanded,
    Selected,
    Text,
    Control,
    Enabled,
    Checked,
    Value,
    /// It was visible, and no longer is.
    Gone,
    /// The title of the tab.
    TabTitle,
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
    let is_new = |fact: &Fact| !known.contains(&identity(fact));
    // The order of a list that has changed is news, even if the same row leads it.
    let leads_a_new_list = |fact: &Fact| {
        fact.aspect == Aspect::FirstRow
            && new
                .iter()
                .any(|rows| rows.node == fact.node && is_new(rows))
    };
    for fact in new
        .iter()
        .filter(|fact| is_new(fact) || leads_a_new_list(fact))
    {
        // A state counts only where it changed, not on a control that has just appeared.
        let is_state = matches!(
            fact.aspect,
            Aspect::Pressed
                | Aspect::Expanded
                | Aspect::Selected
                | Aspect::Enabled
                | Aspect::Checked
                | Aspect::Value
        );
        let count = counts.entry(fact.aspect).or_default();
        if *count == MAX_OF_A_KIND
            || (is_state && !(is_same_page && had.contains(&(fact.aspect, &fact.subject))))
        {
            continue;
        }
        if let Some(locator) = locate(after, fact, texts[fact.value.as_str()] == 1) {
            *count += 1;
            changes.push(describe(after, fact, locator));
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
            let change = describe(before, fact, locate(before, fact, true)?);
            Some(Change {
                kind: Aspect::Gone,
                ..change
            })
        }));
    }
    changes.sort_by_key(|change| change.kind);
    changes
}

fn describe(page: &Page, fact: &Fact, locator: Locator) -> Change {
    let mut change = Change::new(fact.aspect, locator, &fact.value);
    let has = |outer: NodeId, role| {
        page.doc
            .descendants(outer)
            .any(|inner| page.role(inner) == Some(role))
    };
    let is_a_record = |up| match page.role(up) {
        Some("article") => true,
        // A table without column headers only lays out a form.
        Some("table" | "grid") => up != fact.node && has(up, "columnheader"),
        Some("listitem") => has(up, "heading"),
        _ => false,
    };
    change.in_record = page.lineage(fact.node).any(is_a_record);
    let mut field = (fact.aspect == Aspect::Invalid).then_some(fact.node);
    if change.is_text() {
        field = page.field_of_message(fact.node);
        change.tone = tone_within(page, fact.node);
        change.place = page.css_path(fact.node);
    }
    change.field = field.map(|field| page.field_handle(field));
    change
}

/// A live region often has no looks of its own, and holds a box that has.
fn tone_within(page: &Page, id: NodeId) -> Option<Tone> {
    let inner = page
        .doc
        .descendants(id)
        .take(12)
        .filter(|&inner| page.doc.element(inner).is_some() && page.is_visible(inner));
    std::iter::once(id)
        .chain(inner)
        .find_map(|node| page.tone(node))
}

fn locate(page: &Page, fact: &Fact, is_unique_text: bool) -> Option<Locator> {
    let own = || Some(page.locator(fact.node)).filter(|locator| !locator.is_positional());
    let by_text = || {
        let text = fact.value.clone();
        let all = Locator::from(Part::By(Source::Text, Wording { text, exact: true }));
        if is_unique_text { all } else { all.nth(0) }
    };
    match fact.aspect {
        Aspect::Title => Some(Part::MainHeading.into()),
        Aspect::TabTitle => Some(Locator::default()),
        Aspect::Message if !matches!(page.role(fact.node), Some("alert" | "status")) => {
            Some(by_text())
        }
        Aspect::Message => {
            let role = page.role(fact.node)?;
            let alike = page
                .doc
                .elements()
                .filter(|&(id, _)| page.role(id) == Some(role) && page.is_visible(id));
            match alike.count() {
                1 => Some(Part::Role(role.into()).into()),
                _ => own().or_else(|| {
                    let all = Locator::from(Part::Role(role.into()));
                    Some(all.then(Part::HasText(fact.value.clone())).nth(0))
                }),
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
            (is_unique_text || page.field_of_message(fact.node).is_some()).then(by_text)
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
    let tab_title = doc.element_ids().find(|&id| doc.tag(id) == "title");
    let mut facts = Vec::from_iter(tab_title.map(|node| {
        let texts = doc
            .children(node)
            .filter_map(|child| match doc.kind(child) {
                NodeKind::Text(text) => Some(&**text),
                _ => None,
            });
        let value = crate::text::fold_space(&texts.collect::<String>());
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
            _ if is_told => {}
            "heading" if page.tone(id).is_some() => {
                add(Aspect::Message, String::new(), page.text(id));
                told = Some(id);
            }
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
                    if page.tone(id).is_some() {
                        Aspect::Message
                    } else {
                        Aspect::Text
                    },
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
